//! IEEE arithmetic in integer operations, for the formats and roundings that a target lacks.
//!
//! A float here is its bits, in a `u32` or for `f64` a `u64`. Each operation is one helper function for each
//! format and rounding. It finds the exact result, or enough of it and a sticky bit, and [`round`] does the rest.

mod arithmetic;
mod convert;
mod wide;

use xlate_ir::{Scalar, TypeId, keywords};

pub(crate) use self::arithmetic::{divide, extreme, fma, square_root};
pub(crate) use self::convert::{
    from_integer, from_scale, narrow, narrow_at_random, round_to_integer, to_integer, to_scale,
    widen,
};
use crate::build::{U32, U64, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub name: &'static str,
    pub exponent: u32,
    pub fraction: u32,
    pub specials: Specials,
}

/// What the highest exponent of a format means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Specials {
    InfinityAndNan,
    /// Only the pattern of all ones is not a number.
    Nan,
    None,
}

keywords! {
    /// Which way an inexact result goes.
    pub(crate) enum Rounding {
        Nearest = "rn",
        /// To the nearest, with ties away from zero.
        Away = "rna",
        Zero = "rz",
        Down = "rm",
        Up = "rp",
    }
}

impl Format {
    pub const F64: Self = Self::new("f64", 11, 52, Specials::InfinityAndNan);
    pub const F32: Self = Self::new("f32", 8, 23, Specials::InfinityAndNan);
    pub const TF32: Self = Self::new("tf32", 8, 10, Specials::InfinityAndNan);
    pub const F16: Self = Self::new("f16", 5, 10, Specials::InfinityAndNan);
    pub const BF16: Self = Self::new("bf16", 8, 7, Specials::InfinityAndNan);
    pub const ALL: [Self; 10] = [
        Self::F32,
        Self::F64,
        Self::F16,
        Self::BF16,
        Self::TF32,
        Self::new("e5m2", 5, 2, Specials::InfinityAndNan),
        Self::new("e4m3", 4, 3, Specials::Nan),
        Self::new("e3m2", 3, 2, Specials::None),
        Self::new("e2m3", 2, 3, Specials::None),
        Self::new("e2m1", 2, 1, Specials::None),
    ];

    const fn new(name: &'static str, exponent: u32, fraction: u32, specials: Specials) -> Self {
        Self { name, exponent, fraction, specials }
    }

    /// The type that holds its bits.
    pub fn storage(self) -> TypeId {
        if self == Self::F64 { U64 } else { U32 }
    }

    /// The IR's type for it, if it is `f32` or `f64`.
    pub fn native(self) -> Option<Scalar> {
        [(Self::F32, Scalar::F32), (Self::F64, Scalar::F64)]
            .into_iter()
            .find_map(|(each, scalar)| (each == self).then_some(scalar))
    }

    pub fn bits(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The NaN that PTX produces: every bit but the sign. A format without one saturates to the same bits.
    pub fn nan(self) -> u64 {
        self.sign_bit() - 1
    }

    pub fn infinity(self) -> u64 {
        self.nan() >> self.fraction << self.fraction
    }

    pub fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction
    }

    pub fn largest(self) -> u64 {
        match self.specials {
            Specials::InfinityAndNan => self.infinity() - 1,
            Specials::Nan => self.nan() - 1,
            Specials::None => self.nan(),
        }
    }

    fn bias(self) -> i32 {
        (1 << (self.exponent - 1)) - 1
    }

