//! Validates, assembles, disassembles and runs SPIR-V.
//!
//! The first three are SPIRV-Tools, loaded as a library: the code of `spirv-val`, `spirv-as` and
//! `spirv-dis` without the start of a process for each module.
#![expect(unsafe_code, reason = "calls the C interface of SPIRV-Tools")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::process::Command;
use std::{ptr, slice};

use anyhow::{Result, bail, ensure};
use libloading::Library;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::job::{Bound, ComputeJob, bytes_of, words_of};
use crate::render::{RenderJob, Rendered};
use crate::worker::{self, Service};
use crate::{tools, vulkan};

/// The words of a module before its first instruction.
pub(crate) const HEADER_WORDS: usize = 5;

/// Validates `module` for the oldest Vulkan that takes its SPIR-V version.
pub fn validate(module: &[u8]) -> Result<()> {
    let environment = match module.get(5) {
        Some(0) => "vulkan1.0",
        Some(4) => "vulkan1.1spv1.4",
        Some(5) => "vulkan1.2",
        Some(6) => "vulkan1.3",
        _ => "vulkan1.1",
    };
    validate_for(module, environment)
}

/// Validates `module` for an environment, named as `spirv-val --target-env` names it.
pub fn validate_for(module: &[u8], environment: &str) -> Result<()> {
    ask(Action::Validate, module, environment).map(drop)
}

/// The module as indented assembly with readable names.
pub fn disassemble(module: &[u8]) -> Result<String> {
    Ok(String::from_utf8(ask(Action::Disassemble, module, "spv1.6")?)?)
}

/// Assembles a module for Vulkan 1.1, without validating it.
pub fn assemble(text: &str) -> Result<Vec<u8>> {
    ask(Action::Assemble, text.as_bytes(), "vulkan1.1")
}

/// Validates `module` and dispatches it on Vulkan. Returns the job's resources as it left them.
pub fn compute(module: &[u8], job: &ComputeJob) -> Result<Vec<Bound>> {
    validate(module)?;
    vulkan::compute(module, job)
}

/// Validates both modules, which may be the same one, and draws with them on Vulkan.
pub fn render(vertex: &[u8], fragment: &[u8], job: &RenderJob) -> Result<Rendered> {
    validate(vertex)?;
    validate(fragment)?;
    vulkan::render(vertex, fragment, job)
}

/// The little-endian words of a module.
pub(crate) fn words(module: &[u8]) -> Result<Vec<u32>> {
    let length = module.len();
    ensure!(length.is_multiple_of(4), "a module of {length} bytes is not made of words");
    Ok(words_of(module))
}

fn ask(action: Action, input: &[u8], environment: &str) -> Result<Vec<u8>> {
    let request = (action, ByteBuf::from(input), environment.to_owned());
    Ok(worker::call::<SpirvTools>(&request)?.into_vec())
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Action {
    Validate,
    Assemble,
    Disassemble,
}

pub(crate) struct SpirvTools(Library);

type Context = *mut c_void;

/// `spv_diagnostic_t`.
#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    error: *const c_char,
}

/// `spv_text_t` and `spv_binary_t`.
#[repr(C)]
struct Array<T> {
    start: *const T,
    length: usize,
}

