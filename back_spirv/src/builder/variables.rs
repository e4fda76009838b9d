//! Variables at module scope: the program's globals, and the inputs and outputs of its stages.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};
use xlate_ir::{
    Access, AddressSpace, Builtin, Count, Global, GlobalId, Holds, Interpolation, Io, Sampling,
    Scalar, Stage, Texture, TextureKind, TypeId, Value,
};
use xlate_lower::{Lowered, Slot};

use super::{Builder, Id, Limit};

/// The type of the variable that carries a value of type `ty` into or out of a stage.
///
/// An `f16` travels as an `f32`, since many devices with `f16` arithmetic lack `StorageInputOutput16`.
pub fn stage_type(ty: TypeId) -> TypeId {
    if ty.scalar() == Some(Scalar::F16) { ty.with_scalar(Scalar::F32) } else { ty }
}

impl Builder<'_> {
    /// The variable of a global that has been declared.
    #[inline]
    pub fn global(&self, global: GlobalId) -> Id {
        self.values[Value::from(global)]
    }

    /// Declares the globals that the program's code mentions.
    pub fn declare_globals(&mut self, lowered: &Lowered) {
        let slots = lowered.slots();
        lowered.globals().iter().for_each(|&global| self.declare_global(global, slots[global]));
    }

    pub fn declare_global(&mut self, handle: GlobalId, slot: Option<Slot>) {
        let global = &self.module.globals[handle];
        self.requirements.place = global.span;
        let class = self.storage_class(global.space);
        let pointer = if let Some(count) = self.module.types.binding_count(global.ty) {
            let array = self.binding_array(global, count);
            self.pointer_to(array, class)
        } else if global.space.is_host_shared() {
            self.require_narrow_access(global);
            let block = self.block(global.ty, global.space);
            self.pointer_to(block, class)
        } else {
            self.pointer(global.ty, global.space)
        };
        let initial = match global.init.and_then(Value::as_constant) {
            Some(constant) => Some(self.value(constant.into())),
            None => (global.space == AddressSpace::Private).then(|| self.zero(global.ty)),
        };
        let id = self.variable(pointer, class, initial);
        self.bind_global(handle, id);
        self.name(id, global.name);

        if let Some(Slot::Descriptor { set, binding }) = slot {
            self.decorate(id, Decoration::DescriptorSet, &[set]);
            self.decorate(id, Decoration::Binding, &[binding]);
        }
        match self.storage_access(global) {
            Some(Access::Read) => self.decorate(id, Decoration::NonWritable, &[]),
            Some(Access::Write) => self.decorate(id, Decoration::NonReadable, &[]),
            Some(Access::ReadWrite) | None => {}
        }
    }

    /// The type of `global`, a binding array. It has no stride, since it is not in memory.
    fn binding_array(&mut self, global: &Global, count: Count) -> Id {
        let resource = self.module.types.resource(global.ty);
        self.require_narrow_access(global);
        let element = match global.space {
            AddressSpace::Handle => self.ty(resource),
            space => self.block(resource, space),
        };
        let Count::Fixed(count) = count else {
            self.require(Capability::RuntimeDescriptorArray);
            return self.intern(Op::TypeRuntimeArray, None, &[element]);
        };
        let count = self.number(count);
        self.intern(Op::TypeArray, None, &[element, count])
    }

    /// Says that `id`, the latest result, may be another resource in each invocation.
    pub fn mark_non_uniform(&mut self, id: Id) {
        if std::mem::replace(&mut self.last_non_uniform, id) != id {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// Lets barriers order the accesses to the read-write resources in `space`, as WGSL promises.
    ///
    /// Coherent memory bypasses caches on some GPUs, so only a module with such a barrier asks for it.
    pub fn make_coherent(&mut self, space: AddressSpace) {
        for (handle, global) in self.module.globals.iter() {
            let (id, access) = (self.global(handle), self.storage_access(global));
            if id != 0 && global.space == space && access == Some(Access::ReadWrite) {
                self.decorate(id, Decoration::Coherent, &[]);
            }
        }
    }

    /// Declares an input or an output of `stage` for a value of type `ty`.
    pub fn stage_variable(&mut self, ty: TypeId, io: Io, stage: Stage, class: StorageClass) -> Id {
        let pointee = match io.builtin {
            Some(Builtin::SampleMask) => self.sample_mask_type(),
            _ => self.ty(stage_type(ty)),
        };
        let pointer = self.pointer_to(pointee, class);
        let id = self.variable(pointer, class, None);
        if let Some(builtin) = io.builtin {
            let (builtin, capability) = self.builtin(builtin, stage);
            self.require(capability);
            self.decorate(id, Decoration::BuiltIn, &[builtin as Word]);
        }
        if let Some(location) = io.location {
            self.decorate(id, Decoration::Location, &[location]);
        }
        if let Some(source) = io.blend_source {
            self.decorate(id, Decoration::Index, &[source.into()]);
        }
        match (stage, class) {
            (Stage::Vertex, StorageClass::Output) if io.invariant => {
                self.decorate(id, Decoration::Invariant, &[]);
            }
            (Stage::Vertex, StorageClass::Output) => self.interpolate(id, io),
            // Vulkan wants every integer input to be flat, built-in ones too.
            (Stage::Fragment, StorageClass::Input)
                if ty.scalar().is_some_and(Scalar::is_integer) =>
            {
                self.decorate(id, Decoration::Flat, &[]);
            }
            (Stage::Fragment, StorageClass::Input) => self.interpolate(id, io),
            _ => {}
        }
        id
    }

    pub(super) fn variable(&mut self, pointer: Id, class: StorageClass, initial: Option<Id>) -> Id {
        self.global_count += 1;
        self.requirements.check(Limit::GLOBALS, self.global_count);
        let id = self.id();
        self.declarations.emit_list(Op::Variable, [pointer, id, class as Word], initial.as_slice());
        id
    }

    /// The access mode of a storage buffer or a storage texture.
    fn storage_access(&self, global: &Global) -> Option<Access> {
        match self.module.types.as_texture(self.module.types.resource(global.ty)) {
            Some(Texture { kind: TextureKind::Storage(_, access), .. }) => Some(access),
            _ => (global.space == AddressSpace::Storage).then_some(global.access),
        }
    }

    fn require_narrow_access(&mut self, buffer: &Global) {
        if self.module.types.holds(buffer.ty).contains(Holds::F16) {
            self.require(match buffer.space {
                AddressSpace::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                AddressSpace::Immediate => Capability::StoragePushConstant16,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
    }

    fn interpolate(&mut self, id: Id, io: Io) {
        match io.interpolation {
            Some(Interpolation::Flat) => self.decorate(id, Decoration::Flat, &[]),
            Some(Interpolation::Linear) => self.decorate(id, Decoration::NoPerspective, &[]),
            Some(Interpolation::Perspective) | None => {}
        }
        match io.sampling {
            Some(Sampling::Centroid) => self.decorate(id, Decoration::Centroid, &[]),
            Some(Sampling::Sample) => {
                self.require(Capability::SampleRateShading);
                self.decorate(id, Decoration::Sample, &[]);
            }
            Some(Sampling::Center | Sampling::First | Sampling::Either) | None => {}
        }
    }

    /// The decoration for `builtin`, and the capability that Vulkan needs for it.
    pub(super) fn builtin(&mut self, builtin: Builtin, stage: Stage) -> (BuiltIn, Capability) {
        use Capability::{ClipDistance, Geometry, GroupNonUniform, SampleRateShading, Shader};
        match builtin {
            Builtin::VertexIndex => (BuiltIn::VertexIndex, Shader),
            Builtin::InstanceIndex => (BuiltIn::InstanceIndex, Shader),
            Builtin::Position if stage == Stage::Fragment => (BuiltIn::FragCoord, Shader),
            Builtin::Position => (BuiltIn::Position, Shader),
            Builtin::PointSize => (BuiltIn::PointSize, Shader),
            Builtin::ClipDistances => (BuiltIn::ClipDistance, ClipDistance),
            Builtin::FrontFacing => (BuiltIn::FrontFacing, Shader),
            Builtin::FragDepth => (BuiltIn::FragDepth, Shader),
            Builtin::PrimitiveIndex => (BuiltIn::PrimitiveId, Geometry),
            Builtin::SampleIndex => (BuiltIn::SampleId, SampleRateShading),
            Builtin::SampleMask => (BuiltIn::SampleMask, Shader),
            Builtin::LocalInvocationId => (BuiltIn::LocalInvocationId, Shader),
            Builtin::LocalInvocationIndex => (BuiltIn::LocalInvocationIndex, Shader),
            Builtin::GlobalInvocationId => (BuiltIn::GlobalInvocationId, Shader),
            Builtin::WorkgroupId => (BuiltIn::WorkgroupId, Shader),
            Builtin::NumWorkgroups => (BuiltIn::NumWorkgroups, Shader),
            Builtin::SubgroupInvocationId => (BuiltIn::SubgroupLocalInvocationId, GroupNonUniform),
            Builtin::SubgroupSize => (BuiltIn::SubgroupSize, GroupNonUniform),
            Builtin::SubgroupId => (BuiltIn::SubgroupId, GroupNonUniform),
            Builtin::NumSubgroups => (BuiltIn::NumSubgroups, GroupNonUniform),
            Builtin::GlobalInvocationIndex | Builtin::WorkgroupIndex | Builtin::WorkgroupSize => {
                self.requirements.fail_unlowered("variable for this built-in value");
                (BuiltIn::WorkgroupId, Shader)
            }
        }
    }
}
