//! The author's names, as ranges of the source text or of one string.

use std::ops::Index;
use std::sync::Arc;

use crate::{Arena, Span, handle};

handle! {
    /// A name in [`Names`]. Equal spellings need not share a handle.
    pub struct Name;
}

/// The text of every name in a module.
#[derive(Clone, Debug, Default)]
pub struct Names {
    source: Arc<str>,
    /// The names that are not in the source. Their offsets go on from its end.
    added: String,
    ranges: Arena<Name, Span>,
}

impl Names {
    /// An empty pool with room for `count` names that are written in `source`.
    pub fn in_source(source: Arc<str>, count: usize) -> Self {
        Self { source, added: String::new(), ranges: Arena::with_capacity(count) }
    }

    /// A copy with room for a few more names.
    pub(crate) fn clone_with_room(&self) -> Self {
        let mut added = String::with_capacity(self.added.len() + 256);
        added.push_str(&self.added);
        let ranges = self.ranges.clone_with_room(self.ranges.len() / 8 + 16);
        Self { source: self.source.clone(), added, ranges }
    }

    /// Adds the name at `span` of the source.
    #[inline]
    pub fn add_written(&mut self, span: Span) -> Name {
        self.ranges.push(span)
    }

    /// Adds `spelling`.
    #[inline]
    pub fn add(&mut self, spelling: &str) -> Name {
        self.add_joined(&[spelling])
    }

    /// Adds the name that `parts` spell one after another.
    pub fn add_joined(&mut self, parts: &[&str]) -> Name {
        let start = self.end();
        self.added.extend(parts.iter().copied());
        self.ranges.push(Span::new(start, self.end()))
    }

    /// Adds the name that is `stem` followed by `suffix`.
    pub fn add_suffixed(&mut self, stem: Name, suffix: &str) -> Name {
        let (start, stem) = (self.end(), self.ranges[stem].range());
        match stem.start.checked_sub(self.source.len()) {
            Some(offset) => self.added.extend_from_within(offset..offset + stem.len()),
            None => self.added.push_str(&self.source[stem]),
        }
        self.added.push_str(suffix);
        self.ranges.push(Span::new(start, self.end()))
    }

    /// The bytes of `name` and any that follow it in memory, and how many of them are its own.
    #[inline]
    pub fn tail(&self, name: Name) -> (&[u8], usize) {
        let (text, start, len) = self.locate(name);
        (&text.as_bytes()[start..], len)
    }

    /// The bytes of all names together.
    pub fn total_len(&self) -> usize {
        self.ranges.as_slice().iter().map(|span| span.range().len()).sum()
    }

    /// If a name has more than `bytes`, the place of the first: in the source, or else at its start.
    #[inline]
    pub fn first_longer_than(&self, bytes: usize) -> Option<Span> {
        let names = if self.end() as usize > bytes { self.ranges.as_slice() } else { &[] };
        let &span = names.iter().find(|span| span.range().len() > bytes)?;
        Some(if span.range().end <= self.source.len() { span } else { Span::new(0, 1) })
    }

    /// The number of names, to size a side table.
    #[inline]
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    fn end(&self) -> u32 {
        (self.source.len() + self.added.len()) as u32
    }

    /// The text that holds `name`, and its offset and length there.
    #[inline]
    fn locate(&self, name: Name) -> (&str, usize, usize) {
        let range = self.ranges[name].range();
        match range.start.checked_sub(self.source.len()) {
            Some(offset) => (&self.added, offset, range.len()),
            None => (&self.source, range.start, range.len()),
        }
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        let (text, start, len) = self.locate(name);
        &text[start..start + len]
    }
}
