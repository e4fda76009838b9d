//! An output repeats a name where the source need not, so a very long one may not meet much code.

use xlate_ir::{Diagnostic, Module, limits};

use crate::Code;
use crate::report::Report;

#[inline]
pub fn check(module: &Module, report: &mut Report<'_>) {
    let items = module.code.table_len() + module.names.count() + module.types.interned().len();
    let longest = (limits::REPEATED_NAME_BYTES / items.max(1)).max(limits::USUAL_NAME_BYTES);
    if let Some(span) = module.names.first_longer_than(longest) {
        let message = format!("in a shader of this size, a name may have {longest} bytes at most");
        report.push(Diagnostic::error(Code::LimitExceeded, message).at(span));
    }
}
