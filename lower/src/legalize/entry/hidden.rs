//! The block of values that the host supplies beyond the source's own.
//!
//! Vulkan allows an entry point one block of push constants, and stages share its bytes. So there the
//! hidden inputs follow the module's largest immediate variable, and join its block.

use xlate_ir::{
    AddressSpace, Builtin, FunctionId, Global, GlobalId, Io, Layout, Member, Op, Scalar, Span,
    TypeId, Value,
};

use crate::interface;
use crate::legalize::memory::Form;
use crate::legalize::{Legalizer, Map};
use crate::{HiddenInput, HiddenValue, Resource, Slot, SlotScheme};

/// The stages of a Direct3D pipeline share the block, so each value has a fixed place, after those before it.
const DIRECT3D_ORDER: [HiddenValue; 4] = [
    HiddenValue::FirstVertex,
    HiddenValue::FirstInstance,
    HiddenValue::DepthRange,
    HiddenValue::WorkgroupCount,
];

#[derive(Default)]
pub struct Hidden {
    block: Option<GlobalId>,
    members: Vec<Member>,
    /// The place of each value among the members.
    indices: Map<HiddenValue, u32>,
    /// Each value with its offset. They are sorted by reader when the block is declared.
    reads: Vec<(Reader, HiddenValue, u32)>,
}

/// Which entry points may read a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reader {
    Entry(FunctionId),
    UserOf(GlobalId),
    Any,
}

impl Hidden {
    pub fn block(&self) -> Option<GlobalId> {
        self.block
    }

    /// What the lowered `entry` needs at `slot`, given its `resources`.
    pub fn inputs(
        &self,
        entry: FunctionId,
        slot: Slot,
        has_block: bool,
        resources: &[Resource],
    ) -> Vec<HiddenInput> {
        let mut inputs = Vec::new();
        if self.reads.is_empty() {
            return inputs;
        }
        let mut add = |reader| {
            let reads = &self.reads[self.reads.partition_point(|read| read.0 < reader)..];
            for &(_, value, offset) in reads.iter().take_while(|read| read.0 == reader) {
                inputs.push(HiddenInput { value, slot, offset });
            }
        };
        add(Reader::Entry(entry));
        if has_block {
            add(Reader::Any);
            resources.iter().for_each(|resource| add(Reader::UserOf(resource.global)));
        }
        inputs.sort_by_key(|input| input.offset);
        inputs.dedup();
        inputs
    }
}

