//! Gives each name its symbol.

use hashbrown::HashMap;
use xlate_ir::{Arena, Diagnostic, Run, Scalar, Span};

use super::scope::{Declared, Scopes};
use super::symbol::predeclared;
use super::{Function, FunctionKey, Program, Register, RegisterInfo, Symbol};
use crate::ast::{self, *};
use crate::{Code, Result};

/// How deep braces nest. It bounds the search through families that hide each other.
const DEEPEST_SCOPE: usize = 256;
/// The bytes of one `.param` variable, which is CUDA's own limit on a kernel's parameters.
const LARGEST_PARAMETER: u32 = 32764;

impl Program {
    pub(super) fn resolve(&mut self) -> Result<()> {
        let Self { source, ast, functions, registers, symbols, sizes, .. } = self;
        let (scopes, made) = Default::default();
        let mut resolver =
            Resolver { source, ast, sizes, functions, registers, symbols, scopes, made };
        resolver.declare_items()?;
        for item in &resolver.ast.items {
            if let Item::Variables(variables) = *item {
                resolver.initialisers(variables)?;
            }
        }
        resolver
            .functions
            .handles()
            .into_iter()
            .try_for_each(|function| resolver.function(function))
    }
}

struct Resolver<'a> {
    source: &'a str,
    ast: &'a ast::Module,
    sizes: &'a Arena<VariableId, u32>,
    functions: &'a mut Arena<FunctionKey, Function>,
    registers: &'a mut Arena<Register, RegisterInfo>,
    symbols: &'a mut Arena<ExpressionId, Symbol>,
    scopes: Scopes<'a>,
    /// The symbol of each variable of the current function that has been named.
    made: HashMap<(VariableId, Option<u32>), Symbol>,
}

impl<'a> Resolver<'a> {
    fn text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    fn declare_items(&mut self) -> Result<()> {
        for item in &self.ast.items {
            match item {
                Item::Function(function) => self.declare_function(function)?,
                Item::Variables(variables) => self.declare_variables(*variables)?,
                Item::Alias { name, target } => {
                    let target = self.look_up(*target)?;
                    self.scopes.declare(self.text(*name), None, Declared::Symbol(target));
                }
                Item::Section { .. } | Item::Pragma(_) => {}
            }
        }
        Ok(())
    }

    fn declare_function(&mut self, syntax: &ast::Function) -> Result<()> {
        let name = self.text(syntax.name);
        match self.scopes.look_up(name) {
            Some(Declared::Symbol(Symbol::Function(_))) if syntax.body.is_none() => {}
            Some(Declared::Symbol(Symbol::Function(key)))
                if self.functions[key].syntax.body.is_none() =>
            {
                self.functions[key].syntax = syntax.clone();
            }
            Some(_) => return Err(declared_twice(name, syntax.name)),
            None => {
                let (parameters, results, memory, specials) = Default::default();
                let (syntax, registers) = (syntax.clone(), Run::EMPTY);
                let function = Function {
                    syntax,
                    address_taken: false,
                    registers,
                    parameters,
                    results,
                    memory,
                    specials,
                };
                let key = self.functions.push(function);
                self.scopes.declare(name, None, Declared::Symbol(Symbol::Function(key)));
            }
        }
        Ok(())
    }

    fn declare_variables(&mut self, variables: Run<VariableId>) -> Result<()> {
        for id in variables {
            let (variable, is_extern) = (&self.ast.variables[id], |id: VariableId| {
                self.ast.variables[id].linkage == Some(Linkage::Extern)
            });
            let name = self.text(variable.name);
            match self.scopes.declare(name, variable.count, Declared::Variable(id, None)) {
                None => {}
                Some(Declared::Variable(earlier, _)) if is_extern(earlier) || name == "_" => {}
                Some(definition @ Declared::Variable(..)) if is_extern(id) => {
                    _ = self.scopes.declare(name, None, definition)
                }
                Some(_) => return Err(declared_twice(name, variable.name)),
            }
        }
        Ok(())
    }

    fn initialisers(&mut self, variables: Run<VariableId>) -> Result<()> {
        let values =
            self.ast.variables[variables].iter().filter_map(|variable| variable.initialiser);
        values.into_iter().try_for_each(|value| self.expression(value, true))
    }

