//! Calls of built-in functions.

mod shared;
mod texture;

use spirv::{Capability, GlslStd450Op as Glsl, Op as Spv, Word};
use xlate_ir::{Operands, OverloadId, Type, TypeId, Value};
use xlate_lower::TextureCall;

use super::Writer;
use crate::builder::Id;
use crate::spelling::{Spelling, opencl_spelling, spelling};

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, overload: OverloadId, ty: TypeId, list: Operands) -> Id {
        let args = &self.module.code[list];
        let first = args.first().map_or(TypeId::VOID, |&first| self.number_type(first));
        let spelling = match self.builder.is_opencl {
            true => opencl_spelling(overload.intrinsic(), first),
            false => spelling(overload.intrinsic(), first),
        };
        match spelling {
            Spelling::Lacking => self.unlowered(overload.intrinsic().name()),
            Spelling::Core(op) => self.compute_from(op, ty, args),
            Spelling::ControlledDerivative(op) => {
                self.builder.require(Capability::DerivativeControl);
                self.compute_from(op, ty, args)
            }
            Spelling::Glsl(op) => {
                let start = self.open_with::<4>(args);
                let id = self.close_extended(start, op as Word, ty);
                if op == Glsl::Fma { self.builder.keep_exact(id, ty) } else { id }
            }
            Spelling::OpenCl(op) => self.library_call(op, ty, args),
            Spelling::Frexp => self.frexp(ty, args[0]),
            Spelling::PackHalves => self.pack_halves(args[0]),
            Spelling::UnpackHalves => self.unpack_halves(ty, args[0]),
            Spelling::Select => {
                let operands =
                    [self.broadcast(args[2], ty), self.value(args[1]), self.value(args[0])];
                self.compute(Spv::Select, ty, operands)
            }
            Spelling::Mix => {
                let args = [self.value(args[0]), self.value(args[1]), self.broadcast(args[2], ty)];
                self.glsl(Glsl::FMix, ty, &args)
            }
            Spelling::Saturate => {
                let args = [self.value(args[0]), self.builder.zero(ty), self.builder.splat(ty, 1)];
                self.glsl(Glsl::FClamp, ty, &args)
            }
            Spelling::ArrayLength => self.array_length(args[0]),
            Spelling::Texture => match TextureCall::of(self.module, overload, list) {
                Some(call) => self.texture(&call, ty),
                None => self.unlowered("texture function without a texture"),
            },
            Spelling::Atomic(op) => self.atomic(op, ty, first, args),
            Spelling::Barrier(memory, space) => self.barrier(memory, space),
            Spelling::Order(scope) => self.order(scope),
            Spelling::Subgroup(op, capability) => self.subgroup(op, capability, ty, args),
            Spelling::Reduction(op, operation) => self.reduction(op, operation, ty, args[0]),
            Spelling::QuadSwap(direction) => self.quad_swap(direction, ty, args[0]),
        }
    }

    /// The type of `value`, or of the number in the atomic that it points at.
    #[inline]
    fn number_type(&self, value: Value) -> TypeId {
        let ty = self.module.type_of(value);
        if ty.is_pointer()
            && let Type::Atomic(number) = self.module.types.get(ty.pointee())
        {
            return number;
        }
        ty
    }

    fn glsl(&mut self, op: Glsl, ty: TypeId, args: &[Id]) -> Id {
        self.extended(op as Word, ty, args)
    }

    /// Writes the instruction `op` of the environment's extended set.
    pub(super) fn extended(&mut self, op: Word, ty: TypeId, args: &[Id]) -> Id {
        let start = self.builder.code.open::<4>();
        args.iter().for_each(|&arg| self.builder.code.push(arg));
        self.close_extended(start, op, ty)
    }

    fn close_extended(&mut self, start: usize, op: Word, ty: TypeId) -> Id {
        let operands = [self.builder.ty(ty), self.builder.id(), self.builder.library(), op];
        self.builder.code.close(start, Spv::ExtInst, operands);
        operands[1]
    }
}
