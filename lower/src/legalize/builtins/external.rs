//! `texture_external`: a video frame in one or two planes, and a uniform block that says how to read them.
//!
//! `docs/bindings.md` describes the block for the host that fills it in.

use xlate_ir::{AddressSpace, BinaryOp, GlobalId, Intrinsic, Io, Name, Op, Scalar, TypeId, Value};

use super::textures::{sample_inside, size};
use crate::TextureCall;
use crate::legalize::build::Builder;
use crate::legalize::calls::Helper;
use crate::legalize::memory::Form;
use crate::legalize::{Legalizer, Operand};

const VEC2: TypeId = TypeId::vector(Scalar::F32, 2);
const VEC3: TypeId = TypeId::vector(Scalar::F32, 3);
const VEC4: TypeId = TypeId::vector(Scalar::F32, 4);

/// The members of the block, in the order of [`MEMBERS`]. Every target can lay them out as they are.
#[derive(Clone, Copy)]
enum Field {
    YuvToRgb,
    Gamut,
    DecodePower,
    DecodeLinear,
    EncodePower,
    EncodeLinear,
    TransformU,
    PlaneCount,
    TransformV,
    ConvertsColor,
    Crop,
    Size,
}

const MEMBERS: [(&str, TypeId); 12] = [
    ("yuv_to_rgb", TypeId::matrix(Scalar::F32, 4, 3)),
    ("gamut", TypeId::matrix(Scalar::F32, 3, 3)),
    ("decode_power", VEC4),
    ("decode_linear", VEC3),
    ("encode_power", VEC4),
    ("encode_linear", VEC3),
    ("transform_u", VEC3),
    ("plane_count", TypeId::U32),
    ("transform_v", VEC3),
    ("converts_color", TypeId::U32),
    ("crop", VEC4),
    ("size", TypeId::vector(Scalar::U32, 2)),
];

static SAMPLE: Helper =
    Helper::access("sample", &["frame", "frame_sampler", "coords"], |this, args| {
        let frame = this.frame(args[0]);
        let (sampler, coords) = (this.materialize(args[1]), this.materialize(args[2]));
        let coords = frame.transform(&mut this.b, coords);
        let crop = frame.field(&mut this.b, Field::Crop);
        let bounds = Some([0, 2].map(|first| this.b.slice(crop, first, 2)));
        Some(this.read_frame(frame, |b, plane| sample_inside(b, plane, sampler, coords, bounds)))
    });

static LOAD: Helper = Helper::access("load_texel", &["frame", "texel"], |this, args| {
    let (frame, texel, b) = (this.frame(args[0]), this.materialize(args[1]), &mut this.b);
    let extent = frame.field(b, Field::Size);
    let last = b.sub(extent, 1);
    let texel = b.min(texel, last);
    let corner = b.convert(texel, Scalar::F32);
    let (center, extent) = (b.add(corner, 0.5), b.convert(extent, Scalar::F32));
    let coords = b.div(center, extent);
    let coords = frame.transform(b, coords);
    Some(this.read_frame(frame, |b, plane| load_nearest(b, plane, coords)))
});

/// `sign(x) * select(pow(a * |x| + b, g) + e, c * |x| + f, |x| < d)`, for `(g, a, b, e)` and `(c, f, d)`.
static TRANSFER: Helper = Helper::fixed("transfer", &["color", "power", "line"], |b, args| {
    let [g, a, offset, e] = [0, 1, 2, 3].map(|at| b.part(args[1], at));
    let [c, f, d] = [0, 1, 2].map(|at| b.part(args[2], at));
    let magnitude = b.call(Intrinsic::Abs, &args[..1]);
    let magnitude = b.named("magnitude", magnitude);
    let [base, straight] = [(a, offset), (c, f)].map(|(slope, intercept)| {
        let scaled = b.mul(magnitude, slope);
        b.add(scaled, intercept)
    });
    let exponent = b.splat(g, 3);
    let raised = b.call(Intrinsic::Pow, &[base, exponent]);
    let (curved, is_low) = (b.add(raised, e), b.compare(BinaryOp::Less, magnitude, d));
    let (result, sign) =
        (b.replace_if(is_low, curved, straight), b.call(Intrinsic::Sign, &args[..1]));
    b.mul(sign, result)
});

/// The globals of one external texture.
#[derive(Clone, Copy)]
struct Frame {
    planes: [Value; 2],
    parameters: Value,
}

impl Frame {
    fn field(self, b: &mut Builder, field: Field) -> Value {
        let pointer = b.part(self.parameters, field as u32);
        b.load(pointer)
    }

    /// The place in the planes of `coords` in the frame as the shader sees it.
    fn transform(self, b: &mut Builder, coords: Value) -> Value {
        let one = b.typed(1, TypeId::F32);
        let point = b.construct(VEC3, &[coords, one]);
        let components = [Field::TransformU, Field::TransformV].map(|row| {
            let row = self.field(b, row);
            b.call_as(TypeId::F32, Intrinsic::Dot, &[row, point])
        });
        let transformed = b.construct(VEC2, &components);
        b.named("plane_coords", transformed)
    }
}

