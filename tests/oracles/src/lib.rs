//! Other people's tools that check and run what xlate writes, and the jobs that they take.
//!
//! Nothing here depends on xlate, so an oracle cannot share a mistake with it. A function that needs
//! one of the pinned [`tools`] installs it, may be called from many threads, and survives its crash.
//! [`host`] uses the machine's own compilers.

pub mod expect;
pub mod format;
pub mod hlsl;
pub mod host;
pub mod job;
pub mod opencl;
pub mod render;
pub mod spirv;
pub mod tools;
pub mod vulkan;
mod worker;
