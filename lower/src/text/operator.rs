//! Operators, with as few parentheses as the targets take without a warning.
//!
//! Signed overflow wraps in the IR and is undefined in the targets. So signed arithmetic is done in unsigned,
//! a whole chain at a time: `a * b + 1` is `int(uint(a) * uint(b) + 1u)`.

use xlate_ir::{
    BinaryFlags, BinaryOp, ConstId, Inst, InstId, Literal, Module, Op, Scalar, TypeId, UnaryOp,
    Value,
};

use super::expression::wrapping_type;
use super::words::put_prefix;
use super::{Dialect, Precedence, Printer};

impl<D: Dialect> Printer<'_, D> {
    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, value: Value, ty: TypeId, context: Precedence) {
        if unary_wraps(op, ty) {
            return self.cast_of(ty, context, |p, inner| p.unsigned_unary(op, value, inner));
        }
        if op == UnaryOp::Negate && matches!(ty.scalar(), Some(Scalar::U32 | Scalar::U64)) {
            return self.unsigned_unary(op, value, context);
        }
        // Two minus signs in a row would be a decrement.
        let inner = if op == UnaryOp::Negate { Precedence::Postfix } else { Precedence::Unary };
        self.group(Precedence::Unary, context, |p| {
            p.out.push(op.name().as_bytes()[0]);
            p.operand(value, inner);
        });
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, inst: &Inst, context: Precedence) {
        let &Inst { op: Op::Binary { op, flags, left, right }, ty, .. } = inst else { return };
        if binary_wraps(op, flags, ty) {
            return self.wrapping(op, [left, right], ty, context);
        }
        match D::operator(self.module, op, [left, right], ty) {
            Some(spelling) => self.spell(spelling, &[left, right], ty),
            None => self.infix(in_c(op, ty), [left, right], context),
        }
    }

    #[inline(never)]
    fn wrapping(&mut self, op: BinaryOp, operands: [Value; 2], ty: TypeId, context: Precedence) {
        self.cast_of(ty, context, |p, inner| p.unsigned_binary(op, operands, inner));
    }

    #[inline(never)]
    pub(super) fn short_circuit(
        &mut self,
        start: Option<InstId>,
        right: Value,
        context: Precedence,
    ) {
        match start.map(|start| self.module.code[start].op) {
            Some(Op::ShortCircuit { op, left, .. }) => self.infix(op, [left, right], context),
            _ => unreachable!("a merge closes a short circuit"),
        }
    }

    #[inline(never)]
    fn infix(&mut self, op: BinaryOp, [left, right]: [Value; 2], context: Precedence) {
        let infix = &INFIXES[op as usize];
        self.group(infix.own, context, |p| {
            match infix.own {
                Precedence::Shift => p.typed(left, infix.left),
                own if own <= Precedence::Bitwise && p.continues_run(op, left) => {
                    p.operand(left, own)
                }
                _ => p.operand(left, infix.left),
            };
            p.sign(infix).operand(right, infix.right);
        });
    }

    #[inline(always)]
    fn sign(&mut self, infix: &Infix) -> &mut Self {
        put_prefix(&mut self.out, &infix.text, infix.len.into());
        self
    }

    /// Whether `left` applies `op` too. A run of one logical or bitwise operator associates to the left.
    #[inline(never)]
    fn continues_run(&self, op: BinaryOp, left: Value) -> bool {
        match self.schedule.inlined(left) {
            Some(Inst { op: Op::Binary { op: first, .. }, ty, .. }) => in_c(first, ty) == op,
            Some(Inst { op: Op::Merge { start: Some(start), .. }, .. }) => {
                matches!(self.module.code[start].op, Op::ShortCircuit { op: first, .. } if first == op)
            }
            _ => false,
        }
    }

    /// Appends `x += y` or `x++`, for a store of `value` that the schedule found to be an update.
    #[inline(never)]
    pub(super) fn update(&mut self, pointer: Value, value: Value) {
        let Some(Op::Binary { op, right, .. }) = self.module.code.op_of(value) else {
            unreachable!("an update stores the result of an operator");
        };
        let steps = self.module.type_of(value).is_scalar()
            && self
                .module
                .literal(right)
                .is_some_and(|l| l.scalar().is_integer() && l.as_int() == 1);
        self.base(pointer);
        match op {
            BinaryOp::Add if steps => self.put("++"),
            BinaryOp::Subtract if steps => self.put("--"),
            _ => {
                self.sign(&INFIXES[op as usize]).out.pop();
                self.put("= ").value(right)
            }
        };
    }

    /// Appends `!condition`.
    pub(super) fn negated(&mut self, condition: Value) -> &mut Self {
        match self.schedule.inlined(condition) {
            Some(Inst { op: Op::Unary { value, .. }, .. }) => self.value(value),
            _ => self.put("!").operand(condition, Precedence::Unary),
        }
    }

    /// Appends an integer as its [`wrapping_type`], without leaving that type inside a chain.
    pub(super) fn unsigned(&mut self, value: Value, context: Precedence) -> &mut Self {
        let ty = self.module.type_of(value);
        let wide = wrapping_type(ty);
        if ty == wide {
            return self.operand(value, context.max(Precedence::Any));
        }
        let constants = &self.module.constants;
        let is_natural = |&id: &ConstId| constants.components(id).all(|part| part.as_int() >= 0);
        if let Some(id) = value.as_constant().filter(is_natural) {
            self.unsigned_constant(id, wide, context);
            return self;
        }
        // A narrow result has to be cut to its own width first.
        let keeps_width = self.module.types.layout(ty) == self.module.types.layout(wide);
        match self.schedule.inlined(value).filter(|_| keeps_width).map(|inst| inst.op) {
            Some(Op::Binary { op, left, right, .. }) if can_overflow(op) => {
                self.unsigned_binary(op, [left, right], context);
            }
            Some(Op::Unary { op, value }) => self.unsigned_unary(op, value, context),
            Some(Op::Convert { value } | Op::Bitcast { value })
                if self.module.type_of(value) == wide =>
            {
                self.operand(value, context.max(Precedence::Any));
            }
            _ => return self.cast(wide, value, context),
        }
        self
    }

    fn unsigned_constant(&mut self, id: ConstId, wide: TypeId, context: Precedence) {
        let (constants, scalar) = (&self.module.constants, wide.scalar().unwrap_or(Scalar::U32));
        let parts = || constants.components(id).map(|part| Literal::int(scalar, part.as_int()));
        let first = parts().next().expect("a scalar or a vector has a component");
        if wide.is_scalar() {
            self.literal(first, context);
        } else if parts().all(|part| part == first) {
            self.cast_of(wide, context, |p, inner| p.literal(first, inner));
        } else {
            self.ty(wide).put("(");
            parts()
                .enumerate()
                .for_each(|(index, part)| self.comma(index).literal(part, Precedence::Any));
            self.put(")");
        }
    }

    fn unsigned_unary(&mut self, op: UnaryOp, value: Value, context: Precedence) {
        // DXC's SPIR-V output turns `-(x / 3u)` into `x / -3u`.
        if op == UnaryOp::Negate {
            let Infix { own, right: inner, .. } = INFIXES[BinaryOp::Subtract as usize];
            return self.group(own, context, |p| _ = p.put("0u - ").unsigned(value, inner));
        }
        self.group(Precedence::Unary, context, |p| {
            p.put(op.name()).unsigned(value, Precedence::Postfix);
        });
    }

    fn unsigned_binary(&mut self, op: BinaryOp, [left, right]: [Value; 2], context: Precedence) {
        let infix = &INFIXES[op as usize];
        self.group(infix.own, context, |p| {
            p.unsigned(left, infix.left).sign(infix).unsigned(right, infix.right);
        });
    }
}

