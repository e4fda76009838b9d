//! Turns text into tokens in one pass.
//!
//! The text is cut into pieces by vector instructions, and each piece is looked up among the symbols so
//! far. Only a spelling that is new, or a piece that is not one token, is read byte by byte.
//!
//! Afterwards the tokens end with [`Kind::End`], and each [`Kind::Invalid`] has been reported.

mod number;
mod scan;
mod templates;

use std::hint::cold_path;

use fearless_simd::{Level, Simd, dispatch};
use xlate_ir::spelling::Key;
use xlate_ir::{Diagnostic, Literal, Scratch, Span};

use self::scan::{Class, Pieces, WINDOW};
use self::templates::Templates;
use super::symbols::Symbols;
use super::token::{Kind, Token};
use crate::report::Reporter;
use crate::{Code, habits};

/// The most tokens that get room before the text has shown how dense it is.
const FIRST_TOKENS: usize = 1 << 12;

/// The bytes that the keys in a window are read from.
const TAIL: usize = WINDOW + Key::BYTES;

/// What the lexer hands to the parser.
pub(super) struct Lexed<'a> {
    pub tokens: Vec<Token>,
    pub symbols: Symbols<'a>,
}

#[inline(never)]
pub(super) fn lex<'a>(source: &'a str, scratch: &'a Scratch, reporter: &mut Reporter) -> Lexed<'a> {
    let mut lexer = Lexer {
        source,
        tail: tail_of(source.as_bytes()),
        tokens: Vec::with_capacity(FIRST_TOKENS.min(source.len() / 3 + 8)),
        symbols: Symbols::with_capacity(source.len().isqrt() * 7 / 4, scratch),
        templates: Templates::default(),
        level: Level::new(),
        reporter,
    };
    let mut window = Window::at(0);
    while let Some((at, length)) =
        dispatch!(lexer.level, simd => lexer.known_pieces(simd, &mut window))
    {
        let end = lexer.piece(at, length);
        if end != at + length || length == 0 {
            window = Window::at(end);
        }
    }
    let Lexer { mut tokens, symbols, mut templates, .. } = lexer;
    templates.discover(&mut tokens);
    let end = tokens.last().map_or(source.len(), |last| last.span.end as usize);
    tokens.push(Token { kind: Kind::End, index: 0, span: span(end, 0) });
    Lexed { tokens, symbols }
}

/// Each method takes the offset of what it reads, and returns the offset after it.
struct Lexer<'a, 'r> {
    source: &'a str,
    /// The end of the source, and then as many blanks.
    tail: [u8; 2 * TAIL],
    tokens: Vec<Token>,
    symbols: Symbols<'a>,
    templates: Templates,
    /// The vector instructions that the machine has.
    level: Level,
    reporter: &'r mut Reporter,
}

/// The pieces that are left of the [`WINDOW`] bytes from `start` on.
#[derive(Clone, Copy)]
struct Window {
    start: usize,
    pieces: Pieces,
}

impl Window {
    /// One that is used up, and after which the text goes on at `start`.
    fn at(start: usize) -> Self {
        Self { start, pieces: Pieces::NONE }
    }
}

impl Lexer<'_, '_> {
    /// Takes pieces up to the first that is not found at a glance, and gives its offset and its length.
    /// That is zero if no window holds it. Nothing is called, so that the state stays in registers.
    #[inline(always)]
    fn known_pieces(&mut self, simd: impl Simd, window: &mut Window) -> Option<(usize, usize)> {
        let (tokens, glance) = (&mut self.tokens, self.symbols.glance());
        let (Window { mut start, mut pieces }, mut is_new) = (*window, false);
        loop {
            let rest = self.source.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
            let text: &[u8; TAIL] = rest.first_chunk().unwrap_or_else(|| {
                self.tail[TAIL - rest.len()..].first_chunk().expect("it is longer")
            });
            if is_new {
                pieces = Pieces::new(simd, text.first_chunk().expect("it is longer"));
            }
            while let Some((offset, length)) = pieces.next() {
                let head = text[offset..].first_chunk().expect("it is longer");
                if length < Key::BYTES
                    && let Some((kind, index)) = glance(Key::short(head, length))
                    && tokens.len() != tokens.capacity()
                {
                    tokens.push(Token { kind, index, span: span(start + offset, length) });
                } else {
                    cold_path();
                    *window = Window { start, pieces };
                    return Some((start + offset, length));
                }
            }
            if is_new && pieces.rest() == 0 {
                return Some((start, 0));
            }
            (start, is_new) = (start + pieces.rest(), true);
        }
    }

