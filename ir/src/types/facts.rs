//! What is worked out once about each type: WGSL's memory layout, and what the type holds.

use bitflags::bitflags;

use super::{Count, Scalar, TypeId};

/// A size and an alignment in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size, saturated at `u32::MAX`. An array whose count is not fixed counts as one element.
    pub size: u32,
    /// The alignment, a power of two.
    pub align: u32,
}

impl Layout {
    /// That of no bytes, which a structure starts from.
    pub const EMPTY: Self = Self { size: 0, align: 1 };

    /// The distance between the elements of an array of this.
    #[inline]
    pub fn stride(self) -> u32 {
        let spare = self.align.wrapping_sub(1);
        self.size.checked_add(spare).map_or(u32::MAX, |size| size & !spare)
    }

    /// Makes room for `member` at the end of this structure, and gives its offset.
    #[inline]
    pub fn append(&mut self, member: Self) -> u32 {
        let offset = Self { size: self.size, ..member }.stride();
        *self =
            Self { size: offset.saturating_add(member.size), align: self.align.max(member.align) };
        offset
    }
}

bitflags! {
    /// What a type is or holds at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Holds: u16 {
        /// A `bool`.
        const BOOL = 1;
        /// An abstract number.
        const ABSTRACT = 1 << 1;
        /// An `f16`.
        const F16 = 1 << 2;
        /// An atomic.
        const ATOMIC = 1 << 3;
        /// A matrix.
        const MATRIX = 1 << 4;
        /// An array.
        const ARRAY = 1 << 5;
        /// An array or a buffer of [`Count::Runtime`].
        const RUNTIME_COUNT = 1 << 6;
        /// An array or a buffer of [`Count::Override`].
        const OVERRIDE_COUNT = 1 << 7;
        /// Untyped bytes.
        const BUFFER = 1 << 8;
        /// A texture, a sampler, a binding array, a pointer or void: something without a layout.
        const OPAQUE = 1 << 9;
        /// Bytes that belong to no scalar, which a store must leave alone.
        const PADDING = 1 << 10;
    }
}

impl Holds {
    /// What keeps values of a type from being made, loaded, stored and passed.
    pub const NOT_CONSTRUCTIBLE: Self = Self::OPAQUE
        .union(Self::BUFFER)
        .union(Self::RUNTIME_COUNT)
        .union(Self::OVERRIDE_COUNT)
        .union(Self::ATOMIC);
}

/// What is worked out about a type when it is interned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub layout: Layout,
    pub holds: Holds,
    pub depth: u16,
}

impl Facts {
    pub const OPAQUE: Self = Self { layout: Layout::EMPTY, holds: Holds::OPAQUE, depth: 0 };

    /// Of the type with these bits, if it is spelt in them.
    pub const fn of_numeric(bits: usize) -> Self {
        let ty = TypeId::from_bits(bits as u32);
        let Some(scalar) = ty.scalar() else { return Self::OPAQUE };
        let align = scalar.size() * ty.rows().next_power_of_two();
        let holds = match scalar {
            Scalar::Bool => Holds::BOOL,
            Scalar::F16 => Holds::F16,
            Scalar::AbstractInt | Scalar::AbstractFloat => Holds::ABSTRACT,
            _ => Holds::empty(),
        };
        if !ty.is_matrix() {
            let layout = Layout { size: scalar.size() * ty.rows(), align };
            return Self { layout, holds, depth: ty.is_vector() as u16 };
        }
        let padding = if ty.rows() == 3 { Holds::PADDING } else { Holds::empty() };
        let holds = holds.union(Holds::MATRIX).union(padding);
        Self { layout: Layout { size: align * ty.columns(), align }, holds, depth: 2 }
    }

    /// Of `count` of these in a row, which make an array or a buffer as `kind` says.
    pub fn repeated(self, count: Count, kind: Holds) -> Self {
        let (count, mut holds) = match count {
            Count::Fixed(count) => (count, kind),
            Count::Override(_) => (1, kind | Holds::OVERRIDE_COUNT),
            Count::Runtime => (1, kind | Holds::RUNTIME_COUNT),
        };
        let stride = self.layout.stride();
        holds.set(Holds::PADDING, stride != self.layout.size);
        let layout = Layout { size: stride.saturating_mul(count), ..self.layout };
        Self { layout, holds: holds | self.holds, depth: self.depth.saturating_add(1) }
    }
}
