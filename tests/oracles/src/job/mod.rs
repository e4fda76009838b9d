//! What to run and with which resources, in terms that every executor understands.

mod texture;

use serde::{Deserialize, Serialize};

pub use self::texture::{Address, Compare, Dimension, Filter, Sampler, Texel, Texture};
pub use crate::format::Format;

/// One dispatch of a compute entry point.
///
/// An executor returns the job's `resources`, in the same order, as the shader left them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComputeJob {
    /// The entry point's name in the translated code.
    pub entry: String,
    /// Invocations in a workgroup. Only Metal and OpenCL take this from the host.
    pub workgroup_size: [u32; 3],
    /// Workgroups to run.
    pub dispatch: [u32; 3],
    /// Everything bound, hidden inputs included. The shader need not use it all.
    pub resources: Vec<Bound>,
    /// Vulkan's push constants. HLSL and MSL take immediate data as a uniform buffer instead.
    pub push_constants: Vec<u8>,
    /// The length in bytes of each `[[threadgroup(index)]]` argument of a Metal kernel, or each local one
    /// of an OpenCL kernel.
    pub threadgroup_memory: Vec<(u32, u32)>,
    /// The id and the value of each SPIR-V specialisation constant or Metal function constant.
    pub constants: Vec<(u32, u32)>,
    /// The places where the executor writes addresses, once the buffers have them.
    pub pointers: Vec<Pointer>,
}

/// Bytes that hold the address of a [`BufferKind::Addressed`] buffer, or part of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pointer {
    /// The buffer that holds them, by its place among the resources; `None` for the push constants.
    pub holder: Option<usize>,
    /// Where they start in it.
    pub offset: usize,
    /// The buffer that is pointed at, by its place among the resources.
    pub target: usize,
    /// What is added to its address.
    pub addend: i64,
    /// The first byte of that sum to take, and how many.
    pub part: (usize, usize),
}

impl Pointer {
    /// Writes this into the `holder`'s bytes, for a target at `address`.
    pub fn write(&self, holder: &mut [u8], address: u64) {
        let ((first, count), sum) = (self.part, address.wrapping_add_signed(self.addend));
        holder[self.offset..][..count].copy_from_slice(&sum.to_le_bytes()[first..][..count]);
    }
}

impl ComputeJob {
    /// One workgroup of one invocation.
    pub fn new(entry: &str, resources: Vec<Bound>) -> Self {
        Self {
            entry: entry.to_owned(),
            workgroup_size: [1; 3],
            dispatch: [1; 3],
            resources,
            push_constants: Vec::new(),
            threadgroup_memory: Vec::new(),
            constants: Vec::new(),
            pointers: Vec::new(),
        }
    }
}

/// Where the translated code looks for a resource.
///
/// The kind of resource picks HLSL's register class and Metal's argument table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// The descriptor set or the register space; zero on Metal.
    pub group: u32,
    /// The binding, the register, or the index in Metal's table.
    pub index: u32,
    /// The place in the array that is bound there, or in Metal's argument buffer. An array's elements
    /// come in order among the resources.
    pub element: Option<u32>,
}

impl Slot {
    /// The whole of `index` in `group`.
    pub const fn new(group: u32, index: u32) -> Self {
        Self { group, index, element: None }
    }

    /// The slot that this is, or is an element of.
    pub fn whole(self) -> Self {
        Self { element: None, ..self }
    }
}

/// A resource in its slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// Where it is bound.
    pub slot: Slot,
    /// What is bound.
    pub resource: Resource,
}

impl Bound {
    /// Binds `resource` at `index` of `group`.
    pub fn new(group: u32, index: u32, resource: impl Into<Resource>) -> Self {
        Self { slot: Slot::new(group, index), resource: resource.into() }
    }
}

/// Something that a shader can bind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Resource {
    /// A buffer, bound whole.
    Buffer(Buffer),
    /// A texture, bound with all its levels and layers.
    Texture(Texture),
    /// A sampler.
    Sampler(Sampler),
}

impl Resource {
    /// A buffer's contents, or the first level of a texture; nothing for a sampler.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Buffer(buffer) => &buffer.bytes,
            Self::Texture(texture) => &texture.levels[0],
            Self::Sampler(_) => &[],
        }
    }

    /// The whole words of its [`bytes`](Self::bytes).
    pub fn words(&self) -> Vec<u32> {
        words_of(self.bytes())
    }
}

impl From<Buffer> for Resource {
    fn from(buffer: Buffer) -> Self {
        Self::Buffer(buffer)
    }
}

impl From<Texture> for Resource {
    fn from(texture: Texture) -> Self {
        Self::Texture(texture)
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self::Sampler(sampler)
    }
}

/// A buffer and its contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    /// How it is bound.
    pub kind: BufferKind,
    /// Exactly the bound range.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Buffer {
    /// A buffer of little-endian words.
    pub fn of_words(kind: BufferKind, words: &[u32]) -> Self {
        Self { kind, bytes: bytes_of(words) }
    }
}

/// How a buffer is bound, spelt as the corpora spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BufferKind {
    /// A constant buffer: HLSL's `b` registers.
    Uniform,
    /// A storage buffer that is only read: HLSL's `t` registers.
    ReadOnlyStorage,
    /// A storage buffer that may be written: HLSL's `u` registers.
    Storage,
    /// Memory that the shader reaches by address. All such buffers of a job name one slot, where HLSL has
    /// them as an array in their order; an address there is an index above a 32-bit offset.
    Addressed,
}

/// Words as they lie in a buffer.
pub fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The whole words of a buffer.
pub fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
