//! A value being built, and its operators. Operations on known unsigned numbers and booleans are folded.

use std::ops;

use xlate_ir::{BinaryOp, Intrinsic, Literal, Op, Scalar, TypeId, UnaryOp, Value};

use super::{BOOL, Builder, U32, U64, Vals};

#[derive(Clone, Copy)]
pub(crate) struct Val<'a> {
    pub b: &'a Builder,
    pub value: Value,
    pub ty: TypeId,
}

/// A value, or a Rust number that takes the type of the value beside it.
pub(crate) trait Operand<'a> {
    fn of_type(self, b: &'a Builder, ty: TypeId) -> Val<'a>;
}

impl<'a> Operand<'a> for Val<'a> {
    fn of_type(self, _: &'a Builder, ty: TypeId) -> Val<'a> {
        debug_assert_eq!(self.ty, ty);
        self
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl<'a> Operand<'a> for $number {
            fn of_type(self, b: &'a Builder, ty: TypeId) -> Val<'a> {
                b.constant(ty, self as u64)
            }
        }
    )*};
}
numbers!(i32, u32, u64);

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident;)*) => {$(
        impl<'a, T: Operand<'a>> ops::$trait<T> for Val<'a> {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                self.binary(BinaryOp::$op, right)
            }
        }
    )*};
}
operators! {
    Add add Add; Sub sub Subtract; Mul mul Multiply; Div div Divide; Rem rem Remainder;
    BitAnd bitand And; BitOr bitor Or; BitXor bitxor Xor; Shl shl ShiftLeft; Shr shr ShiftRight;
}

impl ops::Not for Val<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match (self.known(), self.op()) {
            (Some(known), _) => self.like(if self.ty == BOOL { known ^ 1 } else { !known }),
            (_, Some(Op::Unary { op: UnaryOp::Not, value })) => self.b.wrap(value),
            _ => self.unary(if self.ty == BOOL { UnaryOp::Not } else { UnaryOp::Complement }),
        }
    }
}

impl ops::Neg for Val<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if self.scalar().is_float() { self.unary(UnaryOp::Negate) } else { self.like(0) - self }
    }
}

impl<'a> Val<'a> {
    pub fn scalar(self) -> Scalar {
        self.ty.scalar().expect("operators take numbers")
    }

    pub fn bits(self) -> u32 {
        8 * self.scalar().size()
    }

    /// A number of the same type.
    pub fn like(self, value: impl Operand<'a>) -> Self {
        value.of_type(self.b, self.ty)
    }

    /// The value of a constant unsigned integer or boolean.
    pub fn known(self) -> Option<u64> {
        let literal = self.b.module().literal(self.value)?;
        (literal.scalar().is_unsigned() || self.ty == BOOL).then_some(literal.as_int() as u64)
    }

    fn op(self) -> Option<Op> {
        self.b.module().code.op_of(self.value)
    }

    fn unary(self, op: UnaryOp) -> Self {
        self.b.push(Op::Unary { op, value: self.value }, self.ty)
    }

    pub fn binary(self, op: BinaryOp, right: impl Operand<'a>) -> Self {
        let right = right.of_type(self.b, if op.is_shift() { U32 } else { self.ty });
        let ty = if op.is_comparison() { BOOL } else { self.ty };
        let op = if (op, self.ty) == (BinaryOp::Xor, BOOL) { BinaryOp::NotEqual } else { op };
        self.fold(op, right, ty)
            .unwrap_or_else(|| self.b.push(Op::binary(op, self.value, right.value), ty))
    }

