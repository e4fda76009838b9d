//! MSL as a dialect of the shared printer.

use xlate_ir::{
    BinaryOp, Builtin, Diagnostic, FunctionId, Inst, InstId, Intrinsic, Module, Op, Operands,
    OverloadId, Scalar, Stage, TypeId, Value,
};
use xlate_lower::text::{Dialect, Form, Ident, Precedence, Reserved, Spelling, VersionNeed};
use xlate_lower::{Lowered, TextureCall};

use crate::layout::{Field, Layouts};
use crate::{
    Code, Options, Version, binding_array, entry_point, function, intrinsic, memory, reserved,
    texture, types,
};

pub type Printer<'a> = xlate_lower::text::Printer<'a, Msl>;

pub struct Msl {
    pub version: VersionNeed<Version>,
    /// Whether lowering has made up for a `discard_fragment` that ends the invocation.
    discard_kills: bool,
    pub has_invariant_position: bool,
    pub layouts: Layouts,
    /// The template that wraps a C array, once it is declared.
    pub array_template: Option<Ident>,
    /// The structure that a binding array has for each type of resource, once it is declared.
    pub bindings: Vec<(TypeId, Ident)>,
    /// The result and the stage of the entry point that is being written.
    pub output: Option<(TypeId, Stage)>,
}

impl Msl {
    pub fn new(lowered: &Lowered, options: &Options) -> Self {
        Self {
            version: VersionNeed::new(Version::V2_1),
            discard_kills: options.discard_kills(),
            has_invariant_position: false,
            layouts: Layouts::new(lowered),
            array_template: None,
            bindings: Vec::new(),
            output: None,
        }
    }

    fn is_output(&self, ty: TypeId) -> bool {
        self.output.is_some_and(|output| output.0 == ty)
    }
}

/// Notes that what is being written needs `version`, on macOS or on iOS.
pub fn require(p: &mut Printer, version: Version, feature: &'static str) {
    p.dialect.version.raise(version, feature, p.place);
}

impl Dialect for Msl {
    const RESERVED: &'static Reserved = &reserved::RESERVED;
    const CONSTANT: &'static str = "constant ";
    const UNTYPED_INTEGERS: bool = false;
    const LONG: &'static str = "l";
    const AGGREGATE_EXPRESSIONS: bool = true;
    const PREFIX_CASTS: bool = false;

    fn unsupported(message: String) -> Diagnostic {
        Diagnostic::error(Code::Unsupported, message)
    }

    #[inline]
    fn form(&self, module: &Module, inst: Inst) -> Form {
        let clips = || {
            let members = module.types.members(inst.ty);
            members.iter().any(|member| member.io.builtin == Some(Builtin::ClipDistances))
        };
        match inst.op {
            Op::Intrinsic { overload, args, .. } => texture::form(module, overload, args),
            _ if !inst.ty.is_numeric() && clips() => Form::Repeating,
            _ => Form::Expression,
        }
    }

    fn is_assignable(&self, module: &Module, pointer: Value) -> bool {
        memory::is_plain(&self.layouts, module, pointer)
    }

    fn scalar_name(p: &mut Printer, scalar: Scalar) -> Option<&'static str> {
        types::scalar(p, scalar)
    }

    fn type_name(p: &mut Printer, ty: TypeId) {
        types::name(p, ty);
    }

    fn members(p: &mut Printer, ty: TypeId) {
        match p.dialect.output {
            Some((output, stage)) if output == ty => entry_point::outputs(p, ty, stage),
            _ => types::members(p, ty),
        }
    }

    fn function_head(p: &mut Printer, id: FunctionId) {
        function::head(p, id);
    }

    fn open_entry_point(p: &mut Printer, index: usize) {
        entry_point::open(p, index);
    }

    fn arguments(p: &mut Printer, callee: FunctionId, args: &[Value]) {
        function::arguments(p, callee, args);
    }

    #[inline]
    fn load(p: &mut Printer, pointer: Value) {
        memory::load(p, pointer);
    }

    #[inline]
    fn store(p: &mut Printer, pointer: Value, value: Value) {
        memory::store(p, pointer, value);
    }

    fn converted_pointer(p: &mut Printer, value: Value, ty: TypeId) {
        memory::converted_pointer(p, value, ty);
    }

    fn resource(p: &mut Printer, array: Value, index: Value) {
        binding_array::element(p, array, index);
    }

    fn discard(p: &mut Printer) {
        if !p.dialect.discard_kills {
            require(p, Version::V2_3, "`discard`");
        }
        p.put("discard_fragment()");
    }

    #[inline]
    fn member(p: &mut Printer, base: Value, index: u32) {
        memory::member(p, base, index);
    }

    fn zero(p: &mut Printer, ty: TypeId, context: Precedence) {
        if ty.is_numeric() {
            p.ty(ty).put("(").zero(ty.with_size(1), Precedence::Any).put(")");
        } else if context == Precedence::Initializer {
            p.put("{}");
        } else {
            p.ty(ty).put("{}");
        }
    }

    fn braces(p: &mut Printer, ty: TypeId, mut parts: impl Iterator<Item = Value>) {
        let types = &p.module.types;
        let (fields, is_output) = (p.dialect.layouts.fields(types, ty), p.dialect.is_output(ty));
        p.put("{ ");
        for (index, &field) in fields.iter().enumerate() {
            p.separator(index);
            let Field::Member(id) = field else {
                p.put("{}");
                continue;
            };
            let part = parts.next().expect("each member has a part");
            if is_output && types[id].io.builtin == Some(Builtin::ClipDistances) {
                entry_point::clip_distances(p, part);
            } else {
                p.value(part);
            }
        }
        for (index, element) in parts.enumerate() {
            p.separator(index).value(element);
        }
        p.put(" }");
    }

    fn bitcast(_: TypeId, _: TypeId) -> Option<Spelling> {
        Some(Spelling::Pattern("as_type<$R>($0)"))
    }

    #[inline]
    fn operator(
        module: &Module,
        op: BinaryOp,
        operands: [Value; 2],
        result: TypeId,
    ) -> Option<Spelling> {
        let is_fmod = op == BinaryOp::Remainder && result.scalar().is_some_and(Scalar::is_float);
        is_fmod.then(|| match operands.map(|operand| module.type_of(operand).is_scalar()) {
            [true, false] => Spelling::Pattern("fmod($R($0), $1)"),
            [false, true] => Spelling::Pattern("fmod($0, $R($1))"),
            _ => Spelling::Call("fmod"),
        })
    }

    fn texture_call(p: &mut Printer, call: &TextureCall) {
        texture::call(p, call);
    }

    #[inline]
    fn intrinsic(p: &mut Printer, intrinsic: Intrinsic, args: &[Value], result: TypeId) {
        intrinsic::call(p, intrinsic, args, result);
    }

    fn statement(p: &mut Printer, _: InstId, overload: OverloadId, args: Operands) {
        let call = TextureCall::of(p.module, overload, args);
        texture::fenced_store(p, &call.expect("only a store to a texture is a statement"));
    }
}
