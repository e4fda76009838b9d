//! Atomics and reductions.

use xlate_ir::{Intrinsic, keywords};

use super::float::Math;
use super::integer::extreme;
use super::movement::Ordering;
use super::{Body, by_lane};
use crate::Result;
use crate::build::{U64, Val, Vals};
use crate::softfloat::{self, Format, Rounding};
use crate::translate::memory::{Access, Pointer};
use crate::translate::types::{Kind, Ty};
use crate::translate::windows::Windows;

keywords! {
    /// What an atomic does.
    pub(in crate::translate) enum Operation {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        Min = "min",
        Max = "max",
        Increment = "inc",
        Decrement = "dec",
        Exchange = "exch",
        CompareAndSwap = "cas",
    }
}

impl Operation {
    pub fn is_associative(self) -> bool {
        matches!(self, Self::Add | Self::And | Self::Or | Self::Xor | Self::Min | Self::Max)
    }
}

/// An atomic change to a value in memory.
#[derive(Clone, Copy, Debug)]
pub(in crate::translate) struct Update {
    pub operation: Operation,
    pub ty: Ty,
    math: Option<Math>,
}

impl Update {
    pub fn of_integers(operation: Operation, ty: Ty) -> Self {
        Self { operation, ty, math: None }
    }

    /// The intrinsic that does it. Any other update is a loop of compare-and-swap.
    pub fn native(self) -> Option<Intrinsic> {
        Some(match self.operation {
            _ if self.ty.bits < 32 || self.math.is_some() => return None,
            Operation::Add => Intrinsic::AtomicAdd,
            Operation::And => Intrinsic::AtomicAnd,
            Operation::Or => Intrinsic::AtomicOr,
            Operation::Xor => Intrinsic::AtomicXor,
            Operation::Exchange => Intrinsic::AtomicExchange,
            Operation::Min if !self.ty.is_signed() => Intrinsic::AtomicMin,
            Operation::Max if !self.ty.is_signed() => Intrinsic::AtomicMax,
            _ => return None,
        })
    }

    /// The value that replaces `old`.
    pub fn apply<'a>(self, old: Val<'a>, operands: &[Val<'a>], in_global: bool) -> Val<'a> {
        by_lane(self.ty, [old, operands[0]], |[old, value]| match (self.operation, self.math) {
            // In global memory, and only there, PTX flushes an `f32` sum.
            (Operation::Add, Some(math)) if in_global && math.format == Format::F32 => {
                math.format.flush(math.add(math.format.flush(old), math.format.flush(value)))
            }
            (Operation::Add, Some(math)) => math.add(old, value),
            (Operation::Min | Operation::Max, Some(math)) => {
                softfloat::extreme(math.format, self.operation == Operation::Max, false, old, value)
            }
            (Operation::Add, None) => old + value,
            (Operation::Min | Operation::Max, None) => {
                extreme(self.operation == Operation::Max, self.ty.is_signed(), old, value)
            }
            (Operation::And, _) => old & value,
            (Operation::Or, _) => old | value,
            (Operation::Xor, _) => old ^ value,
            (Operation::Increment, _) => (old + 1).unless(old.at_least(value), 0),
            (Operation::Decrement, _) => (old - 1).unless(old.equals(0) | old.above(value), value),
            (Operation::Exchange, _) => value,
            (Operation::CompareAndSwap, _) => old.unless(old.equals(value), operands[1]),
        })
    }
}

impl<'a> Body<'a, '_> {
    /// `atom`, or without `has_result` `red`.
    pub(super) fn atomic(&mut self, has_result: bool) -> Result<()> {
        if self.modifiers.take("async") {
            return Err(self.refuse_bulk_copy());
        }
        let (space, ordering) = (self.space(), self.ordering());
        self.modifiers.ignore(&["noftz"]);
        let operation = self
            .modifiers
            .take_with(Operation::from_name)
            .ok_or_else(|| self.malformed("an atomic needs an operation"))?;
        let count = self.modifiers.vector_size();
        let ty = self.ty_where(|ty| {
            ty.width() >= 16 && (ty.lanes == 1 || operation != Operation::CompareAndSwap)
        })?;
        if ty.bits == 128 {
            return Err(self.refuse("there are no atomics on 128 bits there"));
        }
        let math = ty
            .format()
            .map(|_| self.format(ty))
            .transpose()?
            .map(|format| self.math(format, Rounding::Nearest));
        let first = usize::from(has_result);
        let (pointer, values) =
            (self.pointer(first, space)?, self.read_vector(first + 1, count, ty)?);
        let swap = (operation == Operation::CompareAndSwap)
            .then(|| self.read(first + 2, ty))
            .transpose()?;
        self.fence_if(ordering.releases);
        let olds = self.update_each(Update { operation, ty, math }, pointer, &values, swap)?;
        self.fence_if(ordering.acquires);
        if has_result { self.write_vector(&olds, ty) } else { Ok(()) }
    }

