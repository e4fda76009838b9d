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

    /// Whether one instruction uses its result.
    #[inline]
    pub(crate) fn is_single(self) -> bool {
        self.0 & !Self::KEPT == Self::ONE
    }

    /// How many live instructions use its result, up to 127.
    ///
    /// A store that updates a place shares its load's use of the pointer.
    #[inline]
    pub(crate) fn count(self) -> u8 {
        self.0 / Self::ONE
    }
}

/// The [`Uses`] of each instruction.
#[derive(Clone, Debug, Default)]
pub(crate) struct UseCounts(Vec<Uses>);

impl UseCounts {
    pub fn with_capacity(instructions: usize) -> Self {
        Self(Vec::with_capacity(instructions))
    }

    #[inline]
    pub fn of(&self, insts: Run<InstId>) -> &[Uses] {
        &self.0[insts.range()]
    }

    /// Counts the operands of `op`, which is the next instruction of `code`.
    #[inline(always)]
    pub fn push(&mut self, code: &Code, op: Op) {
        let own = self.0.len();
        self.0.push(Uses(0));
        let counts = &mut self.0[..=own];
        // Its own entry takes the operands that are not instructions, which saves a branch for each.
        let mut add = |operand: Value| {
            let Uses(count) = &mut counts[operand.rank().min(own)];
            *count = count.saturating_add(Uses::ONE);
        };
        match op {
            Op::Store { pointer, value } if update_of(code, pointer, value).is_some() => add(value),
            _ => code.for_each_operand(op, add),
        }
        counts[own] = Uses(if has_effect(op) { Uses::KEPT } else { 0 });
    }

    /// Takes back the uses by instructions that are not live.
    pub fn drop_dead(&mut self, code: &Code) {
        let mut end = self.0.len();
        while let Some(dead) = self.0[..end].iter().rposition(|uses| !uses.is_live()) {
            code.for_each_operand(code[InstId::new(dead)].op, |operand| {
                if let Some(Uses(count)) =
                    self.0.get_mut(operand.rank()).filter(|uses| uses.0 < u8::MAX)
                {
                    *count -= Uses::ONE;
                }
            });
            end = dead;
        }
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
