//! Lists a function's blocks among the conditions and loops that run them.

use std::ops::Range;

use xlate_ir::Arena;

use super::graph::{BlockId, Exit, Graph};
use super::regions::{Content, Loop, Node, OUTSIDE, Region};

/// How deep conditions nest before blocks stand side by side, each under its own flag.
const DEEPEST_CONDITION: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Runs a block's instructions.
    Run(BlockId),
    /// Runs a collective block in every thread, and clears its flag. Until `End`, only those that had it go on.
    RunMasked(BlockId),
    /// Until `End`, only threads with this block's flag go on, and it is cleared.
    Guard(BlockId),
    /// Until `Else` or `End`, only threads go on for which the condition that ends this block has this value.
    If(BlockId, bool),
    Else,
    End,
    /// Sets a block's flag.
    Reach(BlockId),
    /// Opens a loop, whose number is the count of those before it.
    Loop,
    /// Asks for another pass of this loop.
    Again(usize),
    /// Closes this loop. It repeats if the thread asked, or with `together`, if any of the workgroup did.
    Repeat {
        id: usize,
        together: bool,
    },
}

pub(crate) struct Schedule {
    pub steps: Vec<Step>,
    /// The blocks that have a flag. Each starts clear, but for that of [`Graph::START`].
    pub flagged: Arena<BlockId, bool>,
}

impl Schedule {
    /// With `masked`, threads whose flag for the start is clear run the function too.
    pub fn new(graph: &Graph, region: &Region, masked: bool) -> Self {
        let flagged = Arena::filled(graph.blocks.len(), false);
        let repeats = Arena::filled(graph.blocks.len(), None);
        let mut scheduler =
            Scheduler { graph, schedule: Self { steps: Vec::new(), flagged }, repeats, loops: 0 };
        let furthest = if masked { OUTSIDE } else { 0 };
        scheduler.sequence(&region.nodes, 0..region.nodes.len(), furthest, 0);
        let Self { steps, flagged } = scheduler.schedule;
        let mut kept = Vec::with_capacity(steps.len());
        for step in steps {
            match (kept.last_mut(), step) {
                (_, Step::Reach(block)) if !flagged[block] => {}
                (Some(Step::If(_, value)), Step::Else) => *value = !*value,
                (Some(Step::If(..)), Step::End) => _ = kept.pop(),
                (Some(last @ Step::Else), Step::End) => *last = Step::End,
                _ => kept.push(step),
            }
        }
        Self { steps: kept, flagged }
    }
}

struct Scheduler<'a> {
    graph: &'a Graph,
    schedule: Schedule,
    /// For each entry of a loop that is open now: the loop, and whether a pass looks at the entry's flag.
    repeats: Arena<BlockId, Option<(usize, bool)>>,
    loops: usize,
}

