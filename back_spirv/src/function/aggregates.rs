//! Finds the arrays and structures that are used whole. The others can stay in their laid-out form.

use xlate_ir::{InstId, Op, Run, Value};

use super::Writer;

/// What is known of the arrays and structures of the current function, once one is loaded from a buffer.
#[derive(Default)]
pub struct Aggregates {
    first: usize,
    len: usize,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    is_used_whole: bool,
    is_laid_out: bool,
}

impl Aggregates {
    /// Forgets all, and turns to the function that is `insts`.
    pub fn begin(&mut self, insts: Run<InstId>) {
        (self.first, self.len) = (insts.range().start, insts.len());
        self.facts.clear();
    }

    /// Whether `value` still has the laid-out form of its type.
    #[inline]
    pub fn is_laid_out(&mut self, value: Value) -> bool {
        self.of(value).is_some_and(|facts| facts.is_laid_out)
    }

    pub fn keep_laid_out(&mut self, id: InstId) {
        if let Some(facts) = self.of(id.into()) {
            facts.is_laid_out = true;
        }
    }

    #[inline]
    fn of(&mut self, value: Value) -> Option<&mut Facts> {
        self.facts.get_mut(value.as_inst()?.index() - self.first)
    }
}

impl Writer<'_> {
    /// Whether more is needed of `id` than its parts at constant indices.
    pub(super) fn is_used_whole(&mut self, id: InstId) -> bool {
        let Aggregates { first, len, ref facts } = self.aggregates;
        if facts.is_empty() {
            self.find_whole_uses(Run::new(first, first + len));
        }
        self.aggregates.of(id.into()).is_some_and(|facts| facts.is_used_whole)
    }

    fn find_whole_uses(&mut self, insts: Run<InstId>) {
        let (code, aggregates) = (&self.module.code, &mut self.aggregates);
        aggregates.facts.resize(insts.len(), Facts::default());
        for (at, (inst, uses)) in code[insts].iter().zip(self.lowered.uses(insts)).enumerate().rev()
        {
            match inst.op {
                Op::Member { .. } | Op::Index { .. } => {}
                Op::Let { .. } if !aggregates.facts[at].is_used_whole => {}
                op if uses.is_live() => code.for_each_operand(op, |operand| {
                    if let Some(facts) = aggregates.of(operand) {
                        facts.is_used_whole = true;
                    }
                }),
                _ => {}
            }
        }
    }
}
