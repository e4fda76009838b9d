//! The video instructions, against the ISA's pseudocode in 128-bit integers.

use crate::ROUTES;
use crate::checks::{Check, assert_checks};

fn inputs() -> Vec<[u64; 3]> {
    const BYTES: [u8; 6] = [0, 1, 0x7f, 0x80, 0xff, 0xff];
    let mut random = fastrand::Rng::with_seed(5);
    let mut byte = || BYTES.get(random.usize(..8)).copied().unwrap_or_else(|| random.u8(..));
    (0..400)
        .map(|_| [(); 3].map(|()| u32::from_le_bytes([(); 4].map(|()| byte())).into()))
        .collect()
}

fn unsigned(word: u64, bits: u32, at: u32) -> i128 {
    i128::from(word >> (bits * at)) & ((1 << bits) - 1)
}

fn signed(word: u64, bits: u32, at: u32) -> i128 {
    unsigned(word, bits, at) << (128 - bits) >> (128 - bits)
}

fn pack(bits: u32, element: impl Fn(u32) -> i128) -> i128 {
    (0..32 / bits).map(|at| (element(at) & ((1 << bits) - 1)) << (bits * at)).sum()
}

type Case = (&'static str, fn(u64, u64, u64) -> i128);

fn assert_cases(cases: &[Case]) {
    let check = |&(text, expected): &Case| {
        let instruction = ["a", "b", "c", "d"].into_iter().fold(text.to_owned(), |text, name| {
            text.replace(&format!("%{name}"), &format!("%{name}32"))
        });
        Check::exact(instruction, move |[a, b, c]| (expected(a, b, c) as u32).into())
    };
    assert_checks(&ROUTES, &cases.iter().map(check).collect::<Vec<_>>(), &inputs());
}

#[test]
fn scalar_forms_saturate_merge_and_accumulate() {
    const LEAST: i128 = i32::MIN as i128;
    assert_cases(&[
        ("vadd.s32.u32.s32.sat %d.b2, %a.b1, %b.b3, %c", |a, b, c| {
            let sum = (unsigned(a, 8, 1) + signed(b, 8, 3)).clamp(-128, 127);
            pack(8, |at| if at == 2 { sum } else { unsigned(c, 8, at) })
        }),
        ("vsub.u32.u32.s32.sat.min %d, %a, %b.h1, %c", |a, b, c| {
            (a as i128 - signed(b, 16, 1)).clamp(0, u32::MAX.into()).min(c.into())
        }),
        ("vset.s32.u32.ge.add %d, %a, %b, %c", |a, b, c| {
            c as i128 + i128::from(signed(a, 32, 0) >= b.into())
        }),
        ("vmad.u32.u32.u32.po.sat.shr15 %d, %a, %b, %c", |a, b, c| {
            ((a as i128 * b as i128 + c as i128 + 1) >> 15).min(u32::MAX.into())
        }),
        ("vmad.s32.u32.u32.sat %d, -%a, %b, %c", |a, b, c| {
            (signed(c, 32, 0) - a as i128 * b as i128).clamp(LEAST, !LEAST)
        }),
        ("vmad.s32.s32.u32.shr7 %d, %a.h0, %b, -%c", |a, b, c| {
            (signed(a, 16, 0) * b as i128 - signed(c, 32, 0)) >> 7
        }),
    ]);
}

#[test]
fn simd_forms_select_mask_and_accumulate() {
    assert_cases(&[
        ("vadd4.u32.u32.u32.sat %d, %a, %b, %c", |a, b, _| {
            pack(8, |at| (unsigned(a, 8, at) + unsigned(b, 8, at)).min(255))
        }),
        ("vsub2.s32.s32.u32.sat %d.h1, %a.h20, %b.h13, %c", |a, b, c| {
            let difference = (signed(b, 16, 0) - unsigned(a, 16, 1)).clamp(-32768, 32767);
            difference << 16 | unsigned(c, 16, 0)
        }),
        ("vavrg4.s32.s32.s32 %d, %a, %b, %c", |a, b, _| {
            pack(8, |at| ((signed(a, 8, at) + signed(b, 8, at)) as f64 / 2.0).round() as i128)
        }),
        ("vabsdiff4.u32.u32.u32.add %d.b310, %a.b0123, %b, %c", |a, b, c| {
            let each = [0, 1, 3].map(|at| (unsigned(a, 8, 3 - at) - unsigned(b, 8, at)).abs());
            c as i128 + each.iter().sum::<i128>()
        }),
        ("vmax2.s32.s32.s32 %d, %a, %b, %c", |a, b, _| {
            pack(16, |at| signed(a, 16, at).max(signed(b, 16, at)))
        }),
        ("vset4.s32.u32.lt %d, %a, %b, %c", |a, b, _| {
            pack(8, |at| (signed(a, 8, at) < unsigned(b, 8, at)).into())
        }),
    ]);
}
