//! `cvt`, against Rust's casts and the `half` crate.

use half::{bf16, f16};

use crate::checks::{Check, assert_checks};
use crate::floats::{DOUBLE, DOUBLE_ROUTES, Format, MODES, SINGLE};
use crate::{ROUTES, assert_words, kernel};

const HALF: Format = Format(5, 10);
const BRAIN: Format = Format(8, 7);

fn single([bits, ..]: [u64; 3]) -> f32 {
    f32::from_bits(bits as u32)
}

fn to_whole(value: f64, mode: &str) -> f64 {
    match mode {
        "rn" => value.round_ties_even(),
        "rz" => value.trunc(),
        "rm" => value.floor(),
        _ => value.ceil(),
    }
}

#[test]
fn singles_narrow_and_saturate() {
    let in_mode = |mode: &'static str| {
        let whole = move |input| to_whole(single(input).into(), mode);
        [
            Check::of_float(format!("cvt.{mode}.f16.f32 %d16, %a32"), HALF, move |input| {
                let nearest = f16::from_f32(single(input));
                HALF.round(
                    nearest.to_bits().into(),
                    single(input).partial_cmp(&nearest.into()),
                    mode,
                )
            }),
            Check::of_float(format!("cvt.{mode}.bf16.f32 %d16, %a32"), BRAIN, move |input| {
                let nearest = bf16::from_f32(single(input));
                BRAIN.round(
                    nearest.to_bits().into(),
                    single(input).partial_cmp(&nearest.into()),
                    mode,
                )
            }),
            Check::exact(format!("cvt.{mode}i.s32.f32 %d32, %a32"), move |it| {
                (whole(it) as i32 as u32).into()
            }),
            Check::exact(format!("cvt.{mode}i.u16.f32 %d16, %a32"), move |it| {
                (whole(it) as u16).into()
            }),
            Check::of_float(format!("cvt.{mode}i.f32.f32 %d32, %a32"), SINGLE, move |it| {
                (whole(it) as f32).to_bits().into()
            }),
        ]
    };
    let checks: Vec<_> = MODES.into_iter().flat_map(in_mode).collect();
    assert_checks(&ROUTES, &checks, &SINGLE.inputs());
}

#[test]
fn halves_widen_and_integers_round() {
    let in_mode = |mode: &'static str| {
        let rounded = move |value: i128| {
            SINGLE.round(
                (value as f32).to_bits().into(),
                Some(value.cmp(&(value as f32 as i128))),
                mode,
            )
        };
        [
            Check::exact(format!("cvt.{mode}.f32.s32 %d32, %a32"), move |[a, ..]| {
                rounded((a as i32).into())
            }),
            Check::exact(format!("cvt.{mode}.f32.u64 %d32, %a64"), move |[a, ..]| {
                rounded(a.into())
            }),
            Check::exact(format!("cvt.{mode}.f32.s64 %d32, %a64"), move |[a, ..]| {
                rounded((a as i64).into())
            }),
        ]
    };
    let mut checks: Vec<_> = MODES.into_iter().flat_map(in_mode).collect();
    checks.push(Check::of_float("cvt.f32.f16 %d32, %a16", SINGLE, |[a, ..]| {
        f16::from_bits(a as u16).to_f32().to_bits().into()
    }));
    assert_checks(&ROUTES, &checks, &[HALF.inputs(), DOUBLE.inputs()].concat());
}

#[test]
fn doubles_narrow_and_saturate() {
    let in_mode = |mode: &'static str| {
        let whole = move |[a, ..]: [u64; 3]| to_whole(f64::from_bits(a), mode);
        let integer = |instruction, for_nan, cast: fn(f64) -> u64| {
            Check::exact(
                instruction,
                move |it| if whole(it).is_nan() { for_nan } else { cast(whole(it)) },
            )
        };
        [
            Check::of_float(format!("cvt.{mode}.f32.f64 %d32, %a64"), SINGLE, move |[a, ..]| {
                let (exact, nearest) = (f64::from_bits(a), f64::from_bits(a) as f32);
                SINGLE.round(nearest.to_bits().into(), exact.partial_cmp(&nearest.into()), mode)
            }),
            Check::of_float(format!("cvt.{mode}i.f64.f64 %d64, %a64"), DOUBLE, move |it| {
                whole(it).to_bits()
            }),
            integer(format!("cvt.{mode}i.s64.f64 %d64, %a64"), 1 << 63, |value| {
                value as i64 as u64
            }),
            integer(format!("cvt.{mode}i.u32.f64 %d32, %a64"), 1 << 31, |value| {
                (value as u32).into()
            }),
        ]
    };
    let checks: Vec<_> = MODES.into_iter().flat_map(in_mode).collect();
    assert_checks(&DOUBLE_ROUTES, &checks, &DOUBLE.inputs());
}

