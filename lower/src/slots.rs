//! Gives every resource of an entry point its slot. `docs/bindings.md` states the rules for users.
//!
//! A slot depends on the whole source module and never on which entry points are written, so that shaders
//! translated one by one share a layout.

use xlate_ir::{
    AddressSpace, Binding, Count, Diagnostic, EntryPoint, Global, GlobalId, Module, Stage, Texture,
    TextureKind, Type,
};
use xlate_validator::{ModuleInfo, Uses};

use crate::{ArgumentTable, Code, RegisterClass, Role, Slot, SlotScheme};

/// The Direct3D register space of the hidden inputs, at `b0`, and of the immediates, at `b1`.
pub const RESERVED_SPACE: u32 = 1000;
/// Where Direct3D has the array of raw buffers that the high word of a device address indexes.
pub const DIRECT3D_DEVICE_MEMORY: Slot =
    Slot::Register { class: RegisterClass::ReadWrite, index: 0, space: RESERVED_SPACE };
/// The Metal buffers that a vertex stage leaves free for its vertex buffers.
pub const METAL_VERTEX_BUFFERS: std::ops::Range<u32> = 21..29;
const METAL_IMMEDIATES: u32 = 29;
const METAL_HIDDEN_INPUTS: u32 = 30;
const METAL_TEXTURES: u32 = 128;
const METAL_SAMPLERS: u32 = 16;
const USUAL_RESOURCES: usize = 16;

/// Something that the host binds for a source variable.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub variable: GlobalId,
    pub role: Role,
    pub class: RegisterClass,
    pub table: ArgumentTable,
    /// Immediates and hidden inputs have none.
    pub binding: Option<Binding>,
    /// That of a binding array, which Metal takes as a buffer.
    pub count: Option<Count>,
}

impl Claim {
    pub fn of_hidden_block(variable: GlobalId) -> Self {
        let (class, table) = UNIFORM;
        Self { variable, role: Role::HiddenInputs, class, table, binding: None, count: None }
    }
}

/// Metal's resources in the order of their indices.
struct Arguments(Vec<(ArgumentTable, Binding)>);

pub(crate) struct Slots<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    scheme: SlotScheme,
    /// For each external texture, in order, the binding of its second plane. Its parameters come next.
    planes: Vec<(GlobalId, Binding)>,
    /// On Metal, the numbering that all entry points share, unless it overflows.
    shared: Option<Arguments>,
}

impl<'a> Slots<'a> {
    pub fn new(
        module: &'a Module,
        info: &'a ModuleInfo,
        scheme: SlotScheme,
    ) -> Result<Self, Diagnostic> {
        let mut slots = Self { module, info, scheme, planes: planes(module)?, shared: None };
        if scheme == SlotScheme::Metal {
            let entries = module.entry_points.iter();
            let shared = Arguments::new(&slots, info.entry_globals());
            let fits = |entry: &EntryPoint| {
                slots
                    .claims(entry)
                    .into_iter()
                    .all(|claim| shared.slot(claim, entry.stage).is_some())
            };
            // No table is smaller than that of the samplers.
            let all_fit = shared.0.len() <= METAL_SAMPLERS as usize || entries.clone().all(fits);
            slots.shared = all_fit.then_some(shared);
        }
        Ok(slots)
    }

    /// Visits what `entry` accesses statically, with its slot.
    pub fn assign(
        &self,
        entry: &EntryPoint,
        visit: &mut dyn FnMut(Claim, Slot),
    ) -> Result<(), Diagnostic> {
        let is_own = self.scheme == SlotScheme::Metal && self.shared.is_none();
        let own = is_own.then(|| Arguments::new(self, self.info.globals(entry.function)));
        let mut unplaced = None;
        self.for_each_claim(self.info.globals(entry.function), &mut |claim| {
            let slot = match own.as_ref().or(self.shared.as_ref()) {
                Some(arguments) => arguments.slot(claim, entry.stage),
                None if self.scheme == SlotScheme::Direct3d => register(claim),
                // A kernel's arguments are numbered afterwards, when all of them are known.
                None => Some(descriptor(claim)),
            };
            match slot {
                Some(slot) => visit(claim, slot),
                None => _ = unplaced.get_or_insert(claim),
            }
        });
        unplaced.map_or(Ok(()), |claim| Err(self.no_slot(claim, entry)))
    }

