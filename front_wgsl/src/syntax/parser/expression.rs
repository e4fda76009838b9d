//! Expressions and types, written out in post-order.
//!
//! This is a shunting yard: operators and open brackets wait on a stack, and nothing recurses.

use xlate_ir::{Span, UnaryOp};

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
    /// What it adds when it ends. A list gets its count then. A parenthesis and the whole expression add
    /// nothing, and hold `Index` only to fill the place.
    node: NodeKind,
    /// Where the construct starts.
    start: u32,
    /// The position of an operator's token, or the number of a list's items that are finished.
    count: u32,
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
        self.push_node(node, Role::Any, self.span_from(name.span.start));
        Ok(())
    }

    /// The template list of a type specifier or a `var`, if one is next. Returns its length.
    #[inline(always)]
    pub(super) fn template_list(&mut self) -> Result<usize> {
        if self.at(Kind::OpenTemplate) { self.template_arguments() } else { Ok(0) }
    }

    fn template_arguments(&mut self) -> Result<usize> {
        if self.simple_template_list() {
            return Ok(1);
        }
        self.advance();
        self.filled_list(Kind::CloseTemplate, "a template argument", |parser| {
            parser.item().map(|()| parser.set_role(Role::Any))
        })
    }

    /// Takes the template list that is next if it is one name, as most are.
    #[inline(always)]
    fn simple_template_list(&mut self) -> bool {
        let Some(&[_, name, close]) = self.tokens[self.position..].first_chunk() else {
            return false;
        };
        if (name.kind, close.kind) != (Kind::Name, Kind::CloseTemplate) {
            return false;
        }
        let kind = NodeKind::Leaf(self.scopes.mention(name.symbol()));
        // A leaf is never evaluated, so its depth does not matter.
        self.push_node(kind, Role::Any, name.span);
        self.position += 3;
        true
    }

    /// Adds the nodes of a whole expression.
    #[inline]
    pub(super) fn operand(&mut self) -> Result<()> {
        self.shunt(Group::WHOLE)
    }

    /// The same in a list, where most expressions are one token.
    #[inline(always)]
    pub(super) fn item(&mut self) -> Result<()> {
        let token = self.token();
        if !token.kind.is_leaf()
            || !matches!(self.peek(1).kind, Kind::Comma | Kind::CloseParen | Kind::CloseTemplate)
        {
            return self.operand();
        }
        let leaf = NodeKind::Leaf(self.scopes.mention(token.symbol()));
        self.advance();
        self.push_node(leaf, Role::Value, token.span);
        Ok(())
    }

    /// Adds the nodes of an expression, with `group` under all that waits.
    #[inline(never)]
    fn shunt(&mut self, group: Group) -> Result<()> {
        self.pending.clear();
        self.pending.push(Pending { group, node: NodeKind::Index, start: 0, count: 0 });
        (self.expression_depth, self.template_depth) = (0, 0);
        'operands: loop {
            let Some(mut span) = self.before_operand()? else { continue };
            loop {
                let token = self.token();
                if token.kind == Kind::Dot {
                    span = self.member(span)?;
                    continue;
                } else if token.kind == Kind::OpenBracket {
                    self.set_role(Role::Place);
                    self.open(Group::INDEX, NodeKind::Index, span.start)?;
                    continue 'operands;
                }
                let follower = Follower::of(token.kind);
                let outer = self.finish_operators(follower, &mut span);
                if outer.intersects(follower.nests_in) {
                    self.infix_operator(follower, span)?;
                    continue 'operands;
                } else if outer.intersects(Group::WHOLE | Group::TARGET) {
                    return Ok(());
                }
                let Some(whole) = self.end_of_operand(follower)? else { continue 'operands };
                span = whole;
            }
        }
    }

    /// Takes an operand and gives its place, or else takes what opens one.
    #[inline(always)]
    fn before_operand(&mut self) -> Result<Option<Span>> {
        let token = self.token();
        if !token.kind.is_leaf() {
            return self.opener(token).map(|()| None);
        }
        self.advance();
        let (symbol, start, next) = (token.symbol(), token.span.start, self.token().kind);
        if next != Kind::OpenParen && next != Kind::OpenTemplate || token.kind != Kind::Name {
            let slot = self.scopes.mention(symbol);
            return Ok(Some(self.push_node(NodeKind::Leaf(slot), Role::Value, token.span)));
        }
        self.check_not_local(Name { symbol, span: token.span })?;
        if next == Kind::OpenTemplate && !self.simple_template_list() {
            self.template_depth += 1;
            let node = NodeKind::Template { symbol, templates: 0 };
            return self.open(Group::TEMPLATE, node, start).map(|()| None);
        }
        self.after_templates(symbol, (next == Kind::OpenTemplate).into(), start)
    }

    /// Takes a `(` or a prefix operator.
    #[inline(never)]
    fn opener(&mut self, token: Token) -> Result<()> {
        let start = token.span.start;
        if token.kind == Kind::OpenParen {
            return self.open(Group::PARENTHESIS, NodeKind::Index, start);
        }
        let node = prefix(token.kind).ok_or_else(|| self.not_an_expression())?;
        self.open(Group::PREFIX, node, start)?;
        self.second_minus(token)
    }

    /// In an expression `--` is two operators. Adds the second, if `token` is that and has been taken.
    #[inline(always)]
    fn second_minus(&mut self, token: Token) -> Result<()> {
        if token.kind != Kind::MinusMinus {
            return Ok(());
        }
        self.position -= 1;
        self.open(Group::PREFIX, NodeKind::Unary(UnaryOp::Negate), token.span.start + 1)
    }

    /// Takes the `.name` after the operand at `base`.
    #[inline(always)]
    fn member(&mut self, base: Span) -> Result<Span> {
        self.set_role(Role::Place);
        self.advance();
        let name = self.name()?;
        Ok(self.push_node(NodeKind::Member(name.symbol), Role::Value, base.to(name.span)))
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
    fn after_templates(
        &mut self,
        symbol: Symbol,
        templates: u8,
        start: u32,
    ) -> Result<Option<Span>> {
        let mut node = NodeKind::Call { symbol, templates, arguments: 0 };
        if !self.at(Kind::OpenParen) {
            node = NodeKind::Template { symbol, templates };
        } else if self.tokens[self.position + 1].kind == Kind::CloseParen {
            self.position += 2;
        } else {
            return self.open(Group::CALL, node, start).map(|()| None);
        }
        Ok(Some(self.push_node(node, Role::Value, self.span_from(start))))
    }

    /// Takes the token that opens a construct.
    #[inline(always)]
    fn open(&mut self, group: Group, node: NodeKind, start: u32) -> Result<()> {
        if self.expression_depth == limits::EXPRESSION_DEPTH {
            let what = "the nesting of an expression";
            return Err(self.too_many(self.token().span, what, limits::EXPRESSION_DEPTH));
        }
        self.expression_depth += 1;
        self.position += 1;
        self.pending.push(Pending { group, node, start, count: 0 });
        Ok(())
    }

    /// Adds the operations that end before `follower`, and widens `span` over them. Gives what is around.
    #[inline(always)]
    fn finish_operators(&mut self, follower: &Follower, span: &mut Span) -> Group {
        while let Some(top) = self.pending.last() {
            if !follower.finishes.intersects(top.group) {
                return top.group;
            }
            let Pending { group, node, start, .. } = *top;
            self.pending.pop();
            if let NodeKind::AddressOf = node {
                self.set_role(Role::Place);
            }
            self.expression_depth -= usize::from(group == Group::PREFIX);
            *span = self.push_node(node, Role::Value, Span { start, ..*span });
        }
        Group::WHOLE
    }

    /// Takes an infix operator, whose left operand is at `left`.
    #[inline(always)]
    fn infix_operator(&mut self, follower: &Follower, left: Span) -> Result<()> {
        let (Follower { op, group, .. }, count) = (*follower, self.position as u32);
        let (mut node, token) = (NodeKind::Binary(op), self.advance());
        if Group::LOGIC.intersects(group) {
            self.push_node(NodeKind::Guard(op), Role::Value, left);
            node = NodeKind::Logic(op);
        }
        self.pending.push(Pending { group, node, start: left.start, count });
        self.second_minus(token)
    }

    /// Goes on with the bracket around the operand that ends before `follower`. Gives the place of the
    /// whole if that ends too.
    #[inline(always)]
    fn end_of_operand(&mut self, follower: &Follower) -> Result<Option<Span>> {
        let Pending { group, node, start, count } = *self.pending.last().ok_or(Reported)?;
        let count = count as usize;
        let node = match node {
            _ if follower.is_infix() => return Err(self.needs_parentheses(self.tokens[count].span)),
            NodeKind::Call { symbol, templates, .. } => {
                if self.continues_list(Kind::CloseParen)? {
                    return Ok(None);
                }
                let Ok(arguments) = (count + 1).try_into() else {
                    let what = "the number of arguments";
                    return Err(self.too_many(self.span_from(start), what, limits::ARGUMENTS));
                };
                NodeKind::Call { symbol, templates, arguments }
            }
            NodeKind::Template { symbol, .. } => {
                return self.end_of_template(symbol, count + 1, start);
            }
            _ if group == Group::INDEX => self.close(Kind::CloseBracket).map(|()| node)?,
            _ => return self.close(Kind::CloseParen).map(|()| Some(self.span_from(start))),
        };
        Ok(Some(self.push_node(node, Role::Value, self.span_from(start))))
    }

    #[inline(never)]
    fn end_of_template(
        &mut self,
        symbol: Symbol,
        count: usize,
        start: u32,
    ) -> Result<Option<Span>> {
        self.set_role(Role::Any);
        if self.continues_list(Kind::CloseTemplate)? {
            return Ok(None);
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
    fn push_node(&mut self, kind: NodeKind, role: Role, span: Span) -> Span {
        self.ast.nodes.push(Node { kind, role, template_depth: self.template_depth, span });
        span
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
