//! The dominator tree of a graph without cycles, whose nodes are numbered in an order that its edges follow.

use smallvec::SmallVec;

use super::ancestry::Ancestry;
use super::regions::OUTSIDE;

/// The nodes that a node's edges come from. [`OUTSIDE`] stands for the start of the graph.
pub(super) type Sources = SmallVec<[usize; 2]>;

/// For each node, the nearest that every way to it passes, unless that is the start.
pub(super) struct Dominators(Vec<Option<usize>>);

impl Dominators {
    pub fn new(sources: &[Sources]) -> Self {
        // The root stands for the start, so each node is one further on.
        let mut tree = Ancestry::new(sources.len());
        let dominator = |sources: &Sources| {
            let places = sources.iter().map(|&node| if node == OUTSIDE { 0 } else { node + 1 });
            let parent = places.reduce(|one, other| tree.common(one, other)).unwrap_or(0);
            tree.push(parent);
            parent.checked_sub(1)
        };
        Self(sources.iter().map(dominator).collect())
    }

    pub fn of(&self, node: usize) -> Option<usize> {
        self.0[node]
    }

    /// The nodes in preorder, and the size of each one's subtree.
    pub fn preorder(&self, sources: &[Sources]) -> (Vec<usize>, Vec<usize>) {
        let count = sources.len();
        let mut children = vec![SmallVec::<[usize; 2]>::new(); count + 1];
        let mut sizes = vec![1; count + 1];
        for node in (0..count).rev() {
            let parent = self.of(node).unwrap_or(count);
            children[parent].push(node);
            sizes[parent] += sizes[node];
        }
        let (mut order, mut pending) = (Vec::with_capacity(count), children[count].to_vec());
        while let Some(node) = pending.pop() {
            order.push(node);
            // The arms of a branch come first, so that they can be written inside it.
            children[node].sort_by_key(|&child| sources[child].len() == 1);
            pending.extend(&children[node]);
        }
        (order, sizes)
    }
}
