//! Operators and `bitcast` on scalars, vectors and matrices, taken apart into their scalars.

use smallvec::SmallVec;

use super::error::not_finite;
use super::{Evaluator, Result, scalar};
use crate::{BinaryOp, ConstId, Constant, Constants, Literal, Scalar, TypeId, UnaryOp};

/// The scalars of a scalar, a vector or a matrix, column by column.
pub(super) type Lanes = SmallVec<[Literal; 4]>;

pub(super) fn lanes(constants: &Constants, value: ConstId) -> Lanes {
    match constants.get(value) {
        Constant::Composite(parts) => {
            parts.iter().flat_map(|&part| constants.components(part)).collect()
        }
        _ => constants.components(value).collect(),
    }
}

/// The lane `at`. A scalar stands for itself in every lane.
#[inline]
pub(super) fn lane(lanes: &[Literal], at: usize) -> Literal {
    lanes[if lanes.len() == 1 { 0 } else { at }]
}

/// The sum of the products of `pairs`, with the overflow rules of each step.
pub(super) fn dot(pairs: impl Iterator<Item = (Literal, Literal)>) -> Result<Literal> {
    let products = pairs.map(|(a, b)| scalar::binary(BinaryOp::Multiply, a, b));
    let sum = products.reduce(|sum, product| scalar::binary(BinaryOp::Add, sum?, product?));
    sum.expect("a vector has components")
}

/// The value of the concrete `scalar` whose bits in memory are the low end of `bits`. It may not be finite.
pub(super) fn from_memory(scalar: Scalar, bits: u64) -> Literal {
    match scalar {
        Scalar::F16 => Literal::float(scalar, half::f16::from_bits(bits as u16).to_f64()),
        Scalar::F32 => Literal::f32(f32::from_bits(bits as u32)),
        Scalar::F64 => Literal::float(scalar, f64::from_bits(bits)),
        _ => Literal::int(scalar, bits as i64),
    }
}

impl Evaluator<'_> {
    /// The value of `op value`.
    pub(super) fn unary(&mut self, op: UnaryOp, value: ConstId) -> Result<ConstId> {
        self.map(value, self.constants.type_of(value), |lane| scalar::unary(op, lane))
    }

    /// The value of `left op right`. Both sides of `&&` and `||` are already evaluated.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ConstId,
        right: ConstId,
    ) -> Result<ConstId> {
        let (left_type, right_type) = (self.constants.type_of(left), self.constants.type_of(right));
        let (left, right) = (lanes(self.constants, left), lanes(self.constants, right));
        let scales = left_type.is_scalar() || right_type.is_scalar();
        if op == BinaryOp::Multiply && !scales && (left_type.is_matrix() || right_type.is_matrix())
        {
            return self.product(left_type, &left, right_type, &right);
        }
        let shape = if left_type.is_scalar() { right_type } else { left_type };
        let scalar = if op.is_comparison() { Scalar::Bool } else { left[0].scalar() };
        self.build(shape.with_scalar(scalar), |at| {
            scalar::binary(op, lane(&left, at), lane(&right, at))
        })
    }

    /// The product of linear algebra, where a vector is a row on the left and a column on the right.
    fn product(
        &mut self,
        left_type: TypeId,
        left: &[Literal],
        right_type: TypeId,
        right: &[Literal],
    ) -> Result<ConstId> {
        let (inner, columns) = (right_type.rows() as usize, right_type.columns());
        let rows = left.len() / inner;
        let ty = match left_type.is_matrix() {
            true => TypeId::matrix(left[0].scalar(), columns, rows as u32),
            false => left_type.with_size(columns),
        };
        self.build(ty, |at| {
            let (column, row) = (at / rows, at % rows);
            dot((0..inner).map(|k| (left[k * rows + row], right[column * inner + k])))
        })
    }

    /// The bits of the concrete `value` as a `ty` of the same size.
    pub(super) fn bitcast(&mut self, value: ConstId, ty: TypeId) -> Result<ConstId> {
        let target = ty.scalar().expect("a bitcast gives a scalar or a vector");
        let bytes_of = |lane: Literal| {
            lane.memory_bits().to_le_bytes().into_iter().take(lane.scalar().size() as usize)
        };
        let bytes: SmallVec<[u8; 32]> =
            self.constants.components(value).flat_map(bytes_of).collect();
        self.build(ty, |at| {
            let own = &bytes[at * target.size() as usize..][..target.size() as usize];
            let bits = own.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let result = from_memory(target, bits);
            if target.is_float() && !result.as_float().is_finite() {
                let help = "an infinity or a NaN cannot be made before the shader runs";
                return Err(not_finite(&format!("bitcast<{target}>({bits:#x})"), target).help(help));
            }
            Ok(result)
        })
    }

    /// The numeric `ty` whose lanes are `function` of those of `value`.
    pub(super) fn map(
        &mut self,
        value: ConstId,
        ty: TypeId,
        function: impl Fn(Literal) -> Result<Literal>,
    ) -> Result<ConstId> {
        let lanes = lanes(self.constants, value);
        self.build(ty, |at| function(lanes[at]))
    }

    /// The numeric `ty` with `lane(at)` in each lane.
    pub(super) fn build(
        &mut self,
        ty: TypeId,
        lane: impl Fn(usize) -> Result<Literal>,
    ) -> Result<ConstId> {
        let mut scalars = [ConstId::new(0); 16];
        let scalars = &mut scalars[..(ty.columns() * ty.rows()) as usize];
        for (at, scalar) in scalars.iter_mut().enumerate() {
            *scalar = self.constants.scalar(lane(at)?);
        }
        Ok(self.assemble(ty, scalars))
    }

    /// The numeric `ty` made of `scalars`.
    pub(super) fn assemble(&mut self, ty: TypeId, scalars: &[ConstId]) -> ConstId {
        if ty.is_scalar() {
            return scalars[0];
        }
        if ty.is_vector() {
            return self.constants.composite(ty, scalars);
        }
        let column = |scalars| self.constants.composite(ty.component(), scalars);
        let columns: SmallVec<[_; 4]> = scalars.chunks(ty.rows() as usize).map(column).collect();
        self.constants.composite(ty, &columns)
    }
}
