//! Gives each name its symbol.

use hashbrown::{HashMap, HashSet};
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
/// The registers and the words of parameters that a file names. A short declaration can make thousands.
const MOST_REGISTERS: usize = 1 << 22;

impl Program {
    pub(super) fn resolve(&mut self) -> Result<()> {
        let mut resolver = Resolver {
            source: &self.source,
            ast: &self.ast,
            sizes: &self.sizes,
            functions: &mut self.functions,
            registers: &mut self.registers,
            symbols: &mut self.symbols,
            scopes: Scopes::default(),
            made: HashMap::new(),
            outer_registers: HashSet::new(),
        };
        resolver.declare_items()?;
        for item in &self.ast.items {
            if let Item::Variables(variables) = *item {
                resolver.initialisers(variables)?;
            }
        }
        let functions = resolver.functions.handles();
        functions.into_iter().try_for_each(|function| resolver.function(function))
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
    /// The `.reg` and `.param` variables at module scope.
    outer_registers: HashSet<VariableId>,
}

impl<'a> Resolver<'a> {
    fn text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    fn declare_items(&mut self) -> Result<()> {
        for item in &self.ast.items {
            match item {
                Item::Function(function) => self.declare_function(function)?,
                &Item::Variables(variables) => {
                    let is_register = |&id: &VariableId| {
                        matches!(self.ast.variables[id].space, StateSpace::Reg | StateSpace::Param)
                    };
                    self.outer_registers.extend(variables.into_iter().filter(is_register));
                    self.declare_variables(variables)?;
                }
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
                let key = self.functions.push(Function::new(syntax.clone()));
                self.scopes.declare(name, None, Declared::Symbol(Symbol::Function(key)));
            }
        }
        Ok(())
    }

    fn declare_variables(&mut self, variables: Run<VariableId>) -> Result<()> {
        let is_extern = |id: VariableId| self.ast.variables[id].linkage == Some(Linkage::Extern);
        for id in variables {
            let variable = &self.ast.variables[id];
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
        let carry = self.registers.push(RegisterInfo::CARRY);
        for id in signature.results.into_iter().chain(signature.parameters) {
            self.check_parameter(id, is_kernel)?;
        }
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
        if !is_kernel && !self.outer_registers.is_empty() {
            self.check_owns_its_registers()?;
        }

        let function = &mut self.functions[key];
        function.registers = self.registers.run_from(carry);
        function.memory.sort();
        function.memory.dedup();
        Ok(())
    }

    /// Each function has its own copy of the registers that it names, so it cannot share one with its callers.
    fn check_owns_its_registers(&self) -> Result<()> {
        let named = self.made.keys().map(|&(id, _)| id);
        let Some(id) = named.filter(|id| self.outer_registers.contains(id)).min() else {
            return Ok(());
        };
        let message = "a `.func` cannot use a register or a parameter that is at module scope";
        Err(Diagnostic::error(Code::Unsupported, message).at(self.ast.variables[id].name))
    }

    fn check_parameter(&self, id: VariableId, of_kernel: bool) -> Result<()> {
        let variable = &self.ast.variables[id];
        let refuse = |code, message: &str| Err(Diagnostic::error(code, message).at(variable.name));
        match variable.space {
            StateSpace::Reg if of_kernel => {
                refuse(Code::Declaration, "a kernel's parameter must be in `.param`")
            }
            StateSpace::Reg | StateSpace::Param if self.sizes[id] <= LARGEST_PARAMETER => Ok(()),
            StateSpace::Reg | StateSpace::Param => {
                refuse(Code::Limit, &format!("a parameter has at most {LARGEST_PARAMETER} bytes"))
            }
            _ => refuse(Code::Declaration, "a parameter or a result must be in `.param` or `.reg`"),
        }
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
                    let message = format!("braces nest more than {DEEPEST_SCOPE} deep");
                    return Err(Diagnostic::error(Code::Limit, message).at(span));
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
            let (name, declared) = (self.text(span), Declared::Symbol(Symbol::Label(label)));
            if self.scopes.declare(name, None, declared).is_some() {
                return Err(declared_twice(name, span));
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
                Ok(self.look_up(self.ast.expressions[base].span)?.field(self.text(field)))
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
                let (ty, count) = (variable.ty, variable.lanes * variable.ty.bits().div_ceil(64));
                let info = RegisterInfo {
                    variable: Some(id),
                    number,
                    storage: ty.storage(),
                    bits: ty.bits().min(64),
                };
                Symbol::Registers(self.make_registers(info, count))
            }
            StateSpace::Param => {
                self.check_parameter(id, false)?;
                let info =
                    RegisterInfo { variable: Some(id), number, storage: Scalar::U32, bits: 32 };
                Symbol::Words(self.make_registers(info, self.sizes[id].div_ceil(4)), id)
            }
            _ if number.is_some() => {
                return refuse(Code::Unsupported, "only registers and parameters can be numbered");
            }
            _ => Symbol::Memory(id),
        };
        if self.registers.len() > MOST_REGISTERS {
            let message =
                format!("a file has at most {MOST_REGISTERS} registers and words of parameters");
            return refuse(Code::Limit, &message);
        }
        self.made.insert((id, number), symbol);
        Ok(symbol)
    }

    /// Makes `count` registers like `info`. Outside a family, they are numbered if there are several.
    fn make_registers(&mut self, info: RegisterInfo, count: u32) -> Run<Register> {
        let first = self.registers.next_handle();
        for lane in 0..count {
            let number = info.number.or((count > 1).then_some(lane));
            self.registers.push(RegisterInfo { number, ..info });
        }
        self.registers.run_from(first)
    }
}

#[cold]
fn declared_twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Declaration, format!("`{name:.80}` is declared twice in one scope"))
        .at(span)
}
