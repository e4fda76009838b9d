//! Finds where to go on after a syntax error, so that later errors are reported too.

use super::Parser;
use crate::report::{Reported, Result};
use crate::syntax::token::Kind;

impl Parser<'_, '_> {
    /// Moves past the faulty statement that starts at token `first`. Fails if the block does not
    /// go on after it.
    #[cold]
    pub(super) fn skip_statement(&mut self, first: usize) -> Result<()> {
        self.is_broken = true;
        if self.skip(first) && !self.reporter.is_full() { Ok(()) } else { Err(Reported) }
    }

    /// Moves past the faulty declaration that starts at token `first`.
    #[cold]
    pub(super) fn skip_declaration(&mut self, first: usize) {
        self.ast.has_gaps = true;
        // Where its end is not found, the next declaration may have lost its attributes.
        self.is_broken = !self.skip(first);
        if self.position == first {
            self.advance();
        }
    }

    /// Finds the `;` or the `}` that ends what starts at token `first`, at or after the error.
    /// Returns false if it met a new declaration or the end of the file instead.
    fn skip(&mut self, first: usize) -> bool {
        let (error, mut depth) = (self.position, 0usize);
        let mut in_for_header = false;
        self.position = first;
        let is_do = self.text(self.token().span) == "do";
        loop {
            let is_past_error = self.position >= error;
            match self.token().kind {
                Kind::End => return false,
                Kind::Fn | Kind::Struct if is_past_error && self.position > first => return false,
                Kind::CloseBrace if depth == 0 && is_past_error => return true,
                Kind::CloseBrace => depth = depth.saturating_sub(1),
                Kind::OpenBrace => (depth, in_for_header) = (depth + 1, false),
                Kind::For => in_for_header = true,
                _ => {}
            }
            let is_end = matches!(self.advance().kind, Kind::Semicolon | Kind::CloseBrace);
            let goes_on = match self.token().kind {
                Kind::Else => true,
                Kind::While => is_do,
                // The `;` of `[T; N]`.
                _ => self.peek(1).kind == Kind::CloseBracket,
            };
            if is_end && is_past_error && depth == 0 && !in_for_header && !goes_on {
                return true;
            }
        }
    }
}
