//! Numeric literals (WGSL §3.5.2).

use xlate_ir::{Diagnostic, Literal, Scalar, Span, eval};

use crate::Code;

/// What is wrong with a literal.
pub(super) enum Fault {
    Malformed,
    LeadingZero,
    OutOfRange(Scalar),
    Inexact(Scalar),
}

impl Fault {
    #[cold]
    pub fn diagnostic(self, span: Span) -> Diagnostic {
        let error = |message: &str| Diagnostic::error(Code::InvalidLiteral, message).at(span);
        match self {
            Self::Malformed => error("this is not a valid number")
                .help("an integer may end in `i` or `u`, and a float in `f` or `h`"),
            Self::LeadingZero => {
                error("an integer cannot start with `0`").help("WGSL has no octal numbers")
            }
            Self::OutOfRange(scalar) => {
                error(&format!("this number is out of the range of `{scalar}`"))
            }
            Self::Inexact(scalar) => {
                error(&format!("`{scalar}` cannot hold this hexadecimal float exactly"))
            }
        }
    }
}

/// The length and the value of the literal at the start of `text`.
#[inline]
pub(super) fn read(text: &[u8]) -> (usize, Result<Literal, Fault>) {
    let mut reader = Reader { text, at: 0 };
    let literal = match text {
        [b'0', b'x' | b'X', ..] => reader.hexadecimal(),
        _ => reader.decimal(),
    };
    // No token can follow a literal directly if it starts with a letter.
    let length = reader.at;
    while reader.take(|byte| byte.is_ascii_alphanumeric() || byte == b'_').is_some() {}
    (reader.at, if reader.at == length { literal } else { Err(Fault::Malformed) })
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

/// The digits of a significand, read as one integer.
#[derive(Default)]
struct Digits {
    /// As many leading digits as fit.
    value: u64,
    /// The digits that did not fit.
    dropped: i64,
    /// Whether any of those is not zero.
    is_inexact: bool,
    count: i64,
}

impl Reader<'_> {
    #[inline(always)]
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.text.get(self.at).copied().filter(|&byte| wanted(byte))?;
        self.at += 1;
        Some(byte)
    }

    /// Adds the next run of digits to `digits`, and returns its length.
    #[inline(always)]
    fn digits<const RADIX: u32>(&mut self, digits: &mut Digits) -> i64 {
        let before = digits.count;
        while let Some(digit) =
            self.text.get(self.at).and_then(|&byte| char::from(byte).to_digit(RADIX))
        {
            if digits.value < 1 << 60 {
                digits.value = digits.value * u64::from(RADIX) + u64::from(digit);
            } else {
                digits.dropped += 1;
                digits.is_inexact |= digit != 0;
            }
            (self.at, digits.count) = (self.at + 1, digits.count + 1);
        }
        digits.count - before
    }

    /// The significand, and the number of digits after its point if it has one.
    #[inline(always)]
    fn significand<const RADIX: u32>(&mut self) -> (Digits, Option<i64>) {
        let mut digits = Digits::default();
        self.digits::<RADIX>(&mut digits);
        let fraction = self.take(|byte| byte == b'.').map(|_| self.digits::<RADIX>(&mut digits));
        (digits, fraction)
    }

    #[inline(always)]
    fn exponent(&mut self, letter: u8) -> Result<Option<i64>, Fault> {
        if self.take(|byte| byte.eq_ignore_ascii_case(&letter)).is_none() {
            return Ok(None);
        }
        let is_negative = self.take(|byte| matches!(byte, b'+' | b'-')) == Some(b'-');
        let mut digits = Digits::default();
        if self.digits::<10>(&mut digits) == 0 {
            return Err(Fault::Malformed);
        }
        // This is beyond what any number of digits can make up for.
        let size = digits.value.min(1 << 40) as i64;
        Ok(Some(if is_negative { -size } else { size }))
    }

    #[inline(always)]
    fn float_suffix(&mut self) -> Scalar {
        match self.take(|byte| matches!(byte, b'f' | b'h')) {
            None => Scalar::AbstractFloat,
            Some(b'f') => Scalar::F32,
            Some(_) => Scalar::F16,
        }
    }

    #[inline(always)]
    fn integer(&mut self, digits: &Digits) -> Result<Literal, Fault> {
        let (scalar, most) = match self.take(|byte| matches!(byte, b'i' | b'u')) {
            None => (Scalar::AbstractInt, i64::MAX as u64),
            Some(b'i') => (Scalar::I32, i32::MAX as u64),
            Some(_) => (Scalar::U32, u32::MAX.into()),
        };
        if digits.dropped > 0 || digits.value > most {
            return Err(Fault::OutOfRange(scalar));
        }
        Ok(Literal::int(scalar, digits.value as i64))
    }

    #[inline(always)]
    fn decimal(&mut self) -> Result<Literal, Fault> {
        let (digits, fraction) = self.significand::<10>();
        let exponent = self.exponent(b'e')?;
        let (end, scalar) = (self.at, self.float_suffix());
        if fraction.is_none() && exponent.is_none() {
            let integer = (scalar == Scalar::AbstractFloat).then(|| self.integer(&digits));
            if digits.count > 1 && self.text[0] == b'0' {
                return Err(Fault::LeadingZero);
            } else if let Some(integer) = integer {
                return integer;
            }
        }
        let value = match short_decimal(&digits, exponent.unwrap_or(0) - fraction.unwrap_or(0)) {
            Some(value) => value,
            None => str::from_utf8(&self.text[..end])
                .ok()
                .and_then(|text| text.parse().ok())
                .ok_or(Fault::Malformed)?,
        };
        round(value, scalar)
    }

    fn hexadecimal(&mut self) -> Result<Literal, Fault> {
        self.at = 2;
        let (digits, fraction) = self.significand::<16>();
        let exponent = self.exponent(b'p')?;
        if digits.count == 0 {
            return Err(Fault::Malformed);
        } else if fraction.is_none() && exponent.is_none() {
            return self.integer(&digits);
        }
        let scalar = if exponent.is_some() { self.float_suffix() } else { Scalar::AbstractFloat };
        let power = exponent.unwrap_or(0) + 4 * (digits.dropped - fraction.unwrap_or(0));
        let (value, is_exact) = scale(digits.value | u64::from(digits.is_inexact), power);
        let literal = round(value, scalar)?;
        if !scalar.is_abstract() && (!is_exact || literal.as_float() != value) {
            return Err(Fault::Inexact(scalar));
        }
        Ok(literal)
    }
}

