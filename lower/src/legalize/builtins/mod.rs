//! Built-in functions: guards their arguments, and replaces those that the target lacks.

mod algebra;
mod bits;
mod external;
mod math;
mod packing;
mod sync;
mod textures;

use xlate_ir::{Effects, Intrinsic, Operands, OverloadId, TypeId, Value};

use super::build::scalar_of;
use super::{Legalizer, Operand};
use crate::Needs;

impl Legalizer<'_> {
    /// A call that the source makes, which gives a `ty`.
    pub(super) fn intrinsic_instruction(
        &mut self,
        overload: OverloadId,
        args: Operands,
        ty: TypeId,
    ) -> Option<Operand> {
        let (intrinsic, source_args) = (overload.intrinsic(), &self.source.code[args]);
        let value = match intrinsic {
            _ if intrinsic.touch().is_none() => self.overload(overload, ty, args),
            Intrinsic::BufferView | Intrinsic::BufferArrayView => {
                return Some(self.buffer_view(source_args, ty.pointee()));
            }
            Intrinsic::BufferLength => self.buffer_length(source_args[0]),
            Intrinsic::ArrayLength => {
                let array = self.operand(source_args[0]);
                self.array_length(array)
            }
            Intrinsic::WorkgroupUniformLoad => self.workgroup_uniform_load(source_args[0], ty),
            _ if intrinsic.effects().contains(Effects::WRITES) => {
                self.unless_discarded(ty, |this| Some(this.access(overload, args, ty)))?
            }
            _ => self.access(overload, args, ty),
        };
        Some(value.into())
    }

    /// A call that works on a texture or an atomic.
    fn access(&mut self, overload: OverloadId, args: Operands, ty: TypeId) -> Value {
        self.texture_instruction(overload, args, ty)
            .unwrap_or_else(|| self.overload(overload, ty, args))
    }

    fn overload(&mut self, overload: OverloadId, ty: TypeId, args: Operands) -> Value {
        let (intrinsic, args) = (overload.intrinsic(), self.values(args));
        if let Some(rewritten) = self.rewrite(intrinsic, ty, &args) {
            return rewritten;
        }
        self.b.call_overload(overload, ty, &args)
    }

    /// A call that gives a `ty`, in whatever form the target needs.
    pub(super) fn builtin(&mut self, intrinsic: Intrinsic, ty: TypeId, args: &[Value]) -> Value {
        self.rewrite(intrinsic, ty, args).unwrap_or_else(|| self.b.call_as(ty, intrinsic, args))
    }

    /// The call in another form, unless the target takes it as it is.
    fn rewrite(&mut self, intrinsic: Intrinsic, ty: TypeId, args: &[Value]) -> Option<Value> {
        let first = self.b.ty(*args.first()?);
        match intrinsic {
            Intrinsic::All | Intrinsic::Any if first.is_scalar() => Some(args[0]),
            Intrinsic::Abs if scalar_of(first).is_unsigned() => Some(args[0]),
            Intrinsic::Length if first.is_scalar() => Some(self.b.call(Intrinsic::Abs, args)),
            Intrinsic::Distance if first.is_scalar() => {
                let difference = self.b.sub(args[0], args[1]);
                Some(self.b.call(Intrinsic::Abs, &[difference]))
            }
            Intrinsic::Clamp if self.may_cross(args[1], args[2]) => Some(self.min_of_max(args)),
            // A native one is undefined for other edges, where WGSL has a result.
            Intrinsic::Smoothstep if !self.is_ascending(args[0], args[1]) => {
                self.replace(intrinsic, ty, args)
            }
            Intrinsic::SubgroupBallot => self.masked_ballot(args),
            Intrinsic::ExtractBits | Intrinsic::InsertBits => self.bit_field(intrinsic, args),
            _ if (self.profile.lacks)(intrinsic, first) => self.replace(intrinsic, ty, args),
            _ if self.needs(Needs::SCALAR_SUBGROUPS) => self.exchange_by_component(intrinsic, args),
            _ => None,
        }
    }

    #[inline(never)]
    fn replace(&mut self, intrinsic: Intrinsic, ty: TypeId, args: &[Value]) -> Option<Value> {
        (self.replace_math(intrinsic, ty, args))
            .or_else(|| self.replace_algebra(intrinsic, ty, args))
            .or_else(|| self.replace_bits(intrinsic, ty, args))
            .or_else(|| self.replace_packing(intrinsic, ty, args))
            .or_else(|| self.replace_sync(intrinsic, ty, args))
    }

    /// Whether `low` may be greater than `high`, which a native `clamp` leaves undefined.
    fn may_cross(&self, low: Value, high: Value) -> bool {
        self.is_checked()
            && self.b.range(low).max > self.b.range(high).min
            && !(scalar_of(self.b.ty(low)).is_float() && self.is_ascending(low, high))
    }
}
