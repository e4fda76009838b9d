//! The tokens of a file together with its text, read by index.

use std::ops::Range;
use std::sync::Arc;

use xlate_ir::{Diagnostic, Scratch, Span};

use super::Result;
use crate::report::{Reporter, source_too_large};
use crate::syntax::lexer::{Lexed, lex};
use crate::syntax::symbols::Symbol;
use crate::syntax::token::{Kind, Token};
use crate::{Code, limits};

/// The tokens of a `::`, which to WGSL's lexer is two colons.
pub const SEPARATOR: usize = 2;

pub struct Tokens {
    pub source: Arc<str>,
    /// Once braces are paired, the `index` of a `{` is the position of its `}`.
    list: Vec<Token>,
    pub symbol_count: usize,
}

impl Tokens {
    /// The tokens of `source`, and the errors that spoil all of it.
    pub fn new(source: Arc<str>) -> (Self, Vec<Diagnostic>) {
        let (mut reporter, fits) = (Reporter::default(), source.len() <= limits::SOURCE_BYTES);
        if !fits {
            reporter.report(source_too_large());
        }
        let scratch = Scratch::new(0);
        let Lexed { tokens: list, symbols } =
            lex(if fits { &source } else { "" }, &scratch, &mut reporter);
        let (symbol_count, is_complete) = (symbols.len(), !reporter.is_full());
        drop(symbols);
        let mut errors = reporter.finish();
        // A literal of some extension may stand under a condition. If it is linked, it is lexed again.
        errors.retain(|error| !is_complete || error.code != <&str>::from(Code::InvalidLiteral));
        (Self { source, list, symbol_count }, errors)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Everything past the end is the end.
    #[inline]
    fn get(&self, at: usize) -> &Token {
        &self.list[at.min(self.list.len() - 1)]
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::End, |token| token.kind)
    }

    #[inline]
    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.kind(at) == kind
    }

    #[inline]
    pub fn span(&self, at: usize) -> Span {
        self.get(at).span
    }

    #[inline]
    pub fn span_of(&self, tokens: Range<usize>) -> Span {
        self.span(tokens.start).to(self.span(tokens.end - 1))
    }

    #[inline]
    pub fn text(&self, at: usize) -> &str {
        &self.source[self.span(at).range()]
    }

    /// The symbol of a word.
    #[inline]
    pub fn symbol(&self, at: usize) -> Symbol {
        self.list[at].symbol()
    }

    /// The position after the `}` of the `{` at `open`.
    pub fn block_end(&self, open: usize) -> usize {
        self.list[open].index as usize + 1
    }

    pub fn pair_braces(&mut self) -> Result<()> {
        let mut open = Vec::new();
        for at in 0..self.list.len() {
            match self.list[at].kind {
                Kind::OpenBrace => open.push(at),
                Kind::CloseBrace => match open.pop() {
                    Some(first) => self.list[first].index = at as u32,
                    None => return Err(self.expected("a declaration", at)),
                },
                _ => {}
            }
        }
        open.pop().map_or(Ok(()), |brace| {
            Err(self.expected("`}`", self.len()).note(self.span(brace), "this brace is not closed"))
        })
    }

    /// Whether `::` starts here.
    #[inline]
    pub fn is_separator(&self, at: usize) -> bool {
        self.is(at, Kind::Colon)
            && self.is(at + 1, Kind::Colon)
            && self.span(at).end == self.span(at + 1).start
    }

    /// Whether it is a name. WGSL's reserved words may name modules, except those that WESL has taken up.
    #[inline]
    pub fn is_identifier(&self, at: usize) -> bool {
        match self.kind(at) {
            Kind::Reserved => {
                !matches!(self.text(at), "as" | "import" | "package" | "public" | "self" | "super")
            }
            kind => kind == Kind::Name,
        }
    }

    pub fn identifier(&self, at: usize) -> Result<usize> {
        if self.is_identifier(at) { Ok(at) } else { Err(self.expected("a name", at)) }
    }

    /// Whether `@if`, `@elif` or `@else` starts at this `@`.
    pub fn is_condition(&self, at: usize) -> bool {
        matches!(self.kind(at + 1), Kind::If | Kind::Else) || self.text(at + 1) == "elif"
    }

    /// Whether it is the `public` or `private` of a declaration, or the `public` of an import.
    pub fn is_visibility(&self, at: usize) -> bool {
        match self.kind(at + 1) {
            Kind::Alias | Kind::Const | Kind::Fn | Kind::Override | Kind::Struct | Kind::Var => {
                matches!(self.text(at), "public" | "private")
            }
            Kind::Reserved => self.text(at) == "public" && self.text(at + 1) == "import",
            _ => false,
        }
    }

    #[cold]
    pub fn expected(&self, wanted: &str, at: usize) -> Diagnostic {
        let found = match self.kind(at) {
            Kind::End => Kind::End.description().into(),
            _ => format!("`{}`", self.text(at)),
        };
        Diagnostic::error(Code::UnexpectedToken, format!("expected {wanted}, found {found}"))
            .at(self.span(at))
    }
}
