//! PTX kernels, executed on each route.

mod barriers;
mod checks;
mod conversions;
mod floats;
mod flow;
mod large;
mod launch;
mod matrices;
mod memory;
mod unaligned;
mod video;

use xlate::{Options, Shader};
use xlate_conform::cuda::{Call, Outcome};
use xlate_conform::{Route, bytes_of, executed, words_of};

const ROUTES: [Route; 4] = [Route::Spirv, Route::Hlsl, Route::Msl, Route::Opencl];
const HEADER: &str = ".version 8.5\n.target sm_90\n.address_size 64\n";

/// A file whose kernel `test` runs `body`. There `%t` is the thread, and `%mine` points at its word of `%data`.
fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "{HEADER}{declarations}
        .visible .entry test(.param .u64 data) {{
            .reg .b64 %data, %mine, %w<4>;
            .reg .b32 %t, %r<4>;
            .reg .pred %p, %q;
            ld.param.u64 %data, [data];
            cvta.to.global.u64 %data, %data;
            mov.u32 %t, %tid.x;
            mad.wide.u32 %mine, %t, 4, %data;
            {body}
        }}"
    )
}

fn run(ptx: &str, call: &Call, options: &Options) -> Outcome {
    call.run(ptx, options).unwrap_or_else(|error| panic!("{options:?}\n{error:#}"))
}

/// What `call` does on each of `routes` that can be executed.
fn run_on(routes: &[Route], ptx: &str, call: &Call) -> Vec<(Route, Outcome)> {
    let run_by = |route| (route, run(ptx, call, &call.options(route).unwrap()));
    executed(routes).map(run_by).collect()
}

/// Asserts that on each route `call` leaves `expected` in its first buffer, and no thread traps.
#[track_caller]
fn assert_call(ptx: &str, call: &Call, expected: &[u32]) {
    for (route, outcome) in run_on(&ROUTES, ptx, call) {
        assert_eq!(words_of(&outcome.buffers[0]), expected, "on {route}");
        assert!(!outcome.trapped, "on {route}");
    }
}

/// Asserts that one block of `threads` turns a buffer of zeros into `expected`.
#[track_caller]
fn assert_words(ptx: &str, threads: u32, expected: &[u32]) {
    assert_call(ptx, &Call::new("test", threads, vec![vec![0; 4 * expected.len()]]), expected);
}

/// Asserts that no target takes `ptx`, for this `reason`.
#[track_caller]
fn assert_refused(ptx: &str, reason: &str) {
    let shader = Shader::from_ptx(ptx).unwrap();
    for route in ROUTES {
        let error = shader.translate(&route.options().block([64, 1, 1])).unwrap_err().to_string();
        assert!(error.contains("[ptx-unsupported]") && error.contains(reason), "{error}");
    }
}
