//! Types, interned so that equality is handle equality, with WGSL's memory layout computed once.

mod description;
mod facts;
mod id;
mod scalar;
mod spelling;
mod texture;

use std::ops::Index;

use hashbrown::HashTable;

pub use self::description::{Count, Member, MemberId, Struct, StructId, Type};
use self::facts::Facts;
pub use self::facts::{Holds, Layout};
use self::id::FIRST_INTERNED;
pub use self::id::{Access, AddressSpace, TypeId};
pub use self::scalar::Scalar;
pub use self::texture::{Dimension, TexelFormat, Texture, TextureKind};
use crate::arena::clone_with_room;
use crate::{Arena, Handle, Io, Name, ResultStruct, Run, Span, hash_of};

const FEW: usize = 24;

/// Every type of a module. A type's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Types {
    interned: Vec<(Type, Facts)>,
    /// Empty while there are [`FEW`] types, which are quicker to search.
    lookup: HashTable<u32>,
    structs: Arena<StructId, Struct>,
    members: Arena<MemberId, Member>,
    /// The family, the first member's type and the handle of each predeclared structure.
    pub(crate) result_structs: Vec<(ResultStruct, TypeId, TypeId)>,
    has_binding_arrays: bool,
}

impl Types {
    /// An empty table with room for `structs` that have `members` in all.
    pub fn with_capacity(structs: usize, members: usize) -> Self {
        let (structs, members) = (Arena::with_capacity(structs), Arena::with_capacity(members));
        Self { structs, members, ..Self::default() }
    }

    /// A copy with room for a few more types.
    pub(crate) fn clone_with_room(&self) -> Self {
        Self {
            interned: clone_with_room(&self.interned, 6),
            lookup: self.lookup.clone(),
            structs: self.structs.clone_with_room(3),
            members: self.members.clone_with_room(8),
            result_structs: self.result_structs.clone(),
            has_binding_arrays: self.has_binding_arrays,
        }
    }

