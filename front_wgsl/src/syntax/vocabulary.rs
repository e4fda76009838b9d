//! What spellings mean before a shader declares anything.

use xlate_ir::spelling::{Key, Vocabulary};
use xlate_ir::{Literal, Scalar};

use super::token::{Kind, RESERVED};
use crate::predeclared::{self, Predeclared};

/// What a symbol stands for unless the shader declares it.
#[derive(Clone, Copy)]
pub(super) enum Sense {
    Word(Option<&'static Predeclared>),
    Number(Literal),
}

/// What a good share of all shaders spell. These are symbols from the start, as a spelling costs ten
/// times as much when it is new.
#[rustfmt::skip]
pub(super) const COMMON: &[(&str, Sense)] = &[
    word("bool"), word("i32"), word("u32"), word("f32"), word("array"),
    word("vec2"), word("vec3"), word("vec4"), word("vec2f"), word("vec3f"), word("vec4f"),
    word("mat4x4"), word("sampler"), word("texture_2d"),
    word("uniform"), word("storage"), word("read"), word("read_write"),
    word("abs"), word("clamp"), word("dot"), word("max"), word("min"), word("select"),
    word("binding"), word("builtin"), word("group"), word("location"), word("workgroup_size"),
    word("compute"), word("fragment"), word("vertex"), word("position"), word("main"),
    word("x"), word("y"), word("z"), word("w"), word("xy"), word("xyz"), word("i"),
    digit("0"), digit("1"), digit("2"), digit("3"), digit("4"), digit("5"), digit("6"),
    digit("0u"), digit("1u"), digit("2u"), digit("3u"), digit("4u"),
    float("0.0", 0.0), float("0.5", 0.5), float("1.0", 1.0), float("2.0", 2.0),
];

const fn word(text: &str) -> (&str, Sense) {
    let mut rest = predeclared::ALL.as_slice();
    while let [(name, meaning), others @ ..] = rest {
        if Key::of(name).is(Key::of(text)) {
            return (text, Sense::Word(Some(meaning)));
        }
        rest = others;
    }
    (text, Sense::Word(None))
}

const fn digit(text: &str) -> (&str, Sense) {
    let scalar = if text.len() > 1 { Scalar::U32 } else { Scalar::AbstractInt };
    (text, Sense::Number(Literal::int(scalar, (text.as_bytes()[0] - b'0') as i64)))
}

const fn float(text: &str, value: f64) -> (&str, Sense) {
    (text, Sense::Number(Literal::float(Scalar::AbstractFloat, value)))
}

/// The predeclared names, and then the reserved words.
static WORDS: Vocabulary = {
    let (mut words, mut position) = (Vocabulary::EMPTY, 0);
    while position < predeclared::ALL.len() + RESERVED.len() {
        let key = Key::of(text(position));
        assert!(words.find(key).is_none(), "a repeat would shift the positions after it");
        words.push(key);
        position += 1;
    }
    words
};

const fn text(position: usize) -> &'static str {
    match position.checked_sub(predeclared::ALL.len()) {
        Some(reserved) => RESERVED[reserved],
        None => predeclared::ALL[position].0,
    }
}

/// The token of `word`, which has this `key` and is no keyword, and its meaning if it is predeclared.
#[inline(always)]
pub(super) fn classify(key: Key, word: &str) -> (Kind, Option<&'static Predeclared>) {
    if WORDS.may_have(key) { look_up(key, word) } else { (Kind::Name, None) }
}

#[inline(never)]
fn look_up(key: Key, word: &str) -> (Kind, Option<&'static Predeclared>) {
    match WORDS.find(key).filter(|&(position, _)| word.len() < Key::BYTES || text(position) == word)
    {
        Some((position, _)) if let Some(entry) = predeclared::ALL.get(position) => {
            (Kind::Name, Some(&entry.1))
        }
        Some(_) => (Kind::Reserved, None),
        None => (Kind::Name, None),
    }
}

/// Whether WGSL declares `name`.
pub(super) fn is_predeclared(name: &str) -> bool {
    classify(Key::of(name), name).1.is_some()
}
