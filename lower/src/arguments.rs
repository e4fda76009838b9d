//! Numbers the arguments of an OpenCL kernel, which has no other way to be given anything.
//!
//! Buffers come first, by group and binding; then immediates, hidden inputs, and workgroup memory that the
//! launch sizes. A kernel takes only what it accesses, so the numbers are its own.

use xlate_ir::{AddressSpace, Global, GlobalId, Holds, Module, TypeId};

use crate::{Pipeline, Resource, Role, Slot};

/// Moves all that the `pipeline` of a kernel that mentions `globals` binds to ascending [`Slot::KernelArgument`]s.
pub(crate) fn number(module: &Module, globals: &[GlobalId], pipeline: &mut Pipeline) {
    let resources = &mut pipeline.resources;
    resources.sort_by_key(|resource| {
        let binding = module.globals[resource.global].binding;
        (binding.is_none(), binding, resource.role == Role::HiddenInputs)
    });
    for &global in globals {
        let Global { ty: declared, space, .. } = module.globals[global];
        let is_open = module.types.holds(declared).contains(Holds::RUNTIME_COUNT);
        if space == AddressSpace::Workgroup && is_open {
            let slot = Slot::KernelArgument { index: 0 };
            resources.push(Resource { global, slot, role: Role::Declared, declared, sdl3: None });
        }
    }
    let mut index = 0;
    for resource in resources {
        resource.slot = Slot::KernelArgument { index };
        index += argument_types(module, &module.globals[resource.global]).count() as u32;
        if resource.role == Role::HiddenInputs {
            pipeline.hidden_inputs.iter_mut().for_each(|input| input.slot = resource.slot);
        }
    }
}

/// What each of the kernel arguments for a `global` of the lowered `module` holds or points at.
///
/// A structure of immediates, which only a kernel's parameters remain, has one for each member.
pub fn argument_types<'a>(
    module: &'a Module,
    global: &Global,
) -> impl Iterator<Item = TypeId> + 'a {
    let is_spread = global.space == AddressSpace::Immediate;
    let members = if is_spread { module.types.members(global.ty) } else { &[] };
    members.iter().map(|member| member.ty).chain(members.is_empty().then_some(global.ty))
}
