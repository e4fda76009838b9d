//! Matrix products, with fragments laid out by the ISA's formulas, and reductions across a warp.

use half::f16;
use xlate_conform::Route;
use xlate_conform::cuda::Call;

use crate::floats::DOUBLE_ROUTES;
use crate::{ROUTES, assert_words, kernel, run_on};

/// The type of a matrix's elements.
#[derive(Clone, Copy, PartialEq)]
struct Element(&'static str, usize);

const BIT: Element = Element("b1", 1);
const NIBBLE: Element = Element("s4", 4);
const HALF: Element = Element("f16", 16);
const INTEGER: Element = Element("s32", 32);
const SINGLE: Element = Element("f32", 32);
const DOUBLE: Element = Element("f64", 64);

impl Element {
    fn pack(self, values: impl Iterator<Item = i64>) -> Vec<u8> {
        let encode = |value: i64| match self {
            HALF => f16::from_f32(value as f32).to_bits().into(),
            SINGLE => (value as f32).to_bits().into(),
            DOUBLE => (value as f64).to_bits(),
            _ => value as u64,
        };
        let bits =
            values.map(encode).flat_map(|bits| (0..self.1).map(move |at| (bits >> at & 1) as u8));
        let bits: Vec<_> = bits.collect();
        bits.chunks(8).map(|byte| byte.iter().rfold(0, |byte, bit| byte << 1 | bit)).collect()
    }

    /// The declaration of registers for `count` elements, and their names.
    fn registers(self, name: char, count: usize) -> (String, Vec<String>) {
        let bits = self.1.max(32);
        let names: Vec<_> = (0..count * self.1 / bits).map(|at| format!("%{name}{at}")).collect();
        (format!(".reg .b{bits} {};", names.join(", ")), names)
    }

    fn routes(self) -> &'static [Route] {
        if self == DOUBLE { &DOUBLE_ROUTES } else { &ROUTES }
    }
}

/// `D = A × B + C` of small numbers, so that every type is exact. Single bits are combined with `xor`.
#[derive(Clone, Copy)]
struct Product {
    /// The types of A, B, C and D.
    types: [Element; 4],
    k: usize,
}

impl Product {
    fn value(self, matrix: usize, (row, column): (usize, usize)) -> i64 {
        let seed = (matrix << 32 | row << 16 | column) as u64;
        let range = if self.types[matrix] == BIT { 0..2 } else { -4..4 };
        let term = |k| match (self.value(0, (row, k)), self.value(1, (k, column))) {
            (a, b) if self.types[0] == BIT => a ^ b,
            (a, b) => a * b,
        };
        match matrix {
            3 => self.value(2, (row, column)) + (0..self.k).map(term).sum::<i64>(),
            _ => fastrand::Rng::with_seed(seed).i64(range),
        }
    }

