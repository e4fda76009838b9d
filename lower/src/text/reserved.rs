//! The words that a target keeps for itself, in a hash table that is built at compile time.

use super::words::Word;

/// Where a name is declared. A word that is reserved at one level is reserved at the later ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// In a structure. Keywords, macros and type names are reserved here.
    Member,
    /// In a function. The library names that the writer uses are reserved here.
    Local,
    /// At module scope, where any name of the library would clash.
    Module,
    /// Past them all, for a word that is not reserved.
    Never,
}

const SLOTS: usize = 4096;
const FILTER_CELLS: usize = 128;

/// A target's reserved words.
pub struct Reserved {
    /// The words of each [`Level`].
    lists: [&'static str; 3],
    /// A Bloom filter, which clears nearly every name and is small enough to stay in the cache.
    filter: [u64; FILTER_CELLS],
    slots: [Listed; SLOTS],
    is_scalar_type: fn(&[u8]) -> bool,
}

/// A word's place in its list. An empty slot has no length.
#[derive(Clone, Copy)]
struct Listed {
    start: u16,
    len: u8,
    level: Level,
}

impl Reserved {
    /// The table of three lists of words that are separated by blank space: those that are reserved
    /// everywhere, those that members may take, and those that locals may take too.
    ///
    /// `is_scalar_type` recognises the `float` of `float3` and `float2x4`, which are reserved everywhere.
    pub const fn new(lists: [&'static str; 3], is_scalar_type: fn(&[u8]) -> bool) -> Self {
        let slots = [Listed { start: 0, len: 0, level: Level::Member }; SLOTS];
        let mut table = Self { lists, filter: [0; _], slots, is_scalar_type };
        table.add(Level::Member);
        table.add(Level::Local);
        table.add(Level::Module);
        table
    }

    const fn add(&mut self, level: Level) {
        let list = self.lists[level as usize].as_bytes();
        assert!(list.len() <= u16::MAX as usize);
        let mut start = 0;
        while start < list.len() {
            let (mut len, mut first) = (0, [0; 8]);
            while start + len < list.len() && !list[start + len].is_ascii_whitespace() {
                if len < first.len() {
                    first[len] = list[start + len];
                }
                len += 1;
            }
            if len > 0 {
                let Probe { cell, bits, mut slot } = Probe::new(u64::from_le_bytes(first), len);
                self.filter[cell] |= bits;
                while self.slots[slot].len != 0 {
                    slot = (slot + 1) % SLOTS;
                }
                self.slots[slot] = Listed { start: start as u16, len: len as u8, level };
            }
            start += len + 1;
        }
    }

    /// The first level where `name`, which is not empty, is reserved. `word` is the same text.
    #[inline(always)]
    pub(super) fn level(&self, name: &[u8], word: &Word) -> Level {
        let probe = Probe::new(word.head[0], word.len);
        let may_be_listed = self.filter[probe.cell] & probe.bits == probe.bits;
        let [before, last] = [2, 1].map(|back| name[name.len().saturating_sub(back)]);
        let may_be_shaped = before.is_ascii_lowercase() & matches!(last, b'1'..=b'4');
        if may_be_listed | may_be_shaped {
            return self.look_up(name, may_be_listed.then_some(probe.slot));
        }
        Level::Never
    }

    #[inline(never)]
    fn look_up(&self, name: &[u8], mut slot: Option<usize>) -> Level {
        if let [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] = name
            && (self.is_scalar_type)(scalar)
        {
            return Level::Member;
        }
        while let Some(Listed { start, len: len @ 1.., level }) = slot.map(|at| self.slots[at]) {
            if &self.lists[level as usize].as_bytes()[start.into()..][..len.into()] == name {
                return level;
            }
            slot = slot.map(|at| (at + 1) % SLOTS);
        }
        Level::Never
    }
}

/// Where a word is in the filter, and its first slot.
struct Probe {
    cell: usize,
    bits: u64,
    slot: usize,
}

impl Probe {
    /// The `first` bytes spread the words well enough, and no input can make a fixed table's probes longer.
    #[inline(always)]
    const fn new(first: u64, len: usize) -> Self {
        let key = first.wrapping_add((len as u64) << 7);
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = 1 << (hash >> 51 & 63) | 1 << (hash >> 45 & 63) | 1 << (hash >> 39 & 63);
        Self { cell: (hash >> 57) as usize, bits, slot: (hash >> 52) as usize }
    }
}
