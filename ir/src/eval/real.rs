//! Float arithmetic in the precision of a shader's type.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use crate::{Literal, Scalar};

/// A float of some type, rounded to nearest even after every step.
///
/// A step that overflows or has no value gives NaN, which later steps keep. So a formula is written as the
/// specification writes it, and checked once at the end.
#[derive(Clone, Copy)]
pub(super) struct Real {
    pub value: f64,
    scalar: Scalar,
}

impl Real {
    /// `exact`, rounded to `scalar`.
    #[inline]
    pub fn new(scalar: Scalar, exact: f64) -> Self {
        let rounded = match scalar {
            Scalar::F32 => f64::from(exact as f32),
            Scalar::F16 => round_to_f16(exact),
            _ => exact,
        };
        let value = if rounded.abs() <= Self::largest(scalar) { rounded } else { f64::NAN };
        Self { value, scalar }
    }

    /// The largest finite value of `scalar`.
    #[inline]
    pub fn largest(scalar: Scalar) -> f64 {
        match scalar {
            Scalar::F32 => f32::MAX.into(),
            Scalar::F16 => 65504.0,
            _ => f64::MAX,
        }
    }

    /// `exact`, rounded to the type of `self`.
    #[inline]
    pub fn with(self, exact: f64) -> Self {
        Self::new(self.scalar, exact)
    }

    /// `function`, computed in `f64` and rounded once.
    #[inline]
    pub fn map(self, function: impl FnOnce(f64) -> f64) -> Self {
        self.with(function(self.value))
    }

    /// The value, unless a step failed.
    #[inline]
    pub fn finite(self) -> Option<Literal> {
        self.value.is_finite().then(|| Literal::float(self.scalar, self.value))
    }
}

/// `exact`, rounded once to the precision of an `f16`. The result may lie past that type's range.
///
/// The `half` crate rounds twice on some processors, so it is given only what this has rounded.
pub fn round_to_f16(exact: f64) -> f64 {
    let exponent = libm::ilogb(exact).clamp(-14, 16);
    let spacing = libm::scalbn(1.0, exponent - 10);
    (exact / spacing).round_ties_even() * spacing
}

impl From<Literal> for Real {
    #[inline]
    fn from(float: Literal) -> Self {
        Self { value: float.as_float(), scalar: float.scalar() }
    }
}

// An `f64` has over twice the bits of an `f32`, so rounding its result again is still correct rounding.
macro_rules! operators {
    ($($name:ident $method:ident,)*) => {$(
        impl $name for Real {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.with(self.value.$method(other.value))
            }
        }
    )*};
}

operators! { Add add, Sub sub, Mul mul, Div div, }

impl Rem for Real {
    type Output = Self;

    /// WGSL's formula, which is not the exact remainder.
    fn rem(self, divisor: Self) -> Self {
        self - divisor * (self / divisor).map(libm::trunc)
    }
}

impl Neg for Real {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

impl Sum for Real {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Add::add).expect("a vector has components")
    }
}
