//! Shuffles, votes and reductions across the 32 lanes of a warp.

use xlate_ir::Intrinsic;

use super::Body;
use super::atomic::{Operation, Update};
use crate::Result;
use crate::build::{U32, Val};
use crate::softfloat::{self, Format};
use crate::translate::types::Ty;

impl<'a> Body<'a, '_> {
    /// The member mask at operand `at`, which only the `.sync` forms have.
    fn member_mask(&mut self, at: usize) -> Result<Val<'a>> {
        if self.modifiers.take("sync") { self.read(at, Ty::B32) } else { Ok(self.b.u32(u32::MAX)) }
    }

    /// The lanes of that mask that run this instruction.
    fn members(&mut self, at: usize) -> Result<Val<'a>> {
        Ok(self.member_mask(at)? & self.kernel.threads.ballot(self.active))
    }

    pub(super) fn shuffle(&mut self) -> Result<()> {
        self.ty_where(|ty| ty == Ty::B32)?;
        self.modifiers.ignore(&["sync"]);
        let ([value, selector, bounds], threads) = (self.sources(Ty::B32)?, self.kernel.threads);
        let (lane, selector, segment) =
            (threads.lane(self.b), selector & 31, bounds.field(8, 5, false));
        let limit = lane & segment | bounds & 31 & !segment;
        let (source, is_valid) = match self.modifiers.take_one_of(&["up", "down", "bfly", "idx"]) {
            Some("up") => (lane - selector, lane.at_least(limit + selector)),
            Some(mode) => {
                let source = match mode {
                    "down" => lane + selector,
                    "bfly" => lane ^ selector,
                    _ => lane & segment | selector & !segment,
                };
                (source, limit.at_least(source))
            }
            None => return Err(self.malformed("a shuffle is `.up`, `.down`, `.bfly` or `.idx`")),
        };
        self.write_pair(threads.offer(value)(is_valid.pick(source, lane)), Ty::B32, || is_valid)
    }

    pub(super) fn vote(&mut self) -> Result<()> {
        let (mode, vote) =
            (self.modifiers.take_one_of(&["all", "any", "uni", "ballot"]), self.read(1, Ty::PRED)?);
        let ty = self.ty()?;
        let mask = self.member_mask(2)?;
        let ballot = |vote| self.kernel.threads.ballot(self.active & vote) & mask;
        let result = match (mode, ty) {
            (Some("ballot"), Ty::B32) => ballot(vote),
            (Some("any"), Ty::PRED) => ballot(vote).differs(0),
            (Some("all"), Ty::PRED) => ballot(!vote).equals(0),
            (Some("uni"), Ty::PRED) => ballot(vote).equals(0) | ballot(!vote).equals(0),
            _ => {
                return Err(self.malformed(
                    "a vote is `.all`, `.any` or `.uni` of `.pred`, or `.ballot` of `.b32`",
                ));
            }
        };
        self.write(result, ty)
    }

    /// `activemask`, or with `elects` `elect`.
    pub(super) fn active_lanes(&mut self, elects: bool) -> Result<()> {
        self.modifiers.ignore(&["b32"]);
        let members = self.members(1)?;
        if !elects {
            return self.write(members, Ty::B32);
        }
        let leader = members.apply(Intrinsic::FirstTrailingBit);
        let lane = self.kernel.threads.lane(self.b);
        self.write_pair(leader, Ty::B32, || leader.equals(lane))
    }

    pub(super) fn match_lanes(&mut self) -> Result<()> {
        let (all, ty) =
            (self.modifiers.take_one_of(&["any", "all"]) == Some("all"), self.integer_ty()?);
        let (value, members, threads) = (self.read(1, ty)?, self.members(2)?, self.kernel.threads);
        let alike = |same, word| same & threads.lanes_alike(word);
        let same = value.words().into_iter().fold(members, alike);
        match all {
            true => self.write_pair(same.equals(members).pick(members, 0), Ty::B32, || {
                same.equals(members)
            }),
            false => self.write(same, Ty::B32),
        }
    }

    pub(super) fn reduce(&mut self) -> Result<()> {
        let operation = self.modifiers.take_with(Operation::from_name);
        let operation = operation.filter(|it| it.is_associative());
        let operation =
            operation.ok_or_else(|| self.malformed("a reduction needs an operation"))?;
        let is_extreme = matches!(operation, Operation::Min | Operation::Max);
        let ty = self.ty_where(|ty| {
            (ty.is_integer() && ty.bits == 32 && ty.lanes == 1) || (ty == Ty::F32 && is_extreme)
        })?;
        let (mut value, members) = (self.read(1, ty)?, self.members(2)?);
        if ty == Ty::F32 && self.modifiers.take("abs") {
            value = Format::F32.magnitude(value);
        }
        let (threads, nan_wins) = (self.kernel.threads, self.modifiers.take("NaN"));
        let key = threads.key(&format!("warp_{operation}/{ty:?}{nan_wins}"));
        let args = [("word", value), ("members", members)];
        let result = self.b.helper(key, &args, U32, move |b, args| {
            let others = args[1] & !(b.u32(1) << threads.lane(b));
            Some(threads.fold_lanes(args[0], args[0], |total, lane, other| {
                let greater = operation == Operation::Max;
                let combined = match ty.format() {
                    Some(format) => softfloat::extreme(format, greater, nan_wins, total, other),
                    None => Update::of_integers(operation, ty).apply(total, &[other], false),
                };
                (others >> lane).has(1).pick(combined, total)
            }))
        });
        self.write(result, ty)
    }
}
