//! Conversions between formats, and to and from integers.

use xlate_ir::TypeId;

use super::{Exact, Format, Rounding, Specials, increment, round, shift_sticky};
use crate::build::{U32, U64, Val};

/// The `f32` 2^-127, which a `ue8m0` of zero stands for.
const LEAST_SCALE: u32 = 1 << 22;

/// The `f32` of the same value as a float of at most 32 bits.
pub(crate) fn widen(from: Format, bits: Val<'_>) -> Val<'_> {
    let to = Format::F32;
    if from.exponent == to.exponent {
        return bits << (to.fraction - from.fraction);
    }
    bits.b.helper(format!("{}_to_f32", from.name), &[("bits", bits)], U32, move |b, args| {
        let (bits, magnitude) = (args[0], from.magnitude(args[0]));
        let normal = (magnitude << (to.fraction - from.fraction))
            + ((to.bias() - from.bias()) << to.fraction);
        let unit = b
            .u32(((to.bias() + 1 - from.bias()) as u32 - from.fraction) << to.fraction)
            .cast(xlate_ir::Scalar::F32);
        let subnormal = (magnitude.convert(TypeId::F32) * unit).unsigned();
        let finite = magnitude.has(from.infinity()).pick(normal, subnormal);
        let signed = finite.unless(from.is_infinite(bits), to.infinity())
            | to.with_sign(from.is_negative(bits), 0);
        Some(signed.unless(from.is_nan(bits), to.nan()))
    })
}

/// A float in another format. Infinity becomes the largest number of a format that has none.
pub(crate) fn narrow(from: Format, to: Format, rounding: Rounding, bits: Val<'_>) -> Val<'_> {
    let name = format!("{}_to_{}_{rounding}", from.name, to.name);
    bits.b.helper(name, &[("bits", bits)], to.storage(), move |b, args| {
        let bits = args[0];
        let infinity = to.largest() + u64::from(to.specials == Specials::InfinityAndNan);
        b.return_if(from.is_nan(bits), b.constant(to.storage(), to.nan()));
        b.return_if(from.is_infinite(bits), to.with_sign(from.is_negative(bits), infinity));
        Some(round(to, rounding, from.unpack(bits)))
    })
}

/// An `f32` in a format of 16 bits. It rounds away from zero if the bits that it loses, and as many of `random`, carry.
pub(crate) fn narrow_at_random<'a>(to: Format, bits: Val<'a>, random: Val<'a>) -> Val<'a> {
    let (from, truncated) = (Format::F32, narrow(Format::F32, to, Rounding::Zero, bits));
    let (lost, field) = (from.fraction - to.fraction, from.magnitude(bits) >> from.fraction);
    let least_normal = (from.bias() - to.bias() + 1) as u32;
    let significand = bits.extend(from.fraction, false) | field.min(1) << from.fraction;
    let aligned =
        significand >> (field.like(least_normal) - field.max(1).min(least_normal)).min(31);
    let carry = (aligned.extend(lost, false) + random.extend(lost, false)) >> lost;
    let overflows = field.above(from.bias() + to.bias());
    (truncated + carry.unless(overflows, 1)).unless(field.equals(255), truncated)
}

/// The `ue8m0` at or below the magnitude of an `f32`, or with `rounds_up` at or above it.
pub(crate) fn to_scale(bits: Val<'_>, rounds_up: bool, stays_finite: bool) -> Val<'_> {
    let (from, magnitude) = (Format::F32, Format::F32.magnitude(bits));
    let raised = if rounds_up { magnitude + ((1 << from.fraction) - 1) } else { magnitude };
    let scale = (raised >> from.fraction).unless(magnitude.below(LEAST_SCALE + 1), 0);
    scale.min(255 - u32::from(stays_finite)).unless(from.is_nan(bits), 255)
}

/// The `f32` of a `ue8m0`.
pub(crate) fn from_scale(scale: Val<'_>) -> Val<'_> {
    (scale << Format::F32.fraction).max(LEAST_SCALE).unless(scale.equals(255), Format::F32.nan())
}

/// The float for a `u64`, or with `signed` for the `i64` of the same bits.
pub(crate) fn from_integer(
    to: Format,
    rounding: Rounding,
    signed: bool,
    value: Val<'_>,
) -> Val<'_> {
    let name = format!("{}_to_{}_{rounding}", if signed { "s64" } else { "u64" }, to.name);
    value.b.helper(name, &[("value", value)], to.storage(), move |b, args| {
        let negative = b.bool(signed) & args[0].has(1u64 << 63);
        let magnitude = negative.pick(-args[0], args[0]);
        let halved = (magnitude >> 63).convert(U32);
        let exact = Exact {
            negative,
            exponent: halved.signed(),
            significand: shift_sticky(magnitude, halved),
        };
        Some(round(to, rounding, exact))
    })
}

/// The whole number next to an `f32` or an `f64`, in the same format.
pub(crate) fn round_to_integer(format: Format, rounding: Rounding, bits: Val<'_>) -> Val<'_> {
    let name = format!("integral_{}_{rounding}", format.name);
    bits.b.helper(name, &[("bits", bits)], bits.ty, move |b, args| {
        let (bits, negative, magnitude) =
            (args[0], format.is_negative(args[0]), format.magnitude(args[0]));
        let whole_from = format.bias() as u32 + format.fraction;
        let field = (magnitude >> format.fraction).convert(U32);
        b.return_if(field.at_least(whole_from) | magnitude.equals(0), bits);

        let half = format.one() - (1 << format.fraction);
        let reaches_one = match rounding {
            Rounding::Nearest => magnitude.above(half),
            Rounding::Away => magnitude.at_least(half),
            Rounding::Zero => b.bool(false),
            Rounding::Down => negative,
            Rounding::Up => !negative,
        };
        b.return_if(
            magnitude.below(format.one()),
            bits & format.sign_bit() | reaches_one.pick(bits.like(format.one()), 0),
        );
        // At 1 and above, the exponent's lowest bit is set just where the hidden bit would be.
        let dropped = (bits.like(1) << (field.like(whole_from) - field)) - 1;
        Some((bits + increment(rounding, negative, magnitude, dropped)) & !dropped)
    })
}

/// A float that is a whole number, or infinite, as the nearest integer of `width` bits, extended to a `u64`.
pub(crate) fn to_integer(from: Format, width: u32, signed: bool, bits: Val<'_>) -> Val<'_> {
    let name = format!("{}_to_{}{width}", from.name, if signed { 's' } else { 'u' });
    bits.b.helper(name, &[("bits", bits)], U64, move |b, args| {
        let Exact { negative, exponent, significand } = from.unpack(args[0]);
        let largest = u64::MAX >> (64 - width + u32::from(signed));
        let bound = negative.pick(b.constant(U64, if signed { largest + 1 } else { 0 }), largest);
        let raised = significand << exponent.max(0).min(63).unsigned();
        let magnitude = (raised >> (-exponent).max(0).min(63).unsigned())
            .unless(exponent.above(63 - from.fraction), bound);
        Some(negative.pick(-magnitude.min(bound), magnitude.min(bound)))
    })
}
