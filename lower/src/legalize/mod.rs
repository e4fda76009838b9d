//! The legaliser: one forward pass that copies each function that the entry points reach, and rewrites on
//! the way what the target cannot express.
//!
//! `instruction` dispatches, and each other module owns one concern. A call only asks for its callee, which
//! joins a worklist (`calls`), so nothing recurses over the call graph and no helper goes uncalled.

mod budget;
mod build;
mod builtins;
mod calls;
mod discard;
mod entry;
mod flow;
mod instruction;
mod kept;
mod memory;
mod operators;
mod pairs;
mod pipelines;
mod survey;
mod usage;

use xlate_ir::{
    AddressSpace, ConstId, Diagnostic, Function, FunctionId, Global, GlobalId, Module, Name, Op,
    Run, Scratch, Semantics, TypeId, Value, ValueMap,
};
use xlate_validator::ModuleInfo;

use self::budget::Budget;
use self::build::Builder;
use self::calls::{Jobs, Routine};
use self::discard::Demotion;
use self::entry::{Hidden, Outputs};
use self::flow::Flow;
use self::kept::Kept;
use self::memory::{Form, Memory, PlaceId};
use self::survey::Survey;
use self::usage::Usage;
use crate::interface::Feeds;
use crate::layout::Pair;
use crate::specialize::{Chosen, Overrides, Specialized};
use crate::{Lowered, Needs, Options, Profile};

/// Rewrites the chosen entry points of a validated module into what the target of `profile` can express.
pub fn lower(
    module: &Module,
    info: &ModuleInfo,
    options: &Options,
    profile: &Profile,
) -> Result<Lowered, Diagnostic> {
    let Specialized { tables, overrides, entries } =
        Specialized::new(module, info, options, profile.needs)?;
    options.check_layout(module, profile.slots, entries.len())?;
    let scratch = &Scratch::new(8192 + 24 * module.code.table_len());
    let mut legalizer = Legalizer {
        source: module,
        info,
        options,
        profile,
        is_checked: !options.unchecked && module.semantics == Semantics::Wgsl,
        overrides,
        budget: Budget::new(module),
        b: Builder::new(tables, module, scratch),
        operands: constants_as_operands(module, scratch),
        jobs: Jobs::new(module, scratch),
        usage: Usage::new(scratch),
        survey: Survey::new(module, scratch),
        flow: Flow::new(scratch),
        memory: Memory::new(module, scratch),
        hidden: Hidden::default(),
        demotion: None,
        lane_mask: None,
        pairs: Vec::new(),
        kept: Kept::default(),
        feeds: None,
        outputs: None,
    };
    legalizer.budget_entries(&entries)?;
    legalizer.plan_globals(&entries);
    if let ([chosen], true) = (&entries[..], options.is_for_sdl3()) {
        legalizer.plan_pairs(chosen.entry)?;
    }
    legalizer.plan_discards(&entries);
    legalizer.functions(&entries)?;
    let lowered = legalizer.finish(&entries)?;
    debug_assert_eq!(xlate_validator::verify(&lowered.module), Ok(()));
    Ok(lowered)
}

/// A table in which only the constants have become anything yet: themselves.
fn constants_as_operands<'a>(
    module: &Module,
    scratch: &'a Scratch,
) -> ValueMap<'a, Option<Operand>> {
    let mut operands = ValueMap::filled(module, None, scratch);
    for constant in
        Run::<ConstId>::new(0, module.constants.table_len()).into_iter().map(Value::from)
    {
        operands[constant] = Some(Operand::Value(constant));
    }
    operands
}

/// A table that costs nothing to make, and is seldom filled.
type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// What a source value has become.
#[derive(Clone, Copy, Debug)]
enum Operand {
    /// A value of the lowered module.
    Value(Value),
    /// A pointer into memory that the target sees as bytes or words.
    Place(PlaceId),
    /// An external texture, which is several globals.
    Frame(GlobalId),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

struct Legalizer<'a> {
    source: &'a Module,
    info: &'a ModuleInfo,
    options: &'a Options,
    profile: &'a Profile,
    is_checked: bool,
    overrides: Overrides,
    budget: Budget,
    b: Builder<'a>,
    /// What each source value has become in the current copy of its function. A global has an entry once
    /// that has been noted as mentioned.
    operands: ValueMap<'a, Option<Operand>>,
    jobs: Jobs<'a>,
    usage: Usage<'a>,
    survey: Survey<'a>,
    flow: Flow<'a>,
    memory: Memory<'a>,
    hidden: Hidden,
    demotion: Option<Demotion>,
    /// The variable that ballots are masked with.
    lane_mask: Option<GlobalId>,
    /// The textures and samplers that are bound together, ascending.
    pairs: Vec<Pair>,
    kept: Kept,
    /// What the vertex stages write, once a fragment stage has asked.
    feeds: Option<Feeds>,
    /// What the current function gives to the next stage, if it is an entry point.
    outputs: Option<Outputs>,
}

