//! Bevy's shaders in memory, set up alike for xlate and for the `wesl` crate.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use walkdir::WalkDir;
use wesl::syntax::PathOrigin;
use wesl::{CompileOptions, EscapeMangler, Feature, ModulePath, ResolveError, Resolver};
use xlate::ReadOptions;

/// What `variants.json` lists, with the text of every module.
#[derive(Deserialize)]
pub struct Project {
    packages: BTreeMap<String, PathBuf>,
    pub variants: Vec<Variant>,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    by_file: HashMap<PathBuf, Arc<str>>,
    #[serde(skip)]
    by_path: HashMap<String, Arc<str>>,
}

/// A root module with its definitions.
#[derive(Deserialize)]
pub struct Variant {
    pub name: String,
    root: String,
    /// From the project's folder.
    pub file: PathBuf,
    features: Vec<String>,
    constants: BTreeMap<String, i64>,
}

impl Project {
    pub fn read(folder: &Path) -> Result<Self> {
        let list = folder.join("variants.json");
        let list = fs::read(&list).with_context(|| format!("cannot read {}", list.display()))?;
        let mut project = Self { folder: folder.to_owned(), ..serde_json::from_slice(&list)? };
        for (name, package) in &project.packages {
            for entry in WalkDir::new(folder.join(package)) {
                let file = entry?.into_path();
                if file.extension().is_some_and(|extension| extension == "wesl") {
                    let (text, file) =
                        (Arc::from(fs::read_to_string(&file)?), file.strip_prefix(folder)?);
                    let inside = file.strip_prefix(package)?.with_extension("");
                    let names = inside.iter().map(|part| format!("::{}", part.display()));
                    let path = names.fold(name.clone(), |path, name| path + &name);
                    project.by_path.insert(path, Arc::clone(&text));
                    project.by_file.insert(file.to_owned(), text);
                }
            }
        }
        Ok(project)
    }

    /// How xlate reads `variant`, with this project for its loader.
    pub fn options(&self, variant: &Variant) -> Result<ReadOptions> {
        let mut options = ReadOptions::default().flatten_blocks(true);
        options = self.packages.iter().try_fold(options, |it, (name, at)| it.package(name, at))?;
        Ok(variant.definitions().try_fold(options, |it, (name, value)| it.define(name, value))?)
    }

    /// The same for the command, which reads from the disk.
    pub fn flags(&self, variant: &Variant) -> Vec<String> {
        let package = |(name, at)| format!("--package={name}={}", self.folder.join(at).display());
        let definitions = variant.definitions().map(|(name, value)| format!("-D{name}={value}"));
        let flags = self.packages.iter().map(package).chain(definitions);
        flags.chain(["--flatten-blocks".to_owned()]).collect()
    }

    /// Links `variant` with the `wesl` crate, whose validation is off.
    pub fn wesl_linker(&self, variant: &Variant) -> Result<impl Fn() -> Result<String> + use<'_>> {
        let constants =
            variant.constants.iter().map(|(name, value)| format!("const {name} = {value};\n"));
        let modules = Modules { by_path: &self.by_path, constants: constants.collect() };
        let mut options = CompileOptions { validate: false, ..CompileOptions::default() };
        let features = variant.features.iter().map(|name| (name.clone(), Feature::Enable));
        options.features.flags.extend(features);
        let root = variant.root.parse().map_err(|error| anyhow!("{}: {error}", variant.root))?;
        Ok(move || {
            let linked = wesl::compile(&root, &modules, &EscapeMangler, &options);
            linked.map(|linked| linked.to_string()).map_err(|error| anyhow!("wesl: {error}"))
        })
    }
}

impl Variant {
    fn definitions(&self) -> impl Iterator<Item = (&String, String)> {
        let features = self.features.iter().map(|name| (name, true.to_string()));
        features.chain(self.constants.iter().map(|(name, value)| (name, value.to_string())))
    }
}

impl xlate::Loader for Project {
    fn load(&self, file: &Path) -> io::Result<Arc<str>> {
        self.by_file.get(file).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The sources, as the `wesl` crate asks for them.
struct Modules<'a> {
    by_path: &'a HashMap<String, Arc<str>>,
    constants: String,
}

impl Resolver for Modules<'_> {
    fn resolve_source(&self, path: &ModulePath) -> Result<Cow<'_, str>, ResolveError> {
        let text = match self.canonical_path(path).to_string().as_str() {
            "constants" => Some(self.constants.as_str()),
            name => self.by_path.get(name).map(|text| &**text),
        };
        text.map(Cow::Borrowed)
            .ok_or_else(|| ResolveError::ModuleNotFound(path.clone(), String::new()))
    }

    /// That crate calls a package `user/used` when another names it. Bevy's are all at the top.
    fn canonical_path(&self, path: &ModulePath) -> ModulePath {
        match &path.origin {
            PathOrigin::Package(name) if let Some((_, used)) = name.rsplit_once('/') => {
                ModulePath::new(PathOrigin::Package(used.into()), path.components.clone())
            }
            _ => path.clone(),
        }
    }
}
