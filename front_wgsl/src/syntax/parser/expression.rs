//! Expressions and types, written out in post-order.
//!
//! This is a shunting yard: operators and open brackets wait on a stack, and nothing recurses.

use xlate_ir::Span;

use super::Parser;
use super::operator::{Follower, Group, prefix};
use crate::limits;
use crate::report::{Reported, Result, over_limit};
use crate::syntax::ast::{Expr, Name, Node, NodeKind, Owner, Role};
use crate::syntax::symbols::Symbol;
use crate::syntax::token::{Kind, Token};

/// A construct that waits for an operand.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    group: Group,
    /// What it adds when it ends. A parenthesis adds nothing, and a list is counted then.
    node: NodeKind,
    /// Where the construct starts.
    start: u32,
    /// The position of an operator's token, or the number of a list's items that are finished.
    count: u32,
}

/// What the parser has after a step.
#[derive(Clone, Copy)]
enum State {
    NeedsOperand,
    /// An operand that starts at this offset.
    Operand(u32),
    Finished,
}

impl Parser<'_, '_> {
    /// The nodes that `parse` adds.
    #[inline(always)]
    pub(super) fn nodes<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Expr> {
        let first = self.ast.nodes.len();
        parse(self)?;
        Ok(Expr::new(first, self.ast.nodes.len()))
    }

