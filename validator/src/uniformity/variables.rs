//! Follows the contents of function variables through control flow.
//!
//! Copying every variable at every branch would be quadratic. Instead one table holds the current
//! contents, a journal lists what has changed, and each way into a meeting point brings only what has
//! changed since the way before it.

use std::mem;

use smallvec::SmallVec;
use xlate_ir::{InstId, Scratch, ScratchArena, ScratchVec};

use super::graph::{Graph, NodeId, UNIFORM};

/// An open meeting point, by its depth.
#[derive(Clone, Copy)]
pub struct MeetingId(usize);

/// A place in the journal.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// A place where ways meet: the end of a construct, a `continuing`, or the function's exit.
struct Meeting {
    opened: Mark,
    /// When the latest way arrived; zero before any has.
    arrived: u32,
    /// Each variable's contents on arrival, and whether an earlier way had arrived by then.
    brought: SmallVec<[(InstId, NodeId, bool); 4]>,
}

#[derive(Clone, Copy)]
struct Change {
    variable: InstId,
    before: NodeId,
    /// The arrivals so far, anywhere. It never falls along the journal.
    time: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    contents: NodeId,
    /// The latest pass over a list that met this variable.
    pass: u32,
}

pub struct Variables<'a> {
    /// By the instruction that declares the variable, or by the pointer parameter.
    slots: ScratchArena<'a, InstId, Slot>,
    journal: ScratchVec<'a, Change>,
    meetings: SmallVec<[Meeting; 8]>,
    time: u32,
    pass: u32,
}

impl<'a> Variables<'a> {
    pub fn new(table_len: usize, scratch: &'a Scratch) -> Self {
        let slots = scratch.table(table_len, Slot { contents: UNIFORM, pass: 0 });
        Self { slots, journal: scratch.vec(32), meetings: SmallVec::new(), time: 0, pass: 0 }
    }

    pub fn get(&self, variable: InstId) -> NodeId {
        self.slots[variable].contents
    }

    pub fn declare(&mut self, variable: InstId, contents: NodeId) {
        self.slots[variable].contents = contents;
    }

    pub fn set(&mut self, variable: InstId, contents: NodeId) {
        let before = mem::replace(&mut self.slots[variable].contents, contents);
        if !self.meetings.is_empty() {
            self.journal.push(Change { variable, before, time: self.time });
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// Gives every variable the contents that it had at `mark`. That is a change too, so one entry for
    /// each stays in the journal.
    pub fn rewind(&mut self, mark: Mark) {
        self.pass += 1;
        let mut kept = mark.0;
        for at in mark.0..self.journal.len() {
            let change = self.journal[at];
            let slot = &mut self.slots[change.variable];
            if slot.pass != self.pass {
                *slot = Slot { contents: change.before, pass: self.pass };
                self.journal[kept] = Change { time: self.time, ..change };
                kept += 1;
            }
        }
        self.journal.truncate(kept);
    }

    pub fn open(&mut self) -> MeetingId {
        self.meetings.push(Meeting { opened: self.mark(), arrived: 0, brought: SmallVec::new() });
        MeetingId(self.meetings.len() - 1)
    }

    /// Brings the current contents to a meeting point.
    pub fn arrive(&mut self, MeetingId(depth): MeetingId) {
        let Meeting { opened, arrived, brought } = &mut self.meetings[depth];
        let news =
            self.journal[opened.0..].iter().rev().take_while(|change| change.time >= *arrived);
        let contents = |variable: InstId| self.slots[variable].contents;
        brought
            .extend(news.map(|change| (change.variable, contents(change.variable), *arrived != 0)));
        self.time += 1;
        *arrived = self.time;
    }

    /// Goes on from the innermost meeting point, and says whether any way leads there.
    pub fn close(&mut self, graph: &mut Graph) -> bool {
        let meeting = self.meetings.pop().expect("only an open meeting point is closed");
        self.rewind(meeting.opened);
        self.pass += 1;
        for (variable, contents, after_others) in meeting.brought {
            let slot = &mut self.slots[variable];
            // The ways before the first that brought it left the variable as it was on opening.
            let is_first = mem::replace(&mut slot.pass, self.pass) != self.pass;
            slot.contents = if is_first && !after_others {
                contents
            } else {
                graph.join(slot.contents, contents)
            };
        }
        if self.meetings.is_empty() {
            self.journal.clear();
        }
        meeting.arrived != 0
    }
}
