//! What a target lacks. Each writer has a profile, and lowering never asks which target it serves.

use bitflags::bitflags;
use xlate_ir::{Intrinsic, TypeId};

/// What a target lacks, and how it binds resources.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    /// The rewrites that it needs.
    pub needs: Needs,
    /// Whether it lacks a built-in function, given the type of the first argument. Such a call is replaced.
    ///
    /// There are replacements for `saturate`, `degrees`, `radians`, `sign`, signed `abs`, `smoothstep`, `fma`,
    /// `fract`, `mix`, `reflect`, `refract`, `faceForward`, `transpose`, `determinant`,
    /// `modf`, `dot`, `asinh`, `acosh`, `atanh`, `fwidth*`, `extractBits`, `insertBits`, signed `countOneBits`,
    /// `reverseBits`, either `first*Bit` or `count*Zeros`, `pack*`, `unpack*`, `dot4*Packed`, `quantizeToF16`,
    /// `atomicLoad`, `atomicStore`, `atomicSub` and `subgroupInclusive*`. A function that stays must mean
    /// what WGSL says, except that it gets only bit fields inside the word, `clamp` bounds in order,
    /// and `smoothstep` edges that are constants in order.
    pub lacks: fn(Intrinsic, TypeId) -> bool,
    /// The layouts that a uniform or immediate block can have. Any other is read as an array of `vec4<u32>`.
    pub uniform_layout: UniformLayout,
    /// How resources get their slots.
    pub slots: SlotScheme,
}

bitflags! {
    /// The rewrites that only some targets need.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Needs: u32 {
        /// A shift's count is masked to the width of the type.
        const MASKED_SHIFTS = 1;
        /// Only a whole function or private variable is passed by pointer. For any other argument the
        /// callee is copied for its root and path, and takes the indices.
        const WHOLE_VARIABLE_POINTERS = 1 << 1;
        /// No pointer to workgroup, uniform, storage or immediate memory is passed, likewise.
        const NO_SHARED_MEMORY_POINTERS = 1 << 2;
        /// Every storage buffer is an untyped `Type::Buffer`, reached through `Op::View` pointers to
        /// scalars, vectors and atomics.
        const UNTYPED_STORAGE = 1 << 3;
        /// The layer that is sampled is clamped to those that the texture has, and is unsigned.
        const CLAMPED_LAYERS = 1 << 4;
        /// The length of a storage buffer is a hidden input.
        const HIDDEN_BUFFER_SIZES = 1 << 5;
        /// The first vertex and instance of the draw are hidden inputs, added to the built-in indices.
        const HIDDEN_DRAW_OFFSETS = 1 << 6;
        /// `num_workgroups` is a hidden input.
        const HIDDEN_WORKGROUP_COUNT = 1 << 7;
        /// `subgroup_id` and `num_subgroups` are counted in workgroup memory.
        const COUNTED_SUBGROUPS = 1 << 8;
        /// The `w` of the fragment position is inverted.
        const INVERTED_POSITION_W = 1 << 9;
        /// `Op::Discard` ends the invocation. Where a derivative can follow, it becomes a flag that masks
        /// writes, and the invocation ends on leaving the entry point.
        const DISCARD_KILLS = 1 << 10;
        /// Stages link by position: locations come first, in order, then built-in values, and a fragment
        /// stage declares all that its vertex stage writes.
        const POSITIONAL_LINKING = 1 << 11;
        /// Matrices are added, subtracted and converted by column, and built from columns.
        const MATRICES_BY_COLUMN = 1 << 12;
        /// Of values, only a vector takes an index that is not constant. Arrays and matrices go through
        /// a variable, which for a constant is one private global.
        const INDEXING_IN_MEMORY = 1 << 13;
        /// A vertex stage writes a point size of 1.
        const POINT_SIZE = 1 << 14;
        /// No format is `bgra8unorm`: such a texture is `rgba8unorm`, with swizzled loads and stores.
        const NO_BGRA_STORAGE = 1 << 15;
        /// The bits of a ballot past the size of the subgroup are cleared.
        const MASKED_BALLOT = 1 << 16;
        /// No pointer to private memory is passed, because the target would copy the variable in and out.
        const NO_PRIVATE_POINTERS = 1 << 17;
        /// An array or a structure that is loaded from a variable that may change afterwards goes through
        /// a function that copies it twice.
        const SNAPSHOTS = 1 << 18;
        /// No matrix is multiplied: a product is spelt out in columns.
        const NO_MATRIX_PRODUCTS = 1 << 19;
        /// A subgroup operation takes a vector one component at a time.
        const SCALAR_SUBGROUPS = 1 << 20;
        /// No override can be kept.
        const FIXED_OVERRIDES = 1 << 21;
        /// No kept override sizes an array.
        const FIXED_ARRAY_LENGTHS = 1 << 22;
        /// The host passes the size of each entry point's workgroup, so none is computed from kept overrides.
        /// Without this, a size that is kept is that of every compute stage.
        const HOST_WORKGROUP_SIZE = 1 << 23;
        /// Code cannot ask whether a kept override was set, so the host says that in another.
        const OVERRIDE_FLAGS = 1 << 24;
        /// A store to a `bool` vector at an index that is not constant selects into the whole vector.
        const WHOLE_BOOL_VECTOR_STORES = 1 << 25;
        /// With driver workarounds, an argument that holds a matrix is passed as a pointer to a copy.
        const MATRICES_BY_POINTER = 1 << 26;
        /// With driver workarounds, a workgroup variable that holds a `bool` and no atomic is made of words.
        const WORKGROUP_BOOLS_AS_WORDS = 1 << 27;
        /// With driver workarounds, a `u32` dividend has a zero added, which is a hidden input.
        const OPAQUE_DIVIDENDS = 1 << 28;
    }
}

/// The layouts that a target can give a uniform block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformLayout {
    /// Any that WGSL allows.
    Any,
    /// Vulkan's extended alignment. Push constants take any layout.
    Vulkan,
    /// Direct3D's packing into rows of 16 bytes, with padding members where WGSL leaves a gap.
    Direct3d,
    /// None. A uniform buffer is an untyped `Type::Buffer`, and WGSL's immediates are an array of words.
    Untyped,
}

/// How resources get their slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotScheme {
    /// [`Slot::Descriptor`](crate::Slot::Descriptor) and push constants.
    Vulkan,
    /// [`Slot::Register`](crate::Slot::Register).
    Direct3d,
    /// [`Slot::Argument`](crate::Slot::Argument).
    Metal,
    /// [`Slot::KernelArgument`](crate::Slot::KernelArgument).
    OpenCl,
}
