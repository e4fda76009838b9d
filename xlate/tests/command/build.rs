//! `xlate build`: what it writes, what it rebuilds, and what it removes.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::project::{Project, XLATE, kernel, output_of, repository};

const MANIFEST: &str = "[targets.spirv]\n[targets.msl]\n[[shaders]]\nfiles = '**/*.wgsl'\n";

fn project() -> Project {
    Project::with(&[
        ("xlate.toml", MANIFEST),
        ("a.wgsl", &kernel(1)),
        ("fx/b.wgsl", &kernel("level")),
    ])
}

fn built() -> Project {
    let project = project();
    project.builds([4, 0, 0]);
    project
}

#[test]
fn outputs_mirror_the_inputs_and_match_single_translations() {
    let project = built();
    assert_eq!(
        project.names("out"),
        ["msl/a.metal", "msl/fx/b.metal", "spirv/a.spv", "spirv/fx/b.spv"]
    );
    assert_eq!(project.read("out/spirv/fx/b.spv"), project.succeeds("fx/b.wgsl -t spirv"));
}

#[test]
fn only_files_whose_bytes_change_are_written() {
    let project = built();
    project.builds([0, 4, 0]);
    project.write("a.wgsl", kernel(2));
    project.write("fx/b.wgsl", kernel("level /* the same */"));
    project.age_everything();
    project.builds([2, 2, 0]);
    assert_eq!(project.recent_files(), ["out/msl/a.metal", "out/spirv/a.spv"]);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = built();
    project.age_everything();
    project.builds([0, 4, 0]);
    project.write("a.wgsl", kernel(7));
    project.age_everything();
    project.builds([2, 2, 0]);
}

/// A warning shows that its shader was translated.
#[test]
fn a_shader_is_translated_again_only_for_a_new_source_option_or_xlate() {
    let project = project();
    project.write("a.wgsl", format!("diagnostic(off, no_such_rule); {}", kernel(1)));
    let translates = |program: &std::path::Path| {
        let output = project.command(program).arg("build").output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap().matches("warning[").count()
    };
    assert_eq!([translates(XLATE.as_ref()), translates(XLATE.as_ref())], [1, 0]);
    project.write("fx/b.wgsl", kernel(9));
    project
        .write("xlate.toml", format!("{MANIFEST}[[shaders]]\nfiles = 'fx/b.wgsl'\nflip-y = true"));
    assert_eq!(translates(XLATE.as_ref()), 0);
    project.edit("xlate.toml", "[targets.msl]", "[targets.msl]\nunchecked = true");
    assert_eq!([translates(XLATE.as_ref()), translates(XLATE.as_ref())], [1, 0]);

    let newer = project.path("newer").with_extension(std::env::consts::EXE_EXTENSION);
    if cfg!(unix) {
        // Another process copies it, or a test that forks meanwhile would hold it open for writing.
        output_of(project.command("cp").arg(XLATE).arg(&newer));
    } else {
        fs::write(&newer, fs::read(XLATE).unwrap()).unwrap();
    }
    assert_eq!(translates(&newer), 1);
}

#[test]
fn a_file_that_an_option_names_is_a_dependency() {
    let vertex = "struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
                  @vertex fn place() -> Out { return Out(); }";
    let project = Project::with(&[
        (
            "p/xlate.toml",
            "[targets.hlsl]\n[[shaders]]\nfiles = 'f.wgsl'\nlink = 'v.wgsl:place,shade'",
        ),
        ("p/f.wgsl", "@fragment fn shade(@location(0) uv: vec2f) {}"),
        ("p/v.wgsl", vertex),
    ]);
    project.succeeds("build p -q --depfile p.d");
    assert!(
        project
            .text("p.d")
            .starts_with("p/out/hlsl/f.hlsl: p/xlate.toml \\\n  p/f.wgsl \\\n  p/v.wgsl\n")
    );
    project.edit("p/v.wgsl", "vec2f", "vec3f");
    project.fails("build p", 1, &["p/f.wgsl:1:"]);
}

#[test]
fn a_missing_or_altered_output_is_restored() {
    let project = built();
    let before = project.files("out");
    fs::remove_dir_all(project.path("out/msl/fx")).unwrap();
    project.write("out/spirv/a.spv", "cut short");
    project.builds([2, 2, 0]);
    project.write("out/.xlate/ledger.jsonl", b"{\"unit\":\xff");
    project.builds([0, 4, 0]);
    assert_eq!(project.files("out"), before);
}

#[test]
fn only_unaltered_files_of_earlier_builds_are_removed() {
    let project = built();
    project.write("out/spirv/by_hand.spv", "mine");
    project.write("out/msl/fx/b.metal", "tuned by hand");
    fs::remove_file(project.path("fx/b.wgsl")).unwrap();
    project.builds([0, 2, 1]);
    assert_eq!(
        project.names("out"),
        ["msl/a.metal", "msl/fx/b.metal", "spirv/a.spv", "spirv/by_hand.spv"]
    );
    assert!(!project.path("out/spirv/fx").exists());
}

#[test]
fn a_ledger_cannot_name_a_file_outside_the_output_folder() {
    let project = built();
    project.write("precious.spv", project.read("out/spirv/fx/b.spv"));
    project.edit("out/.xlate/ledger.jsonl", "spirv/fx/b.spv", "../precious.spv");
    project.builds([0, 4, 0]);
    assert!(project.path("precious.spv").exists());
}

