//! Device memory. The high word of an address indexes an array of raw buffers, and the low word is an offset.

use xlate_ir::{AddressSpace, Module, Op, TypeId, Value};
use xlate_lower::DIRECT3D_DEVICE_MEMORY;
use xlate_lower::text::{Ident, Role};

use crate::dialect::Printer;
use crate::globals;

/// The address that `pointer` is made of, if it is a device pointer.
#[inline]
pub fn address_of(module: &Module, pointer: Value) -> Option<Value> {
    let inst = module.code[pointer.as_inst()?];
    match inst.op {
        Op::Convert { value } if inst.ty.space() == Some(AddressSpace::Device) => Some(value),
        _ => None,
    }
}

/// Writes a load of a `ty`. A function does it, because the address is needed twice.
#[inline(never)]
pub fn load(p: &mut Printer, address: Value, ty: TypeId) {
    let (memory, parameter) = memory(p);
    let helper = p.helper("load_global", [ty; 2], &|p, name| {
        p.declarator(ty, name).put("(uint64_t ").ident(parameter).put(") {\n    return ");
        buffer(p, memory, parameter)
            .put(".Load<")
            .ty(ty)
            .put(">(uint(")
            .ident(parameter)
            .put("));\n}");
    });
    p.ident(helper).put("(").value(address).put(")");
}

pub fn store(p: &mut Printer, address: Value, value: Value) {
    let ((memory, parameter), ty) = (memory(p), p.module.type_of(value));
    let helper = p.helper("store_global", [ty; 2], &|p, name| {
        p.put("void ")
            .ident(name)
            .put("(uint64_t ")
            .ident(parameter)
            .put(", ")
            .ty(ty)
            .put(" value) {\n    ");
        buffer(p, memory, parameter)
            .put(".Store<")
            .ty(ty)
            .put(">(uint(")
            .ident(parameter)
            .put("), value);\n}");
    });
    p.ident(helper).put("(").value(address).put(", ").value(value).put(")");
}

/// Names the address on a line of its own, and writes `buffer.method(offset` on the next.
pub fn open_call(p: &mut Printer, address: Value, method: &str) {
    let ((memory, _), held, ty) = (memory(p), p.temporary(), p.module.type_of(address));
    p.line().declarator(ty, held).initializer(ty, Some(address)).put(";\n");
    buffer(p.line(), memory, held).put(".").put(method).put("(uint(").ident(held).put(")");
}

fn buffer<'p, 'a>(p: &'p mut Printer<'a>, memory: Ident, address: Ident) -> &'p mut Printer<'a> {
    p.ident(memory).put("[NonUniformResourceIndex(uint(").ident(address).put(" >> 32))]")
}

/// The array of buffers, which is declared the first time, and a name for an address that cannot hide it.
fn memory(p: &mut Printer) -> (Ident, Ident) {
    p.dialect.device_memory.unwrap_or_else(|| {
        let [name, address] =
            ["global_memory", "global_address"].map(|it| p.new_name(it, Role::Global));
        p.declare(|p| {
            p.put_if(p.lowered.has_fence(), "globallycoherent ");
            p.put("RWByteAddressBuffer ").ident(name).put("[]");
            globals::register(p, Some(DIRECT3D_DEVICE_MEMORY));
            p.put(";\n\n");
        });
        *p.dialect.device_memory.insert((name, address))
    })
}
