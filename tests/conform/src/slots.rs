//! Puts resources and hidden inputs where the reflection says, and takes the results back.

use anyhow::{Context, Result, bail};
use xlate::reflection::{self, EntryPoint, HiddenValue, ResourceKind};
use xlate_oracles::job::{Bound, BufferKind, Resource, bytes_of};

use crate::bindings::{Bindings, buffer};

/// What a host knows of a dispatch or a draw, from which it supplies the hidden inputs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Command {
    pub workgroups: [u32; 3],
    pub first_vertex: u32,
    pub first_instance: u32,
}

/// Everything that one pipeline binds, in the target's slots.
#[derive(Default)]
pub(crate) struct Slots {
    pub resources: Vec<Bound>,
    pub push_constants: Vec<u8>,
    /// For each of `resources`, the `@group` and `@binding` that it may write back to.
    outputs: Vec<Option<(u32, u32)>>,
}

impl Slots {
    /// Binds all that the `stages` of a pipeline ask for.
    pub fn fill(stages: &[&EntryPoint], bindings: &Bindings, command: Command) -> Result<Self> {
        let mut slots = Self::default();
        let mut filled = Vec::new();
        let mut wanted: Vec<_> = stages.iter().flat_map(|stage| &stage.resources).collect();
        // Hidden inputs may share the block of the immediates, which then comes first.
        wanted.sort_by_key(|resource| resource.kind == ResourceKind::HiddenInputs);
        for resource in wanted {
            if filled.contains(&resource.slot) {
                continue;
            }
            filled.push(resource.slot);
            if resource.array.is_some() {
                let elements = resource.source.and_then(|source| bindings.arrays.get(&key(source)));
                let elements = elements
                    .with_context(|| format!("no elements were given for `{}`", resource.name))?;
                for (at, element) in (0..).zip(elements) {
                    slots.place(resource, Some(at), element.clone())?;
                }
                continue;
            }
            let mut contents = contents(resource, bindings)?;
            if let Resource::Buffer(block) = &mut contents {
                let hidden = stages.iter().flat_map(|stage| &stage.hidden_inputs);
                for input in hidden.filter(|input| input.slot == resource.slot) {
                    let words = hidden_words(input.value, bindings, command)?;
                    write_words(&mut block.bytes, input.offset as usize, &words);
                }
            }
            slots.place(resource, None, contents)?;
        }
        Ok(slots)
    }

    /// Gives each block that an OpenCL kernel takes by value the exact size of its type, in whole words.
    pub fn fit_arguments(&mut self, kernel: &EntryPoint, types: &[reflection::Type]) {
        for wanted in &kernel.resources {
            let reflection::Slot::KernelArgument { index } = wanted.slot else { continue };
            let bound = self.resources.iter_mut().find(|bound| bound.slot.index == index);
            if let (Some(Bound { resource: Resource::Buffer(block), .. }), Some(ty)) =
                (bound, wanted.ty)
                && block.kind == BufferKind::Uniform
            {
                block.bytes.resize(types[ty.0].size.next_multiple_of(4) as usize, 0);
            }
        }
    }

    /// `before`, with what the executor returned for `self.resources`.
    pub fn collect(&self, before: &Bindings, results: Vec<Bound>) -> Bindings {
        let pairs = self.outputs.iter().zip(results);
        let mut after = before.clone();
        for (key, Bound { slot, resource }) in
            pairs.filter_map(|(key, bound)| Some(((*key)?, bound)))
        {
            match after.arrays.get_mut(&key).zip(slot.element) {
                Some((array, at)) => array[at as usize] = resource,
                None => _ = after.resources.insert(key, resource),
            }
        }
        after
    }

