//! Atomics and barriers, alone and contended.

use xlate_conform::{Bindings, Dimension, Format, Kernel, Route, Texture};

use crate::{Case, assert_all, assert_cases, compare};

/// A function, its operand, and the value that it leaves, given whether the atomic is signed.
type Update = (&'static str, i32, fn(i32, i32, bool) -> i32);

const UPDATES: [Update; 10] = [
    ("atomicAdd", i32::MAX, |old, x, _| old.wrapping_add(x)),
    ("atomicSub", i32::MIN, |old, x, _| old.wrapping_sub(x)),
    ("atomicSub", 1, |old, x, _| old.wrapping_sub(x)),
    ("atomicMin", -7, |old, x, signed| if is_less(x, old, signed) { x } else { old }),
    ("atomicExchange", -2, |_, x, _| x),
    ("atomicMax", 9, |old, x, signed| if is_less(old, x, signed) { x } else { old }),
    ("atomicOr", 0x30, |old, x, _| old | x),
    ("atomicAnd", 0x1c, |old, x, _| old & x),
    ("atomicXor", -1, |old, x, _| old ^ x),
    ("atomicMin", 3, |old, x, signed| if is_less(x, old, signed) { x } else { old }),
];

fn is_less(a: i32, b: i32, signed: bool) -> bool {
    if signed { a < b } else { (a as u32) < (b as u32) }
}

fn alone(variable: &str, ty: &str) -> Case {
    let (mut value, mut expected) = (5, Vec::new());
    let mut body = "let p = &cells[n(1)].value; atomicStore(p, 5);".to_owned();
    for (function, operand, update) in UPDATES {
        body += &format!("put(i32({function}(p, {ty}(i32({operand})))));");
        expected.push(value);
        value = update(value, operand, ty == "i32");
    }
    // The exchange may fail although the values are equal, so it is tried until it works.
    body += "let old = atomicLoad(p);
        let missed = atomicCompareExchangeWeak(p, old + 1, 77);
        put(i32(missed.old_value)); put(i32(missed.exchanged));
        while !atomicCompareExchangeWeak(p, old, 88).exchanged {}
        put(i32(atomicLoad(p))); put(i32(atomicLoad(&cells[0].value) | cells[1].before));";
    expected.extend([value, 0, 88, 0]);
    let declarations = format!(
        "struct Cell {{ before: {ty}, value: atomic<{ty}> }} {variable} cells: array<Cell, 2>;"
    );
    Case::new(&format!("{ty} in {variable}"), &declarations, &body, &expected)
        .binding(|bindings| bindings.with_words(0, 2, &[0; 4]))
}

#[test]
fn each_operation_gives_the_old_value_and_minds_the_sign() {
    let variables = ["@group(0) @binding(2) var<storage, read_write>", "var<workgroup>"];
    assert_cases(variables.iter().flat_map(|at| ["i32", "u32"].map(|ty| alone(at, ty))));
}

#[test]
fn no_update_is_lost_when_invocations_contend() {
    let source = "
        struct Totals {
          tickets: atomic<u32>, least: atomic<i32>, swapped: atomic<u32>, of_groups: atomic<u32>,
          holders: array<u32>,
        }
        @group(0) @binding(0) var<storage, read_write> totals: Totals;
        var<workgroup> own: atomic<u32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
          totals.holders[atomicAdd(&totals.tickets, 1)] = id.x;
          atomicMin(&totals.least, 100 - i32(id.x));
          loop {
            let seen = atomicLoad(&totals.swapped);
            if atomicCompareExchangeWeak(&totals.swapped, seen, seen + id.x).exchanged { break; }
          }
          atomicAdd(&own, id.x);
          let sum = workgroupUniformLoad(&own);
          if id.x % 64 == 0 { atomicXor(&totals.of_groups, sum); }
        }";
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0; 4 + 256]));
    let of_groups = (0..4).fold(0, |all, group| all ^ (64 * group..64 * (group + 1)).sum::<u32>());
    let totals = [256, -155i32 as u32, (0..256).sum(), of_groups];
    assert_all(&[Kernel { workgroups: [4, 1, 1], ..kernel }], |_, results| {
        let mut words = results.words(0, 0);
        words[4..].sort();
        compare("totals", &words, &Vec::from_iter(totals.into_iter().chain(0..256)))
    });
}

