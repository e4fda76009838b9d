//! The syntax tree, as flat arrays of small `Copy` nodes.
//!
//! An expression is a run of [`Node`]s in post-order: operands come before their operator, so a
//! loop and a stack evaluate it, however long its chains are.

use xlate_ir::{BinaryOp, Run, Scratch, ScratchArena, Span, UnaryOp, handle};

use super::symbols::{Symbol, Symbols};

handle! { pub(crate) struct AttributeId; }
handle! { pub(crate) struct BlockId; }
handle! { pub(crate) struct ClauseId; }
handle! { pub(crate) struct DeclId; }
handle! { pub(crate) struct FieldId; }
handle! { pub(crate) struct LocalId; }
handle! { pub(crate) struct NodeId; }
handle! { pub(crate) struct StmtId; }
handle! { pub(crate) struct WordId; }

handle! {
    /// What a name or a literal refers to: each symbol has one, and after those each local.
    pub(crate) struct Slot;
}

impl From<Symbol> for Slot {
    #[inline(always)]
    fn from(symbol: Symbol) -> Self {
        Self::new(symbol.index())
    }
}

/// The owner of a [`Slot`].
pub(crate) enum Owner {
    /// A literal, or a module-scope or predeclared name.
    Symbol(Symbol),
    Local(LocalId),
}

/// One source file.
pub(crate) struct Ast<'a> {
    pub source: &'a str,
    /// Where its tables are, and those of whoever reads it.
    pub scratch: &'a Scratch,
    pub symbols: Symbols<'a>,
    /// Whether text was skipped after a syntax error, so that a declaration may be missing.
    pub has_gaps: bool,
    /// Whether a module-scope name is mentioned before the end of its declaration.
    pub looks_ahead: bool,
    pub directives: Vec<Directive>,
    pub decls: ScratchArena<'a, DeclId, Decl>,
    pub attributes: ScratchArena<'a, AttributeId, Attribute>,
    pub blocks: ScratchArena<'a, BlockId, Block>,
    pub clauses: ScratchArena<'a, ClauseId, Clause>,
    pub fields: ScratchArena<'a, FieldId, Field>,
    /// Parameters and function-scope declarations, in source order.
    pub locals: ScratchArena<'a, LocalId, Local>,
    pub nodes: ScratchArena<'a, NodeId, Node>,
    pub stmts: ScratchArena<'a, StmtId, Stmt>,
    /// Context-dependent names: the arguments of directives and of some attributes.
    pub words: ScratchArena<'a, WordId, Name>,
}

/// A name, where it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// The nodes of one expression, or of a list of them. It is empty where one is left out.
pub(crate) type Expr = Run<NodeId>;
pub(crate) type Attributes = Run<AttributeId>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub role: Role,
    /// The number of template lists around it, within its expression.
    pub template_depth: u16,
    /// The whole subexpression, without parentheses around it.
    pub span: Span,
}

/// What the consumer of a node wants of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A value. The load rule applies at once, before a later operand can write the memory.
    Value,
    /// The operand of `&`, the base of `.` or `[]`, or the target of a statement. A reference stays one.
    Place,
    /// A type specifier, a template argument or a call statement, which need not be a value.
    Any,
}

/// A step of an expression. It takes its operands from the results of the steps before it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeKind {
    /// A literal or a plain name.
    Leaf(Slot),
    /// A module-scope or predeclared name, after its template arguments.
    Template {
        symbol: Symbol,
        templates: u8,
    },
    /// A call of a name that is not local, after any template arguments and then its arguments.
    Call {
        symbol: Symbol,
        templates: u8,
        arguments: u16,
    },
    Member(Symbol),
    Index,
    AddressOf,
    Deref,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Stands between the operands of `&&` or `||`.
    Guard(BinaryOp),
    /// `&&` or `||`.
    Logic(BinaryOp),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Directive {
    Enable(Run<WordId>),
    Requires(Run<WordId>),
    /// The severity, then the one or two parts of the rule's name.
    Diagnostic(Run<WordId>),
}

/// A module-scope declaration or assertion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decl {
    pub name: Option<Name>,
    pub attributes: Attributes,
    pub kind: DeclKind,
    /// Those of all its expressions.
    pub nodes: Run<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DeclKind {
    Var(Variable),
    Const(Variable),
    Override(Variable),
    Alias(Expr),
    Struct(Run<FieldId>),
    Function(Function),
    Assert(Expr),
    /// It has a syntax error, which has been reported.
    Invalid,
}

/// The parts of `var<template> name: ty = init`, and of `let`, `const` and `override`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub template: Expr,
    pub ty: Expr,
    pub init: Expr,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub parameters: Run<FieldId>,
    /// Its parameters, then the declarations in its body.
    pub locals: Run<LocalId>,
    pub result_attributes: Attributes,
    pub result: Expr,
    pub body: BlockId,
}

