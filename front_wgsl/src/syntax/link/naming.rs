//! Gives each declaration a name that means it wherever it is used.
//!
//! It keeps its author's name, unless that would change the meaning of some use: an earlier
//! declaration has it, another module means a predeclared name by it, or a local hides it. Then it
//! gets a number, as in `light0`.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::SmallVec;
use xlate_ir::{Arena, Diagnostic};

use super::modules::ROOT;
use super::walk::Local;
use super::{DeclId, EditId, Linker, Word};
use crate::Code;
use crate::syntax::vocabulary::is_predeclared;

pub(super) type Names<'a> = Arena<DeclId, Cow<'a, str>>;

/// What has a name already.
#[derive(Default)]
struct Claims<'a> {
    /// A declaration, or a use that means none.
    owner: Option<Word>,
    is_unknown: bool,
    /// In order, and they do not overlap.
    locals: SmallVec<[&'a Local; 2]>,
}

impl Claims<'_> {
    fn local_at(&self, edit: EditId) -> Option<Word> {
        let after = self.locals.partition_point(|local| local.hides.range().end <= edit.index());
        self.locals.get(after).filter(|local| local.hides.contains(edit)).map(|local| local.name)
    }
}

impl Linker<'_> {
    pub(super) fn choose_names(&self) -> Result<Names<'_>, Vec<Diagnostic>> {
        let mut claims =
            HashMap::<&str, Claims>::with_capacity(self.decls.len() + self.locals.len());
        for local in &self.locals {
            claims.entry(self.text(local.name)).or_default().locals.push(local);
        }
        for &word in &self.free_names {
            let claims = claims.entry(self.text(word)).or_default();
            claims.owner.get_or_insert(word);
            claims.is_unknown = !is_predeclared(self.text(word));
        }
        let hidden = self.hidden_by_locals(&claims);

        let (mut names, mut losers, mut errors) = (Names::default(), Vec::new(), Vec::new());
        for (id, decl) in self.decls.iter() {
            names.push(decl.name.map_or("", |name| self.text(name)).into());
            let Some(name) = decl.name else { continue };
            let claims = claims.entry(self.text(name)).or_default();
            match claims.owner.or(hidden[id]) {
                None => claims.owner = Some(name),
                Some(rival) if claims.is_unknown => errors.push(self.not_imported(name, rival)),
                Some(rival) if self.is_seen_by_host(id, name) => {
                    errors.push(self.pinned(name, rival))
                }
                Some(_) => losers.push(id),
            }
        }
        let (mut counters, mut numbered) = (HashMap::new(), hashbrown::HashSet::new());
        for id in losers {
            let counter = counters.entry(names[id].clone()).or_insert(0usize..);
            let mut candidates = counter.map(|number| format!("{}{number}", names[id]));
            let name = candidates
                .find(|name| !claims.contains_key(name.as_str()) && numbered.insert(name.clone()));
            names[id] = name.expect("there are more numbers than names").into();
        }
        if errors.is_empty() { Ok(names) } else { Err(errors) }
    }

    /// For each declaration, a local with the name that it would like, in whose scope it is used.
    fn hidden_by_locals(&self, claims: &HashMap<&str, Claims>) -> Arena<DeclId, Option<Word>> {
        let rivals = self.decls.as_slice().iter().map(|decl| claims.get(self.text(decl.name?)));
        let rivals: Arena<DeclId, _> = rivals.collect();
        let mut hidden = Arena::filled(self.decls.len(), None);
        for (id, edit) in self.edits.iter() {
            if let Some(decl) = edit.name
                && let Some(local) = rivals[decl].and_then(|rivals| rivals.local_at(id))
            {
                hidden[decl] = Some(local);
            }
        }
        hidden
    }

    /// Whether `decl` is an entry point or an override that the root offers as `name`.
    fn is_seen_by_host(&self, decl: DeclId, name: Word) -> bool {
        let target = self.decls[decl].target;
        name.module == ROOT && self.modules[target.module].file.is_chosen_by_name(target.item)
    }

    #[cold]
    fn not_imported(&self, declared: Word, used: Word) -> Diagnostic {
        let message = format!("cannot find `{}` in this module", self.text(used));
        let error = Diagnostic::error(Code::UnknownName, message).at(self.place(used));
        error.note(self.place(declared), "another module has one").help("import it")
    }

    #[cold]
    fn pinned(&self, name: Word, rival: Word) -> Diagnostic {
        let message = format!("`{}` means two things once the modules are linked", self.text(name));
        let error = Diagnostic::error(Code::NameClash, message)
            .label(self.place(name), "the host knows this one by name");
        error.note(self.place(rival), "here it means something else").help("rename one of them")
    }
}
