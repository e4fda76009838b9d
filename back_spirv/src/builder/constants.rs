//! Constants: the module's own, and those that instructions need as operands.

use smallvec::SmallVec;
use spirv::{Op, Word};
use xlate_ir::{Constant, Literal, Scalar, TypeId, Value};

use super::{Builder, Id, Limit};

impl Builder<'_> {
    /// A `u32`.
    #[inline]
    pub fn number(&mut self, value: u32) -> Id {
        match self.small_numbers.get(value as usize) {
            Some(&id) if id != 0 => id,
            _ => self.declare_number(value),
        }
    }

    pub fn literal(&mut self, literal: Literal) -> Id {
        let scalar = literal.scalar();
        let ty = Some(self.ty(TypeId::of(scalar)));
        match scalar {
            Scalar::Bool if literal.as_bool() => self.intern(Op::ConstantTrue, ty, &[]),
            Scalar::Bool => self.intern(Op::ConstantFalse, ty, &[]),
            _ => match self.literal_words(literal) {
                ([word, _], 1) => self.intern_known(Op::Constant, ty, &[word]),
                (words, _) => self.intern(Op::Constant, ty, &words),
            },
        }
    }

    /// A number as an operand, and how many of the words it takes. A narrow one whose type has a sign fills its word.
    pub fn literal_words(&self, literal: Literal) -> ([Word; 2], usize) {
        let scalar = literal.scalar();
        let bits = if scalar.is_signed() && !self.is_opencl {
            literal.as_int() as u64
        } else {
            literal.memory_bits()
        };
        ([bits as Word, (bits >> 32) as Word], scalar.size().div_ceil(4) as usize)
    }

    /// The scalar or vector of type `ty` with `value` in every component.
    pub fn splat(&mut self, ty: TypeId, value: u32) -> Id {
        let component = match ty.scalar() {
            Some(scalar) if value != 0 && scalar.is_float() => Literal::float(scalar, value.into()),
            Some(scalar) if value != 0 => Literal::int(scalar, value.into()),
            _ => return self.zero(ty),
        };
        let component = self.literal(component);
        if ty.is_scalar() { component } else { self.repeated(ty, component) }
    }

    /// The vector of type `ty` with the constant `component` in every place.
    pub fn repeated(&mut self, ty: TypeId, component: Id) -> Id {
        let vector = self.ty(ty);
        self.intern(Op::ConstantComposite, Some(vector), &[component; 4][..ty.rows() as usize])
    }

    pub fn zero(&mut self, ty: TypeId) -> Id {
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() => self.literal(Literal::zero(scalar)),
            _ => {
                let ty = self.ty(ty);
                self.intern(Op::ConstantNull, Some(ty), &[])
            }
        }
    }

    #[inline(never)]
    fn declare_number(&mut self, value: u32) -> Id {
        let id = self.literal(Literal::u32(value));
        if let Some(known) = self.small_numbers.get_mut(value as usize) {
            *known = id;
        }
        id
    }

    /// Recursion is bounded by the IR's limit on type depth.
    #[inline(never)]
    pub(super) fn declare_constant(&mut self, value: Value) -> Id {
        // Any other value lacks an id only in a module that has failed.
        let Some(constant) = value.as_constant() else { return 0 };
        let constants = &self.module.constants;
        let ty = constants.type_of(constant);
        let id = match constants.get(constant) {
            Constant::Scalar(literal) => self.literal(literal),
            Constant::Composite(parts)
                if !constants.is_zero(constant)
                    && self.requirements.check(Limit::PARTS, parts.len()) =>
            {
                let mut ids = SmallVec::<[Id; 32]>::new();
                parts.iter().for_each(|&part| ids.push(self.value(part.into())));
                let ty = self.ty(ty);
                self.intern(Op::ConstantComposite, Some(ty), &ids)
            }
            _ => self.zero(ty),
        };
        self.values[value] = id;
        id
    }
}
