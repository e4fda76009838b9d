//! What the HLSL and MSL writers must get right on their own: order of evaluation, loops and names.

use xlate_conform::{DATA, assert_words};

/// `next()` counts from 1 in a private variable, and `bump(&x)` adds 10 to a local one.
const EFFECTS: &str = "
    var<private> count: u32;
    fn next() -> u32 { count++; return count; }
    fn bump(p: ptr<function, u32>) -> u32 { *p += 10; return *p; }";

/// Runs `body` on a buffer that starts with 0, 1, 2 and so on.
#[track_caller]
fn assert_body(declarations: &str, body: &str, expected: &[u32]) {
    let source = format!(
        "{DATA} {EFFECTS} {declarations} @compute @workgroup_size(1) fn main() {{ {body} }}"
    );
    assert_words(&source, &Vec::from_iter(0..expected.len() as u32), expected);
}

#[test]
fn operands_are_evaluated_from_left_to_right() {
    assert_body(
        "fn digits(a: u32, b: u32, c: u32) -> u32 { return a * 100 + b * 10 + c; }
         fn read(p: ptr<function, u32>, ignored: u32) -> u32 { return *p; }
         fn overwrite() -> u32 { data[4] = 50; return 1; }",
        "data[0] = digits(next(), count, next());
         var x = 1u;
         data[1] = x + bump(&x) + x;
         x += bump(&x);
         data[2] = x;
         data[3] = read(&x, bump(&x));
         data[4] += overwrite();",
        &[112, 23, 32, 42, 5],
    );
}

#[test]
fn operands_that_the_result_does_not_need_still_run() {
    assert_body(
        "",
        "let no = data[0] == 1;
         data[0] = select(next(), next(), no);
         data[1] = u32(no & (next() == 3)) + u32(!no | (next() == 0));
         data[2] = count;",
        &[1, 1, 4],
    );
}

#[test]
fn a_right_side_that_needs_statements_runs_only_if_it_decides() {
    assert_body(
        "",
        "let no = data[0] == 1;
         data[0] = count + u32(no && next() < next()) + count;
         data[1] = count + u32(no || next() < next()) + count;
         if no { data[2] = 0; } else if next() > next() { data[2] = 1; } else { data[2] = count; }
         while next() + next() < 20 { data[3]++; }",
        &[0, 3, 4, 6],
    );
}

#[test]
fn a_pointer_keeps_the_index_that_it_was_made_with() {
    assert_body(
        "",
        "var cells = array(10u, 20, 30);
         var i = data[0];
         let first = &cells[i];
         for (; i < 2; i++) { *first += 1; }
         cells[next()] += next();
         data[0] = cells[0]; data[1] = cells[1]; data[2] = cells[2];",
        &[12, 22, 30],
    );
}

#[test]
fn continuing_runs_after_every_continue_and_after_no_break() {
    assert_body(
        "",
        "var i = data[0];
         loop {
           let doubled = 2 * i;
           switch i {
             case 0: { continue; }
             case 1: { break; }
             default: { if i == 2 { continue; } }
           }
           if i == 4 { break; }
           data[1] += 100;
           continuing { let following = i + 1; i = following; data[2] += doubled; break if i == 9; }
         }
         data[0] = i;",
        &[4, 201, 14],
    );
}

#[test]
fn signed_chains_wrap() {
    assert_body(
        "",
        "let one = i32(data[1]);
         let most = 0x7ffffffe + one;
         let least = most + one;
         data[0] = u32(most + one < most);
         data[1] = u32((-least * 3 - -one) >> 31);
         data[2] = u32(((vec2(most) * 2 + vec2(one, -one)) << vec2(1u)).y / 2);",
        &[1, u32::MAX, -3i32 as u32],
    );
}

#[test]
fn a_packed_member_of_a_local_copy_is_passed_by_pointer() {
    assert_words(
        "struct Snug { v: vec3u, w: u32 }
         @group(0) @binding(0) var<storage, read_write> snug: Snug;
         fn turn(p: ptr<function, vec3u>) { *p = p.yzx; p.x += 10; }
         @compute @workgroup_size(1) fn main() {
           var copy = snug;
           var plain = copy.v;
           turn(&copy.v);
           turn(&plain);
           snug.v = copy.v + plain * 100;
           snug.w += copy.w;
         }",
        &[1, 2, 3, 4],
        &[1212, 303, 101, 8],
    );
}

#[test]
fn words_of_the_targets_are_usable_as_any_kind_of_name() {
    // Keywords, types, macros, what the writers call, and names that they make up.
    let words =
        "float half uint3 float4x4 float16_t2 packed_float3 kernel device constant thread vertex
        in out inout line point sample matrix vector texture cbuffer NAN M_PI_F FLT_MAX assert
        and lerp frac mul rint level bias access main_ Array result done input hidden _1 _pad größe
        Texture2D RayDesc GroupMemoryBarrierWithGroupSync uint int bool2 center indices";
    let count = words.split_whitespace().count();
    let body: String = (0..count).map(|index| format!("data[0] = with{index}(data[0]);")).collect();
    for template in [
        "fn WORD(x: u32) -> u32 { return x + 1; } fn WITH(x: u32) -> u32 { return WORD(x); }",
        "struct WORD { WORD: u32 } fn WITH(x: u32) -> u32 { var s = WORD(x); s.WORD++; return s.WORD; }",
        "var<private> WORD: u32; fn WITH(x: u32) -> u32 { WORD = x + 1; return WORD; }",
        "fn WITH(WORD: u32) -> u32 { { var WORD = WORD; WORD++; return WORD; } }",
    ] {
        let declare =
            |(index, word)| template.replace("WITH", &format!("with{index}")).replace("WORD", word);
        let declarations: String = words.split_whitespace().enumerate().map(declare).collect();
        assert_body(&declarations, &body, &[count as u32]);
    }
}

#[test]
fn a_vector_is_truncated_on_its_way_from_float_to_unsigned() {
    assert_body(
        "",
        "let words = vec2u(vec2i(vec2(-1.5, 2.5) * f32(data[1])));
         data[0] = words.x; data[1] = words.y;",
        &[u32::MAX, 2],
    );
}

#[test]
fn a_quotient_is_negated_after_it_is_divided() {
    assert_body(
        "",
        "let nine = data[1] * 9;
         data[0] = u32(-i32(nine / 3));
         data[1] = u32(abs(i32(nine / 2)) - -(i32(nine) - 1) * 2);",
        &[-3i32 as u32, 20],
    );
}