/// Calls the library's function `name`, given the C type of each argument.
macro_rules! ffi {
    ($tools:expr, $name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {{
        let name = stringify!($name).as_bytes();
        // SAFETY: each use repeats a declaration of `libspirv.h`, and passes pointers that are
        // live for the call.
        unsafe { $tools.0.get::<unsafe extern "C" fn($($type),*) -> $result>(name)?($($argument),*) }
    }};
}

impl Service for SpirvTools {
    const NAME: &str = "SPIRV-Tools";
    type Request = (Action, ByteBuf, String);
    type Reply = ByteBuf;

    fn prepare(_: &mut Command) -> Result<()> {
        tools::vulkan().map(drop)
    }

    fn start() -> Result<Self> {
        // SAFETY: loading it runs only the library's own static constructors.
        Ok(Self(unsafe { Library::new(tools::vulkan()?.join("lib/libSPIRV-Tools-shared.so"))? }))
    }

    fn answer(&mut self, (action, input, environment): Self::Request) -> Result<ByteBuf> {
        let (name, mut id) = (CString::new(environment.as_str())?, 0);
        let known = ffi!(self, spvParseTargetEnv(name.as_ptr() => *const c_char, &mut id => *mut c_int) -> bool);
        ensure!(known, "`{environment}` is not a SPIR-V environment");
        let context = ffi!(self, spvContextCreate(id => c_int) -> Context);
        let output = match action {
            Action::Validate => self.validate(context, &input).map(|()| Vec::new()),
            Action::Assemble => self.assemble(context, &input),
            Action::Disassemble => self.disassemble(context, &input),
        };
        ffi!(self, spvContextDestroy(context => Context) -> ());
        output.map(ByteBuf::from)
    }
}

impl SpirvTools {
    fn validate(&self, context: Context, module: &[u8]) -> Result<()> {
        let (words, mut diagnostic) = (words(module)?, ptr::null_mut());
        let status = ffi!(self, spvValidateBinary(
            context => Context, words.as_ptr() => *const u32, words.len() => usize,
            &mut diagnostic => *mut *mut Diagnostic
        ) -> c_int);
        self.outcome("spirv-val", status, diagnostic)
    }

    fn assemble(&self, context: Context, text: &[u8]) -> Result<Vec<u8>> {
        let (mut binary, mut diagnostic) = (ptr::null_mut(), ptr::null_mut());
        let status = ffi!(self, spvTextToBinary(
            context => Context, text.as_ptr() => *const u8, text.len() => usize,
            &mut binary => *mut *mut Array<u32>, &mut diagnostic => *mut *mut Diagnostic
        ) -> c_int);
        self.outcome("spirv-as", status, diagnostic)?;
        // SAFETY: on success `binary` describes the words, until it is destroyed below.
        let words = unsafe { slice::from_raw_parts((*binary).start, (*binary).length) };
        let module = bytes_of(words);
        ffi!(self, spvBinaryDestroy(binary => *mut Array<u32>) -> ());
        Ok(module)
    }

    fn disassemble(&self, context: Context, module: &[u8]) -> Result<Vec<u8>> {
        const INDENT: u32 = 1 << 3;
        const FRIENDLY_NAMES: u32 = 1 << 6;
        let (words, mut text, mut diagnostic) = (words(module)?, ptr::null_mut(), ptr::null_mut());
        let status = ffi!(self, spvBinaryToText(
            context => Context, words.as_ptr() => *const u32, words.len() => usize,
            INDENT | FRIENDLY_NAMES => u32,
            &mut text => *mut *mut Array<u8>, &mut diagnostic => *mut *mut Diagnostic
        ) -> c_int);
        self.outcome("spirv-dis", status, diagnostic)?;
        // SAFETY: on success `text` describes the characters, until it is destroyed below.
        let bytes = unsafe { slice::from_raw_parts((*text).start, (*text).length) }.to_vec();
        ffi!(self, spvTextDestroy(text => *mut Array<u8>) -> ());
        Ok(bytes)
    }

    fn outcome(&self, tool: &str, status: c_int, diagnostic: *mut Diagnostic) -> Result<()> {
        // SAFETY: a diagnostic is null or the library's own, with a terminated message.
        let message = unsafe { diagnostic.as_ref().map(|found| CStr::from_ptr(found.error)) };
        let message = message.unwrap_or_default().to_string_lossy().into_owned();
        ffi!(self, spvDiagnosticDestroy(diagnostic => *mut Diagnostic) -> ());
        if status != 0 {
            bail!("{tool}: {}", message.trim_end());
        }
        Ok(())
    }
}
