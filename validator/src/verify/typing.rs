//! Verifies that an operation's operands and result have types that agree.

use smallvec::SmallVec;
use xlate_ir::{
    Access, AddressSpace, BinaryOp, FunctionId, Holds, Op, Scalar, Type, TypeId, UnaryOp, Value,
};

use super::types::is_integer;
use super::{Checked, Verifier, require};

impl Verifier<'_> {
    /// Runs `check` on every operand of `op`, and gives the first fault.
    pub(super) fn each_operand(&self, op: Op, check: impl Fn(Value) -> Checked) -> Checked {
        let mut checked = Ok(());
        self.module
            .code
            .for_each_operand(op, |value| checked = checked.and_then(|()| check(value)));
        checked
    }

    /// Checks `op`, whose result is a `ty`. What depends on its place in a function is left out.
    pub(super) fn operation(&self, op: Op, ty: TypeId) -> Checked {
        self.ty(ty)?;
        self.each_operand(op, |value| self.operand(value).map(drop))?;
        let (types, code) = (&self.module.types, &self.module.code);
        let of = |value| self.module.type_of(value);
        let agrees = match op {
            Op::Param { name } => self.name(name).map(|()| self.is_passable(ty))?,
            Op::Let { name, value } => self.name(name).map(|()| of(value) == ty)?,
            Op::Var { name, init } => self.name(name).map(|()| self.declares(init, ty))?,
            Op::Override { .. } => {
                return Err("an override is read only among override-expressions");
            }
            Op::Load { pointer } => self.accesses(of(pointer), ty, Access::can_read),
            Op::Store { pointer, value } => {
                ty == TypeId::VOID && self.accesses(of(pointer), of(value), Access::can_write)
            }
            Op::Index { base, index } => {
                is_integer(of(index)) && is_part(of(base), types.element(of(base).pointee()), ty)
            }
            Op::Member { base, index } => {
                is_part(of(base), self.member(of(base).pointee(), index), ty)
            }
            Op::View { buffer, offset } => self.views(of(buffer), ty) && is_integer(of(offset)),
            Op::Swizzle { vector, pattern } => swizzles(of(vector), pattern, ty),
            Op::Construct { parts } => self.constructs(&code[parts], ty),
            Op::Splat { value } => ty.is_vector() && of(value) == ty.component(),
            Op::Convert { value } => self.converts(of(value), ty),
            Op::Bitcast { value } => self.bitcasts(of(value), ty),
            Op::Unary { op, value } => of(value) == ty && takes_unary(op, ty),
            Op::Binary { op, left, right, .. } => {
                binary_result(op, of(left), of(right)) == Some(ty)
            }
            Op::Call { function, args } => self.calls(function, &code[args], ty)?,
            Op::Intrinsic { overload, severity, args } => {
                let may_filter = overload.intrinsic().uniformity().is_some() || severity.is_none();
                require(may_filter, "the built-in has no uniformity requirement")?;
                let args: SmallVec<[_; 8]> = code[args].iter().map(|&arg| of(arg)).collect();
                overload.is_instance(types, &args, ty)
            }
            Op::If { condition, .. }
            | Op::BreakUnless { condition }
            | Op::BreakIf { condition }
            | Op::ShortCircuit { left: condition, .. } => {
                of(condition) == TypeId::BOOL && ty == TypeId::VOID
            }
            Op::Merge { right, .. } => of(right) == TypeId::BOOL && ty == TypeId::BOOL,
            Op::Switch { selector, .. } => is_integer(of(selector)) && ty == TypeId::VOID,
            _ => ty == TypeId::VOID,
        };
        require(agrees, "the types of the operands and the result do not agree")?;
        self.const_arguments(op)
    }

    fn const_arguments(&self, op: Op) -> Checked {
        let Op::Intrinsic { overload, args, .. } = op else { return Ok(()) };
        let mut pairs = overload.params().iter().zip(&self.module.code[args]);
        let are_const =
            pairs.all(|(param, arg)| !param.must_be_const || arg.as_constant().is_some());
        require(are_const, "an argument that must be a constant is not")
    }

    fn is_passable(&self, ty: TypeId) -> bool {
        let is_opaque = self.module.types.holds(ty.pointee()).contains(Holds::OPAQUE);
        match ty.space() {
            Some(space) => {
                !matches!(space, AddressSpace::Handle | AddressSpace::Device) && !is_opaque
            }
            None if self.module.types.binding_count(ty).is_some() => false,
            None => self.module.types.is_constructible(ty) || is_opaque && ty != TypeId::VOID,
        }
    }

    fn declares(&self, init: Option<Value>, ty: TypeId) -> bool {
        ty == ty.pointee().pointer(AddressSpace::Function, Access::ReadWrite)
            && self.module.types.is_constructible(ty.pointee())
            && init.is_none_or(|init| self.module.type_of(init) == ty.pointee())
    }

    fn calls(&self, function: FunctionId, args: &[Value], ty: TypeId) -> Checked<bool> {
        let module = self.module;
        let callee = module.functions.get(function).ok_or("the callee is not in the module")?;
        let params = module.code[callee.params()].iter().map(|param| param.ty);
        Ok(callee.result == ty && params.eq(args.iter().map(|&arg| module.type_of(arg))))
    }

    fn views(&self, buffer: TypeId, ty: TypeId) -> bool {
        self.is_buffer(buffer)
            && is_part(buffer, Some(ty.pointee()), ty)
            && !self.module.types.holds(ty.pointee()).intersects(Holds::OPAQUE)
    }

    fn bitcasts(&self, from: TypeId, to: TypeId) -> bool {
        let size = |ty: TypeId| is_numbers(ty).then(|| self.module.types.layout(ty).size);
        size(to).is_some() && size(to) == size(from)
    }

    fn accesses(&self, pointer: TypeId, value: TypeId, allows: fn(Access) -> bool) -> bool {
        pointer.is_pointer()
            && allows(pointer.access())
            && pointer.pointee() == value
            && self.module.types.is_constructible(value)
    }

    fn member(&self, whole: TypeId, index: u32) -> Option<TypeId> {
        if whole.is_vector() {
            return (index < whole.rows()).then(|| whole.component());
        }
        self.module.types.members(whole).get(index as usize).map(|member| member.ty)
    }

    fn is_buffer(&self, ty: TypeId) -> bool {
        ty.is_pointer() && self.module.types.holds(ty.pointee()).contains(Holds::BUFFER)
    }

    fn constructs(&self, parts: &[Value], ty: TypeId) -> bool {
        let (types, count) = (&self.module.types, parts.len() as u32);
        let mut parts = parts.iter().map(|&part| self.module.type_of(part));
        if ty.is_vector() {
            let size = |part: TypeId| {
                (part.is_scalar_or_vector() && part.scalar() == ty.scalar()).then(|| part.rows())
            };
            parts.map(size).sum::<Option<u32>>() == Some(ty.rows())
        } else if ty.is_matrix() && count == ty.columns() * ty.rows() {
            parts.all(|part| part == ty.with_size(1))
        } else {
            types.is_constructible(ty)
                && types.part_count(ty) == Some(count)
                && parts.zip(0..).all(|(part, index)| types.part(ty, index) == Some(part))
        }
    }

    fn converts(&self, from: TypeId, to: TypeId) -> bool {
        let pointee = self.module.types.get(to.pointee());
        match (to.scalar(), to.space()) {
            (Some(scalar), _) => from.is_numeric() && from.with_scalar(scalar) == to,
            (_, Some(AddressSpace::Device)) => {
                let fits = match pointee {
                    Type::Atomic(value) => value.is_scalar(),
                    _ => is_numbers(to.pointee()) && to.pointee().rows() != 3,
                };
                fits && from == TypeId::of(Scalar::U64) && !self.is_wgsl()
            }
            (_, Some(AddressSpace::Workgroup)) if pointee == Type::Atomic(TypeId::U32) => {
                from == to.with_pointee(TypeId::U32) && !self.is_wgsl()
            }
            _ => {
                self.is_buffer(from) && self.is_buffer(to) && from.with_pointee(to.pointee()) == to
            }
        }
    }
}

