//! Tests of lowering alone: WGSL goes in, and the lowered IR or its slots are inspected.

mod guards;
mod pipelines;
mod rewrites;
mod uses;

use xlate_ir::{Diagnostic, Module};
use xlate_lower::{Lowered, Needs, Options, Profile, SlotScheme, UniformLayout, lower};
use xlate_validator::ModuleInfo;

/// A target that lacks nothing.
const CAPABLE: Profile = Profile {
    needs: Needs::empty(),
    lacks: |_, _| false,
    uniform_layout: UniformLayout::Any,
    slots: SlotScheme::Vulkan,
};

fn needing(needs: Needs) -> Profile {
    Profile { needs, ..CAPABLE }
}

#[track_caller]
fn validated(source: &str) -> (Module, ModuleInfo) {
    let mut diagnostics = Vec::new();
    let checked = xlate_front_wgsl::parse(source, &mut diagnostics).and_then(|module| {
        let info = xlate_validator::validate(&module, &mut diagnostics)?;
        Some((module, info))
    });
    checked.unwrap_or_else(|| panic!("{diagnostics:#?}"))
}

#[track_caller]
fn try_lower(source: &str, options: &Options, profile: &Profile) -> Result<Lowered, Diagnostic> {
    let (module, info) = validated(source);
    lower(&module, &info, options, profile)
}

/// The text of the lowered module.
#[track_caller]
fn lowered_text(source: &str, options: &Options, profile: &Profile) -> String {
    xlate_ir::text::print(&try_lower(source, options, profile).unwrap().module)
}
