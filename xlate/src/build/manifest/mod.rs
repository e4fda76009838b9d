//! What `xlate.toml` says. `docs/manifest.md` describes it for users.

mod item;
mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xlate_ir::{Diagnostic, Span};

pub use self::item::fault;
use super::compiler::Compiler;
use super::folder::PRIVATE;
use super::variants::Axis;
use crate::{Diagnostics, Error, FileSystem, Loader, Settings, Target};
use crate::{SourceFile, SourceMap};

pub struct Manifest {
    source: Arc<SourceMap>,
    /// The manifest's own folder, where its relative paths start.
    pub root: PathBuf,
    /// The folder of the shaders, from `root`.
    pub input: PathBuf,
    /// The folder of the outputs, from the working directory.
    pub output: PathBuf,
    pub settings: Settings,
    pub targets: Vec<Platform>,
    pub rules: Vec<Rule>,
}

/// `[targets.NAME]`
pub struct Platform {
    pub name: String,
    pub target: Target,
    /// What the names of its files start with: nothing, or a folder and a slash.
    pub prefix: String,
    pub reflects: bool,
    /// Whether each entry point gets files of its own.
    pub splits: bool,
    pub compiler: Option<Compiler>,
    pub settings: Settings,
}

/// `[[shaders]]`
#[derive(Default)]
pub struct Rule {
    pub span: Span,
    pub files: Vec<Pattern>,
    pub exclude: Vec<Pattern>,
    pub name: Option<String>,
    /// Indices of [`Manifest::targets`].
    pub targets: Option<BTreeSet<usize>>,
    pub settings: Settings,
    pub target_settings: BTreeMap<usize, Settings>,
    pub axes: Vec<Axis>,
}

/// A path or a glob, from the input folder.
pub struct Pattern {
    pub text: String,
    pub span: Span,
    /// A plain path has none.
    pub matcher: Option<globset::GlobMatcher>,
}

impl Pattern {
    const SPECIAL: &[char] = &['*', '?', '[', '{'];

    /// What every path that it matches starts with.
    pub fn plain_start(&self) -> &str {
        self.text.split(Self::SPECIAL).next().unwrap_or_default()
    }

    /// What every path that it matches ends with.
    pub fn plain_end(&self) -> &str {
        // `**/` may stand for no folder at all.
        let end = self.text.rsplit_once(['*', '?', ']', '}']).filter(|_| self.matcher.is_some());
        end.map_or("", |(_, end)| end.trim_start_matches('/'))
    }

    /// What the file's own name starts with, in every path that it matches.
    pub fn plain_name_start(&self) -> &str {
        let (folders, name) = self.text.rsplit_once('/').unwrap_or(("", &self.text));
        // That `/` may be only one of the choices in braces or brackets.
        let is_name = self.matcher.is_some() && !folders.contains('{') && !name.contains(']');
        if is_name { name.split(Self::SPECIAL).next().unwrap_or_default() } else { "" }
    }

    /// A plain path matches all that is below it too.
    pub fn matches(&self, path: &str) -> bool {
        match &self.matcher {
            Some(matcher) => matcher.is_match(path),
            None => Path::new(path).starts_with(&self.text),
        }
    }
}

impl Manifest {
    /// Reads the manifest at `path`, with `output` in place of its own output folder.
    pub fn read(path: &Path, output: Option<&Path>) -> Result<Self, Error> {
        let text = FileSystem.load(path).map_err(|error| Error::io("read", path, &error))?;
        let root = path.parent().unwrap_or(path).to_owned();
        let mut manifest = Self {
            source: Arc::new(SourceMap::new(SourceFile {
                name: path.display().to_string(),
                text: text.clone(),
            })),
            input: PathBuf::new(),
            output: root.join("out"),
            root,
            settings: Settings::default(),
            targets: Vec::new(),
            rules: Vec::new(),
        };
        let faults = reader::read(&text, &mut manifest);
        if !faults.is_empty() {
            return Err(manifest.error(faults));
        }
        if let Some(output) = output {
            manifest.output = output.to_owned();
        }
        Ok(manifest)
    }

    /// Faults that point into the manifest.
    pub fn error(&self, mut faults: Vec<Diagnostic>) -> Error {
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.span.start));
        faults.dedup();
        faults.truncate(xlate_ir::limits::REPORTED_ERRORS);
        Error::misuse(Diagnostics::new(self.source.clone(), faults))
    }
}

/// Whether `name`, with `/` between its parts, stays below any folder that it is joined to, and out
/// of the build's own files.
pub fn stays_inside(name: &str) -> bool {
    // Windows drops the dots and spaces at the end of a part, and a colon starts a drive or a stream.
    let is_forbidden = |it: char| it.is_control() || it == '\\' || cfg!(windows) && it == ':';
    let mut parts = name.split('/').map(|part| part.trim_end_matches(['.', ' ']));
    !name.contains(is_forbidden)
        && !matches!(name.as_bytes(), [_, b':'] | [_, b':', b'/', ..])
        && !parts.any(|part| {
            part.is_empty()
                || part.eq_ignore_ascii_case(PRIVATE)
                || cfg!(windows) && is_device(part)
        })
}

/// Whether Windows takes `part` for a device, as it does in any folder and with any extension.
fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part).trim_end_matches(' ').to_ascii_lowercase();
    match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(number) => {
            matches!(number.as_bytes(), [b'1'..=b'9']) || matches!(number, "¹" | "²" | "³")
        }
        None => matches!(&*stem, "con" | "prn" | "aux" | "nul"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_no_device_where_the_system_has_such() {
        for name in ["nul", "CON.spv", "a/aux .b.c", "com1/a", "LPT²"] {
            assert_eq!(stays_inside(name), !cfg!(windows), "{name}");
            assert!(name.split('/').any(is_device), "{name}");
        }
        assert!(!["null", "a.nul", "com", "com10", "common"].into_iter().any(is_device));
    }
}
