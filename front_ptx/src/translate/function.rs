//! One function: its parameters and results, and the walk over its schedule.

use xlate_ir::{Arena, Builtin, FunctionId, Name, Op, Span, TypeId};

use super::kernel::Kernel;
use super::modifiers::Modifiers;
use super::registers::Registers;
use super::turns::Turns;
use super::types::Ty;
use super::windows::Inference;
use crate::ast::{ExpressionId, StatementId, VariableId};
use crate::build::{BOOL, Builder, U32, Val, Vals};
use crate::flow::{
    Block, BlockId, Condition, Duty, Exit, Graph, Region, Schedule, Step, find_divergence,
};
use crate::program::{Function, FunctionKey, Symbol};
use crate::{Program, Result};

/// Past this many, a function takes its words as one array. SPIR-V allows 255 parameters, which on OpenCL
/// include the globals.
pub(super) const MOST_LOOSE_WORDS: usize = 200;

/// A function being translated, and the instruction that it has come to.
pub(super) struct Body<'a, 'k> {
    pub kernel: &'k Kernel<'a>,
    pub program: &'a Program,
    pub b: &'a Builder,
    pub function: &'a Function,
    pub windows: Inference,
    pub registers: Registers<'a>,
    /// Whether this thread really runs the current instruction, rather than only keeping step.
    pub active: Val<'a>,
    /// What a kernel has whose threads wait at different instructions.
    pub turns: Option<Turns<'a>>,
    pub statement: StatementId,
    pub operands: &'a [ExpressionId],
    pub modifiers: Modifiers<'a>,
}

/// The variables that steer a function.
struct Flags<'a> {
    reached: Arena<BlockId, Option<Val<'a>>>,
    again: Vec<Val<'a>>,
}

impl<'a, 'k> Body<'a, 'k> {
    pub fn translate(kernel: &'k Kernel<'a>, key: FunctionKey) -> Result<FunctionId> {
        let (program, b, function) = (kernel.program, kernel.b, &kernel.program.functions[key]);
        let statements =
            function.syntax.body.expect("the call graph has only functions with a body");
        let graph =
            Graph::new(program, statements, |instruction| kernel.roles.of(program, instruction))?;
        let mut region = Region::of(&graph)?;
        let role = kernel.roles.of_function(key);
        let is_collective = role.is_collective || role.waits;
        if is_collective {
            find_divergence(program, function, &graph, &mut region);
        }
        let is_masked = is_collective && !function.syntax.is_kernel;
        let schedule = Schedule::new(&graph, &region, is_masked);

        let mut body = Self {
            windows: Inference::new(program, key, kernel.opened),
            registers: Registers::new(function),
            active: b.bool(true),
            turns: None,
            statement: statements.at(0),
            operands: &[],
            modifiers: Modifiers::default(),
            kernel,
            program,
            b,
            function,
        };
        body.build(&graph, &schedule, is_masked, role.waits)
    }

    fn build(
        &mut self,
        graph: &Graph,
        schedule: &Schedule,
        is_masked: bool,
        waits: bool,
    ) -> Result<FunctionId> {
        let (b, program, function) = (self.b, self.program, self.function);
        b.span.set(function.syntax.name);
        let parameters = self.parameters(is_masked);
        let result = b.bundle_type(program.word_count(&function.results));
        let id = b.declare_function(program.text(function.syntax.name), parameters.len(), result);
        let (first, parameters) = b.open_function(parameters);
        self.declare_registers(graph);
        let reached = schedule.flagged.iter().map(|(block, &is_flagged)| match block {
            _ if !is_flagged => None,
            Graph::START => Some(b.variable_of("at_start", parameters[parameters.len() - 1])),
            _ => Some(b.variable(&format!("at_{}", block.index()), BOOL)),
        });
        let mut flags = Flags { reached: reached.collect(), again: Vec::new() };

        if function.syntax.is_kernel {
            self.kernel.enter(id, &parameters);
        } else {
            self.receive(&parameters);
        }
        self.copy_addressed_parameters();
        self.turns = waits.then(|| Turns::new(b, self.kernel.threads));
        self.end_block();
        schedule.steps.iter().try_for_each(|&step| self.step(graph, step, &mut flags))?;

        let results = function.syntax.signature.results.into_iter().zip(&function.results);
        let words: Vec<_> = results.flat_map(|(id, &symbol)| self.result(id, symbol)).collect();
        b.close_function(id, first, (!words.is_empty()).then(|| b.bundle(&words)));
        Ok(id)
    }

