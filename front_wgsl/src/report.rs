//! Collects the diagnostics of one run, up to a limit.

use xlate_ir::{Diagnostic, Span};

use crate::{Code, limits};

/// Proof that an error has been reported. Whatever depends on the faulty code fails with it in
/// silence, so one mistake gives one message.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

/// A result whose error is already in the [`Reporter`].
pub(crate) type Result<T> = std::result::Result<T, Reported>;

/// The diagnostics so far.
#[derive(Default)]
pub(crate) struct Reporter {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl Reporter {
    /// Records an error or a warning.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.is_full() {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    /// Records an error that has only a message and a place.
    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(code, message).at(span))
    }

    /// Whether the source is rejected.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that looking for them is pointless.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::ERRORS
    }

    /// The diagnostics, in source order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics
            .sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|place| place.span.start));
        self.diagnostics
    }
}

/// The error for going past one of the [`limits`].
#[cold]
pub(crate) fn over_limit(span: Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("{what} exceeds the limit of {limit}")).at(span)
}

/// The error for a text past [`limits::SOURCE_BYTES`].
#[cold]
pub(crate) fn source_too_large() -> Diagnostic {
    over_limit(Span::new(0, 1), "the size of the source in bytes", limits::SOURCE_BYTES)
}

/// `1 argument` or `2 arguments`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
