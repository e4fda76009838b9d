//! HLSL as a dialect of the shared printer.

use std::cell::OnceCell;

use xlate_ir::{
    AddressSpace, Arena, BinaryOp, Diagnostic, FunctionId, Inst, InstId, Intrinsic, Module, Op,
    Operands, OverloadId, Scalar, Stage, TypeId, Value,
};
use xlate_lower::text::{Dialect, Form, Ident, Precedence, Reserved, Spelling, VersionNeed};
use xlate_lower::{Lowered, TextureCall};

use crate::packing::{Field, Packing};
use crate::{
    Code, ShaderModel, buffer, device, entry_point, intrinsic, reserved, texture, types, unrolling,
};

pub type Printer<'a> = xlate_lower::text::Printer<'a, Hlsl>;

pub struct Hlsl {
    pub model: VersionNeed<ShaderModel>,
    pub has_16_bit_types: bool,
    pub packing: Packing,
    /// The names of the array of buffers behind device pointers and of an address, once it is declared.
    pub device_memory: Option<(Ident, Ident)>,
    /// The result of the entry point that is being written.
    pub output: Option<Output>,
    /// Whether each function or its callees name a resource, once a loop has asked.
    pub resource_users: OnceCell<Arena<FunctionId, bool>>,
}

/// The structure that an entry point returns.
#[derive(Clone, Copy)]
pub struct Output {
    pub ty: TypeId,
    pub stage: Stage,
    /// Whether the entry point declares the fragment's position.
    pub reads_position: bool,
}

impl Hlsl {
    pub fn new(lowered: &Lowered) -> Self {
        let (model, packing) = (VersionNeed::new(ShaderModel::V6_0), Packing::new(lowered));
        let (has_16_bit_types, device_memory, output, resource_users) = Default::default();
        Self { model, has_16_bit_types, packing, device_memory, output, resource_users }
    }
}

/// Notes that what is being written needs `model`.
pub fn require(p: &mut Printer, model: ShaderModel, feature: &'static str) {
    p.dialect.model.raise(model, feature, p.place);
}

impl Dialect for Hlsl {
    const RESERVED: &'static Reserved = &reserved::RESERVED;
    const CONSTANT: &'static str = "static const ";
    const UNTYPED_INTEGERS: bool = true;
    const LONG: &'static str = "ll";
    const AGGREGATE_EXPRESSIONS: bool = false;
    // Only a cast splats, and DXC's SPIR-V output skips the inner conversion of `uint2(int2(x))`.
    const PREFIX_CASTS: bool = true;

    fn unsupported(message: String) -> Diagnostic {
        Diagnostic::error(Code::Unsupported, message)
    }

    #[inline]
    fn form(&self, _: &Module, inst: Inst) -> Form {
        match inst.op {
            Op::Construct { .. } if !inst.ty.is_numeric() => Form::Initializer,
            Op::Intrinsic { overload, .. }
                if buffer::interlocked(overload.intrinsic()).is_some() =>
            {
                Form::Statement
            }
            _ => Form::Expression,
        }
    }

    fn is_assignable(&self, module: &Module, pointer: Value) -> bool {
        buffer::View::of(module, pointer).is_none() && device::address_of(module, pointer).is_none()
    }

