//! Types.
//!
//! An array or a structure has two forms, because offsets and strides are required where the host sees the
//! bytes and are invalid elsewhere.

use smallvec::SmallVec;
use spirv::{Capability, Decoration, Op, StorageClass, Word};
use xlate_ir::{AddressSpace, Arena, Count, Holds, Literal, Scalar, Type, TypeId, Types};

use super::{Builder, Id, Limit, WORKGROUP_WORDS_CONSTANT};
use crate::Version;

/// Which of a type's two declarations is meant. They differ only for arrays and structures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// Without a layout.
    Plain,
    /// With WGSL's offsets and strides.
    LaidOut,
}

impl Form {
    pub fn other(self) -> Self {
        if self == Self::Plain { Self::LaidOut } else { Self::Plain }
    }
}

/// Whether a value of type `ty` is an array or a structure.
#[inline]
pub fn is_aggregate(ty: TypeId) -> bool {
    !ty.is_numeric()
}

/// What has been declared for one type.
#[derive(Clone, Copy, Default)]
struct TypeIds {
    forms: [Id; 2],
    /// By address space. A pointer to a texture or a sampler is never an IR type.
    pointers: [Id; AddressSpace::Handle as usize],
}

/// The [`TypeIds`] of each type. Few of the hundreds of numeric types are used, so only those take room.
pub(super) struct TypeTable {
    /// The first stays empty, and stands for every type that has none of its own.
    rows: Vec<TypeIds>,
    row_of: Arena<TypeId, u32>,
}

impl TypeTable {
    pub fn new(types: &Types) -> Self {
        let mut rows = Vec::with_capacity(16 + types.interned().len());
        rows.push(TypeIds::default());
        Self { rows, row_of: Arena::filled(types.table_len(), 0) }
    }

    #[inline(always)]
    fn get(&self, ty: TypeId) -> &TypeIds {
        &self.rows[self.row_of[ty] as usize]
    }

    fn get_mut(&mut self, ty: TypeId) -> &mut TypeIds {
        if self.row_of[ty] == 0 {
            self.row_of[ty] = self.rows.len() as u32;
            self.rows.push(TypeIds::default());
        }
        &mut self.rows[self.row_of[ty] as usize]
    }
}

