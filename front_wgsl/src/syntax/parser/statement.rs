//! Statements and blocks.

use xlate_ir::{BinaryOp, Run, Span};

use super::Parser;
use crate::Code;
use crate::report::{Reported, Result};
use crate::syntax::ast::{
    Attributes, Block, BlockId, Clause, ClauseId, Expr, LocalKind, NodeKind, Role, Stmt, StmtId,
    StmtKind,
};
use crate::syntax::token::Kind;

/// What can end a block, other than its `}`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Plain,
    Continuing,
    BreakIf,
}

impl Parser<'_, '_> {
    fn block(&mut self) -> Result<BlockId> {
        let attributes = self.attributes()?;
        self.scoped(|parser| parser.unscoped_block(attributes, Ending::Plain))
            .map(|(block, _)| block)
    }

    /// A block whose declarations go into the current scope, and its `continuing` block.
    pub(super) fn unscoped_block(
        &mut self,
        attributes: Attributes,
        ending: Ending,
    ) -> Result<(BlockId, Option<BlockId>)> {
        let (open_brace, mut first) = (self.token().span, None);
        let continuing =
            self.braced(|parser| parser.block_contents(ending, open_brace, &mut first))?;
        let block = Block { attributes, first, span: self.span_from(open_brace.start) };
        Ok((self.ast.blocks.push(block), continuing))
    }

    /// The statements of a block, from the `first` on, and its `continuing` block.
    fn block_contents(
        &mut self,
        ending: Ending,
        open_brace: Span,
        first: &mut Option<StmtId>,
    ) -> Result<Option<BlockId>> {
        let mut last = None;
        loop {
            let (position, kind) = (self.position, self.token().kind);
            let is_last =
                kind == Kind::Break && ending == Ending::BreakIf && self.peek(1).kind == Kind::If;
            let statement = match kind {
                Kind::CloseBrace => break,
                Kind::Semicolon => {
                    self.advance();
                    continue;
                }
                Kind::Continuing if ending == Ending::Continuing => {
                    return self.continuing().map(Some);
                }
                Kind::End | Kind::Fn | Kind::Struct => return Err(self.unclosed_brace(open_brace)),
                _ if is_last => Ok(self.break_if()?),
                _ => self.statement(),
            };
            let Ok(id) = statement else {
                self.skip_statement(position)?;
                continue;
            };
            *last.replace(id).map_or(&mut *first, |last| &mut self.ast.stmts[last].next) = Some(id);
            if is_last {
                break;
            }
        }
        self.expect(Kind::CloseBrace).map(|()| None)
    }

    #[inline(never)]
    fn continuing(&mut self) -> Result<BlockId> {
        self.advance();
        let attributes = self.attributes()?;
        let (block, _) =
            self.scoped(|parser| parser.unscoped_block(attributes, Ending::BreakIf))?;
        self.expect(Kind::CloseBrace).map(|()| block)
    }

    #[inline(never)]
    fn break_if(&mut self) -> Result<StmtId> {
        let start = self.advance().span.start;
        self.advance();
        let kind = StmtKind::BreakIf(self.expression()?);
        let id = self.finish(kind, Attributes::EMPTY, start);
        self.semicolon().map(|()| id)
    }

    #[inline(always)]
    fn finish(&mut self, kind: StmtKind, attributes: Attributes, start: u32) -> StmtId {
        self.ast.stmts.push(Stmt { kind, attributes, span: self.span_from(start), next: None })
    }

    #[inline]
    fn statement(&mut self) -> Result<StmtId> {
        let mut attributes = self.attributes()?;
        let start = self.token().span.start;
        let kind = match self.token().kind {
            Kind::If => self.if_statement(),
            Kind::Switch => self.switch_statement(),
            Kind::Loop => self.loop_statement(),
            Kind::For => self.scoped(Self::for_statement),
            Kind::While => self.while_statement(),
            Kind::OpenBrace => {
                let attributes = std::mem::replace(&mut attributes, Attributes::EMPTY);
                let block = self.scoped(|parser| parser.unscoped_block(attributes, Ending::Plain));
                block.map(|(block, _)| StmtKind::Block(block))
            }
            Kind::Fn => return Err(self.unexpected("`}`")),
            _ => return self.simple_statement(attributes),
        }?;
        Ok(self.finish(kind, attributes, start))
    }

