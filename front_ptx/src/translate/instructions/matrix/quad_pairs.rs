//! The layout of `mma.m8n8k4` of halves, where lanes `4i` to `4i + 3` and those 16 above make a product of their own.

use super::product::number;
use crate::build::{Val, Vals};
use crate::translate::threads::Threads;
use crate::translate::types::Ty;

/// For each of a lane's eight elements of D: its row of A, its column of B, and its element of C.
pub(super) fn gather<'a>(
    threads: Threads,
    [a_by_row, b_by_row]: [bool; 2],
    [d_type, a_type, b_type, c_type]: [Ty; 4],
    [a, b, c]: &[Vals<'a>; 3],
) -> [Vec<Val<'a>>; 3] {
    let lane = threads.lane(a[0].b);
    // The lane of this product that has the place `low` among the lower four, or with 4 in `high` the upper.
    let holder = |high: Val<'a>, low: Val<'a>| lane & 12 | (high & 4) << 2 | low & 3;
    let upper = lane >> 2 & 4;
    let cells: Vec<_> = (0..8u32)
        .map(|at| match d_type.bits {
            16 => (upper | lane & 3, lane.like(at)),
            _ => (upper | lane & 1 | at & 2, lane & 2 | at & 5),
        })
        .collect();
    let line = |line: Val<'a>, is_together| {
        (0..4u32).map(move |k| match is_together {
            true => (holder(line, line), lane.like(k)),
            false => (holder(line, lane.like(k)), line & 3),
        })
    };
    let start = |&(row, column): &(Val<'a>, Val<'a>)| match c_type.bits {
        16 => (holder(row, row), column),
        _ => (holder(row, row & 1 | column & 2), row & 2 | column & 5),
    };
    [
        fetch(threads, a, a_type, cells.iter().flat_map(|cell| line(cell.0, a_by_row)).collect()),
        fetch(threads, b, b_type, cells.iter().flat_map(|cell| line(cell.1, !b_by_row)).collect()),
        fetch(threads, c, c_type, cells.iter().map(start).collect()),
    ]
}

/// The number at each of `places`: a lane, and an index among the elements of that lane's `words`.
fn fetch<'a>(
    threads: Threads,
    words: &[Val<'a>],
    ty: Ty,
    places: Vec<(Val<'a>, Val<'a>)>,
) -> Vec<Val<'a>> {
    let mut found = vec![words[0]; places.len()];
    for (at, &word) in (0u32..).zip(words) {
        let read = threads.offer(word);
        for (found, &(lane, index)) in found.iter_mut().zip(&places) {
            let is_here = ((index * ty.bits) >> 5).equals(at);
            if is_here.known() != Some(0) {
                *found = is_here.pick(read(lane) >> ((index * ty.bits) & 31), *found);
            }
        }
    }
    found.into_iter().map(|word| number(ty, word)).collect()
}
