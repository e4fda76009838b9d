//! Calls, and the worklist of the functions that they ask for.
//!
//! A function is built once for each way in which its arguments are passed. Usually that is one way. But
//! where the target cannot pass a pointer, the callee gets the pointer's root and path built in, and takes
//! only the indices. Helpers, the functions that stand in for what a target lacks, go the same way, which
//! gives one for each type.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;
use xlate_ir::{
    AddressSpace, Arena, FunctionId, GlobalId, Holds, Module, Name, Op, Operands, Scalar, Span,
    Type, TypeId, Value,
};

use super::build::{Builder, Values};
use super::memory::PlaceShape;
use super::{Legalizer, Operand};
use crate::Needs;

type Arguments = SmallVec<[Operand; 8]>;

/// A function that lowering writes itself.
pub struct Helper {
    /// Unique among helpers.
    name: &'static str,
    params: &'static [&'static str],
    body: Body,
}

enum Body {
    /// Arithmetic for one signature.
    Fixed(fn(&mut Builder, &[Value]) -> Value),
    /// Arithmetic for whatever type the first argument has.
    Generic(fn(&mut Builder, &[Value]) -> Value),
    /// Work on the memory or the texture that the first argument refers to.
    Access(fn(&mut Legalizer, &[Operand]) -> Option<Value>),
}

type Names = &'static [&'static str];

impl Helper {
    pub const fn fixed(
        name: &'static str,
        params: Names,
        body: fn(&mut Builder, &[Value]) -> Value,
    ) -> Self {
        Self { name, params, body: Body::Fixed(body) }
    }

    pub const fn generic(
        name: &'static str,
        params: Names,
        body: fn(&mut Builder, &[Value]) -> Value,
    ) -> Self {
        Self { name, params, body: Body::Generic(body) }
    }

    pub(super) const fn access(
        name: &'static str,
        params: Names,
        body: fn(&mut Legalizer, &[Operand]) -> Option<Value>,
    ) -> Self {
        Self { name, params, body: Body::Access(body) }
    }
}

impl PartialEq for Helper {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::hash::Hash for Helper {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// What a lowered function is made from.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Routine {
    /// The chosen entry point at this position.
    Entry(usize),
    Function(FunctionId),
    Helper(&'static Helper),
}

/// One step in rebuilding the arguments inside the callee. `Member` and `Index` go on from the step before,
/// and every other starts an argument.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Passing {
    /// A parameter of this type.
    Value(TypeId),
    /// What a parameter of this pointer type points at.
    Pointee(TypeId),
    Global(GlobalId),
    Member(u32),
    /// The element at an index that is a parameter.
    Index,
    Place(PlaceShape),
    Frame(GlobalId),
}

impl Passing {
    fn starts_argument(self) -> bool {
        !matches!(self, Self::Member(_) | Self::Index)
    }

    /// The parameters that it takes, each with what follows the argument's name.
    fn params(self) -> [Option<(&'static str, TypeId)>; 3] {
        match self {
            Self::Value(ty) | Self::Pointee(ty) => [Some(("", ty)), None, None],
            Self::Index => [Some(("_index", TypeId::U32)), None, None],
            Self::Place(shape) => shape.params().map(|suffix| Some((suffix?, TypeId::U32))),
            Self::Global(_) | Self::Member(_) | Self::Frame(_) => [None; 3],
        }
    }

    fn root(self) -> Option<GlobalId> {
        match self {
            Self::Global(id) | Self::Frame(id) => Some(id),
            Self::Place(shape) => Some(shape.buffer),
            _ => None,
        }
    }
}

/// A function to build.
#[derive(Clone, Copy)]
pub struct Job {
    pub routine: Routine,
    /// Its declaration, or for a helper its first use.
    pub span: Span,
    /// Where its steps start and end in the pool.
    passings: (usize, usize),
}

/// Every function that has been asked for, under the handle that it has in the lowered module.
pub struct Jobs {
    jobs: Arena<FunctionId, Job>,
    passings: Vec<Passing>,
    lookup: HashTable<FunctionId>,
}

impl Jobs {
    pub fn new(module: &Module) -> Self {
        Self {
            jobs: Arena::with_capacity(module.functions.len() + 8),
            passings: Vec::with_capacity(4 * module.functions.len().saturating_sub(1)),
            lookup: HashTable::new(),
        }
    }

