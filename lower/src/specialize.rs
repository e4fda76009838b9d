//! Chooses the entry points and gives the overrides their values: WGSL's pipeline creation.
//!
//! Only what the chosen entry points reach can fail, but all of that can, whether or not it ever runs.
//! Afterwards every override-expression that they use has a value.

use hashbrown::{HashMap, HashSet};
use xlate_ir::eval::{Specialization, check_operands};
use xlate_ir::{
    Arena, ConstId, Count, Diagnostic, EntryPoint, ExprId, GlobalId, Holds, InstId, Literal,
    Module, Op, OverrideId, Semantics, Span, Stage, Type, Value, limits,
};
use xlate_validator::{ModuleInfo, short_buffers};

use crate::interface::find_entry;
use crate::keep::{self, Sized, Timing};
use crate::{Code, Needs, Options};

/// Runs the checks that wait on the overrides, for the chosen entry points and no target in particular.
pub fn specialize(module: &Module, info: &ModuleInfo, options: &Options) -> Result<(), Diagnostic> {
    Specialized::new(module, info, options, Needs::empty()).map(drop)
}

/// The value that each override has when those in `given` are set, if it has one.
pub fn override_values(
    module: &Module,
    given: &[(String, f64)],
) -> Result<Arena<OverrideId, Option<Literal>>, Diagnostic> {
    let mut values = Arena::filled(module.overrides.len(), None);
    if !module.overrides.is_empty() {
        let (given, mut tables) = (given_values(module, given)?, module.clone());
        let known = Specialization::new(&mut tables, |id| given.get(&id).copied())?;
        for (expr, node) in module.override_exprs.iter() {
            if let Op::Override { id } = node.op {
                values[id] = known.value(expr).ok().and_then(|it| tables.constants.literal(it));
            }
        }
    }
    Ok(values)
}

/// A module's entry points and overrides, as the options chose them.
pub(crate) struct Specialized<'a> {
    /// The source's declarations, with constants for the overrides, and no functions yet.
    pub tables: Module,
    pub overrides: Overrides,
    pub entries: Vec<Chosen<'a>>,
}

/// An entry point to write.
#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub entry: &'a EntryPoint,
    /// Its product fits a `u32`. There is none if a kept override decides it.
    pub workgroup_size: Option<[u32; 3]>,
    pub subgroup_size: Option<u32>,
}

/// The values of the override-expressions.
#[derive(Default)]
pub(crate) struct Overrides {
    values: Specialization,
    /// Empty unless overrides are kept.
    timings: Arena<ExprId, Timing>,
}

impl Overrides {
    /// Adds the values to the constants of `tables`, which also get the overrides and the code of `source`,
    /// since the evaluator and its checks read one module.
    fn evaluate(
        source: &Module,
        tables: &mut Module,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let given = given_values(source, &options.overrides)?;
        tables.overrides = source.overrides.clone();
        tables.override_exprs = source.override_exprs.clone();
        tables.code = source.code.clone();
        let values = Specialization::new(tables, |id| given.get(&id).copied())?;
        let timings = options.keep_overrides.then(|| keep::timings(tables, &values, &given));
        Ok(Self { values, timings: timings.unwrap_or_default() })
    }

    /// The constant that `value` is or has become, unless it waits or could not be evaluated.
    #[inline]
    pub fn known(&self, value: Value) -> Option<ConstId> {
        let early = || value.as_override().filter(|&expr| matches!(self.timing(expr), Timing::Now));
        value.as_constant().or_else(|| self.values.value(early()?).ok())
    }

    #[inline]
    pub fn timing(&self, expr: ExprId) -> Timing {
        self.timings.get(expr).copied().unwrap_or(Timing::Now)
    }
}

impl<'a> Specialized<'a> {
    #[inline(always)]
    pub fn new(
        source: &'a Module,
        info: &ModuleInfo,
        options: &Options,
        needs: Needs,
    ) -> Result<Self, Diagnostic> {
        let mut entries = chosen_entries(source, &options.entries)?;
        let (mut tables, mut overrides) = (source.declarations(), Overrides::default());
        if !(source.override_exprs.is_empty() && options.overrides.is_empty()) {
            overrides = Overrides::evaluate(source, &mut tables, options)?;
            Checker { module: &tables, source, overrides: &overrides, needs }
                .all(info, &entries)?;
            (tables.overrides, tables.override_exprs, tables.code) = Default::default();
        }
        let checker = Checker { module: &tables, source, overrides: &overrides, needs };
        let is_compute = |chosen: &&Chosen| chosen.entry.stage == Stage::Compute;
        let has_others = entries.iter().filter(is_compute).nth(1).is_some();
        for chosen in &mut entries {
            *chosen = checker.sized(chosen.entry, has_others)?;
        }
        Ok(Self { tables, overrides, entries })
    }
}

