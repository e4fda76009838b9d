//! Decides which instructions become statements, and which are written inside the expression that uses them.
//!
//! A value moves to its use only if nothing that it conflicts with lies between, so the operands of one
//! expression can be evaluated in any order, as the targets are free to do. Nothing moves into a loop, and
//! what writes or involves other invocations stays in its own control flow. A pointer is never a statement:
//! its path is repeated at each use, with the indices held in temporaries if need be.

use std::hint::cold_path;
use std::ops::Range;

use xlate_ir::{
    AddressSpace, BinaryOp, FunctionId, Inst, InstId, Intrinsic, Module, Op, Operands, Scratch,
    ScratchArena, ScratchVec, TypeId, Value, set_bits,
};

use super::footprint::Footprint;
use super::operator::has_compound_form;
use super::{Dialect, Form};
use crate::Lowered;
use crate::uses::{Uses, update_of};

/// How deep an expression nests before a part gets a temporary. A level opens at most four brackets, and
/// compilers stop at 256.
const DEEPEST: u8 = 48;

/// Where an instruction is written. The lowest bit says that it is inline, and the next that it is in braces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Place {
    /// It is not needed, or is not an instruction of a body.
    #[default]
    Nowhere = 0,
    /// At each use.
    Inline = 1,
    /// At its use, which must take a list in braces.
    Initializer = 3,
    /// Where it stands. A result has a name.
    Statement = 4,
    /// Where it stands: a store of the form `x += y`.
    Update = 8,
    /// Where it stands, as lines that the dialect writes.
    Lines = 16,
}

impl Place {
    #[inline]
    fn is_inline(self) -> bool {
        self as u8 & Self::Inline as u8 != 0
    }
}

/// What an operand brings to the instruction that uses it. A statement brings nothing.
#[derive(Clone, Copy, Default)]
struct Burden {
    /// Its own, and that of its operands.
    footprint: Footprint,
    /// The levels that it nests.
    depth: u8,
}

impl Burden {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self { footprint: self.footprint | other.footprint, depth: self.depth.max(other.depth) }
    }
}

#[derive(Clone, Copy, Default)]
struct Plan {
    last_use: Option<InstId>,
    burden: Burden,
    place: Place,
}

/// What an instruction asks of its inline operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    Nothing,
    /// It takes a list in braces as well as an expression.
    Initializer,
    /// It is a call that takes a pointer, so the target may evaluate them at an odd moment.
    Unobservable,
    /// It writes them more than once.
    Repeatable,
}

pub(super) struct Schedule<'a> {
    lowered: &'a Lowered,
    module: &'a Module,
    /// By instruction, and then one that stands for every other kind of operand.
    plans: ScratchArena<'a, InstId, Plan>,
    /// A bit for each instruction that is written where it stands.
    statements: ScratchVec<'a, u64>,
    functions: ScratchArena<'a, FunctionId, Footprint>,
    /// The latest instruction with each bit of a [`Footprint`], and then the latest load with none.
    latest: [Option<InstId>; 9],
    /// The position of the latest write or back edge: all that can keep a plain read from moving.
    latest_hazard: usize,
    latest_statement: Option<InstId>,
    /// The latest start of code that repeats. Nothing moves past it.
    back_edge: Option<InstId>,
    /// The latest control flow. Nothing [observable](Footprint::OBSERVABLE) moves past it.
    fence: Option<InstId>,
    /// The fence before each `&&` or `||` that is open. It holds again if that becomes an expression.
    outer_fences: ScratchVec<'a, Option<InstId>>,
}

/// What has been decided.
impl<'a> Schedule<'a> {
    pub fn new(lowered: &'a Lowered, scratch: &'a Scratch) -> Self {
        let module = &lowered.module;
        Self {
            lowered,
            module,
            plans: scratch.table(module.code.table_len() + 1, Plan::default()),
            statements: scratch.filled(module.code.table_len() / 64 + 1, 0),
            functions: scratch.table(module.functions.len(), Footprint::empty()),
            latest: [None; _],
            latest_hazard: 0,
            latest_statement: None,
            back_edge: None,
            fence: None,
            outer_fences: scratch.vec(0),
        }
    }

    #[inline]
    pub fn place(&self, id: InstId) -> Place {
        self.plans[id].place
    }

    #[inline]
    pub fn is_statement(&self, id: InstId) -> bool {
        self.place(id) as u8 >= Place::Statement as u8
    }

