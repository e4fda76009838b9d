//! One job from start to finish: upload, run, download, and destroy what was made for it.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use ash::prelude::VkResult;
use ash::vk;
use cpu_time::ProcessTime;

use super::device::Device;
use super::resources::Uploaded;
use crate::job::{Bound, ComputeJob, Slot};
use crate::render::{RenderJob, Rendered};

type Destroy = Box<dyn FnOnce(&ash::Device)>;

/// A command buffer that is being recorded, and the objects that its commands use.
pub(super) struct Run<'a> {
    pub(super) device: &'a Device,
    pub(super) vk: &'a ash::Device,
    pub(super) commands: vk::CommandBuffer,
    owned: Vec<Destroy>,
}

impl<'a> Run<'a> {
    pub(super) fn begin(device: &'a Device) -> Result<Self> {
        let vk = &device.vk;
        let mut run = Self { device, vk, commands: vk::CommandBuffer::null(), owned: Vec::new() };
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(device.queue_family);
        let pool = unsafe { vk.create_command_pool(&info, None) };
        let pool = run.own(pool, ash::Device::destroy_command_pool)?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        run.commands = unsafe { vk.allocate_command_buffers(&info)?[0] };
        unsafe { vk.begin_command_buffer(run.commands, &Default::default())? };
        Ok(run)
    }

    /// Dispatches `job`, after the pipeline `soil` has run over the device's workgroup memory.
    pub(super) fn compute(
        &mut self,
        module: &[u8],
        mut job: ComputeJob,
        soil: vk::Pipeline,
    ) -> Result<Vec<Bound>> {
        let uploaded = self.upload_all(&job.resources)?;
        self.write_pointers(&uploaded, &mut job)?;
        self.dispatch(soil, [if self.device.is_cpu { 1 } else { 4096 }, 1, 1]);
        let layout = self.bind(&uploaded, &job.push_constants, vk::PipelineBindPoint::COMPUTE)?;
        let pipeline = self.compute_pipeline(module, &job.entry, &job.constants, layout)?;
        self.dispatch(pipeline, job.dispatch);
        self.download_all(&uploaded, &mut job.resources)?;
        Ok(job.resources)
    }

    /// Dispatches `job` twice, because the driver compiles as late as it can, and times the second.
    pub(super) fn time(&mut self, module: &[u8], mut job: ComputeJob) -> Result<Duration> {
        ensure!(self.device.is_cpu, "processor time says nothing of a GPU");
        let uploaded = self.upload_all(&job.resources)?;
        self.write_pointers(&uploaded, &mut job)?;
        let layout = self.bind(&uploaded, &job.push_constants, vk::PipelineBindPoint::COMPUTE)?;
        let pipeline = self.compute_pipeline(module, &job.entry, &job.constants, layout)?;
        self.dispatch(pipeline, job.dispatch);
        self.flush()?;

        self.bind(&uploaded, &job.push_constants, vk::PipelineBindPoint::COMPUTE)?;
        self.dispatch(pipeline, job.dispatch);
        let start = ProcessTime::now();
        self.flush()?;
        Ok(start.elapsed())
    }

    pub(super) fn render(&mut self, modules: [&[u8]; 2], mut job: RenderJob) -> Result<Rendered> {
        let uploaded = self.upload_all(&job.resources)?;
        let depth = job.draw.depth.iter().map(|(texture, _)| texture);
        let targets = job.draw.targets.iter().chain(depth);
        let images = targets.map(|t| self.upload_texture(t, true)).collect::<Result<Vec<_>>>()?;

        let layout = self.bind(&uploaded, &job.push_constants, vk::PipelineBindPoint::GRAPHICS)?;
        let stages = [(modules[0], job.vertex.as_str()), (modules[1], job.fragment.as_str())];
        self.draw(stages, layout, &job.draw, &images)?;

        self.download_all(&uploaded, &mut job.resources)?;
        let (mut targets, mut depth) = (job.draw.targets, job.draw.depth.map(|(depth, _)| depth));
        for (texture, &image) in targets.iter_mut().chain(&mut depth).zip(&images) {
            self.download_texture(image, texture)?;
        }
        Ok(Rendered { targets, depth, resources: job.resources })
    }

    fn upload_all(&mut self, resources: &[Bound]) -> Result<Vec<(Slot, Uploaded)>> {
        resources.iter().map(|bound| Ok((bound.slot, self.upload(&bound.resource)?))).collect()
    }

    fn write_pointers(&self, uploaded: &[(Slot, Uploaded)], job: &mut ComputeJob) -> Result<()> {
        let buffer = |at: usize| match uploaded.get(at) {
            Some(&(_, Uploaded::Buffer(buffer, _) | Uploaded::Addressed(buffer))) => Ok(buffer),
            _ => bail!("resource {at} is not a buffer"),
        };
        for pointer in &job.pointers {
            let target =
                vk::BufferDeviceAddressInfo::default().buffer(buffer(pointer.target)?.handle);
            let address = unsafe { self.vk.get_buffer_device_address(&target) };
            match pointer.holder {
                Some(holder) => buffer(holder)?.edit(|bytes| pointer.write(bytes, address)),
                None => pointer.write(&mut job.push_constants, address),
            }
        }
        Ok(())
    }

    fn download_all(&mut self, from: &[(Slot, Uploaded)], into: &mut [Bound]) -> Result<()> {
        self.flush()?;
        let mut pairs = from.iter().zip(into);
        pairs.try_for_each(|((_, uploaded), bound)| self.download(*uploaded, &mut bound.resource))
    }

    /// Takes a newly created object, to be destroyed when the run ends.
    pub(super) fn own<T: Copy + 'static>(
        &mut self,
        created: VkResult<T>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> Result<T> {
        let object = created?;
        self.owned.push(Box::new(move |vk| unsafe { destroy(vk, object, None) }));
        Ok(object)
    }

    /// Ends the run without destroying its objects.
    pub(super) fn keep_for_ever(mut self) -> Result<()> {
        self.owned.clear();
        self.flush()
    }

    /// Orders everything recorded so far before everything to come, the host's reads included.
    pub(super) fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.vk.cmd_pipeline_barrier2(self.commands, &info) };
    }

    /// Runs what has been recorded, waits for it, and starts recording again.
    pub(super) fn flush(&self) -> Result<()> {
        let commands = [self.commands];
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        self.barrier();
        unsafe {
            self.vk.end_command_buffer(self.commands)?;
            let queue = self.device.queue;
            let done = self.vk.queue_submit(queue, &[submit], vk::Fence::null());
            // A lost device stays lost, so the worker must end and the next job get a new one.
            done.and_then(|()| self.vk.queue_wait_idle(queue)).expect("the device was lost");
            Ok(self.vk.begin_command_buffer(self.commands, &Default::default())?)
        }
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.owned.drain(..).rev().for_each(|destroy| destroy(self.vk));
    }
}
