//! The limits of `docs/limits.md`, from text to every target, on a thread with a 1 MB stack.

use std::io::ErrorKind;
use std::path::Path;

use xlate::{Error, Language, Layout, Options, ReadOptions, Shader, Target};

/// The size of each target's output, or its error.
type Outcomes = Vec<Result<usize, Error>>;

fn translate(read: impl FnOnce() -> Result<Shader, Error> + Send) -> Result<Outcomes, Error> {
    let work = || {
        let shader = read()?;
        let write = |target| {
            let output = shader.translate(&Options::new(target))?;
            assert_eq!(output.reflection().map(|it| it.to_json()).is_some(), target.has_slots());
            Ok(output.bytes().len())
        };
        Ok([Target::Spirv, Target::Hlsl, Target::Msl, Target::C, Target::Ir].map(write).into())
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn of_text(language: Language, text: String) -> Result<Outcomes, Error> {
    translate(|| Shader::new(language, "input", text))
}

#[track_caller]
fn sizes(outcomes: Result<Outcomes, Error>) -> Vec<usize> {
    let sizes = outcomes.and_then(|outcomes| outcomes.into_iter().collect());
    sizes.unwrap_or_else(|error: Error| panic!("{:.500}", error.to_string()))
}

#[track_caller]
fn assert_located(error: &Error, words: &str) {
    let first = &error.diagnostics()[0];
    assert!(first.place.is_some() && first.message.contains(words), "{:.500}", error.to_string());
}

/// `count` copies of `text`, in which `{i}` is a copy's number and `{j}` the next.
fn each(count: usize, text: &str) -> String {
    let copy = |i: usize| text.replace("{i}", &i.to_string()).replace("{j}", &(i + 1).to_string());
    (0..count).map(copy).collect()
}

fn nested(depth: usize, open: &str, inside: &str, close: &str) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

fn wgsl(declarations: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> x: u32; {declarations}
         @compute @workgroup_size(1) fn main() {{ {body} }}"
    )
}

fn ir(declarations: &str, body: &str) -> String {
    format!(
        "var<storage, read_write> @x: u32 [group(0) binding(0)]
         {declarations}
         fn main() {{\n %v0: u32 = load @x \n %c: bool = eq %v0, 1u \n {body} \n}}
         entry compute main() workgroup_size(1u, 1u, 1u)"
    )
}

/// Makes a source of some size.
type Shape = fn(usize) -> String;

#[test]
fn wgsl_at_a_limit_reaches_every_target_and_past_it_is_an_error() {
    let shapes: [(usize, Shape); 10] = [
        (1024, |n| {
            let members = each(n, "@location({i}) m{i}: f32,");
            format!(
                "struct S {{ {members} }} @fragment fn main(s: S) -> @location(0) f32 {{ return s.m0; }}"
            )
        }),
        (127, |n| wgsl("", &nested(n, "if x > 1 {", "x++;", "x--; }"))),
        (127, |n| wgsl("", &nested(n, "while x > 1 {", "x--;", "}"))),
        (512, |n| wgsl("", &format!("x = {};", nested(n, "x * countOneBits(", "x", ")")))),
        (512, |n| wgsl("", &format!("x = {}x;", "~".repeat(n)))),
        (255, |n| {
            let ty = nested(n, "array<", "u32", ", 1>");
            wgsl(
                &format!("var<workgroup> a: {ty};"),
                &format!("let b = a; x = b{};", "[x]".repeat(n)),
            )
        }),
        (255, |n| {
            let value = nested(n, "array(", "7u", ")");
            wgsl(&format!("const a = {value};"), &format!("x = a{};", "[x]".repeat(n)))
        }),
        (255, |n| {
            let parameters = each(n, "p{i}: u32,");
            wgsl(&format!("fn f({parameters}) {{ x = p0; }}"), &format!("f({});", "x,".repeat(n)))
        }),
        (16_383, |n| {
            wgsl(&format!("struct S {{ {} }}", each(n, "m{i}: u32,")), "var s: S; x = s.m0;")
        }),
        (16_383, |n| {
            wgsl("", &format!("switch x {{ case {} {{ x++; }} default {{}} }}", each(n, "{i},")))
        }),
    ];
    for (limit, shape) in shapes {
        assert!(sizes(of_text(Language::Wgsl, shape(limit))).iter().all(|&size| size > 0));
        assert_located(&of_text(Language::Wgsl, shape(limit + 1)).unwrap_err(), &limit.to_string());
    }
}

#[test]
fn the_deepest_structure_is_copied_between_buffers() {
    // SPIR-V wraps a buffer's type in one more.
    let tower = format!("struct T0 {{ m: mat2x2f }} {}", each(251, "struct T{j} { m: T{i} }"));
    let buffers = "@group(1) @binding(0) var<uniform> a: T251;
                   @group(1) @binding(1) var<storage, read_write> b: T251;";
    let sizes = sizes(of_text(Language::Wgsl, wgsl(&(tower + buffers), "b = a;")));
    assert!(sizes.iter().all(|&size| size < 1 << 20), "{sizes:?}");
}

#[track_caller]
fn assert_linear(translate: impl Fn(usize) -> Result<Outcomes, Error>) {
    let [small, large] = [200, 2000].map(|count| sizes(translate(count)));
    assert!(
        small.iter().zip(&large).all(|(small, large)| *large < 13 * small),
        "{small:?} {large:?}"
    );
}

#[test]
fn output_grows_in_step_with_each_shape_of_ir() {
    let shapes: [Shape; 4] = [
        |n| ir("", &(each(n, "%v{j}: u32 = add %v{i}, {i}u\n") + &format!("store @x, %v{n}"))),
        |n| ir("", &nested(n, "if %c {\n store @x, 1u\n } else {\n", "", "}\n")),
        |n| {
            ir(
                &(each(n, "fn f{i}() {\n call f{j}()\n}\n") + &format!("fn f{n}() {{\n}}")),
                "call f0()",
            )
        },
        |n| ir("", &each(n, "%same.{i}: ptr<function, u32> = var %v0\n")),
    ];
    for shape in shapes {
        assert_linear(|count| of_text(Language::Ir, shape(count)));
    }
}

#[test]
fn ir_that_nests_too_deep_is_an_error() {
    let loops = ir("", &nested(20_000, "loop {\n", "", "break\n}\n"));
    assert_located(&of_text(Language::Ir, loops).unwrap_err(), "loops nest more than 1023");

    let conditions = ir("", &nested(20_000, "if %c {\n store @x, 1u\n", "", "}\n"));
    for (outcome, limit) in
        of_text(Language::Ir, conditions).unwrap().iter().zip(["1023", "250", "250"])
    {
        assert_located(outcome.as_ref().unwrap_err(), limit);
    }
}

/// A root that calls `m0::f`, `count` modules of `text`, and a `last` one.
fn chain(count: usize, text: &str, last: &str) -> Result<Outcomes, Error> {
    let load = |path: &Path| {
        let number = path.to_str().unwrap().trim_matches(|it: char| !it.is_ascii_digit());
        Ok(match number.parse::<usize>() {
            Err(_) => wgsl("", "x = package::m0::f(x);").into(),
            Ok(at) if at < count => text.replace("{j}", &(at + 1).to_string()).into(),
            Ok(at) if at == count => last.into(),
            Ok(_) => return Err(ErrorKind::NotFound.into()),
        })
    };
    translate(|| Shader::load("main.wesl", &ReadOptions::default(), &load))
}

#[test]
fn output_grows_in_step_with_deep_diamond_and_cyclic_imports() {
    let last = "fn f(a: u32) -> u32 { return a; } fn g(a: u32) -> u32 { return ~a; }";
    for text in [
        "fn f(a: u32) -> u32 { return super::m{j}::f(a); }",
        "import super::m{j} as m;
         fn f(a: u32) -> u32 { return m::f(a) + m::g(a); } fn g(a: u32) -> u32 { return m::g(m::f(a)); }",
        "const own = {j}u; fn f(a: u32) -> u32 { return super::m{j}::f(a) + own + super::m0::own; }",
    ] {
        assert_linear(|count| chain(count, text, last));
    }
}

#[test]
fn a_long_cycle_of_imports_or_of_imported_calls_is_an_error() {
    let exports = chain(5000, "public import super::m{j}::f;", "public import super::m0::f;");
    assert_located(&exports.unwrap_err(), "leads back to itself");
    let call = "fn f(a: u32) -> u32 { return super::m{j}::f(a); }";
    assert_located(&chain(5000, call, &call.replace("{j}", "0")).unwrap_err(), "itself");
}

#[test]
fn a_chain_of_calls_that_each_add_a_global_is_refused_past_the_limit() {
    let chain = |count| {
        let links = each(count, "var<private> p{i}: u32; fn f{i}() { p{i}++; f{j}(); }");
        Shader::from_wgsl(wgsl(&format!("{links} fn f{count}() {{}}"), "f0();"))
    };
    assert!(chain(5_700).is_ok());
    assert_located(&chain(5_800).unwrap_err(), "limit of 16777216");
}

/// `source` is valid, and its translation is refused with these `words`.
#[track_caller]
fn assert_explodes(source: String, options: &Options, words: &str) {
    assert_located(&Shader::from_wgsl(source).unwrap().translate(options).unwrap_err(), words);
}

const ENTRY: &str = "@compute @workgroup_size(1) fn";

/// A function `f` that uses `count` private variables.
fn user_of(count: usize) -> String {
    each(count, "var<private> p{i}: u32;") + "fn f() {" + &each(count, "p{i}++;") + "}"
}

#[test]
fn globals_that_are_passed_or_declared_again_and_again_are_refused() {
    let [msl, spirv] = [Target::Msl, Target::Spirv].map(Options::new);
    let links = each(2_000, "var<private> p{i}: u32; fn f{i}() { p{i}++; f{j}(); }");
    let calls = wgsl(&user_of(1_500), &"f();".repeat(1_500));
    for source in [wgsl(&(links + "fn f2000() {}"), "f0();"), calls] {
        assert!(Shader::from_wgsl(&source).unwrap().translate(&spirv).is_ok());
        assert_explodes(source, &msl, "passing each function the globals");
    }
    let entries = each(1_500, &format!("{ENTRY} m{{i}}() {{ f(); }}"));
    assert_explodes(user_of(1_500) + &entries, &spirv, "globals of each entry point");
    let zeroed = format!("struct S {{ {} }} var<workgroup> s: S;", each(500, "m{i}: atomic<u32>,"));
    assert_explodes(zeroed + "fn f() { _ = &s; }" + &entries, &spirv, "starting and ending");

    let own = format!(
        "@group(0) @binding({{i}}) var<uniform> b{{i}}: u32; {ENTRY} m{{i}}() {{ _ = b{{i}}; }}"
    );
    assert_explodes(each(1_500, &own), &msl.argument_buffers(true), "argument buffers");
}

#[test]
fn outputs_that_each_return_repeats_are_refused() {
    let source = format!(
        "struct S {{ {} }} @fragment fn main(@location(0) a: f32) -> S {{ var s = S(); {} return s; }}",
        each(1_000, "@location({i}) m{i}: f32,"),
        each(3_000, "if a == {i} { return s; }"),
    );
    assert_explodes(source, &Options::new(Target::Hlsl), "starting and ending");
}

#[test]
fn constants_that_share_their_parts_are_written_out_only_so_far() {
    let tower = format!("const c0 = 1u; {}", each(17, "const c{j} = array(c{i}, c{i});"));
    let uses = each(33, "{ var t = T(c17, {i}); x += t.own; }");
    let ty = nested(17, "array<", "u32", ", 2>");
    let source = wgsl(&format!("{tower} struct T {{ all: {ty}, own: u32 }}"), &uses);
    assert!(Shader::from_wgsl(&source).unwrap().translate(&Options::new(Target::Spirv)).is_ok());
    assert_explodes(source, &Options::new(Target::Hlsl), "8388608 nodes");
}

#[test]
fn a_very_long_name_may_not_meet_much_code() {
    let source = |bytes, uses| {
        let name = "n".repeat(bytes);
        wgsl("", &format!("var {name} = 1u; let p = &{name}; {}", "*p += x;".repeat(uses)))
    };
    assert!(Shader::from_wgsl(source(3_000_000, 1)).is_ok());
    assert!(Shader::from_wgsl(source(100_000, 500)).is_ok());
    assert!(Shader::from_wgsl(source(1_024, 80_000)).is_ok());
    assert_located(&Shader::from_wgsl(source(100_000, 1_000)).unwrap_err(), "a name may have");
    assert_located(&Shader::from_wgsl(source(1_025, 80_000)).unwrap_err(), "1024 bytes at most");
}

#[test]
fn entry_points_may_not_search_what_they_share_without_end() {
    let immediates = format!("var<immediate> c{{i}}: u32; {ENTRY} m{{i}}() {{ _ = c{{i}}; }}");
    let options = Options::new(Target::Spirv).host_depth_range(true);
    assert_explodes(each(6_000, &immediates), &options, "67108864 steps");
}

#[test]
fn a_shader_is_split_into_so_many_files_at_most() {
    let first_file = |count| {
        let shader = Shader::from_wgsl(each(count, &format!("{ENTRY} m{{i}}() {{}}"))).unwrap();
        let files = Options::new(Target::Msl).layout(Layout::sdl3()).by_file(&shader);
        assert_eq!(files.len(), count);
        shader.translate(&files[0].1)
    };
    assert!(first_file(4_096).unwrap().text().unwrap().contains("void m0("));
    assert_located(&first_file(4_097).unwrap_err(), "4096");
}
