//! Which kernels PoCL can give native warps. The rest get `--warp emulate`, as on lavapipe.
//!
//! PoCL makes a subgroup operation of one barrier for the whole workgroup. That is right only where every
//! subgroup is full, every invocation arrives, and none comes round again while others still read.

use xlate::{Options, Shader, Support};
use xlate_ir::{Function, Module, Op, Uniformity};
use xlate_validator::{Actions, ModuleInfo};

/// `options` with native warps, if they are right on PoCL for blocks of `threads`.
pub fn prefer_native_warps(shader: &Shader, options: Options, threads: u32) -> Options {
    let native = options.clone().warp(Support::Native);
    let output = shader.translate(&native).ok().filter(|_| threads.is_multiple_of(32));
    let suits = output.as_ref().and_then(|output| output.lowered_ir()).is_some_and(|module| {
        let info = xlate_validator::summarize(module).expect("it was within the limits as source");
        module.functions.iter().all(|(_, function)| exchanges_in_step(module, &info, function))
    });
    if suits { native } else { options }
}

/// Whether no subgroup operation of `function` is under a condition, in a loop or after a return.
fn exchanges_in_step(module: &Module, info: &ModuleInfo, function: &Function) -> bool {
    let (mut depth, mut may_have_left) = (0, false);
    module.code[function.body()].iter().all(|inst| {
        let mut exchanges = false;
        match inst.op {
            Op::If { .. } | Op::Loop { .. } | Op::Switch { .. } | Op::ShortCircuit { .. } => {
                depth += 1
            }
            Op::End | Op::Merge { .. } => depth -= 1,
            Op::Return { .. } => may_have_left = true,
            Op::Call { function, .. } => {
                exchanges = info[function].actions.contains(Actions::SUBGROUPS)
            }
            Op::Intrinsic { overload, .. } => {
                exchanges = overload.intrinsic().uniformity() == Some(Uniformity::Subgroup);
            }
            _ => {}
        }
        !exchanges || depth == 0 && !may_have_left
    })
}
