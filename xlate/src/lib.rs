//! Translates WGSL and PTX to SPIR-V, HLSL and MSL.
//!
//! ```
//! let source = "
//!     override gain = 1.0;
//!     @group(0) @binding(0) var<storage, read_write> samples: array<f32>;
//!
//!     @compute @workgroup_size(64)
//!     fn main(@builtin(global_invocation_id) id: vec3u) { samples[id.x] *= gain; }";
//!
//! let shader = xlate::Shader::from_wgsl(source)?;
//! assert!(shader.warnings().is_empty());
//!
//! let options = xlate::Options::new(xlate::Target::Msl).entry("main").set_override("gain", 2.0);
//! let output = shader.translate(&options)?;
//! assert!(output.bytes().starts_with(b"#include <metal_stdlib>"));
//!
//! let reflection = output.reflection().expect("MSL binds resources");
//! assert_eq!(reflection.entry_points[0].resources[0].slot, xlate::reflection::Slot::Buffer { index: 0 });
//! # Ok::<(), xlate::Error>(())
//! ```
//!
//! Each front end, each writer, the build driver and the command line are default features: `wgsl`, `ptx`,
//! `spirv`, `hlsl`, `msl`, `build` and `cli`.

#[cfg(feature = "build")]
pub mod build;
mod choice;
mod diagnostics;
#[cfg(feature = "wgsl")]
mod extension;
mod language;
mod layout;
mod link;
mod loader;
mod options;
mod output;
#[cfg(feature = "ptx")]
mod ptx;
pub mod reflection;
mod settings;
mod shader;
mod split;
mod structs;
mod target;
#[cfg(feature = "wgsl")]
mod wesl;
mod writers;

#[cfg(feature = "hlsl")]
pub use xlate_back_hlsl::ShaderModel;
#[cfg(feature = "msl")]
pub use xlate_back_msl::Version as MslVersion;
#[cfg(feature = "spirv")]
pub use xlate_back_spirv::{Capabilities, Environment, Version as SpirvVersion};
#[cfg(feature = "wgsl")]
pub use xlate_front_wgsl::ModuleCache;
pub use xlate_ir::{Diagnostic, Label, Severity, SourceFile, SourceMap, Span};

pub use self::diagnostics::{Code, Diagnostics, Error, Format};
#[cfg(feature = "wgsl")]
pub use self::extension::Extension;
pub use self::language::{Language, ReadOptions};
pub use self::layout::Layout;
pub use self::link::Link;
pub use self::loader::{FileSystem, Loader};
pub use self::options::Options;
pub use self::output::Output;
#[cfg(feature = "ptx")]
pub use self::ptx::Support;
pub use self::reflection::Reflection;
pub use self::settings::{Setting, Settings};
pub use self::shader::Shader;
pub use self::target::Target;
#[cfg(feature = "wgsl")]
pub use self::wesl::link_wesl;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
