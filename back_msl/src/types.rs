//! The names of types, and the members of structures.

use xlate_ir::{AddressSpace, Count, Scalar, Type, TypeId, Types};
use xlate_lower::text::{Ident, Role};

use crate::dialect::{Printer, require};
use crate::layout::Field;
use crate::{Version, texture};

/// The body of the template that makes an array a value, which can be assigned, passed and returned.
const ARRAY_MEMBERS: &str = " {
    T items[N];
    thread T& operator[](size_t i) thread { return items[i]; }
    const thread T& operator[](size_t i) const thread { return items[i]; }
    threadgroup T& operator[](size_t i) threadgroup { return items[i]; }
    device T& operator[](size_t i) device { return items[i]; }
    const device T& operator[](size_t i) const device { return items[i]; }
    const constant T& operator[](size_t i) const constant { return items[i]; }
};

";

pub fn scalar(p: &mut Printer, scalar: Scalar) -> Option<&'static str> {
    Some(match scalar {
        Scalar::F32 => "float",
        Scalar::U32 => "uint",
        Scalar::I32 => "int",
        Scalar::Bool => "bool",
        Scalar::F16 => "half",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => long(p, "long"),
        Scalar::U64 => long(p, "ulong"),
        Scalar::F64 | Scalar::AbstractInt | Scalar::AbstractFloat => return None,
    })
}

fn long(p: &mut Printer, name: &'static str) -> &'static str {
    require(p, Version::V2_3, "a 64-bit integer");
    name
}

pub fn name(p: &mut Printer, ty: TypeId) {
    match p.module.types.get(ty) {
        Type::Array(element, Count::Fixed(count)) => {
            let template = array_template(p);
            p.ident(template).put("<").ty(element).put(", ").number(count).put(">");
        }
        Type::Pointer(..) => reference(p, ty, p.dialect.layouts.is_packed_reference(ty)),
        Type::Atomic(value) if value.is_vector() => {
            require(p, Version::V2_4, "a 64-bit atomic");
            p.put("atomic_ulong");
        }
        Type::Atomic(value) => _ = p.put("atomic_").ty(value),
        Type::Texture(described) => texture::name(p, described),
        Type::Sampler | Type::ComparisonSampler => _ = p.put("sampler"),
        other => unreachable!("lowering leaves no value of type {other:?}"),
    }
}

/// A pointer is a reference, so that it is spelt as what it points at. That to an array of unknown length
/// is a pointer to the first element, which is indexed alike.
pub fn reference(p: &mut Printer, ty: TypeId, is_packed: bool) {
    indirection(p, ty, is_packed, "&");
}

/// A pointer as a member, which cannot be a reference.
pub fn pointer(p: &mut Printer, ty: TypeId, is_packed: bool) {
    indirection(p, ty, is_packed, "*");
}

#[inline]
fn indirection(p: &mut Printer, pointer: TypeId, is_packed: bool, sign: &str) {
    p.put(address_space(pointer)).put_if(is_packed, "packed_");
    match p.module.types.get(pointer.pointee()) {
        Type::Array(element, Count::Runtime) => p.ty(element).put("*"),
        _ => p.ty(pointer.pointee()).put(sign),
    };
}

pub fn address_space(pointer: TypeId) -> &'static str {
    match pointer.space() {
        Some(AddressSpace::Storage) if pointer.access().can_write() => "device ",
        Some(AddressSpace::Device) => "device ",
        Some(AddressSpace::Storage) => "const device ",
        Some(AddressSpace::Uniform | AddressSpace::Immediate) => "constant ",
        Some(AddressSpace::Workgroup) => "threadgroup ",
        _ => "thread ",
    }
}

fn array_template(p: &mut Printer) -> Ident {
    p.dialect.array_template.unwrap_or_else(|| {
        let name = p.new_name("Array", Role::Type);
        p.declare(|p| {
            p.put("template <typename T, size_t N>\nstruct ").ident(name).put(ARRAY_MEMBERS);
        });
        *p.dialect.array_template.insert(name)
    })
}

pub fn members(p: &mut Printer, ty: TypeId) {
    let types = &p.module.types;
    // No member may take the template's name, so that is settled first.
    if types.members(ty).iter().any(|member| holds_fixed_array(types, member.ty)) {
        array_template(p);
    }
    for field in p.dialect.layouts.fields(types, ty) {
        p.line();
        match field {
            Field::Member(id) => {
                let name = p.at(types[id].span).name_member(id);
                let is_packed = p.dialect.layouts.is_packed_member(id);
                p.put_if(is_packed, "packed_");
                match types.get(types[id].ty) {
                    Type::Array(element, Count::Runtime) => p.declarator(element, name).put("[1]"),
                    _ => p.declarator(types[id].ty, name),
                };
            }
            Field::Padding(bytes) => {
                let name = p.new_name("_pad", Role::Member);
                p.put("char ").ident(name).put("[").number(bytes).put("]");
            }
        }
        p.put(";\n");
    }
}

fn holds_fixed_array(types: &Types, ty: TypeId) -> bool {
    match types.get(ty) {
        Type::Array(element, Count::Runtime) => matches!(types.get(element), Type::Array(..)),
        other => matches!(other, Type::Array(..)),
    }
}
