//! Runs single instructions on many operands, and compares each result with a model's.

use xlate::Support;
use xlate_conform::cuda::Call;
use xlate_conform::{Route, executed};

use crate::floats::Format;
use crate::{HEADER, run};

/// An instruction, and the bits that it must give for three operands where the test knows them.
///
/// Its registers are `%d`, `%a`, `%b` and `%c`, each followed by `16`, `32` or `64`.
pub struct Check {
    pub instruction: String,
    pub expected: Box<dyn Fn([u64; 3]) -> Option<u64>>,
    /// That of a result that is a float. Any NaN stands for any other.
    pub format: Option<Format>,
}

impl Check {
    /// An instruction that gives no float, so that every bit counts.
    pub fn exact(
        instruction: impl Into<String>,
        expected: impl Fn([u64; 3]) -> u64 + 'static,
    ) -> Self {
        let expected = Box::new(move |input| Some(expected(input)));
        Self { instruction: instruction.into(), format: None, expected }
    }

    pub fn of_float(
        instruction: impl Into<String>,
        format: Format,
        expected: impl Fn([u64; 3]) -> u64 + 'static,
    ) -> Self {
        Self { format: Some(format), ..Self::exact(instruction, expected) }
    }
}

/// Runs every check on every input, a thread to an input.
pub fn assert_checks(routes: &[Route], checks: &[Check], inputs: &[[u64; 3]]) {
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
            let is_nan = |bits| check.format.is_some_and(|format| format.is_nan(bits));
            let agrees = found == wanted || is_nan(found) && is_nan(wanted);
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
