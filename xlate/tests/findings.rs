//! Inputs that the fuzzers found, cut down, and others of their kinds.

use xlate::{Language, Options, Shader, Target};

/// Asserts that `source` is refused with `words`, at text that starts with `place`.
#[track_caller]
fn refused(language: Language, source: &str, words: &str, place: &str) {
    let shader = Shader::new(language, "input", source);
    let error = shader.and_then(|it| it.translate(&Options::new(Target::Spirv))).unwrap_err();
    let first = &error.diagnostics()[0];
    let found = &source[first.place.as_ref().unwrap().span.range()];
    assert!(first.message.contains(words) && found.starts_with(place), "{error}");
}

/// The same for IR, whose lines end at `;`.
#[track_caller]
fn refused_ir(source: &str, words: &str, place: &str) {
    refused(Language::Ir, &source.replace(';', "\n"), words, place);
}

fn ptx(text: &str) -> String {
    format!(".version 8.5\n.target sm_90\n.address_size 64\n{text}")
}

#[test]
fn a_ptx_parameter_cannot_be_in_memory() {
    for signature in ["f(.shared .b32 x)", "(.local .b32 x) f()", "f(.global .b32 x)"] {
        let source = ptx(&format!(".func {signature} {{ ret; }} .entry k() {{ call f; }}"));
        refused(Language::Ptx, &source, "`.param` or `.reg`", "x");
    }
}

#[test]
fn a_kernels_own_parameter_is_limited_like_any_other() {
    let kernel = |bytes| ptx(&format!(".entry k(.param .b8 big[{bytes}]) {{ ret; }}"));
    Shader::from_ptx(kernel(32_764)).unwrap();
    refused(Language::Ptx, &kernel(32_765), "at most 32764 bytes", "big");
}

#[test]
fn ir_has_unusual_scalars_only_as_ptx_uses_them() {
    refused_ir("var<workgroup> @a: array<atomic<u16>, 3>", "WGSL has no scalar", "@a");
    refused_ir("override $width: u16", "WGSL has no scalar", "$width");
    let exact = |line| format!("semantics exact; fn f() {{; {line}; }}");
    refused_ir(&exact("%a: f64 = sin f64(1.0)"), "cannot be used here", "%a");
    refused_ir(&exact("%a: u8 = add u8(1), u8(2)"), "cannot be used here", "%a");
    refused_ir(&exact("%a: ptr<function, mat2x2<f64>> = var"), "cannot be used here", "%a");
}

#[test]
fn ir_members_are_aligned() {
    for (align, offset) in [(4, 2), (2, 4)] {
        let source = format!("struct S [size(8) align({align})] {{; m: u32 [offset({offset})]; }}");
        refused_ir(&source, "not aligned", "m");
    }
}

#[test]
fn only_a_resource_of_the_ir_has_a_binding() {
    refused_ir("var<private> @a: u32 [group(0) binding(0)]", "only a resource", "@a");
}

#[test]
fn the_entry_points_of_the_ir_have_distinct_names() {
    let source = "fn m() {;}; fn m.1() {;}; entry fragment m(); entry fragment m.1()";
    refused_ir(source, "two entry points", "m.1");
}
