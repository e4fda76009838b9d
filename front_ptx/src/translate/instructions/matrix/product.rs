//! `D = A × B + C` across a warp: each lane gathers the rows and columns that its own elements of D need.

use hashbrown::{HashMap, HashSet};
use xlate_ir::{BinaryOp, Intrinsic, Scalar};

use super::{Shape, quad_pairs};
use crate::build::{U32, U64, Val, Vals};
use crate::softfloat::{self, Format, Rounding};
use crate::translate::instructions::float::{Math, to_native};
use crate::translate::instructions::integer::clamp;
use crate::translate::instructions::movement::{element, to_words};
use crate::translate::threads::Threads;
use crate::translate::types::Ty;

#[derive(Clone, Copy, Debug)]
pub(super) struct Product {
    pub shape: Shape,
    /// The types of D, A, B and C.
    pub types: [Ty; 4],
    pub layout: Layout,
    pub sum: Sum,
}

/// Which lane holds each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// That of `mma`, where four lanes share a row or a column.
    Quads,
    /// That of `mma.m8n8k4` of halves. It says whether A and B lie by rows.
    QuadPairs([bool; 2]),
    /// Ours, for `wmma`.
    Runs,
}

/// How elements are multiplied and added.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sum {
    Singles,
    Doubles(Math),
    Integers {
        saturates: bool,
    },
    /// Counts the bits of this operation on two words.
    Bits(BinaryOp),
}

/// Where an element of A or B is: which of a lane's elements it is, and a key that stands for the lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    index: u32,
    key: (u32, u32),
}

impl Product {
    fn accumulators(self) -> u32 {
        let matrices = if matches!(self.layout, Layout::QuadPairs(_)) { 4 } else { 1 };
        matrices * self.shape.m * self.shape.n / 32
    }

    /// The words that a lane has of D, A, B and C.
    pub fn word_counts(self) -> [usize; 4] {
        let Self { shape, types: [d, a, b, c], .. } = self;
        let factor = |lines, ty| match self.layout {
            Layout::Quads => lines * shape.k / 32,
            Layout::QuadPairs(_) => shape.k,
            Layout::Runs => shape.run_length(lines, ty),
        };
        let elements = [
            (self.accumulators(), d),
            (factor(shape.m, a), a),
            (factor(shape.n, b), b),
            (self.accumulators(), c),
        ];
        elements.map(|(count, ty)| (count * ty.bits / 32) as usize)
    }

    /// The place of element `k` of the row of A, or column of B, that accumulator `at` needs.
    fn place(self, of_b: bool, at: u32, k: u32) -> Place {
        let (ty, lines) =
            if of_b { (self.types[2], self.shape.n) } else { (self.types[1], self.shape.m) };
        if self.layout == Layout::Runs {
            let run = self.shape.run_length(lines, ty);
            return Place { index: k % run, key: (if of_b { at } else { 0 }, k / run) };
        }
        let per_register = (32 / ty.bits).max(1);
        let (quad, within) = (k / per_register / 4, k / per_register % 4);
        let (register, line) = if of_b { (quad, at % 2) } else { (at / 2 + quad * lines / 8, 0) };
        Place { index: register * per_register + k % per_register, key: (line, within) }
    }

