//! A side table for operands of every kind.

use std::ops::{Index, IndexMut};

use super::{InstId, Value};
use crate::{Module, Scratch, ScratchVec};

/// A fact about each instruction, constant, global and override-expression of a module.
///
/// The kinds of operand alternate at random, so a look-up that does not branch on the kind saves a
/// misprediction for every few operands.
pub struct ValueMap<'a, T> {
    items: ScratchVec<'a, T>,
    /// For each kind, what takes the bits of a value to its position.
    offsets: [u32; 4],
}

impl<'a, T: Copy> ValueMap<'a, T> {
    /// A table with `item` for each value that `module` has now.
    #[inline]
    pub fn filled(module: &Module, item: T, scratch: &'a Scratch) -> Self {
        let counts = [
            module.code.table_len(),
            module.constants.table_len(),
            module.globals.len(),
            module.override_exprs.len(),
        ];
        let mut len = 0;
        let offsets = std::array::from_fn(|tag| {
            let start = len as u32;
            len += counts[tag];
            start.wrapping_sub(Value::pack(tag as u32, 0).to_bits())
        });
        Self { items: scratch.filled(len, item), offsets }
    }
}

impl<T> ValueMap<'_, T> {
    #[inline(always)]
    fn position(&self, value: Value) -> usize {
        value.to_bits().wrapping_add(self.offsets[value.tag() as usize]) as usize
    }
}

impl<T> Index<Value> for ValueMap<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, value: Value) -> &T {
        &self.items[self.position(value)]
    }
}

impl<T> IndexMut<Value> for ValueMap<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let position = self.position(value);
        &mut self.items[position]
    }
}

impl<T> Index<InstId> for ValueMap<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: InstId) -> &T {
        &self.items[id.index()]
    }
}

impl<T> IndexMut<InstId> for ValueMap<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: InstId) -> &mut T {
        &mut self.items[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AddressSpace, Global, Literal, Op, Span, TypeId};

    #[test]
    fn every_value_has_its_own_item() {
        let (mut module, mut values) = (Module::default(), Vec::<Value>::new());
        for number in 0..2 {
            let name = module.names.add("x");
            let global = Global::new(name, TypeId::U32, AddressSpace::Private, Span::NONE);
            values.push(module.code.push(Op::Param { name }, TypeId::U32, Span::NONE).into());
            values.push(module.constants.scalar(Literal::u32(number)).into());
            values.push(module.globals.push(global).into());
        }
        let scratch = Scratch::new(0);
        let mut map = ValueMap::filled(&module, None, &scratch);
        values.iter().for_each(|&value| map[value] = Some(value));
        assert!(values.iter().all(|&value| map[value] == Some(value)));
        assert_eq!(map[InstId::new(1)], Some(values[3]));
    }
}
