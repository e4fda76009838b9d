//! The PTX suite. What a case must do follows from its fields: run, be read, or pass each oracle.

mod run;

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use xlate::{Capabilities, Options, Shader, Support};
use xlate_conform::cuda::{Outcome, Prepared};
use xlate_conform::{Route, Translation};

use self::run::Run;
use super::{Suite, check_all, run_all, verdict};
use crate::corpus::Case;
use crate::report::Verdict;
use crate::{pocl, product};

/// What this suite adds to a case.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Task {
    Run(Run),
    Read {
        /// What NVIDIA's assembler says of it. The field is there even if it is null.
        #[serde(deserialize_with = "present")]
        ptxas_error: Option<String>,
    },
    Translate {
        /// No field tells these cases apart, but they lack what a malformed one to run would have.
        #[serde(rename = "expect")]
        _expect: Option<()>,
    },
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(deserializer)
}

type Read = Result<Arc<Shader>>;

pub fn run(cases: &[(Case, Task)], routes: &[Route]) -> Vec<Verdict> {
    let (mut verdicts, mut runs) = (Vec::new(), Vec::new());
    for (case, task) in cases {
        let source = case.source.clone();
        let read = product::contain(case, move || Ok(Arc::new(Shader::from_ptx(source)?)));
        match task {
            Task::Run(run) => runs.push((case, run, read)),
            Task::Read { ptxas_error } => {
                verdicts.push(judge_reading(case, read, ptxas_error.is_none()))
            }
            Task::Translate { .. } => {
                verdicts
                    .extend(routes.iter().flat_map(|&route| translate_each(case, &read, route)));
            }
        }
    }
    verdicts.extend(routes.iter().flat_map(|&route| execute(&runs, route, routes)));
    verdicts
}

/// What NVIDIA's assembler refuses may be refused, but only with a diagnostic.
fn judge_reading(case: &Case, read: Read, is_valid: bool) -> Verdict {
    let checked = read.and_then(|shader| {
        product::contain(case, move || match shader.check_kernels() {
            Err(error) if is_valid => Err(error.into()),
            _ => Ok(()),
        })
    });
    let outcome = checked
        .or_else(|error| if error.is::<xlate::Error>() && !is_valid { Ok(()) } else { Err(error) });
    let verdict = verdict(case, "ptx", outcome);
    Verdict { group: format!("{} (read)", verdict.group), ..verdict }
}

/// Has the oracle check each kernel of a file. The id's second part names its producer.
fn translate_each(case: &Case, read: &Read, route: Route) -> Vec<Verdict> {
    let kernels: Vec<_> = read.as_ref().map_or(vec![""], |shader| shader.entry_points().collect());
    let translate = |&kernel: &&str| {
        let options = route.options().entry(kernel);
        let sized = options.clone().shared_bytes(1024);
        let lacks_size = |error: &anyhow::Error| format!("{error:#}").contains("[ptx-launch]");
        [sized.clone(), sized.block([32, 1, 1])].into_iter().fold(
            product::translate(case, read, options),
            |earlier, options| match earlier {
                Err(error) if lacks_size(&error) => product::translate(case, read, options),
                settled => settled,
            },
        )
    };
    let outcomes = check_all(kernels.iter().map(translate).collect());
    let group = case.id.split('/').take(2).collect::<Vec<_>>().join("/");
    let judge = |(kernel, (kept, outcome))| Verdict {
        id: format!("{}:{kernel}", case.id),
        group: format!("{group} (compiled)"),
        ..Suite::Ptx.judge(case, route, kept, outcome)
    };
    kernels.iter().zip(outcomes).map(judge).collect()
}

type Job<'a> = (&'a Case, &'a Run, Read);

/// Runs each case, and again without 8 and 16-bit integers if its SPIR-V has declared either.
fn execute(runs: &[Job], route: Route, routes: &[Route]) -> Vec<Verdict> {
    let prepared: Vec<_> = runs.iter().map(|job| (job, prepare(job, route, None))).collect();
    let again = prepared.iter().filter_map(|(job, first)| {
        let allowed = without_narrow_integers(&first.as_ref().ok()?.translation)?;
        Some((*job, prepare(job, route, Some(allowed))))
    });
    let again = judge_runs(again.collect(), route, "run without Int8 and Int16");
    let first = judge_runs(prepared, route, "run").into_iter().zip(runs);
    let first = first.map(|(it, (_, run, _))| Verdict { quotas: run.quotas(route, routes), ..it });
    first.chain(again).collect()
}

fn prepare(
    (case, run, read): &Job,
    route: Route,
    allowed: Option<Capabilities>,
) -> Result<Prepared> {
    let call = run.call(case)?;
    let mut options = allowed.into_iter().fold(call.options(route)?, Options::capabilities);
    // A Vulkan driver may flush subnormals, as lavapipe does, and HLSL runs on one too.
    if route.runs_on_vulkan() && run.needs("denormal") {
        options = options.subnormals(Support::Emulate);
    }
    if let (Route::Opencl, Ok(shader)) = (route, read) {
        let (shader, threads) = (shader.clone(), call.block.iter().product());
        options = product::contain(case, move || {
            Ok(pocl::prefer_native_warps(&shader, options, threads))
        })?;
    }
    call.prepare(product::translate(case, read, options)?)
}

/// The other capabilities that `translation` declares, if it declares `Int8` or `Int16`.
fn without_narrow_integers(translation: &Translation) -> Option<Capabilities> {
    let declared = translation.reflection.requirements.capabilities.iter().map(String::as_str);
    let (narrow, others): (Vec<_>, Vec<_>) =
        declared.partition(|&it| it == "Int8" || it == "Int16");
    (!narrow.is_empty()).then(|| others.join(",").parse().expect("xlate knows what it declares"))
}

fn judge_runs(all: Vec<(&Job, Result<Prepared>)>, route: Route, what: &str) -> Vec<Verdict> {
    let (jobs, prepared): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    let outcomes = run_all(prepared, |it| &it.translation, Prepared::run_all);
    let judge = |((case, run, _), (kept, outcome)): (&Job, (_, Result<Outcome>))| {
        let outcome = outcome.map_err(|error| run.explain(error, Option::as_ref(&kept)));
        let verdict = Suite::Ptx.judge(case, route, kept, outcome.and_then(|it| run.check(&it)));
        Verdict { group: format!("{} ({what}, {route})", verdict.group), ..verdict }
    };
    jobs.into_iter().zip(outcomes).map(judge).collect()
}
