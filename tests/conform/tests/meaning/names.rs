//! No name of the author's hides something that the output needs.

use std::path::Path;

use xlate::{Extension, Options, ReadOptions, Shader, Target};
use xlate_conform::Translation;

use crate::{Case, assert_cases};

/// Built-in functions by their arguments, where `x` is a `vec3f`.
const CALLS: [(&str, &str); 9] = [
    (
        "x",
        "abs acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log
         log2 normalize quantizeToF16 radians round saturate sign sin sinh sqrt tan tanh trunc",
    ),
    ("x, x", "atan2 cross distance dot max min pow reflect step"),
    ("x, x, x", "clamp faceForward fma mix"),
    ("vec3(0), vec3(1), x", "smoothstep"),
    ("x, x, x.x", "refract"),
    ("x, vec3i(x)", "ldexp"),
    ("x, x, x < x", "select"),
    ("x < x", "all any"),
    ("vec3u(x)", "countLeadingZeros countOneBits countTrailingZeros firstLeadingBit reverseBits"),
];

#[test]
fn a_variable_can_be_named_after_the_function_that_initialises_it() {
    let block =
        |args, name| format!("{{ var {name} = {name}({args}); out += vec3f(vec3({name})); }}");
    let blocks = CALLS
        .iter()
        .flat_map(|&(args, names)| names.split_whitespace().map(move |name| block(args, name)));
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: vec3f;
         @compute @workgroup_size(1) fn main() {{ let x = out; {} }}",
        String::from_iter(blocks)
    );
    let shader = Shader::from_wgsl(&source).unwrap();
    for target in xlate_conform::executed_targets().iter().filter(|&&it| it != Target::Spirv) {
        Translation::checked(&shader, &Options::new(*target));
    }
}

#[test]
fn an_index_can_be_named_after_what_marks_it_as_varying() {
    let source = "@group(0) @binding(0) var images: binding_array<texture_2d<f32>, 4>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let NonUniformResourceIndex = u32(at.x);
            return textureLoad(images[NonUniformResourceIndex], vec2(0), 0);
        }";
    let options = ReadOptions::default().extension(Extension::BindingArray);
    let shader = Shader::load("arrays.wgsl", &options, &|_: &Path| Ok(source.into())).unwrap();
    Translation::checked(&shader, &Options::new(Target::Hlsl));
}

#[test]
fn made_up_names_and_the_authors_do_not_meet() {
    assert_cases([
        Case::new(
            "a member is named like the type of the next",
            "struct Holder { Array: i32, items: array<i32, 2> }",
            "var h = Holder(n(1), array(n(2), 3)); put(h.Array + h.items[n(1)]);",
            &[4],
        ),
        Case::new(
            "types are named like the parameters of helpers",
            "struct T { x: i32 } struct N { t: array<T, 2> } struct a { n: N } struct x { b: f32 }
             fn div_i32(value: a) -> array<i32, 1> { return array(value.n.t[n(1)].x / n(2)); }",
            "put(div_i32(a(N(array(T(1), T(8)))))[0]); put(frexp(x(f(9)).b % f(5)).exp);",
            &[4, 3],
        ),
        Case::new(
            "locals are named like what guards and loops declare",
            "var<workgroup> i: array<i32, 3>; const table = array(1, 2, 3);",
            "var loop_bound = n(1); var output_last = 2; var indexed = 3;
             while loop_bound != 3 { let table = table[loop_bound]; i[loop_bound] = table; loop_bound++; }
             output.values[output.count] = i[2] + output_last + indexed; output.count++;",
            &[8],
        ),
        Case::new(
            "declarations follow their uses, and a name is used in its own initialiser",
            "fn first() -> i32 { return second(Outer(Inner(late))); }
             fn second(o: Outer) -> i32 { let o2 = o.inner.x; { let o2 = o2 + late; return o2; } }
             struct Outer { inner: Inner } struct Inner { x: i32 }
             var<private> late = later * 2; const later = 3;",
            "put(first()); let late = late + 1; put(late);",
            &[12, 7],
        ),
    ]);
}
