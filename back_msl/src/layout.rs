//! Gives the structures in buffers the IR's layout.
//!
//! Metal's scalars, vectors and matrices have WGSL's alignment and stride, but a `float3` fills 16 bytes. It
//! becomes a `packed_float3` where the next member needs the last four, or where a store must leave them
//! alone. Arrays of bytes fill the gaps that C++ would not leave.

use smallvec::SmallVec;
use xlate_ir::{AddressSpace, Arena, Holds, MemberId, Module, Op, Type, TypeId, Types, Value};
use xlate_lower::Lowered;

/// What shaders do to a type in a buffer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    #[default]
    None,
    Read,
    Written,
}

#[derive(Clone, Copy, Default)]
struct Shared {
    sharing: Sharing,
    /// The base-2 logarithm of its alignment in Metal.
    align: u8,
}

pub struct Layouts {
    types: Arena<TypeId, Shared>,
    packed: Arena<MemberId, bool>,
    /// Whether a packed member of a variable is passed to a function, so that any such parameter is packed.
    passes_packed: bool,
}

/// A line of a structure's declaration.
#[derive(Clone, Copy)]
pub enum Field {
    Member(MemberId),
    /// This many unused bytes.
    Padding(u32),
}

#[inline]
pub fn is_vec3(ty: TypeId) -> bool {
    ty.is_vector() && ty.rows() == 3
}

impl Layouts {
    pub fn new(lowered: &Lowered) -> Self {
        let module = &lowered.module;
        let mut layouts = Self {
            types: Arena::filled(module.types.table_len(), Shared::default()),
            packed: Arena::filled(module.types.member_count(), false),
            passes_packed: false,
        };
        for global in lowered.globals().iter().map(|&id| &module.globals[id]) {
            if global.space.is_host_shared() {
                let sharing =
                    if global.access.can_write() { Sharing::Written } else { Sharing::Read };
                layouts.mark(&module.types, module.types.resource(global.ty), sharing);
            }
        }
        layouts.passes_packed = layouts.finds_packed_argument(lowered);
        layouts
    }

    fn mark(&mut self, types: &Types, ty: TypeId, sharing: Sharing) {
        if ty.is_numeric() || self.types[ty].sharing >= sharing {
            return;
        }
        let align = match types.get(ty) {
            Type::Array(element, _) => {
                self.mark(types, element, sharing);
                self.align(types, element)
            }
            Type::Struct(id) => {
                let mut next = types.layout(ty).size;
                let members = types[id].members.into_iter().rev();
                members.fold(1, |align, id| {
                    let member = &types[id];
                    let room = std::mem::replace(&mut next, member.offset) - member.offset;
                    self.mark(types, member.ty, sharing);
                    self.packed[id] = is_vec3(member.ty)
                        && (sharing == Sharing::Written || room < types.layout(member.ty).stride());
                    align.max(self.member_align(types, id))
                })
            }
            _ => types.layout(ty).align,
        };
        self.types[ty] = Shared { sharing, align: align.ilog2() as u8 };
    }

    fn finds_packed_argument(&self, lowered: &Lowered) -> bool {
        let module = &lowered.module;
        let functions = || lowered.order.iter().map(|&id| &module.functions[id]);
        let is_candidate = |ty: TypeId| is_vec3(ty.pointee()) && ty.is_pointer() && !is_shared(ty);
        let passes = |op| match op {
            Op::Call { args, .. } => module.code[args]
                .iter()
                .any(|&arg| is_candidate(module.type_of(arg)) && self.is_packed(module, arg)),
            _ => false,
        };
        functions().flat_map(|f| &module.code[f.params()]).any(|param| is_candidate(param.ty))
            && functions().flat_map(|f| &module.code[f.body()]).any(|inst| passes(inst.op))
    }

    fn align(&self, types: &Types, ty: TypeId) -> u32 {
        if ty.is_numeric() { types.layout(ty).align } else { 1 << self.types[ty].align }
    }

    fn member_align(&self, types: &Types, id: MemberId) -> u32 {
        let ty = types[id].ty;
        self.align(types, if self.packed[id] { ty.component() } else { ty })
    }

    #[inline]
    pub fn is_packed_member(&self, id: MemberId) -> bool {
        self.packed[id]
    }

    /// Whether the member at `index` of `ty` is a packed vector.
    #[inline]
    pub fn is_packed_at(&self, types: &Types, ty: TypeId, index: u32) -> bool {
        types.as_struct(ty).is_some_and(|declared| self.packed[declared.members.at(index as usize)])
    }

    /// Whether a parameter of the pointer type `ty` refers to a packed vector.
    #[inline]
    pub fn is_packed_reference(&self, ty: TypeId) -> bool {
        is_vec3(ty.pointee()) && (is_shared(ty) || self.passes_packed)
    }

    /// Whether `pointer` is spelt as a packed vector.
    #[inline]
    pub fn is_packed(&self, module: &Module, pointer: Value) -> bool {
        let ty = module.type_of(pointer);
        is_vec3(ty.pointee())
            && match module.code.op_of(pointer) {
                Some(Op::Member { base, index }) => {
                    self.is_packed_at(&module.types, module.type_of(base).pointee(), index)
                }
                Some(Op::Param { .. }) => self.is_packed_reference(ty),
                Some(_) => false,
                None => is_shared(ty),
            }
    }

    /// The members of a structure with the padding among them. Any other type has none.
    pub fn fields(&self, types: &Types, ty: TypeId) -> SmallVec<[Field; 16]> {
        let members = types.as_struct(ty).into_iter().flat_map(|declared| declared.members);
        if self.types[ty].sharing == Sharing::None || types.as_struct(ty).is_none() {
            return members.map(Field::Member).collect();
        }
        let (mut fields, mut end) = (SmallVec::new(), 0u32);
        for id in members {
            let (offset, layout) = (types[id].offset, types.layout(types[id].ty));
            if end.next_multiple_of(self.member_align(types, id)) != offset {
                fields.push(Field::Padding(offset - end));
            }
            fields.push(Field::Member(id));
            let is_wide = is_vec3(types[id].ty) && !self.packed[id];
            end = offset + if is_wide { layout.stride() } else { layout.size };
        }
        let (size, is_open) =
            (types.layout(ty).size, types.holds(ty).contains(Holds::RUNTIME_COUNT));
        if !is_open && end.next_multiple_of(self.align(types, ty)) != size {
            fields.push(Field::Padding(size - end));
        }
        fields
    }
}

#[inline]
fn is_shared(pointer: TypeId) -> bool {
    pointer.space().is_some_and(AddressSpace::is_host_shared)
}
