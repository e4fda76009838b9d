//! `cvt`.

use xlate_ir::{Intrinsic, Scalar, TypeId};

use super::integer::clamp;
use super::{Body, lane, pair};
use crate::Result;
use crate::build::{U32, U64, Val};
use crate::softfloat::{self, Format, Rounding};
use crate::translate::types::{Kind, Ty};

const TO_INTEGER: &[(&str, Rounding)] = &[
    ("rni", Rounding::Nearest),
    ("rzi", Rounding::Zero),
    ("rmi", Rounding::Down),
    ("rpi", Rounding::Up),
];

/// A `.tf32` lies in the high bits of its register.
const TF32_SHIFT: u32 = 13;

/// The conversion of one lane.
#[derive(Clone, Copy)]
struct Conversion {
    from: Ty,
    to: Ty,
    rounding: Rounding,
    /// How a float is first rounded to a whole number.
    whole: Option<Rounding>,
    flushes: bool,
    saturates: bool,
    rectifies: bool,
    stays_finite: bool,
    /// Whether the target's own conversion between floats would lose subnormals that must be kept.
    loses_subnormals: bool,
}

impl<'a> Body<'a, '_> {
    pub(super) fn convert(&mut self) -> Result<()> {
        if self.modifiers.take("pack") {
            return self.pack_saturated();
        }
        if self.modifiers.take("ue8m0x2") {
            return self.convert_scales();
        }
        if self.modifiers.has("rs")
            && !(self.modifiers.has("f16x2") || self.modifiers.has("bf16x2"))
        {
            return Err(self.refuse("PTX does not say which random bits each of four values gets"));
        }
        let is_number = |ty: Ty| ty != Ty::PRED && ty.width() <= 64;
        let (to, from) = (self.ty_where(is_number)?, self.ty_where(is_number)?);
        [to, from]
            .into_iter()
            .filter(|ty| !ty.is_integer())
            .try_for_each(|ty| self.format(ty).map(drop))?;
        let conversion = Conversion {
            from: from.lane(),
            to: to.lane(),
            rounding: self.modifiers.rounding().unwrap_or(Rounding::Nearest),
            whole: self.modifiers.look_up(TO_INTEGER),
            flushes: self.modifiers.take("ftz"),
            saturates: self.modifiers.take("sat"),
            rectifies: self.modifiers.take("relu"),
            stays_finite: self.modifiers.take("satfinite"),
            loses_subnormals: self.kernel.options.emulate_subnormals,
        };
        let source = self.read(1, from)?;
        let result = match (to.lanes, from.lanes) {
            (2, 1) if from == Ty::F32 && to.bits == 16 && self.modifiers.take("rs") => {
                let (format, low, random) =
                    (self.format(to)?, self.read(2, from)?, self.read(3, Ty::B32)?);
                let round = |bits, random| {
                    conversion.finish(format, softfloat::narrow_at_random(format, bits, random))
                };
                pair(to, round(low, random), round(source, random >> 16))
            }
            (1, 1) => conversion.apply(source),
            (2, 1) => pair(to, conversion.apply(self.read(2, from)?), conversion.apply(source)),
            (2, _) => pair(
                to,
                conversion.apply(lane(from, source, 0)),
                conversion.apply(lane(from, source, 1)),
            ),
            _ => return Err(self.malformed("a pair converts only to a pair")),
        };
        self.write(result, to)
    }

    /// To or from a pair of `ue8m0`: powers of two, which are the exponent of an `f32` alone.
    fn convert_scales(&mut self) -> Result<()> {
        const SCALES: Ty = Ty { lanes: 2, ..Ty::new(Kind::Unsigned, 8) };
        const HALVES: Ty = Ty { lanes: 2, ..Ty::new(Kind::Float(Format::BF16), 16) };
        let (rounding, ty) =
            (self.modifiers.rounding(), self.ty_where(|ty| ty == Ty::F32 || ty == HALVES)?);
        if (rounding, ty) == (Some(Rounding::Nearest), HALVES) {
            let scales = self.read(1, SCALES)?;
            let [low, high] =
                [0, 1].map(|at| softfloat::from_scale(lane(SCALES, scales, at)) >> 16);
            return self.write(pair(ty, low, high), ty);
        }
        let (first, stays_finite) = (self.read(1, ty)?, self.modifiers.take("satfinite"));
        let singles = match ty {
            Ty::F32 => [self.read(2, ty)?, first],
            _ => [0, 1].map(|at| lane(ty, first, at) << 16),
        };
        let [low, high] =
            singles.map(|it| softfloat::to_scale(it, rounding == Some(Rounding::Up), stays_finite));
        self.write(pair(SCALES, low, high), SCALES)
    }

    fn pack_saturated(&mut self) -> Result<()> {
        let to = self.ty_where(|ty| ty.is_integer() && ty.width() <= 16)?;
        self.modifiers.ignore(&["sat", "s32", "b32"]);
        let [high, low] = self.sources(Ty::B32)?.map(|each| clamp(each, to).extend(to.bits, false));
        let rest = if to.bits < 16 { self.read(3, Ty::B32)? << (2 * to.bits) } else { low.like(0) };
        self.write(rest | high << to.bits | low, Ty::B32)
    }
}