/// Whether the operator that `binary` applies can be written as `x op= y`.
pub(super) fn has_compound_form(module: &Module, binary: Inst) -> bool {
    let Op::Binary { op, flags, right, .. } = binary.op else { return false };
    match binary.ty.scalar() {
        None | Some(Scalar::Bool) => false,
        Some(scalar) if scalar.is_float() => {
            op != BinaryOp::Remainder
                && !binary.ty.is_matrix()
                && !module.type_of(right).is_matrix()
        }
        Some(_) => !binary_wraps(op, flags, binary.ty),
    }
}

/// How an operator is written.
#[derive(Clone, Copy)]
struct Infix {
    /// Its sign between spaces, of which `len` bytes count.
    text: [u8; 4],
    len: u8,
    /// How tightly it binds, and how tightly its operands must.
    own: Precedence,
    left: Precedence,
    right: Precedence,
}

static INFIXES: [Infix; BinaryOp::ALL.len()] = {
    let (mut all, mut at) = ([Infix::of(BinaryOp::Add); _], 0);
    while at < BinaryOp::ALL.len() {
        all[at] = Infix::of(BinaryOp::ALL[at]);
        at += 1;
    }
    all
};

impl Infix {
    const fn of(op: BinaryOp) -> Self {
        use {BinaryOp as B, Precedence as P};
        let (own, right) = match op {
            B::Multiply | B::Divide | B::Remainder => (P::Multiplicative, P::Unary),
            B::Add | B::Subtract => (P::Additive, P::Multiplicative),
            B::ShiftLeft | B::ShiftRight => (P::Shift, P::Unary),
            B::And | B::Or | B::Xor => (P::Bitwise, P::Unary),
            B::LogicalAnd => (P::And, P::Comparison),
            B::LogicalOr => (P::Or, P::Comparison),
            B::Equal | B::NotEqual | B::Less | B::LessEqual | B::Greater | B::GreaterEqual => {
                (P::Comparison, P::Additive)
            }
        };
        let sign = op.name().as_bytes();
        let text = [b' ', sign[0], if sign.len() > 1 { sign[1] } else { b' ' }, b' '];
        // Arithmetic associates to the left.
        let left = if op.is_arithmetic() { own } else { right };
        Self { text, len: sign.len() as u8 + 2, own, left, right }
    }
}

/// C's bitwise operators would turn booleans into integers.
#[inline]
fn in_c(op: BinaryOp, result: TypeId) -> BinaryOp {
    match op {
        _ if result.with_size(1) != TypeId::BOOL => op,
        BinaryOp::And => BinaryOp::LogicalAnd,
        BinaryOp::Or => BinaryOp::LogicalOr,
        BinaryOp::Xor => BinaryOp::NotEqual,
        _ => op,
    }
}

#[inline]
fn can_overflow(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft)
}

/// Whether C does arithmetic on `ty` in a signed type.
#[inline]
fn is_signed_in_c(ty: TypeId) -> bool {
    use Scalar::{I8, I16, I32, I64, U8, U16};
    matches!(ty.scalar(), Some(I32 | I64 | I8 | U8 | I16 | U16))
}

#[inline]
fn binary_wraps(op: BinaryOp, flags: BinaryFlags, ty: TypeId) -> bool {
    is_signed_in_c(ty) && can_overflow(op) && !flags.contains(BinaryFlags::NO_OVERFLOW)
}

fn unary_wraps(op: UnaryOp, ty: TypeId) -> bool {
    let is_narrow = ty.scalar().is_some_and(|scalar| scalar.size() < 4);
    is_signed_in_c(ty) && (op == UnaryOp::Negate || is_narrow)
}
