//! Records which globals and functions each lowered function names, and closes that over the calls.

use smallvec::{SmallVec, smallvec};
use xlate_ir::{Arena, FunctionId, GlobalId, Run};

use crate::lowered::Mentions;

/// What each function names directly, with repeats.
#[derive(Default)]
pub struct Usage {
    mentions: SmallVec<[GlobalId; 64]>,
    calls: SmallVec<[FunctionId; 32]>,
    /// Where each function's mentions and calls end.
    ends: SmallVec<[[u32; 2]; 16]>,
}

/// For each global or function, the latest function that has taken it in.
type Takers = SmallVec<[Option<FunctionId>; 32]>;

impl Usage {
    pub fn mention(&mut self, global: GlobalId) {
        self.mentions.push(global);
    }

    pub fn current_mentions(&self) -> &[GlobalId] {
        &self.mentions[self.starts(self.ends.len())[0]..]
    }

    /// Takes back the current function's mentions of the globals that are `unwanted`.
    pub fn forget(&mut self, unwanted: impl Fn(GlobalId) -> bool) {
        let start = self.starts(self.ends.len())[0];
        let kept: Vec<_> = self.mentions.drain(start..).filter(|&id| !unwanted(id)).collect();
        self.mentions.extend(kept);
    }

    pub fn call(&mut self, function: FunctionId) {
        self.calls.push(function);
    }

    /// The callee of every call.
    pub fn calls(&self) -> &[FunctionId] {
        &self.calls
    }

    pub fn end_function(&mut self) {
        self.ends.push([self.mentions.len() as u32, self.calls.len() as u32]);
    }

    /// What each function mentions with its callees, given their `order` and the number of `globals`.
    ///
    /// The error is the function with which they come to more than `most` in all.
    pub fn close(
        &self,
        order: &[FunctionId],
        globals: usize,
        most: usize,
    ) -> Result<Mentions, FunctionId> {
        let mut function_globals = Arena::filled(order.len(), Run::<GlobalId>::EMPTY);
        let mut pool = Vec::with_capacity(2 * self.mentions.len() + 4);
        let (mut takers, mut callers) = (no_takers(globals), no_takers(order.len()));
        let (takers, callers) = (&mut takers[..], &mut callers[..]);
        for &function in order {
            let (start, (mentions, calls)) = (pool.len(), self.of(function));
            let mut take = |pool: &mut Vec<_>, global: GlobalId| {
                if takers[global.index()].replace(function) != Some(function) {
                    pool.push(global);
                }
            };
            mentions.iter().for_each(|&global| take(&mut pool, global));
            for &callee in calls {
                if callers[callee.index()].replace(function) != Some(function) {
                    for at in function_globals[callee].range() {
                        let global = pool[at];
                        take(&mut pool, global);
                    }
                }
            }
            if pool.len() > most {
                return Err(function);
            }
            pool[start..].sort_unstable();
            function_globals[function] = Run::new(start, pool.len());
        }
        let start = pool.len();
        let taken = takers.iter().enumerate().filter(|(_, taker)| taker.is_some());
        taken.for_each(|(index, _)| pool.push(GlobalId::new(index)));
        Ok(Mentions { all: Run::new(start, pool.len()), by_function: function_globals, pool })
    }

    /// Where the mentions and the calls of the function at `index` start.
    fn starts(&self, index: usize) -> [usize; 2] {
        index.checked_sub(1).map_or([0; 2], |before| self.ends[before].map(|end| end as usize))
    }

    fn of(&self, function: FunctionId) -> (&[GlobalId], &[FunctionId]) {
        let (start, end) = (self.starts(function.index()), self.starts(function.index() + 1));
        (&self.mentions[start[0]..end[0]], &self.calls[start[1]..end[1]])
    }

    /// Every function, each after its callees.
    pub fn callee_first(&self) -> Vec<FunctionId> {
        let (mut order, mut seen) =
            (Vec::with_capacity(self.ends.len()), no_takers(self.ends.len()));
        let mut path = SmallVec::<[_; 8]>::new();
        for root in Run::new(0, self.ends.len()) {
            let mut next: Option<FunctionId> = Some(root);
            loop {
                if let Some(function) = next.filter(|it| seen[it.index()].replace(root).is_none()) {
                    path.push((function, self.of(function).1.iter()));
                }
                let Some((function, callees)) = path.last_mut() else { break };
                next = callees.next().copied();
                if next.is_none() {
                    order.push(*function);
                    path.pop();
                }
            }
        }
        order
    }
}

fn no_takers(count: usize) -> Takers {
    smallvec![None; count]
}
