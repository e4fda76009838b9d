//! The least and greatest value of each integer, which is what lets a guard be left out.
//!
//! A range is worked out once, from the operands' ranges, as its instruction is built. That of a vector
//! covers all of its components.

use xlate_ir::BinaryOp::{Add, Multiply, Subtract};
use xlate_ir::{
    BinaryFlags, BinaryOp, ConstId, InstId, Intrinsic, Literal, Op, Scalar, TypeId, Value,
};

use super::Builder;

/// The entries that the table of ranges grows by.
const GROWTH: usize = 32;

/// The integers from `min` to `max`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    /// What is known of anything but a 32-bit integer.
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    /// Whether `ty` is a 32-bit integer or a vector of them.
    #[inline(always)]
    pub fn is_tracked(ty: TypeId) -> bool {
        ty.is_scalar_or_vector() && matches!(ty.with_size(1), TypeId::I32 | TypeId::U32)
    }

    /// Every value of a type.
    #[inline]
    pub fn of(ty: TypeId) -> Self {
        match ty {
            _ if !Self::is_tracked(ty) => Self::ANY,
            _ if ty.with_size(1) == TypeId::I32 => Self::new(i32::MIN.into(), i32::MAX.into()),
            _ => Self::new(0, u32::MAX.into()),
        }
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.min <= value && value <= self.max
    }

    #[inline]
    pub fn is_within(self, outer: Self) -> bool {
        outer.min <= self.min && self.max <= outer.max
    }

    /// Whether every value is an index into `length` things.
    #[inline]
    pub fn is_below(self, length: u32) -> bool {
        self.min >= 0 && self.max < length.into()
    }

    fn exactly(integer: Literal) -> Self {
        Self::new(integer.as_int(), integer.as_int())
    }

    fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The range of a function that is monotonic in each operand.
    fn corners(self, right: Self, apply: impl Fn(i64, i64) -> i64) -> Self {
        let edge = |x| {
            let (a, b) = (apply(x, right.min), apply(x, right.max));
            Self::new(a.min(b), a.max(b))
        };
        edge(self.min).union(edge(self.max))
    }

    /// The range of `self op right` if nothing wraps.
    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        let (left, natural) = (self, self.min >= 0 && right.min >= 0);
        match op {
            Add => {
                Self::new(left.min.saturating_add(right.min), left.max.saturating_add(right.max))
            }
            Subtract => {
                Self::new(left.min.saturating_sub(right.max), left.max.saturating_sub(right.min))
            }
            Multiply => left.corners(right, i64::saturating_mul),
            BinaryOp::Divide if right.min > 0 => left.corners(right, |x, y| x / y),
            BinaryOp::Remainder if right.min > 0 => {
                Self::new(left.min.clamp(1 - right.max, 0), left.max.clamp(0, right.max - 1))
            }
            BinaryOp::And if natural => Self::new(0, left.max.min(right.max)),
            BinaryOp::And if left.min >= 0 => Self::new(0, left.max),
            BinaryOp::And if right.min >= 0 => Self::new(0, right.max),
            BinaryOp::Or | BinaryOp::Xor if natural => {
                Self::new(0, i64::MAX >> ((left.max | right.max).leading_zeros() - 1))
            }
            BinaryOp::ShiftLeft if right.is_below(32) => {
                left.corners(right, |x, y| x.saturating_mul(1 << y))
            }
            BinaryOp::ShiftRight if right.is_below(32) => left.corners(right, |x, y| x >> y),
            _ => Self::ANY,
        }
    }
}

impl Builder<'_> {
    /// What `value` can be. For a variable, what it holds at this point.
    #[inline(always)]
    pub fn range(&self, value: Value) -> Range {
        match value.as_inst() {
            Some(id) => {
                self.ranges.get(id.index() - self.first.index()).copied().unwrap_or(Range::ANY)
            }
            None => value.as_constant().map_or(Range::ANY, |id| self.constant_range(id)),
        }
    }

    fn constant_range(&self, id: ConstId) -> Range {
        match self.module.constants.literal(id) {
            Some(literal) if matches!(literal.scalar(), Scalar::I32 | Scalar::U32) => {
                Range::exactly(literal)
            }
            _ => self.composite_range(id),
        }
    }

    #[inline(never)]
    fn composite_range(&self, id: ConstId) -> Range {
        let constants = &self.module.constants;
        let ranges = Range::is_tracked(constants.type_of(id)).then(|| constants.components(id));
        ranges.and_then(|all| all.map(Range::exactly).reduce(Range::union)).unwrap_or(Range::ANY)
    }

    /// Records what the caller has proved of an instruction's result, or of a variable's contents.
    pub fn assume(&mut self, value: Value, range: Range) {
        if let Some(id) = value.as_inst() {
            self.record(id, range);
        }
    }

    #[inline(always)]
    pub(super) fn record(&mut self, id: InstId, range: Range) {
        let at = id.index() - self.first.index();
        match self.ranges.get_mut(at) {
            Some(known) => *known = range,
            None => self.grow_ranges(at, range),
        }
    }

    #[inline(never)]
    fn grow_ranges(&mut self, at: usize, range: Range) {
        self.ranges.resize(at + GROWTH, Range::ANY);
        self.ranges[at] = range;
    }

    /// The range of `op`, a 32-bit integer of the range `whole`. Marks it if it cannot overflow.
    #[inline(always)]
    pub(super) fn derive(&self, op: &mut Op, whole: Range) -> Range {
        let exact = match *op {
            Op::Member { base, index } => match self.local_id {
                Some((id, size)) if id == base => {
                    Range::new(0, i64::from(size[index as usize]) - 1)
                }
                _ => self.range(base),
            },
            Op::Let { value, .. }
            | Op::Load { pointer: value }
            | Op::Index { base: value, .. }
            | Op::Swizzle { vector: value, .. }
            | Op::Splat { value }
            | Op::Convert { value }
            | Op::Bitcast { value } => self.range(value),
            Op::Construct { parts } => {
                let ranges = self.module.code[parts].iter().map(|&part| self.range(part));
                ranges.reduce(Range::union).unwrap_or(whole)
            }
            Op::Binary { op, left, right, .. } => self.range(left).binary(op, self.range(right)),
            Op::Intrinsic { overload, args, .. } => {
                self.derive_call(overload.intrinsic(), &self.module.code[args])
            }
            _ => return whole,
        };
        if !exact.is_within(whole) {
            return whole;
        }
        if let Op::Binary { op: Add | Subtract | Multiply, flags, .. } = op
            && whole.min < 0
        {
            *flags |= BinaryFlags::NO_OVERFLOW;
        }
        exact
    }

    fn derive_call(&self, intrinsic: Intrinsic, args: &[Value]) -> Range {
        let by = |pick: fn(i64, i64) -> i64, a: Range, b: Range| {
            Range::new(pick(a.min, b.min), pick(a.max, b.max))
        };
        let arg = |at: usize| self.range(args[at]);
        match intrinsic {
            Intrinsic::Min => by(i64::min, arg(0), arg(1)),
            Intrinsic::Max => by(i64::max, arg(0), arg(1)),
            Intrinsic::Clamp => by(i64::min, by(i64::max, arg(0), arg(1)), arg(2)),
            Intrinsic::Select => arg(0).union(arg(1)),
            Intrinsic::CountOneBits
            | Intrinsic::CountLeadingZeros
            | Intrinsic::CountTrailingZeros => Range::new(0, 32),
            _ => Range::ANY,
        }
    }
}