impl Scheduler<'_> {
    fn push(&mut self, step: Step) {
        if let Step::Guard(block) | Step::RunMasked(block) = step {
            self.schedule.flagged[block] = true;
        }
        self.schedule.steps.push(step);
    }

    /// Lists the nodes at `range`. `furthest` is the greatest position that a thread here is bound for, and
    /// the result is the same afterwards.
    fn sequence(
        &mut self,
        nodes: &[Node],
        range: Range<usize>,
        mut furthest: usize,
        depth: usize,
    ) -> usize {
        let mut at = range.start;
        while at < range.end {
            let node = &nodes[at];
            let (next, bound_for) =
                match (self.flag_to_test(node).filter(|_| furthest > at), &node.content) {
                    (Some(flag), _) => {
                        let end = if can_nest(node, depth) { node.end } else { at + 1 };
                        self.push(Step::Guard(flag));
                        let bound_for = self.sequence(nodes, at..end, at, depth + 1);
                        self.push(Step::End);
                        (end, bound_for)
                    }
                    (None, Content::Block(block)) => {
                        self.block(nodes, at..range.end, *block, depth)
                    }
                    (None, Content::Loop(inner)) => {
                        self.repeat(inner, depth);
                        (at + 1, node.furthest)
                    }
                };
            (at, furthest) = (next, furthest.max(bound_for));
        }
        furthest
    }

    /// The flag that says whether to run `node`, unless it sees to that itself.
    fn flag_to_test(&self, node: &Node) -> Option<BlockId> {
        match &node.content {
            Content::Block(block) => Some(*block).filter(|&block| !self.is_masked(node, block)),
            Content::Loop(inner) => Some(inner.entries[0]).filter(|_| !tests_its_entries(inner)),
        }
    }

    fn is_masked(&self, node: &Node, block: BlockId) -> bool {
        node.is_divergent && self.graph.blocks[block].is_collective
    }

    /// Lists the block at the start of `range`, with those arms of its branch that come next in `range`.
    /// Gives the position after them, and the greatest that they lead to.
    fn block(
        &mut self,
        nodes: &[Node],
        range: Range<usize>,
        block: BlockId,
        depth: usize,
    ) -> (usize, usize) {
        let (node, mut next) = (&nodes[range.start], range.start + 1);
        let masked = self.is_masked(node, block);
        self.push(if masked { Step::RunMasked(block) } else { Step::Run(block) });
        let mut furthest = node.furthest;
        match self.graph.blocks[block].exit {
            Exit::Return => {}
            Exit::Goto(target) => self.go_to(target),
            Exit::Branch(_, taken, other) => {
                let is_arm = |at: usize, target| {
                    at < range.end && self.flag_to_test(&nodes[at]) == Some(target)
                };
                let taken_first = !is_arm(next, other);
                self.push(Step::If(block, taken_first));
                let arms = if taken_first {
                    [(taken, Step::Else), (other, Step::End)]
                } else {
                    [(other, Step::Else), (taken, Step::End)]
                };
                for (target, closer) in arms {
                    let arm = nodes[next..range.end]
                        .first()
                        .filter(|arm| arm.has_one_way_in && can_nest(arm, depth));
                    match arm
                        .filter(|arm| next < node.end && self.flag_to_test(arm) == Some(target))
                    {
                        Some(arm) => {
                            furthest =
                                furthest.max(self.sequence(nodes, next..arm.end, next, depth + 1));
                            next = arm.end;
                        }
                        None => self.go_to(target),
                    }
                    self.push(closer);
                }
            }
        }
        if masked {
            self.push(Step::End);
        }
        (next, furthest)
    }

    fn go_to(&mut self, target: BlockId) {
        let repeats = self.repeats[target];
        if let Some((id, _)) = repeats {
            self.push(Step::Again(id));
        }
        if repeats.is_none_or(|(_, tests_entries)| tests_entries) {
            self.push(Step::Reach(target));
        }
    }

    fn repeat(&mut self, inner: &Loop, depth: usize) {
        let (id, tests_entries) = (self.loops, tests_its_entries(inner));
        self.loops += 1;
        inner.entries.iter().for_each(|&entry| self.repeats[entry] = Some((id, tests_entries)));
        self.push(Step::Loop);
        let nodes = &inner.body.nodes;
        self.sequence(nodes, 0..nodes.len(), if tests_entries { OUTSIDE } else { 0 }, depth + 1);
        self.push(Step::Repeat { id, together: runs_together(inner) });
        inner.entries.iter().for_each(|&entry| self.repeats[entry] = None);
    }
}

/// Whether the nodes that `node` dominates can stand inside the condition that it runs under.
fn can_nest(node: &Node, depth: usize) -> bool {
    depth < DEEPEST_CONDITION && !(node.is_divergent && node.leads_to_collective)
}

fn runs_together(inner: &Loop) -> bool {
    inner.has_collective && inner.diverges
}

/// Whether every thread runs the loop, and flags inside it say who does what.
fn tests_its_entries(inner: &Loop) -> bool {
    inner.entries.len() > 1 || runs_together(inner)
}