    /// A statement that ends with `;`.
    #[inline]
    fn simple_statement(&mut self, attributes: Attributes) -> Result<StmtId> {
        self.forbid_attributes(attributes, "this statement");
        let start = self.token().span.start;
        let kind = match self.token().kind {
            Kind::Break if self.peek(1).kind == Kind::If => {
                return Err(
                    self.misplaced("`break if` must be the last statement of a `continuing` block")
                );
            }
            Kind::Continuing => {
                return Err(self.misplaced("`continuing` must be the last statement of a `loop`"));
            }
            Kind::Break | Kind::Continue | Kind::Discard | Kind::Return | Kind::ConstAssert => {
                match self.advance().kind {
                    Kind::Break => StmtKind::Break,
                    Kind::Continue => StmtKind::Continue,
                    Kind::Discard => StmtKind::Discard,
                    Kind::Return => StmtKind::Return(self.expression_until(Kind::Semicolon)?),
                    _ => StmtKind::Assert(self.expression()?),
                }
            }
            _ => self.declaration_or_update()?,
        };
        let id = self.finish(kind, Attributes::EMPTY, start);
        self.semicolon().map(|()| id)
    }

    #[inline(always)]
    fn declaration_or_update(&mut self) -> Result<StmtKind> {
        let kind = match self.token().kind {
            Kind::Var => LocalKind::Var,
            Kind::Let => LocalKind::Let,
            Kind::Const => LocalKind::Const,
            _ => return self.update(),
        };
        let (name, variable) = self.variable()?;
        Ok(StmtKind::Declare(self.declare(name, kind), variable))
    }

    /// An assignment, an increment, a decrement or a call.
    #[inline(always)]
    fn update(&mut self) -> Result<StmtKind> {
        let first = self.token().kind;
        if self.eat(Kind::Underscore) {
            self.expect(Kind::Equal)?;
            return self.expression().map(StmtKind::Phony);
        }
        if !matches!(first, Kind::Name | Kind::Star | Kind::And | Kind::OpenParen) {
            return Err(self.unexpected("a statement"));
        }
        let target = self.target()?;
        let op = match self.token().kind {
            Kind::Equal => None,
            Kind::PlusEqual | Kind::PlusPlus => Some(BinaryOp::Add),
            Kind::MinusEqual | Kind::MinusMinus => Some(BinaryOp::Subtract),
            Kind::StarEqual => Some(BinaryOp::Multiply),
            Kind::SlashEqual => Some(BinaryOp::Divide),
            Kind::PercentEqual => Some(BinaryOp::Remainder),
            Kind::AndEqual => Some(BinaryOp::And),
            Kind::OrEqual => Some(BinaryOp::Or),
            Kind::XorEqual => Some(BinaryOp::Xor),
            Kind::ShiftLeftEqual => Some(BinaryOp::ShiftLeft),
            Kind::ShiftRightEqual => Some(BinaryOp::ShiftRight),
            _ => {
                return match self.ast.nodes[target].last().map(|root| root.kind) {
                    Some(NodeKind::Call { .. }) if first == Kind::Name => {
                        self.set_role(Role::Any);
                        Ok(StmtKind::Call(target))
                    }
                    _ => Err(self.not_a_statement(target)),
                };
            }
        };
        match (self.advance().kind, op) {
            (Kind::PlusPlus | Kind::MinusMinus, Some(op)) => Ok(StmtKind::Step { target, op }),
            _ => Ok(StmtKind::Assign { target, op, value: self.expression()? }),
        }
    }

