//! Tables in a `Scratch` keep their contents apart, in the block and past it.

use xlate_ir::Scratch;

#[test]
fn vectors_that_grow_in_turn_keep_their_own_elements() {
    for bytes in [0, 8, 100, 4096, usize::MAX] {
        let scratch = Scratch::new(bytes);
        let (mut narrow, mut wide) = (scratch.vec(0), scratch.copy(&[0_u64], 2));
        let (marks, nothing) = (scratch.filled(3, 0xa5_u8), scratch.filled(5, ()));
        narrow.push(0);
        for number in 1..40_000_u64 {
            narrow.push(number as u8);
            wide.push(number);
        }
        assert!(narrow.iter().copied().eq((0..40_000).map(|number| number as u8)));
        assert!(wide.iter().copied().eq(0..40_000));
        assert_eq!((&marks[..], nothing.len()), (&[0xa5; 3][..], 5));
    }
}

#[test]
fn a_vector_from_the_heap_can_shrink_into_the_block_and_leave_it_again() {
    let scratch = Scratch::new(64);
    let mut items = scratch.copy(&[1_u32, 2, 3], 1000);
    items.shrink_to_fit();
    let neighbour = scratch.filled(3, 9_u32);
    items.extend(4..100);
    assert!(items.iter().copied().eq(1..100));
    assert_eq!(neighbour[..], [9; 3]);
}

#[test]
fn every_alignment_is_met() {
    #[derive(Clone, Copy)]
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "it gives the size")] u8);

    let scratch = Scratch::new(4096);
    for odd in 1..10 {
        let _bytes = scratch.filled(odd, 0_u8);
        assert!(scratch.vec::<u64>(1).as_ptr().is_aligned());
        assert!(scratch.vec::<Line>(1).as_ptr().is_aligned());
    }
}
