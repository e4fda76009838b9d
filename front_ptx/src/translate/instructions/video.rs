//! The video instructions: arithmetic on bytes, halves and words, exact until it saturates or is merged.

use xlate_ir::{BinaryOp, UnaryOp};

use super::Body;
use super::compare::order_named;
use super::integer::{clamp, extreme};
use crate::Result;
use crate::ast::{ExpressionId, ExpressionKind, Opcode};
use crate::build::{U32, U64, Val, Vals};
use crate::translate::types::{Kind, Ty};

/// What an instruction does to each pair of elements.
#[derive(Clone, Copy)]
struct Operation {
    opcode: Opcode,
    comparison: Option<BinaryOp>,
    /// The types of the result and of the two sources.
    types: [Ty; 3],
    wraps: bool,
    saturates: bool,
}

impl Operation {
    /// The result, for a place of `bits` bits, of two signed integers that are wide enough for it.
    fn apply<'a>(self, a: Val<'a>, b: Val<'a>, bits: u32) -> Val<'a> {
        use Opcode::*;
        let count = || if self.wraps { b.convert(U32) & 31 } else { b.convert(U32).min(32) };
        let exact = match (self.comparison, self.opcode) {
            (Some(op), _) => a.signed().binary(op, b.signed()).convert(a.ty),
            (_, Vadd | Vadd2 | Vadd4) => a + b,
            (_, Vsub | Vsub2 | Vsub4) => a - b,
            // A half rounds away from zero.
            (_, Vavrg2 | Vavrg4) => {
                let sum = a + b;
                ((sum + (!sum >> 31)).signed() >> 1).unsigned()
            }
            (_, Vabsdiff | Vabsdiff2 | Vabsdiff4) => {
                extreme(true, true, a, b) - extreme(false, true, a, b)
            }
            (_, Vshl) => (a << count()).extend(34, true),
            (_, Vshr) => (a.signed() >> count()).unsigned(),
            _ => extreme(matches!(self.opcode, Vmax | Vmax2 | Vmax4), true, a, b),
        };
        if self.saturates { clamp(exact, Ty { bits, ..self.types[0] }) } else { exact }
    }
}

/// A register, and the elements that its selector picks, lowest first.
struct Selection {
    register: ExpressionId,
    bits: u32,
    /// Empty without a selector.
    indices: Vec<u32>,
}

/// `word` with `value` as its element `at` of `bits` bits.
fn merge<'a>(word: Val<'a>, value: Val<'a>, bits: u32, at: u32) -> Val<'a> {
    let mask = (u32::MAX >> (32 - bits)) << (at * bits);
    word & !mask | value << (at * bits) & mask
}

