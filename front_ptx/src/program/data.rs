//! The sizes of variables, and the one buffer that holds a module's `.global` and `.const` ones.

use xlate_ir::{Arena, Diagnostic};

use super::{Program, Symbol, Term};
use crate::ast::{ExpressionId, ExpressionKind, Linkage, Opcode, StateSpace, Type, VariableId};
use crate::{Code, Data, DataVariable, Relocation, Result};

/// The bytes of one variable, and of all a module's data.
const LARGEST: u32 = 1 << 30;
/// The bytes that initialisers reach in all, zeros between their values included.
const MOST_INITIALISED: usize = 64 << 20;
/// The dimensions of an array.
const HIGHEST_RANK: usize = 32;

impl Program {
    pub(super) fn measure_variables(&mut self) -> Result<()> {
        for id in self.ast.variables.handles() {
            self.sizes[id] = self.stride(id, 0)?;
        }
        Ok(())
    }

    /// The bytes of what `rank` indices select from a variable.
    pub(crate) fn stride(&self, id: VariableId, rank: usize) -> Result<u32> {
        let variable = &self.ast.variables[id];
        let refuse = |code, message: &str| Diagnostic::error(code, message).at(variable.name);
        if variable.bounds.len() > HIGHEST_RANK {
            return Err(refuse(
                Code::Limit,
                &format!("an array has at most {HIGHEST_RANK} dimensions"),
            ));
        }
        let mut size = variable.ty.bytes() * variable.lanes;
        for (depth, &bound) in self.list(variable.bounds).iter().enumerate().skip(rank) {
            let count = match (self.kind(bound), variable.initialiser.map(|value| self.kind(value)))
            {
                (ExpressionKind::Open, Some(ExpressionKind::Braces(list))) if depth == 0 => {
                    list.len() as u32
                }
                (ExpressionKind::Open, _)
                    if depth == 0 && variable.linkage == Some(Linkage::Extern) =>
                {
                    0
                }
                // The last parameter of a function with a variable number of arguments.
                (ExpressionKind::Open, _) if depth == 0 && variable.space == StateSpace::Param => 0,
                (ExpressionKind::Open, _) => {
                    return Err(refuse(Code::Declaration, "nothing gives the size of this array"));
                }
                _ => self.small_integer(bound)?,
            };
            size = size.saturating_mul(count);
        }
        if size > LARGEST {
            Err(refuse(Code::Limit, "a variable has at most 1 GiB"))
        } else {
            Ok(size)
        }
    }

    pub(crate) fn alignment(&self, id: VariableId) -> u32 {
        let variable = &self.ast.variables[id];
        variable.align.unwrap_or(1).max(variable.ty.bytes() * variable.lanes)
    }

    /// Gives a variable the next place after `end`, at a multiple of 4 bytes, and moves `end` past it.
    pub(crate) fn place(&self, id: VariableId, end: &mut u32) -> Result<u32> {
        let offset = u64::from(*end).next_multiple_of(self.alignment(id).max(4).into());
        let after = u32::try_from(offset + u64::from(self.sizes[id]))
            .ok()
            .filter(|&after| after <= LARGEST);
        let refuse = || {
            Diagnostic::error(Code::Limit, "one state space holds at most 1 GiB")
                .at(self.ast.variables[id].name)
        };
        *end = after.ok_or_else(refuse)?.next_multiple_of(4);
        Ok(offset as u32)
    }

    pub(super) fn lay_out_data(&mut self) -> Result<()> {
        let mut data = Data { align: 4, ..Data::default() };
        let mut reached = self.reached_data();
        reached.sort_by_key(|&id| self.ast.variables[id].space != StateSpace::Const);
        for &id in &reached {
            self.data_offsets[id] = self.place(id, &mut data.size)?;
            if self.ast.variables[id].space == StateSpace::Const {
                self.constant_bytes = data.size;
            }
            data.align = data.align.max(self.alignment(id));
        }
        let mut budget = MOST_INITIALISED;
        for &id in &reached {
            let mut image = Image {
                program: self,
                id,
                bytes: Vec::new(),
                relocations: &mut data.relocations,
                budget,
            };
            let variable = &self.ast.variables[id];
            variable.initialiser.into_iter().try_for_each(|value| image.fill(value, 0, 0))?;
            budget -= image.bytes.len();
            let name = self.text(variable.name).to_owned();
            data.variables.push(DataVariable {
                name,
                offset: self.data_offsets[id],
                size: self.sizes[id],
                initial: image.bytes,
            });
        }
        if self.can_trap() {
            data.trap_flag = Some(data.size);
            data.size += 4;
        }
        self.data = data;
        Ok(())
    }

