//! Gives each texture and sampler pair variables of its own, for a layout that binds them together.
//!
//! Callees are copied for the textures and samplers that they are given, so every call of a texture function
//! names two globals. Once a function is built, those become the pair's.

use hashbrown::HashSet;
use xlate_ir::{Diagnostic, EntryPoint, Global, GlobalId, InstId, Op, Run, Type, Usage};

use super::Legalizer;
use super::build::Values;
use super::memory::Form;
use crate::Code;
use crate::layout::Pair;

impl Legalizer<'_> {
    /// Lists the pairs of `entry`. The first pair of a texture or a sampler keeps its variable.
    pub(super) fn plan_pairs(&mut self, entry: &EntryPoint) -> Result<(), Diagnostic> {
        let mut used = self.info.globals(entry.function).map(|(id, _)| self.source.globals[id]);
        if let Some(array) = used.find(|it| self.source.types.binding_count(it.ty).is_some()) {
            let message = format!(
                "there is no slot for `{}`: SDL3 has no binding arrays",
                &self.source.names[array.name]
            );
            return Err(Diagnostic::error(Code::NoSlot, message).at(array.span));
        }
        let mut taken = HashSet::new();
        for (texture, sampler) in self.info.sampled_pairs(entry.function) {
            let second_plane = match self.memory.form(texture) {
                Form::Frame { plane, .. } => Some(plane),
                _ => None,
            };
            for texture in [texture].into_iter().chain(second_plane) {
                let own = [(texture, sampler), (sampler, texture)].map(|(half, other)| {
                    if taken.insert(half) { half } else { self.repeat_for(half, other) }
                });
                self.pairs.push(Pair { declared: [texture, sampler], own });
            }
        }
        self.pairs.sort_by_key(|pair| pair.declared);
        Ok(())
    }

    fn repeat_for(&mut self, half: GlobalId, other: GlobalId) -> GlobalId {
        let global = self.b.module.globals[half];
        let name = self.b.named_after(global.name, other);
        self.b.module.globals.push(Global { name, binding: None, ..global })
    }

    /// Makes the current function, which is `insts`, sample through pairs and name no other sampler.
    pub(super) fn sample_through_pairs(&mut self, insts: Run<InstId>) {
        let module = &self.b.module;
        self.usage.forget(|global| {
            matches!(
                module.types.get(module.globals[global].ty),
                Type::Sampler | Type::ComparisonSampler
            )
        });
        for id in insts {
            let Op::Intrinsic { overload, severity, args } = self.b.module.code[id].op else {
                continue;
            };
            let [Some(texture), Some(sampler)] =
                [Usage::Texture, Usage::Sampler].map(|it| overload.position(it))
            else {
                continue;
            };
            let mut args = Values::from_slice(&self.b.module.code[args]);
            let declared = [texture, sampler].map(|at| args[at].as_global());
            let found = self.pairs.binary_search_by_key(&declared, |pair| pair.declared.map(Some));
            let own = self.pairs[found.expect("the validator has listed every pair")].own;
            [args[texture], args[sampler]] = own.map(|global| self.global(global));
            let args = self.b.module.code.pool(args);
            self.b.module.code[id].op = Op::Intrinsic { overload, severity, args };
        }
    }
}
