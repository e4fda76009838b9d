//! Barriers without `.aligned`, which the threads of a block may meet at different instructions.
//!
//! Keeping the block in step through each instruction would then let some threads on too soon. Taking turns is always
//! right but slow, so it is kept for the kernels where that may happen.

use hashbrown::HashMap;

use super::calls::CallGraph;
use crate::ast::{Instruction, Opcode};
use crate::flow::{Callers, Graph, Meetings, Role};
use crate::program::FunctionKey;
use crate::{Program, Result};

/// The functions that lead to an unaligned barrier.
type Functions = HashMap<FunctionKey, Callers>;

/// Whether some threads of the kernel may wait at an unaligned barrier while others are bound for another.
pub(super) fn may_meet_apart(program: &Program, calls: &CallGraph) -> Result<bool> {
    let mut functions = Functions::new();
    for &key in &calls.order {
        if program.instructions(key).any(|(_, each)| meets(program, &functions, each)) {
            functions.insert(key, Callers::default());
        }
    }
    for key in calls.order.iter().rev() {
        let function = &program.functions[*key];
        let (Some(callers), Some(body)) = (functions.get(key), function.syntax.body) else {
            continue;
        };
        let mut graph = Graph::new(program, body, |each| Role {
            is_collective: meets(program, &functions, each),
            waits: false,
            may_exit: each.opcode.ends_its_thread(),
        })?;
        let meetings = Meetings::new(program, function, &mut graph, callers)?;
        if meetings.are_apart || follow_calls(program, &meetings, &mut functions) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `instruction` is an unaligned barrier, or a call that leads to one.
fn meets(program: &Program, functions: &Functions, instruction: &Instruction) -> bool {
    if let Some(call) = program.call(instruction) {
        return program.callees(&call).iter().any(|callee| functions.contains_key(callee));
    }
    instruction.opcode == Opcode::Barrier
        && !program.has_modifier(instruction, "aligned")
        && program.barrier(instruction).is_some()
}

/// Tells each callee of its calls among `meetings`. Gives whether one may take threads to different functions.
fn follow_calls(program: &Program, meetings: &Meetings<'_>, functions: &mut Functions) -> bool {
    for (instruction, meet_later) in meetings.instructions() {
        let Some(call) = program.call(instruction) else { continue };
        let callees = program.callees(&call);
        if callees.len() > 1 && meetings.varies(call.callee) {
            return true;
        }
        for callee in callees {
            let Some(callers) = functions.get_mut(&callee) else { continue };
            let passed = program.functions[callee].parameters.iter().zip(call.arguments);
            let varying = passed.filter(|&(_, &argument)| meetings.varies(argument));
            callers.varying.extend(varying.flat_map(|(parameter, _)| parameter.registers()));
            callers.meet_later |= meet_later;
        }
    }
    false
}
