//! What is particular to OpenCL: kernel arguments, globals without module scope, and what it lacks.

use xlate::reflection::{ResourceKind, SharedSize, Slot};
use xlate::{Options, Shader, SpirvVersion};
use xlate_conform::cuda::{Argument, Call};
use xlate_conform::{Bindings, DATA, Kernel, Route, Translation, bytes_of};

/// What `main` in `source` leaves of the words `before` in `data`.
#[track_caller]
fn run(source: &str, before: &[u32]) -> Vec<u32> {
    let kernel = Kernel::new(format!("{DATA}\n{source}"), Bindings::new().with_words(0, 0, before));
    kernel.run(Route::Opencl).unwrap().words(0, 0)
}

const EVERY_KIND_OF_ARGUMENT: &str = "
    @group(1) @binding(0) var<uniform> scale: vec3u;
    var<immediate> bias: vec2u;
    @group(0) @binding(7) var<storage, read_write> output: array<u32>;
    @group(0) @binding(2) var<storage> input: array<u32>;
    @group(0) @binding(1) var<storage> unused: array<u32>;
    fn last() -> u32 { return input[arrayLength(&input) - 1] * scale.z + bias.y; }
    @compute @workgroup_size(1) fn main() { output[9] = last(); }";

#[test]
fn arguments_are_buffers_by_binding_then_immediates_then_hidden_inputs() {
    let translation =
        Translation::of_wgsl(EVERY_KIND_OF_ARGUMENT, &Route::Opencl.options()).unwrap();
    let main = translation.entry_point("main").unwrap();
    let found: Vec<_> = main.resources.iter().map(|it| (it.name.as_str(), it.slot)).collect();
    let names = ["input", "output", "scale", "bias", "hidden"].into_iter().zip(0..);
    let wanted: Vec<_> =
        names.map(|(name, index)| (name, Slot::KernelArgument { index })).collect();
    assert_eq!(found, wanted);
    assert_eq!(main.hidden_inputs.iter().map(|it| it.slot).collect::<Vec<_>>(), [wanted[4].1; 2]);

    let bindings = (Bindings::new().with_words(0, 2, &[1, 2, 3]).with_words(0, 7, &[0, 0]))
        .with_words(1, 0, &[0, 0, 10])
        .with_immediates(bytes_of(&[0, 4]));
    let results = Kernel::new(EVERY_KIND_OF_ARGUMENT, bindings).run(Route::Opencl).unwrap();
    assert_eq!(results.words(0, 7), [0, 34]);
}

#[test]
fn a_module_is_valid_at_every_version_and_with_names() {
    let source = format!(
        "{EVERY_KIND_OF_ARGUMENT}
        var<workgroup> tile: array<mat2x3f, 2>;
        var<private> seen: i32;
        @compute @workgroup_size(2) fn other(@builtin(local_invocation_index) i: u32) {{
            seen += i32(tile[i][1].z);
            output[i] = pack2x16float(vec2(f32(seen)));
        }}"
    );
    for &version in SpirvVersion::ALL {
        let options = Route::Opencl.options().spirv_version(version).debug_names(true);
        Translation::checked_wgsl(&source, &options);
    }
}

#[test]
fn the_version_is_the_lowest_that_will_do() {
    let version = |attributes: &str, value: &str| {
        let source = format!(
            "enable subgroups, subgroup_size_control; {DATA}
            @compute @workgroup_size(32) {attributes} fn main() {{ data[0] = {value}; }}"
        );
        Translation::checked_wgsl(&source, &Route::Opencl.options()).reflection.requirements.version
    };
    assert_eq!(version("", "1"), "1.0");
    assert_eq!(version("@subgroup_size(32)", "1"), "1.1");
    assert_eq!(version("", "subgroupAdd(data[1])"), "1.3");
}

#[test]
fn each_invocation_has_its_own_private_variables_and_each_workgroup_fresh_memory() {
    let source = format!(
        "{DATA}
        var<private> count = 10u;
        var<workgroup> total: atomic<u32>;
        fn bump(by: u32) {{ count += by; atomicAdd(&total, count); }}
        fn twice(by: u32) {{ bump(by); bump(by); }}
        @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {{
            twice(id.x);
            workgroupBarrier();
            data[id.x] = 100 * atomicLoad(&total) + count;
        }}"
    );
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0; 4]));
    let results = Kernel { workgroups: [2, 1, 1], ..kernel }.run(Route::Opencl).unwrap();
    assert_eq!(results.words(0, 0), [4310, 4312, 5514, 5516]);
}

