//! The parser. It recurses only into braces, whose depth is limited.
//!
//! After a syntax error it skips to the end of the statement or declaration and goes on.

mod attribute;
mod declaration;
mod errors;
mod expression;
mod foreign;
mod operator;
mod scope;
mod statement;

use xlate_ir::{Arena, Span};

use self::expression::Pending;
use self::scope::Scopes;
use super::ast::{Ast, Clause, Name, Stmt};
use super::lexer::Lexed;
use super::token::{Kind, Token};
use crate::report::{Reporter, Result};

pub(super) fn parse<'a>(source: &'a str, lexed: Lexed<'a>, reporter: &mut Reporter) -> Ast<'a> {
    let Lexed { tokens, symbols } = lexed;
    let count = tokens.len();
    let mut parser = Parser {
        token: tokens[0],
        tokens,
        position: 0,
        previous_end: 0,
        scopes: Scopes::new(symbols.len()),
        ast: Ast {
            source,
            symbols,
            has_gaps: false,
            looks_ahead: false,
            directives: Vec::new(),
            decls: Arena::with_capacity(count / 32 + 8),
            attributes: Arena::with_capacity(count / 32 + 8),
            blocks: Arena::with_capacity(count / 24),
            clauses: Arena::with_capacity(count / 32),
            fields: Arena::with_capacity(count / 16),
            locals: Arena::with_capacity(count / 12),
            nodes: Arena::with_capacity(count * 2 / 3),
            stmts: Arena::with_capacity(count / 8),
            words: Arena::default(),
        },
        open_stmts: Vec::with_capacity(64),
        open_clauses: Vec::new(),
        pending: Vec::with_capacity(16),
        expression_depth: 0,
        template_depth: 0,
        is_broken: false,
        reserved_words: Vec::new(),
        reporter,
    };
    parser.module();
    parser.ast
}

struct Parser<'a, 'r> {
    tokens: Vec<Token>,
    /// The index of `token`.
    position: usize,
    /// The next token.
    token: Token,
    previous_end: u32,
    ast: Ast<'a>,
    scopes: Scopes,
    /// The children of the unfinished blocks and statements. They move to the tree when their
    /// parent ends, so that siblings lie together there.
    open_stmts: Vec<Stmt>,
    open_clauses: Vec<Clause>,
    pending: Vec<Pending>,
    expression_depth: usize,
    template_depth: u16,
    /// Whether an error has made the parser skip part of the current declaration.
    is_broken: bool,
    /// The reserved words that have been reported.
    reserved_words: Vec<&'a str>,
    reporter: &'r mut Reporter,
}

impl Parser<'_, '_> {
    /// Takes the next token. The end of the file is never used up.
    #[inline(always)]
    fn advance(&mut self) -> Token {
        let taken = self.token;
        self.previous_end = taken.span.end;
        if let Some(&next) = self.tokens.get(self.position + 1) {
            (self.position, self.token) = (self.position + 1, next);
        }
        taken
    }

    fn seek(&mut self, position: usize) {
        (self.position, self.token) = (position, self.tokens[position]);
    }

    /// The token `distance` after the next.
    fn peek(&self, distance: usize) -> Token {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(kind)) }
    }

    /// Takes the `;` that ends a statement or a declaration.
    #[inline(always)]
    fn semicolon(&mut self) -> Result<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[inline(always)]
    fn name(&mut self) -> Result<Name> {
        let token = self.token;
        self.expect(Kind::Name)?;
        Ok(Name { symbol: token.symbol(), span: token.span })
    }

    /// From `start` to the end of the last token taken.
    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.previous_end)
    }

    /// Items with commas between them and perhaps after them, then `close`. Returns their number.
    #[inline]
    fn list(
        &mut self,
        close: Kind,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<usize> {
        let mut count = 0;
        while !self.eat(close) {
            item(self)?;
            count += 1;
            if !self.eat(Kind::Comma) && !self.at(close) {
                return Err(self.unfinished_list(close));
            }
        }
        Ok(count)
    }

    /// A [`list`](Self::list) of at least one `what`.
    #[inline]
    fn filled_list(
        &mut self,
        close: Kind,
        what: &str,
        item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<usize> {
        if self.at(close) {
            return Err(self.unexpected(what));
        }
        self.list(close, item)
    }
}
