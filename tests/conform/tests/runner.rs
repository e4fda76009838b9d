//! `cargo xtask conform` passes what is right and fails what is wrong, on small corpora of our own.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const SCALE: &str = "
    override factor: u32;
    @group(0) @binding(1) var<storage, read_write> data: u32;
    @compute @workgroup_size(1) fn main() { data *= 12 / factor; }";

/// The exit status and the standard output.
fn conform(suite: &str, path: &Path, options: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_conform"));
    let output = command.arg(suite).arg(path).args(options).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn conform_cases(suite: &str, cases: &[Value], options: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let lines: Vec<_> = cases.iter().map(Value::to_string).collect();
    fs::write(folder.path().join("cases.jsonl"), lines.join("\n")).unwrap();
    conform(suite, folder.path(), options)
}

/// The target and the id of each failure.
fn failures(output: &str) -> Vec<&str> {
    let lines = output.lines().filter_map(|line| line.strip_prefix("FAIL "));
    lines.map(|line| line.split([':', '(']).next().unwrap().trim_end()).collect()
}

#[test]
fn every_executor_fails_a_wrong_expectation() {
    let case = |id, product| {
        json!({
            "id": id, "source": SCALE, "entry": "main", "constants": {"factor": 2}, "dispatch": [1, 1, 1],
            "buffers": [{"group": 0, "binding": 1, "kind": "storage", "size": 4, "data": "BwAAAA=="}],
            "expect": [{"group": 0, "binding": 1, "offset": 0, "type": "u32", "any_of": [[product, product]]}],
        })
    };
    let (status, output) = conform_cases("faults", &[case("right", 42), case("wrong", 43)], &[]);
    assert_eq!(failures(&output), ["spirv wrong", "hlsl wrong", "msl wrong"], "{output}");
    assert!(output.contains("42.0 is not in [43.0..=43.0]"), "{output}");
    assert!(output.ends_with("\n3 passed, 3 failed, 0 skipped\n"), "{output}");
    assert_eq!(status, 1);
}

#[test]
fn each_ruling_admits_only_its_own_outcome() {
    let warned = "diagnostic(off, no_such_rule);";
    let shaders =
        [("valid", SCALE, 2), ("unfit", SCALE, 0), ("invalid", "fn", 2), ("warned", warned, 2)];
    let passing = [
        ("accept", &["valid", "unfit", "warned"][..]),
        ("warn", &["warned"]),
        ("reject", &["invalid"]),
        ("pipeline-accept", &["valid"]),
        ("pipeline-reject", &["unfit", "warned"]),
    ];
    for (expect, passing) in passing {
        let cases = shaders.map(|(id, source, factor)| {
            json!({"id": id, "test": "t", "source": source, "expect": expect,
                   "entry": "main", "constants": {"factor": factor}})
        });
        let failing = shaders.iter().filter(|(id, ..)| !passing.contains(id));
        let failing: Vec<_> = failing.map(|(id, ..)| format!("wgsl {id}")).collect();
        let (_, output) = conform_cases("validation", &cases, &[]);
        assert_eq!(failures(&output), failing, "{expect}: {output}");
        assert!(output.contains("0 of 1 tests pass fully"), "{output}");
    }
}

#[test]
fn a_sample_is_spread_over_the_cases_that_the_filter_keeps() {
    let case = |n| json!({"id": format!("n{n}"), "test": "t", "source": "", "expect": "reject"});
    let cases: Vec<_> = (5..25).map(case).collect();
    let (_, output) = conform_cases("validation", &cases, &["--filter", "n1", "--sample", "3"]);
    assert_eq!(failures(&output), ["wgsl n10", "wgsl n14", "wgsl n17"]);
    assert_eq!(conform_cases("validation", &cases, &["--filter", "none"]), (2, String::new()));
}

#[test]
fn files_take_their_overrides_from_the_list_above_them() {
    let root = tempfile::tempdir().unwrap();
    let (game, dump) = (root.path().join("game"), root.path().join("dump"));
    fs::create_dir(&game).unwrap();
    fs::write(root.path().join("overrides.json"), r#"{"game/listed.wgsl": {"factor": 3}}"#)
        .unwrap();
    fs::write(game.join("listed.wgsl"), SCALE).unwrap();
    fs::write(game.join("unlisted.wgsl"), SCALE).unwrap();

    let (status, output) = conform("real", &game.join("listed.wgsl"), &[]);
    assert!(status == 0 && output.ends_with("\n3 passed, 0 failed, 0 skipped\n"), "{output}");

    let (status, output) =
        conform("real", &game, &["--target", "hlsl", "--dump", dump.to_str().unwrap()]);
    assert_eq!((status, failures(&output)), (1, vec!["hlsl game/unlisted.wgsl"]));
    assert_eq!(fs::read_to_string(dump.join("game_unlisted.wgsl")).unwrap(), SCALE);
}

#[test]
fn too_many_skips_fail_a_run() {
    let (status, output) =
        conform_cases("metal", &[json!({"id": "prose", "source": "not Metal"})], &[]);
    assert!(output.starts_with("SKIP msl prose: "), "{output}");
    assert!(status == 1 && output.ends_with("\n0 passed, 0 failed, 1 skipped\n"), "{output}");
}

#[test]
fn a_limit_of_a_target_is_a_skip_only_in_suites_that_allow_it() {
    let source = "enable subgroups, subgroup_size_control;
        @compute @workgroup_size(32) @subgroup_size(32) fn main() {}";
    let cases = [json!({
        "id": "sized", "source": source, "entry": "main", "dispatch": [1, 1, 1], "buffers": [], "expect": [],
    })];
    let (_, output) = conform_cases("tint", &cases, &[]);
    assert!(output.starts_with("SKIP msl sized: Metal has no way"), "{output}");
    assert!(output.ends_with("\n2 passed, 0 failed, 1 skipped\n"), "{output}");
    let (_, output) = conform_cases("faults", &cases, &["--target", "msl"]);
    assert_eq!(failures(&output), ["msl sized"]);
}

/// A kernel that runs `body` in one thread with a buffer of 8 bytes at `%data`, and of which nothing is expected.
fn ptx_case(id: &str, needs: &[&str], declarations: &str, body: &str) -> Value {
    let source = format!(
        ".version 8.0\n.target sm_80\n.address_size 64\n{declarations}
         .entry k(.param .u64 data) {{ .reg .b64 %data; .reg .b32 %r; ld.param.u64 %data, [data]; {body} }}"
    );
    json!({
        "id": id, "source": source, "entry": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "dynamic_shared_bytes": 0,
        "needs": needs, "buffers": [{"name": "data", "size": 8}], "params": [{"buffer": "data"}], "expect": [],
    })
}

#[test]
fn a_refused_kernel_counts_against_a_route_unless_its_needs_say_why() {
    for (needs, status, tally) in [(&["f64"][..], 0, "1 of 1"), (&[], 1, "1 of 2")] {
        let double = ptx_case("double", needs, "", "add.f64 %data, %data, %data;");
        let cases = [ptx_case("plain", &[], "", ""), double];
        let (found, output) = conform_cases("ptx", &cases, &["--target", "msl"]);
        assert!(output.contains(&format!("\n{tally} cases whose needs msl can meet")), "{output}");
        assert!(
            found == status && output.ends_with("\n1 passed, 0 failed, 1 skipped\n"),
            "{output}"
        );
    }
}

#[test]
fn only_a_read_past_the_variables_of_a_module_is_excused() {
    let case = |(id, body)| {
        let body = format!("ld.global.u32 %r, [table]; {body}; st.global.u32 [%data], %r;");
        ptx_case(id, &[], ".global .u32 table[3];", &body)
    };
    let cases = [
        ("table", "ld.global.u32 %r, [table+12]"),
        ("buffer", "ld.global.u32 %r, [%data+8]"),
        ("write", "st.global.u32 [table+12], %r"),
    ];
    let (_, output) = conform_cases("ptx", &cases.map(case), &["--target", "msl"]);
    assert!(output.starts_with("SKIP msl table: "), "{output}");
    assert_eq!(failures(&output), ["msl buffer", "msl write"]);
}
