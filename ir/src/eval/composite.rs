//! Making, converting and taking apart composite constants.

use smallvec::SmallVec;

use super::operands::check_index;
use super::{Code, Evaluator, Result, scalar};
use crate::limits::CONSTANT_NODES;
use crate::{ConstId, Constant, Diagnostic, TypeId};

impl Evaluator<'_> {
    /// The `ty` made of `parts`, which are as [`Op::Construct`](crate::Op::Construct) takes them.
    pub fn construct(&mut self, ty: TypeId, parts: &[ConstId]) -> Result<ConstId> {
        if ty.is_numeric() {
            let mut scalars = SmallVec::<[ConstId; 16]>::new();
            for &part in parts {
                match self.constants.get(part) {
                    Constant::Composite(components) => scalars.extend_from_slice(components),
                    _ => scalars.push(part),
                }
            }
            return Ok(self.assemble(ty, &scalars));
        }
        let whole = self.constants.composite(ty, parts);
        if self.constants.nodes(whole) > CONSTANT_NODES {
            let message = format!("this constant expands to more than {CONSTANT_NODES} values");
            let help = "keep data of this size in a buffer";
            return Err(Diagnostic::error(Code::ConstantTooLarge, message).help(help));
        }
        Ok(whole)
    }

    /// `value` as a `ty` of the same shape, by [`convert`](super::convert) on each of its scalars.
    pub(super) fn convert(&mut self, value: ConstId, ty: TypeId) -> Result<ConstId> {
        if self.constants.type_of(value) == ty {
            return Ok(value);
        }
        if let Some(target) = ty.scalar() {
            return self.map(value, ty, |lane| scalar::convert(lane, target));
        }
        if let Some(&earlier) = self.constants.conversions.get(&(value, ty)) {
            return Ok(earlier);
        }
        let mut parts = match self.constants.get(value) {
            Constant::Composite(parts) => parts.to_vec(),
            _ => Vec::new(),
        };
        for (index, part) in (0..).zip(&mut parts) {
            *part = self.convert(*part, self.part_type(ty, index))?;
        }
        let converted = self.constants.composite(ty, &parts);
        self.constants.conversions.insert((value, ty), converted);
        Ok(converted)
    }

    /// The element, column or component of `base` at the integer `index`.
    pub(super) fn index(&mut self, base: ConstId, index: ConstId) -> Result<ConstId> {
        let index = self.constants.literal(index).expect("an index is a scalar");
        check_index(index, self.types.part_count(self.constants.type_of(base)))?;
        self.member(base, index.as_int() as u32)
    }

    /// The part of `base` at `index`, which is in range.
    pub(super) fn member(&mut self, base: ConstId, index: u32) -> Result<ConstId> {
        Ok(match self.constants.get(base) {
            Constant::Composite(parts) => parts[index as usize],
            _ => self.constants.zero(self.part_type(self.constants.type_of(base), index)),
        })
    }

    /// The `ty` made of the components of `vector` that `pattern` names.
    pub(super) fn swizzle(
        &mut self,
        ty: TypeId,
        vector: ConstId,
        pattern: [u8; 4],
    ) -> Result<ConstId> {
        let mut picked = [vector; 4];
        let picked = &mut picked[..ty.rows() as usize];
        for (component, index) in picked.iter_mut().zip(pattern) {
            *component = self.member(vector, index.into())?;
        }
        Ok(self.assemble(ty, picked))
    }

    pub(super) fn part_type(&self, composite: TypeId, index: u32) -> TypeId {
        self.types.part(composite, index).expect("the type has this part")
    }
}
