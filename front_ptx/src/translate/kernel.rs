//! One kernel: all that its functions share, and its entry point.

use hashbrown::HashMap;
use xlate_ir::*;

use super::block::{LARGEST_BLOCK, block_size, is_clustered};
use super::calls::CallGraph;
use super::frame::Frame;
use super::function::Body;
use super::memory::Memory;
use super::parameters;
use super::roles::Roles;
use super::threads::Threads;
use super::windows::Windows;
use crate::ast::VariableId;
use crate::build::{BOOL, Builder, U32, U64, Val};
use crate::program::{FunctionKey, Special};
use crate::{Launch, Options, ParameterRole, Program, Result, Target};

/// What the functions of one kernel share.
pub(super) struct Kernel<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub target: &'a Target,
    pub b: &'a Builder,
    calls: CallGraph,
    pub roles: Roles,
    pub block: Option<[u32; 3]>,
    /// Whether it asks for clusters that may have several blocks.
    pub is_clustered: bool,
    pub threads: Threads,
    pub memory: Memory,
    /// The windows that it makes generic pointers into.
    pub opened: Windows,
    /// The address of each shared or local variable, and of the local copy of each parameter that has one.
    pub addresses: HashMap<VariableId, u32>,
    pub launch: Launch,
    parameters: GlobalId,
    /// Set by a function that ends its thread.
    pub exited: GlobalId,
    /// What its clocks read.
    pub clock: GlobalId,
    pub functions: HashMap<FunctionKey, FunctionId>,
}

impl<'a> Kernel<'a> {
    pub fn new(
        program: &'a Program,
        options: &'a Options,
        target: &'a Target,
        b: &'a Builder,
        calls: CallGraph,
    ) -> Result<Self> {
        let key = calls.kernel();
        b.span.set(program.functions[key].syntax.name);
        let block = block_size(program, options, target, key)?;
        let opened = Windows::opened_by(program, &calls);
        let roles = Roles::new(program, &calls, block, opened, options.emulate_warps)?;
        let frame = Frame::new(program, &calls)?;
        let shared_bytes = frame.shared_bytes(options, target)?;
        let members = parameters::lay_out(program, options, &calls);
        let parameters = parameters::declare(b, target, program.name(key), &members);
        let base = members.iter().position(|member| member.role == ParameterRole::AddressBase);
        let address_base = base.map(|member| (parameters, member as u32));
        let memory = Memory::new(b, target, shared_bytes, frame.local_bytes, address_base);
        let thread_count = block.map_or(LARGEST_BLOCK, |size| size.iter().product());
        Ok(Self {
            threads: Threads::new(b, thread_count, roles.emulates_warps),
            is_clustered: is_clustered(program, key)?,
            launch: Launch {
                parameters: members,
                static_shared_bytes: frame.static_bytes,
                sizes_shared_memory: shared_bytes.is_none(),
            },
            exited: b.global("exited", BOOL, AddressSpace::Private),
            clock: b.global("clock", U64, AddressSpace::Private),
            addresses: frame.addresses,
            functions: HashMap::new(),
            program,
            options,
            target,
            b,
            calls,
            roles,
            opened,
            block,
            memory,
            parameters,
        })
    }

    pub fn translate(mut self) -> Result<Launch> {
        for function in self.calls.order.clone() {
            let id = Body::translate(&self, function)?;
            self.functions.insert(function, id);
        }
        Ok(self.launch)
    }

    /// The built-in values that the entry point takes, each with the global that keeps it.
    pub fn builtins(&self) -> impl Iterator<Item = (Builtin, GlobalId)> {
        let uses = |specials| self.calls.uses(self.program, specials);
        self.threads.builtins.into_iter().filter(move |(builtin, _)| match builtin {
            Builtin::LocalInvocationId => uses(&[Special::Thread]),
            Builtin::WorkgroupSize => self.block.is_none() && uses(&[Special::Threads]),
            Builtin::WorkgroupId => uses(&[Special::Block, Special::Cluster]),
            Builtin::NumWorkgroups => uses(&[Special::Blocks, Special::Clusters]),
            _ => true,
        })
    }

    /// Makes `function`, which is open now, the entry point.
    pub fn enter(&self, function: FunctionId, builtins: &[Val<'a>]) {
        let b = self.b;
        self.builtins().zip(builtins).for_each(|((_, global), &value)| b.wrap(global).store(value));
        if !self.launch.parameters.is_empty() {
            // The host passes every parameter, used or not.
            b.push(Op::Mention { value: self.parameters.into() }, TypeId::VOID);
        }
        let native_warps = !self.roles.emulates_warps
            && self.calls.instructions(self.program).any(|each| self.program.spans_a_warp(each));
        let entry = EntryPoint {
            function,
            stage: Stage::Compute,
            params: self.builtins().map(|(builtin, _)| Io::builtin(builtin)).collect(),
            result: Io::NONE,
            result_span: Span::NONE,
            workgroup_size: self.block.map(|size| size.map(|extent| b.u32(extent).value)),
            subgroup_size: native_warps.then(|| b.u32(32).value),
        };
        b.module().entry_points.push(entry);
    }

    /// The member of the block that the host fills for `role`.
    pub fn hidden(&self, role: ParameterRole) -> Val<'a> {
        let member = self.hidden_member(role).expect("the block has every member that is used");
        self.b.wrap(self.parameters).part(member).load()
    }

    /// Its index. Those members come after the arguments, of which there may be thousands.
    pub fn hidden_member(&self, role: ParameterRole) -> Option<u32> {
        let members = self.launch.parameters.iter().enumerate().rev();
        let mut hidden = members.take_while(|(_, member)| member.role != ParameterRole::Argument);
        hidden.find(|(_, member)| member.role == role).map(|(index, _)| index as u32)
    }

    /// A pointer to one of the kernel's own parameters.
    fn parameter(&self, id: VariableId) -> Val<'a> {
        let first = self.program.functions[self.calls.kernel()].syntax.signature.parameters.at(0);
        self.b.wrap(self.parameters).part((id.index() - first.index()) as u32)
    }

    /// A word of one of the kernel's own parameters.
    pub fn parameter_word(&self, id: VariableId, word: u32) -> Val<'a> {
        let member = self.parameter(id);
        match member.ty.pointee() {
            U32 => member.load(),
            U64 => member.load().halves()[word as usize],
            _ => member.part(word).load(),
        }
    }

    /// One of the kernel's own parameters, if it is one `u64`.
    pub fn wide_parameter(&self, id: VariableId) -> Option<Val<'a>> {
        (self.program.sizes[id] == 8).then(|| self.parameter(id).load())
    }
}
