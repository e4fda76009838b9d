//! One block of memory for the many small tables that a stage needs while it runs.
//!
//! Asking the heap for each takes a twentieth of a translation. What does not fit the block goes to the
//! heap after all, so that a large shader's tables can grow and be freed as usual.

use std::alloc::Layout;
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, Allocator, Global};

use crate::{Arena, Handle, Storage};

/// A vector in a [`Scratch`].
pub type ScratchVec<'s, T> = allocator_api2::vec::Vec<T, &'s Scratch>;
/// An [`Arena`] in a [`Scratch`].
pub type ScratchArena<'s, H, T> = Arena<H, T, ScratchVec<'s, T>>;

/// Less than the size at which common heaps go to the operating system.
const MOST_BYTES: usize = 96 << 10;

/// What the block is made of. Whatever needs a greater alignment goes to the heap.
type Unit = u64;

/// Memory that is handed out from one end, and freed all at once.
pub struct Scratch {
    block: Box<[UnsafeCell<MaybeUninit<Unit>>]>,
    /// The units that have been handed out.
    used: Cell<usize>,
}

impl Scratch {
    /// Room for about this many `bytes`. Far more than a block holds get none: it would only add to the peak.
    #[inline]
    pub fn new(bytes: usize) -> Self {
        let bytes = if bytes > 4 * MOST_BYTES { 0 } else { bytes.min(MOST_BYTES) };
        let units = bytes / size_of::<Unit>();
        let block = (0..units).map(|_| UnsafeCell::new(MaybeUninit::uninit())).collect();
        Self { block, used: Cell::new(0) }
    }

    /// An empty vector with room for `capacity` elements.
    #[inline]
    pub fn vec<T>(&self, capacity: usize) -> ScratchVec<'_, T> {
        ScratchVec::with_capacity_in(capacity, self)
    }

    /// A vector of `len` copies of `value`.
    #[inline]
    pub fn filled<T: Copy>(&self, len: usize, value: T) -> ScratchVec<'_, T> {
        let mut items = self.vec(len);
        items.resize(len, value);
        items
    }

    /// A copy of `items` with room for `more`.
    #[inline]
    pub fn copy<T: Copy>(&self, items: &[T], more: usize) -> ScratchVec<'_, T> {
        let mut copy = self.vec(items.len() + more);
        copy.spare_capacity_mut()[..items.len()].write_copy_of_slice(items);
        // SAFETY: that many elements have just been written.
        unsafe { copy.set_len(items.len()) };
        copy
    }

    /// An empty arena with room for `capacity` elements.
    #[inline]
    pub fn arena<H: Handle, T>(&self, capacity: usize) -> ScratchArena<'_, H, T> {
        Arena::stored_in(self.vec(capacity))
    }

    /// A side table of `len` copies of `value`.
    #[inline]
    pub fn table<H: Handle, T: Copy>(&self, len: usize, value: T) -> ScratchArena<'_, H, T> {
        Arena::stored_in(self.filled(len, value))
    }

    #[inline(always)]
    fn holds(&self, memory: NonNull<u8>) -> bool {
        self.block.as_ptr_range().contains(&memory.as_ptr().cast_const().cast())
    }
}

// SAFETY: each unit of the block is handed out once, and stays in place while the `Scratch` is borrowed.
// All other memory is `Global`'s, and goes back to it.
unsafe impl Allocator for &Scratch {
    #[inline(never)]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let start = self.used.get();
        let end = start + layout.size().div_ceil(size_of::<Unit>());
        match self.block.get(start..end) {
            Some(units @ [_, ..]) if layout.align() <= align_of::<Unit>() => {
                self.used.set(end);
                Ok(NonNull::slice_from_raw_parts(NonNull::from_ref(units).cast(), layout.size()))
            }
            _ => Global.allocate(layout),
        }
    }

    #[inline(never)]
    unsafe fn deallocate(&self, memory: NonNull<u8>, layout: Layout) {
        if !self.holds(memory) {
            // SAFETY: `allocate` had it from `Global`, for this layout.
            unsafe { Global.deallocate(memory, layout) }
        }
    }

    #[inline(never)]
    unsafe fn grow(
        &self,
        memory: NonNull<u8>,
        old: Layout,
        new: Layout,
    ) -> Result<NonNull<[u8]>, AllocError> {
        if !self.holds(memory) {
            // SAFETY: as for `deallocate`.
            return unsafe { Global.grow(memory, old, new) };
        }
        let larger = self.allocate(new)?;
        // SAFETY: the caller vouches for the old bytes, and the new memory is at least as large.
        unsafe { memory.copy_to_nonoverlapping(larger.cast(), old.size()) };
        Ok(larger)
    }
}

impl<T> Storage<T> for ScratchVec<'_, T> {
    #[inline]
    fn push(&mut self, item: T) {
        self.push(item);
    }
}
