//! WGSL's uniformity analysis: collective operations run where all invocations run together.
//!
//! `walk` turns a function into a `graph` of what depends on what, following the contents of its
//! `variables` through branches and loops. A requirement fails if it reaches a source of divergence, and
//! `explain` then shows the way. If it reaches a parameter, or the control flow at the function's
//! start, it becomes a need that each caller must meet.
//!
//! Most functions get no graph. One whose requirements are all unconditional just passes them on, and one
//! without any is walked only if a caller with a graph uses its results.

mod explain;
mod graph;
mod variables;
mod walk;

use std::cmp::Reverse;

use xlate_ir::{
    AddressSpace, Arena, FunctionId, InstId, Module, Op, Scratch, Severity, TypeId, Uniformity,
    set_bits,
};

use self::graph::{Flood, Input, Leaf, NodeId, Scope, Search};
use self::walk::Walk;
use crate::ModuleInfo;
use crate::info::{Site, Slice};
use crate::report::Report;

pub fn check(module: &Module, info: &ModuleInfo, report: &mut Report<'_>) {
    // What is unconditional everywhere reaches only the start of an entry point, which is uniform.
    if !info.sites.iter().any(|&site| may_fail(module, info, site)) {
        return;
    }
    let scratch = &Scratch::new(4096 + 64 * module.code.table_len());
    let mut analysis = Analysis {
        module,
        info,
        summaries: Summaries::new(module),
        walk: Walk::new(module, info, scratch),
        search: Search::new(scratch),
        flood: Flood::new(scratch),
    };
    for &function in info.callee_first() {
        if info[function].needs_uniformity && !analysis.pass_on(function) {
            analysis.analyse_with_callees(function, report);
        }
    }
}

/// Whether `site` has a requirement that is conditional or is about an operand.
fn may_fail(module: &Module, info: &ModuleInfo, site: Site) -> bool {
    match module.code[site.call].op {
        Op::Call { function, .. } => site.is_conditional && info[function].needs_uniformity,
        Op::Intrinsic { overload, severity: Some(_), .. } => {
            site.is_conditional || overload.params().iter().any(|param| param.must_be_uniform)
        }
        _ => false,
    }
}

/// A built-in call's demand for uniformity.
#[derive(Clone, Copy)]
struct Demand {
    scope: Scope,
    severity: Severity,
    builtin: InstId,
    /// The operand that must be uniform, or none for the control flow.
    operand: Option<u8>,
}

impl Demand {
    /// The demand on the control flow at `call`, if it is of a built-in that makes one.
    fn of(module: &Module, call: InstId) -> Option<Self> {
        let Op::Intrinsic { overload, severity, .. } = module.code[call].op else { return None };
        let scope = match overload.intrinsic().uniformity()? {
            Uniformity::Subgroup => Scope::Subgroup,
            Uniformity::Derivative | Uniformity::Barrier => Scope::Group,
        };
        Some(Self { scope, severity: severity?, builtin: call, operand: None })
    }
}

/// A demand as it falls on a node of one function, at a call there.
#[derive(Clone, Copy)]
struct Requirement {
    demand: Demand,
    node: NodeId,
    call: InstId,
}

/// A function's result, or the variable behind a pointer parameter when it returns.
#[derive(Clone, Copy)]
struct Output {
    /// The pointer parameter's position, or none for the result.
    param: Option<u32>,
    /// The instruction that makes it vary in the narrowest scope, if any does.
    source: Option<(Scope, InstId)>,
}

/// An input, and the outputs that depend on it.
#[derive(Clone, Copy)]
struct Influence {
    input: Input,
    /// The position of an output, and a bit for it and for each that follows.
    outputs: (usize, u64),
}

/// What callers need to know of each function.
struct Summaries {
    functions: Arena<FunctionId, Summary>,
    needs: Vec<(Input, Demand)>,
    outputs: Vec<Output>,
    influences: Vec<Influence>,
}

#[derive(Clone, Copy)]
struct Summary {
    /// For each input and scope, the most severe demand that reaches it.
    needs: Slice,
    /// None until the function has been walked.
    outputs: Option<Slice>,
    /// Those with the same outputs are together, so that a caller joins their inputs just once.
    influences: Slice,
    /// Its place in the list of entry points.
    entry: Option<u32>,
}

impl Summaries {
    fn new(module: &Module) -> Self {
        let blank =
            Summary { needs: Slice::EMPTY, outputs: None, influences: Slice::EMPTY, entry: None };
        let mut functions = Arena::filled(module.functions.len(), blank);
        for (entry, index) in module.entry_points.iter().zip(0..) {
            functions[entry.function].entry = Some(index);
        }
        Self { functions, needs: Vec::new(), outputs: Vec::new(), influences: Vec::new() }
    }

    fn needs(&self, function: FunctionId) -> &[(Input, Demand)] {
        &self.needs[self.functions[function].needs.range()]
    }

    fn influences(&self, function: FunctionId) -> &[Influence] {
        &self.influences[self.functions[function].influences.range()]
    }

