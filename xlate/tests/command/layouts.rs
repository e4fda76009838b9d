//! Binding layouts on the command line and in builds.

use serde_json::json;

use crate::project::Project;

const STAGES: &str = "
    @group(0) @binding(3) var<uniform> shift: vec4f;
    @vertex fn place() -> @builtin(position) vec4f { return shift; }
    @fragment fn shade() -> @location(0) vec4f { return shift; }";

#[test]
fn sdl3_has_a_file_for_each_entry_point() {
    let project = Project::with(&[("a.wgsl", STAGES)]);
    project.succeeds("a.wgsl --layout sdl3 -o a.spv -o a.h --reflect a.json");
    let names = ["a.h", "a.place.json", "a.place.spv", "a.shade.json", "a.shade.spv", "a.wgsl"];
    assert_eq!(project.names(""), names);
    let set = |name| project.json(name)["entry_points"][0]["resources"][0]["slot"]["set"].clone();
    assert_eq!([set("a.place.json"), set("a.shade.json")], [1, 3]);

    project.succeeds("a.wgsl --layout sdl3 --entry shade -o one.spv");
    assert_eq!(project.read("one.spv"), project.read("a.shade.spv"));
    project.fails("a.wgsl --layout sdl3 --target msl", 2, &["a file for each entry point"]);
    project.fails("a.wgsl --layout sdl3 --entry shad -o b.spv", 2, &["did you mean `shade`"]);
}

#[test]
fn the_index_of_variants_lists_the_file_of_each_entry_point() {
    let manifest = "layout = 'sdl3'\n[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'\nvariants.flip-y = [false, true]";
    let project = Project::with(&[("a.wgsl", STAGES), ("xlate.toml", manifest)]);
    project.builds([4, 0, 0]);
    let files =
        json!({"place": {"code": "a.flip-y-true.place.metal"}, "shade": {"code": "a.shade.metal"}});
    assert_eq!(project.json("out/msl/a.metal.variants.json")["variants"][1]["entry_points"], files);
}

#[test]
fn an_automatic_layout_holds_across_variants() {
    let source = "
        @if(FOG) @group(0) @binding(2) var<uniform> fog: vec4f;
        @group(0) @binding(9) var<uniform> tint: vec4f;
        @fragment fn shade() -> @location(0) vec4f { @if(FOG) return fog * tint; @else return tint; }";
    let manifest = "layout = 'auto'\n[targets.msl]\nreflect = true\n[[shaders]]\nfiles = 'a.wesl'\nvariants.define.FOG = [false, true]";
    let project = Project::with(&[("a.wesl", source), ("xlate.toml", manifest)]);
    project.builds([5, 0, 0]);
    for variant in project.json("out/msl/a.metal.variants.json")["variants"].as_array().unwrap() {
        let reflection =
            project.json(&format!("out/msl/{}", variant["reflection"].as_str().unwrap()));
        let tint = reflection["entry_points"][0]["resources"].as_array().unwrap().last().unwrap();
        assert_eq!((&tint["name"], &tint["slot"]["index"]), (&json!("tint"), &json!(1)));
    }
}

#[test]
fn a_build_follows_its_layout_file() {
    let layout = r#"{"version": 1, "resources": [{"name": "shift", "slots": [{"type": "buffer", "index": 7}]}]}"#;
    let manifest = "layout = 'slots.json'\n[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'";
    let project =
        Project::with(&[("a.wgsl", STAGES), ("slots.json", layout), ("xlate.toml", manifest)]);
    project.builds([1, 0, 0]);
    project.edit("slots.json", "7", "8");
    project.builds([1, 0, 0]);
    assert!(project.text("out/msl/a.metal").contains("shift [[buffer(8)]]"));
    project.edit("slots.json", "shift", " shift\u{a0}");
    project.builds([0, 1, 0]);
}

#[test]
fn a_faulty_layout_file_is_a_usage_error_at_its_line() {
    let row = |row| format!("{{\"version\": 1, \"resources\": [\n{row}\n]}}");
    let register = r#"{"type": "register", "class": "b", "index": 0, "space": 0}"#;
    let cases = [
        (r#"{"version": 2, "novelty": 0}"#.to_owned(), "has version 2"),
        (String::new(), "EOF"),
        (row("// none yet".to_owned()), "JSON has no comments"),
        ("\n{\"versión\": 1}".to_owned(), "missing field `version`"),
        (row(r#"{"nmae": "shift", "slots": []}"#.to_owned()), "slots.json:2:7"),
        (row(r#"{"group": 0, "slots": []}"#.to_owned()), "either a `name`"),
        (
            row(format!(r#"{{"name": "a", "slots": [{register}, {register}]}}"#)),
            "two slots are for one target",
        ),
        (
            row(format!(r#"{{"name": "a", "slots": [{}]}}"#, register.replace("\"b\"", "\"x\""))),
            "class is `b`",
        ),
        (
            row(r#"{"name": "a", "slots": []}, {"name": "a", "slots": []}"#.to_owned()),
            "`resources[1]`",
        ),
    ];
    for (layout, words) in cases {
        let project = Project::with(&[("a.wgsl", STAGES), ("slots.json", &layout)]);
        project.fails("a.wgsl --layout slots.json -o a.spv", 2, &["error[layout]", words]);
    }
    let project = Project::with(&[("a.wgsl", STAGES)]);
    project.fails("a.wgsl --layout sdl -o a.spv", 2, &["`sdl3`", "`.json`"]);
}
