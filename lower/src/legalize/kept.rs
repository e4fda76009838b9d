//! Overrides that are kept for the pipeline to set.
//!
//! Each stays an override of the lowered module, with a constant for a default. What is derived from them is
//! computed at the top of each entry point, under the usual guards, and reaches its callees in private
//! variables. Only the sizes of arrays and workgroups stay override-expressions.

use hashbrown::HashSet;
use xlate_ir::{
    AddressSpace, Arena, Diagnostic, EntryPoint, ExprId, GlobalId, Inst, InstId, Intrinsic, Op,
    Override, OverrideExpr, OverrideId, TypeId, Value,
};

use super::{Legalizer, Map};
use crate::keep::{self, Late, Timing};
use crate::{KeptOverride, Needs};

#[derive(Default)]
pub struct Kept {
    /// By the lowered module's overrides.
    pub overrides: Arena<OverrideId, KeptOverride>,
    ids: Arena<OverrideId, [u32; 2]>,
    /// For an override of the source, its value and the flag that says whether that is set.
    constants: Map<OverrideId, (Value, Option<Value>)>,
    /// What the source's expressions are as expressions of the lowered module.
    sizes: Map<ExprId, Value>,
    /// What they are in the current entry point.
    computed: Map<ExprId, Value>,
    /// What holds them for the other functions.
    variables: Map<ExprId, GlobalId>,
}

