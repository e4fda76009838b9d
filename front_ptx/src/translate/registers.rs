//! How a function's registers are held.
//!
//! A register that one block has to itself is a plain value. Any other is a variable, loaded when a block first
//! reads it and stored when the block ends.

use xlate_ir::{Run, Scalar, TypeId};

use super::function::Body;
use crate::Program;
use crate::ast::StateSpace;
use crate::build::{BOOL, U32, Val, Vals};
use crate::flow::{Condition, Exit, Graph};
use crate::program::{Function, Register};

pub(super) struct Registers<'a> {
    slots: Vec<Slot<'a>>,
    /// Those that the current block has read or written.
    touched: Vec<Register>,
}

#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    variable: Option<Val<'a>>,
    value: Option<Val<'a>>,
    is_dirty: bool,
}

impl Registers<'_> {
    pub fn new(function: &Function) -> Self {
        Self { slots: vec![Slot::default(); function.registers.len()], touched: Vec::new() }
    }
}

impl<'a> Body<'a, '_> {
    /// Gives a variable to each register that carries a value from one run of a block to another.
    pub fn declare_registers(&mut self, graph: &Graph) {
        let (program, function) = (self.program, self.function);
        let escaping = escaping_registers(program, function, graph);
        let mut previous = None;
        for (register, escapes) in function.registers.into_iter().zip(escaping) {
            let info = program.registers[register];
            // The first word of a `.param` stands for the rest.
            let parameter =
                info.variable.filter(|&id| program.ast.variables[id].space == StateSpace::Param);
            if escapes || (parameter.is_some() && parameter == previous) {
                previous = parameter;
                self.slot(register).variable =
                    Some(self.b.variable(&self.register_name(register), TypeId::of(info.storage)));
            }
        }
    }

    fn register_name(&self, register: Register) -> String {
        let info = self.program.registers[register];
        let name = info
            .variable
            .map_or("carry", |id| self.program.text(self.program.ast.variables[id].name));
        let name = name.trim_start_matches(['%', '$']);
        info.number.map_or_else(|| name.to_owned(), |number| format!("{name}{number}"))
    }

    pub fn end_block(&mut self) {
        while let Some(register) = self.registers.touched.pop() {
            let (storage, slot) = (self.program.registers[register].storage, self.slot(register));
            if let (Some(variable), Some(value), true) =
                (slot.variable, slot.value.take(), std::mem::take(&mut slot.is_dirty))
            {
                variable.store(value.cast(storage));
            }
        }
    }

    fn slot(&mut self, register: Register) -> &mut Slot<'a> {
        &mut self.registers.slots[register.index() - self.function.registers.range().start]
    }

    /// The value of a register: a `bool`, or the bits of its storage as an unsigned integer.
    pub fn get(&mut self, register: Register) -> Val<'a> {
        let Slot { variable, value, .. } = *self.slot(register);
        value.unwrap_or_else(|| {
            let zero = || self.b.zero(TypeId::of(self.program.registers[register].storage));
            let loaded = variable.map_or_else(zero, Val::load);
            self.keep(register, if loaded.ty == BOOL { loaded } else { loaded.unsigned() })
        })
    }

    pub fn set(&mut self, register: Register, value: Val<'a>) {
        self.keep(register, value);
        self.slot(register).is_dirty = true;
    }

    fn keep(&mut self, register: Register, value: Val<'a>) -> Val<'a> {
        if self.slot(register).value.replace(value).is_none() {
            self.registers.touched.push(register);
        }
        value
    }

    /// Some registers as 32-bit words.
    pub fn words(&mut self, registers: Run<Register>) -> Vals<'a> {
        let widen = |value: Val<'a>| if value.ty == BOOL { value.convert(U32) } else { value };
        registers.into_iter().flat_map(|register| widen(self.get(register)).words()).collect()
    }

    /// The reverse. Past the end of `words`, each is zero.
    pub fn set_words(
        &mut self,
        registers: Run<Register>,
        words: &mut impl Iterator<Item = Val<'a>>,
    ) {
        let zero = self.b.u32(0);
        for register in registers {
            let word = words.next().unwrap_or(zero);
            let value = match self.program.registers[register].storage {
                Scalar::Bool => word.differs(0),
                Scalar::U64 => word.join(words.next().unwrap_or(zero)),
                _ => word,
            };
            self.set(register, value);
        }
    }
}

/// For each register of `function`, whether a block may read what another block, or an earlier run, wrote there.
fn escaping_registers(program: &Program, function: &Function, graph: &Graph) -> Vec<bool> {
    let (first, count) = (function.registers.range().start, function.registers.len());
    let (mut owners, mut escapes) = (vec![None; count], vec![false; count]);
    let mut touch = |register: Register, block, writes: bool| {
        let at = register.index() - first;
        escapes[at] |= owners[at].map_or(!writes, |owner| owner != block);
        owners[at] = Some(block);
    };
    for (id, block) in graph.blocks.iter() {
        for statement in block.statements {
            program.reads(statement).iter().for_each(|&register| touch(register, id, false));
            program.writes(statement).iter().for_each(|&register| touch(register, id, true));
        }
        if let Exit::Branch(Condition::Guard(value) | Condition::Index(value, _), ..) = block.exit {
            program.ast.walk(value, |part| {
                let registers = program.symbols[part].registers().into_iter();
                registers.for_each(|register| touch(register, id, false));
                true
            });
        }
    }
    let passed = function.parameters.iter().chain(&function.results);
    for register in passed.flat_map(|symbol| symbol.registers()) {
        escapes[register.index() - first] = true;
    }
    escapes
}
