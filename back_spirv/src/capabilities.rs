//! The capabilities that the writer can declare, what each needs, and sets of them.

use std::fmt;
use std::str::FromStr;

pub use spirv::Capability;
use xlate_ir::{Diagnostic, set_bits};

use crate::{Code, Version};

/// What is known of a capability that the writer can declare.
pub(crate) struct Facts {
    pub capability: Capability,
    pub name: &'static str,
    /// What needs it, in the author's terms.
    pub purpose: &'static str,
    /// The first version that has it without an extension.
    pub since: Version,
    /// The extension that gives it to earlier versions.
    pub extension: Option<&'static str>,
    /// The capability that declaring this one declares too.
    implies: Option<Capability>,
}

macro_rules! known {
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
    ($($name:ident $(: $implied:ident)?, $since:ident $(or $extension:literal)?, $purpose:literal;)*) => {
        const KNOWN: &[Facts] = &[$(Facts {
            capability: Capability::$name,
            name: stringify!($name),
            purpose: $purpose,
            since: Version::$since,
            extension: known!(@option $($extension)?),
            implies: known!(@option $(Capability::$implied)?),
        }),*];
    };
}

// A capability comes after the one that it implies.
known! {
    Shader, V1_0, "a shader";
    Float16, V1_0, "`f16`";
    Float64, V1_0, "`f64`";
    Int8, V1_0, "an 8-bit integer";
    Int16, V1_0, "a 16-bit integer";
    Int64, V1_0, "a 64-bit integer";
    Int64Atomics: Int64, V1_0, "a 64-bit atomic";
    PhysicalStorageBufferAddresses, V1_5 or "SPV_KHR_physical_storage_buffer", "a pointer to global memory";
    VulkanMemoryModel, V1_5 or "SPV_KHR_vulkan_memory_model", "a kernel's memory model";
    SignedZeroInfNanPreserve, V1_4 or "SPV_KHR_float_controls", "keeping infinities, NaN and signed zeros";
    RoundingModeRTE, V1_4 or "SPV_KHR_float_controls", "rounding to nearest";
    DenormPreserve, V1_4 or "SPV_KHR_float_controls", "keeping subnormals";
    StorageBuffer8BitAccess, V1_5 or "SPV_KHR_8bit_storage", "a byte in global memory";
    StorageBuffer16BitAccess, V1_3 or "SPV_KHR_16bit_storage", "`f16` in a storage buffer";
    UniformAndStorageBuffer16BitAccess: StorageBuffer16BitAccess, V1_3 or "SPV_KHR_16bit_storage",
        "`f16` in a uniform buffer";
    StoragePushConstant16, V1_3 or "SPV_KHR_16bit_storage", "`f16` in immediate data";
    RuntimeDescriptorArray, V1_5 or "SPV_EXT_descriptor_indexing", "a binding array without a count";
    ShaderNonUniform, V1_5 or "SPV_EXT_descriptor_indexing", "indexing a binding array";
    SampledImageArrayNonUniformIndexing, V1_5 or "SPV_EXT_descriptor_indexing", "indexing textures or samplers";
    StorageImageArrayNonUniformIndexing, V1_5 or "SPV_EXT_descriptor_indexing", "indexing storage textures";
    StorageBufferArrayNonUniformIndexing, V1_5 or "SPV_EXT_descriptor_indexing", "indexing storage buffers";
    SampledImageArrayDynamicIndexing, V1_0, "indexing textures or samplers";
    StorageImageArrayDynamicIndexing, V1_0, "indexing storage textures";
    StorageBufferArrayDynamicIndexing, V1_0, "indexing storage buffers";
    ImageQuery, V1_0, "asking for a texture's size";
    Sampled1D, V1_0, "a 1D texture";
    Image1D: Sampled1D, V1_0, "a 1D storage texture";
    SampledCubeArray, V1_0, "an array of cube textures";
    StorageImageExtendedFormats, V1_0, "this texel format";
    DerivativeControl, V1_0, "a coarse or fine derivative";
    SampleRateShading, V1_0, "shading each sample";
    ClipDistance, V1_0, "`clip_distances`";
    Geometry, V1_0, "`primitive_index`";
    DemoteToHelperInvocation, V1_6, "`discard`";
    GroupNonUniform, V1_3, "a subgroup built-in";
    GroupNonUniformVote: GroupNonUniform, V1_3, "a subgroup vote";
    GroupNonUniformArithmetic: GroupNonUniform, V1_3, "subgroup arithmetic";
    GroupNonUniformBallot: GroupNonUniform, V1_3, "a subgroup ballot or broadcast";
    GroupNonUniformShuffle: GroupNonUniform, V1_3, "a subgroup shuffle";
    GroupNonUniformShuffleRelative: GroupNonUniform, V1_3, "a relative subgroup shuffle";
    GroupNonUniformQuad: GroupNonUniform, V1_3, "a quad operation";
    Kernel, V1_0, "a kernel";
    Addresses, V1_0, "a kernel";
    Float16Buffer, V1_0, "converting to or from a 16-bit float";
    SubgroupDispatch, V1_1, "asking for a subgroup size";
}

