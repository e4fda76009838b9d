//! Cuts long `else if` chains, which nest in the IR and in every target, into short ones side by side:
//!
//! ```text
//! var unmatched = false;
//! if a { … } else if b { … } else { unmatched = true; }
//! if unmatched { unmatched = false; if c { … } else if d { … } }
//! ```

use std::ops::Range;

use xlate_ir::{Code, InstId, Op, Value};

use crate::legalize::Legalizer;

/// The links in one piece of a chain. SPIR-V nests 1023 deep, and the compilers of HLSL and MSL 256.
const LINKS: usize = 32;
/// From this depth on, chains inside chains would add up, so pieces have only two links.
const DEEP: usize = 96;

/// A chain that is being cut.
pub struct Chain {
    unmatched: Value,
    /// The `Else` markers where a piece ends, the last first.
    cuts: Vec<InstId>,
    /// The constructs that the next cut closes.
    depth: usize,
    links_per_piece: usize,
    /// The positions of the `End` markers of all links.
    ends: Range<usize>,
    /// The position of the first of those that no cut stands in for.
    first_kept_end: usize,
}

impl Legalizer<'_> {
    pub(super) fn before_if(&mut self, head: InstId) {
        let code = &self.source.code;
        let links = if self.flow.clauses.len() < DEEP { LINKS } else { 2 };
        let end = code.end_of(head).index();
        let may_be_long =
            end > head.index() + links && matches!(code[InstId::new(end - links)].op, Op::End);
        if may_be_long && !self.flow.chains.last().is_some_and(|chain| chain.ends.contains(&end)) {
            self.plan_cuts(head, end, links);
        }
    }

    /// Plans pieces of so many `links` for the chain from `head` to the position `end`, if it has more.
    #[cold]
    fn plan_cuts(&mut self, head: InstId, end: usize, links: usize) {
        let code = &self.source.code;
        let joints =
            std::iter::successors(next_link(code, head), |&(_, link)| next_link(code, link));
        let elses: Vec<_> = joints.map(|(otherwise, _)| otherwise).collect();
        let cuts: Vec<_> = elses.chunks_exact(links).rev().map(|piece| piece[links - 1]).collect();
        if cuts.is_empty() {
            return;
        }
        let no = self.b.bool(false);
        self.flow.seems_to_run_off = true;
        self.flow.chains.push(Chain {
            unmatched: self.b.var("unmatched", no),
            cuts,
            depth: links,
            links_per_piece: links,
            ends: end - elses.len()..end + 1,
            first_kept_end: end - elses.len() % links - 1,
        });
    }

    pub(super) fn after_else(&mut self, id: InstId) {
        let Some(chain) = self.flow.chains.last_mut() else { return };
        if chain.cuts.pop_if(|cut| *cut == id).is_none() {
            return;
        }
        let (yes, no) = (self.b.bool(true), self.b.bool(false));
        self.b.store(chain.unmatched, yes);
        (0..chain.depth).for_each(|_| self.b.end());
        chain.depth = chain.links_per_piece + 1;
        let unmatched = self.b.load(chain.unmatched);
        self.b.begin_if(unmatched);
        self.b.store(chain.unmatched, no);
    }

    /// Whether a cut has stood in for the `End` marker `id`.
    pub(super) fn is_closed_already(&mut self, id: InstId) -> bool {
        self.flow.chains.pop_if(|chain| chain.first_kept_end == id.index());
        self.flow.chains.last().is_some_and(|chain| chain.ends.contains(&id.index()))
    }
}

/// The `Else` of `link` and the `If` that it holds, if it holds nothing else that lasts.
fn next_link(code: &Code, link: InstId) -> Option<(InstId, InstId)> {
    let otherwise = code.next_marker(link)?;
    let end = code.next_marker(otherwise)?;
    let inner = (otherwise.index() + 1..end.index()).map(InstId::new).find(|&id| {
        let op = code[id].op;
        let is_condition = matches!(op, Op::ShortCircuit { .. } | Op::Merge { .. });
        op.is_marker() && !is_condition
            || op.is_jump()
            || matches!(op, Op::Let { .. } | Op::Var { .. })
    })?;
    let is_link =
        matches!(code[inner].op, Op::If { .. }) && code.end_of(inner).index() + 1 == end.index();
    is_link.then_some((otherwise, inner))
}
