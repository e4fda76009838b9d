//! The stand-in's sampler, against values worked out by hand.

use anyhow::Result;
use xlate_metal_stand_in::run_all;
use xlate_oracles::job::{
    Address, Bound, Buffer, BufferKind, Compare, ComputeJob, Dimension, Filter, Format, Resource,
    Sampler, Texel, Texture,
};

/// A texture of two levels, each texel holding its place as the digits: level, z, y, x.
fn numbered(dimension: Dimension, format: Format, depth: u32) -> Texture {
    Texture::new(dimension, format, [4, 4, depth]).filled(
        2,
        |Texel { level, at: [x, y, z], .. }| {
            [f64::from(level * 1000 + z * 100 + y * 10 + x), 0.0, 0.0, 1.0]
        },
    )
}

/// Evaluates each expression in one quad of fragments, with the texture `t` and the sampler `s`.
fn evaluate(ty: &str, texture: &Texture, cases: &[(Sampler, &str)]) -> Vec<Result<Vec<Bound>>> {
    let job = |&(sampler, expression): &(Sampler, &str)| {
        let source = format!(
            "#include <metal_stdlib>\nusing namespace metal;\n\
             fragment void f(device float4& out [[buffer(0)]], {ty} t [[texture(0)]], \
             sampler s [[sampler(0)]], float4 p [[position]]) {{ out = float4({expression}); }}"
        );
        let out = Bound::new(0, 0, Buffer::of_words(BufferKind::Storage, &[0; 4]));
        let resources = vec![out, Bound::new(0, 0, texture.clone()), Bound::new(0, 0, sampler)];
        (source, ComputeJob { workgroup_size: [2, 2, 1], ..ComputeJob::new("f", resources) })
    };
    let jobs: Vec<_> = cases.iter().map(job).collect();
    run_all(&Vec::from_iter(jobs.iter().map(|(source, job)| (source.as_str(), job))))
}

/// Each expression must give a vector that starts with these values.
fn expect(ty: &str, texture: &Texture, cases: &[(Sampler, &str, &[f32])]) {
    let results = evaluate(ty, texture, &Vec::from_iter(cases.iter().map(|case| (case.0, case.1))));
    for ((_, expression, expected), result) in cases.iter().zip(results) {
        let resources = result.expect(expression);
        let found = resources[0].resource.words().into_iter().map(f32::from_bits);
        assert_eq!(Vec::from_iter(found.take(expected.len())), *expected, "{expression}");
    }
}

const NEAREST: Sampler = Sampler {
    filter: Filter::Nearest,
    mip_filter: Filter::Nearest,
    address: Address::ClampToEdge,
    compare: None,
};
const LINEAR: Sampler = Sampler { filter: Filter::Linear, mip_filter: Filter::Linear, ..NEAREST };

#[test]
fn sampling_addresses_filters_and_picks_a_level() {
    let repeat = Sampler { address: Address::Repeat, ..NEAREST };
    let mirror = Sampler { address: Address::MirrorRepeat, ..NEAREST };
    expect(
        "texture2d_array<float>",
        &numbered(Dimension::D2Array, Format::R32Float, 3),
        &[
            (NEAREST, "t.sample(s, float2(0.3, 0.6), 2)", &[221.0, 0.0, 0.0, 1.0]),
            (NEAREST, "t.sample(s, float2(0.3, 0.6), 9, int2(2, -1))", &[213.0]),
            (NEAREST, "t.sample(s, float2(1.3, -0.1), 0)", &[3.0]),
            (repeat, "t.sample(s, float2(1.3, -0.1), 0)", &[31.0]),
            (mirror, "t.sample(s, float2(1.3, -0.1), 0)", &[2.0]),
            (LINEAR, "t.sample(s, float2(0.5, 0.25), 0)", &[6.5]),
            (NEAREST, "t.sample(s, float2(0.9), 0, level(0.6))", &[1011.0]),
            (LINEAR, "t.sample(s, float2(0), 0, level(0.25))", &[250.0]),
            (
                LINEAR,
                "t.sample(s, float2(0), 0, gradient2d(float2(0.1, 0), float2(0, 0.5)))",
                &[1000.0],
            ),
            (NEAREST, "t.sample(s, p.xy * 0.5, 0)", &[1011.0]),
            (NEAREST, "t.sample(s, p.xy * 0.5, 0, bias(-1))", &[33.0]),
            (NEAREST, "t.gather(s, float2(0.5, 0.25), 1)", &[111.0, 112.0, 102.0, 101.0]),
            (
                NEAREST,
                "t.read(uint2(1, 0), 2, 1).x, t.get_width(1), t.get_array_size(), 0",
                &[1201.0, 2.0, 3.0],
            ),
            (NEAREST, "dfdx(p.xy * 3), dfdy(p.xy * 3)", &[3.0, 0.0, 0.0, 3.0]),
        ],
    );
}

