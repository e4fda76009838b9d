//! Loads, stores and atomics in each state space.
//!
//! Shared and local memory are arrays of words, and their addresses are byte offsets. A generic pointer to
//! either is that offset under a tag in its top bits; any other generic pointer is a global address.

use xlate_ir::{AddressSpace, Count, GlobalId, Intrinsic, Op, Scalar, Type, TypeId};

use super::instructions::Update;
use super::windows::Windows;
use crate::Target;
use crate::build::{Builder, U32, U64, Val, Vals};

/// The memory of one kernel.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub shared: GlobalId,
    pub local: GlobalId,
    /// The block of parameters, and its member that 32-bit global addresses count from.
    address_base: Option<(GlobalId, u32)>,
    has_narrow_access: bool,
}

/// An address, and the windows that it can be in. With one window it is an address in that space.
#[derive(Clone, Copy)]
pub(super) struct Pointer<'a> {
    pub windows: Windows,
    pub address: Val<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Access {
    /// Gives a bundle of words, or one whose low bytes count.
    Load { bytes: u32, atomic: bool },
    /// Takes the same.
    Store { bytes: u32, atomic: bool },
    /// Takes the operands of the update, and gives the old value.
    Update(Update),
}

impl Access {
    fn result(self, b: &Builder) -> TypeId {
        match self {
            Self::Load { bytes, .. } => b.bundle_type(bytes.div_ceil(4) as usize),
            Self::Store { .. } => TypeId::VOID,
            Self::Update(update) => update.ty.storage(),
        }
    }

    fn name(self) -> String {
        match self {
            Self::Load { bytes, .. } => format!("load_b{}", 8 * bytes),
            Self::Store { bytes, .. } => format!("store_b{}", 8 * bytes),
            Self::Update(update) => format!("atomic_{}", update.operation),
        }
    }
}

impl Memory {
    /// Declares shared and local memory. Without `shared_bytes`, the launch sizes the first.
    pub fn new(
        b: &Builder,
        target: &Target,
        shared_bytes: Option<u32>,
        local_bytes: u32,
        address_base: Option<(GlobalId, u32)>,
    ) -> Self {
        let words = |name, bytes: Option<u32>, space| {
            let count =
                bytes.map_or(Count::Runtime, |bytes| Count::Fixed(bytes.div_ceil(4).max(1)));
            let ty = b.module().types.intern(Type::Array(U32, count));
            b.global(name, ty, space)
        };
        Self {
            shared: words("shared_memory", shared_bytes, AddressSpace::Workgroup),
            local: words("local_memory", Some(local_bytes), AddressSpace::Private),
            address_base,
            has_narrow_access: target.narrow_memory,
        }
    }

    /// The type of an address.
    pub fn address_type(self) -> TypeId {
        if self.address_base.is_some() { U32 } else { U64 }
    }

    /// The tag of shared or local memory, and how far up it lies.
    fn tag(self, window: Windows) -> (u64, u32) {
        let is_local = u64::from(window == Windows::LOCAL);
        if self.address_base.is_some() {
            (0xfe + is_local, 24)
        } else {
            (0x7f00_0001 + is_local, 32)
        }
    }

    /// The generic pointer for an address in `window`.
    pub fn to_generic<'a>(self, window: Windows, address: Val<'a>) -> Val<'a> {
        let (tag, shift) = if window == Windows::GLOBAL { (0, 0) } else { self.tag(window) };
        address.convert(self.address_type()) + (tag << shift)
    }

    /// The address in `window` for a generic pointer into it.
    pub fn to_window<'a>(self, window: Windows, generic: Val<'a>) -> Val<'a> {
        if window == Windows::GLOBAL {
            generic
        } else {
            generic.convert(U32).extend(self.tag(window).1, false)
        }
    }

    /// Whether a generic pointer is in `window`.
    pub fn is_in<'a>(self, window: Windows, generic: Val<'a>) -> Val<'a> {
        if window == Windows::GLOBAL {
            return !(self.is_in(Windows::SHARED, generic) | self.is_in(Windows::LOCAL, generic));
        }
        let (tag, shift) = self.tag(window);
        (generic >> shift).equals(tag)
    }

    pub fn access<'a>(
        self,
        access: Access,
        pointer: Pointer<'a>,
        operands: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let (b, Pointer { windows, address }) = (pointer.address.b, pointer);
        let is_short = match access {
            Access::Load { .. } => true,
            Access::Store { bytes, .. } => bytes >= 4,
            Access::Update(update) => update.native().is_some(),
        };
        if is_short && windows.is_single() {
            return self.in_window(access, windows, address, operands);
        }
        let names = ["address", "value", "other"];
        let args: Vec<_> =
            names.into_iter().zip([address].into_iter().chain(operands.iter().copied())).collect();
        let key = format!(
            "{}/{access:?}{windows:?}{}{}",
            access.name(),
            address.bits(),
            self.shared.index()
        );
        let result = b.helper(key, &args, access.result(b), move |b, args| {
            self.dispatch(b, access, windows, args)
        });
        Some(result).filter(|result| result.ty != TypeId::VOID)
    }

    fn dispatch<'a>(
        self,
        b: &'a Builder,
        access: Access,
        windows: Windows,
        args: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let (address, operands) = (args[0], &args[1..]);
        if windows.is_single() {
            return self.in_window(access, windows, address, operands);
        }
        // The global window, which has no tag, comes first and is what remains.
        let mut each = windows.iter();
        let fallback = each.next()?;
        for window in each {
            b.when(self.is_in(window, address), || {
                let value =
                    self.in_window(access, window, self.to_window(window, address), operands);
                b.push(Op::Return { value: value.map(|it| it.value) }, TypeId::VOID);
            });
        }
        self.in_window(access, fallback, self.to_window(fallback, address), operands)
    }

    fn in_window<'a>(
        self,
        access: Access,
        window: Windows,
        address: Val<'a>,
        operands: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let b = address.b;
        let address = match self.address_base {
            _ if window != Windows::GLOBAL => address.convert(U32),
            Some((block, member)) => b.wrap(block).part(member).load() + address.convert(U64),
            None => address.convert(U64),
        };
        let place = Place { memory: self, window, address };
        match access {
            Access::Load { bytes, atomic } => {
                return Some(place.load(bytes, atomic && window != Windows::LOCAL));
            }
            Access::Store { bytes, atomic } => {
                place.store(bytes, atomic && window != Windows::LOCAL, operands[0])
            }
            Access::Update(update) => return Some(place.update(update, operands)),
        }
        None
    }
}

