//! A fixed set of words, in a hash table that is built at compile time.

use super::Key;

const SLOTS: usize = 2048;
const FILTER_CELLS: usize = 128;

/// The keys of some words, each with its position among them.
pub struct Vocabulary {
    /// A Bloom filter, which turns away nearly all of an author's names and stays in the cache.
    filter: [u64; FILTER_CELLS],
    /// One more than a position.
    slots: [u32; SLOTS],
    keys: [Key; SLOTS / 2],
    len: usize,
}

impl Vocabulary {
    /// No words.
    pub const EMPTY: Self = Self { filter: [0; _], slots: [0; _], keys: [Key::NONE; _], len: 0 };

    /// Adds the word that has `key`, unless it is there.
    pub const fn push(&mut self, key: Key) {
        if self.find(key.with_tag(0)).is_some() {
            return;
        }
        let (cell, bits) = filter_bits(key.with_tag(0));
        self.filter[cell] |= bits;
        self.keys[self.len] = key;
        self.len += 1;
        key.place(&mut self.slots, self.len);
    }

    /// Whether [`find`](Self::find) may give anything. This is much quicker.
    #[inline(always)]
    pub fn may_have(&self, key: Key) -> bool {
        let (cell, bits) = filter_bits(key);
        self.filter[cell] & bits == bits
    }

    /// The position and the tag of the word that has `key`.
    #[inline]
    pub const fn find(&self, key: Key) -> Option<(usize, u8)> {
        // `Key::probe` takes a closure, which `push` could not call at compile time.
        let mut slot = key.slot(SLOTS);
        while let Some(position) = (self.slots[slot] as usize).checked_sub(1) {
            if self.keys[position].is(key) {
                return Some((position, self.keys[position].tag()));
            }
            slot = (slot + 1) % SLOTS;
        }
        None
    }
}

#[inline(always)]
const fn filter_bits(key: Key) -> (usize, u64) {
    let hash = key.hash();
    ((hash >> 25) as usize % FILTER_CELLS, 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}
