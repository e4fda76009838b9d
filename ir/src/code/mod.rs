//! Instructions: typed, 24 bytes each with their spans, in execution order, in one array for the whole module.
//!
//! One array means that a value has a type without naming its function, and that a pass allocates each of
//! its side tables once.

mod op;
mod operator;
mod value;
mod value_map;

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

pub use self::op::Op;
pub use self::operator::{BinaryFlags, BinaryOp, UnaryOp};
pub use self::value::{Value, ValueKind};
pub use self::value_map::ValueMap;
use crate::{Arena, Run, Span, TypeId, handle};

handle! {
    /// An [`Inst`] in [`Code`].
    pub struct InstId;
}

/// An instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// The type of its result, or [`TypeId::VOID`].
    pub ty: TypeId,
    /// Where it is written.
    pub span: Span,
}

const _: () = assert!(size_of::<Inst>() == 24);

/// A list of operands in the pool of a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operands(u32);

/// The instructions of a module, with their operand lists.
#[derive(Clone, Debug, Default)]
pub struct Code {
    insts: Arena<InstId, Inst>,
    /// Each list is its length, packed like a value, and then its values.
    pool: Vec<Value>,
    /// The latest marker of each construct that is still open.
    open: SmallVec<[InstId; 8]>,
}

impl Code {
    /// Empty code with room for `count` instructions.
    pub fn with_capacity(count: usize) -> Self {
        Self {
            insts: Arena::with_capacity(count),
            pool: Vec::with_capacity(count / 3),
            ..Self::default()
        }
    }

    /// Appends an instruction that is not a marker.
    #[inline]
    pub fn push(&mut self, op: Op, ty: TypeId, span: Span) -> InstId {
        debug_assert!(!op.is_marker());
        self.append(op, ty, span)
    }

    /// Appends a marker, and links it with the others of its construct.
    pub fn push_marker(&mut self, mut op: Op, span: Span) -> InstId {
        debug_assert!(op.is_marker());
        let (id, mut ty) = (self.next_id(), TypeId::VOID);
        let previous = if op.opens_construct() { None } else { self.open.pop() };
        if let Some(next) = previous.and_then(|previous| self.insts[previous].op.link()) {
            *next = Some(id);
        }
        if let Op::Merge { start, .. } = &mut op {
            (*start, ty) = (previous, TypeId::BOOL);
        }
        if let Some(next) = op.link() {
            *next = None;
            self.open.push(id);
        }
        self.append(op, ty, span)
    }

    #[inline]
    fn append(&mut self, op: Op, ty: TypeId, span: Span) -> InstId {
        self.insts.push(Inst { op, ty, span })
    }

    /// Adds a list of operands to the pool.
    #[inline]
    pub fn pool(&mut self, values: impl IntoIterator<Item = Value>) -> Operands {
        let start = self.pool.len();
        self.pool.push(Value::pack(0, 0));
        // Lists are a few values long, for which a loop beats a call of `memcpy`.
        values.into_iter().for_each(|value| self.pool.push(value));
        self.pool[start] = Value::pack(0, self.pool.len() - start - 1);
        Operands(start as u32)
    }

    /// Removes the instruction `first` and all after it, which must be whole constructs or open ones.
    pub fn truncate(&mut self, first: InstId) {
        self.insts.as_mut_vec().truncate(first.index());
        self.open.truncate(self.open.partition_point(|&marker| marker < first));
    }

    /// Visits every operand of `op`, in evaluation order.
    #[inline(always)]
    pub fn for_each_operand(&self, mut op: Op, mut visit: impl FnMut(Value)) {
        match op.pooled() {
            Some(list) => self[list].iter().for_each(|&value| visit(value)),
            None => op.for_each_inline_operand(|value| visit(*value)),
        }
    }

    /// The marker after `marker` in the same construct; none after `End` or `Merge`.
    #[inline]
    pub fn next_marker(&self, marker: InstId) -> Option<InstId> {
        let mut op = self.insts[marker].op;
        *op.link()?
    }

    /// The `End` or `Merge` of the construct that `marker` belongs to.
    #[inline]
    pub fn end_of(&self, mut marker: InstId) -> InstId {
        while let Some(next) = self.next_marker(marker) {
            marker = next;
        }
        marker
    }

    /// The operation that computes `value`, if an instruction does.
    #[inline]
    pub fn op_of(&self, value: Value) -> Option<Op> {
        value.as_inst().map(|id| self.insts[id].op)
    }

    /// Where an instruction is written.
    #[inline]
    pub fn span(&self, id: InstId) -> Span {
        self.insts[id].span
    }

    /// The handle that the next instruction gets.
    #[inline]
    pub fn next_id(&self) -> InstId {
        self.insts.next_handle()
    }

    /// The instructions appended since [`next_id`](Self::next_id) returned `first`.
    #[inline]
    pub fn run_from(&self, first: InstId) -> Run<InstId> {
        self.insts.run_from(first)
    }

    /// The length of a side table indexed by [`InstId`].
    #[inline]
    pub fn table_len(&self) -> usize {
        self.insts.len()
    }
}

impl Index<InstId> for Code {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl IndexMut<InstId> for Code {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id]
    }
}

impl Index<Run<InstId>> for Code {
    type Output = [Inst];

    #[inline]
    fn index(&self, run: Run<InstId>) -> &[Inst] {
        &self.insts[run]
    }
}

impl Index<Operands> for Code {
    type Output = [Value];

    #[inline]
    fn index(&self, list: Operands) -> &[Value] {
        let start = list.0 as usize;
        &self.pool[start + 1..][..self.pool[start].index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ConstId;

    #[test]
    fn markers_link_to_the_next_of_their_own_construct() {
        let (mut code, condition) = (Code::default(), ConstId::new(0).into());
        let ops = [
            Op::If { condition, next: None },
            Op::Loop { next: None },
            Op::End,
            Op::Else { next: None },
            Op::End,
        ];
        let [start, inner, inner_end, otherwise, end] =
            ops.map(|op| code.push_marker(op, Span::NONE));
        assert_eq!(code.next_marker(start), Some(otherwise));
        assert_eq!((code.end_of(start), code.end_of(inner)), (end, inner_end));
    }

    #[test]
    fn pooled_lists_keep_their_values() {
        let (mut code, values) = (Code::default(), [ConstId::new(7).into(), InstId::new(0).into()]);
        let (empty, pair) = (code.pool([]), code.pool(values));
        assert_eq!((&code[empty], &code[pair]), (&[][..], &values[..]));
    }
}
