//! Reads the text form. This file has the declarations; the others have what they are made of.
//!
//! The parser checks only what it needs to fill the tables. The verifier checks the rest.

mod body;
mod terms;
mod tokens;

use hashbrown::HashMap;

use self::tokens::{LINE_END, Token, Tokens};
use super::{Code, words};
use crate::{
    Access, AddressSpace, Binding, Builtin, DepthMode, Diagnostic, EntryPoint, FunctionId, Global,
    Interpolation, Io, Layout, Member, Module, Name, Op, Override, OverrideExpr, ResultStruct,
    Sampling, Span, Stage, TypeId, Value, limits,
};

type Parsed<T> = Result<T, Diagnostic>;

/// Reads the text form of a module. The result is not yet known to be sound: verify it.
pub fn parse(source: &str) -> Result<Module, Diagnostic> {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the text is longer than {} bytes", limits::SOURCE_BYTES);
        return Err(Diagnostic::error(Code::Invalid, message));
    }
    let mut parser = Parser {
        tokens: Tokens::new(source),
        module: Module::default(),
        structs: Scope::default(),
        functions: Scope::default(),
        values: Scope::default(),
        locals: Scope::default(),
        depth: 0,
    };
    parser.number_functions()?;
    while !parser.tokens.peek().is_empty() {
        parser.declaration()?;
        parser.tokens.expect(LINE_END)?;
    }
    Ok(parser.module)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    module: Module,
    structs: Scope<'a, TypeId>,
    functions: Scope<'a, FunctionId>,
    /// Constants, override-expressions and globals, told apart by their sigils.
    values: Scope<'a, Value>,
    locals: Scope<'a, Value>,
    /// How many types and constants are open.
    depth: u32,
}

/// What the labels of one namespace stand for.
struct Scope<'a, T>(HashMap<&'a str, (T, Span)>);

impl<T> Default for Scope<'_, T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<'a, T: Copy> Scope<'a, T> {
    fn define(&mut self, label: Token<'a>, meaning: T) -> Parsed<()> {
        let Some((_, first)) = self.0.insert(label.text, (meaning, label.span)) else {
            return Ok(());
        };
        let error = Diagnostic::error(Code::Label, format!("`{}` is defined twice", label.text));
        Err(error.at(label.span).note(first, "first defined here"))
    }

    fn get(&self, label: Token<'_>) -> Parsed<T> {
        self.0.get(label.text).map(|&(meaning, _)| meaning).ok_or_else(|| {
            Diagnostic::error(Code::Label, format!("`{}` is not defined", label.text))
                .at(label.span)
        })
    }
}

impl<'a> Parser<'a> {
    /// Gives each function its handle, so that a call may come before its callee.
    fn number_functions(&mut self) -> Parsed<()> {
        let mut tokens = self.tokens.clone();
        while !tokens.peek().is_empty() {
            // A member may be called `fn`.
            if tokens.eat("fn") && tokens.peek() != ":" {
                let id = FunctionId::new(self.functions.0.len());
                self.functions.define(tokens.label("")?, id)?;
            }
            while !matches!(tokens.advance().text, LINE_END | "") {}
        }
        Ok(())
    }

    fn declaration(&mut self) -> Parsed<()> {
        if self.tokens.peek().starts_with('$') {
            return self.override_expr();
        }
        let keyword = self.tokens.advance();
        match keyword.text {
            "enable" => self.tokens.expect("f16").map(|()| self.module.enables_f16 = true),
            "semantics" => {
                self.module.semantics =
                    self.tokens.read("semantics", crate::Semantics::from_name)?;
                Ok(())
            }
            "struct" => self.structure(),
            "const" => self.named_constant(),
            "override" => self.overridable(),
            "var" => self.global(),
            "fn" => self.function(),
            "entry" => self.entry_point(),
            _ => Err(keyword.unexpected("a declaration")),
        }
    }

