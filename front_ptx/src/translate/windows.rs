//! Which state spaces a generic pointer in each register can point into.
//!
//! Only `cvta` makes a generic pointer to shared or local memory, so most kernels have none and skip this.

use bitflags::bitflags;

use super::calls::CallGraph;
use super::modifiers::space_named;
use crate::Program;
use crate::ast::{Instruction, Opcode, StateSpace, StatementId};
use crate::program::{FunctionKey, Register, Symbol};

bitflags! {
    /// What an integer can be.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Windows: u8 {
        const GLOBAL = 1;
        const SHARED = 1 << 1;
        const LOCAL = 1 << 2;
        /// Something computed: an offset when added to a pointer, and any pointer when used as one.
        const NUMBER = 1 << 3;
    }
}

/// Past this many sweeps, any register can point anywhere. That keeps the time linear.
const MOST_SWEEPS: usize = 12;

impl Windows {
    /// The window that `instruction` makes a generic pointer into.
    fn made_by(program: &Program, instruction: &Instruction) -> Option<Self> {
        let makes = instruction.opcode == Opcode::Cvta && !program.has_modifier(instruction, "to");
        Some(match makes.then(|| program.modifiers(instruction).find_map(space_named))?? {
            StateSpace::Shared => Self::SHARED,
            StateSpace::Local | StateSpace::Param => Self::LOCAL,
            _ => Self::GLOBAL,
        })
    }

    /// The windows that a kernel makes generic pointers into.
    pub fn opened_by(program: &Program, calls: &CallGraph) -> Self {
        let made = calls.instructions(program).filter_map(|each| Self::made_by(program, each));
        made.collect::<Self>() | Self::GLOBAL
    }

    /// Whether it is one window.
    pub fn is_single(self) -> bool {
        self.bits().is_power_of_two()
    }
}

pub(super) struct Inference {
    opened: Windows,
    first: usize,
    /// Empty where nothing is known.
    registers: Vec<Windows>,
}

impl Inference {
    pub fn new(program: &Program, key: FunctionKey, opened: Windows) -> Self {
        let function = &program.functions[key];
        let mut inference =
            Self { opened, first: function.registers.range().start, registers: Vec::new() };
        if opened == Windows::GLOBAL {
            return inference;
        }
        inference.registers = vec![Windows::empty(); function.registers.len()];
        for register in function.parameters.iter().flat_map(|parameter| parameter.registers()) {
            inference.registers[register.index() - inference.first] = Windows::all();
        }
        if (0..MOST_SWEEPS).all(|_| inference.sweep(program, key)) {
            inference.registers.clear();
        }
        inference
    }

    /// Where a generic pointer in `register` can point.
    pub fn of(&self, register: Register) -> Windows {
        let found = self.registers.get(register.index() - self.first).copied().unwrap_or_default();
        if found.contains(Windows::NUMBER) || !found.intersects(self.opened) {
            self.opened
        } else {
            found & self.opened
        }
    }

    /// Gives whether anything changed.
    fn sweep(&mut self, program: &Program, function: FunctionKey) -> bool {
        let mut changed = false;
        for (statement, instruction) in program.instructions(function) {
            let result = self.result(program, statement, instruction);
            for register in program.writes(statement) {
                let windows = &mut self.registers[register.index() - self.first];
                changed |= !windows.contains(result);
                *windows |= result;
            }
        }
        changed
    }

    fn result(
        &self,
        program: &Program,
        statement: StatementId,
        instruction: &Instruction,
    ) -> Windows {
        let source = |at: usize| match program
            .list(instruction.operands)
            .get(at)
            .map(|&operand| program.term(operand))
        {
            Some(Ok(term)) => match term.base {
                Symbol::Registers(lanes) if lanes.len() == 1 => {
                    self.registers[lanes.at(0).index() - self.first]
                }
                Symbol::None => Windows::NUMBER,
                _ => Windows::all(),
            },
            _ => Windows::all(),
        };
        let offset_by =
            |left: Windows, right: Windows| ((left | right) - Windows::NUMBER) | (left & right);
        let is_constant = program.reads(statement).len() == 1;
        match instruction.opcode {
            Opcode::Cvta => Windows::made_by(program, instruction).unwrap_or(Windows::all()),
            Opcode::Mov if program.writes(statement).len() == 1 => source(1),
            Opcode::Selp => source(1) | source(2),
            Opcode::Add => offset_by(source(1), source(2)),
            Opcode::Sub | Opcode::And | Opcode::Or
                if is_constant && source(2) == Windows::NUMBER =>
            {
                source(1)
            }
            Opcode::Mul | Opcode::Shl => Windows::NUMBER,
            Opcode::Cvt
                if source(1) == Windows::NUMBER || program.has_modifier(instruction, "s32") =>
            {
                Windows::NUMBER
            }
            Opcode::Ld if program.names_variable_in(instruction, StateSpace::Param) => {
                Windows::GLOBAL
            }
            _ => Windows::all(),
        }
    }
}
