//! Groups the functions that a pointer may lead to, so that a call need not look at each.

use std::collections::BTreeMap;

use super::{FunctionKey, Program, Symbol};

/// The words of each parameter and each result of a function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub parameters: Vec<usize>,
    pub results: Vec<usize>,
}

/// The functions whose address is taken, other than kernels.
pub(crate) type ByShape = BTreeMap<Shape, Vec<FunctionKey>>;

impl Program {
    pub(super) fn group_pointees(&self) -> ByShape {
        let words = |symbols: &[Symbol]| symbols.iter().map(|&it| self.word_count(&[it])).collect();
        let mut groups = ByShape::new();
        for (key, function) in self.functions.iter() {
            if function.address_taken && !function.syntax.is_kernel {
                let (parameters, results) = (words(&function.parameters), words(&function.results));
                groups.entry(Shape { parameters, results }).or_default().push(key);
            }
        }
        groups
    }

    /// The 32-bit words that carry some parameters or results.
    pub(crate) fn word_count(&self, symbols: &[Symbol]) -> usize {
        let registers = symbols.iter().flat_map(|symbol| symbol.registers());
        registers.map(|register| self.registers[register].bits.div_ceil(32) as usize).sum()
    }
}
