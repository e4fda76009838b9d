//! Operands.

use std::fmt;
use std::num::NonZeroU32;

use super::InstId;
use crate::{ConstId, ExprId, GlobalId, MARK, marked};

/// An operand. Constants and globals need no instruction, which halves the length of a function.
///
/// Its kind is its stage: const, override or run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(NonZeroU32);

/// What a [`Value`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The result of an earlier instruction of the same function.
    Inst(InstId),
    /// A constant. As an operand its type is concrete.
    Constant(ConstId),
    /// A pointer to a global variable, or a global texture or sampler.
    Global(GlobalId),
    /// An override-expression.
    Override(ExprId),
}

// The kind is in the two bits below a handle's mark. So an instruction, the commonest operand, is its
// handle unchanged.
const TAG_SHIFT: u32 = 29;
const INST: u32 = 0;
const CONSTANT: u32 = 1;
const GLOBAL: u32 = 2;
const OVERRIDE: u32 = 3;

impl Value {
    #[inline(always)]
    pub(super) const fn pack(kind: u32, index: usize) -> Self {
        debug_assert!(index < 1 << TAG_SHIFT, "input limits keep indices this small");
        Self(marked(index | (kind << TAG_SHIFT) as usize))
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        (self.0.get() & ((1 << TAG_SHIFT) - 1)) as usize
    }

    /// The operand as a number, to pack it with others.
    #[inline(always)]
    pub const fn to_bits(self) -> u32 {
        self.0.get()
    }

    /// The operand that [`to_bits`](Self::to_bits) gave `bits` for.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(marked((bits & !MARK.get()) as usize))
    }

    #[inline(always)]
    pub(super) const fn tag(self) -> u32 {
        self.0.get() >> TAG_SHIFT & 3
    }

    /// The index of an instruction. For any other kind of operand it is past those of all instructions.
    #[inline(always)]
    pub const fn rank(self) -> usize {
        (self.0.get() & !MARK.get()) as usize
    }

    /// The [`InstId`], if it is one.
    #[inline(always)]
    pub const fn as_inst(self) -> Option<InstId> {
        if self.tag() == INST { Some(InstId(self.0)) } else { None }
    }

    /// What it stands for.
    #[inline]
    pub const fn kind(self) -> ValueKind {
        match self.tag() {
            INST => ValueKind::Inst(InstId(self.0)),
            CONSTANT => ValueKind::Constant(ConstId::new(self.index())),
            GLOBAL => ValueKind::Global(GlobalId::new(self.index())),
            _ => ValueKind::Override(ExprId::new(self.index())),
        }
    }
}

impl From<InstId> for Value {
    #[inline(always)]
    fn from(id: InstId) -> Self {
        Self(id.0)
    }
}

macro_rules! kinds {
    ($($tag:ident: $handle:ident, $getter:ident;)*) => {$(
        impl From<$handle> for Value {
            #[inline]
            fn from(handle: $handle) -> Self {
                Self::pack($tag, handle.index())
            }
        }

        impl Value {
            #[doc = concat!("The [`", stringify!($handle), "`], if it is one.")]
            #[inline]
            pub const fn $getter(self) -> Option<$handle> {
                if self.tag() == $tag { Some($handle::new(self.index())) } else { None }
            }
        }
    )*};
}

kinds! {
    CONSTANT: ConstId, as_constant;
    GLOBAL: GlobalId, as_global;
    OVERRIDE: ExprId, as_override;
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