/// Whether `result` is `part` of `base`: behind the same kind of pointer, or behind none. What a device
/// pointer points at has no parts.
fn is_part(base: TypeId, part: Option<TypeId>, result: TypeId) -> bool {
    base.space() != Some(AddressSpace::Device)
        && part.is_some_and(|part| base.with_pointee(part) == result)
}

fn swizzles(vector: TypeId, pattern: [u8; 4], result: TypeId) -> bool {
    vector.is_vector()
        && result.is_vector()
        && vector.scalar() == result.scalar()
        && pattern[..result.rows() as usize].iter().all(|&at| u32::from(at) < vector.rows())
}

/// Whether `ty` is a scalar or a vector, and not of `bool`.
fn is_numbers(ty: TypeId) -> bool {
    ty.is_scalar_or_vector() && ty.scalar() != Some(Scalar::Bool)
}

fn takes_unary(op: UnaryOp, ty: TypeId) -> bool {
    ty.is_scalar_or_vector()
        && ty.scalar().is_some_and(|scalar| match op {
            UnaryOp::Negate => scalar.is_signed() || scalar.is_float(),
            UnaryOp::Not => scalar == Scalar::Bool,
            UnaryOp::Complement => scalar.is_integer(),
        })
}

fn binary_result(op: BinaryOp, left: TypeId, right: TypeId) -> Option<TypeId> {
    let (scalar, other) = (left.scalar()?, right.scalar()?);
    if op.is_shift() {
        let fits = scalar.is_integer() && other.is_unsigned() && left.rows() == right.rows();
        return fits.then_some(left);
    }
    if op.is_arithmetic() {
        return op
            .arithmetic_result(left, right)
            .filter(|_| scalar == other && scalar != Scalar::Bool);
    }
    let fits = match op {
        BinaryOp::Equal | BinaryOp::NotEqual => true,
        BinaryOp::And | BinaryOp::Or => !scalar.is_float(),
        BinaryOp::Xor => scalar.is_integer(),
        BinaryOp::LogicalAnd | BinaryOp::LogicalOr => left == TypeId::BOOL,
        _ => scalar != Scalar::Bool,
    };
    let result = if op.is_comparison() { left.with_scalar(Scalar::Bool) } else { left };
    (fits && left == right && !left.is_matrix()).then_some(result)
}
