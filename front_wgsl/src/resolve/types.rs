//! Type generators, and the rules on what a type may be made of.

use xlate_ir::{
    Access, AddressSpace, Count, Diagnostic, Dimension, Holds, Scalar, Span, TexelFormat, Texture,
    TextureKind, Type, TypeId,
};

use super::Resolver;
use super::directive::Extension;
use super::operand::{Form, Operand, Stage};
use crate::predeclared::{self, Enumerant, Generator};
use crate::report::{Result, counted, over_limit};
use crate::syntax::ast::{Expr, Name};
use crate::{Code, habits, limits};

impl Resolver<'_> {
    /// The type that `expr` spells.
    pub(super) fn ty(&mut self, expr: Expr) -> Result<TypeId> {
        let operand = self.value(expr)?;
        self.as_type(operand)
    }

    /// The type that `expr` spells, unless it is left out.
    #[inline]
    pub(super) fn optional_type(&mut self, expr: Expr) -> Result<Option<TypeId>> {
        if expr.is_empty() { Ok(None) } else { self.ty(expr).map(Some) }
    }

    #[inline]
    pub(super) fn as_type(&mut self, operand: Operand) -> Result<TypeId> {
        if operand.is(Form::Type) { Ok(operand.ty()) } else { self.wrong_kind(operand, "a type") }
    }

    /// The type that `generator` makes of `arguments`, other than a [`shape`](Self::shape).
    #[inline]
    pub(super) fn generate(
        &mut self,
        generator: Generator,
        name: Name,
        arguments: &[Operand],
    ) -> Result<TypeId> {
        let ty = match (generator, arguments) {
            (Generator::Array, &[element, ref count @ ..]) if count.len() <= 1 => {
                let ty = self.as_type(element)?;
                self.check_part_type(ty, "an array element", element.span())?;
                let count = self.count(count.first(), "an element count")?;
                return self.array_type(ty, count, name.span);
            }
            (Generator::BindingArray, &[element, ref count @ ..]) if count.len() <= 1 => {
                self.binding_array(name, element, count.first())?
            }
            (Generator::Atomic, &[value]) => return self.atomic_type(value),
            (Generator::Buffer, [] | [_]) => Type::Buffer(self.buffer_size(arguments.first())?),
            (Generator::Pointer, &[space, pointee, ref access @ ..]) if access.len() <= 1 => {
                let ((space, access), ty) =
                    (self.memory(space, access.first())?, self.as_type(pointee)?);
                self.check_pointee(ty, space, access, pointee.span())?;
                Type::Pointer(ty, space, access)
            }
            (Generator::SampledTexture(dimension), &[channel]) => Type::Texture(Texture {
                dimension,
                kind: TextureKind::Sampled(self.channel_type(channel)?),
            }),
            (Generator::MultisampledTexture, &[channel]) => {
                let kind = TextureKind::Multisampled(self.channel_type(channel)?);
                Type::Texture(Texture { dimension: Dimension::D2, kind })
            }
            (Generator::StorageTexture(dimension), &[format, access]) => {
                let kind =
                    TextureKind::Storage(self.texel_format(format)?, self.access_mode(access)?);
                Type::Texture(Texture { dimension, kind })
            }
            _ => return self.wrong_template(generator, name, arguments.len()),
        };
        Ok(self.module.types.intern(ty))
    }

    #[cold]
    fn wrong_template(&mut self, generator: Generator, name: Name, count: usize) -> Result<TypeId> {
        let text = self.text(name.symbol);
        let form = match generator {
            Generator::Array => "<T, N>` or `array<T>",
            Generator::BindingArray => "<T, N>` or `binding_array<T>",
            Generator::Buffer => "<N>` or `buffer",
            Generator::Pointer => "<space, T>` or `ptr<storage, T, access>",
            Generator::StorageTexture(_) => "<format, access>",
            _ => "<T>",
        };
        let message = match count {
            0 => format!("`{text}` needs template arguments to be a type"),
            _ => format!("`{text}` does not take {}", counted(count, "template argument")),
        };
        let short = habits::type_name(text)
            .map(|short| format!(", or for example `{short}`"))
            .unwrap_or_default();
        self.fail(
            Diagnostic::error(Code::TemplateArguments, message)
                .at(name.span)
                .help(format!("write `{text}{form}`{short}")),
        )
    }

    /// The vector or the matrix of `operand`.
    #[inline]
    pub(super) fn shape(&mut self, columns: u8, rows: u8, operand: Operand) -> Result<TypeId> {
        let (ty, of_matrix) = (self.as_type(operand)?, columns > 1);
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() && (!of_matrix || scalar.is_float()) => {
                Ok(TypeId::matrix(scalar, columns.into(), rows.into()))
            }
            _ if of_matrix => self.invalid_type(
                ty,
                operand.span(),
                "the component of a matrix",
                "use `f32` or `f16`",
            ),
            _ => self.invalid_type(
                ty,
                operand.span(),
                "the component of a vector",
                "use a scalar type",
            ),
        }
    }

    fn channel_type(&mut self, operand: Operand) -> Result<Scalar> {
        match self.as_type(operand)? {
            TypeId::F32 => Ok(Scalar::F32),
            TypeId::I32 => Ok(Scalar::I32),
            TypeId::U32 => Ok(Scalar::U32),
            ty => self.invalid_type(
                ty,
                operand.span(),
                "the channel of a texture",
                "use `f32`, `i32` or `u32`",
            ),
        }
    }

    fn atomic_type(&mut self, operand: Operand) -> Result<TypeId> {
        let value = self.as_type(operand)?;
        let ty = self.module.types.intern(Type::Atomic(value));
        if value == TypeId::vector(Scalar::U32, 2) {
            self.require(Extension::AtomicVec2uMinMax, "atomic<vec2u>", operand.span())?;
            self.wide_atomics.insert(ty);
        } else if !matches!(value, TypeId::I32 | TypeId::U32) {
            return self.invalid_type(value, operand.span(), "atomic", "use `i32` or `u32`");
        }
        Ok(ty)
    }

    pub(super) fn array_type(
        &mut self,
        element: TypeId,
        count: Count,
        span: Span,
    ) -> Result<TypeId> {
        let ty = self.module.types.intern(Type::Array(element, count));
        self.composite_type(ty, [element], span).map(|()| ty)
    }

    /// Checks the limits on an array or a structure made of `parts`.
    pub(super) fn composite_type(
        &mut self,
        ty: TypeId,
        parts: impl IntoIterator<Item = TypeId>,
        span: Span,
    ) -> Result<()> {
        if self.module.types.depth(ty) as usize > limits::TYPE_DEPTH {
            return self.fail(over_limit(span, "the nesting of this type", limits::TYPE_DEPTH));
        } else if self.module.types.layout(ty).size as usize > limits::TYPE_BYTES {
            return self.fail(over_limit(
                span,
                "the size of this type in bytes",
                limits::TYPE_BYTES,
            ));
        }
        if !self.wide_atomics.is_empty()
            && parts.into_iter().any(|part| self.wide_atomics.contains(&part))
        {
            self.wide_atomics.insert(ty);
        }
        Ok(())
    }

    /// Checks that `ty` is a plain type whose size is known now.
    pub(super) fn check_part_type(&mut self, ty: TypeId, role: &str, span: Span) -> Result<()> {
        match self
            .fault(ty, Holds::OPAQUE | Holds::BUFFER | Holds::RUNTIME_COUNT | Holds::OVERRIDE_COUNT)
        {
            Some(reason) => self.invalid_type(ty, span, role, reason),
            None => Ok(()),
        }
    }

    /// Checks that values of `ty` can be made, for use as `role`.
    #[inline]
    pub(super) fn check_constructible(&mut self, ty: TypeId, role: &str, span: Span) -> Result<()> {
        if ty.is_numeric() {
            return Ok(());
        }
        match self.fault(ty, Holds::NOT_CONSTRUCTIBLE) {
            Some(reason) => self.invalid_type(ty, span, role, reason),
            None => Ok(()),
        }
    }

    /// Checks that a parameter can have `ty`: constructible, a pointer, a texture or a sampler.
    #[inline]
    pub(super) fn check_passable(&mut self, ty: TypeId, role: &str, span: Span) -> Result<()> {
        let types = &self.module.types;
        if ty.is_numeric()
            || types.holds(ty).contains(Holds::OPAQUE) && types.binding_count(ty).is_none()
        {
            return Ok(());
        } else if types.binding_count(ty).is_some() {
            return self.invalid_type(ty, span, role, "pass an element, or an index");
        }
        self.check_constructible(ty, role, span)
    }

    /// Why `ty` will not do, if it is or holds anything `forbidden`.
    pub(super) fn fault(&self, ty: TypeId, forbidden: Holds) -> Option<&'static str> {
        const REASONS: [(Holds, &str); 7] = [
            (Holds::OPAQUE, "a pointer, a texture or a sampler has no layout in memory"),
            (Holds::BUFFER, "a `buffer` is a whole variable, and is reached only through views"),
            (Holds::RUNTIME_COUNT, "a runtime size is only for the end of a `storage` variable"),
            (
                Holds::OVERRIDE_COUNT,
                "a size set by an override is only for a whole `workgroup` variable",
            ),
            (
                Holds::ATOMIC,
                "an atomic lives in `workgroup` or `read_write` `storage` memory, and only atomic functions reach it",
            ),
            (Holds::BOOL, "`bool` has no layout that the host can share; use `u32`"),
            (Holds::ARRAY, "immediate data cannot hold an array"),
        ];
        let found = self.module.types.holds(ty) & forbidden;
        REASONS
            .iter()
            .take_while(|_| !found.is_empty())
            .find(|reason| found.contains(reason.0))
            .map(|reason| reason.1)
    }

    #[cold]
    pub(super) fn invalid_type<T>(
        &mut self,
        ty: TypeId,
        span: Span,
        role: &str,
        help: &str,
    ) -> Result<T> {
        self.fail(
            Diagnostic::error(Code::InvalidType, format!("{} cannot be {role}", self.spell(ty)))
                .at(span)
                .help(help),
        )
    }

    /// The length of an array or a buffer.
    pub(super) fn count(&mut self, operand: Option<&Operand>, what: &str) -> Result<Count> {
        let Some(&operand) = operand else { return Ok(Count::Runtime) };
        if !operand.is_value() {
            return self.wrong_kind(operand, what);
        }
        let operand = self.integer(operand)?;
        self.check_stage(operand, Stage::Override, what)?;
        if let Some(expr) = self.lower(operand).as_override() {
            return Ok(Count::Override(expr));
        }
        match self.constant_integer(operand, what)? {
            count @ 1.. => Ok(Count::Fixed(count as u32)),
            count => self.error(
                Code::InvalidCount,
                operand.span(),
                format!("{what} must be at least 1, not {count}"),
            ),
        }
    }

    fn buffer_size(&mut self, operand: Option<&Operand>) -> Result<Count> {
        let unit = self.module.buffer_granule();
        match (self.count(operand, "the size of a buffer")?, operand) {
            (Count::Fixed(size), Some(operand)) if size % unit != 0 => self.error(
                Code::InvalidCount,
                operand.span(),
                format!("the size of a buffer must be a multiple of {unit}"),
            ),
            (Count::Fixed(size), Some(operand)) if size as usize > limits::TYPE_BYTES => self.fail(
                over_limit(operand.span(), "the size of this type in bytes", limits::TYPE_BYTES),
            ),
            (count, _) => Ok(count),
        }
    }

    /// The address space and the access mode of a variable or a pointer.
    pub(super) fn memory(
        &mut self,
        space: Operand,
        access: Option<&Operand>,
    ) -> Result<(AddressSpace, Access)> {
        let Some(Enumerant::Space(space)) = self.enumerant(space) else {
            return self.wrong_enumerant(
                space,
                "an address space",
                predeclared::SPACES.iter().map(|it| it.name()),
            );
        };
        let Some(&access) = access else { return Ok((space, space.default_access())) };
        let message = match self.access_mode(access)? {
            _ if space != AddressSpace::Storage => "only `storage` takes an access mode",
            Access::Write => "`storage` is either `read` or `read_write`",
            mode => return Ok((space, mode)),
        };
        self.error(Code::InvalidAddressSpace, access.span(), message)
    }

    fn access_mode(&mut self, operand: Operand) -> Result<Access> {
        match self.enumerant(operand) {
            Some(Enumerant::Access(access)) => Ok(access),
            _ => self.wrong_enumerant(
                operand,
                "an access mode",
                Access::ALL.iter().map(|it| it.name()),
            ),
        }
    }

    fn texel_format(&mut self, operand: Operand) -> Result<TexelFormat> {
        match self.enumerant(operand) {
            Some(Enumerant::Format(format)) => Ok(format),
            _ => self.wrong_enumerant(
                operand,
                "a texel format",
                TexelFormat::ALL.iter().map(|it| it.name()),
            ),
        }
    }

    #[cold]
    fn wrong_enumerant<T>(
        &mut self,
        found: Operand,
        wanted: &str,
        names: impl Iterator<Item = &'static str>,
    ) -> Result<T> {
        self.fail(self.kind_error(found, wanted).valid_names("choices", names))
    }
}
