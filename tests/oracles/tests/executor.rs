//! The Vulkan executor hands shaders what the job describes. The shaders are HLSL written by hand.

use xlate_oracles::hlsl::{self, Hlsl, Stage};
use xlate_oracles::job::{
    Address, Bound, Buffer, BufferKind, Compare, ComputeJob, Dimension, Filter, Format, Resource,
    Sampler, Texel, Texture,
};
use xlate_oracles::render::{Attribute, Draw, RenderJob};
use xlate_oracles::vulkan;

/// Runs `body` with `resources`, and returns the floats of `result` and the resources.
fn run(globals: &str, body: &str, mut resources: Vec<Bound>) -> ([f32; 4], Vec<Bound>) {
    let source = format!(
        "RWStructuredBuffer<float> result : register(u0, space900); {globals}
         [numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) {{ {body} }}"
    );
    resources.push(Bound::new(900, 0, Buffer::of_words(BufferKind::Storage, &[0; 4])));
    let job = ComputeJob::new("main", resources);
    let mut resources = hlsl::compute(&Hlsl::new(&source), &job).unwrap();
    let result = resources.pop().unwrap().resource;
    (Format::Rgba32Float.decode(result.bytes()).map(|x| x as f32), resources)
}

/// A value whose digits are the level, sample, layer, row and column.
fn place(Texel { level, at: [x, y, z], sample }: Texel) -> [f64; 4] {
    [f64::from(level * 10_000 + sample * 1000 + z * 100 + y * 10 + x); 4]
}

#[test]
fn every_level_layer_and_sample_is_uploaded() {
    let layers = Texture::new(Dimension::D2Array, Format::R32Float, [4, 4, 3]).filled(2, place);
    let volume = Texture::new(Dimension::D3, Format::R16Uint, [4, 4, 4]).filled(2, place);
    let four = |format| Texture { samples: 4, ..Texture::new(Dimension::D2, format, [3, 2, 1]) };
    let depths = four(Format::Depth32Float).filled(1, |at| place(at).map(|x| x / 4096.0));
    let textures = [layers, volume, four(Format::R32Sint).filled(1, place), depths];
    let (result, _) = run(
        "Texture2DArray<float> layers : register(t0); Texture3D<uint> volume : register(t1);
         Texture2DMS<int> samples : register(t2); Texture2DMS<float> depths : register(t3);",
        "result[0] = layers.Load(int4(1, 0, 2, 1)); result[1] = volume.Load(int4(0, 1, 1, 1));
         result[2] = samples.Load(int2(2, 1), 3); result[3] = depths.Load(int2(1, 1), 2) * 4096;",
        (0..).zip(textures).map(|(index, texture)| Bound::new(0, index, texture)).collect(),
    );
    assert_eq!(result, [10201.0, 10110.0, 3012.0, 2011.0]);
}

#[test]
fn samplers_filter_repeat_and_compare() {
    let ramp = |format| {
        let texture = Texture::new(Dimension::D2, format, [2, 1, 1]);
        texture.filled(1, |texel| [f64::from(texel.at[0]); 4])
    };
    let sampler =
        Sampler { filter: Filter::Linear, address: Address::Repeat, ..Sampler::default() };
    let (result, _) = run(
        "Texture2D<float> color : register(t0); Texture2D<float> depth : register(t1);
         SamplerState blend : register(s0); SamplerComparisonState less : register(s1);",
        "result[0] = color.SampleLevel(blend, float2(1.375, 0), 0);
         result[1] = depth.SampleCmpLevelZero(less, float2(0.25, 0), 0.5);
         result[2] = depth.SampleCmpLevelZero(less, float2(0.75, 0), 0.5);",
        vec![
            Bound::new(0, 0, ramp(Format::R32Float)),
            Bound::new(0, 1, ramp(Format::Depth32Float)),
            Bound::new(0, 0, sampler),
            Bound::new(0, 1, Sampler { compare: Some(Compare::Less), ..Sampler::default() }),
        ],
    );
    assert_eq!(result, [0.25, 0.0, 1.0, 0.0]);
}

#[test]
fn the_driver_agrees_with_our_encoding_of_every_format() {
    use xlate_oracles::format::Numeric::{Float, Sint, Snorm, Uint, Unorm};
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Depth32Float) {
        let (element, [r, g, b, a]) = match format.numeric() {
            Unorm => ("float4", [0.2, 1.0, 0.6, 0.0]),
            Snorm => ("float4", [-0.25, 1.0, 0.75, -1.0]),
            Float => ("float4", [0.5, 3.0, 40.0, -2.0]),
            Uint => ("uint4", [200.0, 1.0, 7.0, 2.0]),
            Sint => ("int4", [-100.0, 1.0, 7.0, -2.0]),
        };
        let texture = Texture { storage: true, ..Texture::new(Dimension::D2, format, [1, 1, 1]) };
        let (_, resources) = run(
            &format!("RWTexture2D<{element}> image : register(u0);"),
            &format!("image[int2(0, 0)] = {element}({r}, {g}, {b}, {a});"),
            vec![Bound::new(0, 0, texture)],
        );
        let Resource::Texture(stored) = &resources[0].resource else { panic!("not a texture") };
        assert_eq!(stored.levels[0], format.encode([r, g, b, a]), "{}", format.name());
        assert!((stored.get(Texel::default())[0] - r).abs() < 0.01, "{}", format.name());
    }
}

