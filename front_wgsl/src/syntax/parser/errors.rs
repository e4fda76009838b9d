//! What to say about each syntax error.

use xlate_ir::{Diagnostic, Span};

use super::Parser;
use super::foreign::{ARRAY_TYPE, foreign};
use super::operator::Follower;
use crate::report::{Reported, Result};
use crate::syntax::ast::{Expr, LocalId, Name, NodeKind};
use crate::syntax::token::Kind;
use crate::{Code, habits};

impl<'a> Parser<'a, '_> {
    pub(super) fn text(&self, span: Span) -> &'a str {
        &self.ast.source[span.range()]
    }

    /// Whether the next token is the first of its line.
    fn starts_line(&self) -> bool {
        self.text(Span::new(self.previous().span.end, self.token().span.start)).contains('\n')
    }

    /// Reports `error`, unless the next token is invalid text or a reserved word that has had its error.
    fn fail(&mut self, error: Diagnostic) -> Reported {
        if self.at(Kind::Invalid) || self.reserved_words.contains(&self.text(self.token().span)) {
            return Reported;
        } else if self.at(Kind::Reserved) {
            self.reserved_words.push(self.text(self.token().span));
        }
        self.reporter.report(error)
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.token().kind {
            Kind::Name | Kind::Number | Kind::Reserved => {
                format!("`{}`", self.text(self.token().span))
            }
            kind if kind.is_keyword() => format!("the keyword {}", kind.description()),
            kind => kind.description().into(),
        };
        Diagnostic::error(Code::UnexpectedToken, format!("expected {wanted}, found {found}"))
            .at(self.token().span)
    }

    /// The next token is not `wanted`.
    #[cold]
    pub(super) fn unexpected(&mut self, wanted: &str) -> Reported {
        let error = self.foreign_token().unwrap_or_else(|| self.expected(wanted));
        self.fail(error)
    }

    #[cold]
    pub(super) fn not_an_expression(&mut self) -> Reported {
        match self.foreign_operand() {
            Some(error) => self.fail(error),
            None => self.unexpected("an expression"),
        }
    }

    #[cold]
    pub(super) fn not_a_type(&mut self) -> Reported {
        let help = match self.token().kind {
            Kind::OpenBracket => ARRAY_TYPE,
            Kind::And | Kind::Star => "a pointer type is written `ptr<function, T>`",
            _ => return self.unexpected("a type"),
        };
        self.fail(self.expected("a type").help(help))
    }

    /// The next token is not of the one `kind` that can come here.
    #[cold]
    pub(super) fn missing(&mut self, kind: Kind) -> Reported {
        let error = self.foreign_token().unwrap_or_else(|| {
            let expected = self.expected(kind.description());
            match self.advice(kind) {
                Some(help) => expected.help(help),
                None if kind == Kind::Semicolon => self.add_after(expected, kind),
                None => expected,
            }
        });
        self.fail(error)
    }

    /// What the author probably meant, having written the next token instead of `wanted`.
    fn advice(&self, wanted: Kind) -> Option<&'static str> {
        use Kind::*;
        Some(match (wanted, self.previous().kind, self.token().kind) {
            (Semicolon, _, Comma) => "each declaration and assignment is its own statement",
            (Semicolon, _, Equal) => "an assignment has no value; compare with `==`",
            (Semicolon, _, CloseParen | CloseBracket) => "this bracket closes nothing",
            (Semicolon, _, OpenBracket) => ARRAY_TYPE,
            (Semicolon, CloseParen, OpenBrace) => {
                "only `if`, `else if`, `while`, `for` and `switch` have a header and a body"
            }
            (Semicolon, Name, OpenBrace) => "a structure is made by a call: `Name(a, b)`",
            (OpenParen, For, _) => "write `for (var i = 0; i < n; i++) { ... }`",
            (OpenBrace, _, Equal) => "`=` assigns; compare with `==`",
            (OpenBrace, _, Colon) => "a return type comes after `->`",
            (OpenBrace, CloseParen, Name) if self.peek(1).kind == OpenBrace => {
                "a return type comes after `->`"
            }
            (OpenBrace, Colon, _) => "write `case 1: { ... }`, which never falls through",
            (OpenBrace, ..) => "in WGSL every body has braces, even around one statement",
            _ => return None,
        })
    }

    fn add_after(&self, error: Diagnostic, sign: Kind) -> Diagnostic {
        error.label(self.previous().span, format!("add {} after this", sign.description()))
    }

    /// Reports a missing `;`. Where it is clear that nothing else is missing, parsing goes on.
    #[cold]
    pub(super) fn missing_semicolon(&mut self) -> Result<()> {
        let is_clear = match self.token().kind {
            Kind::CloseBrace => true,
            Kind::Name | Kind::At | Kind::Underscore => self.starts_line(),
            Kind::Else | Kind::True | Kind::False => false,
            kind => kind.is_keyword() && self.starts_line(),
        };
        let reported = self.missing(Kind::Semicolon);
        if is_clear { Ok(()) } else { Err(reported) }
    }

    /// Reports a member without its `,`, and goes on if the next member clearly starts here.
    #[cold]
    pub(super) fn unseparated_member(&mut self, has_said_so: &mut bool) -> Result<()> {
        if self.at(Kind::Semicolon) {
            let semicolon = self.advance().span;
            if !std::mem::replace(has_said_so, true) {
                let message = "members are separated by commas";
                self.reporter.report(foreign(semicolon, message, "replace each `;` with `,`"));
            }
        } else if self.at(Kind::Name) && self.peek(1).kind == Kind::Colon {
            self.fail(self.add_after(self.expected("`,`"), Kind::Comma));
        } else {
            return Err(self.unfinished_list(Kind::CloseBrace));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn unfinished_list(&mut self, close: Kind) -> Reported {
        self.unexpected(&format!("`,` or {}", close.description()))
    }

    #[cold]
    pub(super) fn not_a_statement(&mut self, target: Expr) -> Reported {
        match self.ast.nodes[target].last() {
            Some(root)
                if self.at(Kind::Name)
                    && self.ast.symbol(root).is_some()
                    && !matches!(root.kind, NodeKind::Call { .. }) =>
            {
                self.fail(self.type_first(root.span, "var "))
            }
            _ if self.at(Kind::CloseBrace) || Follower::of(self.token().kind).is_infix() => {
                let help = "a value cannot stand alone: assign it, or `return` it";
                self.fail(self.expected("an assignment or a call").help(help))
            }
            _ => self.unexpected("an assignment or a call"),
        }
    }

    #[cold]
    pub(super) fn not_a_declaration(&mut self) -> Reported {
        let first = self.token();
        let error = match (first.kind, self.peek(1).kind) {
            (Kind::Let, _) => {
                self.expected("a declaration").help("a value at module scope is a `const`")
            }
            (Kind::OpenBracket, _) => {
                self.expected("a declaration").help("an attribute starts with `@`")
            }
            (Kind::Name, _) if let Some(help) = habits::keyword(self.text(first.span)) => {
                self.expected("a declaration").help(help)
            }
            (Kind::Name, Kind::Name) => {
                self.advance();
                self.type_first(first.span, "var<private> ")
            }
            _ => return self.unexpected("a declaration"),
        };
        self.fail(error)
    }

    #[cold]
    pub(super) fn missing_initializer(&mut self, keyword: Kind) -> Reported {
        let error = match (self.token().kind, keyword) {
            (Kind::Name, _) => self.type_first(
                self.previous().span,
                &format!("{} ", keyword.description().trim_matches('`')),
            ),
            (Kind::OpenBracket, _) => self.expected("`:` or `=`").help(ARRAY_TYPE),
            (Kind::Comma, _) => self.expected("`:` or `=`").help("a declaration has one name"),
            (_, Kind::Let | Kind::Const) => self.expected("`=` and an initializer"),
            _ => self.expected("`:` and a type, or `=` and an initializer"),
        };
        self.fail(error)
    }

    #[cold]
    pub(super) fn field_without_colon(&mut self, name: Name) -> Reported {
        let error = match self.token().kind {
            Kind::Name if matches!(self.text(name.span), "out" | "inout") => {
                let help = "pass a pointer: `name: ptr<function, T>`";
                foreign(name.span, "WGSL has no output parameters", help)
            }
            Kind::Name => self.type_first(name.span, ""),
            _ => self.expected("`:` and a type"),
        };
        self.fail(error)
    }

    #[cold]
    pub(super) fn needs_parentheses(&mut self, first: Span) -> Reported {
        let second = self.token().span;
        let message =
            format!("mixing `{}` and `{}` needs parentheses", self.text(first), self.text(second));
        let error = Diagnostic::error(Code::NeedsParentheses, message).at(second);
        self.fail(error.note(first, "neither operator binds more tightly"))
    }

    #[cold]
    pub(super) fn local_is_not_callable(&mut self, name: Name, local: LocalId) -> Reported {
        let message =
            format!("`{}` is a value here, not a function or a type", self.text(name.span));
        let error = Diagnostic::error(Code::WrongKindOfName, message).at(name.span);
        self.fail(error.note(self.ast.locals[local].name.span, "declared here"))
    }

    #[cold]
    pub(super) fn unclosed_brace(&mut self, open: Span) -> Reported {
        // Skipping past an earlier error may have lost the brace.
        if self.is_broken {
            return Reported;
        }
        self.fail(self.expected("`}`").note(open, "this brace is not closed"))
    }
}
