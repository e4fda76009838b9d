//! The names of types, and the members of structures.

use xlate_ir::{Count, Scalar, Type, TypeId};
use xlate_lower::text::{Ident, Role};

use crate::dialect::{Printer, require};
use crate::packing::Field;
use crate::{ShaderModel, texture};

pub fn scalar(p: &mut Printer, scalar: Scalar) -> Option<&'static str> {
    Some(match scalar {
        Scalar::F32 => "float",
        Scalar::U32 => "uint",
        Scalar::I32 => "int",
        Scalar::Bool => "bool",
        Scalar::F16 => narrow(p, "float16_t"),
        Scalar::I16 => narrow(p, "int16_t"),
        Scalar::U16 => narrow(p, "uint16_t"),
        Scalar::F64 => "double",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        Scalar::I8 | Scalar::U8 | Scalar::AbstractInt | Scalar::AbstractFloat => return None,
    })
}

/// These names are errors without the flag, where `half` would quietly be a `float`.
fn narrow(p: &mut Printer, name: &'static str) -> &'static str {
    require(p, ShaderModel::V6_2, "a 16-bit type");
    p.dialect.has_16_bit_types = true;
    name
}

pub fn name(p: &mut Printer, ty: TypeId) {
    match p.module.types.get(ty) {
        Type::Array(..) => {
            let element = innermost(p, ty);
            p.ty(element);
            extents(p, ty);
        }
        Type::Atomic(value) => _ = p.ty(value),
        Type::Texture(described) => texture::name(p, described),
        Type::Sampler => _ = p.put("SamplerState"),
        Type::ComparisonSampler => _ = p.put("SamplerComparisonState"),
        other => unreachable!("lowering leaves no value of type {other:?}"),
    }
}

/// `float name[2][3]`
pub fn declarator(p: &mut Printer, ty: TypeId, name: Ident) {
    let element = innermost(p, ty);
    p.ty(element).put(" ").ident(name);
    extents(p, ty);
}

/// A declarator in a constant buffer, where the order of a matrix shows.
pub fn packed_declarator(p: &mut Printer, ty: TypeId, name: Ident) {
    p.put_if(innermost(p, ty).is_matrix(), "row_major ").declarator(ty, name);
}

/// The result type of a function. The extents of an array cannot stand there.
pub fn result(p: &mut Printer, ty: TypeId) {
    if innermost(p, ty) == ty {
        p.ty(ty);
        return;
    }
    let claim = |p: &mut Printer| p.new_name("Array", Role::Type);
    let alias = p.declared_type(ty, claim, |p, alias| {
        p.put("typedef ").declarator(ty, alias).put(";\n\n");
    });
    p.ident(alias);
}

pub fn members(p: &mut Printer, ty: TypeId) {
    let types = &p.module.types;
    let is_packed = p.dialect.packing.covers(ty);
    for field in p.dialect.packing.fields(types, ty) {
        p.line();
        match field {
            Field::Member(id) => {
                let name = p.at(types[id].span).name_member(id);
                if is_packed {
                    packed_declarator(p, types[id].ty, name);
                } else {
                    p.declarator(types[id].ty, name);
                }
            }
            Field::Padding(padding) => padding.declare(p),
        }
        p.put(";\n");
    }
}

#[inline]
fn innermost(p: &Printer, mut ty: TypeId) -> TypeId {
    while let Some((element, _)) = as_array(p, ty) {
        ty = element;
    }
    ty
}

#[inline]
fn extents(p: &mut Printer, mut ty: TypeId) {
    while let Some((element, count)) = as_array(p, ty) {
        p.put("[").number(count).put("]");
        ty = element;
    }
}

#[inline]
fn as_array(p: &Printer, ty: TypeId) -> Option<(TypeId, u32)> {
    match (!ty.is_numeric()).then(|| p.module.types.get(ty))? {
        Type::Array(element, Count::Fixed(count)) => Some((element, count)),
        _ => None,
    }
}
