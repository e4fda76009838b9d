//! Comparisons and selections.

use xlate_ir::BinaryOp;

use super::float::{Math, to_native};
use super::{Body, lane, pair};
use crate::Result;
use crate::build::{Val, Vals};
use crate::softfloat::{Format, Rounding};
use crate::translate::types::Ty;

/// An operator, and whether it holds when either side is NaN.
#[derive(Clone, Copy)]
enum Comparison {
    Ordered(BinaryOp),
    Unordered(BinaryOp),
    Unsigned(BinaryOp),
    IsNan(bool),
}

/// The operator that a modifier such as `.lt` names.
pub(super) fn order_named(word: &str) -> Option<BinaryOp> {
    Some(match word {
        "eq" => BinaryOp::Equal,
        "ne" => BinaryOp::NotEqual,
        "lt" => BinaryOp::Less,
        "le" => BinaryOp::LessEqual,
        "gt" => BinaryOp::Greater,
        "ge" => BinaryOp::GreaterEqual,
        _ => return None,
    })
}

impl Comparison {
    fn parse(word: &str) -> Option<Self> {
        Some(match (word, word.strip_suffix('u')) {
            ("lo", _) => Self::Unsigned(BinaryOp::Less),
            ("ls", _) => Self::Unsigned(BinaryOp::LessEqual),
            ("hi", _) => Self::Unsigned(BinaryOp::Greater),
            ("hs", _) => Self::Unsigned(BinaryOp::GreaterEqual),
            ("num" | "nan", _) => Self::IsNan(word == "nan"),
            (_, Some(order)) => Self::Unordered(order_named(order)?),
            (_, None) => Self::Ordered(order_named(word)?),
        })
    }

    /// NaN is found from the bits, because compilers for the targets disagree on what `!=` makes of it.
    fn of_floats<'a>(self, math: Math, a: Val<'a>, b: Val<'a>) -> Val<'a> {
        let format = math.format;
        let is_nan = || format.is_nan(a) | format.is_nan(b);
        let native = |op| match math.loses_subnormals {
            true => !is_nan() & format.rank(a).binary(op, format.rank(b)),
            false => to_native(format, a).binary(op, to_native(format, b)),
        };
        match self {
            Self::Ordered(BinaryOp::NotEqual) => !is_nan() & native(BinaryOp::NotEqual),
            Self::Ordered(op) | Self::Unsigned(op) => native(op),
            Self::Unordered(op) => is_nan() | native(op),
            Self::IsNan(true) => is_nan(),
            Self::IsNan(false) => !is_nan(),
        }
    }
}

impl<'a> Body<'a, '_> {
    /// `setp`, or with `to_number` `set`.
    pub(super) fn compare(&mut self, to_number: bool) -> Result<()> {
        let comparison = self
            .modifiers
            .take_with(Comparison::parse)
            .ok_or_else(|| self.malformed("this instruction needs a comparison"))?;
        let result_type = to_number
            .then(|| self.ty_where(|ty| ty != Ty::PRED && ty.width() <= 32))
            .transpose()?;
        let outcomes = self.compare_lanes(comparison)?;
        let (first, second) =
            (outcomes[0], outcomes.get(1).copied().unwrap_or_else(|| !outcomes[0]));
        let combine = self.combination(3)?;
        let Some(ty) = result_type else {
            return self.write_pair(combine(first), Ty::PRED, || combine(second));
        };
        let truth = ty.format().map_or(u32::MAX, |format| format.one() as u32);
        let number = |outcome| combine(outcome).pick(self.b.u32(truth), 0);
        let result = match outcomes.len() {
            2 => pair(Ty { bits: 16, lanes: 2, ..ty }, number(first), number(second)),
            _ => number(first),
        };
        self.write(result, ty)
    }

    fn compare_lanes(&mut self, comparison: Comparison) -> Result<Vals<'a>> {
        let ty = self.ty_where(|ty| ty != Ty::PRED && ty.width() <= 64)?;
        let [a, b] = self.sources(ty)?;
        let edges = ty.format().map(|_| self.edges(ty)).transpose()?;
        let compare = |at| {
            let (a, b) = (lane(ty, a, at), lane(ty, b, at));
            match (ty.format().zip(edges), comparison) {
                (Some((format, edges)), _) => {
                    let math = self.math(format, Rounding::Nearest);
                    Ok(comparison.of_floats(math, edges.source(a), edges.source(b)))
                }
                (None, Comparison::Ordered(op)) => {
                    Ok(a.signed_if(ty.is_signed()).binary(op, b.signed_if(ty.is_signed())))
                }
                (None, Comparison::Unsigned(op)) => Ok(a.binary(op, b)),
                _ => Err(self.malformed("only floats can be NaN")),
            }
        };
        (0..ty.lanes).map(compare).collect()
    }

    /// What `.and`, `.or` or `.xor` with the predicate at operand `at` does to an outcome.
    pub(super) fn combination(
        &mut self,
        at: usize,
    ) -> Result<impl Fn(Val<'a>) -> Val<'a> + use<'a>> {
        let op = self.modifiers.look_up(&[
            ("and", BinaryOp::And),
            ("or", BinaryOp::Or),
            ("xor", BinaryOp::Xor),
        ]);
        let other = op.map(|_| self.read(at, Ty::PRED)).transpose()?;
        Ok(move |outcome: Val<'a>| {
            op.zip(other).map_or(outcome, |(op, other)| outcome.binary(op, other))
        })
    }

    /// `selp`, or with `by_sign` `slct`.
    pub(super) fn select(&mut self, by_sign: bool) -> Result<()> {
        let ty = self.ty_where(|ty| ty.width() <= 64)?;
        let [a, b] = self.sources(ty)?;
        let condition = match by_sign.then(|| self.ty_where(|ty| ty.width() == 32)).transpose()? {
            None => self.read(3, Ty::PRED)?,
            Some(Ty::F32) => {
                let bits = self.edges(Ty::F32)?.source(self.read(3, Ty::F32)?);
                !Format::F32.is_nan(bits) & Format::F32.rank(bits).at_least(0)
            }
            Some(integer) => self.read(3, integer)?.signed().at_least(0),
        };
        self.write(condition.pick(a, b), ty)
    }

    pub(super) fn classify(&mut self) -> Result<()> {
        let ty = self.ty()?;
        let (format, bits) = (self.format(ty)?, self.read(1, ty)?);
        let is_finite = || format.magnitude(bits).below(format.infinity());
        let is_subnormal = || !bits.has(format.infinity()) & !format.is_zero(bits);
        let classes = ["finite", "infinite", "number", "notanumber", "normal", "subnormal"];
        let outcome = match self.modifiers.take_one_of(&classes) {
            Some("finite") => is_finite(),
            Some("infinite") => format.is_infinite(bits),
            Some("number") => !format.is_nan(bits),
            Some("notanumber") => format.is_nan(bits),
            // PTX counts zero as normal.
            Some("normal") => is_finite() & !is_subnormal(),
            Some(_) => is_subnormal(),
            None => return Err(self.malformed("this instruction needs a class to test for")),
        };
        self.write(outcome, Ty::PRED)
    }
}