/// `digits × 10^power`, where both factors are exact in an `f64` and so one operation rounds correctly.
#[inline(always)]
fn short_decimal(digits: &Digits, power: i64) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let factor = POWERS.get(usize::try_from(power.unsigned_abs()).ok()?)?;
    let value = (digits.value < 1 << f64::MANTISSA_DIGITS).then_some(digits.value as i64 as f64)?;
    Some(if power < 0 { value / factor } else { value * factor })
}

/// The `f64` nearest to `significand × 2^power`, and whether it is exact.
fn scale(significand: u64, power: i64) -> (f64, bool) {
    const LOWEST_POWER: i64 = -1074;
    if significand == 0 {
        return (0.0, true);
    }
    let width = i64::from(significand.ilog2()) + 1;
    if width + power > f64::MAX_EXP.into() {
        return (f64::INFINITY, false);
    }
    // The weight of the last bit that an `f64` of this size keeps.
    let last = (width + power - i64::from(f64::MANTISSA_DIGITS)).max(LOWEST_POWER);
    let wide = u128::from(significand) << 64;
    let aligned =
        if last < power { wide << (power - last) } else { wide >> (last - power).min(127) };
    let (kept, lost) = ((aligned >> 64) as u64, aligned as u64);
    let rounds_up = lost > 1 << 63 || lost == 1 << 63 && kept % 2 == 1;
    // The leading bit of `kept` adds one to the exponent field, and a carry out of it adds another.
    let bits = (((last - LOWEST_POWER) as u64) << 52) + kept + u64::from(rounds_up);
    (f64::from_bits(bits), lost == 0 && kept != 0)
}

/// `value` rounded to `scalar`.
#[inline(always)]
fn round(value: f64, scalar: Scalar) -> Result<Literal, Fault> {
    eval::convert(Literal::float(Scalar::AbstractFloat, value), scalar)
        .ok()
        .filter(|_| value.is_finite())
        .ok_or(Fault::OutOfRange(scalar))
}
