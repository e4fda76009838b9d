//! The operators, and their precedence (WGSL §8.19).

use bitflags::bitflags;
use xlate_ir::{BinaryOp, UnaryOp};

use crate::syntax::ast::NodeKind;
use crate::syntax::token::Kind;

bitflags! {
    /// What can wait for an operand: operators of equal precedence, or a bracket. WGSL orders only some
    /// of the operators.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Group: u16 {
        const PREFIX = 1;
        const PRODUCT = 1 << 1;
        const SUM = 1 << 2;
        const SHIFT = 1 << 3;
        const COMPARISON = 1 << 4;
        const AND = 1 << 5;
        const OR = 1 << 6;
        const XOR = 1 << 7;
        const AND_AND = 1 << 8;
        const OR_OR = 1 << 9;
        const PARENTHESIS = 1 << 10;
        const INDEX = 1 << 11;
        const TEMPLATE = 1 << 12;
        const CALL = 1 << 13;
        /// The start of an expression.
        const WHOLE = 1 << 14;
        /// The start of a statement, which has infix operators only inside brackets.
        const TARGET = 1 << 15;

        const LOGIC = Self::AND_AND.bits() | Self::OR_OR.bits();
        const OPERATORS = Self::PARENTHESIS.bits() - 1;
    }
}

/// What a token does after an operand.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    /// Its operator, unless its group is empty.
    pub op: BinaryOp,
    pub group: Group,
    /// The operations that end here. They are its left operand.
    pub finishes: Group,
    /// What it can be the operand of without parentheses.
    pub nests_in: Group,
}

impl Follower {
    #[inline(always)]
    pub fn of(kind: Kind) -> &'static Self {
        static ALL: [Follower; Kind::ALL.len()] = {
            let (mut all, mut at) = ([Follower::END; Kind::ALL.len()], 0);
            while at < all.len() {
                all[at] = Follower::new(Kind::ALL[at]);
                at += 1;
            }
            all
        };
        &ALL[kind as usize]
    }

    #[inline(always)]
    pub fn is_infix(&self) -> bool {
        !self.group.is_empty()
    }

    const END: Self = Self {
        op: BinaryOp::Add,
        group: Group::empty(),
        finishes: Group::OPERATORS,
        nests_in: Group::empty(),
    };

    const fn new(kind: Kind) -> Self {
        let (op, group) = match kind {
            Kind::Star => (BinaryOp::Multiply, Group::PRODUCT),
            Kind::Slash => (BinaryOp::Divide, Group::PRODUCT),
            Kind::Percent => (BinaryOp::Remainder, Group::PRODUCT),
            Kind::Plus => (BinaryOp::Add, Group::SUM),
            Kind::Minus | Kind::MinusMinus => (BinaryOp::Subtract, Group::SUM),
            Kind::ShiftLeft => (BinaryOp::ShiftLeft, Group::SHIFT),
            Kind::ShiftRight => (BinaryOp::ShiftRight, Group::SHIFT),
            Kind::EqualEqual => (BinaryOp::Equal, Group::COMPARISON),
            Kind::NotEqual => (BinaryOp::NotEqual, Group::COMPARISON),
            Kind::Less => (BinaryOp::Less, Group::COMPARISON),
            Kind::LessEqual => (BinaryOp::LessEqual, Group::COMPARISON),
            Kind::Greater => (BinaryOp::Greater, Group::COMPARISON),
            Kind::GreaterEqual => (BinaryOp::GreaterEqual, Group::COMPARISON),
            Kind::And => (BinaryOp::And, Group::AND),
            Kind::Or => (BinaryOp::Or, Group::OR),
            Kind::Xor => (BinaryOp::Xor, Group::XOR),
            Kind::AndAnd => (BinaryOp::LogicalAnd, Group::AND_AND),
            Kind::OrOr => (BinaryOp::LogicalOr, Group::OR_OR),
            _ => return Self::END,
        };
        let arithmetic = Group::PRODUCT.union(Group::SUM).union(Group::SHIFT);
        let tests = Group::COMPARISON.union(Group::LOGIC);
        let (left, outer) = match group {
            Group::PRODUCT => (group, tests.union(Group::SUM)),
            Group::SUM => (group.union(Group::PRODUCT), tests),
            Group::SHIFT => (Group::empty(), tests),
            Group::COMPARISON => (arithmetic, Group::LOGIC),
            Group::AND_AND | Group::OR_OR => {
                (group.union(arithmetic).union(Group::COMPARISON), Group::empty())
            }
            _ => (group, Group::empty()),
        };
        let brackets = Group::OPERATORS.union(Group::TARGET).complement();
        Self { op, group, finishes: left.union(Group::PREFIX), nests_in: outer.union(brackets) }
    }
}

#[inline(always)]
pub(super) fn prefix(kind: Kind) -> Option<NodeKind> {
    match kind {
        Kind::Minus | Kind::MinusMinus => Some(NodeKind::Unary(UnaryOp::Negate)),
        Kind::Bang => Some(NodeKind::Unary(UnaryOp::Not)),
        Kind::Tilde => Some(NodeKind::Unary(UnaryOp::Complement)),
        Kind::Star => Some(NodeKind::Deref),
        Kind::And => Some(NodeKind::AddressOf),
        _ => None,
    }
}
