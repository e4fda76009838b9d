//! The source files of one build. Each is read once, so every unit sees the same text.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::digest::Digest;
use super::sync::{Memo, lock};
use crate::{FileSystem, Loader};

/// A file that was asked for, with its digest if it could be read. One that appears is a change too.
pub type Input = (PathBuf, Option<Digest>);

type Loaded = Result<(Arc<str>, Digest), Arc<io::Error>>;

/// Takes paths from the manifest's folder, so that no output depends on where the project lies.
pub struct Sources<'a> {
    root: &'a Path,
    files: Memo<PathBuf, Loaded>,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, files: Memo::new() }
    }

    pub fn is_unchanged(&self, (path, digest): &Input) -> bool {
        self.get(path).ok().map(|loaded| loaded.1) == *digest
    }

    /// The files that were asked for, in order: those that could be read, and the others.
    pub fn asked_for(&self) -> [Vec<PathBuf>; 2] {
        let mut lists = [Vec::new(), Vec::new()];
        self.files.for_each(|path, loaded| {
            lists[usize::from(!loaded.is_some_and(Result::is_ok))].push(self.root.join(path));
        });
        for paths in &mut lists {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        }
        lists
    }

    fn get(&self, path: &Path) -> Loaded {
        self.files.get(path.to_owned(), || {
            let text = FileSystem.load(&self.root.join(path))?;
            let digest = Digest::of_bytes(text.as_bytes());
            Ok((text, digest))
        })
    }
}

/// A loader that remembers what one job has asked for.
pub struct Recorder<'a> {
    sources: &'a Sources<'a>,
    inputs: Mutex<BTreeMap<PathBuf, Option<Digest>>>,
}

impl<'a> Recorder<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, inputs: Mutex::default() }
    }

    pub fn into_inputs(self) -> Vec<Input> {
        std::mem::take(&mut *lock(&self.inputs)).into_iter().collect()
    }
}

impl Loader for Recorder<'_> {
    fn load(&self, path: &Path) -> io::Result<Arc<str>> {
        let loaded = self.sources.get(path);
        lock(&self.inputs).insert(path.to_owned(), loaded.as_ref().ok().map(|loaded| loaded.1));
        loaded.map(|loaded| loaded.0).map_err(|error| io::Error::new(error.kind(), error))
    }
}
