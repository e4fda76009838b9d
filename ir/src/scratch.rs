//! One block of memory for the many small tables that a stage needs while it runs.
//!
//! Asking the heap for each takes a twentieth of a translation. What does not fit the block goes to the
//! heap after all, so that a large shader's tables can grow in place. Nothing is freed until the stage
//! ends, so dropping a table takes no code.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::{Cell, RefCell, UnsafeCell};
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
type Unit = u128;

/// Memory that is handed out from one end, and freed all at once.
pub struct Scratch {
    block: Box<[UnsafeCell<MaybeUninit<Unit>>]>,
    /// The units that have been handed out.
    used: Cell<usize>,
    /// What has gone to the heap: a few dozen tables at most.
    spilled: RefCell<Vec<(NonNull<u8>, Layout)>>,
}

impl Scratch {
    /// Room for about this many `bytes`. Far more than a block holds get none: it would only add to the peak.
    #[inline(never)]
    pub fn new(bytes: usize) -> Self {
        let bytes = if bytes > 4 * MOST_BYTES { 0 } else { bytes.min(MOST_BYTES) };
        let units = bytes / size_of::<Unit>();
        let block = (0..units).map(|_| UnsafeCell::new(MaybeUninit::uninit())).collect();
        Self { block, used: Cell::new(0), spilled: RefCell::default() }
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
        items.spare_capacity_mut()[..len].fill(MaybeUninit::new(value));
        // SAFETY: that many elements have just been written.
        unsafe { items.set_len(len) };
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

    #[inline(never)]
    fn take(&self, layout: Layout) -> NonNull<u8> {
        let start = self.used.get();
        let end = start + layout.size().div_ceil(size_of::<Unit>());
        match self.block.get(start..end) {
            Some(units) if layout.align() <= align_of::<Unit>() => {
                self.used.set(end);
                NonNull::from_ref(units).cast()
            }
            _ => self.spill(layout),
        }
    }

    #[cold]
    fn spill(&self, layout: Layout) -> NonNull<u8> {
        let memory = Global.allocate(layout).unwrap_or_else(|_| handle_alloc_error(layout)).cast();
        self.spilled.borrow_mut().push((memory, layout));
        memory
    }
}

impl Drop for Scratch {
    #[inline(never)]
    fn drop(&mut self) {
        for &(memory, layout) in self.spilled.get_mut().iter() {
            // SAFETY: `Global` gave it for this layout, and nothing borrows it now.
            unsafe { Global.deallocate(memory, layout) }
        }
    }
}

// SAFETY: all memory is handed out once, and stays in place while the `Scratch` is borrowed, unless it grows.
unsafe impl Allocator for &Scratch {
    #[inline(always)]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        Ok(NonNull::slice_from_raw_parts(self.take(layout), layout.size()))
    }

    #[inline(always)]
    unsafe fn deallocate(&self, _: NonNull<u8>, _: Layout) {}

    #[inline(never)]
    unsafe fn grow(
        &self,
        memory: NonNull<u8>,
        old: Layout,
        new: Layout,
    ) -> Result<NonNull<[u8]>, AllocError> {
        let mut spilled = self.spilled.borrow_mut();
        if let Some(entry) = spilled.iter_mut().find(|entry| **entry == (memory, old)) {
            // SAFETY: `Global` gave it for the old layout, and the caller vouches for the new.
            let larger = unsafe { Global.grow(memory, old, new) }?;
            *entry = (larger.cast(), new);
            return Ok(larger);
        }
        drop(spilled);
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
