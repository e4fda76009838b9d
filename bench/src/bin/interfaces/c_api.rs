//! The C API's own functions. naga has none, so its Rust library is the peer.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use anyhow::{Context, Result};
use xlate::Target;
use xlate_bench::corpus::Input;
use xlate_bench::translators::run_naga;
use xlate_c::{Messages, Output, Shader};

use crate::inputs::Inputs;
use crate::library::{CODE_ALONE, naga_message};
use crate::table::Table;

pub fn time(table: &Table, inputs: &Inputs) -> Result<()> {
    let (plain, naga) = (&inputs.plain, |input: &&Input| run_naga(input, Target::Spirv));
    table.beside(["C API: translate", "naga"], plain, |it| translate(it), naga)?;
    table.beside(["C API: reflection as a tree", CODE_ALONE], plain, |it| reflect(it), naga)?;
    table.beside(["C API: type error", "naga"], &inputs.mistyped, message, naga_message)
}

fn parse(Input { source, .. }: &Input) -> (Option<Box<Shader>>, Option<Box<Messages>>) {
    let (mut shader, mut messages) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let (path, text, size) = (c"shader.wgsl".as_ptr(), source.as_ptr().cast(), source.len());
    // SAFETY: the arguments are as the header asks, and the call always sets both results.
    unsafe {
        xlate_c::xlate_shader_parse(path, text, size, None, Some(&mut shader), Some(&mut messages));
        (shader.assume_init(), messages.assume_init())
    }
}

fn translate(input: &Input) -> Result<Box<Output>> {
    let (shader, mut output) = (parse(input).0, MaybeUninit::uninit());
    let target = c"spirv".as_ptr();
    // SAFETY: likewise.
    let output = unsafe {
        xlate_c::xlate_translate(shader.as_deref(), target, None, Some(&mut output), None);
        output.assume_init()
    };
    output.context("xlate refuses it")
}

fn reflect(input: &Input) -> Result<()> {
    let output = translate(input)?;
    xlate_c::xlate_output_reflection(Some(&output)).map(drop).context("no reflection")
}

fn message(input: &Input) -> Result<usize> {
    let messages = parse(input).1.context("xlate accepts it")?;
    // SAFETY: the text is a string that lives as long as the messages.
    Ok(unsafe { CStr::from_ptr(xlate_c::xlate_messages_text(Some(&messages))) }.count_bytes())
}