/// The texel of `plane` that the normalised `coords` fall in.
fn load_nearest(b: &mut Builder, plane: Value, coords: Value) -> Value {
    let extent = size(b, plane, None);
    let extent = b.convert(extent, Scalar::F32);
    let (scaled, last) = (b.mul(coords, extent), b.sub(extent, 1));
    let inside = b.clamp(scaled, 0, last);
    let (texel, level) = (b.convert(inside, Scalar::U32), b.u32(0));
    b.call_as(VEC4, Intrinsic::TextureLoad, &[plane, texel, level])
}

impl Legalizer<'_> {
    /// Declares the second plane and the block of the external texture `name`.
    pub(in crate::legalize) fn declare_frame(
        &mut self,
        name: Name,
        plane_type: TypeId,
        block_type: &mut Option<TypeId>,
    ) -> Form {
        let module = &mut self.b.module;
        let block_type = *block_type.get_or_insert_with(|| {
            let members = MEMBERS.map(|(name, ty)| (module.names.add(name), ty, Io::NONE));
            module.types.add_natural_struct(module.names.add("ExternalTextureParams"), members)
        });
        let [plane, block] = ["_plane1", "_params"].map(|suffix| self.b.suffixed(name, suffix));
        Form::Frame {
            plane: self.add_global(plane, plane_type, AddressSpace::Handle),
            parameters: self.add_global(block, block_type, AddressSpace::Uniform),
        }
    }

    /// The source's `call` on the external texture `id`, which gives a `ty`.
    pub(super) fn external_call(&mut self, id: GlobalId, call: &TextureCall, ty: TypeId) -> Value {
        let frame = Operand::Frame(id);
        match [call.sampler, call.coords].map(|arg| arg.map(|arg| self.value(arg))) {
            [Some(sampler), Some(coords)] => {
                self.helper(&SAMPLE, ty, &[frame, sampler.into(), coords.into()])
            }
            [None, Some(texel)] => {
                let texel = self.b.unsigned(texel);
                self.helper(&LOAD, ty, &[frame, texel.into()])
            }
            _ => self.frame(frame).field(&mut self.b, Field::Size),
        }
    }

    fn frame(&mut self, operand: Operand) -> Frame {
        if let Operand::Frame(first) = operand
            && let Form::Frame { plane, parameters } = self.memory.form(first)
        {
            let planes = [first, plane].map(|plane| self.global(plane));
            return Frame { planes, parameters: self.global(parameters) };
        }
        unreachable!("an external texture is always a frame")
    }

    /// The colour of `frame`, where `read` gives a texel of one plane.
    fn read_frame(&mut self, frame: Frame, read: impl Fn(&mut Builder, Value) -> Value) -> Value {
        let b = &mut self.b;
        let first = read(b, frame.planes[0]);
        let (color, planes) = (b.var("color", first), frame.field(b, Field::PlaneCount));
        let is_yuv = b.equal(planes, 2);
        b.begin_if(is_yuv);
        let (second, luma) = (read(b, frame.planes[1]), b.part(color, 0));
        let (luma, chroma, one) = (b.load(luma), b.slice(second, 0, 2), b.typed(1, TypeId::F32));
        let (matrix, yuv) =
            (frame.field(b, Field::YuvToRgb), b.construct(VEC4, &[luma, chroma, one]));
        let rgb = b.push(Op::binary(BinaryOp::Multiply, matrix, yuv), VEC3);
        let opaque = b.construct(VEC4, &[rgb, one]);
        b.store(color, opaque);
        b.end();

        let converts = frame.field(b, Field::ConvertsColor);
        let converts = b.compare(BinaryOp::NotEqual, converts, 0);
        b.begin_if(converts);
        let unconverted = b.load(color);
        let converted = self.convert_color(frame, unconverted);
        self.b.store(color, converted);
        self.b.end();
        self.b.load(color)
    }

    fn convert_color(&mut self, frame: Frame, color: Value) -> Value {
        let transfer = |this: &mut Self, rgb, curve: [Field; 2]| {
            let [power, line] = curve.map(|field| frame.field(&mut this.b, field));
            this.polyfill(&TRANSFER, VEC3, &[rgb, power, line])
        };
        let rgb = self.b.slice(color, 0, 3);
        let linear = transfer(self, rgb, [Field::DecodePower, Field::DecodeLinear]);
        let gamut = frame.field(&mut self.b, Field::Gamut);
        let mapped = self.b.push(Op::binary(BinaryOp::Multiply, gamut, linear), VEC3);
        let encoded = transfer(self, mapped, [Field::EncodePower, Field::EncodeLinear]);
        let alpha = self.b.part(color, 3);
        self.b.construct(VEC4, &[encoded, alpha])
    }
}
