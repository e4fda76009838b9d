//! Binding layouts: the slots that each gives, and that the code finds its resources there.

use xlate::reflection::{ResourceKind, Slot};
use xlate::{Layout, Options};
use xlate_conform::{
    Address, Bindings, Configure, Kernel, Sampler, TARGETS, Target, Translation, executed,
    texel_pair,
};

/// It has every kind of resource, and samples each of two textures with each of two samplers.
const KERNEL: &str = "
    struct Step { scale: mat2x2f }
    var<immediate> step: Step;
    @group(0) @binding(2) var<uniform> base: f32;
    @group(0) @binding(7) var<storage, read_write> results: array<f32>;
    @group(0) @binding(5) var<storage> addend: vec3f;
    @group(3) @binding(1) var first: texture_2d<f32>;
    @group(3) @binding(2) var second: texture_2d<f32>;
    @group(3) @binding(4) var clamping: sampler;
    @group(3) @binding(6) var repeating: sampler;
    @group(3) @binding(8) var fetched: texture_2d<f32>;
    @group(3) @binding(9) var stored: texture_storage_2d<r32float, read>;
    @group(3) @binding(10) var written: texture_storage_2d<r32float, write>;
    @group(3) @binding(11) var idle: sampler;

    fn beyond(image: texture_2d<f32>, how: sampler, unused: sampler) -> f32 {
        return textureSampleLevel(image, how, vec2(1.25, 0.5), 0).r;
    }

    @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {
        results[0] = beyond(first, clamping, idle);
        results[1] = beyond(first, repeating, idle);
        results[2] = beyond(second, clamping, idle);
        results[3] = beyond(second, repeating, idle);
        results[4] = textureLoad(fetched, vec2(1, 0), 0).r + textureLoad(stored, vec2(groups.x, 0)).r;
        results[5] = base * step.scale[1].x + addend.z + f32(arrayLength(&results));
        textureStore(written, vec2(0), vec4(9));
    }

    @group(0) @binding(3) var elsewhere: texture_2d<f32>;
    @fragment fn other() -> @location(0) vec4f { return textureLoad(elsewhere, vec2(0), 0) * base; }";

const PINS: &str = r#"{
    "version": 1,
    "resources": [
        {"name": "results", "slots": [
            {"type": "descriptor", "set": 1, "binding": 9},
            {"type": "register", "class": "u", "index": 9, "space": 1},
            {"type": "buffer", "index": 0}
        ]},
        {"group": 3, "binding": 2, "slots": [{"type": "texture", "index": 40}]},
        {"name": "of_another_shader", "slots": [{"type": "buffer", "index": 2}]}
    ],
    "immediates": [{"type": "register", "class": "b", "index": 5, "space": 2}, {"type": "buffer", "index": 12}],
    "hidden_inputs": [{"type": "register", "class": "b", "index": 6, "space": 2}, {"type": "buffer", "index": 13}]
}"#;

const AUTO: Configure = |options| options.layout(Layout::auto());
const SDL3: Configure = |options| options.layout(Layout::sdl3());
const PINNED: Configure = |options| options.layout(Layout::from_json("pins.json", PINS).unwrap());
const ARGUMENT_BUFFERS: Configure = |options| options.argument_buffers(true);

#[track_caller]
fn assert_runs(configure: Configure, targets: &[Target]) {
    let bindings = Bindings::new()
        .with_immediates([0f32, 0.0, 3.0, 0.0].map(f32::to_le_bytes).concat())
        .with_floats(0, 2, &[100.0])
        .with_floats(0, 5, &[0.0, 0.0, 20.0, 0.0])
        .with_floats(0, 7, &[0.0; 6])
        .with(3, 1, texel_pair(1.0))
        .with(3, 2, texel_pair(3.0))
        .with(3, 4, Sampler::default())
        .with(3, 6, Sampler { address: Address::Repeat, ..Sampler::default() })
        .with(3, 8, texel_pair(10.0))
        .with(3, 9, texel_pair(50.0))
        .with(3, 10, texel_pair(0.0))
        .with(3, 11, Sampler::default());
    for target in executed(targets) {
        let after = Kernel { configure, ..Kernel::new(KERNEL, bindings.clone()) }.run(target);
        let after = after.unwrap_or_else(|error| panic!("through {target}: {error:#}"));
        assert_eq!(after.floats(0, 7), [2.0, 1.0, 4.0, 3.0, 62.0, 326.0], "through {target}");
        assert_eq!(after.texture(3, 10).get(Default::default())[0], 9.0);
    }
}

