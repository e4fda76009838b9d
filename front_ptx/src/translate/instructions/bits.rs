//! Logic, shifts and bit fields.

use xlate_ir::{BinaryOp, Intrinsic};

use super::Body;
use super::integer::sign_mask;
use crate::Result;
use crate::ast::Opcode;
use crate::build::{U32, U64, Val};
use crate::translate::types::Ty;

impl<'a> Body<'a, '_> {
    fn logic_ty(&mut self) -> Result<Ty> {
        self.ty_where(|ty| ty == Ty::PRED || (ty.is_integer() && ty.width() <= 64))
    }

    pub(super) fn logic(&mut self, op: BinaryOp) -> Result<()> {
        let ty = self.logic_ty()?;
        self.map_lanes(ty, |[a, b]| a.binary(op, b))
    }

    pub(super) fn not(&mut self, logical: bool) -> Result<()> {
        let ty = self.logic_ty()?;
        self.map_lanes(ty, |[a]| if logical { a.equals(0).convert(a.ty) } else { !a })
    }

    pub(super) fn look_up_logic(&mut self) -> Result<()> {
        self.ty_where(|ty| ty == Ty::B32)?;
        let ([a, b, c], table) =
            (self.sources(Ty::B32)?, self.program.small_integer(self.operand(4)?)?);
        let minterm = |row: u32| {
            [(a, 4), (b, 2), (c, 1)].map(|(each, bit)| if row & bit != 0 { each } else { !each })
        };
        let rows = (0..8).filter(|row| table >> row & 1 != 0).map(minterm);
        let result = rows.fold(a.like(0), |sum, [a, b, c]| sum | a & b & c);
        let second = self.combination(5)?(result.differs(0));
        self.write_pair(result, Ty::B32, || second)
    }

    pub(super) fn shift(&mut self, left: bool) -> Result<()> {
        let ty = self.integer_ty()?;
        let (value, count) = (self.read(1, ty)?, self.read(2, Ty::B32)?);
        self.write(
            if left { shift_left(value, count) } else { shift_right(value, count, ty.is_signed()) },
            ty,
        )
    }

    pub(super) fn funnel_shift(&mut self) -> Result<()> {
        self.ty_where(|ty| ty == Ty::B32)?;
        let (left, clamps) = (self.modifiers.take_one_of(&["l", "r"]) == Some("l"), self.clamps());
        self.map_lanes(Ty::B32, |[low, high, count]| {
            let count = if clamps { count.min(32) } else { count & 31 };
            let from_low = if left { count.like(32) - count } else { count };
            shift_right(low, from_low, false) | shift_left(high, count.like(32) - from_low)
        })
    }

    fn clamps(&mut self) -> bool {
        self.modifiers.take_one_of(&["clamp", "wrap"]) == Some("clamp")
    }

    pub(super) fn scan_bits(&mut self, opcode: Opcode) -> Result<()> {
        let ty =
            self.ty_where(|ty| ty.is_integer() && ty.lanes == 1 && matches!(ty.bits, 32 | 64))?;
        let value = self.read(1, ty)?;
        let each_word =
            |intrinsic| value.words().into_iter().map(move |word| word.apply(intrinsic));
        let count = match opcode {
            Opcode::Popc => {
                each_word(Intrinsic::CountOneBits).fold(self.b.u32(0), |sum, count| sum + count)
            }
            Opcode::Clz => value.leading_zeros(),
            Opcode::Brev => {
                let reversed = each_word(Intrinsic::ReverseBits).reduce(|high, low| low.join(high));
                return self.write(reversed.unwrap_or(value), ty);
            }
            _ => {
                let zeros =
                    if ty.is_signed() { value ^ sign_mask(value) } else { value }.leading_zeros();
                let found = if self.modifiers.take("shiftamt") {
                    zeros
                } else {
                    zeros.like(ty.bits - 1) - zeros
                };
                found.unless(zeros.equals(ty.bits), u32::MAX)
            }
        };
        self.write(count, Ty::B32)
    }

    /// A position or a length. NVIDIA's hardware takes the low byte for 32-bit fields, and the whole for 64.
    fn field_operand(&mut self, at: usize, ty: Ty) -> Result<Val<'a>> {
        let value = self.read(at, Ty::B32)?;
        Ok(if ty.bits == 64 { value.min(255) } else { value & 255 })
    }

    pub(super) fn extract_field(&mut self) -> Result<()> {
        let ty = self.integer_ty()?;
        let (value, start, length) =
            (self.read(1, ty)?, self.field_operand(2, ty)?, self.field_operand(3, ty)?);
        let (shifted, mask) = (shift_right(value, start, ty.is_signed()), low_bits(value, length));
        let negative = self.b.bool(ty.is_signed()) & shifted.has(mask ^ mask >> 1);
        self.write(negative.pick(shifted | !mask, shifted & mask), ty)
    }

    pub(super) fn insert_field(&mut self) -> Result<()> {
        let ty = self.integer_ty()?;
        let ([field, base], start, length) =
            (self.sources(ty)?, self.field_operand(3, ty)?, self.field_operand(4, ty)?);
        let mask = shift_left(low_bits(base, length), start);
        self.write(base & !mask | shift_left(field, start) & mask, ty)
    }

    /// `bmsk`, or with `extends` `szext`.
    pub(super) fn mask(&mut self, extends: bool) -> Result<()> {
        let (ty, clamps) =
            (self.ty_where(|ty| ty.is_integer() && ty.width() == 32)?, self.clamps());
        let bounded = |count: Val<'a>| if clamps { count } else { count & 31 };
        self.map_lanes(ty, |[a, length]| {
            let mask = low_bits(a, bounded(length));
            match extends {
                true => {
                    (a.b.bool(ty.is_signed()) & a.has(mask ^ mask >> 1)).pick(a | !mask, a & mask)
                }
                false => shift_left(mask, bounded(a)),
            }
        })
    }

    pub(super) fn find_nth_set(&mut self) -> Result<()> {
        self.ty_where(|ty| ty == Ty::B32)?;
        self.map_lanes(Ty::B32, nth_set)
    }

    pub(super) fn permute(&mut self) -> Result<()> {
        // The selectors that each mode stands for, by the low two bits of the third source.
        const MODES: &[(&str, u64)] = &[
            ("f4e", 0x6543_5432_4321_3210),
            ("b4e", 0x0123_7012_6701_5670),
            ("rc8", 0x3333_2222_1111_0000),
            ("ecl", 0x3333_3222_3211_3210),
            ("ecr", 0x3210_2210_1110_0000),
            ("rc16", 0x3232_1010_3232_1010),
        ];
        self.ty_where(|ty| ty == Ty::B32)?;
        let mode = self.modifiers.look_up(MODES);
        self.map_lanes(Ty::B32, |[low, high, c]| {
            let selectors =
                mode.map_or(c, |mode| (c.b.constant(U64, mode) >> ((c & 3) << 4)).convert(U32));
            (0..4).fold(c.like(0), |result, at| {
                let selector = selectors >> (4 * at);
                let byte = selector.has(4).pick(high, low).field((selector & 3) << 3, 8, false);
                result | selector.has(8).pick((byte >> 7) * 255, byte) << (8 * at)
            })
        })
    }
}

