//! The dependences within one function. A node is uniform if both nodes that it points at are.
//!
//! The specification analyses each scope apart, but the graphs differ only in their sources. So there
//! is one graph, and a source names the narrowest scope in which it varies.

use std::collections::BinaryHeap;

use xlate_ir::{InstId, Scratch, ScratchArena, ScratchVec, handle};

handle! {
    /// A value, a variable's contents at one time, or the control flow at one place.
    pub struct NodeId;
}

/// What depends on nothing.
pub const UNIFORM: NodeId = NodeId::new(0);

/// A set of invocations that may have to agree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Subgroup,
    /// A workgroup or a draw.
    Group,
}

/// What a function gets from its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// The control flow at the call.
    Control,
    /// The argument at this position.
    Value(u32),
    /// The function variable that the argument at this position points into.
    Contents(u32),
}

/// Where dependences end.
#[derive(Clone, Copy)]
pub enum Leaf {
    Input(Input),
    Source(Scope, InstId),
}

#[derive(Clone, Copy)]
enum Kind {
    /// Both nodes, and the instruction to show in an explanation.
    Join([NodeId; 2], Option<InstId>),
    Leaf(Leaf),
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    /// The latest round of searching that reached it.
    round: u32,
}

pub struct Graph<'a> {
    nodes: ScratchArena<'a, NodeId, Node>,
}

impl<'a> Graph<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self { nodes: scratch.arena(0) }
    }

    /// Empties it for a function of `size` instructions.
    pub fn reset(&mut self, size: usize) {
        self.nodes.as_mut_vec().clear();
        self.nodes.as_mut_vec().reserve(size);
        self.add(Kind::Join([UNIFORM; 2], None));
    }

    pub fn input(&mut self, input: Input) -> NodeId {
        self.add(Kind::Leaf(Leaf::Input(input)))
    }

    pub fn source(&mut self, scope: Scope, inst: InstId) -> NodeId {
        self.add(Kind::Leaf(Leaf::Source(scope, inst)))
    }

    /// A node for both, which is one of them where that says the same.
    #[inline]
    pub fn join(&mut self, one: NodeId, other: NodeId) -> NodeId {
        match (one, other) {
            (UNIFORM, node) | (node, UNIFORM) => node,
            _ if one == other => one,
            _ => self.add(Kind::Join([one, other], None)),
        }
    }

    /// A node for both that an explanation shows as `inst`.
    #[inline]
    pub fn step(&mut self, inst: InstId, one: NodeId, other: NodeId) -> NodeId {
        self.add(Kind::Join([one, other], Some(inst)))
    }

    /// A node for `entry` and for what [`close_cycle`](Self::close_cycle) adds later.
    pub fn open_cycle(&mut self, entry: NodeId) -> NodeId {
        self.add(Kind::Join([entry, UNIFORM], None))
    }

    pub fn close_cycle(&mut self, cycle: NodeId, back: NodeId) {
        if let Kind::Join([_, second], _) = &mut self.nodes[cycle].kind {
            *second = back;
        }
    }

    #[inline]
    fn add(&mut self, kind: Kind) -> NodeId {
        self.nodes.push(Node { kind, round: 0 })
    }
}

/// A source that a search found.
#[derive(Clone, Copy)]
pub struct Source {
    pub scope: Scope,
    inst: InstId,
    place_in_queue: usize,
}

/// A breadth-first search, so that an explanation is a shortest path.
pub struct Search<'a> {
    round: u32,
    /// Each node that the latest run reached, and the place in the queue that it was reached from.
    queue: ScratchVec<'a, (NodeId, u32)>,
}

impl<'a> Search<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self { round: 0, queue: scratch.vec(64) }
    }

    /// Makes every node unvisited.
    pub fn forget(&mut self) {
        self.round += 1;
    }

    /// Visits what is unvisited from `start` on, and gives the nearest source of the narrowest scope.
    pub fn run(
        &mut self,
        graph: &mut Graph,
        start: NodeId,
        mut on_input: impl FnMut(Input),
    ) -> Option<Source> {
        self.queue.clear();
        self.queue.push((start, 0));
        let (mut place, mut found) = (0, None::<Source>);
        while let Some(&(id, _)) = self.queue.get(place) {
            let node = &mut graph.nodes[id];
            if std::mem::replace(&mut node.round, self.round) != self.round {
                match node.kind {
                    Kind::Join(edges, _) => self.queue.extend(edges.map(|to| (to, place as u32))),
                    Kind::Leaf(Leaf::Input(input)) => on_input(input),
                    Kind::Leaf(Leaf::Source(scope, inst))
                        if found.is_none_or(|found| scope < found.scope) =>
                    {
                        found = Some(Source { scope, inst, place_in_queue: place });
                    }
                    Kind::Leaf(Leaf::Source(..)) => {}
                }
            }
            place += 1;
        }
        found
    }

    /// The instructions on the way from `source` to where the latest run started.
    pub fn path_from(&self, graph: &Graph, source: Source) -> Vec<InstId> {
        let (mut path, mut place) = (vec![source.inst], source.place_in_queue);
        while place != 0 {
            place = self.queue[place].1 as usize;
            if let Kind::Join(_, Some(inst)) = graph.nodes[self.queue[place].0].kind {
                path.push(inst);
            }
        }
        path
    }
}

/// A search from many nodes at once, one bit for each, so that what they share is visited once.
pub struct Flood<'a> {
    reached_from: ScratchArena<'a, NodeId, u64>,
    /// Newest first. Only a cycle points at a newer node, so most bits arrive before a node is taken.
    pending: BinaryHeap<NodeId>,
}

impl<'a> Flood<'a> {
    /// The most nodes that one run starts from.
    pub const WIDTH: usize = u64::BITS as usize;

    pub fn new(scratch: &'a Scratch) -> Self {
        Self { reached_from: scratch.arena(0), pending: BinaryHeap::new() }
    }

    /// Gives each leaf that some of `starts` depend on, with a bit for each that does.
    pub fn run(
        &mut self,
        graph: &Graph,
        starts: impl Iterator<Item = NodeId>,
    ) -> impl Iterator<Item = (Leaf, u64)> {
        self.reached_from.as_mut_vec().clear();
        self.reached_from.as_mut_vec().resize(graph.nodes.len(), 0);
        starts.enumerate().for_each(|(bit, start)| self.reach(start, 1 << bit));
        while let Some(id) = self.pending.pop() {
            if let Kind::Join(edges, _) = graph.nodes[id].kind
                && self.pending.peek() != Some(&id)
            {
                let bits = self.reached_from[id];
                edges.into_iter().for_each(|to| self.reach(to, bits));
            }
        }
        let nodes = graph.nodes.as_slice().iter().zip(self.reached_from.as_slice());
        nodes.filter_map(|(node, &bits)| match node.kind {
            Kind::Leaf(leaf) if bits != 0 => Some((leaf, bits)),
            _ => None,
        })
    }

    fn reach(&mut self, id: NodeId, bits: u64) {
        if id != UNIFORM && bits & !self.reached_from[id] != 0 {
            self.reached_from[id] |= bits;
            self.pending.push(id);
        }
    }
}
