//! Checks the rules that span instructions and functions, and summarises each function.
//!
//! A front end has checked names and types. One callee-first scan (`summary`) fills a [`ModuleInfo`];
//! the stage, interface and aliasing rules (`rules`) and the uniformity analysis (`uniformity`) then
//! read that, and go back to the instructions only where it says that they must.
//!
//! [`verify`] stands apart: it guards IR that no front end vouches for. [`verify_written`] adds the rules
//! for such IR that is to be translated.

mod info;
mod order;
mod report;
mod rules;
mod summary;
mod uniformity;
mod verify;

use xlate_ir::{Diagnostic, Module};

pub use crate::info::{Actions, Features, FunctionInfo, ModuleInfo, Reached, Uses};
pub use crate::report::Code;
use crate::report::Report;
pub use crate::rules::short_buffers;
pub use crate::summary::summarize;
pub use crate::verify::{verify, verify_written};

/// Checks a sound module against WGSL's rules, adding what it finds to `diagnostics`.
///
/// Gives `None` if it found an error, and the summary otherwise.
pub fn validate(module: &Module, diagnostics: &mut Vec<Diagnostic>) -> Option<ModuleInfo> {
    let info = summarize(module).map_err(|error| diagnostics.push(error)).ok()?;
    let mut report = Report::new(diagnostics);
    rules::check(module, &info, &mut report);
    uniformity::check(module, &info, &mut report);
    report.finish().then_some(info)
}
