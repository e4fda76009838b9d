//! The command's contract: exit statuses, files as editors save them, and outputs that are whole or untouched.

use std::fs;

use crate::project::Project;

const SHADER: &str = "// größer
override gain: f32;
@group(0) @binding(0) var<storage, read_write> samples: array<f32>;
@compute @workgroup_size(8) fn amplify() { samples[0] *= gain; }
@compute @workgroup_size(4) fn clear() { samples[0] = 0; }
";
const BROKEN: &str = "fn f() {\n  let x = missing;\n}\n";

fn project() -> Project {
    Project::with(&[("good.wgsl", SHADER), ("broken.wgsl", BROKEN)])
}

#[test]
fn the_extension_of_the_output_stands_for_the_target() {
    let project = project();
    for (target, file) in [("spirv", "out.spv"), ("hlsl", "out.hlsl"), ("msl", "out.METAL")] {
        project.succeeds(&format!("good.wgsl --override gain=2 -o {file}"));
        assert_eq!(
            project.read(file),
            project.succeeds(&format!("good.wgsl --override gain=2 --target {target}"))
        );
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let project = project();
    let piped = project.run_with(&["-", "--target", "msl", "--entry", "clear"], SHADER);
    assert_eq!(piped.stdout, project.succeeds("good.wgsl --target msl --entry clear"));
}

#[test]
fn unknown_names_list_the_valid_ones() {
    let project = project();
    project.fails("good.glsl --target msl", 2, &["good.glsl", "`wgsl`"]);
    project.fails("good.wgsl --target glsl", 2, &["spirv", "hlsl", "msl"]);
    project.fails("good.wgsl -o out.txt", 2, &["`spv`", "`metal`"]);
    project.fails("good.wgsl --target msl --entry main", 2, &["`amplify`", "`clear`"]);
    project.fails("good.wgsl --target msl --override volume=1", 2, &["`gain`"]);
}

#[test]
fn a_rejected_shader_is_status_one_and_a_missing_file_is_two() {
    let project = project();
    project.fails("broken.wgsl --target msl", 1, &["broken.wgsl:2:11", "let x = missing;"]);
    project.fails("good.wgsl --target msl", 1, &["good.wgsl:2:10", "gain"]);
    project.fails("absent.wgsl --target msl", 2, &["absent.wgsl"]);
}

#[test]
fn a_failure_leaves_existing_outputs_untouched() {
    let project = project();
    project.write("out.metal", "before");
    project.fails("broken.wgsl -o out.metal", 1, &[]);
    project.fails(
        "good.wgsl --entry clear -o out.metal --reflect absent/out.json",
        2,
        &["out.json"],
    );
    project.fails("good.wgsl --entry clear -o out.metal --reflect ./out.metal", 2, &[]);
    project.fails("good.wgsl --entry clear --target msl -o ./good.wgsl", 2, &["overwrite"]);
    assert_eq!(
        (project.read("out.metal"), project.read("good.wgsl")),
        ("before".into(), SHADER.into())
    );
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3, "a temporary file was left");
}

#[cfg(unix)]
#[test]
fn an_output_is_written_through_a_link_with_ordinary_permissions() {
    let project = project();
    let path = |name| project.path(name);
    project.write("real.metal", "before");
    std::os::unix::fs::symlink("real.metal", path("link.metal")).unwrap();
    project.succeeds("good.wgsl --entry clear -o link.metal");
    project.succeeds("good.wgsl --entry clear -o new.metal");
    assert_eq!(project.read("real.metal"), project.read("new.metal"));
    let permissions = |name| fs::metadata(path(name)).unwrap().permissions();
    assert_eq!(permissions("new.metal"), permissions("good.wgsl"));
}

#[test]
fn files_as_editors_save_them_translate_alike() {
    let project = project();
    let expected = project.succeeds("good.wgsl --target hlsl --entry clear");
    let marked = format!("\u{feff}{SHADER}");
    let forms: [Vec<u8>; 5] = [
        marked.clone().into(),
        SHADER.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        SHADER.chars().map(|character| character as u8).collect(),
    ];
    for form in forms {
        project.write("é shader.wgsl", form);
        let run = project.run_with(&["é shader.wgsl", "--target", "hlsl", "--entry", "clear"], "");
        assert_eq!(run.stdout, expected, "{}", run.stderr);
    }
}

#[test]
fn check_reports_on_every_file() {
    let project = project();
    project.write("also.wgsl", BROKEN.replace('\n', "\r"));
    project.succeeds("check good.wgsl");
    project.fails(
        "check broken.wgsl good.wgsl also.wgsl",
        1,
        &["broken.wgsl:2:11", "also.wgsl:2:11"],
    );
    project.fails("check absent.wgsl broken.wgsl", 2, &["absent.wgsl", "broken.wgsl:2:11"]);
}

#[test]
fn diagnostics_come_as_one_line_or_as_json() {
    let project = project();
    let short = project.run("check broken.wgsl --diagnostics short").stderr;
    assert!(short.starts_with("broken.wgsl:2:11: error[") && short.lines().count() == 1, "{short}");

    let json =
        project.run("check broken.wgsl absent.wgsl --diagnostics json --color always").stderr;
    let reports: Vec<serde_json::Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = &reports[0]["place"];
    assert_eq!([&place["line"], &place["column"], &place["end_column"]], [2, 11, 18]);
    assert_eq!([&reports[1]["file"], &reports[1]["code"]], ["absent.wgsl", "io"]);
}

