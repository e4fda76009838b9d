//! Value constructors (WGSL §17.1).

use smallvec::SmallVec;
use xlate_ir::{ConstId, Count, Diagnostic, Op, Scalar, Span, TypeId};

use super::Resolver;
use super::operand::{Operand, Stage};
use crate::Code;
use crate::report::{Result, counted};

impl Resolver<'_> {
    /// `ty(arguments)`.
    pub(super) fn construct(
        &mut self,
        ty: TypeId,
        arguments: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        self.check_constructible(ty, "constructed", span)?;
        match (ty.scalar(), &*arguments) {
            (_, []) => Ok(self.zero(ty, span)),
            (Some(_), &[only]) if only.ty() == ty => self.copy(only, span),
            (Some(scalar), &[only])
                if only.ty().is_numeric() && only.ty().with_scalar(scalar) == ty =>
            {
                self.convert(only.at(span), ty)
            }
            (Some(_), &[only]) if ty.is_vector() && only.ty().is_scalar() => {
                let value = self.coerce(only, ty.component()).map(|only| self.lower(only))?;
                self.compute(Op::Splat { value }, ty, only.stage(), span)
            }
            (Some(scalar), _) => self.numeric_from_parts(ty, scalar, arguments, span),
            (None, _) => self.aggregate_from_parts(ty, arguments, span),
        }
    }

    /// `vecN(arguments)` or `matCxR(arguments)`, whose scalar type comes from the arguments.
    #[inline(never)]
    pub(super) fn infer_numeric(
        &mut self,
        columns: u32,
        rows: u32,
        arguments: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        let least = if columns > 1 { Scalar::AbstractFloat } else { Scalar::AbstractInt };
        let scalars = arguments.iter().filter_map(|argument| argument.ty().scalar());
        let scalar =
            scalars.reduce(|widest, next| widest.common(next).unwrap_or(widest)).unwrap_or(least);
        if columns == 1 {
            return self.construct(TypeId::vector(scalar, rows), arguments, span);
        } else if arguments.is_empty() {
            let error =
                Diagnostic::error(Code::TemplateArguments, "a zero matrix needs a component type");
            return self.fail(error.at(span).help(format!("write `mat{columns}x{rows}f()`")));
        }
        self.construct(
            TypeId::matrix(scalar.common(least).unwrap_or(Scalar::F32), columns, rows),
            arguments,
            span,
        )
    }

    /// `array(arguments)`, whose type comes from the arguments.
    #[inline(never)]
    pub(super) fn infer_array(&mut self, arguments: &mut [Operand], span: Span) -> Result<Operand> {
        let Some(first) = arguments.first() else {
            let error = Diagnostic::error(
                Code::TemplateArguments,
                "a zero array needs an element type and a count",
            );
            return self.fail(error.at(span).help("write `array<T, N>()`"));
        };
        let element = self.widest_type(first.ty(), arguments);
        self.check_part_type(element, "an array element", first.span())?;
        let ty = self.array_type(element, Count::Fixed(arguments.len() as u32), span)?;
        self.aggregate_from_parts(ty, arguments, span)
    }

    /// A vector from scalars and vectors, or a matrix from scalars or from columns.
    fn numeric_from_parts(
        &mut self,
        ty: TypeId,
        scalar: Scalar,
        parts: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        let fits = if ty.is_matrix() {
            let rows = if parts.len() as u32 == ty.columns() { ty.rows() } else { 1 };
            parts.iter().all(|part| part.ty().is_scalar_or_vector() && part.ty().rows() == rows)
        } else {
            parts.iter().all(|part| part.ty().is_scalar_or_vector())
        };
        if !fits
            || parts.iter().map(|part| part.ty().rows()).sum::<u32>() != ty.columns() * ty.rows()
        {
            return self.no_constructor(ty, parts, span);
        }
        for part in &mut *parts {
            *part = self.coerce(*part, part.ty().with_scalar(scalar))?;
        }
        self.assemble(ty, parts, span)
    }

    /// An array or a structure.
    fn aggregate_from_parts(
        &mut self,
        ty: TypeId,
        parts: &mut [Operand],
        span: Span,
    ) -> Result<Operand> {
        let count = self.module.types.part_count(ty).unwrap_or(0) as usize;
        if parts.len() != count {
            let message = format!(
                "{} is made of {}, not {}",
                self.spell(ty),
                counted(count, "value"),
                parts.len()
            );
            let declared =
                self.module.types.as_struct(ty).map_or(Span::NONE, |declared| declared.span);
            return self.fail(
                Diagnostic::error(Code::ArgumentCount, message)
                    .at(span)
                    .note(declared, "declared here"),
            );
        }
        for (index, part) in (0..).zip(&mut *parts) {
            *part = self.coerce(*part, self.module.types.part(ty, index).unwrap_or(ty))?;
        }
        self.assemble(ty, parts, span)
    }

    #[inline]
    fn assemble(&mut self, ty: TypeId, parts: &[Operand], span: Span) -> Result<Operand> {
        let stage = Stage::of(parts);
        if stage != Stage::Const {
            let parts = self.pool(parts);
            return self.compute(Op::Construct { parts }, ty, stage, span);
        }
        let parts: SmallVec<[ConstId; 16]> =
            parts.iter().filter_map(|&part| self.lower(part).as_constant()).collect();
        let result = self.evaluator().construct(ty, &parts);
        self.folded(result, ty, span)
    }

    #[cold]
    fn no_constructor(&mut self, ty: TypeId, parts: &[Operand], span: Span) -> Result<Operand> {
        const LISTED: usize = 16;
        let given: Vec<_> = parts
            .iter()
            .take(LISTED)
            .map(|part| self.module.spell(part.ty()).to_string())
            .collect();
        let more = if parts.len() > LISTED { ", ..." } else { "" };
        let (columns, rows) = (ty.columns(), ty.rows());
        let help = match (columns, rows, parts) {
            (1, 1, _) => "it takes one scalar".into(),
            (1, _, [only]) if only.ty().is_vector() && only.ty().rows() > rows => {
                format!("drop components with `.{}`", &"xyz"[..rows as usize])
            }
            (2.., _, [only]) if only.ty().is_scalar() => {
                "one scalar does not make a diagonal matrix in WGSL: give every column".into()
            }
            (2.., _, [only]) if only.ty().is_matrix() => {
                let part = &"xyzw"[..rows as usize];
                format!("a matrix does not change shape: give each column, as in `m[0].{part}`")
            }
            (1, ..) => {
                format!("it takes one scalar, or scalars and vectors with {rows} components in all")
            }
            _ => format!(
                "it takes {} scalars, {columns} columns of {rows} components, or a matrix of its shape",
                columns * rows
            ),
        };
        let message =
            format!("cannot construct {} from `({}{more})`", self.spell(ty), given.join(", "));
        self.fail(Diagnostic::error(Code::NoConstructor, message).at(span).help(help))
    }
}