impl Legalizer<'_> {
    /// What the source's override-expression `value` is in the current function.
    #[inline(never)]
    pub(super) fn override_value(&mut self, value: Value) -> Value {
        let Some((id, late)) = self.late(value) else { return self.constant(value) };
        match (self.source.override_exprs[id].op, self.kept.computed.get(&id)) {
            (Op::Override { id }, _) if late == Late::Constant => self.kept_constant(id).0,
            (_, Some(&computed)) => computed,
            _ => {
                let variable = self.global(self.kept.variables[&id]);
                self.b.load(variable)
            }
        }
    }

    /// The source's `value` as a constant or an override-expression, fit to be a size.
    pub(super) fn size(&mut self, value: Value) -> Value {
        for id in self.late_closure([value]) {
            if !self.kept.sizes.contains_key(&id) {
                let expr = self.source.override_exprs[id];
                let size = self.size_expression(expr);
                self.kept.sizes.insert(id, size);
            }
        }
        self.known_size(value)
    }

    fn known_size(&self, value: Value) -> Value {
        self.late(value).map_or_else(|| self.constant(value), |(id, _)| self.kept.sizes[&id])
    }

    fn size_expression(&mut self, mut expr: OverrideExpr) -> Value {
        if let Op::Override { id } = expr.op {
            let (value, is_set) = self.kept_constant(id);
            let Some((is_set, default)) = is_set.zip(self.source.overrides[id].default) else {
                return value;
            };
            let overload = Intrinsic::Select
                .overload_for(&self.b.module.types, &[expr.ty, expr.ty, TypeId::BOOL]);
            let args = [self.known_size(default), value, is_set];
            let (overload, args) =
                (overload.expect("it selects integers"), self.b.module.code.pool(args));
            expr.op = Op::Intrinsic { overload, severity: None, args };
        } else {
            expr.op.for_each_inline_operand(|operand| *operand = self.known_size(*operand));
        }
        self.b.module.override_exprs.push(expr).into()
    }

    /// Computes the late values that `entry` and its callees use, and starts the private variables that need one.
    #[cold]
    pub(super) fn compute_late_values(&mut self, entry: &EntryPoint) -> Result<(), Diagnostic> {
        let source = self.source;
        if source.override_exprs.is_empty() {
            return Ok(());
        }
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        for id in self.info.reached([entry.function]).functions {
            let function = source.functions[id];
            self.budget.search(function.insts.len(), source.functions[entry.function].span)?;
            let used = if id == entry.function { &mut own } else { &mut shared };
            for inst in &source.code[function.insts] {
                source
                    .code
                    .for_each_operand(inst.op, |it| used.extend(it.as_override().map(Value::from)));
            }
        }
        let globals = self.info.globals(entry.function);
        let inits = globals.filter_map(|(id, _)| Some((id, source.globals[id].init?)));
        let inits: Vec<_> = inits.filter(|&(_, init)| self.late(init).is_some()).collect();
        own.extend(inits.iter().map(|&(_, init)| init));
        for id in self.late_closure(own.into_iter().chain(shared.iter().copied())) {
            let value = self.compute_late(entry, id);
            self.kept.computed.insert(id, value);
        }
        shared.sort_by_key(|value| value.as_override());
        shared.dedup();
        shared.into_iter().for_each(|value| self.share(value));
        for (id, init) in inits {
            let (variable, value) = (self.global(id), self.override_value(init));
            self.b.store(variable, value);
        }
        Ok(())
    }

    /// Forgets what [`compute_late_values`](Self::compute_late_values) has computed, as its function ends.
    pub(super) fn end_late_values(&mut self) {
        self.kept.computed.clear();
    }

    fn compute_late(&mut self, entry: &EntryPoint, id: ExprId) -> Value {
        let OverrideExpr { op, ty, span } = self.source.override_exprs[id];
        self.b.span = span;
        let Op::Override { id } = op else {
            // No operation of an override-expression looks at its instruction's handle.
            let any = self.source.functions[entry.function].insts.range().start;
            let result = self.instruction(InstId::new(any), &Inst { op, ty, span });
            return self.materialize(result.expect("an expression has a value"));
        };
        let (declared, (value, is_set)) = (self.source.overrides[id], self.kept_constant(id));
        let Some((is_set, default)) = is_set.zip(declared.default) else { return value };
        let default = self.override_value(default);
        let chosen = self.b.replace_if(is_set, default, value);
        self.b.bind(declared.name, chosen)
    }

    /// Stores the source's `value` where callees find it, if they cannot name it.
    fn share(&mut self, value: Value) {
        let Some((id, Late::Arithmetic | Late::Code)) = self.late(value) else { return };
        let variable = self.kept.variables.get(&id).copied().unwrap_or_else(|| {
            let OverrideExpr { op, ty, .. } = self.source.override_exprs[id];
            let name = match op {
                Op::Override { id } => self.source.overrides[id].name,
                _ => self.b.module.names.add("derived"),
            };
            self.add_global(name, ty, AddressSpace::Private)
        });
        self.kept.variables.insert(id, variable);
        let pointer = self.global(variable);
        self.b.store(pointer, self.kept.computed[&id]);
    }

    /// The expression that `value` is, if it waits for the pipeline.
    #[inline]
    pub(super) fn late(&self, value: Value) -> Option<(ExprId, Late)> {
        let id = value.as_override()?;
        if let Timing::Late(_, late) = self.overrides.timing(id) { Some((id, late)) } else { None }
    }

    /// The late expressions that `roots` are or need, each after its operands.
    fn late_closure(&self, roots: impl IntoIterator<Item = Value>) -> Vec<ExprId> {
        let (mut pending, mut found): (Vec<_>, _) = (roots.into_iter().collect(), HashSet::new());
        while let Some(value) = pending.pop() {
            if let Some((id, _)) = self.late(value)
                && found.insert(id)
            {
                let operands = keep::operands(self.source, self.source.override_exprs[id].op);
                pending.extend(operands.into_iter().map(Value::from));
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_unstable();
        found
    }

    /// The constant for the source's override `id`, and if its default is late, the one that says it is set.
    fn kept_constant(&mut self, id: OverrideId) -> (Value, Option<Value>) {
        if let Some(&known) = self.kept.constants.get(&id) {
            return known;
        }
        if self.kept.ids.is_empty() {
            self.kept.ids = keep::constant_ids(self.source);
        }
        let (mut declared, [number, flag]) = (self.source.overrides[id], self.kept.ids[id]);
        let has_flag = declared.default.is_some_and(|default| self.late(default).is_some());
        if has_flag {
            declared.name = self.b.suffixed(declared.name, "_given");
        }
        declared.default = declared
            .default
            .map(|it| if has_flag { self.b.zero(declared.ty) } else { self.constant(it) });
        let own = self.b.module.overrides.next_handle();
        let value = self.declare_override(
            declared,
            KeptOverride { source: id, id: Some(number), flag_of: None },
        );
        let is_set = has_flag.then(|| {
            let (name, default) = (
                self.b.suffixed(self.source.overrides[id].name, "_is_given"),
                Some(self.b.zero(TypeId::BOOL)),
            );
            let number = self.needs(Needs::OVERRIDE_FLAGS).then_some(flag);
            let kept = KeptOverride { source: id, id: number, flag_of: Some(own) };
            self.declare_override(Override { name, ty: TypeId::BOOL, default, ..declared }, kept)
        });
        self.kept.constants.insert(id, (value, is_set));
        (value, is_set)
    }

    fn declare_override(&mut self, declared: Override, kept: KeptOverride) -> Value {
        self.kept.overrides.push(kept);
        let op =
            Op::Override { id: self.b.module.overrides.push(Override { id: None, ..declared }) };
        self.b
            .module
            .override_exprs
            .push(OverrideExpr { op, ty: declared.ty, span: declared.span })
            .into()
    }
}
