//! The registers that each instruction reads and writes.

use std::ops::Range;

use xlate_ir::Arena;

use super::{Program, Register, Symbol};
use crate::ast::{ExpressionId, ExpressionKind, Instruction, Opcode, StatementId};

#[derive(Clone, Debug, Default)]
pub(super) struct Effects {
    /// For each statement, where `pool` has what it reads and what it writes.
    ranges: Arena<StatementId, [Range<u32>; 2]>,
    pool: Vec<Register>,
}

impl Effects {
    /// Those of a program whose names are resolved.
    pub fn of(program: &Program) -> Self {
        let ranges = Arena::filled(program.ast.statements.len(), [0..0, 0..0]);
        let mut effects = Self { ranges, pool: Vec::new() };
        for (key, function) in program.functions.iter() {
            let carry = function.carry();
            for (id, instruction) in program.instructions(key) {
                let operands = program.list(instruction.operands);
                let (destination, sources) =
                    operands.split_at(has_destination(program, instruction).into());
                let takes_carry =
                    matches!(instruction.opcode, Opcode::Addc | Opcode::Subc | Opcode::Madc);
                let sets_carry = program.has_modifier(instruction, "cc");
                effects.ranges[id] = [
                    effects.add(program, sources, takes_carry.then_some(carry)),
                    effects.add(program, destination, sets_carry.then_some(carry)),
                ];
            }
        }
        effects
    }

    fn add(
        &mut self,
        program: &Program,
        operands: &[ExpressionId],
        carry: Option<Register>,
    ) -> Range<u32> {
        let start = self.pool.len() as u32;
        self.pool.extend(carry);
        for &operand in operands {
            program.ast.walk(operand, |id| {
                // The words of a parameter are alike to every analysis, so the first stands for all.
                let symbol = program.symbols[id];
                let count = if matches!(symbol, Symbol::Words(..)) { 1 } else { usize::MAX };
                self.pool.extend(symbol.registers().into_iter().take(count));
                symbol == Symbol::None
            });
        }
        start..self.pool.len() as u32
    }

    fn registers(&self, statement: StatementId, written: bool) -> &[Register] {
        let Range { start, end } = self.ranges[statement][usize::from(written)];
        &self.pool[start as usize..end as usize]
    }
}

fn has_destination(program: &Program, instruction: &Instruction) -> bool {
    let has = |word| program.has_modifier(instruction, word);
    program.list(instruction.operands).first().is_some_and(|&first| match instruction.opcode {
        Opcode::Call => matches!(program.kind(first), ExpressionKind::Parentheses(_)),
        Opcode::Bar | Opcode::Barrier => has("red"),
        Opcode::Brx | Opcode::Nanosleep => false,
        // A store writes registers only where its address is a parameter itself, and else reads them.
        Opcode::St => {
            program.ast.any(first, |part| matches!(program.symbols[part], Symbol::Words(..)))
        }
        _ => !matches!(program.kind(first), ExpressionKind::Address(_)),
    })
}

impl Program {
    /// The registers that an instruction reads, without its guard.
    pub(crate) fn reads(&self, statement: StatementId) -> &[Register] {
        self.effects.registers(statement, false)
    }

    /// The registers that an instruction writes.
    pub(crate) fn writes(&self, statement: StatementId) -> &[Register] {
        self.effects.registers(statement, true)
    }
}
