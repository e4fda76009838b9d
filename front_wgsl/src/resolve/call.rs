//! Calls: finds what is called, and resolves the calls of declared functions.

use xlate_ir::{Diagnostic, FunctionId, Op, Operands, Span, TypeId};

use super::literal::lower;
use super::operand::{Form, Operand};
use super::{Entity, Resolver};
use crate::Code;
use crate::predeclared::{Generator, Predeclared};
use crate::report::{Result, counted};
use crate::syntax::ast::{Expr, NodeKind};
use crate::syntax::symbols::Symbol;

impl Resolver<'_> {
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        symbol: Symbol,
        templates: &[Operand],
        arguments: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        let name = self.ast.name_at(symbol, span);
        match (
            self.decls[symbol].map(|decl| &self.entities[decl]),
            self.ast.symbols.predeclared(symbol),
        ) {
            (Some(&Some(Entity::Function { id, .. })), _) => {
                self.forbid_templates(name, templates)?;
                self.call_function(id, arguments, span)
            }
            (None, Some(Predeclared::Intrinsic(intrinsic))) => {
                self.call_intrinsic(intrinsic, name, templates, arguments, span)
            }
            (None, Some(Predeclared::Bitcast)) => self.bitcast(templates, arguments, span),
            (None, Some(Predeclared::Generator(Generator::Shape(columns, rows))))
                if templates.is_empty() =>
            {
                self.infer_numeric(columns.into(), rows.into(), arguments, span)
            }
            (None, Some(Predeclared::Generator(Generator::Array))) if templates.is_empty() => {
                self.infer_array(arguments, span)
            }
            _ => match self.global_name(symbol, templates, name.span)? {
                named if named.is(Form::Type) => self.construct(named.ty(), arguments, span),
                other => self.wrong_kind(other, "a function or a type"),
            },
        }
    }

    pub(super) fn call_statement(&mut self, call: Expr) -> Result<()> {
        let span = self.value(call)?.span();
        let Some(NodeKind::Call { symbol, .. }) = self.ast.nodes[call].last().map(|root| root.kind)
        else {
            return Ok(());
        };
        let must_use = match (
            self.decls[symbol].and_then(|decl| self.entities[decl]),
            self.ast.symbols.predeclared(symbol),
        ) {
            (Some(Entity::Function { must_use, .. }), _) => must_use,
            (None, Some(Predeclared::Intrinsic(intrinsic))) => intrinsic.must_use(),
            _ => true,
        };
        if must_use {
            let error = Diagnostic::error(
                Code::UnusedResult,
                format!("the result of `{}` must be used", self.text(symbol)),
            );
            return self
                .fail(error.at(span).help("to drop it on purpose, write `_ = ` before the call"));
        }
        Ok(())
    }

    #[inline(never)]
    fn call_function(
        &mut self,
        id: FunctionId,
        arguments: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        let function = self.module.functions[id];
        if arguments.len() != function.params().len() {
            let (name, wanted) =
                (&self.module.names[function.name], counted(function.params().len(), "argument"));
            let error = Diagnostic::error(
                Code::ArgumentCount,
                format!("`{name}` takes {wanted}, not {}", arguments.len()),
            );
            return self.fail(error.at(span).note(function.span, "declared here"));
        }
        for (argument, parameter) in arguments.iter_mut().zip(function.params()) {
            let ty = self.module.code[parameter].ty;
            if !self.converts(argument.ty(), ty) && !self.buffer_converts(argument.ty(), ty) {
                return self.fail(
                    self.mismatch(*argument, ty)
                        .note(self.module.code.span(parameter), "for this parameter"),
                );
            }
            *argument = self.convert(*argument, ty)?;
        }
        let args = self.pool(arguments);
        Ok(call_result(self.emit(Op::Call { function: id, args }, function.result, span)))
    }

    /// `operands` as a list in the module.
    #[inline(never)]
    pub(super) fn pool(&mut self, operands: &[Operand]) -> Operands {
        let (literals, constants) = (&mut self.literals, &mut self.module.constants);
        self.module.code.pool(operands.iter().map(|&operand| lower(operand, literals, constants)))
    }
}

/// Tells a call without a result from a value.
#[inline(always)]
pub(super) fn call_result(call: Operand) -> Operand {
    if call.ty() == TypeId::VOID { Operand::NOTHING.at(call.span()) } else { call }
}