    fn scalar_name(p: &mut Printer, scalar: Scalar) -> Option<&'static str> {
        types::scalar(p, scalar)
    }

    fn type_name(p: &mut Printer, ty: TypeId) {
        types::name(p, ty);
    }

    #[inline]
    fn declarator(p: &mut Printer, ty: TypeId, name: Ident) {
        types::declarator(p, ty, name);
    }

    fn members(p: &mut Printer, ty: TypeId) {
        match p.dialect.output {
            Some(output) if output.ty == ty => entry_point::outputs(p, output),
            _ => types::members(p, ty),
        }
    }

    fn function_head(p: &mut Printer, id: FunctionId) {
        let (function, name) = (p.module.functions[id], p.function_name(id));
        types::result(p, function.result);
        p.put(" ").ident(name).put("(");
        for (index, param) in function.params().into_iter().enumerate() {
            let (ty, name) = (p.module.code[param].ty, p.name_result(param));
            // Copying in and out is safe, because the callee has no other way to the variable.
            p.separator(index).put_if(ty.is_pointer(), "inout ");
            p.declarator(ty.pointee(), name);
        }
        p.put(")");
    }

    fn open_entry_point(p: &mut Printer, index: usize) {
        entry_point::open(p, index);
    }

    fn arguments(p: &mut Printer, _: FunctionId, args: &[Value]) {
        p.list(args.iter().copied());
    }

    #[inline]
    fn load(p: &mut Printer, pointer: Value) {
        match buffer::View::of(p.module, pointer) {
            Some(view) => view.load(p),
            None => _ = p.base(pointer),
        }
    }

    #[inline]
    fn store(p: &mut Printer, pointer: Value, value: Value) {
        match buffer::View::of(p.module, pointer) {
            Some(view) => view.store(p, value),
            None => match device::address_of(p.module, pointer) {
                Some(address) => device::store(p, address, value),
                None => _ = p.base(pointer).put(" = ").value(value),
            },
        }
    }

    /// Any word of workgroup memory can be used atomically.
    fn converted_pointer(p: &mut Printer, value: Value, ty: TypeId) {
        match ty.space() {
            Some(AddressSpace::Device) => device::load(p, value, ty.pointee()),
            _ => _ = p.base(value),
        }
    }

    fn resource(p: &mut Printer, array: Value, index: Value) {
        match index.as_constant() {
            Some(_) => p.index(array, index),
            None => {
                _ = p
                    .base(array)
                    .put("[NonUniformResourceIndex(")
                    .converted(index, Scalar::U32)
                    .put(")]")
            }
        }
    }

    fn loop_attributes(p: &mut Printer, start: InstId) {
        if unrolling::is_forbidden(p, start) {
            p.put("[loop] ");
        }
    }

    fn discard(p: &mut Printer) {
        p.put("discard");
    }

    fn zero(p: &mut Printer, ty: TypeId, context: Precedence) {
        p.group(Precedence::Unary, context, |p| _ = p.put("(").ty(ty).put(")0"));
    }

    /// An initialiser is flattened to scalars, so padding needs its zeros too.
    fn braces(p: &mut Printer, ty: TypeId, mut parts: impl Iterator<Item = Value>) {
        p.put("{ ");
        let fields = p.dialect.packing.fields(&p.module.types, ty);
        for (index, &field) in fields.iter().enumerate() {
            p.separator(index);
            match field {
                Field::Member(id) => {
                    let part = parts.next().expect("each member has a part");
                    let member = &p.module.types[id];
                    let is_output = p.dialect.output.is_some_and(|output| output.ty == ty);
                    if is_output && member.io.invariant && fields.len() == 1 {
                        p.spell(entry_point::INVARIANT, &[part], member.ty);
                    } else {
                        p.operand(part, Precedence::Initializer);
                    }
                }
                Field::Padding(padding) => padding.zero(p),
            }
        }
        for (index, element) in parts.enumerate() {
            p.separator(index).operand(element, Precedence::Initializer);
        }
        p.put(" }");
    }

    /// DXC's SPIR-V output would cut an integer to 16 bits on its way to an `f16`.
    #[inline]
    fn conversion(from: TypeId, to: TypeId) -> Option<Spelling> {
        let narrows =
            to.scalar() == Some(Scalar::F16) && from.scalar().is_some_and(Scalar::is_integer);
        narrows.then_some(Spelling::Pattern("$R(($F)$a)"))
    }

    fn bitcast(from: TypeId, to: TypeId) -> Option<Spelling> {
        intrinsic::bitcast(from, to)
    }

    #[inline]
    fn operator(
        module: &Module,
        op: BinaryOp,
        operands: [Value; 2],
        result: TypeId,
    ) -> Option<Spelling> {
        let is_linear = || {
            let [left, right] = operands.map(|operand| module.type_of(operand));
            left.is_matrix() && !right.is_scalar() || right.is_matrix() && !left.is_scalar()
        };
        Some(match op {
            BinaryOp::Remainder if result.scalar().is_some_and(Scalar::is_float) => {
                intrinsic::REMAINDER
            }
            _ if result.is_scalar() => return None,
            // `floatCxR` is the transpose of the matrix, so that indexing gives a column.
            BinaryOp::Multiply if is_linear() => Spelling::Pattern("mul($1, $0)"),
            BinaryOp::And if result.scalar() == Some(Scalar::Bool) => Spelling::Call("and"),
            BinaryOp::Or if result.scalar() == Some(Scalar::Bool) => Spelling::Call("or"),
            _ => return None,
        })
    }

    fn texture_call(p: &mut Printer, call: &TextureCall) {
        texture::call(p, call);
    }

    #[inline]
    fn intrinsic(p: &mut Printer, intrinsic: Intrinsic, args: &[Value], result: TypeId) {
        if intrinsic == Intrinsic::BufferLength {
            return buffer::length(p, args[0]);
        }
        let ty = args.first().map_or(result, |&arg| p.module.type_of(arg));
        let spelling = intrinsic::spelling(intrinsic, ty).expect("it is no method of a resource");
        p.spell(spelling, args, result);
    }

    fn statement(p: &mut Printer, id: InstId, overload: OverloadId, args: Operands) {
        buffer::atomic(p, id, overload.intrinsic(), &p.module.code[args]);
    }
}
