//! An instruction's modifiers. Its translation takes those that it understands, and any left over refuse it.

use smallvec::SmallVec;

use crate::ast::StateSpace;
use crate::build::{BOOL, U32, U64};
use crate::softfloat::{Format, Rounding};

#[derive(Default)]
pub(super) struct Modifiers<'a>(SmallVec<[&'a str; 8]>);

impl<'a> Modifiers<'a> {
    pub fn new(words: impl Iterator<Item = &'a str>) -> Self {
        Self(words.collect())
    }

    /// Takes the first modifier that `understand` gives a meaning.
    pub fn take_with<T>(&mut self, understand: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (at, meaning) =
            self.0.iter().enumerate().find_map(|(at, word)| Some((at, understand(word)?)))?;
        self.0.remove(at);
        Some(meaning)
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    pub fn has_type(&self) -> bool {
        self.0.iter().any(|word| Ty::parse(word).is_some())
    }

    /// Takes `.v2`, `.v4` or `.v8`, and gives the elements of a vector, or 1.
    pub fn vector_size(&mut self) -> usize {
        self.look_up(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1)
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.take_one_of(&[word]).is_some()
    }

    pub fn take_one_of(&mut self, words: &[&str]) -> Option<&'a str> {
        self.take_with(|word| words.contains(&word).then_some(word))
    }

    /// Takes the first modifier that `table` has, and gives its meaning there.
    pub fn look_up<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.take_with(|word| {
            table.iter().find(|(name, _)| *name == word).map(|&(_, meaning)| meaning)
        })
    }

    /// Drops modifiers that cannot change a result.
    pub fn ignore(&mut self, words: &[&str]) {
        self.0.retain(|word| !words.contains(&*word));
    }

    pub fn ignore_cache_hints(&mut self) {
        self.ignore(&["ca", "cg", "cs", "lu", "wb", "wt", "nc", "weak"]);
        self.0.retain(|word| !word.starts_with("L1") && !word.starts_with("L2"));
    }

    pub fn rounding(&mut self) -> Option<Rounding> {
        self.take_with(Rounding::from_name)
    }

    pub fn leftover(&self) -> Option<&'a str> {
        self.0.first().copied()
    }
}

/// The state space that a modifier names, whatever follows its `::`.
pub(super) fn space_named(word: &str) -> Option<StateSpace> {
    StateSpace::from_name(word.split_once("::").map_or(word, |(space, _)| space))
}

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
        let ty = match single.split_at_checked(1)? {
            ("p", "red") => Self::PRED,
            (
                letter @ ("b" | "u" | "s"),
                bits @ ("1" | "2" | "4" | "8" | "16" | "32" | "64" | "128"),
            ) => Self::new(
                if letter == "s" { Kind::Signed } else { Kind::Unsigned },
                bits.parse().ok()?,
            ),
            _ => {
                let format = Format::ALL.into_iter().find(|format| format.name == single)?;
                Self::new(
                    Kind::Float(format),
                    (1 + format.exponent + format.fraction).next_power_of_two(),
                )
            }
        };
        (lanes == 1 || (ty.bits <= 32 && ty != Self::PRED)).then_some(Self { lanes, ..ty })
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
    pub fn storage(self) -> xlate_ir::TypeId {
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
