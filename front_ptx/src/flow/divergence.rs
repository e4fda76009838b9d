//! Finds where the threads of a workgroup may have parted. It errs towards parted, which costs only speed.

use super::graph::{BlockId, Condition, Exit, Graph};
use super::regions::{Content, OUTSIDE, Region};
use crate::ast::{ExpressionId, Instruction, Opcode};
use crate::program::{Function, Program, Register, Symbol};

/// Past this many sweeps, everything counts as divergent. That keeps the time linear.
const MOST_SWEEPS: usize = 12;

/// Marks the divergent nodes and loops of `region`, the body of `function`.
pub(crate) fn find_divergence(
    program: &Program,
    function: &Function,
    graph: &Graph,
    region: &mut Region,
) {
    let (first, count) = (function.registers.range().start, function.registers.len());
    let mut sweep = Sweep { program, graph, first, varies: vec![false; count], changed: false };
    for _ in 0..MOST_SWEEPS {
        // Any threads may be the ones that call a function.
        sweep.region(region, !function.syntax.is_kernel);
        if !std::mem::take(&mut sweep.changed) {
            return;
        }
    }
    sweep.region(region, true);
}

struct Sweep<'a> {
    program: &'a Program,
    graph: &'a Graph,
    first: usize,
    /// Whether each register may differ between threads.
    varies: Vec<bool>,
    changed: bool,
}

impl Sweep<'_> {
    /// Gives whether threads may leave `region` apart.
    fn region(&mut self, region: &mut Region, enters_apart: bool) -> bool {
        let mut meet_at = if enters_apart { OUTSIDE } else { 0 };
        for (position, node) in region.nodes.iter_mut().enumerate() {
            // Threads that meet at a loop with several entries may still be at different ones.
            let has_entries =
                matches!(&node.content, Content::Loop(inner) if inner.entries.len() > 1);
            node.is_divergent = meet_at > position || (has_entries && meet_at == position);
            let parts = match &mut node.content {
                Content::Block(block) => self.block(*block, node.is_divergent),
                Content::Loop(inner) => {
                    let diverges =
                        self.region(&mut inner.body, node.is_divergent || inner.diverges);
                    self.changed |= diverges && !inner.diverges;
                    inner.diverges |= diverges;
                    diverges
                }
            };
            if parts || node.is_divergent {
                meet_at = meet_at.max(node.furthest);
            }
        }
        meet_at == OUTSIDE
    }

    /// Gives whether threads may part at the end of `block`.
    fn block(&mut self, block: BlockId, is_divergent: bool) -> bool {
        let (program, block) = (self.program, &self.graph.blocks[block]);
        for statement in block.statements {
            let Some(instruction) = program.instruction(statement) else { continue };
            let operands = program.list(instruction.operands).iter().skip(1);
            if is_divergent
                || self.gives_each_thread_its_own(instruction)
                || program.reads(statement).iter().any(|&register| self.register_varies(register))
                || operands.into_iter().any(|&operand| self.expression_varies(operand))
            {
                for register in program.writes(statement) {
                    self.changed |=
                        !std::mem::replace(&mut self.varies[register.index() - self.first], true);
                }
            }
        }
        match block.exit {
            Exit::Branch(Condition::Guard(value) | Condition::Index(value, _), ..) => {
                self.expression_varies(value)
            }
            Exit::Branch(Condition::Exited | Condition::Resumes(_), ..) => true,
            Exit::Goto(_) | Exit::Return => false,
        }
    }

    fn gives_each_thread_its_own(&self, instruction: &Instruction) -> bool {
        use Opcode::*;
        match instruction.opcode {
            Ld => !self
                .program
                .modifiers(instruction)
                .any(|word| matches!(word, "param" | "const" | "nc")),
            Activemask | Atom | Call | Elect | Ldmatrix | Match | Mbarrier | Mma | Movmatrix
            | Redux | Shfl | Vote | Wmma => true,
            // Each group of warps has its own result.
            Bar | Barrier => instruction.operands.len() > 3,
            _ => false,
        }
    }

    fn register_varies(&self, register: Register) -> bool {
        self.varies[register.index() - self.first]
    }

    fn expression_varies(&self, expression: ExpressionId) -> bool {
        self.program.ast.any(expression, |part| match self.program.symbols[part] {
            Symbol::Special(special, _) => special.varies(),
            Symbol::Registers(registers) => {
                registers.into_iter().any(|register| self.register_varies(register))
            }
            _ => false,
        })
    }
}