    pub fn magnitude(self, bits: Val<'_>) -> Val<'_> {
        bits & self.nan()
    }

    pub fn is_negative(self, bits: Val<'_>) -> Val<'_> {
        bits.has(self.sign_bit())
    }

    pub fn is_nan(self, bits: Val<'_>) -> Val<'_> {
        let has_infinity = self.specials == Specials::InfinityAndNan;
        self.magnitude(bits).above(if has_infinity { self.infinity() } else { self.largest() })
    }

    pub fn is_infinite(self, bits: Val<'_>) -> Val<'_> {
        let has_infinity = self.specials == Specials::InfinityAndNan;
        if has_infinity { self.magnitude(bits).equals(self.infinity()) } else { bits.b.bool(false) }
    }

    pub fn is_zero(self, bits: Val<'_>) -> Val<'_> {
        self.magnitude(bits).equals(0)
    }

    /// A signed integer that orders numbers as they are ordered, with both zeros alike.
    pub fn rank(self, bits: Val<'_>) -> Val<'_> {
        let magnitude = self.magnitude(bits);
        self.is_negative(bits).pick(-magnitude, magnitude).signed()
    }

    /// `.ftz`: a subnormal becomes the zero of its sign.
    pub fn flush(self, bits: Val<'_>) -> Val<'_> {
        bits.has(self.infinity()).pick(bits, bits & self.sign_bit())
    }

    /// `.sat`: clamps to `[+0, 1]`, where NaN is 0.
    pub fn saturate(self, bits: Val<'_>) -> Val<'_> {
        bits.min(self.one()).unless(bits.above(self.infinity()), 0)
    }

    /// `.relu`: a negative number becomes zero.
    pub fn relu(self, bits: Val<'_>) -> Val<'_> {
        bits.unless(self.is_negative(bits), 0).unless(self.is_nan(bits), self.nan())
    }

    fn with_sign<'a>(self, negative: Val<'a>, magnitude: u64) -> Val<'a> {
        negative.pick(negative.b.constant(self.storage(), self.sign_bit() | magnitude), magnitude)
    }

    /// A finite number, with the top bit of its significand at `fraction` unless it is zero.
    fn unpack(self, bits: Val<'_>) -> Exact<'_> {
        let field = bits.field(self.fraction, self.exponent, false).convert(U32);
        let hidden = field.differs(0).convert(bits.ty) << self.fraction;
        let significand = bits.extend(self.fraction, false) | hidden;
        let shift = significand.leading_zeros() - (bits.bits() - 1 - self.fraction);
        let exponent =
            field.max(1).signed() - shift.signed() - (self.bias() + self.fraction as i32);
        Exact {
            negative: self.is_negative(bits),
            exponent,
            significand: (significand << shift).convert(U64),
        }
    }
}

/// The number `±significand × 2^exponent`, of a `u64` below 2^63 and an `i32`.
#[derive(Clone, Copy)]
struct Exact<'a> {
    negative: Val<'a>,
    exponent: Val<'a>,
    significand: Val<'a>,
}

/// `value >> count` for a `u64` and any count, with the lowest bit set if a set bit was lost.
fn shift_sticky<'a>(value: Val<'a>, count: Val<'a>) -> Val<'a> {
    let count = count.min(63);
    let kept = value >> count;
    kept | (kept << count).differs(value).convert(U64)
}

/// What to add to a magnitude so that dropping the bits of `dropped` rounds it.
fn increment<'a>(
    rounding: Rounding,
    negative: Val<'a>,
    magnitude: Val<'a>,
    dropped: Val<'a>,
) -> Val<'a> {
    match rounding {
        Rounding::Nearest => (dropped >> 1) + magnitude.has(dropped + 1).convert(dropped.ty),
        Rounding::Away => (dropped >> 1) + 1,
        Rounding::Zero => dropped.like(0),
        Rounding::Down => negative.pick(dropped, 0),
        Rounding::Up => dropped.unless(negative, 0),
    }
}

/// The bits of `exact` in `format`. Its lowest bit may be sticky, if two or more bits lie below those kept.
fn round(format: Format, rounding: Rounding, exact: Exact<'_>) -> Val<'_> {
    let args = [
        ("negative", exact.negative),
        ("exponent", exact.exponent),
        ("significand", exact.significand),
    ];
    let name = format!("round_{}_{rounding}", format.name);
    exact.negative.b.helper(name, &args, format.storage(), move |b, args| {
        let (negative, exponent, significand) = (args[0], args[1], args[2]);
        b.return_if(significand.equals(0), format.with_sign(negative, 0));
        let shift = significand.leading_zeros() - 1;
        let biased = exponent - shift.signed() + (62 + format.bias());
        let aligned =
            shift_sticky(significand << shift, (biased.like(1) - biased).max(0).unsigned());

        let dropped = 62 - format.fraction;
        let kept = (aligned
            + increment(rounding, negative, aligned, b.constant(U64, (1 << dropped) - 1)))
            >> dropped;
        // The hidden bit of `kept` carries into the exponent, as does a rounding up to the next power of two.
        let below = (biased.max(1).min(1 << format.exponent) - 1).unsigned().convert(U64);
        let magnitude = (below << format.fraction) + kept;
        let reaches_infinity = match rounding {
            _ if format.specials != Specials::InfinityAndNan => b.bool(false),
            Rounding::Nearest | Rounding::Away => b.bool(true),
            Rounding::Zero => b.bool(false),
            Rounding::Down => negative,
            Rounding::Up => !negative,
        };
        let bounded = magnitude.min(reaches_infinity.convert(U64) + format.largest());
        Some(bounded.convert(format.storage()) | format.with_sign(negative, 0))
    })
}