/// Each resource of `entry` with its slot, once the target's oracle has accepted the code.
#[track_caller]
fn slots(source: &str, entry: &str, target: Target, configure: Configure) -> String {
    let options = configure(Options::new(target).entry(entry));
    let translation = Translation::checked_wgsl(source, &options);
    let placed = translation.reflection.entry_points[0].resources.iter().map(|resource| {
        let slot = match resource.slot {
            Slot::Descriptor { set, binding } => format!("{set}.{binding}"),
            Slot::Register { class, index, space } => format!("{space}.{class}{index}"),
            Slot::Buffer { index } => format!("b{index}"),
            Slot::Texture { index } => format!("t{index}"),
            Slot::Sampler { index } => format!("s{index}"),
            Slot::ArgumentBuffer { buffer, id } => format!("b{buffer}[{id}]"),
            _ => "push".to_owned(),
        };
        let part = if resource.kind == ResourceKind::ExternalPlane1 { "'" } else { "" };
        format!("{}{part}={slot}", resource.name)
    });
    placed.collect::<Vec<_>>().join(" ")
}

#[test]
fn an_automatic_layout_has_no_gaps_in_the_file() {
    assert_runs(AUTO, &TARGETS);
    assert_eq!(
        slots(KERNEL, "main", Target::Spirv, AUTO),
        "step=push base=0.0 results=0.3 addend=0.2 first=1.0 second=1.1 clamping=1.2 repeating=1.3 \
         fetched=1.4 stored=1.5 written=1.6 idle=1.7"
    );
    assert_eq!(slots(KERNEL, "other", Target::Spirv, AUTO), "base=0.0 elsewhere=0.1");
    assert_eq!(
        slots(KERNEL, "main", Target::Hlsl, AUTO),
        "step=1000.b1 base=0.b0 results=0.u0 addend=0.t1 first=1.t0 second=1.t1 clamping=1.s0 \
         repeating=1.s1 fetched=1.t2 stored=1.t3 written=1.u0 idle=1.s2 hidden=1000.b0"
    );
}

#[test]
fn a_layout_file_pins_some_slots_and_the_rest_avoid_them() {
    assert_runs(PINNED, &TARGETS);
    assert!(
        slots(KERNEL, "main", Target::Spirv, PINNED).starts_with("step=push base=0.2 results=1.9 ")
    );
    let hlsl = slots(KERNEL, "main", Target::Hlsl, PINNED);
    assert!(hlsl.starts_with("step=2.b5 base=0.b2 results=1.u9 ") && hlsl.ends_with("hidden=2.b6"));
    assert_eq!(
        slots(KERNEL, "main", Target::Msl, PINNED),
        "step=b12 base=b1 results=b0 addend=b3 first=t1 second=t40 clamping=s0 repeating=s1 \
         fetched=t2 stored=t3 written=t4 idle=s2 hidden=b13"
    );
}

#[test]
fn argument_buffers_have_the_same_members_in_every_stage() {
    assert_runs(ARGUMENT_BUFFERS, &[Target::Msl]);
    assert_eq!(
        slots(KERNEL, "main", Target::Msl, ARGUMENT_BUFFERS),
        "step=b29 base=b0[0] results=b0[3] addend=b0[2] first=b3[0] second=b3[1] clamping=b3[2] \
         repeating=b3[3] fetched=b3[4] stored=b3[5] written=b3[6] idle=b3[7] hidden=b30"
    );
    assert_eq!(slots(KERNEL, "other", Target::Msl, ARGUMENT_BUFFERS), "base=b0[0] elsewhere=b0[1]");
    let dense = slots(KERNEL, "main", Target::Msl, |options| AUTO(ARGUMENT_BUFFERS(options)));
    assert!(dense.contains("first=b1[0]"));
}

