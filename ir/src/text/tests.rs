use super::{parse, print};
use crate::{Literal, Op, ResultStruct, Scalar};

/// Every kind of declaration and instruction, as the printer spells it.
const EVERYTHING: &str = "\
enable f16
struct array.1 [size(32) align(16)] {
  fn: vec3<f32> [offset(0) location(0) blend_src(1) interpolate(linear) sampling(centroid)]
  größe: f32 [offset(16) builtin(frag_depth) depth(less) invariant]
}
struct __frexp_result_f32 [size(8) align(4)] {
  fract: f32 [offset(0)]
  exp: i32 [offset(4)]
}
const #row = array<i32, 2>(-1i, 2i)
const #0 = array<array<i32, 2>, 2>(#row, array<i32, 2>())
override $size: u32 [id(3)] = 4u
override $flag: bool
$0: u32 = mul $size, 2u
var<workgroup> @tile: array<atomic<u32>, $0>
var<storage, read_write> @bytes: buffer [group(0) binding(1)]
var<handle> @image: texture_storage_2d_array<rgba8unorm, write> [group(1) binding(0)]
var<handle> @shadow: texture_depth_cube_array [group(1) binding(1)]
var<private> @turn: mat2x2<f16> = mat2x2<f16>(vec2<f16>(0.5h, -0.0h), vec2<f16>())

fn main(%n: u32) {
  %x: ptr<function, f32> = var 1e-30f
  loop {
    break_unless $flag
    switch %n {
    case 1u, 2u:
      continue
    case 3u, default:
      %x.1: ptr<function, f32> = let %x
      %0: f32 = call later(%x.1)
      break
    }
  } continuing {
    short_circuit logical_or $flag {
      %1: bool = not $flag
    } %2: bool = merge %1
    break_if %2
  }
  if true {
    workgroupBarrier [uniformity(error)]
  } else {
    mention @image
    discard
  }
  return
}

fn later(%p: ptr<function, f32>) -> f32 {
  %0: f32 = load %p
  %1: __frexp_result_f32 = frexp %0
  %2: i32 = member %1, 1
  %3: i32 = add %2, 1i [no_overflow]
  %4: array<i32, 2> = index #0, %3
  %5: vec2<f32> = splat %0
  %6: vec3<f32> = swizzle %5, yxy
  %7: vec4<f32> = construct %6, f32(0x7ff0000000000000)
  %8: vec4<u32> = bitcast %7
  %9: u8 = convert u64(18446744073709551615)
  %10: ptr<storage, vec4<u32>, read_write> = view @bytes, 16u
  store %10, %8
  %result: f32 = let %0
  return %result
}

entry compute main([builtin(local_invocation_index)]) workgroup_size($0, 1u, 1u) subgroup_size(32u)
entry fragment later([]) -> [location(0)]
";

#[test]
fn printing_gives_back_the_text_that_was_parsed() {
    assert_eq!(print(&parse(EVERYTHING).unwrap()), EVERYTHING);
}

#[test]
fn any_line_end_ends_a_line_and_a_comment() {
    for end in ["\r\n", "\r", " // so\r"] {
        assert_eq!(print(&parse(&EVERYTHING.replace('\n', end)).unwrap()), EVERYTHING);
    }
}

#[test]
fn every_name_is_an_identifier() {
    let module = parse("fn 9-a+() {\n}").unwrap();
    assert_eq!(&module.names[module.functions.as_slice()[0].name], "_9_a_");
}

#[test]
fn labels_lose_their_sigils_and_suffixes() {
    let module = parse(EVERYTHING).unwrap();
    let structs = module.types.interned().into_iter().filter_map(|ty| module.types.as_struct(ty));
    let names: Vec<_> = structs.map(|declared| &module.names[declared.name]).collect();
    assert_eq!(names, ["array", "__frexp_result_f32"]);
    assert_eq!(&module.names[module.constant_names[0].1], "row");
    assert!(
        module.types.interned().into_iter().any(|ty| ResultStruct::of(&module.types, ty).is_some())
    );
}

#[test]
fn literals_keep_their_exact_values() {
    let cases = [
        ("0.1f", Literal::f32(0.1)),
        ("3.4028235e38f", Literal::f32(f32::MAX)),
        ("1e-45f", Literal::f32(f32::from_bits(1))),
        ("65504.0h", Literal::float(Scalar::F16, 65504.0)),
        ("-2147483648i", Literal::i32(i32::MIN)),
        ("f64(0.1)", Literal::float(Scalar::F64, 0.1)),
        ("i8(-128)", Literal::int(Scalar::I8, -128)),
    ];
    for (text, literal) in cases {
        let source = format!("fn f() {{\n  mention {text}\n}}\n");
        let module = parse(&source).unwrap();
        let Op::Mention { value } = module.code[crate::InstId::new(0)].op else { panic!("{text}") };
        assert_eq!((module.literal(value), print(&module)), (Some(literal), source));
    }
}

#[test]
fn a_half_is_rounded_once() {
    let just_past_a_tie = parse("const #a = 1.000488281251h").unwrap();
    assert_eq!(print(&just_past_a_tie), "const #a = 1.0009766h\n");
}

#[test]
fn bad_text_is_refused_where_it_goes_wrong() {
    let cases = [
        ("fn f() {\n mention %x\n}", "ir-label", "%x"),
        ("fn f() {\n}\nfn f() {\n}", "ir-label", "f"),
        ("fn f() {\n mention 4294967296u\n}", "ir-syntax", "4294967296u"),
        ("fn f() {\n mention 1e39f\n}", "ir-syntax", "1e39f"),
        ("fn f() {\n jump\n}", "ir-syntax", "jump"),
        ("fn a\u{202e}b() {\n}", "ir-syntax", "\u{202e}"),
        ("fn f() { // é", "ir-syntax", "é"),
        ("fn f() {\n case default:\n}", "ir-invalid", "case default:"),
        ("fn f() {\n %x: f32 = sin 1u\n}", "ir-invalid", "sin 1u"),
        ("const #a = vec2<u32>(1u, 2i)", "ir-invalid", "vec2<u32>(1u, 2i)"),
        ("var<private> @a: array<ptr<function, u32>, 2>", "ir-invalid", "ptr<function, u32>"),
        ("var<private> @a: array<u32, 0>", "ir-syntax", "0"),
        ("var<private> @a: u32 [location(0)]", "ir-syntax", "location"),
    ];
    for (source, code, place) in cases {
        let error = parse(source).unwrap_err();
        let found = &source[error.place.as_ref().unwrap().span.range()];
        assert_eq!((error.code, found), (code, place), "{error}");
    }
}

#[test]
fn endless_nesting_is_refused_within_a_small_stack() {
    for (start, opening) in [("var<private> @a: ", "array<"), ("const #a = ", "vec2<u32>(")] {
        let source = format!("{start}{}", opening.repeat(100_000));
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        let error = thread.spawn(move || parse(&source).unwrap_err()).unwrap().join().unwrap();
        assert_eq!(error.message, "this nests deeper than 255 levels");
    }
}

#[test]
fn deep_constructs_print_in_linear_space() {
    const DEPTH: usize = 2000;
    let source = format!("fn f() {{\n{}{}}}", "if true {\n".repeat(DEPTH), "}\n".repeat(DEPTH));
    assert!(print(&parse(&source).unwrap()).len() < 200 * DEPTH);
}
