//! Control flow: copies the markers, and drops the code that follows a jump.

mod branches;
mod chains;
mod counter;
mod loops;

use xlate_ir::{InstId, Op, Run, Scratch, ScratchVec, TypeId, Value};

use self::branches::Narrowing;
use self::chains::Chain;
use self::loops::OpenLoop;
use super::Legalizer;

/// Where the walk over a source function stands.
pub struct Flow<'a> {
    next: usize,
    end: usize,
    /// For each open construct, the marker that ends its current clause.
    clauses: ScratchVec<'a, InstId>,
    loops: ScratchVec<'a, OpenLoop>,
    chains: Vec<Chain>,
    narrowings: ScratchVec<'a, Narrowing>,
    /// Whether a rewrite has added a path that seems to run off the end of the function.
    seems_to_run_off: bool,
}

impl<'a> Flow<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self {
            next: 0,
            end: 0,
            clauses: scratch.vec(8),
            loops: scratch.vec(4),
            chains: Vec::new(),
            narrowings: scratch.vec(4),
            seems_to_run_off: false,
        }
    }

    pub fn begin(&mut self, body: Run<InstId>) {
        (self.next, self.end, self.seems_to_run_off) =
            (body.range().start, body.range().end, false);
    }

    #[inline]
    pub fn advance(&mut self) -> Option<InstId> {
        let at = self.next;
        self.next += 1;
        (at < self.end).then(|| InstId::new(at))
    }
}

impl Legalizer<'_> {
    /// A marker, a jump or a test of a loop. Only `Merge` has a result.
    pub(super) fn control(&mut self, id: InstId, op: Op) -> Option<Value> {
        match op {
            Op::ShortCircuit { .. } | Op::Merge { .. } => {
                let op = self.with_operands(op);
                return Some(self.b.marker(op));
            }
            Op::Discard => self.discard(),
            Op::Break | Op::Continue | Op::Return { .. } => self.jump(op),
            Op::BreakUnless { .. } | Op::BreakIf { .. } => {
                let op = self.with_operands(op);
                self.b.statement(op);
            }
            Op::If { condition, next: Some(until) } => self.open_if(id, condition, until),
            Op::End => {
                self.end_clause(id);
                if !self.is_closed_already(id) {
                    self.b.end();
                }
            }
            _ => self.other_marker(id, op),
        }
        self.after_control(id);
        None
    }

    fn open_if(&mut self, id: InstId, condition: Value, until: InstId) {
        self.before_if(id);
        self.flow.clauses.push(until);
        let condition = self.value(condition);
        self.b.begin_if(condition);
        self.narrow(condition, until);
    }

    fn other_marker(&mut self, id: InstId, op: Op) {
        self.end_clause(id);
        if let Op::Loop { .. } = op {
            self.before_loop(id);
        }
        self.flow
            .clauses
            .push(self.source.code.next_marker(id).expect("only `End` ends a construct"));
        let op = match op {
            Op::Case { selectors, default, next } => {
                let selectors = self.values(selectors);
                Op::Case { selectors: self.b.module.code.pool(selectors), default, next }
            }
            _ => self.with_operands(op),
        };
        self.b.marker(op);
        if let Op::Else { .. } = op {
            self.after_else(id);
        }
    }

    /// Leaves the innermost clause, if the marker `id` ends it.
    fn end_clause(&mut self, id: InstId) {
        if self.flow.clauses.last() == Some(&id) {
            self.flow.clauses.pop();
            self.widen(id);
        }
    }

    fn jump(&mut self, op: Op) {
        match self.with_operands(op) {
            Op::Return { value } if self.outputs.is_some() => self.leave_entry_point(value),
            op => self.b.statement(op),
        }
        let mut resume = self.flow.clauses.last_mut();
        if let Some(open) = self.flow.loops.last_mut() {
            open.is_continued |= matches!(op, Op::Continue);
            // A `continuing` that nothing reaches may use values from the code that is dropped here.
            if let Some(clause_end) = resume.as_deref_mut()
                && let Op::Continuing { next: Some(loop_end) } = self.source.code[*clause_end].op
                && !open.is_continued
            {
                *clause_end = loop_end;
            }
        }
        self.flow.next = resume.map_or(self.flow.end, |marker| marker.index());
    }

    /// Whether the last instruction built is a `return`.
    pub(super) fn has_returned(&self) -> bool {
        let code = &self.b.module.code;
        let last = code.run_from(self.b.first()).into_iter().next_back();
        last.is_some_and(|last| matches!(code[last].op, Op::Return { .. }))
    }

    /// Gives the paths that rewriting added, which never run, a `result` to return.
    pub(super) fn close_body(&mut self, result: TypeId) {
        if self.flow.seems_to_run_off && result != TypeId::VOID && !self.has_returned() {
            let value = Some(self.b.zero(result));
            self.b.statement(Op::Return { value });
        }
    }
}
