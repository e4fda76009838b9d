//! The structural verifier, for IR that is parsed or built by hand, and for front ends under test.
//!
//! In a sound module:
//!
//! - every handle is in range (`declarations`), and every type in use can exist (`types`);
//! - markers are balanced, jumps have targets, and each operand is visible where it is used (`body`);
//! - the types of each operation's operands and result agree (`typing`);
//! - no function calls itself, however indirectly.
//!
//! Rows of the type table that nothing uses are free to be abstract or stale. The rules of WGSL that a
//! sound module can still break are for [`validate`](crate::validate).

mod body;
mod declarations;
mod types;
mod typing;
mod written;

use xlate_ir::{
    Arena, Diagnostic, InstId, Module, Name, Semantics, Span, TypeId, Value, ValueKind,
};

pub use self::written::verify_written;
use crate::{Code, order};

/// Checks that `module` is structurally sound, and gives the first fault if it is not.
pub fn verify(module: &Module) -> Result<(), Diagnostic> {
    let mut verifier = Verifier {
        module,
        sound_types: types::sound_types(module),
        visible: Arena::filled(module.code.table_len(), false),
    };
    verifier.declarations()?;
    for (_, function) in module.functions.iter() {
        verifier.body(function)?;
    }
    let cycle = |call| malformed("this call closes a cycle", module.code.span(call));
    order::callee_first(module).map(drop).map_err(cycle)
}

/// The outcome of a check that does not know its place.
type Checked<T = ()> = Result<T, &'static str>;

struct Verifier<'a> {
    module: &'a Module,
    sound_types: Arena<TypeId, bool>,
    /// The instructions that an operand may name here.
    visible: Arena<InstId, bool>,
}

impl Verifier<'_> {
    fn is_wgsl(&self) -> bool {
        self.module.semantics == Semantics::Wgsl
    }

    fn ty(&self, ty: TypeId) -> Checked {
        require(self.sound_types.get(ty) == Some(&true), "no value can have this type")
    }

    /// The type of an operand, which must exist here.
    fn operand(&self, value: Value) -> Checked<TypeId> {
        let module = self.module;
        let exists = match value.kind() {
            ValueKind::Inst(id) => self.visible.get(id) == Some(&true),
            ValueKind::Constant(id) => id.index() < module.constants.table_len(),
            ValueKind::Global(id) => id.index() < module.globals.len(),
            ValueKind::Override(id) => id.index() < module.override_exprs.len(),
        };
        require(exists, "an operand is not defined here")?;
        let ty = module.type_of(value);
        self.ty(ty).map(|()| ty)
    }

    fn name(&self, name: Name) -> Checked {
        require(name.index() < self.module.names.count(), "its name is not in the module")
    }
}

fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

/// Gives a fault its place.
fn at(span: Span) -> impl Fn(&str) -> Diagnostic {
    move |fault| malformed(fault, span)
}

#[cold]
fn malformed(fault: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::MalformedIr, format!("malformed IR: {fault}")).at(span)
}
