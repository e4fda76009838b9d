//! Texture types and their methods.

use xlate_ir::{Dimension, Intrinsic, Scalar, Texture, TextureKind, TypeId, Value};
use xlate_lower::TextureCall;

use crate::dialect::Printer;

pub fn name(p: &mut Printer, texture: Texture) {
    p.put(if is_writable(texture) { "RWTexture" } else { "Texture" });
    p.put(match texture.dimension {
        Dimension::D1 => "1D<",
        Dimension::D2 if texture.kind.is_multisampled() => "2DMS<",
        Dimension::D2 => "2D<",
        Dimension::D2Array => "2DArray<",
        Dimension::D3 => "3D<",
        Dimension::Cube => "Cube<",
        Dimension::CubeArray => "CubeArray<",
    });
    // The declared type of an unordered access view must match how its format is normalised.
    if let TextureKind::Storage(format, _) = texture.kind
        && is_writable(texture)
        && let Some(norm) =
            ["unorm", "snorm"].into_iter().find(|norm| format.name().ends_with(norm))
    {
        p.put(norm).put(" ");
    }
    let channels = if texture.kind.is_depth() { 1 } else { 4 };
    p.ty(TypeId::vector(texture.kind.scalar(), channels)).put(">");
}

fn is_writable(texture: Texture) -> bool {
    matches!(texture.kind, TextureKind::Storage(_, access) if access.can_write())
}

pub fn call(p: &mut Printer, call: &TextureCall) {
    match (call.intrinsic, call.sampler, call.coords) {
        (_, Some(sampler), Some(coords)) => sample(p, call, sampler, coords),
        (_, None, Some(coords)) => texel(p, call, coords),
        (Intrinsic::TextureNumLayers, ..) => query(p, call, "z"),
        (Intrinsic::TextureNumLevels | Intrinsic::TextureNumSamples, ..) => query(p, call, "w"),
        _ => query(p, call, &"xyz"[..call.ty.dimension.extents() as usize]),
    }
}

fn sample(p: &mut Printer, call: &TextureCall, sampler: Value, coords: Value) {
    const GATHERS: [&str; 4] = ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"];
    let component = call.component.and_then(|component| p.module.literal(component));
    let method = match call.intrinsic {
        Intrinsic::TextureSampleBias => "SampleBias",
        Intrinsic::TextureSampleLevel => "SampleLevel",
        Intrinsic::TextureSampleGrad => "SampleGrad",
        Intrinsic::TextureSampleCompare => "SampleCmp",
        Intrinsic::TextureSampleCompareLevel => "SampleCmpLevelZero",
        Intrinsic::TextureGather => component.map_or("Gather", |at| GATHERS[at.as_int() as usize]),
        Intrinsic::TextureGatherCompare => "GatherCmp",
        _ => "Sample",
    };
    p.base(call.texture).put(".").put(method).put("(").value(sampler).put(", ");
    address(p, Scalar::F32, coords, [call.array_index, None]);
    let [ddx, ddy] = call.gradients.map_or([None; 2], |gradients| gradients.map(Some));
    for argument in [call.depth_ref, call.level, call.bias, ddx, ddy].into_iter().flatten() {
        p.put(", ").converted(argument, Scalar::F32);
    }
    if let Some(offset) = call.offset {
        p.put(", ").value(offset);
    }
    p.put(")");
}

/// A load or a store.
fn texel(p: &mut Printer, call: &TextureCall, coords: Value) {
    p.base(call.texture);
    if let TextureKind::Storage(..) = call.ty.kind {
        address(p.put("["), Scalar::U32, coords, [call.array_index, None]);
        p.put("]");
        if let Some(value) = call.value {
            p.put(" = ").value(value);
        }
        return;
    }
    address(p.put(".Load("), Scalar::I32, coords, [call.array_index, call.level]);
    if let Some(sample) = call.sample_index {
        p.put(", ").converted(sample, Scalar::I32);
    }
    p.put(")");
}

/// One vector of `scalar` that holds the coordinates, and then the layer and the level.
fn address(p: &mut Printer, scalar: Scalar, coords: Value, rest: [Option<Value>; 2]) {
    let rest = rest.into_iter().flatten();
    match rest.clone().count() as u32 {
        0 => p.converted(coords, scalar),
        more => {
            let ty = TypeId::vector(scalar, p.module.type_of(coords).rows() + more);
            p.ty(ty).put("(").list([coords].into_iter().chain(rest)).put(")")
        }
    };
}

/// Picks `components` of: the width, the height, the depth or layers, and the levels or samples.
fn query(p: &mut Printer, call: &TextureCall, components: &str) {
    let (Texture { dimension, kind }, ty) = (call.ty, p.module.type_of(call.texture));
    let is_storage = matches!(kind, TextureKind::Storage(..));
    let has_levels = !is_storage && !kind.is_multisampled();
    let extents = (dimension.extents() + u32::from(dimension.is_arrayed())) as usize;
    let helper = p.helper("dimensions", [ty; 2], &|p, name| {
        p.put("uint4 ").ident(name).put("(").ty(ty).put(" image");
        p.put(if has_levels { ", uint level) {\n" } else { ") {\n" });
        p.put("    uint4 size = (uint4)0;\n    image.GetDimensions(");
        p.put(if has_levels { "level, size.x" } else { "size.x" });
        [", size.y", ", size.z"][..extents - 1].iter().for_each(|extent| _ = p.put(extent));
        p.put(if is_storage { "" } else { ", size.w" }).put(");\n    return size;\n}");
    });
    p.ident(helper).put("(").value(call.texture);
    match call.level {
        Some(level) => p.put(", ").converted(level, Scalar::U32),
        None => p.put_if(has_levels, ", 0u"),
    };
    p.put(").").put(components);
}
