//! The worklist of the functions to build, each with the way in which its arguments are passed.

use hashbrown::HashTable;
use xlate_ir::{
    FunctionId, GlobalId, Module, Scratch, ScratchArena, ScratchVec, Span, TypeId, hash_of,
};

use super::Helper;
use crate::legalize::memory::PlaceShape;

/// What a lowered function is made from.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Routine {
    /// The chosen entry point at this position.
    Entry(usize),
    Function(FunctionId),
    Helper(&'static Helper),
}

/// One step in rebuilding the arguments inside the callee. `Member` and `Index` go on from the step before,
/// and every other starts an argument.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Passing {
    /// A parameter of this type.
    Value(TypeId),
    /// What a parameter of this pointer type points at.
    Pointee(TypeId),
    Global(GlobalId),
    Member(u32),
    /// The element at an index that is a parameter.
    Index,
    Place(PlaceShape),
    Frame(GlobalId),
}

impl Passing {
    pub fn starts_argument(self) -> bool {
        !matches!(self, Self::Member(_) | Self::Index)
    }

    /// The parameters that it takes, each with what follows the argument's name.
    pub fn params(self) -> [Option<(&'static str, TypeId)>; 3] {
        match self {
            Self::Value(ty) | Self::Pointee(ty) => [Some(("", ty)), None, None],
            Self::Index => [Some(("_index", TypeId::U32)), None, None],
            Self::Place(shape) => shape.params().map(|suffix| Some((suffix?, TypeId::U32))),
            Self::Global(_) | Self::Member(_) | Self::Frame(_) => [None; 3],
        }
    }

    pub fn root(self) -> Option<GlobalId> {
        match self {
            Self::Global(id) | Self::Frame(id) => Some(id),
            Self::Place(shape) => Some(shape.buffer),
            _ => None,
        }
    }
}

/// A function to build.
#[derive(Clone, Copy)]
pub struct Job {
    pub routine: Routine,
    /// Its declaration, or for a helper its first use.
    pub span: Span,
    /// Where its steps start and end in the pool.
    pub passings: (usize, usize),
}

/// Every function that has been asked for, under the handle that it has in the lowered module.
pub struct Jobs<'a> {
    jobs: ScratchArena<'a, FunctionId, Job>,
    pub passings: ScratchVec<'a, Passing>,
    lookup: HashTable<FunctionId, &'a Scratch>,
}

impl<'a> Jobs<'a> {
    pub fn new(module: &Module, scratch: &'a Scratch) -> Self {
        Self {
            jobs: scratch.arena(module.functions.len() + 8),
            passings: scratch.vec(4 * module.functions.len().saturating_sub(1)),
            lookup: HashTable::new_in(scratch),
        }
    }

    pub fn add_entry(&mut self, at: usize, span: Span) {
        self.jobs.push(Job { routine: Routine::Entry(at), span, passings: (0, 0) });
    }

    pub fn get(&self, function: FunctionId) -> Option<Job> {
        self.jobs.get(function).copied()
    }

    /// The function for `routine` with the passings from `start` to the end of the pool.
    pub fn request(&mut self, routine: Routine, start: usize, span: Span) -> FunctionId {
        let Self { jobs, passings, lookup } = self;
        let key = |job: Job| (job.routine, &passings[job.passings.0..job.passings.1]);
        let job = Job { routine, span, passings: (start, passings.len()) };
        let hash = hash_of(key(job));
        if let Some(&found) = lookup.find(hash, |&other| key(jobs[other]) == key(job)) {
            passings.truncate(start);
            return found;
        }
        let room = jobs.as_mut_vec().capacity() - jobs.len();
        let id = jobs.push(job);
        let rehash = |&other: &FunctionId| hash_of(key(jobs[other]));
        lookup.reserve(room, rehash);
        lookup.insert_unique(hash, id, rehash);
        id
    }
}
