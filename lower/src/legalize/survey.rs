//! The few facts about a function that a forward pass needs in advance. Most functions need none of them,
//! so each kind is gathered by a scan of its own.

use xlate_ir::{Function, GlobalId, Holds, InstId, Module, Op, Run, Scratch, ScratchVec, Value};

/// What is known about one source instruction.
#[derive(Clone, Copy, Default)]
pub struct Note {
    /// Of a write to a local variable: the write before it in the text, or else the declaration.
    /// Of the declaration: the last write, if there is one.
    pub previous_write: Option<InstId>,
    /// Of a write to a local variable: the write after it in the text.
    pub next_write: Option<InstId>,
    /// Of a local variable: a pointer to it has a name or is passed, so not all of its writes are listed.
    pub escapes: bool,
    /// Of a local variable: the last instruction in the text that may change it or a part of it.
    pub last_change: Option<InstId>,
}

pub struct Survey<'a> {
    module: &'a Module,
    function: Run<InstId>,
    /// For each instruction of the function, once any is asked for.
    notes: ScratchVec<'a, Note>,
    /// The array and matrix values that take an index that is not constant, descending.
    pub indexed_values: Vec<InstId>,
    /// The buffers whose runtime-sized array the function indexes by name, with repeats.
    pub indexed_buffers: ScratchVec<'a, GlobalId>,
}

impl<'a> Survey<'a> {
    pub fn new(module: &'a Module, scratch: &'a Scratch) -> Self {
        let (notes, indexed_values, indexed_buffers) =
            (scratch.vec(0), Vec::new(), scratch.vec(16));
        Self { module, function: Run::EMPTY, notes, indexed_values, indexed_buffers }
    }

    /// Forgets all, and turns to `function`.
    pub fn begin(&mut self, function: &Function) {
        self.function = function.insts;
        self.notes.clear();
        self.indexed_values.clear();
        self.indexed_buffers.clear();
    }

    /// Lists the indexed buffers, and the indexed values if they are `wanted`.
    pub fn scan_indices(&mut self, wanted: bool) {
        let module = self.module;
        for inst in &module.code[self.function] {
            let Op::Index { base, index } = inst.op else { continue };
            let ty = module.type_of(base);
            if !ty.is_pointer() {
                let is_aggregate = !ty.is_vector() && module.types.binding_count(ty).is_none();
                if wanted && is_aggregate && index.as_inst().is_some() {
                    self.indexed_values.extend(base.as_inst());
                }
            } else if module.types.holds(ty.pointee()).contains(Holds::RUNTIME_COUNT)
                && index.as_constant().is_none_or(|index| !module.constants.is_zero(index))
                && let Some(buffer) = owner(module, base)
            {
                self.indexed_buffers.push(buffer);
            }
        }
        self.indexed_values.sort_unstable_by(|a, b| b.cmp(a));
        self.indexed_values.dedup();
    }

    /// What is known about `id`, an instruction of the function.
    #[inline]
    pub fn note(&mut self, id: InstId) -> Note {
        if self.notes.is_empty() {
            self.scan_writes();
        }
        *self.entry(id)
    }

    #[inline]
    fn entry(&mut self, id: InstId) -> &mut Note {
        &mut self.notes[id.index() - self.function.range().start]
    }

    fn scan_writes(&mut self) {
        let (module, code) = (self.module, &self.module.code);
        self.notes.resize(self.function.len(), Note::default());
        for (id, inst) in self.function.into_iter().zip(&code[self.function]) {
            match inst.op {
                Op::Store { pointer, .. } => {
                    if let Some(variable) = self.variable(pointer) {
                        self.write(variable, id);
                    }
                    self.change(pointer, id);
                }
                Op::Let { value, .. } if inst.ty.is_pointer() => {
                    self.escape(value, InstId::new(self.function.range().end));
                }
                Op::Call { args, .. } => {
                    for &arg in code[args].iter().filter(|&&arg| module.type_of(arg).is_pointer()) {
                        self.escape(arg, id);
                    }
                }
                _ => {}
            }
        }
    }

    fn variable(&self, pointer: Value) -> Option<InstId> {
        pointer.as_inst().filter(|&id| matches!(self.module.code[id].op, Op::Var { .. }))
    }

    fn write(&mut self, variable: InstId, store: InstId) {
        let previous = self.entry(variable).previous_write.replace(store).unwrap_or(variable);
        self.entry(store).previous_write = Some(previous);
        self.entry(previous).next_write = Some(store);
    }

    fn change(&mut self, mut pointer: Value, at: InstId) {
        let code = &self.module.code;
        while let Some(Op::Member { base, .. } | Op::Index { base, .. }) = code.op_of(pointer) {
            pointer = base;
        }
        if let Some(root) = pointer.as_inst() {
            let last_change = &mut self.entry(root).last_change;
            *last_change = Some(at).max(*last_change);
        }
    }

    /// Notes that anything may be written through `pointer`, as late as `until`.
    fn escape(&mut self, pointer: Value, until: InstId) {
        if let Some(variable) = self.variable(pointer) {
            self.entry(variable).escapes = true;
        }
        self.change(pointer, until);
    }
}

/// The buffer that the runtime-sized `array` is, or is a member of, if it is reached by its name.
pub fn owner(module: &Module, array: Value) -> Option<GlobalId> {
    match module.code.op_of(array) {
        Some(Op::Member { base, .. }) => base.as_global(),
        _ => array.as_global(),
    }
}
