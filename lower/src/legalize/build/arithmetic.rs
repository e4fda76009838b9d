//! Operators and conversions, short enough to write polyfills with. None of them is guarded.

use xlate_ir::{
    BinaryFlags, BinaryOp, Intrinsic, Literal, Op, Scalar, TypeId, UnaryOp, Value, eval,
};

use super::Builder;

/// A value, or a Rust number that takes the type of the value beside it.
pub trait Term {
    /// Itself, in the shape of `ty`; a number takes the scalar of `ty` too.
    fn like(self, builder: &mut Builder, ty: TypeId) -> Value;
}

impl Term for Value {
    fn like(self, builder: &mut Builder, ty: TypeId) -> Value {
        builder.splat(self, ty.rows())
    }
}

impl Term for f64 {
    fn like(self, builder: &mut Builder, ty: TypeId) -> Value {
        let literal = match scalar_of(ty) {
            scalar if scalar.is_float() => {
                let exact = Literal::float(Scalar::AbstractFloat, self);
                eval::convert(exact, scalar).expect("a polyfill's constants fit every float")
            }
            scalar => Literal::int(scalar, self as i64),
        };
        builder.module.constants.splat(ty, literal).into()
    }
}

impl Term for u32 {
    fn like(self, builder: &mut Builder, ty: TypeId) -> Value {
        if ty == TypeId::U32 { builder.u32(self) } else { f64::from(self).like(builder, ty) }
    }
}

impl Term for i32 {
    fn like(self, builder: &mut Builder, ty: TypeId) -> Value {
        match u32::try_from(self) {
            Ok(natural) => natural.like(builder, ty),
            Err(_) => f64::from(self).like(builder, ty),
        }
    }
}

/// The scalar of a numeric type.
#[inline]
pub fn scalar_of(ty: TypeId) -> Scalar {
    ty.scalar().expect("only numbers take part in arithmetic")
}

macro_rules! operators {
    ($($method:ident: $op:ident,)*) => {$(
        pub fn $method(&mut self, left: Value, right: impl Term) -> Value {
            self.binary(BinaryOp::$op, left, right)
        }
    )*};
}

impl Builder<'_> {
    operators! {
        add: Add, sub: Subtract, mul: Multiply, div: Divide, rem: Remainder,
        and: And, or: Or, xor: Xor, shl: ShiftLeft, shr: ShiftRight,
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.module.constants.scalar(Literal::u32(value)).into()
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.module.constants.scalar(Literal::bool(value)).into()
    }

    /// `term` with the type of `model`.
    pub fn like(&mut self, term: impl Term, model: Value) -> Value {
        term.like(self, self.ty(model))
    }

    /// `term` as a `ty`.
    pub fn typed(&mut self, term: impl Term, ty: TypeId) -> Value {
        term.like(self, ty)
    }

    /// A scalar in each of `size` components. Anything else stays as it is.
    pub fn splat(&mut self, value: Value, size: u32) -> Value {
        let ty = self.ty(value);
        match self.module.literal(value) {
            _ if size == 1 || !ty.is_scalar() => value,
            Some(literal) => self.module.constants.splat(ty.with_size(size), literal).into(),
            None => self.push(Op::Splat { value }, ty.with_size(size)),
        }
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.push(Op::Unary { op, value }, self.ty(value))
    }

    /// An operator whose result is a `ty`.
    #[inline(never)]
    pub fn operator(
        &mut self,
        op: BinaryOp,
        flags: BinaryFlags,
        left: Value,
        right: Value,
        ty: TypeId,
    ) -> Value {
        self.push_known(Op::Binary { op, flags, left, right }, ty)
    }

    /// An operator whose result has the type of `left`.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: impl Term) -> Value {
        let ty = self.ty(left);
        let right = right.like(self, if op.is_shift() { ty.with_scalar(Scalar::U32) } else { ty });
        self.operator(op, BinaryFlags::empty(), left, right, ty)
    }

    /// An operator that the caller has proved cannot overflow.
    pub fn exact(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.operator(op, BinaryFlags::NO_OVERFLOW, left, right, self.ty(left))
    }

    /// `left - right` for a number on the left.
    pub fn sub_from(&mut self, left: impl Term, right: Value) -> Value {
        let left = self.like(left, right);
        self.sub(left, right)
    }

    pub fn compare(&mut self, op: BinaryOp, left: Value, right: impl Term) -> Value {
        let right = self.like(right, left);
        self.operator(
            op,
            BinaryFlags::empty(),
            left,
            right,
            self.ty(left).with_scalar(Scalar::Bool),
        )
    }

    pub fn equal(&mut self, left: Value, right: impl Term) -> Value {
        self.compare(BinaryOp::Equal, left, right)
    }

    /// Whether every component of `condition` holds.
    pub fn all(&mut self, condition: Value) -> Value {
        if self.ty(condition).is_scalar() {
            return condition;
        }
        self.call_as(TypeId::BOOL, Intrinsic::All, &[condition])
    }

    /// `value`, but `other` where `condition` holds.
    pub fn replace_if(&mut self, condition: Value, value: Value, other: impl Term) -> Value {
        let (other, condition) = (self.like(other, value), self.like(condition, value));
        self.call(Intrinsic::Select, &[value, other, condition])
    }

    pub fn min(&mut self, value: Value, limit: impl Term) -> Value {
        let limit = self.like(limit, value);
        self.call(Intrinsic::Min, &[value, limit])
    }

    pub fn max(&mut self, value: Value, limit: impl Term) -> Value {
        let limit = self.like(limit, value);
        self.call(Intrinsic::Max, &[value, limit])
    }

    /// `low` must not be greater than `high`.
    pub fn clamp(&mut self, value: Value, low: impl Term, high: impl Term) -> Value {
        let bounds = [self.like(low, value), self.like(high, value)];
        self.call(Intrinsic::Clamp, &[value, bounds[0], bounds[1]])
    }

    /// The same shape made of `scalar`, by value.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.ty(value);
        if from.scalar() == Some(scalar) {
            return value;
        }
        match self.module.literal(value).and_then(|literal| eval::convert(literal, scalar).ok()) {
            Some(literal) => self.module.constants.scalar(literal).into(),
            None => self.push(Op::Convert { value }, from.with_scalar(scalar)),
        }
    }

    /// An integer's bits as unsigned, which makes a negative index a huge one.
    pub fn unsigned(&mut self, value: Value) -> Value {
        self.convert(value, scalar_of(self.ty(value)).unsigned())
    }

    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        if self.ty(value) == ty { value } else { self.push(Op::Bitcast { value }, ty) }
    }

    /// Combines the components of `vector` with `op`, from the left.
    pub fn fold(&mut self, op: BinaryOp, vector: Value) -> Value {
        let first = self.part(vector, 0);
        (1..self.ty(vector).rows()).fold(first, |result, index| {
            let component = self.part(vector, index);
            self.binary(op, result, component)
        })
    }
}
