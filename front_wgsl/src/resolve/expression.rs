//! The loop that resolves an expression: a stack machine over its post-order nodes.

use smallvec::SmallVec;
use xlate_ir::ScratchVec;

use super::Resolver;
use super::operand::Operand;
use crate::report::{Reported, Result};
use crate::syntax::ast::{Expr, Node, NodeKind, Role};

impl Resolver<'_> {
    /// Resolves one expression. It gives a value, unless the [`Role`] of its last node allows more.
    #[inline(never)]
    pub(super) fn value(&mut self, expr: Expr) -> Result<Operand> {
        self.guards.clear();
        match self.ast.nodes[expr] {
            [Node { kind: NodeKind::Leaf(slot), role, span, .. }] => {
                self.leaf(slot, span).and_then(|leaf| self.in_role(leaf, role))
            }
            ref nodes => self.run(nodes),
        }
    }

    /// Resolves a list of expressions.
    pub(super) fn values(&mut self, list: Expr) -> Result<SmallVec<[Operand; 4]>> {
        self.guards.clear();
        let last = self.run(&self.ast.nodes[list])?;
        self.stack.push(last);
        Ok(self.stack[1..].iter().copied().collect())
    }

    /// Gives the last result of `nodes`, and leaves the others on the stack above a filler.
    #[inline(never)]
    fn run(&mut self, nodes: &[Node]) -> Result<Operand> {
        let mut stack = std::mem::replace(&mut self.stack, ScratchVec::new_in(self.ast.scratch));
        stack.clear();
        let last = nodes.iter().try_fold(Operand::NOTHING, |top, node| {
            let result = self.step(node, &mut stack, top)?;
            self.in_role(result, node.role)
        });
        self.stack = stack;
        last
    }

    /// The result of `node`. The latest result, `top`, stays in registers and is not on the `stack`.
    #[inline(always)]
    fn step(
        &mut self,
        node: &Node,
        stack: &mut ScratchVec<Operand>,
        top: Operand,
    ) -> Result<Operand> {
        let span = node.span;
        // Half of all nodes are leaves, and a test for that is guessed better than the jump below.
        if let NodeKind::Leaf(slot) = node.kind {
            stack.push(top);
            return self.leaf(slot, span);
        }
        self.template_depth = node.template_depth;
        match node.kind {
            NodeKind::Leaf(_) => unreachable!("it has been resolved"),
            NodeKind::Template { symbol, templates } => {
                consume(stack, top, templates.into(), |it| self.global_name(symbol, it, span))
            }
            NodeKind::Call { symbol, templates, arguments } => {
                let count = usize::from(templates) + usize::from(arguments);
                consume(stack, top, count, |operands| {
                    let (templates, arguments) = operands.split_at_mut(templates.into());
                    self.call(symbol, templates, arguments, span)
                })
            }
            NodeKind::Member(symbol) => self.member(top, symbol, span),
            NodeKind::Index => self.index(pop(stack)?, top, span),
            NodeKind::Deref => self.deref(top, span),
            NodeKind::AddressOf => self.address_of(top, span),
            NodeKind::Unary(op) => self.unary(op, top, span),
            NodeKind::Binary(op) => self.binary(op, pop(stack)?, top, span),
            NodeKind::Guard(op) => self.open_guard(op, top, span),
            NodeKind::Logic(op) => self.close_guard(op, pop(stack)?, top, span),
        }
    }

    /// Applies the load rule, and refuses what is not a value where one is needed.
    #[inline(always)]
    fn in_role(&mut self, operand: Operand, role: Role) -> Result<Operand> {
        match role {
            _ if operand.is_value() => Ok(operand),
            Role::Place if operand.is_reference() => Ok(operand),
            _ if operand.is_reference() => self.load(operand),
            Role::Any => Ok(operand),
            _ => self.wrong_kind(operand, "a value"),
        }
    }
}

/// The parser puts operands before their operator, so this does not fail.
#[inline(always)]
fn pop(stack: &mut ScratchVec<Operand>) -> Result<Operand> {
    stack.pop().ok_or(Reported)
}

/// Hands the latest `count` results to `operation`, and removes them.
#[inline(always)]
fn consume(
    stack: &mut ScratchVec<Operand>,
    top: Operand,
    count: usize,
    operation: impl FnOnce(&mut [Operand]) -> Result<Operand>,
) -> Result<Operand> {
    stack.push(top);
    let floor = stack.len() - count;
    let result = operation(&mut stack[floor..]);
    stack.truncate(floor);
    result
}