/// An address in one window: a `u64` in global memory, and else a `u32`.
#[derive(Clone, Copy)]
struct Place<'a> {
    memory: Memory,
    window: Windows,
    address: Val<'a>,
}

impl<'a> Place<'a> {
    fn is_global(self) -> bool {
        self.window == Windows::GLOBAL
    }

    /// A pointer to the `ty` here. Outside global memory that is a word.
    fn pointer(self, ty: TypeId) -> Val<'a> {
        let b = self.address.b;
        match self.window {
            Windows::GLOBAL => b.at_address(self.address, ty),
            Windows::SHARED => b.wrap(self.memory.shared).at(self.address >> 2),
            _ => b.wrap(self.memory.local).at(self.address >> 2),
        }
    }

    fn atomic(self, ty: TypeId) -> Val<'a> {
        let b = self.address.b;
        if self.is_global() {
            self.pointer(b.atomic_type(ty))
        } else {
            b.as_atomic(self.pointer(ty))
        }
    }

    fn word(self, index: u32) -> Self {
        Self { address: self.address + 4 * index, ..self }
    }

    /// The word around a narrower value, and how many bits up in it the value lies.
    fn enclosing(self) -> (Self, Val<'a>) {
        (Self { address: self.address & !3u64, ..self }, (self.address.convert(U32) & 3) << 3)
    }

    fn narrow_type(self, bytes: u32, atomic: bool) -> Option<TypeId> {
        let native = self.is_global() && self.memory.has_narrow_access && !atomic;
        native.then_some(TypeId::of(if bytes == 1 { Scalar::U8 } else { Scalar::U16 }))
    }

    fn load(self, bytes: u32, atomic: bool) -> Val<'a> {
        let b = self.address.b;
        match (bytes, self.narrow_type(bytes, atomic)) {
            (1 | 2, Some(ty)) => self.pointer(ty).load().convert(U32),
            (1 | 2, None) => {
                let (word, shift) = self.enclosing();
                word.load(4, atomic) >> shift
            }
            (4, _) if atomic => self.atomic(U32).apply(Intrinsic::AtomicLoad),
            _ if bytes == 4 || (self.is_global() && !atomic) => {
                self.pointer(b.bundle_type(bytes as usize / 4)).load()
            }
            _ => b.bundle(
                &(0..bytes / 4).map(|index| self.word(index).load(4, atomic)).collect::<Vals<'a>>(),
            ),
        }
    }

    fn store(self, bytes: u32, atomic: bool, value: Val<'a>) {
        match (bytes, self.narrow_type(bytes, atomic)) {
            (1 | 2, Some(ty)) => self.pointer(ty).store(value.convert(ty)),
            (1 | 2, None) => _ = self.replace(8 * bytes, |_| value),
            (4, _) if atomic => {
                _ = value.b.intrinsic(Intrinsic::AtomicStore, &[self.atomic(U32), value])
            }
            _ if bytes == 4 || (self.is_global() && !atomic) => self.pointer(value.ty).store(value),
            _ => (0..)
                .zip(value.parts())
                .for_each(|(index, word)| self.word(index).store(4, atomic, word)),
        }
    }

    fn update(self, update: Update, operands: &[Val<'a>]) -> Val<'a> {
        match update.native().filter(|_| self.window != Windows::LOCAL) {
            Some(intrinsic) => {
                self.address.b.intrinsic(intrinsic, &[self.atomic(operands[0].ty), operands[0]])
            }
            None => {
                self.replace(update.ty.width(), |old| update.apply(old, operands, self.is_global()))
            }
        }
    }

    /// Replaces the value of `bits` bits here, without disturbing other threads, and gives the old one.
    fn replace(self, bits: u32, new: impl FnOnce(Val<'a>) -> Val<'a>) -> Val<'a> {
        let b = self.address.b;
        if bits < 32 {
            let (word, shift) = self.enclosing();
            let mask = b.u32((1 << bits) - 1) << shift;
            return word.replace_whole(U32, |old| {
                old & !mask | new(old.field(shift, bits, false)) << shift & mask
            }) >> shift;
        }
        self.replace_whole(if bits == 64 { U64 } else { U32 }, new)
    }

    fn replace_whole(self, ty: TypeId, new: impl FnOnce(Val<'a>) -> Val<'a>) -> Val<'a> {
        let b = self.address.b;
        if self.window == Windows::LOCAL {
            let old = self.pointer(ty).load();
            self.pointer(ty).store(new(old));
            return old;
        }
        // A wrong first guess costs one more pass, so zero will do where 64 bits cannot be loaded at once.
        let seen = b.variable_of("seen", if ty == U32 { self.load(4, true) } else { b.zero(ty) });
        b.repeat_until(|| {
            let old = seen.load();
            let outcome = b
                .intrinsic(Intrinsic::AtomicCompareExchangeWeak, &[self.atomic(ty), old, new(old)]);
            seen.store(outcome.part(0));
            outcome.part(1)
        });
        seen.load()
    }
}
