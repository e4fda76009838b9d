//! The rules that need no stage. They hold for every structure, used or not, and are checked once there.

use smallvec::SmallVec;
use xlate_ir::{Count, Diagnostic, Member, Module, Scalar, Type, TypeId};

use super::builtins::type_of;
use super::{Item, location_twice, twice};
use crate::Code;
use crate::report::Report;

const MAX_CLIP_DISTANCES: u32 = 8;

pub fn check_structs(module: &Module, report: &mut Report<'_>) {
    for ty in module.types.interned() {
        let members = module.types.members(ty);
        let mut located = SmallVec::<[(u32, u32); 16]>::new();
        let mut blends = false;
        for (member, index) in members.iter().zip(0..) {
            check_type(module, member.into(), report);
            if let Some(location) = member.io.location {
                located.push((location, index));
                blends |= member.io.blend_source.is_some();
            }
        }
        let member = |index: u32| &members[index as usize];
        if blends {
            let located: Vec<_> = located.iter().map(|&(_, index)| member(index)).collect();
            check_blend_sources(module, &located, report);
            continue;
        }
        located.sort_unstable();
        for &[(first_location, first), (location, second)] in located.array_windows() {
            if location == first_location {
                report.push(location_twice(location, member(first).span, member(second).span));
            }
        }
    }
}

#[inline]
pub(super) fn check_type(module: &Module, item: Item, report: &mut Report<'_>) {
    let Item { io, ty, .. } = item;
    let fits = match io.builtin.map(type_of) {
        Some(Some(expected)) => ty == expected,
        Some(None) => {
            matches!(
                module.types.get(ty),
                Type::Array(TypeId::F32, Count::Fixed(..=MAX_CLIP_DISTANCES))
            )
        }
        None => {
            io.location.is_none() || ty.is_scalar_or_vector() && ty.scalar() != Some(Scalar::Bool)
        }
    };
    if !fits {
        report.push(wrong_type(module, item));
    }
}

#[cold]
fn wrong_type(module: &Module, item: Item) -> Diagnostic {
    let message = match item.io.builtin.map(|builtin| (builtin, type_of(builtin))) {
        Some((builtin, Some(ty))) => {
            format!("`@builtin({builtin})` must be `{}`", module.spell(ty))
        }
        Some((builtin, None)) => {
            format!("`@builtin({builtin})` must be an array of at most {MAX_CLIP_DISTANCES} `f32`")
        }
        None => "a `@location` must be a numeric scalar or vector".to_owned(),
    };
    Diagnostic::error(Code::IoType, message)
        .label(item.span, format!("this is `{}`", module.spell(item.ty)))
}

/// Checks the members with a location, of which at least one has `@blend_src`.
fn check_blend_sources(module: &Module, located: &[&Member], report: &mut Report<'_>) {
    let mut sources: [Option<&Member>; 2] = [None; 2];
    let error = |message: &str, member: &Member| {
        Diagnostic::error(Code::BlendSources, message).at(member.span).help(
            "dual-source blending takes just `@location(0) @blend_src(0)` and \
             `@location(0) @blend_src(1)`, of one type",
        )
    };
    for &member in located {
        let (Some(0), Some(source @ 0..=1)) = (member.io.location, member.io.blend_source) else {
            return report.push(error("this location cannot be used with `@blend_src`", member));
        };
        if let Some(first) = sources[usize::from(source)].replace(member) {
            return report.push(twice(&format!("@blend_src({source})"), first.span, member.span));
        }
    }
    match sources {
        [Some(first), Some(second)] if first.ty == second.ty => {}
        [Some(first), Some(second)] => {
            let other = format!("this one is `{}`", module.spell(first.ty));
            report.push(error("the blend sources differ in type", second).note(first.span, other));
        }
        _ => report.push(error("this blend source has no partner", located[0])),
    }
}