    fn fold(self, op: BinaryOp, right: Self, ty: TypeId) -> Option<Self> {
        use BinaryOp::*;
        let all = if self.ty == BOOL { 1 } else { u64::MAX >> (64 - self.bits()) };
        let number = match (op, self.known(), right.known()) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0)) => {
                return Some(self);
            }
            (Multiply | Divide, _, Some(1)) => return Some(self),
            (And, _, Some(mask)) if mask == all => return Some(self),
            (And, Some(mask), _) if mask == all => return Some(right),
            (Add | Or | Xor, Some(0), _) => return Some(right),
            (And, Some(0), _) | (And, _, Some(0)) => 0,
            (Or, Some(mask), _) | (Or, _, Some(mask)) if mask == all => all,
            (_, Some(left), Some(right)) => match op {
                Add => left.wrapping_add(right),
                Subtract => left.wrapping_sub(right),
                Multiply => left.wrapping_mul(right),
                And => left & right,
                Or => left | right,
                Xor => left ^ right,
                ShiftLeft => left.unbounded_shl(right as u32),
                ShiftRight => left.unbounded_shr(right as u32),
                Equal => (left == right).into(),
                NotEqual => (left != right).into(),
                Less => (left < right).into(),
                GreaterEqual => (left >= right).into(),
                _ => return None,
            },
            _ => return None,
        };
        Some(self.b.constant(ty, number))
    }

    pub fn equals(self, right: impl Operand<'a>) -> Self {
        self.binary(BinaryOp::Equal, right)
    }

    pub fn differs(self, right: impl Operand<'a>) -> Self {
        self.binary(BinaryOp::NotEqual, right)
    }

    pub fn below(self, right: impl Operand<'a>) -> Self {
        self.binary(BinaryOp::Less, right)
    }

    pub fn above(self, right: impl Operand<'a>) -> Self {
        self.like(right).below(self)
    }

    pub fn at_least(self, right: impl Operand<'a>) -> Self {
        self.binary(BinaryOp::GreaterEqual, right)
    }

    /// Whether any bit of `mask` is set.
    pub fn has(self, mask: impl Operand<'a>) -> Self {
        (self & mask).differs(0)
    }

    pub fn min(self, other: impl Operand<'a>) -> Self {
        let other = self.like(other);
        let known = self.known().zip(other.known());
        known.map_or_else(
            || self.b.intrinsic(Intrinsic::Min, &[self, other]),
            |(a, b)| self.like(a.min(b)),
        )
    }

    pub fn max(self, other: impl Operand<'a>) -> Self {
        self.b.intrinsic(Intrinsic::Max, &[self, self.like(other)])
    }

    pub fn apply(self, intrinsic: Intrinsic) -> Self {
        self.b.intrinsic(intrinsic, &[self])
    }

    /// `then` if this condition holds, and else `otherwise`.
    pub fn pick(self, then: Self, otherwise: impl Operand<'a>) -> Self {
        let otherwise = then.like(otherwise);
        match self.known() {
            Some(holds) => [otherwise, then][holds as usize],
            None => self.b.intrinsic(Intrinsic::Select, &[otherwise, then, self]),
        }
    }

    /// `replacement` if `condition` holds, and else this.
    pub fn unless(self, condition: Self, replacement: impl Operand<'a>) -> Self {
        condition.pick(self.like(replacement), self)
    }

    /// The same number as another type. An integer is truncated, or extended by its own sign.
    pub fn convert(self, ty: TypeId) -> Self {
        match self.known().filter(|_| ty.scalar().is_some_and(Scalar::is_integer)) {
            _ if ty == self.ty => self,
            Some(known) => self.b.constant(ty, known),
            None => self.b.push(Op::Convert { value: self.value }, ty),
        }
    }

    /// The same bits as another scalar of the same size.
    pub fn cast(self, scalar: Scalar) -> Self {
        let ty = TypeId::of(scalar);
        let literal = self.b.module().literal(self.value);
        match (literal.and_then(|literal| reinterpret(literal.memory_bits(), scalar)), self.op()) {
            _ if ty == self.ty => self,
            (Some(literal), _) => self.b.literal(literal),
            (_, Some(Op::Bitcast { value })) => self.b.wrap(value).cast(scalar),
            _ => self.b.push(Op::Bitcast { value: self.value }, ty),
        }
    }

    pub fn unsigned(self) -> Self {
        self.cast(self.scalar().unsigned())
    }

    pub fn signed(self) -> Self {
        self.cast(if self.bits() == 64 { Scalar::I64 } else { Scalar::I32 })
    }

    /// This unsigned integer as a signed one, if `signed`.
    pub fn signed_if(self, signed: bool) -> Self {
        if signed { self.signed() } else { self }
    }

    /// The low `bits` of an unsigned integer, extended to the whole of it.
    pub fn extend(self, bits: u32, signed: bool) -> Self {
        let unused = self.bits().saturating_sub(bits);
        if signed && unused > 0 {
            ((self << unused).signed() >> unused).unsigned()
        } else {
            self & u64::MAX >> (64 - self.bits() + unused)
        }
    }

    /// The `bits` of an unsigned integer from `start` up.
    pub fn field(self, start: impl Operand<'a>, bits: u32, signed: bool) -> Self {
        (self >> start).extend(bits, signed)
    }

    /// An unsigned integer as `u32` or `u64`, extended by its top bit if `signed`.
    pub fn resize(self, ty: TypeId, signed: bool) -> Self {
        if signed && (self.ty, ty) == (U32, U64) {
            self.signed().convert(TypeId::of(Scalar::I64)).unsigned()
        } else {
            self.convert(ty)
        }
    }

    /// The low and the high word of a `u64`.
    pub fn halves(self) -> [Self; 2] {
        [self.convert(U32), (self >> 32).convert(U32)]
    }

    /// The `u64` of this low word and a high one.
    pub fn join(self, high: Self) -> Self {
        self.convert(U64) | high.convert(U64) << 32
    }

    /// The words of a `u32` or a `u64`.
    pub fn words(self) -> Vals<'a> {
        if self.ty == U64 { self.halves().into_iter().collect() } else { Vals::from_elem(self, 1) }
    }

    /// The leading zeros of a `u32` or a `u64`, as a `u32`.
    pub fn leading_zeros(self) -> Self {
        if self.ty == U32 {
            return self.apply(Intrinsic::CountLeadingZeros);
        }
        let [low, high] = self.halves();
        high.equals(0).pick(low.leading_zeros() + 32, high.leading_zeros())
    }

    /// The high half of the product of two `u64`.
    pub fn multiply_high(self, other: Self) -> Self {
        self.b.helper("multiply_high_u64".into(), &[("a", self), ("b", other)], U64, |_, args| {
            let [[a0, a1], [b0, b1]] = [args[0], args[1]].map(|each| [each & u32::MAX, each >> 32]);
            let middle = a1 * b0 + ((a0 * b0) >> 32);
            Some(a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & u32::MAX)) >> 32))
        })
    }

    pub fn load(self) -> Self {
        self.b.push(Op::Load { pointer: self.value }, self.ty.pointee())
    }

    pub fn store(self, value: Self) {
        debug_assert_eq!(self.ty.pointee(), value.ty);
        self.b.push(Op::Store { pointer: self.value, value: value.value }, TypeId::VOID);
    }

    /// A member, a component or an element of this value, or a pointer to one.
    pub fn part(self, index: u32) -> Self {
        let whole = self.ty.pointee();
        if !whole.is_vector() && self.b.module().types.as_struct(whole).is_none() {
            return self.at(self.b.u32(index));
        }
        let part = self.b.module().types.part(whole, index).expect("the index is in range");
        self.b.push(Op::Member { base: self.value, index }, self.ty.with_pointee(part))
    }

    /// An element of this array, or a pointer to one.
    pub fn at(self, index: Self) -> Self {
        let element =
            self.b.module().types.element(self.ty.pointee()).expect("only arrays are indexed");
        self.b
            .push(Op::Index { base: self.value, index: index.value }, self.ty.with_pointee(element))
    }

    /// The words of a [bundle](Builder::bundle).
    pub fn parts(self) -> Vals<'a> {
        let count = self.b.module().types.part_count(self.ty);
        match count {
            Some(count) => (0..count).map(|index| self.part(index)).collect(),
            None => Vals::from_elem(self, usize::from(self.ty != TypeId::VOID)),
        }
    }
}

/// The `scalar` with these bits, unless it is a float that a target's literal might not keep.
fn reinterpret(bits: u64, scalar: Scalar) -> Option<Literal> {
    let (value, is_plain) = match scalar {
        Scalar::F32 => {
            (f32::from_bits(bits as u32).into(), f32::from_bits(bits as u32).is_normal())
        }
        Scalar::F64 => (f64::from_bits(bits), f64::from_bits(bits).is_normal()),
        _ => return Some(Literal::int(scalar, bits as i64)),
    };
    (is_plain || bits == 0).then_some(Literal::float(scalar, value))
}
