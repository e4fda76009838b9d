//! Decides which types can exist.

use xlate_ir::{
    Arena, Count, Holds, Member, Module, Scalar, Texture, TextureKind, Type, TypeId, limits,
};

/// What only the outermost part of a variable can be.
const OUTERMOST: Holds = Holds::OVERRIDE_COUNT.union(Holds::BUFFER).union(Holds::OPAQUE);

/// Which types can exist. A type's parts come before it, so one pass decides.
pub fn sound_types(module: &Module) -> Arena<TypeId, bool> {
    let types = &module.types;
    let mut sound = Arena::filled(types.table_len(), false);
    sound[TypeId::VOID] = true;
    for &scalar in Scalar::ALL.iter().filter(|scalar| !scalar.is_abstract()) {
        for (columns, rows) in (1..=4).flat_map(|columns| (1..=4).map(move |rows| (columns, rows)))
        {
            sound[TypeId::matrix(scalar, columns, rows)] =
                columns == 1 || rows > 1 && scalar.is_float();
        }
    }
    for ty in types.interned() {
        sound[ty] = types.depth(ty) <= limits::TYPE_DEPTH
            && types.layout(ty).size <= limits::TYPE_BYTES
            && has_sound_parts(module, &sound, ty);
    }
    sound
}

fn has_sound_parts(module: &Module, sound: &Arena<TypeId, bool>, ty: TypeId) -> bool {
    let types = &module.types;
    let is_part = |part, forbidden| {
        sound.get(part) == Some(&true) && !types.holds(part).intersects(forbidden)
    };
    let is_count = |count| match count {
        Count::Fixed(count) => count > 0,
        Count::Override(id) => {
            module.override_exprs.get(id).is_some_and(|expr| is_integer(expr.ty))
        }
        Count::Runtime => true,
    };
    match types.get(ty) {
        Type::Atomic(value) => {
            is_part(value, OUTERMOST)
                && (is_integer(value) || value == TypeId::vector(Scalar::U32, 2))
        }
        Type::Array(element, count) => {
            is_part(element, OUTERMOST | Holds::RUNTIME_COUNT) && is_count(count)
        }
        Type::BindingArray(element, count) => {
            let is_resource = match types.get(element) {
                Type::Texture(texture) => texture.kind != TextureKind::External,
                other => matches!(
                    other,
                    Type::Sampler | Type::ComparisonSampler | Type::Struct(_) | Type::Buffer(_)
                ),
            };
            is_resource
                && is_part(element, Holds::empty())
                && is_count(count)
                && !matches!(count, Count::Override(_))
        }
        Type::Buffer(count) => is_count(count),
        Type::Texture(texture) => Texture::all().any(|known| known == texture),
        Type::Struct(id) => {
            let (members, layout) = (types.members(ty), types.layout(ty));
            let end = |member: &Member| {
                u64::from(member.offset) + u64::from(types.layout(member.ty).size)
            };
            let precedes = |[member, next]: &[Member; 2]| {
                is_part(member.ty, Holds::RUNTIME_COUNT) && end(member) <= next.offset.into()
            };
            let mut names = members.iter().map(|member| member.name).chain([types[id].name]);
            layout.align.is_power_of_two()
                && names.all(|name| name.index() < module.names.count())
                && members.iter().all(|member| is_part(member.ty, OUTERMOST))
                && members.array_windows().all(precedes)
                && members.last().is_some_and(|last| end(last) <= layout.size.into())
        }
        _ => true,
    }
}

pub fn is_integer(ty: TypeId) -> bool {
    ty.is_scalar() && ty.scalar().is_some_and(Scalar::is_integer)
}
