//! Attributes, and the lists of context-dependent names that they share with directives.

use xlate_ir::{Diagnostic, Run, Span};

use super::Parser;
use crate::Code;
use crate::report::{Reported, Result, counted};
use crate::syntax::ast::{Attribute, AttributeKind, Attributes, Expr, Takes, WordId};
use crate::syntax::token::Kind;

impl Parser<'_, '_> {
    #[inline(always)]
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let first = self.ast.attributes.next_handle();
        while self.at(Kind::At) {
            self.attribute()?;
        }
        Ok(self.ast.attributes.run_from(first))
    }

    fn attribute(&mut self) -> Result<()> {
        let start = self.advance().span.start;
        if !matches!(
            self.token().kind,
            Kind::Name | Kind::Reserved | Kind::Const | Kind::Diagnostic
        ) {
            return Err(self.unexpected("the name of an attribute"));
        }
        let name = self.advance().span;
        let Some((kind, takes)) = AttributeKind::from_name(&self.ast.source[name.range()]) else {
            return Err(self.unknown_attribute(name));
        };
        let (mut values, mut words) = (Expr::EMPTY, Run::EMPTY);
        let (count, most) = match takes {
            Takes::Nothing => (usize::from(self.at(Kind::OpenParen)), 0),
            Takes::Values(most) => {
                self.expect(Kind::OpenParen)?;
                let first = self.ast.nodes.next_handle();
                let count = self.filled_list(Kind::CloseParen, "an argument", Self::item)?;
                values = self.ast.nodes.run_from(first);
                (count, most)
            }
            Takes::Words => {
                self.expect(Kind::OpenParen)?;
                words = self.words(Kind::CloseParen)?;
                (words.len(), 2)
            }
            Takes::Filter => {
                words = self.diagnostic_filter()?;
                (2, 2)
            }
        };
        if count > most {
            return Err(self.too_many_arguments(kind, most, self.span_from(start)));
        }
        self.ast.attributes.push(Attribute { kind, values, words, span: self.span_from(start) });
        Ok(())
    }

    /// A list of at least one context-dependent name, then `close`.
    pub(super) fn words(&mut self, close: Kind) -> Result<Run<WordId>> {
        let first = self.ast.words.next_handle();
        self.filled_list(close, "a name", Self::word)?;
        Ok(self.ast.words.run_from(first))
    }

    fn word(&mut self) -> Result<()> {
        let name = self.name()?;
        self.ast.words.push(name);
        Ok(())
    }

    /// `(severity, rule)` or `(severity, vendor.rule)`.
    pub(super) fn diagnostic_filter(&mut self) -> Result<Run<WordId>> {
        let first = self.ast.words.next_handle();
        self.expect(Kind::OpenParen)?;
        self.word()?;
        self.expect(Kind::Comma)?;
        self.word()?;
        if self.eat(Kind::Dot) {
            self.word()?;
        }
        self.eat(Kind::Comma);
        self.expect(Kind::CloseParen)?;
        Ok(self.ast.words.run_from(first))
    }

    /// Reports attributes where the grammar has none.
    #[inline(always)]
    pub(super) fn forbid_attributes(&mut self, attributes: Attributes, place: &str) {
        if !attributes.is_empty() {
            self.reporter.report(self.ast.attributes[attributes.at(0)].misplaced(place));
        }
    }

    #[cold]
    fn unknown_attribute(&mut self, span: Span) -> Reported {
        let name = &self.ast.source[span.range()];
        let error =
            Diagnostic::error(Code::UnknownAttribute, format!("there is no attribute `@{name}`"))
                .at(span);
        self.reporter.report(match name {
            "stage" => error.help("write the stage itself: `@vertex`, `@fragment` or `@compute`"),
            "numthreads" => error.help("WGSL calls it `@workgroup_size`"),
            _ => error.suggest(name, AttributeKind::NAMES.iter().copied()),
        })
    }

    #[cold]
    fn too_many_arguments(&mut self, kind: AttributeKind, most: usize, span: Span) -> Reported {
        let allowed = match most {
            0 => "no arguments".into(),
            1 => counted(1, "argument"),
            _ => format!("at most {most} arguments"),
        };
        self.reporter.error(
            Code::ArgumentCount,
            span,
            format!("`@{}` takes {allowed}", kind.name()),
        )
    }
}

impl Attribute {
    /// The error for applying it to `place`.
    #[cold]
    pub fn misplaced(&self, place: &str) -> Diagnostic {
        let message = format!("`@{}` cannot be applied to {place}", self.kind.name());
        Diagnostic::error(Code::MisplacedAttribute, message).at(self.span)
    }
}
