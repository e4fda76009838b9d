//! Where an operation goes: to the evaluator, the override-expressions or the function, by its stage.

use smallvec::SmallVec;
use xlate_ir::eval::{self, Evaluator};
use xlate_ir::{ConstId, Diagnostic, Literal, Op, OverrideExpr, Span, TypeId, Value};

use super::Resolver;
use super::operand::{Form, Operand, Stage};
use crate::Code;
use crate::report::Result;

impl Resolver<'_> {
    #[inline(always)]
    pub(super) fn lower(&mut self, operand: Operand) -> Value {
        super::literal::lower(operand, &mut self.literals, &mut self.module.constants)
    }

    /// Adds an instruction without a result.
    #[inline(always)]
    pub(super) fn effect(&mut self, op: Op, span: Span) {
        self.module.code.push(op, TypeId::VOID, span);
    }

    /// Adds an instruction.
    #[inline(always)]
    pub(super) fn emit(&mut self, op: Op, ty: TypeId, span: Span) -> Operand {
        Operand::new(Form::Runtime, self.module.code.push(op, ty, span), ty, span)
    }

    /// The result of `op`, whose latest operand is of `stage`.
    #[inline(always)]
    pub(super) fn compute(
        &mut self,
        op: Op,
        ty: TypeId,
        stage: Stage,
        span: Span,
    ) -> Result<Operand> {
        match stage {
            Stage::Runtime => Ok(self.emit(op, ty, span)),
            Stage::Override => Ok(self.defer(op, ty, span)),
            Stage::Const => self.fold(op, ty, span),
        }
    }

    /// The same for an operation that one constant operand can make invalid, like a zero divisor.
    #[inline]
    pub(super) fn compute_checked(
        &mut self,
        op: Op,
        ty: TypeId,
        stage: Stage,
        span: Span,
    ) -> Result<Operand> {
        if stage != Stage::Const
            && let Err(error) = eval::check_operands(&self.module, op, ty, Value::as_constant)
        {
            return self.evaluation_failed(error, ty, stage, span);
        }
        self.compute(op, ty, stage, span)
    }

    #[cold]
    fn defer(&mut self, op: Op, ty: TypeId, span: Span) -> Operand {
        let expr = self.module.override_exprs.push(OverrideExpr { op, ty, span });
        Operand::new(Form::Override, expr, ty, span)
    }

    #[inline(never)]
    fn fold(&mut self, op: Op, ty: TypeId, span: Span) -> Result<Operand> {
        let mut operands = SmallVec::<[ConstId; 8]>::new();
        self.module.code.for_each_operand(op, |value| operands.extend(value.as_constant()));
        let result = self.evaluator().op(op, ty, &operands);
        self.folded(result, ty, span)
    }

    #[inline]
    pub(super) fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(&self.module.types, &mut self.module.constants)
    }

    /// What the evaluator made of the expression at `span`.
    #[inline]
    pub(super) fn folded(
        &mut self,
        result: std::result::Result<ConstId, Diagnostic>,
        ty: TypeId,
        span: Span,
    ) -> Result<Operand> {
        match result {
            Ok(id) => Ok(self.constant_operand(id, ty, span)),
            Err(error) => self.evaluation_failed(error, ty, Stage::Const, span),
        }
    }

    /// The same for a scalar.
    #[inline(always)]
    pub(super) fn folded_scalar(
        &mut self,
        result: std::result::Result<Literal, Diagnostic>,
        ty: TypeId,
        span: Span,
    ) -> Result<Operand> {
        match result {
            Ok(literal) => Ok(self.add_literal(literal, span)),
            Err(error) => self.evaluation_failed(error, ty, Stage::Const, span),
        }
    }

    #[inline]
    pub(super) fn constant_operand(&mut self, id: ConstId, ty: TypeId, span: Span) -> Operand {
        match self.module.constants.literal(id) {
            Some(literal) => self.add_literal(literal, span),
            None => Operand::new(Form::Constant, id, ty, span),
        }
    }

    pub(super) fn zero(&mut self, ty: TypeId, span: Span) -> Operand {
        let zero = self.module.constants.zero(ty);
        self.constant_operand(zero, ty, span)
    }

    /// Reports `error`, unless a constant `&&` or `||` skips the expression. Then any value will do.
    #[cold]
    fn evaluation_failed(
        &mut self,
        error: Diagnostic,
        ty: TypeId,
        stage: Stage,
        span: Span,
    ) -> Result<Operand> {
        if !ty.is_pointer() && self.excuse(stage) {
            Ok(self.zero(ty, span))
        } else {
            self.fail(error.at(span))
        }
    }

    /// Checks that `what` is known by `stage`.
    #[inline]
    pub(super) fn check_stage(&mut self, operand: Operand, stage: Stage, what: &str) -> Result<()> {
        if operand.stage() <= stage {
            Ok(())
        } else {
            self.fail(self.too_late(operand, stage, what))
        }
    }

    /// The error for `what` not being known by `stage`.
    #[cold]
    pub(super) fn too_late(&self, operand: Operand, stage: Stage, what: &str) -> Diagnostic {
        let (wanted, names) = match stage {
            Stage::Const => ("a const-expression", "`const` values"),
            _ => ("a const-expression or an override-expression", "`const` and `override` values"),
        };
        let known = match operand.stage() {
            Stage::Override => "this is known only when a pipeline is created",
            _ => "this is known only when the shader runs",
        };
        let error = Diagnostic::error(Code::NotConstant, format!("{what} must be {wanted}"))
            .label(operand.span(), known);
        error.help(format!("use only literals, {names} and constant built-in functions"))
    }
}
