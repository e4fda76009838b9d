//! Cuts the text into tokens, and steps through them.

use std::str::FromStr;

use super::{Code, Parsed};
use crate::text::words::is_name_char;
use crate::{Diagnostic, Span};

/// A word (with its sigil, if it has one), a mark, or the end of a line.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The text of the token that ends a line.
pub const LINE_END: &str = "\n";

impl Token<'_> {
    #[cold]
    pub fn unexpected(self, wanted: &str) -> Diagnostic {
        let found = match self.text {
            "" => "the end of the text".to_owned(),
            LINE_END => "the end of the line".to_owned(),
            text => format!("`{text}`"),
        };
        Diagnostic::error(Code::Syntax, format!("expected {wanted}, found {found}")).at(self.span)
    }
}

/// A position in the text. Blank lines and comments give no token, and the last line has an end.
#[derive(Clone)]
pub struct Tokens<'a> {
    source: &'a str,
    next: Token<'a>,
    previous: Span,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let start = Token { text: LINE_END, span: Span::NONE };
        let mut tokens = Self { source, next: start, previous: Span::NONE };
        tokens.advance();
        tokens
    }

    /// The next token's text, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        self.next.text
    }

    pub fn advance(&mut self) -> Token<'a> {
        let taken = self.next;
        let at_line_start = matches!(taken.text, LINE_END | "");
        let rest = skip_blanks(&self.source[taken.span.end as usize..], at_line_start);
        let start = (self.source.len() - rest.len()) as u32;
        self.previous = taken.span;
        self.next = if rest.is_empty() {
            // The end has no bytes of its own, so an error there points at the last character.
            let last = self.source.char_indices().next_back().map_or(0, |(at, _)| at as u32);
            Token { text: if at_line_start { "" } else { LINE_END }, span: Span::new(last, start) }
        } else {
            let text = &rest[..token_len(rest)];
            let span = Span::new(start, start + text.len() as u32);
            Token { text: if text.starts_with(is_line_end) { LINE_END } else { text }, span }
        };
        taken
    }

    /// Where the next token is.
    pub fn here(&self) -> Span {
        self.next.span
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        match text {
            _ if self.eat(text) => Ok(()),
            LINE_END => Err(self.next.unexpected("the end of the line")),
            _ => Err(self.next.unexpected(&format!("`{text}`"))),
        }
    }

    /// Takes a token that `read` understands.
    pub fn read<T>(&mut self, wanted: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let token = self.advance();
        read(token.text).ok_or_else(|| token.unexpected(wanted))
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a number in range", |text| text.parse().ok())
    }

    /// Takes a label that starts with `sigil`, which may be empty.
    pub fn label(&mut self, sigil: &str) -> Parsed<Token<'a>> {
        let token = self.advance();
        match token.text.strip_prefix(sigil) {
            Some(name) if name.starts_with(is_name_char) => Ok(token),
            _ => Err(token.unexpected(&format!("`{sigil}name`"))),
        }
    }

    /// Takes `(`, what `read` takes, and `)`.
    pub fn argument<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let argument = read(self)?;
        self.expect(")")?;
        Ok(argument)
    }

    /// Takes a list in square brackets, if there is one. `read` takes what follows each name,
    /// and says whether it knows the name.
    pub fn attributes(
        &mut self,
        mut read: impl FnMut(&mut Self, &str) -> Parsed<bool>,
    ) -> Parsed<()> {
        if !self.eat("[") {
            return Ok(());
        }
        while !self.eat("]") {
            let name = self.advance();
            if !read(self, name.text)? {
                return Err(name.unexpected("an attribute of this declaration or `]`"));
            }
        }
        Ok(())
    }
}

fn skip_blanks(mut rest: &str, line_ends_too: bool) -> &str {
    loop {
        rest =
            rest.trim_start_matches(|c| matches!(c, ' ' | '\t') || line_ends_too && is_line_end(c));
        if !rest.starts_with("//") {
            return rest;
        }
        rest = rest.trim_start_matches(|c| !is_line_end(c));
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

fn token_len(rest: &str) -> usize {
    if rest.starts_with("->") {
        return 2;
    }
    let sigil = usize::from(rest.starts_with(['%', '@', '$', '#']));
    let in_word = |c| is_name_char(c) || matches!(c, '.' | '-' | '+');
    (rest.len() - rest[sigil..].trim_start_matches(in_word).len()).max(rest.ceil_char_boundary(1))
}
