//! Bounds the output by the size of the input.
//!
//! Kernels that share functions, calls through pointers and branches that share a list of targets could
//! otherwise make it as large as the square of the input.

use xlate_ir::Diagnostic;

use crate::ast::{Instruction, Opcode, StatementId, StatementKind};
use crate::program::{FunctionKey, Symbol};
use crate::{Code, Program, Result};

const GROWTH: usize = 64;
const LEAST: usize = 1 << 20;
/// What each function that a call may go to counts as, besides the words that it takes and gives.
const CALL: usize = 4;

/// How many more instructions may be translated.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new(program: &Program) -> Self {
        Self(LEAST.max(GROWTH * program.ast.statements.len()))
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Pays for one copy of the instruction at `statement`, which may call any of `callees`.
    pub fn spend(
        &mut self,
        program: &Program,
        (statement, instruction): (StatementId, &Instruction),
        callees: &[FunctionKey],
    ) -> Result<()> {
        let call = |&callee: &FunctionKey| {
            let function = &program.functions[callee];
            CALL + program.word_count(&function.parameters) + program.word_count(&function.results)
        };
        let cost = 1 + choices(program, instruction) + callees.iter().map(call).sum::<usize>();
        self.0 = self.0.saturating_sub(cost);
        if !self.is_spent() {
            return Ok(());
        }
        let message = format!("the code would be over {GROWTH} times the source's size");
        let help =
            "take fewer kernels with `--entry`, or give calls through pointers `.calltargets`";
        Err(Diagnostic::error(Code::Limit, message)
            .at(program.ast.statements[statement].span)
            .help(help))
    }
}

/// The labels that a `brx.idx` chooses among, or the shapes that a call through a pointer is compared with.
fn choices(program: &Program, instruction: &Instruction) -> usize {
    if let Some(call) = program.call(instruction) {
        let is_direct = matches!(program.symbols[call.callee], Symbol::Function(_));
        return if is_direct { 0 } else { program.pointees.len() };
    }
    match program.list(instruction.operands) {
        &[_, label] if instruction.opcode == Opcode::Brx => match program.labelled(label) {
            Some(StatementKind::BranchTargets(list)) => list.len(),
            _ => 0,
        },
        _ => 0,
    }
}