    /// Updates consecutive elements, each by one of `values`, and gives the old ones.
    fn update_each(
        &self,
        update: Update,
        pointer: Pointer<'a>,
        values: &[Val<'a>],
        swap: Option<Val<'a>>,
    ) -> Result<Vals<'a>> {
        let is_wide = update.ty.width() == 64;
        // An atomic in local memory is undefined, so a generic pointer here is not to that.
        let windows = if is_wide { pointer.windows - Windows::LOCAL } else { pointer.windows };
        if windows.is_empty() {
            return Err(self.refuse("local memory has no atomics"));
        }
        if is_wide && windows.contains(Windows::GLOBAL) && !self.kernel.target.wide_atomics {
            return Err(self.refuse("global memory has no such atomics on 64 bits there"));
        }
        let update_one = |(at, &value): (u32, &Val<'a>)| {
            let pointer =
                Pointer { address: pointer.address + at * update.ty.width() / 8, windows };
            let operands: Vals<'a> = [value].into_iter().chain(swap).collect();
            match is_wide && windows.contains(Windows::SHARED) {
                true => Some(self.update_pair(update, pointer, &operands)),
                false => self.update_directly(update, pointer, &operands),
            }
        };
        Ok((0..).zip(values).filter_map(update_one).collect())
    }

    /// An update that the target can do. The instruction may run in step with the block all the same.
    fn update_directly(
        &self,
        update: Update,
        pointer: Pointer<'a>,
        operands: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let access = || self.kernel.memory.access(Access::Update(update), pointer, operands);
        if self.active.known().is_some() {
            return access();
        }
        let old = self.b.variable("old", update.ty.storage());
        self.b.when(self.active, || access().into_iter().for_each(|value| old.store(value)));
        Some(old.load())
    }

    /// An update of 64 bits that may lie in shared memory. That is an array of words, so threads go one by one.
    fn update_pair(&self, update: Update, pointer: Pointer<'a>, operands: &[Val<'a>]) -> Val<'a> {
        let (memory, threads, windows) = (self.kernel.memory, self.kernel.threads, pointer.windows);
        let mut args = vec![("active", self.active), ("address", pointer.address)];
        args.extend(["value", "other"].into_iter().zip(operands.iter().copied()));
        let key = threads.key(&format!("atomic_{}_b64/{update:?}{windows:?}", update.operation));
        self.b.helper(key, &args, U64, move |b, args| {
            let (active, address, operands) = (args[0], args[1], &args[2..]);
            let (old, mut is_shared) = (b.variable("old", U64), b.bool(true));
            if !windows.is_single() {
                is_shared = memory.is_in(Windows::SHARED, address);
                b.when(active & !is_shared, || {
                    let global = Pointer { windows: Windows::GLOBAL, address };
                    let found = memory.access(Access::Update(update), global, operands);
                    found.into_iter().for_each(|value| old.store(value));
                });
            }
            let first = memory.to_window(Windows::SHARED, address) >> 2;
            threads.one_by_one(active & is_shared, first >> 1, || {
                let words = [0, 1].map(|at| b.wrap(memory.shared).at(first + at));
                let value = words[0].load().join(words[1].load());
                let new = update.apply(value, operands, false).halves();
                words.into_iter().zip(new).for_each(|(word, half)| word.store(half));
                old.store(value);
            });
            Some(old.load())
        })
    }

    /// A load of 64 bits that must not tear.
    pub(super) fn wide_atomic_load(
        &mut self,
        pointer: Pointer<'a>,
        count: usize,
        ty: Ty,
        ordering: Ordering,
    ) -> Result<()> {
        let zeros = Vals::from_elem(self.b.zero(ty.storage()), count);
        let values = self.update_each(wide(Operation::Or), pointer, &zeros, None)?;
        self.fence_if(ordering.acquires);
        self.write_vector(&values, ty)
    }

    /// A store of 64 bits that must not tear.
    pub(super) fn wide_atomic_store(&self, pointer: Pointer<'a>, values: &[Val<'a>]) -> Result<()> {
        self.update_each(wide(Operation::Exchange), pointer, values, None).map(drop)
    }
}

fn wide(operation: Operation) -> Update {
    Update::of_integers(operation, Ty::new(Kind::Unsigned, 64))
}
