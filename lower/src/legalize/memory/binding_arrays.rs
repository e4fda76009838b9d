//! Binding arrays. An element is always `Op::Index` of the global itself: a callee that is given one gets
//! the index instead.
//!
//! The index is clamped like any other. Where the source gives no count, the host supplies it as a hidden
//! input, which each entry point leaves in a private variable.

use xlate_ir::{AddressSpace, Count, EntryPoint, GlobalId, Module, TypeId, Value};

use crate::HiddenValue;
use crate::legalize::{Legalizer, Operand};

/// Whether the host decides how many resources `global` has.
pub fn is_unsized(module: &Module, global: GlobalId) -> bool {
    module.types.binding_count(module.globals[global].ty) == Some(Count::Runtime)
}

impl Legalizer<'_> {
    /// Every count that the host may have to supply, in source order.
    pub(in crate::legalize) fn binding_counts(&self) -> impl Iterator<Item = HiddenValue> + use<> {
        let source = self.source;
        let globals = (source.types.has_binding_arrays() && self.is_checked())
            .then(|| source.globals.handles());
        let arrays = globals.into_iter().flatten().filter(|&id| is_unsized(source, id));
        arrays.map(HiddenValue::BindingCount).collect::<Vec<_>>().into_iter()
    }

    /// Stores the last index of each binding array without a count that `entry` uses.
    pub(in crate::legalize) fn count_bindings(&mut self, entry: &EntryPoint) {
        let (source, info) = (self.source, self.info);
        for (array, _) in info.globals(entry.function).filter(|&(id, _)| is_unsized(source, id)) {
            let variable = self.memory.last_bindings.get(&array).copied().unwrap_or_else(|| {
                let name = self.b.suffixed(source.globals[array].name, "_last");
                self.add_global(name, TypeId::U32, AddressSpace::Private)
            });
            self.memory.last_bindings.insert(array, variable);
            let count = self.entry_input(entry.function, HiddenValue::BindingCount(array));
            let (last, pointer) = (self.b.sub(count, 1), self.global(variable));
            self.b.store(pointer, last);
        }
    }

    /// The last index of `array`, if that is a binding array.
    pub(super) fn last_binding(&mut self, array: Operand) -> Option<Value> {
        self.b.module.types.binding_count(self.pointee(array)?)?;
        let global = match array {
            Operand::Place(place) => self.memory.places[place].buffer,
            _ => self.materialize(array).as_global()?,
        };
        let pointer = self.global(self.memory.last_bindings[&global]);
        Some(self.b.load(pointer))
    }
}