#[test]
fn a_cube_is_sampled_by_direction_and_compared_by_depth() {
    let less = Sampler { compare: Some(Compare::Less), ..LINEAR };
    expect(
        "depthcube<float>",
        &numbered(Dimension::Cube, Format::Depth32Float, 6),
        &[
            (NEAREST, "t.sample(s, float3(1, 0.9, 0.3))", &[1.0]),
            (NEAREST, "t.sample(s, float3(0.9, -1, 0.3))", &[313.0]),
            (NEAREST, "t.sample(s, float3(0.9, -0.3, -1))", &[520.0]),
            // Half on the last column of +Z, and half on the first of +X.
            (LINEAR, "t.sample(s, float3(1, 0.25, 1))", &[211.5]),
            (less, "t.gather_compare(s, float3(1, 0, 0), 21.5)", &[0.0, 1.0, 0.0, 0.0]),
            (less, "t.sample_compare(s, float3(1, 0, 0), 11.5, level(0))", &[0.75]),
        ],
    );
}

#[test]
fn a_write_lands_in_the_format_of_the_texture() {
    let texture =
        Texture { storage: true, ..Texture::new(Dimension::D2, Format::Rg8Unorm, [2, 1, 1]) };
    let write = [(NEAREST, "(t.write(float4(1, 0.2, 1, 1), uint2(1, 0)), 0)")];
    let resources =
        evaluate("texture2d<float, access::write>", &texture, &write).remove(0).unwrap();
    let expected = Texture { levels: vec![vec![0, 0, 255, 51]], ..texture };
    assert_eq!(resources[1].resource, Resource::Texture(expected));
}

#[test]
fn access_outside_a_texture_fails() {
    let texture = Texture { storage: true, ..numbered(Dimension::D2Array, Format::R32Float, 3) };
    let accesses = [
        "t.read(uint2(4, 0), 0)",
        "t.read(uint2(2, 0), 0, 1)",
        "t.read(uint2(0), 3)",
        "t.read(uint2(0), 0, 2)",
        "t.get_width(2)",
        "(t.write(float4(0), uint2(0, 4), 0), 0)",
    ];
    let ty = "texture2d_array<float, access::read_write>";
    for result in evaluate(ty, &texture, &accesses.map(|access| (NEAREST, access))) {
        assert!(result.unwrap_err().to_string().contains("is out of range"));
    }
}

#[test]
fn a_thread_sees_its_own_write_only_after_a_fence() {
    let texture = Texture { storage: true, ..numbered(Dimension::D2, Format::R32Float, 1) };
    let ty = "texture2d<float, access::read_write>";
    let fenced = "(t.write(float4(7), uint2(1)), t.fence(), t.read(uint2(1)))";
    expect(ty, &texture, &[(NEAREST, fenced, &[7.0, 0.0, 0.0, 1.0])]);
    let unfenced =
        evaluate(ty, &texture, &[(NEAREST, &fenced.replace("t.fence(),", ""))]).remove(0);
    assert!(unfenced.unwrap_err().to_string().contains("no fence"));
}

#[test]
fn a_texture_of_another_type_fails() {
    let texture = numbered(Dimension::D2, Format::R32Uint, 1);
    let error = evaluate("texture2d<int>", &texture, &[(NEAREST, "0")]).remove(0).unwrap_err();
    assert!(error.to_string().contains("not of its parameter's type"), "{error}");
}
