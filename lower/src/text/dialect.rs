//! What differs between the languages that the printer writes.

use xlate_ir::{
    BinaryOp, Diagnostic, FunctionId, Inst, InstId, Intrinsic, Module, Operands, OverloadId,
    Scalar, TypeId, Value,
};

use super::{Ident, Precedence, Printer, Reserved, Spelling};
use crate::TextureCall;

/// The shape of the text for a constructor or a built-in function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// An expression that has each operand once.
    #[default]
    Expression,
    /// An expression that has an operand more than once.
    Repeating,
    /// A list in braces, which can only initialise a variable.
    Initializer,
    /// Whole statements, which [`Dialect::statement`] writes.
    Statement,
}

/// A C-like language. The printer calls these for what it cannot spell itself, and they call it back.
///
/// What takes no [`Precedence`] writes a postfix expression, such as a call.
pub trait Dialect: Sized {
    /// The words that no declaration may take.
    const RESERVED: &'static Reserved;
    /// What opens the declaration of a constant at module scope.
    const CONSTANT: &'static str;
    /// Whether an integer without a suffix takes its type from what stands around it.
    const UNTYPED_INTEGERS: bool;
    /// The suffix of a signed integer of 64 bits.
    const LONG: &'static str;
    /// Whether a structure or an array can be written as an expression: its type, and a list in braces.
    const AGGREGATE_EXPRESSIONS: bool;

    /// Whether a conversion to a vector or a matrix is `(T)x` rather than `T(x)`.
    const PREFIX_CASTS: bool;

    /// The error for what the language cannot express.
    fn unsupported(message: String) -> Diagnostic;

    /// The shape of an [`Op::Construct`](xlate_ir::Op::Construct) or of a call that works on a texture or on memory.
    fn form(&self, module: &Module, inst: Inst) -> Form;

    /// Whether `pointer` is spelt as something that `+=` can change.
    fn is_assignable(&self, module: &Module, pointer: Value) -> bool;

    /// The name of a scalar type, if the language has it.
    fn scalar_name(p: &mut Printer<Self>, scalar: Scalar) -> Option<&'static str>;

    /// Writes the name of `ty`, which is not numeric, void or a structure.
    fn type_name(p: &mut Printer<Self>, ty: TypeId);

    /// Writes the declaration of `name` as a `ty` that is not numeric, without an initialiser.
    fn declarator(p: &mut Printer<Self>, ty: TypeId, name: Ident) {
        p.ty(ty).put(" ").ident(name);
    }

    /// Writes the members of a structure, a line each, naming them with [`Printer::name_member`].
    fn members(p: &mut Printer<Self>, ty: TypeId);

    /// Writes all that precedes the body of a function that is not an entry point.
    fn function_head(p: &mut Printer<Self>, function: FunctionId);

    /// Writes the entry point with this index up to its first statement, so it opens the body.
    fn open_entry_point(p: &mut Printer<Self>, index: usize);

    /// Writes the arguments of a call, without the parentheses.
    fn arguments(p: &mut Printer<Self>, function: FunctionId, args: &[Value]);

    /// Writes what `pointer` points at, as a value.
    fn load(p: &mut Printer<Self>, pointer: Value);

    /// Writes a store, as an expression.
    fn store(p: &mut Printer<Self>, pointer: Value, value: Value);

    /// Writes what `value`, an address or another pointer, points at once it is converted to the pointer `ty`.
    fn converted_pointer(p: &mut Printer<Self>, value: Value, ty: TypeId);

    /// Writes the element of a binding array.
    fn resource(p: &mut Printer<Self>, array: Value, index: Value);

    /// Writes what precedes the `for` or `while` of the loop at `start`.
    fn loop_attributes(_p: &mut Printer<Self>, _start: InstId) {}

    /// Writes the statement that discards a fragment, without its semicolon.
    fn discard(p: &mut Printer<Self>);

    /// Writes a member or a component of a value, or of what a pointer points at.
    fn member(p: &mut Printer<Self>, base: Value, index: u32) {
        p.plain_member(base, index);
    }

    /// Writes the zero value of a type that is not a scalar.
    fn zero(p: &mut Printer<Self>, ty: TypeId, context: Precedence);

    /// Writes the parts of a structure or an array as a list in braces.
    fn braces(p: &mut Printer<Self>, ty: TypeId, parts: impl Iterator<Item = Value>);

    /// How to convert `from` to `to`, where a cast will not do.
    fn conversion(_from: TypeId, _to: TypeId) -> Option<Spelling> {
        None
    }

    /// How to reinterpret `from` as `to`, if the language can.
    fn bitcast(from: TypeId, to: TypeId) -> Option<Spelling>;

    /// How to spell an operator that does not mean what it does in C.
    fn operator(
        module: &Module,
        op: BinaryOp,
        operands: [Value; 2],
        result: TypeId,
    ) -> Option<Spelling>;

    /// Writes a call of a texture function.
    fn texture_call(p: &mut Printer<Self>, call: &TextureCall);

    /// Writes a call of any other built-in function. A `select` comes here only if its condition is a vector.
    fn intrinsic(p: &mut Printer<Self>, intrinsic: Intrinsic, args: &[Value], result: TypeId);

    /// Writes the lines of an instruction of [`Form::Statement`]. [`Printer::name_result`] names its result.
    fn statement(p: &mut Printer<Self>, id: InstId, overload: OverloadId, args: Operands);
}
