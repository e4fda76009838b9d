//! Records which globals and functions each lowered function names, and closes that over the calls.

use xlate_ir::{Arena, FunctionId, GlobalId, Run, Scratch, ScratchVec};

use crate::lowered::Mentions;

/// What each function names directly, with repeats.
pub struct Usage<'a> {
    scratch: &'a Scratch,
    mentions: ScratchVec<'a, GlobalId>,
    calls: ScratchVec<'a, FunctionId>,
    /// Where each function's mentions and calls end.
    ends: ScratchVec<'a, [u32; 2]>,
}

impl<'a> Usage<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self { scratch, mentions: scratch.vec(64), calls: scratch.vec(32), ends: scratch.vec(16) }
    }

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
    /// The lists of the first `sorted` functions are ascending. Any other list just goes on from its last callee's
    /// where it can, so that a chain of calls takes no more room than its top.
    ///
    /// The error is the function with which they take more than `most` places in all.
    pub fn close(
        &self,
        order: &[FunctionId],
        globals: usize,
        sorted: usize,
        most: usize,
    ) -> Result<Mentions, FunctionId> {
        let mut runs = Arena::filled(order.len(), Run::<GlobalId>::EMPTY);
        let mut pool = Vec::with_capacity(2 * self.mentions.len() + 4);
        // For each global, the length of the pool just after it was last added.
        let mut ends = self.scratch.filled(globals, 0_u32);
        // For each function, the latest caller that has taken it in.
        let mut callers = self.scratch.filled(order.len(), None);
        for &function in order {
            let ((mentions, calls), is_sorted) = (self.of(function), function.index() < sorted);
            let mut lists = calls.iter().map(|&callee| runs[callee].range());
            let last = if is_sorted { None } else { lists.find(|list| list.end == pool.len()) };
            let start = last.map_or(pool.len(), |list| list.start);
            let mut take = |pool: &mut Vec<_>, global: GlobalId| {
                if ends[global.index()] as usize <= start {
                    pool.push(global);
                    ends[global.index()] = pool.len() as u32;
                }
            };
            mentions.iter().for_each(|&global| take(&mut pool, global));
            for &callee in calls {
                let list = runs[callee].range();
                if list.start < start && callers[callee.index()].replace(function) != Some(function)
                {
                    for at in list {
                        let global = pool[at];
                        take(&mut pool, global);
                    }
                }
            }
            if pool.len() > most {
                return Err(function);
            }
            if is_sorted {
                pool[start..].sort_unstable();
            }
            runs[function] = Run::new(start, pool.len());
        }
        let start = pool.len();
        let taken = ends.iter().enumerate().filter(|&(_, &end)| end > 0);
        taken.for_each(|(index, _)| pool.push(GlobalId::new(index)));
        Ok(Mentions { all: Run::new(start, pool.len()), by_function: runs, pool })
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
            (Vec::with_capacity(self.ends.len()), self.scratch.filled(self.ends.len(), None));
        let mut path = self.scratch.vec(8);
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
