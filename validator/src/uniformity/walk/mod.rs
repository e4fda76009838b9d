//! Builds one function's graph in one pass over its instructions. This file has the values.
//!
//! The specification makes every expression depend on the control flow where it stands. Control flow
//! only gains dependences within a scope, so it is enough to add it where a value is used: in a
//! condition, a store or a `return`. A value that depends on nothing else then needs no node.

mod control;

use smallvec::SmallVec;
use xlate_ir::{
    Access, Builtin, EntryPoint, FunctionId, InstId, Intrinsic, Io, Module, Op, OverloadId,
    Scratch, ScratchArena, ScratchVec, Stage, TextureKind, TypeId, Uniformity, Value, set_bits,
};

use self::control::Control;
use super::graph::{Graph, Input, NodeId, Scope, UNIFORM};
use super::variables::Variables;
use super::{Demand, Requirement, Summaries, is_local};
use crate::ModuleInfo;

/// The graph of the latest function, and the tables that are reused for the next.
pub struct Walk<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    pub graph: Graph<'a>,
    pub requirements: ScratchVec<'a, Requirement>,
    /// The result, and the final contents behind each function pointer parameter, by its position.
    pub outputs: SmallVec<[(Option<u32>, NodeId); 4]>,
    /// Of a pointer: the node of the place, not of what is there.
    values: ScratchArena<'a, InstId, NodeId>,
    variables: Variables<'a>,
    control: Control,
    result: NodeId,
}

impl<'a> Walk<'a> {
    pub fn new(module: &'a Module, info: &'a ModuleInfo, scratch: &'a Scratch) -> Self {
        Self {
            module,
            info,
            graph: Graph::new(scratch),
            requirements: scratch.vec(16),
            outputs: SmallVec::new(),
            values: scratch.table(module.code.table_len(), UNIFORM),
            variables: Variables::new(module.code.table_len(), scratch),
            control: Control::new(UNIFORM, None),
            result: UNIFORM,
        }
    }

    pub fn function(&mut self, id: FunctionId, summaries: &Summaries) {
        let module = self.module;
        let function = &module.functions[id];
        self.graph.reset(function.insts.len());
        self.requirements.clear();
        self.outputs.clear();
        self.result = UNIFORM;

        let entry = summaries.functions[id].entry.map(|index| &module.entry_points[index as usize]);
        let params = function.params().into_iter().zip(0..);
        params.clone().for_each(|(param, position)| self.param(param, position, entry));
        let pointers = params.filter(|&(param, _)| is_local(module.code[param].ty));
        let exit = pointers.clone().next().map(|_| self.variables.open());
        self.control = Control::new(self.graph.input(Input::Control), exit);

        self.body(function.body(), summaries);

        if exit.is_some() {
            self.variables.close(&mut self.graph);
        }
        if function.result != TypeId::VOID {
            self.outputs.push((None, self.result));
        }
        self.outputs.extend(pointers.map(|(param, at)| (Some(at), self.variables.get(param))));
    }

    fn param(&mut self, param: InstId, position: u32, entry: Option<&EntryPoint>) {
        let ty = self.module.code[param].ty;
        self.values[param] = match entry {
            Some(entry) => {
                let varies = |io| input_variation(io, entry.stage);
                let scope = match self.module.types.members(ty) {
                    [] => varies(entry.params[position as usize]),
                    members => members.iter().filter_map(|member| varies(member.io)).min(),
                };
                scope.map_or(UNIFORM, |scope| self.graph.source(scope, param))
            }
            None => self.graph.input(Input::Value(position)),
        };
        if is_local(ty) {
            self.variables.declare(param, self.graph.input(Input::Contents(position)));
        }
    }

    /// Handles an instruction that is no marker and no jump.
    #[inline]
    fn compute(&mut self, id: InstId, op: Op, summaries: &Summaries) {
        let code = &self.module.code;
        self.values[id] = match op {
            Op::Load { pointer } => self.load(id, pointer),
            Op::Member { base: value, .. } | Op::Swizzle { vector: value, .. } => self.node(value),
            Op::Binary { left, right, .. } => self.graph.join(self.node(left), self.node(right)),
            Op::Let { value, .. } => match self.node(value) {
                UNIFORM => UNIFORM,
                node => self.graph.step(id, node, UNIFORM),
            },
            Op::Var { init, .. } => {
                let init = init.map_or(UNIFORM, |init| self.node(init));
                return self.variables.declare(id, self.graph.step(id, init, self.control.flow));
            }
            Op::Store { pointer, value } => return self.store(id, pointer, value),
            Op::Call { function, args } => self.call(id, function, &code[args], summaries),
            Op::Intrinsic { overload, args, .. } if !overload.intrinsic().is_const() => {
                self.intrinsic(id, overload, &code[args])
            }
            _ => {
                let mut all = UNIFORM;
                code.for_each_operand(op, |value| all = self.graph.join(all, self.node(value)));
                all
            }
        };
    }

    #[inline]
    fn node(&self, value: Value) -> NodeId {
        value.as_inst().map_or(UNIFORM, |id| self.values[id])
    }

    /// The function variable or parameter that `value` points into, if it is such a pointer.
    #[inline]
    fn variable(&self, value: Value) -> Option<InstId> {
        self.info.root(value).as_inst().filter(|&root| is_local(self.module.code[root].ty))
    }

