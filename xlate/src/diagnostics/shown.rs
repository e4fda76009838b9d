//! Source text in a form that is safe to show: every line break of WGSL ends in `\n`, and nothing is
//! left that a terminal would obey. Byte offsets stay as they were.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use codespan_reporting::files::{Error, Files, SimpleFile};
use xlate_ir::{Diagnostic, SourceFile, SourceMap};

/// The files of a source map. Each is prepared only when a message points into it, and only that far.
pub(super) struct ShownFiles<'a> {
    sources: &'a SourceMap,
    /// For each file, the last offset that a message points at.
    reaches: Vec<usize>,
    files: Vec<OnceCell<SimpleFile<String, Cow<'a, str>>>>,
}

impl<'a> ShownFiles<'a> {
    pub fn new(sources: &'a SourceMap, diagnostics: &[Diagnostic]) -> Self {
        let mut reaches = vec![0; sources.files().len()];
        for label in diagnostics.iter().flat_map(|it| it.place.iter().chain(&it.notes)) {
            let (file, span) = sources.locate(label.span);
            reaches[file] = reaches[file].max(span.start.max(span.end) as usize);
        }
        Self { sources, files: vec![OnceCell::new(); reaches.len()], reaches }
    }

    fn get(&self, id: usize) -> &SimpleFile<String, Cow<'a, str>> {
        let SourceFile { name, text } = &self.sources.files()[id];
        self.files[id].get_or_init(|| {
            let reach = text.ceil_char_boundary(self.reaches[id]);
            let end = text[reach..].find('\n').map_or(text.len(), |rest| reach + rest + 1);
            SimpleFile::new(one_line(name), shown(&text[..end]))
        })
    }
}

impl<'a> Files<'a> for ShownFiles<'_> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(self.get(id).name())
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(self.get(id).source())
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, Error> {
        self.get(id).line_index((), offset)
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, Error> {
        self.get(id).line_range((), line)
    }
}

/// `text`, made safe to show.
pub(super) fn shown(text: &str) -> Cow<'_, str> {
    // Without a way out of the loop, the compiler tests many bytes at once.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') | (byte == b'\n') | (byte == b'\t');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| !is_plain(byte)) {
        let mut after = rest[at..].chars();
        shown.push_str(&rest[..at]);
        match after.next().expect("a character starts after plain bytes") {
            '\r' if after.as_str().starts_with('\n') => shown.push('\r'),
            '\u{b}' | '\u{c}' | '\r' => shown.push('\n'),
            '\u{85}' => shown.push_str(" \n"),
            '\u{2028}' | '\u{2029}' => shown.push_str("  \n"),
            other if other.is_control() => shown.push(if other.is_ascii() { '?' } else { '¿' }),
            other => shown.push(other),
        }
        rest = after.as_str();
    }
    Cow::Owned(shown + rest)
}

/// A name or a message that cannot start a line of its own.
pub(super) fn one_line(text: &str) -> String {
    shown(text).replace(['\n', '\r'], " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn breaks_and_controls_are_replaced_in_place() {
        let text = "a\r\nb\rc\u{b}\u{85}\u{2028}é\t\u{1b}[0m\u{9b}\u{7f}z";
        assert_eq!(super::shown(text), "a\r\nb\nc\n \n  \né\t?[0m¿?z");
        assert_eq!(super::shown(text).len(), text.len());
    }
}
