//! Appends instructions to the lowered module, working out their types and ranges.

mod arithmetic;
mod range;

use smallvec::SmallVec;
use xlate_ir::{
    Access, AddressSpace, Arena, BinaryOp, Code, Constant, GlobalId, InstId, Intrinsic, Module,
    Name, Op, OverloadId, Scratch, ScratchVec, Span, TypeId, Value,
};

pub use self::arithmetic::{Term, scalar_of};
pub use self::range::Range;
use crate::uses::UseCounts;

/// A few operands.
pub type Values = SmallVec<[Value; 8]>;

/// The lowered module, and the end of its current function.
pub struct Builder<'a> {
    pub module: Module,
    /// The place in the source of whatever is built next.
    pub span: Span,
    /// The current function's `local_invocation_id`, with the size of its workgroup.
    pub local_id: Option<(Value, [u32; 3])>,
    pub uses: UseCounts,
    first: InstId,
    /// By instruction of the current function. Only those of integers are written, and the table grows only for those.
    ranges: ScratchVec<'a, Range>,
}

impl<'a> Builder<'a> {
    /// A builder that adds to `module`, which has no code yet, what `source` will become.
    #[inline(never)]
    pub fn new(mut module: Module, source: &Module, scratch: &'a Scratch) -> Self {
        let size = source.code.table_len();
        // A small shader grows the most, by what its entry points need.
        let capacity = size + size / 4 + size.min(256) / 2 + 24;
        module.code = Code::with_capacity(capacity);
        module.functions = Arena::with_capacity(source.functions.len() + 4);
        let (uses, ranges) = (UseCounts::with_capacity(capacity), scratch.vec(capacity.min(256)));
        Self { module, span: Span::NONE, local_id: None, uses, first: InstId::new(0), ranges }
    }

    /// Starts a function, and gives the handle of its first instruction.
    pub fn begin_function(&mut self) -> InstId {
        (self.first, self.local_id) = (self.module.code.next_id(), None);
        self.ranges.clear();
        self.first
    }

    /// The first instruction of the current function.
    pub fn first(&self) -> InstId {
        self.first
    }

    #[inline(never)]
    pub fn push(&mut self, op: Op, ty: TypeId) -> Value {
        self.push_known(op, ty)
    }

    /// Like [`push`](Self::push), for the commonest operations. It folds to what that of `op` needs.
    #[inline(always)]
    pub fn push_known(&mut self, mut op: Op, ty: TypeId) -> Value {
        if Range::is_tracked(ty) {
            let range = self.derive(&mut op, Range::of(ty));
            self.record(self.module.code.next_id(), range);
        }
        self.uses.push(&self.module.code, op);
        self.module.code.push(op, ty, self.span).into()
    }

    #[inline]
    pub fn statement(&mut self, op: Op) {
        self.push(op, TypeId::VOID);
    }

    pub fn marker(&mut self, op: Op) -> Value {
        self.uses.push(&self.module.code, op);
        self.module.code.push_marker(op, self.span).into()
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> TypeId {
        self.module.type_of(value)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.module.constants.zero(ty).into()
    }

    /// The name of `stem` followed by `suffix`.
    pub fn suffixed(&mut self, stem: Name, suffix: &str) -> Name {
        self.module.names.add_suffixed(stem, suffix)
    }

    /// The name of `stem`, an underscore, and that of `global`.
    pub fn named_after(&mut self, stem: Name, global: GlobalId) -> Name {
        let suffix = ["_", &self.module.names[self.module.globals[global].name]].concat();
        self.suffixed(stem, &suffix)
    }

    /// `let name = value`
    pub fn named(&mut self, name: &str, value: Value) -> Value {
        let name = self.module.names.add(name);
        self.bind(name, value)
    }

    pub fn bind(&mut self, name: Name, value: Value) -> Value {
        self.push(Op::Let { name, value }, self.ty(value))
    }

    /// `var name = init`
    pub fn var(&mut self, name: &str, init: Value) -> Value {
        let name = self.module.names.add(name);
        let ty = self.ty(init).pointer(AddressSpace::Function, Access::ReadWrite);
        self.push(Op::Var { name, init: Some(init) }, ty)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.push(Op::Load { pointer }, self.ty(pointer).pointee())
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push_known(Op::Store { pointer, value }, TypeId::VOID);
    }

    /// `base[index]`, unchecked.
    pub fn index(&mut self, base: Value, index: Value) -> Value {
        let ty = self.ty(base);
        let element = self.module.types.element(ty.pointee()).expect("the base has elements");
        self.push(Op::Index { base, index }, ty.with_pointee(element))
    }

    /// The member, component, column or element of a value or a pointer. A scalar is its own part.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        let (ty, Module { types, constants, code, .. }) = (self.ty(base), &self.module);
        let whole = ty.pointee();
        let Some(part) = types.part(whole, index) else { return base };
        match (base.as_constant().map(|id| constants.get(id)), code.op_of(base)) {
            (Some(Constant::Composite(parts)), _) => parts[index as usize].into(),
            (Some(_), _) => self.zero(part),
            (_, Some(Op::Construct { parts })) if !whole.is_numeric() => {
                code[parts][index as usize]
            }
            _ if whole.is_vector() || types.as_struct(whole).is_some() => {
                self.push(Op::Member { base, index }, ty.with_pointee(part))
            }
            _ => {
                let index = self.u32(index);
                self.index(base, index)
            }
        }
    }

