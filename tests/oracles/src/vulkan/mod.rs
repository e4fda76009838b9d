//! Runs SPIR-V on Vulkan: on lavapipe, or on the machine's own driver if `XLATE_VULKAN=system`.
//!
//! Robust buffer and image access are off, so that the driver does not stand in for a missing guard.
//!
//! # Safety
//!
//! Every `unsafe` block here calls Vulkan with handles of the one device, from one thread, while
//! the `Run` that destroys them is alive. A job that breaks Vulkan's rules in other ways can
//! bring down only its worker process.
#![expect(unsafe_code, reason = "calls Vulkan")]

mod bindings;
mod device;
mod multisample;
mod pipelines;
mod resources;
mod run;

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use self::device::Device;
use self::run::Run;
use crate::hlsl::{Hlsl, Stage};
use crate::job::{Bound, ComputeJob};
use crate::render::{RenderJob, Rendered};
use crate::tools;
use crate::worker::{self, Service};

/// Set to `system` to use the machine's own Vulkan driver; `lavapipe` is the default.
const DRIVER_VARIABLE: &str = "XLATE_VULKAN";

/// The device that jobs run on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adapter {
    /// What the driver calls it.
    pub name: String,
    /// The lanes in one of its subgroups.
    pub subgroup_size: u32,
}

/// Describes the device that jobs run on.
pub fn adapter() -> Result<Adapter> {
    match worker::call::<Driver>(&Request::Describe)? {
        Reply::Described(adapter) => Ok(adapter),
        _ => unreachable!("each request has its own reply"),
    }
}

/// Dispatches `module` without validating it, and returns the job's resources as it left them.
pub fn compute(module: &[u8], job: &ComputeJob) -> Result<Vec<Bound>> {
    match worker::call::<Driver>(&Request::Compute(ByteBuf::from(module), job.clone()))? {
        Reply::Computed(resources) => Ok(resources),
        _ => unreachable!("each request has its own reply"),
    }
}

/// The processor time that one dispatch of a valid `module` takes, once it is compiled.
///
/// That is the work of a driver for the CPU, and other processes hardly change it.
pub fn time(module: &[u8], job: &ComputeJob) -> Result<Duration> {
    match worker::call::<Driver>(&Request::Time(ByteBuf::from(module), job.clone()))? {
        Reply::Timed(duration) => Ok(duration),
        _ => unreachable!("each request has its own reply"),
    }
}

pub(crate) fn render(vertex: &[u8], fragment: &[u8], job: &RenderJob) -> Result<Rendered> {
    let modules = [vertex, fragment].map(ByteBuf::from);
    match worker::call::<Driver>(&Request::Render(modules, Box::new(job.clone())))? {
        Reply::Rendered(rendered) => Ok(rendered),
        _ => unreachable!("each request has its own reply"),
    }
}

/// Whether jobs run on the machine's own driver.
pub fn uses_system_driver() -> Result<bool> {
    match env::var(DRIVER_VARIABLE).as_deref() {
        Ok("system") => Ok(true),
        Ok("lavapipe") | Err(_) => Ok(false),
        Ok(other) => bail!("{DRIVER_VARIABLE} is `{other}`, not `system` or `lavapipe`"),
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Describe,
    Compute(ByteBuf, ComputeJob),
    Time(ByteBuf, ComputeJob),
    Render([ByteBuf; 2], Box<RenderJob>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Described(Adapter),
    Computed(Vec<Bound>),
    Timed(Duration),
    Rendered(Rendered),
}

pub(crate) struct Driver {
    device: Device,
    /// Fills workgroup memory with ones, which a fresh device would leave zero by luck.
    soil: ash::vk::Pipeline,
}

impl Service for Driver {
    const NAME: &str = "Vulkan";
    type Request = Request;
    type Reply = Reply;

    fn prepare(child: &mut Command) -> Result<()> {
        tools::vulkan()?;
        tools::dxc()?;
        if !uses_system_driver()? {
            child.env("VK_DRIVER_FILES", tools::lavapipe_manifest()?);
            child.env("MESA_SHADER_CACHE_DIR", tools::folder().join("mesa-cache"));
            // Jobs are small and run side by side, and one thread has one workgroup memory to soil.
            child.env("LP_NUM_THREADS", "1");
        }
        Ok(())
    }

    fn start() -> Result<Self> {
        let device = Device::open(uses_system_driver()?)?;
        let module = Hlsl::new(include_str!("soil.hlsl")).to_spirv(Stage::Compute, "main", &[])?;
        let mut run = Run::begin(&device)?;
        let layout = run.bind(&[], &[], ash::vk::PipelineBindPoint::COMPUTE)?;
        let soil = run.compute_pipeline(&module, "main", &[], layout)?;
        run.keep_for_ever()?;
        Ok(Self { device, soil })
    }

    fn answer(&mut self, request: Request) -> Result<Reply> {
        let mut run = Run::begin(&self.device)?;
        Ok(match request {
            Request::Describe => Reply::Described(self.device.adapter.clone()),
            Request::Compute(module, job) => Reply::Computed(run.compute(&module, job, self.soil)?),
            Request::Time(module, job) => Reply::Timed(run.time(&module, job)?),
            Request::Render([vertex, fragment], job) => {
                Reply::Rendered(run.render([&vertex, &fragment], *job)?)
            }
        })
    }
}