/// The position of the `offset`th set bit of `mask` from `base`, counting down for a negative one.
fn nth_set([mask, base, offset]: [Val<'_>; 3]) -> Val<'_> {
    let args = [("mask", mask), ("base", base), ("offset", offset)];
    mask.b.helper("find_nth_set".into(), &args, U32, |b, args| {
        let (mask, base, sign) = (args[0], args[1], sign_mask(args[2]));
        let (wanted, found) = ((args[2] ^ sign) - sign, b.variable("found", U32));
        b.count(32, |step| {
            let at = base + ((step ^ sign) - sign);
            let is_set = shift_right(mask, at, false).has(1);
            found.store(found.load() + is_set.convert(U32));
            b.return_if(is_set & (found.load().equals(wanted) | (wanted | step).equals(0)), at);
        });
        Some(b.u32(u32::MAX))
    })
}

/// A shift by any count.
fn shift_left<'a>(value: Val<'a>, count: Val<'a>) -> Val<'a> {
    (value << (count & (value.bits() - 1))).unless(count.at_least(value.bits()), 0)
}

fn shift_right<'a>(value: Val<'a>, count: Val<'a>, signed: bool) -> Val<'a> {
    let last = value.bits() - 1;
    if signed {
        (value.signed() >> count.min(last)).unsigned()
    } else {
        (value >> (count & last)).unless(count.above(last), 0)
    }
}

/// The mask of any number of low bits, of the type of `like`.
fn low_bits<'a>(like: Val<'a>, count: Val<'a>) -> Val<'a> {
    shift_left(like.like(1), count) - 1
}
