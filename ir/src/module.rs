//! A whole shader: its tables and its declarations.

use crate::{
    Access, AddressSpace, Arena, Code, ConstId, Constants, EntryPoint, InstId, Literal, Name,
    Names, Op, Run, Span, TypeId, Types, Value, ValueKind, handle, keywords,
};

/// A whole shader.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The text of every name.
    pub names: Names,
    /// Every type.
    pub types: Types,
    /// Every constant.
    pub constants: Constants,
    /// The author's names for constant arrays, structures and matrices, which writers declare once.
    pub constant_names: Vec<(ConstId, Name)>,
    /// The values that a pipeline may set.
    pub overrides: Arena<OverrideId, Override>,
    /// What is computed when the shader is specialised. Operands come before their users.
    pub override_exprs: Arena<ExprId, OverrideExpr>,
    /// The variables at module scope.
    pub globals: Arena<GlobalId, Global>,
    /// The functions. A front end lists each after its callees.
    pub functions: Arena<FunctionId, Function>,
    /// The entry points, in source order.
    pub entry_points: Vec<EntryPoint>,
    /// The instructions of every function.
    pub code: Code,
    /// Whether the source has `enable f16;`, even if it uses no `f16`.
    pub enables_f16: bool,
    /// What its operations promise.
    pub semantics: Semantics,
}

keywords! {
    /// What the operations of a module promise.
    #[derive(Default)]
    pub enum Semantics {
        /// All that WGSL does. Lowering adds the guards.
        #[default]
        Wgsl = "wgsl",
        /// The front end has spelt out its own language, so nothing is guarded or zeroed beyond a
        /// variable's initialiser. No two float operations may be fused or reordered, and infinities,
        /// NaN, signed zeros and subnormals count.
        Exact = "exact",
        /// The same, but floats are as loose as in WGSL.
        Fast = "fast",
    }
}

impl Module {
    /// A module with the same names, types, constants and globals, and with room for the few that lowering adds.
    #[inline(never)]
    pub fn declarations(&self) -> Self {
        Self {
            names: self.names.clone_with_room(),
            types: self.types.clone_with_room(),
            constants: self.constants.clone_with_room(),
            constant_names: self.constant_names.clone(),
            globals: self.globals.clone_with_room(2),
            semantics: self.semantics,
            ..Self::default()
        }
    }

    /// What the size of every buffer type must be a multiple of: the size of the smallest scalar.
    pub fn buffer_granule(&self) -> u32 {
        if self.enables_f16 { 2 } else { 4 }
    }

    /// The type of `value`.
    #[inline(always)]
    pub fn type_of(&self, value: Value) -> TypeId {
        value.as_inst().map_or_else(|| self.type_of_any(value), |id| self.code[id].ty)
    }

    #[inline(never)]
    fn type_of_any(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Inst(id) => self.code[id].ty,
            ValueKind::Constant(id) => self.constants.type_of(id),
            ValueKind::Global(id) => self.globals[id].value_type(),
            ValueKind::Override(id) => self.override_exprs[id].ty,
        }
    }

    /// The global that `value` is, if that is a binding array.
    #[inline]
    pub fn binding_array(&self, value: Value) -> Option<GlobalId> {
        let id = value.as_global().filter(|_| self.types.has_binding_arrays())?;
        self.types.binding_count(self.globals[id].ty).map(|_| id)
    }

    /// The value of a constant scalar.
    #[inline]
    pub fn literal(&self, value: Value) -> Option<Literal> {
        self.constants.literal(value.as_constant()?)
    }

    /// Where `value` is computed or declared. A constant has no place.
    pub fn span_of(&self, value: Value) -> Span {
        match value.kind() {
            ValueKind::Inst(id) => self.code.span(id),
            ValueKind::Constant(_) => Span::NONE,
            ValueKind::Global(id) => self.globals[id].span,
            ValueKind::Override(id) => self.override_exprs[id].span,
        }
    }

    /// The name of an entry point.
    pub fn entry_name(&self, entry: &EntryPoint) -> &str {
        &self.names[self.functions[entry.function].name]
    }
}

handle! {
    /// A [`Function`] of a module.
    pub struct FunctionId;
}

/// A function.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// Its instructions, which open with one [`Op::Param`] for each parameter.
    ///
    /// Control may run off the end only where there is no result.
    pub insts: Run<InstId>,
    /// The number of parameters.
    pub param_count: u32,
    /// The type of its result, or [`TypeId::VOID`].
    pub result: TypeId,
    /// Where it is named in its declaration.
    pub span: Span,
}

impl Function {
    /// The instructions that stand for the parameters.
    #[inline]
    pub fn params(&self) -> Run<InstId> {
        let start = self.insts.range().start;
        Run::new(start, start + self.param_count as usize)
    }

    /// The instructions after the parameters.
    #[inline]
    pub fn body(&self) -> Run<InstId> {
        Run::new(self.params().range().end, self.insts.range().end)
    }
}

handle! {
    /// A [`Global`] of a module.
    pub struct GlobalId;
}

/// A variable at module scope.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// Its name.
    pub name: Name,
    /// What it holds.
    pub ty: TypeId,
    /// Where it lives.
    pub space: AddressSpace,
    /// What may be done to it.
    pub access: Access,
    /// Where the host binds it, if it is a resource.
    pub binding: Option<Binding>,
    /// The first value of a private variable, if not zero: a constant or an override-expression.
    pub init: Option<Value>,
    /// Where it is named in its declaration.
    pub span: Span,
}

impl Global {
    /// A variable with its space's default access, and no binding or initialiser.
    pub fn new(name: Name, ty: TypeId, space: AddressSpace, span: Span) -> Self {
        Self { name, ty, space, access: space.default_access(), binding: None, init: None, span }
    }

    /// Its type as an operand: a pointer, except that a texture or a sampler stands for itself.
    #[inline]
    pub fn value_type(&self) -> TypeId {
        if self.space == AddressSpace::Handle {
            self.ty
        } else {
            self.ty.pointer(self.space, self.access)
        }
    }
}

/// `@group` and `@binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// `@group`
    pub group: u32,
    /// `@binding`
    pub binding: u32,
}

handle! {
    /// An [`Override`] of a module.
    pub struct OverrideId;
}

/// A scalar that a pipeline may set.
#[derive(Clone, Copy, Debug)]
pub struct Override {
    /// Its name.
    pub name: Name,
    /// `@id`
    pub id: Option<u16>,
    /// Its type.
    pub ty: TypeId,
    /// Its value when none is given: a constant, or an override-expression that comes before its own.
    pub default: Option<Value>,
    /// Where it is named in its declaration.
    pub span: Span,
}

handle! {
    /// An [`OverrideExpr`] of a module.
    pub struct ExprId;
}

/// An expression whose operands are constants and other override-expressions.
///
/// Its evaluation may fail, which is an error only if the entry point being specialised uses the result.
/// The right side of `&&` or `||` is used only when the left side does not decide.
#[derive(Clone, Copy, Debug)]
pub struct OverrideExpr {
    /// [`Op::Override`], once for each override, or an operation that the evaluator knows.
    pub op: Op,
    /// Its type, which is concrete.
    pub ty: TypeId,
    /// Where it is written.
    pub span: Span,
}
