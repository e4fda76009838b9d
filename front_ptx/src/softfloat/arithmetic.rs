//! Fused multiply-add, division, square root, minimum and maximum.

use xlate_ir::{Intrinsic, TypeId};

use super::wide::Wide;
use super::{Exact, Format, Rounding, round};
use crate::build::{U32, U64, Val};

/// `a × b + c`, rounded once.
pub(crate) fn fma<'a>(format: Format, rounding: Rounding, [a, b, c]: [Val<'a>; 3]) -> Val<'a> {
    let name = format!("fma_{}_{rounding}", format.name);
    a.b.helper(name, &[("a", a), ("b", b), ("c", c)], a.ty, move |builder, args| {
        let (a, b, c) = (args[0], args[1], args[2]);
        let negative = format.is_negative(a ^ b);
        let (infinite, zero) =
            (format.is_infinite(a) | format.is_infinite(b), format.is_zero(a) | format.is_zero(b));
        let opposed = negative ^ format.is_negative(c);
        let invalid = infinite & (zero | format.is_infinite(c) & opposed);
        builder.return_if(
            format.is_nan(a) | format.is_nan(b) | format.is_nan(c) | invalid,
            a.like(format.nan()),
        );
        builder.return_if(infinite, format.with_sign(negative, format.infinity()));
        let cancelled = format.with_sign(builder.bool(rounding == Rounding::Down), 0);
        builder.return_if(
            zero | format.is_infinite(c),
            c.unless(format.is_zero(c) & opposed, cancelled),
        );

        let sum = exact_fma(format, [a, b, c].map(|bits| format.unpack(bits)), opposed);
        builder.return_if(sum.significand.equals(0), cancelled);
        Some(round(format, rounding, sum))
    })
}

/// The sum of a product that is not zero and an addend, whose signs differ if `opposed`.
fn exact_fma<'a>(format: Format, [a, b, c]: [Exact<'a>; 3], opposed: Val<'a>) -> Exact<'a> {
    let (product, raised) = Wide::product(a.significand, b.significand, format.fraction + 1);
    let product_scale = a.exponent + b.exponent - raised;
    let addend = product.beside(c.significand << (60 - format.fraction));
    let addend_scale =
        (c.exponent - (60 - format.fraction)).unless(c.significand.equals(0), product_scale);

    let scale = product_scale.max(addend_scale);
    let product = product.shift_sticky((scale - product_scale).unsigned());
    let addend = addend.shift_sticky((scale - addend_scale).unsigned());
    let addend_wins = product.below(addend);
    let (large, small) =
        (Wide::pick(addend_wins, addend, product), Wide::pick(addend_wins, product, addend));
    let (significand, shift) =
        Wide::pick(opposed, large.minus(small), large.plus(small)).compress();
    Exact {
        negative: c.negative ^ (opposed & !addend_wins),
        exponent: scale - shift.signed(),
        significand,
    }
}

pub(crate) fn divide<'a>(format: Format, rounding: Rounding, a: Val<'a>, b: Val<'a>) -> Val<'a> {
    let name = format!("divide_{}_{rounding}", format.name);
    a.b.helper(name, &[("a", a), ("b", b)], a.ty, move |builder, args| {
        let (a, b) = (args[0], args[1]);
        let negative = format.is_negative(a ^ b);
        let (huge, tiny) =
            (format.is_infinite(a) | format.is_zero(b), format.is_zero(a) | format.is_infinite(b));
        builder.return_if(format.is_nan(a) | format.is_nan(b) | huge & tiny, a.like(format.nan()));
        builder.return_if(huge, format.with_sign(negative, format.infinity()));
        builder.return_if(tiny, format.with_sign(negative, 0));

        // Long division, by as many bits at a time as a `u64` has room for.
        let (a, b, step) = (format.unpack(a), format.unpack(b), 63 - format.fraction);
        let steps = (format.fraction + 3).div_ceil(step);
        let (mut quotient, mut remainder) = (a.significand.like(0), a.significand);
        for _ in 0..steps {
            let dividend = remainder << step;
            let digit = dividend / b.significand;
            (quotient, remainder) = ((quotient << step) + digit, dividend - digit * b.significand);
        }
        let significand = quotient | remainder.differs(0).convert(U64);
        let exact =
            Exact { negative, exponent: a.exponent - b.exponent - step * steps, significand };
        Some(round(format, rounding, exact))
    })
}

