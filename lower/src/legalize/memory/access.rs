//! Members, indices, loads and stores. An index that may be out of range is clamped, as unsigned.

use xlate_ir::{AddressSpace, Holds, InstId, Op, Scalar, TypeId, Value};

use super::Cells;
use super::place::{Place, PlaceId};
use crate::Needs;
use crate::legalize::build::Values;
use crate::legalize::survey::owner;
use crate::legalize::{Legalizer, Operand};

impl Legalizer<'_> {
    /// The source's `base.member`, which is a `ty`.
    #[inline(always)]
    pub(in crate::legalize) fn member(&mut self, base: Value, index: u32, ty: TypeId) -> Operand {
        match self.operand(base) {
            Operand::Value(base) if ty.is_pointer() || !self.is_gathered(base) => {
                self.b.push_known(Op::Member { base, index }, ty).into()
            }
            base => self.part(base, index),
        }
    }

    /// Whether `value` is made of parts that can be used directly, as an entry point's inputs are.
    #[inline]
    fn is_gathered(&self, value: Value) -> bool {
        matches!(self.b.module.code.op_of(value), None | Some(Op::Construct { .. }))
    }

    /// The source's `base[index]`, which is a `ty`.
    pub(in crate::legalize) fn index(&mut self, base: Value, index: Value, ty: TypeId) -> Operand {
        let (whole, mut index) = (self.operand(base), self.value(index));
        if self.is_checked() {
            index = self.clamp_index(base, whole, index);
        }
        match whole {
            Operand::Value(base) if ty.is_pointer() => {
                self.b.push(Op::Index { base, index }, ty).into()
            }
            Operand::Value(array) if array.as_global().is_some() => {
                self.b.index(array, index).into()
            }
            Operand::Value(value) => self.index_value(base, value, index, ty).into(),
            _ => self.element(whole, index),
        }
    }

    fn clamp_index(&mut self, source_base: Value, base: Operand, index: Value) -> Value {
        let count = self.pointee(base).and_then(|ty| self.b.module.types.part_count(ty));
        // A runtime-sized array has at least one element.
        if self.b.range(index).is_below(count.unwrap_or(1)) {
            return index;
        }
        let measured = || *self.memory.last_indices.get(owner(self.source, source_base)?)?;
        let last = match count {
            Some(count) => self.b.u32(count - 1),
            None => measured().unwrap_or_else(|| self.last_index(base)),
        };
        let index = self.b.convert(index, Scalar::U32);
        self.b.min(index, last)
    }

    /// The member, component, column or element of `base` at a constant position.
    pub(in crate::legalize) fn part(&mut self, base: Operand, index: u32) -> Operand {
        let Operand::Place(place) = base else {
            let base = self.materialize(base);
            return self.b.part(base, index).into();
        };
        let (place, types) = (self.memory.places[place], &self.b.module.types);
        let part = match (types.members(place.ty).get(index as usize), types.element(place.ty)) {
            (Some(member), _) => place.at(member.offset, member.ty),
            (_, Some(element)) => place.at(index * types.stride(place.ty), element),
            _ => place,
        };
        self.place(part)
    }

    /// `base[index]` for a pointer, unchecked.
    pub(in crate::legalize) fn element(&mut self, base: Operand, index: Value) -> Operand {
        let Operand::Place(place) = base else {
            let base = self.materialize(base);
            return self.b.index(base, index).into();
        };
        let (place, types) = (self.memory.places[place], &self.b.module.types);
        let element = types.element(place.ty).expect("the base has elements");
        if types.binding_count(place.ty).is_some() {
            let index = Some(self.b.convert(index, Scalar::U32));
            return self.place(Place { element: index, ty: element, ..place });
        }
        let stride = types.stride(place.ty);
        let place = place.step(&mut self.b, index, stride, element);
        self.place(place)
    }

    #[inline]
    pub(in crate::legalize) fn load(&mut self, pointer: Operand) -> Value {
        match pointer {
            Operand::Place(place) => self.load_place(place),
            _ => {
                let pointer = self.materialize(pointer);
                self.b.load(pointer)
            }
        }
    }

    fn load_place(&mut self, id: PlaceId) -> Value {
        let place = self.memory.places[id];
        if !place.ty.is_scalar_or_vector() {
            return self.load_composite(Operand::Place(id), place.ty);
        }
        if self.cells(place.buffer).0 != Cells::Bytes {
            return self.load_words(place);
        }
        let view = self.view(id);
        self.b.load(view)
    }

    /// The source's store `id`.
    pub(in crate::legalize) fn store_instruction(
        &mut self,
        id: InstId,
        pointer: Value,
        value: Value,
    ) {
        let is_masked = self.demotion.is_some()
            && self.source.type_of(pointer).space() == Some(AddressSpace::Storage);
        let (pointer, value) = (self.operand(pointer), self.value(value));
        if is_masked {
            self.unless_discarded(TypeId::VOID, |this| {
                this.store(pointer, value);
                None
            });
        } else {
            self.note_step(id, value);
            self.store(pointer, value);
        }
    }

    pub(in crate::legalize) fn store(&mut self, pointer: Operand, value: Value) {
        let ty = self.b.ty(value);
        let is_split = !ty.is_scalar_or_vector()
            && match pointer {
                Operand::Value(pointer) => {
                    self.b.ty(pointer).space() == Some(AddressSpace::Storage)
                        && self.b.module.types.holds(ty).contains(Holds::PADDING)
                }
                _ => true,
            };
        match pointer {
            _ if is_split => self.store_composite(pointer, value),
            Operand::Place(id) if self.cells(self.memory.places[id].buffer).0 != Cells::Bytes => {
                self.store_words(self.memory.places[id], value);
            }
            _ => {
                let pointer = self.materialize(pointer);
                if ty == TypeId::BOOL && self.needs(Needs::WHOLE_BOOL_VECTOR_STORES) {
                    return self.store_bool(pointer, value);
                }
                self.b.store(pointer, value);
            }
        }
    }

    /// WGSL lets a store to one component write them all, so this adds no race.
    fn store_bool(&mut self, pointer: Value, value: Value) {
        let b = &mut self.b;
        match b.module.code.op_of(pointer) {
            Some(Op::Index { base, index })
                if b.ty(base).pointee().is_vector() && index.as_constant().is_none() =>
            {
                let (old, index) = (b.load(base), b.convert(index, Scalar::U32));
                let lanes: Values = (0..b.ty(old).rows()).map(|lane| b.u32(lane)).collect();
                let lanes = b.construct(b.ty(old).with_scalar(Scalar::U32), &lanes);
                let is_chosen = b.equal(lanes, index);
                let new = b.replace_if(is_chosen, old, value);
                b.store(base, new);
            }
            _ => b.store(pointer, value),
        }
    }
}