#[test]
fn workgroup_memory_is_not_zero_by_luck() {
    let (result, _) = run(
        "groupshared uint memory[64];",
        "memory[lane] = 1; GroupMemoryBarrierWithGroupSync();
         result[0] = countbits(memory[uint(result[1]) + 9]);",
        Vec::new(),
    );
    assert_eq!(result[0], 32.0, "on {}", vulkan::adapter().unwrap().name);
}

#[test]
fn nan_differs_from_everything_as_it_does_in_dxil() {
    let nan = Buffer::of_words(BufferKind::ReadOnlyStorage, &[f32::NAN.to_bits()]);
    let (result, _) = run(
        "StructuredBuffer<float> nan : register(t0);",
        "result[0] = nan[0] != 1; result[1] = nan[0] == 1;",
        vec![Bound::new(0, 0, nan)],
    );
    assert_eq!(result[..2], [1.0, 0.0]);
}

#[test]
fn half_floats_have_their_transcendental_functions() {
    let source = "
        RWStructuredBuffer<float> x : register(u0);
        [numthreads(1, 1, 1)] void main() { x[0] = cos(half(x[0])); }";
    let hlsl = Hlsl { source, minor_version: 2, flags: &["-enable-16bit-types".to_owned()] };
    let zero = Bound::new(0, 0, Buffer::of_words(BufferKind::Storage, &[0]));
    let results = hlsl::compute(&hlsl, &ComputeJob::new("main", vec![zero])).unwrap();
    assert!((Format::R32Float.decode(results[0].resource.bytes())[0] - 1.0).abs() < 0.01);
}

const TRIANGLE: &str = "
    struct Varyings { float4 position : SV_Position; float2 ids : TEXCOORD1; float shade : TEXCOORD4; };
    Varyings vertex(float shade : TEXCOORD5, float2 at : TEXCOORD2,
                    uint id : SV_VertexID, uint instance : SV_InstanceID) {
        Varyings result = { float4(at, 0.25, 1), float2(id / 3, instance), shade };
        return result;
    }
    struct Targets { float shade : SV_Target0; float2 ids : SV_Target1; };
    Targets fragment(Varyings input) { Targets result = { input.shade, input.ids }; return result; }
    float partial(float shade : TEXCOORD4) : SV_Target { return shade; }";

#[test]
fn a_draw_follows_direct3d() {
    let target = |format| Texture::new(Dimension::D2, format, [2, 2, 1]).filled(1, |_| [1.0; 4]);
    let top_left = [[-1.0, 1.0], [0.5, 1.0], [-1.0, -0.5]];
    let draw = Draw {
        attributes: vec![
            Attribute::per_vertex(2, &[[[0.0; 2]; 3], top_left].concat()),
            Attribute::per_instance(5, &[[10.0], [20.0]]),
        ],
        vertices: 3..6,
        instances: 1..2,
        depth: Some((target(Format::Depth32Float), Compare::Less)),
        ..Draw::new(0, vec![target(Format::R32Float), target(Format::Rg32Float)])
    };
    let (vertex, fragment) = ("vertex".to_owned(), "fragment".to_owned());
    let job = RenderJob { vertex, fragment, resources: vec![], push_constants: vec![], draw };
    let rendered = hlsl::render(&Hlsl::new(TRIANGLE), &Hlsl::new(TRIANGLE), &job).unwrap();

    let reds =
        |texture: &Texture| texture.texels(0).map(|at| texture.get(at)[0]).collect::<Vec<_>>();
    assert_eq!(reds(&rendered.targets[0]), [20.0, 1.0, 1.0, 1.0]);
    assert_eq!(rendered.targets[1].get(Texel::default()), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(reds(&rendered.depth.unwrap()), [0.25, 1.0, 1.0, 1.0]);

    let past = RenderJob { draw: Draw { instances: 3..4, ..job.draw }, ..job };
    let error = hlsl::render(&Hlsl::new(TRIANGLE), &Hlsl::new(TRIANGLE), &past).unwrap_err();
    assert_eq!(error.to_string(), "attribute 5 ends before the draw");
}

#[test]
fn signatures_show_when_stages_disagree_on_a_register() {
    let compile = |stage, entry| Hlsl::new(TRIANGLE).compile(stage, entry).unwrap();
    let outputs = compile(Stage::Vertex, "vertex").outputs().unwrap();
    let rows: Vec<_> =
        outputs.iter().map(|e| (&*e.semantic, e.index, e.register, e.mask)).collect();
    assert_eq!(rows, [("SV_Position", 0, 0, 15), ("TEXCOORD", 1, 1, 3), ("TEXCOORD", 4, 1, 4)]);
    assert_eq!(compile(Stage::Fragment, "fragment").inputs().unwrap(), outputs);
    assert!(!outputs.contains(&compile(Stage::Fragment, "partial").inputs().unwrap()[0]));
}
