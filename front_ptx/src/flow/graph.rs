//! Basic blocks. A guarded instruction is a block of its own behind a branch, so nothing later knows of guards.

use hashbrown::HashMap;
use smallvec::SmallVec;
use xlate_ir::{Arena, Diagnostic, Run, Span, handle};

use crate::ast::{ExpressionId, ExpressionKind, Instruction, Opcode, StatementId, StatementKind};
use crate::program::{Program, Symbol};
use crate::{Code, Result};

handle! {
    /// A [`Block`] of a [`Graph`].
    pub(crate) struct BlockId;
}

pub(crate) struct Block {
    /// Its instructions, among statements of other kinds. Its exit stands for any branch.
    pub statements: Run<StatementId>,
    pub duty: Duty,
    /// Whether it is one instruction that the whole workgroup must reach together.
    pub is_collective: bool,
    pub exit: Exit,
    pub span: Span,
}

/// What a block does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duty {
    /// Runs its instructions.
    Run,
    /// Says what its one instruction waits for. That has this number, from 1, and runs in another block.
    Wait(u32),
    /// Decides which of the waiting threads go on. Every thread that has not ended comes here before any goes on.
    Turn,
}

#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Goto(BlockId),
    /// To the first block if the condition holds, and else to the second.
    Branch(Condition, BlockId, BlockId),
    /// The end of [`Graph::END`].
    Return,
}

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    /// `@p` or `@!p`
    Guard(ExpressionId),
    /// The index of a `brx.idx` has this value.
    Index(ExpressionId, u32),
    /// The call before has ended the thread.
    Exited,
    /// The wait of this number is over. All threads start with number 0.
    Resumes(u32),
}

/// What control flow needs to know of an instruction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role {
    pub is_collective: bool,
    /// Whether it waits for threads that may be anywhere else in the function.
    pub waits: bool,
    pub may_exit: bool,
}

pub(crate) struct Graph {
    pub blocks: Arena<BlockId, Block>,
}

impl Block {
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self.exit {
            Exit::Goto(target) => [target].into_iter().collect(),
            Exit::Branch(_, taken, other) => [taken, other].into(),
            Exit::Return => SmallVec::new(),
        }
    }
}

impl Graph {
    /// Where the function starts. Nothing branches to it.
    pub const START: BlockId = BlockId::new(0);
    /// Where every `ret` and `exit` goes. It is empty.
    pub const END: BlockId = BlockId::new(1);

    pub fn new(
        program: &Program,
        body: Run<StatementId>,
        role: impl Fn(&Instruction) -> Role,
    ) -> Result<Self> {
        let graph = Self { blocks: Arena::default() };
        let mut splitter = Splitter {
            program,
            graph,
            labels: HashMap::new(),
            waits: Vec::new(),
            current: Self::START,
        };
        for _ in [Self::START, Self::END] {
            splitter.fresh();
        }
        let targets = branch_targets(program, body);
        splitter.labels = targets.into_iter().map(|label| (label, splitter.fresh())).collect();
        for id in body {
            match program.ast.statements[id].kind {
                StatementKind::Instruction(instruction) => {
                    splitter.instruction(id, &instruction, role(&instruction))?
                }
                StatementKind::Label if splitter.labels.contains_key(&id) => {
                    splitter.fall_into(splitter.labels[&id])
                }
                _ => {}
            }
        }
        splitter.fall_into(Self::END);
        if !splitter.waits.is_empty() {
            splitter.add_turns();
        }
        Ok(splitter.graph)
    }
}

/// The labels that something names, in order. Debug information has many others.
fn branch_targets(program: &Program, body: Run<StatementId>) -> Vec<StatementId> {
    let named = program.ast.statements[body].iter().flat_map(|statement| match statement.kind {
        StatementKind::Instruction(Instruction { opcode: Opcode::Bra, operands: list, .. })
        | StatementKind::BranchTargets(list) => program.list(list),
        _ => &[],
    });
    let mut labels: Vec<_> = named.filter_map(|&operand| label_of(program, operand)).collect();
    labels.sort();
    labels.dedup();
    labels
}

fn label_of(program: &Program, operand: ExpressionId) -> Option<StatementId> {
    match program.symbols[operand] {
        Symbol::Label(label) => Some(label),
        _ => None,
    }
}

struct Splitter<'a> {
    program: &'a Program,
    graph: Graph,
    labels: HashMap<StatementId, BlockId>,
    /// The block that starts each wait, and the one that runs after it.
    waits: Vec<(BlockId, BlockId)>,
    current: BlockId,
}

