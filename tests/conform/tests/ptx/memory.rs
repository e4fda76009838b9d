//! Variables, their initialisers, and pointers.

use xlate_conform::Route;
use xlate_conform::cuda::Call;

use crate::{assert_call, assert_words, kernel, run_on, words_of};

/// Asserts that the variable `it` starts as these words.
#[track_caller]
fn assert_initial(declarations: &str, expected: &[u32]) {
    let body = "mov.u64 %w0, it; mad.wide.u32 %w0, %t, 4, %w0; ld.global.u32 %r0, [%w0]; st.global.u32 [%mine], %r0;";
    assert_words(&kernel(declarations, body), expected.len() as u32, expected);
}

#[test]
fn initialisers_are_evaluated() {
    assert_initial(
        ".global .attribute(.managed) .align 16 .s32 it[][3] = {
            { 1 + 2 * 3, -7 / 2, 1 << 4 | 3 }, { 2 > 1 ? 010 : 0x10, (.u64)-1 >> 60 }, { !0 + ~0, 0b101 % 3, 0xff00(0x1234) }
        };",
        &[7, -3i32 as u32, 19, 8, 15, 0, 0, 2, 0x12],
    );
}

#[test]
fn vectors_of_floats_are_laid_out_in_order() {
    assert_initial(
        ".visible .global .v2 .f32 it[2] = { { 1.5, 0f40490FDB }, { -0.25 * 2.0, 0d4000000000000000 } };",
        &[1.5, std::f32::consts::PI, -0.5, 2.0].map(f32::to_bits),
    );
}

#[test]
fn an_initialiser_may_hold_an_address_whole_or_by_bytes() {
    let bytes: Vec<_> =
        (0..8).map(|at| format!("{:#x}(generic(cells) + 8)", 0xffu64 << (8 * at))).collect();
    let declarations = format!(
        ".const .u32 cells[3] = {{ 11, 22, 33 }};
         .global .u64 whole = generic(cells) + 4;
         .global .align 8 .u8 pieces[] = {{ {} }};",
        bytes.join(", ")
    );
    let body = "
        ld.global.u64 %w0, [whole]; ld.u32 %r0, [%w0];
        ld.global.u64 %w1, [pieces]; ld.u32 %r1, [%w1];
        st.global.v2.u32 [%data], { %r0, %r1 };";
    assert_words(&kernel(&declarations, body), 1, &[22, 33]);
}

#[test]
fn a_generic_pointer_reaches_each_state_space() {
    let body = "
        .local .u32 own; .shared .u32 common;
        cvta.local.u64 %w0, own; cvta.shared.u64 %w1, common; cvta.global.u64 %w2, %mine;
        setp.eq.u32 %p, %t, 0; setp.eq.u32 %q, %t, 1;
        selp.b64 %w3, %w1, %w2, %q; selp.b64 %w3, %w0, %w3, %p;
        st.u32 [%w3], 0x01020304; st.u8 [%w3+1], %t; ld.u32 %r0, [%w3];
        isspacep.shared %p, %w3; @%p neg.s32 %r0, %r0;
        st.global.u32 [%mine], %r0;";
    assert_words(&kernel("", body), 3, &[0x0102_0004, 0x0102_0104u32.wrapping_neg(), 0x0102_0204]);
}

#[test]
fn neighbouring_threads_store_the_bytes_of_one_word() {
    let body = "
        mov.u32 %r0, bytes; add.u32 %r0, %r0, %t; st.shared.u8 [%r0], %t; bar.sync 0;
        xor.b32 %r0, %r0, 3; ld.shared.u8 %r1, [%r0];
        cvt.u64.u32 %w0, %t; add.u64 %w0, %w0, %data; st.global.u8 [%w0], %r1;";
    assert_words(&kernel(".shared .align 4 .u8 bytes[8];", body), 8, &[0x0001_0203, 0x0405_0607]);
}

#[test]
fn the_last_block_to_pass_a_fence_sees_what_the_others_wrote() {
    let body = "
        mov.u32 %r0, %ctaid.x; mad.wide.u32 %w0, %r0, 4, %data; add.u32 %r0, %r0, 1;
        st.global.u32 [%w0], %r0; membar.gl;
        atom.global.inc.u32 %r0, [arrivals], 3; setp.ne.u32 %p, %r0, 3; @%p ret;
        fence.acq_rel.gpu; ld.global.v4.u32 { %r0, %r1, %r2, %r3 }, [%data];
        add.u32 %r0, %r0, %r1; add.u32 %r0, %r0, %r2; add.u32 %r0, %r0, %r3; st.global.u32 [%data+16], %r0;";
    let call = Call { grid: [4, 1, 1], ..Call::new("test", 1, vec![vec![0; 20]]) };
    assert_call(&kernel(".global .u32 arrivals;", body), &call, &[1, 2, 3, 4, 10]);
}

