//! Operators, conversions and constructors.

use spirv::{Op as Spv, Word};
use xlate_ir::{BinaryOp, Operands, Scalar, TypeId, UnaryOp, Value};

use super::Writer;
use crate::builder::{Id, Limit};
use crate::spelling::{Family, binary_opcode};

impl Writer<'_> {
    pub(super) fn swizzle(&mut self, ty: TypeId, vector: Value, pattern: [u8; 4]) -> Id {
        let (vector, [x, y, z, w]) = (self.value(vector), pattern.map(Word::from));
        let operands = [vector, vector, x, y, z, w];
        self.compute_list(Spv::VectorShuffle, ty, &operands[..2 + ty.rows() as usize])
    }

    pub(super) fn construct(&mut self, ty: TypeId, parts: Operands) -> Id {
        let parts = &self.module.code[parts];
        if let (&[whole], true) = (parts, ty.is_numeric()) {
            return self.value(whole);
        }
        if self.builder.is_opencl {
            return self.compose(ty, parts);
        }
        self.check(Limit::PARTS, parts.len());
        self.compute_from(Spv::CompositeConstruct, ty, parts)
    }

    /// `value`, repeated if it is a scalar and `shape` is a vector.
    #[inline(always)]
    pub(super) fn broadcast(&mut self, value: Value, shape: TypeId) -> Id {
        if shape.is_scalar() || !self.module.type_of(value).is_scalar() {
            return self.value(value);
        }
        self.repeat(value, shape.rows())
    }

    fn repeat(&mut self, scalar: Value, count: u32) -> Id {
        let (id, ty) = (self.value(scalar), self.module.type_of(scalar).with_size(count));
        if scalar.as_constant().is_some() {
            return self.builder.repeated(ty, id);
        }
        self.compute_list(Spv::CompositeConstruct, ty, &[id; 4][..count as usize])
    }

    pub(super) fn convert(&mut self, value: Value, to: TypeId) -> Id {
        let id = self.value(value);
        self.convert_id(id, self.module.type_of(value), to)
    }

    /// Converts a scalar or a vector to the same shape of another scalar, unless the types are the same.
    pub(super) fn convert_id(&mut self, value: Id, from: TypeId, to: TypeId) -> Id {
        if from == to {
            return value;
        }
        let [before, after] = [from, to].map(|ty| ty.scalar().unwrap_or(Scalar::Bool));
        let op = match (Family::of(from), Family::of(to)) {
            (Family::Bool, _) => {
                let operands = [value, self.builder.splat(to, 1), self.builder.zero(to)];
                return self.compute(Spv::Select, to, operands);
            }
            (family, Family::Bool) => {
                let operands = [value, self.builder.zero(from)];
                return self.compute(binary_opcode(BinaryOp::NotEqual, family), to, operands);
            }
            (Family::Float, family) => {
                family.pick(Spv::FConvert, Spv::ConvertFToS, Spv::ConvertFToU)
            }
            (Family::Signed, Family::Float) => Spv::ConvertSToF,
            (Family::Unsigned, Family::Float) => Spv::ConvertUToF,
            _ if before.size() == after.size() => return self.reinterpret(value, from, to),
            (Family::Signed, _) => Spv::SConvert,
            // The result of `OpUConvert` must be unsigned.
            (Family::Unsigned, _) => {
                let unsigned = to.with_scalar(after.unsigned());
                let resized = self.compute(Spv::UConvert, unsigned, [value]);
                return self.convert_id(resized, unsigned, to);
            }
        };
        self.compute(op, to, [value])
    }

    pub(super) fn bitcast(&mut self, value: Value, to: TypeId) -> Id {
        let id = self.value(value);
        self.reinterpret(id, self.module.type_of(value), to)
    }

    fn reinterpret(&mut self, value: Id, from: TypeId, to: TypeId) -> Id {
        let (from, to) = (self.builder.ty(from), self.builder.ty(to));
        self.retype(value, from, to)
    }

    /// The bits of `value` as the declared type `to`. In OpenCL, a signed type is its unsigned one.
    pub(super) fn retype(&mut self, value: Id, from: Id, to: Id) -> Id {
        if from == to { value } else { self.compute_as(Spv::Bitcast, to, &[value]) }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: TypeId, value: Value) -> Id {
        let op = match op {
            UnaryOp::Negate => Family::of(ty).pick(Spv::FNegate, Spv::SNegate, Spv::SNegate),
            UnaryOp::Not => Spv::LogicalNot,
            UnaryOp::Complement => Spv::Not,
        };
        let value = self.value(value);
        self.compute(op, ty, [value])
    }

    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Id {
        let left_type = self.module.type_of(left);
        let family = Family::of(left_type);
        if op == BinaryOp::Multiply && family == Family::Float && !ty.is_scalar() {
            return self.product(ty, left, right);
        }
        if left_type.is_matrix() {
            return self.unlowered("sum of matrices");
        }
        let mut operands = [self.broadcast(left, ty), self.broadcast(right, ty)];
        // LLVM, which OpenCL's drivers are built on, wants a count as wide as what it shifts.
        if self.builder.is_opencl && op.is_shift() {
            operands[1] = self.convert_id(operands[1], self.module.type_of(right), ty);
        }
        let id = self.compute(binary_opcode(op, family), ty, operands);
        self.builder.keep_exact(id, ty)
    }

    /// A product of floats that is a vector or a matrix. A scalar factor must come second.
    fn product(&mut self, ty: TypeId, left: Value, right: Value) -> Id {
        let (left, right) =
            if self.module.type_of(left).is_scalar() { (right, left) } else { (left, right) };
        let (first, second) = (self.module.type_of(left), self.module.type_of(right));
        let op = match (first.is_matrix(), second.is_matrix()) {
            (true, true) => Spv::MatrixTimesMatrix,
            (true, false) if second.is_scalar() => Spv::MatrixTimesScalar,
            (true, false) => Spv::MatrixTimesVector,
            (false, true) => Spv::VectorTimesMatrix,
            (false, false) if second.is_scalar() => Spv::VectorTimesScalar,
            (false, false) => Spv::FMul,
        };
        let operands = [self.value(left), self.value(right)];
        self.compute(op, ty, operands)
    }
}