    #[inline]
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nodes(Self::operand)
    }

    /// An expression, or none if the next token is `end`.
    pub(super) fn expression_until(&mut self, end: Kind) -> Result<Expr> {
        if self.at(end) { Ok(Expr::EMPTY) } else { self.expression() }
    }

    /// What an assignment or a call statement starts with.
    #[inline]
    pub(super) fn target(&mut self) -> Result<Expr> {
        self.nodes(|parser| parser.shunt(Group::TARGET).map(|()| parser.set_role(Role::Place)))
    }

    #[inline]
    pub(super) fn type_specifier(&mut self) -> Result<Expr> {
        self.nodes(Self::type_nodes)
    }

    #[inline(never)]
    fn type_nodes(&mut self) -> Result<()> {
        if !self.at(Kind::Name) {
            return Err(self.not_a_type());
        }
        let name = self.name()?;
        if self.at(Kind::OpenTemplate) || self.at(Kind::OpenParen) {
            self.check_not_local(name)?;
        }
        let node = match self.template_list()? {
            0 => NodeKind::Leaf(self.scopes.mention(name.symbol)),
            count => {
                let templates = self.template_count(count, name.span.start)?;
                NodeKind::Template { symbol: name.symbol, templates }
            }
        };
        self.push_node(node, Role::Any, name.span.start);
        Ok(())
    }

    /// The template list of a type specifier or a `var`, if one is next. Returns its length.
    #[inline(always)]
    pub(super) fn template_list(&mut self) -> Result<usize> {
        if !self.at(Kind::OpenTemplate) {
            return Ok(0);
        } else if self.simple_template_list() {
            return Ok(1);
        }
        self.advance();
        self.filled_list(Kind::CloseTemplate, "a template argument", |parser| {
            parser.operand().map(|()| parser.set_role(Role::Any))
        })
    }

    /// Takes the template list that is next if it is one name, as most are.
    #[inline(always)]
    fn simple_template_list(&mut self) -> bool {
        let Some(
            &[
                _,
                name @ Token { kind: Kind::Name, .. },
                Token { kind: Kind::CloseTemplate, span, .. },
                next,
            ],
        ) = self.tokens[self.position..].first_chunk()
        else {
            return false;
        };
        let kind = NodeKind::Leaf(self.scopes.mention(name.symbol()));
        let template_depth = self.template_depth + 1;
        self.ast.nodes.push(Node { kind, role: Role::Any, template_depth, span: name.span });
        (self.position, self.token, self.previous_end) = (self.position + 3, next, span.end);
        true
    }

    /// Adds the nodes of a whole expression.
    #[inline]
    pub(super) fn operand(&mut self) -> Result<()> {
        self.shunt(Group::WHOLE)
    }

    /// Adds the nodes of an expression, with `group` under all that waits.
    #[inline(never)]
    fn shunt(&mut self, group: Group) -> Result<()> {
        self.pending.clear();
        self.pending.push(Pending { group, node: NodeKind::Index, start: 0, count: 0 });
        (self.expression_depth, self.template_depth) = (0, 0);
        loop {
            let State::Operand(mut start) = self.before_operand()? else { continue };
            loop {
                match self.after_operand(start)? {
                    State::Operand(longer) => start = longer,
                    State::NeedsOperand => break,
                    State::Finished => return Ok(()),
                }
            }
        }
    }

    #[inline(always)]
    fn before_operand(&mut self) -> Result<State> {
        let token = self.token;
        let start = token.span.start;
        if !token.kind.is_leaf() {
            let (group, node) = match token.kind {
                Kind::OpenParen => (Group::PARENTHESIS, NodeKind::Index),
                kind => (Group::PREFIX, prefix(kind).ok_or_else(|| self.not_an_expression())?),
            };
            return self.open(group, node, start);
        }
        self.advance();
        let symbol = token.symbol();
        if !matches!(self.token.kind, Kind::OpenParen | Kind::OpenTemplate)
            || token.kind != Kind::Name
        {
            let slot = self.scopes.mention(symbol);
            return Ok(self.push_node(NodeKind::Leaf(slot), Role::Value, start));
        }
        self.check_not_local(Name { symbol, span: token.span })?;
        if self.at(Kind::OpenParen) {
            self.after_templates(symbol, 0, start)
        } else if self.simple_template_list() {
            self.after_templates(symbol, 1, start)
        } else {
            self.template_depth += 1;
            self.open(Group::TEMPLATE, NodeKind::Template { symbol, templates: 0 }, start)
        }
    }

    /// Notes a use of `name` as a function or a type generator.
    #[inline(always)]
    fn check_not_local(&mut self, name: Name) -> Result<()> {
        let slot = self.scopes.mention(name.symbol);
        match self.ast.owner(slot) {
            Owner::Local(local) => Err(self.local_is_not_callable(name, local)),
            Owner::Symbol(_) => Ok(()),
        }
    }

    /// Goes on after a name and its template list. It has that or a call's arguments.
    #[inline(always)]
    fn after_templates(&mut self, symbol: Symbol, templates: u8, start: u32) -> Result<State> {
        let mut node = NodeKind::Call { symbol, templates, arguments: 0 };
        if !self.at(Kind::OpenParen) {
            node = NodeKind::Template { symbol, templates };
        } else if self.peek(1).kind == Kind::CloseParen {
            self.advance();
            self.advance();
        } else {
            return self.open(Group::CALL, node, start);
        }
        Ok(self.push_node(node, Role::Value, start))
    }

    /// Takes the token that opens a construct.
    #[inline(always)]
    fn open(&mut self, group: Group, node: NodeKind, start: u32) -> Result<State> {
        if self.expression_depth == limits::EXPRESSION_DEPTH {
            let what = "the nesting of an expression";
            return Err(self.too_many(self.token.span, what, limits::EXPRESSION_DEPTH));
        }
        self.expression_depth += 1;
        Ok(self.wait(Pending { group, node, start, count: 0 }))
    }

    #[inline(always)]
    fn wait(&mut self, pending: Pending) -> State {
        self.pending.push(pending);
        if self.at(Kind::MinusMinus) {
            // In an expression `--` is two operators.
            self.token.kind = Kind::Minus;
            self.token.span.start += 1;
        } else {
            self.advance();
        }
        State::NeedsOperand
    }

    #[inline(always)]
    fn after_operand(&mut self, mut start: u32) -> Result<State> {
        if self.at(Kind::Dot) {
            self.set_role(Role::Place);
            self.advance();
            let name = self.name()?;
            return Ok(self.push_node(NodeKind::Member(name.symbol), Role::Value, start));
        } else if self.at(Kind::OpenBracket) {
            self.set_role(Role::Place);
            return self.open(Group::INDEX, NodeKind::Index, start);
        }
        let follower = Follower::of(self.token.kind);
        while let Some(top) = self.pending.pop_if(|top| follower.finishes.intersects(top.group)) {
            if let NodeKind::AddressOf = top.node {
                self.set_role(Role::Place);
            }
            self.expression_depth -= usize::from(top.group == Group::PREFIX);
            start = top.start;
            self.push_node(top.node, Role::Value, start);
        }
        let top = *self.pending.last().ok_or(Reported)?;
        if follower.nests_in.intersects(top.group) {
            Ok(self.infix_operator(follower, start))
        } else if (Group::WHOLE | Group::TARGET).intersects(top.group) {
            Ok(State::Finished)
        } else if follower.is_infix() {
            Err(self.needs_parentheses(self.tokens[top.count as usize].span))
        } else {
            self.end_of_operand(top)
        }
    }

    /// Takes an infix operator, whose left operand starts at `start`.
    #[inline(always)]
    fn infix_operator(&mut self, follower: &Follower, start: u32) -> State {
        let Follower { op, group, .. } = *follower;
        let mut node = NodeKind::Binary(op);
        if Group::LOGIC.intersects(group) {
            self.push_node(NodeKind::Guard(op), Role::Value, start);
            node = NodeKind::Logic(op);
        }
        self.wait(Pending { group, node, start, count: self.position as u32 })
    }

    /// Goes on with the bracket around the operand that has ended.
    #[inline(always)]
    fn end_of_operand(&mut self, bracket: Pending) -> Result<State> {
        let Pending { group, node, start, count } = bracket;
        let count = count as usize + 1;
        match node {
            NodeKind::Call { symbol, templates, .. } => {
                if self.continues_list(Kind::CloseParen)? {
                    return Ok(State::NeedsOperand);
                }
                let Ok(arguments) = count.try_into() else {
                    let what = "the number of arguments";
                    return Err(self.too_many(self.span_from(start), what, limits::ARGUMENTS));
                };
                let node = NodeKind::Call { symbol, templates, arguments };
                Ok(self.push_node(node, Role::Value, start))
            }
            NodeKind::Template { symbol, .. } => self.end_of_template(symbol, count, start),
            _ if group == Group::INDEX => {
                self.close(Kind::CloseBracket).map(|()| self.push_node(node, Role::Value, start))
            }
            _ => self.close(Kind::CloseParen).map(|()| State::Operand(start)),
        }
    }

    #[inline(always)]
    fn end_of_template(&mut self, symbol: Symbol, count: usize, start: u32) -> Result<State> {
        self.set_role(Role::Any);
        if self.continues_list(Kind::CloseTemplate)? {
            return Ok(State::NeedsOperand);
        }
        self.template_depth -= 1;
        let templates = self.template_count(count, start)?;
        self.after_templates(symbol, templates, start)
    }

    #[inline(always)]
    fn template_count(&mut self, count: usize, start: u32) -> Result<u8> {
        let what = "the number of template arguments";
        count.try_into().map_err(|_| self.too_many(self.span_from(start), what, u8::MAX.into()))
    }

    /// After an item of the innermost list: counts it if another follows, or else takes `close`.
    #[inline(always)]
    fn continues_list(&mut self, close: Kind) -> Result<bool> {
        let has_comma = self.eat(Kind::Comma);
        if self.at(close) {
            return self.close(close).map(|()| false);
        } else if !has_comma {
            return Err(self.unfinished_list(close));
        }
        if let Some(list) = self.pending.last_mut() {
            list.count += 1;
        }
        Ok(true)
    }

    #[inline(always)]
    fn close(&mut self, bracket: Kind) -> Result<()> {
        self.pending.pop();
        self.expression_depth -= 1;
        self.expect(bracket)
    }

    #[inline(always)]
    fn push_node(&mut self, kind: NodeKind, role: Role, start: u32) -> State {
        let (template_depth, span) = (self.template_depth, self.span_from(start));
        self.ast.nodes.as_mut_vec().push(Node { kind, role, template_depth, span });
        State::Operand(start)
    }

    /// Says what is wanted of the operand that has just ended.
    #[inline(always)]
    pub(super) fn set_role(&mut self, role: Role) {
        if let Some(node) = self.ast.nodes.as_mut_vec().last_mut() {
            node.role = role;
        }
    }

    #[cold]
    fn too_many(&mut self, span: Span, what: &str, limit: usize) -> Reported {
        self.reporter.report(over_limit(span, what, limit))
    }
}
