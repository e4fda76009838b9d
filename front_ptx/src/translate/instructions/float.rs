//! Floating-point arithmetic: the target's own where it is exact enough, and else in integers.

use xlate_ir::{Intrinsic, Literal, Scalar, TypeId};

use super::Body;
use crate::ast::Opcode;
use crate::build::Val;
use crate::softfloat::{self, Format, Rounding};
use crate::translate::types::Ty;
use crate::{Options, Result, Target};

/// How one instruction computes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Math {
    pub format: Format,
    pub rounding: Rounding,
    fused_fma: bool,
    /// Whether the target's division and square root will do.
    native_division: bool,
    /// Only OpenCL has a square root of `f64`, which is also where it is exact.
    native_wide_root: bool,
    /// Whether the target's floats would lose this format's subnormals, which must be kept.
    pub loses_subnormals: bool,
}

impl Math {
    pub fn new(format: Format, rounding: Rounding, target: &Target, options: &Options) -> Self {
        let exact = if format == Format::F64 { target.exact_f64 } else { target.exact_f32 };
        let fused_fma = target.fused_fma || options.fused_fma || options.fast_math;
        Self {
            format,
            rounding,
            fused_fma,
            native_division: exact || options.fast_math,
            native_wide_root: target.exact_f64,
            // Every `f16`, and every product of two, is a normal `f32`.
            loses_subnormals: options.emulate_subnormals && format != Format::F16,
        }
    }

    /// `operation` on the target's floats, if that is allowed and rounds the right way. A 16-bit format is
    /// computed in `f32`, which has enough bits that rounding twice changes nothing.
    fn native<'a, const N: usize>(
        self,
        allowed: bool,
        values: [Val<'a>; N],
        operation: impl FnOnce([Val<'a>; N]) -> Val<'a>,
    ) -> Option<Val<'a>> {
        (allowed && self.rounding == Rounding::Nearest && !self.loses_subnormals).then(|| {
            self.narrowed(operation(values.map(|bits| to_native(self.format, bits))).unsigned())
        })
    }

    /// The bits of one of the target's floats, in this format.
    fn narrowed(self, bits: Val<'_>) -> Val<'_> {
        match self.format.native() {
            Some(_) => bits,
            None => softfloat::narrow(Format::F32, self.format, self.rounding, bits),
        }
    }

    /// The target's own `function` of a format of at most 32 bits, kept clear of its weak spots.
    fn approximate(self, function: Intrinsic, bits: Val<'_>) -> Val<'_> {
        let (x, single) = (to_native(self.format, bits), Self { format: Format::F32, ..self });
        // Some devices divide one infinity by another for a large argument. Past 16 the result is ±1.
        let bounded = || x.unless(x.above(16), 16).unless(x.below(-16), -16);
        let result = if function == Intrinsic::Tanh { bounded() } else { x }.apply(function);
        if !self.loses_subnormals {
            return self.narrowed(result.unsigned());
        }
        let (bits, result) = (x.unsigned(), result.unsigned());
        let is_tiny = !bits.has(Format::F32.infinity());
        // As an integer, a subnormal is 2^149 times as large.
        let raised = || {
            (Format::F32.magnitude(bits).convert(TypeId::F32).unsigned()
                | bits & Format::F32.sign_bit())
            .cast(Scalar::F32)
        };
        self.narrowed(match function {
            Intrinsic::Log2 => result.unless(is_tiny, (raised().apply(function) - 149).unsigned()),
            Intrinsic::InverseSqrt => {
                let scale = x.b.literal(Literal::float(Scalar::F32, 2f64.powf(74.5)));
                result.unless(is_tiny, (raised().apply(function) * scale).unsigned())
            }
            Intrinsic::Exp2 => {
                let root = (x / 2).apply(function).unsigned();
                result.unless(x.below(-126), single.multiply(root, root))
            }
            Intrinsic::Tanh => result.unless(is_tiny, bits),
            _ => result,
        })
    }

    pub fn add<'a>(self, a: Val<'a>, b: Val<'a>) -> Val<'a> {
        self.native(true, [a, b], |[a, b]| a + b)
            .unwrap_or_else(|| self.exact_fma([a, a.like(self.format.one()), b]))
    }

    fn subtract<'a>(self, a: Val<'a>, b: Val<'a>) -> Val<'a> {
        self.native(true, [a, b], |[a, b]| a - b)
            .unwrap_or_else(|| self.add(a, b ^ self.format.sign_bit()))
    }

    fn multiply<'a>(self, a: Val<'a>, b: Val<'a>) -> Val<'a> {
        // The zero that changes no sum.
        let zero = if self.rounding == Rounding::Down { 0 } else { self.format.sign_bit() };
        self.native(true, [a, b], |[a, b]| a * b)
            .unwrap_or_else(|| self.exact_fma([a, b, a.like(zero)]))
    }

    pub fn fma<'a>(self, values: [Val<'a>; 3]) -> Val<'a> {
        let allowed = self.fused_fma && self.format.native().is_some();
        self.native(allowed, values, |values| values[0].b.intrinsic(Intrinsic::Fma, &values))
            .unwrap_or_else(|| self.exact_fma(values))
    }

