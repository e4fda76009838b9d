//! Binds module-scope names, and orders their declarations: each after all that it mentions.

use xlate_ir::{Diagnostic, ScratchArena, ScratchVec};

use super::Resolver;
use crate::Code;
use crate::syntax::ast::{DeclId, DeclKind, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    New,
    /// On the path of the search.
    Open,
    /// Placed, or reported as part of a cycle.
    Done,
}

/// A declaration on the path of the search.
struct Visit {
    decl: DeclId,
    /// Where its mentions start among those that wait.
    floor: usize,
    /// The mention that led here.
    reached_by: Option<Name>,
}

impl<'a> Resolver<'a> {
    /// Sorts the declarations by a depth-first search.
    pub(super) fn dependency_order(&mut self) -> ScratchVec<'a, DeclId> {
        let ast = self.ast;
        let mut marks = ast.scratch.table(ast.decls.len(), Mark::New);
        let mut order = ast.scratch.vec(ast.decls.len());
        let (mut path, mut waiting) = (ast.scratch.vec(8), ast.scratch.vec(32));
        for root in ast.decls.handles() {
            if marks[root] == Mark::New {
                path.push(self.visit(root, None, &mut marks, &mut waiting));
            }
            while let Some(top) = path.last() {
                let unplaced = if waiting.len() > top.floor { waiting.pop() } else { None };
                match unplaced {
                    None => {
                        marks[top.decl] = Mark::Done;
                        order.push(top.decl);
                        path.pop();
                    }
                    Some((decl, name)) if marks[decl] == Mark::New => {
                        path.push(self.visit(decl, Some(name), &mut marks, &mut waiting));
                    }
                    Some((decl, _)) if marks[decl] == Mark::Done => {}
                    Some((decl, name)) => {
                        marks[decl] = Mark::Done;
                        self.cycle(&path, decl, name);
                    }
                }
            }
        }
        order
    }

    /// Opens `decl`, and adds what it mentions and is not placed to `waiting`, the first on top.
    fn visit(
        &self,
        decl: DeclId,
        reached_by: Option<Name>,
        marks: &mut ScratchArena<DeclId, Mark>,
        waiting: &mut ScratchVec<(DeclId, Name)>,
    ) -> Visit {
        let (ast, floor) = (self.ast, waiting.len());
        marks[decl] = Mark::Open;
        waiting.extend(ast.nodes[ast.decls[decl].nodes].iter().filter_map(|node| {
            let symbol = ast.symbol(node)?;
            let decl = self.decls[symbol].filter(|&decl| marks[decl] != Mark::Done)?;
            Some((decl, ast.name_at(symbol, node.span)))
        }));
        waiting[floor..].sort_unstable_by_key(|(_, name)| !name.span.start);
        Visit { decl, floor, reached_by }
    }

    /// Binds the module-scope names.
    pub(super) fn bind_names(&mut self) {
        for (id, decl) in self.ast.decls.iter() {
            let Some(name) = decl.name else { continue };
            let first = *self.decls[name.symbol].get_or_insert(id);
            if first != id {
                let message = format!("`{}` is declared twice", self.text(name.symbol));
                let error = Diagnostic::error(Code::Redeclared, message).at(name.span);
                let error = error.note(self.declared_at(first), "first declared here");
                self.reporter.report(match decl.kind {
                    DeclKind::Function(_) => error.help("WGSL has no overloading: rename one"),
                    _ => error,
                });
                self.redeclared.insert(first);
            }
        }
    }

    /// Reports that `closing`, at the end of `path`, leads back to `start`.
    #[cold]
    fn cycle(&mut self, path: &[Visit], start: DeclId, closing: Name) {
        const SHOWN: usize = 8;
        if self.reporter.is_full() {
            return;
        }
        let name = self.text(closing.symbol);
        let mut error = Diagnostic::error(Code::Recursion, format!("`{name}` depends on itself"))
            .label(closing.span, "this closes the cycle")
            .note(self.declared_at(start), "declared here")
            .help("WGSL has no recursion, in functions or in types");
        let steps = path.iter().skip_while(|visit| visit.decl != start).skip(1);
        for step in steps.filter_map(|visit| visit.reached_by).take(SHOWN) {
            error = error
                .note(step.span, format!("the cycle goes through `{}`", self.text(step.symbol)));
        }
        self.reporter.report(error);
    }
}
