//! The handle of a type. Scalars, vectors, matrices and pointers are spelt in its bits, so the types that
//! nearly every instruction has are made and taken apart without a table.

use std::fmt;

use super::Scalar;
use crate::{Handle, keywords};

keywords! {
    /// Where a variable lives.
    pub enum AddressSpace {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        /// Push constants.
        Immediate = "immediate",
        /// Textures and samplers. Such a variable stands for its value, so no pointer has this space.
        Handle = "handle",
        /// Any memory of the device that the host has given an address. No variable lives there, and a
        /// pointer into it is a converted `u64`, aligned to the size of what it points at. Not in WGSL.
        Device = "device",
    }
}

impl AddressSpace {
    /// Whether the host sees the bytes, so that WGSL's layout must be kept.
    #[inline]
    pub const fn is_host_shared(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage | Self::Immediate)
    }

    /// The access of a variable that states none.
    #[inline]
    pub const fn default_access(self) -> Access {
        match self {
            Self::Function | Self::Private | Self::Workgroup | Self::Device => Access::ReadWrite,
            Self::Uniform | Self::Storage | Self::Immediate | Self::Handle => Access::Read,
        }
    }
}

keywords! {
    /// What may be done to memory or to a storage texture.
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }
}

impl Access {
    /// Whether loads are allowed.
    #[inline]
    pub const fn can_read(self) -> bool {
        !matches!(self, Self::Write)
    }

    /// Whether stores are allowed.
    #[inline]
    pub const fn can_write(self) -> bool {
        !matches!(self, Self::Read)
    }
}

/// A type. Two types are the same exactly when their handles are equal.
///
/// As a [`Handle`] it indexes side tables of [`Types::table_len`](super::Types::table_len) entries,
/// where a pointer shares the entry of its pointee.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

// From the lowest bit: scalar + 1 (4 bits), rows - 1 (2), columns - 1 (2). From `FIRST_INTERNED` up, the
// low 24 bits are a place in the table instead. A pointer adds its space + 1 (4 bits) and its access (2).
const SCALAR_MASK: u32 = 15;
const ROWS_SHIFT: u32 = 4;
const COLUMNS_SHIFT: u32 = 6;
const SPACE_SHIFT: u32 = 24;
const ACCESS_SHIFT: u32 = 28;
const POINTEE_MASK: u32 = (1 << SPACE_SHIFT) - 1;
pub(super) const FIRST_INTERNED: usize = 256;

impl TypeId {
    /// The type of an instruction without a result.
    pub const VOID: Self = Self::from_bits(FIRST_INTERNED as u32 - 1);
    /// `bool`
    pub const BOOL: Self = Self::of(Scalar::Bool);
    /// `i32`
    pub const I32: Self = Self::of(Scalar::I32);
    /// `u32`
    pub const U32: Self = Self::of(Scalar::U32);
    /// `f32`
    pub const F32: Self = Self::of(Scalar::F32);
    /// `f16`
    pub const F16: Self = Self::of(Scalar::F16);

    /// The handle whose [`bits`](Self::bits) these are.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The handle as a number, for hashing and sorting.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The scalar type.
    #[inline]
    pub const fn of(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// The vector of 2 to 4 components, or the scalar itself for 1.
    #[inline]
    pub const fn vector(scalar: Scalar, size: u32) -> Self {
        Self::matrix(scalar, 1, size)
    }

    /// The matrix of 2 to 4 columns, or its column for 1.
    #[inline]
    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Self {
        debug_assert!(columns - 1 < 4 && rows - 1 < 4);
        Self::from_bits(
            (scalar as u32 + 1) | (rows - 1) << ROWS_SHIFT | (columns - 1) << COLUMNS_SHIFT,
        )
    }

    /// Whether it is a scalar, a vector or a matrix.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.bits() < Self::VOID.bits()
    }