    /// The node of what `pointer` points at, in memory that no other invocation can change.
    #[inline]
    fn contents(&mut self, pointer: Value) -> NodeId {
        let contents = self.variable(pointer).map_or(UNIFORM, |root| self.variables.get(root));
        self.graph.join(contents, self.node(pointer))
    }

    #[inline]
    fn load(&mut self, id: InstId, pointer: Value) -> NodeId {
        let ty = self.module.type_of(pointer);
        if is_local(ty) || !ty.access().can_write() {
            self.contents(pointer)
        } else {
            self.graph.source(Scope::Subgroup, id)
        }
    }

    fn store(&mut self, id: InstId, pointer: Value, value: Value) {
        let Some(variable) = self.variable(pointer) else { return };
        // No part of a variable has the variable's own type.
        let is_whole = self.module.type_of(pointer) == self.module.code[variable].ty;
        let place = self.graph.join(self.node(pointer), self.control.flow);
        let stored = self.graph.step(id, self.node(value), place);
        let rest = if is_whole { UNIFORM } else { self.variables.get(variable) };
        self.variables.set(variable, self.graph.join(stored, rest));
    }

    fn intrinsic(&mut self, id: InstId, overload: OverloadId, args: &[Value]) -> NodeId {
        if let Some(demand) = Demand::of(self.module, id) {
            self.requirements.push(Requirement { demand, node: self.control.flow, call: id });
            if let Some(at) = overload.params().iter().position(|param| param.must_be_uniform) {
                let demand = Demand { operand: Some(at as u8), ..demand };
                self.requirements.push(Requirement { demand, node: self.node(args[at]), call: id });
            }
        }
        let own = result_variation(self.module, overload.intrinsic(), args);
        let own = own.map_or(UNIFORM, |scope| self.graph.source(scope, id));
        args.iter().fold(own, |all, &arg| self.graph.join(all, self.node(arg)))
    }

    fn call(
        &mut self,
        id: InstId,
        callee: FunctionId,
        args: &[Value],
        summaries: &Summaries,
    ) -> NodeId {
        for &(input, demand) in summaries.needs(callee) {
            let node = self.supply(input, args);
            self.requirements.push(Requirement { demand, node, call: id });
        }
        // Every output depends on the contents before the call, so none is stored until all are known.
        let outputs = summaries.outputs(callee);
        let mut passed = SmallVec::<[NodeId; 4]>::from_elem(UNIFORM, outputs.len());
        for group in
            summaries.influences(callee).chunk_by(|one, other| one.outputs == other.outputs)
        {
            let inputs = group.iter().fold(UNIFORM, |all, influence| {
                let node = self.supply(influence.input, args);
                self.graph.join(all, node)
            });
            let (first, bits) = group[0].outputs;
            for at in set_bits(bits).map(|bit| first + bit) {
                passed[at] = self.graph.join(passed[at], inputs);
            }
        }
        let mut result = UNIFORM;
        for (output, passed) in outputs.iter().zip(passed) {
            let own = output.source.map_or(UNIFORM, |(scope, inst)| self.graph.source(scope, inst));
            let node = self.graph.step(id, own, passed);
            match output.param.and_then(|position| self.variable(args[position as usize])) {
                Some(variable) => {
                    self.variables.set(variable, self.graph.join(node, self.control.flow))
                }
                None => result = node,
            }
        }
        result
    }

    /// The node that a call with `args` gives its callee for `input`.
    fn supply(&mut self, input: Input, args: &[Value]) -> NodeId {
        match input {
            Input::Control => self.control.flow,
            Input::Value(position) => self.node(args[position as usize]),
            Input::Contents(position) => self.contents(args[position as usize]),
        }
    }
}

/// The narrowest scope in which a stage's input varies.
fn input_variation(io: Io, stage: Stage) -> Option<Scope> {
    match io.builtin {
        Some(Builtin::WorkgroupId | Builtin::NumWorkgroups | Builtin::NumSubgroups) => None,
        Some(Builtin::SubgroupSize) if stage == Stage::Compute => None,
        Some(Builtin::SubgroupId) => Some(Scope::Group),
        _ => Some(Scope::Subgroup),
    }
}

/// The narrowest scope in which a built-in's result varies even when its operands do not.
fn result_variation(module: &Module, intrinsic: Intrinsic, args: &[Value]) -> Option<Scope> {
    use Intrinsic::*;
    let reads_what_others_write = || {
        let target = module.type_of(args[0]);
        let kind = module.types.as_texture(target).map(|texture| texture.kind);
        target.is_pointer() || matches!(kind, Some(TextureKind::Storage(_, Access::ReadWrite)))
    };
    match (intrinsic, intrinsic.uniformity()) {
        (
            SubgroupAdd
            | SubgroupMul
            | SubgroupMin
            | SubgroupMax
            | SubgroupAnd
            | SubgroupOr
            | SubgroupXor
            | SubgroupAll
            | SubgroupAny
            | SubgroupBallot
            | SubgroupBroadcast
            | SubgroupBroadcastFirst,
            _,
        ) => Some(Scope::Group),
        (_, Some(Uniformity::Derivative | Uniformity::Subgroup)) => Some(Scope::Subgroup),
        (_, Some(Uniformity::Barrier)) => None,
        (_, None) => (intrinsic.effects().contains(xlate_ir::Effects::READS)
            && reads_what_others_write())
        .then_some(Scope::Subgroup),
    }
}
