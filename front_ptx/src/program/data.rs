//! The sizes of variables, and the one buffer that holds a module's `.global` and `.const` ones.

use xlate_ir::{Arena, Diagnostic};

use super::initialiser::Initialisers;
use super::{FunctionKey, Program, Symbol};
use crate::ast::{ExpressionKind, Linkage, Opcode, StateSpace, Type, VariableId};
use crate::{Code, Data, DataVariable, Result};

/// The bytes of one variable, and of all a module's data.
const LARGEST: u32 = 1 << 30;
/// The dimensions of an array.
const HIGHEST_RANK: usize = 32;

impl Program {
    pub(super) fn measure_variables(&mut self) -> Result<()> {
        for (id, variable) in self.ast.variables.iter() {
            if variable.initialiser.is_some() && !is_initialised(variable.space) {
                let message = "only a variable in `.global` or `.const` can have an initialiser";
                return Err(Diagnostic::error(Code::Declaration, message).at(variable.name));
            }
            self.sizes[id] = self.stride(id, 0)?;
        }
        Ok(())
    }

    /// The bytes of what `rank` indices select from a variable.
    pub(crate) fn stride(&self, id: VariableId, rank: usize) -> Result<u32> {
        let variable = &self.ast.variables[id];
        let refuse = |code, message: &str| Err(Diagnostic::error(code, message).at(variable.name));
        if variable.bounds.len() > HIGHEST_RANK {
            let message = format!("an array has at most {HIGHEST_RANK} dimensions");
            return refuse(Code::Limit, &message);
        }
        let initialiser = variable.initialiser.map(|value| self.kind(value));
        // The last parameter of a function is open if it stands for any number of arguments.
        let may_be_open =
            variable.linkage == Some(Linkage::Extern) || variable.space == StateSpace::Param;
        let mut size = variable.ty.bytes() * variable.lanes;
        for (depth, &bound) in self.list(variable.bounds).iter().enumerate().skip(rank) {
            let count = match (self.kind(bound), depth, initialiser) {
                (ExpressionKind::Open, 0, Some(ExpressionKind::Braces(list))) => list.len() as u32,
                (ExpressionKind::Open, 0, _) if may_be_open => 0,
                (ExpressionKind::Open, ..) => {
                    return refuse(Code::Declaration, "nothing gives the size of this array");
                }
                _ => self.small_integer(bound)?,
            };
            size = size.saturating_mul(count);
        }
        if size > LARGEST { refuse(Code::Limit, "a variable has at most 1 GiB") } else { Ok(size) }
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
        let mut initialisers = Initialisers::new(self);
        for &id in &reached {
            data.variables.push(DataVariable {
                name: self.text(self.ast.variables[id].name).to_owned(),
                offset: self.data_offsets[id],
                size: self.sizes[id],
                initial: initialisers.bytes_of(id)?,
            });
        }
        data.relocations = initialisers.relocations;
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
        is_initialised(variable.space) && !is_opaque
    }

    /// The variables that a function names, directly or through initialisers, in source order.
    fn reached_data(&self) -> Vec<VariableId> {
        let mut reached = Arena::<VariableId, bool>::filled(self.ast.variables.len(), false);
        let named = self.functions.as_slice().iter().flat_map(|function| &function.memory);
        let mut pending: Vec<_> = named.copied().collect();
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
    pub(crate) fn is_trap(&self, function: FunctionKey) -> bool {
        self.functions[function].syntax.body.is_none() && self.name(function) == "__assertfail"
    }
}

/// Whether the variables of `space` have values before a kernel starts.
fn is_initialised(space: StateSpace) -> bool {
    matches!(space, StateSpace::Global | StateSpace::Const)
}