    /// The slot of the block of hidden inputs.
    pub fn hidden(&self) -> Slot {
        match self.scheme {
            SlotScheme::Vulkan | SlotScheme::OpenCl => Slot::PushConstants,
            SlotScheme::Direct3d => reserved_register(0),
            SlotScheme::Metal => metal_buffer(METAL_HIDDEN_INPUTS),
        }
    }

    /// The slot of a `var<immediate>`.
    pub fn immediates(&self) -> Slot {
        match self.scheme {
            SlotScheme::Direct3d => reserved_register(1),
            SlotScheme::Metal => metal_buffer(METAL_IMMEDIATES),
            _ => Slot::PushConstants,
        }
    }

    /// What `entry` accesses statically.
    pub fn claims(&self, entry: &EntryPoint) -> Vec<Claim> {
        let mut claims = Vec::with_capacity(USUAL_RESOURCES);
        self.for_each_claim(self.info.globals(entry.function), &mut |claim| claims.push(claim));
        claims
    }

    fn for_each_claim(
        &self,
        globals: impl Iterator<Item = (GlobalId, Uses)>,
        visit: &mut dyn FnMut(Claim),
    ) {
        globals.for_each(|(variable, _)| {
            let global = &self.module.globals[variable];
            let count = self.module.types.binding_count(global.ty);
            let mut claim = |role, (class, table), binding| {
                let table = if count.is_some() { ArgumentTable::Buffer } else { table };
                visit(Claim { variable, role, class, table, binding, count })
            };
            if let Some(kind) = kind(self.module, global) {
                claim(Role::Declared, kind, global.binding);
            }
            if let Ok(at) = self.planes.binary_search_by_key(&variable, |plane| plane.0) {
                let plane = self.planes[at].1;
                let parameters = Binding { binding: plane.binding + 1, ..plane };
                claim(Role::ExternalPlane(variable), TEXTURE, Some(plane));
                claim(Role::ExternalParameters(variable), UNIFORM, Some(parameters));
            }
        });
    }

    #[cold]
    fn no_slot(&self, claim: Claim, entry: &EntryPoint) -> Diagnostic {
        let global = self.module.globals[claim.variable];
        let (name, stage) = (&self.module.names[global.name], entry.stage);
        let reason = if self.scheme == SlotScheme::Metal {
            let (table, limit) = (claim.table, metal_limit(claim.table, stage));
            format!("a Metal {stage} function has room for {limit} {table}s")
        } else {
            format!("register space {RESERVED_SPACE} is reserved for hidden inputs")
        };
        Diagnostic::error(Code::NoSlot, format!("there is no slot for `{name}`: {reason}"))
            .at(global.span)
            .note(self.module.functions[entry.function].span, "used by this entry point")
    }
}

const UNIFORM: (RegisterClass, ArgumentTable) =
    (RegisterClass::ConstantBuffer, ArgumentTable::Buffer);
const TEXTURE: (RegisterClass, ArgumentTable) = (RegisterClass::ReadOnly, ArgumentTable::Texture);

/// How Direct3D and Metal class `global`, if the host binds it.
fn kind(module: &Module, global: &Global) -> Option<(RegisterClass, ArgumentTable)> {
    let view = |writes| if writes { RegisterClass::ReadWrite } else { RegisterClass::ReadOnly };
    Some(match global.space {
        AddressSpace::Function
        | AddressSpace::Private
        | AddressSpace::Workgroup
        | AddressSpace::Device => return None,
        AddressSpace::Uniform | AddressSpace::Immediate => UNIFORM,
        AddressSpace::Storage => (view(global.access.can_write()), ArgumentTable::Buffer),
        AddressSpace::Handle => match module.types.get(module.types.resource(global.ty)) {
            Type::Texture(Texture { kind: TextureKind::Storage(_, access), .. }) => {
                (view(access.can_write()), ArgumentTable::Texture)
            }
            Type::Texture(_) => TEXTURE,
            _ => (RegisterClass::Sampler, ArgumentTable::Sampler),
        },
    })
}

