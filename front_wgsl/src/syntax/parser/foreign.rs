//! Syntax that is a habit from GLSL, HLSL, C or Rust.
//!
//! It is recognised by the tokens around an error, and comes with the WGSL to write instead.

use xlate_ir::{Diagnostic, Span};

use super::Parser;
use crate::syntax::token::Kind;
use crate::{Code, habits};

pub(super) const ARRAY_TYPE: &str = "an array type is written `array<T, N>`";

impl Parser<'_, '_> {
    /// The error for a token that is wrong wherever it stands, or that starts a foreign operator.
    pub(super) fn foreign_token(&self) -> Option<Diagnostic> {
        let (span, previous) = (self.token().span, self.previous());
        let here = |message: &str, help: &str| Some(foreign(span, message, help));
        let steps = "`++` and `--` are statements in WGSL";
        let step_help = "write `i++;` or `i--;` on its own";
        match (self.token().kind, self.text(span)) {
            (Kind::Reserved, "as") if self.peek(1).kind == Kind::Name => {
                Some(no_casts(span, self.text(self.peek(1).span)))
            }
            (Kind::Reserved, word) => Some(self.reserved_word(word)),
            (Kind::Question, _) => {
                here("WGSL has no `?:` operator", "write `select(if_false, if_true, condition)`")
            }
            (Kind::PlusPlus | Kind::MinusMinus, _) => here(steps, step_help),
            _ if self.ast.source[..self.previous().span.end as usize].ends_with("--") => {
                Some(foreign(previous.span, steps, step_help))
            }
            (Kind::Arrow, _) if previous.kind == Kind::Name => {
                here("WGSL has no `->` operator", "`.` works on a pointer too")
            }
            (Kind::Equal, _) if matches!(previous.kind, Kind::EqualEqual | Kind::NotEqual) => {
                let help = format!("write {}", previous.kind.description());
                Some(foreign(previous.span.to(span), "WGSL has no such operator", &help))
            }
            (Kind::Name, word @ ("and" | "or")) => {
                here(&format!("WGSL has no `{word}` operator"), "write `&&` or `||`")
            }
            (Kind::OpenParen, _) if self.before_previous() == Some(Kind::Dot) => {
                let name = self.text(previous.span);
                Some(foreign(previous.span, "WGSL has no methods", &habits::method(name)))
            }
            (Kind::Name | Kind::Number, _) if previous.kind == Kind::CloseParen => self.cast(),
            _ => None,
        }
    }

    /// The error for a foreign way to start an expression.
    pub(super) fn foreign_operand(&self) -> Option<Diagnostic> {
        let (message, help) = match (self.previous().kind, self.token().kind) {
            (Kind::Equal | Kind::Comma | Kind::Return, Kind::OpenBrace | Kind::OpenBracket) => (
                "WGSL has no lists in braces or brackets",
                "call the type with the values: `array(a, b)`, `vec2(a, b)` or `Name(a, b)`",
            ),
            (_, Kind::Plus) => ("WGSL has no unary `+`", "leave it out"),
            _ => return None,
        };
        Some(foreign(self.token().span, message, help))
    }

    fn before_previous(&self) -> Option<Kind> {
        Some(self.tokens[self.position.checked_sub(2)?].kind)
    }

    fn reserved_word(&self, word: &str) -> Diagnostic {
        let error = Diagnostic::error(Code::ReservedName, format!("`{word}` is a reserved word"));
        let is_name = matches!(
            self.peek(1).kind,
            Kind::Colon | Kind::Equal | Kind::Dot | Kind::Comma | Kind::Semicolon
        );
        let help = habits::keyword(word).filter(|_| !is_name).unwrap_or("choose another name");
        error.at(self.token().span).help(help)
    }

    /// `(float)x`.
    fn cast(&self) -> Option<Diagnostic> {
        let [open, name, close] = *self.tokens[..self.position].last_chunk()?;
        let ty = self.text(name.span);
        (open.kind == Kind::OpenParen && habits::type_name(ty).is_some())
            .then(|| no_casts(open.span.to(close.span), ty))
    }

    /// `float x`, where the next token is the name. `keyword` goes before it in WGSL.
    pub(super) fn type_first(&self, ty: Span, keyword: &str) -> Diagnostic {
        let (name, written) = (self.text(self.token().span), self.text(ty));
        let spelt = in_wgsl(written);
        let wgsl = match (self.peek(1).kind, written) {
            (Kind::OpenParen, "function" | "func" | "def") => {
                return foreign(ty, "a function starts with `fn`", &format!("write `fn {name}`"));
            }
            (Kind::OpenParen, "void") => format!("fn {name}(...)"),
            (Kind::OpenParen, _) => format!("fn {name}(...) -> {spelt}"),
            _ => format!("{keyword}{name}: {spelt}"),
        };
        let span = ty.to(self.token().span);
        foreign(span, "in WGSL a type comes after the name", &format!("write `{wgsl}`"))
    }
}

fn in_wgsl(ty: &str) -> String {
    habits::type_name(ty).unwrap_or_else(|| ty.into())
}

fn no_casts(span: Span, ty: &str) -> Diagnostic {
    foreign(span, "WGSL has no casts", &format!("call the type: `{}(value)`", in_wgsl(ty)))
}

pub(super) fn foreign(span: Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::ForeignSyntax, message).at(span).help(help)
}
