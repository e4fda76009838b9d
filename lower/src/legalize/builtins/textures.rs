//! Keeps texture calls inside their texture.
//!
//! A load clamps its level, and then its coordinates to that level's size, its layer and its sample. A store
//! that is out of range is skipped, since a clamped one would change another texel. A 1D texture has one
//! level, which Metal's query does not say.

use xlate_ir::{
    BinaryOp, Dimension, Intrinsic, Operands, OverloadId, Scalar, TextureKind, TypeId, Usage, Value,
};

use crate::legalize::build::{Builder, Values};
use crate::legalize::{Legalizer, Operand};
use crate::{Needs, TextureCall};

impl Legalizer<'_> {
    /// A call that the source makes, unless it is not of a texture function.
    pub(super) fn texture_instruction(
        &mut self,
        overload: OverloadId,
        args: Operands,
        ty: TypeId,
    ) -> Option<Value> {
        let texture = self.source.code[args][overload.position(Usage::Texture)?];
        if let Operand::Frame(frame) = self.operand(texture) {
            let call = TextureCall::of(self.source, overload, args)?;
            return Some(self.external_call(frame, &call, ty));
        }
        let args = self.values(args);
        let mut call = TextureCall::with_values(&self.b.module, overload, &args)?;
        // A texture's type changes if the target lacks its format, or else reads it as a sampled one.
        let is_changed = self.b.ty(call.texture) != self.source.type_of(texture);
        let is_swizzled = is_changed && matches!(call.ty.kind, TextureKind::Storage(..));
        let overload = if is_changed && !is_swizzled {
            as_sampled(&mut self.b, &mut call, &args)
        } else {
            overload
        };
        let reorder = |b: &mut Builder, texel| {
            if is_swizzled { b.swizzle(texel, &[2, 1, 0, 3]) } else { texel }
        };
        let (is_checked, clamps_layers) = (self.is_checked(), self.needs(Needs::CLAMPED_LAYERS));
        let b = &mut self.b;
        Some(match call.intrinsic {
            Intrinsic::TextureSampleBaseClampToEdge => {
                sample_inside(b, call.texture, call.sampler?, call.coords?, None)
            }
            Intrinsic::TextureNumLevels if call.ty.dimension == Dimension::D1 => b.u32(1),
            Intrinsic::TextureLoad => {
                if is_checked {
                    clamp_address(b, &mut call);
                }
                let texel = emit(b, overload, &call, ty);
                reorder(b, texel)
            }
            Intrinsic::TextureStore => {
                call.value = call.value.map(|texel| reorder(b, texel));
                let is_inside = is_checked.then(|| is_inside(b, &call)).flatten();
                is_inside.inspect(|&condition| b.begin_if(condition));
                let stored = emit(b, overload, &call, ty);
                is_inside.inspect(|_| b.end());
                stored
            }
            Intrinsic::TextureDimensions if is_checked => {
                clamp_address(b, &mut call);
                emit(b, overload, &call, ty)
            }
            _ => {
                call.bias = call.bias.map(|bias| clamp_bias(b, bias));
                if clamps_layers {
                    call.array_index = call.array_index.map(|layer| nearest_layer(b, &call, layer));
                }
                emit(b, overload, &call, ty)
            }
        })
    }
}

/// Makes a `call` with `args` on a storage texture fit the sampled one that has taken its place.
fn as_sampled(b: &mut Builder, call: &mut TextureCall, args: &[Value]) -> OverloadId {
    call.level = call.coords.map(|_| b.u32(0));
    let types: Vec<_> = args.iter().copied().chain(call.level).map(|arg| b.ty(arg)).collect();
    call.intrinsic.overload_for(&b.module.types, &types).expect("a sampled texture can do the same")
}

fn emit(b: &mut Builder, overload: OverloadId, call: &TextureCall, ty: TypeId) -> Value {
    let mut args = Values::new();
    for param in overload.params() {
        args.push(call.arg(param.usage).expect("each parameter has its argument"));
    }
    b.call_overload(overload, ty, &args)
}

