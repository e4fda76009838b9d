//! Imports and definitions, as the command and a build meet them.

use crate::project::Project;

#[test]
fn a_build_follows_the_imports_of_every_variant() {
    let project = Project::of_example("wesl", ".");
    project.builds([10, 0, 0]);
    let plain = project.text("out/wgsl/mesh.TEXTURED-false.FOG-false.wgsl");
    assert!(plain.contains("array<Light, MAX_LIGHTS>") && !plain.contains("HAZE"), "{plain}");

    project.edit("engine/lighting.wesl", "0.6, 0.7, 0.8", "0.1, 0.1, 0.1");
    project.builds([4, 6, 0]);
    project.edit("engine/view.wesl", "eye: vec3f", "eye: vec3");
    project.fails("build", 1, &["view.wesl:3:10"]);
}

#[test]
fn a_new_wesl_file_takes_over_from_a_wgsl_one() {
    let project = Project::with(&[
        ("xlate.toml", "[targets.wgsl]\n[[shaders]]\nfiles = 'main.wgsl'"),
        ("main.wgsl", "const a = package::lib::b;"),
        ("lib.wgsl", "const b = 1;"),
    ]);
    project.builds([1, 0, 0]);
    project.write("lib.wesl", "const b = 2;");
    project.builds([1, 0, 0]);
    assert_eq!(project.text("out/wgsl/main.wgsl"), "const a = b;\nconst b = 2;\n");
}

#[test]
fn a_depfile_lists_the_modules_that_were_reached() {
    let project = Project::of_example("wesl", ".");
    project.succeeds(
        "shaders/mesh.wesl --package engine=engine -D MAX_LIGHTS=2 -o mesh.spv --depfile mesh.d",
    );
    let rule = project.text("mesh.d");
    let mut read: Vec<_> = rule.split_whitespace().filter(|word| word.ends_with(".wesl")).collect();
    read.sort();
    let expected = [
        "engine/lighting.wesl",
        "engine/view.wesl",
        "shaders/mesh.wesl",
        "shaders/surface/material.wesl",
    ];
    assert_eq!(read, expected);
}

#[test]
fn json_diagnostics_name_the_file_of_each_place() {
    let project = Project::with(&[
        ("main.wesl", "const a = package::lib::b;"),
        ("lib.wesl", "\nprivate const b = 1;"),
    ]);
    let report = project.fails("check main.wesl --diagnostics json", 1, &[]);
    let report: serde_json::Value = serde_json::from_str(report.lines().next().unwrap()).unwrap();
    assert_eq!(
        (&report["place"]["file"], &report["place"]["column"]),
        (&"main.wesl".into(), &25.into())
    );
    assert_eq!(
        (&report["notes"][0]["file"], &report["notes"][0]["line"]),
        (&"lib.wesl".into(), &2.into())
    );
}

#[test]
fn only_files_may_use_wesl_in_wgsl() {
    let text = "@if(true) const a = 1;";
    assert_eq!(Project::with(&[("a.wgsl", text)]).succeeds("a.wgsl -t wgsl"), b"const a = 1;\n");
    assert!(xlate::Shader::from_wgsl(text).is_err());
    assert!(xlate::Shader::new(xlate::Language::Wesl, "a.wesl", text).is_ok());
}