    /// The lane that `key` stands for, as seen from `lane`.
    fn lane<'a>(self, of_b: bool, (line, part): (u32, u32), lane: Val<'a>) -> Val<'a> {
        let Shape { m, n, k } = self.shape;
        let first = lane * self.accumulators();
        match (self.layout == Layout::Runs, of_b) {
            (true, false) => first / n * (k / self.shape.run_length(m, self.types[1])) + part,
            (true, true) => {
                (first % n + line) * (k / self.shape.run_length(n, self.types[2])) + part
            }
            (false, false) => (lane & !3) + part,
            (false, true) => ((lane & 3) * 2 + line) * 4 + part,
        }
    }

    /// For each accumulator and each `k`, the element of A or B that it needs, as a number.
    fn gather<'a>(self, threads: Threads, of_b: bool, words: &[Val<'a>]) -> Vec<Val<'a>> {
        let (lane, ty) = (threads.lane(words[0].b), self.types[1 + usize::from(of_b)]);
        let places: Vec<_> = (0..self.accumulators() * self.shape.k)
            .map(|at| self.place(of_b, at / self.shape.k, at % self.shape.k))
            .collect();
        // The words of each lane that is read. Those that nothing needs stay this lane's own.
        let mut fetched = HashMap::<(u32, u32), Vals<'a>>::new();
        for (at, &word) in (0..).zip(words) {
            let (read, mut seen) = (threads.offer(word), HashSet::new());
            let spans = |index: u32| {
                (index * ty.bits / 32..((index + 1) * ty.bits).div_ceil(32)).contains(&at)
            };
            for Place { key, .. } in
                places.iter().filter(|it| spans(it.index) && seen.insert(it.key))
            {
                fetched.entry(*key).or_insert_with(|| words.into())[at as usize] =
                    read(self.lane(of_b, *key, lane));
            }
        }
        let mut numbers = HashMap::new();
        let number_at = |place: &Place| {
            let fetch = || number(ty, element(&fetched[&place.key], ty.bits, place.index));
            *numbers.entry(*place).or_insert_with(fetch)
        };
        places.iter().map(number_at).collect()
    }

    /// This lane's words of D, from its words of A, B and C.
    pub fn compute<'a>(self, threads: Threads, words: [Vals<'a>; 3]) -> Vals<'a> {
        let ([d_type, .., c_type], k) = (self.types, self.shape.k as usize);
        let [rows, columns, starts] = match self.layout {
            Layout::QuadPairs(by_row) => quad_pairs::gather(threads, by_row, self.types, &words),
            _ => [
                self.gather(threads, false, &words[0]),
                self.gather(threads, true, &words[1]),
                (0..self.accumulators())
                    .map(|at| number(c_type, element(&words[2], c_type.bits, at)))
                    .collect(),
            ],
        };
        let lines = rows.chunks(k).zip(columns.chunks(k));
        let sums = starts.into_iter().zip(lines).map(|(start, (row, column))| {
            self.add_up(start, row.iter().copied().zip(column.iter().copied()))
        });
        to_words(&sums.collect::<Vals<'a>>(), d_type.bits)
    }

    /// The bits of `start` plus the product of each pair.
    fn add_up<'a>(
        self,
        start: Val<'a>,
        pairs: impl Iterator<Item = (Val<'a>, Val<'a>)>,
    ) -> Val<'a> {
        let multiply = |(x, y): (Val<'a>, Val<'a>)| match self.sum {
            Sum::Bits(op) => x.binary(op, y).apply(Intrinsic::CountOneBits),
            _ => x * y,
        };
        if let Sum::Doubles(math) = self.sum {
            return pairs.fold(start, |sum, (x, y)| math.fma([x, y, sum]));
        }
        let products = pairs.map(multiply).reduce(|sum, product| sum + product).unwrap_or(start);
        match (self.sum, self.types[0].format()) {
            (Sum::Integers { saturates: true }, _) => {
                let exact = start.resize(U64, true) + products.resize(U64, true);
                clamp(exact, self.types[0]).convert(U32)
            }
            (_, Some(Format::F16)) => {
                let sum = (start + products).unsigned();
                softfloat::narrow(Format::F32, Format::F16, Rounding::Nearest, sum)
            }
            _ => (start + products).unsigned(),
        }
    }
}

/// The element in the low bits of `word`: as an `f32`, an extended integer, or the bits of an `f64`.
pub(super) fn number(ty: Ty, word: Val<'_>) -> Val<'_> {
    match ty.format() {
        Some(Format::F64) => word,
        Some(Format::TF32) => (word & !0x1fff).cast(Scalar::F32),
        Some(format) => to_native(format, word.extend(ty.bits, false)),
        None => word.extend(ty.bits, ty.is_signed()),
    }
}