/// Places two more bindings for each external texture after the highest of its group.
fn planes(module: &Module) -> Result<Vec<(GlobalId, Binding)>, Diagnostic> {
    let mut planes = Vec::new();
    for (id, global) in module.globals.iter() {
        if module.types.as_texture(global.ty).is_some_and(|it| it.kind == TextureKind::External) {
            planes.extend(global.binding.map(|binding| (id, binding)));
        }
    }
    if planes.is_empty() { Ok(planes) } else { place_planes(module, planes) }
}

/// Moves each of `planes` from the binding of its texture to its own.
#[cold]
fn place_planes(
    module: &Module,
    mut planes: Vec<(GlobalId, Binding)>,
) -> Result<Vec<(GlobalId, Binding)>, Diagnostic> {
    let mut declared: Vec<_> = module.globals.iter().filter_map(|(_, it)| it.binding).collect();
    declared.sort_unstable();
    planes.sort_unstable_by_key(|&(id, binding)| (binding, id));
    for group in planes.chunk_by_mut(|a, b| a.1.group == b.1.group) {
        let after = declared.partition_point(|binding| binding.group <= group[0].1.group);
        let mut highest = declared[after - 1].binding;
        for (id, plane) in group {
            highest = highest.checked_add(2).ok_or_else(|| {
                let message = "no binding is left in the group for this external texture's planes";
                Diagnostic::error(Code::NoSlot, message).at(module.globals[*id].span)
            })?;
            plane.binding = highest - 1;
        }
    }
    planes.sort_unstable();
    Ok(planes)
}

fn descriptor(claim: Claim) -> Slot {
    let descriptor = |Binding { group, binding }| Slot::Descriptor { set: group, binding };
    claim.binding.map_or(Slot::PushConstants, descriptor)
}

fn register(claim: Claim) -> Option<Slot> {
    let Some(Binding { group: space, binding: index }) = claim.binding else {
        return Some(reserved_register(1));
    };
    (space != RESERVED_SPACE).then_some(Slot::Register { class: claim.class, index, space })
}

fn reserved_register(index: u32) -> Slot {
    Slot::Register { class: RegisterClass::ConstantBuffer, index, space: RESERVED_SPACE }
}

fn metal_buffer(index: u32) -> Slot {
    Slot::Argument { table: ArgumentTable::Buffer, index }
}

pub(crate) fn metal_limit(table: ArgumentTable, stage: Stage) -> u32 {
    match table {
        ArgumentTable::Buffer if stage == Stage::Vertex => METAL_VERTEX_BUFFERS.start,
        ArgumentTable::Buffer => METAL_IMMEDIATES,
        ArgumentTable::Texture => METAL_TEXTURES,
        ArgumentTable::Sampler => METAL_SAMPLERS,
    }
}

impl Arguments {
    /// The numbering of these `globals`.
    fn new(slots: &Slots, globals: impl Iterator<Item = (GlobalId, Uses)>) -> Self {
        let mut keys = Vec::with_capacity(USUAL_RESOURCES);
        slots.for_each_claim(globals, &mut |claim| {
            keys.extend(claim.binding.map(|binding| (claim.table, binding)));
        });
        keys.sort_unstable();
        keys.dedup();
        Self(keys)
    }

    fn slot(&self, claim: Claim, stage: Stage) -> Option<Slot> {
        let Some(binding) = claim.binding else { return Some(metal_buffer(METAL_IMMEDIATES)) };
        let table = claim.table;
        let first = self.0.partition_point(|key| key.0 < table);
        let index = (self.0.partition_point(|&key| key < (table, binding)) - first) as u32;
        (index < metal_limit(table, stage)).then_some(Slot::Argument { table, index })
    }
}
