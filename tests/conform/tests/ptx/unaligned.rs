//! Barriers without `.aligned`, which threads may meet at different instructions.

use xlate::Shader;
use xlate_conform::Route;

use crate::{assert_refused, assert_words, kernel};

const CELLS: &str = ".shared .u32 cells[64]; .func meet() { barrier.sync 0; }";
/// Points `%r0` at this thread's cell, and `%r1` at that of the thread opposite. `%p` holds in the first warp.
const START: &str = "mov.u32 %r2, cells; mad.lo.u32 %r0, %t, 4, %r2; xor.b32 %r1, %t, 63;
    mad.lo.u32 %r1, %r1, 4, %r2; st.shared.u32 [%r0], 0; setp.lt.u32 %p, %t, 32; bar.sync 0;";
const WRITE: &str = "add.u32 %r2, %t, 100; st.shared.u32 [%r0], %r2;";
const READ: &str = "ld.shared.u32 %r2, [%r1]; st.global.u32 [%mine], %r2;";

fn exchange(functions: &str, body: &str) -> String {
    kernel(&format!("{CELLS}{functions}"), &format!("{START}{body}"))
}

/// What the threads read if each waits for the one opposite to write.
fn exchanged() -> Vec<u32> {
    (100..164).rev().collect()
}

fn goes_by_turns(ptx: &str) -> bool {
    let options = Route::Msl.options().block([64, 1, 1]);
    let output = Shader::from_ptx(ptx).unwrap().translate(&options).unwrap();
    output.text().unwrap().contains("has_arrived")
}

#[test]
fn the_arms_of_a_branch_meet_at_their_own_barriers() {
    for condition in ["", "and.b32 %r2, %t, 1; setp.eq.u32 %p, %r2, 0;"] {
        let body = format!(
            "{condition} @%p bra other; {WRITE} barrier.sync 0; {READ} ret;
             other: {WRITE} barrier.cta.sync 0; {READ}"
        );
        let ptx = exchange("", &body);
        assert!(goes_by_turns(&ptx));
        assert_words(&ptx, 64, &exchanged());
    }
}

#[test]
fn a_reduction_counts_the_votes_at_every_instruction() {
    let body = "
        setp.lt.u32 %p, %t, 10; setp.lt.u32 %q, %t, 50;
        @%p barrier.red.popc.u32 %r0, 0, %q; @!%p barrier.red.popc.u32 %r0, 0, %q;
        st.global.u32 [%mine], %r0;";
    assert_words(&kernel("", body), 64, &[50; 64]);
}

#[test]
fn threads_meet_at_one_barrier_in_different_passes() {
    let body = format!(
        "mov.u32 %r3, 0;
         pass: @!%p bra skip; {WRITE} barrier.sync 0; {READ}
         skip: not.pred %p, %p; add.u32 %r3, %r3, 1; setp.lt.u32 %q, %r3, 2; @%q bra pass;"
    );
    assert_words(&exchange("", &body), 64, &exchanged());
}

#[test]
fn threads_that_stay_together_do_not_take_turns() {
    let functions = "
        .func leave(.reg .b32 %n) { .reg .pred %p; setp.ge.u32 %p, %n, 64; @%p ret; barrier.sync 0; }
        .func check(.reg .b32 %n) { .reg .pred %p; setp.ge.u32 %p, %n, 64; @%p trap; barrier.sync 0; }
        .func repeat(.reg .b32 %unused, .param .b32 count) {
            .reg .pred %p; .reg .b32 %n; ld.param.b32 %n, [count];
            pass: call meet; sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra pass; call meet;
        }";
    let count = "sub.u32 %r3, %r3, 1; setp.gt.s32 %q, %r3, 0; @%q bra pass;";
    let uniform_loop = format!("mov.u32 %r3, 3; pass: barrier.sync 0; {count} barrier.sync 0;");
    for middle in [
        "barrier.sync 0; @%p mov.u32 %r3, 1; barrier.sync 0;",
        &uniform_loop,
        &format!("setp.ge.u32 %p, %t, 64; @%p ret; {uniform_loop}"),
        &format!("mov.u32 %r3, %t; pass: barrier.sync 0; {count}"),
        &format!("call meet; ld.shared.u32 %r3, [cells]; pass: call meet; {count} call meet;"),
        "pass: barrier.red.or.pred %q, 0, %p; setp.eq.u32 %p, %t, 99; @%q bra pass; call meet;",
        "call leave, (%t);",
        "call check, (%t); call meet;",
        "{ .param .b32 n; st.param.b32 [n], 3; call repeat, (%t, n); }",
    ] {
        let ptx = exchange(functions, &format!("{WRITE} {middle} {READ}"));
        assert!(!goes_by_turns(&ptx), "{middle}");
        assert_words(&ptx, 64, &exchanged());
    }
}

#[test]
fn aligned_barriers_are_trusted_not_to_diverge() {
    let body = "@%p bar.sync 0; @%p barrier.sync.aligned 0; barrier.sync 0;";
    assert!(!goes_by_turns(&exchange("", body)));
}

#[test]
fn threads_cannot_meet_apart_in_a_function() {
    let functions = "
        .func other() { barrier.sync 0; }
        .func some(.param .b32 thread) {
            .reg .pred %p; .reg .b32 %n; ld.param.b32 %n, [thread];
            setp.lt.u32 %p, %n, 32; @%p ret; barrier.sync 0;
        }";
    for body in [
        "@%p call meet; @!%p call meet;",
        "{ .param .b32 n; st.param.b32 [n], %t; call some, (n); } @%p barrier.sync 0;",
        "mov.u64 %w0, meet; @%p mov.u64 %w0, other; both: .calltargets meet, other; call %w0, both;",
    ] {
        assert_refused(&exchange(functions, body), "without `.aligned`");
    }
}
