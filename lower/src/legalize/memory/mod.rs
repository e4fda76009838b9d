//! Variables, and the ways to reach into them.
//!
//! A variable keeps its type wherever the target can give it WGSL's layout. Otherwise it becomes bytes or
//! words, and a pointer into it is a `place`: an offset that only turns into code at a load or a store.

mod access;
mod binding_arrays;
mod composite;
mod layout;
mod lengths;
mod place;
mod snapshot;
mod spill;
mod words;

use xlate_ir::{
    Access, AddressSpace, Count, Dimension, Global, GlobalId, Holds, Module, Op, Scalar, Scratch,
    ScratchArena, ScratchVec, Semantics, TexelFormat, Texture, TextureKind, Type, TypeId, Value,
};

use self::place::Place;
pub use self::place::{PlaceId, PlaceShape};
use super::{Legalizer, Map, Operand};
use crate::specialize::Chosen;
use crate::{Needs, SlotScheme, UniformLayout};

/// What a global of the source has become.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Itself.
    Typed,
    /// Cells that hold the bytes of this type.
    Untyped(Cells, TypeId),
    /// The first member of a block that also holds hidden inputs.
    Wrapped,
    /// The first plane of an external texture.
    Frame { plane: GlobalId, parameters: GlobalId },
}

/// What untyped memory is made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Cells {
    /// `Type::Buffer`, which the target can view as any scalar or vector.
    Bytes,
    /// An array of `u32`.
    Words,
    /// An array of `atomic<u32>`, since two invocations may write the halves of one word.
    AtomicWords,
    /// An array of `vec4<u32>`, which every target can put in a uniform block.
    Rows,
}

pub struct Memory<'a> {
    /// `None` for a global that no chosen entry point uses.
    forms: ScratchArena<'a, GlobalId, Option<Form>>,
    places: ScratchArena<'a, PlaceId, Place>,
    /// For the buffers that the current function indexes, the last index of the runtime-sized array.
    last_indices: ScratchArena<'a, GlobalId, Option<Value>>,
    measured: ScratchVec<'a, GlobalId>,
    /// Whether any global that is used ends in a runtime-sized array.
    pub has_open_buffers: bool,
    /// For each binding array without a count, the variable that holds its last index.
    last_bindings: Map<GlobalId, GlobalId>,
    spills: spill::Spills,
}

impl<'a> Memory<'a> {
    pub fn new(module: &Module, scratch: &'a Scratch) -> Self {
        Self {
            forms: scratch.table(module.globals.len(), None),
            places: scratch.arena(32),
            last_indices: scratch.table(module.globals.len(), None),
            measured: scratch.vec(4),
            has_open_buffers: false,
            last_bindings: Map::default(),
            spills: spill::Spills::default(),
        }
    }

    #[inline]
    pub fn form(&self, global: GlobalId) -> Form {
        self.forms[global].unwrap_or(Form::Typed)
    }
}

