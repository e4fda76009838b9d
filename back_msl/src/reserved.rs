//! The names that C++ and Metal's library keep for themselves.

use xlate_lower::builtin_spellings;
use xlate_lower::text::Reserved;

use crate::intrinsic::{lacks, spelling};

pub static RESERVED: Reserved = Reserved::new(
    [KEYWORDS, CALLED, LIBRARY],
    &builtin_spellings!(lacks, spelling),
    is_scalar_type,
);

/// Keywords, macros, and the types that members are declared with.
const KEYWORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t
    class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend
    goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private
    protected public register reinterpret_cast requires restrict return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid
    typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
    constant device fragment kernel object_data ray_data thread threadgroup threadgroup_imageblock vertex
    _Accum _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal128 _Decimal32 _Decimal64 _ExtInt
    _Float16 _Fract _Generic _Imaginary _Nonnull _Noreturn _Null_unspecified _Nullable _Nullable_result
    _Pragma _Sat _Static_assert _Thread_local _LP64
    atomic_int atomic_uint atomic_ulong bfloat half uchar uint ulong ushort
    assert defined offsetof NULL NAN INFINITY MAXFLOAT MAXHALF MAXBFLOAT HUGE_VAL HUGE_VALF HUGE_VALH
    HUGE_VALBF FP_ILOGB0 FP_ILOGBNAN CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX
    SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX
    SIZE_MAX ATOMIC_VAR_INIT
    M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 M_E_F
    M_LOG2E_F M_LOG10E_F M_LN2_F M_LN10_F M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F M_2_SQRTPI_F
    M_SQRT2_F M_SQRT1_2_F M_E_H M_LOG2E_H M_LOG10E_H M_LN2_H M_LN10_H M_PI_H M_PI_2_H M_PI_4_H M_1_PI_H
    M_2_PI_H M_2_SQRTPI_H M_SQRT2_H M_SQRT1_2_H M_E_BF M_LOG2E_BF M_LOG10E_BF M_LN2_BF M_LN10_BF M_PI_BF
    M_PI_2_BF M_PI_4_BF M_1_PI_BF M_2_PI_BF M_2_SQRTPI_BF M_SQRT2_BF M_SQRT1_2_BF FLT_DIG FLT_DECIMAL_DIG
    FLT_MANT_DIG FLT_MAX_10_EXP FLT_MAX_EXP FLT_MIN_10_EXP FLT_MIN_EXP FLT_RADIX FLT_MAX FLT_MIN
    FLT_EPSILON HALF_DIG HALF_DECIMAL_DIG HALF_MANT_DIG HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN_10_EXP
    HALF_MIN_EXP HALF_RADIX HALF_MAX HALF_MIN HALF_EPSILON DBL_DIG DBL_DECIMAL_DIG DBL_MANT_DIG
    DBL_MAX_10_EXP DBL_MAX_EXP DBL_MIN_10_EXP DBL_MIN_EXP DBL_RADIX DBL_MAX DBL_MIN DBL_EPSILON BFLOAT_DIG
    BFLOAT_DECIMAL_DIG BFLOAT_MANT_DIG BFLOAT_MAX_10_EXP BFLOAT_MAX_EXP BFLOAT_MIN_10_EXP BFLOAT_MIN_EXP
    BFLOAT_RADIX BFLOAT_MAX BFLOAT_MIN BFLOAT_EPSILON METAL_ALIGN METAL_ASM METAL_CONST METAL_DEPRECATED
    METAL_ENABLE_IF METAL_FUNC METAL_INTERNAL METAL_NORETURN METAL_NOTHROW METAL_PURE METAL_UNAVAILABLE
";

/// What the writer names inside functions, apart from the spellings of built-in functions.
const CALLED: &str = "
    as_type bias discard_fragment fmod gradient2d gradient3d gradientcube level sampler depth2d
    depth2d_array depth2d_ms depthcube depthcube_array texture1d texture2d texture2d_array texture2d_ms
    texture3d texturecube texturecube_array
";