    fn outputs(&self, function: FunctionId) -> &[Output] {
        self.functions[function].outputs.map_or(&[], |outputs| &self.outputs[outputs.range()])
    }
}

struct Analysis<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    summaries: Summaries,
    walk: Walk<'a>,
    search: Search<'a>,
    flood: Flood<'a>,
}

impl Analysis<'_> {
    /// Makes the requirements of `function` its needs, if all are on its unconditional control flow.
    fn pass_on(&mut self, function: FunctionId) -> bool {
        let mut strongest = [None::<Demand>; 2];
        let mut keep = |demand: Demand| {
            let kept = &mut strongest[demand.scope as usize];
            if kept.is_none_or(|kept| kept.severity < demand.severity) {
                *kept = Some(demand);
            }
        };
        for &site in self.info.sites(function) {
            if may_fail(self.module, self.info, site) {
                return false;
            }
            if let Op::Call { function: callee, .. } = self.module.code[site.call].op {
                for &(input, demand) in self.summaries.needs(callee) {
                    if input != Input::Control {
                        return false;
                    }
                    keep(demand);
                }
            }
            Demand::of(self.module, site.call).map(&mut keep);
        }
        let Summaries { needs, functions, .. } = &mut self.summaries;
        let start = needs.len();
        needs.extend(strongest.into_iter().flatten().map(|demand| (Input::Control, demand)));
        functions[function].needs = Slice::since(start, needs);
        true
    }

    /// Walks `function`, after every callee whose outputs it may need and that has not been walked.
    fn analyse_with_callees(&mut self, function: FunctionId, report: &mut Report<'_>) {
        let info = self.info;
        let mut stack = smallvec::SmallVec::<[_; 8]>::new();
        stack.push((function, info.callees(function).iter()));
        while let Some((caller, callees)) = stack.last_mut() {
            let is_pending = |&&callee: &&FunctionId| {
                self.summaries.functions[callee].outputs.is_none()
                    && has_outputs(self.module, callee)
            };
            if let Some(&callee) = callees.find(is_pending) {
                stack.push((callee, info.callees(callee).iter()));
            } else {
                self.analyse(*caller, report);
                stack.pop();
            }
        }
    }

    fn analyse(&mut self, function: FunctionId, report: &mut Report<'_>) {
        self.walk.function(function, &self.summaries);
        self.check_requirements(function, report);
        if self.info[function].is_called {
            self.summarise_outputs(function);
        }
    }

    /// Searches from each requirement, the most severe first. Within a scope a node is visited once, so
    /// an input keeps its most severe demand and one source of divergence is reported once.
    fn check_requirements(&mut self, function: FunctionId, report: &mut Report<'_>) {
        let Walk { graph, requirements, .. } = &mut self.walk;
        let needs = &mut self.summaries.needs;
        let start = needs.len();
        requirements.sort_by_key(|each| (each.demand.scope, Reverse(each.demand.severity)));
        for same_scope in requirements.chunk_by(|one, other| one.demand.scope == other.demand.scope)
        {
            self.search.forget();
            for requirement in same_scope {
                let demand = requirement.demand;
                let source =
                    self.search.run(graph, requirement.node, |input| needs.push((input, demand)));
                if let Some(source) = source.filter(|source| source.scope <= demand.scope) {
                    let path = self.search.path_from(graph, source);
                    report.push(explain::failure(self.module, self.info, requirement, &path));
                }
            }
        }
        self.summaries.functions[function].needs = Slice::since(start, needs);
    }

    fn summarise_outputs(&mut self, function: FunctionId) {
        let Summaries { functions, outputs, influences, .. } = &mut self.summaries;
        let (first_output, first_influence) = (outputs.len(), influences.len());
        outputs.extend(self.walk.outputs.iter().map(|&(param, _)| Output { param, source: None }));
        for (batch, first) in
            self.walk.outputs.chunks(Flood::WIDTH).zip((0..).step_by(Flood::WIDTH))
        {
            for (leaf, bits) in
                self.flood.run(&self.walk.graph, batch.iter().map(|&(_, node)| node))
            {
                match leaf {
                    // Whatever uses an output depends on the caller's control flow anyway.
                    Leaf::Input(Input::Control) => {}
                    Leaf::Input(input) => {
                        influences.push(Influence { input, outputs: (first, bits) })
                    }
                    Leaf::Source(scope, inst) => set_bits(bits).for_each(|at| {
                        let source = &mut outputs[first_output + first + at].source;
                        *source = source.filter(|kept| kept.0 <= scope).or(Some((scope, inst)));
                    }),
                }
            }
        }
        influences[first_influence..].sort_by_key(|influence| influence.outputs);
        functions[function].outputs = Some(Slice::since(first_output, outputs));
        functions[function].influences = Slice::since(first_influence, influences);
    }
}

fn has_outputs(module: &Module, function: FunctionId) -> bool {
    let function = &module.functions[function];
    function.result != TypeId::VOID || module.code[function.params()].iter().any(|p| is_local(p.ty))
}

/// Whether `ty` points at a function's variable, whose contents the analysis follows.
fn is_local(ty: TypeId) -> bool {
    ty.space() == Some(AddressSpace::Function)
}
