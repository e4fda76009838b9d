//! The loops that DXC must not unroll.
//!
//! Each access to a buffer or a texture makes a handle, and DXC lets the code after a loop reuse one from
//! inside it. If it then unrolls a loop with several exits, each exit brings its own copy of that handle.
//! Before Shader Model 6.6 DXIL cannot choose between handles, so the shader fails to compile. What gets
//! unrolled depends on what DXC can fold, so every loop with such an access and several exits has `[loop]`.

use xlate_ir::BinaryOp::{LogicalAnd, LogicalOr};
use xlate_ir::{AddressSpace, Code, Inst, InstId, Module, Op, Operands, Run, Value};
use xlate_lower::Lowered;

/// Whether the loop at `start` needs the attribute.
pub fn is_forbidden(lowered: &Lowered, start: InstId) -> bool {
    let code = &lowered.module.code;
    let body = Run::new(start.index() + 1, code.end_of(start).index());
    // Most loops have only their test, which a count without branches finds out.
    let may_exit = |inst: &&Inst| {
        inst.op.is_jump()
            | matches!(
                inst.op,
                Op::BreakUnless { .. } | Op::BreakIf { .. } | Op::ShortCircuit { .. }
            )
            | matches!(inst.op, Op::Binary { op: LogicalAnd | LogicalOr, .. })
    };
    code[body].iter().filter(may_exit).count() > 1
        && has_several_exits(code, body)
        && code[body].iter().any(|inst| makes_handle(lowered, inst.op))
}

#[inline(never)]
fn has_several_exits(code: &Code, body: Run<InstId>) -> bool {
    // The end of the latest loop or `switch` in the body. Before it, a `break` leaves only that.
    let mut inner_end = None;
    let mut exits = 0;
    body.into_iter().any(|id| {
        match code[id].op {
            Op::Return { .. } => exits += 1,
            // The condition of the first exit may be two branches.
            Op::ShortCircuit { .. } | Op::Binary { op: LogicalAnd | LogicalOr, .. } => {
                exits = exits.max(1);
            }
            _ if Some(id) < inner_end => {}
            Op::Loop { .. } | Op::Switch { .. } => inner_end = Some(code.end_of(id)),
            Op::Break | Op::BreakUnless { .. } | Op::BreakIf { .. } => exits += 1,
            _ => {}
        }
        exits > 1
    })
}

fn makes_handle(lowered: &Lowered, op: Op) -> bool {
    let module = &lowered.module;
    let has_resource =
        |args: Operands| module.code[args].iter().any(|&arg| is_resource(module, arg));
    match op {
        Op::Load { pointer } | Op::Store { pointer, .. } => is_resource(module, pointer),
        Op::Intrinsic { args, .. } => has_resource(args),
        Op::Call { function, args } => {
            let globals = lowered.globals_of(function);
            has_resource(args) || globals.iter().any(|&global| is_resource(module, global.into()))
        }
        _ => false,
    }
}

/// Whether `value` is a texture, or points at one or into a buffer. A `cbuffer` has one handle for good.
fn is_resource(module: &Module, value: Value) -> bool {
    use AddressSpace::{Device, Handle, Storage};
    let ty = module.type_of(value);
    matches!(ty.space(), Some(Storage | Device | Handle)) || module.types.as_texture(ty).is_some()
}
