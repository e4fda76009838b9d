//! Directives and module-scope declarations.

use xlate_ir::Run;

use super::Parser;
use super::statement::Ending;
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::{
    Attributes, Decl, DeclKind, Directive, Expr, Field, FieldId, Function, LocalKind, Name,
    Variable,
};
use crate::syntax::token::Kind;

impl Parser<'_, '_> {
    pub(super) fn module(&mut self) {
        let mut allows_directives = true;
        while !self.at(Kind::End) && !self.reporter.is_full() {
            let first = self.position;
            let is_directive =
                matches!(self.token().kind, Kind::Enable | Kind::Requires | Kind::Diagnostic);
            allows_directives &= is_directive;
            let parsed = match self.token().kind {
                Kind::Semicolon => self.expect(Kind::Semicolon),
                _ if is_directive => self.directive(allows_directives),
                _ => self.declaration(),
            };
            if parsed.is_err() {
                self.skip_declaration(first);
            }
        }
    }

    #[inline(never)]
    fn directive(&mut self, is_allowed: bool) -> Result<()> {
        let keyword = self.advance();
        if !is_allowed {
            self.reporter.error(
                Code::LateDirective,
                keyword.span,
                "a directive must come before all declarations",
            );
        }
        let directive = match keyword.kind {
            Kind::Enable => Directive::Enable(self.words(Kind::Semicolon)?),
            Kind::Requires => Directive::Requires(self.words(Kind::Semicolon)?),
            _ => {
                let filter = self.diagnostic_filter()?;
                self.expect(Kind::Semicolon)?;
                Directive::Diagnostic(filter)
            }
        };
        self.ast.directives.push(directive);
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let first = self.ast.nodes.next_handle();
        let attributes = self.attributes()?;
        let mut name = None;
        let parsed = self.declaration_body(attributes, &mut name);
        let is_broken = std::mem::take(&mut self.is_broken);
        let (kind, nodes) = match parsed {
            Ok(kind) if !is_broken => (kind, self.ast.nodes.run_from(first)),
            _ => (DeclKind::Invalid, Run::EMPTY),
        };
        self.ast.looks_ahead |= name.is_some_and(|name| self.scopes.is_mentioned(name.symbol));
        self.ast.decls.push(Decl { name, attributes, kind, nodes });
        parsed.map(drop)
    }

    /// Sets `name` as soon as it is known, so that uses of a faulty declaration are not errors too.
    fn declaration_body(
        &mut self,
        attributes: Attributes,
        name: &mut Option<Name>,
    ) -> Result<DeclKind> {
        let keyword = self.token().kind;
        if matches!(keyword, Kind::Const | Kind::Alias | Kind::Struct | Kind::ConstAssert) {
            self.forbid_attributes(attributes, keyword.description());
        }
        let kind = match keyword {
            Kind::Var | Kind::Const | Kind::Override => {
                let (declared, template) = self.variable_name()?;
                *name = Some(declared);
                let variable = self.variable_rest(keyword, template)?;
                match keyword {
                    Kind::Var => DeclKind::Var(variable),
                    Kind::Const => DeclKind::Const(variable),
                    _ => DeclKind::Override(variable),
                }
            }
            Kind::Fn | Kind::Struct | Kind::Alias => {
                self.advance();
                *name = Some(self.name()?);
                match keyword {
                    Kind::Fn => return self.function(),
                    Kind::Struct => return self.structure(),
                    _ => self
                        .expect(Kind::Equal)
                        .and_then(|()| self.type_specifier())
                        .map(DeclKind::Alias)?,
                }
            }
            Kind::ConstAssert => {
                self.advance();
                DeclKind::Assert(self.expression()?)
            }
            _ => return Err(self.not_a_declaration()),
        };
        self.semicolon().map(|()| kind)
    }

    /// A `var`, `let` or `const` in a function, up to its `;`.
    #[inline(always)]
    pub(super) fn variable(&mut self) -> Result<(Name, Variable)> {
        let keyword = self.token().kind;
        let (name, template) = self.variable_name()?;
        Ok((name, self.variable_rest(keyword, template)?))
    }

    #[inline(always)]
    fn variable_name(&mut self) -> Result<(Name, Expr)> {
        let is_var = self.advance().kind == Kind::Var;
        let template = if is_var { self.nodes(Self::template_list)? } else { Expr::EMPTY };
        Ok((self.name()?, template))
    }

    #[inline(always)]
    fn variable_rest(&mut self, keyword: Kind, template: Expr) -> Result<Variable> {
        let ty = if self.eat(Kind::Colon) { self.type_specifier()? } else { Expr::EMPTY };
        let init = if self.eat(Kind::Equal) {
            self.expression()?
        } else if ty.is_empty() || matches!(keyword, Kind::Let | Kind::Const) {
            return Err(self.missing_initializer(keyword));
        } else {
            Expr::EMPTY
        };
        Ok(Variable { template, ty, init })
    }

    fn structure(&mut self) -> Result<DeclKind> {
        self.expect(Kind::OpenBrace)?;
        if self.at(Kind::CloseBrace) {
            return Err(self.unexpected("at least one member"));
        }
        let (first, mut has_semicolons) = (self.ast.fields.next_handle(), false);
        while !self.eat(Kind::CloseBrace) {
            self.field()?;
            if !self.eat(Kind::Comma) && !self.at(Kind::CloseBrace) {
                self.unseparated_member(&mut has_semicolons)?;
            }
        }
        Ok(DeclKind::Struct(self.ast.fields.run_from(first)))
    }

    fn field(&mut self) -> Result<()> {
        let (attributes, name) = (self.attributes()?, self.name()?);
        if !self.eat(Kind::Colon) {
            return Err(self.field_without_colon(name));
        }
        let ty = self.type_specifier()?;
        self.ast.fields.push(Field { attributes, name, ty });
        Ok(())
    }

    fn function(&mut self) -> Result<DeclKind> {
        self.expect(Kind::OpenParen)?;
        let first = self.ast.fields.next_handle();
        self.list(Kind::CloseParen, Self::field)?;
        let parameters: Run<FieldId> = self.ast.fields.run_from(first);
        let (result_attributes, result) = match self.eat(Kind::Arrow) {
            true => (self.attributes()?, self.type_specifier()?),
            false => (Attributes::EMPTY, Expr::EMPTY),
        };
        let (attributes, first_local) = (self.attributes()?, self.ast.locals.next_handle());
        let (body, _) = self.scoped(|parser| {
            for parameter in parameters {
                parser.declare(parser.ast.fields[parameter].name, LocalKind::Parameter);
            }
            parser.unscoped_block(attributes, Ending::Plain)
        })?;
        let locals = self.ast.locals.run_from(first_local);
        Ok(DeclKind::Function(Function { parameters, locals, result_attributes, result, body }))
    }
}
