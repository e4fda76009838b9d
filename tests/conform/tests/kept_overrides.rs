//! Overrides that are left for the pipeline: one translation, run with several values.

use xlate::reflection::Extent;
use xlate::{Options, Shader};
use xlate_conform::{Bindings, Kernel, Launch, Target, Translation, executed};

const BOTH: &[Target] = &[Target::Spirv, Target::Msl];
const RESULTS: &str = "@group(0) @binding(0) var<storage, read_write> results: array<i32>;";

type Case<'a> = (&'a [(&'a str, f64)], &'a [i32]);

/// Asserts what `main` leaves in `results` for each choice of values.
#[track_caller]
fn assert_results(targets: &[Target], source: &str, baked: &[(&str, f64)], cases: &[Case]) {
    for target in executed(targets) {
        let prepare = |&(values, expected): &Case| {
            let bindings = Bindings::new().with_words(0, 0, &vec![0; expected.len()]);
            let kernel = Kernel {
                configure: |options| options.keep_overrides(true),
                overrides: baked.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
                ..Kernel::new([RESULTS, source].concat(), bindings)
            };
            let mut launch = kernel.prepare(target).unwrap();
            launch.specialize(values);
            launch
        };
        let launches: Vec<_> = cases.iter().map(prepare).collect();
        let all = Launch::run_all(&launches.iter().collect::<Vec<_>>());
        for (after, (values, expected)) in all.into_iter().zip(cases) {
            let after = after.unwrap_or_else(|error| panic!("through {target}: {error:#}"));
            let found: Vec<_> = after.words(0, 0).into_iter().map(u32::cast_signed).collect();
            assert_eq!(found, *expected, "through {target} with {values:?}");
        }
    }
}

fn translation(source: &str, target: Target) -> Translation {
    Translation::checked_wgsl(source, &Options::new(target).keep_overrides(true))
}

#[test]
fn each_scalar_takes_its_default_or_the_pipelines_value() {
    let source = "
        override count: i32; override mask = 6u; override gain = 1.5; override on = true;
        @compute @workgroup_size(1) fn main() {
            results[0] = count; results[1] = i32(mask); results[2] = i32(gain * 2); results[3] = i32(on);
        }";
    let all = [("count", -9.0), ("mask", 7.0), ("gain", -2.0), ("on", 0.0)];
    assert_results(
        BOTH,
        source,
        &[],
        &[(&[("count", 4.0)], &[4, 6, 3, 1]), (&all, &[-9, 7, -4, 0])],
    );
}

#[test]
fn derived_values_follow_in_callees_and_private_variables() {
    let source = "
        override side = 3;
        override area = side * side;
        override is_large = area > 10 && side != 7;
        struct Pair { a: i32, b: vec2f }
        var<private> pair = Pair(area + 1, vec2(sqrt(f32(area))));
        fn pick(at: i32) -> i32 { return array(side, area, 100 / side)[at] + select(0, 1000, is_large); }
        @compute @workgroup_size(1) fn main() {
            for (var i = 0; i < 3; i++) { results[i] = pick(i); }
            results[3] = pair.a + i32(round(pair.b.y)) * 100 + side % 2;
        }";
    let cases: &[Case] = &[
        (&[], &[3, 9, 33, 311]),
        (&[("side", 4.0)], &[1004, 1016, 1025, 417]),
        (&[("area", 25.0)], &[1003, 1025, 1033, 527]),
        // What would fail a WebGPU pipeline has WGSL's run-time result.
        (&[("side", 0.0)], &[0, 0, 100, 1]),
    ];
    assert_results(BOTH, source, &[], cases);
}

#[test]
fn a_value_that_is_given_is_not_kept() {
    let source = "
        override a: i32; override b = a + 1; override c = 0; override never = a == 0 && c > 1 / (a - 5);
        @compute @workgroup_size(1) fn main() { results[0] = a * 100 + b * 10 + c + i32(never); }";
    assert_results(
        BOTH,
        source,
        &[("a", 5.0)],
        &[(&[("a", 1.0), ("c", 2.0)], &[562]), (&[("b", 1.0)], &[510])],
    );
}

#[test]
fn an_override_sizes_the_workgroup() {
    let source = "
        override width = 2;
        var<workgroup> counts: array<atomic<i32>, 5>;
        @compute @workgroup_size(width, 2) fn main(@builtin(global_invocation_index) i: u32) {
            atomicAdd(&counts[i % 5], 1);
            workgroupBarrier();
            if i < 5 { results[i] = atomicLoad(&counts[i]); }
        }";
    assert_results(
        BOTH,
        source,
        &[],
        &[(&[], &[1, 1, 1, 1, 0]), (&[("width", 6.0)], &[3, 3, 2, 2, 2])],
    );
    let reflection = translation(&[RESULTS, source].concat(), Target::Msl).reflection;
    let size = [Extent::Override("width".into()), Extent::Fixed(2), Extent::Fixed(1)];
    assert_eq!(reflection.entry_points[0].kept_workgroup_size, Some(size));
}

#[test]
fn vulkan_computes_sizes_and_such_an_array_is_zeroed_and_clamped() {
    let source = "
        override side = 2u;
        override cells = i32(side * side) + 1;
        var<workgroup> tile: array<array<i32, 2>, cells>;
        fn mark(all: ptr<workgroup, array<array<i32, 2>, cells>>, at: u32) { all[at][1] += 1; }
        @compute @workgroup_size(side >> 1) fn main(@builtin(local_invocation_index) i: u32) {
            if i == 0 {
                for (var at = 0u; at < 30; at++) { mark(&tile, at); }
                for (var at = 0; at < cells; at++) { results[0] += tile[at][0] + tile[at][1]; }
                results[1] = tile[cells - 1][1];
            }
            if i == side / 2 - 1 { results[2] = i32(i); }
        }";
    let cases: &[Case] =
        &[(&[], &[30, 26, 0]), (&[("side", 4.0)], &[30, 14, 1]), (&[("cells", 9.0)], &[30, 22, 0])];
    assert_results(&[Target::Spirv], source, &[], cases);
}

#[test]
fn a_size_takes_a_negative_remainder_without_what_vulkan_leaves_undefined() {
    let source = "
        override n = -7;
        const MOST = 20;
        var<workgroup> tile: array<i32, n % 4 + 8>;
        @compute @workgroup_size(1) fn main() {
            for (var at = 0; at < MOST; at++) { tile[at] += 1; }
            results[0] = MOST + 1 - tile[n + 1000];
        }";
    let cases: &[Case] = &[(&[], &[5]), (&[("n", 7.0)], &[11]), (&[("n", -8.0)], &[8])];
    assert_results(&[Target::Spirv], source, &[], cases);
    let listing = translation(&[RESULTS, source].concat(), Target::Spirv).listing().unwrap();
    assert!(!listing.contains("SRem"), "{listing}");
}

#[test]
fn ids_depend_on_the_source_alone() {
    let source = "enable f16;
        override unused = 1; override a = 1h; @id(1) override b = 2h; override c = a + b;
        @fragment fn main() -> @location(0) f16 { return c; }";
    let ids = |target| {
        let overrides = translation(source, target).reflection.overrides;
        overrides.iter().map(|it| (it.constant_id, it.flag_id)).collect::<Vec<_>>()
    };
    assert_eq!(
        ids(Target::Spirv),
        [(None, None), (Some(2), None), (Some(1), None), (Some(3), Some(4))]
    );
    assert_eq!(ids(Target::Msl)[3], (Some(3), None));
}

#[test]
fn hlsl_is_content_when_no_override_is_left() {
    let source = "override level: i32; override unused: f32; @compute @workgroup_size(1) fn main() { results[0] = level; }";
    assert_results(&[Target::Hlsl], source, &[("level", 8.0)], &[(&[], &[8])]);
}

#[test]
fn a_long_chain_of_overrides_needs_no_deep_recursion() {
    let chain: String = (1..3000).map(|at| format!("override o{at} = o{} + 1;", at - 1)).collect();
    let source = format!(
        "override o0 = 1; {chain} @compute @workgroup_size(o2999) fn main() {{ let x = o2999; }}"
    );
    let shader = Shader::from_wgsl(source).unwrap();
    let translate =
        move || shader.translate(&Options::new(Target::Spirv).keep_overrides(true)).unwrap();
    let output =
        std::thread::Builder::new().stack_size(256 << 10).spawn(translate).unwrap().join().unwrap();
    assert_eq!(output.reflection().unwrap().overrides[2999].flag_id, Some(5998));
}
