//! Function bodies: one forward walk that appends each instruction's words to the module.
//!
//! Every value has the plain form of its type, except as `memory` explains.

mod aggregates;
mod binding_array;
mod control;
mod entry;
mod helpers;
mod intrinsics;
mod memory;
mod opencl;
mod operators;

use smallvec::{SmallVec, smallvec};
use spirv::{FunctionControl, Op as Spv, Word};
use xlate_ir::{
    AddressSpace, Diagnostic, Function, FunctionId, GlobalId, Inst, InstId, Module, Op, Operands,
    Run, Scratch, ScratchArena, Span, TypeId, Value, ValueMap,
};
use xlate_lower::{Line, Lowered};

use self::aggregates::Aggregates;
use self::control::Construct;
use self::entry::Output;
use self::helpers::Helpers;
use crate::builder::{Builder, Id, Limit, Section};
use crate::{Options, Written, profile};

/// A short list of operands.
type Words = SmallVec<[Word; 8]>;

pub struct Writer<'a> {
    lowered: &'a Lowered,
    module: &'a Module,
    builder: Builder<'a>,
    demotes: bool,
    /// Functions have consecutive ids, in the order of their handles.
    first_function: Id,
    helpers: Helpers,
    /// The latest access chain of each pointer, and the latest load of each texture or sampler.
    remade: ValueMap<'a, Id>,
    /// Whether the contents of each global are the one member of a block.
    wrapped: ScratchArena<'a, GlobalId, bool>,
    aggregates: Aggregates,
    /// The kinds of resource that a barrier orders.
    synchronized: SmallVec<[AddressSpace; 2]>,
    local_count: usize,

    /// The variables of the current function, which go at the start of its first block.
    locals: Section,
    /// The result of the current function and its members, if that is an entry point.
    output_type: TypeId,
    outputs: Vec<Output>,
    constructs: Vec<Construct>,
    /// The label of the block being written; `None` once it has ended.
    block: Option<Id>,
    /// Every result from this id on dominates the place being written, so it can be used again.
    dominating: Id,
    /// The string that names the first source file, if the code is mapped to its source.
    first_source: Id,
    /// The latest `OpLine`, which holds until its block ends, and that block.
    line: Option<(Line, Id)>,
}

impl<'a> Writer<'a> {
    pub fn new(lowered: &'a Lowered, options: &Options, scratch: &'a Scratch) -> Self {
        let module = &lowered.module;
        let mut builder = Builder::new(module, options, scratch);
        let first_source = lowered.lines.as_ref().map_or(0, |lines| builder.declare_sources(lines));
        Self {
            lowered,
            module,
            first_function: builder.ids(module.functions.len() as u32),
            builder,
            demotes: profile::demotes(options),
            helpers: Helpers::default(),
            remade: ValueMap::filled(module, 0, scratch),
            wrapped: scratch.table(module.globals.len(), false),
            aggregates: Aggregates::default(),
            synchronized: SmallVec::new(),
            local_count: 0,
            locals: Section::with_capacity(64),
            output_type: TypeId::VOID,
            outputs: Vec::new(),
            constructs: Vec::with_capacity(8),
            block: None,
            dominating: 0,
            first_source,
            line: None,
        }
    }

    pub fn write(&mut self) -> Result<Written, Diagnostic> {
        let (lowered, module) = (self.lowered, self.module);
        let is_opencl = self.builder.is_opencl;
        if is_opencl {
            self.check_kernels();
            if self.builder.requirements.has_failed() {
                return self.builder.finish(Vec::new());
            }
        } else {
            self.builder.declare_overrides(lowered);
            self.builder.declare_globals(lowered);
            self.find_wrapped_globals();
        }
        for &function in lowered.order.iter().filter(|it| it.index() >= module.entry_points.len()) {
            self.function(function);
        }
        for (entry, pipeline) in module.entry_points.iter().zip(&lowered.pipelines) {
            if is_opencl { self.kernel(entry, pipeline) } else { self.entry_point(entry, pipeline) }
        }
        self.write_helpers();
        if self.builder.has_vulkan_memory_model() {
            let first = self.first_function;
            let entries = module.entry_points.iter().map(|it| first + it.function.index() as Id);
            self.builder.declare_kernel_modes(entries);
        } else if !is_opencl {
            self.synchronized.iter().for_each(|&space| self.builder.make_coherent(space));
        }
        let names = module.entry_points.iter().map(|entry| module.entry_name(entry).to_owned());
        self.builder.finish(names.collect())
    }

