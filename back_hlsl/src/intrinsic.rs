//! Built-in functions other than those of textures and buffers.

use xlate_ir::Intrinsic::{self, *};
use xlate_ir::{Scalar, TypeId};
use xlate_lower::text::Spelling::{self, Call, Helper, Pattern};

/// Whether lowering must replace a call whose first argument is a `ty`.
pub const fn lacks(intrinsic: Intrinsic, ty: TypeId) -> bool {
    match intrinsic {
        Abs | CountOneBits | ReverseBits => is_signed(ty),
        Dot => matches!(ty.scalar(), Some(scalar) if scalar.is_integer()),
        Acosh | Asinh | Atanh | Modf | FwidthFine => true,
        CountLeadingZeros | CountTrailingZeros | ExtractBits | InsertBits => true,
        Dot4I8Packed | Dot4U8Packed => true,
        Pack4x8Snorm | Pack4x8Unorm | Pack2x16Snorm | Pack2x16Unorm => true,
        Unpack4x8Snorm | Unpack4x8Unorm | Unpack2x16Snorm | Unpack2x16Unorm => true,
        Pack4xI8 | Pack4xU8 | Pack4xI8Clamp | Pack4xU8Clamp | Unpack4xI8 | Unpack4xU8 => true,
        AtomicLoad | AtomicStore | AtomicSub => true,
        SubgroupInclusiveAdd | SubgroupInclusiveMul => true,
        _ => false,
    }
}

const fn is_signed(ty: TypeId) -> bool {
    matches!(ty.scalar(), Some(scalar) if scalar.is_signed())
}

/// The spelling of a call whose first argument is a `ty`. Those of textures and buffers have none.
#[inline]
pub const fn spelling(intrinsic: Intrinsic, ty: TypeId) -> Option<Spelling> {
    Some(match intrinsic {
        Select => Pattern("select($2, $1, $0)"),
        Sign if !is_signed(ty) => Pattern("$R(sign($0))"),
        Fract => Call("frac"),
        InverseSqrt => Call("rsqrt"),
        Fma if !ty.is_made_of(Scalar::F64) => Call("mad"),
        Mix => Call("lerp"),
        Frexp => FREXP,
        Ldexp => Pattern("ldexp($0, $T($1))"),
        QuantizeToF16 => Pattern("f16tof32(f32tof16($0))"),
        FaceForward => Call("faceforward"),

        CountOneBits => Call("countbits"),
        ReverseBits => Call("reversebits"),
        FirstLeadingBit if is_signed(ty) => Pattern("$R(firstbithigh($0))"),
        FirstLeadingBit => Call("firstbithigh"),
        FirstTrailingBit if is_signed(ty) => Pattern("$R(firstbitlow($0))"),
        FirstTrailingBit => Call("firstbitlow"),
        Pack2x16Float => PACK_HALVES,
        Unpack2x16Float => UNPACK_HALVES,

        Dpdx => Call("ddx"),
        DpdxCoarse => Call("ddx_coarse"),
        DpdxFine => Call("ddx_fine"),
        Dpdy => Call("ddy"),
        DpdyCoarse => Call("ddy_coarse"),
        DpdyFine => Call("ddy_fine"),
        FwidthCoarse => Call("fwidth"),

        // Lowering makes loads, stores and subtractions of these.
        AtomicAdd => Call("InterlockedAdd"),
        AtomicMax => Call("InterlockedMax"),
        AtomicMin => Call("InterlockedMin"),
        AtomicAnd => Call("InterlockedAnd"),
        AtomicOr => Call("InterlockedOr"),
        AtomicXor => Call("InterlockedXor"),
        AtomicExchange => Call("InterlockedExchange"),
        AtomicCompareExchangeWeak => Call("InterlockedCompareExchange"),
        AtomicStoreMin => Call("InterlockedMin64"),
        AtomicStoreMax => Call("InterlockedMax64"),

        StorageBarrier | TextureBarrier => Call("DeviceMemoryBarrierWithGroupSync"),
        WorkgroupBarrier => Call("GroupMemoryBarrierWithGroupSync"),
        FullBarrier => Call("AllMemoryBarrierWithGroupSync"),
        // The lanes of a wave run together, so there is nothing to wait for.
        SubgroupBarrier | Fence => Call("AllMemoryBarrier"),

        SubgroupAdd => Call("WaveActiveSum"),
        SubgroupExclusiveAdd => Call("WavePrefixSum"),
        SubgroupMul => Call("WaveActiveProduct"),
        SubgroupExclusiveMul => Call("WavePrefixProduct"),
        SubgroupMin => Call("WaveActiveMin"),
        SubgroupMax => Call("WaveActiveMax"),
        SubgroupAnd if is_signed(ty) => Pattern("$R(WaveActiveBitAnd($U($0)))"),
        SubgroupAnd => Call("WaveActiveBitAnd"),
        SubgroupOr if is_signed(ty) => Pattern("$R(WaveActiveBitOr($U($0)))"),
        SubgroupOr => Call("WaveActiveBitOr"),
        SubgroupXor if is_signed(ty) => Pattern("$R(WaveActiveBitXor($U($0)))"),
        SubgroupXor => Call("WaveActiveBitXor"),
        SubgroupAll => Call("WaveActiveAllTrue"),
        SubgroupAny => Call("WaveActiveAnyTrue"),
        SubgroupBallot => Call("WaveActiveBallot"),
        SubgroupElect => Call("WaveIsFirstLane"),
        SubgroupBroadcastFirst => Call("WaveReadLaneFirst"),
        SubgroupBroadcast | SubgroupShuffle => Call("WaveReadLaneAt"),
        SubgroupShuffleDown => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() + $b)"),
        SubgroupShuffleUp => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() - $b)"),
        SubgroupShuffleXor => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() ^ $b)"),
        QuadBroadcast => Call("QuadReadLaneAt"),
        QuadSwapDiagonal => Call("QuadReadAcrossDiagonal"),
        QuadSwapX => Call("QuadReadAcrossX"),
        QuadSwapY => Call("QuadReadAcrossY"),

        _ if intrinsic.touch().is_some() => return None,
        // The rest have the same name and meaning in both languages.
        _ => Call(intrinsic.name()),
    })
}

