//! The Rust library beside naga's, from text in memory. Each translation is to SPIR-V.

use anyhow::{Context, Result};
use naga::back::{pipeline_constants, spv};
use xlate::{Options, Shader, Target};
use xlate_bench::corpus::Input;
use xlate_bench::translators::*;

use crate::inputs::Inputs;
use crate::table::{Table, prepare};

/// naga describes no output, so its translation alone stands beside a reflection.
pub const CODE_ALONE: &str = "naga, code alone";

pub fn time(table: &Table, inputs: &Inputs) -> Result<()> {
    let (plain, naga) = (&inputs.plain, |input: &&Input| run_naga(input, Target::Spirv));
    table.beside(["Library: translate", "naga"], plain, |it| run_xlate(it, Target::Spirv), naga)?;
    table.beside(
        ["Library: check", "naga"],
        plain,
        |it| Ok(Shader::from_wgsl(&it.source)?),
        |it| naga_module(&it.source),
    )?;
    table.beside(["Library: reflection as JSON", CODE_ALONE], plain, |it| reflect(it), naga)?;
    table.beside(["Library: `-g`", "naga"], plain, |it| debug(it), |it| naga_debug(it))?;
    for (name, sets) in [
        ("Library: type error", &inputs.mistyped),
        ("Library: syntax error halfway", &inputs.misspelt_halfway),
        ("Library: syntax error at the top", &inputs.misspelt_at_top),
    ] {
        table.beside([name, "naga"], sets, message, naga_message)?;
    }
    time_overrides(table, inputs)
}

fn time_overrides(table: &Table, inputs: &Inputs) -> Result<()> {
    let parsed = prepare(&inputs.with_overrides, |input| {
        Ok((input, Shader::from_wgsl(&input.source)?, naga_module(&input.source)?))
    })?;
    table.beside(
        ["Library: overrides of a parsed shader", "naga"],
        &parsed,
        |(input, shader, _)| Ok(shader.translate(&xlate_options(input, Target::Spirv))?),
        |(input, _, (module, info))| {
            let values = naga_values(input);
            let (module, info) =
                pipeline_constants::process_overrides(module, info, None, &values)?;
            naga_spirv(&module, &info)
        },
    )
}

fn reflect(input: &Input) -> Result<String> {
    let output = Shader::from_wgsl(&input.source)?.translate(&Options::new(Target::Spirv))?;
    Ok(output.reflection().context("no reflection")?.to_json())
}

fn debug(input: &Input) -> Result<xlate::Output> {
    let options = Options::new(Target::Spirv).debug_lines(true).debug_names(true);
    Ok(Shader::from_wgsl(&input.source)?.translate(&options)?)
}

fn naga_debug(input: &Input) -> Result<Vec<u32>> {
    let mut options = naga_spirv_options();
    options.flags |= spv::WriterFlags::DEBUG;
    options.debug_info = Some(spv::DebugInfo {
        source_code: &input.source,
        file_name: &input.name,
        language: spv::SourceLanguage::WGSL,
    });
    with_naga_module(input, |module, info| Ok(spv::write_vec(module, info, &options, None)?))
}

fn message(input: &Input) -> Result<String> {
    Ok(Shader::from_wgsl(&input.source).err().context("xlate accepts it")?.to_string())
}

/// naga finds both kinds of fault while it parses.
pub fn naga_message(Input { source, .. }: &Input) -> Result<String> {
    let error = naga::front::wgsl::parse_str(source).err().context("naga accepts it")?;
    Ok(error.emit_to_string(source))
}
