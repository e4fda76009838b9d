//! References and their parts: loads, `&`, `*`, members, swizzles and indices.

use xlate_ir::{Count, Diagnostic, Literal, Op, ResultStruct, Span, Type, TypeId, Value, eval};

use super::Resolver;
use super::names::MOST_CANDIDATES;
use super::operand::{Form, Operand, Stage};
use super::structure::member_key;
use crate::Code;
use crate::report::{Reported, Result};
use crate::syntax::symbols::Symbol;

impl Resolver<'_> {
    /// The value behind a reference.
    #[inline(never)]
    pub(super) fn load(&mut self, reference: Operand) -> Result<Operand> {
        let (pointer, ty, span) = (reference.value(), reference.ty().pointee(), reference.span());
        if let Some(pattern) = reference.pattern() {
            let vector = self.module.code.push(
                Op::Load { pointer },
                self.module.type_of(pointer).pointee(),
                span,
            );
            return Ok(self.emit(Op::Swizzle { vector: vector.into(), pattern }, ty, span));
        }
        self.check_accessible(ty, "used as a value", span)?;
        Ok(self.emit(Op::Load { pointer }, ty, span))
    }

    pub(super) fn address_of(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        if operand.is(Form::Reference) {
            return Ok(Operand::new(Form::Runtime, operand.value(), operand.ty(), span));
        }
        self.no_address(operand, span)
    }

    #[cold]
    fn no_address(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        let (what, help) = match operand.is_reference() {
            true => ("part of a vector".into(), "point at the whole vector"),
            false => (
                self.describe(operand),
                "only a `var` that is not a texture or a sampler has an address",
            ),
        };
        self.fail(
            Diagnostic::error(Code::NoAddress, format!("cannot take the address of {what}"))
                .at(span)
                .help(help),
        )
    }

    pub(super) fn deref(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        if !operand.is_value() || !operand.ty().is_pointer() {
            return self.not_a_pointer(operand);
        }
        Ok(Operand::new(Form::Reference, operand.value(), operand.ty(), span))
    }

    #[cold]
    fn not_a_pointer(&mut self, operand: Operand) -> Result<Operand> {
        let message = format!("expected a pointer, found {}", self.spell(operand.ty()));
        let error = Diagnostic::error(Code::TypeMismatch, message).at(operand.span());
        self.fail(match operand.stage() {
            Stage::Const if operand.ty().is_numeric() => {
                error.help("`a ** b` is `pow(a, b)` in WGSL")
            }
            _ => error,
        })
    }

    /// Checks that memory of type `ty` can be loaded or stored whole, so as to be `role`.
    #[inline]
    pub(super) fn check_accessible(&mut self, ty: TypeId, role: &str, span: Span) -> Result<()> {
        if ty.is_numeric() {
            return Ok(());
        }
        let help = match self.module.types.get(ty) {
            Type::Atomic(_) => "pass its address to an atomic function, as in `atomicAdd(&a, 1)`",
            Type::Array(_, Count::Runtime) => "index it, or pass its address: `arrayLength(&a)`",
            _ => return self.check_constructible(ty, role, span),
        };
        self.invalid_type(ty, span, role, help)
    }

    /// `base.name`.
    #[inline(always)]
    pub(super) fn member(&mut self, base: Operand, name: Symbol, span: Span) -> Result<Operand> {
        let whole = base.ty().pointee();
        if whole.is_vector() {
            return self.swizzle(base, name, span);
        }
        let found = self.members.get(&member_key(whole, name)).copied();
        match found.or_else(|| self.predeclared_member(whole, name)) {
            Some((index, ty)) => self.part(base, index, ty, span),
            None => self.unknown_member(whole, name, span),
        }
    }

    /// A member of the result of a built-in function, such as `fract`.
    #[cold]
    fn predeclared_member(&self, whole: TypeId, name: Symbol) -> Option<(u32, TypeId)> {
        ResultStruct::of(&self.module.types, whole)?;
        let mut members = (0..).zip(self.module.types.members(whole));
        members
            .find(|(_, member)| &self.module.names[member.name] == self.text(name))
            .map(|(index, member)| (index, member.ty))
    }

    /// The member or the component at `index`, which is of type `ty`.
    #[inline(always)]
    pub(super) fn part(
        &mut self,
        base: Operand,
        index: u32,
        ty: TypeId,
        span: Span,
    ) -> Result<Operand> {
        let op = Op::Member { base: self.lower(base), index };
        self.access(op, base, ty, base.stage(), span)
    }

    /// The result of `op`, which picks a `ty` out of `base`: a reference if `base` is one or a pointer.
    #[inline(always)]
    fn access(
        &mut self,
        op: Op,
        base: Operand,
        ty: TypeId,
        stage: Stage,
        span: Span,
    ) -> Result<Operand> {
        if !base.ty().is_pointer() {
            return self.compute(op, ty, stage, span);
        }
        let ty = base.ty().with_pointee(ty);
        let form = if base.ty().pointee().is_vector() { Form::Component } else { Form::Reference };
        Ok(Operand::new(form, self.module.code.push(op, ty, span), ty, span))
    }

    #[inline]
    fn swizzle(&mut self, base: Operand, name: Symbol, span: Span) -> Result<Operand> {
        let (whole, letters) = (base.ty().pointee(), self.text(name).as_bytes());
        let Some(mut pattern) = swizzle_pattern(letters, whole.rows()) else {
            return self.unknown_member(whole, name, span);
        };
        if let Some(inner) = base.pattern() {
            pattern[..letters.len()]
                .iter_mut()
                .for_each(|index| *index = inner[usize::from(*index)]);
        }
        let ty = whole.with_size(letters.len() as u32);
        if ty.is_scalar() {
            return self.part(base, pattern[0].into(), ty, span);
        }
        let vector = self.lower(base);
        if base.ty().is_pointer() {
            return Ok(Operand::of_swizzle(vector, pattern, base.ty().with_pointee(ty), span));
        }
        self.compute(Op::Swizzle { vector, pattern }, ty, base.stage(), span)
    }

    /// `base[index]`.
    #[inline(never)]
    pub(super) fn index(&mut self, base: Operand, index: Operand, span: Span) -> Result<Operand> {
        let mut index = self.integer(index)?;
        if let Some(pattern) = base.pattern() {
            index = self.unswizzle(&pattern[..base.ty().pointee().rows() as usize], index)?;
        }
        let base = if index.stage() == Stage::Const { base } else { self.concretize(base)? };
        let Some(ty) = self.module.types.element(base.ty().pointee()) else {
            let message = format!("{} cannot be indexed", self.spell(base.ty().pointee()));
            return self.error(Code::NotIndexable, base.span(), message);
        };
        let (stage, whole) = (base.stage().max(index.stage()), self.lower(base));
        let mut op = Op::Index { base: whole, index: self.lower(index) };
        if index.stage() == Stage::Const
            && let Err(error) = eval::check_operands(
                &self.module,
                op,
                base.ty().with_pointee(ty),
                Value::as_constant,
            )
        {
            if !self.excuse(stage) {
                return self.fail(error.at(index.span()));
            }
            op = Op::Index { base: whole, index: self.module.constants.zero(index.ty()).into() };
        }
        self.access(op, base, ty, stage, span)
    }

    /// The index into a vector that `index` into its swizzle stands for.
    #[cold]
    fn unswizzle(&mut self, pattern: &[u8], index: Operand) -> Result<Operand> {
        let component = |&it: &u8| self.add_literal(Literal::u32(it.into()), index.span());
        let mut components: Vec<_> = pattern.iter().map(component).collect();
        let table = self.construct(
            TypeId::U32.with_size(pattern.len() as u32),
            &mut components,
            index.span(),
        )?;
        self.index(table, index, index.span())
    }

    #[cold]
    fn unknown_member(&mut self, whole: TypeId, name: Symbol, span: Span) -> Result<Operand> {
        const LISTED: usize = 12;
        if self.reporter.is_full() {
            return Err(Reported);
        }
        let text = self.text(name);
        let error = Diagnostic::error(
            Code::UnknownMember,
            format!("{} has no member `{text}`", self.spell(whole)),
        )
        .at(Span::new(span.end - text.len() as u32, span.end));
        let members =
            self.module.types.members(whole).iter().map(|member| &self.module.names[member.name]);
        let error = match members.len() {
            0 if whole.is_vector() => {
                let size = whole.rows() as usize;
                error.help(format!("a swizzle is one to four of the letters `{}`, or of `{}`", &"xyzw"[..size], &"rgba"[..size]))
            }
            0 if text == "length" => error.help("the length of a runtime-sized array is `arrayLength(&array)`"),
            0 if self.module.types.as_texture(whole).is_some() => {
                error.help("textures have no methods: write `textureSample(texture, sampler, coords)` and the like")
            }
            0 => error,
            1..=LISTED => error.suggest(text, members.clone()).valid_names("members", members),
            _ => error.suggest(text, members.take(MOST_CANDIDATES)),
        };
        self.fail(error)
    }
}

/// The components that `letters` pick from a vector of `size`.
#[inline(always)]
fn swizzle_pattern(letters: &[u8], size: u32) -> Option<[u8; 4]> {
    // Each letter's component, plus 4 for a colour; 8 for any other byte.
    static CODES: [u8; 256] = {
        let (mut codes, mut code) = ([8; 256], 0);
        while code < 8 {
            codes[b"xyzwrgba"[code] as usize] = code as u8;
            code += 1;
        }
        codes
    };
    let (mut pattern, set) = ([0; 4], CODES[usize::from(*letters.first()?)] & 4);
    for (index, &letter) in letters.iter().enumerate() {
        *pattern.get_mut(index)? =
            Some(CODES[usize::from(letter)] ^ set).filter(|&it| u32::from(it) < size)?;
    }
    Some(pattern)
}
