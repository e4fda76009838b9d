//! The words that a target keeps for itself.

use xlate_ir::spelling::{Key, Vocabulary};

use super::Spelling;

/// Where a name is declared. A word that is reserved at one level is reserved at the later ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// In a structure. Keywords, macros and type names are reserved here.
    Member,
    /// In a function. The library names that the writer uses are reserved here.
    Local,
    /// At module scope, where any name of the library would clash.
    Module,
    /// Past them all, for a word that is not reserved.
    Never,
}

const LEVELS: [Level; 3] = [Level::Member, Level::Local, Level::Module];

/// A target's reserved words.
pub struct Reserved {
    /// Each is tagged with its level.
    words: Vocabulary,
    is_scalar_type: fn(&[u8]) -> bool,
}

impl Reserved {
    /// The table of three lists of words that are separated by blank space: those that are reserved
    /// everywhere, those that members may take, and those that locals may take too. A word in several has
    /// the first level. What the `builtins` name counts as in the second list.
    ///
    /// `is_scalar_type` recognises the `float` of `float3` and `float2x4`, which are reserved everywhere.
    pub const fn new(
        [keywords, called, library]: [&str; LEVELS.len()],
        mut builtins: &[Option<Spelling>],
        is_scalar_type: fn(&[u8]) -> bool,
    ) -> Self {
        let mut words = Vocabulary::EMPTY;
        add_names(&mut words, keywords, Level::Member);
        add_names(&mut words, called, Level::Local);
        while let [first, rest @ ..] = builtins {
            // A helper stands at module scope, where no local can hide anything from it.
            if let Some(Spelling::Call(text) | Spelling::Pattern(text)) = first {
                add_names(&mut words, text, Level::Local);
            }
            builtins = rest;
        }
        add_names(&mut words, library, Level::Module);
        Self { words, is_scalar_type }
    }

    /// Whether no local can hide the function `name`.
    pub(super) fn protects(&self, name: &str) -> bool {
        name.contains("::") || self.level(name.as_bytes(), Key::of(name)) <= Level::Local
    }

    /// The first level where `name`, which has this `key` and is not empty, is reserved.
    #[inline(always)]
    pub(super) fn level(&self, name: &[u8], key: Key) -> Level {
        let [before, last] = [2, 1].map(|back| name[name.len().saturating_sub(back)]);
        let may_be_shaped = before.is_ascii_lowercase() & matches!(last, b'1'..=b'4');
        if self.words.may_have(key) | may_be_shaped {
            self.look_up(name, key)
        } else {
            Level::Never
        }
    }

    #[inline(never)]
    fn look_up(&self, name: &[u8], key: Key) -> Level {
        if let [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] = name
            && (self.is_scalar_type)(scalar)
        {
            return Level::Member;
        }
        let listed = self.words.may_have(key).then(|| self.words.find(key)).flatten();
        listed.map_or(Level::Never, |(_, level)| LEVELS[usize::from(level)])
    }
}

/// Adds the names in `text` that a variable could hide. Placeholders and parts of qualified names are none.
const fn add_names(words: &mut Vocabulary, text: &str, level: Level) {
    let (mut rest, mut before) = (text.as_bytes(), b' ');
    while let [first, ..] = *rest {
        let mut len = 0;
        while len < rest.len() && (rest[len].is_ascii_alphanumeric() || rest[len] == b'_') {
            len += 1;
        }
        let is_plain =
            !matches!(before, b'$' | b':') && !matches!(rest.split_at(len).1, [b':', ..]);
        if len == 0 {
            len = 1;
        } else if is_plain && !first.is_ascii_digit() {
            words.push(Key::new(rest, len).with_tag(level as u8));
        }
        (before, rest) = (rest[len - 1], rest.split_at(len).1);
    }
}

/// For [`Reserved::new`]: how a target spells each built-in function on each kind of scalar, by its
/// constant functions `lacks` and `spelling`.
#[macro_export]
macro_rules! builtin_spellings {
    ($lacks:path, $spelling:path) => {{
        use xlate_ir::{Intrinsic, Scalar, TypeId};
        const SCALARS: [Scalar; 5] =
            [Scalar::I32, Scalar::U32, Scalar::F16, Scalar::F32, Scalar::F64];
        let (mut all, mut at) = ([None; Intrinsic::ALL.len() * SCALARS.len()], 0);
        while at < all.len() {
            let (intrinsic, scalar) =
                (Intrinsic::ALL[at / SCALARS.len()], SCALARS[at % SCALARS.len()]);
            if !$lacks(intrinsic, TypeId::of(scalar)) {
                all[at] = $spelling(intrinsic, TypeId::of(scalar));
            }
            at += 1;
        }
        all
    }};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_avoids_what_a_built_in_names_without_a_qualifier() {
        let pattern = Spelling::Pattern("$R(outer(&$a, 1u, flags::one, relaxed))");
        let helper = Spelling::Helper { name: "helper", definition: "$R $N() { inner(); }" };
        let builtins = [Some(Spelling::Call("min")), None, Some(pattern), Some(helper)];
        let reserved = Reserved::new(["outer", "", "min max"], &builtins, |_| false);
        let level = |name: &str| reserved.level(name.as_bytes(), Key::of(name));
        assert_eq!(["outer", "max"].map(level), [Level::Member, Level::Module]);
        assert_eq!(["min", "relaxed"].map(level), [Level::Local; 2]);
        assert_eq!(
            ["R", "a", "u", "flags", "one", "helper", "inner"].map(level),
            [Level::Never; 7]
        );
    }
}
