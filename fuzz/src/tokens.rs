//! Splits any of the languages roughly into tokens, and finds the phrases that they make.

use std::ops::Range;

/// A text, and where each of its tokens lies.
pub struct Tokens<'a> {
    pub text: &'a str,
    pub ranges: Vec<Range<usize>>,
}

/// A run of tokens whose brackets balance.
#[derive(Clone, Copy, PartialEq)]
pub enum Phrase {
    /// An operand, an argument or a type.
    Expression,
    /// A statement or a declaration, with its terminator.
    Statement,
    /// The same in the IR, where the end of a line is the terminator.
    Line,
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || "_%$#".contains(first))
}

impl<'a> Tokens<'a> {
    /// A token is a word, a run of one operator's characters, a line's end, or any other character.
    pub fn new(text: &'a str) -> Self {
        let is_operator = |it: char| "=&|+-!:".contains(it);
        let (mut ranges, mut characters) = (Vec::new(), text.char_indices().peekable());
        while let Some((start, first)) = characters.next() {
            let (starts_word, is_number) = (is_word(&text[start..]), first.is_ascii_digit());
            let continues = |&(_, next): &(usize, char)| match starts_word {
                true => next.is_alphanumeric() || next == '_' || is_number && next == '.',
                false => is_operator(first) && is_operator(next),
            };
            while characters.next_if(continues).is_some() {}
            if first != ' ' {
                ranges.push(start..characters.peek().map_or(text.len(), |&(end, _)| end));
            }
        }
        Self { text, ranges }
    }

    /// The token at a position, or nothing past either end.
    pub fn get(&self, at: usize) -> &'a str {
        self.ranges.get(at).map_or("", |range| &self.text[range.clone()])
    }

    /// The tokens on either side of one, where words all count as alike.
    pub fn context(&self, at: usize) -> [&'a str; 2] {
        [at.wrapping_sub(1), at + 1]
            .map(|at| self.get(at))
            .map(|it| if is_word(it) { "" } else { it })
    }

    /// The bytes of the first such phrase that starts after the token at `from`.
    pub fn phrase(&self, phrase: Phrase, from: usize) -> Option<Range<usize>> {
        let openers: &[&str] = match phrase {
            Phrase::Expression => &["(", "[", ",", "=", "+=", ":", "->", "return", "if", "*", "+"],
            Phrase::Statement => &[";", "{", "}"],
            Phrase::Line => &["\n"],
        };
        let first = (from..self.ranges.len()).find(|&at| openers.contains(&self.get(at)))? + 1;
        let (start, mut depth) = (self.ranges.get(first)?.start, 0);
        for at in first..self.ranges.len() {
            match (phrase, self.get(at), depth) {
                (Phrase::Expression, "," | ";" | "{" | "=" | "\n", 0) | (_, ")" | "]" | "}", 0) => {
                    return Some(start..self.ranges[at].start);
                }
                (Phrase::Statement, ";", 0) | (Phrase::Line, "\n", 0) => {
                    return Some(start..self.ranges[at].end);
                }
                (Phrase::Statement, "}", 1) if self.get(at + 1) != "else" => {
                    return Some(start..self.ranges[at].end);
                }
                (_, "(" | "[" | "{", _) => depth += 1,
                (_, ")" | "]" | "}", _) => depth -= 1,
                _ => {}
            }
        }
        None
    }
}
