//! Finds the files that a manifest's patterns match, and never looks among the outputs.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::{DirEntry, WalkDir};
use xlate_ir::{Diagnostic, Span};

use super::folder::PRIVATE;
use super::listing::Listing;
use super::manifest::{Manifest, Pattern, Rule, fault};
use super::{nearest_folder, or_here};

/// How often a pattern may be tried on a path, in all.
const MOST_TRIALS: usize = 1 << 24;

pub struct Finder {
    input: PathBuf,
    output: Option<PathBuf>,
    /// By folder and depth.
    listings: HashMap<(PathBuf, usize), Rc<Listing>>,
    trials: usize,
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
        Ok(Self { input, output, listings: HashMap::new(), trials: 0, folders: BTreeSet::new() })
    }

    /// Whether the limit on trials has been passed, so that every further pattern would fail too.
    pub fn is_spent(&self) -> bool {
        self.trials > MOST_TRIALS
    }

    /// The files of `rule` by their paths from the input folder, with `/` between the parts.
    pub fn files(&mut self, rule: &Rule, faults: &mut Vec<Diagnostic>) -> BTreeSet<Rc<str>> {
        let mut files = BTreeSet::new();
        for pattern in &rule.files {
            files.extend(self.find(pattern).map_err(|it| faults.push(it)).unwrap_or_default());
        }
        if !rule.exclude.is_empty() {
            let listing = Listing::new(files.iter().cloned());
            for pattern in &rule.exclude {
                match self.select(&listing, pattern) {
                    Ok(excluded) => excluded.iter().for_each(|file| _ = files.remove(file)),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        files
    }

    /// The files that `pattern` matches. There is at least one.
    fn find(&mut self, pattern: &Pattern) -> Result<Vec<Rc<str>>, Diagnostic> {
        let Pattern { text, span, .. } = pattern;
        let (start, rest) = text.split_at(pattern.plain_start().rfind('/').map_or(0, |at| at + 1));
        let start = self.input.join(start);
        let real = start.canonicalize().ok().zip(self.output.as_ref());
        if real.is_some_and(|(start, output)| start.starts_with(output)) {
            return Err(fault(
                "this is in the output folder, where a build could replace it",
                *span,
            ));
        }
        let found = if pattern.matcher.is_none() {
            Vec::from_iter(self.input.join(text).is_file().then(|| text.as_str().into()))
        } else {
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            let listing = self.listing(&start, depth);
            let listing =
                listing.map_err(|it| fault(format!("cannot search here: {it}"), *span))?;
            self.select(&listing, pattern)?
        };
        if found.is_empty() {
            self.folders.extend(nearest_folder(&start));
            return Err(fault(format!("no file in `{}` matches", self.input.display()), *span));
        }
        Ok(found)
    }

    /// The paths of `listing` that `pattern` matches.
    fn select(&mut self, listing: &Listing, pattern: &Pattern) -> Result<Vec<Rc<str>>, Diagnostic> {
        let candidates = listing.candidates(pattern);
        self.trials = self.trials.saturating_add(candidates.len());
        if self.is_spent() {
            let message = format!("patterns may be tried on {MOST_TRIALS} files at most, in all");
            let help = "spell out the start of each path or file name, or its end";
            return Err(fault(message, pattern.span).help(help));
        }
        Ok(candidates.iter().filter(|path| pattern.matches(path)).cloned().collect())
    }

    /// The files in `start`, to some `depth`.
    fn listing(&mut self, start: &Path, depth: usize) -> io::Result<Rc<Listing>> {
        let key = (start.to_owned(), depth);
        if let Some(listing) = self.listings.get(&key) {
            return Ok(listing.clone());
        }
        let listing = Rc::new(Listing::new(self.walk(start, depth)?));
        Ok(self.listings.entry(key).or_insert(listing).clone())
    }

    fn walk(&mut self, start: &Path, depth: usize) -> io::Result<Vec<Rc<str>>> {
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
        let walk = WalkDir::new(start).max_depth(depth).follow_links(true).into_iter();
        let mut found = Vec::new();
        for entry in walk.filter_entry(|entry| !is_hidden(entry) && !is_output(entry)) {
            let entry = match entry {
                Err(error) if is_idle_link(&error) => continue,
                entry => entry?,
            };
            let path = entry.path().strip_prefix(&self.input).unwrap_or(entry.path());
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if !entry.file_type().is_dir() {
                found.push(path.into());
            } else if entry.depth() < depth {
                self.folders.insert(entry.path().components().collect());
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_paths_that_start_end_or_are_named_as_a_pattern_says_count_towards_the_limit() {
        let listing = Listing::new((0..100).map(|number| format!("s{number}.wgsl").into()));
        let (input, output, listings, folders) = Default::default();
        let mut finder = Finder { input, output, listings, folders, trials: MOST_TRIALS - 101 };
        let mut select = |text: &str| {
            let matcher = Some(globset::Glob::new(text).unwrap().compile_matcher());
            let pattern = Pattern { text: text.into(), span: Span::new(3, 4), matcher };
            finder.select(&listing, &pattern).map(|found| found.len())
        };
        assert_eq!([select("s7.*"), select("*7.wgsl"), select("s7*")], [Ok(1), Ok(10), Ok(11)]);
        assert_eq!(select("**/s8*.wgsl"), Ok(11));
        assert_eq!(select("*7*").unwrap_err().place.as_ref().unwrap().span, Span::new(3, 4));
    }
}
