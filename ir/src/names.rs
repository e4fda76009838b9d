//! The author's names, in one string.

use std::ops::Index;

use crate::{Arena, Span, handle};

handle! {
    /// A name in [`Names`]. Equal spellings need not share a handle.
    pub struct Name;
}

/// The text of every name in a module.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ranges: Arena<Name, Span>,
}

impl Names {
    /// An empty pool with room for about `count` names.
    pub fn with_capacity(count: usize) -> Self {
        Self { text: String::with_capacity(count * 12 + 32), ranges: Arena::with_capacity(count) }
    }

    /// A copy with room for a few more names.
    #[inline(never)]
    pub(crate) fn clone_with_room(&self) -> Self {
        let mut text = String::with_capacity(self.text.len() + self.text.len() / 8 + 192);
        text.push_str(&self.text);
        Self { text, ranges: self.ranges.clone_with_room(self.ranges.len() / 8 + 16) }
    }

    /// Adds `spelling`.
    #[inline]
    pub fn add(&mut self, spelling: &str) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(spelling);
        self.ranges.push(Span::new(start, self.text.len() as u32))
    }

    /// Adds the first `length` bytes of `text`. Copying a fixed amount and dropping the excess needs no call.
    #[inline]
    pub fn add_start(&mut self, text: &str, length: usize) -> Name {
        const AMPLE: usize = 32;
        let Some(ample) = text.get(..AMPLE).filter(|_| length <= AMPLE) else {
            return self.add(&text[..length]);
        };
        let start = self.text.len();
        self.text.push_str(ample);
        self.text.truncate(start + length);
        self.ranges.push(Span::new(start as u32, (start + length) as u32))
    }

    /// Adds the name that `parts` spell one after another.
    pub fn add_joined(&mut self, parts: &[&str]) -> Name {
        let start = self.text.len() as u32;
        self.text.extend(parts.iter().copied());
        self.ranges.push(Span::new(start, self.text.len() as u32))
    }

    /// Adds the name that is `stem` followed by `suffix`.
    pub fn add_suffixed(&mut self, stem: Name, suffix: &str) -> Name {
        let start = self.text.len() as u32;
        self.text.extend_from_within(self.ranges[stem].range());
        self.text.push_str(suffix);
        self.ranges.push(Span::new(start, self.text.len() as u32))
    }

    /// The bytes from the start of `name` to the end of all names, and how many of them are its own.
    #[inline]
    pub fn tail(&self, name: Name) -> (&[u8], usize) {
        let range = self.ranges[name].range();
        (&self.text.as_bytes()[range.start..], range.len())
    }

    /// The number of names, to size a side table.
    #[inline]
    pub fn count(&self) -> usize {
        self.ranges.len()
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.text[self.ranges[name].range()]
    }
}
