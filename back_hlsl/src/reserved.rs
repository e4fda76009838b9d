//! The names that HLSL and DXC keep for themselves.

use xlate_lower::builtin_spellings;
use xlate_lower::text::Reserved;

use crate::intrinsic::{lacks, spelling};

pub static RESERVED: Reserved = Reserved::new(
    [KEYWORDS, CALLED, LIBRARY],
    &builtin_spellings!(lacks, spelling),
    is_scalar_type,
);

const KEYWORDS: &str = "
    alignas alignof asm asm_fragment auto bool break case catch cbuffer centroid char char16_t char32_t
    char8_t class column_major compile compile_fragment const const_cast constexpr continue decltype
    default delete discard do double dword dynamic_cast else enum explicit export extern false float for
    friend globallycoherent goto groupshared half if in indices inline inout int interface line lineadj
    linear long matrix min10float min12int min16float min16int min16uint mutable namespace new noexcept
    nointerpolation noperspective nullptr operator out packoffset pass payload pixelfragment point precise
    primitives private protected public register reinterpret_cast reordercoherent restrict return
    row_major sample sampler sampler1D sampler2D sampler3D samplerCUBE sampler_state shared short signed
    sizeof snorm stateblock stateblock_state static static_assert static_cast string struct switch tbuffer
    technique technique10 technique11 template texture this thread_local throw triangle triangleadj true try
    typedef typeid typename typeof uint uniform union unorm unsigned using vector vertexfragment vertices
    virtual void volatile wchar_t while center defined NULL Technique
    float16_t float32_t float64_t int16_t int32_t int64_t uint16_t uint32_t uint64_t
    int8_t4_packed uint8_t4_packed
    _Alignas _Alignof _Atomic _Bool _Complex _Decimal128 _Decimal32 _Decimal64 _Generic _Imaginary
    _Nonnull _Noreturn _Null_unspecified _Nullable _Pragma _Static_assert _Thread_local
    _alignof _asm _cdecl _declspec _fastcall _inline _int16 _int32 _int64 _int8 _stdcall _thiscall _uuidof
    _vectorcall L__FUNCTION__
    AppendStructuredBuffer Buffer ByteAddressBuffer ConstantBuffer ConsumeStructuredBuffer InputPatch
    LineStream OutputPatch PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D
    RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture3D SamplerComparisonState SamplerState
    StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray
    Texture3D TextureBuffer TextureCube TextureCubeArray TriangleStream
";

/// What the writer names inside functions, apart from the spellings of built-in functions.
const CALLED: &str = "
    and asfloat asint asuint mul or NonUniformResourceIndex WaveGetLaneCount WaveGetLaneIndex
";

