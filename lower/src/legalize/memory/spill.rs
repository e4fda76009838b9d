//! Indexes array and matrix values on a target that can index only memory at run time.
//!
//! The value is copied to a variable where it is defined, and not at each use, which may be in a loop. A
//! constant gets one private variable for the whole module.

use xlate_ir::{AddressSpace, ConstId, GlobalId, InstId, Name, Op, TypeId, Value};

use crate::Needs;
use crate::legalize::{Legalizer, Map, Operand};

/// The variables that hold indexed values.
#[derive(Default)]
pub struct Spills {
    /// By the source's instruction.
    values: Map<InstId, Value>,
    constants: Map<ConstId, GlobalId>,
    /// The author's names for constants, once one is needed.
    names: Option<Map<ConstId, Name>>,
}

impl Legalizer<'_> {
    /// Copies the result of the source's `id`, if the survey has seen it indexed.
    #[inline(always)]
    pub(in crate::legalize) fn spill_if_indexed(&mut self, id: InstId) {
        // Those before it are in code that was dropped.
        while let Some(indexed) = self.survey.indexed_values.pop_if(|next| *next <= id) {
            if indexed == id {
                self.spill_indexed(id);
            }
        }
    }

    #[cold]
    fn spill_indexed(&mut self, id: InstId) {
        if let Some(Operand::Value(value)) = self.operands[id]
            && let Some(variable) = self.spill(value)
        {
            self.memory.spills.values.insert(id, variable);
        }
    }

    /// A variable that holds `value`, if the target needs one to index it.
    pub(super) fn spill(&mut self, value: Value) -> Option<Value> {
        let named = match self.b.module.code.op_of(value) {
            Some(Op::Let { value, .. }) => value,
            _ => value,
        };
        self.needs(Needs::INDEXING_IN_MEMORY).then(|| match named.as_constant() {
            Some(constant) => {
                let variable = self.constant_variable(constant);
                self.global(variable)
            }
            None => self.b.var("indexed", value),
        })
    }

    /// `base[index]`, unchecked, for the value that the source's `source_base` has become.
    pub(super) fn index_value(
        &mut self,
        source_base: Value,
        base: Value,
        index: Value,
        ty: TypeId,
    ) -> Value {
        if base.as_constant().is_some_and(|id| self.b.module.constants.is_zero(id)) {
            return self.b.zero(ty);
        }
        if index.as_constant().is_some() || self.b.ty(base).is_vector() {
            return self.b.push(Op::Index { base, index }, ty);
        }
        let spilled = source_base.as_inst().and_then(|id| self.memory.spills.values.get(&id));
        let variable = spilled.copied().or_else(|| self.spill(base));
        self.element_of(base, variable, index)
    }

    /// `value[index]`, read from `variable` if `value` has been spilled there.
    pub(super) fn element_of(
        &mut self,
        value: Value,
        variable: Option<Value>,
        index: Value,
    ) -> Value {
        let element = self.b.index(variable.unwrap_or(value), index);
        if variable.is_some() { self.b.load(element) } else { element }
    }

    fn constant_variable(&mut self, constant: ConstId) -> GlobalId {
        let (spills, module) = (&mut self.memory.spills, &mut self.b.module);
        if let Some(&variable) = spills.constants.get(&constant) {
            return variable;
        }
        let names =
            spills.names.get_or_insert_with(|| module.constant_names.iter().copied().collect());
        let name = names.get(&constant).copied().unwrap_or_else(|| module.names.add("table"));
        let variable = self.add_global(name, self.b.ty(constant.into()), AddressSpace::Private);
        self.b.module.globals[variable].init = Some(constant.into());
        self.memory.spills.constants.insert(constant, variable);
        variable
    }
}
