//! Reads WGSL into xlate's IR.
//!
//! [`parse`] makes three linear passes: the lexer, the parser, and one walk that resolves names and
//! types, evaluates constants and writes the IR. It checks every rule of WGSL except those that
//! `xlate-validator` checks on the IR: uniformity, pointer aliasing, and what a shader stage and
//! its interface may use. [`link`] turns WESL, with its imports and conditions, into WGSL.
//!
//! ```
//! let mut diagnostics = Vec::new();
//! let module = xlate_front_wgsl::parse("fn half(x: f32) -> f32 { return x / 2; }", &mut diagnostics);
//! assert_eq!(module.map(|module| module.functions.len()), Some(1));
//!
//! assert!(xlate_front_wgsl::parse("const x = y;", &mut diagnostics).is_none());
//! assert_eq!(diagnostics[0].message, "cannot find `y` in this scope");
//! ```

mod code;
mod habits;
pub mod limits;
mod predeclared;
mod report;
mod resolve;
mod syntax;

use std::sync::Arc;

use xlate_ir::{Diagnostic, Module, Scratch};

pub use self::code::Code;
use self::report::{Reporter, source_too_large};
pub use self::syntax::link::{LinkOptions, Linked, Load, ModuleCache, link, uses_wesl};

/// What the tables of a usual source take.
const SCRATCH_BYTES: usize = 20 << 10;
const SCRATCH_PER_BYTE: usize = 9;

/// What is accepted beyond standard WGSL.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// wgpu's `binding_array`, with or without `enable wgpu_binding_array;`.
    pub binding_arrays: bool,
}

/// The module that `source` describes, unless it has an error.
///
/// Errors and warnings are added to `diagnostics` in source order. Independent errors are all
/// reported, up to [`limits::ERRORS`].
pub fn parse(source: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Module> {
    parse_with(&source.into(), Options::default(), diagnostics)
}

/// Like [`parse`], with extensions. The module shares `source`.
pub fn parse_with(
    source: &Arc<str>,
    options: Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Module> {
    if source.len() > limits::SOURCE_BYTES {
        diagnostics.push(source_too_large());
        return None;
    }
    let mut reporter = Reporter::default();
    let scratch = Scratch::new(SCRATCH_BYTES + SCRATCH_PER_BYTE * source.len());
    let ast = syntax::parse(source, &scratch, &mut reporter);
    let module = resolve::resolve(&ast, source.clone(), options, &mut reporter);
    let is_valid = !reporter.has_errors();
    diagnostics.append(&mut reporter.finish());
    is_valid.then_some(module)
}
