//! Loads, stores and members, where a vector of three may be packed, and converted pointers.

use xlate_ir::{AddressSpace, Module, TypeId, Value};
use xlate_lower::text::Precedence;

use crate::dialect::Printer;
use crate::layout::{Layouts, is_vec3};
use crate::types;

/// Whether `pointer` is read and written just as it is spelt.
#[inline]
pub fn is_plain(layouts: &Layouts, module: &Module, pointer: Value) -> bool {
    !layouts.is_packed(module, pointer) && !must_be_packed(module, pointer)
}

/// A store of a `float3` may write 16 bytes, and the last four are not the shader's.
#[inline]
fn must_be_packed(module: &Module, pointer: Value) -> bool {
    let ty = module.type_of(pointer);
    is_vec3(ty.pointee()) && ty.space() == Some(AddressSpace::Storage)
}

#[inline]
pub fn load(p: &mut Printer, pointer: Value) {
    if p.dialect.layouts.is_packed(p.module, pointer) {
        p.cast(p.module.type_of(pointer).pointee(), pointer, Precedence::Postfix);
    } else {
        p.base(pointer);
    }
}

#[inline]
pub fn store(p: &mut Printer, pointer: Value, value: Value) {
    if must_be_packed(p.module, pointer) {
        packed(p, pointer);
    } else {
        p.base(pointer);
    }
    p.put(" = ").value(value);
}

/// Writes what `pointer` points at as a packed vector, which it may not be declared as.
pub fn packed(p: &mut Printer, pointer: Value) {
    if p.dialect.layouts.is_packed(p.module, pointer) {
        p.base(pointer);
        return;
    }
    let ty = p.module.type_of(pointer);
    p.put("*reinterpret_cast<").put(types::address_space(ty)).put("packed_").ty(ty.pointee());
    p.put("*>(&").base(pointer).put(")");
}

/// Writes the `ty` at an address, or a word of workgroup memory as an atomic.
pub fn converted_pointer(p: &mut Printer, value: Value, ty: TypeId) {
    if ty.space() != Some(AddressSpace::Device) {
        p.put("reinterpret_cast<threadgroup atomic_uint&>(").base(value).put(")");
        return;
    }
    let is_atomic = !ty.pointee().is_numeric();
    if is_atomic && p.module.types.layout(ty.pointee()).size == 8 {
        p.refuse("Metal has no such atomics on 64 bits".into());
    }
    let wanted = if is_atomic { "atomic_at" } else { "global_at" };
    let helper = p.helper(wanted, [TypeId::VOID; 2], &|p, name| {
        // Without this, a fence would not reach other threadgroups. Atomics always do.
        let space =
            if !is_atomic && p.lowered.has_fence() { "coherent(device) device" } else { "device" };
        p.put("template <typename T>\nstatic ")
            .put(space)
            .put(" T& ")
            .ident(name)
            .put("(ulong address) {\n");
        p.put("    return *reinterpret_cast<").put(space).put(" T*>(address);\n}");
    });
    p.ident(helper).put("<").ty(ty.pointee()).put(">(").value(value).put(")");
}

#[inline]
pub fn member(p: &mut Printer, base: Value, index: u32) {
    let (ty, types, layouts) = (p.module.type_of(base), &p.module.types, &p.dialect.layouts);
    if ty.is_pointer() && layouts.is_packed(p.module, base) {
        // Packed vectors have no named components in early versions.
        p.base(base).put("[").number(index).put("]");
    } else if layouts.is_packed_at(types, ty, index) {
        p.ty(types.members(ty)[index as usize].ty).put("(").plain_member(base, index);
        p.put(")");
    } else {
        p.plain_member(base, index);
    }
}
