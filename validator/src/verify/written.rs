//! The rules that both front ends keep by construction, and that only IR written by hand can break.
//!
//! A sound module may use any scalar anywhere, and lay out a structure in any way. The targets take less:
//! WGSL's scalars everywhere, and the others only as the code for PTX uses them.

use hashbrown::HashSet;
use xlate_ir::{
    AddressSpace, Arena, Diagnostic, Global, Intrinsic, Module, Op, Scalar, Semantics, Stage, Type,
    TypeId,
};

use super::{Checked, at, require, verify};

/// Checks that `module` is sound, and is also such as a front end could have made.
pub fn verify_written(module: &Module) -> Result<(), Diagnostic> {
    verify(module)?;
    let rules = Rules::new(module)?;
    for (_, global) in module.globals.iter() {
        rules.global(global).map_err(at(global.span))?;
    }
    for (_, expr) in module.override_exprs.iter() {
        require(module.semantics == Semantics::Wgsl, "only WGSL has overrides")
            .and_then(|()| rules.operation(expr.op, expr.ty))
            .map_err(at(expr.span))?;
    }
    for (_, function) in module.functions.iter() {
        rules.allow(rules.width(function.result), Width::Wide).map_err(at(function.span))?;
        for id in function.insts {
            let inst = &module.code[id];
            rules.operation(inst.op, inst.ty).map_err(at(module.code.span(id)))?;
        }
    }
    let mut names = HashSet::new();
    module.entry_points.iter().try_for_each(|entry| {
        let has_stage = module.semantics == Semantics::Wgsl || entry.stage == Stage::Compute;
        let mut sizes = entry.workgroup_size.into_iter().flatten().chain(entry.subgroup_size);
        require(names.insert(module.entry_name(entry)), "two entry points have this name")
            .and(require(has_stage, "only WGSL has this stage"))
            .and(
                sizes.try_for_each(|it| rules.allow(rules.width(module.type_of(it)), Width::Usual)),
            )
            .map_err(at(entry.result_span))
    })
}

/// The most unusual scalar in a type. The later it is, the fewer its uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    /// One of WGSL's.
    Usual,
    /// Of 64 bits.
    Wide,
    /// An integer of 8 or 16 bits.
    Narrow,
}

struct Rules<'a> {
    module: &'a Module,
    /// Of each type that is not numeric.
    widths: Arena<TypeId, Width>,
}

impl<'a> Rules<'a> {
    /// Finds the width of each type, whose parts come before it, and checks the layout of each structure.
    fn new(module: &'a Module) -> Result<Self, Diagnostic> {
        let types = &module.types;
        let mut rules = Self { module, widths: Arena::filled(types.table_len(), Width::Usual) };
        for ty in types.interned() {
            let mut width = match types.get(ty) {
                Type::Atomic(part) | Type::Array(part, _) | Type::BindingArray(part, _) => {
                    rules.width(part)
                }
                _ => Width::Usual,
            };
            for member in types.members(ty) {
                let align = types.layout(member.ty).align;
                let fits = member.offset.is_multiple_of(align) && align <= types.layout(ty).align;
                require(fits, "the member is not aligned").map_err(at(member.span))?;
                width = width.max(rules.width(member.ty));
            }
            rules.widths[ty] = width;
        }
        Ok(rules)
    }

    fn width(&self, ty: TypeId) -> Width {
        match ty.pointee().scalar() {
            Some(Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16) => Width::Narrow,
            Some(Scalar::I64 | Scalar::U64 | Scalar::F64) => Width::Wide,
            Some(_) => Width::Usual,
            None => self.widths[ty.pointee()],
        }
    }

    fn allow(&self, width: Width, most: Width) -> Checked {
        let is_wgsl = self.module.semantics == Semantics::Wgsl;
        require(!is_wgsl || width == Width::Usual, "WGSL has no scalar of this size")?;
        require(width <= most, "a scalar of this size cannot be used here")
    }

    fn global(&self, global: &Global) -> Checked {
        use AddressSpace::{Handle, Storage, Uniform, Workgroup};
        let is_resource = matches!(global.space, Uniform | Storage | Handle);
        require(is_resource || global.binding.is_none(), "only a resource has a binding")?;
        let is_for_wgsl = matches!(global.space, Uniform | Handle);
        require(
            !is_for_wgsl || self.module.semantics == Semantics::Wgsl,
            "only WGSL has this address space",
        )?;
        let most = if global.space == Workgroup { Width::Usual } else { Width::Wide };
        self.allow(self.width(global.ty), most)
    }

    fn operation(&self, op: Op, ty: TypeId) -> Checked {
        let is_plain = |ty: TypeId| ty.pointee().is_scalar();
        let (mut width, mut are_scalars) = (self.width(ty), ty == TypeId::VOID || is_plain(ty));
        self.module.code.for_each_operand(op, |value| {
            let ty = self.module.type_of(value);
            (width, are_scalars) = (width.max(self.width(ty)), are_scalars && is_plain(ty));
        });
        let most = match op {
            Op::Load { .. } | Op::Store { .. } | Op::Convert { .. } if are_scalars => Width::Narrow,
            Op::Intrinsic { overload, .. } if !takes_64_bits(overload.intrinsic()) => Width::Usual,
            Op::Switch { .. } | Op::Case { .. } | Op::View { .. } => Width::Usual,
            Op::Index { index, .. } if self.width(self.module.type_of(index)) != Width::Usual => {
                Width::Usual
            }
            _ if ty.pointee().is_matrix() => Width::Usual,
            _ => Width::Wide,
        };
        self.allow(width, most)
    }
}

fn takes_64_bits(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Fma | InverseSqrt | Max | Min | Round | Select | Sqrt | Trunc)
        || intrinsic.name().starts_with("atomic")
}
