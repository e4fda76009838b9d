//! Storage buffers, which are byte-addressed, and atomics.

use xlate_ir::{Access, InstId, Intrinsic, Module, Op, TypeId, Value};
use xlate_lower::text::{Precedence, Spelling};

use crate::dialect::{Printer, require};
use crate::{ShaderModel, device};

pub fn type_name(access: Access) -> &'static str {
    if access.can_write() { "RWByteAddressBuffer" } else { "ByteAddressBuffer" }
}

/// A scalar, a vector or an atomic in a storage buffer.
#[derive(Clone, Copy)]
pub struct View {
    buffer: Value,
    offset: Value,
    ty: TypeId,
}

impl View {
    #[inline]
    pub fn of(module: &Module, pointer: Value) -> Option<Self> {
        let inst = module.code[pointer.as_inst()?];
        let Op::View { buffer, offset } = inst.op else { return None };
        Some(Self { buffer, offset, ty: inst.ty.pointee() })
    }

    #[inline(never)]
    pub fn load(self, p: &mut Printer) {
        self.method(p, ".Load");
        p.put(")");
    }

    pub fn store(self, p: &mut Printer, value: Value) {
        self.method(p, ".Store");
        p.put(", ").value(value).put(")");
    }

    /// `buffer.Load<T>(offset`
    #[inline(always)]
    fn method(self, p: &mut Printer, name: &str) {
        p.base(self.buffer).put(name);
        if self.ty != TypeId::U32 {
            p.put("<").ty(self.ty).put(">");
        }
        p.put("(").value(self.offset);
    }
}

/// The bytes that are bound to `buffer`.
pub fn length(p: &mut Printer, buffer: Value) {
    let access = p.module.type_of(buffer).access();
    let wanted = if access.can_write() { "rw_buffer_size" } else { "buffer_size" };
    let helper = p.helper(wanted, [TypeId::U32; 2], &|p, name| {
        p.put("uint ").ident(name).put("(").put(type_name(access)).put(" buffer) {\n");
        p.put("    uint size;\n    buffer.GetDimensions(size);\n    return size;\n}");
    });
    p.ident(helper).put("(").value(buffer).put(")");
}

/// The function for `intrinsic`, if that is an atomic operation.
#[inline]
pub fn interlocked(intrinsic: Intrinsic) -> Option<&'static str> {
    match crate::intrinsic::spelling(intrinsic, TypeId::U32) {
        Some(Spelling::Call(name)) if intrinsic.touch().is_some() => Some(name),
        _ => None,
    }
}

/// Writes an atomic operation, whose result comes through an `out` parameter.
pub fn atomic(p: &mut Printer, id: InstId, intrinsic: Intrinsic, args: &[Value]) {
    let (pointer, value, ty) = (args[0], args[args.len() - 1], p.module.code[id].ty);
    match intrinsic {
        Intrinsic::AtomicCompareExchangeWeak => return compare_exchange(p, id, args),
        Intrinsic::AtomicStoreMin | Intrinsic::AtomicStoreMax => {
            require(p, ShaderModel::V6_6, "a 64-bit atomic");
            let helper = p.helper("as_uint64", [TypeId::U32; 2], &|p, name| {
                p.put("uint64_t ").ident(name).put("(uint2 words) {\n");
                p.put("    return (uint64_t(words.y) << 32) | words.x;\n}");
            });
            open_call(p, intrinsic, pointer);
            p.ident(helper).put("(").value(value).put("));\n");
            return;
        }
        _ => {}
    }
    let old = (p.is_used(id) || intrinsic == Intrinsic::AtomicExchange).then(|| p.name_result(id));
    if let Some(old) = old {
        p.line().declarator(ty, old).put(";\n");
    }
    // The value's type decides whether a minimum or a maximum is signed.
    open_call(p, intrinsic, pointer);
    p.typed(value, Precedence::Any);
    if let Some(old) = old {
        p.put(", ").ident(old);
    }
    p.put(");\n");
}

fn compare_exchange(p: &mut Printer, id: InstId, args: &[Value]) {
    let (ty, scalar) = (p.module.code[id].ty, p.module.type_of(args[1]));
    let (expected, result) = (p.temporary(), p.name_result(id));
    let [old, exchanged] = [0, 1].map(|index| p.member_name(ty, index));
    p.line().declarator(scalar, expected).initializer(scalar, Some(args[1])).put(";\n");
    p.line().declarator(ty, result).put(";\n");
    open_call(p, Intrinsic::AtomicCompareExchangeWeak, args[0]);
    p.ident(expected).put(", ").typed(args[2], Precedence::Any).put(", ");
    p.ident(result).put(".").ident(old).put(");\n");
    p.line().ident(result).put(".").ident(exchanged).put(" = ");
    p.ident(result).put(".").ident(old).put(" == ").ident(expected).put(";\n");
}

/// `buffer.InterlockedAdd(offset, ` or `InterlockedAdd(shared, `
fn open_call(p: &mut Printer, intrinsic: Intrinsic, pointer: Value) {
    let name = interlocked(intrinsic).expect("only atomic operations are statements");
    if let Some(address) = device::address_of(p.module, pointer) {
        let is_wide = p.module.types.layout(p.module.type_of(pointer).pointee()).size == 8;
        if is_wide {
            require(p, ShaderModel::V6_6, "a 64-bit atomic");
        }
        device::open_call(p, address, &[name, if is_wide { "64" } else { "" }].concat());
        p.put(", ");
        return;
    }
    match View::of(p.module, pointer) {
        Some(view) => p.line().base(view.buffer).put(".").put(name).put("(").value(view.offset),
        None => p.line().put(name).put("(").value(pointer),
    }
    .put(", ");
}
