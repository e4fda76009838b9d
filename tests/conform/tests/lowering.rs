//! What lowering adds or rewrites, executed on every target with values that only the right code gives.

use xlate_conform::{Bindings, DATA, Kernel, assert_words};

const MAIN: &str = "@compute @workgroup_size(1) fn main()";
const ALL_ONES: u32 = u32::MAX;

#[test]
fn an_index_out_of_range_reaches_the_last_element() {
    let source = format!(
        "{DATA} const table = array(10u, 11, 12);
         var<private> own = array(20u, 21, 22); var<workgroup> tile: array<u32, 3>;
         fn through(p: ptr<storage, array<u32>, read_write>, i: u32) -> u32 {{ return p[i]; }}
         {MAIN} {{
           let past = data[0]; let before = i32(data[1]);
           let vector = vec3(30u, 31, past); let matrix = mat2x2(40, 41, 42, f32(past));
           tile[before] = 50;
           data[0] = table[past]; data[1] = own[before]; data[2] = vector[past];
           data[3] = u32(matrix[before][0]); data[4] = tile[2];
           data[5] = through(&data, 1000 + past); data[1000 * past] += 1;
         }}"
    );
    assert_words(&source, &[3, ALL_ONES, 0, 0, 0, 0, 60], &[12, 22, 3, 42, 50, 60, 61]);
}

#[test]
fn bit_fields_and_crossed_bounds_have_wgsls_results() {
    let source = format!(
        "{DATA} {MAIN} {{
           let x = data[0]; let n = data[1];
           data[0] = extractBits(x, n, n); data[1] = u32(extractBits(i32(x), n, n));
           data[2] = insertBits(x, 0x123u, n, n); data[3] = extractBits(x, n * 2, 1);
           data[4] = insertBits(x, 7u, n - 24, n * 2); data[5] = clamp(x, n, n - 20);
         }}"
    );
    assert_words(
        &source,
        &[0x8765_4321, 24, 0, 0, 0, 0],
        &[0x87, 0xffff_ff87, 0x2365_4321, 0, 7, 4],
    );
}

#[test]
fn each_link_of_a_long_chain_runs_alone() {
    let link = |at| format!("if probe(x, {at}) {{ picked += {at} * 1000; }}");
    let chain = (0..100).map(link).collect::<Vec<_>>().join(" else ");
    let source = format!(
        "{DATA} var<private> probes = 0u;
         fn probe(x: u32, at: u32) -> bool {{ probes++; return x <= at; }}
         fn pick(x: u32) -> u32 {{ probes = 0; var picked = 0u; {chain} return picked + probes; }}
         {MAIN} {{ for (var i = 0; i < 7; i++) {{ data[i] = pick(data[i]); }} }}"
    );
    assert_words(
        &source,
        &[0, 31, 32, 63, 96, 99, 100],
        &[1, 31032, 32033, 63064, 96097, 99100, 100],
    );
}

#[test]
fn views_of_every_kind_of_buffer_see_the_same_bytes() {
    let source = format!(
        "struct Pair {{ a: u32, b: vec2u }}
         @group(0) @binding(0) var<storage, read_write> out: buffer;
         @group(0) @binding(1) var<uniform> knobs: buffer<40>;
         var<workgroup> scratch: buffer<32>;
         {MAIN} {{
           let at = *bufferView<u32>(&knobs, 0);
           *bufferView<Pair>(&scratch, at) = *bufferView<Pair>(&knobs, at + 16);
           *bufferView<array<u32, 8>>(&out, 0) = *bufferView<array<u32, 8>>(&scratch, 0);
         }}"
    );
    let knobs = [8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0];
    let bindings = Bindings::new().with_words(0, 0, &[ALL_ONES; 8]).with_words(0, 1, &knobs);
    Kernel::new(source, bindings).assert_leaves(&[0, 0, 6, 0, 8, 9, 0, 0]);
}

#[test]
fn a_view_is_aligned_and_kept_inside_the_least_length_on_its_way() {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
         @group(0) @binding(1) var<storage> sized: buffer<32>;
         @group(0) @binding(2) var<storage> open: buffer;
         fn last(p: ptr<storage, buffer>) -> u32 {{ return *bufferView<u32>(p, out[0]); }}
         fn shortened(p: ptr<storage, buffer<16>>) -> u32 {{ return last(p); }}
         fn count(p: ptr<storage, array<vec2u>>) -> u32 {{ return arrayLength(p); }}
         {MAIN} {{
           let far = out[0];
           out[1] = last(&sized); out[2] = shortened(&sized); out[3] = last(&open);
           out[4] = bufferView<vec2u>(&open, far - 987).x;
           out[5] = count(bufferArrayView<array<vec2u>>(&open, 8, far));
           out[6] = bufferArrayView<array<u32>>(&open, 4, far - 991)[far];
           out[7] = bufferLength(&open);
         }}"
    );
    let words: Vec<_> = (10..20).collect();
    let bindings = Bindings::new()
        .with_words(0, 0, &[1000; 8])
        .with_words(0, 1, &words)
        .with_words(0, 2, &words);
    Kernel::new(source, bindings).assert_leaves(&[1000, 17, 13, 19, 12, 4, 12, 40]);
}

#[test]
fn two_invocations_write_the_halves_of_one_word() {
    let source = "enable f16;
        @group(0) @binding(0) var<storage, read_write> out: buffer<16>;
        var<workgroup> scratch: buffer<8>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
          *bufferView<f16>(&scratch, i * 2) = f16(i + 1);
          workgroupBarrier();
          if i > 0 { return; }
          for (var j = 0; j < 4; j++) {
            *bufferView<f16>(&out, 2 + j * 2) = bufferView<vec4h>(&scratch, 0)[3 - j];
          }
        }";
    assert_words(source, &[ALL_ONES; 4], &[0x4400_ffff, 0x4000_4200, 0xffff_3c00, ALL_ONES]);
}

#[test]
fn linear_indices_count_x_first() {
    let source = format!(
        "{DATA} @compute @workgroup_size(2, 1, 2)
         fn main(@builtin(global_invocation_index) index: u32, @builtin(workgroup_index) group: u32) {{
           data[index] = group;
         }}"
    );
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[ALL_ONES; 48]));
    let group = |index: u32| index % 4 / 2 + index / 4 % 3 * 2 + index / 24 * 6;
    Kernel { workgroups: [2, 3, 2], ..kernel }
        .assert_leaves(&(0..48).map(group).collect::<Vec<_>>());
}

#[test]
fn subgroups_have_distinct_ids_and_ballots_have_no_stray_bits() {
    let source = format!(
        "enable subgroups; {DATA} var<workgroup> seen: atomic<u32>;
         @compute @workgroup_size(64)
         fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_id) id: u32,
                 @builtin(num_subgroups) count: u32, @builtin(subgroup_size) size: u32) {{
           let voters = dot(countOneBits(subgroupBallot(true)), vec4(1));
           atomicOr(&seen, 1u << id);
           let ids = workgroupUniformLoad(&seen);
           if i == 0 {{ data[0] = count * size; data[1] = (ids + 1) >> count; data[2] = voters * count; }}
         }}"
    );
    assert_words(&source, &[0; 3], &[64, 1, 64]);
}
