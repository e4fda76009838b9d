//! The ways from a shader to a result.

use clap::ValueEnum;
use xlate::{Environment, Options, Target};
use xlate_oracles::vulkan;

/// A target, and for SPIR-V its environment. Each has its own oracle and executor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Route {
    /// SPIR-V for Vulkan
    Spirv,
    /// HLSL
    Hlsl,
    /// MSL
    Msl,
    /// SPIR-V for OpenCL
    Opencl,
}

impl Route {
    /// What it translates to.
    pub fn target(self) -> Target {
        match self {
            Self::Spirv | Self::Opencl => Target::Spirv,
            Self::Hlsl => Target::Hlsl,
            Self::Msl => Target::Msl,
        }
    }

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        if self == Self::Opencl { "opencl" } else { self.target().name() }
    }

    /// Whether its executor is a Vulkan driver.
    pub fn runs_on_vulkan(self) -> bool {
        matches!(self, Self::Spirv | Self::Hlsl)
    }

    /// Whether a test of several routes executes it. With the machine's own Vulkan driver, only if it uses that.
    pub fn is_executed(self) -> bool {
        self.runs_on_vulkan() || !vulkan::uses_system_driver().is_ok_and(|it| it)
    }

    /// Its default options.
    pub fn options(self) -> Options {
        let options = Options::new(self.target());
        if self == Self::Opencl { options.environment(Environment::OpenCl) } else { options }
    }
}

impl From<Target> for Route {
    /// The default route of `target`. It panics for a target that is not code for a GPU.
    fn from(target: Target) -> Self {
        let found = Self::value_variants().iter().find(|route| route.target() == target);
        *found.unwrap_or_else(|| panic!("nothing executes {target}"))
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