    fn function(&mut self, handle: FunctionId) {
        let function = &self.module.functions[handle];
        self.point_at(function.span);
        let mut signature: Words = smallvec![self.builder.ty(function.result)];
        let params = &self.module.code[function.params()];
        params.iter().for_each(|param| signature.push(self.builder.parameter_type(param.ty)));
        let (globals, passed) = (&self.module.globals, self.passed_globals(handle));
        passed.iter().for_each(|&id| signature.push(self.builder.global_pointer(&globals[id])));

        let id = self.function_id(handle);
        self.builder.name(id, function.name);
        let first_param = self.open_function(id, &signature);
        for (param, id) in function.params().into_iter().zip(first_param..) {
            self.builder.values[param] = id;
            if let Op::Param { name } = self.module.code[param].op {
                self.builder.name(id, name);
            }
        }
        for (&global, id) in passed.iter().zip(first_param + function.param_count..) {
            self.builder.bind_global(global, id);
            self.builder.name(id, globals[global].name);
        }
        let start = self.builder.code.len();
        self.body(function);
        self.close_function(start, function.result);
    }

    #[inline]
    fn function_id(&self, function: FunctionId) -> Id {
        self.first_function + function.index() as Id
    }

    /// Writes up to the first label, and returns the first of the parameters' consecutive ids.
    fn open_function(&mut self, id: Id, signature: &[Id]) -> Id {
        let ty = self.builder.function_type(signature);
        self.emit(Spv::Function, [signature[0], id, FunctionControl::NONE.bits(), ty]);
        let first_param = self.builder.ids(signature.len() as u32 - 1);
        for (&ty, id) in signature[1..].iter().zip(first_param..) {
            self.emit(Spv::FunctionParameter, [ty, id]);
        }
        let label = self.builder.id();
        self.join(label);
        first_param
    }

    /// Ends the function whose first block has its instructions from the word `start` on.
    fn close_function(&mut self, start: usize, result: TypeId) {
        if self.block.is_some() {
            // With a result, this is where paths that have all returned would meet.
            self.end_block(if result == TypeId::VOID { Spv::Return } else { Spv::Unreachable }, []);
        }
        self.emit(Spv::FunctionEnd, []);
        if self.locals.len() > 0 {
            self.builder.code.insert(start, &[&self.locals]);
            self.locals.clear();
        }
        self.check(Limit::IDS, self.builder.next_id() as usize);
    }

    fn body(&mut self, function: &Function) {
        let (code, body) = (&self.module.code, function.body());
        let (insts, uses, mut at) = (&code[body], self.lowered.uses(body), 0);
        self.aggregates.begin(function.insts);
        while let Some((inst, uses)) = insts.get(at).zip(uses.get(at)) {
            let id = body.at(at);
            at += 1;
            if uses.is_live() {
                self.point_at(code.span(id));
                if self.first_source != 0 {
                    self.mark_line(inst.op, code.span(id));
                }
                self.instruction(id, inst);
                if self.block.is_none() {
                    let Some(next) = self.end_of_clause() else { break };
                    at = next.index() - body.range().start;
                }
            }
        }
    }

    /// Whether anything reads the parameter `id`.
    fn is_used(&self, id: InstId) -> bool {
        self.lowered.uses(Run::new(id.index(), id.index() + 1))[0].is_live()
    }

    #[inline(always)]
    fn instruction(&mut self, id: InstId, inst: &Inst) {
        let ty = inst.ty;
        self.builder.values[id] = match inst.op {
            Op::Var { name, init } => self.variable(name, ty.pointee(), init),
            Op::Let { name, value } => self.rename(id, name, value),
            Op::Load { pointer } => self.load(id, ty, pointer),
            Op::Store { pointer, value } => return self.store(pointer, value),
            // A pointer becomes one whole access chain where it is used.
            Op::Index { .. } | Op::Member { .. } if ty.is_pointer() => return,
            Op::Index { base, index } if base.as_global().is_some() => {
                let pointer = self.handle_element(ty, base, index);
                self.inherit_divergence(pointer, id.into())
            }
            Op::Index { base, index } => self.index(id, ty, base, index),
            Op::Member { base, index } => self.part(id, ty, base, index),
            Op::View { buffer, offset } if self.builder.is_opencl => {
                self.view(buffer, offset, ty.pointee())
            }
            Op::Swizzle { vector, pattern } => self.swizzle(ty, vector, pattern),
            // A stage's outputs are stored one by one, so their structure need not be built.
            Op::Construct { .. } if ty == self.output_type => return,
            Op::Construct { parts } => self.construct(ty, parts),
            Op::Splat { value } => self.broadcast(value, ty),
            Op::Convert { value } if ty.is_scalar_or_vector() => self.convert(value, ty),
            Op::Convert { value } if ty.is_pointer() => self.converted_pointer(value, ty),
            Op::Bitcast { value } => self.bitcast(value, ty),
            Op::Unary { op, value } => self.unary(op, ty, value),
            Op::Binary { op, left, right, .. } => self.binary(op, ty, left, right),
            Op::Call { function, args } => self.call(function, ty, args),
            Op::Intrinsic { overload, args, .. } => self.intrinsic(overload, ty, args),

            Op::If { condition, next } => return self.open_if(id, condition, next),
            Op::Else { .. } | Op::Case { .. } => return self.next_branch(id),
            Op::Loop { .. } => return self.open_loop(id),
            Op::Continuing { .. } => return self.continuing(id),
            Op::Switch { selector, .. } => return self.open_switch(id, selector),
            Op::End => return self.end(),
            Op::ShortCircuit { op, left, .. } => return self.open_short_circuit(id, op, left),
            Op::Merge { right, .. } => self.merge(right),
            Op::Break => return self.break_out(),
            Op::BreakUnless { condition } => return self.break_unless(condition),
            Op::BreakIf { condition } => return self.break_if(condition),
            Op::Continue => return self.continue_loop(),
            Op::Return { value } => return self.leave(value),
            Op::Discard => return self.discard(),

            Op::Convert { .. }
            | Op::View { .. }
            | Op::Param { .. }
            | Op::Mention { .. }
            | Op::Override { .. } => self.unlowered("such operation"),
        };
    }

