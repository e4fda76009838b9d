//! What an expression comes to.

use std::num::NonZeroU64;

use xlate_ir::{Handle, Span, TypeId, Value};

/// A resolved expression: its form, its type, its place, and a number whose meaning the form gives.
///
/// It is packed into two words, because only a pair is passed and returned in registers. Through
/// memory, each copy would wait for the narrower stores that made it.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    /// The type in the high half and the number in the low.
    content: u64,
    /// From the lowest bit: the form, then the start and the end of the span.
    place: NonZeroU64,
}

const FORM_BITS: u32 = 10;
const OFFSET_BITS: u32 = (u64::BITS - FORM_BITS) / 2;
const _: () = assert!(crate::limits::SOURCE_BYTES < 1 << OFFSET_BITS);

/// What an [`Operand`] is. The values come first, by [`Stage`], and the references last.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// A constant scalar, by its place among the resolver's literals.
    Literal = 1,
    /// Any other constant.
    Constant,
    Override,
    /// Any other value, pointers included.
    Runtime,
    Type,
    /// By its symbol.
    Enumerant,
    /// What a function without a result gives.
    Nothing,
    /// The memory behind a pointer.
    Reference,
    /// The same for a component of a vector, which has no address in WGSL.
    Component,
    /// Several components of the vector behind a pointer. The low byte has two bits for each.
    Swizzle = 1 << 8,
}

/// When a value becomes known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Const,
    Override,
    Runtime,
}

impl Stage {
    /// The stage of an operation on `operands`.
    #[inline(always)]
    pub fn of(operands: &[Operand]) -> Self {
        Self::of_form(operands.iter().fold(0, |latest, operand| latest.max(operand.form())))
    }

    #[inline(always)]
    fn of_form(form: u64) -> Self {
        match form {
            _ if form >= Form::Runtime as u64 => Self::Runtime,
            _ if form == Form::Override as u64 => Self::Override,
            _ => Self::Const,
        }
    }
}

impl Operand {
    pub const NOTHING: Self = Self::pack(Form::Nothing as u64, 0, TypeId::VOID, Span::NONE);

    #[inline(always)]
    const fn pack(form: u64, number: u32, ty: TypeId, span: Span) -> Self {
        let place = form | ((span.end as u64) << OFFSET_BITS | span.start as u64) << FORM_BITS;
        let place = NonZeroU64::new(place).expect("no form is zero");
        Self { content: (ty.bits() as u64) << 32 | number as u64, place }
    }

    /// One whose number is a value: of a reference, its pointer.
    #[inline(always)]
    pub fn new(form: Form, value: impl Into<Value>, ty: TypeId, span: Span) -> Self {
        Self::pack(form as u64, value.into().to_bits(), ty, span)
    }

    /// One whose number is the position of `handle`.
    #[inline(always)]
    pub fn indexed(form: Form, handle: impl Handle, ty: TypeId, span: Span) -> Self {
        Self::pack(form as u64, handle.index() as u32, ty, span)
    }

    #[inline(always)]
    pub fn of_type(ty: TypeId, span: Span) -> Self {
        Self::pack(Form::Type as u64, 0, ty, span)
    }

    /// A reference to the components in `pattern` of the vector behind `pointer`.
    #[inline(always)]
    pub fn of_swizzle(pointer: Value, pattern: [u8; 4], ty: TypeId, span: Span) -> Self {
        let pattern = pattern.iter().rfold(0, |bits, &index| bits << 2 | u64::from(index));
        Self::pack(Form::Swizzle as u64 | pattern, pointer.to_bits(), ty, span)
    }

    /// The same thing, written at `span`.
    #[inline(always)]
    pub fn at(self, span: Span) -> Self {
        Self::pack(self.form(), self.content as u32, self.ty(), span)
    }

    #[inline(always)]
    fn form(self) -> u64 {
        self.place.get() % (1 << FORM_BITS)
    }

    /// A pointer type for a reference, and the type itself for [`Form::Type`].
    #[inline(always)]
    pub fn ty(self) -> TypeId {
        TypeId::from_bits((self.content >> 32) as u32)
    }

    #[inline(always)]
    pub fn span(self) -> Span {
        let offsets = self.place.get() >> FORM_BITS;
        Span::new((offsets % (1 << OFFSET_BITS)) as u32, (offsets >> OFFSET_BITS) as u32)
    }

    /// Whether it has `form`, which is not [`Form::Swizzle`].
    #[inline(always)]
    pub fn is(self, form: Form) -> bool {
        self.form() == form as u64
    }

    /// What it was [`indexed`](Self::indexed) by, if it has `form`.
    #[inline(always)]
    pub fn handle<H: Handle>(self, form: Form) -> Option<H> {
        self.is(form).then(|| H::from_index(self.content as u32 as usize))
    }

    /// Its value, or the pointer of a reference. It must not be a literal.
    #[inline(always)]
    pub fn value(self) -> Value {
        debug_assert!(self.is_reference() || self.is_value() && !self.is(Form::Literal));
        Value::from_bits(self.content as u32)
    }

    /// The components that a swizzle of a reference picks.
    #[inline(always)]
    pub fn pattern(self) -> Option<[u8; 4]> {
        let bits = self.form().checked_sub(Form::Swizzle as u64)? as u8;
        Some([0, 2, 4, 6].map(|shift| bits >> shift & 3))
    }

    #[inline(always)]
    pub fn stage(self) -> Stage {
        Stage::of_form(self.form())
    }

    #[inline(always)]
    pub fn is_value(self) -> bool {
        self.form() <= Form::Runtime as u64
    }

    #[inline(always)]
    pub fn is_reference(self) -> bool {
        self.form() >= Form::Reference as u64
    }
}