    /// The instruction behind `value`, if it is written at its use.
    #[inline]
    pub fn inlined(&self, value: Value) -> Option<Inst> {
        let id = value.as_inst().filter(|&id| self.place(id).is_inline())?;
        Some(self.module.code[id])
    }

    #[inline]
    pub fn last_use(&self, id: InstId) -> Option<InstId> {
        self.plans[id].last_use
    }

    /// The first statement at the positions in `range`.
    #[inline(always)]
    pub fn first_statement(&self, Range { mut start, end }: Range<usize>) -> Option<InstId> {
        while start < end {
            let later = self.statements[start / 64] >> (start % 64);
            if later != 0 {
                start += later.trailing_zeros() as usize;
                break;
            }
            start = (start + 1).next_multiple_of(64);
        }
        (start < end).then(|| InstId::new(start))
    }

    /// The first statement after `id`, which is in a construct.
    pub fn next_statement(&self, id: InstId) -> InstId {
        let rest = id.index() + 1..self.module.code.table_len();
        self.first_statement(rest).expect("the marker that closes a construct is a statement")
    }
}

/// Deciding, in one forward pass.
impl Schedule<'_> {
    /// Places the instructions of `function`, whose callees have been placed.
    #[inline(never)]
    pub fn add(&mut self, function: FunctionId, dialect: &impl Dialect) {
        let body = self.module.functions[function].body();
        (self.latest, self.latest_hazard, self.latest_statement) = ([None; _], 0, None);
        (self.back_edge, self.fence) = (None, None);
        let insts = self.module.code[body].iter().zip(self.lowered.uses(body));
        for (at, (inst, &uses)) in insts.enumerate() {
            if uses.is_live() {
                self.settle(body.at(at), inst, uses, dialect);
            }
        }
        let bits = (0..8).fold(0, |bits, at| bits | u8::from(self.latest[at].is_some()) << at);
        self.functions[function] = Footprint::from_bits_retain(bits) - Footprint::LOCAL;
    }

    /// Places `id` and its operands.
    #[inline(always)]
    fn settle(&mut self, id: InstId, inst: &Inst, uses: Uses, dialect: &impl Dialect) {
        let burden = match inst.op {
            Op::Member { base: only, .. }
            | Op::Swizzle { vector: only, .. }
            | Op::Splat { value: only }
            | Op::Convert { value: only }
            | Op::Bitcast { value: only }
            | Op::Unary { value: only, .. } => self.take(only, id, Demand::Nothing),
            Op::Load { pointer } => {
                let footprint = Footprint::of_load(self.module.type_of(pointer));
                let burden = self.take(pointer, id, Demand::Nothing);
                self.latest[footprint.bits().trailing_zeros() as usize] = Some(id);
                burden.and(Burden { footprint, depth: 0 })
            }
            Op::Binary { left, right, .. }
            | Op::Index { base: left, index: right }
            | Op::View { buffer: left, offset: right } => {
                let left = self.take(left, id, Demand::Nothing);
                left.and(self.take(right, id, Demand::Nothing))
            }
            Op::Let { value, .. } | Op::Var { init: Some(value), .. } => {
                self.take(value, id, Demand::Initializer);
                return self.stand(id, Place::Statement);
            }
            Op::Store { pointer, value } => return self.store(id, pointer, value, dialect),
            Op::Construct { parts: list }
            | Op::Intrinsic { args: list, .. }
            | Op::Call { args: list, .. } => return self.settle_list(id, uses, list, dialect),
            _ => return self.settle_control(id, uses, &inst.op),
        };
        self.float(id, uses, burden, Place::Inline);
    }

    #[inline(never)]
    fn store(&mut self, id: InstId, pointer: Value, value: Value, dialect: &impl Dialect) {
        let module = self.module;
        let is_update = update_of(&module.code, pointer, value).is_some_and(|load| {
            self.take(value, id, Demand::Nothing);
            let is_update = self.inlined(load).is_some()
                && self.inlined(value).is_some_and(|binary| has_compound_form(module, binary))
                && dialect.is_assignable(module, pointer);
            if !is_update {
                self.hold(pointer, Self::is_costly);
            }
            is_update
        });
        if !is_update {
            self.take(pointer, id, Demand::Nothing);
            self.take(value, id, Demand::Nothing);
        }
        self.touch(id, Footprint::of_store(module.type_of(pointer)));
        self.stand(id, if is_update { Place::Update } else { Place::Statement });
    }

    /// Places a constructor or a call.
    #[inline(never)]
    fn settle_list(&mut self, id: InstId, uses: Uses, list: Operands, dialect: &impl Dialect) {
        let (module, inst, operands) =
            (self.module, &self.module.code[id], &self.module.code[list]);
        let (form, mut own) = match inst.op {
            Op::Call { function, .. } => (Form::Expression, self.functions[function]),
            Op::Intrinsic { overload, .. } if overload.intrinsic().touch().is_none() => {
                (Form::Expression, Footprint::of_intrinsic(overload.intrinsic()))
            }
            Op::Intrinsic { overload, .. } => {
                (dialect.form(module, *inst), Footprint::of_intrinsic(overload.intrinsic()))
            }
            _ => (dialect.form(module, *inst), Footprint::empty()),
        };
        let (mut demand, place) = match form {
            Form::Expression => (Demand::Nothing, Place::Inline),
            Form::Repeating => (Demand::Repeatable, Place::Inline),
            Form::Initializer => (Demand::Initializer, Place::Initializer),
            Form::Statement => (Demand::Nothing, Place::Lines),
        };
        if let Op::Call { .. } = inst.op {
            // A target may copy a variable before it evaluates the other arguments.
            for space in operands.iter().filter_map(|&arg| module.type_of(arg).space()) {
                demand = Demand::Unobservable;
                if space == AddressSpace::Function {
                    own |= Footprint::LOCAL;
                }
            }
        }
        let burden = operands.iter().fold(Burden { footprint: own, depth: 0 }, |all, &operand| {
            all.and(self.take(operand, id, demand))
        });
        self.touch(id, own);
        if place == Place::Lines {
            self.stand(id, place)
        } else {
            self.float(id, uses, burden, place)
        }
    }

    /// Places a marker, a jump, or a variable that starts at zero.
    #[inline(never)]
    fn settle_control(&mut self, id: InstId, uses: Uses, op: &Op) {
        match *op {
            Op::If { condition: only, .. }
            | Op::BreakUnless { condition: only }
            | Op::Switch { selector: only, .. } => {
                self.take(only, id, Demand::Nothing);
                self.fence = Some(id);
            }
            Op::Else { .. } | Op::Case { .. } | Op::End => self.fence = Some(id),
            Op::Return { value: Some(only) } | Op::BreakIf { condition: only } => {
                self.take(only, id, Demand::Nothing);
            }
            Op::ShortCircuit { left, .. } => {
                let burden = self.take(left, id, Demand::Nothing);
                (self.plans[id].burden, self.plans[id].place) = (burden, Place::Inline);
                return self.outer_fences.push(self.fence.replace(id));
            }
            Op::Merge { right, start } => {
                let burden = self.take(right, id, Demand::Nothing);
                return self.merge(id, uses, start.expect("it closes something"), burden);
            }
            Op::Loop { .. } | Op::Continuing { .. } => {
                (self.back_edge, self.latest_hazard) = (Some(id), id.index())
            }
            Op::Discard => self.touch(id, Footprint::DISCARD),
            _ => {}
        }
        self.stand(id, Place::Statement);
    }

    /// `&&` or `||` is an expression unless its right side needs a statement. Then it is an `if`.
    fn merge(&mut self, id: InstId, uses: Uses, start: InstId, right: Burden) {
        let outer_fence = self.outer_fences.pop().flatten();
        if self.latest_statement > Some(start) {
            self.fence = Some(id);
            self.stand(start, Place::Statement);
            return self.stand(id, Place::Statement);
        }
        self.fence = outer_fence;
        self.float(id, uses, right.and(self.plans[start].burden), Place::Inline);
    }

    /// Records that `id` itself has `footprint`.
    #[inline(always)]
    fn touch(&mut self, id: InstId, footprint: Footprint) {
        set_bits(footprint.bits()).for_each(|bit| self.latest[bit] = Some(id));
        if footprint.intersects(Footprint::WRITES) {
            self.latest_hazard = id.index();
        }
    }

    /// Leaves `id`, whose operands bring `burden`, for its use to take, if it is fit for that.
    #[inline(always)]
    fn float(&mut self, id: InstId, uses: Uses, burden: Burden, place: Place) {
        let plan = &mut self.plans[id];
        plan.burden = Burden { depth: burden.depth + 1, ..burden };
        plan.place = place;
        if !uses.is_single() || burden.depth > DEEPEST {
            cold_path();
            self.limit_inlining(id, uses.count(), burden.depth);
        }
    }

    #[inline(never)]
    fn limit_inlining(&mut self, id: InstId, uses: u8, depth: u8) {
        match uses {
            0 => self.stand(id, Place::Statement),
            _ if depth > DEEPEST => {
                self.hold(id.into(), |_, _| true);
                // A pointer stays inline however long its path.
                let depth = &mut self.plans[id].burden.depth;
                *depth = (DEEPEST + 1).min(*depth);
            }
            _ => self.hold(id.into(), Self::is_costly),
        }
    }

    /// Makes `id` a statement.
    #[inline(always)]
    fn stand(&mut self, id: InstId, place: Place) {
        let plan = &mut self.plans[id];
        (plan.burden, plan.place) = (Burden::default(), place);
        self.statements[id.index() / 64] |= 1 << (id.index() % 64);
        self.latest_statement = self.latest_statement.max(Some(id));
    }

    /// Moves `operand` to `user` if it can go there, and gives what it brings.
    #[inline(always)]
    fn take(&mut self, operand: Value, user: InstId, demand: Demand) -> Burden {
        let plans = self.plans.as_mut_vec();
        let last = plans.len() - 1;
        let plan = &mut plans[operand.rank().min(last)];
        plan.last_use = Some(user);
        // Mostly it only reads, and nothing has been written since. One branch finds that out.
        let is_doubtful = (operand.rank() < self.latest_hazard) | (demand == Demand::Repeatable);
        let doubts = plan.place as u8 & (Place::Initializer as u8 - u8::from(!is_doubtful))
            | (plan.burden.footprint & Footprint::OBSERVABLE).bits();
        if doubts == 0 {
            return plan.burden;
        }
        cold_path();
        self.take_with_care(operand, user, demand)
    }

    #[inline(never)]
    fn take_with_care(&mut self, operand: Value, user: InstId, demand: Demand) -> Burden {
        let inline = operand.as_inst().expect("only an instruction is inline");
        let (id, Plan { burden: Burden { footprint, .. }, place, .. }) =
            (Some(inline), self.plans[inline]);
        let may_be_skipped = || {
            demand == Demand::Unobservable || id < self.fence || may_skip(self.module.code[user])
        };
        let stays = id < self.back_edge
            || set_bits(footprint.conflicts().bits()).any(|bit| self.latest[bit] > id)
            || place == Place::Initializer && demand != Demand::Initializer
            || footprint.intersects(Footprint::OBSERVABLE) && may_be_skipped();
        if stays {
            self.hold(operand, |_, _| true);
            self.plans[inline].burden.footprint = Footprint::empty();
        } else if demand == Demand::Repeatable {
            self.hold(operand, Self::is_costly);
        }
        self.plans[inline].burden
    }

    /// Makes a statement of `value`, or of each index of a pointer, if it is `wanted`.
    fn hold(&mut self, mut value: Value, wanted: fn(&Self, Value) -> bool) {
        while let Some(inst) = self.inlined(value) {
            let (held, base) = match inst.op {
                _ if !inst.ty.is_pointer() => (value, None),
                Op::Index { base, index } | Op::View { buffer: base, offset: index } => {
                    (index, Some(base))
                }
                Op::Member { base, .. } | Op::Convert { value: base } => {
                    value = base;
                    continue;
                }
                _ => unreachable!("lowering leaves no other way to derive a pointer"),
            };
            if let Some(id) = held.as_inst()
                && self.place(id).is_inline()
                && wanted(self, held)
            {
                self.stand(id, Place::Statement);
            }
            let Some(base) = base else { break };
            value = base;
        }
    }

    /// Whether writing `value` twice would repeat work, or read memory that others may change meanwhile.
    fn is_costly(&self, mut value: Value) -> bool {
        while let Some(inst) = self.inlined(value) {
            value = match inst.op {
                Op::Member { base, .. } | Op::Swizzle { vector: base, .. } => base,
                Op::Load { pointer }
                    if Footprint::of_load(self.module.type_of(pointer))
                        != Footprint::READS_SHARED =>
                {
                    pointer
                }
                _ => return true,
            };
        }
        false
    }
}

/// Whether a target may skip an operand of `user`, or evaluate it at an odd moment.
fn may_skip(user: Inst) -> bool {
    match user.op {
        // These may become `?:`, `&&` and `||`.
        Op::Intrinsic { overload, .. } => overload.intrinsic() == Intrinsic::Select,
        Op::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => user.ty == TypeId::BOOL,
        // A target may copy the variable before it evaluates the index.
        Op::Index { .. } => true,
        _ => false,
    }
}
