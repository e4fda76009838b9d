//! The constant built-in functions.

mod bits;
mod float;
mod geometry;
mod packing;

use smallvec::SmallVec;

use super::error::{not_finite, range_of, show_all};
use super::numeric::{Lanes, dot, lane, lanes};
use super::operands::check_arguments;
use super::scalar::{compare, convert, unary};
use super::{Evaluator, Result};
use crate::{ConstId, Diagnostic, Intrinsic, Literal, Scalar, TypeId, UnaryOp};

impl Evaluator<'_> {
    /// The value, of type `ty`, of a call with `args` already converted to the types of its overload.
    ///
    /// # Panics
    /// If the function is not [constant](Intrinsic::is_const).
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: TypeId,
        args: &[ConstId],
    ) -> Result<ConstId> {
        let args: SmallVec<[Lanes; 4]> =
            args.iter().map(|&arg| lanes(self.constants, arg)).collect();
        let Some(scalar) = ty.scalar() else { return self.split(intrinsic, ty, &args[0]) };
        check_arguments(intrinsic, scalar, |at| Some(args[at].clone()))?;
        self.build(ty, |at| lane_of(intrinsic, ty, &args, at))
    }

    /// `frexp` and `modf`, which give a structure of two parts.
    fn split(&mut self, intrinsic: Intrinsic, ty: TypeId, value: &[Literal]) -> Result<ConstId> {
        let parts = |at: usize| float::split(intrinsic, value[at]);
        let first = self.build(self.part_type(ty, 0), |at| Ok(parts(at).0))?;
        let second = self.build(self.part_type(ty, 1), |at| Ok(parts(at).1))?;
        self.construct(ty, &[first, second])
    }
}

/// The lane `at` of a result of the numeric type `ty`.
fn lane_of(intrinsic: Intrinsic, ty: TypeId, args: &[Lanes], at: usize) -> Result<Literal> {
    let (first, rows) = (&args[0], ty.rows() as usize);
    if let Some(result) = geometry::lane_of(intrinsic, args, at) {
        let whole_args = args.iter().map(|arg| &arg[..]);
        return result.finite().ok_or_else(|| no_result(intrinsic, whole_args, first[0].scalar()));
    }
    match intrinsic {
        Intrinsic::All => Ok(Literal::bool(first.iter().all(|lane| lane.as_bool()))),
        Intrinsic::Any => Ok(Literal::bool(first.iter().any(|lane| lane.as_bool()))),
        Intrinsic::Transpose => Ok(first[at % rows * ty.columns() as usize + at / rows]),
        Intrinsic::Dot => dot(first.iter().copied().zip(args[1].iter().copied())),
        _ => packing::lane_of(intrinsic, args, at)
            .unwrap_or_else(|| component_wise(intrinsic, args, at)),
    }
}

/// The lane `at` of a function that treats each lane alone.
fn component_wise(intrinsic: Intrinsic, args: &[Lanes], at: usize) -> Result<Literal> {
    let args: Lanes = args.iter().map(|arg| lane(arg, at)).collect();
    let (first, scalar) = (args[0], args[0].scalar());
    let sign = || compare(first, Literal::zero(scalar));
    let least = |a, b| if compare(b, a).is_lt() { b } else { a };
    let greatest = |a, b| if compare(a, b).is_lt() { b } else { a };
    Ok(match intrinsic {
        Intrinsic::Select => args[usize::from(args[2].as_bool())],
        Intrinsic::Min => least(first, args[1]),
        Intrinsic::Max => greatest(first, args[1]),
        Intrinsic::Clamp => least(greatest(first, args[1]), args[2]),
        Intrinsic::Sign => convert(Literal::i32(sign() as i32), scalar)?,
        Intrinsic::QuantizeToF16 => convert(convert(first, Scalar::F16)?, scalar)?,
        _ if scalar.is_float() => float::evaluate(intrinsic, &args)
            .finite()
            .ok_or_else(|| no_result(intrinsic, args.chunks(1), scalar))?,
        Intrinsic::Abs if sign().is_lt() => unary(UnaryOp::Negate, first)?,
        Intrinsic::Abs => first,
        _ => bits::evaluate(intrinsic, &args),
    })
}

#[cold]
fn no_result<'a>(
    intrinsic: Intrinsic,
    args: impl Iterator<Item = &'a [Literal]>,
    scalar: Scalar,
) -> Diagnostic {
    let args: Vec<_> = args.map(show_all).collect();
    let needs = match intrinsic {
        Intrinsic::Acos | Intrinsic::Asin => Some("an argument from -1 to 1"),
        Intrinsic::Acosh => Some("an argument of at least 1"),
        Intrinsic::Atanh => Some("an argument above -1 and below 1"),
        Intrinsic::InverseSqrt | Intrinsic::Log | Intrinsic::Log2 => Some("a positive argument"),
        Intrinsic::Sqrt => Some("an argument that is not negative"),
        Intrinsic::Pow => {
            Some("a positive base, or zero and a positive exponent, and a result in range")
        }
        Intrinsic::Normalize => Some("a vector whose squared length is in range and not zero"),
        _ => None,
    };
    let help = match needs {
        Some(needs) => format!("`{intrinsic}` needs {needs}"),
        None => format!("every step must be in range, and {}", range_of(scalar)),
    };
    not_finite(&format!("{intrinsic}({})", args.join(", ")), scalar).help(help)
}