#[test]
fn sdl3_orders_the_resources_of_a_compute_stage() {
    // The Vulkan executor has no combined samplers. `examples/sdl3` runs those.
    assert_runs(SDL3, &[Target::Hlsl, Target::Msl]);
    let expected = [
        "first=0.0 clamping=0.0 first=0.1 repeating=0.1 second=0.2 clamping=0.2 second=0.3 repeating=0.3 \
         fetched=0.4 stored=0.5 addend=0.6 written=1.0 results=1.1 base=2.0 step=2.1",
        "first=0.t0 clamping=0.s0 first=0.t1 repeating=0.s1 second=0.t2 clamping=0.s2 second=0.t3 \
         repeating=0.s3 fetched=0.t4 stored=0.t5 addend=0.t6 written=1.u0 results=1.u1 base=2.b0 \
         step=2.b1 hidden=2.b2",
        "first=t0 clamping=s0 first=t1 repeating=s1 second=t2 clamping=s2 second=t3 repeating=s3 \
         fetched=t4 stored=t5 addend=b3 written=t6 results=b4 base=b0 step=b1 hidden=b2",
    ];
    assert_eq!(TARGETS.map(|target| slots(KERNEL, "main", target, SDL3)), expected);
}

#[test]
fn sdl3_gives_each_graphics_stage_its_own_sets() {
    let source = "
        @group(0) @binding(0) var<storage> points: array<vec4f, 3>;
        @group(0) @binding(1) var<uniform> depth: f32;
        @group(0) @binding(2) var video: texture_external;
        @group(0) @binding(3) var linear: sampler;
        @vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return points[i] * depth; }
        @fragment fn shade() -> @builtin(frag_depth) f32 {
            return textureSampleBaseClampToEdge(video, linear, points[0].xy).r * depth;
        }";
    let configure: Configure = |options| SDL3(options).host_depth_range(true);
    assert_eq!(
        TARGETS.map(|target| slots(source, "place", target, configure)),
        ["points=0.0 depth=1.0", "points=0.t0 depth=1.b0 hidden=1.b1", "points=b1 depth=b0"]
    );
    assert_eq!(
        TARGETS.map(|target| slots(source, "shade", target, configure)),
        [
            "video=2.0 linear=2.0 video'=2.1 linear=2.1 points=2.2 depth=3.0 video=3.1 hidden=3.2",
            "video=2.t0 linear=2.s0 video'=2.t1 linear=2.s1 points=2.t2 depth=3.b0 video=3.b1 hidden=3.b2",
            "video=t0 linear=s0 video'=t1 linear=s1 points=b3 depth=b0 video=b1 hidden=b2",
        ]
    );
}

#[test]
fn sdl3_on_vulkan_fetches_storage_textures_and_reads_immediates_from_a_buffer() {
    let source = "
        var<immediate> turn: mat2x2f;
        @group(0) @binding(0) var<storage, read_write> result: vec2f;
        @group(0) @binding(1) var stored: texture_storage_2d<r32float, read>;
        @compute @workgroup_size(1) fn main() {
            result = turn[1] * textureLoad(stored, textureDimensions(stored) - 1).r;
        }";
    let bindings = Bindings::new().with_floats(0, 0, &[0.0; 2]).with(0, 1, texel_pair(1.0));
    let bindings = bindings.with_immediates([1f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat());
    let launch =
        Kernel { configure: SDL3, ..Kernel::new(source, bindings) }.prepare(Target::Spirv).unwrap();
    assert!(launch.translation.listing().unwrap().contains("OpImageFetch"));
    assert_eq!(launch.run().unwrap().floats(0, 0), [6.0, 8.0]);
}
