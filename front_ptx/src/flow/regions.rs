//! Finds the loops, and orders what is in each so that edges go forwards and a node is followed by those
//! that it dominates.

use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use smallvec::SmallVec;
use xlate_ir::Diagnostic;

use super::dominators::{Dominators, Sources};
use super::graph::{BlockId, Graph};
use crate::{Code, Result};

/// How deep loops nest.
const DEEPEST_LOOP: usize = 48;
/// The position of whatever lies outside a region, its next pass included.
pub(super) const OUTSIDE: usize = usize::MAX;

/// A function's body, or one pass of a loop: a graph without cycles.
pub(crate) struct Region {
    pub(super) nodes: Vec<Node>,
}

pub(super) struct Node {
    pub content: Content,
    /// The greatest position that it leads to.
    pub furthest: usize,
    /// The position after the nodes that it dominates.
    pub end: usize,
    /// Whether exactly one edge leads to it.
    pub has_one_way_in: bool,
    /// Whether it, or a node that it dominates, holds a collective instruction.
    pub leads_to_collective: bool,
    /// Whether some threads of a workgroup may reach it without the others.
    pub is_divergent: bool,
}

pub(super) enum Content {
    Block(BlockId),
    Loop(Loop),
}

pub(super) struct Loop {
    /// The blocks that it can be entered at. An edge to one from inside starts the next pass.
    pub entries: Vec<BlockId>,
    pub body: Region,
    pub has_collective: bool,
    /// Whether threads may make different numbers of passes.
    pub diverges: bool,
}

/// The strongly connected components of some blocks, in an order that edges follow.
struct Components {
    blocks: Vec<Vec<BlockId>>,
    /// For each, the components that its edges come from.
    sources: Vec<Sources>,
    /// For each, the components that its edges go to, or [`OUTSIDE`].
    targets: Vec<SmallVec<[usize; 2]>>,
    /// For each that is a loop, its entries.
    entries: Vec<Option<Vec<BlockId>>>,
}

impl Region {
    /// The part of `graph` that its start can reach.
    pub fn of(graph: &Graph) -> Result<Self> {
        let all: Vec<_> = graph.blocks.handles().into_iter().collect();
        let whole = subgraph(graph, &all, |block| Some(block.index()));
        let mut reached: Vec<_> = Dfs::new(&whole, NodeIndex::new(0))
            .iter(&whole)
            .map(|node| all[node.index()])
            .collect();
        reached.sort();
        Self::new(graph, &reached, &[Graph::START], 0)
    }

    fn new(graph: &Graph, blocks: &[BlockId], entries: &[BlockId], depth: usize) -> Result<Self> {
        if depth > DEEPEST_LOOP {
            let span =
                blocks.iter().map(|&block| graph.blocks[block].span).max_by_key(|span| span.start);
            let message = format!("loops nest more than {DEEPEST_LOOP} deep");
            return Err(Diagnostic::error(Code::Limit, message).at(span.unwrap_or_default()));
        }
        let components = Components::new(graph, blocks, entries);
        let dominators = Dominators::new(&components.sources);
        let (order, sizes) = dominators.preorder(&components.sources);
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &component)| positions[component] = position);

        let mut nodes = Vec::with_capacity(order.len());
        for (position, &component) in order.iter().enumerate() {
            let blocks = &components.blocks[component];
            let has_collective = blocks.iter().any(|&block| graph.blocks[block].is_collective);
            let content = match components.entries[component].clone() {
                Some(entries) => {
                    let body = Self::new(graph, blocks, &entries, depth + 1)?;
                    Content::Loop(Loop { entries, body, has_collective, diverges: false })
                }
                None => Content::Block(blocks[0]),
            };
            let targets = components.targets[component]
                .iter()
                .map(|&target| positions.get(target).map_or(OUTSIDE, |&at| at));
            nodes.push(Node {
                content,
                // Nothing after the end, or after a loop without an exit, runs for a thread that gets there.
                furthest: targets.max().unwrap_or(OUTSIDE),
                end: position + sizes[component],
                has_one_way_in: components.sources[component].len() == 1,
                leads_to_collective: has_collective,
                is_divergent: false,
            });
        }
        for (position, &component) in order.iter().enumerate().rev() {
            if let Some(dominator) = dominators.of(component) {
                nodes[positions[dominator]].leads_to_collective |=
                    nodes[position].leads_to_collective;
            }
        }
        Ok(Self { nodes })
    }
}

/// `blocks`, with the edges whose target has a place among them.
fn subgraph(
    graph: &Graph,
    blocks: &[BlockId],
    place: impl Fn(BlockId) -> Option<usize>,
) -> DiGraph<(), ()> {
    let mut subgraph = DiGraph::with_capacity(blocks.len(), 2 * blocks.len());
    blocks.iter().for_each(|_| _ = subgraph.add_node(()));
    for (from, &block) in blocks.iter().enumerate() {
        for to in graph.blocks[block].successors().into_iter().filter_map(&place) {
            subgraph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
    }
    subgraph
}

impl Components {
    fn new(graph: &Graph, blocks: &[BlockId], entries: &[BlockId]) -> Self {
        let mut places: HashMap<_, _> =
            blocks.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        // Without the edges back to its entries, a loop falls apart into its body and its inner loops.
        let entry_places: Vec<_> =
            entries.iter().filter_map(|entry| places.remove(entry)).collect();
        let mut found = kosaraju_scc(&subgraph(graph, blocks, |block| places.get(&block).copied()));
        found.reverse();
        let mut component_at = vec![0; blocks.len()];
        for (component, members) in found.iter().enumerate() {
            members.iter().for_each(|member| component_at[member.index()] = component);
        }

        let (mut sources, mut targets) =
            (vec![SmallVec::new(); found.len()], vec![SmallVec::new(); found.len()]);
        let (mut ways_in, mut is_loop) = (vec![Vec::new(); found.len()], vec![false; found.len()]);
        entry_places.iter().for_each(|&place| sources[component_at[place]].push(OUTSIDE));
        for (from, members) in found.iter().enumerate() {
            for successor in
                members.iter().flat_map(|member| graph.blocks[blocks[member.index()]].successors())
            {
                match places.get(&successor).map(|&place| component_at[place]) {
                    None => targets[from].push(OUTSIDE),
                    Some(to) if to == from => is_loop[from] = true,
                    Some(to) => {
                        targets[from].push(to);
                        sources[to].push(from);
                        ways_in[to].push(successor);
                    }
                }
            }
        }
        let entries = ways_in.into_iter().zip(is_loop).map(|(mut entries, is_loop)| {
            entries.sort();
            entries.dedup();
            is_loop.then_some(entries)
        });
        let blocks = found
            .iter()
            .map(|members| members.iter().map(|member| blocks[member.index()]).collect());
        Self { blocks: blocks.collect(), sources, targets, entries: entries.collect() }
    }
}
