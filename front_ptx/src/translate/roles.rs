//! What control flow must know of each instruction of one kernel: whether it needs the whole block, waits for
//! other threads, or may end its own.

use hashbrown::HashMap;

use super::calls::CallGraph;
use super::modifiers::space_named;
use super::types::Ty;
use super::unaligned::may_meet_apart;
use super::windows::Windows;
use crate::ast::{ExpressionId, Instruction, Opcode, StateSpace};
use crate::flow::Role;
use crate::program::FunctionKey;
use crate::{Program, Result};

/// What a kernel's threads may have to wait for while others run elsewhere in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waits {
    Nothing,
    /// Barriers, which hold whole warps.
    Barriers,
    /// An `mbarrier` too. That holds single lanes, so the rest of their warp must wait for them in turn.
    Lanes,
}

pub(super) struct Roles {
    of_functions: HashMap<FunctionKey, Role>,
    pub emulates_warps: bool,
    waits: Waits,
    opened: Windows,
}

/// The operands of a barrier of the block, or of some of its warps.
pub(super) struct Barrier {
    /// The cluster's barrier has none.
    pub id: Option<ExpressionId>,
    pub threads: Option<ExpressionId>,
    pub vote: Option<ExpressionId>,
    pub only_arrives: bool,
}

impl Roles {
    pub fn new(
        program: &Program,
        calls: &CallGraph,
        block: Option<[u32; 3]>,
        opened: Windows,
        emulates_warps: bool,
    ) -> Result<Self> {
        let all = block.map(|size| u64::from(size.iter().product::<u32>().next_multiple_of(32)));
        let is_partial = |threads| all.is_none() || program.integer(threads) != all;
        let waits = calls.instructions(program).map(|each| match program.barrier(each) {
            Some(it) if it.only_arrives || it.threads.is_some_and(is_partial) => Waits::Barriers,
            _ if program.polls(each) => Waits::Lanes,
            _ => Waits::Nothing,
        });
        let waits = match waits.max().unwrap_or(Waits::Nothing) {
            Waits::Nothing if may_meet_apart(program, calls)? => Waits::Barriers,
            waits => waits,
        };
        let emulates_warps = emulates_warps || waits > Waits::Nothing;
        let mut roles = Self { of_functions: HashMap::new(), emulates_warps, waits, opened };
        for &function in &calls.order {
            let each = program.instructions(function).map(|(_, each)| roles.of(program, each));
            let role = each.fold(Role::default(), either);
            roles.of_functions.insert(function, role);
        }
        Ok(roles)
    }

    /// The only function without a body that a kernel can reach is the one that traps.
    pub fn of_function(&self, function: FunctionKey) -> Role {
        let traps = Role { may_exit: true, ..Role::default() };
        self.of_functions.get(&function).copied().unwrap_or(traps)
    }

    pub fn of(&self, program: &Program, instruction: &Instruction) -> Role {
        if let Some(call) = program.call(instruction) {
            let callees = program.callees(&call).into_iter();
            return callees.map(|callee| self.of_function(callee)).fold(Role::default(), either);
        }
        let has = |word| program.has_modifier(instruction, word);
        let (is_collective, waits) = match instruction.opcode {
            _ if program.spans_a_warp(instruction) => {
                (self.emulates_warps, self.waits == Waits::Lanes && has("sync"))
            }
            _ if program.barrier(instruction).is_some() => {
                (self.waits == Waits::Nothing, self.waits > Waits::Nothing)
            }
            Opcode::Mbarrier => (has("arrive") || has("arrive_drop"), program.polls(instruction)),
            Opcode::Cp => (has("noinc"), false),
            _ => (self.may_update_shared_pair(program, instruction), false),
        };
        let may_exit = instruction.opcode.ends_its_thread();
        Role { is_collective, waits, may_exit }
    }

    /// Whether `instruction` is atomic on 64 bits that may lie in shared memory.
    fn may_update_shared_pair(&self, program: &Program, instruction: &Instruction) -> bool {
        let any = |test: fn(&str) -> bool| program.modifiers(instruction).any(test);
        let is_atomic = match instruction.opcode {
            Opcode::Atom | Opcode::Red => true,
            Opcode::Ld | Opcode::Ldu | Opcode::St => {
                any(|word| matches!(word, "relaxed" | "acquire" | "release" | "acq_rel"))
            }
            _ => false,
        };
        let may_be_shared = || match program.modifiers(instruction).find_map(space_named) {
            Some(space) => space == StateSpace::Shared,
            None => {
                self.opened.contains(Windows::SHARED)
                    || program.names_variable_in(instruction, StateSpace::Shared)
            }
        };
        is_atomic
            && any(|word| Ty::parse(word).is_some_and(|ty| ty.width() == 64))
            && may_be_shared()
    }
}

impl Program {
    /// Whether the lanes of a warp work together on `instruction`.
    pub(super) fn spans_a_warp(&self, instruction: &Instruction) -> bool {
        use Opcode::*;
        match instruction.opcode {
            Activemask | Elect | Ldmatrix | Match | Mma | Movmatrix | Redux | Shfl | Stmatrix
            | Vote | Wmma => true,
            Bar | Barrier => self.has_modifier(instruction, "warp"),
            _ => false,
        }
    }

    /// A cluster is one block, whose threads meet where they wait, so arriving at its barrier does nothing.
    pub(super) fn barrier(&self, instruction: &Instruction) -> Option<Barrier> {
        let has = |word| self.has_modifier(instruction, word);
        let is_barrier = matches!(instruction.opcode, Opcode::Bar | Opcode::Barrier);
        if !is_barrier || has("warp") || (has("cluster") && has("arrive")) {
            return None;
        }
        let (operands, vote) = match self.list(instruction.operands) {
            [_, between @ .., vote] if has("red") => (between, Some(*vote)),
            operands => (operands, None),
        };
        let [id, threads] = [0, 1].map(|at| operands.get(at).copied());
        Some(Barrier { id, threads, vote, only_arrives: has("arrive") })
    }

    /// Whether `instruction` asks if the phase of an `mbarrier` is over.
    fn polls(&self, instruction: &Instruction) -> bool {
        instruction.opcode == Opcode::Mbarrier
            && self.modifiers(instruction).any(|word| matches!(word, "test_wait" | "try_wait"))
    }
}

fn either(first: Role, second: Role) -> Role {
    Role {
        is_collective: first.is_collective || second.is_collective,
        waits: first.waits || second.waits,
        may_exit: first.may_exit || second.may_exit,
    }
}