    fn function(&mut self, key: FunctionKey) -> Result<()> {
        let ast::Function { signature, body, is_kernel, .. } = self.functions[key].syntax;
        self.made = HashMap::new();
        let carry = self.registers.push(RegisterInfo {
            variable: None,
            number: None,
            storage: Scalar::Bool,
            bits: 1,
        });
        signature
            .results
            .into_iter()
            .chain(signature.parameters)
            .try_for_each(|id| self.check_parameter(id))?;
        self.scopes.open();
        self.declare_variables(signature.results)?;
        self.declare_variables(signature.parameters)?;
        if is_kernel {
            self.made.extend(
                signature.parameters.into_iter().map(|id| ((id, None), Symbol::Memory(id))),
            );
        }
        let mut symbols = |list: Run<VariableId>| {
            list.into_iter().map(|id| self.symbol_of(id, None)).collect::<Result<_>>()
        };
        let (results, parameters) = (symbols(signature.results)?, symbols(signature.parameters)?);
        (self.functions[key].results, self.functions[key].parameters) = (results, parameters);
        self.body(key, body.unwrap_or(Run::EMPTY))?;
        self.scopes.close();

        let function = &mut self.functions[key];
        function.registers = self.registers.run_from(carry);
        function.memory.sort();
        function.memory.dedup();
        Ok(())
    }

    fn check_parameter(&self, id: VariableId) -> Result<()> {
        let variable = &self.ast.variables[id];
        let (code, message) = match variable.space {
            StateSpace::Reg | StateSpace::Param if self.sizes[id] <= LARGEST_PARAMETER => {
                return Ok(());
            }
            StateSpace::Reg | StateSpace::Param => {
                (Code::Limit, format!("a parameter has at most {LARGEST_PARAMETER} bytes"))
            }
            _ => {
                (Code::Declaration, "a parameter or a result must be in `.param` or `.reg`".into())
            }
        };
        Err(Diagnostic::error(code, message).at(variable.name))
    }

