//! What validation learns about each function. Later stages read this and never work it out again.

use std::ops::Index;

use bitflags::bitflags;
use xlate_ir::{Arena, FunctionId, GlobalId, InstId, Stages, Value, set_bits};

bitflags! {
    /// What a function does, itself or through its callees, with a global or a parameter.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        /// Names it: WGSL's "statically accessed". A global with any use has this one.
        const MENTION = 1;
        /// Loads from it, samples it or samples with it.
        const READ = 1 << 1;
        /// Stores to it.
        const WRITE = 1 << 2;
        /// Reads or writes it atomically.
        const ATOMIC = 1 << 3;
        /// Needs its size: the length of an array or a buffer, or the extent of a texture.
        const QUERY = 1 << 4;
    }
}

bitflags! {
    /// What a function may do, itself or through its callees, that involves other invocations.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Actions: u8 {
        /// Discards.
        const DISCARDS = 1;
        /// Takes a derivative, as sampling without a level does.
        const DERIVATIVES = 1 << 1;
        /// Exchanges values within a subgroup or a quad.
        const SUBGROUPS = 1 << 2;
        /// Does that by `subgroupBallot`.
        const BALLOTS = 1 << 3;
    }
}

bitflags! {
    /// What a function needs of a device, itself or through its callees.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        /// `f16`, in a value or anywhere in a variable's type.
        const F16 = 1;
        /// Subgroup or quad operations, or a built-in input about subgroups.
        const SUBGROUPS = 1 << 1;
        /// Pointers into device memory.
        const DEVICE_ADDRESSES = 1 << 2;
    }
}

/// The facts about one function that fit in a few bits. [`ModuleInfo`] has the lists.
#[derive(Clone, Copy, Debug)]
pub struct FunctionInfo {
    /// The stages that its operations and its globals allow.
    pub stages: Stages,
    /// What it may do besides giving a result.
    pub actions: Actions,
    /// What it needs of a device.
    pub features: Features,
    /// Whether it or a callee reads a texture with a sampler.
    pub samples: bool,
    pub(crate) is_called: bool,
    /// Whether it or a callee calls a built-in whose uniformity requirement is switched on.
    pub(crate) needs_uniformity: bool,
    pub(crate) globals: Slice,
    pub(crate) params: Slice,
    pub(crate) callees: Slice,
    pub(crate) sites: Slice,
    pub(crate) samplings: Slice,
}

impl FunctionInfo {
    pub(crate) const EMPTY: Self = Self {
        stages: Stages::all(),
        actions: Actions::empty(),
        features: Features::empty(),
        samples: false,
        is_called: false,
        needs_uniformity: false,
        globals: Slice::EMPTY,
        params: Slice::EMPTY,
        callees: Slice::EMPTY,
        sites: Slice::EMPTY,
        samplings: Slice::EMPTY,
    };
}

/// One function's share of a pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slice {
    start: u32,
    end: u32,
}

impl Slice {
    pub const EMPTY: Self = Self { start: 0, end: 0 };

    /// What `pool` has gained since its length was `start`.
    #[inline]
    pub fn since<T>(start: usize, pool: &[T]) -> Self {
        Self { start: start as u32, end: pool.len() as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The uses of consecutive globals. A function keeps only the pages that it touches, so the usual
/// shader merges a callee with one vector operation, and one with thousands of globals stays sparse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    pub number: u32,
    /// A bit for each global that has a use.
    pub used: u32,
    pub uses: [Uses; Self::LEN],
}

impl Page {
    pub const LEN: usize = 32;
}

/// A call that a rule is about: of a function, of a built-in that has a uniformity requirement, or of
/// one that views a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub call: InstId,
    /// Whether it is inside a construct or after a `return`, so that not all who enter may reach it.
    pub is_conditional: bool,
}

/// A texture and the sampler that it is read with; each is a global or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    pub texture: Value,
    pub sampler: Value,
}

impl Sampling {
    /// Whether it involves a parameter, so that each caller must restate it.
    pub fn is_open(self) -> bool {
        self.texture.as_global().is_none() || self.sampler.as_global().is_none()
    }
}

/// What every function of a module uses and does. Index it by [`FunctionId`] for a [`FunctionInfo`].
#[derive(Clone, Debug, Default)]
pub struct ModuleInfo {
    pub(crate) functions: Arena<FunctionId, FunctionInfo>,
    pub(crate) order: Vec<FunctionId>,
    pub(crate) roots: Arena<InstId, Option<Value>>,
    pub(crate) pages: Vec<Page>,
    /// The pages of all entry points together.
    pub(crate) entry_pages: Slice,
    pub(crate) params: Vec<Uses>,
    pub(crate) callees: Vec<FunctionId>,
    pub(crate) sites: Vec<Site>,
    pub(crate) samplings: Vec<Sampling>,
}

