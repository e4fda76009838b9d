//! Builds every shader of a project from its manifest, as `xlate build` does.
//!
//! ```no_run
//! let report = xlate::build::Build::new("xlate.toml").output("target/shaders").run();
//! assert!(report.errors.is_empty(), "{report}");
//! ```
//!
//! The `manifest` and the files that it matches make a `plan`: a job for each shader, with a unit for
//! each of its targets. A unit is rebuilt as a whole, unless the `ledger` shows that it is current.
//! `produce` makes its files in memory, and then `folder` stores them or `check` compares them.

mod check;
mod compiler;
mod digest;
mod files;
mod finder;
mod folder;
mod ledger;
mod listing;
mod manifest;
mod plan;
mod produce;
mod report;
mod sources;
mod staging;
mod sync;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, io};

use rayon::prelude::*;

use self::folder::Folder;
use self::manifest::Manifest;
use self::plan::{Claims, Job, Plan, Unit};
use self::produce::Producer;
use self::report::Outcome;
pub use self::report::Report;
use self::sources::{Recorder, Sources};
use crate::Error;

/// Any shader fits an eighth of this, but a build script runs xlate unoptimised.
const STACK_BYTES: usize = 8 << 20;

/// A build of one project.
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    manifest: PathBuf,
    output: Option<PathBuf>,
    threads: usize,
    checks: bool,
}

impl Build {
    /// The build of the manifest at `path`, or of the `xlate.toml` in that folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let manifest = if path.is_dir() { path.join("xlate.toml") } else { path };
        Self { manifest, output: None, threads: 0, checks: false }
    }

    /// Writes to `folder`, and not where the manifest says.
    pub fn output(self, folder: impl Into<PathBuf>) -> Self {
        Self { output: Some(folder.into()), ..self }
    }

    /// Uses this many threads. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Writes nothing, and reports an error for each output that a build would change.
    pub fn check(self, checks: bool) -> Self {
        Self { checks, ..self }
    }

    /// Builds all that can be built. It waits for any other build of the same output folder.
    pub fn run(&self) -> Report {
        self.run_with_progress(&|_, _| {})
    }

    /// The same, and tells `progress`, on any thread, how many of how many translations are done.
    pub fn run_with_progress(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Report {
        let mut report = Report { inputs: vec![self.manifest.clone()], ..Report::default() };
        if let Err(error) = self.try_run(progress, &mut report) {
            report.errors.push(error);
        }
        report
    }

    fn try_run(
        &self,
        progress: &(dyn Fn(usize, usize) + Sync),
        report: &mut Report,
    ) -> Result<(), Error> {
        let manifest = Manifest::read(&self.manifest, self.output.as_deref())?;
        let plan = Plan::new(&manifest, &mut report.folders)?;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(io::Error::other);
        let pool = pool.map_err(|error| Error::io("build", &self.manifest, &error))?;
        let folder =
            (!self.checks).then(|| Folder::open(&manifest.output, &self.manifest)).transpose()?;

        let (done, total) = (AtomicUsize::new(0), plan.jobs.iter().map(Job::translations).sum());
        let run = Run {
            manifest: &manifest,
            sources: Sources::new(&manifest.root),
            #[cfg(feature = "wgsl")]
            modules: crate::ModuleCache::default(),
            claims: Claims::default(),
            folder: folder.as_ref(),
            advance: &|count| progress(done.fetch_add(count, Ordering::Relaxed) + count, total),
        };
        let outcomes: Vec<_> =
            pool.install(|| plan.jobs.par_iter().flat_map_iter(|job| run.job(job)).collect());
        let [found, missing] = run.sources.asked_for();
        report.inputs.extend(found);
        report.folders.extend(missing.iter().filter_map(|path| nearest_folder(path)));
        report.missing = missing;
        report.folders.sort_unstable();
        report.folders.dedup();
        report.add(&manifest.output, &outcomes);

        match folder {
            Some(folder) => report.removed = folder.close(&outcomes)?,
            None => report.warnings.extend(check::strays(&manifest, &outcomes)),
        }
        Ok(())
    }
}

/// What the threads of one build share.
struct Run<'a> {
    manifest: &'a Manifest,
    sources: Sources<'a>,
    #[cfg(feature = "wgsl")]
    modules: crate::ModuleCache,
    claims: Claims,
    /// A check has none.
    folder: Option<&'a Folder>,
    advance: &'a (dyn Fn(usize) + Sync),
}

impl Run<'_> {
    fn job<'j>(&self, job: &'j Job) -> Vec<Outcome<'j>> {
        let (mut outcomes, mut stale) = (Vec::new(), Vec::new());
        for unit in &job.units {
            match self.folder.and_then(|folder| folder.current(unit, &self.sources)) {
                Some(record) => {
                    (self.advance)(job.variants.len());
                    let mut outcome = Outcome::new(&unit.id);
                    self.claim(&mut outcome, record.files.iter().map(|file| &file.name));
                    outcomes.push(outcome);
                }
                None => stale.push(unit),
            }
        }
        if !stale.is_empty() {
            outcomes.extend(self.rebuild(job, &stale));
        }
        outcomes
    }

    fn rebuild<'j>(&self, job: &'j Job, units: &[&'j Unit]) -> Vec<Outcome<'j>> {
        let loader = Recorder::new(&self.sources);
        let products = Producer { run: self, job, loader: &loader }.produce(units);
        let inputs = loader.into_inputs();
        let settle = |(unit, (mut outcome, files)): (&&Unit, (Outcome<'j>, Vec<files::File>))| {
            self.claim(&mut outcome, files.iter().map(|file| &file.name));
            match self.folder {
                _ if !outcome.errors.is_empty() => {}
                Some(folder) => match folder.store(unit, &inputs, &files) {
                    Ok(written) => outcome.written = written,
                    Err(error) => outcome.errors.push((None, error)),
                },
                None => {
                    let faults =
                        files.iter().filter_map(|it| check::file(&self.manifest.output, it));
                    outcome.errors.extend(faults.map(|error| (None, error)));
                }
            }
            outcome
        };
        units.iter().zip(products).map(settle).collect()
    }

    /// Notes the files of a unit, and fails it if another has one of their names.
    fn claim<'n>(&self, outcome: &mut Outcome, names: impl Iterator<Item = &'n String>) {
        for name in names {
            if let Err(error) = self.claims.claim(name, outcome.unit) {
                outcome.errors.push((None, self.manifest.error(vec![error])));
            }
            outcome.files.push(name.clone());
        }
    }

    /// Where a compiler may work.
    fn scratch(&self) -> PathBuf {
        self.folder.map_or_else(env::temp_dir, |folder| folder.staging().to_owned())
    }
}

/// The folder that changes first if `path` comes to exist.
fn nearest_folder(path: &Path) -> Option<PathBuf> {
    let folder = path.ancestors().map(or_here).find(|folder| folder.is_dir())?;
    Some(folder.components().collect())
}

/// `path`, or `.` for the empty path that stands for the working directory.
fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
