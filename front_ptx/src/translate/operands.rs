//! Reads and writes the operands of the current instruction.
//!
//! A value of an instruction's type is a `bool`, a `u32` or a `u64`. A narrower one is extended by its sign
//! when it is read, and may hold anything above its width when it is written.

use xlate_ir::{BinaryOp, Scalar, UnaryOp};

use super::function::Body;
use super::types::{Kind, Ty};
use super::windows::Windows;
use crate::Result;
use crate::ast::{ExpressionId, ExpressionKind};
use crate::build::{BOOL, U32, U64, Val, Vals};
use crate::program::{Register, Special, Symbol};

impl<'a> Body<'a, '_> {
    pub fn operand(&self, at: usize) -> Result<ExpressionId> {
        self.operands
            .get(at)
            .copied()
            .ok_or_else(|| self.malformed("this instruction needs more operands"))
    }

    pub fn read(&mut self, at: usize, ty: Ty) -> Result<Val<'a>> {
        self.value(self.operand(at)?, ty)
    }

    /// The 32 bits of an operand that may be left out.
    pub fn read_or(&mut self, at: usize, default: u32) -> Result<Val<'a>> {
        if at < self.operands.len() { self.read(at, Ty::B32) } else { Ok(self.b.u32(default)) }
    }

    /// The `N` operands after the destination.
    pub fn sources<const N: usize>(&mut self, ty: Ty) -> Result<[Val<'a>; N]> {
        let mut values = [self.active; N];
        for (at, value) in values.iter_mut().enumerate() {
            *value = self.read(at + 1, ty)?;
        }
        Ok(values)
    }

    pub fn value(&mut self, operand: ExpressionId, ty: Ty) -> Result<Val<'a>> {
        if ty == Ty::PRED {
            return self.predicate(operand);
        }
        let raw = match (self.program.kind(operand), self.program.symbols[operand]) {
            (ExpressionKind::Braces(_), _) => self.packed(operand, ty)?,
            (_, Symbol::Registers(lanes)) if lanes.len() > 1 => self.packed(operand, ty)?,
            _ => self.scalar(operand, ty)?,
        };
        Ok(raw.convert(ty.storage()).extend(ty.width(), ty.is_signed() && ty.lanes == 1))
    }

    fn predicate(&mut self, operand: ExpressionId) -> Result<Val<'a>> {
        if let ExpressionKind::Unary(UnaryOp::Not, inner) = self.program.kind(operand) {
            return Ok(!self.predicate(inner)?);
        }
        let term = self.program.term(operand)?;
        match (term.base, term.constant().and_then(|number| number.integer())) {
            (_, Some(constant)) => Ok(self.b.bool(constant != 0)),
            (Symbol::Registers(lanes), _)
                if self.program.registers[lanes.at(0)].storage == Scalar::Bool =>
            {
                Ok(self.get(lanes.at(0)))
            }
            (Symbol::Special(special @ Special::IsExplicitCluster, _), _) => {
                Ok(self.special(special, 0)?.differs(0))
            }
            _ => Err(self.mismatch(operand, "a predicate")),
        }
    }

    fn scalar(&mut self, operand: ExpressionId, ty: Ty) -> Result<Val<'a>> {
        let (operand, offset) = self.split_index(operand)?;
        let (b, term) = (self.b, self.program.term(operand)?);
        let base = match term.base {
            Symbol::None => {
                let bits = term.number.encode(ty.width(), ty.format().is_some());
                if bits != 0 && !ty.has_constants() {
                    return Err(self.mismatch(operand, "a register, as this type has no constants"));
                }
                return Ok(b.constant(ty.storage(), bits));
            }
            Symbol::Registers(lanes) => self.register(lanes.at(0), operand)?,
            Symbol::Special(special, axis) => self.special(special, axis.unwrap_or(0))?,
            Symbol::Function(function) => b.constant(U64, function.address()),
            Symbol::Memory(id) | Symbol::Words(_, id) if term.generic => {
                match self.in_window(id)? {
                    (Windows::GLOBAL, address) => address,
                    _ => {
                        return Err(
                            self.refuse("only `cvta` makes a generic pointer to this variable")
                        );
                    }
                }
            }
            Symbol::Memory(id) | Symbol::Words(_, id) => self.address_of(id)?,
            Symbol::Hardware => {
                return Err(self.refuse("only NVIDIA's hardware has this special register"));
            }
            Symbol::Sink | Symbol::Label(_) => return Err(self.mismatch(operand, "a value")),
        };
        Ok(base.convert(ty.storage()) + term.offset() + offset.convert(ty.storage()))
    }

    /// A register that holds a number, without what lies above its width.
    pub fn register(&mut self, register: Register, operand: ExpressionId) -> Result<Val<'a>> {
        let value = Some(self.get(register)).filter(|value| value.ty != BOOL);
        let value = value.ok_or_else(|| self.mismatch(operand, "a number, not a predicate"))?;
        Ok(value.extend(self.program.registers[register].bits, false))
    }

    /// The elements of a vector operand: expressions in braces, or the lanes of a register.
    fn elements(&self, operand: ExpressionId) -> Vec<Element> {
        match (self.program.kind(operand), self.program.symbols[operand]) {
            (ExpressionKind::Braces(list), _) => {
                self.program.list(list).iter().map(|&each| Element::Operand(each)).collect()
            }
            (_, Symbol::Registers(lanes)) if lanes.len() > 1 => {
                lanes.into_iter().map(Element::Lane).collect()
            }
            _ => vec![Element::Operand(operand)],
        }
    }

    /// How many elements operand `at` has.
    pub fn element_count(&self, at: usize) -> Result<usize> {
        Ok(self.elements(self.operand(at)?).len())
    }

    fn elements_of(&self, operand: ExpressionId, count: usize) -> Result<Vec<Element>> {
        Some(self.elements(operand))
            .filter(|elements| elements.len() == count)
            .ok_or_else(|| self.mismatch(operand, &format!("{count} elements")))
    }

    pub fn read_vector(&mut self, at: usize, count: usize, ty: Ty) -> Result<Vals<'a>> {
        if count == 1 {
            Ok(Vals::from_elem(self.read(at, ty)?, 1))
        } else {
            self.vector(self.operand(at)?, count, ty)
        }
    }

    fn vector(&mut self, operand: ExpressionId, count: usize, ty: Ty) -> Result<Vals<'a>> {
        if let (Symbol::Special(special, None), 4) = (self.program.symbols[operand], count) {
            return (0..4)
                .map(|axis| Ok(self.special(special, axis)?.convert(ty.storage())))
                .collect();
        }
        let elements = self.elements_of(operand, count)?;
        let read = |element| match element {
            Element::Operand(each) => self.value(each, ty),
            Element::Lane(lane) => Ok(self.register(lane, operand)?.convert(ty.storage())),
        };
        elements.into_iter().map(read).collect()
    }

    /// The type of each of the elements that `operand` splits `ty` into.
    fn piece(&self, operand: ExpressionId, ty: Ty) -> Result<(usize, Ty)> {
        let count = self.elements(operand).len();
        if !count.is_power_of_two() || 8 * count as u32 > ty.width() || ty.width() > 64 {
            return Err(self.mismatch(operand, "elements that fill the type"));
        }
        let part = Ty::new(Kind::Unsigned, ty.width() / count as u32);
        Ok((count, if count == 1 { ty } else { part }))
    }

    fn packed(&mut self, operand: ExpressionId, ty: Ty) -> Result<Val<'a>> {
        let (count, piece) = self.piece(operand, ty)?;
        let pieces = self.vector(operand, count, piece)?;
        Ok((0..).zip(pieces).fold(self.b.zero(ty.storage()), |whole, (at, each): (u32, _)| {
            whole | each.convert(whole.ty) << (at * piece.bits)
        }))
    }

    /// Writes the destination.
    pub fn write(&mut self, value: Val<'a>, ty: Ty) -> Result<()> {
        self.assign(self.operand(0)?, value, ty)
    }

    /// Writes the destination, and the predicate after its `|` if it has one.
    pub fn write_pair(
        &mut self,
        value: Val<'a>,
        ty: Ty,
        second: impl FnOnce() -> Val<'a>,
    ) -> Result<()> {
        let ExpressionKind::Binary(BinaryOp::Or, first, predicate) =
            self.program.kind(self.operand(0)?)
        else {
            return self.write(value, ty);
        };
        self.assign(first, value, ty)?;
        self.assign(predicate, second(), Ty::PRED)
    }

    pub fn write_vector(&mut self, values: &[Val<'a>], ty: Ty) -> Result<()> {
        match values {
            &[value] => self.write(value, ty),
            _ => self.assign_elements(self.operand(0)?, values, ty),
        }
    }

    fn assign_elements(&mut self, operand: ExpressionId, values: &[Val<'a>], ty: Ty) -> Result<()> {
        self.elements_of(operand, values.len())?.into_iter().zip(values).try_for_each(
            |(element, &value)| match element {
                Element::Operand(each) => self.assign(each, value, ty),
                Element::Lane(lane) => self.assign_register(lane, operand, value, ty),
            },
        )
    }

    pub fn assign(&mut self, operand: ExpressionId, value: Val<'a>, ty: Ty) -> Result<()> {
        match (self.program.symbols[operand], self.program.kind(operand)) {
            (Symbol::Sink, _) => Ok(()),
            (Symbol::Registers(lanes), _) if lanes.len() == 1 => {
                self.assign_register(lanes.at(0), operand, value, ty)
            }
            (Symbol::Registers(_), _) | (_, ExpressionKind::Braces(_)) if ty != Ty::PRED => {
                let (count, piece) = self.piece(operand, ty)?;
                let pieces: Vals<'a> = (0..count as u32)
                    .map(|at| (value >> (at * piece.bits)).convert(piece.storage()))
                    .collect();
                self.assign_elements(operand, &pieces, piece)
            }
            _ => Err(self.mismatch(operand, "a register")),
        }
    }

    fn assign_register(
        &mut self,
        register: Register,
        operand: ExpressionId,
        value: Val<'a>,
        ty: Ty,
    ) -> Result<()> {
        let (info, signed) = (self.program.registers[register], ty.is_signed() && ty.lanes == 1);
        let value = match (info.storage == Scalar::Bool, value.ty == BOOL) {
            (true, true) => value,
            (false, false) => {
                let exact =
                    if info.bits > ty.width() { value.extend(ty.width(), signed) } else { value };
                exact.resize(if info.bits > 32 { U64 } else { U32 }, signed)
            }
            (_, is_predicate) => {
                let expected = if is_predicate { "a predicate" } else { "a number's register" };
                return Err(self.mismatch(operand, expected));
            }
        };
        self.set(register, value);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Element {
    Operand(ExpressionId),
    Lane(Register),
}
