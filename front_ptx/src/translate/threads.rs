//! A thread's place in its launch, and the ways that threads exchange values.

use xlate_ir::{AddressSpace, Builtin, GlobalId, Intrinsic, Scalar, TypeId};

use crate::build::{BOOL, Builder, U32, Val};

/// How many threads can have something to themselves at once.
const CLAIMS: u32 = 32;

/// The built-in values that special registers are made from, and the names of their copies.
const BUILTINS: [(Builtin, &str); 5] = [
    (Builtin::LocalInvocationId, "tid"),
    (Builtin::WorkgroupSize, "ntid"),
    (Builtin::WorkgroupId, "ctaid"),
    (Builtin::NumWorkgroups, "nctaid"),
    (Builtin::LocalInvocationIndex, "thread_index"),
];

/// The globals behind one kernel's special registers and exchanges. Those that nothing uses are never written.
#[derive(Clone, Copy)]
pub(super) struct Threads {
    /// A private copy of each of [`BUILTINS`], so that any function can read it.
    pub builtins: [(Builtin, GlobalId); BUILTINS.len()],
    /// A word for each thread, if warps are emulated.
    lanes: Option<GlobalId>,
    /// A word for each warp.
    tallies: GlobalId,
    /// Which thread has each of [`CLAIMS`] classes of address to itself.
    claims: GlobalId,
}

impl Threads {
    pub fn new(b: &Builder, count: u32, emulates_warps: bool) -> Self {
        let builtin = |(builtin, name)| {
            let size = if builtin == Builtin::LocalInvocationIndex { 1 } else { 3 };
            (builtin, b.global(name, TypeId::vector(Scalar::U32, size), AddressSpace::Private))
        };
        let words = |name, count| {
            let ty = b.module().types.array(U32, count);
            b.global(name, ty, AddressSpace::Workgroup)
        };
        let lanes = emulates_warps.then(|| words("lanes", count.next_multiple_of(32)));
        Self {
            builtins: BUILTINS.map(builtin),
            lanes,
            tallies: words("tallies", count.div_ceil(32)),
            claims: words("claims", CLAIMS),
        }
    }

    /// What tells this kernel's helper functions from another's.
    pub fn key(self, name: &str) -> String {
        format!("{name}/{}", self.tallies.index())
    }

    /// A pointer to the copy of one of [`BUILTINS`].
    pub fn builtin(self, b: &Builder, wanted: Builtin) -> Val<'_> {
        let found = self.builtins.into_iter().find(|&(builtin, _)| builtin == wanted);
        b.wrap(found.expect("each that is used has a copy").1)
    }

    pub fn index(self, b: &Builder) -> Val<'_> {
        self.builtin(b, Builtin::LocalInvocationIndex).load()
    }

    pub fn lane(self, b: &Builder) -> Val<'_> {
        self.index(b) & 31
    }

    /// Waits for the other lanes of the warp, and sees what they wrote.
    pub fn sync_warp(self, b: &Builder) {
        let barrier = self.lanes.map_or(Intrinsic::SubgroupBarrier, |_| Intrinsic::FullBarrier);
        b.intrinsic(barrier, &[]);
    }

    /// Offers `word` to the warp. Until the next offer, the result reads it from any lane below 32.
    pub fn offer<'a>(self, word: Val<'a>) -> impl Fn(Val<'a>) -> Val<'a> {
        let b = word.b;
        let slots = self.lanes.map(|lanes| {
            let index = self.index(b);
            b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
            b.wrap(lanes).at(index).store(word);
            b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
            (b.wrap(lanes), index & !31)
        });
        move |lane| match slots {
            Some((lanes, first)) => lanes.at(first + lane).load(),
            None => b.intrinsic(Intrinsic::SubgroupShuffle, &[word, lane]),
        }
    }

    /// Folds the `word` of each lane, with its number, into `start`.
    pub fn fold_lanes<'a>(
        self,
        word: Val<'a>,
        start: Val<'a>,
        step: impl FnOnce(Val<'a>, Val<'a>, Val<'a>) -> Val<'a>,
    ) -> Val<'a> {
        let (total, read) = (word.b.variable_of("total", start), self.offer(word));
        word.b.count(32, |lane| total.store(step(total.load(), lane, read(lane))));
        total.load()
    }

    /// The lanes of the warp that have the same `word`, and perhaps some that are not there.
    pub fn lanes_alike(self, word: Val<'_>) -> Val<'_> {
        word.b.helper(self.key("lanes_alike"), &[("word", word)], U32, move |b, args| {
            Some(self.fold_lanes(args[0], b.u32(0), |mask, lane, other| {
                mask | other.equals(args[0]).convert(U32) << lane
            }))
        })
    }

    /// Runs `work` in each thread that `wants` to, but never at once in two with the same `class`. The whole block
    /// must come here. A lock would be quicker, and may hang where lanes run in step.
    pub fn one_by_one<'a>(self, wants: Val<'a>, class: Val<'a>, work: impl FnOnce()) {
        let b = wants.b;
        let (pending, index) = (b.variable_of("pending", wants), self.index(b));
        b.repeat_until(|| {
            let claim = b.wrap(self.claims).at(class & (CLAIMS - 1));
            b.when(pending.load(), || {
                _ = b.intrinsic(Intrinsic::AtomicStore, &[b.as_atomic(claim), index])
            });
            b.intrinsic(Intrinsic::FullBarrier, &[]);
            b.when(pending.load() & claim.load().equals(index), || {
                work();
                pending.store(b.bool(false));
            });
            self.count(pending.load()).equals(0)
        });
    }

    /// The lanes of the warp for which `vote` holds.
    pub fn ballot(self, vote: Val<'_>) -> Val<'_> {
        let b = vote.b;
        match self.lanes {
            Some(_) => self.tally(self.index(b) >> 5, vote.convert(U32) << self.lane(b)),
            None => vote.apply(Intrinsic::SubgroupBallot).part(0),
        }
    }

    /// The number of threads in the block for which `vote` holds.
    pub fn count(self, vote: Val<'_>) -> Val<'_> {
        debug_assert_eq!(vote.ty, BOOL);
        self.tally(vote.b.u32(0), vote.convert(U32))
    }

    /// The sum of `amount` over the threads that name the same `slot`.
    fn tally<'a>(self, slot: Val<'a>, amount: Val<'a>) -> Val<'a> {
        let name = self.key("tally");
        let args = [("slot", slot), ("amount", amount)];
        slot.b.helper(name, &args, U32, move |b, args| {
            let (total, amount) = (b.wrap(self.tallies).at(args[0]), args[1]);
            b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
            b.when(self.index(b).equals(args[0] << 5), || total.store(b.u32(0)));
            b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
            b.when(amount.differs(0), || {
                _ = b.intrinsic(Intrinsic::AtomicAdd, &[b.as_atomic(total), amount])
            });
            b.intrinsic(Intrinsic::WorkgroupBarrier, &[]);
            Some(total.load())
        })
    }
}
