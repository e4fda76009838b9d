//! A run of instructions, as words.

use spirv::{Op, Word};

/// The most words in one instruction.
pub const INSTRUCTION_WORDS: usize = u16::MAX as usize;

/// One section of a module. Its words are little-endian.
#[derive(Default)]
pub struct Section(Vec<[u8; 4]>);

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Self(Vec::with_capacity(words))
    }

    /// Appends an instruction.
    #[inline(always)]
    pub fn emit<const N: usize>(&mut self, op: Op, operands: [Word; N]) {
        self.emit_list(op, operands, &[]);
    }

    /// Appends an instruction that ends in a list, whose length the caller has checked.
    #[inline(always)]
    pub fn emit_list<const N: usize>(&mut self, op: Op, operands: [Word; N], list: &[Word]) {
        self.extend([first_word(op, N + list.len())], operands);
        // Lists are a few words long, for which a loop beats a call of `memcpy`.
        list.iter().for_each(|&word| self.push(word));
    }

    /// Appends an instruction that has a result type, a result and `operands`.
    #[inline(always)]
    pub fn emit_result<const N: usize>(&mut self, op: Op, ty: Word, id: Word, operands: [Word; N]) {
        self.extend([first_word(op, N + 2), ty, id], operands);
    }

    /// Appends an instruction with a string between its first operands and a list.
    pub fn emit_text(&mut self, op: Op, operands: &[Word], text: &str, list: &[Word]) {
        let (whole, rest) = text.as_bytes().as_chunks();
        self.push(first_word(op, operands.len() + text_words(text) + list.len()));
        operands.iter().for_each(|&word| self.push(word));
        self.0.extend_from_slice(whole);
        self.push(rest.iter().rfold(0, |word, &byte| word << 8 | Word::from(byte)));
        list.iter().for_each(|&word| self.push(word));
    }

    /// Leaves room for the first word of an instruction and `N` operands, and gives its position. The other
    /// operands are pushed, and then it is [closed](Self::close).
    #[inline(always)]
    pub fn open<const N: usize>(&mut self) -> usize {
        self.extend([0], [0; N]);
        self.len() - N - 1
    }

    /// Reverses the words from `position` on.
    #[inline(always)]
    pub fn reverse_from(&mut self, position: usize) {
        self.0[position..].reverse();
    }

    /// Fills in the instruction that was opened at `position`.
    #[inline(always)]
    pub fn close<const N: usize>(&mut self, position: usize, op: Op, operands: [Word; N]) {
        let words = &mut self.0[position..];
        words[1..=N].copy_from_slice(&operands.map(Word::to_le_bytes));
        words[0] = first_word(op, words.len() - 1).to_le_bytes();
    }

    #[inline(always)]
    pub fn push(&mut self, word: Word) {
        self.0.push(word.to_le_bytes());
    }

    /// Appends a few words with one check for room.
    #[inline(always)]
    pub fn extend<const M: usize, const N: usize>(&mut self, first: [Word; M], rest: [Word; N]) {
        const MOST: usize = 12;
        const { assert!(M + N <= MOST) };
        let mut words = [[0; 4]; MOST];
        words[..M].copy_from_slice(&first.map(Word::to_le_bytes));
        words[M..M + N].copy_from_slice(&rest.map(Word::to_le_bytes));
        self.0.extend_from_slice(&words[..M + N]);
    }

    /// Puts the instructions of `others` at the word `position` of this section.
    pub fn insert(&mut self, mut position: usize, others: &[&Self]) {
        let (end, added) = (self.len(), others.iter().map(|other| other.len()).sum::<usize>());
        self.0.resize(end + added, [0; 4]);
        self.0.copy_within(position..end, position + added);
        for other in others {
            self.0[position..][..other.len()].copy_from_slice(&other.0);
            position += other.len();
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Its length in words.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn word(&self, position: usize) -> Word {
        Word::from_le_bytes(self.0[position])
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_flattened()
    }
}

/// The words that `text` takes, with its terminating zero.
pub fn text_words(text: &str) -> usize {
    text.len() / 4 + 1
}

/// The word that opens an instruction.
#[inline(always)]
pub fn first_word(op: Op, operand_count: usize) -> Word {
    (operand_count as Word + 1) << 16 | op as Word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_always_ends_in_a_zero_byte() {
        let mut section = Section::default();
        section.emit_text(Op::Name, &[7], "abc", &[]);
        section.emit_text(Op::Name, &[8], "abcd", &[]);
        let words: Vec<_> = (0..section.len()).map(|at| section.word(at)).collect();
        assert_eq!(words, [0x3_0005, 7, 0x63_6261, 0x4_0005, 8, 0x6463_6261, 0]);
    }
}
