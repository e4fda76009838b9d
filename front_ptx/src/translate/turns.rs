//! Waits that a barrier of the whole block cannot stand for: barriers of some warps, `bar.arrive`, `mbarrier`, and
//! barriers that threads meet at different instructions.
//!
//! No target promises that one thread runs while another spins. So a thread that must wait notes what for, and goes to
//! the one block where all threads meet. There they work out together whose wait is over.

use xlate_ir::{AddressSpace, Intrinsic};

use super::function::Body;
use super::roles::Barrier;
use super::threads::Threads;
use super::types::Ty;
use crate::Result;
use crate::ast::{Instruction, Opcode, StatementId};
use crate::build::{BOOL, Builder, U32, Val};

/// The number of the cluster's barrier, after the 16 of a block.
const CLUSTER_BARRIER: u32 = 16;
/// The meeting of every `bar.warp.sync`. Those of other warp instructions follow it.
const WARP_MEETING: u32 = CLUSTER_BARRIER + 1;
/// A barrier counts the warps that have arrived above this many bits, and their threads' votes below.
const VOTE_BITS: u32 = 16;

/// Pointers to what a thread knows of its wait.
#[derive(Clone, Copy)]
pub(super) struct Turns<'a> {
    threads: Threads,
    /// A count for each barrier, in workgroup memory.
    barriers: Val<'a>,
    number: Val<'a>,
    is_over: Val<'a>,
    /// What the lanes that wait for each other have in common: for a barrier, its number.
    meeting: Val<'a>,
    /// The lanes of its warp that the thread waits for.
    members: Val<'a>,
    /// The warps that complete its barrier, or zero for all.
    warps: Val<'a>,
    only_arrives: Val<'a>,
    has_arrived: Val<'a>,
    vote: Val<'a>,
    /// The votes at the barrier that it has just passed.
    votes: Val<'a>,
}

impl<'a> Turns<'a> {
    pub fn new(b: &'a Builder, threads: Threads) -> Self {
        let counts = b.module().types.array(U32, WARP_MEETING);
        let barriers = b.wrap(b.global("barriers", counts, AddressSpace::Workgroup));
        b.when(threads.index(b).equals(0), || {
            b.count(WARP_MEETING, |id| barriers.at(id).store(b.u32(0)))
        });
        let [number, members, warps, votes] =
            ["wait", "members", "warps", "votes"].map(|name| b.variable(name, U32));
        let [is_over, only_arrives, has_arrived, vote] =
            ["is_over", "only_arrives", "has_arrived", "vote"].map(|name| b.variable(name, BOOL));
        let meeting = b.variable_of("meeting", b.u32(WARP_MEETING));
        Self {
            threads,
            barriers,
            number,
            is_over,
            meeting,
            members,
            warps,
            only_arrives,
            has_arrived,
            vote,
            votes,
        }
    }

    /// Finds whose wait is over. Every thread runs this, and those that have ended are not `alive`.
    pub fn take(self, alive: Val<'a>) {
        let (b, threads, meeting) = (alive.b, self.threads, self.meeting.load());
        let living = threads.ballot(alive);
        let has_met = (self.members.load() & living & !threads.lanes_alike(meeting)).equals(0);
        let leads = living.apply(Intrinsic::FirstTrailingBit).equals(threads.lane(b));
        let (all_warps, at_barrier) = (threads.count(leads), meeting.below(WARP_MEETING));

        let count = self.barriers.at(meeting.min(CLUSTER_BARRIER));
        b.when(alive & at_barrier & has_met & !self.has_arrived.load(), || {
            let share = leads.convert(U32) << VOTE_BITS | self.vote.load().convert(U32);
            b.intrinsic(Intrinsic::AtomicAdd, &[b.as_atomic(count), share]);
            self.has_arrived.store(b.bool(true));
        });
        b.intrinsic(Intrinsic::FullBarrier, &[]);
        self.votes.store(count.load());
        b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);

        let (warps, has_arrived) = (self.warps.load(), self.has_arrived.load());
        let is_full =
            (self.votes.load() >> VOTE_BITS).at_least(warps.equals(0).pick(all_warps, warps));
        b.when(has_arrived & is_full, || {
            _ = b.intrinsic(Intrinsic::AtomicStore, &[b.as_atomic(count), b.u32(0)])
        });
        let passes = has_arrived & (is_full | self.only_arrives.load());
        self.has_arrived.store(has_arrived & !passes);
        self.is_over.store(passes | !at_barrier & has_met);
    }

    /// Whether the thread now goes on from the wait of this `number`.
    pub fn resumes(self, number: u32) -> Val<'a> {
        self.is_over.load() & self.number.load().equals(number)
    }

    /// How many threads voted at the barrier that this one has just passed.
    pub fn votes(self) -> Val<'a> {
        self.votes.load().extend(VOTE_BITS, false)
    }
}

impl<'a> Body<'a, '_> {
    pub fn turns(&self) -> Turns<'a> {
        self.turns.expect("a function with a wait takes turns")
    }

    /// Notes what the instruction at `statement` waits for.
    pub fn wait(&mut self, statement: StatementId, number: u32) -> Result<()> {
        let (program, b, turns) = (self.program, self.b, self.turns());
        let instruction = self.begin(statement).expect("only an instruction waits");
        if !self.function.syntax.is_kernel {
            let reason = "with `mbarrier`, barriers for some warps, or a `barrier` without `.aligned` that threads \
                may reach apart, only the kernel itself can wait";
            return Err(program.with_origin(self.refuse(reason), statement));
        }
        let (meeting, members) = match program.barrier(instruction) {
            Some(barrier) => (self.join_barrier(&barrier)?, b.u32(u32::MAX)),
            None => {
                let is_own = !matches!(instruction.opcode, Opcode::Bar | Opcode::Barrier);
                (b.u32(WARP_MEETING + u32::from(is_own) * number), self.awaited_lanes(instruction)?)
            }
        };
        turns.number.store(b.u32(number));
        turns.meeting.store(meeting);
        turns.members.store(members);
        Ok(())
    }

    /// Gives the barrier's number.
    fn join_barrier(&mut self, barrier: &Barrier) -> Result<Val<'a>> {
        let (b, turns) = (self.b, self.turns());
        let threads = barrier.threads.map_or(Ok(b.u32(0)), |it| self.value(it, Ty::B32))?;
        turns.warps.store(threads >> 5);
        turns.only_arrives.store(b.bool(barrier.only_arrives));
        turns.vote.store(self.counted_vote(barrier)?);
        barrier.id.map_or(Ok(b.u32(CLUSTER_BARRIER)), |id| Ok(self.value(id, Ty::B32)? & 15))
    }

    fn awaited_lanes(&mut self, instruction: &Instruction) -> Result<Val<'a>> {
        use Opcode::*;
        match instruction.opcode {
            Mbarrier => Ok(self.b.u32(0)),
            Ldmatrix | Mma | Movmatrix | Stmatrix | Wmma => Ok(self.b.u32(u32::MAX)),
            _ => self.read(self.operands.len().saturating_sub(1), Ty::B32),
        }
    }
}
