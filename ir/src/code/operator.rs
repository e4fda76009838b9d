//! The operators, and the types that they work on.

use bitflags::bitflags;

use crate::{TypeId, keywords};

keywords! {
    /// An operator with one operand.
    pub enum UnaryOp {
        Negate = "-",
        Not = "!",
        Complement = "~",
    }
}

keywords! {
    /// An operator with two operands.
    pub enum BinaryOp {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        And = "&",
        Or = "|",
        Xor = "^",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
        /// On scalars. In a function, as a plain `Binary`, the right side is free of effects.
        LogicalAnd = "&&",
        /// On scalars. In a function, as a plain `Binary`, the right side is free of effects.
        LogicalOr = "||",
    }
}

impl BinaryOp {
    /// Whether it is one of `+ - * / %`.
    #[inline]
    pub const fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    /// Whether it is `<<` or `>>`, whose right side is unsigned whatever the left is.
    #[inline]
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether it gives a `bool` for each pair of components.
    #[inline]
    pub const fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal
                | Self::NotEqual
                | Self::Less
                | Self::LessEqual
                | Self::Greater
                | Self::GreaterEqual
        )
    }

    /// Of an arithmetic operator: the type of its result, if it takes these shapes of one scalar.
    #[inline(always)]
    pub fn arithmetic_result(self, left: TypeId, right: TypeId) -> Option<TypeId> {
        if left.is_scalar_or_vector() && right.is_scalar_or_vector() {
            return (left == right || left.is_scalar() || right.is_scalar())
                .then_some(left.max(right));
        }
        match self {
            Self::Add | Self::Subtract => (left == right).then_some(left),
            Self::Multiply if left.is_scalar() => Some(right),
            Self::Multiply if right.is_scalar() => Some(left),
            Self::Multiply if left.is_vector() => {
                (left.rows() == right.rows()).then(|| left.with_size(right.columns()))
            }
            Self::Multiply if left.columns() == right.rows() => {
                Some(TypeId::matrix(left.scalar()?, right.columns(), left.rows()))
            }
            _ => None,
        }
    }
}

bitflags! {
    /// What is known about a binary operation.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct BinaryFlags: u8 {
        /// The signed result is in range, so a target whose overflow is undefined may compute it directly.
        const NO_OVERFLOW = 1;
    }
}