    pub fn add_entry(&mut self, at: usize, span: Span) {
        self.jobs.push(Job { routine: Routine::Entry(at), span, passings: (0, 0) });
    }

    pub fn get(&self, function: FunctionId) -> Option<Job> {
        self.jobs.get(function).copied()
    }

    /// The function for `routine` with the passings from `start` to the end of the pool.
    fn request(&mut self, routine: Routine, start: usize, span: Span) -> FunctionId {
        let (Self { jobs, passings, lookup }, hasher) = (self, FixedState::default());
        let key = |job: Job| (job.routine, &passings[job.passings.0..job.passings.1]);
        let job = Job { routine, span, passings: (start, passings.len()) };
        let hash = hasher.hash_one(key(job));
        if let Some(&found) = lookup.find(hash, |&other| key(jobs[other]) == key(job)) {
            passings.truncate(start);
            return found;
        }
        let room = jobs.as_mut_vec().capacity() - jobs.len();
        let id = jobs.push(job);
        let rehash = |&other: &FunctionId| hasher.hash_one(key(jobs[other]));
        lookup.reserve(room, rehash);
        lookup.insert_unique(hash, id, rehash);
        id
    }
}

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

    /// A call of `helper` that gives a `ty`.
    pub(super) fn helper(
        &mut self,
        helper: &'static Helper,
        ty: TypeId,
        args: &[Operand],
    ) -> Value {
        self.call_routine(Routine::Helper(helper), self.b.span, ty, args)
    }

    /// Likewise, with plain values.
    pub(super) fn polyfill(
        &mut self,
        helper: &'static Helper,
        ty: TypeId,
        args: &[Value],
    ) -> Value {
        let args: Arguments = args.iter().map(|&arg| arg.into()).collect();
        self.helper(helper, ty, &args)
    }

    #[inline(never)]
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
    #[inline(never)]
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
    #[inline(never)]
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

    /// Builds `helper` as `job` describes, and gives its name and its result type.
    #[inline(never)]
    pub(super) fn helper_function(&mut self, helper: &Helper, job: Job) -> (Name, TypeId) {
        let args = self.receive(job, &|module, at| module.names.add(helper.params[at]));
        let value = match helper.body {
            Body::Fixed(body) | Body::Generic(body) => {
                let values: Values = args.iter().map(|&arg| self.materialize(arg)).collect();
                Some(body(&mut self.b, &values))
            }
            Body::Access(body) => body(self, &args),
        };
        if value.is_some() {
            self.b.statement(Op::Return { value });
        }
        let mut name = self.b.module.names.add(helper.name);
        if let Some(ty) = self.pointee(args[0]).filter(|_| !matches!(helper.body, Body::Fixed(_))) {
            name = with_type(&mut self.b.module, name, ty);
        }
        (self.name_after_root(name, job), value.map_or(TypeId::VOID, |value| self.b.ty(value)))
    }

    /// Declares the parameters of `job`, and makes its arguments from them.
    #[inline(never)]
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

/// `name` followed by `_i32`, `_vec3f`, `_mat4x4f`, `_Light` or the like.
fn with_type(module: &mut Module, name: Name, ty: TypeId) -> Name {
    let digit = |count: u32| ["2", "3", "4"][count as usize - 2];
    let letter = |scalar: Scalar| match scalar {
        Scalar::F16 => "h",
        Scalar::F32 | Scalar::I32 | Scalar::U32 => &scalar.name()[..1],
        _ => scalar.name(),
    };
    let suffix = match module.types.get(ty) {
        Type::Scalar(scalar) => ["_", scalar.name()].concat(),
        Type::Vector(scalar, size) => ["_vec", digit(size), letter(scalar)].concat(),
        Type::Matrix(scalar, columns, rows) => {
            ["_mat", digit(columns), "x", digit(rows), letter(scalar)].concat()
        }
        Type::Struct(id) => ["_", &module.names[module.types[id].name]].concat(),
        Type::Array(..) => "_array".to_owned(),
        _ => return name,
    };
    module.names.add_suffixed(name, &suffix)
}
