//! Interns the spellings of tokens, so that each is lexed once and all that follows compares integers.
//!
//! Keywords, signs and the commonest other spellings come first, in a hash table that is built at
//! compile time. A run starts from a copy of it, and adds each other word and number when it is first met.

use xlate_ir::spelling::Key;
use xlate_ir::{Literal, Scratch, ScratchVec, handle, hash_of};

use super::token::{FIXED, Kind};
use super::vocabulary::{self, COMMON, Sense};
use crate::predeclared::Predeclared;

handle! {
    /// An interned word, number or sign.
    pub(crate) struct Symbol;
}

/// Free slots point at the symbol before this, which matches nothing.
const FIRST_FIXED: usize = 1;
const FIRST_USER: usize = FIRST_FIXED + FIXED.len();
const INITIAL_SLOTS: usize = 1024;

static KEYS: [Key; FIRST_USER + COMMON.len()] = {
    let (mut keys, mut index) = ([Key::NONE; FIRST_USER + COMMON.len()], FIRST_FIXED);
    while index < keys.len() {
        let (text, kind) = match index.checked_sub(FIRST_USER) {
            Some(common) if let (text, Sense::Number(_)) = COMMON[common] => (text, Kind::Number),
            Some(common) => (COMMON[common].0, Kind::Name),
            None => FIXED[index - FIRST_FIXED],
        };
        keys[index] = Key::of(text).with_tag(kind as u8);
        index += 1;
    }
    keys
};

static SLOTS: [u32; INITIAL_SLOTS] = {
    let (mut slots, mut index) = ([0; INITIAL_SLOTS], FIRST_FIXED);
    while index < KEYS.len() {
        KEYS[index].place(&mut slots, index);
        index += 1;
    }
    slots
};

/// Every spelling of one source text.
pub(crate) struct Symbols<'a> {
    /// Open addressing, at most a third full.
    slots: ScratchVec<'a, u32>,
    /// Zero while the table is the first, which is too small for chosen collisions to cost much.
    salt: u64,
    /// Each is tagged with its token.
    keys: ScratchVec<'a, Key>,
    /// The symbols that are no keyword or sign.
    user: ScratchVec<'a, (&'a str, Sense)>,
}

/// Where a spelling that is not yet a symbol would go.
pub(super) struct Vacancy {
    key: Key,
    /// Where its search starts, and where that ended.
    slots: [usize; 2],
}

impl<'a> Symbols<'a> {
    pub(super) fn with_capacity(count: usize, scratch: &'a Scratch) -> Self {
        let (keys, user) = (scratch.copy(&KEYS, count), scratch.copy(COMMON, count));
        Self { slots: scratch.copy(&SLOTS, 0), salt: 0, keys, user }
    }

    /// The number of symbols, which is the length of a table indexed by them.
    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// About how many names and numbers the source has.
    #[inline]
    pub fn user_count(&self) -> usize {
        self.user.len() - COMMON.len() / 2
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &'a str {
        match symbol.index().checked_sub(FIRST_USER) {
            Some(index) => self.user[index].0,
            None => FIXED[symbol.index() - FIRST_FIXED].0,
        }
    }

    /// What the name means unless the shader declares it.
    #[inline]
    pub fn predeclared(&self, symbol: Symbol) -> Option<Predeclared> {
        match self.user.get(symbol.index().wrapping_sub(FIRST_USER))?.1 {
            Sense::Word(meaning) => meaning.copied(),
            Sense::Number(_) => None,
        }
    }

    /// The value of a symbol that is a name or a literal, if it is a literal.
    #[inline]
    pub fn literal(&self, symbol: Symbol) -> Option<Literal> {
        match self.user.get(symbol.index().wrapping_sub(FIRST_USER)) {
            Some(&(_, Sense::Number(value))) => Some(value),
            Some(_) => None,
            None => Some(Literal::bool(self.token(symbol.index() as u32).0 == Kind::True)),
        }
    }

    #[inline(always)]
    fn token(&self, index: u32) -> (Kind, u32) {
        (Kind::from_byte(self.keys[index as usize].tag()), index)
    }

