//! The kinds of diagnostic, and the list that gathers them.

use xlate_ir::{Diagnostic, Module, Op, Value, ValueKind, limits};

xlate_ir::diagnostic_codes! {
    /// An operation or a variable that the entry point's stage does not have.
    WrongStage = "wrong-stage",
    /// A call of an entry point.
    EntryPointCalled = "entry-point-called",
    /// Two resources of one entry point with the same group and binding.
    BindingCollision = "binding-collision",
    /// An entry point that uses two immediate variables.
    TwoImmediates = "two-immediates",
    /// An input or an output without exactly one of `@builtin` and `@location`.
    IoAttribute = "io-attribute",
    /// An input or an output of a type that it cannot have.
    IoType = "io-type",
    /// An input or an output that the stage does not have.
    IoStage = "io-stage",
    /// A built-in value or a location that appears twice.
    IoDuplicate = "io-duplicate",
    /// An integer between stages that is not flat.
    IntegerNotFlat = "integer-not-flat",
    /// A vertex shader that does not return a position.
    MissingPosition = "missing-position",
    /// `@blend_src` members that do not make a pair.
    BlendSources = "blend-sources",
    /// A call that reaches one variable by two names, and writes through one.
    AliasedPointer = "aliased-pointer",
    /// A buffer that is too small for a view in the function that it is passed to.
    BufferTooSmall = "buffer-too-small",
    /// A derivative in non-uniform control flow.
    DerivativeUniformity = "derivative-uniformity",
    /// A subgroup or quad operation in non-uniform control flow, or with a non-uniform operand.
    SubgroupUniformity = "subgroup-uniformity",
    /// A barrier in non-uniform control flow, or a uniform load through a non-uniform pointer.
    BarrierUniformity = "barrier-uniformity",
    /// More of something than a limit allows. It is the same kind as in a front end.
    LimitExceeded = "source-limit",
    /// IR that is not structurally sound.
    MalformedIr = "malformed-ir",
}

/// The diagnostics of one run. It keeps a bounded number of errors, and as many of the rest.
pub(crate) struct Report<'a> {
    diagnostics: &'a mut Vec<Diagnostic>,
    first: usize,
    errors: usize,
    others: usize,
}

impl<'a> Report<'a> {
    pub fn new(diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { first: diagnostics.len(), diagnostics, errors: 0, others: 0 }
    }

    #[cold]
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.others };
        if *count < limits::REPORTED_ERRORS {
            *count += 1;
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether further errors are dropped, so that a search for their causes would be wasted.
    pub fn is_full(&self) -> bool {
        self.errors == limits::REPORTED_ERRORS
    }

    /// Puts what was found in source order, and says whether it is free of errors.
    pub fn finish(self) -> bool {
        let found = &mut self.diagnostics[self.first..];
        found.sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|place| place.span.start));
        self.errors == 0
    }
}

/// The author's name for a global, a variable, a `let` or a parameter; empty for any other value.
pub(crate) fn name_of(module: &Module, value: Value) -> &str {
    match (value.kind(), module.code.op_of(value)) {
        (ValueKind::Global(id), _) => &module.names[module.globals[id].name],
        (_, Some(Op::Param { name } | Op::Var { name, .. } | Op::Let { name, .. })) => {
            &module.names[name]
        }
        _ => "",
    }
}
