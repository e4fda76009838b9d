//! Blank space, comments, names, literals and template lists.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use xlate_front_wgsl::Code;
use xlate_ir::{Literal, Scalar};

use crate::{accepts, body, diagnostics, rejects, value};

#[test]
fn every_line_break_ends_a_comment() {
    for end in ["\n", "\r", "\x0b", "\x0c", "\u{85}", "\u{2028}", "\u{2029}"] {
        accepts(&format!("// größer \t{end}const a = 1; const b = a;"));
        rejects(&format!("// comment{end}const a = b;"), Code::UnknownName);
    }
    accepts("// a mark is blank space, but no line break \u{200e} $");
}

#[test]
fn block_comments_nest() {
    accepts("/* a /* b */ c */ /*/ */ /**/ const/***/a = 1;");
    rejects("/* a /* b */", Code::UnclosedComment);
}

#[test]
fn null_characters_and_byte_order_marks_are_refused() {
    for source in ["\0", "// \0", "/* \0 */", "\u{feff}"] {
        rejects(source, Code::InvalidCharacter);
    }
}

#[test]
fn names_that_differ_anywhere_are_different() {
    let names = (1..40).flat_map(|length| ["a", "b", "é"].map(|last| "n".repeat(length) + last));
    let declarations: String = names.clone().map(|name| format!("override {name} = 1;")).collect();
    let uses: String = names.map(|name| format!("_ = {name};")).collect();
    assert_eq!(accepts(&(declarations + &body(&uses))).overrides.len(), 39 * 3);
}

#[test]
fn names_survive_the_growth_of_the_table() {
    let chain: String = (0..3000).map(|i| format!("const c{i} = c{} + 1;", i + 1)).collect();
    accepts(&format!("{chain} const c3000 = 0; const_assert c0 == i32(3000);"));
}

#[test]
fn some_names_are_not_allowed() {
    rejects("const __a = 1;", Code::ReservedName);
    rejects("const class = 1;", Code::ReservedName);
    rejects("const _ = 1;", Code::UnexpectedToken);
    accepts("const _a = 1; const 朝焼け = _a; const f32 = 2; const read = f32;");
}

#[test]
fn literals_have_their_exact_values() {
    assert_eq!(value("0xffffffffu"), Literal::u32(u32::MAX));
    assert_eq!(value("0x1f"), Literal::i32(31));
    assert_eq!(value("0x1.8p1f"), Literal::f32(3.0));
    assert_eq!(value("0x.8"), Literal::f32(0.5));
    assert_eq!(value("0x1p-149f"), Literal::f32(f32::from_bits(1)));
    assert_eq!(value("0x1.ffcp15h"), Literal::float(Scalar::F16, 65504.0));
    // By way of `f32` this would be a tie, and round down to 1.
    assert_eq!(value("1.00048828125001h"), Literal::float(Scalar::F16, 1.0009765625));
    assert_eq!(value("00.5e1"), Literal::f32(5.0));
    assert_eq!(value("1e-999"), Literal::f32(0.0));
    assert_eq!(value("9223372036854775807 == 0x7fffffffffffffff"), Literal::bool(true));
    assert_eq!(value("0x1p-1074 > 0 && 0x1p-1075 == 0 && 0x1.8p-1075 > 0"), Literal::bool(true));
    assert_eq!(value("0x1.00000000000008p0 == 1"), Literal::bool(true));
    assert_eq!(value("0x1.0000000000000800000001p0 > 1"), Literal::bool(true));
}

#[test]
fn literals_that_do_not_fit_or_are_malformed_are_refused() {
    let too_large = [
        "2147483648i",
        "4294967296u",
        "9223372036854775808",
        "1e309",
        "1e39f",
        "65536h",
        "0x1p1024",
    ];
    let inexact = ["0x1.00000001p0f", "0x1p-150f", "0x1p-2000f", "0x1.001p0h"];
    let malformed = ["012", "01f", "1e", "0x", "0x.p0", "1.0u", "1ab", "0x1.0h"];
    for literal in [&too_large[..], &inexact, &malformed].concat() {
        rejects(&format!("enable f16; const a = {literal};"), Code::InvalidLiteral);
    }
}

#[test]
fn template_lists_are_told_from_comparisons() {
    accepts("const a:array<vec2<i32>,1>=array<vec2<i32>,1>();");
    accepts("const a = array<i32, select(2, 3, 1 > 2)>(1, 2);");
    accepts("const b = 1; const a = array<i32, b << 1>(1, 2);");
    accepts("const b = 1; const a = b < 2 || b > 3;");
    rejects("const b = 1; const a = select(b < 2, b > (3), true);", Code::TemplateArguments);
}

#[test]
fn two_minus_signs_in_an_expression_are_two_operators() {
    assert_eq!(value("5--3"), Literal::i32(8));
    assert_eq!(value("--3"), Literal::i32(3));
    assert_eq!(value("5---3"), Literal::i32(2));
}

/// Tokens that need no space between them, except where there is a `~`.
const TOKENS: &str = "fn~ f ( x1 : f32 , a_name_of_more_than_sixteen_bytes : u32 ) -> bool { \
    var~ é : array < vec2 < f32 > , ( 8 >> 2 ) > = array < vec2 < f32 > , 2 > ( ) ; \
    var~ n = a_name_of_more_than_sixteen_bytes ; n >>= 1u ; n <<= 1u ; n ^= 0x1e - 1 ; \
    é [ 1 ] . x = - 1. * .5 + 1e-2 * - x1 - 0x1.p-3 ; é [ 0 ] . y *= 1.e+1f ; \
    return~ x1 >= 1.5 && ! ( n >> 1u != 2 ) && é [ 1 ] . x <= 1e-2 ; }";

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn decimal_and_hexadecimal_floats_agree(bits in 0..f64::INFINITY.to_bits()) {
        let (exponent, fraction) = (bits >> 52, bits & ((1 << 52) - 1));
        let hexadecimal = format!("0x{}.{fraction:013x}p{}", exponent.min(1), exponent.max(1) as i64 - 1023);
        prop_assert_eq!(value(&format!("{hexadecimal} == {:e}", f64::from_bits(bits))), Literal::bool(true));
    }

    #[test]
    fn blank_space_between_tokens_changes_nothing(
        gaps in prop::collection::vec(r"( {0,70}|\t|\r\n|\u{2028}|/\*\*/|//é\n)?", TOKENS.split(' ').count()),
    ) {
        let spread: String = TOKENS.split(' ').zip(gaps).map(|(token, gap)| gap + &token.replace('~', " ")).collect();
        let text = |source: &str| xlate_ir::text::print(&accepts(source));
        prop_assert_eq!(text(&spread), text(&TOKENS.replace('~', " ")));
    }

    #[test]
    fn short_decimals_round_like_long_ones(digits in 0..1u64 << 54, power in -20..20) {
        let zeros = "0".repeat(30);
        prop_assert_eq!(value(&format!("{digits}e{power} == {digits}.{zeros}e{power}")), Literal::bool(true));
    }

    #[test]
    fn every_error_in_any_text_lies_within_it(source in r"(\PC|[0-9a-fxp_.+*/<>(){};@#-]|\n|fn |var |if ){0,60}") {
        for diagnostic in diagnostics(&source) {
            let place = diagnostic.place.as_ref().and_then(|place| source.get(place.span.range()));
            prop_assert!(place.is_some(), "{diagnostic:?}");
        }
    }
}
