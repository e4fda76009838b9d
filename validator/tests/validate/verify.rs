//! The structural verifier, on the IR's text form.

use proptest::prelude::*;
use xlate_ir::{Inst, InstId, Op, TypeId, text};
use xlate_validator::{validate, verify};

/// Checks that `source`, whose lines end at `;`, is refused for `fault` on a line that starts with `place`.
#[track_caller]
fn refused(source: &str, fault: &str, place: &str) {
    let source = source.replace(';', "\n");
    let error = verify(&text::parse(&source).unwrap()).unwrap_err();
    assert!(error.message.contains(fault), "{error}");
    assert!(source[error.place.as_ref().unwrap().span.range()].starts_with(place), "{error:?}");
}

fn body(lines: &str) -> String {
    format!("var<uniform> @fixed: u32; fn f(%c: bool, %n: u32, %v: vec2<f32>) {{; {lines}; }}")
}

#[test]
fn a_value_is_visible_only_in_its_clause() {
    let fault = "not defined here";
    refused(&body("if %c {; %x: u32 = let 1u; } else {; mention %x; }"), fault, "mention");
    refused(&body("loop {; %x: u32 = let 1u; break; }; mention %x"), fault, "mention");
    refused(
        &body("loop {; if %c {; continue; }; %x: bool = not %c; } continuing {; break_if %x; }"),
        fault,
        "break_if",
    );
}

#[test]
fn markers_and_jumps_belong_to_their_constructs() {
    refused(&body("loop {; } else {; }"), "does not belong", "} else");
    refused(&body("if %c {; break; }"), "no loop or switch", "break");
    refused(&body("loop {; } continuing {; return; }"), "cannot return", "return");
    refused(
        &body("loop {; } continuing {; break_if %c; discard; }"),
        "ends a `continuing`",
        "break_if",
    );
    refused(&body("switch %n {; discard; }"), "must follow", "discard");
    refused(&body("switch %n {; case 1u:; }"), "no default", "}");
    refused(&body("switch %n {; case 1u:; case 1u, default:; }"), "twice", "case 1u, default");
    refused("fn f(%c: bool) -> u32 {; if %c {; return 1u; }; }", "without its result", "f");
    refused("fn a() {; call b(); }; fn b() {; call a(); }", "cycle", "call a()");
}

#[test]
fn types_must_agree() {
    let wrong = [
        "%x: u32 = add %n, 1i",
        "%x: bool = lt %v, %v",
        "%x: vec2<f32> = mul mat3x2<f32>(), %v",
        "%x: u32 = neg %n",
        "%x: f32 = member %v, 2",
        "%x: vec2<f32> = swizzle %v, xz",
        "%x: vec4<f32> = construct %v, 1.0f",
        "%x: u32 = bitcast %v",
        "%x: vec2<f32> = length %v",
        "%x: ptr<private, u32> = var",
        "store @fixed, %n",
        "call f(%c, %n)",
    ];
    for line in wrong {
        refused(&body(line), "do not agree", line);
    }
}

#[test]
fn declarations_must_be_possible() {
    refused("var<storage> @flag: bool", "cannot hold", "@flag");
    refused("var<private> @a: array<array<u32>, 2>", "no value can have", "@a");
    refused(
        "struct S [size(4) align(4)] {; a: u32; b: u32; }; var<private> @s: S",
        "no value can have",
        "@s",
    );
    refused("var<private> @x: u32; $0: u32 = load @x", "cannot do this", "$0");
    refused("fn main() {; }; entry compute main()", "workgroup size", "main");
}

#[test]
fn a_handle_out_of_range_is_an_error() {
    let mut module = text::parse("fn f() {\ndiscard\n}").unwrap();
    let op = Op::Mention { value: InstId::new(9).into() };
    module.code[InstId::new(0)] = Inst { op, ty: TypeId::VOID, span: xlate_ir::Span::NONE };
    assert!(verify(&module).unwrap_err().message.contains("not defined here"));
}

