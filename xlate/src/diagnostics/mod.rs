//! Errors and warnings together with the source that they point into.

mod error;
mod render;
mod shown;

use std::sync::Arc;
use std::{fmt, io};

use termcolor::{NoColor, WriteColor};
use xlate_ir::{Diagnostic, SourceFile, SourceMap, diagnostic_codes, keywords};

pub use self::error::Error;

diagnostic_codes! {
    /// A file cannot be read or written.
    Io = "io",
    /// An option, or a combination of them, makes no sense.
    Usage = "usage",
    /// A shader without an entry point is translated.
    NoEntryPoint = "no-entry-point",
    /// A project's manifest is wrong.
    Manifest = "manifest",
    /// A layout file is wrong.
    Layout = "layout",
    /// A target's own compiler failed.
    Compiler = "compiler",
    /// An output is not what a build would write.
    Outdated = "outdated",
}

keywords! {
    /// How diagnostics are written.
    pub enum Format {
        /// With an excerpt of the source.
        Human = "human",
        /// One line each: `file:line:column: severity[code]: message`.
        Short = "short",
        /// One JSON object on a line for each.
        Json = "json",
    }
}

/// Errors and warnings. It dereferences to a slice of them, and displays in [`Format::Human`].
#[derive(Clone)]
pub struct Diagnostics {
    source: Arc<SourceMap>,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(source: Arc<SourceMap>, list: Vec<Diagnostic>) -> Self {
        Self { source, list }
    }

    /// One diagnostic without a place, about the file called `name` as a whole.
    pub fn about(name: impl Into<String>, diagnostic: Diagnostic) -> Self {
        let file = SourceFile { name: name.into(), text: Arc::default() };
        Self::new(Arc::new(SourceMap::new(file)), vec![diagnostic])
    }

    /// An error in the same source.
    #[cold]
    pub(crate) fn sibling(&self, diagnostic: Diagnostic) -> Error {
        Error::rejection(Self::new(self.source.clone(), vec![diagnostic]))
    }

    /// Other diagnostics about the same source.
    #[cfg(feature = "ptx")]
    pub(crate) fn siblings(&self, list: Vec<Diagnostic>) -> Self {
        Self::new(self.source.clone(), list)
    }

    /// The same, for a reader who finds their files below `folder`.
    #[cfg(feature = "build")]
    pub(crate) fn below(&self, folder: &std::path::Path) -> Self {
        let mut source = SourceMap::clone(&self.source);
        for file in source.files_mut() {
            file.name = folder.join(&file.name).display().to_string();
        }
        Self::new(Arc::new(source), self.list.clone())
    }

    /// What messages call the source.
    pub(crate) fn name(&self) -> &str {
        &self.source.files()[0].name
    }

    /// The files that were read. It turns a diagnostic's span into a place in one of them.
    pub fn sources(&self) -> &SourceMap {
        &self.source
    }

    /// Writes them all, in colour if `out` has it.
    pub fn write(&self, out: &mut dyn WriteColor, format: Format) -> io::Result<()> {
        if self.list.is_empty() {
            return Ok(());
        }
        let renderer = render::Renderer::new(&self.source, &self.list);
        self.list.iter().try_for_each(|diagnostic| renderer.write(out, diagnostic, format))
    }

    /// Them all as text, without colour.
    pub fn render(&self, format: Format) -> String {
        let mut out = NoColor::new(Vec::new());
        self.write(&mut out, format).expect("writing to memory cannot fail");
        String::from_utf8(out.into_inner()).expect("only text is written")
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(Format::Human).trim_end())
    }
}

// `unwrap` and `fn main() -> Result` print `Debug`, and a person reads it.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
