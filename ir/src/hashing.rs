//! Hashes of what an input chooses freely. Their seed differs in each process, so that no input can be
//! made to fill one bucket. Nothing may depend on the order that they give.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::SharedSeed;
use foldhash::fast::SeedableRandomState;

/// A hasher with the seed of this process.
#[inline(always)]
pub fn hasher() -> impl Hasher {
    SeedableRandomState::with_seed(0, SharedSeed::global_random()).build_hasher()
}

/// What a [`hasher`] makes of `value`.
#[inline(always)]
pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = hasher();
    value.hash(&mut hasher);
    hasher.finish()
}