const VARIED: &str = "enable subgroups;
    struct In { @builtin(position) at: vec4f, @location(0) @interpolate(flat) n: u32 }
    const table = array(vec2f(1, 2), vec2f(3, 4));
    override gain = 2.0;
    @group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(1) var near: sampler;
    @group(0) @binding(2) var<storage, read_write> bytes: buffer<64>;
    fn tap(t: texture_2d<f32>, p: ptr<function, vec2f>, b: ptr<storage, buffer, read_write>) -> vec4f {
        *bufferView<u32>(b, 4) = subgroupAdd(1u);
        p.x = frexp(p.y).fract;
        return textureSample(t, near, *p);
    }
    @fragment fn main(input: In) -> @location(0) vec4f {
        var uv = table[input.n] * (gain + 1);
        for (var i = 0u; i < 4; i++) {
            switch i { case 0, 1 { continue; } default { uv = mat2x2(uv, uv.yx) * uv; } }
            if i > 2 && tap(image, &uv, &bytes).x > 0 { discard; } else { break; }
        }
        return input.at;
    }";

#[test]
fn damaged_text_is_refused_at_a_place_or_is_safe_to_validate() {
    let printed = text::print(&crate::module(VARIED));
    let lines: Vec<Vec<&str>> =
        printed.lines().map(|line| line.split_inclusive([' ', '<', '(']).collect()).collect();
    let (sound, unsound) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    crate::for_all(3000, (0..4, any::<[prop::sample::Index; 4]>()), |(damage, [a, b, c, d])| {
        let mut lines = lines.clone();
        let (one, other) = (a.index(lines.len()), b.index(lines.len()));
        match damage {
            0 => drop(lines.remove(one)),
            1 => lines.swap(one, other),
            2 => lines.insert(one, lines[other].clone()),
            _ if lines[one].is_empty() || lines[other].is_empty() => {}
            _ => {
                let (at, word) = (c.index(lines[one].len()), *d.get(&lines[other]));
                lines[one][at] = word;
            }
        }
        let source: String = lines.iter().map(|line| line.concat() + "\n").collect();
        let module = match text::parse(&source) {
            Ok(module) => module,
            Err(error) => return assert!(error.place.is_some(), "{error}"),
        };
        match verify(&module) {
            Ok(()) => {
                validate(&module, &mut Vec::new());
                sound.update(|count| count + 1);
            }
            Err(error) => {
                assert!(error.place.is_some(), "{error}");
                unsound.update(|count| count + 1);
            }
        }
    });
    assert!(sound.get() > 100 && unsound.get() > 100, "{sound:?} sound, {unsound:?} unsound");
}

#[test]
fn a_resource_in_use_needs_a_binding() {
    let source = "var<handle> @near: sampler\nfn main() {\nmention @near\n}\nentry fragment main()";
    let mut found = Vec::new();
    assert!(validate(&text::parse(source).unwrap(), &mut found).is_none());
    assert_eq!(found[0].message, "this resource has no binding");
}

#[test]
fn only_a_module_that_is_not_wgsl_makes_pointers() {
    let function =
        |line| format!("var<workgroup> @word: u32; fn f(%address: u64, %n: u32) {{; {line}; }}");
    for line in [
        "%p: ptr<device, vec4<u32>> = convert %address",
        "%p: ptr<workgroup, atomic<u32>> = convert @word",
    ] {
        refused(&function(line), "do not agree", line);
        let source = format!("semantics exact; {}", function(line)).replace(';', "\n");
        verify(&text::parse(&source).unwrap()).unwrap();
    }
    for line in
        ["%p: ptr<device, u32> = convert %n", "%p: ptr<device, vec3<u32>> = convert %address"]
    {
        refused(&format!("semantics exact; {}", function(line)), "do not agree", line);
    }
}
