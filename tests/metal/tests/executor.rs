//! The executor computes what Metal would, and fails where Metal leaves the result undefined.

use anyhow::Result;
use xlate_metal_stand_in::{Executor, run, run_all, run_detecting_races};
use xlate_oracles::expect::{Base64, Expectation, Expected};
use xlate_oracles::job::{Bound, Buffer, BufferKind, ComputeJob, Pointer};

/// A kernel with one buffer, `out`, and the index of each thread, `i`.
fn kernel(body: &str) -> String {
    format!(
        "#include <metal_stdlib>\nusing namespace metal;\n\
         kernel void k(device uint* out [[buffer(3)]], uint i [[thread_position_in_grid]]) {{\n\
         {body}\n}}"
    )
}

fn job(threads: u32, words: &[u32]) -> ComputeJob {
    let out = Bound::new(0, 3, Buffer::of_words(BufferKind::Storage, words));
    ComputeJob { workgroup_size: [threads, 1, 1], ..ComputeJob::new("k", vec![out]) }
}

fn words(result: Result<Vec<Bound>>) -> Vec<u32> {
    result.unwrap()[0].resource.words()
}

fn run_bodies(bodies: impl Iterator<Item = String>, job: &ComputeJob) -> Vec<Result<Vec<Bound>>> {
    let sources: Vec<_> = bodies.map(|body| kernel(&body)).collect();
    run_all(&Vec::from_iter(sources.iter().map(|source| (source.as_str(), job))))
}

#[test]
fn the_library_computes_what_the_specification_says() {
    let cases = [
        ("as_type<uint>(half2(1.0h, -2.0h))", 0xc000_3c00),
        ("uint(rint(2.5) * 10 + round(2.5))", 23),
        ("as_type<uint>(fract(-1e-10))", 0x3f7f_ffff),
        ("uint(half(2048) + half(1))", 2048),
        ("clz(1u) * 100 + ctz(0u)", 3132),
        ("extract_bits(int2(0xf0), 4, 4).y", u32::MAX),
        ("insert_bits(0xffffu, 0u, 4, 8)", 0xf00f),
        ("reverse_bits(ushort(1)) + mulhi(0x80000000u, 6u)", 0x8003),
        ("(uint2(1) << uint2(33)).x", 2),
        ("pack_float_to_snorm4x8(float4(-2, 1, 0.5, 0))", 0x0040_7f81),
        ("uint((float2x3(1, 2, 3, 4, 5, 6) * float2(1, 10)).z)", 63),
        ("uint((float3(1, 10, 100) * float2x3(1, 2, 3, 4, 5, 6)).y)", 654),
        ("uint(determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)))", 18),
        ("uint(cross(float3(1, 0, 0), float3(0, 7, 0)).z)", 7),
        ("select(uint2(1, 2), uint2(3, 4), bool2(false, true)).yx[0]", 4),
    ];
    let results =
        run_bodies(cases.iter().map(|(code, _)| format!("*out = {code};")), &job(1, &[0]));
    for ((code, expected), result) in cases.into_iter().zip(results) {
        assert_eq!(words(result), [expected], "{code}");
    }
}

#[test]
fn a_wrong_expectation_fails() {
    let resources = run(&kernel("*out += 2;"), &job(1, &[40])).unwrap();
    let expect = |value: u32| {
        let value = Expected::Exact { bytes: Base64(value.to_le_bytes().to_vec()) };
        Expectation { group: 0, binding: 3, offset: 0, value }.check(resources[0].resource.bytes())
    };
    expect(42).unwrap();
    assert!(expect(43).is_err());
}

#[test]
fn what_metal_leaves_undefined_fails_without_harming_the_rest_of_the_batch() {
    let cases = [
        ("out[out[0]] = 1;", "heap-buffer-overflow"),
        ("uint3 v = *(device uint3*)out;", "buffer-overflow"),
        ("uint a[2] = {}; *out = a[out[0]];", "out of bounds"),
        ("array<uint, 2> a = {}; *out = a[out[0]];", "array index is out of range"),
        ("threadgroup uint a[1]; (&a[0])[out[0]] = 1;", "heap-buffer-overflow"),
        ("*out = uint2(1)[out[0]];", "vector index is out of range"),
        ("*out = INT_MAX + int(out[0]);", "signed integer overflow"),
        ("*out = (int2(INT_MAX) * int(out[0])).x;", "signed integer overflow"),
        ("*out = 1 / out[1];", "division by zero"),
        ("*out = uint(-float(out[0]));", "outside the range"),
        ("*out = extract_bits(1u, 31, out[0]);", "reaches past"),
        ("if (i == 0) { threadgroup_barrier(mem_flags::mem_none); }", "same barrier"),
        ("*out = missing;", "undeclared identifier"),
    ];
    let bodies = cases.iter().flat_map(|(body, _)| [(*body).to_owned(), "out[i] = 7;".to_owned()]);
    let mut results = run_bodies(bodies, &job(2, &[2, 0])).into_iter();
    for (body, phrase) in cases {
        let error = results.next().unwrap().expect_err(body).to_string();
        assert!(error.contains(phrase), "{body}: {error}");
        assert_eq!(words(results.next().unwrap()), [7, 7]);
    }
}

#[test]
fn a_wrapped_array_is_checked_even_inside_a_buffer() {
    let wrapper = "template <class T, size_t N> struct Array {
        T items[N];
        thread T& operator[](size_t i) thread { return items[i]; }
        device T& operator[](size_t i) device { return items[i]; }
    };";
    let source = kernel("(*(device Array<uint, 2>*)out)[out[0]] = 9;");
    let source = source.replace("kernel", &format!("{wrapper} kernel"));
    let mut results = run_all(&[(&source, &job(1, &[1, 0, 0])), (&source, &job(1, &[2, 0, 0]))]);
    assert_eq!(words(results.remove(0)), [1, 9, 0]);
    assert_eq!(results.remove(0).unwrap_err().to_string(), "an array index is out of range");
}

