//! Binds each use of a local to its declaration.
//!
//! The parser does this, because only names that are not local decide the order of declarations.

use xlate_ir::{Diagnostic, Scratch, ScratchArena, ScratchVec, Span};

use super::Parser;
use crate::report::{Result, over_limit};
use crate::syntax::ast::{Local, LocalId, LocalKind, Name, Owner, Slot};
use crate::syntax::symbols::Symbol;
use crate::{Code, limits};

/// The locals in scope: an array indexed by name, with an undo log.
pub(super) struct Scopes<'a> {
    /// What each symbol refers to, once it has been declared as a local or used.
    bindings: ScratchArena<'a, Symbol, Option<Slot>>,
    /// Each local in scope, with what it hides.
    log: ScratchVec<'a, (LocalId, Option<Slot>)>,
    /// Where the innermost scope starts in the log.
    innermost: usize,
    brace_depth: usize,
}

impl<'a> Scopes<'a> {
    pub fn new(symbols: usize, scratch: &'a Scratch) -> Self {
        Self {
            bindings: scratch.table(symbols, None),
            log: scratch.vec(64),
            innermost: 0,
            brace_depth: 0,
        }
    }

    /// What a use of `symbol` here refers to.
    #[inline(always)]
    pub fn mention(&mut self, symbol: Symbol) -> Slot {
        let binding = &mut self.bindings[symbol];
        *binding.insert(binding.unwrap_or(symbol.into()))
    }

    /// At module scope: whether `symbol` has been used.
    #[inline]
    pub fn is_mentioned(&self, symbol: Symbol) -> bool {
        self.bindings[symbol].is_some()
    }
}

impl Parser<'_, '_> {
    /// Runs `parse` in a new scope.
    #[inline]
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scopes.innermost, self.scopes.log.len());
        let parsed = parse(self);
        self.close_scope(outer);
        parsed
    }

    fn close_scope(&mut self, outer: usize) {
        let end = self.previous().span.end;
        for (id, hidden) in self.scopes.log.drain(self.scopes.innermost..).rev() {
            let local = &mut self.ast.locals[id];
            local.scope.end = end;
            self.scopes.bindings[local.name.symbol] = hidden;
        }
        self.scopes.innermost = outer;
    }

    /// Takes a `{`, and runs `parse` one level deeper.
    #[inline]
    pub(super) fn braced<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.scopes.brace_depth > limits::BRACE_DEPTH {
            return Err(self.reporter.report(over_limit(
                self.token().span,
                "the nesting of braces",
                limits::BRACE_DEPTH,
            )));
        }
        self.expect(super::Kind::OpenBrace)?;
        self.scopes.brace_depth += 1;
        let parsed = parse(self);
        self.scopes.brace_depth -= 1;
        parsed
    }

    /// Brings `name` into scope from here on.
    pub(super) fn declare(&mut self, name: Name, kind: LocalKind) -> LocalId {
        let id = self.ast.locals.push(Local {
            name,
            kind,
            scope: Span::new(self.previous().span.end, u32::MAX),
        });
        let hidden = self.scopes.bindings[name.symbol].replace(self.ast.slot(id));
        let first_in_scope = self.scopes.log.get(self.scopes.innermost);
        if let Some(Owner::Local(hidden)) = hidden.map(|slot| self.ast.owner(slot))
            && let Some(&(first, _)) = first_in_scope
            && hidden >= first
        {
            self.redeclared(name, hidden);
        }
        self.scopes.log.push((id, hidden));
        id
    }

    #[cold]
    fn redeclared(&mut self, name: Name, first: LocalId) {
        let message =
            format!("`{}` is declared twice in one scope", self.ast.symbols.text(name.symbol));
        let error = Diagnostic::error(Code::Redeclared, message).at(name.span);
        self.reporter.report(error.note(self.ast.locals[first].name.span, "first declared here"));
    }
}
