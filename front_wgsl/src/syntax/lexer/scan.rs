//! Classifies bytes 64 at a time, with the widest vector instructions that the machine has.
//!
//! A loop over single bytes mispredicts its exit once for every token. A mask with a bit for each
//! byte gives the same lengths by counting trailing zeros.

use std::num::NonZeroU64;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use xlate_ir::spelling::head_of;

/// The bytes that are cut into [`Pieces`] at once.
pub(super) const WINDOW: usize = u64::BITS as usize;

/// A text cut at blank space and between runs of word characters, runs of operator signs and single
/// other bytes. A piece is nearly always one token, and no token goes past the end of its piece
/// unless the piece alone is no token.
#[derive(Clone, Copy)]
pub(super) struct Pieces {
    /// A bit for the first byte of each.
    firsts: u64,
    /// A bit for the last byte of each that is known to end.
    lasts: u64,
}

impl Pieces {
    /// None, and no text either.
    pub const NONE: Self = Self { firsts: 1, lasts: 0 };

    /// Cuts `text`, which does not start inside a token.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, text: &[u8; WINDOW]) -> Self {
        let bytes = u8x64::load_array_ref(simd, text);
        let letters = (word_bytes(bytes) | bytes.simd_ge(0x80)).to_bitmask();
        let (digits, dots) = (digit_bytes(bytes).to_bitmask(), bytes.simd_eq(b'.').to_bitmask());
        // A carry from the first digit of a number runs through the rest of it.
        let numbers = (letters | dots).wrapping_add(digits & !(letters << 1)) ^ (letters | dots);
        let words = letters | dots & (numbers | digits >> 1);
        let signs = sign_bytes(bytes).to_bitmask() & !dots;
        let goes_on = (letters | dots & numbers) & words << 1 | signs & signs << 1;
        let filled = !blank_bytes(bytes).to_bitmask();
        Self { firsts: filled & !goes_on, lasts: filled & !(goes_on >> 1) & u64::MAX >> 1 }
    }

    /// Where the first piece that has not been taken starts, or else the end of the window.
    #[inline(always)]
    pub fn rest(&self) -> usize {
        self.firsts.trailing_zeros() as usize
    }
}

impl Iterator for Pieces {
    /// The offset and the length of a piece.
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        let last = NonZeroU64::new(self.lasts)?.trailing_zeros() as usize;
        let first = self.firsts.trailing_zeros() as usize;
        self.firsts &= self.firsts - 1;
        self.lasts &= self.lasts - 1;
        Some((first, last + 1 - first))
    }
}

#[inline(always)]
fn within<S: Simd>(bytes: u8x64<S>, first: u8, last: u8) -> mask8x64<S> {
    (bytes - first).simd_le(last - first)
}

#[inline(always)]
fn blank_bytes<S: Simd>(bytes: u8x64<S>) -> mask8x64<S> {
    bytes.simd_eq(b' ') | within(bytes, b'\t', b'\r')
}

#[inline(always)]
fn digit_bytes<S: Simd>(bytes: u8x64<S>) -> mask8x64<S> {
    within(bytes, b'0', b'9')
}

#[inline(always)]
fn word_bytes<S: Simd>(bytes: u8x64<S>) -> mask8x64<S> {
    within(bytes | 0x20, b'a', b'z') | digit_bytes(bytes) | bytes.simd_eq(b'_')
}

/// The signs in operators of several bytes, and a few neighbours that cost less to take than to leave.
#[inline(always)]
fn sign_bytes<S: Simd>(bytes: u8x64<S>) -> mask8x64<S> {
    let separators = (bytes | 1).simd_eq(b')') | bytes.simd_eq(b',');
    let bars_and_carets = (bytes | (b'|' ^ b'^')).simd_eq(b'|' | b'^');
    (within(bytes, b'!', b'/') ^ separators) | within(bytes, b'<', b'>') | bars_and_carets
}

/// A kind of byte. Zero is of none.
#[derive(Clone, Copy)]
pub(super) enum Class {
    /// ASCII letters, digits and underscores.
    Word,
    /// ASCII blank space.
    Blank,
    /// Sure not to begin a line break.
    Plain,
}

impl Class {
    /// The number of such bytes at the start of `text`.
    #[inline(always)]
    pub fn run_length<S: Simd>(self, simd: S, text: &[u8]) -> usize {
        let mut length = 0;
        loop {
            let bytes = u8x64::load_array(simd, head_of(&text[length..]));
            let mask = match self {
                Self::Word => word_bytes(bytes),
                Self::Blank => blank_bytes(bytes),
                Self::Plain => within(bytes, b'\r' + 1, 0x7f),
            };
            let run = mask.to_bitmask().trailing_ones() as usize;
            length += run;
            if run < WINDOW {
                return length;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_narrowest_and_the_widest_vectors_cut_alike() {
        let text = "let größe=v.xy*1.5;\t// a\n f(.5u,-x1.y)<<=[_b]&&c^d|e   ~ unended";
        let wanted =
            "let größe = v . xy * 1.5 ; // a f ( .5u , - x1 . y ) <<= [ _b ] && c ^ d | e ~";
        for level in [Level::baseline(), Level::new()] {
            let window = text.as_bytes().first_chunk().expect("it is that long");
            let pieces = dispatch!(level, simd => Pieces::new(simd, window));
            let cut: Vec<_> = pieces.map(|(offset, length)| &text[offset..][..length]).collect();
            assert_eq!(cut.join(" "), wanted, "{level:?}");
        }
    }
}
