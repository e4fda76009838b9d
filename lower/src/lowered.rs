//! The program that writers and reflection read.

use xlate_ir::{
    Arena, FunctionId, GlobalId, InstId, Intrinsic, Module, Op, OverrideId, Run, Scratch, TypeId,
    keywords,
};

use crate::uses::{UseCounts, Uses};

/// A specialised program that its target can express as it stands.
///
/// Beside what the [`Profile`](crate::Profile) asked for, this holds:
///
/// - Only an override that is kept remains, with a constant for any default. The other override-expressions
///   are sizes: integer operators, conversions and `select`.
/// - There is no `Op::Mention`, no `Op::Let` of a pointer, a texture or a sampler, no code after a jump, and
///   no external texture.
/// - An instruction whose result nothing uses may remain. [`Lowered::uses`] says whether to write it.
/// - Indices, divisors, texel coordinates and float-to-integer conversions are in range, loops end, workgroup
///   memory is zeroed, and no store to a storage buffer covers a composite with padding.
/// - `%` on signed integers has no negative operand. Signed overflow still wraps, and `Op::Var` and private
///   globals still start at zero: writers see to both.
/// - A `buffer` is an array of words, unless it is untyped storage. Nothing calls `bufferView`,
///   `workgroupUniformLoad` or `textureSampleBaseClampToEdge`.
/// - The first functions are those of the entry points, in order.
/// - `else if` chains are short enough to nest.
/// - Each parameter of an entry point is one input, with its `Io`. Its result is void, or a structure that
///   nothing else uses, with one member for each output.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The program. Its functions and entry points are just those to write. Its names, types and constants
    /// extend the source module's, so they hold unused ones too.
    pub module: Module,
    /// Every function, each after its callees.
    pub order: Vec<FunctionId>,
    /// What the host needs to know of each of `module.entry_points`.
    pub pipelines: Vec<Pipeline>,
    /// What the host needs to know of each of `module.overrides`.
    pub kept: Arena<OverrideId, KeptOverride>,
    /// Lowering leaves this empty. If it is set, a writer maps its output to these lines.
    pub lines: Option<Box<crate::Lines>>,
    pub(crate) uses: UseCounts,
    pub(crate) mentions: Mentions,
}

/// The globals that functions mention, as parts of one pool, which may overlap.
#[derive(Clone, Debug)]
pub(crate) struct Mentions {
    pub all: Run<GlobalId>,
    pub by_function: Arena<FunctionId, Run<GlobalId>>,
    pub pool: Vec<GlobalId>,
}

impl Mentions {
    #[inline]
    pub fn of(&self, function: FunctionId) -> &[GlobalId] {
        &self.pool[self.by_function[function].range()]
    }
}

impl Lowered {
    /// Room for the tables of a writer.
    pub fn scratch(&self) -> Scratch {
        Scratch::new(4096 + 32 * self.module.code.table_len() + 96 * self.module.names.count())
    }

    /// How each of `insts` is used.
    #[inline]
    pub fn uses(&self, insts: Run<InstId>) -> &[Uses] {
        self.uses.of(insts)
    }

    /// The globals that any function mentions, in ascending order.
    #[inline]
    pub fn globals(&self) -> &[GlobalId] {
        &self.mentions.pool[self.mentions.all.range()]
    }

    /// The globals that `function` or its callees mention. They are in ascending order for an entry point,
    /// and on a target that passes them to functions.
    #[inline]
    pub fn globals_of(&self, function: FunctionId) -> &[GlobalId] {
        self.mentions.of(function)
    }

    /// The slot of each global that the host binds. Only on Metal and OpenCL can pipelines disagree.
    pub fn slots(&self) -> Arena<GlobalId, Option<Slot>> {
        let mut slots = Arena::filled(self.module.globals.len(), None);
        for pipeline in &self.pipelines {
            pipeline.resources.iter().for_each(|it| slots[it.global] = Some(it.slot));
        }
        slots
    }

    /// Whether it has a fence, so that other workgroups must see what it stores to device memory.
    pub fn has_fence(&self) -> bool {
        let code = &self.module.code;
        let mut all = self.module.functions.as_slice().iter().flat_map(|it| &code[it.insts]);
        all.any(|inst| {
            matches!(inst.op, Op::Intrinsic { overload, .. } if overload.intrinsic() == Intrinsic::Fence)
        })
    }
}

