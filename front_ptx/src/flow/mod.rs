//! Turns branches into structured control flow, in linear size, without copying a block.
//!
//! The blocks of a function are put in an order in which only loops go backwards. A branch sets the flag of its
//! target, and a block that some thread may skip runs under its flag. So all threads meet again at the first
//! block that they share, irreducible loops need nothing special, and no `break` or `return` leaves early.
//!
//! A barrier must be reached by every thread of the workgroup, which PTX does not ask of one that has exited.
//! Where threads may have parted, the barrier therefore runs outside any condition, and a loop around it repeats
//! until no thread of the workgroup wants another pass.
//!
//! Where threads wait for others that are at other instructions, they take turns: each runs up to its next wait, and
//! one loop around the whole function then lets on those whose wait is over.

mod ancestry;
mod divergence;
mod dominators;
mod graph;
mod meetings;
mod regions;
mod schedule;
#[cfg(test)]
mod tests;

pub(crate) use self::divergence::find_divergence;
pub(crate) use self::graph::{Block, BlockId, Condition, Duty, Exit, Graph, Role};
pub(crate) use self::meetings::{Callers, Meetings};
pub(crate) use self::regions::Region;
pub(crate) use self::schedule::{Schedule, Step};
