//! Finds where the threads of a workgroup may have parted. It errs towards parted, which costs only speed.

use super::graph::{BlockId, Condition, Exit, Graph};
use super::regions::{Content, OUTSIDE, Region};
use crate::ast::{ExpressionId, Instruction, Opcode, StatementId};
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
    // Any threads may be the ones that call a function.
    Sweep::new(program, function, graph).settle(region, !function.syntax.is_kernel);
}

pub(super) struct Sweep<'a> {
    program: &'a Program,
    graph: &'a Graph,
    first: usize,
    /// Whether each register may differ between threads.
    varies: Vec<bool>,
    /// Whether to count on a program without data races, in which threads that read one address get one value.
    pub is_race_free: bool,
    changed: bool,
}

impl<'a> Sweep<'a> {
    pub fn new(program: &'a Program, function: &Function, graph: &'a Graph) -> Self {
        let (first, count) = (function.registers.range().start, function.registers.len());
        let varies = vec![false; count];
        Self { program, graph, first, varies, is_race_free: false, changed: false }
    }

    pub fn settle(&mut self, region: &mut Region, enters_apart: bool) {
        for _ in 0..MOST_SWEEPS {
            self.region(region, enters_apart);
            if !std::mem::take(&mut self.changed) {
                return;
            }
        }
        self.region(region, true);
    }

    pub fn vary(&mut self, register: Register) {
        self.changed |= !std::mem::replace(&mut self.varies[register.index() - self.first], true);
    }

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
            if is_divergent || self.result_varies(statement, instruction) {
                program.writes(statement).iter().for_each(|&register| self.vary(register));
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

    fn result_varies(&self, statement: StatementId, instruction: &Instruction) -> bool {
        let program = self.program;
        // The threads of a reduction all get its result, however they vote.
        let is_shared =
            self.is_race_free && matches!(instruction.opcode, Opcode::Bar | Opcode::Barrier);
        let mut sources = program.list(instruction.operands).iter().skip(1);
        self.gives_each_thread_its_own(instruction)
            || !is_shared
                && (program.reads(statement).iter().any(|&register| self.register_varies(register))
                    || sources.any(|&source| self.expression_varies(source)))
    }

    fn gives_each_thread_its_own(&self, instruction: &Instruction) -> bool {
        use Opcode::*;
        let has_any =
            |words: &[&str]| self.program.modifiers(instruction).any(|it| words.contains(&it));
        match instruction.opcode {
            Ld if self.is_race_free && has_any(&["global", "shared", "shared::cta"]) => {
                has_any(&["volatile", "relaxed", "acquire"])
            }
            Ld => !has_any(&["param", "const", "nc"]),
            Activemask | Atom | Call | Elect | Ldmatrix | Match | Mbarrier | Mma | Movmatrix
            | Redux | Shfl | Vote | Wmma => true,
            // Each group of warps has its own result.
            Bar | Barrier => instruction.operands.len() > 3,
            _ => false,
        }
    }

    pub fn register_varies(&self, register: Register) -> bool {
        self.varies[register.index() - self.first]
    }

    pub fn expression_varies(&self, expression: ExpressionId) -> bool {
        self.program.ast.any(expression, |part| match self.program.symbols[part] {
            Symbol::Special(special, _) => special.varies(),
            Symbol::Registers(registers) => {
                registers.into_iter().any(|register| self.register_varies(register))
            }
            _ => false,
        })
    }
}
