//! Control flow: where a jump may stand, and the behaviour of each statement (WGSL §9.7).

use bitflags::bitflags;
use hashbrown::HashMap;
use smallvec::SmallVec;
use xlate_ir::{Diagnostic, Literal, Op, Operands, Run, Span, TypeId, Value};

use super::Resolver;
use super::operand::Operand;
use crate::report::{Reported, Result, over_limit};
use crate::syntax::ast::{BlockId, ClauseId, Expr, StmtId};
use crate::{Code, limits};

bitflags! {
    /// The ways in which a statement can end.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Behavior: u8 {
        const NEXT = 1;
        const RETURN = 1 << 1;
        const BREAK = 1 << 2;
        const CONTINUE = 1 << 3;
    }
}

impl Behavior {
    /// The behaviour of this and then `next`.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        if self.contains(Self::NEXT) { (self - Self::NEXT) | next } else { self }
    }

    /// The behaviour of a loop or a switch that has this inside.
    fn catch_break(self) -> Self {
        if self.contains(Self::BREAK) { (self - Self::BREAK) | Self::NEXT } else { self }
    }
}

/// What a jump would meet on its way out.
#[derive(Clone, Copy, Default)]
enum Exit {
    #[default]
    Nothing,
    Target,
    Continuing,
}

/// What is around the current statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    /// The function's result type, unless it has an error.
    result: Option<TypeId>,
    result_span: Span,
    on_break: Exit,
    on_continue: Exit,
    in_continuing: bool,
    /// Where the first `continue` of the innermost loop starts.
    first_continue: Option<u32>,
}

impl Flow {
    pub fn of_function(result: Option<TypeId>, result_span: Span) -> Self {
        Self { result, result_span, ..Self::default() }
    }

    fn in_loop(self) -> Self {
        Self { on_break: Exit::Target, on_continue: Exit::Target, first_continue: None, ..self }
    }

    fn in_continuing(self) -> Self {
        Self {
            on_break: Exit::Continuing,
            on_continue: Exit::Continuing,
            in_continuing: true,
            ..self
        }
    }
}

