//! An entry point is never called, and reaches only what its stage has.

use xlate_ir::{
    AddressSpace, Diagnostic, EntryPoint, FunctionId, GlobalId, InstId, Module, Op, Stage, Stages,
};

use crate::report::Report;
use crate::summary::stages_of;
use crate::{Code, ModuleInfo};

/// How many calls of the way from the entry point are shown.
const SHOWN_CALLS: usize = 4;

pub fn check(module: &Module, info: &ModuleInfo, entry: &EntryPoint, report: &mut Report<'_>) {
    let summary = &info[entry.function];
    if summary.is_called {
        report.push(entry_point_called(module, info, entry));
    }
    if !summary.stages.contains(entry.stage.into()) {
        report.push(wrong_stage(module, info, entry));
    }
}

#[cold]
fn entry_point_called(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Diagnostic {
    let calls_it = |&call: &InstId| match module.code[call].op {
        Op::Call { function, .. } => function == entry.function,
        _ => false,
    };
    let call = info.sites.iter().map(|site| site.call).find(calls_it);
    let message = format!("cannot call the entry point `{}`", module.entry_name(entry));
    Diagnostic::error(Code::EntryPointCalled, message)
        .at(module.code.span(call.expect("a function that is called has a call")))
        .note(
            module.functions[entry.function].span,
            format!("declared as a {} shader", entry.stage),
        )
        .help("move its body into a function that both can call")
}

/// Follows the calls that forbid the stage down to the instruction that does.
#[cold]
fn wrong_stage(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Diagnostic {
    let (stage, mut function, mut calls) = (entry.stage, entry.function, Vec::new());
    let mut error = loop {
        let mut body = module.functions[function].body().into_iter();
        let found =
            body.find_map(|id| Some((id, offence(module, info, module.code[id].op, stage)?)));
        match found.expect("a function forbids only what one of its instructions does") {
            (call, Offence::Call(callee)) => {
                calls.push((call, callee));
                function = callee;
            }
            (id, Offence::Operation(name, allowed)) => {
                let message = format!("`{name}` cannot be used in a {stage} shader");
                let error = Diagnostic::error(Code::WrongStage, message)
                    .label(module.code.span(id), only_in(allowed));
                break match name {
                    "textureSample" | "textureSampleBias" => error.help("use `textureSampleLevel`"),
                    "textureSampleCompare" => error.help("use `textureSampleCompareLevel`"),
                    _ => error,
                };
            }
            (id, Offence::Global(global)) => break wrong_global(module, id, global, stage),
        }
    };
    for &(call, callee) in calls.iter().take(SHOWN_CALLS) {
        let callee = &module.names[module.functions[callee].name];
        error =
            error.note(module.code.span(call), format!("reached through this call of `{callee}`"));
    }
    error.note(module.functions[entry.function].span, format!("this is the {stage} shader"))
}

enum Offence {
    Call(FunctionId),
    Operation(&'static str, Stages),
    Global(GlobalId),
}

fn offence(module: &Module, info: &ModuleInfo, op: Op, stage: Stage) -> Option<Offence> {
    let lacks = |stages: Stages| !stages.contains(stage.into());
    match op {
        Op::Call { function, .. } if lacks(info[function].stages) => Some(Offence::Call(function)),
        Op::Discard if lacks(Stages::FRAGMENT) => {
            Some(Offence::Operation("discard", Stages::FRAGMENT))
        }
        Op::Intrinsic { overload, .. } if lacks(overload.intrinsic().stages()) => {
            Some(Offence::Operation(overload.intrinsic().name(), overload.intrinsic().stages()))
        }
        _ => {
            let mut found = None;
            let is_foreign = |&id: &GlobalId| lacks(stages_of(module, &module.globals[id]));
            module.code.for_each_operand(op, |value| {
                found = found.or(value.as_global().filter(is_foreign));
            });
            found.map(Offence::Global)
        }
    }
}

fn wrong_global(module: &Module, user: InstId, id: GlobalId, stage: Stage) -> Diagnostic {
    let global = &module.globals[id];
    let kind = match global.space {
        AddressSpace::Workgroup => "workgroup variable",
        AddressSpace::Storage => "writable storage buffer",
        _ => "writable storage texture",
    };
    let name = &module.names[global.name];
    let message = format!("the {kind} `{name}` cannot be used in a {stage} shader");
    Diagnostic::error(Code::WrongStage, message)
        .label(module.code.span(user), only_in(stages_of(module, global)))
        .note(global.span, "declared here")
}

fn only_in(stages: Stages) -> String {
    let allowed = Stage::ALL.iter().filter(|&&stage| stages.contains(stage.into()));
    let names: Vec<_> = allowed.map(|stage| stage.name()).collect();
    format!("only for {} shaders", names.join(" and "))
}
