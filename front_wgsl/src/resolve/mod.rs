//! From the syntax tree to typed IR, in one walk.
//!
//! Declarations are visited after those that they mention, so every name is resolved when it is
//! met. An error abandons one statement or declaration; whatever names that fails in silence.
//!
//! Afterwards every rule of WGSL holds, except those that `xlate-validator` checks on the IR:
//! uniformity, pointer aliasing, and what a stage and its interface may use.

mod access;
mod attribute;
mod builtin;
mod call;
mod constructor;
mod conversion;
mod directive;
mod emit;
mod expression;
mod flow;
mod function;
mod literal;
mod names;
mod native;
mod operand;
mod operator;
mod order;
mod statement;
mod structure;
mod types;
mod variable;

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use xlate_ir::{
    Arena, ConstId, Constants, Diagnostic, FunctionId, Module, Names, Run, ScratchArena,
    ScratchVec, Span, TypeId, Types,
};

use self::directive::{Extensions, Filters};
use self::flow::Flow;
use self::literal::LiteralId;
use self::operand::Operand;
use self::operator::Guard;
use self::structure::MemberIndex;
use crate::report::{Reported, Reporter, Result};
use crate::syntax::ast::{Ast, Decl, DeclId, DeclKind, LocalId, Name, Slot};
use crate::syntax::symbols::Symbol;
use crate::{Code, Options};

/// Builds the module of `ast`. It means nothing if `reporter` has an error afterwards.
pub(crate) fn resolve(
    ast: &Ast<'_>,
    source: Arc<str>,
    options: Options,
    reporter: &mut Reporter,
) -> Module {
    let (module, scratch) = (empty_module(ast, source), ast.scratch);
    let mut resolver = Resolver {
        ast,
        reporter,
        module,
        options,
        extensions: Extensions::default(),
        filters: Filters::DEFAULT,
        decls: scratch.table(ast.symbols.len(), None),
        redeclared: HashSet::new(),
        entities: scratch.table(ast.decls.len(), None),
        slots: scratch.table(ast.symbols.len() + ast.locals.len(), None),
        literals: scratch.arena(ast.symbols.user_count() / 2 + 4),
        members: MemberIndex::with_capacity_in(ast.fields.len(), scratch),
        override_ids: HashMap::new(),
        wide_atomics: HashSet::new(),
        abstract_names: HashMap::new(),
        stack: scratch.vec(32),
        template_depth: 0,
        guards: Vec::new(),
        function_locals: Run::EMPTY,
        flow: Flow::default(),
        bypassed: Vec::new(),
    };
    resolver.directives();
    resolver.bind_names();
    let order = if ast.looks_ahead { resolver.dependency_order() } else { scratch.vec(0) };
    for (position, listed) in ast.decls.handles().into_iter().enumerate() {
        if resolver.reporter.is_full() {
            break;
        }
        let id = order.get(position).copied().unwrap_or(listed);
        let decl = &ast.decls[id];
        let entity = resolver.declaration(decl).ok().filter(|_| !resolver.redeclared.contains(&id));
        resolver.entities[id] = entity;
        if let (Some(name), Some(Entity::Operand(operand))) = (decl.name, entity)
            && resolver.decls[name.symbol] == Some(id)
        {
            resolver.slots[name.symbol.into()] = Some(operand);
        }
    }
    resolver.module
}

/// A module with room for what `ast` declares.
#[inline(never)]
fn empty_module(ast: &Ast<'_>, source: Arc<str>) -> Module {
    let (mut globals, mut functions, mut structs, mut members) = (0, 0, 0, 0);
    for decl in ast.decls.as_slice() {
        globals += usize::from(matches!(decl.kind, DeclKind::Var(_)));
        functions += usize::from(matches!(decl.kind, DeclKind::Function(_)));
        if let DeclKind::Struct(fields) = decl.kind {
            (structs, members) = (structs + 1, members + fields.len());
        }
    }
    Module {
        names: Names::in_source(source, ast.decls.len() + ast.fields.len() + ast.locals.len()),
        types: Types::with_capacity(structs, members),
        constants: Constants::with_capacity(ast.symbols.user_count() / 4 + 4),
        globals: Arena::with_capacity(globals),
        functions: Arena::with_capacity(functions),
        code: xlate_ir::Code::with_capacity(ast.nodes.len() * 3 / 4 + ast.stmts.len() + 8),
        ..Module::default()
    }
}