#[test]
fn a_function_takes_the_address_of_a_structure_that_it_is_given_or_gives_back() {
    let declarations = "
        .func (.param .align 4 .b8 out[12]) pick(.param .align 4 .b8 in[12], .reg .b32 %at) {
            .reg .b64 %from, %to; .reg .b32 %word;
            mov.b64 %from, in; mad.wide.u32 %from, %at, 4, %from; cvta.local.u64 %from, %from;
            mov.b64 %to, out; ld.u32 %word, [%from]; bra last;
            last: st.param.u32 [%to+8], %word;
        }";
    let body = "
        .param .align 4 .b8 given[12]; .param .align 4 .b8 taken[12];
        st.param.v2.u32 [given], { 10, 20 }; st.param.u32 [given+8], 30;
        call (taken), pick, (given, %t);
        ld.param.u32 %r0, [taken+8]; st.global.u32 [%mine], %r0;";
    assert_words(&kernel(declarations, body), 3, &[10, 20, 30]);
}

#[test]
fn sums_of_64_bits_in_shared_memory_carry_and_lose_nothing() {
    let body = "
        setp.eq.u32 %p, %t, 0; @%p st.shared.v2.u64 [sums], { 0, 0 }; bar.sync 0;
        setp.ge.u32 %q, %t, 37; @%q ret;
        and.b32 %r0, %t, 1; mov.u32 %r1, sums; mad.lo.u32 %r1, %r0, 8, %r1;
        again: red.shared.add.u64 [%r1], 0xffffffff; setp.ne.u32 %q, %r0, 0; mov.u32 %r0, 0; @%q bra again;
        bar.sync 0; @%p ld.shared.v2.u64 { %w0, %w1 }, [sums]; @%p st.global.v2.u64 [%data], { %w0, %w1 };";
    let expected = [19u32.wrapping_neg(), 18, 36u32.wrapping_neg(), 35];
    assert_words(&kernel(".shared .align 16 .u64 sums[2];", body), 40, &expected);
}

#[test]
fn a_generic_atomic_of_64_bits_reaches_shared_and_global_memory() {
    let body = "
        setp.eq.u32 %p, %t, 0; @%p st.shared.u64 [sum], 0; bar.sync 0;
        cvta.shared.u64 %w0, sum; setp.lt.u32 %q, %t, 3; selp.b64 %w0, %w0, %data, %q;
        atom.add.f64 %w1, [%w0], 1.0; bar.sync 0;
        @%p ld.acquire.cta.u64 %w1, [%w0]; @%p st.global.u64 [%data+8], %w1;";
    let (ptx, call) = (kernel(".shared .u64 sum;", body), Call::new("test", 5, vec![vec![0; 16]]));
    // Metal has no such atomics in global memory, and DXC's SPIR-V none on a raw buffer.
    for (route, outcome) in run_on(&[Route::Spirv, Route::Opencl], &ptx, &call) {
        assert_eq!(words_of(&outcome.buffers[0]), [0, 0x4000_0000, 0, 0x4008_0000], "on {route}");
    }
}

#[test]
fn reserved_shared_memory_lies_apart_from_the_variables() {
    let body = "
        st.shared.u32 [own], 1; mov.u32 %r0, %reserved_smem_offset_begin; st.shared.u32 [%r0], 2;
        ld.shared.u32 %r0, [own]; st.global.u32 [%mine], %r0;";
    assert_words(&kernel(".shared .u32 own;", body), 1, &[1]);
}

#[test]
fn a_generic_pointer_tells_a_constant_from_a_global() {
    let body = "
        mov.u64 %w0, fixed[%t]; cvta.const.u64 %w0, %w0; mov.u64 %w1, loose[%t];
        setp.eq.u32 %p, %t, 2; selp.b64 %w0, %w1, %w0, %p; ld.u32 %r0, [%w0];
        isspacep.const %p, %w0; @%p add.u32 %r0, %r0, 10; isspacep.global %p, %w0; @%p add.u32 %r0, %r0, 20;
        st.global.u32 [%mine], %r0;";
    let declarations = ".global .u32 loose[] = { 4, 5, 6 }; .const .u32 fixed[] = { 1, 2 };";
    assert_words(&kernel(declarations, body), 3, &[11, 12, 26]);
}

#[test]
fn a_structure_of_more_words_than_spirv_has_parameters_is_passed() {
    let declarations = "
        .func (.reg .b32 %y) ends(.param .b8 whole[2048]) {
            .reg .b32 %last;
            ld.param.u32 %y, [whole]; ld.param.u32 %last, [whole+2044]; add.u32 %y, %y, %last;
        }";
    let body = "
        .param .b8 given[2048];
        st.param.u32 [given], 40; st.param.u32 [given+2044], %t; call (%r0), ends, (given);
        st.global.u32 [%mine], %r0;";
    assert_words(&kernel(declarations, body), 3, &[40, 41, 42]);
}

#[test]
fn four_words_pack_into_128_bits_and_out_again() {
    let body = "
        .reg .b128 %all;
        mov.b128 %all, {1, 2, 3, 4}; st.global.b128 [%data], %all;
        mov.b128 {%r3, %r2, %r1, %r0}, %all; st.global.v4.u32 [%data+16], {%r0, %r1, %r2, %r3};";
    assert_words(&kernel("", body), 1, &[1, 2, 3, 4, 4, 3, 2, 1]);
}
