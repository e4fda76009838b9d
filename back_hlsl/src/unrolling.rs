//! The loops that DXC must not unroll.
//!
//! Each access to a buffer or a texture makes a handle, and DXC lets the code after a loop reuse one from
//! inside it. If it then unrolls a loop with several exits, each exit brings its own copy of that handle.
//! Before Shader Model 6.6 DXIL cannot choose between handles, so the shader fails to compile. What gets
//! unrolled depends on what DXC can fold, so every loop with such an access and several exits has `[loop]`.

use xlate_ir::BinaryOp::{LogicalAnd, LogicalOr};
use xlate_ir::{AddressSpace, Arena, FunctionId, Inst, InstId, Module, Op, Operands, Run, Value};
use xlate_lower::Lowered;

use crate::dialect::Printer;

/// Whether the loop at `start` needs the attribute.
pub fn is_forbidden(p: &Printer, start: InstId) -> bool {
    let code = &p.module.code;
    let body = Run::new(start.index() + 1, code.end_of(start).index());
    has_several_exits(p, body) && code[body].iter().any(|inst| makes_handle(p, inst.op))
}

fn has_several_exits(p: &Printer, body: Run<InstId>) -> bool {
    // The end of the latest loop or `switch` in the body. Before it, a `break` leaves only that.
    let (code, mut inner_end) = (&p.module.code, None);
    let mut exits = p.statements(body).filter(|&id| match code[id].op {
        Op::Return { .. } => true,
        _ if Some(id) < inner_end => false,
        Op::Loop { .. } | Op::Switch { .. } => {
            inner_end = Some(code.end_of(id));
            false
        }
        op => matches!(op, Op::Break | Op::BreakUnless { .. } | Op::BreakIf { .. }),
    });
    // The condition of the first exit may be two branches.
    let is_logical = |inst: &Inst| {
        matches!(inst.op, Op::ShortCircuit { .. } | Op::Binary { op: LogicalAnd | LogicalOr, .. })
    };
    exits.next().is_some_and(|first| {
        code[Run::new(body.range().start, first.index())].iter().any(is_logical)
            || exits.next().is_some()
    })
}

fn makes_handle(p: &Printer, op: Op) -> bool {
    let module = p.module;
    let has_resource =
        |args: Operands| module.code[args].iter().any(|&arg| is_resource(module, arg));
    match op {
        Op::Load { pointer } | Op::Store { pointer, .. } => is_resource(module, pointer),
        Op::Intrinsic { args, .. } => has_resource(args),
        Op::Call { function, args } => {
            has_resource(args)
                || p.dialect.resource_users.get_or_init(|| users(p.lowered))[function]
        }
        _ => false,
    }
}

/// Whether each function or its callees name a resource.
fn users(lowered: &Lowered) -> Arena<FunctionId, bool> {
    let is_user = |function| {
        lowered.globals_of(function).iter().any(|&it| is_resource(&lowered.module, it.into()))
    };
    lowered.module.functions.handles().into_iter().map(is_user).collect()
}

/// Whether `value` is a texture, or points at one or into a buffer. A `cbuffer` has one handle for good.
fn is_resource(module: &Module, value: Value) -> bool {
    use AddressSpace::{Device, Handle, Storage};
    let ty = module.type_of(value);
    matches!(ty.space(), Some(Storage | Device | Handle)) || module.types.as_texture(ty).is_some()
}
