//! Writes a lowered program as HLSL 2021, for DXC.
//!
//! Statements and expressions come from [`xlate_lower::text`]. This crate holds what is HLSL's own.

mod buffer;
mod device;
mod dialect;
mod entry_point;
mod globals;
mod intrinsic;
mod options;
mod packing;
mod reserved;
mod texture;
mod types;
mod unrolling;

use xlate_ir::{Diagnostic, Semantics, diagnostic_codes};
use xlate_lower::text::Role;
use xlate_lower::{Lowered, Needs, Profile, SlotScheme, UniformLayout};

use crate::dialect::{Hlsl, Printer};
pub use crate::options::{Options, ShaderModel};

/// The HLSL of a program, and how to compile it.
pub type Written = xlate_lower::text::Written<ShaderModel>;

diagnostic_codes! {
    /// A shader model that does not exist, or that is older than 6.0.
    UnknownShaderModel = "unknown-shader-model",
    /// The shader needs a later shader model than the one asked for.
    ShaderModelTooLow = "shader-model-too-low",
    /// HLSL has no way to say it.
    Unsupported = "unsupported-in-hlsl",
}

/// What lowering must do for HLSL.
pub fn profile(_options: &Options) -> Profile {
    Profile {
        needs: Needs::NO_SHARED_MEMORY_POINTERS
            | Needs::NO_PRIVATE_POINTERS
            | Needs::SNAPSHOTS
            | Needs::UNTYPED_STORAGE
            | Needs::FIXED_OVERRIDES
            | Needs::HIDDEN_DRAW_OFFSETS
            | Needs::HIDDEN_WORKGROUP_COUNT
            | Needs::COUNTED_SUBGROUPS
            | Needs::INVERTED_POSITION_W
            | Needs::POSITIONAL_LINKING,
        lacks: intrinsic::lacks,
        uniform_layout: UniformLayout::Direct3d,
        slots: SlotScheme::Direct3d,
    }
}

/// Writes a program that was lowered with [`profile`].
pub fn write(lowered: &Lowered, options: &Options) -> Result<Written, Diagnostic> {
    let scratch = lowered.scratch();
    let mut printer = Printer::new(lowered, Hlsl::new(lowered), "", &scratch);
    printer.name_declarations(Role::Global);
    globals::declare(&mut printer);
    let is_exact = lowered.module.semantics == Semantics::Exact;
    if is_exact {
        dialect::require(&mut printer, ShaderModel::V6_2, "keeping subnormals");
    }
    let ((bytes, entry_names), hlsl) = (printer.finish()?, &printer.dialect);
    let version =
        hlsl.model.settle(options.shader_model, "Shader Model", Code::ShaderModelTooLow)?;
    let mut flags = vec!["-HV", "2021"];
    flags.extend(hlsl.has_16_bit_types.then_some("-enable-16bit-types"));
    if is_exact {
        flags.extend(["-Gis", "-denorm", "preserve"]);
    }
    Ok(Written { bytes, entry_names, version, flags })
}