#[test]
fn only_xlate_writes_escape_codes_and_only_when_asked() {
    let project = project();
    project.write("escape.wgsl", "fn f() { let x = missing; } // \u{1b}[2J");
    assert!(!project.run("check escape.wgsl").stderr.contains('\u{1b}'));
    assert!(project.run("check broken.wgsl --color always").stderr.contains('\u{1b}'));
}

#[test]
fn reflection_reads_back_as_the_library_gives_it() {
    let project = project();
    project.succeeds("good.wgsl --override gain=2 -o out.metal --reflect out.json");
    let stored = xlate::Reflection::from_json(&project.text("out.json")).unwrap();
    let options = xlate::Options::new(xlate::Target::Msl).set_override("gain", 2.0);
    let output = xlate::Shader::from_wgsl(SHADER).unwrap().translate(&options).unwrap();
    assert_eq!(stored.entry_point("amplify").unwrap().workgroup_size, Some([8, 1, 1]));
    assert_eq!(
        (Some(stored), &project.read("out.metal")[..]),
        (output.reflection(), output.bytes())
    );
}

#[test]
fn the_text_form_translates_like_its_source() {
    let project = project();
    project.succeeds("good.wgsl -o good.ir");
    let translate = |input| project.succeeds(&format!("{input} --target msl --override gain=2"));
    assert_eq!(translate("good.ir"), translate("good.wgsl"));
}

#[test]
fn stages_link_across_files() {
    let project = project();
    project.write(
        "vertex.wgsl",
        "struct Out { @builtin(position) at: vec4f, @location(0) unread: vec4f, @location(1) uv: vec2f }
         @vertex fn place() -> Out { return Out(); }",
    );
    let fragment =
        "@fragment fn shade(@location(1) uv: vec2f) -> @location(0) f32 { return uv.x; }";
    project.write("fragment.wgsl", fragment);
    let line = "fragment.wgsl --target hlsl --link vertex.wgsl:place,shade";
    assert!(String::from_utf8(project.succeeds(line)).unwrap().contains("TEXCOORD0"));
    project.write("fragment.wgsl", fragment.replace("vec2f", "vec3f"));
    project.fails(line, 1, &["fragment.wgsl:1:"]);
}

#[test]
fn one_call_writes_several_targets() {
    let project = project();
    let line = "good.wgsl --entry clear";
    project
        .succeeds(&format!("{line} -o a.spv -o a.h -o a.metal --reflect 1.json --reflect 2.json"));
    project.succeeds(&format!("{line} -t msl -o first -t hlsl -o second"));
    project.succeeds(&format!("{line} -t spirv,rust -o ."));
    let files = [("a.spv", "spirv"), ("a.h", "c"), ("first", "msl"), ("second", "hlsl")];
    for (file, target) in files.into_iter().chain([("good.spv", "spirv"), ("good.rs", "rust")]) {
        assert_eq!(project.read(file), project.succeeds(&format!("{line} -t {target}")), "{file}");
    }
    assert_eq!(
        [&project.json("1.json")["target"], &project.json("2.json")["target"]],
        ["spirv", "msl"]
    );
    project.fails(&format!("{line} -t spirv,msl -o one"), 2, &["one `-o` for each target"]);
    project.fails(
        &format!("{line} -o b.spv -o b.hlsl --reflect b.json"),
        2,
        &["`--reflect` names 1"],
    );
}

#[test]
fn one_target_that_fails_stops_them_all() {
    let project = project();
    project.write("half.wgsl", "enable f16; @fragment fn f() -> @location(0) f16 { return 1; }");
    project.fails("half.wgsl --shader-model 6.0 -o half.spv -o half.hlsl", 1, &["6.2"]);
    assert!(!project.path("half.spv").exists());
}

#[test]
fn an_unchanged_output_keeps_its_timestamp() {
    let project = project();
    project.succeeds("good.wgsl --override gain=2 -o a.spv -o a.h");
    project.age_everything();
    project.succeeds("good.wgsl --override gain=3 -o a.spv -o a.h");
    assert_eq!(project.recent_files(), ["a.spv"]);
}

#[test]
fn a_depfile_escapes_its_paths_and_refuses_what_make_would_run() {
    let project = project();
    let vertex = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }";
    project.write("a $b#.wgsl", vertex);
    project.write("f.wgsl", "@fragment fn shade() {}");
    let line = ["f.wgsl", "--link", "a $b#.wgsl:place,shade", "--depfile", "f.d", "-o"];
    // On Windows only a drive has a colon.
    let (output, spelt) = if cfg!(windows) { ("d.spv", "d.spv") } else { ("c:d.spv", "c\\:d.spv") };
    assert_eq!(project.run_with(&[&line[..], &[output]].concat(), "").status, 0);
    let inputs = "f.wgsl \\\n  a\\ $$b\\#.wgsl\na\\ $$b\\#.wgsl:\n";
    assert_eq!(project.text("f.d"), format!("{spelt}: {inputs}"));
    for name in ["x;y.spv", "x\ny.spv"] {
        assert_eq!(project.run_with(&[&line[..], &[name]].concat(), "").status, 2);
        assert!(!project.path(name).exists());
    }
}

#[test]
fn completions_and_the_manual_page_have_every_option() {
    let project = project();
    for line in ["completions bash", "completions zsh", "completions powershell", "man"] {
        let text = String::from_utf8(project.succeeds(line)).unwrap().replace("\\-", "-");
        for setting in xlate::Setting::ALL {
            assert!(text.contains(&format!("--{}", setting.name)), "`{line}` lacks {setting:?}");
        }
    }
}
