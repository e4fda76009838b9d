//! Texture functions, from their arguments by usage.

use smallvec::smallvec;
use spirv::{Capability, ImageOperands, Op as Spv};
use xlate_ir::{Intrinsic, Scalar, TextureKind, TypeId, Value};
use xlate_lower::TextureCall;

use crate::builder::Id;
use crate::function::{Words, Writer};

impl Writer<'_> {
    pub(super) fn texture(&mut self, call: &TextureCall, ty: TypeId) -> Id {
        let image = self.handle(call.texture);
        let Some(coords) = call.coords else { return self.query(call, image, ty) };
        let coords = self.coordinates(coords, call.array_index);
        let (op, mut operands) = match call.sampler {
            Some(sampler) => self.sampling(call, image, sampler, coords),
            None => self.texel_access(call, image, coords),
        };
        self.add_image_operands(call, &mut operands);
        if op == Spv::ImageWrite {
            self.builder.code.emit_list(op, [], &operands);
            return 0;
        }
        // Only a comparison gives one number. A depth comes as the first of four.
        if ty.is_scalar() && call.depth_ref.is_none() {
            let texel = self.compute_list(op, ty.with_size(4), &operands);
            return self.compute(Spv::CompositeExtract, ty, [texel, 0]);
        }
        self.compute_list(op, ty, &operands)
    }

    /// The layer is a last coordinate, of the others' type.
    fn coordinates(&mut self, coords: Value, layer: Option<Value>) -> Id {
        let (id, ty) = (self.value(coords), self.module.type_of(coords));
        let Some(layer) = layer else { return id };
        let layer = self.convert(layer, ty.with_size(1));
        self.compute(Spv::CompositeConstruct, ty.with_size(ty.rows() + 1), [id, layer])
    }

    /// The instruction that samples, and its fixed operands.
    fn sampling(
        &mut self,
        call: &TextureCall,
        image: Id,
        sampler: Value,
        coords: Id,
    ) -> (Spv, Words) {
        let halves = [image, self.handle(sampler)];
        let ty = self.builder.sampled_image(self.module.type_of(call.texture));
        let joined = self.compute_as(Spv::SampledImage, ty, &halves);
        self.inherit_divergence(joined, call.texture);
        self.inherit_divergence(joined, sampler);
        let mut operands: Words = smallvec![joined, coords];
        operands.extend(call.depth_ref.map(|reference| self.value(reference)));
        let op = match call.intrinsic {
            Intrinsic::TextureSample | Intrinsic::TextureSampleBias => Spv::ImageSampleImplicitLod,
            Intrinsic::TextureSampleCompare => Spv::ImageSampleDrefImplicitLod,
            Intrinsic::TextureSampleCompareLevel => Spv::ImageSampleDrefExplicitLod,
            Intrinsic::TextureGatherCompare => Spv::ImageDrefGather,
            Intrinsic::TextureGather => {
                operands.push(match call.component {
                    Some(component) => self.value(component),
                    None => self.builder.number(0),
                });
                Spv::ImageGather
            }
            _ => Spv::ImageSampleExplicitLod,
        };
        (op, operands)
    }

    /// The instruction that loads or stores one texel, and its fixed operands.
    fn texel_access(&mut self, call: &TextureCall, image: Id, coords: Id) -> (Spv, Words) {
        match (call.value, call.ty.kind) {
            (Some(texel), _) => (Spv::ImageWrite, smallvec![image, coords, self.value(texel)]),
            (None, TextureKind::Storage(..)) => (Spv::ImageRead, smallvec![image, coords]),
            (None, _) => (Spv::ImageFetch, smallvec![image, coords]),
        }
    }

    /// Appends the mask of optional operands, if there are any, and then each in the order of its bit.
    fn add_image_operands(&mut self, call: &TextureCall, operands: &mut Words) {
        let level = match call.level {
            Some(level) if call.sampler.is_some() => Some(self.convert(level, TypeId::F32)),
            Some(level) => Some(self.value(level)),
            None if call.intrinsic == Intrinsic::TextureSampleCompareLevel => {
                Some(self.builder.zero(TypeId::F32))
            }
            None => None,
        };
        let mut id = |value: Option<Value>| value.map(|value| self.value(value));
        let optional = [
            (ImageOperands::BIAS, id(call.bias)),
            (ImageOperands::LOD, level),
            (ImageOperands::GRAD, id(call.gradients.map(|[ddx, _]| ddx))),
            (ImageOperands::GRAD, id(call.gradients.map(|[_, ddy]| ddy))),
            (ImageOperands::CONST_OFFSET, id(call.offset)),
            (ImageOperands::SAMPLE, id(call.sample_index)),
        ];
        let given = optional.into_iter().filter_map(|(bit, id)| Some((bit.bits(), id?)));
        if let Some(mask) = given.clone().map(|(bit, _)| bit).reduce(|mask, bit| mask | bit) {
            operands.push(mask);
            operands.extend(given.map(|(_, id)| id));
        }
    }

    fn query(&mut self, call: &TextureCall, image: Id, ty: TypeId) -> Id {
        self.builder.require(Capability::ImageQuery);
        let dimension = call.ty.dimension;
        match call.intrinsic {
            Intrinsic::TextureNumLevels => self.compute(Spv::ImageQueryLevels, ty, [image]),
            Intrinsic::TextureNumSamples => self.compute(Spv::ImageQuerySamples, ty, [image]),
            Intrinsic::TextureNumLayers => {
                let size = self.size_and_layers(call, image);
                self.compute(Spv::CompositeExtract, ty, [size, dimension.extents()])
            }
            _ if dimension.is_arrayed() => {
                let size = self.size_and_layers(call, image);
                self.compute(Spv::VectorShuffle, ty, [size, size, 0, 1])
            }
            _ => self.size_and_layers(call, image),
        }
    }

    /// The size of an image, followed by its layers if it has any.
    fn size_and_layers(&mut self, call: &TextureCall, image: Id) -> Id {
        let (dimension, kind) = (call.ty.dimension, call.ty.kind);
        let ty =
            TypeId::vector(Scalar::U32, dimension.extents() + u32::from(dimension.is_arrayed()));
        if kind.is_multisampled() || matches!(kind, TextureKind::Storage(..)) {
            return self.compute(Spv::ImageQuerySize, ty, [image]);
        }
        let level = match call.level {
            Some(level) => self.value(level),
            None => self.builder.number(0),
        };
        self.compute(Spv::ImageQuerySizeLod, ty, [image, level])
    }
}