    fn parameters(&self, is_masked: bool) -> Vec<(Name, TypeId)> {
        let b = self.b;
        if self.function.syntax.is_kernel {
            let parameter = |(builtin, global): (Builtin, _)| {
                (b.name(builtin.name()), b.wrap(global).ty.pointee())
            };
            return self.kernel.builtins().map(parameter).collect();
        }
        let mut parameters = match self.program.word_count(&self.function.parameters) {
            count @ ..=MOST_LOOSE_WORDS => {
                (0..count).map(|word| (b.name(&format!("word{word}")), U32)).collect()
            }
            count => vec![(b.name("words"), b.bundle_type(count))],
        };
        parameters.extend(is_masked.then(|| (b.name("active"), BOOL)));
        parameters
    }

    /// Sets the registers of a `.func`'s parameters.
    fn receive(&mut self, parameters: &[Val<'a>]) {
        let mut words = parameters.iter().flat_map(|parameter| parameter.parts());
        for parameter in &self.function.parameters {
            self.set_words(parameter.registers(), &mut words);
        }
    }

    /// Copies to local memory each parameter whose address is taken.
    fn copy_addressed_parameters(&mut self) {
        let declared = self.function.syntax.signature.parameters;
        for (id, &symbol) in declared.into_iter().zip(&self.function.parameters) {
            let Some(&address) = self.kernel.addresses.get(&id) else { continue };
            for word in 0..self.program.sizes[id].div_ceil(4) {
                let value = match symbol {
                    Symbol::Words(words, _) => self.get(words.at(word as usize)),
                    _ => self.kernel.parameter_word(id, word),
                };
                self.b.wrap(self.kernel.memory.local).part(address / 4 + word).store(value);
            }
        }
    }

    /// The words of a result, from local memory if its address is taken.
    fn result(&mut self, id: VariableId, symbol: Symbol) -> Vals<'a> {
        let Some(&address) = self.kernel.addresses.get(&id) else {
            return self.words(symbol.registers());
        };
        let (local, count) = (self.b.wrap(self.kernel.memory.local), symbol.registers().len());
        (address / 4..).take(count).map(|word| local.part(word).load()).collect()
    }

    fn step(&mut self, graph: &Graph, step: Step, flags: &mut Flags<'a>) -> Result<()> {
        let b = self.b;
        let flag = |block: BlockId| {
            flags.reached[block].expect("the schedule flags each block that it tests")
        };
        let open_if =
            |condition: Val<'a>| b.marker(Op::If { condition: condition.value, next: None });
        match step {
            Step::Run(block) => self.run(graph, block)?,
            Step::RunMasked(block) => {
                self.end_block();
                self.active = flag(block).load();
                self.run(graph, block)?;
                open_if(std::mem::replace(&mut self.active, b.bool(true)));
                flag(block).store(b.bool(false));
            }
            Step::If(block, value) => {
                let condition =
                    self.condition(graph.blocks[block].exit, graph.blocks[block].span)?;
                self.end_block();
                open_if(if value { condition } else { !condition });
            }
            Step::Reach(block) => flag(block).store(b.bool(true)),
            Step::Again(id) => flags.again[id].store(b.bool(true)),
            Step::Guard(block) => {
                self.end_block();
                open_if(flag(block).load());
                flag(block).store(b.bool(false));
            }
            Step::Else | Step::End => {
                self.end_block();
                b.marker(if step == Step::End { Op::End } else { Op::Else { next: None } });
            }
            Step::Loop => {
                self.end_block();
                b.marker(Op::Loop { next: None });
                flags.again.push(b.variable("again", BOOL));
            }
            Step::Repeat { id, together } => {
                self.end_block();
                let again = flags.again[id].load();
                b.close_loop(if together {
                    self.kernel.threads.count(again).equals(0)
                } else {
                    !again
                });
            }
        }
        Ok(())
    }

    /// What was read or written before stays at hand, as nothing has opened or closed since.
    fn run(&mut self, graph: &Graph, block: BlockId) -> Result<()> {
        let Block { statements, duty, .. } = graph.blocks[block];
        match duty {
            Duty::Run => statements.into_iter().try_for_each(|each| self.instruction(each)),
            Duty::Wait(number) => self.wait(statements.at(0), number),
            Duty::Turn => {
                self.turns().take(self.active);
                Ok(())
            }
        }
    }

    fn condition(&mut self, exit: Exit, span: Span) -> Result<Val<'a>> {
        self.b.span.set(span);
        match exit {
            Exit::Branch(Condition::Guard(predicate), ..) => self.value(predicate, Ty::PRED),
            Exit::Branch(Condition::Index(index, value), ..) => {
                Ok(self.value(index, Ty::B32)?.equals(value))
            }
            Exit::Branch(Condition::Resumes(number), ..) => Ok(self.turns().resumes(number)),
            _ => Ok(self.b.wrap(self.kernel.exited).load()),
        }
    }
}
