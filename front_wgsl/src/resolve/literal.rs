//! Constant scalars. One enters the module only if an instruction needs it, and each spelling is
//! converted and interned once however often it is written.

use xlate_ir::{
    ConstId, Constants, Literal, Scalar, ScratchArena, Span, TypeId, Value, eval, handle,
};

use super::Resolver;
use super::operand::{Form, Operand};
use crate::report::Result;

handle! { pub(super) struct LiteralId; }

pub(super) struct Entry {
    literal: Literal,
    constant: Option<ConstId>,
    /// What it was last converted to.
    converted: Option<LiteralId>,
}

/// `operand` as the operand of an instruction. A reference gives its pointer.
#[inline(always)]
pub(super) fn lower(
    operand: Operand,
    literals: &mut ScratchArena<LiteralId, Entry>,
    constants: &mut Constants,
) -> Value {
    let Some(id) = operand.handle(Form::Literal) else { return operand.value() };
    let entry = &mut literals[id];
    entry.constant.unwrap_or_else(|| entry.intern(constants)).into()
}

impl Entry {
    #[inline(never)]
    fn intern(&mut self, constants: &mut Constants) -> ConstId {
        *self.constant.insert(constants.scalar(self.literal))
    }
}

impl Resolver<'_> {
    #[inline]
    pub(super) fn add_literal(&mut self, literal: Literal, span: Span) -> Operand {
        let id = self.literals.push(Entry { literal, constant: None, converted: None });
        Operand::indexed(Form::Literal, id, TypeId::of(literal.scalar()), span)
    }

    /// The number 1 as an `i32` or a `u32`.
    pub(super) fn one(&mut self, ty: TypeId, span: Span) -> Operand {
        self.add_literal(if ty == TypeId::U32 { Literal::u32(1) } else { Literal::i32(1) }, span)
    }

    /// The value of a constant scalar.
    #[inline(always)]
    pub(super) fn literal(&self, operand: Operand) -> Option<Literal> {
        operand.handle(Form::Literal).map(|id: LiteralId| self.literals[id].literal)
    }

    /// The literal `id`, which is written at `span`, as a `scalar`.
    #[inline(always)]
    pub(super) fn convert_literal(
        &mut self,
        id: LiteralId,
        scalar: Scalar,
        span: Span,
    ) -> Result<Operand> {
        match self.literals[id].converted {
            Some(last) if self.literals[last].literal.scalar() == scalar => {
                Ok(Operand::indexed(Form::Literal, last, TypeId::of(scalar), span))
            }
            _ => self.convert_anew(id, scalar, span),
        }
    }

    #[inline(never)]
    fn convert_anew(&mut self, id: LiteralId, scalar: Scalar, span: Span) -> Result<Operand> {
        let result = eval::convert(self.literals[id].literal, scalar);
        if result.is_ok() {
            self.literals[id].converted = Some(self.literals.next_handle());
        }
        self.folded_scalar(result, TypeId::of(scalar), span)
    }
}
