//! Structured control flow: each construct of the IR becomes a header, its blocks and a merge block.
//!
//! Nothing is written between a jump and the end of its clause. A merge block and a continue target are
//! written whether or not anything reaches them, since their header names them.

use spirv::{Capability, LoopControl, Op as Spv, SelectionControl};
use xlate_ir::{BinaryOp, InstId, Op, TypeId, Value};

use super::helpers::Helper;
use super::{Words, Writer};
use crate::Version;
use crate::builder::{Id, Limit};

/// A construct that is open.
#[derive(Clone, Copy)]
pub struct Construct {
    kind: Kind,
    /// The marker that opened the current clause.
    marker: InstId,
    merge: Id,
    /// The label of the next clause. A switch's are consecutive, and a loop's is its continue target.
    next_label: Id,
    /// The block that opens it: where a loop's back edge goes, and where a short circuit's left side ends.
    header: Id,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    If,
    Switch,
    LoopBody { continued: bool },
    Continuing,
    ShortCircuit { left: Id },
}

impl Kind {
    fn is_loop(self) -> bool {
        matches!(self, Self::LoopBody { .. } | Self::Continuing)
    }
}

impl Writer<'_> {
    /// Starts a block that only the one just ended leads to, or dominates.
    #[inline]
    pub(super) fn enter(&mut self, label: Id) {
        self.emit(Spv::Label, [label]);
        self.block = Some(label);
    }

    /// Starts a block that the code before it may not dominate.
    #[inline]
    pub(super) fn join(&mut self, label: Id) {
        self.enter(label);
        self.dominating = self.builder.next_id();
    }

    /// Ends the current block with `op`, and returns its label.
    #[inline]
    pub(super) fn end_block<const N: usize>(&mut self, op: Spv, operands: [Id; N]) -> Id {
        self.emit(op, operands);
        self.block.take().unwrap_or_default()
    }

    /// Ends the current block, if one is open, by going to `label`.
    #[inline]
    fn fall_to(&mut self, label: Id) {
        if self.block.is_some() {
            self.end_block(Spv::Branch, [label]);
        }
    }

    /// The marker that ends the current clause; `None` outside every construct.
    pub(super) fn end_of_clause(&self) -> Option<InstId> {
        self.module.code.next_marker(self.constructs.last()?.marker)
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.constructs.iter().any(|construct| construct.kind.is_loop())
    }

    fn open(&mut self, construct: Construct) {
        self.constructs.push(construct);
        self.check(Limit::CONTROL_DEPTH, self.constructs.len());
    }

    fn innermost(&mut self, wanted: impl Fn(Kind) -> bool) -> &mut Construct {
        let found = self.constructs.iter_mut().rev().find(|construct| wanted(construct.kind));
        found.expect("a valid function has a construct around each marker and jump")
    }

    /// Ends the current block with a choice that meets again at `merge`, and returns its label.
    fn select(&mut self, condition: Id, targets: [Id; 2], merge: Id) -> Id {
        self.emit(Spv::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.end_block(Spv::BranchConditional, [condition, targets[0], targets[1]])
    }

    pub(super) fn open_if(&mut self, marker: InstId, condition: Value, next: Option<InstId>) {
        let condition = self.value(condition);
        let has_else = next.is_some_and(|next| self.module.code[next].op != Op::End);
        let (then, otherwise) = (self.builder.id(), self.builder.id());
        let merge = if has_else { self.builder.id() } else { otherwise };
        let header = self.select(condition, [then, otherwise], merge);
        self.open(Construct { kind: Kind::If, marker, merge, next_label: otherwise, header });
        self.enter(then);
    }

    pub(super) fn open_switch(&mut self, marker: InstId, selector: Value) {
        let module = self.module;
        let (mut operands, mut selector_count) = (Words::new(), 0);
        let (selector, next_label) = (self.value(selector), self.builder.next_id());
        let (mut default_label, mut clause) = (0, marker);
        while let Some(case) = module.code.next_marker(clause)
            && let Op::Case { selectors, default, .. } = module.code[case].op
        {
            let label = self.builder.id();
            clause = case;
            if default {
                default_label = label;
                continue;
            }
            for literal in module.code[selectors].iter().filter_map(|&value| module.literal(value))
            {
                let (words, count) = self.builder.literal_words(literal);
                operands.extend_from_slice(&words[..count]);
                operands.push(label);
                selector_count += 1;
            }
        }
        self.check(Limit::SELECTORS, selector_count);
        let merge = self.builder.id();
        self.emit(Spv::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.builder.code.emit_list(Spv::Switch, [selector, default_label], &operands);
        let header = self.block.take().unwrap_or_default();
        self.open(Construct { kind: Kind::Switch, marker, merge, next_label, header });
    }

    /// Starts an `Else` or a `Case`.
    pub(super) fn next_branch(&mut self, marker: InstId) {
        let construct = self.innermost(|_| true);
        let (merge, label) = (construct.merge, construct.next_label);
        (construct.marker, construct.next_label) = (marker, label + 1);
        self.fall_to(merge);
        self.join(label);
    }

    pub(super) fn open_loop(&mut self, marker: InstId) {
        let [header, body, next_label, merge] = [(); 4].map(|()| self.builder.id());
        self.fall_to(header);
        self.enter(header);
        self.emit(Spv::LoopMerge, [merge, next_label, LoopControl::NONE.bits()]);
        self.fall_to(body);
        self.enter(body);
        let kind = Kind::LoopBody { continued: false };
        self.open(Construct { kind, marker, merge, next_label, header });
    }

    pub(super) fn continuing(&mut self, marker: InstId) {
        let construct = self.innermost(Kind::is_loop);
        let Construct { kind, next_label, header, .. } = *construct;
        (construct.kind, construct.marker) = (Kind::Continuing, marker);
        let is_reached = self.block.is_some() || kind == Kind::LoopBody { continued: true };
        self.fall_to(next_label);
        self.join(next_label);
        // Its code may use values that were never written, as they follow the body's last jump.
        if !is_reached {
            self.fall_to(header);
        }
    }

    pub(super) fn end(&mut self) {
        let Construct { kind, marker, merge, header, .. } = *self.innermost(|_| true);
        if let Kind::LoopBody { .. } = kind {
            self.continuing(marker);
        }
        self.constructs.pop();
        self.fall_to(if kind.is_loop() { header } else { merge });
        self.join(merge);
    }

    pub(super) fn open_short_circuit(&mut self, marker: InstId, op: BinaryOp, left: Value) {
        let left = self.value(left);
        let (right, merge) = (self.builder.id(), self.builder.id());
        let targets = if op == BinaryOp::LogicalAnd { [right, merge] } else { [merge, right] };
        let header = self.select(left, targets, merge);
        let kind = Kind::ShortCircuit { left };
        self.open(Construct { kind, marker, merge, next_label: merge, header });
        self.enter(right);
    }

    pub(super) fn merge(&mut self, right: Value) -> Id {
        let Some(Construct { kind: Kind::ShortCircuit { left }, merge, header, .. }) =
            self.constructs.pop()
        else {
            unreachable!("a valid function has a short circuit around each merge");
        };
        let right = self.value(right);
        let last = self.end_block(Spv::Branch, [merge]);
        self.join(merge);
        self.compute(Spv::Phi, TypeId::BOOL, [left, header, right, last])
    }

    pub(super) fn break_out(&mut self) {
        let merge = self.innermost(|kind| kind.is_loop() || kind == Kind::Switch).merge;
        self.fall_to(merge);
    }

    pub(super) fn break_unless(&mut self, condition: Value) {
        let (condition, rest) = (self.value(condition), self.builder.id());
        let merge = self.innermost(Kind::is_loop).merge;
        self.end_block(Spv::BranchConditional, [condition, rest, merge]);
        self.enter(rest);
    }

    pub(super) fn break_if(&mut self, condition: Value) {
        let condition = self.value(condition);
        let Construct { merge, header, .. } = *self.innermost(Kind::is_loop);
        self.end_block(Spv::BranchConditional, [condition, merge, header]);
    }

    pub(super) fn continue_loop(&mut self) {
        let construct = self.innermost(Kind::is_loop);
        construct.kind = Kind::LoopBody { continued: true };
        let target = construct.next_label;
        self.fall_to(target);
    }

    pub(super) fn leave(&mut self, value: Option<Value>) {
        match value {
            Some(value) if self.outputs.is_empty() => {
                let value = self.value(value);
                self.end_block(Spv::ReturnValue, [value]);
            }
            _ => {
                value.into_iter().for_each(|value| self.store_outputs(value));
                self.end_block(Spv::Return, []);
            }
        }
    }

    pub(super) fn discard(&mut self) {
        if self.demotes {
            self.builder.require(Capability::DemoteToHelperInvocation);
            self.emit(Spv::DemoteToHelperInvocation, []);
        } else if self.constructs.iter().any(|construct| construct.kind == Kind::Continuing) {
            // Every path through a continue construct must reach the back edge, as a call seems to.
            let kill = self.helper(Helper::Kill);
            self.compute(Spv::FunctionCall, TypeId::VOID, [kill]);
        } else {
            self.kill();
        }
    }

    pub(super) fn kill(&mut self) {
        let is_deprecated = self.builder.version >= Version::V1_6;
        self.end_block(if is_deprecated { Spv::TerminateInvocation } else { Spv::Kill }, []);
    }
}
