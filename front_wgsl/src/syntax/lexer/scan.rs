//! Classifies bytes sixteen at a time, with the machine's vector instructions where it has them.
//!
//! A loop over single bytes mispredicts its exit once for every token. A mask with a bit for each
//! byte gives the same lengths by counting trailing zeros.

use std::num::NonZeroU64;

use wide::u8x16;
use xlate_ir::spelling::head_of;

const LANES: usize = size_of::<u8x16>();
/// The bytes that are cut into [`Pieces`] at once.
pub(super) const WINDOW: usize = u64::BITS as usize;

/// A text cut at blank space and between runs of word characters, runs of operator signs and single
/// other bytes. A piece is nearly always one token, and no token goes past the end of its piece
/// unless the piece alone is no token.
pub(super) struct Pieces {
    /// A bit for the first byte of each.
    firsts: u64,
    /// A bit for the last byte of each that is known to end.
    lasts: u64,
}

impl Pieces {
    /// Cuts `text`, which does not start inside a token.
    #[inline(always)]
    pub fn new(text: &[u8; WINDOW]) -> Self {
        let mask = |class: fn(u8x16) -> u8x16| {
            let chunks = text.as_chunks().0.iter().rev();
            chunks.fold(0, |mask, &chunk| {
                mask << LANES | u64::from(class(u8x16::from_array(chunk)).to_bitmask())
            })
        };
        // The top bit marks every byte beyond ASCII.
        let letters = mask(|chunk| word_bytes(chunk) | chunk);
        let (digits, dots) = (mask(digit_bytes), mask(|chunk| is(chunk, b'.')));
        // A carry from the first digit of a number runs through the rest of it.
        let numbers = (letters | dots).wrapping_add(digits & !(letters << 1)) ^ (letters | dots);
        let words = letters | dots & (numbers | digits >> 1);
        let signs = mask(sign_bytes) & !dots;
        let goes_on = (letters | dots & numbers) & words << 1 | signs & signs << 1;
        let filled = !mask(blank_bytes);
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
        let first = (self.firsts | 1 << (WINDOW - 1)).trailing_zeros() as usize;
        self.firsts &= self.firsts - 1;
        self.lasts &= self.lasts - 1;
        Some((first, last + 1 - first))
    }
}

#[inline(always)]
fn is(chunk: u8x16, byte: u8) -> u8x16 {
    chunk.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn within(chunk: u8x16, first: u8, last: u8) -> u8x16 {
    is((chunk - u8x16::splat(first)).saturating_sub(u8x16::splat(last - first)), 0)
}

#[inline(always)]
fn blank_bytes(chunk: u8x16) -> u8x16 {
    is(chunk, b' ') | within(chunk, b'\t', b'\r')
}

#[inline(always)]
fn digit_bytes(chunk: u8x16) -> u8x16 {
    within(chunk, b'0', b'9')
}

#[inline(always)]
fn word_bytes(chunk: u8x16) -> u8x16 {
    within(chunk | u8x16::splat(0x20), b'a', b'z') | digit_bytes(chunk) | is(chunk, b'_')
}

/// The signs in operators of several bytes, and a few neighbours that cost less to take than to leave.
#[inline(always)]
fn sign_bytes(chunk: u8x16) -> u8x16 {
    let separators = is(chunk | u8x16::splat(1), b')') | is(chunk, b',');
    let bars_and_carets = is(chunk | u8x16::splat(b'|' ^ b'^'), b'|' | b'^');
    (within(chunk, b'!', b'/') ^ separators) | within(chunk, b'<', b'>') | bars_and_carets
}

/// The number of bytes at the start of `bytes` that `goes_on` marks. It must not mark zero.
#[inline(always)]
fn run_length(bytes: &[u8], goes_on: impl Fn(u8x16) -> u8x16) -> usize {
    let run = |chunk| goes_on(u8x16::from_array(chunk)).to_bitmask().trailing_ones() as usize;
    let (chunks, tail) = bytes.as_chunks();
    for (number, &chunk) in chunks.iter().enumerate() {
        if let length @ ..LANES = run(chunk) {
            return number * LANES + length;
        }
    }
    chunks.len() * LANES + run(head_of(tail))
}

/// The number of ASCII letters, digits and underscores at the start of `bytes`.
#[inline]
pub(super) fn word(bytes: &[u8]) -> usize {
    run_length(bytes, word_bytes)
}

/// The amount of ASCII blank space at the start of `bytes`.
#[inline(always)]
pub(super) fn blank(bytes: &[u8]) -> usize {
    run_length(bytes, blank_bytes)
}

/// The number of bytes at the start of `bytes` that are sure not to begin a line break.
#[inline(always)]
pub(super) fn plain_text(bytes: &[u8]) -> usize {
    run_length(bytes, |chunk| within(chunk, b'\r' + 1, 0x7f))
}
