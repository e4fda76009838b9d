//! Functions and variables.

use xlate_ir::{BinaryOp, Diagnostic, Run, Span};

use super::ast::*;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use crate::Code;

impl Parser<'_> {
    /// From `.entry` or `.func` on.
    pub(super) fn function(&mut self, linkage: Option<Linkage>) -> Parsed<Function> {
        let is_kernel = self.directive() == Some("entry");
        self.bump();
        let attributes = if self.eat_directive("attribute") {
            self.attributes()?
        } else {
            Attributes::default()
        };
        let (name, signature) = self.signature(!is_kernel)?;
        let directives = self.function_directives()?;
        let body = if self.token.kind == Kind::Mark(b'{') {
            Some(self.body()?)
        } else {
            // Compilers end a declaration with `;`, but the grammar does not ask for it.
            self.eat(b';');
            None
        };
        Ok(Function { name, is_kernel, linkage, attributes, signature, directives, body })
    }

    pub(super) fn signature(&mut self, has_results: bool) -> Parsed<(Span, Signature)> {
        let results = if has_results { self.parameters()? } else { Run::EMPTY };
        let name = self.name()?;
        Ok((name, Signature { results, parameters: self.parameters()? }))
    }

    fn parameters(&mut self) -> Parsed<Run<VariableId>> {
        let first = self.module.variables.next_handle();
        if self.eat(b'(') && !self.eat(b')') {
            loop {
                let shared = self.qualifiers(None)?;
                self.declarator(shared)?;
                if !self.eat(b',') {
                    break;
                }
            }
            self.expect(b')')?;
        }
        Ok(self.module.variables.run_from(first))
    }

    pub(super) fn function_directives(&mut self) -> Parsed<Vec<Directive>> {
        const KNOWN: &[&str] = &[
            "abi_preserve",
            "abi_preserve_control",
            "blocksareclusters",
            "explicitcluster",
            "maxclusterrank",
            "maxnctapersm",
            "maxnreg",
            "maxntid",
            "minnctapersm",
            "noreturn",
            "pragma",
            "reqnctapercluster",
            "reqntid",
        ];
        let mut directives = Vec::new();
        while self.directive().is_some_and(|word| KNOWN.contains(&word)) {
            let name = self.undotted("a directive")?;
            let mut arguments = Run::EMPTY;
            if self.text(name) == "pragma" {
                self.pragma()?;
            } else if self.token.kind == Kind::Number {
                arguments = self.list(Self::expression)?;
            }
            directives.push(Directive { name, arguments });
        }
        Ok(directives)
    }

    /// From the state space to the `;`.
    pub(super) fn variables(&mut self, linkage: Option<Linkage>) -> Parsed<Run<VariableId>> {
        let first = self.module.variables.next_handle();
        let shared = self.qualifiers(linkage)?;
        self.declarator(shared)?;
        while self.eat(b',') {
            self.declarator(shared)?;
        }
        self.expect(b';')?;
        Ok(self.module.variables.run_from(first))
    }

    /// What the variables of one declaration have in common. After the state space it comes in any order.
    fn qualifiers(&mut self, linkage: Option<Linkage>) -> Parsed<Variable> {
        let space = self
            .eat_keyword(StateSpace::from_name)
            .ok_or_else(|| self.expected("a state space"))?;
        let (mut attributes, mut align, mut lanes, mut pointer) = Default::default();
        let mut ty: Option<Type> = None;
        while let Some(word) = self.directive() {
            let span = self.bump();
            match word {
                "align" => align = Some(self.alignment()?),
                "attribute" => attributes = self.attributes()?,
                "ptr" => pointer = Some(self.pointer()?),
                "v2" => lanes = Some(2),
                "v4" => lanes = Some(4),
                "v8" => lanes = Some(8),
                _ => match (ty, Type::from_name(word)) {
                    (None, named @ Some(_)) => ty = named,
                    _ => return Err(misplaced(word, span)),
                },
            }
        }
        Ok(Variable {
            name: Span::NONE,
            space,
            linkage,
            attributes,
            align,
            lanes: lanes.unwrap_or(1),
            ty: ty.ok_or_else(|| self.expected("a type"))?,
            pointer,
            count: None,
            bounds: Run::EMPTY,
            initialiser: None,
        })
    }

    fn alignment(&mut self) -> Parsed<u32> {
        let align = self.small_number()?;
        if !align.is_power_of_two() {
            return Err(Diagnostic::error(Code::Syntax, "an alignment must be a power of two")
                .at(self.previous));
        }
        Ok(align)
    }

    fn pointer(&mut self) -> Parsed<Pointer> {
        let space = self.eat_keyword(StateSpace::from_name);
        let align = self.eat_directive("align").then(|| self.alignment()).transpose()?;
        Ok(Pointer { space, align })
    }

    fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        self.expect(b'(')?;
        loop {
            if self.eat_directive("managed") {
                attributes.managed = true;
            } else if self.eat_directive("unified") {
                self.expect(b'(')?;
                let high = self.number()?;
                self.expect(b',')?;
                attributes.unified = Some([high, self.number()?]);
                self.expect(b')')?;
            } else {
                return Err(self.expected("`.managed` or `.unified`"));
            }
            if !self.eat(b',') {
                return self.expect(b')').map(|_| attributes);
            }
        }
    }

    fn declarator(&mut self, shared: Variable) -> Parsed<()> {
        let name = self.name()?;
        let count = self.family_size()?;
        let bounds = self.bounds()?;
        let initialiser = self.eat(b'=').then(|| self.initialiser()).transpose()?;
        self.module.variables.push(Variable { name, count, bounds, initialiser, ..shared });
        Ok(())
    }

    /// The `<n>` after a name.
    pub(super) fn family_size(&mut self) -> Parsed<Option<u32>> {
        if !self.eat_kind(Kind::Operator(BinaryOp::Less)) {
            return Ok(None);
        }
        let count = self.small_number()?;
        self.expect_kind(Kind::Operator(BinaryOp::Greater), "`>`")?;
        Ok(Some(count))
    }

    fn bounds(&mut self) -> Parsed<Run<ListId>> {
        let mut bounds = Vec::new();
        while self.eat(b'[') {
            let open = self.token.kind == Kind::Mark(b']');
            bounds.push(if open {
                self.node(ExpressionKind::Open, self.previous)
            } else {
                self.expression()?
            });
            self.expect(b']')?;
        }
        let first = self.module.lists.next_handle();
        self.module.lists.as_mut_vec().append(&mut bounds);
        Ok(self.module.lists.run_from(first))
    }
}

#[cold]
fn misplaced(word: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, format!("`.{word:.40}` cannot stand here in a declaration"))
        .at(span)
}
