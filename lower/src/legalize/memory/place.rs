//! Pointers into untyped memory, kept as arithmetic so that constant offsets fold.

use xlate_ir::{GlobalId, Holds, Op, Scalar, TypeId, Value, handle};

use super::{Cells, Form};
use crate::legalize::build::{Builder, Values};
use crate::legalize::{Legalizer, Operand};

handle! {
    /// A [`Place`].
    pub struct PlaceId;
}

/// A `ty` that lies `index * scale + offset` bytes into `buffer`.
#[derive(Clone, Copy)]
pub struct Place {
    pub buffer: GlobalId,
    /// Which of its buffers, as a `u32`, if that is a binding array.
    pub element: Option<Value>,
    pub ty: TypeId,
    /// A `u32`.
    pub index: Option<Value>,
    pub scale: u32,
    pub offset: u32,
    /// The elements of the runtime-sized array that `ty` is or ends in, or the bytes of a buffer type.
    /// Without it, that reaches to the end of `buffer`.
    pub length: Option<Value>,
}

/// What a callee knows of a place that it is given. The rest comes as parameters.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct PlaceShape {
    pub buffer: GlobalId,
    ty: TypeId,
    /// The bytes that one step of the first parameter stands for; none if the place starts the buffer.
    unit: Option<u32>,
    has_length: bool,
    has_element: bool,
}

impl PlaceShape {
    /// The suffixes of the parameters' names.
    pub fn params(self) -> [Option<&'static str>; 3] {
        let position = |unit| match unit {
            16 => "_row",
            4 => "_word",
            1 => "_offset",
            _ => "_position",
        };
        [
            self.unit.map(position),
            self.has_length.then_some("_length"),
            self.has_element.then_some("_index"),
        ]
    }
}

impl Place {
    pub fn whole(buffer: GlobalId, ty: TypeId) -> Self {
        Self { buffer, element: None, ty, index: None, scale: 0, offset: 0, length: None }
    }

    /// The `ty` that is `bytes` further on. Only unchecked code can make that wrap.
    pub fn at(self, bytes: u32, ty: TypeId) -> Self {
        Self { ty, offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// The `ty` that is `index * stride` bytes further on.
    pub fn step(self, b: &mut Builder, index: Value, stride: u32, ty: TypeId) -> Self {
        if let Some(index) = b.module.literal(index) {
            return self.at((index.as_int() as u32).wrapping_mul(stride), ty);
        }
        let (index, scale) = (b.convert(index, Scalar::U32), gcd(self.scale, stride));
        let outer = self.index.map(|outer| linear(b, outer, self.scale / scale, 0));
        let inner = linear(b, index, stride / scale, 0);
        let index = Some(outer.map_or(inner, |outer| b.add(outer, inner)));
        Self { ty, index, scale, ..self }
    }

    /// Its distance from the start of the buffer, in whole `unit`s of bytes.
    pub fn position(self, b: &mut Builder, unit: u32) -> Value {
        match self.index {
            None => b.u32(self.offset / unit),
            Some(index) if self.scale.is_multiple_of(unit) => {
                linear(b, index, self.scale / unit, self.offset / unit)
            }
            Some(index) => {
                let common = gcd(self.scale, unit);
                let finer = linear(b, index, self.scale / common, self.offset / common);
                b.div(finer, unit / common)
            }
        }
    }

    /// Which of the `lanes` in one `unit` of bytes it starts.
    pub fn lane(self, b: &mut Builder, unit: u32, lanes: u32) -> Value {
        if self.scale.is_multiple_of(unit) {
            return b.u32(self.offset % unit / (unit / lanes));
        }
        let position = self.position(b, unit / lanes);
        b.rem(position, lanes)
    }
}

/// `value * factor + addend`, without the steps that change nothing.
fn linear(b: &mut Builder, value: Value, factor: u32, addend: u32) -> Value {
    let product = if factor == 1 { value } else { b.mul(value, factor) };
    if addend == 0 { product } else { b.add(product, addend) }
}

fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl Legalizer<'_> {
    pub(super) fn place(&mut self, place: Place) -> Operand {
        Operand::Place(self.memory.places.push(place))
    }

    /// What `buffer` is made of, and the type that the source gave it.
    pub(super) fn cells(&self, buffer: GlobalId) -> (Cells, TypeId) {
        match self.memory.form(buffer) {
            Form::Untyped(cells, ty) => (cells, self.b.module.types.resource(ty)),
            _ => unreachable!("only untyped memory has places"),
        }
    }

    /// A pointer to the whole buffer that `place` is in.
    #[inline]
    pub(super) fn buffer_of(&mut self, place: Place) -> Value {
        let global = self.global(place.buffer);
        place.element.map_or(global, |element| self.b.index(global, element))
    }

    /// A real pointer to a scalar, a vector or an atomic among [`Cells::Bytes`].
    pub(in crate::legalize) fn view(&mut self, place: PlaceId) -> Value {
        let place = self.memory.places[place];
        let (buffer, offset) = (self.buffer_of(place), place.position(&mut self.b, 1));
        self.b.push_known(Op::View { buffer, offset }, self.b.ty(buffer).with_pointee(place.ty))
    }

    /// Adds to `args` what a callee needs, beyond the shape, to find `place`.
    pub(in crate::legalize) fn pass_place(
        &mut self,
        place: PlaceId,
        args: &mut Values,
    ) -> PlaceShape {
        let (place, types) = (self.memory.places[place], &self.b.module.types);
        let (cells, whole) = self.cells(place.buffer);
        let cell = match cells {
            Cells::Bytes => 1,
            Cells::Words | Cells::AtomicWords => 4,
            Cells::Rows => 16,
        };
        let holds = types.holds(place.ty);
        let is_whole = place.ty == whole || holds.contains(Holds::BUFFER);
        let unit = (!is_whole).then(|| types.layout(place.ty).align.min(cell));
        let length =
            place.length.filter(|_| holds.intersects(Holds::RUNTIME_COUNT | Holds::BUFFER));
        args.extend(unit.map(|unit| place.position(&mut self.b, unit)));
        args.extend(length.into_iter().chain(place.element));
        PlaceShape {
            buffer: place.buffer,
            ty: place.ty,
            unit,
            has_length: length.is_some(),
            has_element: place.element.is_some(),
        }
    }

    /// The place that [`pass_place`](Self::pass_place) took apart.
    pub(in crate::legalize) fn receive_place(
        &mut self,
        shape: PlaceShape,
        mut param: impl FnMut() -> Value,
    ) -> Operand {
        let (index, length) = (shape.unit.map(|_| param()), shape.has_length.then(&mut param));
        let (element, scale) = (shape.has_element.then(&mut param), shape.unit.unwrap_or(0));
        self.place(Place { element, index, scale, length, ..Place::whole(shape.buffer, shape.ty) })
    }
}