/// Reinterprets 32-bit components, pairs of `f16` as those, or an `f64`.
pub fn bitcast(from: TypeId, to: TypeId) -> Option<Spelling> {
    use Scalar::{F16, F32, F64, I32, U32, U64};
    let definition = match (from.scalar()?, to.scalar()?) {
        (F32 | I32 | U32, F32) => return Some(Call("asfloat")),
        (F32, I32) => return Some(Call("asint")),
        (F32, U32) => return Some(Call("asuint")),
        (U64, F64) if to.is_scalar() => {
            "double $N(uint64_t bits) {
    return asdouble(uint(bits), uint(bits >> 32));
}"
        }
        (F64, U64) if to.is_scalar() => {
            "uint64_t $N(double value) {
    uint low, high;
    asuint(value, low, high);
    return (uint64_t(high) << 32) | low;
}"
        }
        (F16, F32) if to.is_scalar() => {
            "$R $N($T pair) {
    return asfloat(asuint16(pair.x) | (uint(asuint16(pair.y)) << 16u));
}"
        }
        (F16, F32) => {
            "$R $N($T pairs) {
    return asfloat(asuint16(pairs.xz) | (uint2(asuint16(pairs.yw)) << 16u));
}"
        }
        (F16, I32 | U32) if to.is_scalar() => {
            "$R $N($T pair) {
    return $R(asuint16(pair.x) | (uint(asuint16(pair.y)) << 16u));
}"
        }
        (F16, I32 | U32) => {
            "$R $N($T pairs) {
    return $R(asuint16(pairs.xz) | (uint2(asuint16(pairs.yw)) << 16u));
}"
        }
        (F32 | I32 | U32, F16) if from.is_scalar() => {
            "$R $N($T value) {
    uint bits = asuint(value);
    return asfloat16(uint16_t2(bits & 0xffffu, bits >> 16u));
}"
        }
        (F32 | I32 | U32, F16) => {
            "$R $N($T value) {
    uint2 bits = asuint(value);
    return asfloat16(uint16_t4(bits & 0xffffu, bits >> 16u).xzyw);
}"
        }
        _ => return None,
    };
    Some(Helper { name: "bitcast", definition })
}

/// `%` is defined only for operands of one sign, and `fmod` loses precision.
pub const REMAINDER: Spelling = Helper {
    name: "remainder",
    definition: "$R $N($R a, $R b) {
    return a - b * trunc(a / b);
}",
};

/// HLSL's gives the exponent as a float, and drops the sign.
const FREXP: Spelling = Helper {
    name: "frexp_parts",
    definition: "$R $N($T x) {
    $T exponent;
    $T fraction = frexp(abs(x), exponent);
    $R parts = { $T(sign(x)) * fraction, $I(exponent) };
    return parts;
}",
};

const PACK_HALVES: Spelling = Helper {
    name: "pack2x16float",
    definition: "uint $N(float2 pair) {
    uint2 halves = f32tof16(pair);
    return halves.x | (halves.y << 16u);
}",
};

const UNPACK_HALVES: Spelling = Helper {
    name: "unpack2x16float",
    definition: "float2 $N(uint bits) {
    return f16tof32(uint2(bits & 0xffffu, bits >> 16u));
}",
};
