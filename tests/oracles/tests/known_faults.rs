//! Faults of DXC's SPIR-V route and of lavapipe, shown with HLSL that xlate did not write.
//!
//! Each is the ground of a skip rule, a spelling, or a limit in `docs/testing.md`. When a newer oracle fails
//! one of these tests, delete the test and what rests on it.

use xlate_oracles::hlsl::{self, Hlsl};
use xlate_oracles::job::{Bound, Buffer, BufferKind, ComputeJob};

/// Runs `statement` in `lanes` invocations, on a raw buffer of two zero words.
fn run(lanes: u32, statement: &str) -> [u32; 2] {
    let source = format!(
        "RWByteAddressBuffer data : register(u0);
         [numthreads({lanes}, 1, 1)] void main(uint lane : SV_GroupIndex) {{ {statement} }}"
    );
    let hlsl = Hlsl { source: &source, minor_version: 6, flags: &["-enable-16bit-types".into()] };
    let data = Bound::new(0, 0, Buffer::of_words(BufferKind::Storage, &[0, 0]));
    let results = hlsl::compute(&hlsl, &ComputeJob::new("main", vec![data])).unwrap();
    results[0].resource.words().try_into().unwrap()
}

#[test]
fn a_64_bit_atomic_on_a_raw_buffer_loses_its_high_word() {
    assert_eq!(run(1, "data.InterlockedMax64(0, uint64_t(7) << 32 | 5);"), [5, 0]);
}

#[test]
fn stores_to_the_two_halves_of_a_word_race() {
    let [word, _] = run(2, "data.Store<float16_t>(2 * lane, 1);");
    assert!([0x3c00_0000, 0x0000_3c00].contains(&word), "{word:#x}");
}

#[test]
#[should_panic(expected = "'InterlockedAdd64' method unimplemented")]
fn most_64_bit_atomics_on_a_raw_buffer_are_missing() {
    run(1, "data.InterlockedAdd64(0, uint64_t(7));");
}

#[test]
#[should_panic(expected = "branches to the loop continue target")]
fn two_nested_loops_that_never_repeat_break_the_loop_around_them() {
    let once = "while (true) { while (true) { data.Store(0, 1); break; } break; }";
    run(1, &format!("for (uint i = 0; i < lane; i++) {{ {once} }}"));
}

/// Lavapipe moves what follows an early exit into an `else`, and ignores conditions more than 80 deep.
#[test]
fn only_80_early_returns_in_a_row_are_told_apart() {
    let exit = |at| format!("if (x == {at}) {{ data.Store(0, {at}); return; }}");
    let exits: String = (0..100).map(exit).collect();
    let taken = |x| run(1, &format!("uint x = data.Load(4) + {x}; {exits}"))[0];
    assert_eq!(taken(70), 70);
    assert_ne!(taken(90), 90);
}

#[test]
fn the_negation_of_an_unsigned_quotient_moves_to_its_divisor() {
    assert_eq!(run(1, "data.Store(0, -((data.Load(4) + 9u) / 3u));"), [0, 0]);
}
