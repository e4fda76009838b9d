//! wgpu's binding arrays, with an index that differs in each invocation and runs past the end.

use std::path::Path;

use xlate::reflection::{Feature, HiddenValue, Slot};
use xlate::{Extension, Layout, Options, ReadOptions, Shader};
use xlate_conform::{
    Address, Bindings, Launch, Sampler, TARGETS, Target, Translation, executed_targets, texel_pair,
};
use xlate_oracles::job::{Buffer, BufferKind, Resource};

const RESULTS: &str = "@group(0) @binding(0) var<storage, read_write> results: array<f32>;";

fn shader(source: &str) -> Shader {
    let options = ReadOptions::default().extension(Extension::BindingArray);
    Shader::load("arrays.wgsl", &options, &|_: &Path| Ok(source.into())).unwrap()
}

/// Runs `main` with four `results` on each target, and has `judge` look at what it left.
#[track_caller]
fn run(source: &str, bindings: Bindings, judge: impl Fn(&Bindings, Target)) {
    let (shader, bindings) =
        (shader(&[RESULTS, source].concat()), bindings.with_floats(0, 0, &[0.0; 4]));
    for &target in executed_targets() {
        let translation = Translation::new(&shader, &Options::new(target)).unwrap();
        let launch = Launch::new(translation, "main", [1; 3], bindings.clone()).unwrap();
        judge(&launch.run().unwrap_or_else(|error| panic!("through {target}: {error:#}")), target);
    }
}

fn words(words: &[u32]) -> Buffer {
    Buffer::of_words(BufferKind::Storage, words)
}

#[test]
fn textures_and_samplers_are_picked_by_a_clamped_index() {
    let source = "
        @group(0) @binding(1) var images: binding_array<texture_2d<f32>, 3>;
        @group(0) @binding(2) var samplers: binding_array<sampler>;
        fn beyond(image: texture_2d<f32>, how: sampler) -> f32 {
            return textureSampleLevel(image, how, vec2(1.25, 0.5), 0).r;
        }
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            let all = images;
            let own = all[i];
            results[i] = beyond(own, samplers[i]) + 100 * textureLoad(images[i32(i) - 1], vec2(9, 0), 0).r;
        }";
    let repeating = Sampler { address: Address::Repeat, ..Sampler::default() };
    let bindings = Bindings::new().with_array(0, 1, [1.0, 3.0, 5.0].map(texel_pair));
    run(source, bindings.with_array(0, 2, [Sampler::default(), repeating]), |after, target| {
        assert_eq!(after.floats(0, 0), [602.0, 203.0, 405.0, 605.0], "through {target}");
    });
}

#[test]
fn each_buffer_has_its_own_length() {
    let source = "
        struct List { total: atomic<u32>, pad: vec2u, items: array<u32> }
        struct Weight { value: vec3u }
        @group(1) @binding(0) var<storage, read_write> lists: binding_array<List>;
        @group(1) @binding(1) var<storage> weights: binding_array<Weight, 2>;
        var<immediate> extra: u32;
        fn last(list: ptr<storage, List, read_write>) -> u32 { return list.items[1000]; }
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
            let weight = weights[i];
            atomicAdd(&lists[i].total, weight.value.z + extra);
            // Lavapipe gives every invocation the length of the first one's buffer, so they take turns.
            for (var turn = 0u; turn < 4; turn++) {
                if turn == i { results[i] = f32(arrayLength(&lists[turn].items) * 100 + last(&lists[turn])); }
            }
        }";
    let lists = [
        words(&[0, 0, 0, 0, 7, 8]),
        words(&[0, 0, 0, 0, 1, 2, 3, 4]),
        words(&[0, 0, 0, 0, 5, 6, 7, 8, 9, 10]),
    ];
    let bindings = Bindings::new().with_array(1, 0, lists).with_immediates(1u32.to_le_bytes());
    run(
        source,
        bindings.with_array(1, 1, [words(&[0, 0, 10, 0]), words(&[0, 0, 20, 0])]),
        |after, target| {
            assert_eq!(after.floats(0, 0), [208.0, 404.0, 610.0, 610.0], "through {target}");
            assert_eq!(
                after.array(1, 0).iter().map(|it| it.bytes()[0]).collect::<Vec<_>>(),
                [11, 21, 42]
            );
        },
    );
}