    /// Whether a kernel's parameter is declared to be a `.ptr` into `space`.
    pub(crate) fn points_into(&self, id: VariableId, space: StateSpace) -> bool {
        self.ast.variables[id].pointer.is_some_and(|pointer| pointer.space == Some(space))
    }

    /// Whether a variable has a place in the module's data.
    pub(crate) fn is_data(&self, id: VariableId) -> bool {
        let variable = &self.ast.variables[id];
        let is_opaque =
            matches!(variable.ty, Type::TextureRef | Type::SamplerRef | Type::SurfaceRef);
        matches!(variable.space, StateSpace::Global | StateSpace::Const) && !is_opaque
    }

    /// The variables that a function names, directly or through initialisers, in source order.
    fn reached_data(&self) -> Vec<VariableId> {
        let mut reached = Arena::<VariableId, bool>::filled(self.ast.variables.len(), false);
        let mut pending: Vec<_> = self
            .functions
            .as_slice()
            .iter()
            .flat_map(|function| &function.memory)
            .copied()
            .collect();
        while let Some(id) = pending.pop() {
            let is_new = self.is_data(id) && !std::mem::replace(&mut reached[id], true);
            if let Some(value) = self.ast.variables[id].initialiser.filter(|_| is_new) {
                self.ast.walk(value, |part| {
                    if let Symbol::Memory(other) = self.symbols[part] {
                        pending.push(other);
                    }
                    true
                });
            }
        }
        reached.handles().into_iter().filter(|&id| reached[id]).collect()
    }

    fn can_trap(&self) -> bool {
        self.functions.handles().into_iter().any(|function| {
            self.is_trap(function)
                || self.instructions(function).any(|(_, instruction)| {
                    matches!(instruction.opcode, Opcode::Trap | Opcode::Brkpt)
                })
        })
    }

    /// Whether a function is the driver's own that a failed `assert` calls.
    pub(crate) fn is_trap(&self, function: super::FunctionKey) -> bool {
        self.functions[function].syntax.body.is_none() && self.name(function) == "__assertfail"
    }
}

/// The initial bytes of one variable.
struct Image<'a> {
    program: &'a Program,
    id: VariableId,
    bytes: Vec<u8>,
    relocations: &'a mut Vec<Relocation>,
    budget: usize,
}

impl Image<'_> {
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
            return Err(Diagnostic::error(
                Code::Declaration,
                "this list does not fit its variable",
            )
            .at(program.span(value)));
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
        let Term { base, generic, number } = term;
        let added = |start: u64| start.wrapping_add(number.encode(64, false));
        let bits = match base {
            Symbol::None => {
                number.encode(ty.bits(), matches!(ty, Type::F16 | Type::F32 | Type::F64))
            }
            Symbol::Function(function) => added(function.address()),
            Symbol::Memory(target) if program.is_data(target) => {
                let place = added(program.data_offsets[target].into());
                // An address in `.const` is an offset into the buffer.
                if generic || program.ast.variables[target].space == StateSpace::Global {
                    let offset = program.data_offsets[self.id] + offset;
                    self.relocations.push(Relocation {
                        offset,
                        addend: place as i64,
                        first_byte,
                        bytes,
                    });
                    return Ok(());
                }
                place
            }
            _ => {
                let message = "an initialiser can name only functions, and variables in `.global` or `.const`";
                return Err(Diagnostic::error(Code::Constant, message).at(program.span(value)));
            }
        };
        let range = offset as usize..offset as usize + usize::from(bytes);
        if range.end > self.budget.min(program.sizes[self.id] as usize) {
            let message =
                "this value lies past its variable, or past the 64 MiB that initialisers can fill";
            return Err(Diagnostic::error(Code::Limit, message).at(program.span(value)));
        }
        self.bytes.resize(self.bytes.len().max(range.end), 0);
        self.bytes[range].copy_from_slice(&bits.to_le_bytes()[first_byte.into()..][..bytes.into()]);
        Ok(())
    }
}
