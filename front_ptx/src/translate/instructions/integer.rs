//! Integer arithmetic.

use super::Body;
use crate::Result;
use crate::ast::Opcode;
use crate::build::{U32, U64, Val};
use crate::translate::types::{Kind, Ty};

const S32: Ty = Ty::new(Kind::Signed, 32);

impl<'a> Body<'a, '_> {
    fn lanes_ty(&mut self) -> Result<Ty> {
        self.ty_where(|ty| ty.is_integer() && (8..=64).contains(&ty.width()))
    }

    pub(super) fn add(&mut self, subtracts: bool, takes_carry: bool) -> Result<()> {
        let (ty, sets_carry) = (self.lanes_ty()?, self.modifiers.take("cc"));
        let operation = |[a, b]: [Val<'a>; 2]| if subtracts { a - b } else { a + b };
        if ty == S32 && self.modifiers.take("sat") {
            return self.map_lanes(ty, |values| {
                clamp(operation(values.map(|each| each.resize(U64, true))), S32).convert(U32)
            });
        }
        if !takes_carry && !sets_carry {
            return self.map_lanes(ty, operation);
        }
        // As in the hardware, subtraction adds the complement, so the flag is set where nothing is borrowed.
        let [a, b] = self.sources(ty)?;
        let carry =
            if takes_carry { self.get(self.function.carry()) } else { self.b.bool(subtracts) };
        let sum = self.add_with_carry(a, if subtracts { !b } else { b }, carry, sets_carry);
        self.write(sum, ty)
    }

    fn add_with_carry(
        &mut self,
        a: Val<'a>,
        b: Val<'a>,
        carry: Val<'a>,
        sets_carry: bool,
    ) -> Val<'a> {
        let sum = a + b + carry.convert(a.ty);
        if sets_carry {
            self.set(self.function.carry(), sum.below(a) | carry & sum.equals(a));
        }
        sum
    }

    pub(super) fn multiply(&mut self, opcode: Opcode) -> Result<()> {
        let (ty, part) = (self.integer_ty()?, self.modifiers.take_one_of(&["lo", "hi", "wide"]));
        let ([a, b], signed) = (self.sources(ty)?, ty.is_signed());
        let whole = |ty| a.resize(ty, signed) * b.resize(ty, signed);
        let (product, ty) = match (part, ty.bits) {
            (Some("lo" | "hi"), 32) if matches!(opcode, Opcode::Mul24 | Opcode::Mad24) => {
                let [a, b] = [a, b].map(|each| each.extend(24, signed).resize(U64, signed));
                (((a * b) >> if part == Some("hi") { 16 } else { 0 }).convert(U32), ty)
            }
            (Some("lo"), _) => (a * b, ty),
            (Some("hi"), 64) if signed => {
                (a.multiply_high(b) - (a & sign_mask(b)) - (b & sign_mask(a)), ty)
            }
            (Some("hi"), 64) => (a.multiply_high(b), ty),
            (Some("hi"), bits) => ((whole(ty.doubled().storage()) >> bits).convert(U32), ty),
            (Some(_), ..64) => (whole(ty.doubled().storage()), ty.doubled()),
            _ => return Err(self.malformed("a product is `.lo`, `.hi`, or below 64 bits `.wide`")),
        };
        if matches!(opcode, Opcode::Mul | Opcode::Mul24) {
            return self.write(product, ty);
        }
        let addend = self.read(3, ty)?;
        let sum = if ty == S32 && self.modifiers.take("sat") {
            clamp(product.resize(U64, true) + addend.resize(U64, true), S32).convert(U32)
        } else {
            let carry = if opcode == Opcode::Madc {
                self.get(self.function.carry())
            } else {
                self.b.bool(false)
            };
            let sets_carry = self.modifiers.take("cc");
            self.add_with_carry(product, addend, carry, sets_carry)
        };
        self.write(sum, ty)
    }

    /// PTX leaves division by zero unspecified, where a target may trap. It gives all ones, as NVIDIA's hardware does.
    pub(super) fn divide(&mut self, remainder: bool) -> Result<()> {
        let ty = self.integer_ty()?;
        self.map_lanes(ty, |[a, b]| {
            let by_zero = b.equals(0);
            let signs = [a, b].map(|it| if ty.is_signed() { sign_mask(it) } else { it.like(0) });
            let dividend = (a ^ signs[0]) - signs[0];
            let divisor = ((b ^ signs[1]) - signs[1]).unless(by_zero, 1);
            let (magnitude, sign) = if remainder {
                (dividend % divisor, signs[0])
            } else {
                (dividend / divisor, signs[0] ^ signs[1])
            };
            ((magnitude ^ sign) - sign).unless(by_zero, u64::MAX)
        })
    }

    pub(super) fn extreme(&mut self, greater: bool) -> Result<()> {
        let ty = self.lanes_ty()?;
        let relu = ty.is_signed() && self.modifiers.take("relu");
        self.map_lanes(ty, |[a, b]| {
            let chosen = extreme(greater, ty.is_signed(), a, b);
            if relu { extreme(true, true, chosen, chosen.like(0)) } else { chosen }
        })
    }

    pub(super) fn negate(&mut self, only_if_negative: bool) -> Result<()> {
        let ty = self.integer_ty()?;
        self.map_lanes(
            ty,
            |[a]| if only_if_negative { a.unless(a.signed().below(0), -a) } else { -a },
        )
    }

    pub(super) fn sum_of_difference(&mut self) -> Result<()> {
        let ty = self.integer_ty()?;
        self.map_lanes(ty, |[a, b, c]| {
            c + extreme(true, ty.is_signed(), a, b) - extreme(false, ty.is_signed(), a, b)
        })
    }

    pub(super) fn dot_product(&mut self, of_four: bool) -> Result<()> {
        let (a_type, b_type) = (self.integer_ty()?, self.integer_ty()?);
        let first = if !of_four && self.modifiers.take_one_of(&["lo", "hi"]) == Some("hi") {
            16
        } else {
            0
        };
        let (count, bits) = if of_four { (4, 8) } else { (2, 16) };
        self.map_lanes(Ty::B32, |[a, b, c]| {
            let term = |at: u32| {
                a.field(at * bits, bits, a_type.is_signed())
                    * b.field(first + 8 * at, 8, b_type.is_signed())
            };
            (0..count).fold(c, |sum, at| sum + term(at))
        })
    }
}

/// All ones if `value` is negative as a signed integer, and else zero.
pub(super) fn sign_mask(value: Val<'_>) -> Val<'_> {
    let known =
        value.known().map(|known| value.like(0u64.wrapping_sub(known >> (value.bits() - 1))));
    known.unwrap_or_else(|| (value.signed() >> (value.bits() - 1)).unsigned())
}

pub(super) fn extreme<'a>(greater: bool, signed: bool, a: Val<'a>, b: Val<'a>) -> Val<'a> {
    let (a, b) = (a.signed_if(signed), b.signed_if(signed));
    if greater { a.max(b) } else { a.min(b) }.unsigned()
}

/// The bits of a signed integer, clamped to the range of `to`.
pub(super) fn clamp(value: Val<'_>, to: Ty) -> Val<'_> {
    let (least, greatest) = to.range();
    let limit = if value.ty == U64 { i64::MAX.into() } else { i128::from(i32::MAX) };
    value.signed().max(least.max(-limit - 1) as u64).min(greatest.min(limit) as u64).unsigned()
}