pub(crate) fn square_root(format: Format, rounding: Rounding, a: Val<'_>) -> Val<'_> {
    let name = format!("sqrt_{}_{rounding}", format.name);
    a.b.helper(name, &[("a", a)], a.ty, move |builder, args| {
        let a = args[0];
        builder.return_if(format.is_zero(a) | a.equals(format.infinity()), a);
        builder.return_if(a.above(format.infinity()), a.like(format.nan()));

        let Exact { negative, exponent, significand } = format.unpack(a);
        let exponent = exponent - (60 - format.fraction);
        let radicand = significand << ((exponent.unsigned() & 1) + (60 - format.fraction));
        let (root, remainder) = integer_root(radicand);
        let (significand, extra) = match format {
            Format::F64 => (extend_root(root, remainder), EXTRA_ROOT_BITS),
            _ => (root | remainder.differs(0).convert(U64), 0),
        };
        let exact = Exact { negative, exponent: (exponent >> 1) - extra, significand };
        Some(round(format, rounding, exact))
    })
}

/// The floor of the root of a number in `[2^60, 2^62)`, and the remainder.
fn integer_root(radicand: Val<'_>) -> (Val<'_>, Val<'_>) {
    // Any device's root is right to 16 bits, and one step of Newton's method doubles that.
    let estimate =
        (radicand >> 32).convert(U32).convert(TypeId::F32).apply(Intrinsic::Sqrt) * 65536;
    let estimate = estimate.convert(U32).convert(U64);
    let near = (estimate + radicand / estimate) >> 1;
    let root = near - (near * near).above(radicand).convert(U64);
    (root, radicand - root * root)
}

const EXTRA_ROOT_BITS: u32 = 26;

/// More bits of a root, with a sticky one: a step of Zimmermann's method, which is at most one too high.
fn extend_root<'a>(root: Val<'a>, remainder: Val<'a>) -> Val<'a> {
    let (dividend, divisor) = (remainder << EXTRA_ROOT_BITS, root << 1);
    let digit = dividend / divisor;
    let (have, need) = ((dividend - digit * divisor) << EXTRA_ROOT_BITS, digit * digit);
    ((root << EXTRA_ROOT_BITS) + digit - have.below(need).convert(U64))
        | have.differs(need).convert(U64)
}

/// The lesser or the greater, where `-0` is below `+0`. A NaN loses, unless `nan_wins`.
pub(crate) fn extreme<'a>(
    format: Format,
    greater: bool,
    nan_wins: bool,
    a: Val<'a>,
    b: Val<'a>,
) -> Val<'a> {
    let (which, suffix) = (if greater { "max" } else { "min" }, if nan_wins { "_nan" } else { "" });
    let name = format!("{which}_{}{suffix}", format.name);
    a.b.helper(name, &[("a", a), ("b", b)], a.ty, move |_, args| {
        let (a, b) = (args[0], args[1]);
        let (a_is_nan, b_is_nan) = (format.is_nan(a), format.is_nan(b));
        let either_negative = format.is_negative(a | b);
        let take_b =
            if greater { a.below(b) ^ either_negative } else { b.below(a) ^ either_negative };
        let chosen = (a_is_nan | take_b & !b_is_nan).pick(b, a);
        let is_nan = if nan_wins { a_is_nan | b_is_nan } else { a_is_nan & b_is_nan };
        Some(chosen.unless(is_nan, format.nan()))
    })
}
