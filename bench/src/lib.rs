//! What the benchmarks share: their inputs, the two translators set up alike, and the clock.

#[cfg(feature = "link")]
pub mod bevy;
pub mod corpus;
#[cfg(feature = "ptx")]
pub mod ptx;
pub mod timing;
pub mod translators;
