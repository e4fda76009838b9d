//! Turns byte offsets into lines and excerpts. Nothing here runs for a shader without diagnostics.

use std::io;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, Chars, Config, DisplayStyle};
use serde::Serialize;
use termcolor::WriteColor;
use xlate_ir::{Diagnostic, Label, Severity, SourceMap, Span};

use super::Format;
use super::shown::{ShownFiles, one_line, shown};

/// An excerpt shows whole lines, which helps nobody in minified or generated code.
const LONGEST_EXCERPT_LINE: usize = 1000;

pub(super) struct Renderer<'a> {
    sources: &'a SourceMap,
    files: ShownFiles<'a>,
}

impl<'a> Renderer<'a> {
    /// One for these `diagnostics`.
    pub fn new(sources: &'a SourceMap, diagnostics: &[Diagnostic]) -> Self {
        Self { sources, files: ShownFiles::new(sources, diagnostics) }
    }

    pub fn write(
        &self,
        out: &mut dyn WriteColor,
        diagnostic: &Diagnostic,
        format: Format,
    ) -> io::Result<()> {
        let written = match format {
            Format::Json => self.write_json(out, diagnostic),
            Format::Short => self.write_text(out, diagnostic, DisplayStyle::Short),
            Format::Human => {
                let mut labels = diagnostic.place.iter().chain(&diagnostic.notes);
                let fits = labels.all(|label| self.fits_an_excerpt(label.span));
                self.write_text(
                    out,
                    diagnostic,
                    if fits { DisplayStyle::Rich } else { DisplayStyle::Medium },
                )
            }
        };
        written.map_err(|error| match error {
            files::Error::Io(error) => error,
            other => io::Error::other(other),
        })
    }

    fn write_text(
        &self,
        out: &mut dyn WriteColor,
        diagnostic: &Diagnostic,
        display_style: DisplayStyle,
    ) -> Result<(), files::Error> {
        let label = |style, label: &Label| {
            let (file, range) = self.locate(label.span);
            codespan::Label::new(style, file, range).with_message(one_line(&label.message))
        };
        let place =
            diagnostic.place.iter().map(|place| label(codespan::LabelStyle::Primary, place));
        let notes =
            diagnostic.notes.iter().map(|note| label(codespan::LabelStyle::Secondary, note));
        let severity = match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Info => codespan::Severity::Note,
        };
        let message = match diagnostic.place {
            Some(_) => one_line(&diagnostic.message),
            None => format!("{}: {}", self.files.name(0)?, one_line(&diagnostic.message)),
        };
        let report = codespan::Diagnostic::new(severity)
            .with_code(diagnostic.code)
            .with_message(message)
            .with_labels_iter(place.chain(notes))
            .with_notes_iter(diagnostic.help.iter().map(|help| format!("help: {}", shown(help))));
        let config = Config { display_style, chars: Chars::ascii(), ..Config::default() };
        term::emit_to_write_style(&mut &mut *out, &config, &self.files, &report)
    }

    fn write_json(
        &self,
        out: &mut dyn WriteColor,
        diagnostic: &Diagnostic,
    ) -> Result<(), files::Error> {
        let file = diagnostic.place.as_ref().map_or(0, |place| self.locate(place.span).0);
        let report = JsonReport {
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Info => "info",
            },
            code: diagnostic.code,
            message: &diagnostic.message,
            file: &self.sources.files()[file].name,
            place: diagnostic.place.as_ref().map(|place| self.json_label(place)).transpose()?,
            notes: diagnostic
                .notes
                .iter()
                .map(|note| self.json_label(note))
                .collect::<Result<_, _>>()?,
            help: &diagnostic.help,
        };
        serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    }

    fn json_label<'b>(&'b self, label: &'b Label) -> Result<JsonLabel<'b>, files::Error> {
        let (file, range) = self.locate(label.span);
        let (start, end) =
            (self.files.location(file, range.start)?, self.files.location(file, range.end)?);
        Ok(JsonLabel {
            file: &self.sources.files()[file].name,
            line: start.line_number,
            column: start.column_number,
            end_line: end.line_number,
            end_column: end.column_number,
            label: &label.message,
        })
    }

    /// The file of `span`, and its bytes there, kept inside the text and off the middle of a character.
    fn locate(&self, span: Span) -> (usize, std::ops::Range<usize>) {
        let (file, span) = self.sources.locate(span);
        let (text, range) = (&self.sources.files()[file].text, span.range());
        (
            file,
            text.floor_char_boundary(range.start)
                ..text.ceil_char_boundary(range.end.max(range.start)),
        )
    }

    fn fits_an_excerpt(&self, span: Span) -> bool {
        let (file, range) = self.locate(span);
        [range.start, range.end].into_iter().all(|offset| {
            let line = self
                .files
                .line_index(file, offset)
                .and_then(|line| self.files.line_range(file, line));
            line.is_ok_and(|line| line.len() <= LONGEST_EXCERPT_LINE)
        })
    }
}

#[derive(Serialize)]
struct JsonReport<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    file: &'a str,
    place: Option<JsonLabel<'a>>,
    notes: Vec<JsonLabel<'a>>,
    help: &'a [String],
}

#[derive(Serialize)]
struct JsonLabel<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    label: &'a str,
}
