//! Unary, binary and short-circuiting operators (WGSL §8.6 to §8.9).

use xlate_ir::{BinaryOp, Diagnostic, InstId, Op, Scalar, Span, TypeId, UnaryOp, eval};

use super::Resolver;
use super::operand::{Form, Operand, Stage};
use crate::Code;
use crate::report::{Reported, Result};

/// A `&&` or a `||` whose right side is being resolved.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    marker: InstId,
    /// If this or an outer guard is decided by a constant: the template depth at which it skips
    /// evaluation. Deeper template arguments are evaluated all the same, as types depend on them.
    skips: Option<u16>,
    /// The latest stage among the skipped operations that were replaced by a constant.
    stage: Stage,
}

impl Resolver<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Operand, span: Span) -> Result<Operand> {
        let ty = operand.ty();
        let is_defined = ty.scalar().is_some_and(|scalar| match op {
            UnaryOp::Negate => scalar.is_float() || scalar.is_signed(),
            UnaryOp::Not => scalar == Scalar::Bool,
            UnaryOp::Complement => scalar.is_integer(),
        });
        if !is_defined || ty.is_matrix() {
            return self.no_unary_operator(op, ty, span);
        } else if let Some(literal) = self.literal(operand) {
            return self.folded_scalar(eval::unary(op, literal), ty, span);
        }
        let value = self.lower(operand);
        self.compute(Op::Unary { op, value }, ty, operand.stage(), span)
    }

    #[cold]
    fn no_unary_operator(&mut self, op: UnaryOp, ty: TypeId, span: Span) -> Result<Operand> {
        let message = format!("`{op}` does not apply to {}", self.spell(ty));
        let error = Diagnostic::error(Code::NoOperator, message).at(span);
        self.fail(match (op, ty.scalar()) {
            (UnaryOp::Negate, Some(Scalar::U32)) => error.help("convert it, or wrap: `0 - value`"),
            (UnaryOp::Negate, _) if ty.is_matrix() => error.help("multiply it by `-1`"),
            (UnaryOp::Not, Some(scalar)) if scalar.is_integer() => {
                error.help("compare it with 0, or flip its bits with `~`")
            }
            _ => error,
        })
    }

    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        // Most operations need no conversion, no evaluation and no look at a divisor.
        let is_plain = matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply);
        let ty = left.ty();
        if is_plain & (ty == right.ty()) & ty.is_scalar_or_vector() & !ty.is_made_of(Scalar::Bool)
            && Stage::of(&[left, right]) == Stage::Runtime
        {
            let operation = Op::binary(op, self.lower(left), self.lower(right));
            return Ok(self.emit(operation, ty, span));
        }
        self.any_binary(op, left, right, span)
    }

    #[inline(never)]
    fn any_binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        let stage = Stage::of(&[left, right]);
        let Some([left_type, right_type, ty]) = signature(op, left.ty(), right.ty(), stage) else {
            return self.no_operator(op, left, right, span);
        };
        let (left, right) = (self.convert(left, left_type)?, self.convert(right, right_type)?);
        if stage == Stage::Const
            && let (Some(left), Some(right)) = (self.literal(left), self.literal(right))
        {
            return self.folded_scalar(eval::binary(op, left, right), ty, span);
        }
        let operation = Op::binary(op, self.lower(left), self.lower(right));
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) || op.is_shift() {
            return self.compute_checked(operation, ty, stage, span);
        }
        self.compute(operation, ty, stage, span)
    }

    #[cold]
    fn no_operator(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        let (first, second) = (self.spell(left.ty()), self.spell(right.ty()));
        let error = Diagnostic::error(
            Code::NoOperator,
            format!("`{op}` does not apply to {first} and {second}"),
        )
        .at(span);
        let (Some(scalar), Some(other)) = (left.ty().scalar(), right.ty().scalar()) else {
            return self.fail(error);
        };
        let fits = |left, right| signature(op, left, right, Stage::Runtime).is_some();
        let wanted = if op.is_shift() { Scalar::U32 } else { scalar.concrete() };
        let converted = [
            (right, right.ty().with_scalar(wanted)),
            (left, left.ty().with_scalar(other.concrete())),
        ];
        let (wide, columns) = (left.ty().rows().max(right.ty().rows()), left.ty().columns());
        let needs_repeating = fits(left.ty().with_size(wide), right.ty().with_size(wide))
            && (left.ty().is_scalar() || right.ty().is_scalar());
        let transforms =
            op == BinaryOp::Multiply && left.ty().is_matrix() && right.ty().is_vector();
        let error = match [fits(left.ty(), converted[0].1), fits(converted[1].1, right.ty())] {
            _ if op == BinaryOp::Xor && scalar.is_float() => error.help("a power is `pow(a, b)`"),
            _ if transforms && columns != right.ty().rows() => error.note(
                right.span(),
                format!("this needs {columns} components, one for each column"),
            ),
            [false, false] if needs_repeating => {
                let fix = format!("repeat the scalar with `vec{wide}(value)`");
                error.help(format!("only arithmetic mixes a vector with a scalar; {fix}"))
            }
            [false, false] => error,
            [on_right, _] => {
                // Converting a float to an integer would lose its fraction.
                let loses = other.is_float() && !scalar.is_float() && !op.is_shift();
                let (operand, ty) = converted[usize::from(!on_right || loses)];
                error.note(
                    operand.span(),
                    format!("convert this with `{}(...)`", self.module.spell(ty)),
                )
            }
        };
        self.fail(error)
    }

    /// Starts the right side of `&&` or `||`, and hands `left` on.
    #[inline(never)]
    pub(super) fn open_guard(
        &mut self,
        op: BinaryOp,
        left: Operand,
        span: Span,
    ) -> Result<Operand> {
        self.check_logic_operand(op, left)?;
        let decides =
            self.literal(left).is_some_and(|it| it.as_bool() == (op == BinaryOp::LogicalOr));
        let skips = decides
            .then_some(self.template_depth)
            .or(self.guards.last().and_then(|outer| outer.skips));
        let opening = Op::ShortCircuit { op, left: self.lower(left), next: None };
        self.guards.push(Guard {
            marker: self.module.code.push_marker(opening, span),
            skips,
            stage: Stage::Const,
        });
        Ok(left)
    }

    #[inline(never)]
    pub(super) fn close_guard(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Operand> {
        self.check_logic_operand(op, right)?;
        let guard = self.guards.pop().ok_or(Reported)?;
        let (first, second) = (self.lower(left), self.lower(right));
        if self.module.code.run_from(guard.marker).len() > 1 {
            let merge =
                self.module.code.push_marker(Op::Merge { right: second, start: None }, span);
            return Ok(Operand::new(Form::Runtime, merge, TypeId::BOOL, span));
        }
        // The right side runs no instruction, so there is nothing to skip.
        self.module.code.truncate(guard.marker);
        self.compute(
            Op::binary(op, first, second),
            TypeId::BOOL,
            Stage::of(&[left, right]).max(guard.stage),
            span,
        )
    }

    #[inline]
    fn check_logic_operand(&mut self, op: BinaryOp, operand: Operand) -> Result<()> {
        if operand.ty() == TypeId::BOOL {
            return Ok(());
        }
        let error = self.mismatch(operand, TypeId::BOOL);
        let on_vectors = format!("`{}` is the same for each component of vectors", &op.name()[1..]);
        self.fail(if operand.ty().is_vector() { error.help(on_vectors) } else { error })
    }

    /// Whether the current operation, of `stage`, is one that WGSL does not evaluate, so that it cannot fail.
    pub(super) fn excuse(&mut self, stage: Stage) -> bool {
        let guard = self.guards.last_mut().filter(|guard| guard.skips == Some(self.template_depth));
        guard.map(|guard| guard.stage = guard.stage.max(stage)).is_some()
    }
}

