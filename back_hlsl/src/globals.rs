//! Variables at module scope, with their registers.

use xlate_ir::{AddressSpace, Count, GlobalId, Holds};
use xlate_lower::Slot;
use xlate_lower::text::Role;

use crate::dialect::Printer;
use crate::{buffer, types};

/// Declares every variable that a function mentions.
pub fn declare(p: &mut Printer) {
    let (lowered, slots) = (p.lowered, p.lowered.slots());
    if lowered.globals().is_empty() {
        return;
    }
    p.declare(|p| {
        for &id in lowered.globals() {
            variable(p.line(), id, slots[id]);
        }
        p.put("\n");
    });
}

fn variable(p: &mut Printer, id: GlobalId, slot: Option<Slot>) {
    let (global, name) = (p.module.globals[id], p.global_name(id));
    p.at(global.span);
    match global.space {
        AddressSpace::Private | AddressSpace::Function | AddressSpace::Device => {
            p.put("static ").declarator(global.ty, name).initializer(global.ty, global.init);
        }
        AddressSpace::Workgroup
            if p.module.types.holds(global.ty).contains(Holds::RUNTIME_COUNT) =>
        {
            p.refuse("HLSL needs the size of workgroup memory when it is compiled".into());
        }
        AddressSpace::Workgroup => _ = p.put("groupshared ").declarator(global.ty, name),
        AddressSpace::Storage => _ = p.put(buffer::type_name(global.access)).put(" ").ident(name),
        AddressSpace::Handle => _ = p.declarator(p.module.types.resource(global.ty), name),
        AddressSpace::Uniform | AddressSpace::Immediate => {
            let block = p.name_after(name, "_block", Role::Global);
            register(p.put("cbuffer ").ident(block), slot);
            types::packed_declarator(p.put(" { "), global.ty, name);
            p.put("; }\n");
            return;
        }
    }
    match p.module.types.binding_count(global.ty) {
        Some(Count::Fixed(count)) => _ = p.put("[").number(count).put("]"),
        Some(_) => _ = p.put("[]"),
        None => {}
    }
    register(p, slot);
    p.put(";\n");
}

pub fn register(p: &mut Printer, slot: Option<Slot>) {
    if let Some(Slot::Register { class, index, space }) = slot {
        p.put(" : register(").put(class.name()).number(index).put(", space").number(space).put(")");
    }
}