/// What a module-scope name stands for.
#[derive(Clone, Copy)]
enum Entity {
    Operand(Operand),
    Function { id: FunctionId, must_use: bool },
}

struct Resolver<'a> {
    ast: &'a Ast<'a>,
    reporter: &'a mut Reporter,
    module: Module,
    options: Options,
    extensions: Extensions,
    /// The severities in force.
    filters: Filters,

    /// The module-scope declaration of each name.
    decls: ScratchArena<'a, Symbol, Option<DeclId>>,
    /// The declarations whose name is taken again. What names one fails in silence.
    redeclared: HashSet<DeclId>,
    /// What each declaration came to, unless it has an error.
    entities: ScratchArena<'a, DeclId, Option<Entity>>,
    /// What each local stands for unless it has an error, and each symbol once it has been used.
    slots: ScratchArena<'a, Slot, Option<Operand>>,
    /// The constant scalars so far, written or computed.
    literals: ScratchArena<'a, LiteralId, literal::Entry>,
    members: MemberIndex<'a>,
    /// Where each `@id` was given.
    override_ids: HashMap<u16, Span>,
    /// The types that are or hold `atomic<vec2u>`.
    wide_atomics: HashSet<TypeId>,
    /// The names of abstract composites, which pass to their first conversion.
    abstract_names: HashMap<ConstId, xlate_ir::Name>,

    /// The results of the expression nodes that are not yet consumed.
    stack: ScratchVec<'a, Operand>,
    /// The number of template lists around the node being resolved.
    template_depth: u16,
    /// The `&&` and `||` whose right side is being resolved.
    guards: Vec<Guard>,

    /// The locals of the function being resolved.
    function_locals: Run<LocalId>,
    flow: Flow,
    /// For each `continuing` block around, the text that its loop's first `continue` skips.
    bypassed: Vec<Span>,
}

impl<'a> Resolver<'a> {
    fn declaration(&mut self, decl: &Decl) -> Result<Entity> {
        let operand = match (decl.kind, decl.name) {
            (DeclKind::Function(function), Some(name)) => {
                return self.function(name, decl.attributes, &function);
            }
            (DeclKind::Var(variable), Some(name)) => {
                self.global_variable(name, decl.attributes, variable)
            }
            (DeclKind::Const(variable), Some(name)) => self.constant(name, variable),
            (DeclKind::Override(variable), Some(name)) => {
                self.overridable(name, decl.attributes, variable)
            }
            (DeclKind::Alias(ty), Some(name)) => {
                self.ty(ty).map(|ty| Operand::of_type(ty, name.span))
            }
            (DeclKind::Struct(fields), Some(name)) => self.structure(name, fields),
            (DeclKind::Assert(condition), _) => self.assertion(condition),
            _ => Err(Reported),
        };
        operand.map(Entity::Operand)
    }

    #[inline]
    fn text(&self, symbol: Symbol) -> &'a str {
        self.ast.symbols.text(symbol)
    }

    #[inline(always)]
    fn add_name(&mut self, name: Name) -> xlate_ir::Name {
        self.module.names.add_written(name.span)
    }

    /// `ty` in backticks.
    fn spell(&self, ty: TypeId) -> String {
        format!("`{}`", self.module.spell(ty))
    }

    #[cold]
    fn fail<T>(&mut self, error: Diagnostic) -> Result<T> {
        Err(self.reporter.report(error))
    }

    #[cold]
    fn error<T>(&mut self, code: Code, span: Span, message: impl Into<String>) -> Result<T> {
        Err(self.reporter.error(code, span, message))
    }
}
