//! Entry points, rewritten in place: one parameter for each input, one structure for all outputs, and at
//! the top the work that the pipeline does not do.

mod hidden;
mod inputs;
mod outputs;
mod subgroups;
mod workgroup;

use xlate_ir::{Builtin, Diagnostic, EntryPoint, Io, Name, TypeId};

pub use self::hidden::Hidden;
pub use self::outputs::Outputs;
use super::Legalizer;
use crate::specialize::Chosen;

impl Legalizer<'_> {
    /// Builds the function of an entry point, and gives its name and its result type.
    pub(super) fn entry_point(&mut self, chosen: &Chosen) -> Result<(Name, TypeId), Diagnostic> {
        let (entry, function) = (chosen.entry, self.source.functions[chosen.entry.function]);
        let (zeroed, lane_mask) = (self.variables_to_zero(entry), self.lane_mask_for(entry));
        let wanted = [
            zeroed.first().map(|_| Builtin::LocalInvocationIndex),
            lane_mask.map(|_| Builtin::SubgroupSize),
        ];
        let inputs = self.declare_inputs(chosen, &wanted)?;
        if let Some(mask) = lane_mask {
            self.fill_lane_mask(mask, inputs.builtin(Builtin::SubgroupSize));
        }
        if !zeroed.is_empty() {
            self.zero_workgroup(&zeroed, &inputs)?;
        }
        self.b.span = function.span;
        let late_size = inputs.late_size;
        let params = self.bind_inputs(entry, inputs);
        if self.source.types.has_binding_arrays() && self.is_checked() {
            self.count_bindings(entry);
        }
        if self.options.keep_overrides {
            self.compute_late_values(entry)?;
        }

        let outputs = self.declare_outputs(entry);
        let result = outputs.ty;
        self.outputs = Some(outputs);
        self.body(entry.function);
        if result == TypeId::VOID && !self.has_returned() {
            self.end_if_discarded();
        }
        self.close_body(result);
        self.outputs = None;
        if self.options.keep_overrides {
            self.end_late_values();
        }

        let lowered = EntryPoint {
            function: self.current_function(),
            params,
            result: Io::NONE,
            workgroup_size: chosen
                .workgroup_size
                .map(|size| size.map(|extent| self.b.u32(extent)))
                .or(late_size),
            subgroup_size: chosen.subgroup_size.map(|size| self.b.u32(size)),
            ..*entry
        };
        self.b.module.entry_points.push(lowered);
        Ok((function.name, result))
    }
}