/// A set of capabilities. It keeps only those that the writer can declare, so a device's whole list will do.
///
/// It parses from names that commas separate, spelt as in the SPIR-V specification.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Capabilities(u64);

impl Capabilities {
    /// Every capability that the writer can declare.
    pub const ALL: Self = Self((1 << KNOWN.len()) - 1);

    /// Adds `capability`.
    #[inline]
    pub fn insert(&mut self, capability: Capability) {
        self.0 |= bit(capability);
    }

    /// Whether `capability` is in the set.
    #[inline]
    pub fn contains(self, capability: Capability) -> bool {
        self.0 & bit(capability) != 0
    }

    /// The capabilities, in a fixed order.
    pub fn iter(self) -> impl Iterator<Item = Capability> {
        self.facts().map(|facts| facts.capability)
    }

    /// Their names, in the same order.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.facts().map(|facts| facts.name)
    }

    pub(crate) fn facts(self) -> impl Iterator<Item = &'static Facts> {
        set_bits(self.0).map(|at| &KNOWN[at])
    }

    /// These, with all that they imply.
    pub(crate) fn with_implied(self) -> Self {
        let implied = self.facts().filter_map(|facts| facts.implies);
        self.iter().chain(implied).collect()
    }
}

#[inline]
fn bit(capability: Capability) -> u64 {
    KNOWN.iter().position(|facts| facts.capability == capability).map_or(0, |at| 1 << at)
}

impl FromIterator<Capability> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Capability>>(capabilities: I) -> Self {
        Self(capabilities.into_iter().fold(0, |bits, capability| bits | bit(capability)))
    }
}

impl FromStr for Capabilities {
    type Err = Diagnostic;

    fn from_str(list: &str) -> Result<Self, Diagnostic> {
        let unknown = |name| {
            Diagnostic::error(
                Code::UnknownCapability,
                format!("unknown SPIR-V capability `{name}`"),
            )
            .suggest(name, Self::ALL.names())
            .valid_names("capabilities that a shader can need", Self::ALL.names())
        };
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        names.map(|name| name.parse::<Capability>().map_err(|()| unknown(name))).collect()
    }
}

impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_the_capabilities_that_a_shader_can_need() {
        let set: Capabilities = "ImageQuery, Tessellation,Float16,".parse().unwrap();
        assert_eq!(set.names().collect::<Vec<_>>(), ["Float16", "ImageQuery"]);
    }

    #[test]
    fn a_misspelt_name_gets_the_near_one() {
        let error = "Shader,float16".parse::<Capabilities>().unwrap_err();
        assert_eq!(error.message, "unknown SPIR-V capability `float16`");
        assert_eq!(error.help[0], "did you mean `Float16`?");
    }

    #[test]
    fn allowing_a_capability_allows_what_it_implies() {
        let allowed = Capabilities::from_iter([Capability::Image1D]).with_implied();
        assert_eq!(allowed.names().collect::<Vec<_>>(), ["Sampled1D", "Image1D"]);
    }
}
