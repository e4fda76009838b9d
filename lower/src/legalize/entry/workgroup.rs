//! Zeroes workgroup memory. The invocations share the elements out by their local index, and then meet.

use smallvec::SmallVec;
use xlate_ir::{
    AddressSpace, BinaryOp, Builtin, Count, Diagnostic, EntryPoint, GlobalId, Holds, Intrinsic,
    Scalar, Stage, Type, TypeId, Types, Value,
};

use super::inputs::Inputs;
use crate::legalize::build::Term;
use crate::legalize::{Legalizer, explosion};

/// Structures that hold each other can have exponentially many arrays, and each needs a statement.
const MOST_STATEMENTS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Step {
    Member(u32),
    /// Every element of an array of this length.
    Elements(u32),
}

/// All the parts of a variable that lie at the end of one path. Each is zeroed by a single store.
#[derive(Clone)]
struct Leaves {
    variable: GlobalId,
    path: SmallVec<[Step; 4]>,
    count: u32,
    /// What multiplies `count`, if a kept override sizes the variable.
    repeats: Option<Value>,
}

impl Legalizer<'_> {
    pub(super) fn variables_to_zero(&self, entry: &EntryPoint) -> Vec<GlobalId> {
        let mut variables = Vec::new();
        if entry.stage == Stage::Compute && self.is_checked() {
            let is_shared =
                |&id: &GlobalId| self.source.globals[id].space == AddressSpace::Workgroup;
            let globals = self.info.globals(entry.function).map(|(id, _)| id);
            globals.filter(is_shared).for_each(|id| variables.push(id));
        }
        variables
    }

    pub(super) fn zero_workgroup(
        &mut self,
        variables: &[GlobalId],
        inputs: &Inputs,
    ) -> Result<(), Diagnostic> {
        let mut all = Vec::with_capacity(variables.len());
        for &variable in variables {
            let (global, root) = (
                self.b.module.globals[variable],
                Leaves { variable, path: SmallVec::new(), count: 1, repeats: None },
            );
            collect(&self.b.module.types, global.ty, root, &mut all)
                .ok_or_else(|| explosion("zeroing this variable").at(global.span))?;
        }
        all.sort_by_key(|leaves| leaves.count);
        let invocations = inputs.workgroup_size.iter().product();
        let local_index = inputs.builtin(Builtin::LocalInvocationIndex);
        for group in all.chunk_by(|a, b| (a.count, a.repeats) == (b.count, b.repeats)) {
            if inputs.late_size.is_none() && group[0].repeats.is_none() {
                self.zero_group(group, local_index, invocations);
            } else {
                self.zero_late_group(group, local_index, inputs);
            }
        }
        self.b.barrier();
        Ok(())
    }

    /// Zeroes leaves that all have the same count.
    fn zero_group(&mut self, group: &[Leaves], local_index: Value, invocations: u32) {
        let count = group[0].count;
        if count > invocations {
            return self.zero_in_loop(group, local_index, count, invocations);
        }
        if count < invocations {
            let has_share = self.b.compare(BinaryOp::Less, local_index, count);
            self.b.begin_if(has_share);
        }
        group.iter().for_each(|leaves| self.zero_leaf(leaves, local_index));
        if count < invocations {
            self.b.end();
        }
    }

    /// Likewise, where a kept override decides the count or the size of the workgroup.
    fn zero_late_group(&mut self, group: &[Leaves], local_index: Value, inputs: &Inputs) {
        let ([x, y, z], b) = (self.workgroup_extents(inputs), &mut self.b);
        let (count, repeats) =
            (b.u32(group[0].count), group[0].repeats.map(|it| b.convert(it, Scalar::U32)));
        let mut product = |factors: &[Value]| {
            let one = b.u32(1);
            factors
                .iter()
                .copied()
                .filter(|&it| it != one)
                .reduce(|x, y| b.mul(x, y))
                .unwrap_or(one)
        };
        let (count, invocations) =
            (repeats.map_or(count, |it| product(&[it, count])), product(&[x, y, z]));
        self.zero_in_loop(group, local_index, count, invocations);
    }

    fn zero_in_loop(
        &mut self,
        group: &[Leaves],
        local_index: Value,
        count: impl Term,
        step: impl Term,
    ) {
        let counter = self.b.begin_for(local_index, count);
        for leaves in group {
            let index = self.b.load(counter);
            self.zero_leaf(leaves, index);
        }
        self.b.end_for(counter, step);
    }

    /// Zeroes the one of `leaves` that is at `index` when they are counted in memory order.
    fn zero_leaf(&mut self, leaves: &Leaves, index: Value) {
        self.b.span = self.source.globals[leaves.variable].span;
        let (mut pointer, mut inner, b) = (self.global(leaves.variable), leaves.count, &mut self.b);
        let mut is_first = true;
        for &step in &leaves.path {
            pointer = match step {
                Step::Member(at) => b.part(pointer, at),
                Step::Elements(length) => {
                    let is_outermost = std::mem::take(&mut is_first);
                    inner /= length;
                    let at = if inner == 1 { index } else { b.div(index, inner) };
                    let at = if is_outermost { at } else { b.rem(at, length) };
                    b.index(pointer, at)
                }
            };
        }
        let ty = b.ty(pointer).pointee();
        if let Type::Atomic(value) = b.module.types.get(ty) {
            let zero = b.zero(value);
            self.builtin(Intrinsic::AtomicStore, TypeId::VOID, &[pointer, zero]);
        } else {
            let zero = b.zero(ty);
            b.store(pointer, zero);
        }
    }
}

/// Adds the leaves of the `ty` at the end of `so_far`, unless there are too many.
fn collect(types: &Types, ty: TypeId, so_far: Leaves, all: &mut Vec<Leaves>) -> Option<()> {
    let then = |step, length: u32| {
        let mut next = Leaves { count: so_far.count * length, ..so_far.clone() };
        next.path.push(step);
        next
    };
    match types.get(ty) {
        Type::Array(element, Count::Fixed(length)) => {
            collect(types, element, then(Step::Elements(length), length), all)
        }
        Type::Array(element, Count::Override(length)) => {
            let repeats = Some(length.into());
            collect(types, element, Leaves { repeats, ..then(Step::Elements(1), 1) }, all)
        }
        Type::Struct(_) if types.holds(ty).intersects(Holds::ARRAY | Holds::ATOMIC) => {
            let mut members = (0..).zip(types.members(ty));
            members.try_for_each(|(at, member)| {
                collect(types, member.ty, then(Step::Member(at), 1), all)
            })
        }
        _ => {
            all.push(so_far);
            (all.len() <= MOST_STATEMENTS).then_some(())
        }
    }
}
