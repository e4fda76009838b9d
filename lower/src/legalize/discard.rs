//! `discard` on a target where it ends the invocation.
//!
//! In WGSL the invocation runs on as a helper, so that its neighbours' derivatives stay right. That shows
//! only if a derivative or a subgroup operation can follow. Then `discard` sets a flag, the flag masks every
//! write that others can see, and the entry point discards as it ends. Otherwise `discard` stays as it is.

use xlate_ir::{
    AddressSpace, FunctionId, GlobalId, InstId, Op, TypeId, UnaryOp, Uniformity, Value,
};
use xlate_validator::{Actions, Reached};

use super::Legalizer;
use crate::Needs;
use crate::specialize::Chosen;

/// The flag that stands in for `discard`.
pub struct Demotion {
    flag: GlobalId,
    /// The source functions that an entry point that discards can reach.
    reached: Reached,
    /// Whether the current function is one of them.
    is_masking: bool,
}

impl Legalizer<'_> {
    pub(super) fn plan_discards(&mut self, entries: &[Chosen]) {
        let discards =
            |function: &FunctionId| self.info[*function].actions.contains(Actions::DISCARDS);
        let starts = entries.iter().map(|chosen| chosen.entry.function).filter(discards);
        if !self.needs(Needs::DISCARD_KILLS) || starts.clone().next().is_none() {
            return;
        }
        let reached = self.info.reached(starts);
        if reached.functions.iter().copied().filter(discards).any(|it| self.must_run_on(it)) {
            let name = self.b.module.names.add("discarded");
            let flag = self.add_global(name, TypeId::BOOL, AddressSpace::Private);
            self.demotion = Some(Demotion { flag, reached, is_masking: false });
        }
    }

    /// Whether `function` can need its neighbours after a discard.
    fn must_run_on(&self, function: FunctionId) -> bool {
        let code = &self.source.code;
        let (mut has_discarded, mut latest_exchange) = (false, None);
        // The first and last instruction of the latest outermost loop.
        let mut outer_loop: Option<(InstId, InstId)> = None;
        for id in self.source.functions[function].body() {
            let in_loop = outer_loop.filter(|&(_, end)| id < end);
            let (discards, exchanges) = match code[id].op {
                Op::Loop { .. } if in_loop.is_none() => {
                    outer_loop = Some((id, code.end_of(id)));
                    continue;
                }
                Op::Discard => (true, false),
                Op::Intrinsic { overload, .. } => {
                    let uniformity = overload.intrinsic().uniformity();
                    (
                        false,
                        matches!(uniformity, Some(Uniformity::Derivative | Uniformity::Subgroup)),
                    )
                }
                Op::Call { function, .. } => {
                    let actions = self.info[function].actions;
                    let exchanges = actions.intersects(Actions::DERIVATIVES | Actions::SUBGROUPS);
                    (actions.contains(Actions::DISCARDS), exchanges)
                }
                _ => continue,
            };
            if exchanges {
                latest_exchange = Some(id);
            }
            let repeats_exchange = in_loop.is_some_and(|(start, _)| latest_exchange > Some(start));
            if exchanges && has_discarded || discards && repeats_exchange {
                return true;
            }
            has_discarded |= discards;
        }
        false
    }

    pub(super) fn enter_demotion(&mut self, function: FunctionId) {
        if let Some(demotion) = &mut self.demotion {
            demotion.is_masking = demotion.reached.contains(function);
        }
    }

    /// The flag, if the current function may run after it has been set.
    #[inline]
    fn discard_flag(&mut self) -> Option<Value> {
        let flag = self.demotion.as_ref().filter(|demotion| demotion.is_masking)?.flag;
        Some(self.global(flag))
    }

    pub(super) fn discard(&mut self) {
        let Some(flag) = self.discard_flag() else { return self.b.statement(Op::Discard) };
        let yes = self.b.bool(true);
        self.b.store(flag, yes);
    }

    /// Ends an invocation that has been discarded. It comes before each way out of an entry point.
    pub(super) fn end_if_discarded(&mut self) {
        if let Some(flag) = self.discard_flag() {
            let discarded = self.b.load(flag);
            self.b.statement_if(discarded, Op::Discard);
        }
    }

    /// Builds `write`, which others can see, so that a discarded invocation skips it and gets a zero `ty`.
    #[inline]
    pub(super) fn unless_discarded(
        &mut self,
        ty: TypeId,
        write: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let Some(flag) = self.discard_flag() else { return write(self) };
        let result = (ty != TypeId::VOID).then(|| {
            let zero = self.b.zero(ty);
            self.b.var("result", zero)
        });
        let discarded = self.b.load(flag);
        let is_live = self.b.unary(UnaryOp::Not, discarded);
        self.b.begin_if(is_live);
        if let Some((value, result)) = write(self).zip(result) {
            self.b.store(result, value);
        }
        self.b.end();
        result.map(|result| self.b.load(result))
    }
}
