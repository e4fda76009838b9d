//! Gives each declaration a name that the target accepts: the author's, wherever that is legal.
//!
//! No name ever hides another, so text can be moved and repeated without capturing anything. A name is
//! free again when its scope ends, which lets consecutive loops each have their `i`.

use xlate_ir::spelling::Key;
use xlate_ir::{Scratch, ScratchArena, ScratchVec, handle, hash_of};

use super::reserved::Level;
use super::words::Words;
use super::{Ident, Reserved};

/// What a declaration declares, which decides whose names it must avoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A member. It avoids its siblings and types.
    Member,
    /// A parameter or a local. It lasts until its scope ends.
    Local,
    /// A function, a constant or a variable at module scope.
    Global,
    /// A type.
    Type,
}

impl Role {
    fn level(self) -> Level {
        match self {
            Self::Member => Level::Member,
            Self::Local => Level::Local,
            Self::Global | Self::Type => Level::Module,
        }
    }
}

handle! {
    /// A scope. No two share a handle, so a name is free again without a visit when its scope ends.
    struct ScopeId;
}

/// Has ended from the start.
const NO_SCOPE: ScopeId = ScopeId::new(0);
/// Never ends.
const MODULE: ScopeId = ScopeId::new(1);

/// How a word is in use as a name.
#[derive(Clone, Copy)]
struct Entry {
    /// Two long names with one key would merely be spelt alike.
    key: Key,
    /// The name before it in its bucket.
    previous: Option<Ident>,
    /// The latest scope that took it for a member, and for anything else. A type takes both.
    as_member: ScopeId,
    as_object: ScopeId,
    /// The numbered variants up to this one are taken, so a search for a free one starts after it.
    last_suffix: u32,
    reserved: Level,
}

impl Entry {
    const FREE: Self = Self {
        key: Key::NONE,
        previous: None,
        as_member: NO_SCOPE,
        as_object: NO_SCOPE,
        last_suffix: 0,
        reserved: Level::Never,
    };
}

/// The `last_suffix` that `stem` has again when `scope` ends.
struct Undo {
    scope: ScopeId,
    stem: Ident,
    last_suffix: u32,
}

pub(super) struct Namer<'a> {
    words: Words<'a, Entry>,
    reserved: &'static Reserved,
    /// By hash, the latest name that has been asked for. There are a power of two.
    buckets: ScratchVec<'a, Option<Ident>>,
    salt: u64,
    /// The scope around each one that is open.
    parents: ScratchArena<'a, ScopeId, Option<ScopeId>>,
    scope: ScopeId,
    undos: Vec<Undo>,
}

impl<'a> Namer<'a> {
    /// A namer for about this many `names`, and `others` among its words. Far more only makes it slower.
    pub fn new(
        reserved: &'static Reserved,
        names: usize,
        others: usize,
        scratch: &'a Scratch,
    ) -> Self {
        let mut parents = scratch.arena(64);
        parents.as_mut_vec().extend([None, Some(MODULE)]);
        Self {
            words: Words::with_capacity(names + others, scratch),
            reserved,
            buckets: scratch.filled((2 * (names + others)).next_power_of_two(), None),
            salt: hash_of(names),
            parents,
            scope: MODULE,
            undos: Vec::new(),
        }
    }

    /// Adds the first `len` bytes of `text` as a word that no declaration takes, such as a literal.
    #[inline]
    pub fn add(&mut self, text: &[u8], len: usize) -> Ident {
        self.words.add(text, len, Entry::FREE)
    }

    #[inline(always)]
    pub fn write(&self, ident: Ident, out: &mut Vec<u8>) {
        self.words.write(ident, out);
    }

    #[inline]
    pub fn open_scope(&mut self) {
        self.scope = self.parents.push(Some(self.scope));
    }

    #[inline]
    pub fn close_scope(&mut self) {
        while let Some(undo) = self.undos.pop_if(|undo| undo.scope == self.scope) {
            self.words.note(undo.stem).last_suffix = undo.last_suffix;
        }
        self.scope = self.parents[self.scope].take().expect("scopes are balanced");
    }

    /// Takes the first `len` bytes of `text`, or the nearest name that is legal and free.
    #[inline(never)]
    pub fn claim(&mut self, text: &[u8], len: usize, role: Role) -> Ident {
        self.take(text, len, role).unwrap_or_else(|stem| match stem {
            Some(stem) => self.variant(stem, role),
            None => self.claim_plain(&text[..len], role),
        })
    }

    /// Takes just that name. Otherwise the error is its handle, if it is plain.
    #[inline(always)]
    fn take(&mut self, text: &[u8], len: usize, role: Role) -> Result<Ident, Option<Ident>> {
        let key = Key::new(text, len);
        if !key.is_ascii() || starts_oddly(&text[..len]) {
            return Err(None);
        }
        let ident = self.intern(text, len, key);
        let entry = self.words.note(ident);
        let holder = if role == Role::Member { &mut entry.as_member } else { &mut entry.as_object };
        if entry.reserved <= role.level() || self.parents[*holder].is_some() {
            return Err(Some(ident));
        }
        *holder = if role.level() == Level::Module { MODULE } else { self.scope };
        if role == Role::Type {
            entry.as_member = MODULE;
        }
        Ok(ident)
    }

