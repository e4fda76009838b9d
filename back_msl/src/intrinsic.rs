//! Built-in functions other than those of textures.

use xlate_ir::Intrinsic::{self, *};
use xlate_ir::{Scalar, TypeId, Uniformity, Value};
use xlate_lower::text::Spelling::{self, Call, Helper, Pattern};

use crate::dialect::{Printer, require};
use crate::{Version, binding_array};

/// Whether lowering must replace a call whose first argument is a `ty`.
pub const fn lacks(intrinsic: Intrinsic, ty: TypeId) -> bool {
    match intrinsic {
        Abs | Sign | Dot => matches!(ty.scalar(), Some(scalar) if scalar.is_integer()),
        Degrees | Radians | Modf | FirstLeadingBit | FirstTrailingBit => true,
        // Metal's is undefined for a factor outside [0, 1], where WGSL's extrapolates.
        Mix => true,
        Dot4I8Packed | Dot4U8Packed => true,
        Pack4xI8 | Pack4xU8 | Pack4xI8Clamp | Pack4xU8Clamp | Unpack4xI8 | Unpack4xU8 => true,
        _ => false,
    }
}

#[inline]
pub fn call(p: &mut Printer, intrinsic: Intrinsic, args: &[Value], result: TypeId) {
    if intrinsic.uniformity() == Some(Uniformity::Subgroup) {
        require(p, Version::V2_3, "a subgroup operation");
    }
    if intrinsic == ArrayLength {
        return binding_array::array_length(p, args[0]);
    }
    if intrinsic == Fence {
        require(p, Version::V3_2, "a fence");
    }
    p.spell(spelling(intrinsic, result).expect("it is no method of a resource"), args, result);
}