impl Legalizer<'_> {
    fn functions(&mut self, entries: &[Chosen]) -> Result<(), Diagnostic> {
        for (at, chosen) in entries.iter().enumerate() {
            let function = self.source.functions[chosen.entry.function];
            self.jobs.add_entry(at, function.span);
        }
        while let Some(job) = self.jobs.get(self.current_function()) {
            let first = self.b.begin_function();
            self.b.span = job.span;
            let (name, result) = match job.routine {
                Routine::Entry(at) => self.entry_point(&entries[at])?,
                Routine::Function(function) => self.called_function(function, job),
                Routine::Helper(helper) => self.helper_function(helper, job),
            };
            let code = &self.b.module.code;
            if code.table_len() > self.budget.size {
                let cause = match job.routine {
                    Routine::Entry(_) => "starting and ending each entry point",
                    Routine::Helper(_) => "doing this for each variable",
                    Routine::Function(_) => "copying this for each pointer that it is given",
                };
                return Err(explosion(cause).at(job.span));
            }
            let insts = code.run_from(first);
            let params = code[insts].iter().take_while(|inst| matches!(inst.op, Op::Param { .. }));
            let param_count = params.count() as u32;
            let function = Function { name, insts, param_count, result, span: job.span };
            self.b.module.functions.push(function);
            for &global in self.usage.current_mentions() {
                if self.source.globals.get(global).is_some() {
                    self.operands[Value::from(global)] = None;
                }
            }
            if self.options.is_for_sdl3() {
                self.sample_through_pairs(insts);
            }
            self.usage.end_function();
        }
        Ok(())
    }

    /// The handle that the function being built will have.
    fn current_function(&self) -> FunctionId {
        self.b.module.functions.next_handle()
    }

    #[inline]
    fn needs(&self, needs: Needs) -> bool {
        self.profile.needs.intersects(needs)
    }

    /// Whether the target needs a rewrite that is made only on request, and only in WGSL.
    #[inline]
    fn works_around(&self, needs: Needs) -> bool {
        self.options.driver_workarounds
            && self.needs(needs)
            && self.source.semantics == Semantics::Wgsl
    }

    /// Whether guards are wanted.
    #[inline]
    fn is_checked(&self) -> bool {
        self.is_checked
    }

    /// What the source's `value` has become.
    #[inline(always)]
    fn operand(&mut self, value: Value) -> Operand {
        self.operands[value].unwrap_or_else(|| self.first_operand(value))
    }

    /// Likewise, for an override-expression or for the first use of a global.
    #[cold]
    #[inline(never)]
    fn first_operand(&mut self, value: Value) -> Operand {
        let Some(id) = value.as_global() else { return self.override_value(value).into() };
        let operand = self.global_operand(id);
        if self.memory.form(id) != Form::Wrapped {
            self.operands[value] = Some(operand);
        }
        operand
    }

    /// Like [`operand`](Self::operand), for a value that the target has as one value.
    #[inline(always)]
    fn value(&mut self, value: Value) -> Value {
        if let Some(Operand::Value(value)) = self.operands[value] {
            value
        } else {
            self.other_value(value)
        }
    }

    #[cold]
    #[inline(never)]
    fn other_value(&mut self, value: Value) -> Value {
        let operand = self.operand(value);
        self.materialize(operand)
    }

    #[inline]
    fn materialize(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Value(value) => value,
            Operand::Place(place) => self.view(place),
            Operand::Frame(first_plane) => self.global(first_plane),
        }
    }

    /// The constant that a constant or an override-expression of the source stands for.
    fn constant(&self, value: Value) -> Value {
        self.overrides.known(value).expect("specialisation checked all that is reached").into()
    }

    /// A global of the lowered module as an operand of the current function.
    #[inline]
    fn global(&mut self, id: GlobalId) -> Value {
        self.usage.mention(id);
        id.into()
    }

    /// Declares a variable that the source does not have.
    fn add_global(&mut self, name: Name, ty: TypeId, space: AddressSpace) -> GlobalId {
        self.b.module.globals.push(Global::new(name, ty, space, self.b.span))
    }
}

#[cold]
pub(crate) fn explosion(cause: &str) -> Diagnostic {
    Diagnostic::error(crate::Code::CodeExplosion, format!("{cause} takes too much code"))
}
