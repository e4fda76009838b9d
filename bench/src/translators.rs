//! xlate and naga, each from source text to output bytes, with full validation and every guard on.

use std::hint::black_box;
use std::panic;

use anyhow::{Result, bail, ensure};
use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use xlate::Target;

use crate::corpus::Input;

pub const TARGETS: [Target; 3] = [Target::Spirv, Target::Hlsl, Target::Msl];

/// xlate's defaults, with the input's overrides.
pub fn xlate_options(input: &Input, target: Target) -> xlate::Options {
    input.overrides.iter().fold(xlate::Options::new(target), |options, (name, &value)| {
        options.set_override(name, value)
    })
}

/// Translates with xlate, and gives the size of the output.
pub fn run_xlate(input: &Input, target: Target) -> Result<usize> {
    let shader = xlate::Shader::from_wgsl(black_box(&input.source))?;
    Ok(black_box(shader.translate(&xlate_options(input, target))?.bytes()).len())
}

/// Translates with naga, and gives the size of the output.
pub fn run_naga(input: &Input, target: Target) -> Result<usize> {
    with_naga_module(input, |module, info| {
        Ok(match target {
            Target::Spirv => size_of_val(black_box(&naga_spirv(module, info)?[..])),
            Target::Hlsl => black_box(naga_hlsl(module, info)?).len(),
            Target::Msl => black_box(naga_msl(module, info)?).len(),
            other => bail!("naga does not write {other}"),
        })
    })
}

/// Whether naga translates the input. A panic counts as a refusal, and is not shown.
pub fn naga_accepts(input: &Input, target: Target) -> bool {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let accepts = panic::catch_unwind(|| run_naga(input, target).is_ok());
    panic::set_hook(usual);
    accepts.unwrap_or(false)
}

/// Parses and validates with naga.
pub fn naga_module(source: &str) -> Result<(naga::Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok((module, info))
}

/// The input's overrides, as naga takes them.
pub fn naga_values(input: &Input) -> naga::back::PipelineConstants {
    input.overrides.iter().map(|(name, &value)| (name.clone(), value)).collect()
}

/// Parses, validates and specialises with naga, and hands the module to `write`.
pub fn with_naga_module<T>(
    input: &Input,
    write: impl FnOnce(&naga::Module, &ModuleInfo) -> Result<T>,
) -> Result<T> {
    let (module, info) = naga_module(black_box(&input.source))?;
    // naga's writers take a module without overrides as it is, and specialising one would only slow it.
    if module.overrides.is_empty() {
        return write(&module, &info);
    }
    let values = naga_values(input);
    let (module, info) = pipeline_constants::process_overrides(&module, &info, None, &values)?;
    write(&module, &info)
}

/// Clamps every index and texel coordinate, as xlate does.
const CLAMP: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// SPIR-V 1.3, without debug names or a flipped y, like xlate's default.
pub fn naga_spirv_options<'a>() -> spv::Options<'a> {
    let flags = spv::WriterFlags::CLAMP_FRAG_DEPTH;
    spv::Options { lang_version: (1, 3), flags, bounds_check_policies: CLAMP, ..Default::default() }
}

/// naga's SPIR-V, with those options.
pub fn naga_spirv(module: &naga::Module, info: &ModuleInfo) -> Result<Vec<u32>> {
    Ok(spv::write_vec(module, info, &naga_spirv_options(), None)?)
}

fn naga_hlsl(module: &naga::Module, info: &ModuleInfo) -> Result<String> {
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_2, ..Default::default() };
    let mut text = String::new();
    let written =
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    ensure!(written.entry_point_names.iter().all(Result::is_ok), "naga left out an entry point");
    Ok(text)
}

fn naga_msl(module: &naga::Module, info: &ModuleInfo) -> Result<String> {
    let options =
        msl::Options { lang_version: (3, 1), bounds_check_policies: CLAMP, ..Default::default() };
    let (text, written) = msl::write_string(module, info, &options, &Default::default())?;
    ensure!(written.entry_point_names.iter().all(Result::is_ok), "naga left out an entry point");
    Ok(text)
}
