//! Each limit is exact, and input at or far past it fits a small stack.

use xlate_front_wgsl::{Code, limits};

use crate::{accepts, body, codes, rejects};

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(test);
    thread.expect("the thread starts").join().expect("the test passes");
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn the_deepest_expression_fits_in_the_deepest_block() {
    on_a_small_stack(|| {
        let expression = nested("1 + 2 * abs(", "0", ") * 0", limits::EXPRESSION_DEPTH);
        for (open, close) in
            [("if true {", "}"), ("for (;;) {", "break; }"), ("switch 1 { default {", "}}")]
        {
            accepts(&body(&nested(
                open,
                &format!("_ = {expression};"),
                close,
                limits::BRACE_DEPTH,
            )));
        }
    });
}

#[test]
fn deeper_nesting_is_refused() {
    on_a_small_stack(|| {
        for excess in [1, 10_000] {
            rejects(
                &body(&nested("{", "", "}", limits::BRACE_DEPTH + excess)),
                Code::LimitExceeded,
            );
            for (open, close) in [("(", ")"), ("~", ""), ("abs(", ")"), ("array<", ", 1>")] {
                let expression = nested(open, "1", close, limits::EXPRESSION_DEPTH + excess);
                rejects(&format!("const a = {expression};"), Code::LimitExceeded);
            }
        }
    });
}

#[test]
fn types_are_limited_in_depth_and_size() {
    on_a_small_stack(|| {
        let array = |depth| nested("array(", "1", ")", depth);
        accepts(&format!("var<private> a = {};", array(limits::TYPE_DEPTH)));
        rejects(&format!("const a = {};", array(limits::TYPE_DEPTH + 1)), Code::LimitExceeded);
        rejects("alias A = array<vec4f, 200000000>;", Code::LimitExceeded);
        rejects(
            "struct S { @size(2000000000) a: u32, @size(2000000000) b: u32 }",
            Code::LimitExceeded,
        );
    });
}

#[test]
fn a_constant_cannot_expand_without_bound() {
    let level = |i| format!("const c{} = array({});", i + 1, format!("c{i},").repeat(16));
    let bomb = format!("const c0 = 1; {}", (0..7).map(level).collect::<String>());
    assert_eq!(codes(&bomb), ["constant-too-large"]);
    accepts("const zeros = array<u32, 250000000>(); const_assert zeros[7] == 0;");
}

#[test]
fn chains_have_no_limit() {
    on_a_small_stack(|| {
        const LONG: usize = 10_000;
        accepts(&body(&format!("var x = 1; x = x{};", " + x".repeat(LONG))));
        accepts(&body(&format!("var x = true; x = x{};", " && x".repeat(LONG))));
        accepts(&body(&format!("var x = vec2(1); x = x{};", ".yx".repeat(LONG))));
        accepts(&body(&format!("{}{{}}", "if true {} else ".repeat(LONG))));
        let calls: String = (0..LONG).map(|i| format!("fn f{i}() {{ f{}(); }}", i + 1)).collect();
        accepts(&format!("{calls} fn f{LONG}() {{}}"));
        rejects(&format!("{calls} fn f{LONG}() {{ f0(); }}"), Code::Recursion);
    });
}

#[test]
fn many_misspelt_members_of_a_large_structure_are_refused() {
    let members: String = (0..limits::MEMBERS).map(|i| format!("m{i}: u32,")).collect();
    let source =
        format!("struct S {{ {members} }} fn f(s: S) {{ {} }}", "_ = s.mxxxx;".repeat(20_000));
    assert_eq!(codes(&source), ["unknown-member"; limits::ERRORS]);
}
