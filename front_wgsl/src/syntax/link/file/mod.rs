//! One file of WESL, as far as it can be read without knowing the definitions: its tokens, its
//! imports, and where each module-scope item starts and ends.

mod condition;
mod extent;
mod import;
mod tokens;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};
use xlate_ir::{Arena, Diagnostic, Run, Scratch, Span, handle};

pub(super) use self::condition::Chain;
pub(super) use self::extent::{Attributes, Node};
use self::import::{Import, Segment};
pub(super) use self::import::{ImportId, SegmentId};
pub(super) use self::tokens::{SEPARATOR, Tokens};
use crate::Code;
use crate::report::Reporter;
use crate::syntax::symbols::Symbol;
use crate::syntax::token::Kind;

/// The spans of the error are offsets in the one file.
type Result<T> = std::result::Result<T, Diagnostic>;

handle! { pub(super) struct ItemId; }

pub(super) struct File {
    pub tokens: Tokens,
    /// In source order, a group before its contents.
    pub items: Arena<ItemId, Item>,
    pub imports: Arena<ImportId, Import>,
    pub segments: Arena<SegmentId, Segment>,
    /// A token for each name that is declared or imported, so that other files can find its symbol.
    names: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// If there is any, the rest is incomplete.
    pub errors: Vec<Diagnostic>,
}

/// Something at module scope. Every position is the index of a token.
pub(super) struct Item {
    pub kind: ItemKind,
    /// All of it, from its first attribute.
    pub tokens: Range<usize>,
    pub keyword: usize,
    pub condition: Option<Range<usize>>,
}

#[derive(Clone, Copy)]
pub(super) enum ItemKind {
    Imports(Run<ImportId>),
    Directive,
    Assertion,
    Declaration {
        name: usize,
        is_private: bool,
    },
    /// Braces that put several items under one condition.
    Group,
}

