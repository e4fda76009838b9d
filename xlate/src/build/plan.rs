//! Matches a manifest's rules with the files that exist, and works out each output's options.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xlate_ir::{Diagnostic, Span};

use super::digest::Digest;
use super::finder::Finder;
use super::manifest::{Manifest, Platform, Rule, fault, stays_inside};
use super::sync::lock;
use super::variants::{MOST_VARIANTS, Variants};
use crate::{Error, Settings};

pub struct Plan<'a> {
    /// In the order of their files.
    pub jobs: Vec<Job<'a>>,
}

/// One shader.
pub struct Job<'a> {
    /// Its source, from the manifest's folder.
    pub path: PathBuf,
    pub variants: Variants,
    pub units: Vec<Unit<'a>>,
}

/// One shader on one target, with all its variants.
pub struct Unit<'a> {
    /// What the names of its files start with, from the output folder.
    pub stem: String,
    /// The stem and the target's extension, which no other unit has.
    pub id: String,
    pub platform: &'a Platform,
    pub settings: Settings,
    /// All that its files depend on, other than the text of its sources.
    pub key: Digest,
}

impl Job<'_> {
    pub fn translations(&self) -> usize {
        self.variants.len() * self.units.len()
    }
}

impl<'a> Plan<'a> {
    /// Adds to `folders` each folder where a new file could change the plan.
    pub fn new(manifest: &'a Manifest, folders: &mut Vec<PathBuf>) -> Result<Self, Error> {
        let mut finder = Finder::new(manifest).map_err(|fault| manifest.error(vec![fault]))?;
        let (mut shaders, mut faults) = (BTreeMap::<_, Vec<&Rule>>::new(), Vec::new());
        for rule in &manifest.rules {
            for file in finder.files(rule, &mut faults) {
                shaders.entry((file, rule.name.as_deref())).or_default().push(rule);
            }
            if finder.is_spent() {
                break;
            }
        }
        folders.extend(finder.folders);

        // Two builds of xlate from a repository may have one version.
        let program = env::current_exe().ok().and_then(|path| Digest::stamp(&path));
        let tool = Digest::of((env!("CARGO_PKG_VERSION"), program));
        let planner = Planner { manifest, tool, claims: Claims::default() };
        let jobs = shaders.iter().map(|((file, name), rules)| planner.job(file, *name, rules));
        let jobs = jobs.filter_map(|job| job.map_err(|fault| faults.push(fault)).ok()).collect();
        if faults.is_empty() { Ok(Self { jobs }) } else { Err(manifest.error(faults)) }
    }
}

struct Planner<'a> {
    manifest: &'a Manifest,
    tool: Digest,
    claims: Claims,
}

impl<'a> Planner<'a> {
    /// The job for `file`, to which each of the `rules` adds in turn.
    fn job(&self, file: &str, name: Option<&str>, rules: &[&Rule]) -> Result<Job<'a>, Diagnostic> {
        let (manifest, place) = (self.manifest, rules.last().map_or(Span::NONE, |rule| rule.span));
        let variants = Variants::new(rules.iter().flat_map(|rule| &rule.axes));
        if variants.len() > MOST_VARIANTS {
            return Err(fault(
                format!("a shader may have {MOST_VARIANTS} variants at most"),
                place,
            ));
        }
        let extension = Path::new(file).extension().map_or(0, |extension| extension.len() + 1);
        let name = name.unwrap_or(&file[..file.len() - extension]);
        if !stays_inside(name) {
            return Err(fault(format!("`{file}` needs a `name` for its outputs"), place));
        }

        let (path, mut units) = (manifest.input.join(file), Vec::new());
        let shared = Digest::of((self.tool, &path, &variants));
        let chosen = rules.iter().rev().find_map(|rule| rule.targets.as_ref());
        for at in chosen.cloned().unwrap_or_else(|| (0..manifest.targets.len()).collect()) {
            let platform = &manifest.targets[at];
            let Platform { target, prefix, reflects, splits, compiler, .. } = platform;
            let stem = format!("{prefix}{name}");
            let id = format!("{stem}.{}", target.extension());
            let owner = format!("{file} for {}", platform.name);
            self.claims.claim(&id, &owner).map_err(|fault| fault.at(place))?;
            let settings = self.settings(at, rules);
            let key = Digest::of((shared, target, reflects, splits, compiler, &settings));
            units.push(Unit { stem, id, platform, settings, key });
        }
        Ok(Job { path, variants, units })
    }

    /// From the most general to the most particular, which wins.
    fn settings(&self, target: usize, rules: &[&Rule]) -> Settings {
        let mut settings = self.manifest.settings.clone();
        settings.extend(&self.manifest.targets[target].settings);
        for rule in rules {
            settings.extend(&rule.settings);
            rule.target_settings.get(&target).into_iter().for_each(|own| settings.extend(own));
        }
        settings
    }
}

/// Who has each name in the output folder. Case is ignored, as Windows and macOS ignore it.
#[derive(Default)]
pub struct Claims(Mutex<HashMap<String, String>>);

impl Claims {
    pub fn claim(&self, name: &str, owner: &str) -> Result<(), Diagnostic> {
        let Some(other) = lock(&self.0).insert(name.to_lowercase(), owner.to_owned()) else {
            return Ok(());
        };
        let message = format!("`{other}` and `{owner}` would both write `{name}`");
        Err(fault(message, Span::NONE).help("give one a `name`, or its target another `folder`"))
    }
}
