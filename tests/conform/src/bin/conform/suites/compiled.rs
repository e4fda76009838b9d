//! The suites whose output must pass each target's oracle.

use std::sync::Arc;

use anyhow::{Context, Result};
use xlate::{Options, Shader, SpirvVersion};
use xlate_conform::{Route, Translation};
use xlate_ir::Stage;
use xlate_metal_stand_in::{self as metal, Unit};

use super::{NoMore, Suite, check_all, verdict};
use crate::corpus::Case;
use crate::product;
use crate::report::Verdict;
use crate::skips::{Cause, Excuse};

pub fn run<T>(suite: Suite, cases: &[(Case, T)], routes: &[Route]) -> Vec<Verdict> {
    let read: Vec<_> = cases.iter().map(|(case, _)| (case, product::read(case))).collect();
    let mut verdicts = Vec::new();
    for &route in routes {
        let (read, translations): (Vec<_>, Vec<_>) = (read.iter())
            .filter_map(|each @ (case, shader)| {
                Some((each, product::translate(case, shader, options(case, shader, route)?)))
            })
            .unzip();
        for ((case, shader), (mut kept, mut outcome)) in read.iter().zip(check_all(translations)) {
            if (suite, route) == (Suite::Real, Route::Spirv) && outcome.is_ok() {
                outcome = check_other_versions(case, shader, &mut kept);
            }
            verdicts.push(suite.judge(case, route, kept, outcome));
        }
    }
    verdicts
}

/// OpenCL gets only the compute entry points, so a case without any is not one of its cases.
fn options(case: &Case, shader: &Result<Arc<Shader>>, route: Route) -> Option<Options> {
    let options = case.options(route.options());
    let (Ok(shader), Route::Opencl) = (shader, route) else { return Some(options) };
    let module = shader.ir()?;
    let kernels = module.entry_points.iter().filter(|entry| entry.stage == Stage::Compute);
    let names = kernels.map(|kernel| module.entry_name(kernel));
    let mut chosen =
        names.filter(|name| case.entry.as_ref().is_none_or(|it| it == name)).peekable();
    chosen.peek()?;
    Some(if case.entry.is_some() { options } else { chosen.fold(options, Options::entry) })
}

/// Checks the SPIR-V versions whose rules differ from the default's. `last` gets the last module.
fn check_other_versions(
    case: &Case,
    shader: &Result<Arc<Shader>>,
    last: &mut Option<Translation>,
) -> Result<()> {
    let too_low = |error: &anyhow::Error| {
        let refusal = error.downcast_ref::<xlate::Error>();
        refusal.is_some_and(|e| e.diagnostics().iter().any(|d| d.code == "spirv-version-too-low"))
    };
    for version in [SpirvVersion::V1_0, SpirvVersion::V1_4, SpirvVersion::V1_6] {
        let options = case.options(Route::Spirv.options()).spirv_version(version);
        match product::translate(case, shader, options) {
            Err(error) if version == SpirvVersion::V1_0 && too_low(&error) => Ok(()),
            translation => translation.and_then(|translation| last.insert(translation).check()),
        }
        .with_context(|| format!("as SPIR-V {version}"))?;
    }
    Ok(())
}

/// Checks the stand-in and not xlate: each source that it refuses is a limit of that oracle.
pub fn calibrate(cases: &[(Case, NoMore)]) -> Vec<Verdict> {
    let units: Vec<_> =
        cases.iter().map(|(case, _)| Unit { source: &case.source, entries: &[] }).collect();
    let judge = |((case, _), outcome): (&(Case, _), _)| {
        let mut verdict = verdict(case, Route::Msl.name(), outcome);
        if let Some(problem) = &mut verdict.problem {
            let reason = "the stand-in refuses what Apple's compiler accepts";
            problem.excuse = Some(Excuse { cause: Cause::Oracle, reason });
        }
        verdict
    };
    cases.iter().zip(metal::check_all(&units)).map(judge).collect()
}
