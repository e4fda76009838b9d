//! Reads and writes the operands of the current instruction.
//!
//! A value of an instruction's type is a `bool`, a `u32` or a `u64`. A narrower one is extended by its sign
//! when it is read, and may hold anything above its width when it is written.

use xlate_ir::{BinaryOp, Diagnostic, Scalar, UnaryOp};

use super::function::Body;
use super::modifiers::{Kind, Ty};
use crate::ast::{ExpressionId, ExpressionKind};
use crate::build::{BOOL, U32, U64, Val, Vals};
use crate::program::{Register, Special, Symbol};
use crate::softfloat::Format;
use crate::{Code, Result};

impl<'a> Body<'a, '_> {
    #[cold]
    pub fn malformed(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Operands, message).at(self.b.span.get())
    }

    #[cold]
    pub fn mismatch(&self, operand: ExpressionId, expected: &str) -> Diagnostic {
        Diagnostic::error(Code::Operands, format!("expected {expected}"))
            .at(self.program.span(operand))
    }

    /// Refuses the current instruction, which is valid PTX, because of `reason`.
    #[cold]
    pub fn refuse(&self, reason: &str) -> Diagnostic {
        let name = self.program.instruction(self.statement).map_or(String::new(), |instruction| {
            let words =
                [instruction.opcode.name()].into_iter().chain(self.program.modifiers(instruction));
            words.collect::<Vec<_>>().join(".")
        });
        self.kernel.target.refuse(&name, self.b.span.get(), reason)
    }

    /// Takes the instruction's next type.
    pub fn ty(&mut self) -> Result<Ty> {
        let ty = self.modifiers.take_with(Ty::parse);
        ty.ok_or_else(|| {
            self.modifiers.leftover().map_or_else(
                || self.malformed("this instruction needs a type"),
                |word| self.unknown_form(word),
            )
        })
    }

    #[cold]
    pub fn unknown_form(&self, modifier: &str) -> Diagnostic {
        self.refuse(&format!("`.{modifier}` has no translation here"))
    }

    /// Takes the next type, which must be one of `allowed`.
    pub fn ty_where(&mut self, allowed: impl FnOnce(Ty) -> bool) -> Result<Ty> {
        Some(self.ty()?)
            .filter(|&ty| allowed(ty))
            .ok_or_else(|| self.malformed("this instruction does not take that type"))
    }

    /// Takes the next type, which must be an integer of 8 to 64 bits.
    pub fn integer_ty(&mut self) -> Result<Ty> {
        self.ty_where(|ty| ty.is_integer() && ty.lanes == 1 && (8..=64).contains(&ty.bits))
    }

    /// The format of a type that is computed with, if the target has it.
    pub fn format(&self, ty: Ty) -> Result<Format> {
        match ty.format() {
            Some(Format::F64) if !self.kernel.target.f64 => {
                Err(self.refuse("there is no `f64` there"))
            }
            format => {
                format.ok_or_else(|| self.malformed("this instruction takes a floating-point type"))
            }
        }
    }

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
                return Ok(b.constant(
                    ty.storage(),
                    term.number.encode(ty.width(), ty.format().is_some()),
                ));
            }
            Symbol::Registers(lanes) => self.register(lanes.at(0), operand)?,
            Symbol::Special(special, axis) => self.special(special, axis.unwrap_or(0))?,
            Symbol::Function(function) => b.constant(U64, function.address()),
            Symbol::Memory(id) | Symbol::Words(_, id) if term.generic => {
                let (window, address) = self.in_window(id)?;
                self.kernel.memory.to_generic(window, address)
            }
            Symbol::Memory(id) | Symbol::Words(_, id) => self.address_of(id)?,
            Symbol::Hardware => {
                return Err(self.refuse("only NVIDIA's hardware has this special register"));
            }
            Symbol::Sink | Symbol::Label(_) => return Err(self.mismatch(operand, "a value")),
        };
        Ok(base.convert(ty.storage())
            + term.number.encode(64, false)
            + offset.convert(ty.storage()))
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
        let fits = count.is_power_of_two() && 8 * count as u32 <= ty.width() && ty.width() <= 64;
        let piece =
            if count == 1 { ty } else { Ty::new(Kind::Unsigned, ty.width() / count.max(1) as u32) };
        if fits {
            Ok((count, piece))
        } else {
            Err(self.mismatch(operand, "elements that fill the type"))
        }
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
                return Err(self.mismatch(
                    operand,
                    if is_predicate { "a predicate" } else { "a number's register" },
                ));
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
