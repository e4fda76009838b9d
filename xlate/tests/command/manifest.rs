//! What a manifest's keys mean, and where its faults are reported.

use crate::project::{Project, kernel};

fn project(manifest: &str) -> Project {
    let shader = kernel("level");
    let files =
        ["s/a.wgsl", "s/b.wgsl", "s/deep/c.wgsl", "s/.hidden.wgsl"].map(|name| (name, &*shader));
    let project = Project::with(&files);
    project.write("xlate.toml", format!("input = 's'\n{manifest}"));
    project
}

/// `manifest` is refused at `place`, and nothing is written.
#[track_caller]
fn refused(manifest: &str, place: &str, words: &str) {
    let project = project(manifest);
    project.fails("build", 2, &[&format!("xlate.toml:{place}"), words]);
    assert_eq!(project.names("").len(), 5);
}

#[test]
fn tables_add_up_and_the_most_particular_value_wins() {
    let project = project(
        "override.level = 1
         [targets.one]\ntarget = 'msl'\nreflect = true
         [targets.two]\ntarget = 'hlsl'\nreflect = true\nfolder = '.'\noverride = ['level=2']
         [[shaders]]\nfiles = ['*.wgsl', 'deep/*.wgsl']\nexclude = 'b.*'
         [[shaders]]\nfiles = 'deep/c.wgsl'\noverride.level = 0x3\nfor.two.override.level = 4.0
         [[shaders]]\nfiles = 'a.wgsl'\nname = 'extra/a'\ntargets = 'one'\noverride.level = 5",
    );
    project.builds([10, 0, 0]);
    let files = ["one/a.metal", "a.hlsl", "one/deep/c.metal", "deep/c.hlsl", "one/extra/a.metal"];
    let level = |file| project.json(&format!("out/{file}.json"))["overrides"][0]["value"].as_f64();
    assert_eq!(files.map(level), [1.0, 2.0, 3.0, 4.0, 5.0].map(Some));
}

#[test]
fn a_glob_skips_hidden_files_and_earlier_outputs() {
    let project = project("output = 's/out'\n[targets.ir]\n[[shaders]]\nfiles = '**/*.{wgsl,ir}'");
    project.builds([3, 0, 0]);
    project.builds([0, 3, 0]);
}

#[test]
fn a_pattern_finds_its_files_however_it_starts_and_ends() {
    let cases: [(&str, &[&str]); 11] = [
        ("files = '**/a.wgsl'", &["a"]),
        ("files = '**/c.wgsl'", &["deep/c"]),
        ("files = ['b.*', 'd*/?.wgsl']", &["b", "deep/c"]),
        ("files = '{a.wgsl,deep/**/c.wgsl}'", &["a", "deep/c"]),
        ("files = '**/c*'", &["deep/c"]),
        ("files = '{deep/c,a}.*'", &["a", "deep/c"]),
        ("files = '[a/].wgsl'", &["a"]),
        ("files = '**'\nexclude = '**/b*'", &["a", "deep/c"]),
        ("files = '[!a].wgs[l]'", &["b"]),
        ("files = '**'\nexclude = ['deep', 'a.w']", &["a", "b"]),
        ("files = '**'\nexclude = ['**/b.wgsl', 'deep/**']", &["a"]),
    ];
    for (rule, stems) in cases {
        let project = project(&format!("[targets.ir]\n[[shaders]]\n{rule}"));
        project.succeeds("build --quiet");
        assert_eq!(
            project.names("out/ir"),
            Vec::from_iter(stems.iter().map(|it| format!("{it}.ir")))
        );
    }
}

#[test]
fn every_misspelt_key_is_reported_at_its_line() {
    let project = project(
        "ouptut = 'x'\n[targets.msl]\nreflcet = true\n[[shaders]]\nfiles = '*'\nuncheked = true
         variants.overide.level = [1]\nfor.msl.flip_y = true",
    );
    let hints = ["output", "reflect", "unchecked", "override", "flip-y"];
    for (line, hint) in [2, 4, 7, 8, 9].into_iter().zip(hints) {
        project.fails(
            "build",
            2,
            &[&format!("xlate.toml:{line}:"), &format!("did you mean `{hint}`")],
        );
    }
}