    /// The handle of `ty`.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::of(scalar),
            Type::Vector(scalar, size) => TypeId::vector(scalar, size),
            Type::Matrix(scalar, columns, rows) => TypeId::matrix(scalar, columns, rows),
            Type::Pointer(pointee, space, access) => pointee.pointer(space, access),
            _ => self.find(ty).unwrap_or_else(|| self.insert(ty, self.work_out(ty))),
        }
    }

    /// The array of `count` of `element`.
    pub fn array(&mut self, element: TypeId, count: u32) -> TypeId {
        self.intern(Type::Array(element, Count::Fixed(count)))
    }

    /// Declares a structure whose members are already placed.
    pub fn add_struct(
        &mut self,
        name: Name,
        members: &[Member],
        layout: Layout,
        span: Span,
    ) -> TypeId {
        let (mut holds, mut depth, mut filled) = (Holds::empty(), 0, 0u32);
        for member in members {
            let facts = self.facts(member.ty);
            holds |= facts.holds;
            depth = depth.max(facts.depth);
            filled = filled.saturating_add(facts.layout.size);
        }
        if filled != layout.size {
            holds |= Holds::PADDING;
        }
        let first = self.members.next_handle();
        self.members.as_mut_vec().extend_from_slice(members);
        let id = self.structs.push(Struct { name, members: self.members.run_from(first), span });
        self.insert(Type::Struct(id), Facts { layout, holds, depth: depth.saturating_add(1) })
    }

    /// Declares a generated structure, placing each member at its natural alignment.
    pub fn add_natural_struct(
        &mut self,
        name: Name,
        fields: impl IntoIterator<Item = (Name, TypeId, Io)>,
    ) -> TypeId {
        let mut whole = Layout::EMPTY;
        let place = |(name, ty, io)| {
            let offset = whole.append(self.layout(ty));
            Member { name, ty, offset, io, span: Span::NONE }
        };
        let members: smallvec::SmallVec<[Member; 8]> = fields.into_iter().map(place).collect();
        self.add_struct(name, &members, Layout { size: whole.stride(), ..whole }, Span::NONE)
    }

    /// What `ty` stands for.
    #[inline]
    pub fn get(&self, ty: TypeId) -> Type {
        if let Some(scalar) = ty.scalar() {
            return match (ty.columns(), ty.rows()) {
                (1, 1) => Type::Scalar(scalar),
                (1, size) => Type::Vector(scalar, size),
                (columns, rows) => Type::Matrix(scalar, columns, rows),
            };
        }
        match ty.space() {
            Some(space) => Type::Pointer(ty.pointee(), space, ty.access()),
            None => self.entry(ty).map_or(Type::Void, |entry| entry.0),
        }
    }

    /// The size and alignment of `ty`.
    #[inline]
    pub fn layout(&self, ty: TypeId) -> Layout {
        self.facts(ty).layout
    }

    /// The distance between the elements of an array, the columns of a matrix or the components of a vector.
    #[inline]
    pub fn stride(&self, composite: TypeId) -> u32 {
        self.element(composite).map_or(0, |element| self.layout(element).stride())
    }

    /// The bytes before the runtime-sized array in `ty`, and those of each element. A type without such
    /// an array is all one step.
    pub fn head_and_step(&self, ty: TypeId) -> (u32, u32) {
        match self.members(ty).last() {
            _ if !self.holds(ty).contains(Holds::RUNTIME_COUNT) => (0, self.layout(ty).size),
            Some(array) => (array.offset, self.stride(array.ty)),
            None => (0, self.stride(ty)),
        }
    }

    /// What `ty` is or holds.
    #[inline]
    pub fn holds(&self, ty: TypeId) -> Holds {
        self.facts(ty).holds
    }

    /// How deep composites nest in `ty`: 0 for a scalar, 1 for a vector, 2 for a matrix.
    #[inline]
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.facts(ty).depth.into()
    }

    /// Whether values of `ty` can be made, loaded, stored and passed.
    #[inline]
    pub fn is_constructible(&self, ty: TypeId) -> bool {
        !self.holds(ty).intersects(Holds::NOT_CONSTRUCTIBLE)
    }

    /// What indexing a vector, a matrix or an array gives.
    #[inline]
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        if ty.is_numeric() {
            return (!ty.is_scalar()).then(|| ty.component());
        }
        match self.entry(ty)?.0 {
            Type::Array(element, _) | Type::BindingArray(element, _) => Some(element),
            _ => None,
        }
    }

    /// Whether any type is a binding array.
    #[inline]
    pub fn has_binding_arrays(&self) -> bool {
        self.has_binding_arrays
    }

    /// The count of a binding array.
    #[inline]
    pub fn binding_count(&self, ty: TypeId) -> Option<Count> {
        if let Type::BindingArray(_, count) = self.entry(ty)?.0 { Some(count) } else { None }
    }

    /// The type of each resource that a global of type `ty` binds: the element of a binding array, or else `ty`.
    #[inline]
    pub fn resource(&self, ty: TypeId) -> TypeId {
        if let Some(&(Type::BindingArray(element, _), _)) = self.entry(ty) { element } else { ty }
    }

    /// The number of components, columns, elements or members, where it is fixed.
    #[inline]
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.get(ty) {
            Type::Vector(_, count)
            | Type::Matrix(_, count, _)
            | Type::Array(_, Count::Fixed(count))
            | Type::BindingArray(_, Count::Fixed(count)) => Some(count),
            Type::Struct(id) => Some(self.structs[id].members.len() as u32),
            _ => None,
        }
    }

    /// The type of the component, column, element or member at `index`.
    #[inline]
    pub fn part(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        self.element(ty).or_else(|| self.members(ty).get(index as usize).map(|member| member.ty))
    }

    /// The members of a structure; none for any other type.
    #[inline]
    pub fn members(&self, ty: TypeId) -> &[Member] {
        self.as_struct(ty).map_or(&[], |declared| &self.members[declared.members])
    }

    /// The declaration of a structure.
    #[inline]
    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self.entry(ty)?.0 {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// The description of a texture type.
    #[inline]
    pub fn as_texture(&self, ty: TypeId) -> Option<Texture> {
        match self.entry(ty)?.0 {
            Type::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// Every type that is not spelt in its handle, each after its parts.
    pub fn interned(&self) -> Run<TypeId> {
        Run::new(FIRST_INTERNED, self.table_len())
    }

    /// The length of a side table indexed by [`TypeId`].
    #[inline]
    pub fn table_len(&self) -> usize {
        FIRST_INTERNED + self.interned.len()
    }

    /// The length of a side table indexed by [`MemberId`].
    #[inline]
    pub fn member_count(&self) -> usize {
        self.members.len()
    }

    /// The entry of a type in the table. A pointer's bits put it past the end.
    #[inline]
    fn entry(&self, ty: TypeId) -> Option<&(Type, Facts)> {
        self.interned.get((ty.bits() as usize).wrapping_sub(FIRST_INTERNED))
    }

    #[inline]
    fn facts(&self, ty: TypeId) -> &Facts {
        static NUMERIC: [Facts; FIRST_INTERNED] = {
            let (mut facts, mut bits) = ([Facts::OPAQUE; FIRST_INTERNED], 0);
            while bits < FIRST_INTERNED {
                facts[bits] = Facts::of_numeric(bits);
                bits += 1;
            }
            facts
        };
        let interned = || self.entry(ty).map_or(&Facts::OPAQUE, |entry| &entry.1);
        NUMERIC.get(ty.bits() as usize).unwrap_or_else(interned)
    }

    fn work_out(&self, ty: Type) -> Facts {
        match ty {
            Type::Atomic(value) => Facts { holds: Holds::ATOMIC, depth: 0, ..*self.facts(value) },
            Type::Array(element, count) => self.facts(element).repeated(count, Holds::ARRAY),
            Type::Buffer(count) => {
                self.facts(TypeId::of(Scalar::U8)).repeated(count, Holds::BUFFER)
            }
            Type::BindingArray(element, _) => {
                Facts { holds: Holds::OPAQUE | self.holds(element) & Holds::F16, ..Facts::OPAQUE }
            }
            _ => Facts::OPAQUE,
        }
    }

    fn find(&self, ty: Type) -> Option<TypeId> {
        let found = match self.interned.len() {
            ..=FEW => self.interned.iter().position(|entry| entry.0 == ty)?,
            _ => *self.lookup.find(hash_of(ty), |&at| self.interned[at as usize].0 == ty)? as usize,
        };
        Some(TypeId::from_index(FIRST_INTERNED + found))
    }

    fn insert(&mut self, ty: Type, facts: Facts) -> TypeId {
        self.has_binding_arrays |= matches!(ty, Type::BindingArray(..));
        let Self { interned, lookup, .. } = self;
        if interned.capacity() == 0 {
            *interned = Vec::with_capacity(FEW);
        }
        interned.push((ty, facts));
        if interned.len() > FEW {
            let rehash = |&at: &u32| hash_of(interned[at as usize].0);
            for at in lookup.len() as u32..interned.len() as u32 {
                lookup.insert_unique(rehash(&at), at, rehash);
            }
        }
        TypeId::from_index(FIRST_INTERNED + interned.len() - 1)
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    #[inline]
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

impl Index<MemberId> for Types {
    type Output = Member;

    #[inline]
    fn index(&self, id: MemberId) -> &Member {
        &self.members[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layouts_follow_wgsl() {
        let (mut types, name) = (Types::default(), Name::new(0));
        let vec3 = TypeId::vector(Scalar::F32, 3);
        assert_eq!(types.layout(vec3), Layout { size: 12, align: 16 });
        assert_eq!(types.layout(TypeId::matrix(Scalar::F16, 3, 3)), Layout { size: 24, align: 8 });

        let array = types.array(vec3, 5);
        assert_eq!((types.layout(array).size, types.stride(array)), (80, 16));
        assert_eq!(types.holds(array), Holds::ARRAY | Holds::PADDING);
        assert_eq!(types.array(vec3, 5), array);

        let snug =
            types.add_natural_struct(name, [vec3, TypeId::U32].map(|ty| (name, ty, Io::NONE)));
        assert_eq!((types.members(snug)[1].offset, types.layout(snug).size), (12, 16));
        assert_eq!(types.holds(snug), Holds::empty());
    }

    #[test]
    fn a_size_past_32_bits_saturates() {
        let mut types = Types::default();
        let huge = types.array(TypeId::vector(Scalar::F32, 4), u32::MAX);
        assert_eq!(types.layout(huge).size, u32::MAX);
    }
}
