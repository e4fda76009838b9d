//! A PTX file with its names resolved and its data laid out: all that no option changes.

mod constant;
mod data;
mod effects;
mod initialiser;
mod resolve;
mod scope;
mod shapes;
mod symbol;

use xlate_ir::{Arena, Diagnostic, Run, Span, handle};

use self::effects::Effects;
use self::shapes::ByShape;
pub(crate) use self::symbol::*;
use crate::ast::{
    self, ExpressionId, ExpressionKind, Instruction, ListId, StatementId, StatementKind, VariableId,
};
use crate::{Data, Result};

/// A parsed PTX file whose every name is declared.
#[derive(Clone, Debug)]
pub struct Program {
    source: String,
    pub(crate) ast: ast::Module,
    pub(crate) functions: Arena<FunctionKey, Function>,
    pub(crate) registers: Arena<Register, RegisterInfo>,
    /// What each name, and each field of a name, stands for.
    pub(crate) symbols: Arena<ExpressionId, Symbol>,
    /// The bytes of each variable. An open array of shared memory has none.
    pub(crate) sizes: Arena<VariableId, u32>,
    /// Where each variable that is in `data` starts.
    pub(crate) data_offsets: Arena<VariableId, u32>,
    /// The bytes at the start of `data` that hold the `.const` variables.
    pub(crate) constant_bytes: u32,
    pub(crate) pointees: ByShape,
    data: Data,
    effects: Effects,
}

handle! {
    /// A kernel or a function of a [`Program`].
    pub(crate) struct FunctionKey;
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Its definition, or else its first declaration.
    pub syntax: ast::Function,
    pub address_taken: bool,
    pub registers: Run<Register>,
    pub parameters: Vec<Symbol>,
    pub results: Vec<Symbol>,
    /// The variables in memory that it names, and the parameters whose address it takes.
    pub memory: Vec<VariableId>,
    pub specials: Vec<Special>,
}

impl Function {
    /// One whose names are yet to be resolved.
    fn new(syntax: ast::Function) -> Self {
        Self {
            syntax,
            address_taken: false,
            registers: Run::EMPTY,
            parameters: Vec::new(),
            results: Vec::new(),
            memory: Vec::new(),
            specials: Vec::new(),
        }
    }

    /// The flag of `.cc`.
    pub fn carry(&self) -> Register {
        self.registers.at(0)
    }
}

impl FunctionKey {
    /// The value of a pointer to it, which is never null.
    pub fn address(self) -> u64 {
        self.index() as u64 + 1
    }
}

impl Program {
    /// Parses `source` and resolves its names.
    pub fn new(source: impl Into<String>) -> Result<Self> {
        let source = source.into();
        let ast = crate::parse(&source)?;
        let mut program = Self {
            functions: Arena::default(),
            registers: Arena::default(),
            symbols: Arena::filled(ast.expressions.len(), Symbol::None),
            sizes: Arena::filled(ast.variables.len(), 0),
            data_offsets: Arena::filled(ast.variables.len(), 0),
            constant_bytes: 0,
            pointees: ByShape::new(),
            data: Data::default(),
            effects: Effects::default(),
            source,
            ast,
        };
        program.measure_variables()?;
        program.resolve()?;
        program.pointees = program.group_pointees();
        program.effects = Effects::of(&program);
        program.lay_out_data()?;
        Ok(program)
    }

    /// Its syntax tree, whose spans are offsets into the source.
    pub fn syntax(&self) -> &ast::Module {
        &self.ast
    }

    /// Its `.global` and `.const` variables.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// The names of the kernels that it defines, in source order.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.kernels().map(|kernel| self.name(kernel))
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = FunctionKey> {
        let is_kernel =
            |function: &Function| function.syntax.is_kernel && function.syntax.body.is_some();
        self.functions.iter().filter(move |(_, function)| is_kernel(function)).map(|(key, _)| key)
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.source[span.range()]
    }

    pub(crate) fn name(&self, function: FunctionKey) -> &str {
        self.text(self.functions[function].syntax.name)
    }

    pub(crate) fn list(&self, list: Run<ListId>) -> &[ExpressionId] {
        &self.ast.lists[list]
    }

    pub(crate) fn kind(&self, expression: ExpressionId) -> ExpressionKind {
        self.ast.expressions[expression].kind
    }

    pub(crate) fn span(&self, expression: ExpressionId) -> Span {
        self.ast.expressions[expression].span
    }

    /// The statement after the label that `name` names.
    pub(crate) fn labelled(&self, name: ExpressionId) -> Option<StatementKind> {
        let Symbol::Label(label) = self.symbols[name] else { return None };
        Some(self.ast.statements.get(StatementId::new(label.index() + 1))?.kind)
    }

    pub(crate) fn instruction(&self, statement: StatementId) -> Option<&Instruction> {
        match &self.ast.statements[statement].kind {
            StatementKind::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    pub(crate) fn instructions(
        &self,
        function: FunctionKey,
    ) -> impl Iterator<Item = (StatementId, &Instruction)> {
        let body = self.functions[function].syntax.body.unwrap_or(Run::EMPTY);
        body.into_iter().filter_map(|statement| Some((statement, self.instruction(statement)?)))
    }

    pub(crate) fn modifiers(&self, instruction: &Instruction) -> impl Iterator<Item = &str> {
        self.ast.modifiers[instruction.modifiers].iter().map(|&span| self.text(span))
    }

    pub(crate) fn has_modifier(&self, instruction: &Instruction, word: &str) -> bool {
        self.modifiers(instruction).any(|modifier| modifier == word)
    }

    /// Whether an operand names a variable in `space`. Of `.param`, only a kernel's parameters count.
    pub(crate) fn names_variable_in(
        &self,
        instruction: &Instruction,
        space: ast::StateSpace,
    ) -> bool {
        let is_there = |part| match self.symbols[part] {
            Symbol::Memory(id) => self.ast.variables[id].space == space,
            _ => false,
        };
        self.list(instruction.operands).iter().any(|&operand| self.ast.any(operand, is_there))
    }

    /// Says where the instruction at `statement` came from, if a `.loc` in its function does.
    #[cold]
    pub(crate) fn with_origin(&self, diagnostic: Diagnostic, statement: StatementId) -> Diagnostic {
        let mut bodies =
            self.functions.as_slice().iter().filter_map(|function| function.syntax.body);
        let body = bodies.find(|body| body.contains(statement)).unwrap_or(Run::EMPTY);
        let mut earlier = body.into_iter().rev().skip_while(|&other| other > statement);
        let origin = earlier.find_map(|other| match self.ast.statements[other].kind {
            StatementKind::Location(location) => Some(location),
            _ => None,
        });
        let file = origin
            .and_then(|origin| self.ast.files.iter().find(|(number, _)| *number == origin.file));
        match origin.zip(file) {
            Some((ast::Location { line, column, .. }, &(_, name))) => {
                diagnostic.help(format!("it was compiled from {}:{line}:{column}", self.text(name)))
            }
            None => diagnostic,
        }
    }
}
