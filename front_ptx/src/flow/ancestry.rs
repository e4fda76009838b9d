//! A tree that grows at its leaves, and finds a common ancestor in logarithmic time.
//!
//! Beside its parent, each node points at one further ancestor. The lengths of these leaps follow the
//! skew-binary numbers, and depend on the depth alone.

/// Nodes are numbered as they are added, from the root at 0.
pub(super) struct Ancestry(Vec<Node>);

#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    leap: usize,
    depth: usize,
}

impl Ancestry {
    /// The root, and room for `count` more.
    pub fn new(count: usize) -> Self {
        let mut nodes = Vec::with_capacity(count + 1);
        nodes.push(Node::default());
        Self(nodes)
    }

    pub fn push(&mut self, parent: usize) {
        let near = self.0[parent];
        let middle = self.0[near.leap];
        let are_equal = near.depth - middle.depth == middle.depth - self.0[middle.leap].depth;
        let leap = if are_equal { middle.leap } else { parent };
        self.0.push(Node { parent, leap, depth: near.depth + 1 });
    }

    /// The deepest node that is, or is above, each of the two.
    pub fn common(&self, first: usize, second: usize) -> usize {
        let depth = self.0[first].depth.min(self.0[second].depth);
        let [mut first, mut second] = [first, second].map(|node| self.ancestor(node, depth));
        while first != second {
            let (one, other) = (self.0[first], self.0[second]);
            (first, second) = match one.leap == other.leap {
                true => (one.parent, other.parent),
                false => (one.leap, other.leap),
            };
        }
        first
    }

    fn ancestor(&self, mut node: usize, depth: usize) -> usize {
        while self.0[node].depth > depth {
            let Node { parent, leap, .. } = self.0[node];
            node = if self.0[leap].depth < depth { parent } else { leap };
        }
        node
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    #[test]
    fn leaps_find_the_ancestor_that_single_steps_find() {
        let parent = |node: usize| node.saturating_sub(1 + node * node % 7 % 4);
        let mut tree = Ancestry::new(0);
        (1..120).for_each(|node| tree.push(parent(node)));
        let line = |node| successors(Some(node), |&node| (node > 0).then(|| parent(node)));
        for (first, second) in (0..120).flat_map(|first| (0..120).map(move |it| (first, it))) {
            let shared = line(first).find(|&node| line(second).any(|other| other == node));
            assert_eq!(Some(tree.common(first, second)), shared);
        }
    }
}
