//! Binding arrays: an argument buffer with a structure for each resource.
//!
//! The structure holds the texture, the sampler or the pointer. A buffer that ends in a runtime-sized array
//! has its size in bytes there too.

use xlate_ir::{Holds, Op, TypeId, Value};
use xlate_lower::text::{Ident, Role};

use crate::dialect::{Printer, require};
use crate::{Version, types};

/// Writes the type of a binding array as an operand, `whole`, which is a pointer to its first structure.
pub fn name(p: &mut Printer, whole: TypeId) {
    require(p, Version::V3_0, "a binding array");
    let resource = whole.with_pointee(p.module.types.resource(whole.pointee()));
    let name = p.dialect.bindings.iter().find(|known| known.0 == resource).map(|known| known.1);
    let name = name.unwrap_or_else(|| {
        let name = p.new_name("Binding", Role::Type);
        p.declare(|p| declare(p, resource, name));
        p.dialect.bindings.push((resource, name));
        name
    });
    p.put("constant ").ident(name).put("*");
}

fn declare(p: &mut Printer, resource: TypeId, name: Ident) {
    p.put("struct ").ident(name).put(" {\n    ");
    if resource.is_pointer() {
        types::pointer(p, resource, false);
    } else {
        p.ty(resource);
    }
    p.put(" item [[id(0)]];\n");
    if p.module.types.holds(resource.pointee()).contains(Holds::RUNTIME_COUNT) {
        p.put("    uint size [[id(1)]];\n");
    }
    p.put("};\n\n");
}

pub fn element(p: &mut Printer, array: Value, index: Value) {
    let is_buffer = p.module.type_of(array).is_pointer();
    p.put_if(is_buffer, "(*").index(array, index);
    p.put(if is_buffer { ".item)" } else { ".item" });
}

/// Writes the length of `tail`, the last member of an element. Lowering asks for no other array's.
pub fn array_length(p: &mut Printer, tail: Value) {
    let code = &p.module.code;
    let Some(Op::Member { base: buffer, .. }) = code.op_of(tail) else {
        unreachable!("it is a member")
    };
    let Some(Op::Index { base, index }) = code.op_of(buffer) else { unreachable!("of an element") };
    let (head, stride) = p.module.types.head_and_step(p.module.type_of(buffer).pointee());
    p.put("((").index(base, index);
    p.put(".size - ").number(head).put("u) / ").number(stride).put("u)");
}
