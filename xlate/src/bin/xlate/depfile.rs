//! The list of what was read, in the part of Make's syntax that Ninja also understands.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use xlate::{Error, FileSystem, Loader};

use crate::console::usage;
use crate::files::resolve;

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

/// The rule that `outputs` depend on `inputs`.
pub fn rule(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<String, Error> {
    let outputs: Vec<_> = outputs.iter().map(|it| escape(it.as_ref())).collect::<Result<_, _>>()?;
    let inputs: Vec<_> = inputs.iter().map(|it| escape(it.as_ref())).collect::<Result<_, _>>()?;
    // Without a rule of its own, a file that has since been deleted would stop Make.
    let empty_rules: String = inputs.iter().skip(1).map(|input| format!("{input}:\n")).collect();
    Ok(format!("{}: {}\n{empty_rules}", outputs.join(" "), inputs.join(" \\\n  ")))
}

fn escape(path: &Path) -> Result<String, Error> {
    // To Make the first start a recipe, an order-only list or an assignment, and Ninja splits a path at
    // the others. No escape suits both tools.
    let is_special = |character: char| character.is_control() || ";|=\\*<>^`".contains(character);
    // Neither knows Windows' `\\?\C:\` for `C:\`.
    let text = dunce::simplified(path).to_str().map(|text| text.replace(MAIN_SEPARATOR, "/"));
    // Make takes `~` for a home folder, and `&:` for a group of targets.
    let text =
        text.filter(|it| !(it.contains(is_special) || it.starts_with('~') || it.ends_with('&')));
    let text = text.ok_or_else(|| usage(path, "a depfile has no way to spell this path"))?;
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let ends_drive = cfg!(windows) && at == 1;
        match character {
            ':' if ends_drive => {}
            ' ' | '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}
