//! The intermediate representation of xlate: what front ends build and every later stage reads.
//!
//! A [`Module`] is a few flat arrays indexed by 32-bit handles. Nothing is boxed per node, and a fact about a
//! node lives in a side table, an [`Arena`] indexed by the same handle. Start at [`Op`].

mod arena;
mod bits;
mod code;
mod constants;
mod diagnostic;
pub mod eval;
mod hashing;
mod interface;
mod intrinsics;
mod keyword;
pub mod limits;
mod module;
mod names;
#[expect(unsafe_code, reason = "an allocator has no safe form")]
mod scratch;
mod source_map;
pub mod spelling;
pub mod text;
mod types;

pub use arena::*;
pub use bits::*;
pub use code::*;
pub use constants::*;
pub use diagnostic::*;
pub use hashing::*;
pub use interface::*;
pub use intrinsics::*;
pub use module::*;
pub use names::*;
pub use scratch::*;
pub use source_map::*;
pub use types::*;
