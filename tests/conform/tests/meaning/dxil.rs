//! DXC makes DXIL by another route than the SPIR-V that runs. It folds a shader without inputs to one
//! store, which shows what that DXIL computes.

use xlate::{Options, Target};
use xlate_conform::Translation;
use xlate_oracles::hlsl::{Dxil, Hlsl, Stage};

/// The constant that the DXIL of `body` stores to `out`.
fn folded(declarations: &str, body: &str) -> i32 {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: i32; {declarations}
         @compute @workgroup_size(1) fn main() {{ {body} }}"
    );
    let hlsl = Translation::of_wgsl(&source, &Options::new(Target::Hlsl)).unwrap();
    stored(&hlsl.dxil(hlsl.entry_point("main").unwrap()).unwrap())
}

fn stored(dxil: &Dxil) -> i32 {
    let listing = dxil.listing().unwrap();
    let store = listing.lines().find(|line| line.contains("call void @dx.op.bufferStore.i32"));
    let value =
        store.and_then(|store| store.split(", ").nth(4)?.strip_prefix("i32 ")?.parse().ok());
    value.unwrap_or_else(|| panic!("the shader is not folded:\n{listing}"))
}

#[track_caller]
fn assert_folded(declarations: &str, cases: &[(&str, i32)]) {
    let found: Vec<_> = cases.iter().map(|&(body, _)| (body, folded(declarations, body))).collect();
    assert_eq!(found, cases);
}

#[test]
fn a_copy_is_made_where_wgsl_makes_one_and_nowhere_else() {
    let declarations = "struct Box { items: array<i32, 2> }
        var<private> x = 1; var<private> own: Box;
        fn ignore(p: ptr<private, i32>) { x += 10; }
        fn stale(b: Box, items: array<i32, 2>) -> i32 { own.items[1] = 5; return b.items[1] + items[1]; }
        fn first(b: Box) -> i32 { own.items[0] = 5; return b.items[0]; }
        fn swap(b: Box, p: ptr<function, Box>) { p.items[0] = b.items[1]; p.items[1] = b.items[0]; }
        fn step(p: ptr<function, i32>) { x--; *p += 7; }
        fn grow(p: ptr<function, vec2i>) -> i32 { *p += 3; return 1; }
        fn copy(p: ptr<function, Box>) -> Box { return *p; }
        fn early(x: i32) -> Box { var b: Box; if x == 1 { return b; } b.items[1] = x; return b; }
        fn current() -> Box { return own; }";
    let cases = [
        ("ignore(&x); out = x;", 11),
        ("out = stale(own, own.items);", 0),
        ("out = first(own);", 0),
        ("let a = early(1); let b = early(3); out = a.items[1] * 10 + b.items[1];", 3),
        ("let before = current(); own.items[1] = 4; out = before.items[1];", 0),
        ("var a = array(1, 2); let b = a; a[1] = 7; out = b[1];", 2),
        ("var a = array(1, 2); let p = &a[1]; var b = a; *p = 7; out = b[1];", 2),
        ("var a = array(1, 2); let b = Box(a); step(&a[1]); out = b.items[1];", 2),
        ("var a = Box(array(1, 2)); let b = a.items; a.items[1] = 7; out = b[1];", 2),
        ("var a = Box(array(1, 2)); let b = copy(&a); a = Box(); out = b.items[1];", 2),
        ("var a = array(Box(), Box()); let b = a[1]; a[1].items[1] = 7; out = b.items[1];", 0),
        ("var a = array(Box()); let b = a[0].items; a[0].items[1] = 7; out = b[1];", 0),
        ("out = stale(current(), current().items);", 0),
        ("let before = own; own.items[1] = 4; out = before.items[1];", 0),
        ("var b = Box(array(1, 2)); swap(b, &b); out = b.items[0] * 10 + b.items[1];", 21),
        ("var b = Box(array(1, 2)); b = Box(array(b.items[1], b.items[0])); out = b.items[1];", 1),
        ("var cells = array(1, 2); step(&cells[x]); out = cells[0] * 10 + cells[1];", 19),
        ("var v = vec2(1, 2); v.x = grow(&v); out = v.x * 10 + v.y;", 15),
        ("var v = vec2(1, 2); v[x] = grow(&v); out = v.x * 10 + v.y;", 41),
    ];
    assert_folded(declarations, &cases);
}

#[test]
fn signed_overflow_and_wide_shifts_are_not_folded_away() {
    let cases = [
        ("out = i32(n(2147483647) + 1 < 0);", 1),
        ("out = i32(abs(n(-2147483648)) < 0);", 1),
        ("out = n(0x40000000) * 4 / 4;", 0),
        ("out = n(-2147483648) / n(-1);", i32::MIN),
        ("out = n(-7) % n(3);", -1),
        ("out = 1 << u32(n(33));", 2),
        ("out = -8 >> u32(n(33));", -4),
        ("out = select(-2147483648, 1, n(0) == 1) / n(2);", i32::MIN / 2),
        ("out = firstLeadingBit(Pair(-6, n(0)).a);", 2),
        ("out = i32(f32(n(0x7fffffff)) * 2);", 2147483520),
    ];
    assert_folded("struct Pair { a: i32, b: i32 } fn n(x: i32) -> i32 { return x; }", &cases);
}

/// Once this fails, lowering need not take snapshots for the pinned DXC.
#[test]
fn dxc_reads_a_changed_variable_in_place_of_its_copy() {
    let source = "RWByteAddressBuffer o;
        [numthreads(1, 1, 1)] void main() { int a[2] = { 1, 2 }; int b[2] = a; a[1] = 7; o.Store(0, b[1]); }";
    assert_eq!(stored(&Hlsl::new(source).compile(Stage::Compute, "main").unwrap()), 7);
}

/// Once this fails, no loop needs `[loop]` for the pinned DXC.
#[test]
fn dxc_merges_the_handles_of_a_loop_that_it_unrolls() {
    let sum = "s = s * 3 + data.Load(0); s = s * 4 + data.Load(0);".repeat(3);
    let shader = |attribute| {
        format!(
            "RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main() {{ uint s = 0;
             {attribute} for (uint i = 0; i < 3; i++) {{ {sum} if (s == 7) break; }}
             data.Store(0, s); }}"
        )
    };
    assert!(has_merged_handles(Hlsl::new(&shader(""))));
    assert!(!has_merged_handles(Hlsl::new(&shader("[loop]"))));
}

/// The limit in `docs/hlsl.md`, and both ways around it.
#[test]
fn dxc_merges_the_handles_of_a_loop_whose_test_has_a_needless_read() {
    let hlsl = Hlsl::new(
        "RWByteAddressBuffer data; [numthreads(1, 1, 1)] void main() {
           [loop] for (uint i = 0; i < 3 + data.Load(0) - data.Load(0); i++) data.Store(4 * i, 1);
           data.Store(0, 2); }",
    );
    assert!(has_merged_handles(hlsl));
    assert!(!has_merged_handles(Hlsl { minor_version: 6, ..hlsl }));
    assert!(!has_merged_handles(Hlsl { flags: &["-opt-disable".into(), "gvn".into()], ..hlsl }));
}

fn has_merged_handles(hlsl: Hlsl) -> bool {
    let Err(error) = hlsl.compile(Stage::Compute, "main") else { return false };
    assert!(error.to_string().contains("phi %dx.types.Handle"), "{error}");
    true
}
