//! What a shader is read as.

use std::path::Path;

use xlate_ir::Diagnostic;

use crate::choice::choose;

/// A language that xlate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// The WebGPU Shading Language.
    #[cfg(feature = "wgsl")]
    Wgsl,
    /// WGSL with imports and conditions.
    #[cfg(feature = "wgsl")]
    Wesl,
    /// NVIDIA's Parallel Thread Execution assembly.
    #[cfg(feature = "ptx")]
    Ptx,
    /// What [`Target::Ir`](crate::Target::Ir) writes.
    Ir,
}

impl Language {
    /// Every language of this build, under each extension that its files have.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        #[cfg(feature = "wgsl")]
        ("wgsl", Self::Wgsl),
        #[cfg(feature = "wgsl")]
        ("wesl", Self::Wesl),
        #[cfg(feature = "ptx")]
        ("ptx", Self::Ptx),
        ("ir", Self::Ir),
    ];

    /// The language that has `name` for an extension.
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        choose("language", name, Self::EXTENSIONS.iter().copied())
    }

    /// The language that the extension of `path` stands for.
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        choose("file extension", &extension, Self::EXTENSIONS.iter().copied())
    }
}

/// How [`Shader::load`](crate::Shader::load) reads a source.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) language: Option<Language>,
    #[cfg(feature = "wgsl")]
    pub(crate) wesl: xlate_front_wgsl::LinkOptions,
    #[cfg(feature = "wgsl")]
    pub(crate) wgsl: xlate_front_wgsl::Options,
}

impl ReadOptions {
    /// Reads it as `language`, whatever its extension.
    pub fn language(mut self, language: Language) -> Self {
        self.language = Some(language);
        self
    }
}
