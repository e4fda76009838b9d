//! What a target does not say about its subgroups.

use xlate_ir::{
    AddressSpace, BinaryOp, EntryPoint, GlobalId, Intrinsic, Literal, Scalar, Type, TypeId, Value,
};
use xlate_validator::Actions;

use crate::Needs;
use crate::legalize::Legalizer;

const BALLOT: TypeId = TypeId::vector(Scalar::U32, 4);

impl Legalizer<'_> {
    /// The variable with a bit for each lane of the subgroup, if `entry` needs it to mask ballots.
    pub(super) fn lane_mask_for(&mut self, entry: &EntryPoint) -> Option<GlobalId> {
        let actions = self.info[entry.function].actions;
        if !self.needs(Needs::MASKED_BALLOT) || !actions.contains(Actions::BALLOTS) {
            return None;
        }
        if self.lane_mask.is_none() {
            let name = self.b.module.names.add("lane_mask");
            self.lane_mask = Some(self.add_global(name, BALLOT, AddressSpace::Private));
        }
        self.lane_mask
    }

    /// Sets the low `size` bits of `mask`. The size is a power of two.
    pub(super) fn fill_lane_mask(&mut self, mask: GlobalId, size: Value) {
        let (mask, b) = (self.global(mask), &mut self.b);
        let (in_word, ones) = (b.min(size, 32), b.u32(u32::MAX));
        let spare = b.sub_from(32, in_word);
        let (word, constants) = (b.shr(ones, spare), &mut b.module.constants);
        let firsts = [0, 32, 64, 96].map(|lane| constants.scalar(Literal::u32(lane)));
        let firsts = constants.composite(BALLOT, &firsts).into();
        let (has_lanes, none) = (b.compare(BinaryOp::Less, firsts, size), b.zero(BALLOT));
        let lanes = b.replace_if(has_lanes, none, word);
        b.store(mask, lanes);
    }

    /// `subgroupBallot` with zeros past the last lane, if the target does not promise them.
    pub(in crate::legalize) fn masked_ballot(&mut self, args: &[Value]) -> Option<Value> {
        let mask = self.global(self.lane_mask?);
        let (votes, mask) =
            (self.b.call_as(BALLOT, Intrinsic::SubgroupBallot, args), self.b.load(mask));
        Some(self.b.and(votes, mask))
    }

    /// Numbers the subgroups in the order that they arrive, and gives this one's number and their count.
    pub(super) fn count_subgroups(&mut self, local_index: Value) -> [Value; 2] {
        let name = self.b.module.names.add("subgroup_counter");
        let ty = self.b.module.types.intern(Type::Atomic(TypeId::U32));
        let counter = self.add_global(name, ty, AddressSpace::Workgroup);
        let (counter, zero, one) = (self.global(counter), self.b.u32(0), self.b.u32(1));
        let is_first = self.b.equal(local_index, 0);
        self.b.begin_if(is_first);
        self.builtin(Intrinsic::AtomicStore, TypeId::VOID, &[counter, zero]);
        self.b.end();
        self.b.barrier();

        let b = &mut self.b;
        let ticket = b.var("subgroup_ticket", zero);
        let is_elected = b.call_as(TypeId::BOOL, Intrinsic::SubgroupElect, &[]);
        b.begin_if(is_elected);
        let taken = b.call_as(TypeId::U32, Intrinsic::AtomicAdd, &[counter, one]);
        b.store(ticket, taken);
        b.end();
        let ticket = b.load(ticket);
        let id = b.call(Intrinsic::SubgroupBroadcastFirst, &[ticket]);
        b.barrier();
        [id, self.builtin(Intrinsic::AtomicLoad, TypeId::U32, &[counter])]
    }
}
