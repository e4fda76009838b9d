//! Lists the types that a reflection mentions.

use xlate_ir::{self as ir, Arena, Module, TypeId};

use super::SAME_NAMES;
use crate::reflection::{Member, Scalar, Shape, Type, TypeIndex};

pub struct TypeList<'a> {
    module: &'a Module,
    indices: Arena<TypeId, Option<TypeIndex>>,
    pub listed: Vec<Type>,
}

impl<'a> TypeList<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, indices: Arena::filled(module.types.table_len(), None), listed: Vec::new() }
    }

    /// Lists `ty` after its parts, once. The limit on nesting bounds the recursion.
    pub fn index(&mut self, ty: TypeId) -> TypeIndex {
        if let Some(index) = self.indices[ty] {
            return index;
        }
        let module = self.module;
        let (ir::Layout { size, align }, shape) = (module.types.layout(ty), self.shape(ty));
        self.listed.push(Type { name: module.spell(ty).to_string(), size, align, shape });
        *self.indices[ty].insert(TypeIndex(self.listed.len() - 1))
    }

    fn shape(&mut self, ty: TypeId) -> Shape {
        let Module { types, names, .. } = self.module;
        let stride = types.stride(ty);
        match types.get(ty) {
            ir::Type::Scalar(it) => Shape::Scalar { scalar: scalar(it) },
            ir::Type::Vector(it, components) => Shape::Vector { scalar: scalar(it), components },
            ir::Type::Matrix(it, columns, rows) => {
                Shape::Matrix { scalar: scalar(it), columns, rows, stride }
            }
            ir::Type::Atomic(value) => Shape::Atomic { value: self.index(value) },
            ir::Type::Array(element, count) => {
                Shape::Array { element: self.index(element), count: count.fixed(), stride }
            }
            ir::Type::Buffer(count) => Shape::Bytes { count: count.fixed() },
            _ => {
                let mut members = Vec::new();
                for &ir::Member { name, ty, offset, .. } in types.members(ty) {
                    members.push(Member {
                        name: names[name].to_owned(),
                        ty: self.index(ty),
                        offset,
                    });
                }
                Shape::Struct { members }
            }
        }
    }
}

pub fn scalar(scalar: ir::Scalar) -> Scalar {
    Scalar::from_name(scalar.name()).expect(SAME_NAMES)
}
