//! Reads a shader, and remembers which files that took.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xlate::{Error, FileSystem, Loader, Settings, Shader};

use crate::files::{STANDARD, resolve};

pub fn read_shader(path: &Path, settings: &Settings, loader: &dyn Loader) -> Result<Shader, Error> {
    if path != STANDARD {
        return settings.read(path, loader);
    }
    let (name, mut piped) = (Path::new("<stdin>"), Settings::default());
    piped.set("language", "wgsl").expect("the command has this front end");
    piped.extend(settings);
    piped.read(name, &|path: &Path| {
        if path == name { FileSystem::read(io::stdin()) } else { loader.load(path) }
    })
}

/// Loads files from the disk, and remembers each path with whether it was there.
#[derive(Default)]
pub struct Recorder(RefCell<Vec<(PathBuf, bool)>>);

impl Loader for Recorder {
    fn load(&self, path: &Path) -> io::Result<Arc<str>> {
        let text = FileSystem.load(path);
        self.0.borrow_mut().push((path.to_owned(), text.is_ok()));
        text
    }
}

impl Recorder {
    /// The files that were read, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let asked = self.0.borrow();
        distinct(asked.iter().filter(|(_, is_there)| *is_there).map(|(path, _)| path.as_path()))
    }

    /// The folders where a new `.wesl` file would hide a `.wgsl` file that was read. Make and Ninja
    /// cannot wait for a file to appear, but they see its folder change.
    ///
    /// One that gets any of the `outputs` is left out, since it would always be newer than they are.
    pub fn folders(&self, outputs: &[&Path]) -> Vec<PathBuf> {
        let (asked, read) = (self.0.borrow(), HashSet::<_>::from_iter(self.files()));
        let hiding = asked
            .iter()
            .filter(|(path, is_there)| !is_there && read.contains(&path.with_extension("wgsl")));
        let folders = hiding.filter_map(|(path, _)| path.parent());
        let mut folders = distinct(folders.map(|it| if it == "" { Path::new(".") } else { it }));
        let written = outputs.iter().filter_map(|it| resolve(it).parent().map(Path::to_owned));
        let written: HashSet<_> = written.collect();
        folders.retain(|folder| !written.contains(&resolve(folder)));
        folders
    }
}

fn distinct<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths.filter(|&path| seen.insert(path)).map(Path::to_owned).collect()
}