impl Resolver<'_> {
    #[inline]
    pub(super) fn mark(&mut self, op: Op, span: Span) {
        self.module.code.push_marker(op, span);
    }

    /// A `bool`. After an error it is a stand-in, so that the code it guards is still checked.
    #[inline]
    pub(super) fn condition(&mut self, expr: Expr) -> Value {
        let condition = self.value(expr).and_then(|value| self.coerce(value, TypeId::BOOL));
        let condition =
            condition.unwrap_or_else(|_| self.add_literal(Literal::bool(true), Span::NONE));
        self.lower(condition)
    }

    pub(super) fn if_statement(&mut self, clauses: Run<ClauseId>, span: Span) -> Behavior {
        let (clauses, mut behavior) = (&self.ast.clauses[clauses], Behavior::empty());
        for (index, clause) in clauses.iter().enumerate() {
            if index > 0 {
                self.mark(Op::Else { next: None }, self.ast.blocks[clause.body].span);
            }
            if !clause.is_default {
                let condition = self.condition(clause.values);
                self.mark(Op::If { condition, next: None }, self.ast.span(clause.values));
            }
            behavior |= self.block(clause.body);
        }
        let has_else = clauses.last().is_some_and(|last| last.is_default);
        for _ in usize::from(has_else)..clauses.len() {
            self.mark(Op::End, span);
        }
        if has_else { behavior } else { behavior | Behavior::NEXT }
    }

    #[inline(never)]
    pub(super) fn switch_statement(
        &mut self,
        clauses: Run<ClauseId>,
        header: Result<Vec<Operands>>,
        span: Span,
    ) -> Behavior {
        let (outer, mut behavior) = (self.flow.on_break, Behavior::empty());
        self.flow.on_break = Exit::Target;
        for (index, clause) in self.ast.clauses[clauses].iter().enumerate() {
            if let Ok(selectors) = &header {
                let op = Op::Case {
                    selectors: selectors[index],
                    default: clause.is_default,
                    next: None,
                };
                self.mark(op, self.ast.blocks[clause.body].span);
            }
            behavior |= self.block(clause.body);
        }
        self.flow.on_break = outer;
        self.mark(Op::End, span);
        behavior.catch_break()
    }

    /// Opens a `switch`, and returns the values of each clause.
    #[inline(never)]
    pub(super) fn switch_header(
        &mut self,
        selector: Expr,
        clauses: Run<ClauseId>,
        span: Span,
    ) -> Result<Vec<Operands>> {
        self.check_default(clauses, span)?;
        // The selector comes first. It and the case values decide their type together.
        let (mut values, mut ends) = (self.values(selector)?, Vec::with_capacity(clauses.len()));
        for clause in &self.ast.clauses[clauses] {
            values.extend(self.values(clause.values)?);
            ends.push(values.len());
        }
        if values.len() - 1 > limits::CASES {
            return self.fail(over_limit(span, "the number of case values", limits::CASES));
        }
        let ty = self.common_integer_type(&values)?;
        let selector = self.coerce(values[0], ty).map(|selector| self.lower(selector))?;
        self.mark(Op::Switch { selector, next: None }, values[0].span());
        let (mut seen, mut start) = (HashMap::with_capacity(values.len()), 1);
        let clause = |end| {
            let cases = values[std::mem::replace(&mut start, end)..end].iter();
            let cases = cases
                .map(|&case| self.case_value(case, ty, &mut seen))
                .collect::<Result<SmallVec<[_; 8]>>>()?;
            Ok(self.module.code.pool(cases))
        };
        ends.into_iter().map(clause).collect()
    }

    fn case_value(
        &mut self,
        case: Operand,
        ty: TypeId,
        seen: &mut HashMap<i64, Span>,
    ) -> Result<Value> {
        let case = self.coerce(case, ty)?;
        let value = self.constant_integer(case, "a case value")?;
        if let Some(first) = seen.insert(value, case.span()) {
            let error =
                Diagnostic::error(Code::DuplicateCase, format!("the case {value} appears twice"));
            return self.fail(error.at(case.span()).note(first, "first given here"));
        }
        Ok(self.lower(case))
    }

    fn check_default(&mut self, clauses: Run<ClauseId>, span: Span) -> Result<()> {
        let ast = self.ast;
        let mut defaults = ast.clauses[clauses]
            .iter()
            .filter(|it| it.is_default)
            .map(|it| opening(ast.blocks[it.body].span, "{"));
        let error = match (defaults.next(), defaults.next()) {
            (Some(_), None) => return Ok(()),
            (Some(first), Some(second)) => {
                Diagnostic::error(Code::DuplicateCase, "this `switch` has two `default` clauses")
                    .at(second)
                    .note(first, "the first is here")
            }
            (None, _) => {
                Diagnostic::error(Code::MissingDefault, "this `switch` has no `default` clause")
                    .at(opening(span, "switch"))
                    .help("add `default: {}`")
            }
        };
        self.fail(error)
    }

    #[inline(never)]
    pub(super) fn loop_statement(
        &mut self,
        body: BlockId,
        continuing: Option<BlockId>,
        span: Span,
    ) -> Behavior {
        let outer = self.open_loop(span);
        let body = &self.ast.blocks[body];
        let (first, second) = self.filtered(body.attributes, |resolver| {
            (
                resolver.statements(body.first),
                continuing.map_or(Behavior::NEXT, |block| resolver.continuing(block)),
            )
        });
        self.close_loop(outer, first, second, span)
    }

    fn continuing(&mut self, block: BlockId) -> Behavior {
        let (span, floor) = (self.ast.blocks[block].span, self.bypassed.len());
        self.bypassed.extend(self.flow.first_continue.map(|start| Span::new(start, span.start)));
        self.flow = self.flow.in_continuing();
        self.mark(Op::Continuing { next: None }, span);
        let behavior = self.block(block);
        self.bypassed.truncate(floor);
        behavior
    }

    /// A `for` after its initializer, or a `while`.
    #[inline(never)]
    pub(super) fn for_statement(
        &mut self,
        condition: Expr,
        update: Option<StmtId>,
        body: BlockId,
        span: Span,
    ) -> Behavior {
        let (outer, mut behavior) = (self.open_loop(span), Behavior::NEXT);
        if !condition.is_empty() {
            let op = Op::BreakUnless { condition: self.condition(condition) };
            self.effect(op, self.ast.span(condition));
            behavior |= Behavior::BREAK;
        }
        behavior = behavior.then(self.block(body));
        if let Some(update) = update {
            self.mark(Op::Continuing { next: None }, self.ast.stmts[update].span);
            self.statement(&self.ast.stmts[update]);
        }
        self.close_loop(outer, behavior, Behavior::NEXT, span)
    }

    fn open_loop(&mut self, span: Span) -> Flow {
        self.mark(Op::Loop { next: None }, span);
        let inner = self.flow.in_loop();
        std::mem::replace(&mut self.flow, inner)
    }

    fn close_loop(
        &mut self,
        outer: Flow,
        body: Behavior,
        continuing: Behavior,
        span: Span,
    ) -> Behavior {
        self.flow = outer;
        self.mark(Op::End, span);
        let inside = if body == Behavior::RETURN { body } else { body | continuing };
        let behavior = (inside - Behavior::NEXT - Behavior::CONTINUE).catch_break();
        if behavior.is_empty() {
            let error = Diagnostic::error(Code::EndlessLoop, "this loop has no way out").at(span);
            self.reporter.report(
                error.help("it needs a `break`, a `break if` or a `return` that can be reached"),
            );
            return Behavior::RETURN;
        }
        behavior
    }

    pub(super) fn break_statement(&mut self, span: Span) -> Behavior {
        let error = match self.flow.on_break {
            Exit::Target => None,
            Exit::Nothing => Some(misplaced(span, "`break` is outside any loop or `switch`")),
            Exit::Continuing => Some(
                misplaced(span, "`break` cannot leave a `continuing` block")
                    .help("end the block with `break if`"),
            ),
        };
        self.jump(Op::Break, error, span);
        Behavior::BREAK
    }

    pub(super) fn continue_statement(&mut self, span: Span) -> Behavior {
        self.flow.first_continue.get_or_insert(span.start);
        let error = match self.flow.on_continue {
            Exit::Target => None,
            Exit::Nothing => Some(misplaced(span, "`continue` is outside any loop")),
            Exit::Continuing => {
                Some(misplaced(span, "`continue` cannot be in a `continuing` block"))
            }
        };
        self.jump(Op::Continue, error, span);
        Behavior::CONTINUE
    }

    pub(super) fn return_statement(&mut self, value: Expr, span: Span) -> Behavior {
        let error = self
            .flow
            .in_continuing
            .then(|| misplaced(span, "`return` cannot be in a `continuing` block"));
        let value = self.returned_value(value, span).unwrap_or_default();
        self.jump(Op::Return { value }, error, span);
        Behavior::RETURN
    }

    fn jump(&mut self, op: Op, error: Option<Diagnostic>, span: Span) {
        match error {
            None => self.effect(op, span),
            Some(error) => _ = self.reporter.report(error),
        }
    }

    fn returned_value(&mut self, expr: Expr, span: Span) -> Result<Option<Value>> {
        let value = if expr.is_empty() { None } else { Some(self.value(expr)?) };
        let error = match (self.flow.result.ok_or(Reported)?, value) {
            (TypeId::VOID, None) => return Ok(None),
            (TypeId::VOID, Some(value)) => {
                Diagnostic::error(Code::TypeMismatch, "this function returns nothing")
                    .at(value.span())
                    .help("state its result after the parameters: `-> T`")
            }
            (ty, Some(value)) => {
                return self.coerce(value, ty).map(|value| Some(self.lower(value)));
            }
            (ty, None) => Diagnostic::error(
                Code::TypeMismatch,
                format!("`return` needs a value of type {}", self.spell(ty)),
            )
            .at(span)
            .note(self.flow.result_span, "the result is declared here"),
        };
        self.fail(error)
    }

    /// Checks that no `continue` skips the declaration of a local that a `continuing` block uses.
    pub(super) fn check_not_bypassed(&mut self, declared: Span, used: Span) -> Result<()> {
        let Some(&skipped) =
            self.bypassed.iter().find(|it| (it.start..it.end).contains(&declared.start))
        else {
            return Ok(());
        };
        let error = Diagnostic::error(
            Code::BypassedDeclaration,
            "`continue` skips a declaration that `continuing` uses",
        );
        self.fail(
            error
                .at(opening(skipped, "continue"))
                .note(declared, "declared here")
                .note(used, "used here"),
        )
    }
}

/// The first token of `span`, which is `token`.
fn opening(span: Span, token: &str) -> Span {
    Span::new(span.start, span.start + token.len() as u32)
}

#[cold]
fn misplaced(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error(Code::MisplacedStatement, message).at(span)
}
