//! Declarations, constants and limits, which need no device to check.

use xlate_front_ptx::{Options, Program};
use xlate_ir::{Diagnostic, text};

use crate::{HEADER, TARGET};

fn source(declarations: &str, body: &str) -> String {
    format!(
        "{HEADER}{declarations} .entry test(.param .u64 data) {{
            .reg .b64 %data, %w; .reg .b32 %r; .reg .b16 %h;
            ld.param.u64 %data, [data]; {body}
        }}"
    )
}

fn ir(declarations: &str, body: &str) -> Result<String, Diagnostic> {
    let program = Program::new(source(declarations, body))?;
    Ok(text::print(&program.translate(&[], &Options::default(), &TARGET)?.module))
}

/// `count` copies of `piece`, in which `#` is the copy's number and `^` the next.
fn copies(count: usize, piece: &str) -> String {
    let copy = |at: usize| piece.replace('#', &at.to_string()).replace('^', &(at + 1).to_string());
    (0..count).map(copy).collect()
}

#[test]
fn a_half_is_rounded_once() {
    let table = ".global .f16 it[] = { 1.000488281251, 1.00048828125, 65519.9999, 65520.0 };";
    let program = Program::new(source(table, "mov.u64 %w, it;")).unwrap();
    let halves = [0x3c01, 0x3c00, 0x7bff, 0x7c00].map(u16::to_le_bytes);
    assert_eq!(program.data().variables[0].initial, halves.as_flattened());
}

#[test]
fn a_modifier_may_follow_the_type() {
    let sum = |name| ir("", &format!("{name} %r, %r, 1.5; st.global.f32 [%data], %r;")).unwrap();
    assert_eq!(sum("add.f32.rz"), sum("add.rz.f32"));
}

#[test]
fn a_kernel_may_use_a_register_at_module_scope() {
    let body = "mov.u32 %outer, 7; st.global.u32 [%data], %outer;";
    assert_eq!(
        ir(".reg .b32 %outer;", body).unwrap(),
        ir("", &format!(".reg .b32 %outer; {body}")).unwrap()
    );
}

#[test]
fn what_would_change_its_meaning_is_refused_where_it_stands() {
    let cases = [
        (".reg .b32 %outer; .func set() { mov.u32 %outer, 7; }", "", "ptx-unsupported", "%outer"),
        (".shared .u32 cell = 5;", "", "ptx-declaration", "cell"),
        (".entry other(.reg .b32 %x) {}", "", "ptx-declaration", "%x"),
        (".global .bf16 it = 1.5;", "mov.u64 %w, it;", "ptx-constant", "1.5"),
        ("", "cvt.f32.bf16 %r, 1.5;", "ptx-operands", "1.5"),
        ("", "add.f16x2 %r, %r, 0x3c003c00;", "ptx-operands", "0x3c003c00"),
        (
            ".shared .u32 cell;",
            "mov.u64 %w, generic(cell);",
            "ptx-unsupported",
            "mov.u64 %w, generic(cell);",
        ),
    ];
    for (declarations, body, code, place) in cases {
        let (error, source) = (ir(declarations, body).unwrap_err(), source(declarations, body));
        let found = &source[error.place.as_ref().unwrap().span.range()];
        assert_eq!((error.code, found), (code, place), "{error}");
    }
}

#[test]
fn a_short_source_cannot_ask_for_a_huge_translation() {
    let shared_targets = format!("all: .branchtargets {} L0;", copies(1100, "L#,"));
    let bodies = [
        shared_targets + &copies(1100, "L#: brx.idx %r, all;"),
        copies(600, "{ .param .b8 given[32764]; st.param.u32 [given], 0; }"),
        ".param .b8 given[32764];".to_owned() + &copies(200, "call take, (given);"),
    ];
    for body in bodies {
        let error = ir(".func take(.param .b8 whole[32764]) {}", &body).map(drop).unwrap_err();
        assert_eq!(error.code, "ptx-limit", "{error}");
    }
}

#[test]
fn a_call_through_a_pointer_pays_for_signatures_and_not_for_functions_that_cannot_fit() {
    let translate = |function: &str| {
        let all = format!(
            "{} .global .u64 all[] = {{ {} g }};",
            copies(1100, function),
            copies(1100, "f#,")
        );
        let calls = copies(1100, "call %w, (), shape;");
        let body = format!("shape: .callprototype _ (); ld.global.u64 %w, [all]; {calls}");
        ir(&format!(".func g() {{}} {all}"), &body).map(drop).map_err(|error| error.code)
    };
    assert_eq!(translate(".func f#(.param .b32 x) {}"), Ok(()));
    assert_eq!(translate(".func f#(.param .b32 x[^]) {}"), Err("ptx-limit"));
}

#[test]
fn checking_kernels_has_the_limit_of_translating_them() {
    let chain = copies(600, ".func f^() { call f#; }") + &copies(600, ".entry k#() { call f600; }");
    let program = Program::new(source(&format!(".func f0() {{}} {chain}"), "")).unwrap();
    assert_eq!(program.faults(&TARGET).map(|fault| fault.code).collect::<Vec<_>>(), ["ptx-limit"]);
}
