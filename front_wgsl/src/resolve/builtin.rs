//! Calls of built-in functions. The intrinsic table has their rules; this applies them.

use xlate_ir::{Diagnostic, Intrinsic, MAX_PARAMS, Op, Scalar, Span, TypeId};

use super::Resolver;
use super::call::call_result;
use super::directive::Extension;
use super::operand::{Operand, Stage};
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::Name;

impl Resolver<'_> {
    #[inline(never)]
    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        name: Name,
        templates: &[Operand],
        arguments: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        if let Some(extension) = intrinsic.enable().and_then(Extension::from_name) {
            self.require(extension, intrinsic.name(), name.span)?;
        }
        let template = match templates {
            &[template] if intrinsic.takes_template() => Some(self.as_type(template)?),
            _ => self.forbid_templates(name, templates).map(|()| None)?,
        };
        let mut types = smallvec::SmallVec::<[TypeId; MAX_PARAMS]>::new();
        arguments.iter().for_each(|argument| types.push(argument.ty()));
        let stage = if intrinsic.is_const() { Stage::of(arguments) } else { Stage::Runtime };
        let resolved =
            match intrinsic.resolve(&mut self.module, template, &types, stage == Stage::Const) {
                Ok(resolved) => resolved,
                Err(error) => return self.fail(error.at(span)),
            };
        for ((argument, &ty), param) in
            arguments.iter_mut().zip(&resolved.params).zip(resolved.overload.params())
        {
            *argument = self.convert(*argument, ty)?;
            if param.must_be_const && argument.stage() != Stage::Const {
                return self.fail(self.too_late(
                    *argument,
                    Stage::Const,
                    &format!("the argument `{}`", param.name),
                ));
            }
        }
        let severity =
            intrinsic.uniformity().and_then(|requirement| self.filters.severity(requirement));
        let op =
            Op::Intrinsic { overload: resolved.overload, severity, args: self.pool(arguments) };
        self.compute_checked(op, resolved.result, stage, span).map(call_result)
    }

    #[inline(never)]
    pub(super) fn bitcast(
        &mut self,
        templates: &[Operand],
        arguments: &[Operand],
        span: Span,
    ) -> Result<Operand> {
        let (&[template], &[argument]) = (templates, arguments) else {
            let error =
                Diagnostic::error(Code::ArgumentCount, "`bitcast` takes one type and one value");
            return self.fail(error.at(span).help("write `bitcast<T>(value)`"));
        };
        let ty = self.as_type(template)?;
        let argument = match self.bitcast_source(argument, ty) {
            Some(source) => self.convert(argument, source)?,
            None => self.concretize(argument)?,
        };
        if bit_width(ty).is_none() || bit_width(ty) != bit_width(argument.ty()) {
            let message =
                format!("cannot bitcast {} to {}", self.spell(argument.ty()), self.spell(ty));
            let help = "both must be numeric scalars or vectors with the same number of bits";
            return self.fail(Diagnostic::error(Code::InvalidBitcast, message).at(span).help(help));
        } else if argument.ty() == ty {
            return self.copy(argument, span);
        }
        let value = self.lower(argument);
        self.compute(Op::Bitcast { value }, ty, argument.stage(), span)
    }

    /// What an abstract `argument` becomes on its way to `ty`, unless that is `i32` or `f32`.
    fn bitcast_source(&mut self, argument: Operand, ty: TypeId) -> Option<TypeId> {
        let scalar = argument.ty().scalar().filter(|scalar| scalar.is_abstract())?;
        let (id, halves) =
            (self.lower(argument).as_constant()?, argument.ty().with_scalar(Scalar::F16));
        if self.extensions.has(Extension::F16) && bit_width(halves) == bit_width(ty) {
            return Some(halves);
        }
        let is_unsigned = scalar.is_integer() && argument.ty().with_scalar(Scalar::U32) == ty;
        // Browsers give a negative integer the bits of its `i32`.
        (is_unsigned && self.module.constants.components(id).all(|it| it.as_int() >= 0))
            .then_some(ty)
    }
}

/// The bits of a numeric scalar or vector.
fn bit_width(ty: TypeId) -> Option<u32> {
    ty.scalar()
        .filter(|&scalar| scalar != Scalar::Bool && !ty.is_matrix())
        .map(|scalar| 8 * scalar.size() * ty.rows())
}
