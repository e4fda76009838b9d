//! Interns the spellings of tokens, so that each is lexed once and all that follows compares integers.
//!
//! Keywords, signs, reserved words and predeclared names come first, in a hash table that is built at
//! compile time. A run starts from a copy of it, so any spelling is found with one probe.

use xlate_ir::{Literal, handle};

use super::key::{HEAD, Key};
use super::token::{FIXED, Kind, RESERVED};
use crate::predeclared::{self, Predeclared};

handle! {
    /// An interned word, number or sign.
    pub(crate) struct Symbol;
}

/// Free slots point at the symbol before this, which matches nothing.
const FIRST_FIXED: usize = 1;
const FIRST_PREDECLARED: usize = FIRST_FIXED + FIXED.len();
const FIRST_RESERVED: usize = FIRST_PREDECLARED + predeclared::ALL.len();
const FIRST_USER: usize = FIRST_RESERVED + RESERVED.len();
const INITIAL_SLOTS: usize = 2048;

static KEYS: [Key; FIRST_USER] = {
    let (mut keys, mut index) = ([Key::NONE; FIRST_USER], FIRST_FIXED);
    while index < FIRST_USER {
        let (text, kind) = fixed(index);
        keys[index] = Key::new(text.as_bytes(), text.len()).with_tag(kind as u8);
        index += 1;
    }
    keys
};

static SLOTS: [u32; INITIAL_SLOTS] = {
    let mut slots = [0; INITIAL_SLOTS];
    place_all(&mut slots, &KEYS);
    slots
};

impl Symbol {
    /// What the name means unless the shader declares it.
    #[inline]
    pub fn predeclared(self) -> Option<Predeclared> {
        predeclared::ALL.get(self.index().wrapping_sub(FIRST_PREDECLARED)).map(|entry| entry.1)
    }
}

/// Every spelling of one source text.
pub(crate) struct Symbols<'a> {
    /// Open addressing, at most half full.
    slots: Vec<u32>,
    /// Each is tagged with its token.
    keys: Vec<Key>,
    /// The text of each symbol that is not fixed, and its value if it is a number.
    user: Vec<(&'a str, Option<Literal>)>,
}

/// Where a spelling that is not yet a symbol would go.
pub(super) struct Vacancy {
    key: Key,
    slot: usize,
}

impl<'a> Symbols<'a> {
    pub(super) fn with_capacity(count: usize) -> Self {
        let mut keys = Vec::with_capacity(FIRST_USER + count);
        keys.extend_from_slice(&KEYS);
        Self { slots: SLOTS.to_vec(), keys, user: Vec::with_capacity(count) }
    }

    /// The number of symbols, which is the length of a table indexed by them.
    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The number of names and numbers that the author brought.
    #[inline]
    pub fn user_count(&self) -> usize {
        self.user.len()
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &'a str {
        match symbol.index().checked_sub(FIRST_USER) {
            Some(index) => self.user[index].0,
            None => fixed(symbol.index()).0,
        }
    }

    /// The value of a number, of `true` or of `false`.
    #[inline]
    pub fn literal(&self, symbol: Symbol) -> Option<Literal> {
        match self.token(symbol.index() as u32).0 {
            Kind::Number => self.user[symbol.index() - FIRST_USER].1,
            kind @ (Kind::True | Kind::False) => Some(Literal::bool(kind == Kind::True)),
            _ => None,
        }
    }

    #[inline(always)]
    fn token(&self, index: u32) -> (Kind, u32) {
        (Kind::from_byte(self.keys[index as usize].tag()), index)
    }

    /// Gives the token and the index of the symbol with a short key, if the first probe finds it.
    #[inline(always)]
    pub(super) fn glance(&self) -> impl Fn(Key) -> Option<(Kind, u32)> {
        let (slots, keys) = (self.slots.as_slice(), self.keys.as_slice());
        move |key| {
            let index = *slots.get(key.slot(slots.len()))?;
            let found = keys.get(index as usize)?;
            found.is(key).then(|| (Kind::from_byte(found.tag()), index))
        }
    }

    /// The token and the index of the symbol spelt by the first `length` bytes of `text`.
    #[inline(always)]
    pub(super) fn find(&mut self, text: &[u8], length: usize) -> Result<(Kind, u32), Vacancy> {
        let key = Key::new(text, length);
        let mut slot = key.slot(self.slots.len());
        while let index @ 1.. = self.slots[slot] {
            let spelling = || self.text(Symbol::new(index as usize)).as_bytes();
            if self.keys[index as usize].is(key) && (length < HEAD || spelling() == &text[..length])
            {
                self.promote(key, slot);
                return Ok(self.token(index));
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Err(Vacancy { key, slot })
    }

    /// Adds a name, or a number that has a `value`.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        place: Vacancy,
        text: &'a str,
        value: Option<Literal>,
    ) -> (Kind, u32) {
        let (kind, index) = (value.map_or(Kind::Name, |_| Kind::Number), self.len() as u32);
        self.slots[place.slot] = index;
        self.promote(place.key, place.slot);
        self.keys.push(place.key.with_tag(kind as u8));
        self.user.push((text, value));
        if self.len() * 2 > self.slots.len() {
            self.grow();
        }
        (kind, index)
    }

    /// Moves the symbol in `slot` to where [`glance`](Self::glance) looks. Most of those that it
    /// could displace are never used.
    #[inline(always)]
    fn promote(&mut self, key: Key, slot: usize) {
        let first = key.slot(self.slots.len());
        self.slots.swap(first, slot);
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; self.slots.len() * 4];
        place_all(&mut self.slots, &self.keys);
    }
}

impl Vacancy {
    /// Whether the spelling is short and ASCII.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.key.is_ascii()
    }
}

const fn fixed(index: usize) -> (&'static str, Kind) {
    match index {
        ..FIRST_PREDECLARED => FIXED[index - FIRST_FIXED],
        FIRST_PREDECLARED..FIRST_RESERVED => {
            (predeclared::ALL[index - FIRST_PREDECLARED].0, Kind::Name)
        }
        _ => (RESERVED[index - FIRST_RESERVED], Kind::Reserved),
    }
}

const fn place_all(slots: &mut [u32], keys: &[Key]) {
    let mut index = FIRST_FIXED;
    while index < keys.len() {
        let mut slot = keys[index].with_tag(0).slot(slots.len());
        while slots[slot] != 0 {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slots[slot] = index as u32;
        index += 1;
    }
}
