//! The library's one error type.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use xlate_ir::{Diagnostic, SourceFile, SourceMap};

use super::{Code, Diagnostics};

/// Why a shader was rejected or could not be translated. It displays with an excerpt of the source.
#[derive(Clone)]
pub struct Error {
    diagnostics: Diagnostics,
    is_usage: bool,
}

impl Error {
    /// A fault of the shader, unless it is that an option names what the shader lacks.
    #[cold]
    pub(crate) fn rejection(diagnostics: Diagnostics) -> Self {
        use xlate_lower::Code::{LayoutConflict, UnknownEntryPoint, UnknownOverride};
        let usage = [UnknownEntryPoint, UnknownOverride, LayoutConflict].map(<&str>::from);
        Self { is_usage: diagnostics.iter().any(|it| usage.contains(&it.code)), diagnostics }
    }

    /// A request about `subject`, a file or an option, that cannot be met.
    pub fn usage(subject: impl fmt::Display, diagnostic: Diagnostic) -> Self {
        Self { diagnostics: Diagnostics::about(subject.to_string(), diagnostic), is_usage: true }
    }

    /// A fault at a place in `file`, which holds options.
    pub(crate) fn in_file(file: SourceFile, diagnostic: Diagnostic) -> Self {
        let diagnostics = Diagnostics::new(Arc::new(SourceMap::new(file)), vec![diagnostic]);
        Self { diagnostics, is_usage: true }
    }

    /// A failure to `action`, such as `read` or `write`, the file at `path`.
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let message = format!("cannot {action} it: {error}");
        Self::usage(path.display(), Diagnostic::error(Code::Io, message))
    }

    /// At least one error, and any warnings found on the way.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Whether the options or the file system are at fault, and not the shader.
    pub fn is_usage(&self) -> bool {
        self.is_usage
    }
}

#[cfg(feature = "build")]
impl Error {
    pub(crate) fn misuse(diagnostics: Diagnostics) -> Self {
        Self { diagnostics, is_usage: true }
    }

    pub(crate) fn below(self, folder: &Path) -> Self {
        Self { diagnostics: self.diagnostics.below(folder), ..self }
    }

    /// Adds a line after the last diagnostic.
    pub(crate) fn help(mut self, message: String) -> Self {
        let last = self.diagnostics.list.pop();
        self.diagnostics.list.extend(last.map(|last| last.help(message)));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.diagnostics, f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