impl<'a> Body<'a, '_> {
    fn word_ty(&mut self) -> Result<Ty> {
        self.ty_where(|ty| ty.is_integer() && ty.bits == 32 && ty.lanes == 1)
    }

    fn video_operation(&mut self, opcode: Opcode) -> Result<Operation> {
        let compares = matches!(opcode, Opcode::Vset | Opcode::Vset2 | Opcode::Vset4);
        let comparison = compares.then(|| {
            let found = self.modifiers.take_with(order_named);
            found.ok_or_else(|| self.malformed("this instruction needs a comparison"))
        });
        Ok(Operation {
            opcode,
            comparison: comparison.transpose()?,
            types: [
                if compares { Ty::B32 } else { self.word_ty()? },
                self.word_ty()?,
                self.word_ty()?,
            ],
            wraps: self.modifiers.take_one_of(&["clamp", "wrap"]) == Some("wrap"),
            saturates: self.modifiers.take("sat"),
        })
    }

    /// Reads a selector such as `.b3210` or `.h1`, whose indices must lie in the first `words` words.
    fn selection(&self, operand: ExpressionId, words: u32) -> Result<Selection> {
        let whole = Selection { register: operand, bits: 32, indices: Vec::new() };
        let ExpressionKind::Field(register, selector) = self.program.kind(operand) else {
            return Ok(whole);
        };
        let (bits, digits) = match self.program.text(selector).split_at(1) {
            ("b", digits) if !digits.is_empty() => (8, digits),
            ("h", digits) if !digits.is_empty() => (16, digits),
            _ => return Ok(whole),
        };
        let indices = digits.chars().rev().map(|digit| digit.to_digit(32 * words / bits));
        let indices = indices.collect::<Option<_>>();
        let indices = indices.ok_or_else(|| self.mismatch(operand, "a selector in range"))?;
        Ok(Selection { register, bits, indices })
    }

    /// An operand's register, and the width and the index of the one element that it selects.
    fn element_of(&self, operand: ExpressionId) -> Result<(ExpressionId, u32, u32)> {
        let Selection { register, bits, indices } = self.selection(operand, 1)?;
        match indices[..] {
            [] => Ok((register, bits, 0)),
            [index] => Ok((register, bits, index)),
            _ => Err(self.mismatch(operand, "a selector of one element")),
        }
    }

    /// The element that an operand selects, extended to 64 bits.
    fn video_source(&mut self, operand: ExpressionId, ty: Ty) -> Result<Val<'a>> {
        let (register, bits, index) = self.element_of(operand)?;
        let element = self.value(register, Ty::B32)?.field(index * bits, bits, ty.is_signed());
        Ok(element.resize(U64, ty.is_signed()))
    }

    pub(super) fn scalar_video(&mut self, opcode: Opcode) -> Result<()> {
        let operation = self.video_operation(opcode)?;
        let [result_type, a_type, b_type] = operation.types;
        let (destination, bits, index) = self.element_of(self.operand(0)?)?;
        let a = self.video_source(self.operand(1)?, a_type)?;
        let mut exact = operation.apply(a, self.video_source(self.operand(2)?, b_type)?, bits);
        let c = self.read_or(3, 0)?;
        if let Some(second) = self.modifiers.take_one_of(&["add", "min", "max"]) {
            let c = c.resize(U64, result_type.is_signed());
            exact =
                if second == "add" { exact + c } else { extreme(second == "max", true, exact, c) };
        }
        self.assign(destination, merge(c, exact.convert(U32), bits, index), Ty::B32)
    }

    pub(super) fn simd_video(&mut self, opcode: Opcode, bits: u32) -> Result<()> {
        let (operation, count) = (self.video_operation(opcode)?, 32 / bits);
        let selection = |at: u32| -> Result<Selection> {
            let operand = self.operand(at as usize)?;
            let mut selection = self.selection(operand, if at == 0 { 1 } else { 2 })?;
            if selection.indices.is_empty() {
                selection.indices.extend((0..count).map(|index| index + at / 2 * count));
            } else if selection.bits != bits
                || (at > 0 && selection.indices.len() != count as usize)
            {
                return Err(self.mismatch(operand, &format!("a selector of {count} elements")));
            }
            Ok(selection)
        };
        let (mask, a, b) = (selection(0)?, selection(1)?, selection(2)?);
        let words: Vals<'a> = [a.register, b.register]
            .into_iter()
            .map(|it| self.value(it, Ty::B32))
            .collect::<Result<_>>()?;
        let source = |from: &Selection, at: u32, ty: Ty| {
            let index = from.indices[at as usize];
            words[(index / count) as usize].field(index % count * bits, bits, ty.is_signed())
        };
        let (mut result, sums) = (self.read(3, Ty::B32)?, self.modifiers.take("add"));
        for at in (0..count).filter(|at| mask.indices.contains(at)) {
            let [_, a_type, b_type] = operation.types;
            let value = operation.apply(source(&a, at, a_type), source(&b, at, b_type), bits);
            result = if sums { result + value } else { merge(result, value, bits, at) };
        }
        self.assign(mask.register, result, Ty::B32)
    }

    /// `vmad`.
    pub(super) fn video_product(&mut self) -> Result<()> {
        let Operation { types: [_, a_type, b_type], saturates, .. } =
            self.video_operation(Opcode::Vmad)?;
        let signed_operand = |at| -> Result<_> {
            Ok(match self.program.kind(self.operand(at)?) {
                ExpressionKind::Unary(UnaryOp::Negate, inner) => (true, inner),
                _ => (false, self.operand(at)?),
            })
        };
        let [(minus_a, a), (minus_b, b), (minus_c, c)] =
            [signed_operand(1)?, signed_operand(2)?, signed_operand(3)?];
        let (has_sign, negates) = (a_type.is_signed() || b_type.is_signed(), minus_a != minus_b);
        let is_signed = has_sign || negates || minus_c;
        let mut product = self.video_source(a, a_type)? * self.video_source(b, b_type)?;
        if saturates && is_signed && !has_sign {
            // It saturates either way, and so leaves room for a sign.
            product = product.min(1u64 << 62);
        }
        let c = self.value(c, Ty::B32)?.resize(U64, is_signed);
        let sum = if negates { -product } else { product }
            + if minus_c { -c } else { c }
            + u32::from(self.modifiers.take("po"));
        let shift = self.modifiers.look_up(&[("shr7", 7), ("shr15", 15)]).unwrap_or(0);
        let scaled = (sum.signed_if(is_signed) >> shift).unsigned();
        let result = match (saturates, is_signed) {
            (false, _) => scaled,
            (true, false) => scaled.min(u32::MAX),
            (true, true) => clamp(scaled, Ty::new(Kind::Signed, 32)),
        };
        self.write(result.convert(U32), Ty::B32)
    }
}