/// The entry points with these `names`, or all of them, as yet without their sizes.
fn chosen_entries<'a>(module: &'a Module, names: &[String]) -> Result<Vec<Chosen<'a>>, Diagnostic> {
    let unsized_entry = |entry| Chosen { entry, workgroup_size: None, subgroup_size: None };
    if let [name] = names {
        return Ok(vec![unsized_entry(find_entry(module, name, None)?)]);
    }
    let mut chosen: Vec<_> = module.entry_points.iter().map(unsized_entry).collect();
    if !names.is_empty() {
        let mut missing: HashSet<_> = names.iter().map(String::as_str).collect();
        chosen.retain(|it| missing.remove(module.entry_name(it.entry)));
        if let Some(name) = names.iter().find(|name| missing.contains(name.as_str())) {
            find_entry(module, name, None)?;
        }
    }
    Ok(chosen)
}

fn given_values(
    module: &Module,
    given: &[(String, f64)],
) -> Result<HashMap<OverrideId, f64>, Diagnostic> {
    /// What an override is set by.
    #[derive(PartialEq, Eq, Hash)]
    enum Key<'a> {
        Id(u16),
        Name(&'a str),
    }
    if given.is_empty() {
        return Ok(HashMap::new());
    }
    let mut known = HashMap::with_capacity(2 * module.overrides.len());
    for (id, declared) in module.overrides.iter() {
        known.entry(Key::Name(&module.names[declared.name])).or_insert(id);
        known.extend(declared.id.map(|number| (Key::Id(number), id)));
    }
    let find = |key: &str| {
        known.get(&key.parse().map_or(Key::Name(key), Key::Id)).copied().ok_or_else(|| {
            let names = module.overrides.as_slice().iter().map(|it| &module.names[it.name]);
            Diagnostic::error(Code::UnknownOverride, format!("there is no override `{key}`"))
                .suggest(key, names.clone())
                .valid_names("overrides", names)
        })
    };
    given.iter().map(|(key, value)| Ok((find(key)?, *value))).collect()
}

struct Checker<'a> {
    source: &'a Module,
    /// What has the values of the overrides among its constants.
    module: &'a Module,
    overrides: &'a Overrides,
    needs: Needs,
}

