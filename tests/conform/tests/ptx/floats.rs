//! Arithmetic in each rounding mode, against Rust's.
//!
//! Rust rounds only to nearest. The other modes follow from which side of that the exact result lies on.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use xlate_conform::Route;

use crate::ROUTES;
use crate::checks::{Check, assert_checks};

pub const MODES: [&str; 4] = ["rn", "rz", "rm", "rp"];
/// Metal has no `f64`.
pub const DOUBLE_ROUTES: [Route; 3] = [Route::Spirv, Route::Hlsl, Route::Opencl];

/// A binary format, by the widths of its exponent and its fraction.
#[derive(Clone, Copy)]
pub struct Format(pub u32, pub u32);

pub const SINGLE: Format = Format(8, 23);
pub const DOUBLE: Format = Format(11, 52);

impl Format {
    pub fn sign(self) -> u64 {
        1 << (self.0 + self.1)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.1)
    }

    pub fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign() > self.infinity()
    }

    fn edges(self) -> Vec<u64> {
        let (unit, top) = (1 << self.1, self.infinity());
        let one = (top >> 1) & top;
        let magnitudes = [
            0,
            1,
            unit - 1,
            unit,
            one - unit,
            one - 1,
            one,
            one + 1,
            top - 1,
            top,
            top | unit >> 1,
        ];
        magnitudes.into_iter().flat_map(|bits| [bits, bits | self.sign()]).collect()
    }

    /// Every pair of edges, and random values that are apt to cancel and to tie.
    pub fn inputs(self) -> Vec<[u64; 3]> {
        let (edges, mut random) = (self.edges(), fastrand::Rng::with_seed(5));
        let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
        let mut inputs: Vec<_> =
            pairs.map(|(a, b)| [a, b, edges[random.usize(..edges.len())]]).collect();
        for spread in [2, 30, 1 << self.0].repeat(700) {
            inputs.push([(); 3].map(|()| {
                let exponent = ((1 << (self.0 - 1)) + random.u64(..spread)) % (1 << self.0);
                let zeros = random.u32(..self.1) * random.u32(..2);
                let fraction = random.u64(..1 << self.1) >> zeros << zeros;
                (self.sign() * random.u64(..2)) | exponent << self.1 | fraction
            }));
        }
        inputs
    }

    /// What `mode` gives, where the exact result lies on this `side` of the `nearest`.
    pub fn round(self, nearest: u64, side: Option<Ordering>, mode: &str) -> u64 {
        let is_negative = nearest & self.sign() != 0;
        let outwards = match mode {
            "rn" => return nearest,
            "rz" => false,
            _ => is_negative == (mode == "rm"),
        };
        match side.map(|side| if is_negative { side.reverse() } else { side }) {
            Some(Greater) if outwards => nearest + 1,
            Some(Less) if !outwards => nearest - 1,
            _ => nearest,
        }
    }
}

/// The rounded sum, and what it lacks.
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

fn single_fma(a: f32, b: f32, c: f32, mode: &str) -> u64 {
    let (nearest, (sum, rest)) = (a.mul_add(b, c), two_sum(f64::from(a) * f64::from(b), c.into()));
    if sum == 0.0 && mode == "rm" {
        return (-(-a).mul_add(b, -c)).to_bits().into();
    }
    let side = sum
        .partial_cmp(&nearest.into())
        .map(|side| side.then(rest.partial_cmp(&0.0).unwrap_or(Equal)));
    SINGLE.round(nearest.to_bits().into(), side, mode)
}

fn single(operation: &str, [a, b, c]: [f32; 3], mode: &str) -> u64 {
    let (nearest, wide) = match operation {
        "add" => return single_fma(a, 1.0, b, mode),
        "fma" => return single_fma(a, b, c, mode),
        "mul" => (a * b, f64::from(a) * f64::from(b)),
        "div" => (a / b, f64::from(a) / f64::from(b)),
        _ => (a.sqrt(), f64::from(a).sqrt()),
    };
    SINGLE.round(nearest.to_bits().into(), wide.partial_cmp(&nearest.into()), mode)
}

/// The residues are exact only away from the ends of the range, so only there is each mode known.
fn double(operation: &str, [a, b, c]: [f64; 3], mode: &str) -> Option<u64> {
    let (nearest, residue) = match operation {
        "add" => two_sum(a, b),
        "mul" => (a * b, a.mul_add(b, -(a * b))),
        "div" => (a / b, (-a / b).mul_add(b, a) * b.signum()),
        "sqrt" => (a.sqrt(), (-a.sqrt()).mul_add(a.sqrt(), a)),
        _ if mode == "rn" || a.mul_add(b, -(a * b)) == 0.0 => {
            (a.mul_add(b, c), two_sum(a * b, c).1)
        }
        _ => return None,
    };
    let is_moderate = [a, b, nearest].iter().all(|value| (1e-130..1e130).contains(&value.abs()));
    (mode == "rn" || is_moderate)
        .then(|| DOUBLE.round(nearest.to_bits(), residue.partial_cmp(&0.0), mode))
}

fn checks(format: Format, expected: fn(&str, [u64; 3], &str) -> Option<u64>) -> Vec<Check> {
    let bits = 1 + format.0 + format.1;
    let operations = [("add", "ab"), ("mul", "ab"), ("fma", "abc"), ("div", "ab"), ("sqrt", "a")];
    let in_each_mode = |(operation, operands): (&'static str, &str)| {
        let operands: String = operands.chars().map(|name| format!(", %{name}{bits}")).collect();
        MODES.map(|mode| Check {
            instruction: format!("{operation}.{mode}.f{bits} %d{bits}{operands}"),
            expected: Box::new(move |input| expected(operation, input, mode)),
            format: Some(format),
        })
    };
    operations.into_iter().flat_map(in_each_mode).collect()
}

#[test]
fn singles_round_in_each_mode() {
    let checks = checks(SINGLE, |operation, input, mode| {
        Some(single(operation, input.map(|bits| f32::from_bits(bits as u32)), mode))
    });
    assert_checks(&ROUTES, &checks, &SINGLE.inputs());
}

#[test]
fn doubles_round_in_each_mode() {
    let checks =
        checks(DOUBLE, |operation, input, mode| double(operation, input.map(f64::from_bits), mode));
    assert_checks(&DOUBLE_ROUTES, &checks, &DOUBLE.inputs());
}
