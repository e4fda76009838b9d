//! PTX kernels, executed on each route.

mod barriers;
mod conversions;
mod floats;
mod flow;
mod large;
mod launch;
mod matrices;
mod memory;
mod unaligned;
mod video;

use xlate::{Options, Shader, Support};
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

/// Asserts that on each route `call` leaves `expected` in its first buffer, and no thread traps.
#[track_caller]
fn assert_call(ptx: &str, call: &Call, expected: &[u32]) {
    for route in executed(&ROUTES) {
        let outcome = run(ptx, call, &call.options(route).unwrap());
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

/// An instruction, and the bits that it must give for three operands where the test knows them.
///
/// Its registers are `%d`, `%a`, `%b` and `%c`, each followed by `16`, `32` or `64`.
struct Check {
    instruction: String,
    expected: Box<dyn Fn([u64; 3]) -> Option<u64>>,
    /// Whether a result is a NaN, of which any stands for any other.
    is_nan: fn(u64) -> bool,
}

impl Check {
    /// An instruction that gives no float, so that every bit counts.
    fn exact(instruction: impl Into<String>, expected: impl Fn([u64; 3]) -> u64 + 'static) -> Self {
        Self::of_float(instruction, |_| false, expected)
    }

    fn of_float(
        instruction: impl Into<String>,
        is_nan: fn(u64) -> bool,
        expected: impl Fn([u64; 3]) -> u64 + 'static,
    ) -> Self {
        let expected = Box::new(move |input| Some(expected(input)));
        Self { instruction: instruction.into(), is_nan, expected }
    }
}

/// Runs every check on every input, a thread to an input.
fn assert_checks(routes: &[Route], checks: &[Check], inputs: &[[u64; 3]]) {
    let input = inputs.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let mut call = Call::new("each", 1, vec![input, vec![0; 8 * checks.len() * inputs.len()]]);
    call.grid[0] = inputs.len() as u32;
    let ptx = kernel_of_checks(checks);
    for route in executed(routes) {
        let mut options = call.options(route).unwrap();
        if route.runs_on_vulkan() {
            options = options.subnormals(Support::Emulate);
        }
        let output = run(&ptx, &call, &options).buffers.remove(1);
        let results = output.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let trials = inputs.iter().flat_map(|input| checks.iter().map(move |check| (input, check)));
        let wrong = trials.zip(results).filter_map(|((&input, check), found)| {
            let wanted = (check.expected)(input)?;
            let agrees = found == wanted || (check.is_nan)(found) && (check.is_nan)(wanted);
            (!agrees)
                .then(|| format!("{} of {input:x?}: {found:x}, not {wanted:x}", check.instruction))
        });
        let wrong: Vec<_> = wrong.take(12).collect();
        assert!(wrong.is_empty(), "on {route}: {wrong:#?}");
    }
}

fn kernel_of_checks(checks: &[Check]) -> String {
    let load = |(at, name)| {
        format!(
            "ld.global.u64 %{name}64, [%in+8*{at}];
             cvt.u32.u64 %{name}32, %{name}64; cvt.u16.u64 %{name}16, %{name}64;\n"
        )
    };
    let apply = |(at, Check { instruction, .. }): (usize, &Check)| {
        let bits = &instruction.split_once("%d").unwrap().1[..2];
        format!("{instruction}; st.global.b{bits} [%out+8*{at}], %d{bits};\n")
    };
    let loads: String = ["a", "b", "c"].into_iter().enumerate().map(load).collect();
    let (body, stride): (String, _) =
        (checks.iter().enumerate().map(apply).collect(), 8 * checks.len());
    format!(
        "{HEADER}.visible .entry each(.param .u64 input, .param .u64 output) {{
            .reg .b64 %in, %out, %a64, %b64, %c64, %d64;
            .reg .b32 %index, %a32, %b32, %c32, %d32;
            .reg .b16 %a16, %b16, %c16, %d16;
            ld.param.u64 %in, [input]; ld.param.u64 %out, [output]; mov.u32 %index, %ctaid.x;
            mad.wide.u32 %in, %index, 24, %in; mad.wide.u32 %out, %index, {stride}, %out;
            {loads}{body}
        }}"
    )
}
