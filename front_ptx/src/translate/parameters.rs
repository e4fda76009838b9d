//! A kernel's block of parameters.

use xlate_ir::{AddressSpace, Binding, GlobalId, Io};

use super::calls::CallGraph;
use crate::ast::StateSpace;
use crate::build::{Builder, U32, U64};
use crate::program::Special;
use crate::{Options, Parameter, ParameterRole, Program, Target};

/// The kernel's own parameters, and then those that its translation needs.
pub(super) fn lay_out(program: &Program, options: &Options, calls: &CallGraph) -> Vec<Parameter> {
    let own = program.functions[calls.kernel()].syntax.signature.parameters;
    let declared = own.into_iter().map(|id| {
        (program.text(program.ast.variables[id].name), ParameterRole::Argument, program.sizes[id])
    });
    let has_const = || {
        own.into_iter().any(|id| program.points_into(id, StateSpace::Const))
            || calls.instructions(program).any(|each| program.has_modifier(each, "const"))
    };
    let needs_data = calls.variables(program).any(|id| program.is_data(id))
        || program.data().trap_flag.is_some()
        || (program.data().size > 0 && has_const());
    let asks_size = calls.uses(program, &[Special::DynamicSharedBytes, Special::TotalSharedBytes]);
    let hidden = [
        (needs_data, ("module_data", ParameterRole::DataAddress, program.ast.address_size / 8)),
        (program.ast.address_size == 32, ("address_base", ParameterRole::AddressBase, 8)),
        (
            asks_size && options.shared_bytes.is_none(),
            ("dynamic_shared_bytes", ParameterRole::DynamicSharedBytes, 4),
        ),
    ];
    let mut end = 0u32;
    let place = |(name, role, size): (&str, _, u32)| {
        let offset = end.checked_next_multiple_of(if size == 8 { 8 } else { 4 }).unwrap_or(end);
        end = offset.saturating_add(size.max(1));
        Parameter { name: name.to_owned(), role, offset, size }
    };
    declared
        .chain(hidden.into_iter().filter_map(|(needed, member)| needed.then_some(member)))
        .map(place)
        .collect()
}

pub(super) fn declare(
    b: &Builder,
    target: &Target,
    kernel: &str,
    members: &[Parameter],
) -> GlobalId {
    let field = |member: &Parameter| {
        let ty = match member.size {
            0..=4 => U32,
            8 => U64,
            size => b.module().types.array(U32, size.div_ceil(4)),
        };
        (b.name(&member.name), ty, Io::NONE)
    };
    let (name, fields): (_, Vec<_>) =
        (b.name(&format!("{kernel}_Parameters")), members.iter().map(field).collect());
    let ty =
        if fields.is_empty() { U32 } else { b.module().types.add_natural_struct(name, fields) };
    if b.module().types.layout(ty).size <= target.immediate_bytes {
        return b.global("parameters", ty, AddressSpace::Immediate);
    }
    let buffer = b.global("parameters", ty, AddressSpace::Storage);
    b.module().globals[buffer].binding = Some(Binding { group: 0, binding: 0 });
    buffer
}