impl Legalizer<'_> {
    /// Gives each global that `entries` use the type that the target will see.
    pub(super) fn plan_globals(&mut self, entries: &[Chosen]) {
        let (info, mut plan) = (self.info, Plan::default());
        for chosen in entries {
            info.globals(chosen.entry.function).for_each(|(id, _)| {
                if self.memory.forms[id].is_none() {
                    self.memory.forms[id] = Some(self.plan_global(id, &mut plan));
                }
            });
        }
        if self.source.override_exprs.is_empty() {
            return;
        }
        // The others are never written, but must not refer to the overrides, which are gone.
        for (id, global) in self.source.globals.iter() {
            let is_overridden = global.init.is_some_and(|init| init.as_override().is_some())
                || self.source.types.holds(global.ty).contains(Holds::OVERRIDE_COUNT);
            if is_overridden && self.memory.forms[id].is_none() {
                self.b.module.globals[id] = Global { ty: TypeId::U32, init: None, ..*global };
            }
        }
    }

    fn plan_global(&mut self, id: GlobalId, plan: &mut Plan) -> Form {
        let global = self.source.globals[id];
        self.b.span = global.span;
        self.memory.has_open_buffers |=
            self.source.types.holds(global.ty).contains(Holds::RUNTIME_COUNT);
        let ty = self.with_fixed_count(self.source.types.resource(global.ty));
        let (mut form, mut ty) = match self.b.module.types.as_texture(ty) {
            Some(texture) => self.plan_texture(global, texture, plan).unwrap_or((Form::Typed, ty)),
            None => match self.cells_for(global, ty, plan) {
                Some(cells) => (Form::Untyped(cells, ty), self.type_of_cells(cells, ty)),
                None => {
                    self.wrap_immediates(global).map_or((Form::Typed, ty), |it| (Form::Wrapped, it))
                }
            },
        };
        if let Some(count) = self.source.types.binding_count(global.ty) {
            ty = self.b.module.types.intern(Type::BindingArray(ty, count));
            if let Form::Untyped(_, whole) = &mut form {
                *whole = global.ty;
            }
        }
        // An entry point stores what waits for the pipeline.
        let init = global.init.and_then(|init| self.overrides.known(init)).map(Value::from);
        let is_moved = global.space == AddressSpace::Immediate && self.is_sdl3_on_vulkan();
        let space = if is_moved { AddressSpace::Uniform } else { global.space };
        self.b.module.globals[id] = Global { ty, init, space, ..global };
        form
    }

    /// The form and the type of a texture, unless it stays as it is.
    fn plan_texture(
        &mut self,
        global: Global,
        mut texture: Texture,
        plan: &mut Plan,
    ) -> Option<(Form, TypeId)> {
        match &mut texture.kind {
            TextureKind::Storage(_, Access::Read) if self.is_sdl3_on_vulkan() => {
                texture.kind = TextureKind::Sampled(texture.kind.scalar());
            }
            TextureKind::Storage(format @ TexelFormat::Bgra8Unorm, _)
                if self.needs(Needs::NO_BGRA_STORAGE) =>
            {
                *format = TexelFormat::Rgba8Unorm;
            }
            TextureKind::External => {
                let plane =
                    Texture { dimension: Dimension::D2, kind: TextureKind::Sampled(Scalar::F32) };
                let ty = self.b.module.types.intern(Type::Texture(plane));
                return Some((self.declare_frame(global.name, ty, &mut plan.frame_block), ty));
            }
            _ => return None,
        }
        Some((Form::Typed, self.b.module.types.intern(Type::Texture(texture))))
    }

    /// There immediates are a uniform buffer, and a storage texture that is only read is a sampled image.
    fn is_sdl3_on_vulkan(&self) -> bool {
        self.options.is_for_sdl3() && self.profile.slots == SlotScheme::Vulkan
    }

    /// `ty`, with a number in place of an override as its count, unless that is kept.
    fn with_fixed_count(&mut self, ty: TypeId) -> TypeId {
        let mut sized = self.source.types.get(ty);
        let (Type::Array(_, count) | Type::Buffer(count)) = &mut sized else { return ty };
        let Count::Override(expr) = *count else { return ty };
        let size = self.size(expr.into());
        *count =
            size.as_override().map_or(Count::Fixed(self.b.range(size).max as u32), Count::Override);
        self.b.module.types.intern(sized)
    }

    /// The cells that `global`, which holds a `ty`, must be made of, if it cannot keep its type.
    fn cells_for(&self, global: Global, ty: TypeId, plan: &mut Plan) -> Option<Cells> {
        let (types, layout) = (&self.b.module.types, self.profile.uniform_layout);
        let needs_rows = match global.space {
            AddressSpace::Storage if self.needs(Needs::UNTYPED_STORAGE) => {
                return Some(Cells::Bytes);
            }
            AddressSpace::Immediate if self.is_sdl3_on_vulkan() => return Some(Cells::Rows),
            AddressSpace::Uniform if layout == UniformLayout::Untyped => return Some(Cells::Bytes),
            AddressSpace::Immediate if layout == UniformLayout::Untyped => {
                return (self.source.semantics == Semantics::Wgsl).then_some(Cells::Words);
            }
            AddressSpace::Uniform => layout != UniformLayout::Any,
            AddressSpace::Immediate => layout == UniformLayout::Direct3d,
            _ => false,
        };
        if needs_rows {
            return (!plan.layouts.fits(types, ty, layout)).then_some(Cells::Rows);
        }
        let holds = types.holds(ty);
        if global.space == AddressSpace::Workgroup
            && holds & (Holds::BOOL | Holds::ATOMIC) == Holds::BOOL
            && self.works_around(Needs::WORKGROUP_BOOLS_AS_WORDS)
        {
            let splits_words = holds.contains(Holds::F16);
            return Some(if splits_words { Cells::AtomicWords } else { Cells::Words });
        }
        if !holds.contains(Holds::BUFFER) {
            return None;
        }
        let splits_words = global.access.can_write()
            && *plan.views_f16.get_or_insert_with(|| views_f16(self.source));
        Some(if splits_words { Cells::AtomicWords } else { Cells::Words })
    }

    fn type_of_cells(&mut self, cells: Cells, ty: TypeId) -> TypeId {
        let types = &mut self.b.module.types;
        let (size, is_fixed) =
            (types.layout(ty).size, !types.holds(ty).contains(Holds::RUNTIME_COUNT));
        let count =
            |bytes: u32| if is_fixed { Count::Fixed(size.div_ceil(bytes)) } else { Count::Runtime };
        let cells = match cells {
            Cells::Bytes => Type::Buffer(count(1)),
            Cells::Words => Type::Array(TypeId::U32, count(4)),
            Cells::AtomicWords => Type::Array(types.intern(Type::Atomic(TypeId::U32)), count(4)),
            Cells::Rows => Type::Array(TypeId::vector(Scalar::U32, 4), count(16)),
        };
        types.intern(cells)
    }

    /// What the source's global `id` is as an operand.
    pub(super) fn global_operand(&mut self, id: GlobalId) -> Operand {
        match self.memory.form(id) {
            Form::Typed => self.global(id).into(),
            Form::Untyped(_, ty) => self.place(Place::whole(id, ty)),
            Form::Wrapped => {
                let block = self.global(id);
                self.b.part(block, 0).into()
            }
            Form::Frame { .. } => Operand::Frame(id),
        }
    }

    /// The type of a value, or of what a pointer points at.
    pub(super) fn pointee(&self, operand: Operand) -> Option<TypeId> {
        match operand {
            Operand::Value(value) => Some(self.b.ty(value).pointee()),
            Operand::Place(place) => Some(self.memory.places[place].ty),
            Operand::Frame(_) => None,
        }
    }
}

/// What is worked out at most once while the globals are planned.
#[derive(Default)]
struct Plan {
    layouts: layout::Verdicts,
    views_f16: Option<bool>,
    frame_block: Option<TypeId>,
}

/// Whether any buffer is viewed as something that holds an `f16`.
fn views_f16(module: &Module) -> bool {
    let mut insts = module.functions.iter().flat_map(|(_, function)| &module.code[function.insts]);
    insts.any(|inst| {
        matches!(inst.op, Op::Intrinsic { overload, .. } if overload.intrinsic().takes_template())
            && module.types.holds(inst.ty.pointee()).contains(Holds::F16)
    })
}
