//! Template list discovery (WGSL §3.9).
//!
//! A `<` after a name is a candidate. It opens a template list if a `>` follows at the same
//! bracket depth before anything that cannot be inside an expression.

use smallvec::SmallVec;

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
        let count = tokens.len();
        loop {
            if self.pending.is_empty() {
                // Depths are only compared with those of candidates, so without one no token matters.
                self.next +=
                    tokens[self.next..].iter().take_while(|it| it.kind != Kind::Less).count();
            }
            match &mut tokens[self.next.saturating_sub(1)..] {
                // Most lists are as simple as `vec3<f32>`.
                [name, open, argument, close, ..]
                    if [name.kind, open.kind, argument.kind, close.kind] == SIMPLE
                        && self.next > 0 =>
                {
                    (open.kind, close.kind) = (Kind::OpenTemplate, Kind::CloseTemplate);
                    self.next += 3;
                }
                _ if self.next < count => self.step(tokens),
                _ => return,
            }
        }
    }

    /// Whether a `>` after `tokens` closes a template list. If so, it must be the next token.
    pub fn closes(&mut self, tokens: &mut [Token]) -> bool {
        self.discover(tokens);
        self.has_innermost()
    }

    fn step(&mut self, tokens: &mut [Token]) {
        let at = self.next;
        self.next += 1;
        match tokens[at].kind {
            Kind::Less if at > 0 && matches!(tokens[at - 1].kind, Kind::Name | Kind::Var) => {
                self.pending.push((at, self.depth));
            }
            Kind::Greater if let Some(opener) = self.take_innermost() => {
                (tokens[opener].kind, tokens[at].kind) = (Kind::OpenTemplate, Kind::CloseTemplate);
            }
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

const SIMPLE: [Kind; 4] = [Kind::Name, Kind::Less, Kind::Name, Kind::Greater];
