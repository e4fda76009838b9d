//! How to translate a shader. Options about layouts and PTX stand beside the code for those.

use std::fmt::Display;

use crate::{Link, Target};

/// What to translate a shader to, and how. An option for another target has no effect.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) lower: xlate_lower::Options,
    pub(crate) struct_prefix: String,
    pub(crate) debug_lines: bool,
    /// How many files the shader becomes, of which these options are for one.
    pub(crate) files: usize,
    #[cfg(feature = "ptx")]
    pub(crate) ptx: xlate_front_ptx::Options,
    #[cfg(feature = "spirv")]
    pub(crate) spirv: xlate_back_spirv::Options,
    #[cfg(feature = "hlsl")]
    pub(crate) hlsl: xlate_back_hlsl::Options,
    #[cfg(feature = "msl")]
    pub(crate) msl: xlate_back_msl::Options,
}

impl Options {
    /// The defaults for `target`: every entry point, every guard, and the lowest version that will do.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            lower: Default::default(),
            struct_prefix: String::new(),
            debug_lines: false,
            files: 1,
            #[cfg(feature = "ptx")]
            ptx: Default::default(),
            #[cfg(feature = "spirv")]
            spirv: Default::default(),
            #[cfg(feature = "hlsl")]
            hlsl: Default::default(),
            #[cfg(feature = "msl")]
            msl: Default::default(),
        }
    }

    /// The target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Writes only this entry point, and any others named the same way.
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.lower.entries.push(name.into());
        self
    }

    /// Sets an override, by its name or by its `@id`. A `bool` is 0 or 1.
    pub fn set_override(mut self, name_or_id: impl Display, value: f64) -> Self {
        self.lower.overrides.push((name_or_id.to_string(), value));
        self
    }

    /// Leaves each override that is not set here for the pipeline to set, as a SPIR-V specialisation constant
    /// or a Metal function constant.
    pub fn keep_overrides(mut self, on: bool) -> Self {
        self.lower.keep_overrides = on;
        self
    }

    /// Leaves out the guards that keep a faulty shader from harm. For trusted shaders only.
    pub fn unchecked(mut self, on: bool) -> Self {
        self.lower.unchecked = on;
        self
    }

    /// Avoids the defects of some Vulkan and Metal drivers, at some cost in speed and readability.
    pub fn driver_workarounds(mut self, on: bool) -> Self {
        self.lower.driver_workarounds = on;
        self
    }

    /// Maps the output to the lines of the source files, with `OpLine` or `#line`.
    pub fn debug_lines(mut self, on: bool) -> Self {
        self.debug_lines = on;
        self
    }

    /// Negates the `y` of each vertex position, for a Vulkan host whose viewport has a positive height.
    pub fn flip_y(mut self, on: bool) -> Self {
        self.lower.flip_y = on;
        self
    }

    /// Clamps a written depth to a range that the host supplies as a hidden input, rather than to `[0, 1]`.
    pub fn host_depth_range(mut self, on: bool) -> Self {
        self.lower.host_depth_range = on;
        self
    }

    /// Gives a fragment stage the input signature that matches the vertex stage of `link`.
    pub fn link(mut self, link: &Link) -> Self {
        self.lower.linked_outputs = Some(link.varyings.clone());
        self
    }

    /// Starts the name of each C or Rust type with `prefix`, to keep two shaders' types apart.
    pub fn struct_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.struct_prefix = prefix.into();
        self
    }

    /// The API that the SPIR-V is for. The default is Vulkan.
    #[cfg(feature = "spirv")]
    pub fn environment(mut self, environment: crate::Environment) -> Self {
        self.spirv.environment = environment;
        self
    }

    /// The SPIR-V version. The default is 1.3, for Vulkan 1.1, and for OpenCL the lowest that will do.
    #[cfg(feature = "spirv")]
    pub fn spirv_version(mut self, version: crate::SpirvVersion) -> Self {
        self.spirv.version = Some(version);
        self
    }

    /// The only SPIR-V capabilities that the output may declare.
    #[cfg(feature = "spirv")]
    pub fn capabilities(mut self, allowed: crate::Capabilities) -> Self {
        self.spirv.capabilities = Some(allowed);
        self
    }

    /// Puts the author's names in the SPIR-V.
    #[cfg(feature = "spirv")]
    pub fn debug_names(mut self, on: bool) -> Self {
        self.spirv.debug_names = on;
        self
    }

    /// The shader model that the HLSL is for.
    #[cfg(feature = "hlsl")]
    pub fn shader_model(mut self, model: crate::ShaderModel) -> Self {
        self.hlsl.shader_model = Some(model);
        self
    }

    /// Writes a point size of 1 in MSL, which Metal wants only of a pipeline that draws points.
    #[cfg(feature = "msl")]
    pub fn points(mut self, on: bool) -> Self {
        self.msl.points = on;
        self
    }

    /// The version of the Metal Shading Language that the output is for.
    #[cfg(feature = "msl")]
    pub fn msl_version(mut self, version: crate::MslVersion) -> Self {
        self.msl.version = Some(version);
        self
    }
}
