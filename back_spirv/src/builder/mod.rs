//! The module apart from its function bodies: ids, sections, and everything that is declared once.
//!
//! A type, a constant or an import is emitted when it is first asked for, so the module holds nothing
//! unused. Side tables indexed by IR handle answer later requests.

mod constants;
mod images;
mod kernel;
mod lines;
mod opencl;
mod requirements;
mod section;
mod specialization;
mod types;
mod variables;

use std::hash::Hasher;

use hashbrown::HashTable;
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel, Op, Word};
use xlate_ir::{Diagnostic, Module, Name, Scratch, Value, ValueMap};

pub use self::kernel::{WORKGROUP_SIZE_CONSTANTS, WORKGROUP_WORDS_CONSTANT};
pub use self::requirements::{Limit, Requirements};
pub use self::section::{Section, text_words};
use self::types::TypeTable;
pub use self::types::{Form, is_aggregate};
pub use self::variables::stage_type;
use crate::{Capabilities, Environment, Options, Version, Written};

/// A result id. None is 0, which side tables use for "not yet".
pub type Id = Word;

pub struct Builder<'a> {
    module: &'a Module,
    pub is_opencl: bool,
    pub version: Version,
    /// Whether the header names the lowest version that has all that is used, rather than `version`.
    lowers_version: bool,
    pub requirements: Requirements,
    pub keeps_names: bool,
    float_controls: Capabilities,
    next_id: Id,

    pub entry_points: Section,
    pub execution_modes: Section,
    names: Section,
    decorations: Section,
    /// Types, constants and variables at module scope.
    declarations: Section,
    pub code: Section,

    /// The position in `declarations` of each instruction that must not, or need not, be repeated.
    interned: HashTable<Interned, &'a Scratch>,
    types: TypeTable,
    /// The id of each value that has been written. A pointer to a part has none, but an access chain at each use.
    pub values: ValueMap<'a, Id>,
    /// The `u32` constants that index members and name scopes.
    small_numbers: [Id; 32],
    global_count: usize,
    library: Id,
    workgroup_size: Id,
    last_non_uniform: Id,
    kernel_inputs: Vec<(BuiltIn, Id)>,
}

