//! Runs HLSL on Vulkan as Direct3D would run it: what the host does differently.

use anyhow::{Result, bail, ensure};

use super::to_spirv::class;
use super::{Hlsl, Stage};
use crate::job::{Bound, BufferKind, ComputeJob, Resource, Slot};
use crate::render::{RenderJob, Rendered};
use crate::vulkan;

/// Dispatches `hlsl`, once it has compiled to DXIL. Returns the job's resources as it left them.
pub fn compute(hlsl: &Hlsl, job: &ComputeJob) -> Result<Vec<Bound>> {
    hlsl.compile(Stage::Compute, &job.entry)?;
    let module = hlsl.to_spirv(Stage::Compute, &job.entry, &job.resources)?;
    let mut resources = renumber(&job.resources);
    for pointer in &job.pointers {
        let index = job.resources[..pointer.target].iter().filter(|it| is_addressed(it)).count();
        match pointer.holder.map(|holder| &mut resources[holder].resource) {
            Some(Resource::Buffer(holder)) => {
                pointer.write(&mut holder.bytes, (index as u64) << 32)
            }
            _ => bail!("in HLSL only a buffer can hold a pointer"),
        }
    }
    let renumbered = ComputeJob { resources, pointers: Vec::new(), ..job.clone() };
    Ok(restore(&job.resources, vulkan::compute(&module, &renumbered)?))
}

/// Draws with the two stages, once they have compiled to DXIL.
pub fn render(vertex: &Hlsl, fragment: &Hlsl, job: &RenderJob) -> Result<Rendered> {
    vertex.compile(Stage::Vertex, &job.vertex)?;
    fragment.compile(Stage::Fragment, &job.fragment)?;
    let vertex = vertex.to_spirv(Stage::Vertex, &job.vertex, &job.resources)?;
    let fragment = fragment.to_spirv(Stage::Fragment, &job.fragment, &job.resources)?;

    // Direct3D starts its vertex and instance ids at zero, and only fetches from further on.
    let mut draw = job.draw.clone();
    for attribute in &mut draw.attributes {
        let range = if attribute.per_instance { &job.draw.instances } else { &job.draw.vertices };
        let skipped = (range.start * attribute.components) as usize;
        let location = attribute.location;
        ensure!(skipped <= attribute.floats.len(), "attribute {location} ends before the draw");
        attribute.floats.drain(..skipped);
    }
    draw.vertices = 0..draw.vertices.len() as u32;
    draw.instances = 0..draw.instances.len() as u32;

    let renumbered = RenderJob { resources: renumber(&job.resources), draw, ..job.clone() };
    let rendered = vulkan::render(&vertex, &fragment, &renumbered)?;
    Ok(Rendered { resources: restore(&job.resources, rendered.resources), ..rendered })
}

/// Puts each resource at its position in set zero, since Vulkan has few sets and HLSL many spaces.
fn renumber(resources: &[Bound]) -> Vec<Bound> {
    let table = resources.iter().position(is_addressed).map(|first| first as u32);
    let mut resources = resources.to_vec();
    for (index, bound) in (0..).zip(&mut resources) {
        let (element, first) = (bound.slot.element, index - bound.slot.element.unwrap_or(0));
        bound.slot = Slot {
            group: 0,
            index: table.filter(|_| is_addressed(bound)).unwrap_or(first),
            element,
        };
        if let Resource::Buffer(buffer) = &mut bound.resource
            && buffer.kind == BufferKind::Uniform
        {
            // A constant buffer is made of whole registers.
            buffer.bytes.resize(buffer.bytes.len().next_multiple_of(16), 0);
        }
    }
    resources
}

fn is_addressed(bound: &Bound) -> bool {
    matches!(&bound.resource, Resource::Buffer(buffer) if buffer.kind == BufferKind::Addressed)
}

fn restore(before: &[Bound], after: Vec<Bound>) -> Vec<Bound> {
    let restored = |(before, after): (&Bound, Bound)| match class(&before.resource) {
        'u' => Bound { slot: before.slot, resource: after.resource },
        _ => before.clone(),
    };
    before.iter().zip(after).map(restored).collect()
}