#[test]
fn a_wrong_value_is_reported_where_it_is_written() {
    let rule = |rest| format!("[targets.spirv]\n[[shaders]]\n{rest}");
    refused("[targets", "2:", "error[manifest]");
    refused("[targets.msl]\nreflect\u{a0}= true", "3:", "U+00A0");
    refused("[targets.vulkan]", "2:10", "`spirv`");
    refused("[targets.spirv]\ncompiler = 'opt'", "3:12", "`{output}`");
    refused("[targets.spirv]", "", "needs a `[targets.NAME]` table and a `[[shaders]]`");
    refused(&rule("name = 'a'"), "3:1", "needs `files`");
    refused(&rule("files = 7"), "4:9", "expected a string");
    refused(&rule("files = ['a.wgsl', '*.glsl']"), "4:20", "no file in `s` matches");
    refused(&rule("files = '[a'"), "4:9", "unclosed");
    refused(&rule("files = '*'\ntargets = ['metal']"), "5:12", "`spirv`");
    refused(&rule("files = '*'\nspirv-version = '1.9'"), "5:17", "unknown SPIR-V version");
    refused(&rule("files = '*'\nunchecked = 1"), "5:13", "`true` or `false`");
    refused(&rule("files = '*'\nvariants.override.level = [1, 'x']"), "5:31", "decimal number");
    refused(&rule("files = '*'\nvariants.flip-y = []"), "5:19", "at least one value");
}

#[test]
fn no_name_leaves_the_output_folder() {
    for name in
        ["../x", "a/../../x", "/x", "..\\x", "a//b", "", ".. ", ".xlate/lock", "C:/x", "C:", "a\tb"]
    {
        let words = "not a name below the output folder";
        refused(
            &format!("[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'\nname = '{name}'"),
            "5:8",
            words,
        );
        refused(&format!("[targets.msl]\nfolder = '{name}'"), "3:10", words);
        refused(&format!("[targets.'{name}']\ntarget = 'msl'"), "2:10", words);
    }
    refused("[targets.msl]\n[[shaders]]\nfiles = '../s/a.wgsl'", "4:9", "below the input folder");
    refused(
        "[targets.msl]\ncompiler = 'x'\ncompiled-extension = '/../x'",
        "4:22",
        "letters and digits",
    );
    refused("output = '.'\n[targets.msl]\n[[shaders]]\nfiles = '*'", "", "may not hold the input");
}

#[test]
fn two_outputs_may_not_share_a_name() {
    let rules = "[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'\nvariants.override.level = [1, 2]
                 [[shaders]]\nfiles = 'b.wgsl'\nname =";
    refused(&format!("{rules} 'A'"), "6:", "would both write `msl/A.metal`");
    project(&format!("{rules} 'a.level-2'")).fails(
        "build",
        2,
        &["both write `msl/a.level-2.metal`"],
    );
}

#[test]
fn a_matrix_that_explodes_is_refused_before_it_is_made() {
    let axes: String = (0..200).map(|n| format!("variants.override.o{n} = [1, 2, 3]\n")).collect();
    refused(
        &format!("[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'\n{axes}"),
        "3:1",
        "4096 variants",
    );
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    refused(&format!("override = {}", "[".repeat(100_000)), "2:", "error[manifest]");
}

#[test]
fn a_glob_skips_the_outputs_of_a_build_to_another_folder() {
    let project = project("output = 's/out'\n[targets.wgsl]\n[[shaders]]\nfiles = '**/*.wgsl'");
    project.builds([3, 0, 0]);
    project.succeeds("build -q -o other");
    assert_eq!(project.files("other"), project.files("s/out"));
}

#[cfg(unix)]
#[test]
fn a_glob_passes_over_links_that_lead_back_up_or_nowhere() {
    let project = project("[targets.msl]\n[[shaders]]\nfiles = '**/*.wgsl'");
    std::os::unix::fs::symlink("..", project.path("s/deep/up")).unwrap();
    std::os::unix::fs::symlink("gone", project.path("s/d.wgsl")).unwrap();
    project.builds([3, 0, 0]);
}

