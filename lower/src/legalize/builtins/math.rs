//! Replacements for arithmetic built-ins. Each follows the formula that WGSL measures its accuracy by.

use std::f64::consts::PI;

use xlate_ir::{BinaryOp, Intrinsic, ResultStruct, TypeId, UnaryOp, Value};

use crate::legalize::Legalizer;
use crate::legalize::build::Builder;
use crate::legalize::calls::Helper;

static ABS: Helper = Helper::generic("abs", &["x"], |b, args| {
    let negated = b.unary(UnaryOp::Negate, args[0]);
    b.max(args[0], negated)
});

static SIGN: Helper = Helper::generic("sign", &["x"], |b, args| {
    let (x, zero) = (args[0], b.like(0, args[0]));
    let is_negative = b.compare(BinaryOp::Less, x, 0);
    let unless_positive = b.replace_if(is_negative, zero, -1);
    let is_positive = b.compare(BinaryOp::Greater, x, 0);
    b.replace_if(is_positive, unless_positive, 1)
});

static DOT: Helper = Helper::generic("dot", &["a", "b"], |b, args| {
    let products = b.mul(args[0], args[1]);
    let products = b.named("products", products);
    b.fold(BinaryOp::Add, products)
});

static SMOOTHSTEP: Helper = Helper::generic("smoothstep", &["edge0", "edge1", "x"], |b, args| {
    let (distance, width) = (b.sub(args[2], args[0]), b.sub(args[1], args[0]));
    let ratio = b.div(distance, width);
    let t = b.clamp(ratio, 0, 1);
    let t = b.named("t", t);
    let (square, double) = (b.mul(t, t), b.mul(t, 2));
    let rest = b.sub_from(3, double);
    b.mul(square, rest)
});

static MODF: Helper = Helper::generic("modf", &["x"], |b, args| {
    let whole = b.call(Intrinsic::Trunc, args);
    let whole = b.named("whole", whole);
    let (fraction, ty) = (b.sub(args[0], whole), b.ty(whole));
    let result = ResultStruct::Modf.declare(&mut b.module, ty);
    b.construct(result, &[fraction, whole])
});

static ASINH: Helper = Helper::generic("asinh", &["x"], |b, args| area(b, args[0], BinaryOp::Add));

static ACOSH: Helper =
    Helper::generic("acosh", &["x"], |b, args| area(b, args[0], BinaryOp::Subtract));

static ATANH: Helper = Helper::generic("atanh", &["x"], |b, args| {
    let (above, below) = (b.add(args[0], 1), b.sub_from(1, args[0]));
    let ratio = b.div(above, below);
    let logarithm = b.call(Intrinsic::Log, &[ratio]);
    b.mul(logarithm, 0.5)
});

/// `log(x + sqrt(x * x ± 1))`
fn area(b: &mut Builder, x: Value, sign: BinaryOp) -> Value {
    let square = b.mul(x, x);
    let radicand = b.binary(sign, square, 1);
    let root = b.call(Intrinsic::Sqrt, &[radicand]);
    let sum = b.add(x, root);
    b.call(Intrinsic::Log, &[sum])
}

/// `abs(dx(x)) + abs(dy(x))`
fn width(b: &mut Builder, derivatives: [Intrinsic; 2], x: Value) -> Value {
    let [across, down] = derivatives.map(|derivative| {
        let change = b.call(derivative, &[x]);
        b.call(Intrinsic::Abs, &[change])
    });
    b.add(across, down)
}

impl Legalizer<'_> {
    pub(super) fn replace_math(
        &mut self,
        intrinsic: Intrinsic,
        ty: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        use Intrinsic::*;
        let (b, x) = (&mut self.b, args[0]);
        let helper = match intrinsic {
            Saturate => return Some(b.clamp(x, 0, 1)),
            Degrees => return Some(b.mul(x, 180.0 / PI)),
            Radians => return Some(b.mul(x, PI / 180.0)),
            Fwidth => return Some(width(b, [Dpdx, Dpdy], x)),
            FwidthCoarse => return Some(width(b, [DpdxCoarse, DpdyCoarse], x)),
            FwidthFine => return Some(width(b, [DpdxFine, DpdyFine], x)),
            Fma => {
                let product = b.mul(x, args[1]);
                return Some(b.add(product, args[2]));
            }
            Fract => {
                let below = b.call(Floor, args);
                return Some(b.sub(x, below));
            }
            Mix => {
                let rest = b.sub_from(1, args[2]);
                let (from, to) = (b.mul(x, rest), b.mul(args[1], args[2]));
                return Some(b.add(from, to));
            }
            Smoothstep => &SMOOTHSTEP,
            Abs => &ABS,
            Sign => &SIGN,
            Dot => &DOT,
            Modf => &MODF,
            Asinh => &ASINH,
            Acosh => &ACOSH,
            Atanh => &ATANH,
            _ => return None,
        };
        Some(self.polyfill(helper, ty, args))
    }

    /// `clamp`, with the result that WGSL defines for crossed bounds.
    pub(super) fn min_of_max(&mut self, args: &[Value]) -> Value {
        let raised = self.b.max(args[0], args[1]);
        self.b.min(raised, args[2])
    }

    /// Whether the floats `low` and `high` are constants in that order, as `smoothstep` and `clamp` need.
    pub(super) fn is_ascending(&self, low: Value, high: Value) -> bool {
        let constants = &self.b.module.constants;
        low.as_constant().zip(high.as_constant()).is_some_and(|(low, high)| {
            let mut pairs = constants.components(low).zip(constants.components(high));
            pairs.all(|(low, high)| low.as_float() < high.as_float())
        })
    }
}