    fn structure(&mut self) -> Parsed<()> {
        let label = self.tokens.label("")?;
        let mut layout = Layout { size: 0, align: 0 };
        self.tokens.attributes(|tokens, name| {
            match name {
                "size" => layout.size = tokens.argument(Tokens::number)?,
                "align" => layout.align = tokens.argument(Tokens::number)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        self.tokens.expect("{")?;
        self.tokens.expect(LINE_END)?;
        let mut members = vec![self.member()?];
        while !self.tokens.eat("}") {
            members.push(self.member()?);
        }
        let first = members[0].ty;
        let ty = match ResultStruct::from_name(label.text) {
            Some(family) if first.is_scalar_or_vector() => family.declare(&mut self.module, first),
            _ => {
                let name = self.name(label);
                self.module.types.add_struct(name, &members, layout, label.span)
            }
        };
        self.check_depth(ty, label.span)?;
        self.structs.define(label, ty)
    }

    fn member(&mut self) -> Parsed<Member> {
        let (label, ty) = self.typed_label("")?;
        let (mut offset, mut io) = (0, Io::NONE);
        self.tokens.attributes(|tokens, name| {
            if name != "offset" {
                return io_attribute(tokens, name, &mut io);
            }
            offset = tokens.argument(Tokens::number)?;
            Ok(true)
        })?;
        self.tokens.expect(LINE_END)?;
        Ok(Member { name: self.name(label), ty, offset, io, span: label.span })
    }

    fn named_constant(&mut self) -> Parsed<()> {
        let label = self.tokens.label("#")?;
        self.tokens.expect("=")?;
        let id = self.constant()?;
        if !label.text[1..].starts_with(|c: char| c.is_ascii_digit()) {
            let name = self.name(label);
            self.module.constant_names.push((id, name));
        }
        self.values.define(label, id.into())
    }

    fn overridable(&mut self) -> Parsed<()> {
        let (label, ty) = self.typed_label("$")?;
        let mut id = None;
        self.tokens.attributes(|tokens, name| {
            if name == "id" {
                id = Some(tokens.argument(Tokens::number)?);
            }
            Ok(name == "id")
        })?;
        let (default, name, span) = (self.initializer()?, self.name(label), label.span);
        let id = self.module.overrides.push(Override { name, id, ty, default, span });
        let expr =
            self.module.override_exprs.push(OverrideExpr { op: Op::Override { id }, ty, span });
        self.values.define(label, expr.into())
    }

    fn override_expr(&mut self) -> Parsed<()> {
        let (label, ty) = self.typed_label("$")?;
        self.tokens.expect("=")?;
        let op = self.computation(ty)?;
        let span = self.tokens.since(label.span);
        let expr = self.module.override_exprs.push(OverrideExpr { op, ty, span });
        self.values.define(label, expr.into())
    }

    fn global(&mut self) -> Parsed<()> {
        self.tokens.expect("<")?;
        let space = self.tokens.read("an address space", AddressSpace::from_name)?;
        let access = self.access(space)?;
        self.tokens.expect(">")?;
        let (label, ty) = self.typed_label("@")?;
        self.check_not_pointer(ty, label.span)?;
        let mut binding: Option<Binding> = None;
        self.tokens.attributes(|tokens, name| {
            let at = binding.get_or_insert(Binding { group: 0, binding: 0 });
            match name {
                "group" => at.group = tokens.argument(Tokens::number)?,
                "binding" => at.binding = tokens.argument(Tokens::number)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let (init, name, span) = (self.initializer()?, self.name(label), label.span);
        let id = self.module.globals.push(Global { name, ty, space, access, binding, init, span });
        self.values.define(label, id.into())
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let stage = self.tokens.read("a stage", Stage::from_name)?;
        let label = self.tokens.label("")?;
        let function = self.functions.get(label)?;
        let params = self.parenthesized(Self::io)?;
        let result = if self.tokens.eat("->") { self.io()? } else { Io::NONE };
        let (mut workgroup_size, mut subgroup_size) = (None, None);
        if self.tokens.eat("workgroup_size") {
            workgroup_size = Some(self.exactly("sizes")?);
        }
        if self.tokens.eat("subgroup_size") {
            let [size] = self.exactly("size")?;
            subgroup_size = Some(size);
        }
        let result_span = self.tokens.since(label.span);
        let entry = EntryPoint {
            function,
            stage,
            params,
            result,
            result_span,
            workgroup_size,
            subgroup_size,
        };
        self.module.entry_points.push(entry);
        Ok(())
    }

    /// Takes `N` values in parentheses.
    fn exactly<const N: usize>(&mut self, what: &str) -> Parsed<[Value; N]> {
        let start = self.tokens.here();
        let values = self.parenthesized(Self::value)?;
        values
            .try_into()
            .map_err(|_| invalid(format!("expected {N} {what}"), self.tokens.since(start)))
    }

    fn io(&mut self) -> Parsed<Io> {
        let mut io = Io::NONE;
        self.tokens.attributes(|tokens, name| io_attribute(tokens, name, &mut io))?;
        Ok(io)
    }

    fn initializer(&mut self) -> Parsed<Option<Value>> {
        self.tokens.eat("=").then(|| self.value()).transpose()
    }

    /// Takes `, access` if it is there.
    fn access(&mut self, space: AddressSpace) -> Parsed<Access> {
        if !self.tokens.eat(",") {
            return Ok(space.default_access());
        }
        self.tokens.read("an access mode", Access::from_name)
    }

    fn typed_label(&mut self, sigil: &str) -> Parsed<(Token<'a>, TypeId)> {
        let label = self.tokens.label(sigil)?;
        self.tokens.expect(":")?;
        Ok((label, self.ty()?))
    }

    fn parenthesized<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.tokens.expect("(")?;
        let mut items = Vec::new();
        while !self.tokens.eat(")") {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The name in a label: what lies between its sigil and its suffix.
    fn name(&mut self, label: Token<'_>) -> Name {
        let name = label.text.trim_start_matches(['%', '@', '$', '#']);
        self.module
            .names
            .add(&words::identifier(name.split_once('.').map_or(name, |(name, _)| name)))
    }
}

fn io_attribute(tokens: &mut Tokens<'_>, name: &str, io: &mut Io) -> Parsed<bool> {
    fn keyword<T>(
        tokens: &mut Tokens<'_>,
        what: &str,
        find: fn(&str) -> Option<T>,
    ) -> Parsed<Option<T>> {
        tokens.argument(|tokens| tokens.read(what, find)).map(Some)
    }
    match name {
        "location" => io.location = Some(tokens.argument(Tokens::number)?),
        "blend_src" => io.blend_source = Some(tokens.argument(Tokens::number)?),
        "builtin" => io.builtin = keyword(tokens, "a built-in value", Builtin::from_name)?,
        "depth" => io.depth_mode = keyword(tokens, "a depth mode", DepthMode::from_name)?,
        "interpolate" => {
            io.interpolation = keyword(tokens, "an interpolation", Interpolation::from_name)?;
        }
        "sampling" => io.sampling = keyword(tokens, "a sampling", Sampling::from_name)?,
        "invariant" => io.invariant = true,
        _ => return Ok(false),
    }
    Ok(true)
}

#[cold]
fn invalid(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Invalid, message).at(span)
}
