//! A filter that takes no branch for each item.
//!
//! Whether the next instruction or token is of some kind is a coin toss to the processor. A mask with a
//! bit for each of 64 items costs it one wrong guess, where a test in the loop costs one for every few.

/// The `items` that are `wanted`, in order, each with its position. `wanted` should not branch either.
#[inline(always)]
pub fn pick<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = (usize, &T)> {
    const CHUNK: usize = u64::BITS as usize;
    let (mut chunks, mut first, mut mask) = (items.chunks(CHUNK).enumerate(), 0, 0_u64);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while mask == 0 {
                let (number, chunk) = chunks.next()?;
                mask = chunk.iter().rfold(0, |mask, item| mask * 2 + u64::from(wanted(item)));
                first = number * CHUNK;
            }
            let position = first + mask.trailing_zeros() as usize;
            mask &= mask - 1;
            Some((position, &items[position]))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_a_plain_filter_does() {
        for (len, step) in [(0, 1), (63, 1), (64, 1), (65, 3), (200, 64), (500, 170)] {
            let (items, wanted) = (Vec::from_iter(1..=len), |item: &u32| item.is_multiple_of(step));
            let plain = items.iter().enumerate().filter(|(_, item)| wanted(item));
            assert!(pick(&items, wanted).eq(plain), "every {step} of {len}");
        }
    }
}
