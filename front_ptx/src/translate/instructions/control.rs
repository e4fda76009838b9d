//! Calls and exits.

use xlate_ir::TypeId;

use super::Body;
use crate::Result;
use crate::ast::ExpressionId;
use crate::build::{Val, Vals};
use crate::program::{FunctionKey, Symbol};
use crate::translate::calls::Call;
use crate::translate::function::MOST_LOOSE_WORDS;
use crate::translate::memory::Pointer;
use crate::translate::types::{Kind, Ty};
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
        let mut words = result.into_iter().flat_map(Val::parts).collect::<Vals<'a>>().into_iter();
        for &result in call.results {
            self.set_words(program.symbols[result].registers(), &mut words);
        }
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

    /// What `call` passes to `callee`: words, or one array of them.
    fn arguments(&mut self, call: &Call<'_>, callee: FunctionKey) -> Result<Vals<'a>> {
        let (program, function) = (self.program, &self.program.functions[callee]);
        let sizes_match = |(&given, &declared): (&ExpressionId, _)| {
            program.word_count(&[program.symbols[given]]) == program.word_count(&[declared])
        };
        let results_match = call.results.len() == function.results.len()
            && call.results.iter().zip(&function.results).all(sizes_match);
        let name = program.name(callee);
        if call.arguments.len() != function.parameters.len()
            || !(results_match || call.results.is_empty())
        {
            let message = format!("this call does not match the declaration of `{name}`");
            return Err(self.malformed(message));
        }
        let mut words = Vals::new();
        for (&argument, &declared) in call.arguments.iter().zip(&function.parameters) {
            let count = program.word_count(&[declared]);
            let given = self.argument(argument, count)?;
            if given.len() != count {
                let message =
                    format!("an argument's size differs from its parameter's in `{name}`");
                return Err(self.malformed(message));
            }
            words.extend(given);
        }
        Ok(if words.len() > MOST_LOOSE_WORDS {
            Vals::from_elem(self.b.bundle(&words), 1)
        } else {
            words
        })
    }

    /// The words of an argument for a parameter that has `count`.
    fn argument(&mut self, argument: ExpressionId, count: usize) -> Result<Vals<'a>> {
        let registers = self.program.symbols[argument].registers();
        if !registers.is_empty() || count == 0 {
            return Ok(self.words(registers));
        }
        let ty = Ty::new(Kind::Unsigned, if count == 1 { 32 } else { 64 });
        Ok(self.value(argument, ty)?.words())
    }

    pub(super) fn exit(&mut self, traps: bool) -> Result<()> {
        self.end_thread(traps);
        Ok(())
    }

    /// No target can abort a launch, so a trap ends its thread and leaves a flag for the host.
    fn end_thread(&self, traps: bool) {
        if let Some(offset) = self.program.data().trap_flag.filter(|_| traps) {
            let flag = Pointer { windows: Windows::GLOBAL, address: self.data_address() + offset };
            self.store_words(flag, 4, true, &[self.b.u32(1)]);
        }
        self.b.wrap(self.kernel.exited).store(self.b.bool(true));
    }
}
