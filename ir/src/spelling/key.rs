//! A spelling as two machine words, which are quick to hash and to compare.

/// A spelling shorter than [`Key::BYTES`], padded with zeros, or else the hash of a longer one. The last
/// byte is free for a tag.
#[derive(Clone, Copy, Debug)]
pub struct Key(u64, u64);

const TAG_SHIFT: u32 = u64::BITS - u8::BITS;
const TOP_BITS: u64 = u64::from_le_bytes([0x80; 8]);
/// Marks a hash. No spelling goes on after a zero byte.
const HASHED: u64 = 1 << u8::BITS;

impl Key {
    /// The bytes that a key is made from at once.
    pub const BYTES: usize = 16;
    /// The key of no spelling.
    pub const NONE: Self = Self(0, 2 * HASHED);

    /// The key of `text`.
    pub const fn of(text: &str) -> Self {
        Self::new(text.as_bytes(), text.len())
    }

    /// The key of the first `length` bytes of `text`. This is quickest if more bytes follow.
    #[inline(always)]
    pub const fn new(text: &[u8], length: usize) -> Self {
        let Some(head) = text.first_chunk() else { return Self::near_end(text, length) };
        if length < Self::BYTES {
            return Self::short(head, length);
        }
        let (mut part, mut end) = (Self::whole(head), length);
        let (mut hash, mut bits) = (part.hash() ^ length as u64, part.0 | part.1);
        // From the end back, so that every part is whole.
        while end > Self::BYTES {
            end -= Self::BYTES;
            part = Self::whole(text.split_at(end).1.first_chunk().expect("it ends by `length`"));
            (hash, bits) = (Self(part.0 ^ hash, part.1).hash(), bits | part.0 | part.1);
        }
        Self(hash & !TOP_BITS | bits & TOP_BITS, HASHED)
    }

    #[cold]
    const fn near_end(text: &[u8], length: usize) -> Self {
        Self::short(&head_of(text), length)
    }

    /// The same for a `length` below [`BYTES`](Self::BYTES).
    #[inline(always)]
    pub const fn short(head: &[u8; Self::BYTES], length: usize) -> Self {
        const MASKS: &[u8] = [[u8::MAX; Key::BYTES], [0; Key::BYTES]].as_flattened();
        let (bytes, mask) = (Self::whole(head), MASKS.split_at(Self::BYTES - length).1);
        let mask = Self::whole(mask.first_chunk().expect("the zeros alone are that long"));
        Self(bytes.0 & mask.0, bytes.1 & mask.1)
    }

    #[inline(always)]
    const fn whole(head: &[u8; Self::BYTES]) -> Self {
        let [low, high] = head.as_chunks().0 else { unreachable!() };
        Self(u64::from_le_bytes(*low), u64::from_le_bytes(*high))
    }

    /// The same key with this `tag`.
    #[inline(always)]
    pub const fn with_tag(self, tag: u8) -> Self {
        Self(self.0, self.1 << u8::BITS >> u8::BITS | (tag as u64) << TAG_SHIFT)
    }

    /// A key that is good only for its [`slot`](Self::slot), which nobody can foresee without `salt`.
    #[inline(always)]
    pub const fn salted(self, salt: u64) -> Self {
        Self(self.0, self.1 ^ salt >> u8::BITS)
    }

    /// Its tag, which is zero at first.
    #[inline(always)]
    pub const fn tag(self) -> u8 {
        (self.1 >> TAG_SHIFT) as u8
    }

    /// Whether the keys are equal apart from their tags. Two long spellings may then still differ.
    #[inline(always)]
    pub const fn is(self, other: Self) -> bool {
        (self.0 ^ other.0) | (self.1 ^ other.1) << u8::BITS == 0
    }

    /// Whether the spelling of a key without a tag is ASCII.
    #[inline(always)]
    pub const fn is_ascii(self) -> bool {
        (self.0 | self.1) & TOP_BITS == 0
    }

    /// Both halves of a product, so that each bit of the key reaches each bit of this.
    #[inline(always)]
    pub(super) const fn hash(self) -> u64 {
        // Their bytes are in no UTF-8, so neither factor is zero.
        let (low, high) = (self.0 ^ 0xffff_ffff_ed55_8ccd, self.1 ^ 0xc1ce_b9fe_1a85_ec53);
        let product = low as u128 * high as u128;
        product as u64 ^ (product >> u64::BITS) as u64
    }

    /// Where to start looking for a key without a tag in a table of `slots`, a power of two.
    #[inline(always)]
    pub const fn slot(self, slots: usize) -> usize {
        (self.hash() >> u32::BITS) as usize & slots.wrapping_sub(1)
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

    /// Puts `content`, which is not zero, where [`probe`](Self::probe) finds it.
    pub const fn place(self, slots: &mut [u32], content: usize) {
        let mut slot = self.with_tag(0).slot(slots.len());
        while slots[slot] != 0 {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slots[slot] = content as u32;
    }
}

/// The first bytes of `text`, padded with zeros.
#[inline(always)]
pub const fn head_of<const N: usize>(text: &[u8]) -> [u8; N] {
    #[cold]
    #[inline(never)]
    const fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
        let mut head = [0; N];
        head.split_at_mut(text.len()).0.copy_from_slice(text);
        head
    }
    if let Some(head) = text.first_chunk() { *head } else { padded(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_depends_on_every_byte_of_its_spelling_and_on_no_other() {
        let text = Vec::from_iter(b'0'..=b'z');
        for length in 1..text.len() {
            let key = Key::new(&text, length);
            assert!(key.is(Key::new(&text[..length], length).with_tag(7)) && key.is_ascii());
            assert!(!key.is(Key::new(&text, length + 1)));
            for changed in 0..length {
                let mut other = text.clone();
                other[changed] = 0xc3;
                let other = Key::new(&other, length);
                assert!(!other.is(key) && !other.is_ascii(), "byte {changed} of {length}");
            }
        }
    }

    #[test]
    fn numbered_names_spread_over_a_table_wherever_the_number_is() {
        const NAMES: usize = 1 << 12;
        for stem in 0..40 {
            let mut counts = [0; NAMES];
            for number in 0..NAMES {
                counts[Key::of(&format!("{}{number:04}_tail", "v".repeat(stem))).slot(NAMES)] += 1;
            }
            assert!(counts.iter().all(|&count| count <= 12), "after {stem} letters");
        }
    }
}
