//! Specialisation constants: kept overrides, the sizes that are computed from them, and the workgroup size.

use spirv::{BuiltIn, Decoration, Op as Spv, Word};
use xlate_ir::{BinaryOp, ExprId, Literal, Op, OverrideExpr, Scalar, TypeId, Value};
use xlate_lower::Lowered;

use super::{Builder, Id};
use crate::spelling::{Family, binary_opcode};

impl Builder<'_> {
    /// Declares every override-expression.
    pub fn declare_overrides(&mut self, lowered: &Lowered) {
        for (handle, expr) in self.module.override_exprs.iter() {
            self.requirements.place = expr.span;
            let id = self.override_expression(lowered, expr);
            self.values[Value::from(handle)] = id;
        }
    }

    #[inline]
    pub fn override_id(&self, expr: ExprId) -> Id {
        self.values[Value::from(expr)]
    }

    /// A new constant that the host sets by `number`.
    pub(super) fn specialized(&mut self, number: u32, default: Literal) -> Id {
        let ty = Some(self.ty(TypeId::of(default.scalar())));
        let id = match default.scalar() {
            Scalar::Bool if default.as_bool() => self.declare(Spv::SpecConstantTrue, ty, &[]),
            Scalar::Bool => self.declare(Spv::SpecConstantFalse, ty, &[]),
            _ => self.declare(Spv::SpecConstant, ty, &self.literal_words(default).0[..1]),
        };
        self.decorate(id, Decoration::SpecId, &[number]);
        id
    }

    /// Gives every compute stage of the module this size, of constants and override-expressions.
    pub fn keep_workgroup_size(&mut self, size: [Value; 3]) {
        let extents = size.map(|extent| self.converted(extent, TypeId::U32));
        self.declare_workgroup_size(extents);
    }

    pub(super) fn declare_workgroup_size(&mut self, extents: [Id; 3]) {
        let ty = self.ty(TypeId::vector(Scalar::U32, 3));
        self.workgroup_size = self.declare(Spv::SpecConstantComposite, Some(ty), &extents);
        self.decorate(self.workgroup_size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as Word]);
    }

    fn override_expression(
        &mut self,
        lowered: &Lowered,
        &OverrideExpr { op, ty, .. }: &OverrideExpr,
    ) -> Id {
        let module = self.module;
        match op {
            Op::Override { id } => {
                let (declared, scalar) =
                    (module.overrides[id], ty.scalar().expect("an override is a scalar"));
                // It must have some default, and a size may not be zero.
                let unset = if scalar.is_integer() {
                    Literal::int(scalar, 1)
                } else {
                    Literal::zero(scalar)
                };
                let default = declared.default.and_then(|it| module.literal(it)).unwrap_or(unset);
                let constant =
                    self.specialized(lowered.kept[id].id.expect("flags have ids too"), default);
                self.name(constant, declared.name);
                constant
            }
            Op::Convert { value } => self.converted(value, ty),
            Op::Binary { op, left, right, .. } => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, ty, left, right)
            }
            Op::Intrinsic { args, .. } => {
                let [otherwise, then, condition] =
                    [0, 1, 2].map(|at| self.value(module.code[args][at]));
                self.operation(ty, &[Spv::Select as Word, condition, then, otherwise])
            }
            _ => unreachable!("lowering computes {op:?} in code"),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: TypeId, left: Id, right: Id) -> Id {
        // Vulkan leaves `OpSRem` undefined for a negative operand.
        if op == BinaryOp::Remainder && ty == TypeId::I32 {
            let quotient = self.binary(BinaryOp::Divide, ty, left, right);
            let multiple = self.binary(BinaryOp::Multiply, ty, quotient, right);
            return self.binary(BinaryOp::Subtract, ty, left, multiple);
        }
        self.operation(ty, &[binary_opcode(op, Family::of(ty)) as Word, left, right])
    }

    /// An integer as `ty`, of the same width. No conversion is allowed here, but an addition may change the sign.
    fn converted(&mut self, value: Value, ty: TypeId) -> Id {
        let id = self.value(value);
        if self.module.type_of(value) == ty {
            return id;
        }
        let zero = self.number(0);
        self.operation(ty, &[Spv::IAdd as Word, id, zero])
    }

    fn operation(&mut self, ty: TypeId, operands: &[Word]) -> Id {
        let ty = self.ty(ty);
        self.declare(Spv::SpecConstantOp, Some(ty), operands)
    }
}