    /// The `size` components of `vector` from `first` on.
    pub fn slice(&mut self, vector: Value, first: u32, size: u32) -> Value {
        match size {
            1 => self.part(vector, first),
            _ if size == self.ty(vector).rows() => vector,
            _ => self.swizzle(vector, &[0, 1, 2, 3][first as usize..][..size as usize]),
        }
    }

    pub fn swizzle(&mut self, vector: Value, components: &[u8]) -> Value {
        let mut pattern = [0; 4];
        pattern[..components.len()].copy_from_slice(components);
        let ty = self.ty(vector).with_size(components.len() as u32);
        self.push(Op::Swizzle { vector, pattern }, ty)
    }

    /// The `ty` made of `parts`. A scalar is made of itself.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        if ty.is_scalar() {
            return parts[0];
        }
        let parts = self.module.code.pool(parts.iter().copied());
        self.push_known(Op::Construct { parts }, ty)
    }

    /// A call of a built-in function whose result is a `ty`, as it stands.
    pub fn call_as(&mut self, ty: TypeId, intrinsic: Intrinsic, args: &[Value]) -> Value {
        let mut overloads = intrinsic.overloads();
        let overload = overloads.next().filter(|_| overloads.next().is_none()).or_else(|| {
            let types: SmallVec<[_; 8]> = args.iter().map(|&arg| self.ty(arg)).collect();
            intrinsic.overload_for(&self.module.types, &types)
        });
        let overload = overload.expect("lowering calls only overloads that exist");
        self.call_overload(overload, ty, args)
    }

    pub fn call_overload(&mut self, overload: OverloadId, ty: TypeId, args: &[Value]) -> Value {
        let args = self.module.code.pool(args.iter().copied());
        self.push_known(Op::Intrinsic { overload, severity: None, args }, ty)
    }

    /// A call of a built-in function whose result has the type of its first argument.
    pub fn call(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.call_as(self.ty(args[0]), intrinsic, args)
    }

    pub fn barrier(&mut self) {
        self.call_as(TypeId::VOID, Intrinsic::WorkgroupBarrier, &[]);
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.marker(Op::If { condition, next: None });
    }

    pub fn end(&mut self) {
        self.marker(Op::End);
    }

    /// `if condition { op }`
    pub fn statement_if(&mut self, condition: Value, op: Op) {
        self.begin_if(condition);
        self.statement(op);
        self.end();
    }

    /// Opens `for (var i = start; i < end; …)`, and gives the variable.
    pub fn begin_for(&mut self, start: Value, end: impl Term) -> Value {
        let counter = self.var("i", start);
        self.marker(Op::Loop { next: None });
        let current = self.load(counter);
        let condition = self.compare(BinaryOp::Less, current, end);
        self.statement(Op::BreakUnless { condition });
        counter
    }

    /// Closes the loop over `counter`, which advances by `step`.
    pub fn end_for(&mut self, counter: Value, step: impl Term) {
        self.marker(Op::Continuing { next: None });
        let current = self.load(counter);
        let next = self.add(current, step);
        self.store(counter, next);
        self.end();
    }
}
