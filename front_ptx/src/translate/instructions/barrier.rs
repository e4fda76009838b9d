//! Barriers and fences.
//!
//! An `mbarrier` is two words: its phase in the top bit with the arrivals that are still to come, and the arrivals
//! that each phase expects. They change only between barriers of the block, which orders all other memory too.

use xlate_ir::Intrinsic;

use super::Body;
use crate::Result;
use crate::build::{U32, U64, Val};
use crate::translate::roles::Barrier;
use crate::translate::types::{Kind, Ty};

const PHASE: u32 = 1 << 31;
const STATE: Ty = Ty::new(Kind::Unsigned, 64);

impl<'a> Body<'a, '_> {
    pub(super) fn barrier(&mut self) -> Result<()> {
        let (program, threads) = (self.program, self.kernel.threads);
        self.modifiers.ignore(&["cta", "sync", "arrive", "aligned"]);
        if self.modifiers.take("warp") {
            threads.sync_warp(self.b);
            return Ok(());
        }
        if self.modifiers.take("cluster") {
            self.modifiers.ignore(&["wait", "acquire", "release", "relaxed"]);
            self.need_lone_block()?;
        }
        let barrier = program.instruction(self.statement).and_then(|it| program.barrier(it));
        let Some(barrier) = barrier else { return Ok(()) };
        if self.turns.is_none() {
            self.b.intrinsic(Intrinsic::FullBarrier, &[]);
        }
        if !self.modifiers.take("red") {
            return Ok(());
        }
        let count = match self.turns {
            Some(turns) => turns.votes(),
            None => threads.count(self.active & self.counted_vote(&barrier)?),
        };
        match (self.modifiers.take_one_of(&["popc", "and", "or"]), self.ty()?) {
            (Some("popc"), Ty::B32) => self.write(count, Ty::B32),
            (Some("and"), Ty::PRED) => self.write(count.equals(0), Ty::PRED),
            (Some("or"), Ty::PRED) => self.write(count.differs(0), Ty::PRED),
            _ => {
                Err(self
                    .malformed("a barrier takes `.popc` of `.u32`, or `.and` or `.or` of `.pred`"))
            }
        }
    }

    /// Whether this thread counts in the reduction of `barrier`. For `.and`, those count that vote against.
    pub(in crate::translate) fn counted_vote(&mut self, barrier: &Barrier) -> Result<Val<'a>> {
        let Some(vote) = barrier.vote else { return Ok(self.b.bool(false)) };
        let vote = self.value(vote, Ty::PRED)?;
        Ok(if self.modifiers.has("and") { !vote } else { vote })
    }

    /// No target has proxies or narrower scopes, so every fence is the strongest that there is.
    pub(super) fn fence(&mut self) -> Result<()> {
        _ = self.ordering();
        self.modifiers.ignore(&["sc", "gl", "proxy", "alias", "async", "global", "mbarrier_init"]);
        while self.modifiers.take_with(|word| word.contains("::").then_some(())).is_some() {}
        self.fence_if(true);
        Ok(())
    }

    pub(super) fn memory_barrier(&mut self) -> Result<()> {
        _ = self.ordering();
        self.modifiers.ignore(&["b64", "noComplete"]);
        if self.modifiers.take_one_of(&["expect_tx", "complete_tx"]).is_some() {
            return Err(self.refuse_bulk_copy());
        }
        const ACTIONS: &[&str] =
            &["init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"];
        match self.modifiers.take_one_of(ACTIONS) {
            Some("init") => {
                let (pointer, count) = (self.shared_pointer(0)?, self.read(1, Ty::B32)?);
                self.store_words(pointer, 8, false, &[count, count]);
                Ok(())
            }
            Some("inval") => self.shared_pointer(0).map(drop),
            Some(action @ ("arrive" | "arrive_drop")) => {
                let count = self.read_or(2, 1)?;
                let state = self.arrive(1, count, action == "arrive_drop")?;
                self.write(state.convert(U64), STATE)
            }
            Some("pending_count") => {
                let state = self.read(1, STATE)?;
                self.write(state.convert(U32) & !PHASE, Ty::B32)
            }
            Some(_) => self.test_phase(),
            None => Err(self.malformed("this instruction needs an action")),
        }
    }

    /// Makes `count` arrivals at the `mbarrier` of operand `at`, and gives its first word before them.
    pub(super) fn arrive(&mut self, at: usize, count: Val<'a>, drops: bool) -> Result<Val<'a>> {
        let (b, address) = (self.b, self.shared_pointer(at)?.address);
        let word = |at: u32| b.wrap(self.kernel.memory.shared).at((address >> 2) + at);
        let take = |at| b.intrinsic(Intrinsic::AtomicSub, &[b.as_atomic(word(at)), count]);
        let state = b.variable("state", U32);
        b.intrinsic(Intrinsic::FullBarrier, &[]);
        b.when(self.active, || {
            state.store(take(0));
            b.when(b.bool(drops), || _ = take(1));
        });
        b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
        b.when(self.active & (state.load() & !PHASE).equals(count), || {
            word(0).store(!state.load() & PHASE | word(1).load())
        });
        b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
        Ok(state.load())
    }

    fn test_phase(&mut self) -> Result<()> {
        let pointer = self.shared_pointer(1)?;
        let awaited = match self.modifiers.take("parity") {
            true => self.read(2, Ty::B32)? << 31,
            false => self.read(2, STATE)?.convert(U32),
        };
        self.write((self.load_words(pointer, 4, false)[0] ^ awaited).has(PHASE), Ty::PRED)
    }
}
