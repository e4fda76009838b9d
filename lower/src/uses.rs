//! How often each result of the lowered program is used, so that no writer spells what nothing needs.
//!
//! Uses are counted as the instructions are built, where the kind of each is known anyway.

use xlate_ir::{Code, Effects, InstId, Op, Run, Value};

/// The uses of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uses(u8);

impl Uses {
    /// Set if it is needed whatever uses it: it has an effect, or its uses are too many to count.
    const KEPT: u8 = 1;
    const ONE: u8 = 2;

    /// Whether it must be written.
    #[inline]
    pub fn is_live(self) -> bool {
        self.0 != 0
    }

    /// How many live instructions use its result, up to 127.
    ///
    /// A store that [updates](update_of) a place shares its load's use of the pointer.
    #[inline]
    pub fn count(self) -> u8 {
        self.0 / Self::ONE
    }
}

/// The [`Uses`] of each instruction, after a first entry that takes those of every other kind of operand.
#[derive(Clone, Debug, Default)]
pub(crate) struct UseCounts(Vec<Uses>);

impl UseCounts {
    pub fn with_capacity(instructions: usize) -> Self {
        let mut counts = Vec::with_capacity(instructions + 1);
        counts.push(Uses(u8::MAX));
        Self(counts)
    }

    #[inline]
    pub fn of(&self, insts: Run<InstId>) -> &[Uses] {
        &self.0[1..][insts.range()]
    }

    /// Counts the operands of `op`, which is the next instruction of `code`.
    #[inline(always)]
    pub fn push(&mut self, code: &Code, op: Op) {
        match op {
            Op::Store { pointer, value } if update_of(code, pointer, value).is_some() => {
                self.add(value);
            }
            _ => code.for_each_operand(op, |operand| self.add(operand)),
        }
        self.0.push(Uses(if has_effect(op) { Uses::KEPT } else { 0 }));
    }

    #[inline(always)]
    fn add(&mut self, operand: Value) {
        let count = self.count(operand);
        *count = count.saturating_add(Uses::ONE);
    }

    /// Takes back the uses by instructions that are not live.
    pub fn drop_dead(&mut self, code: &Code) {
        let mut end = self.0.len();
        while let Some(dead) = self.0[..end].iter().rposition(|uses| !uses.is_live()) {
            code.for_each_operand(code[InstId::new(dead - 1)].op, |operand| {
                let count = self.count(operand);
                *count -= if *count == u8::MAX { 0 } else { Uses::ONE };
            });
            end = dead;
        }
    }

    #[inline(always)]
    fn count(&mut self, operand: Value) -> &mut u8 {
        &mut self.0[operand.as_inst().map_or(0, |id| id.index() + 1)].0
    }
}

/// The load of `pointer`, if `value` is `*pointer op y`. Storing that to `pointer` is an update.
#[inline(always)]
pub(crate) fn update_of(code: &Code, pointer: Value, value: Value) -> Option<Value> {
    let Op::Binary { left, .. } = code[value.as_inst()?].op else { return None };
    matches!(code[left.as_inst()?].op, Op::Load { pointer: read } if read == pointer)
        .then_some(left)
}

#[inline(always)]
fn has_effect(op: Op) -> bool {
    match op {
        Op::Intrinsic { overload, .. } => overload.intrinsic().effects().contains(Effects::WRITES),
        Op::Store { .. }
        | Op::Call { .. }
        | Op::BreakUnless { .. }
        | Op::BreakIf { .. }
        | Op::Discard => true,
        _ => op.is_marker() || op.is_jump(),
    }
}
