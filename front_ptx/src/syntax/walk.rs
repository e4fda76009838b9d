//! Walks over an expression, without recursion.

use smallvec::SmallVec;

use super::ast::{ExpressionId, ExpressionKind, Module};

impl Module {
    /// Whether `root` or an expression below it passes `test`.
    pub(crate) fn any(&self, root: ExpressionId, test: impl Fn(ExpressionId) -> bool) -> bool {
        let mut found = false;
        self.walk(root, |part| {
            found |= test(part);
            !found
        });
        found
    }

    /// Visits `root` and the expressions below it, not descending where `visit` gives false.
    pub(crate) fn walk(&self, root: ExpressionId, mut visit: impl FnMut(ExpressionId) -> bool) {
        use ExpressionKind::*;
        let mut pending = SmallVec::<[_; 8]>::from_elem(root, 1);
        while let Some(id) = pending.pop() {
            if !visit(id) {
                continue;
            }
            match self.expressions[id].kind {
                Field(inner, _)
                | Unary(_, inner)
                | Cast(_, inner)
                | Generic(inner)
                | Byte(_, inner) => pending.push(inner),
                Element(left, right) | Binary(_, left, right) => pending.extend([right, left]),
                Conditional(condition, then, otherwise) => {
                    pending.extend([otherwise, then, condition])
                }
                Address(list) | Braces(list) | Parentheses(list) => {
                    pending.extend(self.lists[list].iter().rev().copied())
                }
                // The words of a sampler's description are not names.
                Assignment(..) | Name | Signed(_) | Unsigned(_) | Double(_) | Single(_)
                | Family(..) | Open => {}
            }
        }
    }
}
