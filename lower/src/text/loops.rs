//! Loops, as `for` and `while` wherever they fit those.
//!
//! The code between passes goes in the header of a `for` if it is only assignments and calls, and otherwise
//! at the end of the body. A `continue` would skip it there, so the rest of the body, from the statement with
//! the first `continue`, takes a detour through `do { … } while (false)`. In that, `continue` keeps its
//! meaning and `break` sets a flag. What the code between passes uses is declared before any `continue`, so
//! it stays in scope.

use xlate_ir::{InstId, Op, Run, Value};

use super::schedule::Place;
use super::statement::Frame;
use super::{Dialect, Ident, Printer, Role};

/// A loop whose `End` has not been reached.
#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    /// Whether the header holds the code between passes.
    updates_in_header: bool,
    detour: Option<Detour>,
    /// While the detour is open, the flag that carries a `break` out of it.
    left: Option<Ident>,
}

#[derive(Clone, Copy)]
struct Detour {
    /// The `If` or `Switch` that holds the first `continue`.
    start: InstId,
    has_break: bool,
}

impl<D: Dialect> Printer<'_, D> {
    /// The loop that follows `variable` at once and holds all its uses, so that its header can declare it.
    pub(super) fn loop_counted_by(&self, variable: InstId) -> Option<InstId> {
        let (code, start) = (&self.module.code, InstId::new(variable.index() + 1));
        let is_counted = matches!(code[start].op, Op::Loop { .. })
            && code[variable].ty.pointee().is_numeric()
            && self.continuing_of(start).is_some()
            && self.schedule.last_use(variable) < Some(code.end_of(start));
        is_counted.then_some(start)
    }

    /// Writes the header of the loop at `start`, and gives the last instruction that this covered.
    pub(super) fn open_loop(&mut self, start: InstId, counter: Option<InstId>) -> InstId {
        let first = self.schedule.next_statement(start);
        let condition = match self.module.code[first].op {
            Op::BreakUnless { condition } => Some(condition),
            _ => None,
        };
        let continuing = self.continuing_of(start);
        let updates = continuing.and_then(|continuing| self.header_updates(start, continuing));
        self.line().namer.open_scope();
        D::loop_attributes(self, start);
        match (counter, condition, updates) {
            (None, None, None) => _ = self.put("while (true)"),
            (None, Some(condition), None) => _ = self.put("while (").value(condition).put(")"),
            _ => self.for_header(counter, condition, updates.unwrap_or(Run::EMPTY)),
        }
        self.open_block();
        let detour =
            continuing.filter(|_| updates.is_none()).and_then(|end| self.detour(start, end));
        let open = OpenLoop { updates_in_header: updates.is_some(), detour, left: None };
        self.frames.push(Frame::Loop(open));
        if condition.is_some() { first } else { start }
    }

    fn for_header(
        &mut self,
        counter: Option<InstId>,
        condition: Option<Value>,
        updates: Run<InstId>,
    ) {
        self.put("for (");
        if let Some(counter) = counter
            && let Op::Var { name, init } = self.module.code[counter].op
        {
            self.variable(counter, name, init);
        }
        self.put(";");
        if let Some(condition) = condition {
            self.put(" ").value(condition);
        }
        self.put(";");
        let (mut rest, mut is_first) = (updates.range(), true);
        while let Some(id) = self.schedule.first_statement(rest.clone()) {
            self.put_if(!is_first, ",").put(" ").effect(id);
            (rest.start, is_first) = (id.index() + 1, false);
        }
        self.put(")");
    }

    fn continuing_of(&self, start: InstId) -> Option<InstId> {
        let code = &self.module.code;
        code.next_marker(start).filter(|&next| matches!(code[next].op, Op::Continuing { .. }))
    }

    /// The code between passes, if it is all expressions and needs nothing from the body.
    fn header_updates(&self, start: InstId, continuing: InstId) -> Option<Run<InstId>> {
        let code = &self.module.code;
        let updates = Run::new(continuing.index() + 1, code.end_of(continuing).index());
        let fits = |id: InstId| {
            let mut needs_body = false;
            code.for_each_operand(code[id].op, |operand| {
                needs_body |=
                    operand.as_inst().is_some_and(|used| start < used && used < continuing);
            });
            match self.schedule.place(id) {
                Place::Nowhere => true,
                Place::Inline | Place::Initializer => !needs_body,
                _ => !needs_body && self.is_expression_statement(id),
            }
        };
        updates.into_iter().all(fits).then_some(updates)
    }

    /// Looks for a `continue` in the body. Inner loops are skipped, so nothing is looked at twice.
    fn detour(&self, start: InstId, continuing: InstId) -> Option<Detour> {
        let code = &self.module.code;
        let (mut outermost, mut outermost_end, mut switch_end) = (start, start, start);
        let (mut first_continue, mut last_break) = (None, None);
        let mut range = start.index() + 1..continuing.index();
        while let Some(id) = self.schedule.first_statement(range.clone()) {
            range.start = id.index() + 1;
            let op = code[id].op;
            if matches!(op, Op::If { .. } | Op::Switch { .. }) && id > outermost_end {
                (outermost, outermost_end) = (id, code.end_of(id));
            }
            match op {
                Op::Loop { .. } => range.start = code.end_of(id).index() + 1,
                Op::Switch { .. } if id > switch_end => switch_end = code.end_of(id),
                Op::Break if id > switch_end => last_break = Some(id),
                Op::Continue if id < outermost_end => _ = first_continue.get_or_insert(outermost),
                _ => {}
            }
        }
        first_continue.map(|start| Detour { start, has_break: last_break > Some(start) })
    }

    /// Opens the innermost loop's detour, if it starts at `id`.
    pub(super) fn detour_before(&mut self, id: InstId) {
        let Some(&Frame::Loop(mut open)) = self.frames.last() else { return };
        let Some(detour) = open.detour.filter(|detour| detour.start == id) else { return };
        if detour.has_break {
            let flag = self.new_name("done", Role::Local);
            self.line().put("bool ").ident(flag).put(" = false;\n");
            open.left = Some(flag);
            self.replace_loop(open);
        }
        self.line().put("do").open_block();
    }

    /// Ends the body, and gives the last instruction that needs no more text.
    pub(super) fn continuing(&mut self, id: InstId) -> InstId {
        let Some(&Frame::Loop(open)) = self.frames.last() else {
            unreachable!("the code between passes stands directly in a loop");
        };
        if open.updates_in_header {
            return InstId::new(self.module.code.end_of(id).index() - 1);
        }
        if open.detour.is_some() {
            self.close_block().put(" while (false);\n");
        }
        if let Some(flag) = open.left {
            self.line().put("if (").ident(flag).put(") break;\n");
        }
        id
    }

    fn replace_loop(&mut self, open: OpenLoop) {
        self.frames.pop();
        self.frames.push(Frame::Loop(open));
    }

    /// Whether the `continue` at `id` leads where control would go anyway.
    pub(super) fn ends_loop_body(&self, id: InstId) -> bool {
        matches!(self.module.code[InstId::new(id.index() + 1)].op, Op::Continuing { .. })
    }

    /// Writes a `break`.
    pub(super) fn leave(&mut self) {
        let target =
            self.frames.iter().rfind(|frame| matches!(frame, Frame::Loop(_) | Frame::Switch));
        if let Some(&Frame::Loop(OpenLoop { left: Some(flag), .. })) = target {
            self.line().ident(flag).put(" = true;\n");
        }
        self.line().put("break;\n");
    }
}