    fn call(&mut self, function: FunctionId, ty: TypeId, args: Operands) -> Id {
        let start = self.open_with::<3>(&self.module.code[args]);
        for &global in self.passed_globals(function) {
            self.builder.code.push(self.builder.global(global));
        }
        let operands = [self.builder.ty(ty), self.builder.id(), self.function_id(function)];
        self.builder.code.close(start, Spv::FunctionCall, operands);
        operands[1]
    }

    #[inline(always)]
    fn value(&mut self, value: Value) -> Id {
        self.builder.value(value)
    }

    fn values(&mut self, values: &[Value]) -> Words {
        let mut ids = Words::new();
        values.iter().for_each(|&value| ids.push(self.value(value)));
        ids
    }

    /// [Opens](Section::open) an instruction that has `N` operands and then `values`.
    #[inline(always)]
    fn open_with<const N: usize>(&mut self, values: &[Value]) -> usize {
        let start = self.builder.code.open::<N>();
        for &value in values {
            let id = self.value(value);
            self.builder.code.push(id);
        }
        start
    }

    /// Writes an instruction without a result.
    #[inline(always)]
    fn emit<const N: usize>(&mut self, op: Spv, operands: [Word; N]) {
        self.builder.code.emit(op, operands);
    }

    /// Writes an instruction whose result has the plain form of `ty`.
    #[inline(never)]
    fn compute<const N: usize>(&mut self, op: Spv, ty: TypeId, operands: [Word; N]) -> Id {
        let (ty, id) = (self.builder.ty(ty), self.builder.id());
        self.builder.code.emit_result(op, ty, id, operands);
        id
    }

    #[inline(never)]
    fn compute_from(&mut self, op: Spv, ty: TypeId, values: &[Value]) -> Id {
        let start = self.open_with::<2>(values);
        let operands = [self.builder.ty(ty), self.builder.id()];
        self.builder.code.close(start, op, operands);
        operands[1]
    }

    #[inline(never)]
    fn compute_list(&mut self, op: Spv, ty: TypeId, operands: &[Word]) -> Id {
        let ty = self.builder.ty(ty);
        self.compute_as(op, ty, operands)
    }

    /// Writes an instruction whose result has the declared type `ty`.
    #[inline(never)]
    fn compute_as(&mut self, op: Spv, ty: Id, operands: &[Word]) -> Id {
        let id = self.builder.id();
        self.builder.code.emit_list(op, [ty, id], operands);
        id
    }

    /// Maps what `op` writes to `span`. The end of a construct stays with what it follows.
    #[cold]
    fn mark_line(&mut self, op: Op, span: Span) {
        let line = self.lowered.lines.as_ref().and_then(|lines| lines.of(span));
        if let Some(here) = line.zip(self.block)
            && !op.ends_clause()
            && self.line.replace(here) != Some(here)
        {
            self.builder.line(self.first_source, here.0);
        }
    }

    /// Makes `span` the place of any failure. Generated code keeps the place before it.
    #[inline(always)]
    fn point_at(&mut self, span: Span) {
        if span != Span::NONE {
            self.builder.requirements.place = span;
        }
    }

    #[inline]
    fn check(&mut self, limit: Limit, count: usize) -> bool {
        self.builder.requirements.check(limit, count)
    }

    /// Fails the module, and gives an id to go on with.
    #[cold]
    fn unlowered(&mut self, what: &str) -> Id {
        self.builder.requirements.fail_unlowered(what);
        0
    }
}
