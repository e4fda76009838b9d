//! Gives operators and conversions the result that WGSL defines for every operand.
//!
//! At run time `x / 0` and `MIN / -1` are the dividend and both remainders are zero, so such a divisor
//! becomes one. A shift's count wraps, and a float that is out of an integer's range saturates.

use xlate_ir::BinaryOp::{self, Divide, Multiply, Remainder, ShiftLeft, ShiftRight, Subtract};
use xlate_ir::{BinaryFlags, Literal, Op, Operands, Scalar, TypeId, Value};

use super::Legalizer;
use super::build::{Builder, Range, Values, scalar_of};
use super::calls::Helper;
use crate::{HiddenValue, Needs};

static DIVIDE: Helper = Helper::generic("div", &["a", "b"], |b, args| {
    let divisor = safe_divisor(b, args[0], args[1]);
    b.div(args[0], divisor)
});

static REMAINDER: Helper = Helper::generic("mod", &["a", "b"], |b, args| {
    let divisor = safe_divisor(b, args[0], args[1]);
    let divisor = b.named("divisor", divisor);
    signed_remainder(b, args[0], divisor)
});

impl Legalizer<'_> {
    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: BinaryFlags,
        left: Value,
        right: Value,
        ty: TypeId,
    ) -> Value {
        let is_guarded = matches!(op, Divide | Remainder | ShiftLeft | ShiftRight)
            & (ty.with_size(1) != TypeId::F32);
        if is_guarded | ty.is_matrix() | self.needs(Needs::NO_MATRIX_PRODUCTS) {
            return self.rewrite_binary(op, flags, left, right, ty);
        }
        if Range::is_tracked(ty) {
            return self.b.operator(op, flags, left, right, ty);
        }
        self.b.push_known(Op::Binary { op, flags, left, right }, ty)
    }

    #[inline(never)]
    fn rewrite_binary(
        &mut self,
        op: BinaryOp,
        flags: BinaryFlags,
        left: Value,
        mut right: Value,
        ty: TypeId,
    ) -> Value {
        if matches!(op, Divide | Remainder) && scalar_of(ty).is_integer() {
            return self.divide(op, left, right, ty);
        }
        if self.needs(Needs::NO_MATRIX_PRODUCTS)
            && op == Multiply
            && (self.b.ty(left).is_matrix() || self.b.ty(right).is_matrix())
        {
            return self.matrix_product(left, right, ty);
        }
        if op.is_shift() {
            right = self.shift_count(right, 8 * scalar_of(ty).size());
        } else if ty.is_matrix() && op != Multiply && self.needs(Needs::MATRICES_BY_COLUMN) {
            return self.by_column(ty, |b, at| {
                let (left, right) = (b.part(left, at), b.part(right, at));
                b.binary(op, left, right)
            });
        }
        self.b.operator(op, flags, left, right, ty)
    }

    fn divide(&mut self, op: BinaryOp, mut left: Value, mut right: Value, ty: TypeId) -> Value {
        let (dividends, divisors) = (self.b.range(left), self.b.range(right));
        let scalar = scalar_of(ty);
        let may_overflow = divisors.contains(-1) && dividends.contains(lowest(scalar).as_int());
        let is_unsafe = self.is_checked() && (divisors.contains(0) || may_overflow);
        if is_unsafe && scalar.is_unsigned() {
            right = self.b.max(right, 1);
        }
        if scalar == Scalar::U32 && self.works_around(Needs::OPAQUE_DIVIDENDS) {
            let zero = self.hidden_input(HiddenValue::Zero);
            left = self.b.add(left, zero);
            self.b.assume(left, dividends);
        }
        let is_negative = dividends.min < 0 || divisors.min < 0;
        let is_native = scalar.is_unsigned() || !is_unsafe && (op == Divide || !is_negative);
        if is_native {
            return self.b.operator(op, BinaryFlags::empty(), left, right, ty);
        }
        let (left, right) = (self.b.splat(left, ty.rows()), self.b.splat(right, ty.rows()));
        if is_unsafe {
            return self.polyfill(
                if op == Divide { &DIVIDE } else { &REMAINDER },
                ty,
                &[left, right],
            );
        }
        let remainder = signed_remainder(&mut self.b, left, right);
        if divisors.min > 0 {
            self.b.assume(remainder, dividends.binary(Remainder, divisors));
        }
        remainder
    }

    fn shift_count(&mut self, count: Value, width: u32) -> Value {
        let is_masked = self.is_checked() && self.needs(Needs::MASKED_SHIFTS);
        if is_masked && !self.b.range(count).is_below(width) {
            return self.b.and(count, width - 1);
        }
        count
    }

    pub(super) fn convert(&mut self, mut value: Value, ty: TypeId) -> Value {
        let (from, to) = (scalar_of(self.b.ty(value)), scalar_of(ty));
        if ty.is_matrix() && self.needs(Needs::MATRICES_BY_COLUMN) {
            return self.by_column(ty, |b, at| {
                let column = b.part(value, at);
                b.convert(column, to)
            });
        }
        if from.is_float() && to.is_integer() && self.is_checked() {
            let (low, high) = saturation_bounds(from, to);
            value = self.b.clamp(value, low, high);
        }
        self.b.push(Op::Convert { value }, ty)
    }

    pub(super) fn construct(&mut self, parts: Operands, ty: TypeId) -> Value {
        let parts = self.values(parts);
        let is_from_scalars = ty.is_matrix() && parts.len() > ty.columns() as usize;
        if is_from_scalars && self.needs(Needs::MATRICES_BY_COLUMN) {
            let rows = ty.rows() as usize;
            return self.by_column(ty, |b, at| {
                b.construct(ty.component(), &parts[at as usize * rows..][..rows])
            });
        }
        self.b.construct(ty, &parts)
    }

    fn by_column(&mut self, ty: TypeId, column: impl Fn(&mut Builder, u32) -> Value) -> Value {
        let columns: Values = (0..ty.columns()).map(|at| column(&mut self.b, at)).collect();
        self.b.construct(ty, &columns)
    }
}

fn lowest(integer: Scalar) -> Literal {
    Literal::int(integer, if integer.is_signed() { -1 << (8 * integer.size() - 1) } else { 0 })
}

fn safe_divisor(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let ty = b.ty(dividend);
    let lowest: Value = b.module.constants.splat(ty, lowest(scalar_of(ty))).into();
    let is_zero = b.equal(divisor, 0);
    let (is_lowest, negates) = (b.equal(dividend, lowest), b.equal(divisor, -1));
    let overflows = b.and(is_lowest, negates);
    let is_undefined = b.or(is_zero, overflows);
    b.replace_if(is_undefined, divisor, 1)
}

/// `%` with the sign of the dividend, which no target promises for negative operands.
fn signed_remainder(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let quotient = b.div(dividend, divisor);
    let multiple = b.exact(Multiply, quotient, divisor);
    b.exact(Subtract, dividend, multiple)
}

/// The least and greatest `float` that an `integer` holds.
fn saturation_bounds(float: Scalar, integer: Scalar) -> (f64, f64) {
    let (digits, finite) = match float {
        Scalar::F16 => (11, 65504.0),
        Scalar::F32 => (f32::MANTISSA_DIGITS, f32::MAX.into()),
        _ => (f64::MANTISSA_DIGITS, f64::MAX),
    };
    let bits = 8 * integer.size() - u32::from(integer.is_signed());
    let high = (1u128 << bits) - (1 << bits.saturating_sub(digits));
    ((lowest(integer).as_int() as f64).max(-finite), (high as f64).min(finite))
}