/// The types that the operands convert to and the type of the result, if `op` applies.
#[inline(always)]
fn signature(op: BinaryOp, left: TypeId, right: TypeId, stage: Stage) -> Option<[TypeId; 3]> {
    let (first, second) = (left.scalar()?, right.scalar()?);
    if op.is_shift() {
        let scalar = if stage == Stage::Const { first } else { first.concrete() };
        let (value, amount) = (left.with_scalar(scalar), left.with_scalar(Scalar::U32));
        let applies = first.is_integer()
            && second.converts_to(Scalar::U32)
            && right.with_scalar(Scalar::U32) == amount;
        return applies.then_some([value, amount, value]);
    }
    let scalar = if first == second { first } else { first.common(second)? };
    let (left, right) = (left.with_scalar(scalar), right.with_scalar(scalar));
    let result = if op.is_arithmetic() {
        op.arithmetic_result(left, right).filter(|_| scalar != Scalar::Bool)?
    } else if left != right || left.is_matrix() {
        return None;
    } else if op.is_comparison() {
        (scalar != Scalar::Bool || matches!(op, BinaryOp::Equal | BinaryOp::NotEqual))
            .then(|| left.with_scalar(Scalar::Bool))?
    } else {
        (scalar.is_integer() || scalar == Scalar::Bool && op != BinaryOp::Xor).then_some(left)?
    };
    Some([left, right, result])
}
