//! The one scan of every instruction, which fills a [`ModuleInfo`].
//!
//! Callees come first, so a call just merges the callee's summary. Each pointer and texture is followed
//! to its root as it is defined, and a use of it is charged to that global or parameter.

use std::hint::cold_path;
use std::mem;

use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};
use xlate_ir::{
    AddressSpace, Arena, Builtin, Diagnostic, Function, FunctionId, Global, GlobalId, Holds, Inst,
    InstId, Intrinsic, Io, Module, Op, OverloadId, Run, Scalar, Stages, TextureKind, Touch, Type,
    TypeId, Uniformity, Usage, Value, ValueKind, limits,
};

use crate::info::{Page, Sampling, Site, Slice};
use crate::{Actions, Code, Features, FunctionInfo, ModuleInfo, Uses, order};

/// Summarises a sound module, whatever the order of its functions, without checking any rule.
///
/// Fails if the functions use too many globals between them.
///
/// # Panics
///
/// If functions call each other in a cycle, which [`verify`](crate::verify) refuses.
pub fn summarize(module: &Module) -> Result<ModuleInfo, Diagnostic> {
    let mut info = ModuleInfo {
        order: module.functions.handles().into_iter().collect(),
        ..ModuleInfo::default()
    };
    while let Err(stop) = scan(module, &mut info) {
        let order = match stop {
            Stop::Unordered => {
                order::callee_first(module).expect("a sound module has no cycle of calls")
            }
            Stop::TooManyUses(id) => return Err(too_many_uses(&module.functions[id])),
        };
        info = ModuleInfo { order, ..ModuleInfo::default() };
    }
    for entry in &module.entry_points {
        let types =
            module.code[module.functions[entry.function].params()].iter().map(|param| param.ty);
        let members = types.flat_map(|ty| module.types.members(ty)).map(|member| &member.io);
        if entry.params.iter().chain(members).any(is_about_subgroups) {
            info.functions[entry.function].features |= Features::SUBGROUPS;
        }
    }
    Ok(info)
}

/// Why a scan gave up.
enum Stop {
    /// A function came before its callee.
    Unordered,
    TooManyUses(FunctionId),
}

/// Fills `info`, which has only its order of the functions so far.
fn scan(module: &Module, info: &mut ModuleInfo) -> Result<(), Stop> {
    let count = info.order.len();
    let blank = |number| Page { number, used: 0, uses: [Uses::empty(); Page::LEN] };
    info.functions = Arena::filled(count, FunctionInfo::EMPTY);
    info.roots = Arena::filled(module.code.table_len(), None);
    info.pages = Vec::with_capacity(count + 1);
    info.params = Vec::with_capacity(module.functions.iter().map(|(_, f)| f.params().len()).sum());
    let mut scanner = Scanner {
        module,
        info,
        last_caller: smallvec![None; count],
        pages: (0..module.globals.len().div_ceil(Page::LEN) as u32).map(blank).collect(),
        touched: SmallVec::new(),
        samplings: HashSet::default(),
        id: FunctionId::new(0),
        params: Run::EMPTY,
        current: FunctionInfo::EMPTY,
    };
    let mut uses = 0;
    for position in 0..count {
        let id = scanner.info.order[position];
        scanner.function(id, &module.functions[id]).ok_or(Stop::Unordered)?;
        uses += scanner.info.pages(id).iter().map(|page| page.used.count_ones()).sum::<u32>();
        if uses > limits::GLOBAL_USES {
            return Err(Stop::TooManyUses(id));
        }
    }
    module.entry_points.iter().for_each(|entry| scanner.use_globals_of(entry.function));
    scanner.info.entry_pages = scanner.take_pages();
    Ok(())
}

#[cold]
fn too_many_uses(function: &Function) -> Diagnostic {
    let message = format!(
        "the globals that each function uses, itself or through its callees, exceed the limit of {} in all",
        limits::GLOBAL_USES
    );
    Diagnostic::error(Code::LimitExceeded, message)
        .at(function.span)
        .help("put the variables in one structure or array")
}

struct Scanner<'a> {
    module: &'a Module,
    info: &'a mut ModuleInfo,
    /// For each function that has been scanned, the latest caller to list it; at first, itself.
    last_caller: SmallVec<[Option<FunctionId>; 16]>,
    /// The uses of every global by this function.
    pages: SmallVec<[Page; 2]>,
    /// The numbers of the pages that have a use.
    touched: SmallVec<[u32; 4]>,
    /// This function's pairs that involve a parameter, which would otherwise double at each level.
    samplings: HashSet<Sampling>,
    id: FunctionId,
    params: Run<InstId>,
    current: FunctionInfo,
}

