//! What an instruction reads and writes, coarsely: enough to tell whether two may change places.

use bitflags::bitflags;
use xlate_ir::{Access, AddressSpace, Effects, Intrinsic, TypeId};

bitflags! {
    /// The kinds of state that code reads (the low four bits) and writes (the high four).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Footprint: u8 {
        const READS_LOCAL = 1;
        const READS_PRIVATE = 1 << 1;
        /// Workgroup memory, storage buffers and textures.
        const READS_SHARED = 1 << 2;
        /// Which invocations are active, as derivatives and subgroup operations do.
        const READS_CONTROL = 1 << 3;
        const WRITES_LOCAL = 1 << 4;
        const WRITES_PRIVATE = 1 << 5;
        const WRITES_SHARED = 1 << 6;
        const WRITES_CONTROL = 1 << 7;

        const WRITES = 0xf0;
        /// What its caller cannot see a function do, unless it passes a pointer.
        const LOCAL = Self::READS_LOCAL.bits() | Self::WRITES_LOCAL.bits();
        /// What makes it matter whether an expression is evaluated when its value is not needed.
        const OBSERVABLE = Self::WRITES.bits() | Self::READS_CONTROL.bits();
        const DISCARD = Self::WRITES_SHARED.bits() | Self::WRITES_CONTROL.bits();
    }
}

impl Footprint {
    /// Of a load through `pointer`. Memory that nothing writes does not count.
    #[inline]
    pub fn of_load(pointer: TypeId) -> Self {
        let is_in = |space| pointer == pointer.pointee().pointer(space, Access::ReadWrite);
        let (is_local, is_private) = (is_in(AddressSpace::Function), is_in(AddressSpace::Private));
        let can_change = u8::from(pointer.access().can_write());
        Self::from_bits_retain(can_change << (2 - 2 * u8::from(is_local) - u8::from(is_private)))
    }

    #[inline]
    pub fn of_store(pointer: TypeId) -> Self {
        Self::from_bits_retain(Self::of_load(pointer).bits() << 4)
    }

    #[inline]
    pub fn of_intrinsic(intrinsic: Intrinsic) -> Self {
        let (effects, mut footprint) = (intrinsic.effects(), Self::empty());
        footprint.set(Self::READS_SHARED, effects.contains(Effects::READS));
        footprint.set(Self::READS_CONTROL, effects.contains(Effects::CONVERGENT));
        // Two atomic loads of one place keep their order, as writes do.
        let orders = effects.contains(Effects::WRITES) || intrinsic == Intrinsic::AtomicLoad;
        footprint.set(Self::WRITES_SHARED, orders);
        footprint
    }

    /// What it cannot move past: writes of all that it touches, and reads of all that it writes.
    #[inline]
    pub fn conflicts(self) -> Self {
        let (reads, writes) = (self.bits() & 15, self.bits() >> 4);
        Self::from_bits_retain((reads | writes) << 4 | writes)
    }
}
