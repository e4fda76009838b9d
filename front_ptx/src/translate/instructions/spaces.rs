//! Addresses from one state space to another.

use super::Body;
use crate::ast::StateSpace;
use crate::translate::types::{Kind, Ty};
use crate::translate::windows::Windows;
use crate::{ParameterRole, Result};

impl Body<'_, '_> {
    /// Takes the state space of a `cvta` or an `isspacep`, and gives its window too.
    fn window(&mut self) -> Result<(StateSpace, Windows)> {
        match self.space() {
            Some(space @ (StateSpace::Global | StateSpace::Const)) => Ok((space, Windows::GLOBAL)),
            Some(space @ StateSpace::Shared) => Ok((space, Windows::SHARED)),
            Some(space @ (StateSpace::Local | StateSpace::Param)) => Ok((space, Windows::LOCAL)),
            _ => Err(self.refuse("this state space has no window")),
        }
    }

    pub(super) fn convert_address(&mut self) -> Result<()> {
        let (from_generic, (space, window), ty) =
            (self.modifiers.take("to"), self.window()?, self.integer_ty()?);
        let memory = self.kernel.memory;
        let address = self.read(1, ty)?.convert(memory.address_type());
        let converted = match (space, from_generic) {
            (StateSpace::Const, true) => address - self.data_address(),
            (StateSpace::Const, false) => address + self.data_address(),
            (_, true) => memory.to_window(window, address),
            (_, false) => memory.to_generic(window, address),
        };
        self.write(converted.convert(ty.storage()), ty)
    }

    pub(super) fn test_space(&mut self) -> Result<()> {
        let ((space, window), memory) = (self.window()?, self.kernel.memory);
        if space == StateSpace::Param {
            return Err(self.refuse("parameters share their window with local memory"));
        }
        let address = self.read(1, Ty::new(Kind::Unsigned, self.program.ast.address_size))?;
        // A kernel that is not given the module's data has no pointer to a constant of its own making.
        let is_constant = || match self.kernel.hidden_member(ParameterRole::DataAddress) {
            Some(_) => (address - self.data_address()).below(self.program.constant_bytes),
            None => self.b.bool(false),
        };
        let holds = match space {
            StateSpace::Const => is_constant(),
            StateSpace::Global => memory.is_in(window, address) & !is_constant(),
            _ => memory.is_in(window, address),
        };
        self.write(holds, Ty::PRED)
    }

    /// `mapa`, or without `maps` `getctarank`. The only block of a cluster has rank 0.
    pub(super) fn place_in_cluster(&mut self, maps: bool) -> Result<()> {
        self.need_lone_block()?;
        self.modifiers.ignore(&["shared::cluster"]);
        let ty = self.integer_ty()?;
        let address = self.read(1, ty)?;
        if maps { self.write(address, ty) } else { self.write(self.b.u32(0), Ty::B32) }
    }
}
