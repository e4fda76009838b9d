//! Makes every loop end.
//!
//! The targets' compilers assume that it does, and may delete a guard that only an endless loop needs. So a
//! loop that is not provably finite also counts down from 2^64, which no device lives to see the end of.

use xlate_ir::{BinaryFlags, Code, InstId, Op, Run, Scalar, TypeId, Value};

use super::counter::Counter;
use crate::legalize::Legalizer;
use crate::legalize::build::Range;

/// A loop of the source that is being copied.
pub struct OpenLoop {
    start: InstId,
    end: InstId,
    /// The instruction after which a pass has begun: the last of the loop's test, or else its start.
    head: InstId,
    counter: Option<Counter>,
    countdown: Option<Value>,
    /// Whether a `continue` has been copied.
    pub is_continued: bool,
}

/// The statement that opens a loop's body and leaves it on a condition.
#[derive(Clone, Copy)]
pub struct Test {
    pub condition: Value,
    /// The value of `condition` that stays in the loop.
    pub stays_on: bool,
    last: InstId,
}

impl Legalizer<'_> {
    /// Plans a `for` loop ahead of its variable, which must stay next to the loop to be written inside it.
    pub(in crate::legalize) fn before_variable(&mut self, id: InstId) {
        let next = InstId::new(id.index() + 1);
        if next.index() < self.flow.end && matches!(self.source.code[next].op, Op::Loop { .. }) {
            self.before_loop(next);
        }
    }

    pub(super) fn before_loop(&mut self, start: InstId) {
        if self.flow.loops.last().is_some_and(|open| open.start == start) {
            return;
        }
        let code = &self.source.code;
        let test = opening_test(code, start);
        let counter = test.and_then(|test| self.counter(start, test));
        let may_be_endless = counter.is_none() && self.is_checked() && !runs_once(code, start);
        let countdown = may_be_endless.then(|| {
            self.flow.seems_to_run_off = true;
            let all_ones = self.b.typed(u32::MAX, TypeId::vector(Scalar::U32, 2));
            self.b.var("loop_bound", all_ones)
        });
        let (end, head) = (code.end_of(start), test.map_or(start, |test| test.last));
        self.flow.loops.push(OpenLoop {
            start,
            end,
            head,
            counter,
            countdown,
            is_continued: false,
        });
    }

    pub(super) fn after_control(&mut self, id: InstId) {
        let Some(&OpenLoop { end, head, counter, countdown, .. }) = self.flow.loops.last() else {
            return;
        };
        if id == head {
            if let Some(countdown) = countdown {
                self.count_down(countdown);
            }
            if let Some(counter) = counter {
                let (variable, bound) = (self.value(counter.variable), self.value(counter.bound));
                self.b.assume(variable, counter.range(self.b.range(bound)));
            }
        } else if id == end {
            self.flow.loops.pop();
            if let Some(counter) = counter {
                let variable = self.value(counter.variable);
                self.b.assume(variable, Range::ANY);
            }
        }
    }

    /// If the source's `store` steps the counter of the innermost loop, then `value` has not overflowed,
    /// and the counter has left the range that the test gave it.
    #[inline]
    pub(in crate::legalize) fn note_step(&mut self, store: InstId, value: Value) {
        let counter = self.flow.loops.last().and_then(|open| open.counter.as_ref());
        let Some(&Counter { variable, .. }) = counter.filter(|counter| counter.store == store)
        else {
            return;
        };
        let variable = self.value(variable);
        self.b.assume(variable, Range::ANY);
        if self.b.ty(value) == TypeId::I32
            && let Some(id) = value.as_inst()
            && let Op::Binary { flags, .. } = &mut self.b.module.code[id].op
        {
            *flags |= BinaryFlags::NO_OVERFLOW;
        }
    }

    /// `countdown` holds the low and the high half of the passes that are left.
    fn count_down(&mut self, countdown: Value) {
        let b = &mut self.b;
        let left = b.load(countdown);
        let halves_are_zero = b.equal(left, 0);
        let is_spent = b.all(halves_are_zero);
        b.statement_if(is_spent, Op::Break);
        let (left, low) = (b.load(countdown), b.part(countdown, 0));
        let low = b.load(low);
        let borrows = b.equal(low, 0);
        let step = [b.u32(1), b.convert(borrows, Scalar::U32)];
        let step = b.construct(b.ty(left), &step);
        let left = b.sub(left, step);
        b.store(countdown, left);
    }
}

/// Finds `while c`, or `if c { break; }` or `if c {} else { break; }` as the first statement.
fn opening_test(code: &Code, start: InstId) -> Option<Test> {
    let body = code.run_from(InstId::new(start.index() + 1));
    let first = body.into_iter().find(|&id| {
        code[id].ty == TypeId::VOID
            && !matches!(code[id].op, Op::ShortCircuit { .. } | Op::Mention { .. })
    })?;
    let condition = match code[first].op {
        Op::BreakUnless { condition } => {
            return Some(Test { condition, stays_on: true, last: first });
        }
        Op::If { condition, .. } => condition,
        _ => return None,
    };
    let last = code.end_of(first);
    let stays_on = match code[Run::new(first.index() + 1, last.index())] {
        [leave] if matches!(leave.op, Op::Break) => false,
        [otherwise, leave]
            if matches!(otherwise.op, Op::Else { .. }) && matches!(leave.op, Op::Break) =>
        {
            true
        }
        _ => return None,
    };
    Some(Test { condition, stays_on, last })
}

/// Whether the body always leaves the loop.
fn runs_once(code: &Code, start: InstId) -> bool {
    let Some(body_end) = code.next_marker(start) else { return false };
    let last = code[InstId::new(body_end.index() - 1)].op;
    matches!(last, Op::Break | Op::Return { .. }) && !has_continue(code, start, body_end)
}

/// Whether any loop has a `continue` between two markers.
pub fn has_continue(code: &Code, start: InstId, end: InstId) -> bool {
    code[Run::new(start.index(), end.index())].iter().any(|inst| matches!(inst.op, Op::Continue))
}
