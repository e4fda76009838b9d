//! The bytes that carry a job to the runner and its results back.
//!
//! `runtime/job.cpp` is the other end. Texels travel decoded, as four floats or four integers, so
//! the runner knows no formats.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use xlate_oracles::format::{Format, Numeric};
use xlate_oracles::job::{
    Address, Bound, BufferKind, Compare, ComputeJob, Dimension, Filter, Pointer, Resource, Sampler,
    Slot, Texture,
};

/// A job that is ready for the runner.
pub struct Request<'a> {
    job: &'a ComputeJob,
    /// Metal's three argument tables, each with the indices of the job's resources by slot.
    tables: [BTreeMap<u32, usize>; 3],
}

impl<'a> Request<'a> {
    /// Puts each resource in its table.
    pub fn new(job: &'a ComputeJob) -> Result<Self> {
        let mut tables: [BTreeMap<_, _>; 3] = Default::default();
        for (index, Bound { slot, resource }) in job.resources.iter().enumerate() {
            let table = match resource {
                Resource::Buffer(_) => 0,
                Resource::Texture(_) => 1,
                Resource::Sampler(_) => 2,
            };
            ensure!(slot.group == 0, "Metal has no groups, but the job binds {slot:?}");
            let taken = tables[table].insert(slot_of(job, index), index).is_some();
            ensure!(!taken, "the job binds two resources of one kind at {slot:?}");
        }
        let are_held = job.pointers.iter().all(|pointer| pointer.holder.is_some());
        ensure!(are_held, "Metal has no push constants, but the job has a pointer in them");
        Ok(Self { job, tables })
    }

    /// Appends the job, to be run with the entry point of `unit`.
    pub fn encode(&self, unit: usize, out: &mut Vec<u8>) {
        let job = self.job;
        put(out, [unit as u32].into_iter().chain(job.workgroup_size).chain(job.dispatch));
        put(out, [job.threadgroup_memory.len() as u32]);
        put(out, job.threadgroup_memory.iter().flat_map(|&(slot, length)| [slot, length]));
        for table in &self.tables {
            put(out, [table.len() as u32]);
            for (&slot, &index) in table {
                put(out, [slot]);
                match &job.resources[index].resource {
                    Resource::Buffer(buffer) => {
                        put(out, [buffer.bytes.len() as u32]);
                        out.extend(&buffer.bytes);
                    }
                    Resource::Texture(texture) => encode_texture(texture, out),
                    Resource::Sampler(sampler) => put(out, sampler_words(sampler)),
                }
            }
        }
        put(out, [job.pointers.len() as u32]);
        for &Pointer { holder, offset, target, addend, part: (first, count) } in &job.pointers {
            put(out, holder.into_iter().chain([target]).map(|at| slot_of(job, at)));
            put(out, [offset, first, count].map(|number| number as u32));
            out.extend(addend.to_le_bytes());
        }
    }

    /// Takes the job's results from the front of `input`. There are none if it did not finish.
    pub fn decode(&self, input: &mut &[u8]) -> Option<Vec<Bound>> {
        let mut resources = self.job.resources.clone();
        for &index in self.tables.iter().flat_map(BTreeMap::values) {
            match &mut resources[index].resource {
                Resource::Buffer(buffer) => {
                    buffer.bytes = input.split_off(..buffer.bytes.len())?.to_vec();
                }
                Resource::Texture(texture) if texture.storage => decode_texture(texture, input)?,
                _ => {}
            }
        }
        input.split_off_first().map(|_end| resources)
    }
}

/// The index of a resource in its table. What is addressed, or is in an argument buffer, gets one that no
/// parameter can name.
pub fn slot_of(job: &ComputeJob, index: usize) -> u32 {
    const PAST_BUFFERS: u32 = 31;
    match &job.resources[index] {
        Bound { resource: Resource::Buffer(buffer), .. }
            if buffer.kind == BufferKind::Addressed =>
        {
            PAST_BUFFERS + index as u32
        }
        Bound { slot: Slot { index, element: Some(element), .. }, .. } => {
            (index + 1) << 16 | element
        }
        bound => bound.slot.index,
    }
}

fn put(out: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    out.extend(words.into_iter().flat_map(u32::to_le_bytes));
}

fn encode_texture(texture: &Texture, out: &mut Vec<u8>) {
    let format = texture.format;
    let shape = match texture.dimension {
        Dimension::D1 => 0,
        Dimension::D2 => 1,
        Dimension::D2Array => 2,
        Dimension::D3 => 3,
        Dimension::Cube => 4,
        Dimension::CubeArray => 5,
    };
    let channels = match format.numeric() {
        _ if format == Format::Depth32Float => 3,
        Numeric::Uint => 2,
        Numeric::Sint => 1,
        _ => 0,
    };
    put(out, [shape, channels, format.bits().len() as u32, texture.samples]);
    put(out, [texture.storage.into(), texture.levels.len() as u32]);
    for (level, bytes) in (0..).zip(&texture.levels) {
        put(out, texture.level_size(level));
        put(out, bytes.chunks(format.texel_size()).flat_map(|texel| texel_words(format, texel)));
    }
}

fn texel_words(format: Format, texel: &[u8]) -> [u32; 4] {
    format.decode(texel).map(|channel| match format.numeric() {
        Numeric::Uint => channel as u32,
        Numeric::Sint => channel as i32 as u32,
        _ => (channel as f32).to_bits(),
    })
}

fn decode_texture(texture: &mut Texture, input: &mut &[u8]) -> Option<()> {
    let format = texture.format;
    for texel in texture.levels.iter_mut().flat_map(|level| level.chunks_mut(format.texel_size())) {
        let (words, _) = input.split_off(..16)?.as_chunks();
        let words = [0, 1, 2, 3].map(|channel| u32::from_le_bytes(words[channel]));
        // Some values have two encodings, and a texel that was left alone keeps its own.
        if words != texel_words(format, texel) {
            texel.copy_from_slice(&format.encode(words.map(|word| match format.numeric() {
                Numeric::Uint => word.into(),
                Numeric::Sint => (word as i32).into(),
                _ => f32::from_bits(word).into(),
            })));
        }
    }
    Some(())
}

fn sampler_words(sampler: &Sampler) -> [u32; 4] {
    let address = match sampler.address {
        Address::ClampToEdge => 0,
        Address::Repeat => 1,
        Address::MirrorRepeat => 2,
    };
    let compare = match sampler.compare {
        None => 0,
        Some(Compare::Less) => 1,
        Some(Compare::LessEqual) => 2,
        Some(Compare::Greater) => 3,
        Some(Compare::GreaterEqual) => 4,
        Some(Compare::Always) => 5,
    };
    let linear = |filter| u32::from(filter == Filter::Linear);
    [linear(sampler.filter), linear(sampler.mip_filter), address, compare]
}