#[test]
fn powers_of_two_convert_to_and_from_scales() {
    let scale = |bits: u64, round: fn(f64) -> f64, greatest| {
        let value = f64::from(f32::from_bits(bits as u32));
        let exponent = (round(value.abs().log2()) + 127.0).clamp(0.0, greatest);
        if value.is_nan() { 255 } else { exponent as u64 }
    };
    let brain = |scale: u64| match scale & 255 {
        255 => 0x7fff,
        scale => u64::from(bf16::from_f64(2f64.powi(scale as i32 - 127)).to_bits()),
    };
    let checks = [
        Check::exact("cvt.rz.ue8m0x2.f32 %d16, %a32, %b32", move |[a, b, _]| {
            scale(a, f64::floor, 255.0) << 8 | scale(b, f64::floor, 255.0)
        }),
        Check::exact("cvt.rp.satfinite.ue8m0x2.bf16x2 %d16, %a32", move |[a, ..]| {
            scale(a & !0xffff, f64::ceil, 254.0) << 8 | scale(a << 16, f64::ceil, 254.0)
        }),
        Check::exact("cvt.rn.bf16x2.ue8m0x2 %d32, %a16", move |[a, ..]| {
            brain(a >> 8) << 16 | brain(a)
        }),
    ];
    assert_checks(&ROUTES, &checks, &SINGLE.inputs());
}

#[test]
fn random_bits_round_away_from_zero_when_they_carry() {
    let cases = [
        // A quarter of the way from 1 to the next, with just enough and just too little.
        ("f16x2", "0f3f800800, 0fbf800800, 0x180017ff", 0x3c01_bc00),
        ("bf16x2", "0f3f804000, 0fbf804000, 0xbfffc000", 0x3f80_bf81),
        // Half of the least subnormal, and past the greatest number.
        ("f16x2", "0f33000000, 0f33000000, 0x10000fff", 0x0001_0000),
        ("f16x2", "0f47800000, 0fff800000, 0x00001fff", 0x7c00_fc00),
        ("relu.satfinite.f16x2", "0f477ff000, 0fbf800000, 0x1fff1fff", 0x7bff_0000),
    ];
    let convert = |(at, (ty, operands, _))| {
        format!("cvt.rs.{ty}.f32 %r0, {operands}; st.global.u32 [%data+4*{at}], %r0;")
    };
    let body: String = cases.into_iter().enumerate().map(convert).collect();
    assert_words(&kernel("", &body), 1, &cases.map(|case| case.2));
}

#[test]
fn halves_join_the_arithmetic_of_singles() {
    let half = |bits: u64| f16::from_bits(bits as u16).to_f32();
    let brain = |bits: u64| bf16::from_bits(bits as u16).to_f32();
    let check = |instruction, operation: Box<dyn Fn(u64, u64, f32) -> f32>| {
        Check::of_float(instruction, SINGLE, move |[a, b, c]| {
            operation(a, b, f32::from_bits(c as u32)).to_bits().into()
        })
    };
    let checks = [
        check("add.f32.f16 %d32, %a16, %c32", Box::new(move |a, _, c| half(a) + c)),
        check("sub.rn.f32.bf16 %d32, %a16, %c32", Box::new(move |a, _, c| brain(a) - c)),
        check(
            "fma.rn.f32.f16 %d32, %a16, %b16, %c32",
            Box::new(move |a, b, c| half(a).mul_add(half(b), c)),
        ),
    ];
    assert_checks(&ROUTES, &checks, &SINGLE.inputs());
}
