//! Expressions. Recursion here is as deep as the schedule lets an expression nest.

use xlate_ir::{
    FunctionId, Inst, InstId, Intrinsic, Op, Operands, OverloadId, Scalar, TypeId, Value,
};

use super::words::put_prefix;
use super::{Dialect, Printer};
use crate::TextureCall;

/// How tightly an expression binds, or must bind to stand in some place without parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// After the `=` of a declaration, where a list in braces can stand too.
    Initializer,
    /// `?:`, and any argument or index.
    Any,
    /// `||`
    Or,
    /// `&&`
    And,
    /// `&`, `|` and `^`, which are never mixed without parentheses.
    Bitwise,
    /// `==`, `<` and the like.
    Comparison,
    /// `<<` and `>>`
    Shift,
    /// `+` and `-`
    Additive,
    /// `*`, `/` and `%`
    Multiplicative,
    /// A prefix operator or a cast.
    Unary,
    /// A name, a call, a member or an element.
    Postfix,
}

impl<D: Dialect> Printer<'_, D> {
    /// Appends `value` as an argument.
    #[inline]
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.operand(value, Precedence::Any)
    }

    /// Appends `value` so that `.` or `[` can follow.
    #[inline]
    pub fn base(&mut self, value: Value) -> &mut Self {
        self.operand(value, Precedence::Postfix)
    }

    /// Appends `value`, in parentheses if it binds less tightly than `context`.
    ///
    /// A pointer is spelt as what it points at.
    #[inline(always)]
    pub fn operand(&mut self, value: Value, context: Precedence) -> &mut Self {
        self.write_operand(value, context);
        self
    }

    /// A statement has a name by now, so an instruction without one is written here.
    #[inline(never)]
    fn write_operand(&mut self, value: Value, context: Precedence) {
        if let Some(word) = self.spellings[value] {
            return self.namer.write(word, &mut self.out);
        }
        match value.as_inst() {
            Some(id) => self.expression(id, context),
            None => self.constant(value, context),
        }
    }

    /// Appends `value` where nothing around it says what type a literal has.
    #[inline(never)]
    pub fn typed(&mut self, value: Value, context: Precedence) -> &mut Self {
        let is_untyped =
            |value| self.module.literal(value).is_some_and(|l| l.scalar() == Scalar::I32);
        if D::UNTYPED_INTEGERS && is_untyped(value) {
            return self.cast(TypeId::I32, value, context);
        }
        self.operand(value, context)
    }

    /// Appends `value`, converted to the same shape of `scalar` if it is not that already.
    #[inline(never)]
    pub fn converted(&mut self, value: Value, scalar: Scalar) -> &mut Self {
        let ty = self.module.type_of(value);
        match (ty.scalar(), scalar) {
            (Some(from), to) if from == to => self.value(value),
            (Some(Scalar::I32), Scalar::U32) => self.unsigned(value, Precedence::Any),
            _ => self.cast(ty.with_scalar(scalar), value, Precedence::Any),
        }
    }

    /// Appends `value` converted to `ty`, or a scalar in every component of the vector `ty`.
    #[inline]
    pub fn cast(&mut self, ty: TypeId, value: Value, context: Precedence) -> &mut Self {
        self.write_cast(ty, value, context);
        self
    }

    #[inline(never)]
    fn write_cast(&mut self, ty: TypeId, value: Value, context: Precedence) {
        self.cast_of(ty, context, |p, inner| _ = p.operand(value, inner));
    }

    /// Appends a conversion to `ty` of what `write` does in the context that it is given.
    #[inline]
    pub(super) fn cast_of(
        &mut self,
        ty: TypeId,
        context: Precedence,
        write: impl FnOnce(&mut Self, Precedence),
    ) {
        if D::PREFIX_CASTS && !ty.is_scalar() {
            self.group(Precedence::Unary, context, |p| {
                write(p.put("(").ty(ty).put(")"), Precedence::Unary)
            });
        } else {
            write(self.ty(ty).put("("), Precedence::Any);
            self.put(")");
        }
    }

    /// Appends `values`, separated by commas.
    pub fn list(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        for (index, value) in values.into_iter().enumerate() {
            self.comma(index).value(value);
        }
        self
    }

    /// Appends what `write` does, in parentheses if `own` binds less tightly than `context`.
    #[inline(always)]
    pub fn group(&mut self, own: Precedence, context: Precedence, write: impl FnOnce(&mut Self)) {
        write(self.put_if(own < context, "("));
        self.put_if(own < context, ")");
    }

    /// Appends `base.member` or `base.x`.
    #[inline]
    pub fn plain_member(&mut self, base: Value, index: u32) {
        let ty = self.module.type_of(base).pointee();
        if ty.is_vector() {
            self.base(base).out.extend_from_slice(&[b'.', component(index as u8)]);
        } else {
            let name = self.base(base).put(".").member_name(ty, index);
            self.ident(name);
        }
    }

    /// Appends what `id` computes, whether or not that has a name.
    ///
    /// Each arm is one call that is not inlined, so that this needs no frame of its own.
    #[inline(never)]
    pub(super) fn expression(&mut self, id: InstId, context: Precedence) {
        let inst @ &Inst { ty, .. } = &self.module.code[id];
        match inst.op {
            Op::Load { pointer } => self.load(pointer),
            Op::Index { base, index } => self.element(base, index),
            Op::Member { base, index } => self.member(base, index),
            Op::Swizzle { vector, pattern } => self.swizzle(vector, pattern, ty),
            Op::Construct { parts } => self.construct(ty, parts, context),
            Op::Splat { value } => self.write_cast(ty, value, context),
            Op::Convert { value } => self.convert(ty, value, context),
            Op::Bitcast { value } => self.bitcast(ty, value, context),
            Op::Unary { op, value } => self.unary(op, value, ty, context),
            Op::Binary { .. } => self.binary(inst, context),
            Op::Merge { right, start } => self.short_circuit(start, right, context),
            Op::Call { function, args } => self.function_call(function, args),
            Op::Intrinsic { overload, args, .. } => self.intrinsic(id, overload, args, context),
            _ => unreachable!("the schedule makes a statement of anything else"),
        }
    }

    #[inline(never)]
    fn load(&mut self, pointer: Value) {
        D::load(self, pointer);
    }

    #[inline(never)]
    fn element(&mut self, base: Value, index: Value) {
        if self.module.types.has_binding_arrays() && self.module.binding_array(base).is_some() {
            return D::resource(self, base, index);
        }
        self.index(base, index);
    }

    /// Appends `base[index]`.
    #[inline]
    pub fn index(&mut self, base: Value, index: Value) {
        self.base(base).put("[");
        match self.module.literal(index) {
            Some(literal) => self.number(literal.as_int() as u32),
            None => self.value(index),
        };
        self.put("]");
    }

    #[inline(never)]
    fn member(&mut self, base: Value, index: u32) {
        D::member(self, base, index);
    }

    #[inline(never)]
    fn swizzle(&mut self, vector: Value, pattern: [u8; 4], ty: TypeId) {
        self.base(vector).put(".");
        put_prefix(&mut self.out, &pattern.map(component), ty.rows() as usize);
    }

    #[inline(never)]
    fn function_call(&mut self, function: FunctionId, args: Operands) {
        self.ident(self.function_name(function)).put("(");
        D::arguments(self, function, &self.module.code[args]);
        self.put(")");
    }

    #[inline(never)]
    fn construct(&mut self, ty: TypeId, parts: Operands, context: Precedence) {
        self.composite(ty, self.module.code[parts].iter().copied(), context);
    }

    pub(super) fn composite(
        &mut self,
        ty: TypeId,
        parts: impl Iterator<Item = Value>,
        context: Precedence,
    ) {
        if ty.is_numeric() {
            self.ty(ty).put("(").list(parts).put(")");
            return;
        }
        if context != Precedence::Initializer {
            self.ty(ty);
        }
        D::braces(self, ty, parts);
    }

    #[inline(never)]
    fn convert(&mut self, ty: TypeId, value: Value, context: Precedence) {
        let from = self.module.type_of(value);
        if ty.is_pointer() {
            D::converted_pointer(self, value, ty);
        } else if from == ty {
            self.operand(value, context.max(Precedence::Any));
        } else if from.scalar().is_some_and(Scalar::is_signed) && ty == wrapping_type(from) {
            self.unsigned(value, context);
        } else if let Some(spelling) = D::conversion(from, ty) {
            self.spell(spelling, &[value], ty);
        } else {
            self.cast(ty, value, context);
        }
    }

    #[inline(never)]
    fn bitcast(&mut self, ty: TypeId, value: Value, context: Precedence) {
        let from = self.module.type_of(value);
        let is_integer = |ty: TypeId| ty.scalar().is_some_and(Scalar::is_integer);
        if from == ty || is_integer(from) && is_integer(ty) && from.rows() == ty.rows() {
            return self.convert(ty, value, context);
        }
        match D::bitcast(from, ty) {
            Some(spelling) => self.spell(spelling, &[value], ty),
            None => {
                let (from, ty) = (self.module.spell(from), self.module.spell(ty));
                self.refuse(format!("the target cannot reinterpret `{from}` as `{ty}`"));
            }
        }
    }

    #[inline(never)]
    fn intrinsic(&mut self, id: InstId, overload: OverloadId, args: Operands, context: Precedence) {
        let code = &self.module.code;
        self.at(code.span(id));
        match code[args] {
            [otherwise, then, condition]
                if overload.intrinsic() == Intrinsic::Select
                    && self.module.type_of(condition).is_scalar() =>
            {
                self.group(Precedence::Any, context, |p| {
                    p.operand(condition, Precedence::Or).put(" ? ");
                    match otherwise.as_constant() {
                        Some(_) => p.typed(then, Precedence::Or),
                        None => p.operand(then, Precedence::Or),
                    };
                    p.put(" : ").value(otherwise);
                });
            }
            _ if overload.intrinsic().touch().is_some() && self.texture_call(overload, args) => {}
            _ => D::intrinsic(self, overload.intrinsic(), &code[args], code[id].ty),
        }
    }

    /// Writes the call if it is of a texture function, and says whether it was.
    #[inline(never)]
    fn texture_call(&mut self, overload: OverloadId, args: Operands) -> bool {
        let call = TextureCall::of(self.module, overload, args);
        call.inspect(|call| D::texture_call(self, call)).is_some()
    }
}

/// `x`, `y`, `z` or `w`.
#[inline]
fn component(index: u8) -> u8 {
    b"xyzw"[usize::from(index & 3)]
}

/// The unsigned type in which arithmetic on the integers `ty` wraps. C promotes a narrower one to `int`.
#[inline]
pub(super) fn wrapping_type(ty: TypeId) -> TypeId {
    let is_long = ty.scalar().is_some_and(|scalar| scalar.size() == 8);
    ty.with_scalar(if is_long { Scalar::U64 } else { Scalar::U32 })
}
