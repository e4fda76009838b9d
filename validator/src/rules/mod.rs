//! WGSL's rules about entry points and calls. Each reads the summary, not the instructions.

mod aliasing;
mod buffers;
mod interface;
mod names;
mod resources;
mod stages;

use xlate_ir::Module;

pub use self::buffers::short_buffers;
use crate::ModuleInfo;
use crate::report::Report;

pub fn check(module: &Module, info: &ModuleInfo, report: &mut Report<'_>) {
    names::check(module, report);
    interface::check_structs(module, report);
    for entry in &module.entry_points {
        if report.is_full() {
            return;
        }
        interface::check_entry(module, entry, report);
        stages::check(module, info, entry, report);
        resources::check(module, info, entry, report);
    }
    // Both rules are about what a callee does through a parameter.
    if info.params.iter().any(|uses| !uses.is_empty()) {
        aliasing::check(module, info, report);
        let constant = |value| Some(module.literal(value)?.as_int());
        short_buffers(module, info, &|_| true, &constant)
            .into_iter()
            .for_each(|it| report.push(it));
    }
}