impl Splitter<'_> {
    fn fresh(&mut self) -> BlockId {
        self.graph.blocks.push(Block {
            statements: Run::EMPTY,
            duty: Duty::Run,
            is_collective: false,
            exit: Exit::Return,
            span: Span::NONE,
        })
    }

    fn end(&mut self, exit: Exit, next: BlockId) {
        self.graph.blocks[self.current].exit = exit;
        self.current = next;
    }

    fn fall_into(&mut self, next: BlockId) {
        self.end(Exit::Goto(next), next);
    }

    /// Leaves for `target` if `condition` holds, or in any case without one.
    fn jump(&mut self, condition: Option<Condition>, target: BlockId, span: Span) {
        let next = self.fresh();
        self.graph.blocks[self.current].span = span;
        let branch = |condition| Exit::Branch(condition, target, next);
        self.end(condition.map_or(Exit::Goto(target), branch), next);
    }

    fn instruction(
        &mut self,
        id: StatementId,
        instruction: &Instruction,
        role: Role,
    ) -> Result<()> {
        let (span, guard) =
            (self.program.ast.statements[id].span, instruction.guard.map(Condition::Guard));
        match (instruction.opcode, self.program.list(instruction.operands), guard) {
            (Opcode::Bra, &[label], _) => self.jump(guard, self.block_of(label)?, span),
            (Opcode::Bra, ..) => return Err(malformed("`bra` takes one label", span)),
            (Opcode::Ret, ..) => self.jump(guard, Graph::END, span),
            (.., None) => self.unguarded(id, instruction, role)?,
            (.., Some(guard)) => {
                let guarded = self.fresh();
                self.jump(Some(guard), guarded, span);
                let after = std::mem::replace(&mut self.current, guarded);
                self.unguarded(id, instruction, role)?;
                self.fall_into(after);
            }
        }
        Ok(())
    }

    fn unguarded(&mut self, id: StatementId, instruction: &Instruction, role: Role) -> Result<()> {
        let span = self.program.ast.statements[id].span;
        if instruction.opcode == Opcode::Brx {
            return self.branch_by_index(instruction, span);
        }
        if role.waits {
            self.wait(id);
        }
        self.split_if(role.is_collective);
        let block = &mut self.graph.blocks[self.current];
        let start =
            if block.statements.is_empty() { id.index() } else { block.statements.range().start };
        (block.statements, block.is_collective, block.span) =
            (Run::new(start, id.index() + 1), role.is_collective, span);
        self.split_if(role.is_collective);
        if role.may_exit {
            let condition = (instruction.opcode == Opcode::Call).then_some(Condition::Exited);
            self.jump(condition, Graph::END, span);
        }
        Ok(())
    }

    fn wait(&mut self, id: StatementId) {
        self.split_if(true);
        let (waiting, resumed) = (self.current, self.fresh());
        self.waits.push((waiting, resumed));
        let block = &mut self.graph.blocks[waiting];
        block.statements = Run::new(id.index(), id.index() + 1);
        block.duty = Duty::Wait(self.waits.len() as u32);
        self.current = resumed;
    }

    /// Leads the start and every wait to one block, and from there to where each goes on. Being its only entry,
    /// that block heads the outermost loop.
    fn add_turns(&mut self) {
        let (first, turn) = (self.fresh(), self.fresh());
        self.graph.blocks.as_mut_vec().swap(Graph::START.index(), first.index());
        self.current = Graph::START;
        self.fall_into(turn);
        let block = &mut self.graph.blocks[turn];
        (block.duty, block.is_collective) = (Duty::Turn, true);
        self.split_if(true);
        let waits = [(Graph::START, first)].into_iter().chain(std::mem::take(&mut self.waits));
        for (number, (waiting, resumed)) in (0..).zip(waits) {
            self.graph.blocks[waiting].exit = Exit::Goto(turn);
            self.jump(Some(Condition::Resumes(number)), resumed, self.graph.blocks[resumed].span);
        }
        self.fall_into(turn);
    }

    fn split_if(&mut self, needed: bool) {
        if needed {
            let next = self.fresh();
            self.fall_into(next);
        }
    }

    fn branch_by_index(&mut self, instruction: &Instruction, span: Span) -> Result<()> {
        let program = self.program;
        let &[index, label] = program.list(instruction.operands) else {
            return Err(malformed("`brx.idx` takes an index and a list of targets", span));
        };
        let Some(StatementKind::BranchTargets(list)) = program.labelled(label) else {
            return Err(malformed("expected the label of a `.branchtargets`", program.span(label)));
        };
        for (value, &target) in (0..).zip(program.list(list)) {
            let is_last = value as usize + 1 == list.len();
            let condition = (!is_last).then_some(Condition::Index(index, value));
            self.jump(condition, self.block_of(target)?, span);
        }
        Ok(())
    }

    fn block_of(&self, label: ExpressionId) -> Result<BlockId> {
        let span = self.program.span(label);
        if let ExpressionKind::Family(..) = self.program.kind(label) {
            let message = "a range of labels has no translation";
            return Err(Diagnostic::error(Code::Unsupported, message).at(span));
        }
        let block = label_of(self.program, label).and_then(|label| self.labels.get(&label));
        block.copied().ok_or_else(|| malformed("expected a label", span))
    }
}

#[cold]
fn malformed(message: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Operands, message).at(span)
}
