//! Writes a lowered program as a SPIR-V module for Vulkan or for OpenCL.
//!
//! Lower the module with this crate's [`profile`], then [`write()`] it with the same [`Options`].

mod builder;
mod capabilities;
mod function;
mod options;
mod profile;
mod spelling;

use xlate_ir::{Diagnostic, diagnostic_codes};
use xlate_lower::Lowered;

pub use self::builder::{WORKGROUP_SIZE_CONSTANTS, WORKGROUP_WORDS_CONSTANT};
pub use self::capabilities::{Capabilities, Capability};
pub use self::options::{Environment, Options, Version};
pub use self::profile::profile;

diagnostic_codes! {
    /// A version that does not exist.
    UnknownVersion = "unknown-spirv-version",
    /// An environment that does not exist.
    UnknownEnvironment = "unknown-spirv-environment",
    /// A capability that does not exist.
    UnknownCapability = "unknown-spirv-capability",
    /// There is no entry point to write.
    NoEntryPoint = "spirv-needs-entry-point",
    /// The shader needs a later version than the chosen one.
    VersionTooLow = "spirv-version-too-low",
    /// The shader needs a capability outside the allowed set.
    MissingCapability = "missing-spirv-capability",
    /// The shader is past one of SPIR-V's universal limits.
    PastLimit = "past-spirv-limit",
    /// The shader has something that an OpenCL kernel cannot.
    UnsupportedInOpenCl = "unsupported-in-opencl",
}

/// A SPIR-V module, and what it asks of a device.
#[derive(Clone, Debug)]
pub struct Written {
    /// The module's words, little-endian.
    pub bytes: Vec<u8>,
    /// The name of each entry point in the module, in the lowered program's order.
    pub entry_names: Vec<String>,
    /// The version in its header.
    pub version: Version,
    /// The capabilities that it declares.
    pub capabilities: Capabilities,
    /// The extensions that it declares.
    pub extensions: Vec<&'static str>,
}

/// Writes `lowered`, which must have been lowered with the [`profile`] of the same `options`.
///
/// # Errors
///
/// A program without an entry point, or the first place that the environment, the version, the allowed
/// capabilities or SPIR-V's limits cannot express.
pub fn write(lowered: &Lowered, options: &Options) -> Result<Written, Diagnostic> {
    if lowered.module.entry_points.is_empty() {
        let message = "there is no entry point, and a SPIR-V module is invalid without one";
        let help =
            "mark a function with `@vertex`, `@fragment` or `@compute`, or use `xlate check`";
        return Err(Diagnostic::error(Code::NoEntryPoint, message).help(help));
    }
    function::Writer::new(lowered, options, &lowered.scratch()).write()
}
