//! Describes what the host binds, and where.

use xlate_ir::{self as ir, AddressSpace, GlobalId, Module, TextureKind, TypeId};
use xlate_lower::{self as lower, ArgumentTable, Role};
use xlate_validator::Uses;

use super::{Describer, SAME_NAMES};
use crate::reflection::*;

impl Describer<'_> {
    pub(super) fn resource(
        &mut self,
        original: &ir::EntryPoint,
        resource: &lower::Resource,
    ) -> Resource {
        let module = &self.lowered.module;
        let (variable, kind) = match resource.role {
            Role::Declared => (
                resource.global,
                declared_kind(self.source, module, resource.global, resource.declared),
            ),
            Role::Repeated(first) => {
                (first, declared_kind(self.source, module, first, resource.declared))
            }
            Role::ExternalPlane(texture) => (texture, ResourceKind::ExternalPlane1),
            Role::ExternalParameters(texture) => (texture, ResourceKind::ExternalParameters),
            Role::HiddenInputs => (resource.global, ResourceKind::HiddenInputs),
        };
        let global = module.globals[resource.global];
        let texture = module.types.as_texture(module.types.resource(global.ty));
        let access = match (texture.map(|texture| texture.kind), global.space) {
            (Some(TextureKind::Storage(_, access)), _) => access,
            (_, AddressSpace::Storage) => global.access,
            _ => ir::Access::Read,
        };
        let is_declared = self.source.globals.get(variable).is_some();
        let uses = is_declared.then(|| self.info.uses(original.function, variable));
        let stages = ir::Stage::ALL.iter();
        let stages = stages.filter(|&&stage| self.stages[resource.global].contains(stage.into()));
        Resource {
            name: module.names[module.globals[variable].name].to_owned(),
            source: binding(module, variable).filter(|_| resource.role != Role::HiddenInputs),
            kind,
            slot: slot(resource.slot),
            access: Access::from_name(access.name()).expect(SAME_NAMES),
            written: uses.is_some_and(|uses| uses.intersects(Uses::WRITE | Uses::ATOMIC)),
            stages: stages.map(|stage| Stage::from_name(stage.name()).expect(SAME_NAMES)).collect(),
            ty: (global.space != AddressSpace::Handle)
                .then(|| self.types.index(module.types.resource(resource.declared))),
            texture: texture.map(texture_view),
            array: module
                .types
                .binding_count(global.ty)
                .map(|_| BindingArray { count: module.types.part_count(global.ty) }),
            sdl3: resource.sdl3.map(Sdl3Slot::of),
        }
    }
}

fn texture_view(ir::Texture { dimension, kind }: ir::Texture) -> Texture {
    Texture {
        dimension: Dimension::from_name(dimension.name()).expect(SAME_NAMES),
        sample_type: match kind.scalar() {
            _ if kind.is_depth() => SampleType::Depth,
            scalar if scalar.is_float() => SampleType::Float,
            scalar if scalar.is_signed() => SampleType::Sint,
            _ => SampleType::Uint,
        },
        multisampled: kind.is_multisampled(),
        format: if let TextureKind::Storage(it, _) = kind { Some(it.to_string()) } else { None },
    }
}

fn declared_kind(source: &Module, module: &Module, variable: GlobalId, ty: TypeId) -> ResourceKind {
    let global = &source.globals[variable];
    match (module.types.get(module.types.resource(ty)), global.space) {
        (ir::Type::Sampler, _) => ResourceKind::Sampler,
        (ir::Type::ComparisonSampler, _) => ResourceKind::ComparisonSampler,
        (ir::Type::Texture(texture), _) => match texture.kind {
            TextureKind::Storage(..) => ResourceKind::StorageTexture,
            TextureKind::External => ResourceKind::ExternalPlane0,
            _ => ResourceKind::Texture,
        },
        (_, AddressSpace::Storage) if global.access.can_write() => ResourceKind::StorageBuffer,
        (_, AddressSpace::Storage) => ResourceKind::ReadOnlyStorageBuffer,
        (_, AddressSpace::Immediate) => ResourceKind::Immediates,
        (_, AddressSpace::Workgroup) => ResourceKind::WorkgroupMemory,
        _ => ResourceKind::UniformBuffer,
    }
}

pub(super) fn hidden(module: &Module, input: &lower::HiddenInput) -> HiddenInput {
    let value = match input.value {
        lower::HiddenValue::FirstVertex => HiddenValue::FirstVertex,
        lower::HiddenValue::FirstInstance => HiddenValue::FirstInstance,
        lower::HiddenValue::WorkgroupCount => HiddenValue::WorkgroupCount,
        lower::HiddenValue::DepthRange => HiddenValue::DepthRange,
        lower::HiddenValue::Zero => HiddenValue::Zero,
        lower::HiddenValue::BindingCount(array) => {
            HiddenValue::BindingCount(binding(module, array).expect("a resource has a binding"))
        }
        lower::HiddenValue::BufferSize(buffer) => HiddenValue::BufferSize(
            binding(module, buffer).expect("a storage buffer has a binding"),
        ),
    };
    HiddenInput { value, slot: slot(input.slot), offset: input.offset }
}

pub(super) fn argument_buffer(buffer: &lower::ArgumentBuffer) -> ArgumentBuffer {
    ArgumentBuffer {
        group: buffer.group,
        index: buffer.index,
        members: buffer.members.len() as u32,
    }
}

pub(super) fn binding(module: &Module, global: GlobalId) -> Option<Binding> {
    module.globals[global].binding.map(|ir::Binding { group, binding }| Binding { group, binding })
}

pub(crate) fn slot(slot: lower::Slot) -> Slot {
    match slot {
        lower::Slot::Descriptor { set, binding } => Slot::Descriptor { set, binding },
        lower::Slot::PushConstants => Slot::PushConstants,
        lower::Slot::KernelArgument { index } => Slot::KernelArgument { index },
        lower::Slot::Member { buffer, id } => Slot::ArgumentBuffer { buffer, id },
        lower::Slot::Register { class, index, space } => {
            Slot::Register { class: class.name().as_bytes()[0].into(), index, space }
        }
        lower::Slot::Argument { table: ArgumentTable::Buffer, index } => Slot::Buffer { index },
        lower::Slot::Argument { table: ArgumentTable::Texture, index } => Slot::Texture { index },
        lower::Slot::Argument { table: ArgumentTable::Sampler, index } => Slot::Sampler { index },
    }
}
