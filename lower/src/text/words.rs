//! Text that is written many times: names, literals and the names of types.
//!
//! The first bytes of a word are kept in an array of fixed length. Appending the whole array and cutting it
//! short takes no branch and no call of `memcpy`, and neither does hashing or comparing it.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use xlate_ir::{Arena, handle};

/// The bytes of a word that are kept in its array.
pub(super) const HEAD: usize = 32;

handle! {
    /// A word of the output: usually a name.
    pub struct Ident;
}

/// Appends the first `len` bytes of `padded` to `out`.
#[inline(always)]
pub(super) fn put_prefix<const N: usize>(out: &mut Vec<u8>, padded: &[u8; N], len: usize) {
    let end = out.len() + len.min(N);
    out.extend_from_slice(padded);
    out.truncate(end);
}

/// A word that may not have a handle yet. It holds no zero byte.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// Little-endian, and padded with zeros.
    pub head: [u64; HEAD / 8],
    pub len: usize,
    /// What does not fit the head.
    rest: &'a [u8],
}

impl<'a> Word<'a> {
    /// The first `len` bytes of `text`. This is quickest if `text` is at least a head long.
    #[inline(always)]
    pub fn new(text: &'a [u8], len: usize) -> Self {
        const MASKS: &[u8] = [[u8::MAX; HEAD], [0; HEAD]].as_flattened();
        let (kept, mut padded) = (len.min(HEAD), [0; HEAD]);
        let bytes = text.first_chunk().unwrap_or_else(|| {
            padded[..text.len()].copy_from_slice(text);
            &padded
        });
        let (bytes, masks) = (bytes.as_chunks().0, MASKS[HEAD - kept..].as_chunks().0);
        let part = |at: usize| u64::from_le_bytes(bytes[at]) & u64::from_le_bytes(masks[at]);
        Self { head: std::array::from_fn(part), len, rest: &text[kept..len] }
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        self.head.into_iter().for_each(|part| hasher.write_u64(part));
        if !self.rest.is_empty() {
            hasher.write(self.rest);
        }
        hasher.finish()
    }

    #[inline(always)]
    pub fn is_ascii(&self) -> bool {
        self.head.into_iter().fold(0, |all, part| all | part) & u64::from_le_bytes([0x80; _]) == 0
            && (self.rest.is_empty() || self.rest.is_ascii())
    }
}

impl PartialEq for Word<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.head.iter().zip(other.head).fold(0, |bits, (own, theirs)| bits | own ^ theirs) == 0
            && self.len == other.len
            && (self.rest.is_empty() || self.rest == other.rest)
    }
}

struct Stored<T> {
    head: [[u8; 8]; HEAD / 8],
    len: u32,
    /// Where the rest starts.
    rest: u32,
    note: T,
}

impl<T> Stored<T> {
    #[inline(always)]
    fn write_head(&self, out: &mut Vec<u8>) {
        let head = self.head.as_flattened().first_chunk::<HEAD>().expect("that is its length");
        put_prefix(out, head, self.len as usize);
    }
}

/// Words, each with a note of type `T`.
pub(super) struct Words<T> {
    words: Arena<Ident, Stored<T>>,
    rests: Vec<u8>,
}

impl<T> Words<T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { words: Arena::with_capacity(count), rests: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, word: &Word, note: T) -> Ident {
        let rest = self.rests.len() as u32;
        if !word.rest.is_empty() {
            self.rests.extend_from_slice(word.rest);
        }
        self.words.push(Stored {
            head: word.head.map(u64::to_le_bytes),
            len: word.len as u32,
            rest,
            note,
        })
    }

    #[inline(always)]
    pub fn get(&self, ident: Ident) -> Word<'_> {
        let Stored { head, len, rest, .. } = self.words[ident];
        let (head, len) = (head.map(u64::from_le_bytes), len as usize);
        Word { head, len, rest: &self.rests[rest as usize..][..len.saturating_sub(HEAD)] }
    }

    #[inline(always)]
    pub fn note(&mut self, ident: Ident) -> &mut T {
        &mut self.words[ident].note
    }

    #[inline(always)]
    pub fn write(&self, ident: Ident, out: &mut Vec<u8>) {
        let word = &self.words[ident];
        // With both tests here, the usual way makes no call and so saves no register.
        if word.len as usize <= HEAD && out.capacity() - out.len() >= HEAD {
            word.write_head(out);
        } else {
            self.write_any(ident, out);
        }
    }

    #[inline(never)]
    fn write_any(&self, ident: Ident, out: &mut Vec<u8>) {
        self.words[ident].write_head(out);
        out.extend_from_slice(self.get(ident).rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_any_length_comes_back_whatever_follows_it() {
        let (text, mut words) = (Vec::from_iter(b'0'..=b'z'), Words::with_capacity(0));
        for len in 0..text.len() {
            let (followed, alone) = (Word::new(&text, len), Word::new(&text[..len], len));
            assert!(followed == alone && followed.hash() == alone.hash());
            assert!(followed != Word::new(&text, len + 1));
            let (ident, mut out) = (words.add(&followed, ()), Vec::with_capacity(HEAD));
            words.write(ident, &mut out);
            assert_eq!(out, text[..len]);
        }
    }
}
