//! What a name stands for, and what to say when it is the wrong thing or nothing.

use xlate_ir::{Diagnostic, Scalar, Span, Texture, Type, TypeId};

use super::directive::Extension;
use super::native;
use super::operand::{Form, Operand};
use super::{Entity, Resolver};
use crate::predeclared::{self, Enumerant, Generator, Predeclared};
use crate::report::{Reported, Result};
use crate::syntax::ast::{DeclId, Name, Owner, Slot};
use crate::syntax::symbols::Symbol;
use crate::{Code, habits};

/// The declared names that a misspelt one is compared with, so that a huge file is refused quickly.
pub(super) const MOST_CANDIDATES: usize = 2000;

impl Resolver<'_> {
    /// A literal, or a name without template arguments.
    #[inline(always)]
    pub(super) fn leaf(&mut self, slot: Slot, span: Span) -> Result<Operand> {
        match self.slots[slot] {
            Some(operand) if self.bypassed.is_empty() => Ok(operand.at(span)),
            _ => self.any_leaf(slot, span),
        }
    }

    #[inline(never)]
    fn any_leaf(&mut self, slot: Slot, span: Span) -> Result<Operand> {
        let operand = match (self.ast.owner(slot), self.slots[slot]) {
            (Owner::Local(local), operand) => {
                self.check_not_bypassed(self.ast.locals[local].name.span, span)?;
                operand.ok_or(Reported)?
            }
            (_, Some(operand)) => operand,
            (Owner::Symbol(symbol), None) => match self.ast.symbols.literal(symbol) {
                Some(literal) => {
                    if literal.scalar() == Scalar::F16 {
                        self.require(Extension::F16, "f16", span)?;
                    }
                    self.add_literal(literal, span)
                }
                None => self.any_global_name(symbol, &[], span)?,
            },
        };
        Ok(self.slots[slot].insert(operand).at(span))
    }

    /// A module-scope or predeclared name that is not being called as a function.
    #[inline(always)]
    pub(super) fn global_name(
        &mut self,
        symbol: Symbol,
        templates: &[Operand],
        span: Span,
    ) -> Result<Operand> {
        match (templates, self.decls[symbol], self.ast.symbols.predeclared(symbol)) {
            ([], ..) => self.leaf(symbol.into(), span),
            (&[scalar], None, Some(Predeclared::Generator(Generator::Shape(columns, rows)))) => {
                self.shape(columns, rows, scalar).map(|ty| Operand::of_type(ty, span))
            }
            _ => self.any_global_name(symbol, templates, span),
        }
    }

    #[inline(never)]
    fn any_global_name(
        &mut self,
        symbol: Symbol,
        templates: &[Operand],
        span: Span,
    ) -> Result<Operand> {
        let name = self.ast.name_at(symbol, span);
        let operand = match (self.decls[symbol], self.ast.symbols.predeclared(symbol)) {
            (Some(decl), _) => match self.entities[decl].ok_or(Reported)? {
                Entity::Operand(operand) => operand.at(span),
                Entity::Function { .. } => return self.uncalled_function(name),
            },
            (None, Some(Predeclared::Generator(generator))) => {
                return self
                    .generate(generator, name, templates)
                    .map(|ty| Operand::of_type(ty, span));
            }
            (None, Some(predeclared)) => self.predeclared(predeclared, name)?,
            (None, None) => return self.unknown_name(name),
        };
        self.forbid_templates(name, templates).map(|()| operand)
    }

    #[inline]
    fn predeclared(&mut self, predeclared: Predeclared, name: Name) -> Result<Operand> {
        let ty = match predeclared {
            Predeclared::Numeric(ty) => {
                if ty.scalar() == Some(Scalar::F16) {
                    self.require(Extension::F16, self.text(name.symbol), name.span)?;
                }
                return Ok(Operand::of_type(ty, name.span));
            }
            Predeclared::Sampler => Type::Sampler,
            Predeclared::ComparisonSampler => Type::ComparisonSampler,
            Predeclared::Texture(dimension, kind) => Type::Texture(Texture { dimension, kind }),
            Predeclared::Enumerant(_) => {
                return Ok(Operand::indexed(Form::Enumerant, name.symbol, TypeId::VOID, name.span));
            }
            Predeclared::Intrinsic(_) | Predeclared::Bitcast | Predeclared::Generator(_) => {
                return self.uncalled_function(name);
            }
        };
        Ok(Operand::of_type(self.module.types.intern(ty), name.span))
    }

    pub(super) fn enumerant(&self, operand: Operand) -> Option<Enumerant> {
        match self.ast.symbols.predeclared(operand.handle(Form::Enumerant)?)? {
            Predeclared::Enumerant(enumerant) => Some(enumerant),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn forbid_templates(&mut self, name: Name, templates: &[Operand]) -> Result<()> {
        if templates.is_empty() { Ok(()) } else { self.spare_templates(name) }
    }

    #[cold]
    fn spare_templates(&mut self, name: Name) -> Result<()> {
        let message = format!("`{}` takes no template arguments", self.text(name.symbol));
        let help = "if `<` and `>` are comparisons, put each in parentheses";
        self.fail(Diagnostic::error(Code::TemplateArguments, message).at(name.span).help(help))
    }

    #[cold]
    fn uncalled_function(&mut self, name: Name) -> Result<Operand> {
        let message = format!("`{}` is a function, and can only be called", self.text(name.symbol));
        self.error(Code::WrongKindOfName, name.span, message)
    }

    /// Where a module-scope declaration is named.
    pub(super) fn declared_at(&self, decl: DeclId) -> Span {
        self.ast.decls[decl].name.map_or(Span::NONE, |name| name.span)
    }

    #[cold]
    fn unknown_name(&mut self, name: Name) -> Result<Operand> {
        if self.ast.has_gaps || self.reporter.is_full() {
            return Err(Reported);
        }
        let (ast, text, at) = (self.ast, self.text(name.symbol), name.span.start);
        let error =
            Diagnostic::error(Code::UnknownName, format!("cannot find `{text}` in this scope"))
                .at(name.span);
        let locals = &ast.locals[self.function_locals];
        let error = if let Some(local) =
            locals.iter().find(|local| local.name.symbol == name.symbol)
        {
            let when = if local.scope.start > at {
                "it is in scope only after this declaration"
            } else {
                "this one's block has ended"
            };
            error.note(local.name.span, when)
        } else if let Some(extension) = native::extension_of(text) {
            native::unsupported(
                &format!("`{text}` belongs to wgpu's extension for {extension}"),
                name.span,
            )
        } else if let Some(help) = habits::name(text) {
            error.help(help)
        } else {
            let locals =
                locals.iter().filter(|local| (local.scope.start..local.scope.end).contains(&at));
            let declared = locals
                .rev()
                .map(|local| local.name)
                .chain(ast.decls.as_slice().iter().filter_map(|decl| decl.name));
            let names = declared.take(MOST_CANDIDATES).map(|name| ast.symbols.text(name.symbol));
            error.suggest(text, names.chain(predeclared::ALL.iter().map(|entry| entry.0)))
        };
        self.fail(error)
    }

    /// `operand` in words.
    pub(super) fn describe(&self, operand: Operand) -> String {
        let ty = operand.ty();
        match operand.handle(Form::Enumerant) {
            Some(name) => format!("the enumerant `{}`", self.text(name)),
            None if operand.is(Form::Type) => format!("the type {}", self.spell(ty)),
            None if operand.is(Form::Nothing) => "a call that returns nothing".into(),
            None if operand.is_value() => format!("a value of type {}", self.spell(ty)),
            None => format!("a variable of type {}", self.spell(ty.pointee())),
        }
    }

    #[cold]
    pub(super) fn kind_error(&self, found: Operand, wanted: &str) -> Diagnostic {
        Diagnostic::error(
            Code::WrongKindOfName,
            format!("expected {wanted}, found {}", self.describe(found)),
        )
        .at(found.span())
    }

    #[cold]
    pub(super) fn wrong_kind<T>(&mut self, found: Operand, wanted: &str) -> Result<T> {
        self.fail(self.kind_error(found, wanted))
    }
}