#[test]
fn every_failure_is_reported_once_and_the_rest_is_built() {
    let project = built();
    let before = project.read("out/msl/a.metal");
    project.write("a.wgsl", kernel("missing"));
    project.write("c.wgsl", "override size: u32; @compute @workgroup_size(size) fn main() {}");
    project.write("fx/b.wgsl", kernel(5));
    for summary in ["2 written, 0 unchanged, 0 removed, 2 failed", "0 written, 2 unchanged"] {
        let stops = "this stops `spirv/a.spv` and 1 more";
        let said = project.fails("build", 1, &["a.wgsl:3:", "c.wgsl:1:", stops, summary]);
        assert_eq!(said.matches("error[").count(), 2);
    }
    assert_eq!(project.read("out/msl/a.metal"), before);
    fs::remove_file(project.path("a.wgsl")).unwrap();
    fs::remove_file(project.path("c.wgsl")).unwrap();
    project.builds([0, 2, 2]);
}

#[test]
fn identical_variants_are_stored_once_with_an_index() {
    let manifest = "[targets.msl]\n[targets.c]\n[[shaders]]\nfiles = 'a.wgsl'
                    variants.override = { level = [1, 2], spare = [false, true] }";
    let project = Project::with(&[("xlate.toml", manifest), ("a.wgsl", &kernel("level"))]);
    project.builds([5, 0, 0]);
    let [one, two] = ["a.level-1.spare-false.metal", "a.level-2.spare-false.metal"];
    let row = |level, spare, code| json!({"values": {"override": {"level": level, "spare": spare}}, "code": code});
    let rows = [row(1, false, one), row(1, true, one), row(2, false, two), row(2, true, two)];
    assert_eq!(
        project.json("out/msl/a.metal.variants.json"),
        json!({"version": 1, "variants": rows})
    );
    assert_eq!(
        project.read(&format!("out/msl/{two}")),
        project.succeeds("a.wgsl -t msl --override level=2")
    );
    assert_eq!(project.names("out/c"), ["a.h", "a.h.variants.json"]);

    project.edit("xlate.toml", "[1, 2]", "[2, 3]");
    project.builds([3, 2, 1]);
    project.edit("xlate.toml", "[2, 3]", "[2, -3]");
    project.fails("build", 1, &["this stops `msl/a.level--3.spare-false.metal` and 1 more"]);
}

#[test]
fn a_variants_value_cannot_choose_where_its_file_goes() {
    let manifest =
        "[targets.c]\n[[shaders]]\nfiles = 'a.wgsl'\nvariants.struct-prefix = ['/../../x', '\"']";
    let project = Project::with(&[("xlate.toml", manifest), ("a.wgsl", &kernel(1))]);
    project.builds([3, 0, 0]);
    assert_eq!((project.names("out/c").len(), project.names("").len()), (3, 5));
    assert_eq!(
        project.json("out/c/a.h.variants.json")["variants"][1]["values"]["struct-prefix"],
        "\""
    );
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count_and_in_any_folder() {
    let manifest = "[targets.spirv]\nreflect = true\n[targets.hlsl]\n[targets.rust]\n[[shaders]]
                    files = '*.wgsl'\nvariants.override = { level = [1, 2, 3, 4], spare = [0, 1] }";
    let project = Project::with(&[]);
    for folder in ["here", "some/where else"] {
        project.write(&format!("{folder}/xlate.toml"), manifest);
        (1..9).for_each(|n| {
            project.write(&format!("{folder}/{n}.wgsl"), kernel(format!("level % {n}")))
        });
    }
    project.succeeds("build here -q -j 1");
    let elsewhere = project.path("some/where else/xlate.toml");
    assert_eq!(project.run_with(&["build", elsewhere.to_str().unwrap(), "-j", "8"], "").status, 0);
    assert!(project.files("here/out").len() > 100);
    assert_eq!(project.files("here/out"), project.files("some/where else/out"));
}

#[test]
fn check_compares_everything_and_writes_nothing() {
    let project = project();
    project.fails("build --check", 1, &["out/msl/a.metal: it is missing"]);
    assert!(!project.path("out").exists());
    project.builds([4, 0, 0]);
    project.edit("out/msl/a.metal", "\n", "\r\n");
    project.succeeds("build --check -q");

    project.write("a.wgsl", kernel(2));
    project.write("out/msl/gone.metal", "");
    let (before, diff) = (project.files(""), ["-    result = 1u;", "+    result = 2u;"]);
    project.fails(
        "build --check",
        1,
        &[diff[0], diff[1], "a.spv: it is out of date", "gone.metal: no shader"],
    );
    assert_eq!(project.files(""), before);
}

#[test]
fn a_snapshot_suite_passes_until_a_shader_changes() {
    let suite = repository("examples/snapshot_suite");
    let accepts = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always");
    output_of(Command::new(XLATE).arg("build").arg(suite).args((!accepts).then_some("--check")));

    let project = Project::of_example("snapshot_suite", ".");
    project.edit("shaders/tonemap.wgsl", "+ 1.0", "+ 0.25");
    project.fails("build --check", 1, &["expected/tonemap.exposure-2.hlsl", "@@", "0.25"]);
    project.succeeds("build --quiet");
    project.succeeds("build --check --quiet");
}
