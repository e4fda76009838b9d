//! Ends the legaliser's work: tells the host what each entry point needs, and hands over the program.

use xlate_ir::{Diagnostic, FunctionId};

use super::Legalizer;
use super::memory::Form;
use crate::lowered::Mentions;
use crate::slots::{Claim, Slots};
use crate::specialize::Chosen;
use crate::{Lowered, Pipeline, Resource, Role, SlotScheme, arguments, layout};

impl Legalizer<'_> {
    #[inline(always)]
    pub(super) fn finish(mut self, entries: &[Chosen]) -> Result<Lowered, Diagnostic> {
        self.declare_hidden_block();
        self.b.uses.drop_dead(&self.b.module.code);
        let (source, options, scheme) = (self.source, self.options, self.profile.slots);
        let (slots, order) = (Slots::new(source, self.info, scheme)?, self.usage.callee_first());
        let mentions = self.mentions(&order)?;
        let mut pipelines = Vec::with_capacity(entries.len());
        for (at, chosen) in entries.iter().enumerate() {
            pipelines.push(self.pipeline(&mentions, &slots, FunctionId::new(at), chosen)?);
        }
        if options.is_arranged(source, scheme) {
            let (slots, pairs, room) = (&slots, &self.pairs, self.budget.size);
            let request = layout::Request { source, slots, scheme, options, entries, pairs, room };
            layout::arrange(&self.b.module, &mut pipelines, &request)?;
        }
        let (module, uses, kept) = (self.b.module, self.b.uses, self.kept.overrides);
        Ok(Lowered { module, order, pipelines, kept, lines: None, uses, mentions })
    }

    fn pipeline(
        &self,
        mentions: &Mentions,
        slots: &Slots,
        function: FunctionId,
        chosen: &Chosen,
    ) -> Result<Pipeline, Diagnostic> {
        let (globals, hidden_slot) = (&self.b.module.globals, slots.hidden());
        let mut resources = Vec::with_capacity(globals.len().min(16));
        let mut add = |claim: Claim, slot| {
            let (variable, role) = (claim.variable, claim.role);
            let global = match role {
                Role::ExternalPlane(_)
                    if let Form::Frame { plane, .. } = self.memory.form(variable) =>
                {
                    plane
                }
                Role::ExternalParameters(_)
                    if let Form::Frame { parameters, .. } = self.memory.form(variable) =>
                {
                    parameters
                }
                _ => variable,
            };
            let declared = self.source.globals.get(global).unwrap_or(&globals[global]).ty;
            resources.push(Resource { global, slot, role, declared, sdl3: None });
        };
        if self.options.is_arranged(self.source, self.profile.slots) {
            // A layout replaces these slots.
            slots.claims(chosen.entry).into_iter().for_each(|claim| add(claim, hidden_slot));
        } else {
            slots.assign(chosen.entry, &mut add)?;
        }
        let block = self.hidden.block().filter(|id| mentions.of(function).contains(id));
        if let Some(block) = block {
            add(Claim::of_hidden_block(block), hidden_slot);
        }
        let hidden_inputs = self.hidden.inputs(function, hidden_slot, block.is_some(), &resources);
        let mut pipeline = Pipeline {
            workgroup_size: chosen.workgroup_size,
            subgroup_size: chosen.subgroup_size,
            resources,
            hidden_inputs,
            argument_buffers: Vec::new(),
        };
        if self.profile.slots == SlotScheme::OpenCl {
            arguments::number(&self.b.module, mentions.of(function), &mut pipeline);
        }
        Ok(pipeline)
    }
}