    /// The first token of the piece of `length` bytes, or a comment.
    #[inline(always)]
    fn piece(&mut self, at: usize, length: usize) -> usize {
        let rest = &self.source.as_bytes()[at..];
        let symbol = match self.symbols.find(rest, length) {
            Ok(symbol) => symbol,
            Err(_) if length == 0 => return self.token(at),
            Err(place) if place.is_ascii() && rest[0].is_ascii_alphabetic() => {
                self.symbols.insert(place, &self.source[at..at + length], None)
            }
            Err(place)
                if rest[0].is_ascii_digit()
                    && let (read, Ok(value)) = number::read(rest)
                    && read == length =>
            {
                self.symbols.insert(place, &self.source[at..at + length], Some(value))
            }
            Err(_) => return self.token(at),
        };
        self.push(symbol, at, length)
    }

    /// Any token, or a comment.
    #[inline(never)]
    fn token(&mut self, at: usize) -> usize {
        match *self.rest(at) {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(at),
            [b'/', b'/', ..] => dispatch!(self.level, simd => self.line_comments(simd, at)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.word(at),
            [b'/', b'*', ..] => self.block_comment(at),
            [b'>', b'>' | b'=', ..] => self.long_greater(at),
            _ => self.sign(at),
        }
    }

    #[inline(always)]
    fn rest(&self, at: usize) -> &[u8] {
        &self.source.as_bytes()[at..]
    }

    #[inline(always)]
    fn push(&mut self, (kind, index): (Kind, u32), at: usize, length: usize) -> usize {
        if self.tokens.len() == self.tokens.capacity() {
            self.make_room(at);
        }
        self.tokens.push(Token { kind, index, span: span(at, length) });
        at + length
    }

    /// Makes room for the tokens from `at` on, if the rest of the text is a little denser than that before.
    #[cold]
    fn make_room(&mut self, at: usize) {
        let (count, rest) = (self.tokens.len() as u64, (self.source.len() - at) as u64);
        let expected = (count * rest / at.max(1) as u64).min(rest / 3);
        self.tokens.reserve_exact((expected + (expected + count) / 8) as usize);
    }

    fn invalid(&mut self, at: usize, length: usize) -> usize {
        self.push((Kind::Invalid, 0), at, length)
    }

    /// The name or the keyword of `length` bytes, or the number that has a `value`.
    #[inline(never)]
    fn spelt(&mut self, at: usize, length: usize, value: Option<Literal>) -> usize {
        let (source, text) = (self.source.as_bytes(), &self.source[at..at + length]);
        let symbol = self.symbols.find(&source[at..], length).unwrap_or_else(|place| {
            if text.starts_with("__") {
                let message = "a name cannot start with two underscores";
                self.reporter.error(Code::ReservedName, span(at, length), message);
            }
            self.symbols.insert(place, text, value)
        });
        self.push(symbol, at, length)
    }

    /// A word of any length, in any script.
    fn word(&mut self, at: usize) -> usize {
        let mut length = dispatch!(self.level, simd => Class::Word.run_length(simd, self.rest(at)));
        if let [0x80..=0xff, ..] = self.rest(at + length) {
            length += identifier_length(&self.source[at + length..]);
        }
        self.spelt(at, length, None)
    }

    #[inline(always)]
    fn number(&mut self, at: usize) -> usize {
        match number::read(self.rest(at)) {
            (length, Ok(literal)) => self.spelt(at, length, Some(literal)),
            (length, Err(fault)) => {
                self.reporter.report(fault.diagnostic(span(at, length)));
                self.invalid(at, length)
            }
        }
    }

    /// The longest sign here.
    #[cold]
    fn sign(&mut self, at: usize) -> usize {
        let rest = &self.source.as_bytes()[at..];
        let most = rest.iter().take("<<=".len()).take_while(|it| it.is_ascii_punctuation()).count();
        let find = |length| Some((self.symbols.find(rest, length).ok()?, length));
        match (1..=most).rev().find_map(find) {
            Some((symbol, length)) => self.push(symbol, at, length),
            None => self.rare_character(at),
        }
    }

    /// `>>`, `>=` or `>>=`, unless the `>` closes a template list. As that varies, they are no symbols.
    #[inline(never)]
    fn long_greater(&mut self, at: usize) -> usize {
        let closes = self.templates.closes(&mut self.tokens);
        let (kind, length) = match self.rest(at) {
            _ if closes => (Kind::Greater, 1),
            [_, b'>', b'=', ..] => (Kind::ShiftRightEqual, 3),
            [_, b'>', ..] => (Kind::ShiftRight, 2),
            _ => (Kind::GreaterEqual, 2),
        };
        self.push((kind, 0), at, length)
    }

    /// A line comment and those right after it.
    #[inline(always)]
    fn line_comments(&self, simd: impl Simd, mut at: usize) -> usize {
        while self.rest(at).starts_with(b"//") {
            at = self.line_comment(simd, at);
            at += Class::Blank.run_length(simd, self.rest(at));
        }
        at
    }

    #[inline(always)]
    fn line_comment(&self, simd: impl Simd, mut at: usize) -> usize {
        loop {
            at += Class::Plain.run_length(simd, self.rest(at));
            match self.rest(at) {
                // A null character is an error even here, and the main loop reports it.
                [] | [0 | b'\n'..=b'\r', ..] | [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => {
                    return at;
                }
                _ => at += 1,
            }
        }
    }

    #[inline(never)]
    fn block_comment(&mut self, start: usize) -> usize {
        let (mut at, mut depth) = (start + 2, 1usize);
        while let Some(skipped) = memchr::memchr3(b'*', b'/', 0, self.rest(at)) {
            at += skipped;
            match self.rest(at) {
                [b'*', b'/', ..] if depth == 1 => return at + 2,
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
                [0, ..] => at = self.rare_character(at),
                _ => at += 1,
            }
        }
        let error = Diagnostic::error(Code::UnclosedComment, "this comment is never closed");
        self.reporter.report(
            error.at(span(start, 2)).help("block comments nest: each `/*` needs its own `*/`"),
        );
        self.invalid(start, self.source.len() - start)
    }

    /// Anything but the ASCII that WGSL uses.
    #[cold]
    fn rare_character(&mut self, at: usize) -> usize {
        let character = self.source[at..].chars().next().unwrap_or_default();
        let length = character.len_utf8();
        match character {
            '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}' => at + length,
            _ if unicode_ident::is_xid_start(character) => self.word(at),
            _ if self.reporter.is_full() => self.source.len(),
            '#' => {
                let end = dispatch!(self.level, simd => self.line_comment(simd, at));
                let error = Diagnostic::error(Code::ForeignSyntax, "WGSL has no preprocessor");
                let help = habits::directive(&self.source[at + 1..end]);
                self.reporter.report(error.at(span(at, end - at)).help(help));
                end
            }
            '"' | '\'' if let Some(length) = quoted_length(self.rest(at)) => {
                self.reporter.error(Code::ForeignSyntax, span(at, length), "WGSL has no strings");
                self.invalid(at, length)
            }
            _ => {
                self.reporter.error(
                    Code::InvalidCharacter,
                    span(at, length),
                    invalid_character(character),
                );
                self.invalid(at, length)
            }
        }
    }
}

#[inline(always)]
fn span(at: usize, length: usize) -> Span {
    Span::new(at as u32, (at + length) as u32)
}

fn tail_of(text: &[u8]) -> [u8; 2 * TAIL] {
    let (mut tail, length) = ([b' '; _], text.len().min(TAIL));
    tail[TAIL - length..TAIL].copy_from_slice(&text[text.len() - length..]);
    tail
}

/// The length of the identifier that goes on at the start of `text`.
#[cold]
fn identifier_length(text: &str) -> usize {
    text.find(|next| !unicode_ident::is_xid_continue(next)).unwrap_or(text.len())
}

/// The length of `text` up to the quote that closes its first byte, if that is on the same line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let end = 1 + memchr::memchr2(text[0], b'\n', &text[1..])?;
    (text[end] == text[0]).then_some(end + 1)
}

fn invalid_character(character: char) -> String {
    match character {
        '\0' => "WGSL text cannot hold a null character".into(),
        '\u{feff}' => "WGSL text cannot hold a byte order mark".into(),
        _ if character.is_ascii_graphic() => format!("`{character}` is not part of WGSL"),
        _ => format!("the character U+{:04X} is not part of WGSL", u32::from(character)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::vocabulary::{COMMON, Sense, is_predeclared};

    #[test]
    fn a_common_spelling_means_what_it_would_if_it_were_new() {
        for &(text, sense) in COMMON {
            match (sense, number::read(text.as_bytes())) {
                (Sense::Number(value), (length, read)) => {
                    assert_eq!((length, read.ok()), (text.len(), Some(value)), "{text}");
                }
                (Sense::Word(meaning), _) => {
                    assert_eq!(meaning.is_some(), is_predeclared(text), "{text}")
                }
            }
        }
    }
}