/// A structure member or a parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub attributes: Attributes,
    pub name: Name,
    pub ty: Expr,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub name: Name,
    pub kind: LocalKind,
    /// Where the name can be used.
    pub scope: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LocalKind {
    Parameter,
    Var,
    Let,
    Const,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub attributes: Attributes,
    pub first: Option<StmtId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub attributes: Attributes,
    pub span: Span,
    /// The one after it in its block.
    pub next: Option<StmtId>,
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(crate) enum StmtKind {
    Declare(LocalId, Variable),
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    /// `++` or `--`.
    Step {
        target: Expr,
        op: BinaryOp,
    },
    /// `_ = value`.
    Phony(Expr),
    Call(Expr),
    Assert(Expr),
    Block(BlockId),
    /// The `if` clause, then each `else if`, then perhaps an `else` with no condition.
    If(Run<ClauseId>),
    Switch {
        selector: Expr,
        body_attributes: Attributes,
        clauses: Run<ClauseId>,
    },
    Loop {
        body: BlockId,
        continuing: Option<BlockId>,
    },
    /// A `for` or a `while`.
    For {
        init: Option<StmtId>,
        condition: Expr,
        update: Option<StmtId>,
        body: BlockId,
    },
    Break,
    BreakIf(Expr),
    Continue,
    Return(Expr),
    Discard,
}

/// A branch of an `if` or of a `switch`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clause {
    /// The condition, or the case values.
    pub values: Expr,
    /// Whether it is a last `else`, or has `default` among its selectors.
    pub is_default: bool,
    pub body: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub kind: AttributeKind,
    /// Its arguments, if they are expressions.
    pub values: Expr,
    /// Its arguments, if they are context-dependent names.
    pub words: Run<WordId>,
    pub span: Span,
}

/// What an attribute takes between its parentheses.
#[derive(Clone, Copy)]
pub(super) enum Takes {
    Nothing,
    /// From one to this many expressions.
    Values(usize),
    /// One or two context-dependent names.
    Words,
    /// A severity and a rule.
    Filter,
}

macro_rules! attribute_kinds {
    ($($kind:ident $name:literal $takes:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum AttributeKind {
            $($kind,)*
        }

        impl AttributeKind {
            pub const NAMES: &[&str] = &[$($name),*];

            pub(super) fn from_name(name: &str) -> Option<(Self, Takes)> {
                match name {
                    $($name => Some((Self::$kind, $takes)),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

attribute_kinds! {
    Align "align" Takes::Values(1),
    Binding "binding" Takes::Values(1),
    BlendSrc "blend_src" Takes::Values(1),
    Builtin "builtin" Takes::Words,
    Compute "compute" Takes::Nothing,
    Const "const" Takes::Nothing,
    Diagnostic "diagnostic" Takes::Filter,
    Fragment "fragment" Takes::Nothing,
    Group "group" Takes::Values(1),
    Id "id" Takes::Values(1),
    Interpolate "interpolate" Takes::Words,
    Invariant "invariant" Takes::Nothing,
    Location "location" Takes::Values(1),
    MustUse "must_use" Takes::Nothing,
    Size "size" Takes::Values(1),
    SubgroupSize "subgroup_size" Takes::Values(1),
    Vertex "vertex" Takes::Nothing,
    WorkgroupSize "workgroup_size" Takes::Values(3),
}

impl Ast<'_> {
    #[inline]
    pub fn slot(&self, local: LocalId) -> Slot {
        Slot::new(self.symbols.len() + local.index())
    }

    #[inline]
    pub fn owner(&self, slot: Slot) -> Owner {
        match slot.index().checked_sub(self.symbols.len()) {
            Some(local) => Owner::Local(LocalId::new(local)),
            None => Owner::Symbol(Symbol::new(slot.index())),
        }
    }

    /// The symbol that `node` starts with, unless that is a local or an operator.
    #[inline]
    pub fn symbol(&self, node: &Node) -> Option<Symbol> {
        match node.kind {
            NodeKind::Leaf(slot) if let Owner::Symbol(symbol) = self.owner(slot) => Some(symbol),
            NodeKind::Template { symbol, .. } | NodeKind::Call { symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    /// The name `symbol` where it starts the expression at `span`.
    #[inline]
    pub fn name_at(&self, symbol: Symbol, span: Span) -> Name {
        let end = span.start + self.symbols.text(symbol).len() as u32;
        Name { symbol, span: Span::new(span.start, end) }
    }

    /// The place of an expression that is present.
    pub fn span(&self, expr: Expr) -> Span {
        self.nodes[expr].last().map_or(Span::NONE, |root| root.span)
    }
}