impl ModuleInfo {
    /// The globals that `function` or its callees mention, ascending, with what is done to each.
    pub fn globals(&self, function: FunctionId) -> impl Iterator<Item = (GlobalId, Uses)> {
        self.globals_in(self[function].globals)
    }

    /// The same for all entry points together.
    pub fn entry_globals(&self) -> impl Iterator<Item = (GlobalId, Uses)> {
        self.globals_in(self.entry_pages)
    }

    fn globals_in(&self, pages: Slice) -> impl Iterator<Item = (GlobalId, Uses)> {
        self.pages[pages.range()].iter().flat_map(|page| {
            let first = page.number as usize * Page::LEN;
            set_bits(page.used).map(move |at| (GlobalId::new(first + at), page.uses[at]))
        })
    }

    /// What `function` or its callees do to `global`, by name or through parameters.
    #[inline]
    pub fn uses(&self, function: FunctionId, global: GlobalId) -> Uses {
        let (pages, number) = (self.pages(function), (global.index() / Page::LEN) as u32);
        let found = pages.binary_search_by_key(&number, |page| page.number);
        found.map_or(Uses::empty(), |at| pages[at].uses[global.index() % Page::LEN])
    }

    /// What is done through each parameter. Only pointers, textures and samplers have any.
    #[inline]
    pub fn params(&self, function: FunctionId) -> &[Uses] {
        &self.params[self[function].params.range()]
    }

    /// The functions that `function` itself calls, once each.
    #[inline]
    pub fn callees(&self, function: FunctionId) -> &[FunctionId] {
        &self.callees[self[function].callees.range()]
    }

    /// Every function, each after its callees.
    #[inline]
    pub fn callee_first(&self) -> &[FunctionId] {
        &self.order
    }

    /// The functions that can run when those in `starts` do.
    pub fn reached(&self, starts: impl IntoIterator<Item = FunctionId>) -> Reached {
        let seen = vec![0; self.functions.len().div_ceil(64)];
        let (mut reached, mut visited) = (Reached { functions: Vec::new(), seen }, 0);
        starts.into_iter().for_each(|start| reached.add(start));
        while let Some(&caller) = reached.functions.get(visited) {
            self.callees(caller).iter().for_each(|&callee| reached.add(callee));
            visited += 1;
        }
        reached
    }

    /// Each texture that an entry point samples, with the sampler: ascending, and once each.
    pub fn sampled_pairs(&self, entry: FunctionId) -> Vec<(GlobalId, GlobalId)> {
        if !self[entry].samples {
            return Vec::new();
        }
        let mut pairs: Vec<_> = (self.reached([entry]).functions.into_iter())
            .flat_map(|function| &self.samplings[self[function].samplings.range()])
            .filter_map(|pair| pair.texture.as_global().zip(pair.sampler.as_global()))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The global, local variable or parameter that a pointer, a texture or a sampler comes from.
    #[inline]
    pub fn root(&self, value: Value) -> Value {
        value.as_inst().and_then(|id| self.roots[id]).unwrap_or(value)
    }

    #[inline]
    pub(crate) fn pages(&self, function: FunctionId) -> &[Page] {
        &self.pages[self[function].globals.range()]
    }

    #[inline]
    pub(crate) fn sites(&self, function: FunctionId) -> &[Site] {
        &self.sites[self[function].sites.range()]
    }
}

impl Index<FunctionId> for ModuleInfo {
    type Output = FunctionInfo;

    #[inline]
    fn index(&self, function: FunctionId) -> &FunctionInfo {
        &self.functions[function]
    }
}

/// Some functions, and all that they call.
pub struct Reached {
    /// Each of them once, the nearest first.
    pub functions: Vec<FunctionId>,
    /// A bit for each function of the module.
    seen: Vec<u64>,
}

impl Reached {
    /// Whether `function` is among them.
    pub fn contains(&self, function: FunctionId) -> bool {
        self.seen[function.index() / 64] >> (function.index() % 64) & 1 != 0
    }

    fn add(&mut self, function: FunctionId) {
        if !self.contains(function) {
            self.seen[function.index() / 64] |= 1 << (function.index() % 64);
            self.functions.push(function);
        }
    }
}
