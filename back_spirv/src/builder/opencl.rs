//! What only a module for OpenCL declares: the types that its arguments arrive in, and its built-in values.

use smallvec::{SmallVec, smallvec};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};
use xlate_ir::{Builtin, Count, Global, GlobalId, Scalar, Stage, Type, TypeId, Value};

use super::{Builder, Id, Limit};

impl Builder<'_> {
    /// Makes `id` the pointer to `global` in the function being written.
    pub fn bind_global(&mut self, global: GlobalId, id: Id) {
        self.values[Value::from(global)] = id;
    }

    /// The type of that pointer. Where the host decides the length, it points at the first word.
    pub fn global_pointer(&mut self, global: &Global) -> Id {
        match self.module.types.get(global.ty) {
            Type::Buffer(_) => self.buffer_pointer(TypeId::U32),
            Type::Array(element, Count::Runtime) => self.pointer(element, global.space),
            _ => self.pointer(global.ty, global.space),
        }
    }

    /// The type of a pointer to a `ty` in a buffer.
    pub fn buffer_pointer(&mut self, ty: TypeId) -> Id {
        let pointee = self.ty(ty);
        self.pointer_to(pointee, StorageClass::CrossWorkgroup)
    }

    /// The type of an argument that passes a `ty` by value. An array must be a structure of its elements.
    pub fn argument_type(&mut self, ty: TypeId) -> Id {
        match self.module.types.get(ty) {
            Type::Array(element, Count::Fixed(count))
                if self.requirements.check(Limit::MEMBERS, count as usize) =>
            {
                let members: SmallVec<[Id; 16]> = smallvec![self.ty(element); count as usize];
                self.intern(Op::TypeStruct, None, &members)
            }
            _ => self.ty(ty),
        }
    }

    /// A pointer to 16-bit floats in a function variable, which every device can convert from and to.
    pub fn half_pointer(&mut self) -> Id {
        self.require(Capability::Float16Buffer);
        let half = self.intern(Op::TypeFloat, None, &[16]);
        self.pointer_to(half, StorageClass::Function)
    }

    /// A value of type `ty` whose parts are yet to be inserted.
    pub fn undefined(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, Some(ty), &[])
    }

    /// The module's one variable for a built-in value of type `ty`, and the type that OpenCL gives it.
    pub fn kernel_input(&mut self, builtin: Builtin, ty: TypeId) -> (Id, TypeId) {
        let builtin = match builtin {
            Builtin::WorkgroupSize => BuiltIn::WorkgroupSize,
            // OpenCL's `SubgroupSize` is smaller in a subgroup that is not full.
            Builtin::SubgroupSize => BuiltIn::SubgroupMaxSize,
            _ => self.builtin(builtin, Stage::Compute).0,
        };
        let is_size = ty.is_vector() || builtin == BuiltIn::LocalInvocationIndex;
        let ty = if is_size { ty.with_scalar(Scalar::U64) } else { ty };
        if let Some(&(_, variable)) = self.kernel_inputs.iter().find(|known| known.0 == builtin) {
            return (variable, ty);
        }
        let pointee = self.ty(ty);
        let pointer = self.pointer_to(pointee, StorageClass::Input);
        let variable = self.variable(pointer, StorageClass::Input, None);
        self.decorate(variable, Decoration::BuiltIn, &[builtin as Word]);
        self.kernel_inputs.push((builtin, variable));
        (variable, ty)
    }
}
