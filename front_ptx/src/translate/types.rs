//! The types that an instruction's modifiers name.

use xlate_ir::TypeId;

use super::function::Body;
use crate::Result;
use crate::build::{BOOL, U32, U64};
use crate::softfloat::Format;

/// The type of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ty {
    pub kind: Kind,
    /// The bits of one lane.
    pub bits: u32,
    /// 2 for a packed pair such as `.f16x2`, and else 1.
    pub lanes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Predicate,
    /// `.u32` and `.b32` alike.
    Unsigned,
    Signed,
    Float(Format),
}

impl Ty {
    pub const PRED: Self = Self::new(Kind::Predicate, 1);
    pub const B32: Self = Self::new(Kind::Unsigned, 32);
    pub const F32: Self = Self::new(Kind::Float(Format::F32), 32);

    pub const fn new(kind: Kind, bits: u32) -> Self {
        Self { kind, bits, lanes: 1 }
    }

    pub fn parse(word: &str) -> Option<Self> {
        let (single, lanes) = word.strip_suffix("x2").map_or((word, 1), |single| (single, 2));
        let (kind, bits) = match single.split_at_checked(1)? {
            ("p", "red") => return Some(Self::PRED).filter(|_| lanes == 1),
            (
                letter @ ("b" | "u" | "s"),
                bits @ ("1" | "2" | "4" | "8" | "16" | "32" | "64" | "128"),
            ) => (if letter == "s" { Kind::Signed } else { Kind::Unsigned }, bits.parse().ok()?),
            _ => {
                let format = Format::ALL.into_iter().find(|format| format.name == single)?;
                (Kind::Float(format), format.bits().next_power_of_two())
            }
        };
        (lanes == 1 || bits <= 32).then_some(Self { kind, bits, lanes })
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned)
    }

    pub fn format(self) -> Option<Format> {
        match self.kind {
            Kind::Float(format) => Some(format),
            _ => None,
        }
    }

    /// Whether a constant can stand for it: as an integer, or as one IEEE float.
    pub fn has_constants(self) -> bool {
        let is_plain =
            |format| matches!(format, Format::F32 | Format::F64 | Format::F16 | Format::TF32);
        self.format().is_none_or(|format| self.lanes == 1 && is_plain(format))
    }

    pub fn width(self) -> u32 {
        self.bits * self.lanes
    }

    /// One of its lanes.
    pub fn lane(self) -> Self {
        Self { lanes: 1, ..self }
    }

    /// The same kind, twice as wide.
    pub fn doubled(self) -> Self {
        Self { bits: 2 * self.bits, ..self }
    }

    /// The type of its values in the IR.
    pub fn storage(self) -> TypeId {
        match self.kind {
            Kind::Predicate => BOOL,
            _ if self.width() > 32 => U64,
            _ => U32,
        }
    }

    /// The least and the greatest integer of one lane.
    pub fn range(self) -> (i128, i128) {
        if self.is_signed() {
            (-1 << (self.bits - 1), (1 << (self.bits - 1)) - 1)
        } else {
            (0, (1 << self.bits) - 1)
        }
    }
}

impl Body<'_, '_> {
    /// Takes the instruction's next type.
    pub fn ty(&mut self) -> Result<Ty> {
        let ty = self.modifiers.take_with(Ty::parse);
        ty.ok_or_else(|| {
            self.modifiers.leftover().map_or_else(
                || self.malformed("this instruction needs a type"),
                |word| self.unknown_form(word),
            )
        })
    }

    /// Takes the next type, which must be one of `allowed`.
    pub fn ty_where(&mut self, allowed: impl FnOnce(Ty) -> bool) -> Result<Ty> {
        Some(self.ty()?)
            .filter(|&ty| allowed(ty))
            .ok_or_else(|| self.malformed("this instruction does not take that type"))
    }

    /// Takes the next type, which must be an integer of 8 to 64 bits.
    pub fn integer_ty(&mut self) -> Result<Ty> {
        self.ty_where(|ty| ty.is_integer() && ty.lanes == 1 && (8..=64).contains(&ty.bits))
    }

    /// The format of a type that is computed with, if the target has it.
    pub fn format(&self, ty: Ty) -> Result<Format> {
        match ty.format() {
            Some(Format::F64) if !self.kernel.target.f64 => {
                Err(self.refuse("there is no `f64` there"))
            }
            format => {
                format.ok_or_else(|| self.malformed("this instruction takes a floating-point type"))
            }
        }
    }
}
