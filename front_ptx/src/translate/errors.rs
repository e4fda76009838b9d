//! The errors of an instruction: that it is not PTX, or that it has no translation.

use xlate_ir::{Diagnostic, Span};

use super::function::Body;
use crate::ast::ExpressionId;
use crate::{Code, Target};

impl Body<'_, '_> {
    #[cold]
    pub fn malformed(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Operands, message).at(self.b.span.get())
    }

    #[cold]
    pub fn mismatch(&self, operand: ExpressionId, expected: &str) -> Diagnostic {
        Diagnostic::error(Code::Operands, format!("expected {expected}"))
            .at(self.program.span(operand))
    }

    /// Refuses the current instruction, which is valid PTX, because of `reason`.
    #[cold]
    pub fn refuse(&self, reason: &str) -> Diagnostic {
        let name = self.program.instruction(self.statement).map_or(String::new(), |instruction| {
            let words =
                [instruction.opcode.name()].into_iter().chain(self.program.modifiers(instruction));
            words.collect::<Vec<_>>().join(".")
        });
        self.kernel.target.refuse(&name, self.b.span.get(), reason)
    }

    #[cold]
    pub fn unknown_form(&self, modifier: &str) -> Diagnostic {
        self.refuse(&format!("`.{modifier}` has no translation here"))
    }
}

impl Target {
    /// Refuses `what`, which is valid PTX, because of `reason`.
    #[cold]
    pub(super) fn refuse(&self, what: &str, span: Span, reason: &str) -> Diagnostic {
        let message = format!("`{what}` cannot be translated to {}", self.name);
        Diagnostic::error(Code::Unsupported, message).label(span, reason)
    }
}
