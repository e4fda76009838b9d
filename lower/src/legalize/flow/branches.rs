//! Inside `if i < n`, the range of `i` ends below that of `n`.

use xlate_ir::{BinaryOp, InstId, Op, Value};

use crate::legalize::Legalizer;
use crate::legalize::build::Range;

/// A range that holds only in one clause.
pub struct Narrowing {
    /// The source's marker that ends the clause.
    until: InstId,
    value: Value,
    outside: Range,
}

impl Legalizer<'_> {
    /// Records what the lowered `condition` proves, up to the source's marker `until`.
    pub(super) fn narrow(&mut self, condition: Value, until: InstId) {
        let Some(Op::Binary { op, left, right, .. }) = self.b.module.code.op_of(condition) else {
            return;
        };
        let (outside, bound) = (self.b.range(left), self.b.range(right));
        let (min, max) = match op {
            _ if outside == Range::ANY => return,
            BinaryOp::Less => (outside.min, outside.max.min(bound.max - 1)),
            BinaryOp::LessEqual => (outside.min, outside.max.min(bound.max)),
            BinaryOp::Greater => (outside.min.max(bound.min + 1), outside.max),
            BinaryOp::GreaterEqual => (outside.min.max(bound.min), outside.max),
            _ => return,
        };
        if min <= max {
            self.b.assume(left, Range::new(min, max));
            self.flow.narrowings.push(Narrowing { until, value: left, outside });
        }
    }

    /// Forgets what held up to the source's marker `id`.
    pub(super) fn widen(&mut self, id: InstId) {
        if let Some(&Narrowing { until, value, outside }) = self.flow.narrowings.last()
            && until == id
        {
            self.flow.narrowings.pop();
            self.b.assume(value, outside);
        }
    }
}