impl Scanner<'_> {
    fn function(&mut self, id: FunctionId, function: &Function) -> Option<()> {
        let info = &mut *self.info;
        let (callees, sites, samplings) =
            (info.callees.len(), info.sites.len(), info.samplings.len());
        let params = info.params.len();
        info.params.resize(params + function.params().len(), Uses::empty());
        (self.id, self.params, self.current) = (id, function.params(), FunctionInfo::EMPTY);
        self.current.params = Slice::since(params, &info.params);

        self.note_type(function.result);
        self.instructions(function.insts)?;

        self.current.globals = self.take_pages();
        self.current.callees = Slice::since(callees, &self.info.callees);
        self.current.sites = Slice::since(sites, &self.info.sites);
        self.current.samplings = Slice::since(samplings, &self.info.samplings);
        self.info.functions[id] = self.current;
        self.last_caller[id.index()] = Some(id);
        if !self.samplings.is_empty() {
            self.samplings = HashSet::default();
        }
        Some(())
    }

    fn instructions(&mut self, insts: Run<InstId>) -> Option<()> {
        let code = &self.module.code;
        // Above zero inside a construct, and from the first `return` on.
        let mut conditions = 0_u32;
        let mut has_f16 = false;
        for (id, &Inst { op, ty, .. }) in insts.into_iter().zip(&code[insts]) {
            has_f16 |= ty.pointee().is_made_of(Scalar::F16);
            let site = Site { call: id, is_conditional: conditions != 0 };
            match op {
                Op::Load { pointer } => self.charge(pointer, Uses::READ),
                Op::Store { pointer, .. } => self.charge(pointer, Uses::WRITE),
                Op::Convert { .. } if ty.space() == Some(AddressSpace::Device) => {
                    self.current.features |= Features::DEVICE_ADDRESSES;
                }
                Op::Index { base, .. }
                | Op::Member { base, .. }
                | Op::View { buffer: base, .. }
                | Op::Convert { value: base } => self.derive(id, base),
                Op::Let { value, .. } if !ty.is_numeric() => {
                    self.note_type(ty);
                    self.derive(id, value);
                }
                Op::Param { .. } | Op::Var { .. } | Op::Construct { .. } => self.note_type(ty),
                Op::Mention { value } => self.charge(value, Uses::MENTION),
                Op::Call { function, args } => self.call(site, function, &code[args])?,
                Op::Intrinsic { overload, severity, args } => {
                    if severity.is_some() {
                        self.current.needs_uniformity = true;
                        self.info.sites.push(site);
                    }
                    if !overload.intrinsic().is_const() {
                        self.intrinsic(site, overload, &code[args]);
                    }
                }
                Op::If { .. }
                | Op::Loop { .. }
                | Op::Switch { .. }
                | Op::ShortCircuit { .. }
                | Op::Return { .. } => conditions += 1,
                Op::End | Op::Merge { .. } => conditions -= 1,
                Op::Discard => {
                    self.current.actions |= Actions::DISCARDS;
                    self.current.stages &= Stages::FRAGMENT;
                }
                _ => {}
            }
        }
        if has_f16 {
            self.current.features |= Features::F16;
        }
        Some(())
    }

    #[inline]
    fn note_type(&mut self, ty: TypeId) {
        let ty = ty.pointee();
        if !ty.is_numeric() && self.module.types.holds(ty).contains(Holds::F16) {
            self.current.features |= Features::F16;
        }
    }

    /// Gives `id` the root of `base`. That of a value that is no pointer or handle is never asked for.
    #[inline(always)]
    fn derive(&mut self, id: InstId, base: Value) {
        self.info.roots[id] = Some(self.info.root(base));
        if let Some(global) = base.as_global() {
            self.use_global(global, Uses::MENTION);
        }
    }

    /// Records a use of the root of `value`.
    #[inline(always)]
    fn charge(&mut self, value: Value, uses: Uses) {
        match self.info.root(value).kind() {
            ValueKind::Global(global) => self.use_global(global, uses),
            ValueKind::Inst(id) if self.params.contains(id) => {
                let position = id.index() - self.params.range().start;
                self.info.params[self.current.params.range()][position] |= uses;
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn use_global(&mut self, id: GlobalId, uses: Uses) {
        let uses = uses | Uses::MENTION;
        if !self.pages[id.index() / Page::LEN].uses[id.index() % Page::LEN].contains(uses) {
            cold_path();
            self.add_use(id, uses);
        }
    }

    #[inline(never)]
    fn add_use(&mut self, id: GlobalId, uses: Uses) {
        let offset = id.index() % Page::LEN;
        self.page(id.index() / Page::LEN, 1 << offset).uses[offset] |= uses;
        let global = &self.module.globals[id];
        self.current.stages &= stages_of(self.module, global);
        if self.module.types.holds(global.ty).contains(Holds::F16) {
            self.current.features |= Features::F16;
        }
    }

    /// The page `number`, with the globals in `used` marked as used.
    #[inline]
    fn page(&mut self, number: usize, used: u32) -> &mut Page {
        let page = &mut self.pages[number];
        if page.used == 0 {
            self.touched.push(page.number);
        }
        page.used |= used;
        page
    }

    /// Moves the touched pages to the pool, and leaves them blank for the next function.
    fn take_pages(&mut self) -> Slice {
        let start = self.info.pages.len();
        self.touched.sort_unstable();
        for number in self.touched.drain(..) {
            let Page { used, uses, .. } = &mut self.pages[number as usize];
            self.info.pages.push(Page { number, used: mem::take(used), uses: mem::take(uses) });
        }
        Slice::since(start, &self.info.pages)
    }

    #[inline(never)]
    fn call(&mut self, site: Site, callee: FunctionId, args: &[Value]) -> Option<()> {
        if self.last_caller[callee.index()].replace(self.id)? != self.id {
            self.inherit(callee);
        }
        self.info.sites.push(site);
        let mut passes_handles = false;
        for (&arg, at) in args.iter().zip(self.info[callee].params.range()) {
            let uses = self.info.params[at];
            if !uses.is_empty() || arg.as_global().is_some() {
                self.charge(arg, uses);
                passes_handles |= !self.module.type_of(arg).is_pointer();
            }
        }
        if passes_handles {
            self.bind_samplings(callee, args);
        }
        Some(())
    }

    fn inherit(&mut self, callee: FunctionId) {
        self.info.functions[callee].is_called = true;
        self.info.callees.push(callee);
        let theirs = self.info[callee];
        self.current.stages &= theirs.stages;
        self.current.features |= theirs.features;
        self.current.needs_uniformity |= theirs.needs_uniformity;
        self.current.actions |= theirs.actions;
        self.current.samples |= theirs.samples;
        self.use_globals_of(callee);
    }

    fn use_globals_of(&mut self, function: FunctionId) {
        for at in self.info[function].globals.range() {
            let Page { number, used, uses } = self.info.pages[at];
            for (ours, theirs) in self.page(number as usize, used).uses.iter_mut().zip(uses) {
                *ours |= theirs;
            }
        }
    }

    /// Restates the callee's pairs that involve its parameters in terms of `args`.
    fn bind_samplings(&mut self, callee: FunctionId, args: &[Value]) {
        let first_param = self.module.functions[callee].insts.range().start;
        let bind =
            |value: Value| value.as_inst().map_or(value, |id| args[id.index() - first_param]);
        for at in self.info[callee].samplings.range() {
            let pair = self.info.samplings[at];
            if pair.is_open() {
                self.sample(bind(pair.texture), bind(pair.sampler));
            }
        }
    }

    fn sample(&mut self, texture: Value, sampler: Value) {
        let pair = Sampling { texture: self.info.root(texture), sampler: self.info.root(sampler) };
        if !pair.is_open() || self.samplings.insert(pair) {
            self.info.samplings.push(pair);
        }
    }

    #[inline(never)]
    fn intrinsic(&mut self, site: Site, overload: OverloadId, args: &[Value]) {
        let intrinsic = overload.intrinsic();
        self.current.stages &= intrinsic.stages();
        match intrinsic.uniformity() {
            Some(Uniformity::Derivative) => self.current.actions |= Actions::DERIVATIVES,
            Some(Uniformity::Subgroup) => {
                self.current.actions |= Actions::SUBGROUPS;
                if intrinsic == Intrinsic::SubgroupBallot {
                    self.current.actions |= Actions::BALLOTS;
                }
                self.current.features |= Features::SUBGROUPS;
            }
            Some(Uniformity::Barrier) | None => {}
        }
        let Some(touch) = intrinsic.touch() else { return };
        let target = args[overload.position(Usage::Texture).unwrap_or(0)];
        let mut uses = match touch {
            Touch::Query => Uses::QUERY,
            Touch::Read => Uses::READ,
            Touch::Write => Uses::WRITE,
            Touch::ReadWrite => Uses::READ | Uses::WRITE,
        };
        if let Type::Atomic(_) = self.module.types.get(self.module.type_of(target).pointee()) {
            uses |= Uses::ATOMIC;
        }
        self.charge(target, uses);
        if let Some(at) = overload.position(Usage::Sampler) {
            self.current.samples = true;
            self.charge(args[at], Uses::READ);
            self.sample(target, args[at]);
        }
        if matches!(intrinsic, Intrinsic::BufferView | Intrinsic::BufferArrayView) {
            self.derive(site.call, target);
            self.info.sites.push(site);
        }
    }
}

/// The stages that may mention `global`.
pub(crate) fn stages_of(module: &Module, global: &Global) -> Stages {
    match global.space {
        AddressSpace::Workgroup => Stages::COMPUTE,
        AddressSpace::Storage | AddressSpace::Handle if is_writable(module, global) => {
            Stages::FRAGMENT | Stages::COMPUTE
        }
        _ => Stages::all(),
    }
}

fn is_writable(module: &Module, global: &Global) -> bool {
    match module.types.as_texture(module.types.resource(global.ty)).map(|texture| texture.kind) {
        Some(TextureKind::Storage(_, access)) => access.can_write(),
        _ => global.access.can_write(),
    }
}

fn is_about_subgroups(io: &Io) -> bool {
    use Builtin::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    matches!(io.builtin, Some(SubgroupInvocationId | SubgroupSize | SubgroupId | NumSubgroups))
}
