//! Evaluates constant expressions by PTX's rules: 64-bit integers that wrap, and doubles.

use xlate_ir::eval::round_to_f16;
use xlate_ir::{BinaryOp, Diagnostic, Literal, Scalar, UnaryOp};

use super::{Program, Special, Symbol};
use crate::ast::{ExpressionId, ExpressionKind, Type};
use crate::{Code, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Signed(i64),
    Unsigned(u64),
    Double(f64),
    /// The bits of a `0f` literal, which stay exact.
    Single(u32),
}

/// A number, or something named plus a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub base: Symbol,
    /// Whether `base` stands inside `generic(…)`.
    pub generic: bool,
    pub number: Number,
}

impl Number {
    pub fn integer(self) -> Option<u64> {
        match self {
            Self::Signed(value) => Some(value as u64),
            Self::Unsigned(value) => Some(value),
            Self::Double(_) | Self::Single(_) => None,
        }
    }

    fn double(self) -> f64 {
        match self {
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Double(value) => value,
            Self::Single(bits) => f32::from_bits(bits).into(),
        }
    }

    /// Its bits as an operand of `bits` bits. A float becomes the IEEE float of that size, and so does an
    /// integer if `is_float`.
    pub fn encode(self, bits: u32, is_float: bool) -> u64 {
        match (self, self.integer().filter(|_| !is_float), bits) {
            (_, Some(integer), _) => integer,
            (Self::Single(exact), _, 32) => exact.into(),
            (_, _, 16) => Literal::float(Scalar::F16, round_to_f16(self.double())).memory_bits(),
            (_, _, 32) => (self.double() as f32).to_bits().into(),
            _ => self.double().to_bits(),
        }
    }

    fn truth(value: bool) -> Self {
        Self::Signed(value.into())
    }

    fn unary(self, op: UnaryOp) -> Option<Self> {
        Some(match (op, self) {
            (UnaryOp::Negate, Self::Signed(value)) => Self::Signed(value.wrapping_neg()),
            (UnaryOp::Negate, Self::Unsigned(value)) => Self::Unsigned(value.wrapping_neg()),
            (UnaryOp::Negate, Self::Double(value)) => Self::Double(-value),
            (UnaryOp::Negate, Self::Single(bits)) => Self::Single(bits ^ 1 << 31),
            (UnaryOp::Not, _) => Self::truth(self.integer()? == 0),
            (UnaryOp::Complement, _) => Self::Unsigned(!self.integer()?),
        })
    }

    fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        let Some((left, right)) = self.integer().zip(other.integer()) else {
            return float_binary(op, self.double(), other.double());
        };
        let signed = matches!((self, other), (Self::Signed(_), Self::Signed(_)));
        let like = |signed, bits: u64| {
            if signed { Self::Signed(bits as i64) } else { Self::Unsigned(bits) }
        };
        let (left_signed, count) = (matches!(self, Self::Signed(_)), right.min(64) as u32);
        Some(match op {
            BinaryOp::Add => like(signed, left.wrapping_add(right)),
            BinaryOp::Subtract => like(signed, left.wrapping_sub(right)),
            BinaryOp::Multiply => like(signed, left.wrapping_mul(right)),
            BinaryOp::Divide if signed && right != 0 => {
                Self::Signed((left as i64).wrapping_div(right as i64))
            }
            BinaryOp::Divide => Self::Unsigned(left.checked_div(right)?),
            BinaryOp::Remainder => Self::Signed(left.checked_rem(right)? as i64),
            BinaryOp::And => Self::Unsigned(left & right),
            BinaryOp::Or => Self::Unsigned(left | right),
            BinaryOp::Xor => Self::Unsigned(left ^ right),
            BinaryOp::ShiftLeft => like(left_signed, left.unbounded_shl(count)),
            BinaryOp::ShiftRight if left_signed => Self::Signed((left as i64).unbounded_shr(count)),
            BinaryOp::ShiftRight => Self::Unsigned(left.unbounded_shr(count)),
            BinaryOp::LogicalAnd => Self::truth(left != 0 && right != 0),
            BinaryOp::LogicalOr => Self::truth(left != 0 || right != 0),
            _ if signed => compare(op, left as i64, right as i64)?,
            _ => compare(op, left, right)?,
        })
    }
}

fn float_binary(op: BinaryOp, left: f64, right: f64) -> Option<Number> {
    Some(Number::Double(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        _ => return compare(op, left, right),
    }))
}

fn compare<T: PartialOrd>(op: BinaryOp, left: T, right: T) -> Option<Number> {
    Some(Number::truth(match op {
        BinaryOp::Equal => left == right,
        BinaryOp::NotEqual => left != right,
        BinaryOp::Less => left < right,
        BinaryOp::LessEqual => left <= right,
        BinaryOp::Greater => left > right,
        BinaryOp::GreaterEqual => left >= right,
        _ => return None,
    }))
}

