//! The words that a target keeps for itself.

use xlate_ir::spelling::{Key, Vocabulary};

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
    /// everywhere, those that members may take, and those that locals may take too.
    ///
    /// `is_scalar_type` recognises the `float` of `float3` and `float2x4`, which are reserved everywhere.
    pub const fn new(lists: [&str; LEVELS.len()], is_scalar_type: fn(&[u8]) -> bool) -> Self {
        let (mut words, mut level) = (Vocabulary::EMPTY, 0);
        while level < lists.len() {
            let mut rest = lists[level].as_bytes().trim_ascii_start();
            while !rest.is_empty() {
                let mut len = 1;
                while len < rest.len() && !rest[len].is_ascii_whitespace() {
                    len += 1;
                }
                words.push(Key::new(rest, len).with_tag(level as u8));
                rest = rest.split_at(len).1.trim_ascii_start();
            }
            level += 1;
        }
        Self { words, is_scalar_type }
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
