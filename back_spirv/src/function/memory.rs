//! Variables, pointers, loads and stores, and the parts of values.
//!
//! An array or a structure that is loaded from a buffer has its laid-out form. It stays so while only its
//! parts are used, which is usual, and otherwise becomes plain at once.

use spirv::{Op as Spv, StorageClass, Word};
use xlate_ir::{AddressSpace, Holds, Inst, InstId, Name, Op, Semantics, TypeId, Value};

use super::Writer;
use crate::builder::{Form, Id, Limit, is_aggregate};

impl Writer<'_> {
    pub(super) fn variable(&mut self, name: Name, ty: TypeId, init: Option<Value>) -> Id {
        let pointer = self.builder.pointer(ty, AddressSpace::Function);
        let first = match init {
            Some(value) => self.value(value),
            None => self.builder.zero(ty),
        };
        // An initialiser must be a constant, and it takes effect only once in each call. Some OpenCL
        // drivers take a variable that has one to be shared by all invocations.
        let is_constant = init.is_none_or(|value| value.as_constant().is_some());
        let initializer =
            (is_constant && !self.is_in_loop() && !self.builder.is_opencl).then_some(first);
        let id = self.local(pointer, initializer);
        if initializer.is_none() {
            self.emit(Spv::Store, [id, first]);
        }
        self.builder.name(id, name);
        id
    }

    pub(super) fn local(&mut self, pointer: Id, initializer: Option<Id>) -> Id {
        self.local_count += 1;
        self.check(Limit::LOCALS, self.local_count);
        let (id, class) = (self.builder.id(), StorageClass::Function as Word);
        self.locals.emit_list(Spv::Variable, [pointer, id, class], initializer.as_slice());
        id
    }

    /// A `let` shares the id of its value, and names it unless something else has.
    #[inline]
    pub(super) fn rename(&mut self, id: InstId, name: Name, value: Value) -> Id {
        let Some(source) = value.as_inst() else { return self.value(value) };
        let (source_id, Inst { op, ty, .. }) =
            (self.builder.values[source], self.module.code[source]);
        if is_aggregate(ty) && self.aggregates.is_laid_out(value) {
            self.aggregates.keep_laid_out(id);
        }
        if self.builder.keeps_names && !matches!(op, Op::Let { .. } | Op::Param { .. }) {
            self.builder.name(source_id, name);
        }
        source_id
    }

    /// Whether a `ty` is loaded by the bare instruction.
    #[inline(always)]
    fn is_bare(&self, ty: TypeId) -> bool {
        ty.is_numeric() && self.module.semantics == Semantics::Wgsl && !self.builder.is_opencl
    }

    #[inline(always)]
    pub(super) fn load(&mut self, id: InstId, ty: TypeId, pointer: Value) -> Id {
        if !self.is_bare(ty) {
            return self.load_any(id, ty, pointer);
        }
        let address = self.address(pointer);
        self.compute(Spv::Load, ty, [address])
    }

    #[inline(never)]
    fn load_any(&mut self, id: InstId, ty: TypeId, pointer: Value) -> Id {
        if self.builder.is_opencl
            && let Some(value) = self.special_load(ty, pointer)
        {
            return value;
        }
        let address = self.address(pointer);
        if is_aggregate(ty)
            && self.builder.form_behind(self.module.type_of(pointer)) == Form::LaidOut
        {
            return self.compute_laid_out(id, Spv::Load, ty, &[address]);
        }
        let ([mask, align], count) = self.builder.memory_operands(self.module.type_of(pointer));
        self.compute_list(Spv::Load, ty, &[address, mask, align][..=count])
    }

    /// A device pointer from its address. An atomic has its number's type, so that needs no conversion.
    pub(super) fn converted_pointer(&mut self, value: Value, ty: TypeId) -> Id {
        if ty.space() != Some(AddressSpace::Device) {
            return self.address(value);
        }
        let (pointer, address) =
            (self.builder.pointer(ty.pointee(), AddressSpace::Device), self.value(value));
        self.compute_as(Spv::ConvertUToPtr, pointer, &[address])
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        if self.builder.is_opencl && self.special_store(pointer, value).is_some() {
            return;
        }
        let ty = self.module.type_of(pointer);
        let (address, mut value) = (self.address(pointer), self.value(value));
        if is_aggregate(ty.pointee()) && self.builder.form_behind(ty) == Form::LaidOut {
            value = self.change_form(value, ty.pointee(), Form::LaidOut);
        }
        match self.builder.memory_operands(ty) {
            (_, 0) => self.emit(Spv::Store, [address, value]),
            (operands, count) => {
                self.builder.code.emit_list(Spv::Store, [address, value], &operands[..count])
            }
        }
    }

    pub(super) fn index(&mut self, id: InstId, ty: TypeId, base: Value, index: Value) -> Id {
        match self.module.literal(index) {
            Some(index) => self.part(id, ty, base, index.as_int() as Word),
            None if self.module.type_of(base).is_vector() => {
                let operands = [self.value(base), self.value(index)];
                self.compute(Spv::VectorExtractDynamic, ty, operands)
            }
            None => {
                self.unlowered("run-time index into an array or a matrix that is not in memory")
            }
        }
    }

    #[inline]
    pub(super) fn part(&mut self, id: InstId, ty: TypeId, base: Value, index: Word) -> Id {
        let operands = [self.value(base), index];
        if is_aggregate(ty) && self.aggregates.is_laid_out(base) {
            return self.compute_laid_out(id, Spv::CompositeExtract, ty, &operands);
        }
        self.compute(Spv::CompositeExtract, ty, operands)
    }

    /// Computes the laid-out result of the instruction `id`, and makes it plain if it is used whole.
    fn compute_laid_out(&mut self, id: InstId, op: Spv, ty: TypeId, operands: &[Word]) -> Id {
        let laid_out = self.builder.ty_in(ty, Form::LaidOut);
        let value = self.compute_as(op, laid_out, operands);
        if self.is_used_whole(id) {
            return self.change_form(value, ty, Form::Plain);
        }
        self.aggregates.keep_laid_out(id);
        value
    }

    /// The id of a pointer: a variable, a parameter, or one access chain from either.
    ///
    /// Some drivers miscompile a chain that extends another, so none does.
    #[inline]
    pub(super) fn address(&mut self, pointer: Value) -> Id {
        match self.builder.values[pointer] {
            id @ 1.. if !self.is_wrapped(pointer) => id,
            _ => self.reuse_or(pointer, Self::access_chain),
        }
    }

    /// What was last made for `value`, if that dominates this place, or else what `make` makes now.
    #[inline(always)]
    fn reuse_or(&mut self, value: Value, make: impl FnOnce(&mut Self, Value) -> Id) -> Id {
        if self.remade[value] < self.dominating {
            self.remade[value] = make(self, value);
        }
        self.remade[value]
    }

    /// The indices are found from the last to the first, so they are written that way and then reversed.
    #[inline(never)]
    fn access_chain(&mut self, pointer: Value) -> Id {
        let (start, mut root) = (self.builder.code.open::<3>(), pointer);
        let first_index = self.builder.code.len();
        while let Some((base, index)) = self.step(root) {
            self.builder.code.push(index);
            root = base;
        }
        if self.is_wrapped(root) {
            let (member, code) = (self.builder.number(0), &mut self.builder.code);
            code.push(member);
            // The index into a binding array picks the block, so it comes first.
            if self.module.binding_array(root).is_some() {
                code.reverse_from(code.len() - 2);
            }
        }
        self.check(Limit::CHAIN_INDICES, self.builder.code.len() - first_index);
        self.builder.code.reverse_from(first_index);

        let ty = self.module.type_of(pointer);
        let ty = self.builder.pointer(ty.pointee(), ty.space().unwrap_or(AddressSpace::Function));
        // OpenCL's pointer to an array of unknown length is one to its first element.
        let holds = || self.module.types.holds(self.module.type_of(root).pointee());
        let is_open = self.builder.is_opencl && holds().contains(Holds::RUNTIME_COUNT);
        let op = if is_open { Spv::PtrAccessChain } else { Spv::AccessChain };
        let chain = self.builder.id();
        self.builder.code.close(start, op, [ty, chain, self.builder.values[root]]);
        self.inherit_divergence(chain, pointer)
    }

    /// If `pointer` is to a part: the pointer to the whole, and the index of the part.
    #[inline(always)]
    pub(super) fn step(&mut self, pointer: Value) -> Option<(Value, Id)> {
        match self.module.code.op_of(pointer)? {
            Op::Index { base, index } => Some((base, self.unsigned_if_constant(index))),
            Op::Member { base, index } => Some((base, self.builder.number(index))),
            _ => None,
        }
    }

    /// A constant index shares its id with the index of a member, whatever its type.
    #[inline]
    fn unsigned_if_constant(&mut self, index: Value) -> Id {
        match self.module.literal(index).and_then(|index| u32::try_from(index.as_int()).ok()) {
            Some(index) => self.builder.number(index),
            None => self.value(index),
        }
    }

    /// Whether `root` is a global whose contents are the one member of a block.
    #[inline]
    fn is_wrapped(&self, root: Value) -> bool {
        root.as_global().is_some_and(|global| self.wrapped[global])
    }

    pub(super) fn find_wrapped_globals(&mut self) {
        for &id in self.lowered.globals() {
            let global = &self.module.globals[id];
            self.wrapped[id] = global.space.is_host_shared()
                && !self.builder.is_block(self.module.types.resource(global.ty));
        }
    }

    /// Loads a texture or a sampler from its global or its parameter.
    pub(super) fn handle(&mut self, handle: Value) -> Id {
        self.reuse_or(handle, |writer, handle| {
            let variable = writer.value(handle);
            let loaded = writer.compute(Spv::Load, writer.module.type_of(handle), [variable]);
            writer.inherit_divergence(loaded, handle)
        })
    }

    /// The instruction takes the block and the index of its last member, not the array.
    pub(super) fn array_length(&mut self, array: Value) -> Id {
        let (block, member) = match self.module.code.op_of(array) {
            Some(Op::Member { base, index }) => (base, index),
            _ => (array, 0),
        };
        let block = if block.as_inst().is_some() { self.address(block) } else { self.value(block) };
        self.compute(Spv::ArrayLength, TypeId::U32, [block, member])
    }
}