    /// Gives the token and the index of the symbol with a short key, if the first probe finds it.
    #[inline(always)]
    pub(super) fn glance(&self) -> impl Fn(Key) -> Option<(Kind, u32)> {
        let (slots, salt, keys) = (self.slots.as_slice(), self.salt, self.keys.as_slice());
        assert!(!slots.is_empty(), "this spares each look its own check");
        move |key| {
            let index = slots[key.salted(salt).slot(slots.len())];
            let found = keys.get(index as usize)?;
            found.is(key).then(|| (Kind::from_byte(found.tag()), index))
        }
    }

    /// The token and the index of the symbol spelt by the first `length` bytes of `text`.
    #[inline(always)]
    pub(super) fn find(&mut self, text: &[u8], length: usize) -> Result<(Kind, u32), Vacancy> {
        let key = Key::new(text, length);
        let salted = self.salted(key, &text[..length]);
        let slot = salted.probe(&self.slots, |index| {
            let spelling = || self.text(Symbol::new(index)).as_bytes();
            self.keys[index].is(key) && (length < Key::BYTES || spelling() == &text[..length])
        });
        let slots = [salted.slot(self.slots.len()), slot];
        let index @ 1.. = self.slots[slot] else { return Err(Vacancy { key, slots }) };
        self.promote(slots, index);
        Ok(self.token(index))
    }

    /// Adds a word, or a number that has a `value`.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        place: Vacancy,
        text: &'a str,
        value: Option<Literal>,
    ) -> (Kind, u32) {
        let index = self.len() as u32;
        let (kind, sense) = match value {
            Some(value) => (Kind::Number, Sense::Number(value)),
            None => {
                let (kind, meaning) = vocabulary::classify(place.key, text);
                (kind, Sense::Word(meaning))
            }
        };
        self.promote(place.slots, index);
        self.keys.push(place.key.with_tag(kind as u8));
        self.user.push((text, sense));
        if self.len() * 3 > self.slots.len() {
            self.grow();
        }
        (kind, index)
    }

    /// Puts the symbol `index` in the `first` slot of its search and not in the `last`. That is where
    /// [`glance`](Self::glance) looks, and a name that has just been used is likely to be used again.
    #[inline(always)]
    fn promote(&mut self, [first, last]: [usize; 2], index: u32) {
        self.slots[last] = self.slots[first];
        self.slots[first] = index;
    }

    /// What `spelling`, which has `key`, is placed by. Long spellings can be chosen to share a key.
    #[inline(always)]
    fn salted(&self, key: Key, spelling: &[u8]) -> Key {
        let is_hashed = self.salt != 0 && spelling.len() >= Key::BYTES;
        key.salted(if is_hashed { hash_of(spelling) } else { self.salt })
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = self.slots.allocator().filled(self.slots.len() * 4, 0);
        self.salt = hash_of(self.slots.len());
        for index in FIRST_FIXED..self.len() {
            let key = self.salted(self.keys[index], self.text(Symbol::new(index)).as_bytes());
            key.place(&mut self.slots, index);
        }
    }
}

impl Vacancy {
    /// Whether the spelling is ASCII.
    #[inline(always)]
    pub fn is_ascii(&self) -> bool {
        self.key.is_ascii()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_chosen_to_share_a_slot_are_spread_once_the_table_grows() {
        const SLOTS: usize = 4 * INITIAL_SLOTS;
        let names = (0..).map(|number| format!("v{number}"));
        let names: Vec<_> =
            names.filter(|it| Key::of(it).slot(SLOTS) < 8).take(SLOTS / 5).collect();
        let scratch = Scratch::new(0);
        let mut symbols = Symbols::with_capacity(0, &scratch);
        for name in &names {
            let place = symbols.find(name.as_bytes(), name.len()).expect_err("it is new");
            symbols.insert(place, name, None);
        }
        assert_eq!(symbols.slots.len(), SLOTS);
        let longest_run = symbols.slots.split(|&slot| slot == 0).map(<[_]>::len).max();
        assert!(longest_run < Some(names.len() / 8), "{longest_run:?} slots in a row are taken");
        assert!(names.iter().all(|name| symbols.find(name.as_bytes(), name.len()).is_ok()));
    }
}
