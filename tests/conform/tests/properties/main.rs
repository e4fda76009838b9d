//! Random shaders whose results are worked out here, run through every target.
//!
//! Each case comes from one seed. `XLATE_CASES` sets how many run, and `XLATE_FIRST_SEED` where they start.

mod layout;
mod programs;

use std::io::{Write, stderr};
use std::ops::Range;

use rayon::prelude::*;
use xlate_conform::{Bindings, Kernel, Route, bytes_of};

/// What DXC says of its own SPIR-V in a fault that `tests/oracles/tests/known_faults.rs` shows. The HLSL has
/// compiled to DXIL by then.
const BROKEN_CONTINUE: &str = "branches to the loop continue target";

/// A shader, and the bytes that it must leave in buffers of group 0.
struct Case {
    seeds: Range<u64>,
    kernel: Kernel,
    expected: Vec<(u32, Vec<u8>)>,
}

impl Case {
    fn failure(&self, outcome: anyhow::Result<Bindings>) -> Option<String> {
        let fault = match outcome {
            Err(error) => format!("{error:#}"),
            Ok(results) => self.expected.iter().find_map(|(binding, expected)| {
                let actual = results.bytes(0, *binding);
                let at = (0..expected.len()).find(|&at| actual.get(at) != expected.get(at))?;
                let (actual, expected) = (actual.get(at), expected[at]);
                Some(format!("byte {at} of binding {binding} is {actual:?}, not {expected}"))
            })?,
        };
        Some(format!("seeds {:?}: {fault}", self.seeds))
    }
}

/// Runs the cases that `generate` makes of `pack` seeds each: `usual` seeds in all, unless told otherwise.
fn check(route: impl Into<Route>, usual: u64, pack: u64, generate: fn(Range<u64>) -> Case) {
    /// The stand-in for Metal compiles a batch at once, so large ones are quicker.
    const BATCH: usize = 32;
    let setting = |name, default| match std::env::var(name) {
        Ok(value) => value.parse().unwrap_or_else(|_| panic!("{name} is not a number")),
        Err(_) => default,
    };
    let route = route.into();
    let first = setting("XLATE_FIRST_SEED", 0);
    let end = first + setting("XLATE_CASES", usual);
    let starts: Vec<u64> = (first..end).step_by(pack as usize).collect();
    let run_batch = |starts: &[u64]| {
        let cases: Vec<_> = starts.iter().map(|&at| generate(at..end.min(at + pack))).collect();
        let kernels: Vec<_> = cases.iter().map(|case| case.kernel.clone()).collect();
        let outcomes = cases.into_iter().zip(Kernel::run_all(&kernels, route));
        outcomes.filter_map(|(case, outcome)| Some((case.failure(outcome)?, case.kernel.source)))
    };
    let mut failures: Vec<_> = starts.par_chunks(BATCH).flat_map_iter(run_batch).collect();
    excuse_known_faults(&mut failures, starts.len());
    if let Some((failure, source)) = failures.iter().min_by_key(|(_, source)| source.len()) {
        let summary = failures.iter().filter_map(|(failure, _)| failure.lines().next());
        let summary = summary.collect::<Vec<_>>().join("\n");
        panic!("{source}\n{failure}\n\nThat is the shortest of these, through {route}:\n{summary}");
    }
}

/// Takes out and reports the failures that are a known fault of DXC, if they are under 1% of the `shaders`.
fn excuse_known_faults(failures: &mut Vec<(String, String)>, shaders: usize) {
    let is_known = |failure: &str| {
        failure.contains("on the SPIR-V route: DXC") && failure.contains(BROKEN_CONTINUE)
    };
    let count = failures.iter().filter(|(failure, _)| is_known(failure)).count();
    if count > 0 && 100 * count < shaders {
        failures.retain(|(failure, _)| !is_known(failure));
        // The test harness would hide `eprintln!` from a test that passes.
        writeln!(stderr(), "{count} of {shaders} shaders did not run: DXC's SPIR-V is invalid")
            .expect("standard error is open");
    }
}

/// One of `choices`.
fn pick<T: Clone>(rng: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize].clone()
}

/// True once in `times`.
fn one_in(rng: &mut fastrand::Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}
