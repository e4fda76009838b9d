//! Conversions: the automatic ones from abstract types (WGSL §6.1.2), and those asked for.

use xlate_ir::{Count, Diagnostic, Holds, Op, ResultStruct, Scalar, Span, Type, TypeId};

use super::Resolver;
use super::operand::{Form, Operand, Stage};
use crate::Code;
use crate::report::Result;

impl Resolver<'_> {
    /// `operand` as `ty`, if that needs at most an automatic conversion.
    #[inline(always)]
    pub(super) fn coerce(&mut self, operand: Operand, ty: TypeId) -> Result<Operand> {
        if operand.ty() == ty { Ok(operand) } else { self.coerce_other(operand, ty) }
    }

    fn coerce_other(&mut self, operand: Operand, ty: TypeId) -> Result<Operand> {
        if self.converts(operand.ty(), ty) {
            self.change_type(operand, ty)
        } else {
            self.fail(self.mismatch(operand, ty))
        }
    }

    /// `operand` with `i32` and `f32` for its abstract numbers.
    #[inline(always)]
    pub(super) fn concretize(&mut self, operand: Operand) -> Result<Operand> {
        if operand.stage() != Stage::Const {
            return Ok(operand);
        }
        let ty = self.concrete_type(operand.ty());
        self.convert(operand, ty)
    }

    fn concrete_type(&mut self, ty: TypeId) -> TypeId {
        if let Some(scalar) = ty.scalar() {
            return ty.with_scalar(scalar.concrete());
        } else if !self.module.types.holds(ty).contains(Holds::ABSTRACT) {
            return ty;
        }
        match (self.module.types.get(ty), ResultStruct::of(&self.module.types, ty)) {
            (Type::Array(element, count), _) => {
                let element = self.concrete_type(element);
                self.module.types.intern(Type::Array(element, count))
            }
            (_, Some((family, first))) => {
                family.declare(&mut self.module, first.with_scalar(Scalar::F32))
            }
            _ => ty,
        }
    }

    /// Whether a value of type `from` converts to `to` without being asked.
    #[inline]
    pub(super) fn converts(&self, mut from: TypeId, mut to: TypeId) -> bool {
        let types = &self.module.types;
        while from != to {
            if let (Some(source), Some(target)) = (from.scalar(), to.scalar()) {
                return source.converts_to(target) && from.with_scalar(target) == to;
            }
            (from, to) = match (types.get(from), types.get(to)) {
                (Type::Array(source, count), Type::Array(target, other)) if count == other => {
                    (source, target)
                }
                _ => match (ResultStruct::of(types, from), ResultStruct::of(types, to)) {
                    (Some((family, source)), Some((other, target))) if family == other => {
                        (source, target)
                    }
                    _ => return false,
                },
            };
        }
        true
    }

    /// Whether a pointer to a buffer can be passed for a parameter that promises no more bytes.
    pub(super) fn buffer_converts(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        from.is_pointer()
            && from.with_pointee(to.pointee()) == to
            && match (types.get(from.pointee()), types.get(to.pointee())) {
                (Type::Buffer(Count::Fixed(size)), Type::Buffer(Count::Fixed(wanted))) => {
                    wanted < size
                }
                (Type::Buffer(_), Type::Buffer(wanted)) => wanted == Count::Runtime,
                _ => false,
            }
    }

    /// `operand` as `ty`, which has the same shape.
    #[inline(always)]
    pub(super) fn convert(&mut self, operand: Operand, ty: TypeId) -> Result<Operand> {
        if operand.ty() == ty { Ok(operand) } else { self.change_type(operand, ty) }
    }

    /// The expression at `span` that gives `operand` unchanged. An override's copy is not that override,
    /// so arrays of the two lengths are of different types.
    pub(super) fn copy(&mut self, operand: Operand, span: Span) -> Result<Operand> {
        let operand = operand.at(span);
        match operand.stage() {
            Stage::Override => self.change_type(operand, operand.ty()),
            _ => Ok(operand),
        }
    }

    #[inline(never)]
    fn change_type(&mut self, operand: Operand, ty: TypeId) -> Result<Operand> {
        match (operand.handle(Form::Literal), ty.scalar()) {
            (Some(id), Some(scalar)) => self.convert_literal(id, scalar, operand.span()),
            _ => self.convert_value(operand, ty),
        }
    }

    #[inline(never)]
    fn convert_value(&mut self, operand: Operand, ty: TypeId) -> Result<Operand> {
        let value = self.lower(operand);
        let converted = self.compute(Op::Convert { value }, ty, operand.stage(), operand.span())?;
        if !ty.is_vector()
            && let Some(name) = value.as_constant().and_then(|id| self.abstract_names.remove(&id))
            && let Some(id) = self.lower(converted).as_constant()
        {
            self.module.constant_names.push((id, name));
        }
        Ok(converted)
    }

    /// The type among those of `operands` that all the others convert to, if there is one.
    pub(super) fn widest_type(&self, first: TypeId, operands: &[Operand]) -> TypeId {
        operands.iter().fold(first, |widest, next| {
            if self.converts(widest, next.ty()) { next.ty() } else { widest }
        })
    }

    /// The concrete integer type that `operands` decide on together.
    pub(super) fn common_integer_type(&mut self, operands: &[Operand]) -> Result<TypeId> {
        match operands.iter().find(|operand| operand.ty() != TypeId::of(Scalar::AbstractInt)) {
            Some(&first) => self.integer(first).map(|first| first.ty()),
            None => Ok(TypeId::I32),
        }
    }

    /// `operand` as an `i32` or a `u32`.
    #[inline(always)]
    pub(super) fn integer(&mut self, operand: Operand) -> Result<Operand> {
        match operand.ty() {
            TypeId::I32 | TypeId::U32 => Ok(operand),
            ty if ty == TypeId::of(Scalar::AbstractInt) => self.change_type(operand, TypeId::I32),
            _ => self.not_an_integer(operand),
        }
    }

    /// The value of `what`, which must be a constant `i32` or `u32`.
    pub(super) fn constant_integer(&mut self, operand: Operand, what: &str) -> Result<i64> {
        // Most are small, and need no conversion.
        if let Some(literal) = self.literal(operand)
            && literal.scalar().is_integer()
            && i32::try_from(literal.as_int()).is_ok()
        {
            return Ok(literal.as_int());
        }
        let integer = self.integer(operand)?;
        match self.literal(integer) {
            Some(literal) => Ok(literal.as_int()),
            _ => self.fail(self.too_late(operand, Stage::Const, what)),
        }
    }

    #[cold]
    fn not_an_integer(&mut self, found: Operand) -> Result<Operand> {
        let message = format!("expected `i32` or `u32`, found {}", self.spell(found.ty()));
        self.error(Code::TypeMismatch, found.span(), message)
    }

    /// The error for `found` where a `wanted` is needed.
    #[cold]
    pub(super) fn mismatch(&self, found: Operand, wanted: TypeId) -> Diagnostic {
        let message = format!("expected {}, found {}", self.spell(wanted), self.spell(found.ty()));
        let error = Diagnostic::error(Code::TypeMismatch, message).at(found.span());
        let (ty, spelt) = (found.ty(), self.module.spell(wanted));
        match wanted.scalar() {
            _ if wanted.is_pointer() && wanted.pointee() == ty => {
                error.help("take a variable's address with `&`")
            }
            _ if ty.is_pointer() && ty.pointee() == wanted => {
                error.help("read through the pointer with `*`")
            }
            Some(Scalar::Bool) if wanted.is_scalar() && ty.is_scalar() => {
                error.help("compare it: `value != 0`")
            }
            Some(Scalar::Bool) if wanted.is_scalar() && ty.scalar() == Some(Scalar::Bool) => {
                error.help("reduce the vector with `all` or `any`")
            }
            Some(scalar) if ty.is_numeric() && ty.with_scalar(scalar) == wanted => {
                error.help(format!("WGSL converts only when asked: `{spelt}(value)`"))
            }
            Some(_) if wanted.is_vector() && ty.is_scalar() => {
                error.help(format!("repeat it with `{spelt}(value)`"))
            }
            Some(_)
                if ty.is_vector() && wanted.is_scalar_or_vector() && wanted.rows() < ty.rows() =>
            {
                error.help(format!(
                    "pick components, as with `.{}`",
                    &"xyz"[..wanted.rows() as usize]
                ))
            }
            Some(_) if ty.is_vector() && wanted.is_vector() => {
                error.help(format!("give the other components: `{spelt}(value, ...)`"))
            }
            _ => error,
        }
    }
}