impl Legalizer<'_> {
    /// Reads `value` from the block.
    pub(in crate::legalize) fn hidden_input(&mut self, value: HiddenValue) -> Value {
        let block = self.hidden.block.unwrap_or_else(|| {
            let space = if self.shares_push_constants() {
                AddressSpace::Immediate
            } else {
                AddressSpace::Uniform
            };
            let name = self.b.module.names.add("hidden");
            self.add_global(name, TypeId::VOID, space)
        });
        self.hidden.block = Some(block);
        let is_new = !self.hidden.indices.contains_key(&value);
        if self.profile.slots == SlotScheme::Direct3d {
            let earlier = DIRECT3D_ORDER.into_iter().take_while(|&earlier| earlier != value);
            earlier.for_each(|earlier| _ = self.hidden_index(earlier));
        }
        if is_new
            && matches!(value, HiddenValue::BindingCount(_))
            && self.profile.slots != SlotScheme::Metal
        {
            let earlier = self.shared_order().take_while(|&earlier| earlier != value);
            earlier.for_each(|earlier| _ = self.hidden_index(earlier));
        }
        let index = self.hidden_index(value);
        let member = self.hidden.members[index as usize];
        let reader = match value {
            HiddenValue::BufferSize(buffer) => Reader::UserOf(buffer),
            HiddenValue::Zero => Reader::Any,
            _ => Reader::Entry(self.current_function()),
        };
        if is_new || matches!(reader, Reader::Entry(_)) {
            self.hidden.reads.push((reader, value, member.offset));
        }
        let base = self.global(block);
        let pointer =
            self.b.push(Op::Member { base, index }, self.b.ty(base).with_pointee(member.ty));
        self.b.load(pointer)
    }

    /// The place of `value` among the members, which it joins if it is new.
    fn hidden_index(&mut self, value: HiddenValue) -> u32 {
        let fresh = self.hidden.members.len() as u32;
        let index = *self.hidden.indices.entry(value).or_insert(fresh);
        if index == fresh {
            let end = self.hidden.members.last().map(|last| self.end_of(last));
            let member = self.hidden_member(value, end.unwrap_or_else(|| self.first_hidden_byte()));
            self.hidden.members.push(member);
        }
        index
    }

    /// Gives the block its type, now that its members are known.
    pub(in crate::legalize) fn declare_hidden_block(&mut self) {
        self.hidden.reads.sort_by_key(|read| read.0);
        if let Some(block) = self.hidden.block {
            let members = std::mem::take(&mut self.hidden.members);
            self.b.module.globals[block].ty = self.declare_block("HiddenInputs", &members);
        }
    }

    /// The values that keep their places in every stage, on Vulkan and on Direct3D, in order.
    fn shared_order(&self) -> impl Iterator<Item = HiddenValue> + use<> {
        self.options
            .host_depth_range
            .then_some(HiddenValue::DepthRange)
            .into_iter()
            .chain(self.binding_counts())
    }

    /// Reads one of those in the source's entry point `function`, whose immediates may hold it.
    pub(in crate::legalize) fn entry_input(
        &mut self,
        function: FunctionId,
        value: HiddenValue,
    ) -> Value {
        let mut globals = self.info.globals(function).map(|(id, _)| id);
        let Some(wrapped) = globals.find(|&id| self.memory.form(id) == Form::Wrapped) else {
            return self.hidden_input(value);
        };
        let (block, index) =
            (self.global(wrapped), 1 + self.shared_order().take_while(|&it| it != value).count());
        let offset = self.b.module.types.members(self.b.ty(block).pointee())[index].offset;
        self.hidden.reads.push((Reader::Entry(self.current_function()), value, offset));
        let pointer = self.b.part(block, index as u32);
        self.b.load(pointer)
    }

    /// The type of a block of the immediates `global` and the hidden inputs, if they must share one.
    pub(in crate::legalize) fn wrap_immediates(&mut self, global: Global) -> Option<TypeId> {
        let writes_depth = |entry| {
            let outputs = interface::outputs(self.source, entry);
            outputs.iter().any(|port| port.io.builtin == Some(Builtin::FragDepth))
        };
        let is_shared = global.space == AddressSpace::Immediate
            && self.shares_push_constants()
            && (self.binding_counts().next().is_some()
                || self.options.host_depth_range
                    && self.source.entry_points.iter().any(writes_depth));
        is_shared.then(|| {
            let Global { name, ty, span, .. } = global;
            let mut members = vec![Member { name, ty, offset: 0, io: Io::NONE, span }];
            let mut free = self.first_hidden_byte();
            for value in self.shared_order() {
                let member = self.hidden_member(value, free);
                free = self.end_of(&member);
                members.push(member);
            }
            self.declare_block("Immediates", &members)
        })
    }

    fn shares_push_constants(&self) -> bool {
        self.profile.slots == SlotScheme::Vulkan && !self.options.is_for_sdl3()
    }

    fn first_hidden_byte(&self) -> u32 {
        let immediates = self.source.globals.as_slice().iter().filter(|global| {
            global.space == AddressSpace::Immediate && self.shares_push_constants()
        });
        let ends = immediates.map(|global| self.source.types.layout(global.ty).stride());
        ends.max().unwrap_or(0)
    }

    /// The member for `value`, at the first byte from `free` on that suits its type.
    fn hidden_member(&mut self, value: HiddenValue, free: u32) -> Member {
        let b = &mut self.b;
        let mut named = |name, ty| (b.module.names.add(name), ty);
        let (name, ty) = match value {
            HiddenValue::FirstVertex => named("first_vertex", TypeId::U32),
            HiddenValue::FirstInstance => named("first_instance", TypeId::U32),
            HiddenValue::WorkgroupCount => named("workgroup_count", TypeId::vector(Scalar::U32, 3)),
            HiddenValue::DepthRange => named("depth_range", TypeId::vector(Scalar::F32, 2)),
            HiddenValue::Zero => named("zero", TypeId::U32),
            HiddenValue::BindingCount(array) => {
                (b.suffixed(b.module.globals[array].name, "_count"), TypeId::U32)
            }
            HiddenValue::BufferSize(buffer) => {
                (b.suffixed(b.module.globals[buffer].name, "_size"), TypeId::U32)
            }
        };
        let offset = free.next_multiple_of(b.module.types.layout(ty).align);
        Member { name, ty, offset, io: Io::NONE, span: Span::NONE }
    }

    fn end_of(&self, member: &Member) -> u32 {
        member.offset + self.b.module.types.layout(member.ty).size
    }

    fn declare_block(&mut self, name: &str, members: &[Member]) -> TypeId {
        let end = members.last().map_or(0, |last| self.end_of(last));
        let module = &mut self.b.module;
        let align =
            members.iter().map(|member| module.types.layout(member.ty).align).max().unwrap_or(1);
        let layout = Layout { size: end.next_multiple_of(align), align };
        module.types.add_struct(module.names.add(name), members, layout, Span::NONE)
    }
}
