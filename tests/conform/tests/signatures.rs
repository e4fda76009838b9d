//! Direct3D links stages by register, so each input of a fragment stage must lie where the vertex
//! stage's output of the same semantic does. Vulkan would hide a mismatch; the DXIL shows it.

use xlate::{Options, Shader};
use xlate_conform::{Pipeline, Target, Translation};
use xlate_oracles::hlsl::Element;

const VERTEX: &str = "
    struct Outputs {
        @location(6) uv: vec2f,
        @location(0) normal: vec3f,
        @builtin(position) position: vec4f,
        @location(1) @interpolate(flat) material: u32,
        @location(2) fog: f32,
        @location(4) @interpolate(linear, centroid) on_screen: vec2f,
        @location(9) @interpolate(flat) layer: i32,
    }
    @vertex fn vs() -> Outputs { return Outputs(); }";

/// The parameters of fragment stages that fit `VERTEX`.
const READERS: &[&str] = &[
    "@location(6) uv: vec2f",
    "@location(9) @interpolate(flat) layer: i32, @location(2) fog: f32",
    "@builtin(position) position: vec4f",
    "@builtin(front_facing) front: bool, @location(4) @interpolate(linear, centroid) on_screen: vec2f, \
     @builtin(sample_index) index: u32, @builtin(position) position: vec4f, @builtin(sample_mask) mask: u32",
];

fn fragment(parameters: &str) -> String {
    format!("@fragment fn fs({parameters}) -> @location(0) vec4f {{ return vec4f(); }}")
}

fn unlinked(source: &str) -> Translation {
    Translation::of_wgsl(source, &Options::new(Target::Hlsl)).unwrap()
}

/// The inputs of `fs` that `vs` should supply, but not with that type, register and mask.
fn misplaced(vertex: &Translation, fragment: &Translation) -> Vec<Element> {
    let dxil = |code: &Translation, name| code.dxil(code.entry_point(name).unwrap()).unwrap();
    let outputs = dxil(vertex, "vs").outputs().unwrap();
    let mut inputs = dxil(fragment, "fs").inputs().unwrap();
    inputs.retain(|input| ["TEXCOORD", "SV_Position"].contains(&input.semantic.as_str()));
    assert!(!inputs.is_empty());
    inputs.retain(|input| !outputs.contains(input));
    inputs
}

fn assert_linked_stages_match(vertex: &str) {
    for parameters in READERS {
        let pipeline =
            Pipeline { fragment: (&fragment(parameters), "fs"), ..Pipeline::new(vertex) };
        let [vertex, fragment] = pipeline.translate(Target::Hlsl).unwrap();
        assert_eq!(misplaced(&vertex, &fragment), [], "for {parameters}");
    }
}

#[test]
fn stages_of_two_files_disagree_unless_linked() {
    let misplaced = misplaced(&unlinked(VERTEX), &unlinked(&fragment(READERS[0])));
    let semantics: Vec<_> = misplaced.iter().map(|input| (&*input.semantic, input.index)).collect();
    assert!(semantics.contains(&("TEXCOORD", 6)), "{semantics:?}");
}

#[test]
fn linked_stages_of_two_files_agree() {
    assert_linked_stages_match(VERTEX);
}

#[test]
fn clip_distances_displace_no_varying() {
    let with_planes = "struct Outputs { @builtin(clip_distances) planes: array<f32, 5>,";
    let vertex = VERTEX.replace("struct Outputs {", with_planes);
    assert_linked_stages_match(&format!("enable clip_distances; {vertex}"));
}

#[test]
fn the_one_pair_of_a_module_agrees_without_being_linked() {
    for parameters in READERS {
        let both = unlinked(&format!("{VERTEX}{}", fragment(parameters)));
        assert_eq!(misplaced(&both, &both), [], "for {parameters}");
    }
}

#[test]
fn the_one_pair_of_a_module_agrees_when_written_one_at_a_time() {
    let shader = Shader::from_wgsl(format!("{VERTEX}{}", fragment(READERS[1]))).unwrap();
    let write =
        |entry| Translation::new(&shader, &Options::new(Target::Hlsl).entry(entry)).unwrap();
    assert_eq!(misplaced(&write("vs"), &write("fs")), []);
}

#[test]
fn stages_that_do_not_fit_are_not_linked() {
    let (absent, retyped) = ("@location(3) x: f32", "@location(6) uv: vec3f");
    for parameters in [absent, retyped, "@location(2) @interpolate(flat) fog: f32"] {
        let source = fragment(parameters);
        let pipeline = Pipeline { fragment: (&source, "fs"), ..Pipeline::new(VERTEX) };
        let error: xlate::Error = pipeline.translate(Target::Hlsl).unwrap_err().downcast().unwrap();
        let place = error.diagnostics()[0].place.as_ref().expect("the error is located");
        assert!(place.span.range().end <= source.len(), "{error}");
        assert!(error.to_string().contains(&parameters[..12]), "{error}");
    }
}
