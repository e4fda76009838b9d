//! Typed 32-bit handles, and the flat arrays that they index.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{DerefMut, Index, IndexMut};

/// A position in an [`Arena`]. Declare one with [`handle!`](crate::handle).
pub trait Handle: Copy {
    /// The handle of the element at `index`.
    fn from_index(index: usize) -> Self;
    /// The position of the element.
    fn index(self) -> usize;
}

/// The bit that is set in every handle, so that none is zero and making one needs no check.
#[doc(hidden)]
pub const MARK: NonZeroU32 = NonZeroU32::new(1 << 31).expect("it is not zero");

/// `index` with the [`MARK`].
#[doc(hidden)]
#[inline(always)]
pub const fn marked(index: usize) -> NonZeroU32 {
    debug_assert!(index < MARK.get() as usize, "input limits keep every arena this small");
    NonZeroU32::new(index as u32 | MARK.get()).expect("the mark is not zero")
}

/// Declares a [`Handle`] type whose `Option` is four bytes too.
#[macro_export]
macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $name {
            /// The handle of the element at `index`.
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self($crate::marked(index))
            }

            /// The position of the element.
            #[inline(always)]
            pub const fn index(self) -> usize {
                (self.0.get() & !$crate::MARK.get()) as usize
            }
        }

        impl $crate::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// Where an [`Arena`] keeps its elements: on the heap, or in a [`Scratch`](crate::Scratch).
pub trait Storage<T>: DerefMut<Target = [T]> {
    /// Appends `item`.
    fn push(&mut self, item: T);
}

impl<T> Storage<T> for Vec<T> {
    #[inline]
    fn push(&mut self, item: T) {
        self.push(item);
    }
}

/// A vector indexed by one kind of handle: the things themselves, or a side table of facts about them.
#[derive(Clone, PartialEq, Eq)]
pub struct Arena<H, T, S = Vec<T>> {
    items: S,
    handle: PhantomData<fn(H) -> T>,
}

impl<H: Handle, T> Arena<H, T> {
    /// An empty arena with room for `capacity` elements.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    /// A side table of `len` copies of `value`.
    #[inline]
    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        vec![value; len].into()
    }

    /// A copy with room for `more` elements.
    #[inline]
    pub(crate) fn clone_with_room(&self, more: usize) -> Self
    where
        T: Copy,
    {
        clone_with_room(&self.items, more).into()
    }
}

impl<H: Handle, T, S: Storage<T>> Arena<H, T, S> {
    #[inline]
    pub(crate) fn stored_in(items: S) -> Self {
        Self { items, handle: PhantomData }
    }

    /// Appends `item`.
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        let handle = self.next_handle();
        self.items.push(item);
        handle
    }

    /// The handle that the next [`push`](Self::push) returns.
    #[inline]
    pub fn next_handle(&self) -> H {
        H::from_index(self.items.len())
    }

    /// The element, unless `handle` is past the end.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Every handle, in order.
    #[inline]
    pub fn handles(&self) -> Run<H> {
        Run::new(0, self.items.len())
    }

    /// Every element with its handle, in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> + ExactSizeIterator {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }

    /// The elements, in order.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.items
    }

    /// The vector underneath, to resize, clear or change in bulk.
    #[inline]
    pub fn as_mut_vec(&mut self) -> &mut S {
        &mut self.items
    }

    /// The elements pushed since [`next_handle`](Self::next_handle) returned `start`.
    #[inline]
    pub fn run_from(&self, start: H) -> Run<H> {
        Run::new(start.index(), self.items.len())
    }
}

/// A copy of `items` with room for `more`.
#[inline]
pub(crate) fn clone_with_room<T: Copy>(items: &[T], more: usize) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len() + more);
    copy.extend_from_slice(items);
    copy
}

impl<H, T> Default for Arena<H, T> {
    #[inline]
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<H, T> From<Vec<T>> for Arena<H, T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        Self { items, handle: PhantomData }
    }
}

impl<H, T> FromIterator<T> for Arena<H, T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<H, T: fmt::Debug> fmt::Debug for Arena<H, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<H: Handle, T, S: Storage<T>> Index<H> for Arena<H, T, S> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T, S: Storage<T>> IndexMut<H> for Arena<H, T, S> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

impl<H: Handle, T, S: Storage<T>> Index<Run<H>> for Arena<H, T, S> {
    type Output = [T];

    #[inline]
    fn index(&self, run: Run<H>) -> &[T] {
        &self.items[run.range()]
    }
}

/// Consecutive handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run<H> {
    start: u32,
    end: u32,
    handle: PhantomData<fn(H) -> H>,
}

impl<H: Handle> Run<H> {
    /// No handles.
    pub const EMPTY: Self = Self::new(0, 0);

    /// The handles of the elements at `start..end`.
    #[inline]
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, handle: PhantomData }
    }

    /// The positions of the elements.
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The number of handles.
    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Whether there is no handle.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The handle `offset` places after the first.
    #[inline]
    pub fn at(self, offset: usize) -> H {
        H::from_index(self.start as usize + offset)
    }

    /// Whether `handle` is one of these.
    #[inline]
    pub fn contains(self, handle: H) -> bool {
        self.range().contains(&handle.index())
    }
}

impl<H: Handle> IntoIterator for Run<H> {
    type Item = H;
    type IntoIter = RunIter<H>;

    #[inline]
    fn into_iter(self) -> RunIter<H> {
        RunIter(self.start..self.end, PhantomData)
    }
}

/// The handles of a [`Run`], in order.
#[derive(Clone, Debug)]
pub struct RunIter<H>(std::ops::Range<u32>, PhantomData<fn(H) -> H>);

impl<H: Handle> Iterator for RunIter<H> {
    type Item = H;

    #[inline]
    fn next(&mut self) -> Option<H> {
        self.0.next().map(|index| H::from_index(index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<H: Handle> DoubleEndedIterator for RunIter<H> {
    #[inline]
    fn next_back(&mut self) -> Option<H> {
        self.0.next_back().map(|index| H::from_index(index as usize))
    }
}

impl<H: Handle> ExactSizeIterator for RunIter<H> {}