impl Conversion {
    fn apply(self, value: Val<'_>) -> Val<'_> {
        match (self.from.format(), self.to.format()) {
            (None, None) => self.between_integers(value),
            (None, Some(to)) => self.finish(to, self.integer_to_float(to, value)),
            (Some(from), to) => {
                let (format, bits) = self.prepare(from, value);
                to.map_or_else(
                    || self.float_to_integer(format, bits),
                    |to| self.finish(to, self.between_floats(format, to, bits)),
                )
            }
        }
    }

    fn between_integers(self, value: Val<'_>) -> Val<'_> {
        let (signed, greatest) = (self.from.is_signed(), self.to.range().1);
        let bounded = match (self.saturates, signed) {
            (false, _) => value,
            (true, true) => clamp(value, self.to),
            (true, false) => value.min(greatest.min(self.from.range().1) as u64),
        };
        bounded.resize(self.to.storage(), signed)
    }

    fn integer_to_float(self, to: Format, value: Val<'_>) -> Val<'_> {
        let signed = self.from.is_signed();
        let is_exact = self.from.bits <= to.fraction;
        match to
            .native()
            .filter(|_| self.from.bits <= 32 && (is_exact || self.rounding == Rounding::Nearest))
        {
            Some(scalar) => value.signed_if(signed).convert(TypeId::of(scalar)).unsigned(),
            None => softfloat::from_integer(to, self.rounding, signed, value.resize(U64, signed)),
        }
    }

    /// The source as an `f32` or an `f64`, flushed and rounded to a whole number as asked.
    fn prepare(self, from: Format, value: Val<'_>) -> (Format, Val<'_>) {
        let (format, bits) = match from {
            Format::F32 if self.flushes => (from, from.flush(value)),
            Format::F32 | Format::F64 => (from, value),
            Format::TF32 => (Format::F32, value),
            _ => (Format::F32, softfloat::widen(from, value)),
        };
        let native = |intrinsic| bits.cast(Scalar::F32).apply(intrinsic).unsigned();
        let rounded = match (self.whole.or(self.to.is_integer().then_some(Rounding::Zero)), format)
        {
            (None, _) => bits,
            (Some(Rounding::Nearest), Format::F32) => native(Intrinsic::Round),
            (Some(Rounding::Zero), Format::F32) => native(Intrinsic::Trunc),
            // A device that flushes subnormals would round them down or up to the wrong number.
            (Some(rounding), _) => softfloat::round_to_integer(format, rounding, bits),
        };
        (format, rounded)
    }

    fn float_to_integer(self, from: Format, bits: Val<'_>) -> Val<'_> {
        let (to, signed) = (self.to, self.to.is_signed());
        let for_nan = if from == Format::F64 || to.bits == 64 { 1u64 << (to.bits - 1) } else { 0 };
        if from == Format::F64 || to.bits == 64 {
            return softfloat::to_integer(from, to.bits, signed, bits)
                .convert(to.storage())
                .unless(from.is_nan(bits), for_nan);
        }
        let (value, (least, greatest)) =
            (bits.unless(from.is_nan(bits), 0).cast(Scalar::F32), to.range());
        let too_large = value.at_least(greatest as u64 + 1);
        let within = value.max(least as u64).unless(too_large, 0);
        within
            .convert(if signed { TypeId::I32 } else { U32 })
            .unsigned()
            .unless(too_large, greatest as u64)
    }

    fn between_floats(self, from: Format, to: Format, bits: Val<'_>) -> Val<'_> {
        match from.native().zip(to.native()).filter(|_| !self.loses_subnormals) {
            _ if from == to => bits,
            Some((source, result)) if to == Format::F64 || self.rounding == Rounding::Nearest => {
                bits.cast(source).convert(TypeId::of(result)).unsigned()
            }
            _ => softfloat::narrow(from, to, self.rounding, bits),
        }
    }

    fn finish(self, to: Format, mut bits: Val<'_>) -> Val<'_> {
        if self.flushes && to == Format::F32 {
            bits = to.flush(bits);
        }
        if self.stays_finite {
            bits = to.is_infinite(bits).pick(bits - 1, bits);
        }
        if self.saturates {
            bits = to.saturate(bits);
        }
        if self.rectifies {
            bits = to.relu(bits);
        }
        if self.to.kind == Kind::Float(Format::TF32) { bits << TF32_SHIFT } else { bits }
    }
}
