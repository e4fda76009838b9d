//! Recognises counted loops, which end by themselves and bound their counter.
//!
//! A counter is a local integer that the loop's test compares with a bound, and that only one statement in
//! the loop's last straight run changes, towards the bound and without wrapping. The bound may change:
//! `i < n` leaves room for `i + 1` whatever `n` is, so `i` rises until the loop ends.

use xlate_ir::BinaryOp::{
    self, Add, Divide, Greater, GreaterEqual, Less, LessEqual, LogicalAnd, Multiply, ShiftLeft,
    ShiftRight, Subtract,
};
use xlate_ir::{InstId, Op, Value};

use super::loops::{Test, has_continue};
use crate::legalize::Legalizer;
use crate::legalize::build::Range;

/// The counter of a loop, in the source's values.
#[derive(Clone, Copy)]
pub struct Counter {
    pub variable: Value,
    pub bound: Value,
    /// The instruction that steps it.
    pub store: InstId,
    /// How it compares with the bound inside the loop.
    relation: BinaryOp,
    /// Its value on entry.
    start: Range,
}

impl Counter {
    /// Its values inside the loop, given those of the bound.
    pub fn range(&self, bound: Range) -> Range {
        let (min, max) = match self.relation {
            Less => (self.start.min, bound.max - 1),
            LessEqual => (self.start.min, bound.max),
            Greater => (bound.min + 1, self.start.max),
            _ => (bound.min, self.start.max),
        };
        // A loop that is never entered has no values, and any range is true of those.
        Range::new(min.min(max), max)
    }
}

impl Legalizer<'_> {
    /// The counter of the loop at `start`, if it has one.
    pub(super) fn counter(&mut self, start: InstId, test: Test) -> Option<Counter> {
        let code = &self.source.code;
        let backwards = (start.index()..code.end_of(start).index()).rev().map(InstId::new);
        let mut last_run = backwards.take_while(|&id| !code[id].op.is_marker());
        last_run.find_map(|store| self.counter_stepped_by(store, start, test))
    }

    fn counter_stepped_by(&mut self, store: InstId, start: InstId, test: Test) -> Option<Counter> {
        let code = &self.source.code;
        let Op::Store { pointer: variable, value } = code[store].op else { return None };
        let (body_end, end) = (code.next_marker(start)?, code.end_of(start));
        let (declaration, note) = (variable.as_inst()?, self.survey.note(store));
        let (previous, whole) = (note.previous_write?, Range::of(self.source.type_of(value)));
        let is_only_write = previous < start && note.next_write.is_none_or(|next| next > end);
        if !is_only_write
            || whole == Range::ANY
            || !self.source.type_of(value).is_scalar()
            || self.survey.note(declaration).escapes
        {
            return None;
        }
        let is_current = |value: Value| {
            value.as_inst() > Some(start)
                && code.op_of(value) == Some(Op::Load { pointer: variable })
        };
        let Op::Binary { op, left, right: step, .. } = code.op_of(value)? else { return None };
        let (relation, bound) = self.comparison(test, is_current).filter(|_| is_current(left))?;

        if body_end == end && has_continue(code, start, end) {
            return None;
        }

        // An outer loop may come back to this one, which is harmless if the counter has only moved on.
        let is_start_known = previous.index() + 1 == start.index()
            || previous == declaration && note.next_write.is_none();
        let initial = match code[previous].op {
            _ if !is_start_known => whole,
            Op::Var { init: Some(value), .. } | Op::Store { value, .. } => {
                self.range_at(start, value)
            }
            _ => Range::new(0, 0),
        };
        let counter = Counter { variable, bound, store, relation, start: initial };
        let (inside, step) =
            (counter.range(self.range_at(start, bound)), self.range_at(start, step));
        let approaches = match (matches!(relation, Less | LessEqual), op) {
            (true, Add) | (false, Subtract) => step.min > 0,
            (false, Add) => step.max < 0,
            (true, ShiftLeft) | (false, ShiftRight) => step.min > 0 && inside.min > 0,
            (true, Multiply) | (false, Divide) => step.min > 1 && inside.min > 0,
            _ => false,
        };
        (approaches && inside.binary(op, step).is_within(whole)).then_some(counter)
    }

    /// How the test relates the counter to a bound, on passes that stay in the loop.
    fn comparison(
        &self,
        test: Test,
        is_counter: impl Fn(Value) -> bool,
    ) -> Option<(BinaryOp, Value)> {
        let code = &self.source.code;
        let conjuncts = match code.op_of(test.condition)? {
            Op::Binary { op: LogicalAnd, left, right, .. } if test.stays_on => [left, right],
            Op::Merge { start: Some(start), .. } if test.stays_on => match code[start].op {
                Op::ShortCircuit { op: LogicalAnd, left, .. } => [left; 2],
                _ => return None,
            },
            _ => [test.condition; 2],
        };
        conjuncts.into_iter().find_map(|conjunct| {
            let Op::Binary { op, left, right, .. } = code.op_of(conjunct)? else { return None };
            let (rises, is_strict) = match op {
                Less | LessEqual => (true, op == Less),
                Greater | GreaterEqual => (false, op == Greater),
                _ => return None,
            };
            let (rises, bound) = match (is_counter(left), is_counter(right)) {
                (true, false) => (rises, right),
                (false, true) => (!rises, left),
                _ => return None,
            };
            let relation = match (rises == test.stays_on, is_strict == test.stays_on) {
                (true, true) => Less,
                (true, false) => LessEqual,
                (false, true) => Greater,
                (false, false) => GreaterEqual,
            };
            Some((relation, bound))
        })
    }

    /// What is known of the source's `value` before the loop at `start` is copied.
    fn range_at(&mut self, start: InstId, value: Value) -> Range {
        if value.as_inst() > Some(start) {
            return Range::of(self.source.type_of(value));
        }
        let value = self.value(value);
        self.b.range(value)
    }
}
