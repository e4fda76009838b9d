//! Calls and exits.

use xlate_ir::TypeId;

use super::Body;
use crate::Result;
use crate::ast::ExpressionId;
use crate::build::{Val, Vals};
use crate::program::{FunctionKey, Symbol};
use crate::translate::calls::Call;
use crate::translate::memory::Pointer;
use crate::translate::modifiers::{Kind, Ty};
use crate::translate::windows::Windows;

impl<'a> Body<'a, '_> {
    pub(super) fn call(&mut self) -> Result<()> {
        let (program, b) = (self.program, self.b);
        self.modifiers.ignore(&["uni"]);
        let call =
            program.instruction(self.statement).and_then(|instruction| program.call(instruction));
        let call = call.ok_or_else(|| self.malformed("a call needs a function"))?;
        let is_direct = matches!(program.symbols[call.callee], Symbol::Function(_));
        let pointer = (!is_direct)
            .then(|| self.value(call.callee, Ty::new(Kind::Unsigned, program.ast.address_size)))
            .transpose()?;
        let count =
            call.results.iter().map(|&result| program.word_count(program.symbols[result])).sum();
        let mut result = None;
        for callee in program.callees(&call) {
            let chosen = pointer
                .map_or(self.active, |pointer| self.active & pointer.equals(callee.address()));
            if program.is_trap(callee) {
                b.when(chosen, || self.end_thread(true));
                continue;
            }
            let arguments = self.arguments(&call, callee)?;
            result = self.call_if(chosen, callee, arguments, result).or(result);
        }
        let mut words =
            result.map_or_else(|| Vals::from_elem(b.u32(0), count), Val::parts).into_iter();
        call.results
            .iter()
            .for_each(|&result| self.set_words(program.symbols[result].registers(), &mut words));
        Ok(())
    }

    /// Calls `callee` in the threads for which `chosen` holds. The result is its own there, and else `other`.
    fn call_if(
        &self,
        chosen: Val<'a>,
        callee: FunctionKey,
        mut arguments: Vals<'a>,
        other: Option<Val<'a>>,
    ) -> Option<Val<'a>> {
        let (b, id) = (self.b, self.kernel.functions[&callee]);
        let is_collective = self.kernel.roles.of_function(callee).is_collective;
        arguments.extend(is_collective.then_some(chosen));
        let ty = b.module().functions[id].result;
        if ty == TypeId::VOID || chosen.known() == Some(1) {
            let mut result = None;
            b.when(chosen | b.bool(is_collective), || result = Some(b.call(id, &arguments)));
            return result.filter(|_| ty != TypeId::VOID);
        }
        let result = b.variable_of("result", other.unwrap_or_else(|| b.zero(ty)));
        let early = is_collective.then(|| b.call(id, &arguments));
        b.when(chosen, || result.store(early.unwrap_or_else(|| b.call(id, &arguments))));
        Some(result.load())
    }

    fn arguments(&mut self, call: &Call<'_>, callee: FunctionKey) -> Result<Vals<'a>> {
        let (program, function) = (self.program, &self.program.functions[callee]);
        let sizes_match = |(&given, &declared): (&ExpressionId, _)| {
            program.word_count(program.symbols[given]) == program.word_count(declared)
        };
        let results_match = call.results.len() == function.results.len()
            && call.results.iter().zip(&function.results).all(sizes_match);
        if call.arguments.len() != function.parameters.len()
            || !(results_match || call.results.is_empty())
        {
            return Err(self.malformed(format!(
                "this call does not match the declaration of `{}`",
                program.name(callee)
            )));
        }
        let mut words = Vals::new();
        for (&argument, &declared) in call.arguments.iter().zip(&function.parameters) {
            let (registers, count) =
                (program.symbols[argument].registers(), program.word_count(declared));
            let given =
                match declared.registers().into_iter().next().filter(|_| registers.is_empty()) {
                    Some(_) => self
                        .value(argument, Ty::new(Kind::Unsigned, if count == 1 { 32 } else { 64 }))?
                        .words(),
                    None => self.words(registers),
                };
            if given.len() != count {
                return Err(self.malformed(format!(
                    "an argument's size differs from its parameter's in `{}`",
                    program.name(callee)
                )));
            }
            words.extend(given);
        }
        Ok(words)
    }

    pub(super) fn exit(&mut self, traps: bool) -> Result<()> {
        self.end_thread(traps);
        Ok(())
    }

    /// No target can abort a launch, so a trap ends its thread and leaves a flag for the host.
    fn end_thread(&self, traps: bool) {
        if let Some(offset) = self.program.data().trap_flag.filter(|_| traps) {
            self.store_words(
                Pointer { windows: Windows::GLOBAL, address: self.data_address() + offset },
                4,
                true,
                &[self.b.u32(1)],
            );
        }
        self.b.wrap(self.kernel.exited).store(self.b.bool(true));
    }
}