    /// Runs `instruction` between the code that `copy` gives for each matrix, its registers and its offset.
    /// In memory, each matrix is the `cells` of 32 lanes.
    fn assert(
        self,
        instruction: &str,
        counts: [usize; 4],
        cell: impl Fn(usize, usize, usize) -> (usize, usize),
        copy: impl Fn(usize, &[String], usize) -> String,
    ) {
        let (mut memory, mut code, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        let mut declarations = String::new();
        for (matrix, (ty, count)) in self.types.into_iter().zip(counts).enumerate() {
            let (declaration, names) = ty.registers(b"abcd"[matrix].into(), count);
            declarations += &declaration;
            code.push(copy(matrix, &names, memory.len()));
            lists.push(names.join(", "));
            let cells = (0..32 * count).map(|at| cell(matrix, at / count, at % count));
            memory.extend(ty.pack(cells.map(|cell| self.value(matrix, cell))));
        }
        let operands = [3, 0, 1, 2].map(|at| format!("{{{}}}", lists[at])).join(", ");
        code.insert(3, format!("{instruction} {operands};"));
        let (ptx, mut before) = (kernel("", &(declarations + &code.concat())), memory.clone());
        before[memory.len() - 4 * counts[3] * self.types[3].1..].fill(0);
        let call = Call::new("test", 32, vec![before]);
        for (route, outcome) in run_on(self.types[0].routes(), &ptx, &call) {
            assert!(outcome.buffers[0] == memory, "{instruction} on {route}");
        }
    }

    fn assert_mma(
        self,
        form: &str,
        counts: [usize; 4],
        cell: impl Fn(usize, usize, usize) -> (usize, usize),
    ) {
        let copy = |matrix: usize, names: &[String], start: usize| {
            let bits = self.types[matrix].1.max(32);
            let each =
                names.iter().zip((start..).step_by(bits / 8)).map(|(name, at)| match matrix {
                    3 => format!("st.global.b{bits} [%w0+{at}], {name};"),
                    _ => format!("ld.global.b{bits} {name}, [%w0+{at}];"),
                });
            let stride = names.len() * bits / 8;
            format!("mad.wide.u32 %w0, %t, {stride}, %data; {}", each.collect::<String>())
        };
        self.assert(&format!("mma.sync.aligned.{form}"), counts, cell, copy);
    }
}

#[test]
fn doubles_and_single_bits_multiply() {
    let forms = [
        ("m8n8k4.row.col.f64.f64.f64.f64", 8, 4, DOUBLE, DOUBLE),
        ("m16n8k8.row.col.f64.f64.f64.f64", 16, 8, DOUBLE, DOUBLE),
        ("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", 16, 256, BIT, INTEGER),
    ];
    for (form, m, k, factor, sum) in forms {
        let each = (32 / factor.1).max(1);
        let cell = |matrix, lane: usize, at: usize| {
            let (group, register) = (lane / 4, at / each);
            let along = |quad: usize| (4 * quad + lane % 4) * each + at % each;
            match matrix {
                0 => (group + 8 * (register % (m / 8)), along(register / (m / 8))),
                1 => (along(register), group),
                _ => (group + 8 * (at / 2), 2 * (lane % 4) + at % 2),
            }
        };
        let product = Product { types: [factor, factor, sum, sum], k };
        product.assert_mma(form, [m * k / 32, k / 4, m / 4, m / 4], cell);
    }
}

#[test]
fn pairs_of_quads_make_four_products() {
    for (layouts, c, d) in
        [("row.col", HALF, HALF), ("col.row", SINGLE, SINGLE), ("row.row", HALF, SINGLE)]
    {
        let product = Product { types: [HALF, HALF, c, d], k: 4 };
        // The four products are blocks on the diagonal of a larger one.
        let cell = |matrix: usize, lane: usize, at: usize| {
            let (block, low, high) = (lane / 4 % 4 * 8, lane % 4, lane / 16 * 4);
            match (matrix, product.types[matrix]) {
                (0, _) if layouts.starts_with("row") => (block + high + low, at),
                (0, _) => (block + high + at, low),
                (1, _) if layouts.ends_with("row") => (low, block + high + at),
                (1, _) => (at, block + high + low),
                (_, HALF) => (block + high + low, block + at),
                _ => (block + high + (lane & 1) + (at & 2), block + (at & 5) + (lane & 2)),
            }
        };
        product.assert_mma(
            &format!("m8n8k4.{layouts}.{}.f16.f16.{}", d.0, c.0),
            [4, 4, 8, 8],
            cell,
        );
    }
}

#[test]
fn fragments_of_doubles_nibbles_and_bits_load_multiply_and_store() {
    let forms =
        [("", 4, DOUBLE, DOUBLE), ("", 32, NIBBLE, INTEGER), (".xor.popc", 128, BIT, INTEGER)];
    for (operation, k, factor, sum) in forms {
        let (types, counts) = ([factor, factor, sum, sum], [k / 4, k / 4, 2, 2]);
        // A and C lie by rows, and B and D by columns.
        let cell = |matrix: usize, lane: usize, at: usize| {
            let (line, along) = (lane / 4, lane % 4 * counts[matrix] + at);
            if matrix.is_multiple_of(2) { (line, along) } else { (along, line) }
        };
        let copy = |matrix: usize, names: &[String], start: usize| {
            let form = format!(
                "sync.aligned.{}.m8n8k{k}.global.{}",
                ["row", "col"][matrix % 2],
                types[matrix].0
            );
            let (list, place) = (names.join(", "), format!("[%data+{start}]"));
            match matrix {
                3 => format!("wmma.store.d.{form} {place}, {{{list}}};"),
                _ => format!("wmma.load.{}.{form} {{{list}}}, {place};", &"abc"[matrix..=matrix]),
            }
        };
        let (a, d) = (factor.0, sum.0);
        let instruction =
            format!("wmma.mma{operation}.sync.aligned.row.col.m8n8k{k}.{d}.{a}.{a}.{d}");
        Product { types, k }.assert(&instruction, counts, cell, copy);
    }
}

#[test]
fn floats_reduce_to_their_extreme() {
    let body = "
        mad.lo.s32 %r0, %t, -2, 3; cvt.rn.f32.s32 %r0, %r0; setp.eq.u32 %p, %t, 1; @%p mov.b32 %r0, 0x7fc00000;
        redux.sync.min.f32 %r1, %r0, 15; redux.sync.min.abs.f32 %r2, %r0, 15; redux.sync.max.NaN.f32 %r3, %r0, 15;
        @%p st.global.v4.u32 [%data], { %r1, %r2, %r3, 0 };";
    assert_words(&kernel("", body), 4, &[(-3f32).to_bits(), 1f32.to_bits(), 0x7fff_ffff, 0]);
}