#[test]
fn kernels_of_one_module_can_name_the_same_workgroup_variable() {
    let source = format!(
        "{DATA}
        var<workgroup> cell: u32;
        fn add(x: u32) {{ cell += x; data[0] = cell; }}
        @compute @workgroup_size(1) fn first() {{ add(1); }}
        @compute @workgroup_size(1) fn main() {{ add(2); add(3); }}"
    );
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0]));
    let both = Kernel { configure: |options| options.entry("first"), ..kernel };
    assert_eq!(both.run(Route::Opencl).unwrap().words(0, 0), [5]);
}

#[test]
fn a_vector_of_three_leaves_the_word_after_it_alone() {
    let source = "
        struct Snug { v: vec3u, after: u32 }
        @group(0) @binding(0) var<storage, read_write> pairs: array<Snug>;
        @compute @workgroup_size(1) fn main() { pairs[0].v = pairs[1].v.zyx; }";
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0, 0, 0, 9, 1, 2, 3, 4]));
    assert_eq!(kernel.run(Route::Opencl).unwrap().words(0, 0), [3, 2, 1, 9, 1, 2, 3, 4]);
}

#[test]
fn a_component_of_a_boolean_vector_is_read_and_written_alone() {
    let source = "@compute @workgroup_size(1) fn main() {
        var flags = array(vec4(false), vec4(true));
        flags[0][data[0]] = true;
        flags[1].y = false;
        let lanes = vec4u(flags[0]) + 2 * vec4u(flags[1]);
        for (var i = 0; i < 4; i++) { data[i] = lanes[i] + 4 * u32(flags[0][i]); }
    }";
    assert_eq!(run(source, &[2, 0, 0, 0]), [2, 0, 7, 2]);
}

#[test]
fn linear_algebra_is_done_by_columns() {
    let source = "@compute @workgroup_size(1) fn main() {
        let one = f32(data[0]);
        let m = mat2x3f(1, 2, 3, 4, 5, 6) * one;
        let square = transpose(m) * m;
        let column = m * vec2(one, 10);
        let row = vec3(one, 10, 100) * m;
        let tall = mat4x4f(2, 0, 1, 3, 1, 4, 0, 2, 0, 1, 5, 1, 3, 2, 1, 7);
        let results = array(square[0].y, determinant(square), column.z, row.y, determinant(one * tall));
        for (var i = 0; i < 5; i++) { data[i] = u32(results[i]); }
    }";
    assert_eq!(run(source, &[1, 0, 0, 0, 0]), [32, 54, 63, 654, 94]);
}

#[test]
fn a_large_angle_does_not_disturb_its_neighbours() {
    let source = "@compute @workgroup_size(1) fn main() {
        let angles = bitcast<vec3f>(vec3(data[0], data[1], data[2]));
        data[0] = u32(abs(sin(angles).x) < 1e-6);
        data[1] = u32(abs(tan(angles).x) < 1e-6);
    }";
    assert_eq!(run(source, &[3e-14, 0.3, 44263288.0].map(f32::to_bits))[..2], [1, 1]);
}

#[test]
fn halves_are_packed_without_half_arithmetic() {
    let source = "@compute @workgroup_size(1) fn main() {
        let pair = unpack2x16float(data[0]);
        data[0] = pack2x16float(pair.yx * 2);
        data[1] = bitcast<u32>(quantizeToF16(pair.x + 0.0001));
    }";
    assert_eq!(run(source, &[0xc000_3c00, 0]), [0x4000_c400, 1f32.to_bits()]);
}

#[test]
fn a_subgroup_has_the_size_asked_for_and_shuffles_vectors() {
    let source = format!(
        "enable subgroups, subgroup_size_control; {DATA}
        @compute @workgroup_size(64) @subgroup_size(32)
        fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_size) size: u32) {{
            let other = subgroupShuffleXor(vec2(i, size), 17);
            data[i] = other.x + 100 * other.y;
        }}"
    );
    let kernel = Kernel::new(source, Bindings::new().with_words(0, 0, &[0; 64]));
    let expected: Vec<_> = (0..64).map(|i| (i ^ 17) + 3200).collect();
    assert_eq!(kernel.run(Route::Opencl).unwrap().words(0, 0), expected);
}

