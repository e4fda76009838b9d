//! What SPIR-V lacks, which lowering supplies.

use xlate_lower::{Needs, Profile, SlotScheme, UniformLayout};

use crate::spelling::{Spelling, opencl_spelling, spelling};
use crate::{Capability, Environment, Options, Version};

/// The profile to lower a module with before it is written with `options`.
pub fn profile(options: &Options) -> Profile {
    let mut needs = Needs::MASKED_SHIFTS
        | Needs::WHOLE_VARIABLE_POINTERS
        | Needs::NO_SHARED_MEMORY_POINTERS
        | Needs::MATRICES_BY_COLUMN
        | Needs::INDEXING_IN_MEMORY;
    if options.environment == Environment::OpenCl {
        needs |= Needs::UNTYPED_STORAGE
            | Needs::HIDDEN_BUFFER_SIZES
            | Needs::FIXED_OVERRIDES
            | Needs::NO_MATRIX_PRODUCTS
            | Needs::SCALAR_SUBGROUPS;
        let (uniform_layout, slots) = (UniformLayout::Untyped, SlotScheme::OpenCl);
        let lacks = |intrinsic, first| opencl_spelling(intrinsic, first) == Spelling::Lacking;
        return Profile { needs, lacks, uniform_layout, slots };
    }
    needs |= Needs::POINT_SIZE | Needs::NO_BGRA_STORAGE | Needs::OVERRIDE_FLAGS;
    needs |= Needs::WHOLE_BOOL_VECTOR_STORES | Needs::MATRICES_BY_POINTER;
    needs.set(Needs::DISCARD_KILLS, !demotes(options));
    let lacks = |intrinsic, first| spelling(intrinsic, first) == Spelling::Lacking;
    Profile { needs, lacks, uniform_layout: UniformLayout::Vulkan, slots: SlotScheme::Vulkan }
}

/// Whether `discard` can make the invocation a helper, as WGSL has it, rather than end it.
pub(crate) fn demotes(options: &Options) -> bool {
    options.version() >= Version::V1_6
        && options.allowed().contains(Capability::DemoteToHelperInvocation)
}
