//! Rewrites what WGSL defines and a target does not, once for all targets.
//!
//! A [`Profile`] says what the target lacks. The result is a [`Lowered`] program that a writer only spells.

mod arguments;
mod error;
mod interface;
mod keep;
mod layout;
mod legalize;
mod lines;
mod lowered;
mod options;
mod profile;
mod slots;
mod specialize;
pub mod text;
mod texture_call;
mod uses;

pub use arguments::argument_types;
pub use error::Code;
pub use interface::{check_link, vertex_outputs};
pub use layout::{Census, Layout, Pin, Sdl3Slot, Sdl3Table, Subject};
pub use legalize::lower;
pub use lines::{Line, Lines};
pub use lowered::*;
pub use options::*;
pub use profile::*;
pub use slots::{DIRECT3D_DEVICE_MEMORY, METAL_VERTEX_BUFFERS, RESERVED_SPACE};
pub use specialize::{override_values, specialize};
pub use texture_call::TextureCall;
pub use uses::Uses;
