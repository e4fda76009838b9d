//! What is particular to SPIR-V: validity at every version, exact capabilities, and its limits.

use xlate::{Capabilities, Options, SpirvVersion};
use xlate_conform::{Bindings, DATA, Kernel, Target, Translation};

fn spirv() -> Options {
    Options::new(Target::Spirv)
}

/// The disassembly of a module that is valid.
#[track_caller]
fn listing(source: &str, options: Options) -> String {
    Translation::checked_wgsl(source, &options).listing().unwrap()
}

#[track_caller]
fn assert_valid_at_every_version(source: &str) {
    for &version in SpirvVersion::ALL {
        let options = spirv().spirv_version(version).debug_names(true);
        let text = listing(source, options);
        assert_eq!(text.matches("OpEntryPoint").count(), 1, "at {version}");
    }
}

#[track_caller]
fn refusal(source: &str, options: Options) -> String {
    Translation::of_wgsl(source, &options).unwrap_err().to_string()
}

fn compute(declarations: &str, body: &str) -> String {
    format!("{declarations}\n{DATA}\n@compute @workgroup_size(1) fn main() {{ {body} }}")
}

#[test]
fn blocks_that_nothing_reaches_are_still_structured() {
    assert_valid_at_every_version(&compute(
        "fn pick(x: u32) -> u32 {
            if x > 1 { return 1; } else { switch x { case 0 { return 2; } default { return 3; } } }
        }
        fn first(x: u32) -> u32 { loop { let y = x + 1; return y; continuing { data[y]++; } } }",
        "loop { break; let late = data[0]; continuing { data[1] = late; break if late > 2; } }
        loop {
            if data[0] == 0 { break; } else { continue; }
            continuing { loop { if data[1] == 0 { break; } else { break; } } }
        }
        if data[2] == 0 {} else {}
        switch data[3] { default {} }
        data[0] = pick(data[0]) + first(data[1]);",
    ));
}

#[test]
fn discard_is_valid_anywhere_in_a_loop() {
    assert_valid_at_every_version(
        "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
            var sum = x;
            loop {
                if sum > 9 { discard; loop { sum += 1; if sum > 20 { break; } } }
                continuing { if sum < 0 { discard; } sum += x; break if sum > 4; }
            }
            loop { discard; let late = sum * 2; continuing { sum = late; break if sum > 1; } }
            return sum;
        }",
    );
}

#[test]
fn one_type_lives_in_every_address_space() {
    assert_valid_at_every_version(&compute(
        "struct Inner { m: mat3x3f, v: array<vec4u, 40> }
        struct Outer { inner: array<Inner, 2>, n: vec4u }
        @group(0) @binding(1) var<uniform> given: Outer;
        @group(0) @binding(2) var<storage, read_write> kept: Outer;
        @group(0) @binding(3) var<storage, read_write> rows: array<array<vec4u, 40>>;
        var<workgroup> common_copy: Outer;
        var<private> own: Outer;",
        "own = given; common_copy = own; kept = common_copy;
        let inner = given.inner[1];
        rows[0] = inner.v; rows[1] = array<vec4u, 40>();",
    ));
}

#[test]
fn a_value_made_in_one_branch_is_not_reused_in_another() {
    assert_valid_at_every_version(
        "@group(0) @binding(0) var<storage, read_write> data: array<f32, 4>;
        @group(0) @binding(1) var image: texture_2d<f32>;
        @group(0) @binding(2) var<uniform> mode: u32;
        fn texel(t: texture_2d<f32>) -> f32 { return textureLoad(t, vec2(0), 0).x; }
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
            let p = &data[i];
            if i == 0 { *p = textureLoad(image, vec2(mode), 0).x; } else { *p = f32(textureNumLevels(image) + mode); }
            if i == 1 && *p > f32(mode) { *p += 1; }
            loop { if i == 2 { continue; } *p += f32(mode); continuing { break if *p > f32(mode); } }
            *p += texel(image) + f32(mode);
        }",
    );
}

/// A fragment shader that needs what the declarations and the expression need.
fn fragment(enable: &str, declaration: &str, inputs: &str, value: &str) -> String {
    format!(
        "{enable}\n{declaration}\n@fragment fn main({inputs}) -> @location(0) f32 {{ return f32({value}); }}"
    )
}

