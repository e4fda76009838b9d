//! Verifies all that is outside the bodies of functions.

use xlate_ir::{
    Access, AddressSpace, Arena, Builtin, ConstId, Constant, Count, Diagnostic, EntryPoint, ExprId,
    Function, Global, Handle, Holds, Op, OverrideExpr, Span, Stage, Type, TypeId, Value,
};

use super::types::is_integer;
use super::{Checked, Verifier, at, require};

impl Verifier<'_> {
    pub(super) fn declarations(&self) -> Result<(), Diagnostic> {
        let module = self.module;
        for id in (0..module.constants.table_len()).map(ConstId::from_index) {
            self.constant(id).map_err(at(Span::NONE))?;
        }
        for (_, global) in module.globals.iter() {
            self.global(global).map_err(at(global.span))?;
        }
        for (id, expr) in module.override_exprs.iter() {
            self.override_expr(id, expr).map_err(at(expr.span))?;
        }
        for (_, function) in module.functions.iter() {
            self.signature(function).map_err(at(function.span))?;
        }
        let mut is_entry = Arena::filled(module.functions.len(), false);
        for entry in &module.entry_points {
            self.entry_point(entry).map_err(at(entry.result_span))?;
            let is_repeated = std::mem::replace(&mut is_entry[entry.function], true);
            require(!is_repeated, "the function is an entry point twice")
                .map_err(at(entry.result_span))?;
        }
        Ok(())
    }

    fn constant(&self, id: ConstId) -> Checked {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let Constant::Composite(parts) = constants.get(id) else { return Ok(()) };
        let ty = constants.type_of(id);
        let fits = |(&part, index)| types.part(ty, index) == Some(constants.type_of(part));
        let agree =
            types.part_count(ty) == Some(parts.len() as u32) && parts.iter().zip(0..).all(fits);
        require(agree, "a constant's parts are not those of its type")
    }

    fn global(&self, global: &Global) -> Checked {
        self.name(global.name)?;
        self.ty(global.ty)?;
        let resource = self.module.types.resource(global.ty);
        let holds = self.module.types.holds(if global.space == AddressSpace::Storage {
            resource
        } else {
            global.ty
        });
        let is_handle = matches!(
            self.module.types.get(resource),
            Type::Texture(_) | Type::Sampler | Type::ComparisonSampler
        );
        let lacks = |forbidden| !holds.intersects(forbidden | Holds::OPAQUE);
        let fits_space = match global.space {
            AddressSpace::Function | AddressSpace::Device => false,
            AddressSpace::Private => self.module.types.is_constructible(global.ty),
            AddressSpace::Workgroup => {
                let words = Type::Array(TypeId::U32, Count::Runtime);
                lacks(Holds::RUNTIME_COUNT)
                    || !self.is_wgsl() && self.module.types.get(global.ty) == words
            }
            AddressSpace::Storage => lacks(Holds::BOOL | Holds::OVERRIDE_COUNT),
            AddressSpace::Uniform | AddressSpace::Immediate => {
                lacks(Holds::BOOL | Holds::ATOMIC | Holds::RUNTIME_COUNT | Holds::OVERRIDE_COUNT)
            }
            AddressSpace::Handle => is_handle,
        };
        require(fits_space, "the address space cannot hold this type")?;
        let fits_access = global.access == global.space.default_access()
            || (global.space, global.access) == (AddressSpace::Storage, Access::ReadWrite);
        require(fits_access, "the address space does not have this access mode")?;
        let Some(init) = global.init else { return Ok(()) };
        require(global.space == AddressSpace::Private, "only a private global has an initializer")?;
        self.known_early(init, self.module.override_exprs.next_handle())?;
        require(self.operand(init)? == global.ty, "the initializer has another type")
    }

    fn override_expr(&self, id: ExprId, expr: &OverrideExpr) -> Checked {
        self.ty(expr.ty)?;
        let Op::Override { id: declared } = expr.op else {
            require(expr.op.is_evaluable(), "an override-expression cannot do this")?;
            self.each_operand(expr.op, |value| self.known_early(value, id))?;
            return self.operation(expr.op, expr.ty);
        };
        let declared =
            self.module.overrides.get(declared).ok_or("the override is not in the module")?;
        self.name(declared.name)?;
        require(declared.ty == expr.ty && expr.ty.is_scalar(), "an override is a scalar")?;
        let Some(default) = declared.default else { return Ok(()) };
        self.known_early(default, id)?;
        require(self.operand(default)? == expr.ty, "the default has another type")
    }

    /// Checks that `value` is a constant, or an override-expression before `limit`.
    fn known_early(&self, value: Value, limit: ExprId) -> Checked {
        let is_early =
            value.as_constant().is_some() || value.as_override().is_some_and(|id| id < limit);
        require(is_early, "an operand is neither a constant nor an earlier override-expression")
    }

    fn signature(&self, function: &Function) -> Checked {
        let (types, code) = (&self.module.types, &self.module.code);
        self.name(function.name)?;
        self.ty(function.result)?;
        let returnable = function.result == TypeId::VOID || types.is_constructible(function.result);
        require(returnable, "a function cannot return this type")?;
        let insts = function.insts.range();
        let is_in_range =
            insts.end <= code.table_len() && function.params().range().end <= insts.end;
        require(is_in_range, "the function's instructions are not in the module")
    }

    fn entry_point(&self, entry: &EntryPoint) -> Checked {
        let module = self.module;
        let function =
            module.functions.get(entry.function).ok_or("the entry point has no function")?;
        let described = entry.params.len() == function.params().len();
        require(described, "an entry point has one list of attributes for each parameter")?;
        let is_compute = entry.stage == Stage::Compute;
        let waits = is_compute && entry.workgroup_size.is_none() && !self.is_wgsl();
        let asks = entry.params.iter().any(|io| io.builtin == Some(Builtin::WorkgroupSize));
        require(waits || !asks, "only a workgroup size that waits for the launch is an input")?;
        let counts =
            entry.params.iter().any(|io| io.builtin == Some(Builtin::GlobalInvocationIndex));
        require(!(waits && counts), "`global_invocation_index` needs a workgroup size")?;
        let is_sized = (waits || entry.workgroup_size.is_some() == is_compute)
            && (is_compute || entry.subgroup_size.is_none());
        require(is_sized, "a compute stage has a workgroup size, and no other stage has any size")?;
        entry.workgroup_size.into_iter().flatten().chain(entry.subgroup_size).try_for_each(|size| {
            self.known_early(size, module.override_exprs.next_handle())?;
            require(is_integer(self.operand(size)?), "a size is an integer")
        })
    }
}