impl Term {
    fn of(number: Number) -> Self {
        Self { base: Symbol::None, generic: false, number }
    }

    /// What is added to the named thing.
    pub fn offset(self) -> u64 {
        self.number.encode(64, false)
    }

    /// The number, if nothing is named.
    pub fn constant(self) -> Option<Number> {
        (self.base == Symbol::None).then_some(self.number)
    }

    fn binary(self, op: BinaryOp, right: Self) -> Option<Self> {
        let number = self.number.binary(op, right.number)?;
        match (op, self.constant(), right.constant()) {
            (_, Some(_), Some(_)) => Some(Self::of(number)),
            (BinaryOp::Add | BinaryOp::Subtract, None, Some(_)) => {
                number.integer().map(|_| Self { number, ..self })
            }
            (BinaryOp::Add, Some(_), None) => number.integer().map(|_| Self { number, ..right }),
            _ => None,
        }
    }
}

impl Program {
    /// `expression` as a number, or as a name plus a number.
    pub(crate) fn term(&self, expression: ExpressionId) -> Result<Term> {
        self.evaluate(expression).ok_or_else(|| {
            let message = "expected a constant, or a name plus a constant";
            Diagnostic::error(Code::Constant, message)
                .label(self.span(expression), "this has no such value")
        })
    }

    /// `expression` as a constant integer that fits 32 bits.
    pub(crate) fn small_integer(&self, expression: ExpressionId) -> Result<u32> {
        let value = self.integer(expression).and_then(|value| value.try_into().ok());
        value.ok_or_else(|| {
            Diagnostic::error(Code::Constant, "expected a constant of 32 bits")
                .at(self.span(expression))
        })
    }

    pub(crate) fn integer(&self, expression: ExpressionId) -> Option<u64> {
        self.evaluate(expression)?.constant()?.integer()
    }

    /// Operators and indices chain to the left without limit, so that side is a loop.
    fn evaluate(&self, mut expression: ExpressionId) -> Option<Term> {
        let mut chain = Vec::new();
        while let ExpressionKind::Binary(_, left, _) | ExpressionKind::Element(left, _) =
            self.kind(expression)
        {
            chain.push(self.kind(expression));
            expression = left;
        }
        let (mut term, mut rank) = (self.leaf(expression)?, 0);
        for link in chain.into_iter().rev() {
            term = match (link, term.base) {
                (ExpressionKind::Binary(op, _, right), _) => {
                    term.binary(op, self.evaluate(right)?)?
                }
                (
                    ExpressionKind::Element(_, index),
                    Symbol::Memory(variable) | Symbol::Words(_, variable),
                ) => {
                    rank += 1;
                    let offset =
                        self.integer(index)?.wrapping_mul(self.stride(variable, rank).ok()?.into());
                    term.binary(BinaryOp::Add, Term::of(Number::Unsigned(offset)))?
                }
                _ => return None,
            };
        }
        Some(term)
    }

    fn leaf(&self, expression: ExpressionId) -> Option<Term> {
        let number = match (self.symbols[expression], self.kind(expression)) {
            (Symbol::Special(Special::WarpSize, _), _) => Number::Signed(32),
            (Symbol::None, ExpressionKind::Signed(value)) => Number::Signed(value),
            (Symbol::None, ExpressionKind::Unsigned(value)) => Number::Unsigned(value),
            (Symbol::None, ExpressionKind::Double(bits)) => Number::Double(f64::from_bits(bits)),
            (Symbol::None, ExpressionKind::Single(bits)) => Number::Single(bits),
            (Symbol::None, ExpressionKind::Unary(op, operand)) => {
                self.evaluate(operand)?.constant()?.unary(op)?
            }
            (Symbol::None, ExpressionKind::Cast(Type::S64, operand)) => {
                Number::Signed(self.integer(operand)? as i64)
            }
            (Symbol::None, ExpressionKind::Cast(_, operand)) => {
                Number::Unsigned(self.integer(operand)?)
            }
            (Symbol::None, ExpressionKind::Byte(index, operand)) => {
                Number::Unsigned(self.integer(operand)? >> (8 * index) & 0xff)
            }
            (Symbol::None, ExpressionKind::Generic(operand)) => {
                return Some(Term { generic: true, ..self.evaluate(operand)? });
            }
            (Symbol::None, ExpressionKind::Conditional(condition, then, otherwise)) => {
                return self.evaluate(if self.integer(condition)? != 0 { then } else { otherwise });
            }
            (Symbol::None, ExpressionKind::Parentheses(list)) if list.len() == 1 => {
                return self.evaluate(self.list(list)[0]);
            }
            (Symbol::None, _) => return None,
            (base, _) => return Some(Term { base, ..Term::of(Number::Signed(0)) }),
        };
        Some(Term::of(number))
    }
}
