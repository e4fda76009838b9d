//! The suites whose kernels must compute given values on each target.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use xlate::Shader;
use xlate_conform::{Bindings, Launch, Route};
use xlate_oracles::expect::{Base64, Expectation};

use super::{Suite, run_all};
use crate::corpus::Case;
use crate::product;
use crate::report::Verdict;

/// What these suites add to a case.
#[derive(Deserialize)]
pub struct Dispatch {
    dispatch: [u32; 3],
    buffers: Vec<Buffer>,
    expect: Vec<Expectation>,
}

#[derive(Deserialize)]
struct Buffer {
    group: u32,
    binding: u32,
    size: usize,
    data: Option<Base64>,
}

pub fn run(suite: Suite, cases: &[(Case, Dispatch)], routes: &[Route]) -> Vec<Verdict> {
    let read: Vec<_> = cases.iter().map(|(case, with)| (case, with, product::read(case))).collect();
    let mut verdicts = Vec::new();
    for &route in routes {
        let launches: Vec<_> =
            read.iter().map(|(case, with, shader)| with.prepare(case, shader, route)).collect();
        let outcomes = run_all(launches, |it| &it.translation, Launch::run_all);
        for ((case, with), (kept, results)) in cases.iter().zip(outcomes) {
            let outcome = results.and_then(|results| with.check(&results));
            verdicts.push(suite.judge(case, route, kept, outcome));
        }
    }
    verdicts
}

impl Dispatch {
    fn prepare(&self, case: &Case, shader: &Result<Arc<Shader>>, route: Route) -> Result<Launch> {
        let entry = case.entry.as_ref().context("the case names no entry point")?;
        let translation = product::translate(case, shader, case.options(route.options()))?;
        let mut bindings = Bindings::new();
        for Buffer { group, binding, size, data } in &self.buffers {
            let mut bytes = data.clone().map_or_else(Vec::new, |Base64(bytes)| bytes);
            bytes.resize(*size, 0);
            bindings = bindings.with_bytes(*group, *binding, bytes);
        }
        Launch::new(translation, entry, self.dispatch, bindings)
    }

    fn check(&self, results: &Bindings) -> Result<()> {
        self.expect.iter().try_for_each(|expected| {
            let Expectation { group, binding, .. } = *expected;
            let listed = self.buffers.iter().any(|b| (b.group, b.binding) == (group, binding));
            ensure!(listed, "the case has no buffer at @group({group}) @binding({binding})");
            expected.check(results.bytes(group, binding))
        })
    }
}
