//! Module paths, and the files that they stand for.
//!
//! A path grows only by identifiers, and shrinks no further than its package, so it cannot leave
//! the package's folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use hashbrown::HashMap;
use xlate_ir::{Arena, handle};

use super::LinkOptions;
use super::modules::ModuleId;
use crate::report::Result;

handle! { pub(super) struct PathId; }

/// The package of numeric definitions, unless a folder has that name.
pub(super) const CONSTANTS: &str = "constants";
const OWN: &str = "package";

/// Every module path that a link has met.
pub(super) struct Tree<'a> {
    paths: Arena<PathId, Node<'a>>,
    packages: BTreeMap<&'a str, PathId>,
    /// The path of the root module.
    pub root: PathId,
}

struct Node<'a> {
    name: Box<str>,
    parent: Option<PathId>,
    package: PathId,
    /// The package's folder. The constants have none.
    folder: Option<&'a Path>,
    children: HashMap<Box<str>, PathId>,
    /// What came of opening its file.
    module: Option<Result<ModuleId>>,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Path, options: &'a LinkOptions) -> Self {
        let mut tree =
            Self { paths: Arena::default(), packages: BTreeMap::new(), root: PathId::new(0) };
        let here = std::env::current_dir().unwrap_or_default();
        let mut folders = HashMap::new();
        for (name, folder) in &options.packages {
            // Two names for one folder are one package, so that its declarations are not doubled.
            let package = *folders
                .entry(normal(&here, folder))
                .or_insert_with(|| tree.add(name, None, Some(folder)));
            tree.packages.insert(name, package);
        }
        if tree.package(CONSTANTS).is_none() {
            let package = tree.add(CONSTANTS, None, None);
            tree.packages.insert(CONSTANTS, package);
        }

        let file = normal(&here, root).with_extension("");
        let home = file
            .ancestors()
            .skip(1)
            .find_map(|folder| folders.get(folder).zip(file.strip_prefix(folder).ok()));
        let name = Path::new(file.file_name().unwrap_or_default());
        tree.root = match (home, tree.package(OWN)) {
            (Some((&package, inside)), _) => tree.descend(package, inside),
            // No path leads to a root outside its package, though its own paths lead in.
            (None, Some(own)) => tree.add(&name.to_string_lossy(), Some(own), None),
            (None, None) => {
                let own = tree.add(OWN, None, Some(root.parent().unwrap_or(root)));
                tree.descend(own, name)
            }
        };
        tree
    }

    fn add(&mut self, name: &str, parent: Option<PathId>, folder: Option<&'a Path>) -> PathId {
        let (package, folder) = match parent {
            Some(parent) => (self.paths[parent].package, self.paths[parent].folder),
            None => (self.paths.next_handle(), folder),
        };
        let children = HashMap::new();
        self.paths.push(Node { name: name.into(), parent, package, folder, children, module: None })
    }

    fn descend(&mut self, package: PathId, inside: &Path) -> PathId {
        let names = inside.iter().filter(|_| inside != OWN);
        names.fold(package, |path, name| self.child(path, &name.to_string_lossy()))
    }

    pub fn package(&self, name: &str) -> Option<PathId> {
        self.packages.get(name).copied()
    }

    pub fn package_names(&self) -> impl Iterator<Item = &'a str> {
        self.packages.keys().copied()
    }

    pub fn package_of(&self, path: PathId) -> PathId {
        self.paths[path].package
    }

    pub fn parent(&self, path: PathId) -> Option<PathId> {
        self.paths[path].parent
    }

    pub fn child(&mut self, parent: PathId, name: &str) -> PathId {
        if let Some(&child) = self.paths[parent].children.get(name) {
            return child;
        }
        let child = self.add(name, Some(parent), None);
        self.paths[parent].children.insert(name.into(), child);
        child
    }

    pub fn module(&mut self, path: PathId) -> &mut Option<Result<ModuleId>> {
        &mut self.paths[path].module
    }

    /// The name of the package, then those below it.
    fn names(&self, path: PathId) -> Vec<&str> {
        let upwards = std::iter::successors(Some(path), |&path| self.parent(path));
        let mut names: Vec<_> = upwards.map(|path| &*self.paths[path].name).collect();
        names.reverse();
        names
    }

    /// `path` as WESL writes it.
    pub fn spell(&self, path: PathId) -> String {
        self.names(path).join("::")
    }

    /// The files that may hold `path`, in the order they are tried. The constants have none.
    pub fn files(&self, path: PathId) -> Option<[PathBuf; 2]> {
        let mut file = self.paths[path].folder?.to_owned();
        match self.names(path)[1..] {
            [] => file.push(OWN),
            ref names => file.extend(names),
        }
        Some(["wesl", "wgsl"].map(|extension| file.with_extension(extension)))
    }
}

/// `path` from the top of the file system and without `.` or `..`, going by its text alone.
fn normal(here: &Path, path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in here.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