    /// The clauses that `parse` adds.
    fn clauses(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<Run<ClauseId>> {
        let floor = self.open_clauses.len();
        let parsed = parse(self);
        let first = self.ast.clauses.next_handle();
        self.ast.clauses.as_mut_vec().extend(self.open_clauses.drain(floor..));
        parsed.map(|()| self.ast.clauses.run_from(first))
    }

    fn clause(&mut self, values: Expr, is_default: bool) -> Result<()> {
        let body = self.block()?;
        self.open_clauses.push(Clause { values, is_default, body });
        Ok(())
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Result<StmtKind> {
        let clauses = self.clauses(|parser| {
            while parser.eat(Kind::If) {
                let condition = parser.expression()?;
                parser.clause(condition, false)?;
                if !parser.eat(Kind::Else) {
                    return Ok(());
                }
            }
            parser.clause(Expr::EMPTY, true)
        });
        clauses.map(StmtKind::If)
    }

    #[inline(never)]
    fn switch_statement(&mut self) -> Result<StmtKind> {
        self.advance();
        let (selector, body_attributes) = (self.expression()?, self.attributes()?);
        let clauses = self.clauses(|parser| {
            parser.expect(Kind::OpenBrace)?;
            loop {
                parser.switch_clause()?;
                if parser.eat(Kind::CloseBrace) {
                    return Ok(());
                }
            }
        })?;
        Ok(StmtKind::Switch { selector, body_attributes, clauses })
    }

    fn switch_clause(&mut self) -> Result<()> {
        let mut is_default = self.eat(Kind::Default);
        let values = match is_default {
            true => Expr::EMPTY,
            false if self.eat(Kind::Case) => {
                self.nodes(|parser| parser.case_selectors(&mut is_default))?
            }
            false => return Err(self.unexpected("`case` or `default`")),
        };
        self.eat(Kind::Colon);
        self.clause(values, is_default)
    }

    fn case_selectors(&mut self, is_default: &mut bool) -> Result<()> {
        loop {
            let span = self.token().span;
            if !self.eat(Kind::Default) {
                self.operand()?;
            } else if std::mem::replace(is_default, true) {
                self.reporter.error(
                    Code::DuplicateCase,
                    span,
                    "`default` appears twice in this `case`",
                );
            }
            if !self.eat(Kind::Comma)
                || matches!(self.token().kind, Kind::Colon | Kind::OpenBrace | Kind::At)
            {
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn loop_statement(&mut self) -> Result<StmtKind> {
        self.advance();
        let attributes = self.attributes()?;
        let (body, continuing) =
            self.scoped(|parser| parser.unscoped_block(attributes, Ending::Continuing))?;
        Ok(StmtKind::Loop { body, continuing })
    }

    #[inline(never)]
    fn while_statement(&mut self) -> Result<StmtKind> {
        self.advance();
        Ok(StmtKind::For {
            init: None,
            condition: self.expression()?,
            update: None,
            body: self.block()?,
        })
    }

    #[inline(never)]
    fn for_statement(&mut self) -> Result<StmtKind> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let init = self.header_statement(Kind::Semicolon, Self::declaration_or_update)?;
        let condition = self.expression_until(Kind::Semicolon)?;
        self.expect(Kind::Semicolon)?;
        let update = self.header_statement(Kind::CloseParen, Self::update)?;
        Ok(StmtKind::For { init, condition, update, body: self.block()? })
    }

    /// The optional statement before `end` in the header of a `for`.
    #[inline(never)]
    fn header_statement(
        &mut self,
        end: Kind,
        parse: fn(&mut Self) -> Result<StmtKind>,
    ) -> Result<Option<StmtId>> {
        if self.eat(end) {
            return Ok(None);
        }
        let start = self.token().span.start;
        let kind = parse(self)?;
        let stmt = self.finish(kind, Attributes::EMPTY, start);
        self.expect(end).map(|()| Some(stmt))
    }

    #[cold]
    fn misplaced(&mut self, message: &str) -> Reported {
        self.reporter.error(Code::MisplacedStatement, self.token().span, message)
    }
}
