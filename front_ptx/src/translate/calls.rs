//! The functions that a kernel can reach.

use hashbrown::HashSet;

use super::budget::Budget;
use crate::ast::{
    ExpressionId, ExpressionKind, Instruction, Opcode, StatementId, StatementKind, VariableId,
};
use crate::program::{FunctionKey, Special, Symbol};
use crate::{Program, Result, Target};

/// The operands of a `call`.
pub(super) struct Call<'a> {
    pub results: &'a [ExpressionId],
    pub callee: ExpressionId,
    pub arguments: &'a [ExpressionId],
    /// The label of a `.calltargets` or a `.callprototype`, or a table of functions.
    targets: Option<ExpressionId>,
}

impl Program {
    pub(super) fn call(&self, instruction: &Instruction) -> Option<Call<'_>> {
        let group = |operand: Option<&ExpressionId>| match self.kind(*operand?) {
            ExpressionKind::Parentheses(list) => Some(self.list(list)),
            _ => None,
        };
        let operands =
            self.list(Some(instruction.operands).filter(|_| instruction.opcode == Opcode::Call)?);
        let results = group(operands.first());
        let (&callee, rest) = operands[results.iter().len()..].split_first()?;
        Some(Call {
            results: results.unwrap_or_default(),
            callee,
            arguments: group(rest.first()).unwrap_or_default(),
            targets: rest.last().copied(),
        })
    }

    /// The functions that `call` may go to: for a pointer, those that it lists, or else each whose address
    /// is taken and whose sizes fit.
    pub(super) fn callees(&self, call: &Call<'_>) -> Vec<FunctionKey> {
        if let Symbol::Function(callee) = self.symbols[call.callee] {
            return vec![callee];
        }
        if let Some(StatementKind::CallTargets(list)) =
            call.targets.and_then(|label| self.labelled(label))
        {
            let function = |&target: &ExpressionId| match self.symbols[target] {
                Symbol::Function(function) => Some(function),
                _ => None,
            };
            let mut listed: Vec<_> = self.list(list).iter().filter_map(function).collect();
            listed.sort();
            listed.dedup();
            return listed;
        }
        // A constant has no words of its own, and fits any parameter.
        let words = |given: &[ExpressionId]| -> Vec<usize> {
            given.iter().map(|&it| self.word_count(&[self.symbols[it]])).collect()
        };
        let (arguments, results) = (words(call.arguments), words(call.results));
        let fits = |declared: &[usize], given: &[usize]| {
            declared.len() == given.len()
                && declared
                    .iter()
                    .zip(given)
                    .all(|(&declared, &given)| given == 0 || given == declared)
        };
        let mut fitting = Vec::new();
        for (shape, functions) in &self.pointees {
            if fits(&shape.parameters, &arguments) && fits(&shape.results, &results) {
                fitting.extend(functions);
            }
        }
        fitting.sort();
        fitting
    }
}

/// A kernel and what it calls, which is free of cycles.
pub(super) struct CallGraph {
    /// Each function that has a body, after its callees. The kernel is last.
    pub order: Vec<FunctionKey>,
}

impl CallGraph {
    pub fn new(
        program: &Program,
        target: &Target,
        kernel: FunctionKey,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (mut order, mut finished) = (Vec::new(), HashSet::new());
        let mut entered: HashSet<_> = [kernel].into();
        let mut stack = vec![(kernel, edges(program, kernel, budget)?)];
        while let Some((function, remaining)) = stack.last_mut() {
            let Some((statement, callee)) = remaining.pop() else {
                order.push(*function);
                finished.insert(*function);
                stack.pop();
                continue;
            };
            if finished.contains(&callee) || program.is_trap(callee) {
                continue;
            }
            let syntax = &program.functions[callee].syntax;
            let reason = match program.name(callee) {
                "vprintf" if syntax.body.is_none() => "a device cannot `printf` there".to_owned(),
                name if syntax.body.is_none() => format!("this file does not define `{name}`"),
                name if syntax.is_kernel => format!("`{name}` is a kernel"),
                name if !entered.insert(callee) => {
                    format!("this reaches `{name}` again, and there is no stack for recursion")
                }
                _ => {
                    stack.push((callee, edges(program, callee, budget)?));
                    continue;
                }
            };
            let error = target.refuse("call", program.ast.statements[statement].span, &reason);
            return Err(program.with_origin(error, statement));
        }
        Ok(Self { order })
    }

    pub fn kernel(&self) -> FunctionKey {
        self.order[self.order.len() - 1]
    }

    pub fn instructions<'a>(&self, program: &'a Program) -> impl Iterator<Item = &'a Instruction> {
        let all = self.order.iter().flat_map(|&function| program.instructions(function));
        all.map(|(_, instruction)| instruction)
    }

    /// The variables in memory that the functions name, some of them more than once.
    pub fn variables(&self, program: &Program) -> impl Iterator<Item = VariableId> {
        self.order.iter().flat_map(|&function| &program.functions[function].memory).copied()
    }

    pub fn specials(&self, program: &Program) -> impl Iterator<Item = Special> {
        self.order.iter().flat_map(|&function| &program.functions[function].specials).copied()
    }

    pub fn uses(&self, program: &Program, any_of: &[Special]) -> bool {
        self.specials(program).any(|special| any_of.contains(&special))
    }
}

/// The calls of `function` with each of their callees, last first. Its copy is charged to `budget`.
fn edges(
    program: &Program,
    function: FunctionKey,
    budget: &mut Budget,
) -> Result<Vec<(StatementId, FunctionKey)>> {
    let mut edges = Vec::new();
    for (statement, instruction) in program.instructions(function) {
        let callees = program.call(instruction).map_or(Vec::new(), |call| program.callees(&call));
        budget.spend(program, (statement, instruction), &callees)?;
        edges.extend(callees.into_iter().map(|callee| (statement, callee)));
    }
    edges.reverse();
    Ok(edges)
}
