//! Imports and conditions in a build, and in what it tells a build system.

use crate::project::{Project, kernel};

pub const MANIFEST: &str = "
    input = 'shaders'
    package.engine = '../engine'
    [targets.msl]
    [[shaders]]
    files = '*.wesl'";

/// A project in `game`, of which one shader imports through another file from outside it.
pub fn project() -> Project {
    Project::with(&[
        ("game/xlate.toml", MANIFEST),
        ("game/shaders/lit.wesl", &format!("import engine::light::power; {}", kernel("power"))),
        ("game/shaders/flat.wesl", &kernel(1)),
        ("engine/light.wesl", "const power = package::units::watt * 2;"),
        ("engine/units.wgsl", "const watt = 10;"),
    ])
}

#[track_caller]
fn builds_with(project: &Project, power: u32, summary: &str) {
    let run = project.run("build game");
    assert!(run.status == 0 && run.stderr.starts_with(summary), "{}", run.stderr);
    assert!(project.text("game/out/msl/lit.metal").contains(&format!("result = {power}u")));
}

#[test]
fn a_changed_import_rebuilds_those_that_reach_it() {
    let project = project();
    builds_with(&project, 20, "2 written");
    project.edit("engine/units.wgsl", "10", "11");
    builds_with(&project, 22, "1 written, 1 unchanged");
}

#[test]
fn a_new_file_that_hides_an_import_rebuilds_too() {
    let project = project();
    builds_with(&project, 20, "2 written");
    project.write("engine/units.wesl", "const watt = 50;");
    builds_with(&project, 100, "1 written, 1 unchanged");
}

#[test]
fn a_fault_in_a_shared_import_is_reported_once_and_in_its_own_file() {
    let project = project();
    project.write("game/shaders/also.wesl", kernel("engine::light::power"));
    project.write("engine/units.wgsl", "const watt: u32 = 1.5;");
    let mentions = ["game/../engine/units.wgsl:1:", "this stops `msl/also.metal` and 1 more"];
    assert_eq!(project.fails("build game", 1, &mentions).matches("error[").count(), 1);
}

#[test]
fn depfiles_list_every_import() {
    let project = project();
    project.succeeds("game/shaders/lit.wesl --package engine=engine -o lit.spv --depfile one.d");
    let rule = "lit.spv: game/shaders/lit.wesl \\\n  engine/light.wesl \\\n  engine/units.wgsl";
    let rest = " \\\n  engine\nengine/light.wesl:\nengine/units.wgsl:\nengine:\n";
    assert_eq!(project.text("one.d"), format!("{rule}{rest}"));

    project.succeeds("build game -q --stamp done --depfile all.d");
    let all = project.text("all.d");
    for input in ["game/../engine/units.wgsl", "game/../engine", "game/shaders"] {
        assert!(all.starts_with("done: ") && all.contains(&format!("\n{input}:\n")), "{all}");
    }
}

#[test]
fn variants_range_over_features_constants_and_overrides_together() {
    let project = project();
    let source = "@if(FOG) const base = constants::LIGHTS; @else const base = 0;";
    project.write("game/shaders/flat.wesl", format!("{source} {}", kernel("base + level")));
    let variants =
        "variants = { define = { FOG = [false, true], LIGHTS = [4, 8] }, override.level = [0, 4] }";
    project.write(
        "game/xlate.toml",
        format!("{MANIFEST}\n[[shaders]]\nfiles = 'flat.wesl'\n{variants}"),
    );
    project.succeeds("build game -q");

    let index = project.json("game/out/msl/flat.metal.variants.json");
    let rows = index["variants"].as_array().unwrap();
    assert_eq!(rows.len(), 8);
    for (row, result) in rows.iter().zip([0, 4, 0, 4, 4, 8, 8, 12]) {
        let code = project.text(&format!("game/out/msl/{}", row["code"].as_str().unwrap()));
        assert!(code.contains(&format!("result = {result}u")), "{row}\n{code}");
    }
    let names = project.names("game/out/msl");
    assert_eq!(names.iter().filter(|name| name.starts_with("flat.FOG")).count(), 4, "{names:?}");
}

#[test]
fn a_depfile_lists_a_folder_only_if_a_new_file_could_hide_an_import_and_no_output_goes_there() {
    let project = project();
    let lists_folder = |output: &str| {
        project.succeeds(&format!("game/shaders/lit.wesl --package engine=engine {output}"));
        project.text("one.d").contains("\nengine:\n")
    };
    assert!(lists_folder("-o lit.spv --depfile one.d"));
    assert!(!lists_folder("-o engine/lit.spv --depfile one.d"));
    project.write("engine/units.wesl", "const watt = 50;");
    assert!(!lists_folder("-o lit.spv --depfile one.d"));
}

#[test]
fn the_depfile_of_a_build_never_replaces_an_input() {
    let project = project();
    project.fails("build game -q --depfile game/xlate.toml", 2, &["would overwrite this input"]);
    assert_eq!(project.text("game/xlate.toml"), MANIFEST);
}

#[test]
fn make_takes_no_folder_for_a_member_of_an_archive() {
    let root = format!("import lib::units::watt; {}", kernel("watt"));
    let project = Project::with(&[("a.wesl", &root), ("lib(2)/units.wgsl", "const watt = 10;")]);
    project.succeeds("a.wesl --package lib=lib(2) -o a.spv --depfile a.d");
    let rule =
        "a.spv: a.wesl \\\n  lib(2)/units.wgsl \\\n  lib(2)/.\nlib(2)/units.wgsl:\nlib(2)/.:\n";
    assert_eq!(project.text("a.d"), rule);
}