    fn place(
        &mut self,
        wanted: &reflection::Resource,
        element: Option<u32>,
        mut resource: Resource,
    ) -> Result<()> {
        use reflection::Slot;
        let (group, index, class) = match wanted.slot {
            Slot::Descriptor { set, binding } => (set, binding, None),
            Slot::Register { class, index, space } => (space, index, Some(class)),
            Slot::Buffer { index } | Slot::Texture { index } | Slot::Sampler { index } => {
                (0, index, None)
            }
            Slot::ArgumentBuffer { buffer, .. } => (0, buffer, None),
            Slot::KernelArgument { index } => (0, index, None),
            Slot::PushConstants => {
                self.push_constants = resource.bytes().to_vec();
                return Ok(());
            }
            other => bail!("no executor has the slot {other:?}"),
        };
        let has_format = wanted.texture.as_ref().is_some_and(|texture| texture.format.is_some());
        let writable = wanted.kind == ResourceKind::StorageBuffer || has_format;
        let writable = class.map_or(writable, |class| class == 'u');
        // OpenCL takes a uniform buffer as it does any other, and only the two kinds of block by value.
        let is_argument = matches!(wanted.slot, Slot::KernelArgument { .. });
        let read_only = wanted.kind == ResourceKind::ReadOnlyStorageBuffer
            || is_argument && wanted.kind == ResourceKind::UniformBuffer;
        let read_only = class.map_or(read_only, |class| class == 't');
        match &mut resource {
            Resource::Buffer(buffer) if writable => buffer.kind = BufferKind::Storage,
            Resource::Buffer(buffer) if read_only => buffer.kind = BufferKind::ReadOnlyStorage,
            Resource::Buffer(buffer) => buffer.kind = BufferKind::Uniform,
            Resource::Texture(texture) => texture.storage = writable,
            Resource::Sampler(_) => {}
        }
        let mut bound = Bound::new(group, index, resource);
        bound.slot.element =
            if let Slot::ArgumentBuffer { id, .. } = wanted.slot { Some(id) } else { element };
        self.resources.push(bound);
        self.outputs.push(wanted.source.map(key).filter(|_| writable));
        Ok(())
    }
}

fn key(reflection::Binding { group, binding }: reflection::Binding) -> (u32, u32) {
    (group, binding)
}

fn contents(wanted: &reflection::Resource, bindings: &Bindings) -> Result<Resource> {
    let key = wanted.source.map(key);
    let external = key.and_then(|key| bindings.external.get(&key));
    let found = match wanted.kind {
        ResourceKind::Immediates => Some(buffer(bindings.immediates.clone())),
        ResourceKind::HiddenInputs => Some(buffer(Vec::new())),
        ResourceKind::ExternalPlane1 => external.map(|(plane, _)| plane.clone()),
        ResourceKind::ExternalParameters => external.map(|(_, parameters)| parameters.clone()),
        _ => key.and_then(|key| bindings.resources.get(&key)).cloned(),
    };
    found.with_context(|| format!("nothing was given for the {:?} `{}`", wanted.kind, wanted.name))
}

fn hidden_words(value: HiddenValue, bindings: &Bindings, command: Command) -> Result<Vec<u32>> {
    Ok(match value {
        HiddenValue::FirstVertex => vec![command.first_vertex],
        HiddenValue::FirstInstance => vec![command.first_instance],
        HiddenValue::WorkgroupCount => command.workgroups.to_vec(),
        HiddenValue::DepthRange => vec![0f32.to_bits(), 1f32.to_bits()],
        HiddenValue::Zero => vec![0],
        HiddenValue::BindingCount(array) => {
            vec![bindings.array(array.group, array.binding).len() as u32]
        }
        HiddenValue::BufferSize(binding) => {
            let buffer = bindings.resources.get(&key(binding));
            vec![buffer.with_context(|| format!("no buffer at {binding:?}"))?.bytes().len() as u32]
        }
        other => bail!("the executors cannot supply {other:?}"),
    })
}

fn write_words(block: &mut Vec<u8>, offset: usize, words: &[u32]) {
    let end = offset + size_of_val(words);
    block.resize(block.len().max(end), 0);
    block.splice(offset..end, bytes_of(words));
}