    fn body(&mut self, key: FunctionKey, body: Run<StatementId>) -> Result<()> {
        let mut labels = self.labels_by_scope(body)?.into_iter();
        for id in body {
            match self.ast.statements[id].kind {
                StatementKind::Open => self.open_scope(labels.next().unwrap_or_default())?,
                StatementKind::Close => self.scopes.close(),
                StatementKind::Variables(variables) => {
                    self.declare_variables(variables)?;
                    self.initialisers(variables)?;
                }
                StatementKind::CallTargets(list) | StatementKind::BranchTargets(list) => {
                    self.targets(list)?
                }
                StatementKind::Instruction(instruction) => self.instruction(key, &instruction)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The labels of each scope, in the order that the scopes open. A label is visible before its place.
    fn labels_by_scope(&self, body: Run<StatementId>) -> Result<Vec<Vec<StatementId>>> {
        let (mut labels, mut open) = (Vec::<Vec<_>>::new(), Vec::new());
        for id in body {
            let Statement { kind, span } = self.ast.statements[id];
            match (kind, open.last()) {
                (StatementKind::Open, _) if open.len() == DEEPEST_SCOPE => {
                    return Err(Diagnostic::error(
                        Code::Limit,
                        format!("braces nest more than {DEEPEST_SCOPE} deep"),
                    )
                    .at(span));
                }
                (StatementKind::Open, _) => {
                    open.push(labels.len());
                    labels.push(Vec::new());
                }
                (StatementKind::Close, _) => _ = open.pop(),
                (StatementKind::Label, Some(&scope)) => labels[scope].push(id),
                _ => {}
            }
        }
        Ok(labels)
    }

    fn open_scope(&mut self, labels: Vec<StatementId>) -> Result<()> {
        self.scopes.open();
        for label in labels {
            let span = self.ast.statements[label].span;
            if self
                .scopes
                .declare(self.text(span), None, Declared::Symbol(Symbol::Label(label)))
                .is_some()
            {
                return Err(declared_twice(self.text(span), span));
            }
        }
        Ok(())
    }

    fn targets(&mut self, list: Run<ListId>) -> Result<()> {
        self.ast.lists[list].iter().try_for_each(|&target| self.expression(target, true))
    }

    fn instruction(&mut self, key: FunctionKey, instruction: &Instruction) -> Result<()> {
        let operands = &self.ast.lists[instruction.operands];
        if let Some(guard) = instruction.guard {
            self.expression(guard, false)?;
        }
        for &operand in operands {
            self.expression(operand, instruction.opcode != Opcode::Call)?;
            self.note_uses(key, operand, instruction.opcode);
        }
        Ok(())
    }

    fn note_uses(&mut self, key: FunctionKey, operand: ExpressionId, opcode: Opcode) {
        let (function, takes_address) =
            (&mut self.functions[key], matches!(opcode, Opcode::Mov | Opcode::Cvta));
        self.ast.walk(operand, |id| {
            match self.symbols[id] {
                Symbol::Memory(variable)
                    if self.ast.variables[variable].space != StateSpace::Param =>
                {
                    function.memory.push(variable);
                }
                Symbol::Memory(variable) | Symbol::Words(_, variable) if takes_address => {
                    function.memory.push(variable)
                }
                Symbol::Special(special, _) if !function.specials.contains(&special) => {
                    function.specials.push(special)
                }
                _ => {}
            }
            true
        });
    }

    /// Resolves the names in `root`. A function among them has its address taken, unless this is a call.
    fn expression(&mut self, root: ExpressionId, takes_address: bool) -> Result<()> {
        let (ast, mut outcome) = (self.ast, Ok(()));
        ast.walk(root, |id| {
            match self.symbol_at(id) {
                Ok(symbol) => self.symbols[id] = symbol,
                Err(error) => outcome = Err(error),
            }
            if let (Symbol::Function(function), true) = (self.symbols[id], takes_address) {
                self.functions[function].address_taken = true;
            }
            outcome.is_ok() && self.symbols[id] == Symbol::None
        });
        outcome
    }

    fn symbol_at(&mut self, id: ExpressionId) -> Result<Symbol> {
        let Expression { kind, span } = self.ast.expressions[id];
        match kind {
            ExpressionKind::Name => self.look_up(span),
            ExpressionKind::Field(base, field)
                if self.ast.expressions[base].kind == ExpressionKind::Name =>
            {
                let lane = ["x", "y", "z", "w", "r", "g", "b", "a"]
                    .iter()
                    .position(|&name| name == self.text(field));
                Ok(
                    match (
                        self.look_up(self.ast.expressions[base].span)?,
                        lane.map(|lane| lane % 4),
                    ) {
                        (Symbol::Special(special, _), Some(axis)) => {
                            Symbol::Special(special, Some(axis as u8))
                        }
                        (Symbol::Hardware, _) => Symbol::Hardware,
                        (Symbol::Registers(lanes), Some(lane)) if lane < lanes.len() => {
                            let at = lanes.at(lane).index();
                            Symbol::Registers(Run::new(at, at + 1))
                        }
                        _ => Symbol::None,
                    },
                )
            }
            _ => Ok(Symbol::None),
        }
    }

    fn look_up(&mut self, span: Span) -> Result<Symbol> {
        let name = self.text(span);
        match self.scopes.look_up(name) {
            Some(Declared::Symbol(symbol)) => Ok(symbol),
            Some(Declared::Variable(variable, number)) => self.symbol_of(variable, number),
            None => predeclared(name).ok_or_else(|| {
                let error =
                    Diagnostic::error(Code::UnknownName, format!("`{name:.80}` is not declared"));
                error.at(span).suggest(name, self.scopes.names())
            }),
        }
    }

    fn symbol_of(&mut self, id: VariableId, number: Option<u32>) -> Result<Symbol> {
        if let Some(&symbol) = self.made.get(&(id, number)) {
            return Ok(symbol);
        }
        let variable = &self.ast.variables[id];
        let refuse = |code, message: &str| Err(Diagnostic::error(code, message).at(variable.name));
        let symbol = match variable.space {
            StateSpace::Reg if !variable.bounds.is_empty() => {
                return refuse(Code::Declaration, "a register cannot be an array");
            }
            StateSpace::Reg => {
                let (ty, halves) = (variable.ty, variable.ty.bits().div_ceil(64));
                Symbol::Registers(self.make_registers(
                    id,
                    number,
                    variable.lanes * halves,
                    ty.storage(),
                    ty.bits().min(64),
                ))
            }
            StateSpace::Param => {
                self.check_parameter(id)?;
                let count = self.sizes[id].div_ceil(4);
                Symbol::Words(self.make_registers(id, number, count, Scalar::U32, 32), id)
            }
            _ if number.is_some() => {
                return refuse(Code::Unsupported, "only registers and parameters can be numbered");
            }
            _ => Symbol::Memory(id),
        };
        self.made.insert((id, number), symbol);
        Ok(symbol)
    }

    fn make_registers(
        &mut self,
        id: VariableId,
        number: Option<u32>,
        count: u32,
        storage: Scalar,
        bits: u32,
    ) -> Run<Register> {
        let first = self.registers.next_handle();
        for lane in 0..count {
            let number = number.or((count > 1).then_some(lane));
            self.registers.push(RegisterInfo { variable: Some(id), number, storage, bits });
        }
        self.registers.run_from(first)
    }
}

#[cold]
fn declared_twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Declaration, format!("`{name:.80}` is declared twice in one scope"))
        .at(span)
}
