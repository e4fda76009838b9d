//! Writes a lowered program in the Metal Shading Language.
//!
//! Statements and expressions come from [`xlate_lower::text`]. This crate holds what is Metal's own.

mod argument_buffer;
mod binding_array;
mod dialect;
mod entry_point;
mod function;
mod intrinsic;
mod layout;
mod memory;
mod options;
mod overrides;
mod reserved;
mod texture;
mod types;

use xlate_ir::{Diagnostic, Semantics, diagnostic_codes};
use xlate_lower::text::Role;
use xlate_lower::{Lowered, Needs, Profile, SlotScheme, UniformLayout};

use crate::dialect::{Msl, Printer};
pub use crate::options::{Options, Version};

/// The MSL of a program, and how to compile it.
pub type Written = xlate_lower::text::Written<Version>;

diagnostic_codes! {
    /// A version that does not exist, or that is older than 2.1.
    UnknownVersion = "unknown-msl-version",
    /// The shader needs a later version than the one asked for.
    VersionTooLow = "msl-version-too-low",
    /// Metal has no way to say it.
    Unsupported = "unsupported-in-msl",
}

/// The `[[threadgroup(index)]]` of an array in workgroup memory whose length waits for the launch.
pub const WORKGROUP_MEMORY_INDEX: u32 = 0;

const HEADER: &str = "#include <metal_stdlib>\nusing namespace metal;\n\n";

/// What lowering must do for Metal.
pub fn profile(options: &Options) -> Profile {
    let mut needs = Needs::MASKED_SHIFTS
        | Needs::HIDDEN_BUFFER_SIZES
        | Needs::CLAMPED_LAYERS
        | Needs::FIXED_ARRAY_LENGTHS
        | Needs::HOST_WORKGROUP_SIZE
        | Needs::MASKED_BALLOT
        | Needs::WHOLE_BOOL_VECTOR_STORES
        | Needs::WORKGROUP_BOOLS_AS_WORDS
        | Needs::OPAQUE_DIVIDENDS;
    needs.set(Needs::POINT_SIZE, options.points);
    needs.set(Needs::DISCARD_KILLS, options.discard_kills());
    Profile {
        needs,
        lacks: intrinsic::lacks,
        uniform_layout: UniformLayout::Any,
        slots: SlotScheme::Metal,
    }
}

/// Writes a program that was lowered with [`profile`].
pub fn write(lowered: &Lowered, options: &Options) -> Result<Written, Diagnostic> {
    let scratch = lowered.scratch();
    let mut printer = Printer::new(lowered, Msl::new(lowered, options), HEADER, &scratch);
    // Variables at module scope become parameters, so they are named as locals are.
    printer.name_declarations(Role::Local);
    overrides::declare(&mut printer);
    let ((bytes, entry_names), msl) = (printer.finish()?, &printer.dialect);
    let version = msl.version.settle(options.version, "MSL", Code::VersionTooLow)?;
    let mut flags = vec![version.flag()];
    flags.extend(msl.has_invariant_position.then_some("-fpreserve-invariance"));
    if lowered.module.semantics == Semantics::Exact {
        flags.extend(["-fno-fast-math", "-ffp-contract=off"]);
    }
    Ok(Written { bytes, entry_names, version, flags })
}
