//! The lengths of runtime-sized arrays and of buffers, and the views of a buffer, which depend on them.
//!
//! A view that does not fit is moved back, and then cut short, until it does.

use xlate_ir::{Count, Holds, Intrinsic, Op, Scalar, Type, TypeId, Value};

use super::Cells;
use super::place::Place;
use crate::legalize::{Legalizer, Operand};
use crate::{HiddenValue, Needs};

impl Legalizer<'_> {
    /// Names the last index of each buffer that the function indexes, once, at its top.
    pub(in crate::legalize) fn measure_buffers(&mut self) {
        while let Some(buffer) = self.memory.measured.pop() {
            self.memory.last_indices[buffer] = None;
        }
        if !self.is_checked() {
            return;
        }
        for at in 0..self.survey.indexed_buffers.len() {
            let buffer = self.survey.indexed_buffers[at];
            if self.memory.last_indices[buffer].is_some() {
                continue;
            }
            let (global, mut array) = (self.source.globals[buffer], self.global_operand(buffer));
            if let Some(tail) = self.source.types.members(global.ty).len().checked_sub(1) {
                array = self.part(array, tail as u32);
            }
            let (last, name) = (self.last_index(array), self.b.suffixed(global.name, "_last"));
            self.memory.last_indices[buffer] = Some(self.b.bind(name, last));
            self.memory.measured.push(buffer);
        }
    }

    pub(super) fn last_index(&mut self, array: Operand) -> Value {
        if let Some(last) = self.last_binding(array) {
            return last;
        }
        let length = self.array_length(array);
        self.b.sub(length, 1)
    }

    pub(in crate::legalize) fn array_length(&mut self, array: Operand) -> Value {
        let (size, place) = match array {
            Operand::Place(place) => match self.memory.places[place] {
                Place { length: Some(length), .. } => return length,
                place => (self.buffer_size(place), place),
            },
            _ => {
                let array = self.materialize(array);
                if let Type::Array(_, Count::Override(kept)) =
                    self.b.module.types.get(self.b.ty(array).pointee())
                {
                    return self.b.convert(kept.into(), Scalar::U32);
                }
                // An element of a binding array always knows its own size.
                let is_element = matches!(self.b.module.code.op_of(array), Some(Op::Member { base, .. }) if base.as_inst().is_some());
                if is_element || !self.needs(Needs::HIDDEN_BUFFER_SIZES) {
                    return self.b.call_as(TypeId::U32, Intrinsic::ArrayLength, &[array]);
                }
                let place = self.place_of_tail(array);
                (self.hidden_input(HiddenValue::BufferSize(place.buffer)), place)
            }
        };
        let start = place.position(&mut self.b, 1);
        let bytes = self.bytes_after(size, start);
        self.b.div(bytes, self.b.module.types.stride(place.ty))
    }

    /// Where the runtime-sized `array` of a typed buffer lies.
    fn place_of_tail(&self, array: Value) -> Place {
        let module = &self.b.module;
        let root =
            if let Some(Op::Member { base, .. }) = module.code.op_of(array) { base } else { array };
        let buffer = root.as_global().expect("a runtime-sized array is never passed by pointer");
        let (ty, array) = (module.globals[buffer].ty, module.type_of(array).pointee());
        Place::whole(buffer, ty).at(module.types.head_and_step(ty).0, array)
    }

    /// The bytes of the whole untyped buffer that `place` is in.
    fn buffer_size(&mut self, place @ Place { buffer, .. }: Place) -> Value {
        let ((cells, ty), types) = (self.cells(buffer), &self.b.module.types);
        if !types.holds(ty).contains(Holds::RUNTIME_COUNT) {
            return self.b.u32(types.layout(ty).size);
        }
        if self.needs(Needs::HIDDEN_BUFFER_SIZES) {
            return self.hidden_input(HiddenValue::BufferSize(buffer));
        }
        let buffer = self.buffer_of(place);
        if cells == Cells::Bytes {
            return self.b.call_as(TypeId::U32, Intrinsic::BufferLength, &[buffer]);
        }
        let words = self.b.call_as(TypeId::U32, Intrinsic::ArrayLength, &[buffer]);
        self.b.mul(words, 4)
    }

    /// `size - start`, folded.
    fn bytes_after(&mut self, size: Value, start: Value) -> Value {
        let constant = |value| self.b.module.literal(value).map(|it| it.as_int() as u32);
        match (constant(size), constant(start)) {
            (Some(size), Some(start)) => self.b.u32(size.saturating_sub(start)),
            (_, Some(0)) => size,
            _ => self.b.sub(size, start),
        }
    }

    /// The place that the source's pointer to a buffer has become.
    fn buffer_place(&mut self, buffer: Value) -> Place {
        match self.operand(buffer) {
            Operand::Place(place) => self.memory.places[place],
            _ => unreachable!("a buffer is always untyped"),
        }
    }

    /// The source's `bufferLength(buffer)`.
    pub(in crate::legalize) fn buffer_length(&mut self, buffer: Value) -> Value {
        let place = self.buffer_place(buffer);
        place.length.unwrap_or_else(|| self.buffer_size(place))
    }

    /// The source's `buffer` as the pointer `ty`. Its length is the least that it has had on the way.
    pub(in crate::legalize) fn resize_buffer(&mut self, buffer: Value, ty: TypeId) -> Operand {
        let mut place = self.buffer_place(buffer);
        if let Type::Buffer(Count::Fixed(size)) = self.source.types.get(ty.pointee()) {
            let length = self.buffer_length(buffer);
            place.length = Some(self.at_most(length, size));
        }
        self.place(place)
    }

    fn at_most(&mut self, value: Value, limit: u32) -> Value {
        match self.b.range(value) {
            range if range.max <= limit.into() => value,
            range if range.min >= limit.into() => self.b.u32(limit),
            _ => self.b.min(value, limit),
        }
    }

    /// The source's `bufferView<ty>(buffer, offset)`, or with a size its `bufferArrayView`.
    pub(in crate::legalize) fn buffer_view(&mut self, args: &[Value], ty: TypeId) -> Operand {
        let (whole, length) = (self.buffer_place(args[0]), self.buffer_length(args[0]));
        let types = &self.b.module.types;
        let (align, (head, stride)) = (types.layout(ty).align, types.head_and_step(ty));
        let is_sized = !types.holds(ty).contains(Holds::RUNTIME_COUNT);
        let least = self.b.u32(head + stride);

        let offset = self.value(args[1]);
        let mut offset = self.b.convert(offset, Scalar::U32);
        if self.is_checked() {
            let last = self.bytes_after(length, least);
            if self.b.range(offset).max > self.b.range(last).min {
                offset = self.b.min(offset, last);
            }
        }
        let steps = match self.b.module.literal(offset) {
            Some(offset) => self.b.u32(offset.as_int() as u32 / align),
            None => self.b.div(offset, align),
        };
        let mut place = whole.step(&mut self.b, steps, align, ty);
        place.length = (!is_sized).then(|| {
            let start = place.position(&mut self.b, 1);
            let room = self.bytes_after(length, start);
            let size = args.get(2).map_or(room, |&size| self.view_size(size, least, room));
            let head = self.b.u32(head);
            let bytes = self.bytes_after(size, head);
            self.b.div(bytes, stride)
        });
        self.place(place)
    }

    fn view_size(&mut self, size: Value, least: Value, room: Value) -> Value {
        let size = self.value(size);
        let size = self.b.convert(size, Scalar::U32);
        if !self.is_checked() {
            return size;
        }
        let size = self.b.max(size, least);
        self.b.min(size, room)
    }
}