#[test]
fn storage_textures_are_written_through_an_index() {
    let source = "
        @group(0) @binding(1) var images: binding_array<texture_storage_2d<r32float, write>, 2>;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
            textureStore(images[1 - i], vec2(0), vec4(f32(i + 8)));
        }";
    run(source, Bindings::new().with_array(0, 1, [0.0, 0.0].map(texel_pair)), |after, target| {
        let first = |image: &Resource| f32::from_le_bytes(*image.bytes().first_chunk().unwrap());
        assert_eq!(
            after.array(0, 1).iter().map(first).collect::<Vec<_>>(),
            [9.0, 8.0],
            "through {target}"
        );
    });
}

const MATERIALS: &str = "enable wgpu_binding_array;
    struct Material { color: vec4f }
    @group(1) @binding(3) var images: binding_array<texture_2d<f32>>;
    @group(1) @binding(5) var linear: sampler;
    @group(1) @binding(7) var<storage> materials: binding_array<Material>;
    @vertex fn place(@builtin(instance_index) i: u32) -> @builtin(position) vec4f { return materials[i].color; }
    @fragment fn shade(@location(0) @interpolate(flat) i: u32, @location(1) uv: vec2f) -> @location(0) vec4f {
        return textureSample(images[i], linear, uv);
    }";

#[track_caller]
fn materials(options: &Options) -> Translation {
    Translation::checked(&shader(MATERIALS), options)
}

#[test]
fn a_fragment_stage_samples_through_any_index_in_any_layout() {
    for target in TARGETS {
        let dense = Options::new(target).layout(Layout::auto()).argument_buffers(true);
        for options in [Options::new(target), dense] {
            assert_eq!(
                materials(&options).reflection.entry_points[1].features,
                [Feature::BindingArray]
            );
        }
    }
    for version in ["1.0", "1.5"] {
        let translation =
            materials(&Options::new(Target::Spirv).spirv_version(version.parse().unwrap()));
        assert_eq!(translation.reflection.requirements.extensions.is_empty(), version == "1.5");
    }
}

#[test]
fn on_direct3d_each_array_has_a_space() {
    let slot = |options| materials(&options).reflection.entry_points[1].resources[0].slot;
    let options = Options::new(Target::Hlsl);
    assert_eq!(slot(options.clone()), Slot::Register { class: 't', index: 0, space: 3003 });
    assert_eq!(
        slot(options.layout(Layout::auto())),
        Slot::Register { class: 't', index: 0, space: 2000 }
    );
}

#[test]
fn stages_that_are_translated_apart_agree_on_where_the_counts_are() {
    for (target, offsets) in [(Target::Spirv, [4, 0]), (Target::Hlsl, [32, 28])] {
        let offset = |entry| {
            let reflection = materials(&Options::new(target).entry(entry)).reflection;
            let mut hidden = reflection.entry_points[0].hidden_inputs.iter();
            hidden.find(|it| matches!(it.value, HiddenValue::BindingCount(_))).unwrap().offset
        };
        assert_eq!(["place", "shade"].map(offset), offsets);
    }
    let unchecked = materials(&Options::new(Target::Spirv).unchecked(true));
    assert!(unchecked.reflection.entry_points.iter().all(|entry| entry.hidden_inputs.is_empty()));
}

#[test]
fn the_text_form_keeps_binding_arrays() {
    let text =
        shader(MATERIALS).translate(&Options::new(Target::Ir)).unwrap().text().unwrap().to_owned();
    let [direct, read_back] =
        [shader(MATERIALS), Shader::new(xlate::Language::Ir, "arrays.ir", text).unwrap()]
            .map(|shader| shader.translate(&Options::new(Target::Hlsl)).unwrap().into_bytes());
    assert_eq!(direct, read_back);
}
