//! Matrix instructions, done with shuffles.
//!
//! PTX fixes which lane holds each element for `mma` and `ldmatrix`. For `wmma` it does not, so there a lane holds
//! a run of a row of A, of a column of B and of a row of the accumulator.

mod copy;
mod product;
mod quad_pairs;

use xlate_ir::{BinaryOp, Diagnostic};

use self::product::{Layout, Product, Sum};
use super::Body;
use crate::Result;
use crate::softfloat::{Format, Rounding};
use crate::translate::types::{Kind, Ty};

const HALF: Ty = Ty::new(Kind::Float(Format::F16), 16);

/// A is `m` by `k`, and B is `k` by `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    m: u32,
    n: u32,
    k: u32,
}

impl Shape {
    fn parse(word: &str) -> Option<Self> {
        let (m, rest) = word.strip_prefix('m')?.split_once('n')?;
        let (n, k) = rest.split_once('k')?;
        let size = |digits: &str| {
            digits
                .parse()
                .ok()
                .filter(|size: &u32| size.is_power_of_two() && (4..=256).contains(size))
        };
        Some(Self { m: size(m)?, n: size(n)?, k: size(k)? })
    }

    /// Whether `wmma` has A and B of this shape and type.
    fn suits_fragments_of(self, ty: Ty) -> bool {
        let bits: &[_] = match self.k {
            4 => &[64],
            8 => &[32],
            16 => &[8, 16],
            32 => &[4],
            _ => &[1],
        };
        bits.contains(&ty.bits)
    }

    /// The elements that each lane has of a `wmma` operand of `lines` rows or columns. One of `.f16` has a
    /// whole line, however few lines there are.
    fn run_length(self, lines: u32, ty: Ty) -> u32 {
        if ty.format() == Some(Format::F16) { 16 } else { lines * self.k / 32 }
    }
}

impl<'a> Body<'a, '_> {
    fn shape(&mut self) -> Result<Shape> {
        self.modifiers.ignore(&["sync", "aligned"]);
        self.modifiers.take_with(Shape::parse).ok_or_else(|| self.refuse_matrices())
    }

    #[cold]
    fn refuse_matrices(&self) -> Diagnostic {
        self.refuse("matrices of this shape or type have no translation")
    }

    fn element_ty(&mut self) -> Result<Ty> {
        let ty = self.ty()?;
        let is_known = match ty.kind {
            Kind::Float(_) => self.format(ty)?.bits() >= 8,
            _ => ty.is_integer() && matches!(ty.bits, 1 | 4 | 8 | 32),
        };
        if is_known && ty.lanes == 1 { Ok(ty) } else { Err(self.refuse_matrices()) }
    }

    pub(super) fn multiply_matrices(&mut self) -> Result<()> {
        let is_special = |word: &str| word.starts_with("sp") || word.starts_with("kind::");
        if self.modifiers.take_with(|word| is_special(word).then_some(())).is_some() {
            return Err(self.refuse_matrices());
        }
        let shape = self.shape()?;
        let types =
            [self.element_ty()?, self.element_ty()?, self.element_ty()?, self.element_ty()?];
        let by_row = [(); 2].map(|()| self.modifiers.take_one_of(&["row", "col"]) == Some("row"));
        let fills_quads = shape.k * types[1].bits >= 128;
        let layout = match shape {
            Shape { m: 8, n: 8, k: 4 } if types[1..3] == [HALF; 2] => Layout::QuadPairs(by_row),
            Shape { m: 8 | 16, n: 8, .. } if fills_quads && by_row == [true, false] => {
                Layout::Quads
            }
            _ => return Err(self.refuse_matrices()),
        };
        self.product(shape, types, layout)
    }

    pub(super) fn warp_matrices(&mut self) -> Result<()> {
        let (action, shape) =
            (self.modifiers.take_one_of(&["load", "store", "mma"]), self.shape()?);
        if !matches!(
            (shape.m, shape.n, shape.k),
            (16, 16, 8 | 16) | (8, 32, 16) | (32, 8, 16) | (8, 8, 4 | 32 | 128)
        ) {
            return Err(self.refuse_matrices());
        }
        if action != Some("mma") {
            return self.copy_fragment(shape, action == Some("store"));
        }
        // A fragment is laid out the same way whichever way it was loaded.
        self.modifiers.ignore(&["row", "col"]);
        let (first, second) = (self.element_ty()?, self.element_ty()?);
        let types = match self.modifiers.has_type() {
            true => [first, second, self.element_ty()?, self.element_ty()?],
            false => [first, HALF, HALF, second],
        };
        if !shape.suits_fragments_of(types[1]) {
            return Err(self.refuse_matrices());
        }
        self.product(shape, types, Layout::Runs)
    }

    /// How products of `types` are added up, if those go together.
    fn sum(&mut self, [d, a, b, c]: [Ty; 4]) -> Option<Sum> {
        let all = |allowed: &[Ty]| allowed.contains(&d) && allowed.contains(&c);
        let counts = all(&[Ty::new(Kind::Signed, 32)]) && a.is_integer() && b.is_integer();
        Some(match (a.bits, a.format().and(b.format())) {
            (bits, _) if bits != b.bits => return None,
            (1, _) if counts && self.modifiers.take("popc") => Sum::Bits(
                self.modifiers.look_up(&[("and", BinaryOp::And), ("xor", BinaryOp::Xor)])?,
            ),
            (4 | 8, _) if counts => Sum::Integers { saturates: self.modifiers.take("satfinite") },
            (64, Some(format)) if all(&[a]) => {
                let rounding = self.modifiers.rounding().unwrap_or(Rounding::Nearest);
                Sum::Doubles(self.math(format, rounding))
            }
            (..64, Some(_)) if all(&[HALF, Ty::F32]) => Sum::Singles,
            _ => return None,
        })
    }

    fn product(&mut self, mut shape: Shape, mut types: [Ty; 4], layout: Layout) -> Result<()> {
        let (sum, threads) = (self.sum(types), self.kernel.threads);
        let name = format!("mma_m{}n{}k{}", shape.m, shape.n, shape.k);
        // A word of single bits counts as one element.
        if let Some(Sum::Bits(_)) = sum {
            (shape.k, types[1], types[2]) = (shape.k / 32, Ty::B32, Ty::B32);
        }
        let product = sum.map(|sum| Product { shape, types, layout, sum });
        let product = product.filter(|product| !product.word_counts().contains(&0));
        let product =
            product.ok_or_else(|| self.malformed("these matrices' types do not go together"))?;
        let counts = product.word_counts();
        let mut args = Vec::new();
        for (at, name) in [(1, "a"), (2, "b"), (3, "c")] {
            args.push((name, self.b.bundle(&self.read_fragment(at, counts[at], types[at])?)));
        }
        let key = threads.key(&format!("{name}/{product:?}"));
        let result = self.b.helper(key, &args, self.b.bundle_type(counts[0]), move |b, args| {
            Some(b.bundle(&product.compute(threads, [0, 1, 2].map(|at| args[at].parts()))))
        });
        self.write_fragment(&result.parts(), types[0])
    }
}
