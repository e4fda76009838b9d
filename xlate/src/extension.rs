//! What a shader may use beyond standard WGSL.

use xlate_ir::Diagnostic;

use crate::ReadOptions;
use crate::choice::choose;

/// An addition to WGSL. None is accepted unless it is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// wgpu's arrays of textures, samplers and storage buffers.
    BindingArray,
}

impl Extension {
    /// The extension called `name`, with or without the `wgpu_` that its `enable` has.
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        choose(
            "extension",
            name.strip_prefix("wgpu_").unwrap_or(name),
            [("binding_array", Self::BindingArray)].into_iter(),
        )
    }
}

impl ReadOptions {
    /// Lets the shader use `extension`.
    pub fn extension(mut self, extension: Extension) -> Self {
        match extension {
            Extension::BindingArray => self.wgsl.binding_arrays = true,
        }
        self
    }
}
