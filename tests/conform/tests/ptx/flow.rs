//! Control flow that no structured language would produce.

use xlate_conform::cuda::Call;

use crate::{ROUTES, assert_words, kernel, run_on, words_of};

#[test]
fn an_indexed_branch_takes_each_target() {
    let body = "
        table: .branchtargets zero, one, two, one;
        brx.idx %t, table;
        two: mov.u32 %r0, 30; bra done;
        zero: mov.u32 %r0, 10; bra done;
        one: add.u32 %r0, %t, 20;
        done: st.global.u32 [%mine], %r0;";
    assert_words(&kernel("", body), 4, &[10, 21, 30, 23]);
}

#[test]
fn a_loop_with_two_entrances_runs_from_either() {
    let body = "
        mov.u32 %r0, 1; and.b32 %r1, %t, 1; setp.ne.u32 %p, %r1, 0;
        @%p bra triple;
        add: add.u32 %r0, %r0, %t;
        triple: mul.lo.u32 %r0, %r0, 3;
        setp.lt.u32 %p, %r0, 50; @%p bra add;
        st.global.u32 [%mine], %r0;";
    assert_words(&kernel("", body), 4, &[81, 120, 105, 63]);
}

#[test]
fn threads_that_return_early_do_not_hold_up_barriers_in_a_loop() {
    // In round `n`, thread `n` leaves and the others add up its cell.
    let body = "
        mov.u32 %r3, cells; mad.lo.u32 %r2, %t, 4, %r3; mov.u32 %r0, 0; mov.u32 %r1, 1;
        setp.ge.u32 %p, %t, 6; @%p ret;
        round:
        st.shared.u32 [%r2], %r1; st.global.u32 [%mine], %r1;
        setp.eq.u32 %p, %t, %r0; @%p ret;
        bar.sync 0;
        { .reg .b32 %other; ld.shared.u32 %other, [%r3]; add.u32 %r1, %r1, %other; }
        bar.sync 0;
        add.u32 %r3, %r3, 4; add.u32 %r0, %r0, 1;
        bra round;";
    let expected: Vec<_> = (0..40).map(|thread| if thread < 6 { 1 << thread } else { 0 }).collect();
    assert_words(&kernel(".shared .u32 cells[40];", body), 40, &expected);
}

#[test]
fn an_exit_in_a_callee_ends_the_thread_but_not_the_barrier() {
    let declarations = "
        .shared .u32 count;
        .func leave_if_odd(.reg .b32 %n) {
            .reg .b32 %bit; .reg .pred %odd;
            and.b32 %bit, %n, 1; setp.ne.u32 %odd, %bit, 0; @%odd exit;
        }";
    let body = "
        setp.eq.u32 %p, %t, 0; @%p st.shared.u32 [count], 0; bar.sync 0;
        call leave_if_odd, (%t);
        red.shared.add.u32 [count], 1; bar.sync 0;
        ld.shared.u32 %r0, [count]; st.global.u32 [%mine], %r0;";
    assert_words(&kernel(declarations, body), 6, &[3, 0, 3, 0, 3, 0]);
}

#[test]
fn a_table_of_functions_is_called_through() {
    let declarations = "
        .func (.reg .b32 %y) twice(.reg .b32 %x) { add.u32 %y, %x, %x; }
        .func (.reg .b32 %y) square(.reg .b32 %x) { mul.lo.u32 %y, %x, %x; }
        .global .u64 table[] = { square, twice, square };";
    let body = "
        mov.u64 %w0, table; mad.wide.u32 %w0, %t, 8, %w0; ld.global.u64 %w0, [%w0]; add.u32 %r0, %t, 5;
        shape: .callprototype (.reg .b32 _) _ (.reg .b32 _);
        call (%r1), %w0, (%r0), shape;
        st.global.u32 [%mine], %r1;";
    assert_words(&kernel(declarations, body), 3, &[25, 12, 49]);
}

#[test]
fn a_trap_ends_its_thread_and_sets_the_flag() {
    let ptx = kernel("", "setp.eq.u32 %p, %t, 2; @%p trap; st.global.u32 [%mine], 7;");
    for (threads, expected) in [(2, [7, 7, 0, 0]), (4, [7, 7, 0, 7])] {
        let call = Call::new("test", threads, vec![vec![0; 16]]);
        for (route, outcome) in run_on(&ROUTES, &ptx, &call) {
            assert_eq!(words_of(&outcome.buffers[0]), expected, "on {route}");
            assert_eq!(outcome.trapped, threads > 2, "on {route}");
        }
    }
}

#[test]
fn a_list_of_targets_shows_that_a_call_does_not_recurse() {
    let declarations = "
        .func (.reg .b32 %y) twice(.reg .b32 %x) { add.u32 %y, %x, %x; }
        .func (.reg .b32 %y) outer(.reg .b32 %x) {
            .reg .b64 %f; mov.u64 %f, twice; list: .calltargets twice, twice; call (%y), %f, (%x), list;
        }";
    let body = "
        mov.u64 %w0, outer; list: .calltargets outer; call (%r0), %w0, (%t), list;
        st.global.u32 [%mine], %r0;";
    assert_words(&kernel(declarations, body), 3, &[0, 2, 4]);
}

#[test]
fn a_loop_that_waits_on_a_clock_ends() {
    let body = "
        mov.u64 %w0, %clock64;
        wait: mov.u64 %w1, %clock64; sub.u64 %w1, %w1, %w0; setp.lt.u64 %p, %w1, 100000; @%p bra wait;
        st.global.u32 [%mine], 1;";
    assert_words(&kernel("", body), 2, &[1, 1]);
}
