//! The predeclared names and the reserved words, in a hash table that is built at compile time.

use super::key::{HEAD, Key, place_all};
use super::token::{Kind, RESERVED};
use crate::predeclared::{self, Predeclared};

/// Free slots point at the key before this, which matches nothing.
const FIRST_PREDECLARED: usize = 1;
const FIRST_RESERVED: usize = FIRST_PREDECLARED + predeclared::ALL.len();
const COUNT: usize = FIRST_RESERVED + RESERVED.len();
const FILTER_BITS: usize = 8192;

static KEYS: [Key; COUNT] = {
    let (mut keys, mut index) = ([Key::NONE; COUNT], FIRST_PREDECLARED);
    while index < COUNT {
        keys[index] = Key::of(text(index));
        index += 1;
    }
    keys
};

static SLOTS: [u32; 1024] = {
    let mut slots = [0; _];
    place_all(&mut slots, &KEYS);
    slots
};

/// A bit for each key. It turns away nearly all of an author's names without a look at the table.
static FILTER: [u8; FILTER_BITS / 8] = {
    let (mut filter, mut index) = ([0; _], FIRST_PREDECLARED);
    while index < COUNT {
        let bit = KEYS[index].slot(FILTER_BITS);
        filter[bit / 8] |= 1 << (bit % 8);
        index += 1;
    }
    filter
};

const fn text(index: usize) -> &'static str {
    match index {
        ..FIRST_RESERVED => predeclared::ALL[index - FIRST_PREDECLARED].0,
        _ => RESERVED[index - FIRST_RESERVED],
    }
}

/// The token of `word`, which has this `key` and is no keyword, and its meaning if it is predeclared.
#[inline(always)]
pub(super) fn classify(key: Key, word: &str) -> (Kind, Option<&'static Predeclared>) {
    let bit = key.slot(FILTER_BITS);
    if FILTER[bit / 8] & 1 << (bit % 8) == 0 { (Kind::Name, None) } else { look_up(key, word) }
}

#[inline(never)]
fn look_up(key: Key, word: &str) -> (Kind, Option<&'static Predeclared>) {
    let is_same = |index: usize| KEYS[index].is(key) && (word.len() < HEAD || text(index) == word);
    match SLOTS[key.probe(&SLOTS, is_same)] as usize {
        0 => (Kind::Name, None),
        index @ ..FIRST_RESERVED => {
            (Kind::Name, Some(&predeclared::ALL[index - FIRST_PREDECLARED].1))
        }
        _ => (Kind::Reserved, None),
    }
}

/// Whether WGSL declares `name`.
pub(super) fn is_predeclared(name: &str) -> bool {
    classify(Key::of(name), name).1.is_some()
}