/// A specialisation constant or a function constant.
#[derive(Clone, Copy, Debug)]
pub struct KeptOverride {
    /// The source's override.
    pub source: OverrideId,
    /// What the host sets it by. A flag has none where the target can tell what was set.
    pub id: Option<u32>,
    /// If it is the flag that says whether another of the lowered module's overrides is set, that one.
    pub flag_of: Option<OverrideId>,
}

/// What the host needs to know of one entry point.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// The workgroup size of a compute stage, unless the launch or a kept override decides it.
    pub workgroup_size: Option<[u32; 3]>,
    /// The subgroup size that it asks for.
    pub subgroup_size: Option<u32>,
    /// Every resource that it accesses statically, whether or not code for it remains.
    pub resources: Vec<Resource>,
    /// The values that the host supplies beyond the source's own.
    pub hidden_inputs: Vec<HiddenInput>,
    /// The argument buffers that hold its resources, if they are bound that way.
    pub argument_buffers: Vec<ArgumentBuffer>,
}

/// A Metal buffer that holds the resources of one group.
#[derive(Clone, Debug)]
pub struct ArgumentBuffer {
    /// The `@group`.
    pub group: u32,
    /// Its index in the table of buffers.
    pub index: u32,
    /// The kind of each member, by id. Every entry point has the same, whichever it uses.
    pub members: Vec<ArgumentTable>,
}

/// A resource in its slot.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    /// Its variable in the lowered module.
    pub global: GlobalId,
    /// Where the host binds it.
    pub slot: Slot,
    /// What the host binds there.
    pub role: Role,
    /// Its type in the source, with overrides applied; for an added resource, its own type.
    pub declared: TypeId,
    /// Where the host binds it through SDL3, in that layout.
    pub sdl3: Option<crate::Sdl3Slot>,
}

/// What the host binds to a slot. A source global keeps its handle in the lowered module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The source's variable. For an external texture, its first plane.
    Declared,
    /// This texture or sampler once more, because it is part of another pair.
    Repeated(GlobalId),
    /// The second plane of this external texture.
    ExternalPlane(GlobalId),
    /// The parameters of this external texture.
    ExternalParameters(GlobalId),
    /// The block of hidden inputs.
    HiddenInputs,
}

/// Where the host binds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A Vulkan descriptor.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding in it.
        binding: u32,
    },
    /// Vulkan's push constants.
    PushConstants,
    /// A Direct3D register.
    Register {
        /// Its letter.
        class: RegisterClass,
        /// Its number.
        index: u32,
        /// Its space.
        space: u32,
    },
    /// An entry in one of Metal's argument tables.
    Argument {
        /// The table.
        table: ArgumentTable,
        /// The index in it.
        index: u32,
    },
    /// An argument of an OpenCL kernel, or the first of [several](crate::argument_types).
    KernelArgument {
        /// Its place among the kernel's arguments.
        index: u32,
    },
    /// A member of a Metal argument buffer.
    Member {
        /// The index of that in the table of buffers.
        buffer: u32,
        /// Its place there.
        id: u32,
    },
}

keywords! {
    /// A kind of Direct3D register.
    pub enum RegisterClass {
        ConstantBuffer = "b",
        ReadOnly = "t",
        ReadWrite = "u",
        Sampler = "s",
    }
}

keywords! {
    /// One of Metal's argument tables.
    pub enum ArgumentTable {
        Buffer = "buffer",
        Texture = "texture",
        Sampler = "sampler",
    }
}

/// A value that the host supplies because the target has no other way to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HiddenInput {
    /// What it is.
    pub value: HiddenValue,
    /// The slot of the block that holds it.
    pub slot: Slot,
    /// Its distance in bytes from the start of that block.
    pub offset: u32,
}

/// The meaning of a [`HiddenInput`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HiddenValue {
    /// A `u32`: the draw's first vertex, or an indexed draw's base vertex.
    FirstVertex,
    /// A `u32`: the draw's first instance.
    FirstInstance,
    /// Three `u32`: the dispatch's workgroup counts.
    WorkgroupCount,
    /// A `u32`: the bytes bound to this storage buffer.
    BufferSize(GlobalId),
    /// A `u32`: how many resources are bound to this binding array.
    BindingCount(GlobalId),
    /// Two `f32`: the least and the greatest depth.
    DepthRange,
    /// A `u32` that is 0, which the target's compiler cannot know.
    Zero,
}