    /// `stem_` for a reserved word, and otherwise the first free one of `stem_1`, `stem_2` and so on.
    #[inline(never)]
    fn variant(&mut self, stem: Ident, role: Role) -> Ident {
        let Entry { last_suffix, reserved, .. } = *self.words.note(stem);
        let mut name = Vec::with_capacity(64);
        self.words.write(stem, &mut name);
        let end = name.len() + usize::from(!name.ends_with(b"_"));
        name.push(b'_');
        let (mut suffix, mut is_numbered) = (last_suffix, reserved > role.level());
        let ident = loop {
            if std::mem::replace(&mut is_numbered, true) {
                suffix += 1;
                name.truncate(end);
                name.extend_from_slice(itoa::Buffer::new().format(suffix).as_bytes());
            }
            if let Ok(ident) = self.take(&name, name.len(), role) {
                break ident;
            }
        };
        self.words.note(stem).last_suffix = suffix;
        if role.level() != Level::Module {
            self.undos.push(Undo { scope: self.scope, stem, last_suffix });
        }
        ident
    }

    /// Takes the runs of ASCII letters and digits in `name`, joined by underscores.
    #[cold]
    fn claim_plain(&mut self, name: &[u8], role: Role) -> Ident {
        let mut plain = Vec::with_capacity(name.len() + 1);
        for run in name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
            plain.extend_from_slice(run);
            plain.push(b'_');
        }
        plain.pop();
        if !plain.first().is_some_and(u8::is_ascii_alphabetic) {
            plain.insert(0, b'v');
        }
        self.claim(&plain, plain.len(), role)
    }

    /// The handle of the first `len` bytes of `text`, which have this `key`.
    #[inline(always)]
    fn intern(&mut self, text: &[u8], len: usize, key: Key) -> Ident {
        let bucket = key.salted(self.salt).slot(self.buckets.len());
        let mut next @ previous = self.buckets[bucket];
        while let Some(ident) = next {
            let entry = self.words.note(ident);
            if entry.key.is(key) {
                return ident;
            }
            next = entry.previous;
        }
        let reserved = self.reserved.level(&text[..len], key);
        let entry = Entry { key, previous, reserved, ..Entry::FREE };
        *self.buckets[bucket].insert(self.words.add(text, len, entry))
    }
}

/// Whether `name` is empty, or starts like a temporary or one of the compiler's own names.
#[inline(always)]
fn starts_oddly(name: &[u8]) -> bool {
    matches!(name, [] | [b'_'] | [b'_', b'_' | b'0'..=b'9', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    static RESERVED: Reserved =
        Reserved::new(["half int", "min", "noise"], &[], |name| name == b"vec");

    fn claim(namer: &mut Namer, wanted: &str, role: Role) -> String {
        let (ident, mut text) = (namer.claim(wanted.as_bytes(), wanted.len(), role), Vec::new());
        namer.write(ident, &mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn a_name_is_free_again_after_its_scope() {
        let scratch = Scratch::new(0);
        let mut namer = Namer::new(&RESERVED, 0, 0, &scratch);
        for _ in 0..2 {
            namer.open_scope();
            assert_eq!([(); 3].map(|()| claim(&mut namer, "i", Role::Local)), ["i", "i_1", "i_2"]);
            namer.close_scope();
        }
    }

    #[test]
    fn a_word_is_reserved_only_where_it_would_clash() {
        for (role, expected) in [
            (Role::Member, ["half_", "min", "noise"]),
            (Role::Local, ["half_", "min_", "noise"]),
            (Role::Global, ["half_", "min_", "noise_"]),
        ] {
            let scratch = Scratch::new(0);
            let mut namer = Namer::new(&RESERVED, 0, 0, &scratch);
            assert_eq!(
                ["half", "min", "noise"].map(|name| claim(&mut namer, name, role)),
                expected
            );
        }
    }

    #[test]
    fn variants_skip_reserved_and_taken_names() {
        let scratch = Scratch::new(0);
        let mut namer = Namer::new(&RESERVED, 0, 0, &scratch);
        let names = ["int_1", "int", "int", "vec2", "vec2x4", "vec5"]
            .map(|name| claim(&mut namer, name, Role::Global));
        assert_eq!(names, ["int_1", "int_", "int_2", "vec2_", "vec2x4_", "vec5"]);
    }

    #[test]
    fn a_member_avoids_types_but_not_variables() {
        let scratch = Scratch::new(0);
        let mut namer = Namer::new(&RESERVED, 0, 0, &scratch);
        claim(&mut namer, "color", Role::Global);
        claim(&mut namer, "Light", Role::Type);
        let names = ["color", "Light"].map(|name| claim(&mut namer, name, Role::Member));
        assert_eq!(names, ["color", "Light_1"]);
    }

    #[test]
    fn any_name_becomes_distinct_ascii() {
        let scratch = Scratch::new(0);
        let mut namer = Namer::new(&RESERVED, 0, 0, &scratch);
        let names =
            ["größe", "数", "据", "_1", "__x"].map(|name| claim(&mut namer, name, Role::Local));
        assert_eq!(names, ["gr_e", "v", "v_1", "v1", "x"]);
    }
}
