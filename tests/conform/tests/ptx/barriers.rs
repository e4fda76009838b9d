//! Threads that wait for some others, or for threads at other instructions.

use crate::{assert_refused, assert_words, kernel};

/// Points `%r0` at the word of `cells` that belongs to this thread's lane.
const OWN_CELL: &str = "and.b32 %r0, %t, 31; mov.u32 %r1, cells; mad.lo.u32 %r0, %r0, 4, %r1;";
const CELLS: &str = ".shared .u32 cells[32]; .shared .b64 full, empty;";

/// What a second warp adds up when the first passes it `lane + round` in each of three rounds.
fn passed_on() -> Vec<u32> {
    (0..64).map(|thread| if thread < 32 { 0 } else { 3 * (thread - 32) + 3 }).collect()
}

#[test]
fn a_producer_and_a_consumer_meet_at_named_barriers() {
    let body = format!(
        "{OWN_CELL} mov.u32 %r2, 0; mov.u32 %r3, 0; setp.lt.u32 %q, %t, 32; @%q bra produce;
         consume: bar.sync 1, 64; ld.shared.u32 %r1, [%r0]; bar.arrive 2, 64; add.u32 %r3, %r3, %r1;
         add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, 3; @%p bra consume;
         st.global.u32 [%mine], %r3; ret;
         produce: add.u32 %r1, %t, %r2; st.shared.u32 [%r0], %r1; bar.arrive 1, 64; bar.sync 2, 64;
         add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, 3; @%p bra produce;"
    );
    assert_words(&kernel(CELLS, &body), 64, &passed_on());
}

#[test]
fn groups_of_warps_reduce_apart_and_then_meet_without_those_that_left() {
    let body = "
        setp.ge.u32 %p, %t, 96; @%p ret;
        setp.ge.u32 %p, %t, 64; selp.u32 %r0, 2, 1, %p; selp.u32 %r1, 32, 64, %p; setp.lt.u32 %q, %t, 70;
        bar.red.popc.u32 %r2, %r0, %r1, %q;
        bar.red.and.pred %p, 0, %q; @!%p add.u32 %r2, %r2, 100;
        st.global.u32 [%mine], %r2;";
    let expected = [[164; 64].as_slice(), &[106; 32], &[0; 8]].concat();
    assert_words(&kernel("", body), 104, &expected);
}

#[test]
fn an_mbarrier_passes_data_on_in_phases() {
    // One lane waits for its warp, which must then wait for that lane.
    let body = format!(
        "{OWN_CELL} mov.u32 %r2, 0; mov.u32 %r3, 0; setp.eq.u32 %p, %t, 0;
         @%p mbarrier.init.shared.b64 [full], 32; @%p mbarrier.init.shared.b64 [empty], 64; bar.sync 0;
         round: setp.lt.u32 %q, %t, 32; @%q bra produce;
         setp.ne.u32 %p, %t, 32; @%p bra woken; and.b32 %r1, %r2, 1;
         wait: mbarrier.try_wait.parity.shared::cta.b64 %p, [full], %r1; @!%p bra wait;
         woken: bar.warp.sync -1; ld.shared.u32 %r1, [%r0]; add.u32 %r3, %r3, %r1; bra done;
         produce: add.u32 %r1, %t, %r2; st.shared.u32 [%r0], %r1; cp.async.mbarrier.arrive.noinc.shared.b64 [full];
         done: mbarrier.arrive.shared.b64 %w0, [empty];
         poll: mbarrier.test_wait.shared.b64 %p, [empty], %w0; @!%p bra poll;
         add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, 3; @%p bra round;
         st.global.u32 [%mine], %r3;"
    );
    assert_words(&kernel(CELLS, &body), 64, &passed_on());
}

#[test]
fn a_thread_that_drops_out_of_an_mbarrier_is_not_expected_again() {
    let body = "
        setp.eq.u32 %p, %t, 0; @%p mbarrier.init.shared.b64 [full], 3; bar.sync 0;
        @%p mbarrier.arrive_drop.shared.b64 _, [full], 2; @!%p mbarrier.arrive.shared.b64 _, [full]; bar.sync 0;
        @!%p mbarrier.arrive.shared.b64 %w0, [full]; @!%p mbarrier.pending_count.b64 %r0, %w0;
        @!%p st.global.u32 [%mine], %r0;";
    assert_words(&kernel(CELLS, body), 2, &[0, 1]);
}

#[test]
fn only_a_kernel_can_wait_for_some_warps() {
    assert_refused(
        &kernel(".func half() { bar.sync 1, 32; }", "call half;"),
        "only the kernel itself",
    );
}

#[test]
fn a_block_is_a_cluster_of_its_own() {
    let body = "
        mov.u32 %r0, cells; mad.lo.u32 %r1, %t, 4, %r0; mov.u32 %r2, %cluster_nctarank; add.u32 %r2, %r2, %t;
        st.shared.u32 [%r1], %r2; barrier.cluster.arrive.release; barrier.cluster.wait.acquire;
        mov.u32 %r2, %cluster_ctarank; xor.b32 %r1, %r1, 4; mapa.shared::cluster.u32 %r1, %r1, %r2;
        ld.shared::cluster.u32 %r2, [%r1]; mov.u32 %r3, %nclusterid.x; mad.lo.u32 %r2, %r3, 10, %r2;
        st.global.u32 [%mine], %r2;";
    let ptx = kernel(CELLS, body);
    assert_words(&ptx, 2, &[12, 11]);
    assert_refused(&ptx.replace("data) {", "data) .reqnctapercluster 2 {"), "only one block");
}