const INVOCATIONS: u32 = 256;

/// Each invocation `i` leaves `result` in its word, after `body`.
fn cooperating(declarations: &str, body: &str) -> Kernel {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32>; {declarations}
         @compute @workgroup_size(16, 16) fn main(@builtin(local_invocation_index) i: u32) {{
           var result = i; {body} out[i] = result;
         }}"
    );
    let words = [0; INVOCATIONS as usize];
    let row = Texture::new(Dimension::D2, Format::R32Uint, [INVOCATIONS, 1, 1]);
    Kernel::new(
        source,
        Bindings::new().with_words(0, 0, &words).with_words(0, 1, &words).with(0, 2, row),
    )
}

/// Three times, each invocation adds what the one 67 places on has written.
fn passing_round(declaration: &str, write: &str, barrier: &str, read: &str) -> Kernel {
    let round = format!("{write}; {barrier}(); result += {read}; {barrier}();");
    let body =
        format!("let j = (i + 67) % 256; for (var round = 0; round < 3; round++) {{ {round} }}");
    cooperating(declaration, &body)
}

/// Also has the Metal stand-in look for races, since a missing barrier may go unnoticed by luck.
#[track_caller]
fn assert_cooperate(kernels: &[Kernel], result: impl Fn(u32) -> u32) {
    let expected: Vec<_> = (0..INVOCATIONS).map(result).collect();
    assert_all(kernels, |at, results| {
        compare(&kernels[at].source, &results.words(0, 0), &expected)
    });
    if Route::Msl.is_executed() {
        let results = kernels[0].prepare(Route::Msl).unwrap().run_detecting_races().unwrap();
        assert_eq!(results.words(0, 0), expected);
    }
}

#[test]
fn each_barrier_passes_on_the_writes_to_its_kind_of_memory() {
    let tile = "var<workgroup> tile: array<u32, 256>;";
    let buffer = "@group(0) @binding(1) var<storage, read_write> tile: array<u32>;";
    let image = "@group(0) @binding(2) var tile: texture_storage_2d<r32uint, read_write>;";
    let (store, load) =
        ("textureStore(tile, vec2(i, 0), vec4(result))", "textureLoad(tile, vec2(j, 0)).x");
    let kernels = [
        passing_round(tile, "tile[i] = result", "workgroupBarrier", "tile[j]"),
        passing_round(buffer, "tile[i] = result", "storageBarrier", "tile[j]"),
        passing_round(image, store, "textureBarrier", load),
    ];
    let terms = |i| (0..).zip([1, 3, 3, 1]).map(move |(k, times)| times * ((i + 67 * k) % 256));
    assert_cooperate(&kernels, |i| terms(i).sum());
}

#[test]
fn a_uniform_load_is_not_overtaken_by_the_next_write() {
    let kernel = cooperating(
        "var<workgroup> cell: u32;",
        "for (var round = 1u; round <= 3; round++) {
           if i == 85 * (round - 1) { cell = round * 1000; }
           result += workgroupUniformLoad(&cell);
         }",
    );
    assert_cooperate(&[kernel], |i| i + 6000);
}

#[test]
fn all_of_workgroup_memory_is_zero_before_anything_writes_to_it() {
    let kernel = cooperating(
        "struct Part { count: atomic<u32>, flags: array<bool, 3>, m: mat2x2f }
         var<workgroup> parts: array<Part, 100>; var<workgroup> large: array<array<u32, 7>, 301>;",
        "large[300 - i][6] = 1;
         let part = &parts[i % 100];
         result += atomicLoad(&part.count) + u32(part.flags[i % 3]) + u32(part.m[1][1]);
         workgroupBarrier();
         for (var k = 0; k < 7; k++) { result += large[i + 45][k] + 2 * large[i % 45][k]; }",
    );
    assert_cooperate(&[kernel], |i| i + 1);
}
