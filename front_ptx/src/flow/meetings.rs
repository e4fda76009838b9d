//! Finds whether threads may be bound for different collective blocks, or for one in different passes of a loop.
//!
//! A thread with no such block ahead holds nobody up. So its ways are cut from the graph, and any divergence that is left
//! at a collective block is between threads that still have to meet.

use xlate_ir::Arena;

use super::divergence::Sweep;
use super::graph::{BlockId, Exit, Graph};
use super::regions::{Content, Region};
use crate::Result;
use crate::ast::{ExpressionId, Instruction};
use crate::program::{Function, Program, Register};

/// What holds of some call of a function.
#[derive(Default)]
pub(crate) struct Callers {
    /// The parameters that may differ between threads.
    pub varying: Vec<Register>,
    /// Whether threads may have to meet after they return.
    pub meet_later: bool,
}

pub(crate) struct Meetings<'a> {
    program: &'a Program,
    graph: &'a Graph,
    sweep: Sweep<'a>,
    /// Whether some threads may reach a collective block while others are bound for another.
    pub are_apart: bool,
}

impl<'a> Meetings<'a> {
    /// Those of a `function` that threads enter together. Its `graph` is left with only the ways to them.
    pub fn new(
        program: &'a Program,
        function: &Function,
        graph: &'a mut Graph,
        callers: &Callers,
    ) -> Result<Self> {
        cut_at_exits(program, graph);
        keep_ways_to_meetings(graph, callers.meet_later);
        let (mut region, mut sweep) = (Region::of(graph)?, Sweep::new(program, function, graph));
        sweep.is_race_free = true;
        callers.varying.iter().for_each(|&register| sweep.vary(register));
        sweep.settle(&mut region, false);
        Ok(Self { program, graph, sweep, are_apart: has_divergent_meeting(graph, &region) })
    }

    /// Each collective instruction, and whether threads may have to meet again after it.
    pub fn instructions(&self) -> impl Iterator<Item = (&'a Instruction, bool)> {
        let collective = self.graph.blocks.iter().filter(|(_, block)| block.is_collective);
        collective.filter_map(|(_, block)| {
            let instruction = self.program.instruction(block.statements.at(0))?;
            Some((instruction, !matches!(block.exit, Exit::Return)))
        })
    }

    /// Whether an operand of a call may differ between threads.
    pub fn varies(&self, operand: ExpressionId) -> bool {
        let mut words = self.program.symbols[operand].registers().into_iter();
        self.sweep.expression_varies(operand) || words.any(|it| self.sweep.register_varies(it))
    }
}

/// A thread that ends does not get back to its caller.
fn cut_at_exits(program: &Program, graph: &mut Graph) {
    for block in graph.blocks.as_mut_vec() {
        let mut instructions =
            block.statements.into_iter().filter_map(|it| program.instruction(it));
        if instructions.any(|it| it.opcode.ends_its_thread()) {
            block.exit = Exit::Return;
        }
    }
}

fn keep_ways_to_meetings(graph: &mut Graph, meet_later: bool) {
    let mut sources = Arena::<BlockId, _>::filled(graph.blocks.len(), Vec::new());
    let mut pending = Vec::from_iter(meet_later.then_some(Graph::END));
    for (id, block) in graph.blocks.iter() {
        block.successors().into_iter().for_each(|target| sources[target].push(id));
        pending.extend(block.is_collective.then_some(id));
    }
    let mut is_kept = Arena::<BlockId, _>::filled(graph.blocks.len(), false);
    while let Some(block) = pending.pop() {
        is_kept[block] = true;
        pending.append(&mut sources[block]);
    }
    for block in graph.blocks.as_mut_vec() {
        let mut targets = block.successors();
        targets.retain(|target| is_kept[*target]);
        match targets[..] {
            [] => block.exit = Exit::Return,
            [target] => block.exit = Exit::Goto(target),
            _ => {}
        }
    }
}

fn has_divergent_meeting(graph: &Graph, region: &Region) -> bool {
    region.nodes.iter().any(|node| match &node.content {
        Content::Block(block) => node.is_divergent && graph.blocks[*block].is_collective,
        Content::Loop(inner) => has_divergent_meeting(graph, &inner.body),
    })
}
