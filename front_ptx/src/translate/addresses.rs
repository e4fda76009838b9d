//! The addresses of variables, and the places that operands point at.

use super::function::Body;
use super::memory::Pointer;
use super::modifiers::space_named;
use super::types::Ty;
use super::windows::Windows;
use crate::ast::{ExpressionId, ExpressionKind, Linkage, Signature, StateSpace, VariableId};
use crate::build::{U32, U64, Val};
use crate::program::{Register, Symbol};
use crate::{ParameterRole, Result};

impl<'a> Body<'a, '_> {
    /// The address of a variable in its own state space.
    pub fn address_of(&self, id: VariableId) -> Result<Val<'a>> {
        match self.program.ast.variables[id].space {
            StateSpace::Const if self.program.is_data(id) => {
                Ok(self.b.u32(self.program.data_offsets[id]))
            }
            _ => self.in_window(id).map(|(_, address)| address),
        }
    }

    /// The window that holds a variable, and its address there.
    pub fn in_window(&self, id: VariableId) -> Result<(Windows, Val<'a>)> {
        let variable = &self.program.ast.variables[id];
        let Signature { parameters, results } = self.function.syntax.signature;
        let is_own = parameters.contains(id) || results.contains(id);
        match (variable.space, self.kernel.addresses.get(&id)) {
            _ if self.program.is_data(id) && variable.linkage == Some(Linkage::Extern) => {
                Err(self.refuse("this file does not define the variable"))
            }
            _ if self.program.is_data(id) => {
                Ok((Windows::GLOBAL, self.data_address() + self.program.data_offsets[id]))
            }
            (StateSpace::Shared, Some(&address)) => Ok((Windows::SHARED, self.b.u32(address))),
            (space, Some(&address)) if space == StateSpace::Local || is_own => {
                Ok((Windows::LOCAL, self.b.u32(address)))
            }
            (StateSpace::Param, _) => {
                Err(self.refuse("only a function's own parameters and results have an address"))
            }
            _ => Err(self.refuse("textures, samplers and surfaces have no translation")),
        }
    }

    /// The address of the module's data. Without any, no address in `.const` is valid.
    pub fn data_address(&self) -> Val<'a> {
        match self.program.data().size {
            0 => self.b.zero(self.kernel.memory.address_type()),
            _ => self.kernel.hidden(ParameterRole::DataAddress),
        }
    }

    /// Takes the instruction's next state space.
    pub fn space(&mut self) -> Option<StateSpace> {
        self.modifiers.take_with(space_named)
    }

    /// What stands in the brackets of an address operand.
    pub fn address_operand(&self, at: usize) -> Result<ExpressionId> {
        let operand = match self.program.kind(self.operand(at)?) {
            ExpressionKind::Field(inner, field) if self.program.text(field) == "unified" => inner,
            _ => self.operand(at)?,
        };
        match self.program.kind(operand) {
            ExpressionKind::Address(list) if list.len() == 1 => Ok(self.program.list(list)[0]),
            ExpressionKind::Element(..) | ExpressionKind::Name => Ok(operand),
            _ => Err(self.mismatch(operand, "an address in brackets")),
        }
    }

    /// The place that operand `at` names in `space`, or through a generic pointer without one.
    pub fn pointer(&mut self, at: usize, space: Option<StateSpace>) -> Result<Pointer<'a>> {
        let (operand, offset) = self.split_index(self.address_operand(at)?)?;
        let (memory, term) = (self.kernel.memory, self.program.term(operand)?);
        let (windows, base) = match (term.base, space) {
            (Symbol::Memory(id) | Symbol::Words(_, id), _) => self.in_window(id)?,
            (Symbol::Registers(lanes), _) => self.through(lanes.at(0), operand, space)?,
            (Symbol::None, Some(StateSpace::Shared)) => (Windows::SHARED, self.b.u32(0)),
            (Symbol::None, Some(StateSpace::Local)) => (Windows::LOCAL, self.b.u32(0)),
            (Symbol::None, _) => (Windows::GLOBAL, self.b.zero(memory.address_type())),
            _ => return Err(self.mismatch(operand, "an address")),
        };
        let address = base + term.offset() + offset.convert(base.ty);
        Ok(Pointer { windows, address })
    }

    /// The array of `array[index]` and the offset of that element, or any other operand and zero.
    pub fn split_index(&mut self, operand: ExpressionId) -> Result<(ExpressionId, Val<'a>)> {
        if let ExpressionKind::Element(array, index) = self.program.kind(operand)
            && let Symbol::Memory(id) = self.program.symbols[array]
        {
            let stride = self.program.stride(id, 1)?;
            let index = self.value(index, Ty::B32)?;
            let known = index.known().map(|it| self.b.constant(U64, it as i32 as u64));
            return Ok((array, known.unwrap_or_else(|| index.resize(U64, true)) * stride));
        }
        Ok((operand, self.b.u32(0)))
    }

    /// The address in shared memory that operand `at` names, for an instruction that takes no other.
    pub fn shared_pointer(&mut self, at: usize) -> Result<Pointer<'a>> {
        let space = self.space();
        let Pointer { windows, address } = self.pointer(at, space)?;
        let address = match windows {
            Windows::SHARED => address,
            _ => self.kernel.memory.to_window(Windows::SHARED, address),
        };
        Ok(Pointer { windows: Windows::SHARED, address })
    }

    fn through(
        &mut self,
        register: Register,
        operand: ExpressionId,
        space: Option<StateSpace>,
    ) -> Result<(Windows, Val<'a>)> {
        let (memory, address) = (self.kernel.memory, self.register(register, operand)?);
        let full = || address.convert(memory.address_type());
        Ok(match space {
            Some(StateSpace::Shared) => (Windows::SHARED, address.convert(U32)),
            Some(StateSpace::Local | StateSpace::Param) => (Windows::LOCAL, address.convert(U32)),
            Some(StateSpace::Const) => (Windows::GLOBAL, self.data_address() + full()),
            Some(_) => (Windows::GLOBAL, full()),
            None => match self.windows.of(register) {
                one if one.is_single() => (one, memory.to_window(one, full())),
                several => (several, full()),
            },
        })
    }
}
