//! What a shader is written as.

use std::fmt::{self, Display};
use std::path::Path;

use crate::Diagnostic;
use crate::choice::choose;

/// A language that xlate writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V, for Vulkan unless the options name OpenCL.
    #[cfg(feature = "spirv")]
    Spirv,
    /// HLSL for DXC.
    #[cfg(feature = "hlsl")]
    Hlsl,
    /// The Metal Shading Language.
    #[cfg(feature = "msl")]
    Msl,
    /// The shader as one file of standard WGSL, with its imports linked.
    #[cfg(feature = "wgsl")]
    Wgsl,
    /// The types of the shader's buffers, as a header for C and C++.
    C,
    /// The types of the shader's buffers, in Rust.
    Rust,
    /// The text form of xlate's own IR, which changes between releases.
    Ir,
}

impl Target {
    /// Every target of this build.
    pub const ALL: &[Self] = &[
        #[cfg(feature = "spirv")]
        Self::Spirv,
        #[cfg(feature = "hlsl")]
        Self::Hlsl,
        #[cfg(feature = "msl")]
        Self::Msl,
        #[cfg(feature = "wgsl")]
        Self::Wgsl,
        Self::C,
        Self::Rust,
        Self::Ir,
    ];

    /// The target called `name`.
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        choose("target", name, Self::ALL.iter().map(|&target| (target.name(), target)))
    }

    /// The target that the extension of `path` stands for.
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        choose("file extension", &extension, Self::ALL.iter().map(|&it| (it.extension(), it)))
    }

    /// Its name, as `--target` takes it.
    pub fn name(self) -> &'static str {
        self.spellings().0
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        self.spellings().1
    }

    /// Whether its output is something other than UTF-8 text.
    pub fn is_binary(self) -> bool {
        self.extension() == "spv"
    }

    /// Whether its output is code that binds resources.
    pub fn has_slots(self) -> bool {
        matches!(self.extension(), "spv" | "hlsl" | "metal")
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            #[cfg(feature = "spirv")]
            Self::Spirv => ("spirv", "spv"),
            #[cfg(feature = "hlsl")]
            Self::Hlsl => ("hlsl", "hlsl"),
            #[cfg(feature = "msl")]
            Self::Msl => ("msl", "metal"),
            #[cfg(feature = "wgsl")]
            Self::Wgsl => ("wgsl", "wgsl"),
            Self::C => ("c", "h"),
            Self::Rust => ("rust", "rs"),
            Self::Ir => ("ir", "ir"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
