//! Calls, and the functions that they ask for.
//!
//! A function is built once for each way in which its arguments are passed. Usually that is one way. But
//! where the target cannot pass a pointer, the callee gets the pointer's root and path built in, and takes
//! only the indices.

mod helpers;
mod jobs;

use smallvec::SmallVec;
use xlate_ir::{
    AddressSpace, FunctionId, Holds, Module, Name, Op, Operands, Scalar, Span, TypeId, Value,
};

pub use self::helpers::Helper;
use self::jobs::{Job, Passing};
pub use self::jobs::{Jobs, Routine};
use super::build::Values;
use super::{Legalizer, Operand};
use crate::Needs;

type Arguments = SmallVec<[Operand; 8]>;

impl Legalizer<'_> {
    /// A call that the source makes.
    pub(super) fn call(&mut self, function: FunctionId, args: Operands, ty: TypeId) -> Value {
        let source = self.source;
        let mut operands = Arguments::new();
        source.code[args].iter().for_each(|&arg| operands.push(self.operand(arg)));
        self.call_routine(
            Routine::Function(function),
            source.functions[function].span,
            ty,
            &operands,
        )
    }

    fn call_routine(
        &mut self,
        routine: Routine,
        span: Span,
        ty: TypeId,
        args: &[Operand],
    ) -> Value {
        let (start, mut values) = (self.jobs.passings.len(), Values::new());
        for &arg in args {
            let passing = match arg {
                Operand::Value(value) if !self.can_pass(value) => {
                    self.pass_path(value, &mut values);
                    continue;
                }
                Operand::Value(value) if self.is_passed_by_pointer(value) => {
                    let copy = self.b.var("argument", value);
                    values.push(copy);
                    Passing::Pointee(self.b.ty(copy))
                }
                Operand::Value(value) => {
                    values.push(value);
                    Passing::Value(self.b.ty(value))
                }
                Operand::Place(place) => Passing::Place(self.pass_place(place, &mut values)),
                Operand::Frame(texture) => Passing::Frame(texture),
            };
            self.jobs.passings.push(passing);
        }
        let function = self.jobs.request(routine, start, span);
        self.usage.call(function);
        let args = self.b.module.code.pool(values.iter().copied());
        self.b.push_known(Op::Call { function, args }, ty)
    }

    fn can_pass(&self, value: Value) -> bool {
        let (ty, module) = (self.b.ty(value), &self.b.module);
        let Some(space) = ty.space() else { return ty.is_numeric() || self.can_pass_whole(value) };
        let is_shared = !matches!(space, AddressSpace::Function | AddressSpace::Private);
        let is_part =
            matches!(module.code.op_of(value), Some(Op::Member { .. } | Op::Index { .. }));
        // The length of a runtime-sized array belongs to its variable.
        !(module.types.holds(ty.pointee()).contains(Holds::RUNTIME_COUNT)
            || is_shared && self.needs(Needs::NO_SHARED_MEMORY_POINTERS)
            || space == AddressSpace::Private && self.needs(Needs::NO_PRIVATE_POINTERS)
            || is_part && self.needs(Needs::WHOLE_VARIABLE_POINTERS))
    }

    fn is_passed_by_pointer(&self, value: Value) -> bool {
        self.works_around(Needs::MATRICES_BY_POINTER)
            && self.b.module.types.holds(self.b.ty(value)).contains(Holds::MATRIX)
    }

    /// Whether a composite, a texture or a sampler can be a parameter.
    fn can_pass_whole(&self, value: Value) -> bool {
        match self.b.module.code.op_of(value) {
            Some(Op::Index { base, .. }) => base.as_global().is_none(),
            _ => !(self.options.is_for_sdl3() && value.as_global().is_some()),
        }
    }

    /// Passes `pointer` as its root and the path from there.
    fn pass_path(&mut self, mut pointer: Value, values: &mut Values) {
        let (first_step, first_value) = (self.jobs.passings.len(), values.len());
        loop {
            let (base, step) = match (self.b.module.code.op_of(pointer), pointer.as_global()) {
                (Some(Op::Member { base, index }), _) => (Some(base), Passing::Member(index)),
                (Some(Op::Index { base, index }), _) => {
                    values.push(self.b.convert(index, Scalar::U32));
                    (Some(base), Passing::Index)
                }
                (_, Some(global)) => (None, Passing::Global(global)),
                _ => {
                    values.push(pointer);
                    (None, Passing::Value(self.b.ty(pointer)))
                }
            };
            self.jobs.passings.push(step);
            let Some(base) = base else { break };
            pointer = base;
        }
        self.jobs.passings[first_step..].reverse();
        values[first_value..].reverse();
    }

    /// Builds the copy of `id` that `job` describes, and gives its name and its result type.
    pub(super) fn called_function(&mut self, id: FunctionId, job: Job) -> (Name, TypeId) {
        let (source, function) = (self.source, self.source.functions[id]);
        let args = self.receive(job, &|_, at| match source.code[function.params().at(at)].op {
            Op::Param { name } => name,
            _ => function.name,
        });
        for (param, arg) in function.params().into_iter().zip(&args) {
            self.operands[param] = Some(*arg);
        }
        self.body(id);
        self.close_body(function.result);
        (self.name_after_root(function.name, job), function.result)
    }

    /// Declares the parameters of `job`, and makes its arguments from them.
    fn receive(&mut self, job: Job, name_of: &dyn Fn(&mut Module, usize) -> Name) -> Arguments {
        let (steps, mut params, mut started) = (job.passings.0..job.passings.1, Values::new(), 0);
        for at in steps.clone() {
            let passing = self.jobs.passings[at];
            started += usize::from(passing.starts_argument());
            for (suffix, ty) in passing.params().into_iter().flatten() {
                let stem = name_of(&mut self.b.module, started - 1);
                let name = if suffix.is_empty() { stem } else { self.b.suffixed(stem, suffix) };
                params.push(self.b.push(Op::Param { name }, ty));
            }
        }
        let (mut args, mut params) = (Arguments::new(), params.iter().copied());
        let mut param = || params.next().expect("each step's parameters were declared");
        for at in steps {
            let passing = self.jobs.passings[at];
            let base = if passing.starts_argument() { None } else { args.pop() };
            let base = base.map(|base| self.materialize(base));
            args.push(match (passing, base) {
                (Passing::Member(index), Some(base)) => self.b.part(base, index).into(),
                (Passing::Index, Some(base)) => self.b.index(base, param()).into(),
                (Passing::Pointee(_), _) => self.b.load(param()).into(),
                (Passing::Global(id), _) => self.global(id).into(),
                (Passing::Place(shape), _) => self.receive_place(shape, &mut param),
                (Passing::Frame(texture), _) => Operand::Frame(texture),
                _ => param().into(),
            });
        }
        args
    }

    /// `name`, followed by that of the first variable that is built into the function.
    fn name_after_root(&mut self, name: Name, job: Job) -> Name {
        let steps = &self.jobs.passings[job.passings.0..job.passings.1];
        let Some(root) = steps.iter().find_map(|step| step.root()) else { return name };
        self.b.named_after(name, root)
    }
}
