//! What a type is, taken apart.

use super::{Access, AddressSpace, Scalar, Texture, TypeId};
use crate::{ExprId, Io, Name, Run, Span, handle};

/// What a [`TypeId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// A number or a boolean.
    Scalar(Scalar),
    /// The scalar and 2 to 4 components.
    Vector(Scalar, u32),
    /// The scalar, the columns and the rows.
    Matrix(Scalar, u32, u32),
    /// The pointee, the space and the access.
    Pointer(TypeId, AddressSpace, Access),
    /// Memory that holds this type and is reached only by atomic intrinsics.
    Atomic(TypeId),
    /// The element and the count. Elements are [`stride`](super::Types::stride) bytes apart.
    Array(TypeId, Count),
    /// This many untyped bytes, reached through views.
    Buffer(Count),
    /// A structure. Two declarations are two types.
    Struct(StructId),
    /// A sampler that filters.
    Sampler,
    /// A sampler that compares depths.
    ComparisonSampler,
    /// A texture.
    Texture(Texture),
    /// Resources at one binding: textures, samplers, or structures that are each a storage buffer. It is only
    /// ever the type of a global, and with [`Count::Runtime`] the host decides how many there are.
    BindingArray(TypeId, Count),
}

/// The length of an array or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// Known now; at least 1.
    Fixed(u32),
    /// Known when the shader is specialised. Only the outermost type of a workgroup variable has one.
    Override(ExprId),
    /// As much as the bound buffer holds, or in workgroup memory as the launch asks for.
    Runtime,
}

impl Count {
    /// The length, if it is known now.
    #[inline]
    pub fn fixed(self) -> Option<u32> {
        if let Self::Fixed(count) = self { Some(count) } else { None }
    }
}

handle! {
    /// A [`Struct`] in [`Types`](super::Types).
    pub struct StructId;
}

handle! {
    /// A [`Member`] in [`Types`](super::Types).
    pub struct MemberId;
}

/// A structure.
#[derive(Clone, Copy, Debug)]
pub struct Struct {
    /// Its name.
    pub name: Name,
    /// Its members, by ascending offset. There is at least one.
    pub members: Run<MemberId>,
    /// Where it is named in its declaration; [`Span::NONE`] if it is predeclared or generated.
    pub span: Span,
}

/// A member of a structure.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: TypeId,
    /// Its distance in bytes from the start of the structure.
    pub offset: u32,
    /// What it is when the structure enters or leaves a stage.
    pub io: Io,
    /// Where it is named in its declaration.
    pub span: Span,
}
