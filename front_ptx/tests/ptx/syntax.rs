//! The parser, on generated and on damaged text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xlate_front_ptx::ast::{Instruction, Opcode, StatementKind};
use xlate_front_ptx::{Options, Program, parse};

use crate::{HEADER, TARGET};

const KERNEL: &str = include_str!("../../../examples/cuda/dot.ptx");

/// A constant expression with no more parentheses than it needs.
#[derive(Clone, Debug)]
struct Expression {
    text: String,
    precedence: u8,
    value: i64,
}

impl Expression {
    fn within(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }
}

type Operator = (&'static str, u8, fn(i64, i64) -> i64);

/// Those that give a signed result for signed operands.
const OPERATORS: &[Operator] = &[
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("==", 3, |a, b| (a == b).into()),
    ("!=", 3, |a, b| (a != b).into()),
    ("<", 4, |a, b| (a < b).into()),
    (">=", 4, |a, b| (a >= b).into()),
    ("+", 5, i64::wrapping_add),
    ("-", 5, i64::wrapping_sub),
    ("*", 6, i64::wrapping_mul),
];

fn expressions() -> impl Strategy<Value = Expression> {
    let literal = (0..4, 0..300i64).prop_map(|(radix, value)| {
        let forms = [
            format!("{value}"),
            format!("{value:#x}"),
            format!("0{value:o}"),
            format!("{value:#b}"),
        ];
        Expression { text: forms[radix as usize].clone(), precedence: 8, value }
    });
    literal.prop_recursive(5, 40, 3, |part| {
        let binary = (part.clone(), prop::sample::select(OPERATORS), part.clone()).prop_map(
            |(a, (symbol, precedence, apply), b)| {
                let text =
                    format!("{} {symbol} {}", a.within(precedence), b.within(precedence + 1));
                Expression { text, precedence, value: apply(a.value, b.value) }
            },
        );
        let negation = part.clone().prop_map(|a| Expression {
            text: format!("- {}", a.within(7)),
            precedence: 7,
            value: a.value.wrapping_neg(),
        });
        let choice = [part.clone(), part.clone(), part].prop_map(|[condition, a, b]| Expression {
            text: format!("{} ? {} : {}", condition.within(1), a.text, b.text),
            precedence: 0,
            value: if condition.value != 0 { a.value } else { b.value },
        });
        prop_oneof![4 => binary, 1 => negation, 1 => choice]
    })
}

/// The opcode, the modifiers and the count of operands of each instruction.
fn outline(source: &str) -> Vec<(Opcode, Vec<&str>, usize)> {
    let module = parse(source).unwrap();
    let instructions = module.statements.as_slice().iter().filter_map(|it| match it.kind {
        StatementKind::Instruction(instruction) => Some(instruction),
        _ => None,
    });
    let words = |it: Instruction| {
        module.modifiers[it.modifiers].iter().map(|span| &source[span.range()]).collect()
    };
    instructions.map(|it| (it.opcode, words(it), it.operands.len())).collect()
}

/// Translates `source`, or finds that its error points into it.
fn assert_answered(source: &str) {
    let outcome =
        Program::new(source).and_then(|it| it.translate(&[], &Options::default(), &TARGET));
    match outcome {
        Ok(translation) => xlate_validator::verify(&translation.module).unwrap(),
        Err(error) => {
            assert!(source.get(error.place.as_ref().unwrap().span.range()).is_some(), "{error}")
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn an_initialiser_has_the_value_that_c_gives(expression in expressions()) {
        let program = Program::new(format!("{HEADER}.global .s64 it = {}; .entry uses() {{ st.s64 [it], 0; }}", expression.text)).unwrap();
        let mut bytes = program.data().variables[0].initial.clone();
        bytes.resize(8, 0);
        prop_assert_eq!(bytes, expression.value.to_le_bytes());
    }

    #[test]
    fn comments_and_blanks_change_nothing(
        gaps in prop::collection::vec(prop::sample::select(&[" ", "\t", "\r\n", " /* ; } */ ", " // {\n"][..]), 1..9),
    ) {
        let (head, body) = KERNEL.split_at(KERNEL.find(".visible").unwrap());
        let spaced: String = body.split_whitespace().zip(gaps.iter().cycle()).flat_map(|(word, gap)| [word, gap]).collect();
        let source = format!("{head}{spaced}");
        prop_assert_eq!(outline(&source), outline(KERNEL));
    }

    #[test]
    fn a_cut_gives_ir_or_an_error(start in 0..KERNEL.len(), length in 0..40usize, filler in "[ -~é]{0,3}") {
        assert_answered(&[&KERNEL[..start], &filler, KERNEL.get(start + length..).unwrap_or("")].concat());
    }

    #[test]
    fn a_misplaced_word_gives_ir_or_an_error(from: prop::sample::Index, to: prop::sample::Index) {
        let mut words: Vec<_> = KERNEL.split_inclusive([' ', '.', ',', ';']).filter(|&word| word != " ").collect();
        let word = *from.get(&words);
        *to.get_mut(&mut words) = word;
        assert_answered(&words.concat());
    }
}
