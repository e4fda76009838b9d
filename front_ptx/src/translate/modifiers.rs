//! An instruction's modifiers. Its translation takes those that it understands, and any left over refuse it.

use smallvec::SmallVec;

use super::types::Ty;
use crate::ast::StateSpace;
use crate::softfloat::Rounding;

#[derive(Default)]
pub(super) struct Modifiers<'a>(SmallVec<[&'a str; 8]>);

impl<'a> Modifiers<'a> {
    pub fn new(words: impl Iterator<Item = &'a str>) -> Self {
        Self(words.collect())
    }

    /// Takes the first modifier that `understand` gives a meaning.
    pub fn take_with<T>(&mut self, understand: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (at, meaning) =
            self.0.iter().enumerate().find_map(|(at, word)| Some((at, understand(word)?)))?;
        self.0.remove(at);
        Some(meaning)
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    pub fn has_type(&self) -> bool {
        self.0.iter().any(|word| Ty::parse(word).is_some())
    }

    /// Whether the last of the types is a float. Other modifiers may stand on either side of it.
    pub fn names_float(&self) -> bool {
        self.0.iter().rev().find_map(|word| Ty::parse(word)).is_some_and(|ty| ty.format().is_some())
    }

    /// Takes `.v2`, `.v4` or `.v8`, and gives the elements of a vector, or 1.
    pub fn vector_size(&mut self) -> usize {
        self.look_up(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1)
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.take_one_of(&[word]).is_some()
    }

    pub fn take_one_of(&mut self, words: &[&str]) -> Option<&'a str> {
        self.take_with(|word| words.contains(&word).then_some(word))
    }

    /// Takes the first modifier that `table` has, and gives its meaning there.
    pub fn look_up<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.take_with(|word| {
            table.iter().find(|(name, _)| *name == word).map(|&(_, meaning)| meaning)
        })
    }

    /// Drops modifiers that cannot change a result.
    pub fn ignore(&mut self, words: &[&str]) {
        self.0.retain(|word| !words.contains(&*word));
    }

    pub fn ignore_cache_hints(&mut self) {
        self.ignore(&["ca", "cg", "cs", "lu", "wb", "wt", "nc", "weak"]);
        self.0.retain(|word| !word.starts_with("L1") && !word.starts_with("L2"));
    }

    pub fn rounding(&mut self) -> Option<Rounding> {
        self.take_with(Rounding::from_name)
    }

    pub fn leftover(&self) -> Option<&'a str> {
        self.0.first().copied()
    }
}

/// The state space that a modifier names, whatever follows its `::`.
pub(super) fn space_named(word: &str) -> Option<StateSpace> {
    StateSpace::from_name(word.split_once("::").map_or(word, |(space, _)| space))
}