#[test]
fn a_hang_costs_only_its_own_job() {
    let (hangs, ends, job) = (kernel("while (*out == 0) {}"), kernel("*out = 1;"), job(1, &[0]));
    let executor = Executor { cpu_seconds: 1, ..Executor::default() };
    let mut results = executor.run_all(&[(&hangs, &job), (&ends, &job)]);
    assert_eq!(words(results.remove(1)), [1]);
    assert!(results.remove(0).unwrap_err().to_string().contains("did not end"));
}

#[test]
fn the_host_must_bind_what_the_kernel_asks_for() {
    let refusal = |source: String, job| run(&source, &job).unwrap_err().to_string();
    let moved = kernel("").replace("buffer(3)", "buffer(2)");
    assert_eq!(refusal(moved, job(1, &[0])), "nothing is bound at [[buffer(2)]]");
    let wide = kernel("").replace("uint* out", "uint3& out");
    assert_eq!(refusal(wide, job(1, &[0; 3])), "[[buffer(3)]] has 12 bytes, but its type has 16");
    let small = kernel("").replace("kernel", "[[max_total_threads_per_threadgroup(2)]] kernel");
    assert_eq!(refusal(small, job(3, &[0])), "3 threads, but the kernel allows 2");
}

#[test]
fn memory_that_nobody_cleared_holds_junk() {
    let source = kernel("threadgroup uint shared; uint own; out[0] = shared; out[1] = own;");
    assert!(!words(run(&source, &job(1, &[0, 0]))).contains(&0));
}

#[test]
fn a_threadgroup_shares_memory_across_a_barrier() {
    let source = "#include <metal_stdlib>
        kernel void k(device uint* out [[buffer(3)]], threadgroup uint* shared [[threadgroup(1)]],
                      uint2 local [[thread_position_in_threadgroup]],
                      uint2 group [[threadgroup_position_in_grid]]) {
            shared[local.x] = group.y * 10 + local.x;
            metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
            out[group.y * 3 + local.x] = shared[2 - local.x];
        }";
    let job =
        ComputeJob { dispatch: [1, 2, 1], threadgroup_memory: vec![(1, 16)], ..job(3, &[0; 6]) };
    assert_eq!(words(run(source, &job)), [2, 1, 0, 12, 11, 10]);
}

#[test]
fn a_missing_barrier_is_a_race() {
    let barrier = "threadgroup_barrier(mem_flags::mem_threadgroup);";
    let source = kernel(&format!("threadgroup uint a[2]; a[i] = i; {barrier} out[i] = a[1 - i];"));
    assert_eq!(words(run_detecting_races(&source, &job(2, &[0; 2]))), [1, 0]);
    let error = run_detecting_races(&source.replace(barrier, ""), &job(2, &[0; 2])).unwrap_err();
    assert!(error.to_string().contains("data race"), "{error}");
}

#[test]
fn lanes_of_a_simd_group_diverge_and_meet_again() {
    type Lane = fn(u32) -> u32;
    let cases: [(&str, Lane); 7] = [
        ("out[i] = simd_sum(1u);", |i| if i < 32 { 32 } else { 8 }),
        ("out[i] = simd_prefix_exclusive_sum(uint2(2)).y;", |i| i % 32 * 2),
        ("out[i] = quad_shuffle_xor(i, 3) + simd_shuffle_up(i, 1) * 100;", |i| {
            (i ^ 3) + (i - u32::from(i % 32 > 0)) * 100
        }),
        ("if (i % 8 == 1) { out[i] = uint(ulong(simd_ballot(true))); }", |i| {
            match (i % 8, i / 32) {
                (1, 0) => 0x0202_0202,
                (1, _) => 2,
                _ => 0,
            }
        }),
        ("uint n = 0; if (i % 4 == 0) { n = quad_sum(1u); } out[i] = quad_sum(n + 1);", |_| 5),
        (
            "for (uint n = 0; n < 2; n++) { out[i] += quad_sum(1u); if (i % 2) { quad_sum(1u); } }",
            |_| 8,
        ),
        ("uint n = 0; while (n < i % 4) { n++; quad_any(true); } out[i] = quad_max(n);", |_| 3),
    ];
    let results = run_bodies(cases.iter().map(|(body, _)| (*body).to_owned()), &job(40, &[0; 40]));
    for ((body, expected), result) in cases.into_iter().zip(results) {
        assert_eq!(words(result), Vec::from_iter((0..40).map(expected)), "{body}");
    }
}

#[test]
fn atomics_see_every_thread() {
    let source = kernel(
        "atomic_fetch_add_explicit((device atomic_uint*)out, i, memory_order_relaxed);
         atomic_fetch_min_explicit((device atomic_int*)out + 1, -int(i), memory_order_relaxed);
         atomic_max_explicit((device atomic_ulong*)out + 1, ulong(i) << 32 | (9 - i), memory_order_relaxed);",
    );
    assert_eq!(words(run(&source, &job(5, &[0; 4]))), [10, -4i32 as u32, 5, 4]);
}

#[test]
fn a_pointer_in_push_constants_is_refused() {
    let pointer = Pointer { holder: None, offset: 0, target: 0, addend: 0, part: (0, 8) };
    let error = run(&kernel(""), &ComputeJob { pointers: vec![pointer], ..job(1, &[0]) });
    assert!(error.unwrap_err().to_string().contains("Metal has no push constants"));
}
