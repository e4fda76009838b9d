//! Text that is written many times: names, literals and the names of types.
//!
//! The first bytes of a word are kept in an array of fixed length. Appending the whole array and cutting it
//! short takes no branch and no call of `memcpy`.

use xlate_ir::spelling::head_of;
use xlate_ir::{Scratch, ScratchArena, handle};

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

struct Stored<T> {
    /// A shorter word is followed by any bytes.
    head: [u8; HEAD],
    len: u32,
    /// Where what does not fit the head starts.
    rest: u32,
    note: T,
}

/// Words, each with a note of type `T`.
pub(super) struct Words<'a, T> {
    words: ScratchArena<'a, Ident, Stored<T>>,
    rests: Vec<u8>,
}

impl<'a, T> Words<'a, T> {
    pub fn with_capacity(count: usize, scratch: &'a Scratch) -> Self {
        Self { words: scratch.arena(count), rests: Vec::new() }
    }

    /// Adds the first `len` bytes of `text`. This is quickest if `text` is at least a head long.
    #[inline(always)]
    pub fn add(&mut self, text: &[u8], len: usize, note: T) -> Ident {
        let rest = self.rests.len() as u32;
        if len > HEAD {
            self.rests.extend_from_slice(&text[HEAD..len]);
        }
        self.words.push(Stored { head: head_of(text), len: len as u32, rest, note })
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
            put_prefix(out, &word.head, word.len as usize);
        } else {
            self.write_any(ident, out);
        }
    }

    #[inline(never)]
    fn write_any(&self, ident: Ident, out: &mut Vec<u8>) {
        let Stored { ref head, len, rest, .. } = self.words[ident];
        put_prefix(out, head, len as usize);
        out.extend_from_slice(&self.rests[rest as usize..][..(len as usize).saturating_sub(HEAD)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_any_length_comes_back_whatever_follows_it() {
        let (text, scratch) = (Vec::from_iter(b'0'..=b'z'), Scratch::new(0));
        let mut words = Words::with_capacity(0, &scratch);
        for len in 0..text.len() {
            for given in [&text, &text[..len]] {
                let (ident, mut out) = (words.add(given, len, ()), Vec::with_capacity(HEAD));
                words.write(ident, &mut out);
                assert_eq!(out, text[..len]);
            }
        }
    }
}