fn clamp_address(b: &mut Builder, call: &mut TextureCall) {
    let texture = call.texture;
    if call.ty.dimension == Dimension::D1 {
        call.level = call.level.map(|_| b.u32(0));
    }
    let mut clamp_to_count = |index: &mut Option<Value>, query| {
        *index =
            index.map(|index| clamp_below(b, index, |b| b.call_as(TypeId::U32, query, &[texture])));
    };
    clamp_to_count(&mut call.level, Intrinsic::TextureNumLevels);
    clamp_to_count(&mut call.array_index, Intrinsic::TextureNumLayers);
    clamp_to_count(&mut call.sample_index, Intrinsic::TextureNumSamples);
    call.coords =
        call.coords.map(|coords| clamp_below(b, coords, |b| size(b, texture, call.level)));
}

/// `index` as unsigned and less than `count`, which is at least one.
fn clamp_below(b: &mut Builder, index: Value, count: impl FnOnce(&mut Builder) -> Value) -> Value {
    if b.range(index).is_below(1) {
        return index;
    }
    let (index, count) = (b.unsigned(index), count(b));
    let last = b.sub(count, 1);
    b.min(index, last)
}

/// The layer that WGSL samples: the first for a negative one, and the last for one past the end.
fn nearest_layer(b: &mut Builder, call: &TextureCall, layer: Value) -> Value {
    let layer = if b.range(layer).min < 0 { b.max(layer, 0) } else { layer };
    let layer = b.unsigned(layer);
    clamp_below(b, layer, |b| b.call_as(TypeId::U32, Intrinsic::TextureNumLayers, &[call.texture]))
}

/// `bias` within the range that WGSL gives it.
fn clamp_bias(b: &mut Builder, bias: Value) -> Value {
    const LIMITS: std::ops::RangeInclusive<f64> = -16.0..=15.99;
    match b.module.literal(bias) {
        Some(constant) if LIMITS.contains(&constant.as_float()) => bias,
        _ => b.clamp(bias, *LIMITS.start(), *LIMITS.end()),
    }
}

fn is_inside(b: &mut Builder, call: &TextureCall) -> Option<Value> {
    let (coords, size) = (b.unsigned(call.coords?), size(b, call.texture, None));
    let are_below = b.compare(BinaryOp::Less, coords, size);
    let is_inside = b.all(are_below);
    let Some(layer) = call.array_index else { return Some(is_inside) };
    let layer = b.unsigned(layer);
    let layers = b.call_as(TypeId::U32, Intrinsic::TextureNumLayers, &[call.texture]);
    let has_layer = b.compare(BinaryOp::Less, layer, layers);
    Some(b.binary(BinaryOp::LogicalAnd, is_inside, has_layer))
}

/// `textureDimensions(texture, level)`
pub fn size(b: &mut Builder, texture: Value, level: Option<Value>) -> Value {
    let shape = b.module.types.as_texture(b.ty(texture)).expect("only a texture has a size");
    let ty = TypeId::vector(Scalar::U32, shape.dimension.extents());
    let args = [texture, level.unwrap_or(texture)];
    b.call_as(ty, Intrinsic::TextureDimensions, &args[..1 + usize::from(level.is_some())])
}

/// Samples level 0 at least half a texel inside `bounds`, or else inside the edges, so that nothing from
/// outside is filtered in.
pub fn sample_inside(
    b: &mut Builder,
    texture: Value,
    sampler: Value,
    coords: Value,
    bounds: Option<[Value; 2]>,
) -> Value {
    let (size, half) = (size(b, texture, None), b.like(0.5, coords));
    let size = b.convert(size, Scalar::F32);
    let margin = b.div(half, size);
    let margin = b.named("half_texel", margin);
    let (low, high) = match bounds {
        Some([low, high]) => (b.add(low, margin), b.sub(high, margin)),
        None => (margin, b.sub_from(1, margin)),
    };
    let raised = b.max(coords, low);
    let (coords, level) = (b.min(raised, high), b.zero(TypeId::F32));
    let texel = TypeId::vector(Scalar::F32, 4);
    b.call_as(texel, Intrinsic::TextureSampleLevel, &[texture, sampler, coords, level])
}
