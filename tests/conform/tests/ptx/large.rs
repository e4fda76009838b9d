//! Long and deep input, on a small stack.

use xlate::Shader;

use crate::{ROUTES, assert_words, kernel};

/// The bytes of the code for each route, from a thread with a 1 MB stack.
fn sizes(ptx: String) -> Result<Vec<usize>, xlate::Error> {
    let translate = move || {
        let shader = Shader::from_ptx(ptx)?;
        let size = |route: &crate::Route| {
            Ok(shader.translate(&route.options().block([32, 1, 1]))?.bytes().len())
        };
        ROUTES.iter().map(size).collect()
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(translate).unwrap().join().unwrap()
}

/// The copy of `text` whose number is `at`. There `#` is that number, and `^` the next.
fn copy(text: &str, at: usize) -> String {
    text.replace('#', &at.to_string()).replace('^', &(at + 1).to_string())
}

/// A kernel of `count` copies of `piece`, and then of `closing` in reverse.
fn repeated(count: usize, piece: &str, closing: &str) -> String {
    let (front, back) =
        ((0..count).map(|at| copy(piece, at)), (0..count).rev().map(|at| copy(closing, at)));
    let body: String = front.chain([format!("L{count}: M{count}: ")]).chain(back).collect();
    kernel(
        "",
        &format!("mov.u32 %r0, %t; setp.eq.u32 %q, %t, 1; {body} st.global.u32 [%mine], %r0;"),
    )
}

const STEP: &str = "mad.lo.u32 %r0, %r0, 3, #; setp.lt.s32 %p, %r0, 0;";

#[test]
fn output_grows_in_step_with_each_shape_of_input() {
    let shapes = [
        ("a line", STEP.to_owned(), ""),
        (
            "diamonds",
            format!("L#: {STEP} @%p bra M#; not.b32 %r0, %r0; bra L^; M#: neg.s32 %r0, %r0;"),
            "",
        ),
        ("nested conditions", format!("{STEP} @%p bra L#;"), "add.u32 %r0, %r0, 1; L#: "),
        (
            "overlapping branches",
            format!("L#: {STEP} @%p bra M^; M#: not.b32 %r0, %r0; @%q bra L^; neg.s32 %r0, %r0;"),
            "",
        ),
        (
            "loops with two entrances",
            format!("@%q bra M#; L#: not.b32 %r0, %r0; M#: {STEP} @%p bra L#;"),
            "",
        ),
        ("returns between barriers", format!("{STEP} @%p ret; bar.sync 0;"), ""),
    ];
    for (name, piece, closing) in shapes {
        let [small, large] =
            [250, 2000].map(|count| sizes(repeated(count, &piece, closing)).unwrap());
        assert!(
            small.iter().zip(&large).all(|(small, large)| *large < 10 * small),
            "{name}: {small:?}, {large:?}"
        );
    }
}

#[test]
fn a_hundred_thousand_instructions_translate() {
    let sizes =
        sizes(repeated(25_000, &format!("{STEP} @%p bra L#; not.b32 %r0, %r0; L#: "), "")).unwrap();
    assert!(sizes.iter().all(|size| (1 << 20..1 << 24).contains(size)), "{sizes:?}");
}

#[test]
fn conditions_too_deep_to_nest_keep_their_meaning() {
    let ptx = repeated(60, "setp.eq.u32 %p, %t, #; @%p bra L#;", "add.u32 %r0, %r0, 100; L#: ");
    assert_words(
        &ptx,
        64,
        &(0..64).map(|thread| thread + 100 * thread.min(60)).collect::<Vec<_>>(),
    );
}

#[test]
fn a_long_chain_of_calls_translates() {
    let link = |at| {
        format!(".func (.reg .b32 %y) f{}(.reg .b32 %x) {{ call (%y), f{at}, (%x); }}\n", at + 1)
    };
    let chain: String = (0..5000).map(link).collect();
    let declarations =
        format!(".func (.reg .b32 %y) f0(.reg .b32 %x) {{ not.b32 %y, %x; }} {chain}");
    let sizes =
        sizes(kernel(&declarations, "call (%r0), f5000, (%t); st.global.u32 [%mine], %r0;"))
            .unwrap();
    assert!(sizes.iter().all(|size| (100_000..2_000_000).contains(size)), "{sizes:?}");
}

#[test]
fn code_that_would_grow_as_the_square_of_the_input_is_an_error() {
    let each = |text: &str| -> String { (0..600).map(|at| copy(text, at)).collect() };
    let shared = each(".func f^() { call f#; }") + &each(".entry k#() { call f600; }");
    let table = each(".func f#() {}") + &format!(".global .u64 all[] = {{ {} f0 }};", each("f#,"));
    let indirect = "shape: .callprototype _ ();".to_owned() + &each("call %w0, (), shape;");
    for ptx in [kernel(&format!(".func f0() {{}} {shared}"), ""), kernel(&table, &indirect)] {
        let error = sizes(ptx).unwrap_err().to_string();
        assert!(error.contains("[ptx-limit]") && error.contains("64 times"), "{error:.300}");
    }
}

#[test]
fn a_chain_of_operators_has_no_limit() {
    let ptx = kernel("", &format!("st.global.u32 [%mine], 0{};", " + 3".repeat(100_000)));
    assert_words(&ptx, 1, &[300_000]);
    sizes(ptx).unwrap();
}

#[test]
fn nesting_past_a_limit_is_an_error() {
    let moved = |operand: String| kernel("", &format!("mov.u32 %r0, {operand};"));
    let nested = |depth: usize| {
        [
            moved(format!("{}1{}", "(".repeat(depth), ")".repeat(depth))),
            moved(format!("{}1", "~".repeat(depth))),
            moved(format!("{}1", "0 ? 1 : ".repeat(depth))),
            repeated(depth, "{", "}"),
            repeated(depth, &format!("L#: {STEP}"), "not.b32 %r0, %r0; @%p bra L#;"),
        ]
    };
    for (shallow, deep) in nested(40).into_iter().zip(nested(20_000)) {
        sizes(shallow).unwrap();
        let error = sizes(deep).unwrap_err().to_string();
        assert!(error.contains("[ptx-limit]"), "{error:.300}");
    }
}
