//! Template list discovery (WGSL §3.9).
//!
//! A `<` after a name is a candidate. It opens a template list if a `>` follows at the same
//! bracket depth before anything that cannot be inside an expression.

use std::cell::Cell;

use smallvec::SmallVec;
use xlate_ir::pick;

use crate::syntax::token::{Kind, Token};

/// The state of a search that can go on when there are more tokens.
#[derive(Default)]
pub(super) struct Templates {
    /// The `<` tokens that may yet turn out to open a template list, each with its depth.
    pending: SmallVec<[(usize, u32); 4]>,
    depth: u32,
    next: usize,
}

impl Templates {
    /// Marks the template lists that end among the tokens since the last call.
    pub fn discover(&mut self, tokens: &mut [Token]) {
        let (first, count) = (self.next, tokens.len());
        let tokens = Cell::from_mut(tokens).as_slice_of_cells();
        self.settle(tokens);
        // Depths are only compared with those of candidates, so without one no other token matters.
        for (offset, _) in pick(&tokens[first..], |token| token.get().kind == Kind::Less) {
            let at = first + offset;
            match &tokens[at.saturating_sub(1)..] {
                _ if at < self.next => {}
                // Most lists are as simple as `vec3<f32>`.
                [name, open, argument, close, ..]
                    if [name, open, argument, close].map(|it| it.get().kind) == SIMPLE =>
                {
                    mark(open, close)
                }
                _ if at > 0 && matches!(tokens[at - 1].get().kind, Kind::Name | Kind::Var) => {
                    self.pending.push((at, self.depth));
                    self.next = at + 1;
                    self.settle(tokens);
                }
                _ => {}
            }
        }
        self.next = count;
    }

    /// Goes on until no candidate is left, or no token.
    fn settle(&mut self, tokens: &[Cell<Token>]) {
        while !self.pending.is_empty() && self.next < tokens.len() {
            self.step(tokens);
        }
    }

    /// Whether a `>` after `tokens` closes a template list. If so, it must be the next token.
    pub fn closes(&mut self, tokens: &mut [Token]) -> bool {
        self.discover(tokens);
        self.has_innermost()
    }

    fn step(&mut self, tokens: &[Cell<Token>]) {
        let at = self.next;
        self.next += 1;
        match tokens[at].get().kind {
            Kind::Less if matches!(tokens[at - 1].get().kind, Kind::Name | Kind::Var) => {
                self.pending.push((at, self.depth));
            }
            Kind::Greater if let Some(opener) = self.take_innermost() => mark(&tokens[opener], &tokens[at]),
            Kind::OpenParen | Kind::OpenBracket => self.depth += 1,
            kind @ (Kind::CloseParen | Kind::CloseBracket | Kind::AndAnd | Kind::OrOr) => {
                while self.take_innermost().is_some() {}
                if !matches!(kind, Kind::AndAnd | Kind::OrOr) {
                    self.depth = self.depth.saturating_sub(1);
                }
            }
            Kind::OpenBrace | Kind::Colon | Kind::Semicolon => self.pending.clear(),
            kind if kind.is_assignment() => self.pending.clear(),
            _ => {}
        }
    }

    fn has_innermost(&self) -> bool {
        self.pending.last().is_some_and(|&(_, depth)| depth == self.depth)
    }

    /// Removes the latest candidate if it is at this depth.
    fn take_innermost(&mut self) -> Option<usize> {
        if self.has_innermost() { self.pending.pop().map(|(token, _)| token) } else { None }
    }
}

fn mark(open: &Cell<Token>, close: &Cell<Token>) {
    open.update(|token| Token { kind: Kind::OpenTemplate, ..token });
    close.update(|token| Token { kind: Kind::CloseTemplate, ..token });
}

const SIMPLE: [Kind; 4] = [Kind::Name, Kind::Less, Kind::Name, Kind::Greater];
