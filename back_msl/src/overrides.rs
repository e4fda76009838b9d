//! Kept overrides, as function constants.

use xlate_ir::{Arena, ExprId, OverrideId};
use xlate_lower::text::{Ident, Role};

use crate::dialect::Printer;

/// Declares and names each. One that has a default is two constants: the host's, which it may leave
/// undefined, and the value that the code reads.
pub fn declare(p: &mut Printer) {
    let mut hosts = Arena::<OverrideId, Ident>::default();
    for (id, declared) in p.module.overrides.iter() {
        let (kept, name) =
            (p.lowered.kept[id], p.at(declared.span).name(declared.name, Role::Global));
        let is_optional = kept.id.is_some() && declared.default.is_some();
        let host = if is_optional { p.name_after(name, "_constant", Role::Global) } else { name };
        hosts.push(host);
        p.name_override(ExprId::new(id.index()).into(), name);
        p.declare(|p| {
            if let Some(index) = kept.id {
                p.put("constant ").declarator(declared.ty, host);
                p.put(" [[function_constant(").number(index).put(")]];\n");
            }
            if let Some(default) = declared.default {
                p.put("constant ").declarator(declared.ty, name);
                p.put(" = is_function_constant_defined(")
                    .ident(hosts[kept.flag_of.unwrap_or(id)])
                    .put(")");
                if kept.flag_of.is_none() {
                    p.put(" ? ").ident(host).put(" : ").value(default);
                }
                p.put(";\n");
            }
            p.put("\n");
        });
    }
}