#[derive(Clone, Copy)]
struct Interned {
    hash: u64,
    position: u32,
    id: Id,
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a Module, options: &Options, scratch: &'a Scratch) -> Self {
        let instructions = module.code.table_len();
        let (constants, members) = (module.constants.table_len(), module.types.member_count());
        let decorations = 48 + 6 * members + 12 * module.globals.len();
        let declarations = 128 + 3 * constants + decorations;
        let is_opencl = options.environment == Environment::OpenCl;
        Self {
            module,
            is_opencl,
            lowers_version: is_opencl && options.version.is_none(),
            version: options.version(),
            requirements: Requirements::new(options),
            keeps_names: options.debug_names,
            float_controls: options.float_controls(),
            next_id: 1,
            entry_points: Section::with_capacity(32),
            execution_modes: Section::with_capacity(16),
            names: Section::with_capacity(if options.debug_names { instructions * 2 } else { 0 }),
            decorations: Section::with_capacity(decorations),
            declarations: Section::with_capacity(declarations),
            code: Section::with_capacity(decorations + declarations + instructions * 9 / 2),
            interned: HashTable::with_capacity_in(
                20 + constants / 2 + members + module.globals.len(),
                scratch,
            ),
            types: TypeTable::new(&module.types),
            values: ValueMap::filled(module, 0, scratch),
            small_numbers: [0; _],
            global_count: 0,
            library: 0,
            workgroup_size: 0,
            last_non_uniform: 0,
            kernel_inputs: Vec::new(),
        }
    }

    /// The id of an operand. For a global it is the variable.
    #[inline(always)]
    pub fn value(&mut self, value: Value) -> Id {
        match self.values[value] {
            0 => self.declare_constant(value),
            id => id,
        }
    }

    /// A new id.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.ids(1)
    }

    /// The first of `count` new ids in a row.
    #[inline]
    pub fn ids(&mut self, count: u32) -> Id {
        self.next_id += count;
        self.next_id - count
    }

    /// What the next new id will be. Ids ascend.
    #[inline]
    pub fn next_id(&self) -> Id {
        self.next_id
    }

    #[inline]
    pub fn require(&mut self, capability: Capability) {
        self.requirements.require(capability);
    }

    /// The environment's extended instruction set.
    #[inline]
    pub fn library(&mut self) -> Id {
        if self.library == 0 {
            self.library = self.id();
        }
        self.library
    }

    /// Gives `id` its author's name, if the options ask for that.
    #[inline]
    pub fn name(&mut self, id: Id, name: Name) {
        if self.keeps_names {
            self.debug_name(Op::Name, &[id], name);
        }
    }

    fn debug_name(&mut self, op: Op, target: &[Word], name: Name) {
        const LONGEST: usize = 1024;
        let text = &self.module.names[name];
        self.names.emit_text(op, target, &text[..text.floor_char_boundary(LONGEST)], &[]);
    }

    #[inline(never)]
    fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[Word]) {
        self.decorations.emit_list(Op::Decorate, [id, decoration as Word], operands);
    }

    #[inline(never)]
    fn decorate_member(&mut self, id: Id, member: Word, decoration: Decoration, operands: &[Word]) {
        self.decorations.emit_list(Op::MemberDecorate, [id, member, decoration as Word], operands);
    }

    /// Declares a type (`ty` is `None`) or a constant of type `ty`.
    fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[Word]) -> Id {
        let id = self.id();
        match ty {
            Some(ty) => self.declarations.emit_list(op, [ty, id], operands),
            None => self.declarations.emit_list(op, [id], operands),
        }
        id
    }

    /// Like [`declare`](Self::declare), but finds an equal declaration that was made this way.
    #[inline(never)]
    fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[Word]) -> Id {
        self.intern_known(op, ty, operands)
    }

    /// Likewise, for the commonest declarations. It folds to what their number of operands needs.
    #[inline(always)]
    fn intern_known(&mut self, op: Op, ty: Option<Id>, operands: &[Word]) -> Id {
        let first = section::first_word(op, operands.len() + 1 + usize::from(ty.is_some()));
        let mut hasher = xlate_ir::hasher();
        hasher.write_u32(ty.unwrap_or(first));
        operands.iter().for_each(|&word| hasher.write_u32(word));
        let hash = hasher.finish();
        let same = |known: &Interned| {
            let word = |at: usize| self.declarations.word(known.position as usize + at);
            let start = 2 + usize::from(ty.is_some());
            word(0) == first
                && ty.is_none_or(|ty| word(1) == ty)
                && (start..).zip(operands).all(|(at, &operand)| word(at) == operand)
        };
        if let Some(known) = self.interned.find(hash, same) {
            return known.id;
        }
        let position = self.declarations.len() as u32;
        let id = self.declare(op, ty, operands);
        self.interned.insert_unique(hash, Interned { hash, position, id }, |known| known.hash);
        id
    }

    /// Joins the sections, unless something has failed.
    pub fn finish(&mut self, entry_names: Vec<String>) -> Result<Written, Diagnostic> {
        const UNREGISTERED_GENERATOR: Word = 0;
        let (capabilities, extensions) = self.requirements.finish()?;
        let lowest = || capabilities.facts().map(|facts| facts.since).max();
        let version = self.lowers_version.then(lowest).flatten().unwrap_or(self.version);
        let header = [spirv::MAGIC_NUMBER, version.word(), UNREGISTERED_GENERATOR, self.next_id, 0];

        let mut preamble = Section::with_capacity(32);
        preamble.extend(header, []);
        capabilities.iter().for_each(|used| preamble.emit(Op::Capability, [used as Word]));
        extensions.iter().for_each(|name| preamble.emit_text(Op::Extension, &[], name, &[]));
        if self.library != 0 {
            let name = if self.is_opencl { "OpenCL.std" } else { "GLSL.std.450" };
            preamble.emit_text(Op::ExtInstImport, &[self.library], name, &[]);
        }
        let addressing = match capabilities.contains(Capability::PhysicalStorageBufferAddresses) {
            _ if self.is_opencl => AddressingModel::Physical64,
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory = match capabilities.contains(Capability::VulkanMemoryModel) {
            _ if self.is_opencl => MemoryModel::OpenCL,
            true => MemoryModel::Vulkan,
            false => MemoryModel::GLSL450,
        };
        preamble.emit(Op::MemoryModel, [addressing as Word, memory as Word]);

        let Self { entry_points, execution_modes, names, decorations, declarations, code, .. } =
            self;
        code.insert(
            0,
            &[&preamble, entry_points, execution_modes, names, decorations, declarations],
        );
        let bytes = std::mem::take(code).into_bytes();
        Ok(Written { bytes, entry_names, version, capabilities, extensions })
    }
}
