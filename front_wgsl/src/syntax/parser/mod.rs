//! The parser. It recurses only into braces, whose depth is limited.
//!
//! After a syntax error it skips to the end of the statement or declaration and goes on.

mod attribute;
mod declaration;
mod errors;
mod expression;
mod foreign;
mod operator;
mod recovery;
mod scope;
mod statement;

use smallvec::SmallVec;
use xlate_ir::{Scratch, ScratchVec, Span};

use self::expression::Pending;
use self::scope::Scopes;
use super::ast::{Ast, Clause, Name};
use super::lexer::Lexed;
use super::token::{Kind, Token};
use crate::report::{Reporter, Result};

pub(super) fn parse<'a>(
    source: &'a str,
    lexed: Lexed<'a>,
    scratch: &'a Scratch,
    reporter: &mut Reporter,
) -> Ast<'a> {
    let Lexed { tokens, symbols } = lexed;
    let count = tokens.len();
    // Large shaders are mostly statements, so the other tables grow if they need to.
    let small = count.min(4096);
    let mut parser = Parser {
        tokens: &tokens,
        position: 0,
        scopes: Scopes::new(symbols.len(), scratch),
        ast: Ast {
            source,
            scratch,
            symbols,
            has_gaps: false,
            looks_ahead: false,
            directives: Vec::new(),
            decls: scratch.arena(small / 32 + 8),
            attributes: scratch.arena(small / 32 + 8),
            blocks: scratch.arena(small / 24),
            clauses: scratch.arena(small / 32),
            fields: scratch.arena(small / 16),
            locals: scratch.arena(small / 12),
            nodes: scratch.arena(count * 9 / 16),
            stmts: scratch.arena(count / 10 + small / 32),
            words: scratch.arena(8),
        },
        open_clauses: SmallVec::new(),
        pending: scratch.vec(16),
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
    tokens: &'r [Token],
    /// The index of the next token.
    position: usize,
    ast: Ast<'a>,
    scopes: Scopes<'a>,
    /// The clauses of the unfinished statements. They move to the tree when their statement ends, so that
    /// siblings lie together there.
    open_clauses: SmallVec<[Clause; 8]>,
    /// The operators and open brackets of the current expression.
    pending: ScratchVec<'a, Pending>,
    /// How many of those are brackets or prefix operators.
    expression_depth: usize,
    /// How many of those are template lists.
    template_depth: u16,
    /// Whether an error has made the parser skip part of the current declaration.
    is_broken: bool,
    /// The reserved words that have been reported.
    reserved_words: Vec<&'a str>,
    reporter: &'r mut Reporter,
}

impl Parser<'_, '_> {
    /// The next token.
    #[inline(always)]
    fn token(&self) -> Token {
        self.tokens[self.position]
    }

    /// The last token taken, or else the first.
    #[inline(always)]
    fn previous(&self) -> Token {
        self.tokens[self.position.saturating_sub(1)]
    }

    /// Takes the next token. The end of the file is never used up.
    #[inline(always)]
    fn advance(&mut self) -> Token {
        let taken = self.token();
        self.position += usize::from(taken.kind != Kind::End);
        taken
    }

    /// The token `distance` after the next.
    fn peek(&self, distance: usize) -> Token {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.token().kind == kind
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
        let token = self.token();
        self.expect(Kind::Name)?;
        Ok(Name { symbol: token.symbol(), span: token.span })
    }

    /// From `start` to the end of the last token taken.
    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.previous().span.end)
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
