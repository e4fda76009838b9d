//! Bounds the work that is the product of two sizes of the source, as `docs/limits.md` states.
//!
//! Whatever is repeated for each entry point, call or pointer is counted here before it is done again.

use xlate_ir::{AddressSpace, Count, Diagnostic, FunctionId, GlobalId, Module, Span, limits};

use super::{Legalizer, explosion};
use crate::SlotScheme;
use crate::lowered::Mentions;
use crate::specialize::Chosen;

/// How often entry points may look at something that they share.
const MOST_STEPS: usize = 1 << 26;

pub struct Budget {
    /// How many instructions the output may have, and as many of each other thing that is repeated.
    pub size: usize,
    steps: usize,
}

impl Budget {
    pub fn new(source: &Module) -> Self {
        Self { size: (source.code.table_len() * 64 + (1 << 20)).min(1 << 28), steps: 0 }
    }

    /// Counts the `steps` of a search for the entry point at `place`.
    #[inline]
    pub fn search(&mut self, steps: usize, place: Span) -> Result<(), Diagnostic> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= MOST_STEPS { Ok(()) } else { Err(too_many_steps(place)) }
    }
}

impl Legalizer<'_> {
    /// Counts the globals that each entry point has to declare, and the searches that cannot count themselves.
    #[inline]
    pub(super) fn budget_entries(&mut self, entries: &[Chosen]) -> Result<(), Diagnostic> {
        // The usual shader is too small for any product to matter.
        const FEW: usize = 256;
        let declarations = self.source.globals.len() + self.source.functions.len();
        if declarations < FEW { Ok(()) } else { self.budget_many_entries(entries) }
    }

    #[cold]
    fn budget_many_entries(&mut self, entries: &[Chosen]) -> Result<(), Diagnostic> {
        let (source, info, mut declared) = (self.source, self.info, 0);
        let has_shared_inputs = source.types.has_binding_arrays() || self.options.host_depth_range;
        let may_walk_far = entries.len().saturating_mul(source.functions.len()) > MOST_STEPS;
        let takes_shared_inputs = |&id: &GlobalId| {
            source.globals[id].space == AddressSpace::Immediate
                || source.types.binding_count(source.globals[id].ty) == Some(Count::Runtime)
        };
        for Chosen { entry, .. } in entries {
            let place = source.functions[entry.function].span;
            let globals = || info.globals(entry.function).map(|(id, _)| id);
            declared += globals().count();
            if declared > self.budget.size {
                return Err(explosion("declaring the globals of each entry point").at(place));
            }
            if has_shared_inputs {
                // The place of such a hidden input depends on every global and entry point.
                let each = source.globals.len() + source.entry_points.len();
                let takers = globals().filter(takes_shared_inputs).count();
                self.budget.search(takers.saturating_mul(each), place)?;
            }
            if may_walk_far && info[entry.function].samples {
                // A reflection looks there for the textures that it samples.
                self.budget.search(info.reached([entry.function]).functions.len(), place)?;
            }
        }
        Ok(())
    }

    /// What each function mentions with its callees, given their `order`.
    #[inline]
    pub(super) fn mentions(&self, order: &[FunctionId]) -> Result<Mentions, Diagnostic> {
        let (module, size) = (&self.b.module, self.budget.size);
        let are_passed = matches!(self.profile.slots, SlotScheme::Metal | SlotScheme::OpenCl);
        // The source is within its own limit, so only the copies of functions can come to twice that.
        let (most, cause) = match are_passed {
            true => (size, "passing each function the globals that it uses"),
            false => (2 * limits::GLOBAL_USES as usize, "copying functions with so many globals"),
        };
        let explode = |function: FunctionId| explosion(cause).at(module.functions[function].span);
        let sorted = if are_passed { order.len() } else { module.entry_points.len() };
        let mentions =
            self.usage.close(order, module.globals.len(), sorted, most).map_err(explode)?;
        let calls = self.usage.calls();
        if are_passed && calls.len().saturating_mul(module.globals.len()) > size {
            calls.iter().try_fold(size, |left, &callee| {
                left.checked_sub(mentions.of(callee).len()).ok_or_else(|| explode(callee))
            })?;
        }
        Ok(mentions)
    }
}

#[cold]
fn too_many_steps(place: Span) -> Diagnostic {
    let message = format!(
        "searching what the entry points share, once for each, takes more than {MOST_STEPS} steps"
    );
    Diagnostic::error(xlate_validator::Code::LimitExceeded, message)
        .at(place)
        .help("divide the entry points among several files")
}
