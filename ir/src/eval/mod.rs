//! The one evaluator, for const-expressions in a front end and override-expressions in lowering.
//!
//! Operands must already have the types that the operation takes. Every float that comes in or goes out is
//! finite, and results are the same on every machine. An error has no place until the caller gives it one.

mod builtin;
mod composite;
mod error;
mod numeric;
mod operands;
mod overrides;
mod real;
mod scalar;
#[cfg(test)]
mod tests;

pub use self::error::Code;
pub use self::operands::check_operands;
pub use self::overrides::Specialization;
pub use self::real::round_to_f16;
pub use self::scalar::{binary, convert, unary};
use crate::{ConstId, Constants, Diagnostic, Op, TypeId, Types};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Computes operations on the constants of a table.
pub struct Evaluator<'a> {
    types: &'a Types,
    constants: &'a mut Constants,
}

impl<'a> Evaluator<'a> {
    /// An evaluator that adds its results to `constants`.
    #[inline]
    pub fn new(types: &'a Types, constants: &'a mut Constants) -> Self {
        Self { types, constants }
    }

    /// The value of `op`, of type `ty`, when its operands are `args`.
    ///
    /// # Panics
    /// If `op` is not [evaluable](Op::is_evaluable).
    pub fn op(&mut self, op: Op, ty: TypeId, args: &[ConstId]) -> Result<ConstId> {
        match op {
            Op::Unary { op, .. } => self.unary(op, args[0]),
            Op::Binary { op, .. } => self.binary(op, args[0], args[1]),
            Op::Convert { .. } => self.convert(args[0], ty),
            Op::Bitcast { .. } => self.bitcast(args[0], ty),
            Op::Construct { .. } => self.construct(ty, args),
            Op::Splat { .. } => self.construct(ty, &[args[0]; 4][..ty.rows() as usize]),
            Op::Index { .. } => self.index(args[0], args[1]),
            Op::Member { index, .. } => self.member(args[0], index),
            Op::Swizzle { pattern, .. } => self.swizzle(ty, args[0], pattern),
            Op::Intrinsic { overload, .. } => self.intrinsic(overload.intrinsic(), ty, args),
            _ => unreachable!("{op:?} has no constant value"),
        }
    }
}

impl Op {
    /// Whether the [`Evaluator`] computes it from constant operands.
    #[inline]
    pub const fn is_evaluable(&self) -> bool {
        match self {
            Self::Unary { .. }
            | Self::Binary { .. }
            | Self::Convert { .. }
            | Self::Bitcast { .. }
            | Self::Construct { .. }
            | Self::Splat { .. }
            | Self::Index { .. }
            | Self::Member { .. }
            | Self::Swizzle { .. } => true,
            Self::Intrinsic { overload, .. } => overload.intrinsic().is_const(),
            _ => false,
        }
    }
}
