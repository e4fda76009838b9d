//! Translates WGSL or PTX with xlate, then checks the output or runs it with the oracles.
//!
//! Resources and hidden inputs are bound from xlate's reflection alone, as an engine would bind them.
//!
//! ```
//! use xlate_conform::{Bindings, Kernel, executed_targets};
//!
//! let source = "
//!     @group(0) @binding(0) var<storage, read_write> data: array<u32>;
//!     @compute @workgroup_size(1) fn main() { data[0] += arrayLength(&data); }";
//! let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[40, 0]));
//! for &target in executed_targets() {
//!     assert_eq!(kernel.run(target)?.words(0, 0), [42, 0]);
//! }
//! # anyhow::Ok(())
//! ```

mod bindings;
pub mod cuda;
mod kernel;
mod pipeline;
mod route;
mod slots;
mod translation;

pub use xlate::Target;
pub use xlate_oracles::job::{
    Address, Compare, Dimension, Filter, Format, Sampler, Texel, Texture, bytes_of, words_of,
};
pub use xlate_oracles::render::{Attribute, Draw};

pub use self::bindings::{Bindings, texel_pair};
pub use self::kernel::{DATA, Kernel, Launch, assert_words};
pub use self::pipeline::{Frame, Pipeline};
pub use self::route::Route;
pub use self::translation::Translation;

/// The targets that have an oracle and an executor.
pub const TARGETS: [Target; 3] = [Target::Spirv, Target::Hlsl, Target::Msl];

/// The targets that tests execute. With the machine's own Vulkan driver, only those that use it.
pub fn executed_targets() -> &'static [Target] {
    if Route::Msl.is_executed() { &TARGETS } else { &Pipeline::TARGETS }
}

/// Those of `routes` that tests execute.
pub fn executed(routes: &[impl Into<Route> + Copy]) -> impl Iterator<Item = Route> {
    routes.iter().map(|&route| route.into()).filter(|route| route.is_executed())
}

/// Changes the options that a test translates with, such as `|options| options.unchecked(true)`.
pub type Configure = fn(xlate::Options) -> xlate::Options;

/// Gives `batch` the items that are `Ok`, and puts each of its results in the place of its item.
pub fn and_then_all<T, U>(
    items: Vec<anyhow::Result<T>>,
    batch: impl FnOnce(&[&T]) -> Vec<anyhow::Result<U>>,
) -> Vec<anyhow::Result<U>> {
    let mut results = batch(&items.iter().flatten().collect::<Vec<_>>()).into_iter();
    let mut next = || results.next().expect("a batch has a result for each item");
    items.into_iter().map(|item| item.and_then(|_| next())).collect()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/testing.md")]
struct Manual;
