//! Records which globals and functions each lowered function names, and closes that over the calls.

use xlate_ir::{Arena, FunctionId, GlobalId, Module, Run};

use crate::Lowered;
use crate::uses::UseCounts;

/// What each function names directly, with repeats.
pub struct Usage {
    mentions: Vec<GlobalId>,
    calls: Vec<FunctionId>,
    /// Where each function's mentions and calls start, and where the last one's end.
    starts: Vec<(usize, usize)>,
}

impl Default for Usage {
    fn default() -> Self {
        let mut starts = Vec::with_capacity(16);
        starts.push((0, 0));
        Self { mentions: Vec::with_capacity(128), calls: Vec::with_capacity(32), starts }
    }
}

impl Usage {
    #[inline]
    pub fn mention(&mut self, global: GlobalId) {
        self.mentions.push(global);
    }

    /// Takes back the current function's mentions of the globals that are `unwanted`.
    pub fn forget(&mut self, unwanted: impl Fn(GlobalId) -> bool) {
        let start = self.starts[self.starts.len() - 1].0;
        self.mentions.extract_if(start.., |global| unwanted(*global)).for_each(drop);
    }

    pub fn call(&mut self, function: FunctionId) {
        self.calls.push(function);
    }

    pub fn end_function(&mut self) {
        self.starts.push((self.mentions.len(), self.calls.len()));
    }

    /// The finished `module` with its order and its globals, but no pipelines yet.
    pub fn summarize(&self, module: Module, uses: UseCounts) -> Lowered {
        let order = self.callee_first(module.functions.handles());
        let mut function_globals = Arena::filled(order.len(), Run::<GlobalId>::EMPTY);
        let mut pool = Vec::with_capacity(self.mentions.len());
        // The latest function that has taken in each global, and each callee.
        let mut takers = Arena::filled(module.globals.len(), None);
        let mut callers = Arena::filled(order.len(), None);
        for &function in &order {
            let (start, (mentions, calls)) = (pool.len(), self.of(function));
            let mut is_new = |global: GlobalId| takers[global].replace(function) != Some(function);
            pool.extend(mentions.iter().copied().filter(|&global| is_new(global)));
            for &callee in calls {
                if callers[callee].replace(function) != Some(function) {
                    for at in function_globals[callee].range() {
                        if is_new(pool[at]) {
                            pool.push(pool[at]);
                        }
                    }
                }
            }
            pool[start..].sort_unstable();
            function_globals[function] = Run::new(start, pool.len());
        }
        let globals = takers.iter().filter_map(|(global, taker)| taker.map(|_| global)).collect();
        let pipelines = Vec::with_capacity(module.entry_points.len());
        Lowered {
            module,
            order,
            globals,
            pipelines,
            kept: Arena::default(),
            lines: None,
            uses,
            function_globals,
            global_pool: pool,
        }
    }

    fn of(&self, function: FunctionId) -> (&[GlobalId], &[FunctionId]) {
        let (start, end) = (self.starts[function.index()], self.starts[function.index() + 1]);
        (&self.mentions[start.0..end.0], &self.calls[start.1..end.1])
    }

    fn callee_first(&self, functions: Run<FunctionId>) -> Vec<FunctionId> {
        let mut order = Vec::with_capacity(functions.len());
        let (mut seen, mut path) = (Arena::filled(functions.len(), false), Vec::new());
        for root in functions {
            let mut next = Some(root);
            loop {
                if let Some(function) = next.filter(|&it| !std::mem::replace(&mut seen[it], true)) {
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