/// All else that `using namespace metal` brings to module scope.
const LIBRARY: &str = "
    abs acos acosh all any asin asinh atan atan2 atanh ceil clamp clz cos cosh cross ctz determinant dfdx
    dfdy distance dot exp exp2 extract_bits faceforward floor fma fract frexp fwidth insert_bits ldexp
    length log log2 max memory_order_relaxed min mix normalize popcount pow reflect refract reverse_bits
    rint rsqrt saturate select sign sin sinh smoothstep sqrt step tan tanh threadgroup_barrier transpose
    trunc atomic_compare_exchange_weak_explicit atomic_exchange_explicit atomic_fetch_add_explicit
    atomic_fetch_and_explicit atomic_fetch_max_explicit atomic_fetch_min_explicit atomic_fetch_or_explicit
    atomic_fetch_sub_explicit atomic_fetch_xor_explicit atomic_load_explicit atomic_max_explicit
    atomic_min_explicit atomic_store_explicit atomic_thread_fence memory_order_seq_cst simdgroup_barrier
    thread_scope_device pack_float_to_snorm2x16 pack_float_to_snorm4x8 pack_float_to_unorm2x16
    pack_float_to_unorm4x8 unpack_snorm2x16_to_float unpack_snorm4x8_to_float unpack_unorm2x16_to_float
    unpack_unorm4x8_to_float quad_broadcast quad_shuffle_xor simd_all simd_and simd_any simd_ballot
    simd_broadcast simd_broadcast_first simd_is_first simd_max simd_min simd_or
    simd_prefix_exclusive_product simd_prefix_exclusive_sum simd_prefix_inclusive_product
    simd_prefix_inclusive_sum simd_product simd_shuffle simd_shuffle_down simd_shuffle_up simd_shuffle_xor
    simd_sum simd_xor
    main metal std simd fast precise raytracing
    absdiff addsat copysign cospi distance_squared divide exp10 fabs fdim fmax fmax3 fmedian3 fmin fmin3
    hadd ilogb isfinite isinf isnan isnormal isordered isunordered length_squared log10 mad24 madhi madsat
    max3 median3 min3 modf mul24 mulhi nextafter powr rhadd rotate round signbit sincos sinpi
    subsat tanpi get_num_samples get_sample_position simd_is_helper_thread quad_is_helper_thread
    is_function_constant_defined is_null_texture is_null_sampler is_null_function_table make_uniform
    access address array array_ref atomic atomic_bool atomic_float atomic_flag
    border_color coherence command_buffer compare_func component compute_command compute_pipeline_state
    coord cull_mode depth2d_ms_array depth_clip_mode depth_stencil_state filter imageblock imageblock_slice
    imageblock_data_rate imageblock_layout_explicit imageblock_layout_implicit interpolant interpolation
    lod_clamp lod_options mag_filter make_array_ref matrix max_anisotropy mem_flags memory_coherence
    memory_order memory_order_acq_rel memory_order_acquire memory_order_release mesh
    mesh_grid_properties min_filter min_lod_clamp mip_filter numeric_limits os_log os_log_default packed_vec
    patch_control_point primitive_type quad_vote r_address rasterization_rate_map_data
    rasterization_rate_map_decoder reduction render_command render_pipeline_state s_address simd_vote
    sparse_color t_address tensor texture1d_array texture2d_ms_array texture_buffer thread_scope
    thread_scope_simdgroup thread_scope_thread thread_scope_threadgroup topology
    triangle_fill_mode uniform vec visible_function_table winding
    r16snorm r16unorm r8snorm r8unorm rg11b10f rg16snorm rg16unorm rg8snorm rg8unorm rgb10a2 rgb9e5
    rgba16snorm rgba16unorm rgba8snorm rgba8unorm srgba8unorm
    pack_float_to_srgb_unorm4x8 pack_float_to_unorm10a2 pack_float_to_unorm565 pack_half_to_snorm2x16
    pack_half_to_snorm4x8 pack_half_to_srgb_unorm4x8 pack_half_to_unorm10a2 pack_half_to_unorm2x16
    pack_half_to_unorm4x8 pack_half_to_unorm565 unpack_snorm2x16_to_half unpack_snorm4x8_to_half
    unpack_unorm10a2_to_float unpack_unorm10a2_to_half unpack_unorm2x16_to_half
    unpack_unorm4x8_srgb_to_float unpack_unorm4x8_srgb_to_half unpack_unorm4x8_to_half
    unpack_unorm565_to_float unpack_unorm565_to_half
    quad_active_threads_mask quad_all quad_and quad_any quad_ballot quad_broadcast_first quad_is_first
    quad_max quad_min quad_or quad_prefix_exclusive_product quad_prefix_exclusive_sum
    quad_prefix_inclusive_product quad_prefix_inclusive_sum quad_product quad_shuffle
    quad_shuffle_and_fill_down quad_shuffle_and_fill_up quad_shuffle_down quad_shuffle_rotate_down
    quad_shuffle_rotate_up quad_shuffle_up quad_sum quad_xor simd_active_threads_mask
    simd_shuffle_and_fill_down simd_shuffle_and_fill_up simd_shuffle_rotate_down simd_shuffle_rotate_up
    simdgroup_bfloat8x8 simdgroup_float8x8 simdgroup_half8x8 simdgroup_load
    simdgroup_matrix simdgroup_multiply simdgroup_multiply_accumulate simdgroup_store
    int16_t int32_t int64_t int8_t intptr_t nullptr_t ptrdiff_t size_t uint16_t uint32_t uint64_t uint8_t
    uintptr_t add_const alignment_of bool_constant common_type conditional conditional_t conjunction decay
    declval disjunction enable_if enable_if_t extent false_type integral_constant is_arithmetic is_array
    is_const is_convertible is_empty is_enum is_floating_point is_integral is_pointer is_same is_same_v
    is_scalar is_signed is_unsigned is_vector is_void make_signed make_unsigned negation rank remove_const
    remove_cv remove_pointer remove_reference true_type void_t
";

fn is_scalar_type(name: &[u8]) -> bool {
    let name = name.strip_prefix(b"packed_").unwrap_or(name);
    matches!(name, b"bool" | b"half" | b"float" | b"bfloat" | b"double")
        || matches!(name.strip_prefix(b"u").unwrap_or(name), b"char" | b"short" | b"int" | b"long")
}
