//! Blocks, and the statements that do not jump.

use xlate_ir::{BinaryOp, Diagnostic, Op, Span, TypeId, Value};

use super::Resolver;
use super::flow::Behavior;
use super::operand::{Form, Operand, Stage};
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::{
    BlockId, DeclKind, Expr, LocalKind, Name, NodeKind, Owner, Stmt, StmtId, StmtKind,
};

impl Resolver<'_> {
    pub(super) fn block(&mut self, block: BlockId) -> Behavior {
        let block = &self.ast.blocks[block];
        self.filtered(block.attributes, |resolver| resolver.statements(block.first))
    }

    pub(super) fn statements(&mut self, mut next: Option<StmtId>) -> Behavior {
        let mut behavior = Behavior::NEXT;
        while let Some(stmt) = next.map(|id| &self.ast.stmts[id]) {
            next = stmt.next.filter(|_| !self.reporter.is_full());
            behavior =
                behavior.then(self.filtered(stmt.attributes, |resolver| resolver.statement(stmt)));
        }
        behavior
    }

    pub(super) fn statement(&mut self, stmt: &Stmt) -> Behavior {
        let span = stmt.span;
        // A statement with an error behaves as it would without it.
        _ = match stmt.kind {
            StmtKind::Declare(local, variable) => self.local(local, variable),
            StmtKind::Assign { target, op, value } => self.assignment(target, op, value, span),
            StmtKind::Step { target, op } => self.increment(target, op, span),
            StmtKind::Phony(value) => self.phony_assignment(value),
            StmtKind::Call(call) => self.call_statement(call),
            StmtKind::Assert(condition) => self.assertion(condition).map(drop),
            StmtKind::Discard => {
                self.effect(Op::Discard, span);
                Ok(())
            }
            StmtKind::Block(block) => return self.block(block),
            StmtKind::If(clauses) => return self.if_statement(clauses, span),
            StmtKind::Switch { selector, body_attributes, clauses } => {
                let header = self.switch_header(selector, clauses, span);
                return self.filtered(body_attributes, |resolver| {
                    resolver.switch_statement(clauses, header, span)
                });
            }
            StmtKind::Loop { body, continuing } => {
                return self.loop_statement(body, continuing, span);
            }
            StmtKind::For { init, condition, update, body } => {
                if let Some(init) = init {
                    self.statement(&self.ast.stmts[init]);
                }
                return self.for_statement(condition, update, body, span);
            }
            StmtKind::Break => return self.break_statement(span),
            StmtKind::BreakIf(condition) => {
                let condition = self.condition(condition);
                self.effect(Op::BreakIf { condition }, span);
                return Behavior::BREAK | Behavior::NEXT;
            }
            StmtKind::Continue => return self.continue_statement(span),
            StmtKind::Return(value) => return self.return_statement(value, span),
        };
        Behavior::NEXT
    }

    /// Checks a `const_assert`, and returns its condition.
    pub(super) fn assertion(&mut self, expr: Expr) -> Result<Operand> {
        let condition = self.value(expr).and_then(|value| self.coerce(value, TypeId::BOOL))?;
        self.check_stage(condition, Stage::Const, "the condition of a `const_assert`")?;
        match self.literal(condition) {
            Some(literal) if literal.as_bool() => Ok(condition),
            _ => self.error(Code::AssertionFailed, condition.span(), "this assertion is false"),
        }
    }

    fn phony_assignment(&mut self, expr: Expr) -> Result<()> {
        let operand = self.value(expr)?;
        if operand.stage() != Stage::Const
            && let value = operand.value()
            && value.as_inst().is_none()
        {
            self.effect(Op::Mention { value }, operand.span());
        }
        Ok(())
    }

    #[inline]
    fn assignment(
        &mut self,
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
        span: Span,
    ) -> Result<()> {
        let Ok(place) = self.writable(target) else { return self.value(value).map(drop) };
        let value = match op {
            None => self.value(value)?,
            Some(op) => {
                let (old, operand) = (self.load(place)?, self.value(value)?);
                self.binary(op, old, operand, span)?
            }
        };
        self.store(place, value, span)
    }

    fn increment(&mut self, target: Expr, op: BinaryOp, span: Span) -> Result<()> {
        let place = self.writable(target)?;
        let old = self.load(place).and_then(|old| self.integer(old))?;
        let one = self.one(old.ty(), span);
        let new = self.binary(op, old, one, span)?;
        self.store(place, new, span)
    }

    /// The reference that `target` gives, which must allow stores.
    #[inline]
    fn writable(&mut self, target: Expr) -> Result<Operand> {
        let place = self.value(target)?;
        if !place.is_reference() || !place.ty().access().can_write() {
            return self.not_writable(target, place);
        }
        self.check_accessible(place.ty().pointee(), "assigned", place.span()).map(|()| place)
    }

    #[inline]
    fn store(&mut self, place: Operand, value: Operand, span: Span) -> Result<()> {
        let value = self.coerce(value, place.ty().pointee())?;
        match place.pattern() {
            Some(pattern) => self.store_swizzle(place.value(), pattern, place, value),
            None => {
                let op = Op::Store { pointer: place.value(), value: self.lower(value) };
                self.effect(op, span);
                Ok(())
            }
        }
    }

    /// Stores the whole vector if the swizzle names all of it, which matters to uniformity.
    /// Otherwise stores each component alone, which leaves the others untouched.
    fn store_swizzle(
        &mut self,
        vector: Value,
        pattern: [u8; 4],
        place: Operand,
        value: Operand,
    ) -> Result<()> {
        let (pattern, span) = (&pattern[..value.ty().rows() as usize], place.span());
        let mut inverse = [0; 4];
        for (index, &component) in pattern.iter().enumerate() {
            if pattern[..index].contains(&component) {
                let message = "cannot assign to a swizzle that repeats a component";
                return self.error(Code::NotAssignable, span, message);
            }
            inverse[usize::from(component)] = index as u8;
        }
        if self.module.type_of(vector) == place.ty() {
            let reorder = Op::Swizzle { vector: self.lower(value), pattern: inverse };
            let whole = self.compute(reorder, value.ty(), value.stage(), span)?;
            return self.store(
                Operand::new(Form::Reference, vector, place.ty(), span),
                whole,
                span,
            );
        }
        for (index, &component) in (0..).zip(pattern) {
            let part = self.part(value, index, value.ty().component(), span)?;
            let member = Op::Member { base: vector, index: component.into() };
            let pointer = self.emit(member, place.ty().with_pointee(part.ty()), span);
            self.store(pointer, part, span)?;
        }
        Ok(())
    }

    #[cold]
    fn not_writable(&mut self, target: Expr, place: Operand) -> Result<Operand> {
        let error =
            |message: &str| Diagnostic::error(Code::NotAssignable, message).at(place.span());
        let root = self.root_declaration(target);
        let declared = root.map_or(Span::NONE, |(name, _)| name.span);
        let error = match place.ty().space() {
            Some(space) if place.is_reference() => {
                let error = error(&format!("cannot assign to read-only `{space}` memory"))
                    .note(declared, "declared here");
                error.help("only `var<storage, read_write>` is a buffer that a shader can write")
            }
            Some(_) => error("cannot assign to a pointer")
                .help("write `*pointer = value` to store through it"),
            None if let Some((name, Some(help))) = root => {
                let message =
                    format!("cannot assign to `{}`, which is immutable", self.text(name.symbol));
                error(&message).note(declared, "declared here").help(help)
            }
            None => error(&format!("cannot assign to {}", self.describe(place))),
        };
        self.fail(error)
    }

    /// The declaration of the name that starts `target`, and how to make it a variable if it is not one.
    fn root_declaration(&self, target: Expr) -> Option<(Name, Option<&'static str>)> {
        let NodeKind::Leaf(slot) = self.ast.nodes[target.at(0)].kind else { return None };
        match self.ast.owner(slot) {
            Owner::Local(local) => {
                let help = match self.ast.locals[local].kind {
                    LocalKind::Let | LocalKind::Const => {
                        Some("declare it with `var` to make it mutable")
                    }
                    LocalKind::Parameter => {
                        Some("copy the parameter into a `var`, or pass a pointer")
                    }
                    LocalKind::Var => None,
                };
                Some((self.ast.locals[local].name, help))
            }
            Owner::Symbol(symbol) => {
                let decl = &self.ast.decls[self.decls[symbol]?];
                let is_value = matches!(decl.kind, DeclKind::Const(_) | DeclKind::Override(_));
                Some((
                    decl.name?,
                    is_value.then_some("declare it with `var<private>` to make it mutable"),
                ))
            }
        }
    }
}
