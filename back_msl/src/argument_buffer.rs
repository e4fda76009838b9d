//! Argument buffers: one structure of pointers, textures and samplers for each group.
//!
//! Each entry point declares its own, with a placeholder for every member that it does not use. So all stages
//! agree on the layout, though they may give a shared binding different types.

use xlate_ir::{EntryPoint, GlobalId};
use xlate_lower::text::{Ident, Role};
use xlate_lower::{ArgumentBuffer, ArgumentTable, Pipeline, Slot};

use crate::dialect::Printer;
use crate::{function, types};

/// A parameter of an entry point, and the globals in it with the names of their members.
pub struct Parameter {
    name: Ident,
    members: Vec<(GlobalId, Ident)>,
}

/// Declares the structure of `buffer`, and writes the parameter that takes it.
pub fn parameter(
    p: &mut Printer,
    entry: &EntryPoint,
    pipeline: &Pipeline,
    buffer: &ArgumentBuffer,
) -> Parameter {
    let (used, mut globals) =
        (p.lowered.globals_of(entry.function), vec![None; buffer.members.len()]);
    for resource in pipeline.resources.iter().filter(|it| used.binary_search(&it.global).is_ok()) {
        if let Slot::Member { buffer: index, id } = resource.slot
            && index == buffer.index
        {
            globals[id as usize] = Some(resource.global);
        }
    }
    // The members avoid the names of their types, so those are declared first.
    for &global in globals.iter().flatten() {
        p.mention(|p| function::global_type(p, global));
    }
    let group = format!("group{}", buffer.group);
    let ty = p.new_name(&format!("{}_{group}", p.module.entry_name(entry)), Role::Type);
    let mut members = Vec::new();
    p.declare(|p| {
        p.put("struct ").ident(ty).open_block();
        for (id, (global, &table)) in (0..).zip(globals.into_iter().zip(&buffer.members)) {
            let name = member(p.line(), global, table);
            p.put(" ").ident(name).put(" [[id(").number(id).put(")]];\n");
            members.extend(global.map(|global| (global, name)));
        }
        p.close_block().put(";\n\n");
    });
    let name = p.new_name(&group, Role::Local);
    p.put("constant ").ident(ty).put("& ").ident(name);
    p.put(" [[buffer(").number(buffer.index).put(")]]");
    Parameter { name, members }
}

/// Writes the type of a member, and gives its name.
fn member(p: &mut Printer, global: Option<GlobalId>, table: ArgumentTable) -> Ident {
    let Some(id) = global else {
        p.put(match table {
            ArgumentTable::Buffer => "constant uint*",
            ArgumentTable::Texture => "texture2d<float>",
            ArgumentTable::Sampler => "sampler",
        });
        return p.new_name("_unused", Role::Member);
    };
    if function::is_reference(p.module, id) {
        let ty = p.module.globals[id].value_type();
        types::pointer(p, ty, p.dialect.layouts.is_packed(p.module, id.into()));
    } else {
        function::global_type(p, id);
    }
    p.name(p.module.globals[id].name, Role::Member)
}

/// Declares a local for each global in `parameter`.
pub fn unpack(p: &mut Printer, parameter: &Parameter) {
    for &(global, member) in &parameter.members {
        function::global_parameter(p.line(), global);
        p.put(if function::is_reference(p.module, global) { " = *" } else { " = " });
        p.ident(parameter.name).put(".").ident(member).put(";\n");
    }
}
