//! Validates `Kernel` SPIR-V and runs it on PoCL, through the OpenCL loader.
//!
//! In a job, the index of a slot is that of a kernel argument. A [`Uniform`] buffer is passed by value, an
//! [`Addressed`] one is no argument, and `threadgroup_memory` sizes the arguments in local memory.
//!
//! [`Uniform`]: crate::job::BufferKind::Uniform
//! [`Addressed`]: crate::job::BufferKind::Addressed

mod api;
mod device;

use std::process::Command;

use anyhow::{Result, ensure};
use serde_bytes::ByteBuf;
use spirv::{Capability, Op};

use self::device::Device;
use crate::job::{Bound, ComputeJob};
use crate::spirv::HEADER_WORDS;
use crate::tools;
use crate::worker::{self, Service};

/// The capabilities that a device has only with an extension, by the OpenCL SPIR-V environment specification.
const EXTENSIONS: [(Capability, &str); 8] = [
    (Capability::Float16, "cl_khr_fp16"),
    (Capability::Int64Atomics, "cl_khr_int64_extended_atomics"),
    (Capability::GroupNonUniform, "cl_khr_subgroup_non_uniform_vote"),
    (Capability::GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"),
    (Capability::GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"),
    (Capability::GroupNonUniformBallot, "cl_khr_subgroup_ballot"),
    (Capability::GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"),
    (Capability::GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"),
];

/// Validates `module` for OpenCL 2.2. The validator knows of no later OpenCL and of no extension, so a module
/// that needs either is held to the rules of its SPIR-V version alone.
pub fn validate(module: &[u8]) -> Result<()> {
    let minor = module.get(5).copied().unwrap_or(0);
    if minor <= 2 && extensions(module)?.is_empty() {
        return crate::spirv::validate_for(module, "opencl2.2");
    }
    crate::spirv::validate_for(module, &format!("spv1.{minor}"))
}

/// Validates `module` and runs one of its kernels. Returns the job's resources as it left them.
pub fn compute(module: &[u8], job: &ComputeJob) -> Result<Vec<Bound>> {
    validate(module)?;
    worker::call::<Pocl>(&(ByteBuf::from(module), job.clone()))
}

/// The extensions that the capabilities of `module` need.
fn extensions(module: &[u8]) -> Result<Vec<&'static str>> {
    let words = crate::spirv::words(module)?;
    let (pairs, _) = words.get(HEADER_WORDS..).unwrap_or_default().as_chunks();
    let declared = pairs.iter().take_while(|[first, _]| *first == 2 << 16 | Op::Capability as u32);
    let needed = |&[_, number]: &[u32; 2]| EXTENSIONS.iter().find(|it| it.0 as u32 == number);
    Ok(declared.filter_map(needed).map(|it| it.1).collect())
}

pub(crate) struct Pocl(Device);

impl Service for Pocl {
    const NAME: &str = "PoCL";
    type Request = (ByteBuf, ComputeJob);
    type Reply = Vec<Bound>;

    fn prepare(child: &mut Command) -> Result<()> {
        child.env("OCL_ICD_VENDORS", tools::opencl()?.join("etc/OpenCL/vendors"));
        child.env("POCL_CACHE_DIR", tools::folder().join("pocl-cache"));
        // Jobs are small and run side by side.
        child.env("POCL_CPU_MAX_CU_COUNT", "1");
        // Otherwise it may repeat a load of local memory after a barrier, rather than keep the value.
        child.env("POCL_PREGION_VALUE_REMAT", "0");
        Ok(())
    }

    fn start() -> Result<Self> {
        Device::open(&tools::opencl()?.join("lib/libOpenCL.so.1")).map(Self)
    }

    fn answer(&mut self, (module, job): Self::Request) -> Result<Vec<Bound>> {
        for extension in extensions(&module)? {
            ensure!(self.0.has_extension(extension), "PoCL lacks the extension {extension}");
        }
        self.0.run(&module, job)
    }
}
