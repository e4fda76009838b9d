//! The initial bytes of the variables in a module's data.

use xlate_ir::Diagnostic;

use super::{Program, Symbol};
use crate::ast::{ExpressionId, ExpressionKind, StateSpace, Type, VariableId};
use crate::{Code, Relocation, Result};

/// The bytes that initialisers reach in all, zeros between their values included.
const MOST_INITIALISED: usize = 64 << 20;

/// Works out one variable after another, once all have their places.
pub(super) struct Initialisers<'a> {
    program: &'a Program,
    /// The current variable, and its bytes so far.
    id: VariableId,
    bytes: Vec<u8>,
    /// What the earlier variables have left of [`MOST_INITIALISED`].
    budget: usize,
    pub relocations: Vec<Relocation>,
}

impl<'a> Initialisers<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (id, budget) = (VariableId::new(0), MOST_INITIALISED);
        Self { program, id, bytes: Vec::new(), budget, relocations: Vec::new() }
    }

    /// The first bytes of a variable. The rest are zero.
    pub fn bytes_of(&mut self, id: VariableId) -> Result<Vec<u8>> {
        self.id = id;
        if let Some(value) = self.program.ast.variables[id].initialiser {
            self.fill(value, 0, 0)?;
        }
        self.budget -= self.bytes.len();
        Ok(std::mem::take(&mut self.bytes))
    }

    /// Writes `value` at `offset`, where `rank` lists enclose it.
    fn fill(&mut self, value: ExpressionId, offset: u32, rank: usize) -> Result<()> {
        let (program, variable) = (self.program, &self.program.ast.variables[self.id]);
        let ExpressionKind::Braces(list) = program.kind(value) else {
            return self.scalar(value, offset);
        };
        let items = program.list(list);
        let (whole, part) = (program.stride(self.id, rank)?, program.stride(self.id, rank + 1)?);
        // A list of scalars fills its place from the start, however many dimensions remain.
        let nests =
            items.iter().any(|&item| matches!(program.kind(item), ExpressionKind::Braces(_)));
        let stride = if nests { part } else { variable.ty.bytes() };
        if (nests && rank >= variable.bounds.len())
            || items.len() as u64 * u64::from(stride) > whole.into()
        {
            return self.refuse(Code::Declaration, "this list does not fit its variable", value);
        }
        (0..)
            .zip(items)
            .try_for_each(|(index, &item)| self.fill(item, offset + index * stride, rank + 1))
    }

    fn scalar(&mut self, value: ExpressionId, offset: u32) -> Result<()> {
        let (program, ty) = (self.program, self.program.ast.variables[self.id].ty);
        let (term, first_byte, bytes) = match program.kind(value) {
            ExpressionKind::Byte(index, operand) => (program.term(operand)?, index, 1),
            _ => (program.term(value)?, 0, ty.bytes().min(8) as u8),
        };
        let takes_only_bits =
            ty.bits() < 16 || matches!(ty, Type::Bf16 | Type::F16x2 | Type::Bf16x2);
        let bits = match term.base {
            Symbol::None if takes_only_bits && term.number.integer().is_none() => {
                return self.refuse(
                    Code::Constant,
                    "this type's bits are given as an integer",
                    value,
                );
            }
            Symbol::None => {
                term.number.encode(ty.bits(), matches!(ty, Type::F16 | Type::F32 | Type::F64))
            }
            Symbol::Function(function) => term.offset().wrapping_add(function.address()),
            Symbol::Memory(target) if program.is_data(target) => {
                let place = term.offset().wrapping_add(program.data_offsets[target].into());
                // An address in `.const` is an offset into the buffer.
                if term.generic || program.ast.variables[target].space == StateSpace::Global {
                    let (offset, addend) = (program.data_offsets[self.id] + offset, place as i64);
                    self.relocations.push(Relocation { offset, addend, first_byte, bytes });
                    return Ok(());
                }
                place
            }
            _ => {
                let message = "an initialiser can name only functions, and variables in `.global` or `.const`";
                return self.refuse(Code::Constant, message, value);
            }
        };
        let range = offset as usize..offset as usize + usize::from(bytes);
        if range.end > self.budget.min(program.sizes[self.id] as usize) {
            let message =
                "this value lies past its variable, or past the 64 MiB that initialisers can fill";
            return self.refuse(Code::Limit, message, value);
        }
        self.bytes.resize(self.bytes.len().max(range.end), 0);
        self.bytes[range].copy_from_slice(&bits.to_le_bytes()[first_byte.into()..][..bytes.into()]);
        Ok(())
    }

    #[cold]
    fn refuse(&self, code: Code, message: &str, value: ExpressionId) -> Result<()> {
        Err(Diagnostic::error(code, message).at(self.program.span(value)))
    }
}
