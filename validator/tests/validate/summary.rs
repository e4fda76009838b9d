//! What later stages read.

use xlate_ir::{FunctionId, GlobalId, Module, Stages, text};
use xlate_validator::{Actions, Features, ModuleInfo, Uses, summarize};

fn function(module: &Module, name: &str) -> FunctionId {
    module.functions.iter().find(|(_, function)| &module.names[function.name] == name).unwrap().0
}

fn name(module: &Module, global: GlobalId) -> &str {
    &module.names[module.globals[global].name]
}

/// The globals of a function by name, with what is done to each beyond mentioning it.
fn globals<'a>(module: &'a Module, info: &ModuleInfo, user: &str) -> Vec<(&'a str, Uses)> {
    let globals = info.globals(function(module, user));
    let mut found: Vec<_> =
        globals.map(|(id, uses)| (name(module, id), uses ^ Uses::MENTION)).collect();
    found.sort_by_key(|&(name, _)| name);
    found
}

#[test]
fn uses_through_parameters_are_charged_to_the_global() {
    let module = crate::module(
        "@group(0) @binding(0) var<storage> list: array<u32>;
        @group(0) @binding(1) var<storage, read_write> out: vec2u;
        @group(0) @binding(2) var named: sampler;
        @group(0) @binding(3) var unused: sampler;
        var<workgroup> count: atomic<u32>;
        fn work(a: ptr<storage, array<u32>>, b: ptr<storage, vec2u, read_write>, c: ptr<workgroup, atomic<u32>>, n: u32) {
            let alias_of_b = b;
            alias_of_b.y = arrayLength(a) + atomicLoad(c) + n;
        }
        fn middle() { work(&list, &out, &count, 1); _ = named; }
        fn top() { middle(); middle(); }",
    );
    let info = summarize(&module).unwrap();
    let (atomic_read, none) = (Uses::ATOMIC | Uses::READ, Uses::empty());
    assert_eq!(
        info.params(function(&module, "work")),
        [Uses::QUERY, Uses::WRITE, atomic_read, none]
    );
    assert_eq!(globals(&module, &info, "work"), []);
    let expected =
        [("count", atomic_read), ("list", Uses::QUERY), ("named", none), ("out", Uses::WRITE)];
    assert_eq!(globals(&module, &info, "top"), expected);
    assert_eq!(info.callees(function(&module, "top")), [function(&module, "middle")]);
    assert_eq!(info[function(&module, "top")].stages, Stages::COMPUTE);
}

#[test]
fn globals_far_apart_are_all_kept() {
    let declarations: String = (0..200).map(|i| format!("var<private> g{i:03}: u32;")).collect();
    let users = "fn a() { g199 = g032; } fn b() { a(); g032 = g000; }";
    let module = crate::module(&format!("{declarations} {users}"));
    let expected =
        [("g000", Uses::READ), ("g032", Uses::READ | Uses::WRITE), ("g199", Uses::WRITE)];
    assert_eq!(globals(&module, &summarize(&module).unwrap(), "b"), expected);
}

#[test]
fn textures_pair_with_samplers_through_parameters() {
    let module = crate::module(
        "@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;
        @group(0) @binding(2) var near: sampler; @group(0) @binding(3) var far: sampler;
        fn tap(s: sampler, t: texture_2d<f32>) -> vec4f { return textureGather(0, t, s, vec2f()); }
        fn tap_near(t: texture_2d<f32>) -> vec4f { return tap(near, t); }
        fn other() -> vec4f { return tap(far, a); }
        @fragment fn main() { _ = tap_near(a) + tap_near(a) + tap(far, b); }",
    );
    let pairs = summarize(&module).unwrap().sampled_pairs(function(&module, "main"));
    let mut pairs: Vec<_> =
        pairs.iter().map(|&(t, s)| (name(&module, t), name(&module, s))).collect();
    pairs.sort_unstable();
    assert_eq!(pairs, [("a", "near"), ("b", "far")]);
}

#[test]
fn actions_and_features_are_inherited() {
    let module = crate::module(
        "enable f16; enable subgroups;
        struct Half { h: f16, u: u32 }
        var<private> half: Half;
        fn bump(p: ptr<function, u32>) { *p += 1; }
        fn pure() -> u32 { var x = 1u; bump(&x); return x; }
        fn reader() -> u32 { return half.u + pure(); }
        fn edge() { if fwidth(1.0) > 0 { discard; } }
        @fragment fn main(@builtin(subgroup_size) size: u32) { edge(); _ = reader(); }",
    );
    let info = summarize(&module).unwrap();
    let facts = |name| {
        let summary = info[function(&module, name)];
        (summary.actions, summary.features)
    };
    assert_eq!(facts("pure"), (Actions::empty(), Features::empty()));
    assert_eq!(facts("reader"), (Actions::empty(), Features::F16));
    let all = Actions::DERIVATIVES | Actions::DISCARDS;
    assert_eq!(facts("main"), (all, Features::F16 | Features::SUBGROUPS));
}

#[test]
fn a_caller_may_be_listed_before_its_callee() {
    let source =
        "var<private> @x: u32\nfn caller() {\ncall callee()\n}\nfn callee() {\nstore @x, 1u\n}";
    let module = text::parse(source).unwrap();
    let info = summarize(&module).unwrap();
    assert_eq!(info.callee_first(), ["callee", "caller"].map(|name| function(&module, name)));
    assert_eq!(globals(&module, &info, "caller"), [("x", Uses::WRITE)]);
}

#[test]
fn the_entry_points_together_use_each_of_their_globals_once() {
    let module = crate::module(
        "var<private> both: u32; var<private> idle: u32; var<private> second: u32;
        fn uncalled() { idle = 1; }
        @compute @workgroup_size(1) fn a() { both = 1; }
        @compute @workgroup_size(1) fn b() { second = both; }",
    );
    let info = summarize(&module).unwrap();
    let found = info.entry_globals().map(|(id, uses)| (name(&module, id), uses ^ Uses::MENTION));
    let wanted = [("both", Uses::READ | Uses::WRITE), ("second", Uses::WRITE)];
    assert_eq!(found.collect::<Vec<_>>(), wanted);
}