    fn exact_fma<'a>(self, values: [Val<'a>; 3]) -> Val<'a> {
        softfloat::fma(self.format, self.rounding, values)
    }

    fn divide<'a>(self, a: Val<'a>, b: Val<'a>) -> Val<'a> {
        self.native(self.native_division, [a, b], |[a, b]| a / b)
            .unwrap_or_else(|| softfloat::divide(self.format, self.rounding, a, b))
    }

    fn square_root(self, a: Val<'_>) -> Val<'_> {
        let allowed =
            if self.format == Format::F64 { self.native_wide_root } else { self.native_division };
        self.native(allowed, [a], |[a]| a.apply(Intrinsic::Sqrt))
            .unwrap_or_else(|| softfloat::square_root(self.format, self.rounding, a))
    }
}

/// The target's float of the same value: `f64` for `f64`, and else `f32`.
pub(super) fn to_native(format: Format, bits: Val<'_>) -> Val<'_> {
    format.native().map_or_else(
        || softfloat::widen(format, bits).cast(Scalar::F32),
        |scalar| bits.cast(scalar),
    )
}

/// What `.ftz`, `.sat` and `.relu` do around an operation.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    format: Format,
    flushes: bool,
    saturates: bool,
    rectifies: bool,
}

impl Edges {
    pub fn source(self, bits: Val<'_>) -> Val<'_> {
        if self.flushes { self.format.flush(bits) } else { bits }
    }

    fn result(self, bits: Val<'_>) -> Val<'_> {
        let bits = self.source(bits);
        let bits = if self.saturates { self.format.saturate(bits) } else { bits };
        if self.rectifies { self.format.relu(bits) } else { bits }
    }
}

impl<'a> Body<'a, '_> {
    /// Takes a type that arithmetic is done in, and the modifiers of its edges.
    pub(super) fn float_ty(&mut self) -> Result<(Ty, Edges)> {
        let ty = self.ty()?;
        self.edges(ty).map(|edges| (ty, edges))
    }

    pub(super) fn edges(&mut self, ty: Ty) -> Result<Edges> {
        let format = self.format(ty)?;
        if ![Format::F16, Format::BF16, Format::F32, Format::F64].contains(&format) {
            return Err(self.malformed("this instruction does not take that type"));
        }
        // Without a promise about subnormals, fast math has no use for flushing them.
        let flushes = self.modifiers.take("ftz") && !self.kernel.options.fast_math;
        Ok(Edges {
            format,
            flushes,
            saturates: self.modifiers.take("sat"),
            rectifies: self.modifiers.take("relu"),
        })
    }

    fn map_floats<const N: usize>(
        &mut self,
        (ty, edges): (Ty, Edges),
        operation: impl Fn([Val<'a>; N]) -> Val<'a>,
    ) -> Result<()> {
        self.map_lanes(ty, |values| edges.result(operation(values.map(|bits| edges.source(bits)))))
    }

    pub(super) fn math(&self, format: Format, rounding: Rounding) -> Math {
        Math::new(format, rounding, self.kernel.target, self.kernel.options)
    }

    pub(super) fn float_arithmetic(&mut self, opcode: Opcode) -> Result<()> {
        let (typed, rounding) = (self.float_ty()?, self.modifiers.rounding());
        let mut math = self.math(typed.1.format, rounding.unwrap_or(Rounding::Nearest));
        math.native_division |=
            self.modifiers.take_one_of(&["approx", "full"]).is_some() && math.format == Format::F32;
        if let Some(narrow) = self.modifiers.take_with(Ty::parse) {
            return self.mixed_arithmetic(opcode, typed, narrow, math);
        }
        match opcode {
            Opcode::Add => self.map_floats(typed, |[a, b]| math.add(a, b)),
            Opcode::Sub => self.map_floats(typed, |[a, b]| math.subtract(a, b)),
            Opcode::Mul => self.map_floats(typed, |[a, b]| math.multiply(a, b)),
            Opcode::Div => self.map_floats(typed, |[a, b]| math.divide(a, b)),
            Opcode::Rcp => self.map_floats(typed, |[a]| math.divide(a.like(math.format.one()), a)),
            Opcode::Sqrt => self.map_floats(typed, |[a]| math.square_root(a)),
            _ => self.map_floats(typed, |values| math.fma(values)),
        }
    }

    /// A sum or an `fma` of `f32` whose operands are `narrow`, but for the last.
    fn mixed_arithmetic(
        &mut self,
        opcode: Opcode,
        (ty, edges): (Ty, Edges),
        narrow: Ty,
        math: Math,
    ) -> Result<()> {
        let format = narrow.format().filter(|_| ty == Ty::F32 && narrow.width() == 16);
        let format = format.ok_or_else(|| self.malformed("these types do not go together"))?;
        let a = softfloat::widen(format, self.read(1, narrow)?);
        let result = match opcode {
            Opcode::Add => math.add(a, self.read(2, ty)?),
            Opcode::Sub => math.subtract(a, self.read(2, ty)?),
            Opcode::Fma => {
                math.fma([a, softfloat::widen(format, self.read(2, narrow)?), self.read(3, ty)?])
            }
            _ => return Err(self.malformed("this instruction takes one type")),
        };
        self.write(edges.result(result), ty)
    }

    pub(super) fn approximation(&mut self, intrinsic: Intrinsic) -> Result<()> {
        let typed = self.float_ty()?;
        let math = self.math(typed.1.format, Rounding::Nearest);
        self.modifiers.ignore(&["approx"]);
        match (math.format, intrinsic) {
            (Format::F64, Intrinsic::InverseSqrt) => self.map_floats(typed, |[a]| {
                math.divide(a.like(math.format.one()), math.square_root(a))
            }),
            (Format::F64, _) => Err(self.malformed("this instruction does not take `.f64`")),
            _ => self.map_floats(typed, |[a]| math.approximate(intrinsic, a)),
        }
    }

    pub(super) fn float_extreme(&mut self, greater: bool) -> Result<()> {
        let typed = self.float_ty()?;
        let (format, nan_wins) = (typed.1.format, self.modifiers.take("NaN"));
        let (xors_sign, absolute) = (self.modifiers.take("xorsign"), self.modifiers.take("abs"));
        let fast = self.kernel.options.fast_math && !nan_wins && format == Format::F32;
        let native = if greater { Intrinsic::Max } else { Intrinsic::Min };
        let extreme = move |a: Val<'a>, b: Val<'a>| {
            let [x, y] = [a, b].map(|bits| if absolute { format.magnitude(bits) } else { bits });
            let chosen = match fast {
                true => a.b.intrinsic(native, &[x, y].map(|it| to_native(format, it))).unsigned(),
                false => softfloat::extreme(format, greater, nan_wins, x, y),
            };
            if xors_sign {
                format.is_nan(chosen).pick(chosen, chosen | (a ^ b) & format.sign_bit())
            } else {
                chosen
            }
        };
        match self.operands.len() {
            4 => self.map_floats(typed, |[a, b, c]| extreme(extreme(a, b), c)),
            _ => self.map_floats(typed, |[a, b]| extreme(a, b)),
        }
    }

    pub(super) fn float_sign(&mut self, opcode: Opcode) -> Result<()> {
        let typed = self.float_ty()?;
        let format = typed.1.format;
        match opcode {
            Opcode::Abs => self.map_floats(typed, |[a]| format.magnitude(a)),
            Opcode::Neg => self.map_floats(typed, |[a]| a ^ format.sign_bit()),
            _ => self.map_floats(typed, |[sign, a]| sign & format.sign_bit() | format.magnitude(a)),
        }
    }
}