#[test]
fn immediates_too_large_for_an_argument_are_refused() {
    let source = format!(
        "{DATA} struct Vast {{ @size(2000000000) a: u32, b: u32 }} var<immediate> vast: Vast;
        @compute @workgroup_size(1) fn main() {{ data[0] = vast.b; }}"
    );
    let error = Translation::of_wgsl(&source, &Route::Opencl.options()).unwrap_err().to_string();
    assert!(error.contains("SPIR-V allows 16383 members"), "{error}");
}

/// Reverses the threads' bytes through dynamic shared memory, and adds the last word of a structure.
fn reversing_kernel(structure_bytes: u32) -> String {
    format!(
        ".version 8.0 .target sm_70 .address_size 64
        .extern .shared .align 4 .b8 tile[];
        .visible .entry reverse(.param .u8 first, .param .align 4 .b8 s[{structure_bytes}], .param .u64 out) {{
            .reg .b32 %r<8>; .reg .b64 %rd<3>;
            mov.u32 %r0, %tid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, tile;
            ld.param.u8 %r3, [first]; add.u32 %r3, %r3, %r0;
            mad.lo.u32 %r4, %r0, 4, %r2; st.shared.u32 [%r4], %r3;
            bar.sync 0;
            sub.u32 %r5, %r1, %r0; mad.lo.u32 %r5, %r5, 4, %r2; ld.shared.u32 %r6, [%r5+-4];
            ld.param.u32 %r7, [s+{}]; add.u32 %r6, %r6, %r7;
            ld.param.u64 %rd0, [out]; cvt.u64.u32 %rd1, %r0; add.u64 %rd2, %rd0, %rd1;
            st.global.u8 [%rd2], %r6;
            ret;
        }}",
        structure_bytes - 4
    )
}

/// Runs that kernel, and gives its translation.
#[track_caller]
fn reverse(structure_bytes: u32, configure: fn(Options) -> Options) -> Translation {
    let structure = [vec![0; structure_bytes as usize - 4], bytes_of(&[20])].concat();
    let arguments = vec![Argument::Bytes(vec![3]), Argument::Bytes(structure), Argument::Buffer(0)];
    let call = Call { shared_bytes: 16, arguments, ..Call::new("reverse", 4, vec![vec![0; 4]]) };
    let (ptx, options) = (reversing_kernel(structure_bytes), call.options(Route::Opencl).unwrap());
    let options = configure(options);
    assert_eq!(call.run(&ptx, &options).unwrap().buffers[0], [26, 25, 24, 23]);
    Translation::new(&Shader::from_ptx(ptx).unwrap(), &options).unwrap()
}

#[test]
fn each_ptx_parameter_is_an_argument_and_shared_memory_comes_last() {
    let translation = reverse(12, |options| options);
    let launch = translation.entry_point("reverse").unwrap().launch.as_ref().unwrap();
    let arguments: Vec<_> = launch.parameters.iter().map(|it| it.argument).collect();
    assert_eq!(arguments, [Some(0), Some(1), Some(2)]);
    assert_eq!(launch.shared_size, Some(SharedSize::KernelArgument { index: 3 }));
    assert!(translation.listing().unwrap().contains("ContractionOff"));
}

#[test]
fn ptx_parameters_past_the_least_limit_of_a_device_are_one_buffer() {
    let translation = reverse(2000, |options| options);
    let resources = &translation.entry_point("reverse").unwrap().resources;
    let kinds: Vec<_> = resources.iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [ResourceKind::ReadOnlyStorageBuffer, ResourceKind::WorkgroupMemory]);
}

#[test]
fn bytes_are_stored_without_int8_where_the_capability_set_lacks_it() {
    let declared = |configure| reverse(12, configure).reflection.requirements.capabilities;
    assert_eq!(declared(|options| options), ["Int8", "Int64", "Kernel", "Addresses"]);
    let bare = |options: Options| options.capabilities("Kernel".parse().unwrap());
    assert_eq!(declared(bare), ["Int64", "Kernel", "Addresses"]);
}