#[test]
fn excluding_a_folder_leaves_out_all_below_it() {
    for folder in ["deep", "deep/"] {
        let rule = format!("files = '**/*.wgsl'\nexclude = ['{folder}', 'a']");
        let project = project(&format!("[targets.msl]\n[[shaders]]\n{rule}"));
        project.builds([2, 0, 0]);
        assert_eq!(project.names("out/msl"), ["a.metal", "b.metal"]);
    }
}

#[test]
fn a_source_in_the_output_folder_is_refused_and_not_replaced() {
    let target = "output = 's/deep'\n[targets.wgsl]\nfolder = '.'";
    let rule = "[[shaders]]\nfiles = 'deep/c.wgsl'\nname = 'c'";
    refused(&format!("{target}\n{rule}"), "6:9", "in the output folder");
}

#[test]
fn a_key_that_would_do_nothing_is_refused() {
    refused("[targets.wgsl]\ncompiler = 'minify'", "3:1", "`compiler` is for SPIR-V");
    refused("[targets.c]\nreflect = true", "3:1", "`reflect` is for SPIR-V");
    refused("[targets.hlsl]\ncompiled-extension = 'cso'", "3:22", "needs a `compiler`");
    refused("[targets.spirv]\ncompiler = 'x'\ncompiled-extension = 'spv'", "4:22", "`opt.spv`");
}

#[test]
fn a_manifest_reads_the_same_however_an_editor_saves_it() {
    let text = "# Café\r\ninput = 's'\r\n[targets.msl]\r\n[[shaders]]\r\nfiles = '*.wgsl'\r\n";
    let marked = format!("\u{feff}{text}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = text.chars().map(|character| character as u8).collect();
    for bytes in [marked.into_bytes(), wide, latin] {
        let project = project("");
        project.write("xlate.toml", bytes);
        project.builds([2, 0, 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_compiler_runs_on_the_whole_file_or_on_the_code_of_each_entry_point() {
    let copy = "target = 'msl'\ncompiler = ['cp', '{input}', '{output}']";
    let project = project(&format!(
        "[targets.whole]\n{copy}\ncompiled-extension = 'opt.metal'
         [targets.each]\n{copy}\nper-entry = true\n[[shaders]]\nfiles = 'a.wgsl'"
    ));
    let entry = |name| format!("@compute @workgroup_size(1) fn {name}() {{}}");
    project.write("s/a.wgsl", entry("first") + &entry("second"));
    project.builds([6, 0, 0]);
    let files = ["whole/a.opt.metal", "each/a.first.air", "each/a.second.air"];
    let has =
        |file| ["first", "second"].map(|it| project.text(&format!("out/{file}")).contains(it));
    assert_eq!(files.map(has), [[true, true], [true, false], [false, true]]);
}

#[test]
fn manifests_that_share_an_output_folder_remove_only_their_own_files() {
    let manifest = |target| format!("[targets.{target}]\n[[shaders]]\nfiles = '*.wgsl'");
    let project = project(&manifest("msl"));
    project.write("more.toml", format!("input = 's'\n{}", manifest("hlsl")));
    project.succeeds("build -q more.toml");
    project.builds([2, 0, 0]);
    std::fs::remove_file(project.path("s/b.wgsl")).unwrap();
    project.builds([0, 1, 1]);
    assert_eq!(project.names("out"), ["hlsl/a.hlsl", "hlsl/b.hlsl", "msl/a.metal"]);
    std::fs::remove_file(project.path("more.toml")).unwrap();
    project.builds([0, 1, 2]);
}

#[test]
fn a_glob_that_takes_in_a_library_warns_once_of_its_empty_outputs() {
    let project = project("[targets.msl]\n[targets.hlsl]\n[[shaders]]\nfiles = '*.wgsl'");
    project.write("s/b.wgsl", "const pi = 3.14;");
    let said = project.fails("build", 0, &["s/b.wgsl"]);
    assert_eq!(said.matches("there is no entry point").count(), 1);
}
