//! A spelling as two machine words, which are quick to hash and to compare.

/// The bytes that a [`Key`] is made from at once.
pub(super) const HEAD: usize = 16;

/// A spelling shorter than [`HEAD`], padded with zeros, or else the hash of a longer one. The last byte
/// is free for a tag.
#[derive(Clone, Copy)]
pub(super) struct Key(u64, u64);

const TAG_SHIFT: u32 = u64::BITS - u8::BITS;
/// No UTF-8 has these bytes.
const NOT_TEXT: u64 = (1 << TAG_SHIFT) - 1;

impl Key {
    /// The key of nothing.
    pub const NONE: Self = Self(0, NOT_TEXT - 1);

    pub const fn of(text: &str) -> Self {
        Self::new(text.as_bytes(), text.len())
    }

    /// The key of the first `length` bytes of `text`.
    #[inline(always)]
    pub const fn new(text: &[u8], length: usize) -> Self {
        let head = head_of(text);
        if length < HEAD {
            return Self::short(&head, length);
        }
        let (mut hash, mut end) = (Self::whole(&head).hash() ^ length as u64, length);
        // From the end back, so that every part is whole.
        while end > HEAD {
            end -= HEAD;
            let Self(low, high) = Self::whole(&head_of(text.split_at(end).1));
            hash = Self(low ^ hash.rotate_left(32), high).hash();
        }
        Self(hash, NOT_TEXT)
    }

    /// The same for a `length` below [`HEAD`].
    #[inline(always)]
    pub const fn short(head: &[u8; HEAD], length: usize) -> Self {
        static MASKS: [Key; HEAD] = {
            let (mut masks, mut length) = ([Key::NONE; HEAD], 0);
            while length < HEAD {
                masks[length] = Key::whole(&((1u128 << (8 * length)) - 1).to_le_bytes());
                length += 1;
            }
            masks
        };
        let bytes = Self::whole(head);
        Self(bytes.0 & MASKS[length].0, bytes.1 & MASKS[length].1)
    }

    #[inline(always)]
    const fn whole(head: &[u8; HEAD]) -> Self {
        let [low, high] = head.as_chunks().0 else { unreachable!() };
        Self(u64::from_le_bytes(*low), u64::from_le_bytes(*high))
    }

    #[inline(always)]
    pub const fn with_tag(self, tag: u8) -> Self {
        Self(self.0, self.1 & NOT_TEXT | (tag as u64) << TAG_SHIFT)
    }

    #[inline(always)]
    pub const fn tag(self) -> u8 {
        (self.1 >> TAG_SHIFT) as u8
    }

    /// Whether the keys are equal apart from their tags.
    #[inline(always)]
    pub const fn is(self, other: Self) -> bool {
        (self.0 ^ other.0) | (self.1 ^ other.1) << u8::BITS == 0
    }

    /// Whether it is a short spelling in ASCII.
    #[inline(always)]
    pub const fn is_ascii(self) -> bool {
        (self.0 | self.1) & u64::from_le_bytes([0x80; 8]) == 0
    }

    /// Each bit of the key reaches the top bits of this. The factor is 2^64 over the golden ratio.
    #[inline(always)]
    const fn hash(self) -> u64 {
        const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
        (self.0 ^ self.1.wrapping_mul(FACTOR).rotate_left(32)).wrapping_mul(FACTOR)
    }

    /// Where to start looking for a key without a tag in a table of `slots`, a power of two.
    #[inline(always)]
    pub const fn slot(self, slots: usize) -> usize {
        self.hash().wrapping_shr(slots.trailing_zeros().wrapping_neg()) as usize
    }

    /// Its slot in a table with open addressing: the first that is zero or whose content `is_same`.
    #[inline(always)]
    pub fn probe(self, slots: &[u32], is_same: impl Fn(usize) -> bool) -> usize {
        let mut slot = self.slot(slots.len());
        while slots[slot] != 0 && !is_same(slots[slot] as usize) {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slot
    }
}

/// Puts the position of each of `keys` but the first in a table where [`Key::probe`] finds it.
pub(super) const fn place_all(slots: &mut [u32], keys: &[Key]) {
    let mut index = 1;
    while index < keys.len() {
        let mut slot = keys[index].with_tag(0).slot(slots.len());
        while slots[slot] != 0 {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slots[slot] = index as u32;
        index += 1;
    }
}

/// The first bytes of `text`, padded with zeros.
#[inline(always)]
pub(super) const fn head_of(text: &[u8]) -> [u8; HEAD] {
    #[cold]
    const fn padded(text: &[u8]) -> [u8; HEAD] {
        let mut head = [0; HEAD];
        head.split_at_mut(text.len()).0.copy_from_slice(text);
        head
    }
    if let Some(head) = text.first_chunk() { *head } else { padded(text) }
}
