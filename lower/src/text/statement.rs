//! Functions and statements. Constructs nest on a stack of frames, not on the call stack.

use xlate_ir::{BinaryOp, Function, FunctionId, InstId, Name, Op, Operands, Span, TypeId, Value};

use super::loops::OpenLoop;
use super::schedule::Place;
use super::{Dialect, Precedence, Printer, Role};

/// A construct whose `End` has not been reached.
#[derive(Clone, Copy)]
pub(super) enum Frame {
    If,
    /// An `if` that was written after an `else`. The outer `if` closes the last brace.
    ElseIf,
    Switch,
    Loop(OpenLoop),
}

impl<D: Dialect> Printer<'_, D> {
    #[inline(never)]
    pub(super) fn function(&mut self, id: FunctionId) {
        let function = self.module.functions[id];
        self.schedule.add(id, &self.dialect);
        self.temporaries = 0;
        if self.lowered.lines.is_some() {
            self.line_directive(function.span);
        }
        self.at(function.span).line().namer.open_scope();
        if id.index() < self.module.entry_points.len() {
            D::open_entry_point(self, id.index());
        } else {
            D::function_head(self, id);
            self.open_block();
        }
        self.body(function);
        self.close_block().put("\n\n").namer.close_scope();
    }

    #[inline(never)]
    fn body(&mut self, function: Function) {
        let code = &self.module.code;
        let last = code[function.body()].last().map(|inst| inst.op);
        let mut range = function.body().range();
        if matches!(last, Some(Op::Return { value: None })) {
            range.end -= 1;
        }
        while let Some(id) = self.schedule.first_statement(range.clone()) {
            range.start = self.statement(id).index() + 1;
        }
        // Compilers cannot always tell that a loop is never left, and then miss a `return`.
        if function.result != TypeId::VOID
            && !matches!(last, Some(Op::Return { .. }))
            && code[function.body()].iter().any(|inst| matches!(inst.op, Op::Loop { .. }))
        {
            self.line().put("return ").zero(function.result, Precedence::Any).put(";\n");
        }
    }

    /// Writes the statement `id`, and gives the last instruction that this covered.
    fn statement(&mut self, id: InstId) -> InstId {
        let inst = &self.module.code[id];
        if self.at(inst.span).lowered.lines.is_some() && !inst.op.ends_clause() {
            self.line_directive(self.place);
        }
        match inst.op {
            Op::If { condition, .. } => {
                self.detour_before(id);
                self.line().open_if(condition, Frame::If);
            }
            Op::Else { next } => return self.otherwise(id, next),
            Op::Switch { selector, .. } => {
                self.detour_before(id);
                self.line().put("switch (").typed(selector, Precedence::Any).put(")").open_block();
                self.frames.push(Frame::Switch);
            }
            Op::Case { selectors, default, .. } => self.case(id, selectors, default),
            Op::Loop { .. } => return self.open_loop(id, None),
            Op::Var { .. } if let Some(start) = self.loop_counted_by(id) => {
                return self.open_loop(start, Some(id));
            }
            Op::Var { name, init } => _ = self.line().variable(id, name, init).put(";\n"),
            // The value before it has taken its name.
            Op::Let { .. } if self.spellings[id].is_some() => {}
            Op::Let { name, value } => _ = self.line().variable(id, name, Some(value)).put(";\n"),
            Op::Store { pointer, value } => {
                _ = self.line().assignment(id, pointer, value).put(";\n")
            }
            Op::Continuing { .. } => return self.continuing(id),
            Op::End => self.end(id),
            Op::ShortCircuit { op, left, .. } => self.open_branch(id, op, left),
            Op::Merge { right, start: Some(start) } if self.schedule.is_statement(start) => {
                self.line().value(id.into()).put(" = ").value(right).put(";\n");
                self.close_block().put("\n");
            }
            Op::Break => self.leave(),
            Op::BreakUnless { condition } => {
                self.line().put("if (").negated(condition).put(") break;\n");
            }
            Op::BreakIf { condition } => {
                _ = self.line().put("if (").value(condition).put(") break;\n")
            }
            Op::Continue if self.ends_loop_body(id) => {}
            Op::Continue => _ = self.line().put("continue;\n"),
            Op::Return { value: None } => _ = self.line().put("return;\n"),
            Op::Return { value: Some(value) } => {
                _ = self.line().put("return ").value(value).put(";\n")
            }
            Op::Discard => {
                D::discard(self.line());
                self.put(";\n");
            }
            Op::Intrinsic { overload, args, .. } if self.schedule.place(id) == Place::Lines => {
                D::statement(self, id, overload, args);
            }
            _ if self.is_expression_statement(id) => _ = self.line().effect(id).put(";\n"),
            _ => _ = self.line().result(id).put(";\n"),
        }
        id
    }

    /// Says that the next line comes from `span`, if the output is mapped to its source.
    #[cold]
    fn line_directive(&mut self, span: Span) {
        let Some((lines, line)) =
            self.lowered.lines.as_ref().and_then(|it| Some((it, it.of(span)?)))
        else {
            return;
        };
        // A statement may have had no text of its own, and then its directive is of no use.
        if self.directive.end == self.out.len() && !self.directive.is_empty() {
            self.out.truncate(self.directive.start);
        }
        let start = self.out.len();
        self.put("#line ")
            .number(line.number)
            .put(" \"")
            .put(&lines.paths()[line.file])
            .put("\"\n");
        self.directive = start..self.out.len();
    }

    /// Whether the statement `id` is an expression that is evaluated for its effect.
    pub(super) fn is_expression_statement(&self, id: InstId) -> bool {
        match self.module.code[id].op {
            Op::Store { .. } => true,
            Op::Call { .. } | Op::Intrinsic { .. } => {
                !self.is_used(id) && self.schedule.place(id) != Place::Lines
            }
            _ => false,
        }
    }

    pub(super) fn effect(&mut self, id: InstId) -> &mut Self {
        match self.module.code[id].op {
            Op::Store { pointer, value } => _ = self.assignment(id, pointer, value),
            _ => self.expression(id, Precedence::Any),
        }
        self
    }

    fn assignment(&mut self, id: InstId, pointer: Value, value: Value) -> &mut Self {
        match self.schedule.place(id) {
            Place::Update => self.update(pointer, value),
            _ => D::store(self, pointer, value),
        }
        self
    }

    /// Declares the `var` or the `let` `id`.
    pub(super) fn variable(&mut self, id: InstId, name: Name, init: Option<Value>) -> &mut Self {
        let (ty, name) = (self.module.code[id].ty.pointee(), self.name(name, Role::Local));
        self.spellings[id] = Some(name);
        self.declarator(ty, name).initializer(ty, init)
    }

    /// Declares a variable that holds the result of `id`.
    fn result(&mut self, id: InstId) -> &mut Self {
        let (ty, name) = (self.module.code[id].ty, self.name_result(id));
        self.declarator(ty, name).put(" = ").expression(id, Precedence::Initializer);
        self
    }

    fn open_if(&mut self, condition: Value, frame: Frame) {
        self.put("if (").value(condition).put(")").open_block();
        self.frames.push(frame);
    }

    fn otherwise(&mut self, id: InstId, end: Option<InstId>) -> InstId {
        let first = self.schedule.next_statement(id);
        match self.module.code[first].op {
            _ if Some(first) == end => {}
            Op::If { condition, .. }
                if Some(self.schedule.next_statement(self.module.code.end_of(first))) == end =>
            {
                self.close_block().put(" else ").open_if(condition, Frame::ElseIf);
                return first;
            }
            _ => self.close_block().put(" else").open_block(),
        }
        id
    }

    fn case(&mut self, id: InstId, selectors: Operands, default: bool) {
        if !matches!(self.previous(id), Op::Switch { .. }) {
            self.close_case(id);
        }
        let selectors = &self.module.code[selectors];
        let labels = selectors.iter().copied().map(Some).chain(default.then_some(None));
        for (index, label) in labels.enumerate() {
            self.put_if(index > 0, "\n").line();
            match label {
                Some(selector) => self.put("case ").value(selector).put(":"),
                None => self.put("default:"),
            };
        }
        self.open_block();
    }

    fn close_case(&mut self, next: InstId) {
        if !self.previous(next).is_jump() {
            self.line().put("break;\n");
        }
        self.close_block().put("\n");
    }

    fn previous(&self, id: InstId) -> Op {
        self.module.code[InstId::new(id.index() - 1)].op
    }

    fn end(&mut self, id: InstId) {
        let frame = self.frames.pop().expect("constructs are balanced");
        match frame {
            Frame::ElseIf => return,
            Frame::Switch => self.close_case(id),
            Frame::If | Frame::Loop(_) => {}
        }
        self.close_block().put("\n");
        if let Frame::Loop(_) = frame {
            self.namer.close_scope();
        }
    }

    /// Opens an `&&` or `||` whose right side needs statements.
    fn open_branch(&mut self, id: InstId, op: BinaryOp, left: Value) {
        let result = self.name_result(self.module.code.end_of(id));
        self.line()
            .declarator(TypeId::BOOL, result)
            .initializer(TypeId::BOOL, Some(left))
            .put(";\n");
        let test = if op == BinaryOp::LogicalAnd { "if (" } else { "if (!" };
        self.line().put(test).ident(result).put(")").open_block();
    }
}