/// All else that DXC declares at module scope.
const LIBRARY: &str = "
    abs acos all any asfloat16 asin asuint16 atan atan2 ceil clamp cos cosh countbits cross ddx ddx_coarse
    ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot exp exp2 f16tof32 f32tof16 faceforward
    firstbithigh firstbitlow floor fma frac frexp fwidth ldexp length lerp log log2 mad max min normalize
    pow radians reflect refract reversebits round rsqrt saturate select sign sin sinh smoothstep sqrt step
    tan tanh transpose trunc AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrierWithGroupSync
    GroupMemoryBarrierWithGroupSync InterlockedAdd InterlockedAnd InterlockedCompareExchange
    InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor QuadReadAcrossDiagonal
    QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot
    WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveMax WaveActiveMin WaveActiveProduct
    WaveActiveSum WaveIsFirstLane WavePrefixProduct WavePrefixSum WaveReadLaneAt WaveReadLaneFirst
    abort asdouble asint16 clip dot2add dot4add_i8packed dot4add_u8packed dst dx errorf fmod hlsl
    isfinite isinf isnan isnormal lit log10 modf msad4 noise pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8
    printf rcp sincos source_mark std tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D
    tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias
    texCUBEgrad texCUBElod texCUBEproj unpack_s8s16 unpack_s8s32 unpack_u8u16 unpack_u8u32 vk
    ext_result_id ext_type integral_constant size_t Literal SpirvOpaqueType SpirvType RawBufferLoad RawBufferStore ReadClock
    ext_execution_mode ext_execution_mode_id
    STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS
    AcceptHitAndEndSearch AddUint64 AllocateRayQuery Barrier
    CallShader CheckAccessFullyMapped CreateResourceFromHeap D3DCOLORtoUBYTE4 DeviceMemoryBarrier
    DispatchMesh DispatchRaysDimensions DispatchRaysIndex EvaluateAttributeAtSample
    EvaluateAttributeCentroid EvaluateAttributeSnapped GeometryIndex GetAttributeAtVertex
    GetRemainingRecursionLevels GetRenderTargetSampleCount GetRenderTargetSamplePosition GroupMemoryBarrier
    HitKind IgnoreHit InstanceID InstanceIndex InterlockedCompareExchangeFloatBitwise
    InterlockedCompareStore InterlockedCompareStoreFloatBitwise IsHelperLane
    ObjectRayDirection ObjectRayOrigin ObjectToWorld ObjectToWorld3x4 ObjectToWorld4x3 PrimitiveIndex
    Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax Process2DQuadTessFactorsMin
    ProcessIsolineTessFactors ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin
    ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin QuadAll QuadAny RayFlags
    RayTCurrent RayTMin ReportHit SetMeshOutputCounts TraceRay WaveActiveAllEqual WaveActiveCountBits
    WaveMatch WaveMultiPrefixBitAnd WaveMultiPrefixBitOr WaveMultiPrefixBitXor WaveMultiPrefixCountBits
    WaveMultiPrefixProduct WaveMultiPrefixSum WavePrefixCountBits WorldRayDirection WorldRayOrigin
    WorldToObject WorldToObject3x4 WorldToObject4x3
    BlendState BuiltInTriangleIntersectionAttributes ComputeShader DepthStencilState DepthStencilView
    DispatchNodeInputRecord DomainShader EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray
    FeedbackTexture2D FeedbackTexture2DArray GeometryShader GlobalRootSignature GroupNodeInputRecords
    GroupNodeOutputRecords HullShader LocalRootSignature NodeOutput NodeOutputArray PixelShader
    ProceduralPrimitiveHitGroup RWDispatchNodeInputRecord RWGroupNodeInputRecords RWTexture2DMS RWTextureCube RWTextureCubeArray
    RWTexture2DMSArray RWThreadNodeInputRecord RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer
    RasterizerOrderedStructuredBuffer RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray
    RasterizerOrderedTexture2D RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D RasterizerState
    RayDesc RayQuery RaytracingAccelerationStructure RaytracingPipelineConfig RaytracingPipelineConfig1
    RaytracingShaderConfig RenderTargetView ResourceDescriptorHeap SamplerDescriptorHeap StateObjectConfig
    SubobjectToExportsAssociation SubpassInput SubpassInputMS Texture ThreadNodeInputRecord
    ThreadNodeOutputRecords TriangleHitGroup VertexShader WaveMatrixAccumulator WaveMatrixLeft
    WaveMatrixLeftColAcc WaveMatrixRight WaveMatrixRightRowAcc pixelshader vertexshader texture1D
    texture1DArray texture2D texture2DArray texture2DMS texture2DMSArray texture3D textureCube
    textureCubeArray
    ALL_MEMORY BARRIER_SEMANTIC_FLAG CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE
    CANDIDATE_TYPE COMMITTED_NOTHING COMMITTED_PROCEDURAL_PRIMITIVE_HIT COMMITTED_STATUS
    COMMITTED_TRIANGLE_HIT DEVICE_SCOPE GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC HIT_KIND_NONE
    HIT_KIND_TRIANGLE_BACK_FACE HIT_KIND_TRIANGLE_FRONT_FACE MEMORY_TYPE_FLAG NODE_INPUT_MEMORY
    NODE_OUTPUT_MEMORY RAYTRACING_PIPELINE_FLAG_NONE RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES
    RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES RAY_FLAG RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH
    RAY_FLAG_CULL_BACK_FACING_TRIANGLES RAY_FLAG_CULL_FRONT_FACING_TRIANGLES RAY_FLAG_CULL_NON_OPAQUE
    RAY_FLAG_CULL_OPAQUE RAY_FLAG_FORCE_NON_OPAQUE RAY_FLAG_FORCE_OPAQUE RAY_FLAG_NONE
    RAY_FLAG_SKIP_CLOSEST_HIT_SHADER RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES RAY_FLAG_SKIP_TRIANGLES
    SAMPLER_FEEDBACK_MIN_MIP SAMPLER_FEEDBACK_MIP_REGION_USED
    STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS
    STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS UAV_MEMORY
";

fn is_scalar_type(name: &[u8]) -> bool {
    matches!(name, b"bool" | b"int" | b"uint" | b"dword" | b"half" | b"float" | b"double")
        || matches!(name, b"min10float" | b"min16float" | b"min12int" | b"min16int" | b"min16uint")
        || matches!(name, b"float16_t" | b"float32_t" | b"float64_t")
        || matches!(name.strip_prefix(b"u").unwrap_or(name), b"int16_t" | b"int32_t" | b"int64_t")
}