impl Checker<'_> {
    /// Fails if `value` is an override-expression that could not be evaluated, or that cannot wait.
    fn require(&self, value: Value) -> Result<(), Diagnostic> {
        let Some(expr) = value.as_override() else { return Ok(()) };
        match self.overrides.timing(expr) {
            Timing::Now => self.overrides.values.value(expr).map(drop),
            Timing::Failed(cause) => self.overrides.values.value(cause).map(drop),
            Timing::Late(id, _) if self.needs.contains(Needs::FIXED_OVERRIDES) => {
                let reason = "the target has no constants that a pipeline sets";
                let help = "MSL and Vulkan's SPIR-V can keep overrides; HLSL has no such thing";
                Err(keep::needs_value(self.source, id, Span::NONE, reason).help(help))
            }
            Timing::Late(..) => Ok(()),
        }
    }

    /// The size that `value` gives to something at `place`, unless it waits for the pipeline.
    fn size(&self, value: Value, sized: Sized, place: Span) -> Result<Option<i64>, Diagnostic> {
        let Some(Timing::Late(id, late)) = value.as_override().map(|it| self.overrides.timing(it))
        else {
            return self.integer(value).map(Some);
        };
        self.require(value)?;
        let obstacle = sized.obstacle(late, self.needs);
        obstacle.map_or(Ok(None), |reason| Err(keep::needs_value(self.source, id, place, reason)))
    }

    fn all(&self, info: &ModuleInfo, entries: &[Chosen]) -> Result<(), Diagnostic> {
        let (source, granule) = (self.source, self.source.buffer_granule().into());
        for Chosen { entry, .. } in entries {
            info.globals(entry.function).try_for_each(|(id, _)| self.global(id, granule))?;
        }
        let reached = info.reached(entries.iter().map(|chosen| chosen.entry.function));
        let has_overridden_counts = (source.globals.as_slice().iter())
            .any(|global| source.types.holds(global.ty).contains(Holds::OVERRIDE_COUNT));
        for (_, function) in source.functions.iter().filter(|&(id, _)| reached.contains(id)) {
            for (id, inst) in function.insts.into_iter().zip(&source.code[function.insts]) {
                let mut is_overridden = matches!(inst.op, Op::Index { .. } | Op::Intrinsic { .. })
                    && has_overridden_counts;
                source
                    .code
                    .for_each_operand(inst.op, |it| is_overridden |= it.as_override().is_some());
                if is_overridden {
                    self.instruction(id)?;
                }
            }
        }
        let integer =
            |value| Some(self.module.constants.literal(self.overrides.known(value)?)?.as_int());
        short_buffers(source, info, &|id| reached.contains(id), &integer)
            .into_iter()
            .next()
            .map_or(Ok(()), Err)
    }

    fn instruction(&self, id: InstId) -> Result<(), Diagnostic> {
        let (code, mut evaluated) = (&self.module.code, Ok(()));
        code.for_each_operand(code[id].op, |operand| {
            if evaluated.is_ok() {
                evaluated = self.require(operand);
            }
        });
        evaluated?;
        check_operands(self.module, code[id].op, code[id].ty, |value| self.overrides.known(value))
            .map_err(|error| error.at(code.span(id)))
    }

    fn global(&self, id: GlobalId, granule: i64) -> Result<(), Diagnostic> {
        let (global, types) = (self.module.globals[id], &self.module.types);
        global.init.map_or(Ok(()), |init| self.require(init))?;
        let (count, step, sized) = match types.get(global.ty) {
            Type::Array(_, Count::Override(count)) => (count, 1, Sized::Array),
            Type::Buffer(Count::Override(count)) => (count, granule, Sized::Buffer),
            _ => return Ok(()),
        };
        let Some(length) = self.size(count.into(), sized, global.span)? else { return Ok(()) };
        let most = i64::from(limits::TYPE_BYTES / types.layout(global.ty).size);
        let rule = match length {
            ..=0 => "greater than 0".to_owned(),
            _ if length > most => format!("at most {most}"),
            _ if length % step != 0 => format!("a multiple of {step}"),
            _ => return Ok(()),
        };
        let name = &self.module.names[global.name];
        let message = format!("the length of `{name}` must be {rule}, not {length}");
        Err(Diagnostic::error(Code::OverriddenCount, message).at(global.span))
    }

    fn sized<'a>(&self, entry: &'a EntryPoint, has_others: bool) -> Result<Chosen<'a>, Diagnostic> {
        let mut chosen = Chosen { entry, workgroup_size: None, subgroup_size: None };
        if self.source.semantics != Semantics::Wgsl {
            // The last subgroup may be short, and the workgroup may not have a size yet.
            let lanes = entry.subgroup_size.map(|lanes| self.integer(lanes)).transpose()?;
            chosen.subgroup_size = lanes.map(|lanes| lanes as u32);
        }
        let Some(extents) = entry.workgroup_size else { return Ok(chosen) };
        let span = self.source.functions[entry.function].span;
        let fail =
            |message: String| Err(Diagnostic::error(Code::OverriddenGroupSize, message).at(span));
        let sized =
            entry.subgroup_size.map_or(Sized::Workgroup { has_others }, |_| Sized::Subgroup);
        let mut known = [None; 3];
        for (known, extent) in known.iter_mut().zip(extents) {
            *known = self.size(extent, sized, span)?;
        }
        let size @ [x, y, z] = known.map(|extent| extent.unwrap_or(1));
        if size.iter().any(|&extent| extent <= 0) {
            return fail(format!("the workgroup size ({x}, {y}, {z}) must be at least 1 each way"));
        }
        if x.saturating_mul(y).saturating_mul(z) > u32::MAX.into() {
            return fail(format!("a workgroup of ({x}, {y}, {z}) has too many invocations"));
        }
        chosen.workgroup_size = (!known.contains(&None)).then(|| size.map(|extent| extent as u32));
        let (Some(lanes), None) = (entry.subgroup_size, chosen.subgroup_size) else {
            return Ok(chosen);
        };
        let lanes = self.size(lanes, Sized::Subgroup, span)?.expect("a subgroup size cannot wait");
        if !u32::try_from(lanes).is_ok_and(u32::is_power_of_two) {
            return fail(format!("the subgroup size must be a power of two, not {lanes}"));
        }
        if x % lanes != 0 {
            return fail(format!(
                "the workgroup's width {x} is not a multiple of the subgroup size {lanes}"
            ));
        }
        Ok(Chosen { subgroup_size: Some(lanes as u32), ..chosen })
    }

    fn integer(&self, value: Value) -> Result<i64, Diagnostic> {
        self.require(value)?;
        let literal = self.overrides.known(value).and_then(|id| self.module.constants.literal(id));
        Ok(literal.expect("a size is a constant or an override-expression").as_int())
    }
}