impl Builder<'_> {
    /// The plain form of a type that is not a pointer.
    #[inline]
    pub fn ty(&mut self, ty: TypeId) -> Id {
        self.ty_in(ty, Form::Plain)
    }

    #[inline]
    pub fn ty_in(&mut self, ty: TypeId, form: Form) -> Id {
        debug_assert!(!ty.is_pointer());
        match self.types.get(ty).forms[form as usize] {
            0 => self.declare_type(ty, form),
            id => id,
        }
    }

    /// The form of what `pointer` points at. OpenCL has only the plain one.
    #[inline]
    pub fn form_behind(&self, pointer: TypeId) -> Form {
        let shared = pointer.space().is_some_and(AddressSpace::is_host_shared);
        if shared && !self.is_opencl { Form::LaidOut } else { Form::Plain }
    }

    pub(super) fn is_declared(&self, ty: TypeId) -> bool {
        self.types.get(ty).forms[Form::Plain as usize] != 0
    }

    /// The type of an IR pointer.
    #[inline]
    pub fn pointer(&mut self, pointee: TypeId, space: AddressSpace) -> Id {
        match self.types.get(pointee).pointers.get(space as usize) {
            Some(&id) if id != 0 => id,
            _ => self.declare_pointer(pointee, space),
        }
    }

    /// The type of a parameter. Textures and samplers are passed by pointer, which every driver handles.
    pub fn parameter_type(&mut self, ty: TypeId) -> Id {
        match ty.space() {
            Some(space) => self.pointer(ty.pointee(), space),
            None if self.is_handle(ty) => self.pointer(ty, AddressSpace::Handle),
            None => self.ty(ty),
        }
    }

    /// Whether `ty` is a texture or a sampler.
    #[inline]
    pub fn is_handle(&self, ty: TypeId) -> bool {
        matches!(
            self.module.types.get(ty),
            Type::Texture(_) | Type::Sampler | Type::ComparisonSampler
        )
    }

    pub fn pointer_to(&mut self, pointee: Id, class: StorageClass) -> Id {
        self.intern_known(Op::TypePointer, None, &[class as Word, pointee])
    }

    /// The type of a function, given its result's and then its parameters'.
    pub fn function_type(&mut self, signature: &[Id]) -> Id {
        let fits = self.requirements.check(Limit::PARAMETERS, signature.len() - 1);
        if fits { self.intern(Op::TypeFunction, None, signature) } else { 0 }
    }

    pub(super) fn storage_class(&self, space: AddressSpace) -> StorageClass {
        match space {
            AddressSpace::Function => StorageClass::Function,
            AddressSpace::Workgroup => StorageClass::Workgroup,
            AddressSpace::Device if self.is_opencl => StorageClass::CrossWorkgroup,
            // A kernel keeps private variables, and what it is passed by value, in variables of its own.
            _ if self.is_opencl => StorageClass::Function,
            AddressSpace::Private => StorageClass::Private,
            AddressSpace::Storage if self.version >= Version::V1_3 => StorageClass::StorageBuffer,
            AddressSpace::Storage | AddressSpace::Uniform => StorageClass::Uniform,
            AddressSpace::Immediate => StorageClass::PushConstant,
            AddressSpace::Handle => StorageClass::UniformConstant,
            AddressSpace::Device => StorageClass::PhysicalStorageBuffer,
        }
    }

    /// Whether a buffer of type `ty` is its own block. It cannot nest, so nothing else has that type.
    #[inline]
    pub fn is_block(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        types.holds(ty).contains(Holds::RUNTIME_COUNT) && types.as_struct(ty).is_some()
    }

    /// The block of a buffer of type `ty`: the type itself, or a structure with it as the one member.
    pub(super) fn block(&mut self, ty: TypeId, space: AddressSpace) -> Id {
        let inner = self.ty_in(ty, Form::LaidOut);
        if self.is_block(ty) {
            return inner;
        }
        self.requirements.check(Limit::TYPE_DEPTH, self.module.types.depth(ty) as usize + 1);
        let id = self.declare(Op::TypeStruct, None, &[inner]);
        self.mark_block(id, space);
        self.place_member(id, 0, ty, 0);
        id
    }

    #[inline(never)]
    fn declare_pointer(&mut self, pointee: TypeId, space: AddressSpace) -> Id {
        let form = self.form_behind(pointee.pointer(space, space.default_access()));
        if space == AddressSpace::Device && !self.is_opencl {
            self.require_device_pointer(pointee);
        }
        let target = self.ty_in(pointee, form);
        let id = self.pointer_to(target, self.storage_class(space));
        if let Some(known) = self.types.get_mut(pointee).pointers.get_mut(space as usize) {
            *known = id;
        }
        id
    }

    /// Recursion is bounded by the IR's limit on type depth.
    #[inline(never)]
    fn declare_type(&mut self, ty: TypeId, form: Form) -> Id {
        let id = match self.module.types.get(ty) {
            Type::Array(element, count) => self.declare_array(ty, element, count, form),
            Type::Struct(_) => self.declare_struct(ty, form),
            _ if form == Form::LaidOut => self.ty(ty),
            Type::Void => self.declare(Op::TypeVoid, None, &[]),
            // OpenCL's integers have no sign, and its matrices are arrays of columns.
            Type::Scalar(scalar) | Type::Vector(scalar, _)
                if self.is_opencl && scalar.is_signed() =>
            {
                self.ty(ty.with_scalar(scalar.unsigned()))
            }
            Type::Matrix(_, columns, _) if self.is_opencl => {
                self.declare_array(ty, ty.component(), Count::Fixed(columns), form)
            }
            Type::Scalar(scalar) => self.declare_scalar(scalar),
            Type::Vector(_, count) | Type::Matrix(_, count, _) => {
                let op = if ty.is_matrix() { Op::TypeMatrix } else { Op::TypeVector };
                let component = self.ty(ty.component());
                self.declare(op, None, &[component, count])
            }
            // The two halves of an `atomic<vec2u>` are one 64-bit number.
            Type::Atomic(value) if value.is_vector() => self.ty(TypeId::of(Scalar::U64)),
            Type::Atomic(value) => self.ty(value),
            Type::Sampler | Type::ComparisonSampler => self.intern(Op::TypeSampler, None, &[]),
            Type::Texture(texture) => self.image(texture),
            Type::Buffer(_) | Type::Pointer(..) | Type::BindingArray(..) => {
                self.requirements.fail_unlowered("untyped memory");
                0
            }
        };
        self.types.get_mut(ty).forms[form as usize] = id;
        id
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => return self.declare(Op::TypeBool, None, &[]),
            Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::I8 | Scalar::U8 => self.require(Capability::Int8),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::AbstractInt | Scalar::AbstractFloat => {
                self.requirements.fail_unlowered("abstract numbers");
            }
        }
        let bits = scalar.size() * 8;
        if scalar == Scalar::F16 {
            // `half_pointer` may have declared it.
            self.intern(Op::TypeFloat, None, &[bits])
        } else if scalar.is_float() {
            self.declare(Op::TypeFloat, None, &[bits])
        } else {
            self.declare(Op::TypeInt, None, &[bits, scalar.is_signed().into()])
        }
    }

    fn declare_array(&mut self, ty: TypeId, element: TypeId, count: Count, form: Form) -> Id {
        let element = self.ty_in(element, form);
        let id = match count {
            Count::Fixed(count) => {
                let count = self.number(count);
                self.declare(Op::TypeArray, None, &[element, count])
            }
            // Only workgroup memory holds one without a layout.
            Count::Runtime if form == Form::Plain => {
                let count = self.specialized(WORKGROUP_WORDS_CONSTANT, Literal::u32(1));
                self.declare(Op::TypeArray, None, &[element, count])
            }
            Count::Runtime => self.declare(Op::TypeRuntimeArray, None, &[element]),
            Count::Override(count) => {
                self.declare(Op::TypeArray, None, &[element, self.override_id(count)])
            }
        };
        if form == Form::LaidOut {
            self.decorate(id, Decoration::ArrayStride, &[self.module.types.stride(ty)]);
        }
        id
    }

    /// `array<u32, 1>`, which the module's table of types may not have.
    pub(super) fn sample_mask_type(&mut self) -> Id {
        let operands = [self.ty(TypeId::U32), self.number(1)];
        self.intern(Op::TypeArray, None, &operands)
    }

    fn declare_struct(&mut self, ty: TypeId, form: Form) -> Id {
        let types = &self.module.types;
        let members = types.members(ty);
        if !self.requirements.check(Limit::MEMBERS, members.len()) {
            return self.id();
        }
        let mut parts = SmallVec::<[Id; 32]>::new();
        members.iter().for_each(|member| parts.push(self.ty_in(member.ty, form)));
        let id = self.declare(Op::TypeStruct, None, &parts);
        if form == Form::LaidOut {
            if self.is_block(ty) {
                self.mark_block(id, AddressSpace::Storage);
            }
            for (index, member) in (0..).zip(members) {
                self.place_member(id, index, member.ty, member.offset);
            }
        }
        if self.keeps_names
            && let Some(declared) = types.as_struct(ty)
        {
            self.name(id, declared.name);
            for (index, member) in (0..).zip(members) {
                self.debug_name(Op::MemberName, &[id, index], member.name);
            }
        }
        id
    }

    /// Before 1.3 a storage buffer is told from a uniform one by its decoration, not by its storage class.
    fn mark_block(&mut self, id: Id, space: AddressSpace) {
        let old_storage = space == AddressSpace::Storage && self.version < Version::V1_3;
        self.decorate(
            id,
            if old_storage { Decoration::BufferBlock } else { Decoration::Block },
            &[],
        );
    }

    /// A matrix's layout is stated on the member that holds it, even through arrays.
    fn place_member(&mut self, id: Id, index: Word, mut ty: TypeId, offset: u32) {
        let types = &self.module.types;
        self.decorate_member(id, index, Decoration::Offset, &[offset]);
        while is_aggregate(ty)
            && let Some(element) = types.element(ty)
        {
            ty = element;
        }
        if ty.is_matrix() {
            self.decorate_member(id, index, Decoration::ColMajor, &[]);
            self.decorate_member(id, index, Decoration::MatrixStride, &[types.stride(ty)]);
        }
    }
}
