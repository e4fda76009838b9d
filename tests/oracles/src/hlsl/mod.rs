//! Checks HLSL by compiling it to DXIL, and runs it on Vulkan through DXC's SPIR-V output.

mod dxc;
mod on_vulkan;
mod program;
mod signature;
mod to_spirv;

use anyhow::Result;

pub(crate) use self::dxc::Dxc;
pub use self::on_vulkan::{compute, render};
pub use self::program::dxc_program;
pub use self::signature::{Dxil, Element};

/// HLSL text, with what DXC must be told about it.
#[derive(Clone, Copy, Debug)]
pub struct Hlsl<'a> {
    /// The text.
    pub source: &'a str,
    /// The `x` of Shader Model 6.x.
    pub minor_version: u32,
    /// Flags that the text relies on, such as `-enable-16bit-types`, one argument each.
    pub flags: &'a [String],
}

/// A stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `vs`
    Vertex,
    /// `ps`
    Fragment,
    /// `cs`
    Compute,
}

impl<'a> Hlsl<'a> {
    /// Shader Model 6.0 with no flags.
    pub fn new(source: &'a str) -> Self {
        Self { source, minor_version: 0, flags: &[] }
    }

    /// Compiles one entry point to DXIL, which DXC also validates.
    pub fn compile(&self, stage: Stage, entry: &str) -> Result<Dxil> {
        self.run_dxc(stage, entry, &["-Gis"]).map(Dxil)
    }

    fn run_dxc(&self, stage: Stage, entry: &str, route: &[&str]) -> Result<Vec<u8>> {
        let stage = match stage {
            Stage::Vertex => "vs",
            Stage::Fragment => "ps",
            Stage::Compute => "cs",
        };
        // The route says whether it has strict floats: the SPIR-V one refuses the flag.
        let own = self.flags.iter().map(String::as_str).filter(|&flag| flag != "-Gis");
        let flags = ["-HV", "2021", "-Zpr", "-no-warnings"].into_iter().chain(own);
        let flags = flags.chain(route.iter().copied());
        dxc::compile(self.source, entry, &format!("{stage}_6_{}", self.minor_version), flags)
    }
}
