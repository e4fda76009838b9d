//! Finds the files that a manifest's patterns match, and never looks among the outputs.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};
use xlate_ir::{Diagnostic, Span};

use super::folder::PRIVATE;
use super::manifest::{Manifest, Pattern, fault};
use super::{nearest_folder, or_here};

pub struct Finder {
    input: PathBuf,
    output: Option<PathBuf>,
    /// Those where a new file could match.
    pub folders: BTreeSet<PathBuf>,
}

impl Finder {
    pub fn new(manifest: &Manifest) -> Result<Self, Diagnostic> {
        let input = or_here(&manifest.root.join(&manifest.input)).to_owned();
        let output = or_here(&manifest.output).canonicalize().ok();
        let both = input.canonicalize().ok().zip(output.as_ref());
        if both.is_some_and(|(input, output)| input.starts_with(output)) {
            return Err(fault("the output folder may not hold the input folder", Span::NONE));
        }
        Ok(Self { input, output, folders: BTreeSet::new() })
    }

    /// The paths from the input folder, with `/` between their parts. There is at least one.
    pub fn find(&mut self, pattern: &Pattern) -> Result<Vec<String>, Diagnostic> {
        let Pattern { text, span, .. } = pattern;
        let plain = text.split(Pattern::SPECIAL).next().unwrap_or_default();
        let (start, rest) = text.split_at(plain.rfind('/').map_or(0, |slash| slash + 1));
        let start = self.input.join(start);
        let real = start.canonicalize().ok().zip(self.output.as_ref());
        if real.is_some_and(|(start, output)| start.starts_with(output)) {
            return Err(fault(
                "this is in the output folder, where a build could replace it",
                *span,
            ));
        }
        let found = match pattern.matcher {
            None => Ok(Vec::from_iter(self.input.join(text).is_file().then(|| text.clone()))),
            Some(_) if rest.contains("**") => self.walk(WalkDir::new(&start), usize::MAX, pattern),
            Some(_) => self.walk(WalkDir::new(&start), rest.split('/').count(), pattern),
        };
        let found = found.map_err(|error| fault(format!("cannot search here: {error}"), *span))?;
        if found.is_empty() {
            self.folders.extend(nearest_folder(&start));
            return Err(fault(format!("no file in `{}` matches", self.input.display()), *span));
        }
        Ok(found)
    }

    fn walk(&mut self, walk: WalkDir, depth: usize, pattern: &Pattern) -> io::Result<Vec<String>> {
        let is_output = |entry: &DirEntry| {
            let is_own = || entry.path().canonicalize().is_ok_and(|real| Some(real) == self.output);
            let is_of_another_build = || entry.depth() > 0 && entry.path().join(PRIVATE).is_dir();
            entry.file_type().is_dir() && (is_own() || is_of_another_build())
        };
        // A link that leads back up has nothing new, and one that leads nowhere has nothing.
        let is_idle_link = |error: &walkdir::Error| {
            error.loop_ancestor().is_some()
                || error.io_error().is_some_and(|it| it.kind() == io::ErrorKind::NotFound)
        };
        // Editors and version control keep their own files under such names.
        let is_hidden = |entry: &DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let (walk, mut found) = (walk.max_depth(depth).follow_links(true).into_iter(), Vec::new());
        for entry in walk.filter_entry(|entry| !is_hidden(entry) && !is_output(entry)) {
            let entry = match entry {
                Err(error) if is_idle_link(&error) => continue,
                entry => entry?,
            };
            let path = entry.path().strip_prefix(&self.input).unwrap_or(entry.path());
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if !entry.file_type().is_dir() {
                found.extend(pattern.matches(&path).then_some(path));
            } else if entry.depth() < depth {
                self.folders.insert(entry.path().components().collect());
            }
        }
        Ok(found)
    }
}
