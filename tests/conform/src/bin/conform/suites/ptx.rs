//! The PTX suite. What a case must do follows from its fields: run, be read, or pass each oracle.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer};
use xlate::{Capabilities, Options, Shader, Support};
use xlate_conform::cuda::{Argument, Call, Outcome, Prepared};
use xlate_conform::{Route, Translation, and_then_all};
use xlate_oracles::expect::{Base64, Scalar};

use super::{Suite, verdict};
use crate::corpus::Case;
use crate::report::{Quota, Verdict};
use crate::{pocl, product, skips};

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

#[derive(Deserialize)]
pub struct Run {
    grid: [u32; 3],
    block: [u32; 3],
    dynamic_shared_bytes: u32,
    #[serde(default)]
    needs: Vec<String>,
    buffers: Vec<Buffer>,
    params: Vec<Parameter>,
    expect: Vec<Expectation>,
}

#[derive(Deserialize)]
struct Buffer {
    name: String,
    size: usize,
    data: Option<Base64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Parameter {
    Buffer(String),
    Bytes(Base64),
}

#[derive(Deserialize)]
struct Expectation {
    buffer: String,
    offset: usize,
    #[serde(flatten)]
    value: Expected,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Expected {
    Exact {
        bytes: Base64,
    },
    Near {
        #[serde(rename = "type")]
        scalar: Scalar,
        values: Vec<f64>,
        abs: f64,
        rel: f64,
    },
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
    let translations: Vec<_> = kernels.iter().map(translate).collect();
    let kept: Vec<_> = translations.iter().map(|one| one.as_ref().ok().cloned()).collect();
    let outcomes = kept.into_iter().zip(and_then_all(translations, Translation::check_all));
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
    let keep = |one: &Result<Prepared>| Some(one.as_ref().ok()?.translation.clone());
    let kept: Vec<_> = prepared.iter().map(keep).collect();
    let outcomes = kept.into_iter().zip(and_then_all(prepared, Prepared::run_all));
    let judge = |((case, run, _), (kept, outcome)): (&Job, (_, Result<Outcome>))| {
        let outcome = outcome.map_err(|error| run.explain(error, Option::as_ref(&kept)));
        let verdict = Suite::Ptx.judge(case, route, kept, outcome.and_then(|it| run.check(&it)));
        Verdict { group: format!("{} ({what}, {route})", verdict.group), ..verdict }
    };
    jobs.into_iter().zip(outcomes).map(judge).collect()
}

impl Run {
    fn needs(&self, tag: &str) -> bool {
        self.needs.iter().any(|need| need == tag)
    }

    /// The quotas that a run on `route` counts towards, when `routes` are run.
    fn quotas(&self, route: Route, routes: &[Route]) -> Vec<Quota> {
        let is_beyond = ["recursion", "printf", "texture"].iter().any(|tag| self.needs(tag))
            || (route == Route::Msl && self.needs("f64"));
        let has_all = Suite::Ptx.default_routes().iter().all(|route| routes.contains(route));
        let emulates_warps = route.runs_on_vulkan() && self.needs("warp32");
        let quotas = [
            (has_all, "cases pass on some route".to_owned(), 95),
            (!is_beyond, format!("cases whose needs {route} can meet pass there"), 90),
            (emulates_warps, format!("cases with warps of 32 pass on {route}"), 80),
        ];
        let counted = quotas.into_iter().filter(|(counts, ..)| *counts);
        counted.map(|(_, cases, percent)| Quota { cases, percent }).collect()
    }

    /// Says so if `error` is a read just past an allocation that only the module's data has the size of.
    fn explain(&self, error: anyhow::Error, translation: Option<&Translation>) -> anyhow::Error {
        let size =
            translation.and_then(|it| it.reflection.data.as_ref()).map(|it| it.size as usize);
        let size = size.filter(|&size| self.buffers.iter().all(|buffer| buffer.size != size));
        let report = format!("{error:#}");
        let is_past = |size| report.contains(&format!(" bytes after {size}-byte region"));
        match report.contains("\nREAD of size") && size.is_some_and(is_past) {
            true => error.context(skips::READS_PAST_DATA),
            false => error,
        }
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        let found = self.buffers.iter().position(|buffer| buffer.name == name);
        found.with_context(|| format!("the case has no buffer `{name}`"))
    }

    fn call(&self, case: &Case) -> Result<Call> {
        let contents = |Buffer { size, data, .. }: &Buffer| {
            data.clone().map_or_else(|| vec![0; *size], |it| it.0)
        };
        let argument = |parameter: &Parameter| match parameter {
            Parameter::Buffer(name) => self.index_of(name).map(Argument::Buffer),
            Parameter::Bytes(Base64(bytes)) => Ok(Argument::Bytes(bytes.clone())),
        };
        Ok(Call {
            entry: case.entry.clone().context("the case names no kernel")?,
            grid: self.grid,
            block: self.block,
            shared_bytes: self.dynamic_shared_bytes,
            buffers: self.buffers.iter().map(contents).collect(),
            arguments: self.params.iter().map(argument).collect::<Result<_>>()?,
        })
    }

    fn check(&self, outcome: &Outcome) -> Result<()> {
        ensure!(!outcome.trapped, "a thread trapped");
        self.expect.iter().try_for_each(|Expectation { buffer, offset, value }| {
            let found = outcome.buffers[self.index_of(buffer)?].get(*offset..).unwrap_or_default();
            value.check(found).with_context(|| format!("in `{buffer}` from byte {offset}"))
        })
    }
}

impl Expected {
    fn check(&self, found: &[u8]) -> Result<()> {
        match self {
            Self::Exact { bytes: Base64(bytes) } => {
                let found = found.get(..bytes.len()).context("the buffer is too short")?;
                for (at, (found, wanted)) in found.chunks(4).zip(bytes.chunks(4)).enumerate() {
                    ensure!(
                        found == wanted,
                        "wrong bytes in word {at}: {found:02x?}, not {wanted:02x?}"
                    );
                }
            }
            Self::Near { scalar, values, abs, rel } => {
                for (at, wanted) in values.iter().enumerate() {
                    let found = found.get(at * scalar.size()..).and_then(|it| scalar.read(it));
                    let found = found.context("the buffer is too short")?;
                    let is_near = (found - wanted).abs() <= abs + rel * wanted.abs();
                    ensure!(is_near, "wrong value in element {at}: {found:?}, not {wanted:?}");
                }
            }
        }
        Ok(())
    }
}
