//! The padding that puts each member of a constant buffer at its offset in the IR.
//!
//! Direct3D packs members into rows of 16 bytes. A vector starts wherever it does not cross a row; a matrix,
//! an array or a structure starts a row. Lowering has replaced the layouts that padding cannot give.

use smallvec::SmallVec;
use xlate_ir::{Arena, Count, MemberId, Run, Scalar, Type, TypeId, Types};
use xlate_lower::Lowered;
use xlate_lower::text::Role;

use crate::dialect::Printer;

const ROW: u32 = 16;
const WORD: u32 = 4;

/// Where a type is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Elsewhere,
    /// As a whole constant buffer.
    Outermost,
    /// Inside one. Compilers disagree on what may follow in its last row, so a structure fills that.
    Nested,
}

/// The types that constant buffers hold.
pub struct Packing(Arena<TypeId, Use>);

/// A line of a structure's declaration.
#[derive(Clone, Copy)]
pub enum Field {
    Member(MemberId),
    Padding(Padding),
}

/// An unused `uint`, vector of them, or array of `uint4`.
#[derive(Clone, Copy)]
pub struct Padding {
    bytes: u32,
}

type Fields = SmallVec<[Field; 16]>;

impl Packing {
    pub fn new(lowered: &Lowered) -> Self {
        let module = &lowered.module;
        let mut packing = Self(Arena::filled(module.types.table_len(), Use::Elsewhere));
        for &global in lowered.globals() {
            if module.globals[global].space.is_host_shared() {
                packing.mark(&module.types, module.globals[global].ty, Use::Outermost);
            }
        }
        packing
    }

    fn mark(&mut self, types: &Types, ty: TypeId, used: Use) {
        if ty.is_numeric() || self.0[ty] >= used {
            return;
        }
        self.0[ty] = used;
        for part in types.members(ty).iter().map(|member| member.ty).chain(types.element(ty)) {
            self.mark(types, part, Use::Nested);
        }
    }

    pub fn covers(&self, ty: TypeId) -> bool {
        self.0[ty] != Use::Elsewhere
    }

    /// The members of a structure with the padding among them. Any other type has none.
    pub fn fields(&self, types: &Types, ty: TypeId) -> Fields {
        let (mut fields, mut end, is_packed) = (Fields::new(), 0, self.covers(ty));
        for id in types.as_struct(ty).map_or(Run::EMPTY, |declared| declared.members) {
            let member = &types[id];
            if is_packed {
                if natural_offset(types, member.ty, end) != member.offset {
                    pad(&mut fields, end, member.offset);
                }
                end = member.offset + packed_size(types, member.ty);
            }
            fields.push(Field::Member(id));
        }
        if self.0[ty] == Use::Nested && !fields.is_empty() {
            pad(&mut fields, end, packed_size(types, ty));
        }
        fields
    }
}

/// Where Direct3D puts a `ty` that follows the byte `end`.
fn natural_offset(types: &Types, ty: TypeId, end: u32) -> u32 {
    let fits = ty.is_scalar_or_vector() && end % ROW + types.layout(ty).size <= ROW;
    if fits { end } else { end.next_multiple_of(ROW) }
}

/// The last column of a matrix and the last element of an array leave the rest of their row free.
fn packed_size(types: &Types, ty: TypeId) -> u32 {
    match types.get(ty) {
        Type::Matrix(_, columns, rows) => (columns - 1) * ROW + rows * WORD,
        Type::Array(element, Count::Fixed(count)) => {
            (count - 1) * types.stride(ty) + packed_size(types, element)
        }
        Type::Struct(_) => types.layout(ty).size.next_multiple_of(ROW),
        _ => types.layout(ty).size,
    }
}

/// Fills the rest of a row, then whole rows, then the start of a row.
fn pad(fields: &mut Fields, start: u32, end: u32) {
    let first_row = start.next_multiple_of(ROW).min(end);
    let last_row = (end - end % ROW).max(first_row);
    let gaps = [first_row - start, last_row - first_row, end - last_row];
    let gaps = gaps.into_iter().filter(|&bytes| bytes > 0);
    fields.extend(gaps.map(|bytes| Field::Padding(Padding { bytes })));
}

impl Padding {
    pub fn declare(self, p: &mut Printer) {
        let name = p.new_name("_pad", Role::Member);
        p.ty(self.element()).put(" ").ident(name);
        self.extent(p);
    }

    pub fn zero(self, p: &mut Printer) {
        p.put("(").ty(self.element());
        self.extent(p);
        p.put(")0");
    }

    fn element(self) -> TypeId {
        TypeId::vector(Scalar::U32, self.bytes.min(ROW) / WORD)
    }

    fn extent(self, p: &mut Printer) {
        if self.bytes > ROW {
            p.put("[").number(self.bytes / ROW).put("]");
        }
    }
}