/// The spelling of a call that gives a `result`. Those of textures and buffers have none.
#[inline]
pub const fn spelling(intrinsic: Intrinsic, result: TypeId) -> Option<Spelling> {
    Some(match intrinsic {
        InverseSqrt => Call("rsqrt"),
        Round => Call("rint"),
        // The fast one gives NaN for a large argument.
        Tanh if result.is_made_of(Scalar::F32) => Call("precise::tanh"),
        Frexp => FREXP,
        QuantizeToF16 => match result.rows() {
            1 => Pattern("float(half($0))"),
            2 => Pattern("float2(half2($0))"),
            3 => Pattern("float3(half3($0))"),
            _ => Pattern("float4(half4($0))"),
        },
        FaceForward => Call("faceforward"),

        CountLeadingZeros => Call("clz"),
        CountOneBits => Call("popcount"),
        CountTrailingZeros => Call("ctz"),
        ReverseBits => Call("reverse_bits"),
        ExtractBits => Call("extract_bits"),
        InsertBits => Call("insert_bits"),

        Pack4x8Snorm => Call("pack_float_to_snorm4x8"),
        Pack4x8Unorm => Call("pack_float_to_unorm4x8"),
        Pack2x16Snorm => Call("pack_float_to_snorm2x16"),
        Pack2x16Unorm => Call("pack_float_to_unorm2x16"),
        Pack2x16Float => Pattern("as_type<uint>(half2($0))"),
        Unpack4x8Snorm => Call("unpack_snorm4x8_to_float"),
        Unpack4x8Unorm => Call("unpack_unorm4x8_to_float"),
        Unpack2x16Snorm => Call("unpack_snorm2x16_to_float"),
        Unpack2x16Unorm => Call("unpack_unorm2x16_to_float"),
        Unpack2x16Float => Pattern("float2(as_type<half2>($0))"),

        Dpdx | DpdxCoarse | DpdxFine => Call("dfdx"),
        Dpdy | DpdyCoarse | DpdyFine => Call("dfdy"),
        FwidthCoarse | FwidthFine => Call("fwidth"),

        AtomicLoad => Pattern("atomic_load_explicit(&$a, memory_order_relaxed)"),
        AtomicStore => Pattern("atomic_store_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicAdd => Pattern("atomic_fetch_add_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicSub => Pattern("atomic_fetch_sub_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicMax => Pattern("atomic_fetch_max_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicMin => Pattern("atomic_fetch_min_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicAnd => Pattern("atomic_fetch_and_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicOr => Pattern("atomic_fetch_or_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicXor => Pattern("atomic_fetch_xor_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicExchange => Pattern("atomic_exchange_explicit(&$a, $1, memory_order_relaxed)"),
        AtomicCompareExchangeWeak => COMPARE_EXCHANGE,
        AtomicStoreMin => {
            Pattern("atomic_min_explicit(&$a, as_type<ulong>($1), memory_order_relaxed)")
        }
        AtomicStoreMax => {
            Pattern("atomic_max_explicit(&$a, as_type<ulong>($1), memory_order_relaxed)")
        }

        StorageBarrier => Pattern("threadgroup_barrier(mem_flags::mem_device)"),
        TextureBarrier => Pattern("threadgroup_barrier(mem_flags::mem_texture)"),
        WorkgroupBarrier => Pattern("threadgroup_barrier(mem_flags::mem_threadgroup)"),
        FullBarrier => {
            Pattern("threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup)")
        }
        SubgroupBarrier => {
            Pattern("simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup)")
        }
        Fence => Pattern(
            "atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, \
             memory_order_seq_cst, thread_scope_device)",
        ),

        SubgroupAdd => Call("simd_sum"),
        SubgroupExclusiveAdd => Call("simd_prefix_exclusive_sum"),
        SubgroupInclusiveAdd => Call("simd_prefix_inclusive_sum"),
        SubgroupMul => Call("simd_product"),
        SubgroupExclusiveMul => Call("simd_prefix_exclusive_product"),
        SubgroupInclusiveMul => Call("simd_prefix_inclusive_product"),
        SubgroupMin => Call("simd_min"),
        SubgroupMax => Call("simd_max"),
        SubgroupAnd => Call("simd_and"),
        SubgroupOr => Call("simd_or"),
        SubgroupXor => Call("simd_xor"),
        SubgroupAll => Call("simd_all"),
        SubgroupAny => Call("simd_any"),
        SubgroupBallot => {
            Pattern("uint4(as_type<uint2>((simd_vote::vote_t)simd_ballot($0)), 0u, 0u)")
        }
        SubgroupElect => Call("simd_is_first"),
        SubgroupBroadcastFirst => Call("simd_broadcast_first"),
        SubgroupBroadcast => Call("simd_broadcast"),
        SubgroupShuffle => Call("simd_shuffle"),
        SubgroupShuffleDown => Call("simd_shuffle_down"),
        SubgroupShuffleUp => Call("simd_shuffle_up"),
        SubgroupShuffleXor => Call("simd_shuffle_xor"),
        QuadBroadcast => Call("quad_broadcast"),
        QuadSwapX => Pattern("quad_shuffle_xor($0, 1u)"),
        QuadSwapY => Pattern("quad_shuffle_xor($0, 2u)"),
        QuadSwapDiagonal => Pattern("quad_shuffle_xor($0, 3u)"),

        _ if intrinsic.touch().is_some() => return None,
        // The rest have the same name and meaning in both languages.
        _ => Call(intrinsic.name()),
    })
}

const FREXP: Spelling = Helper {
    name: "frexp_parts",
    definition: "static $R $N($T x) {
    $I exponent;
    $T fraction = frexp(x, exponent);
    return { fraction, exponent };
}",
};

/// Metal's leaves the old value in the variable that held the expected one.
const COMPARE_EXCHANGE: Spelling = Helper {
    name: "compare_exchange",
    definition: "static $R $N($T object, $V expected, $V desired) {
    bool exchanged = atomic_compare_exchange_weak_explicit(
        &object, &expected, desired, memory_order_relaxed, memory_order_relaxed);
    return { expected, exchanged };
}",
};