impl Item {
    #[inline]
    pub fn name(&self) -> Option<usize> {
        match self.kind {
            ItemKind::Declaration { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// Whether `text` has any of the syntax that WESL adds, all of which is an error in WGSL.
pub fn uses_wesl(text: &Arc<str>) -> bool {
    let (tokens, _) = Tokens::new(text.clone());
    (0..tokens.len()).any(|at| match tokens.kind(at) {
        Kind::At => tokens.is_condition(at) || tokens.is(at + 1, Kind::Bang),
        Kind::Name | Kind::Reserved => {
            tokens.is_separator(at + 1)
                || tokens.is_visibility(at)
                || tokens.text(at) == "import"
                    && (tokens.is_identifier(at + 1) || tokens.is(at + 1, Kind::OpenBrace))
        }
        _ => false,
    })
}

impl File {
    pub fn parse(text: Arc<str>) -> Self {
        let (tokens, errors) = Tokens::new(text);
        let mut file = Self {
            items: Arena::with_capacity(tokens.len() / 32),
            imports: Arena::default(),
            segments: Arena::default(),
            names: HashTable::with_capacity(tokens.len() / 32),
            hasher: DefaultHashBuilder::default(),
            tokens,
            errors,
        };
        if file.errors.is_empty() {
            file.errors = Vec::from_iter(file.outline().err());
        }
        file
    }

    /// Every byte.
    pub fn whole(&self) -> Span {
        Span::new(0, self.tokens.source.len() as u32)
    }

    /// The symbol of `name`, if under some conditions the file declares or imports it.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        let token = self.names.find(self.hasher.hash_one(name), |&it| self.tokens.text(it) == name);
        token.map(|&token| self.tokens.symbol(token))
    }

    /// Whether `item` is an entry point or an override.
    pub fn is_chosen_by_name(&self, item: ItemId) -> bool {
        let (tokens, item) = (&self.tokens, &self.items[item]);
        let is_stage = |at| {
            tokens.is(at, Kind::At)
                && matches!(tokens.text(at + 1), "vertex" | "fragment" | "compute")
        };
        tokens.is(item.keyword, Kind::Override) || (item.tokens.start..item.keyword).any(is_stage)
    }

    fn add_name(&mut self, token: usize) {
        let hash = |&token: &usize| self.hasher.hash_one(self.tokens.text(token));
        let is_same = |&other: &usize| self.tokens.symbol(other) == self.tokens.symbol(token);
        self.names.entry(hash(&token), is_same, hash).or_insert(token);
    }

    fn outline(&mut self) -> Result<()> {
        self.tokens.pair_braces()?;
        let (mut at, mut declaration) = (0, None);
        while !self.tokens.is(at, Kind::End) {
            // Braces pair up, so this one ends a group.
            if matches!(self.tokens.kind(at), Kind::Semicolon | Kind::CloseBrace) {
                at += 1;
                continue;
            }
            let item = self.item(at)?;
            at = item.tokens.end;
            match (item.kind, declaration) {
                (ItemKind::Group, _) => at = item.keyword + 1,
                (ItemKind::Assertion | ItemKind::Declaration { .. }, None) => {
                    declaration = Some(item.keyword)
                }
                (ItemKind::Imports(_) | ItemKind::Directive, Some(first)) => {
                    return Err(self.late(&item, first));
                }
                _ => {}
            }
            self.items.push(item);
        }
        Ok(())
    }

    fn item(&mut self, start: usize) -> Result<Item> {
        if self.tokens.is(start, Kind::At) && self.tokens.is(start + 1, Kind::Bang) {
            // A module attribute, such as `@!wildcardable;`, binds no name and changes no result.
            let tokens = start..self.tokens.node_end(start + 2, Node::Statement)?;
            return Ok(Item {
                kind: ItemKind::Imports(Run::EMPTY),
                tokens,
                keyword: start,
                condition: None,
            });
        }
        let Attributes { condition, end: first, has_others } = self.tokens.attributes(start)?;
        let keyword = first + usize::from(self.tokens.is_visibility(first));
        let visibility = (keyword > first).then(|| self.tokens.text(first));
        let kind = match self.tokens.kind(keyword) {
            Kind::Reserved if self.tokens.text(keyword) == "import" => {
                let (imports, end) = self.import_statement(keyword + 1, visibility.is_some())?;
                return Ok(Item {
                    kind: ItemKind::Imports(imports),
                    tokens: start..end,
                    keyword,
                    condition,
                });
            }
            Kind::Alias | Kind::Const | Kind::Fn | Kind::Override | Kind::Struct | Kind::Var => {
                let name = self.tokens.identifier(self.tokens.declared_name(keyword))?;
                let is_private = visibility == Some("private");
                self.add_name(name);
                ItemKind::Declaration { name, is_private }
            }
            Kind::ConstAssert => ItemKind::Assertion,
            Kind::Enable | Kind::Requires | Kind::Diagnostic if !has_others => ItemKind::Directive,
            Kind::OpenBrace if condition.is_some() && !has_others => ItemKind::Group,
            _ => return Err(self.not_an_item(keyword)),
        };
        Ok(Item {
            kind,
            tokens: start..self.tokens.node_end(keyword, Node::Statement)?,
            keyword,
            condition,
        })
    }

    /// The parser knows what such text is likely to have been meant as.
    #[cold]
    fn not_an_item(&self, at: usize) -> Diagnostic {
        let (start, mut reporter) = (self.tokens.span(at).start, Reporter::default());
        crate::syntax::parse(
            &self.tokens.source[start as usize..],
            &Scratch::new(0),
            &mut reporter,
        );
        let is_here =
            |error: &&Diagnostic| error.place.as_ref().is_some_and(|it| it.span.start == 0);
        match reporter.finish().iter().find(is_here) {
            Some(error) => super::shift_error(error, start),
            None => self.tokens.expected("a declaration", at),
        }
    }

    #[cold]
    fn late(&self, item: &Item, declaration: usize) -> Diagnostic {
        let message = "imports and directives must come before all declarations";
        let error =
            Diagnostic::error(Code::LateDirective, message).at(self.tokens.span(item.keyword));
        error.note(self.tokens.span(declaration), "the first declaration")
    }
}