    /// Whether it is a scalar.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.bits() < 1 << ROWS_SHIFT
    }

    /// Whether it is a scalar or a vector.
    #[inline]
    pub const fn is_scalar_or_vector(self) -> bool {
        self.bits() < 1 << COLUMNS_SHIFT
    }

    /// Whether it is a vector.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.is_scalar_or_vector() && !self.is_scalar()
    }

    /// Whether it is a matrix.
    #[inline]
    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && !self.is_scalar_or_vector()
    }

    /// The scalar that a scalar, vector or matrix is made of.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        const SCALARS: [Option<Scalar>; SCALAR_MASK as usize + 1] = {
            let (mut scalars, mut at) = ([None; SCALAR_MASK as usize + 1], 0);
            while at < Scalar::ALL.len() {
                scalars[at + 1] = Some(Scalar::ALL[at]);
                at += 1;
            }
            scalars
        };
        if self.is_numeric() { SCALARS[(self.bits() & SCALAR_MASK) as usize] } else { None }
    }

    /// Whether it is a scalar, a vector or a matrix of `scalar`.
    #[inline]
    pub const fn is_made_of(self, scalar: Scalar) -> bool {
        self.bits() & !(FIRST_INTERNED as u32 - 1 - SCALAR_MASK) == Self::of(scalar).bits()
    }

    /// Of a numeric type: the size of a vector or of a matrix's column; 1 for a scalar.
    #[inline]
    pub const fn rows(self) -> u32 {
        (self.bits() >> ROWS_SHIFT & 3) + 1
    }

    /// Of a numeric type: the columns of a matrix; 1 for a scalar or a vector.
    #[inline]
    pub const fn columns(self) -> u32 {
        (self.bits() >> COLUMNS_SHIFT & 3) + 1
    }

    /// Of a numeric type: the same shape made of `scalar`.
    #[inline]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        debug_assert!(self.is_numeric());
        Self::from_bits(self.bits() & !SCALAR_MASK | (scalar as u32 + 1))
    }

    /// Of a numeric type: the scalar type (`size` 1) or the vector of the same scalar.
    #[inline]
    pub const fn with_size(self, size: u32) -> Self {
        debug_assert!(self.is_numeric() && size - 1 < 4);
        Self::from_bits(self.bits() & SCALAR_MASK | (size - 1) << ROWS_SHIFT)
    }

    /// Of a numeric type: the column of a matrix, or the component of a vector.
    #[inline]
    pub const fn component(self) -> Self {
        self.with_size(if self.is_matrix() { self.rows() } else { 1 })
    }

    /// The pointer to this type, which is not itself a pointer.
    #[inline]
    pub const fn pointer(self, space: AddressSpace, access: Access) -> Self {
        debug_assert!(!self.is_pointer());
        Self::from_bits(
            self.bits() | (space as u32 + 1) << SPACE_SHIFT | (access as u32) << ACCESS_SHIFT,
        )
    }

    /// Whether it is a pointer. A WGSL reference is one too.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.bits() > POINTEE_MASK
    }

    /// What a pointer points at; any other type itself.
    #[inline]
    pub const fn pointee(self) -> Self {
        Self::from_bits(self.bits() & POINTEE_MASK)
    }

    /// `part` behind the same kind of pointer as `self`, or plain if `self` is not a pointer:
    /// the type of an access to a part of `self`.
    #[inline]
    pub const fn with_pointee(self, part: Self) -> Self {
        Self::from_bits(self.bits() & !POINTEE_MASK | part.bits())
    }

    /// The address space of a pointer.
    #[inline]
    pub const fn space(self) -> Option<AddressSpace> {
        match self.bits() >> SPACE_SHIFT & 15 {
            0 => None,
            space => Some(AddressSpace::ALL[space as usize - 1]),
        }
    }

    /// Of a pointer: its access mode.
    #[inline]
    pub const fn access(self) -> Access {
        Access::ALL[(self.bits() >> ACCESS_SHIFT) as usize]
    }
}

impl Handle for TypeId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self::from_bits(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        (self.bits() & POINTEE_MASK) as usize
    }
}

impl fmt::Debug for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.space(), self.scalar()) {
            (Some(space), _) => write!(f, "ptr<{space}, {:?}, {}>", self.pointee(), self.access()),
            (_, Some(scalar)) => write!(f, "{scalar}[{}x{}]", self.columns(), self.rows()),
            _ => write!(f, "TypeId({})", self.index()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_and_pointer_comes_apart_as_it_was_made() {
        for &scalar in Scalar::ALL {
            for (columns, rows) in [(1, 1), (1, 2), (1, 4), (2, 3), (4, 4)] {
                let ty = TypeId::matrix(scalar, columns, rows);
                assert_eq!((ty.scalar(), ty.columns(), ty.rows()), (Some(scalar), columns, rows));
                assert_eq!((ty.is_scalar(), ty.is_matrix()), (rows == 1, columns > 1));
                for &space in AddressSpace::ALL {
                    let pointer = ty.pointer(space, Access::ReadWrite);
                    assert_eq!((pointer.pointee(), pointer.space()), (ty, Some(space)));
                    assert_eq!((pointer.access(), pointer.scalar()), (Access::ReadWrite, None));
                }
            }
        }
        assert_eq!(TypeId::VOID.scalar(), None);
    }
}