#[test]
fn each_capability_is_declared_when_used_and_refused_when_not_allowed() {
    let bound = |declaration: &str| format!("@group(0) @binding(0) var{declaration};");
    let texture = |ty, value| fragment("", &bound(&format!(" t: {ty}")), "", value);
    let half = |declaration: &str| fragment("enable f16;", declaration, "", "x");
    let lanes = |value| fragment("enable subgroups;", "", "", value);
    let cases: &[(String, &[&str])] = &[
        (
            fragment("", "", "@location(0) x: f32", "dpdx(x) + f32(dot(vec2(u32(x)), vec2(3u)))"),
            &[],
        ),
        (fragment("", "", "@location(0) x: f32", "fwidthFine(x)"), &["DerivativeControl"]),
        (fragment("", "", "@builtin(sample_index) x: u32", "0"), &["SampleRateShading"]),
        (
            fragment("", "", "@location(0) @interpolate(linear, sample) x: f32", "x"),
            &["SampleRateShading"],
        ),
        (
            fragment("enable primitive_index;", "", "@builtin(primitive_index) x: u32", "x"),
            &["Geometry"],
        ),
        (fragment("enable f16;", "", "@location(0) x: f16", "x"), &["Float16"]),
        (half(&bound("<storage> x: f16")), &["Float16", "StorageBuffer16BitAccess"]),
        (half(&bound("<uniform> x: f16")), &["Float16", "UniformAndStorageBuffer16BitAccess"]),
        (half("var<immediate> x: f16;"), &["Float16", "StoragePushConstant16"]),
        (texture("texture_1d<f32>", "textureDimensions(t)"), &["ImageQuery", "Sampled1D"]),
        (
            texture("texture_cube_array<f32>", "textureNumLayers(t)"),
            &["ImageQuery", "SampledCubeArray"],
        ),
        (
            texture("texture_storage_1d<r32uint, read>", "textureDimensions(t)"),
            &["ImageQuery", "Image1D"],
        ),
        (
            texture("texture_storage_2d<rg32uint, read>", "textureDimensions(t).x"),
            &["ImageQuery", "StorageImageExtendedFormats"],
        ),
        (lanes("subgroupElect()"), &["GroupNonUniform"]),
        (lanes("subgroupAny(true)"), &["GroupNonUniformVote"]),
        (lanes("subgroupMin(1)"), &["GroupNonUniformArithmetic"]),
        (lanes("subgroupBroadcast(1, 2)"), &["GroupNonUniformBallot"]),
        (lanes("subgroupShuffle(1, 2)"), &["GroupNonUniformShuffle"]),
        (lanes("subgroupShuffleUp(1, 2)"), &["GroupNonUniformShuffleRelative"]),
        (lanes("quadSwapX(1)"), &["GroupNonUniformQuad"]),
    ];
    let allowing =
        |names: &[&str]| spirv().capabilities(names.join(",").parse::<Capabilities>().unwrap());
    for (source, needed) in cases {
        let text = listing(source, allowing(needed));
        let declared: Vec<_> =
            text.lines().filter_map(|line| line.trim().strip_prefix("OpCapability ")).collect();
        assert_eq!(declared, [&["Shader"], *needed].concat(), "{source}");
        assert!(!text.contains("OpExtension"), "{source}");
        if let Some((last, others)) = needed.split_last() {
            assert!(
                refusal(source, allowing(others)).contains(&format!("capability `{last}`")),
                "{source}"
            );
        }
    }
}

#[test]
fn version_1_6_demotes_only_if_it_may() {
    let source = "@fragment fn main(@location(0) x: f32) { if x < 0 { discard; } }";
    let latest = || spirv().spirv_version(SpirvVersion::V1_6);
    assert!(listing(source, latest()).contains("OpDemoteToHelperInvocation"));
    assert!(
        listing(source, latest().capabilities(Capabilities::default()))
            .contains("OpTerminateInvocation")
    );
}

#[test]
fn a_buffer_is_coherent_only_where_a_barrier_orders_it() {
    let coherent = |barrier| {
        listing(&compute("", &format!("data[0] = 1; {barrier}();")), spirv()).contains("Coherent")
    };
    assert_eq!((coherent("storageBarrier"), coherent("workgroupBarrier")), (true, false));
}

#[test]
fn unused_results_are_left_out_and_effects_are_not() {
    let counter = "@group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;";
    let text = listing(
        &compute(counter, "let unused = sin(f32(data[0])); _ = atomicAdd(&counter, 1);"),
        spirv(),
    );
    assert_eq!(
        ["OpLoad", "OpExtInst", "OpAtomicIAdd"].map(|op| text.matches(op).count()),
        [0, 0, 1]
    );
}

#[test]
fn a_long_debug_name_is_cut_between_characters() {
    let name = format!("a{}", "ö".repeat(200_000));
    let text = listing(
        &compute("", &format!("var {name} = data[0]; data[1] = {name};")),
        spirv().debug_names(true),
    );
    assert!(text.contains(&format!("\"a{}\"", "ö".repeat(511))));
}

#[test]
fn what_is_past_a_limit_is_refused_and_what_is_at_it_is_valid() {
    let nested = |depth| {
        let ty = format!("{}u32{}", "array<".repeat(depth), ", 1>".repeat(depth));
        let declaration = format!("@group(0) @binding(1) var<storage> deep: {ty};");
        compute(&declaration, &format!("data[0] = deep{};", "[0]".repeat(depth)))
    };
    assert_eq!(listing(&nested(254), spirv()).matches("OpTypeArray").count(), 254);
    assert!(refusal(&nested(255), spirv()).contains("SPIR-V allows 255 levels of nested types"));

    let table = |count| {
        compute(
            &format!("const table = array({});", "1u,".repeat(count)),
            "data[1] = table[data[0]];",
        )
    };
    assert!(listing(&table(65_532), spirv()).contains("OpConstantComposite"));
    assert!(refusal(&table(65_533), spirv()).contains("SPIR-V allows 65532 elements"));
}

/// Lavapipe's analysis of this loop does not end, so its SPIR-V is checked and its MSL is run.
#[test]
fn a_counted_loop_may_test_a_bound_that_it_never_reaches() {
    let body = "var i = 0; loop { if i >= 3 { break; } data[0] += 1u;
        continuing { i++; break if 2147483647u < u32(i); } }";
    let source = compute("", body);
    assert_valid_at_every_version(&source);
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0]));
    assert_eq!(kernel.run(Target::Msl).unwrap().words(0, 0), [3]);
}
