//! The suites, and how their cases are shared out among threads.

mod compiled;
mod executed;
mod ptx;
mod structs;
mod validation;
mod wesl;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;
use xlate_conform::{Route, TARGETS, Translation, and_then_all};
use xlate_oracles::tools;

use crate::corpus::{Case, Selection};
use crate::report::{Problem, Verdict};
use crate::skips::{self, Cause};

/// A kind of corpus, and what its cases must do.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Suite {
    /// WGSL files from real projects must translate and pass each oracle
    Real,
    /// The conformance suite's shaders must be accepted or rejected as it says
    Validation,
    /// Tint's test shaders must translate and pass each oracle
    Tint,
    /// The conformance suite's kernels must compute its values
    Execution,
    /// Kernels that other translators got wrong must compute the right values
    Faults,
    /// CUDA's kernels must compute the right values, and other PTX must be read or pass each oracle
    Ptx,
    /// The Metal stand-in must accept MSL that Apple's compiler accepts
    Metal,
    /// The host structs of WGSL files from real projects must compile in C, C++ and Rust
    Structs,
    /// WESL's own cases must link as they say, and Bevy's shaders must link and pass each oracle
    Wesl,
}

impl Suite {
    pub fn default_path(self) -> PathBuf {
        tools::repository().join("../shared/corpus").join(match self {
            Self::Real | Self::Structs => "real",
            Self::Validation => "validation",
            Self::Tint => "tint",
            Self::Execution => "execution",
            Self::Faults => "faults",
            Self::Ptx => "ptx",
            Self::Wesl => "wesl",
            Self::Metal => "tint/msl-known-good.jsonl.xz",
        })
    }

    /// OpenCL takes only a part of WGSL, so it is run on WGSL only when it is asked for.
    pub fn default_routes(self) -> Vec<Route> {
        let opencl = (self == Self::Ptx).then_some(Route::Opencl);
        TARGETS.into_iter().map(Route::from).chain(opencl).collect()
    }

    /// Each target's skips must stay under this share of its cases. The PTX suite sets quotas instead.
    pub fn skip_percent(self) -> Option<usize> {
        match self {
            Self::Validation | Self::Faults | Self::Structs | Self::Wesl => Some(0),
            Self::Real | Self::Tint | Self::Metal => Some(1),
            Self::Execution => Some(2),
            Self::Ptx => None,
        }
    }

    fn excuses(self, cause: Cause) -> bool {
        match cause {
            Cause::Target => matches!(self, Self::Ptx | Self::Real | Self::Tint),
            Cause::Input => matches!(self, Self::Ptx),
            Cause::Absent => true,
            Cause::Oracle => matches!(self, Self::Ptx | Self::Tint | Self::Execution),
        }
    }

    pub fn run(self, selection: &Selection, routes: &[Route]) -> Result<Vec<Verdict>> {
        // A failed install should stop the run once, and not fail every case.
        for route in routes.iter().filter(|_| !matches!(self, Self::Validation | Self::Structs)) {
            match route {
                Route::Msl => tools::clang()?,
                Route::Opencl => tools::vulkan().and_then(|_| tools::opencl())?,
                _ => tools::vulkan().and_then(|_| tools::dxc())?,
            };
        }
        Ok(match self {
            Self::Real => share(selection.wgsl_files()?, |c| compiled::run(self, c, routes)),
            Self::Tint => {
                share(selection.json_lines::<NoMore>()?, |c| compiled::run(self, c, routes))
            }
            Self::Execution | Self::Faults => {
                share(selection.json_lines()?, |cases| executed::run(self, cases, routes))
            }
            Self::Ptx => share(selection.json_lines()?, |cases| ptx::run(cases, routes)),
            Self::Validation => share(selection.json_lines()?, validation::run),
            Self::Structs => share(selection.wgsl_files()?, structs::run),
            Self::Wesl => share(wesl::cases(selection)?, |cases| wesl::run(cases, routes)),
            Self::Metal => share(selection.json_lines()?, compiled::calibrate),
        })
    }

    /// The verdict on a case that was translated, or that failed on the way to `translation`.
    fn judge(
        self,
        case: &Case,
        route: Route,
        translation: Option<Translation>,
        outcome: Result<()>,
    ) -> Verdict {
        let mut verdict = verdict(case, route.name(), outcome);
        if let Some(problem) = &mut verdict.problem {
            let code = translation.as_ref().map_or(&[][..], |translation| &translation.bytes);
            let excuse = skips::find(route.target(), &problem.message, code);
            problem.excuse = excuse.filter(|it| self.excuses(it.cause));
            problem.translation = translation;
        }
        verdict
    }
}

/// The added fields of a suite that adds none.
type NoMore = serde::de::IgnoredAny;

/// Runs batches of cases in parallel. A batch is one run of clang, so batches are large.
fn share<T: Sync>(cases: Vec<T>, run: impl Fn(&[T]) -> Vec<Verdict> + Sync) -> Vec<Verdict> {
    let size = cases.len().div_ceil(2 * rayon::current_num_threads()).clamp(4, 150);
    cases.par_chunks(size).with_max_len(1).flat_map_iter(&run).collect()
}

/// Gives `batch` the items that are `Ok`. Each outcome comes with its item's code, for the report.
fn run_all<T, U>(
    items: Vec<Result<T>>,
    code: fn(&T) -> &Translation,
    batch: fn(&[&T]) -> Vec<Result<U>>,
) -> Vec<(Option<Translation>, Result<U>)> {
    let kept: Vec<_> = items.iter().map(|item| item.as_ref().ok().map(code).cloned()).collect();
    kept.into_iter().zip(and_then_all(items, batch)).collect()
}

/// What the oracles say of each translation.
fn check_all(all: Vec<Result<Translation>>) -> Vec<(Option<Translation>, Result<()>)> {
    run_all(all, |it| it, Translation::check_all)
}

/// A pass or a failure.
fn verdict(case: &Case, target: &'static str, outcome: Result<()>) -> Verdict {
    let problem = outcome.err().map(|error| {
        let (message, source) = (format!("{error:#}"), case.source.clone());
        Box::new(Problem { excuse: None, message, source, translation: None })
    });
    let group = case.test.clone().unwrap_or_else(|| folder(&case.id).to_owned());
    Verdict { id: case.id.clone(), group, target, problem, quotas: Vec::new() }
}

/// The top folder of a path; of Tint's generated calls, which would swamp it, the second as well.
fn folder(path: &str) -> &str {
    match path.split_once('/') {
        Some((top, rest)) if rest.starts_with("gen/") => &path[..top.len() + "/gen".len()],
        Some((top, _)) => top,
        None => ".",
    }
}
