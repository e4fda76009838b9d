//! A user's text stays text, whatever is in it, and a build stays in its output folder.

use crate::project::{Project, kernel};

/// Ends a string, a comment or a line in some language that xlate writes.
const ESCAPES: [&str; 9] = ["\"", "\n", "\r", "\\", "*/", "??/", "$()#", "\u{85}", "\u{2028}"];

#[test]
fn a_definition_is_one_name_and_one_number() {
    let project = Project::with(&[("a.wesl", "const a = constants::A;")]);
    for escape in ESCAPES.into_iter().chain([";", "//", "/*"]) {
        for definition in [format!("A=1{escape}2"), format!("A{escape}B=1")] {
            let run = project.run_with(&["a.wesl", "--target", "wgsl", "-D", &definition], "");
            assert!(run.status == 2 && run.stderr.contains("[invalid-definition]"), "{definition}");
        }
    }
}

#[test]
fn a_comment_that_ends_a_module_swallows_nothing_of_the_next() {
    let project = Project::with(&[
        ("a.wesl", "const a = package::b::b; // \\"),
        ("b.wesl", "const b = // one\u{2028}package::c::c; // */"),
        ("c.wesl", "const c = 1;"),
    ]);
    let linked = project.succeeds("a.wesl --target wgsl");
    assert_eq!(linked, "const a = b;\nconst b = // one\u{2028}c;\nconst c = 1;\n".as_bytes());
}

#[test]
fn a_prefix_of_host_structs_is_spelt_in_letters_and_digits() {
    let project = Project::with(&[("a.wgsl", &kernel(1))]);
    let prefix = ESCAPES.concat();
    let spelt: String = prefix.chars().map(|it| format!("u{:04x}", u32::from(it))).collect();
    for target in ["c", "rust"] {
        let write = |prefix| {
            let run =
                project.run_with(&["a.wgsl", "--target", target, "--struct-prefix", prefix], "");
            String::from_utf8(run.stdout).unwrap()
        };
        assert_eq!(write(&prefix).replace(&spelt, "Own"), write("Own"));
    }
}

#[test]
fn a_depfile_refuses_a_path_that_make_or_ninja_would_take_apart() {
    let project = Project::with(&[("a.wgsl", &kernel(1))]);
    for name in
        ["a*b", "a<b", "a>b", "a^b", "a`b", "a|b", "a=b", "a\rb", "~/a", "a&", "a(b)", "a ", "a:"]
    {
        let run =
            project.run_with(&["a.wgsl", "--target", "msl", "--depfile", "d", "-o", name], "");
        assert!(run.status == 2 && run.stderr.contains("no way to spell"), "{name}");
    }
    assert_eq!(project.names(""), ["a.wgsl"]);
}

#[test]
fn a_variants_value_reads_back_from_the_index() {
    let value = serde_json::to_string(&ESCAPES.concat()).unwrap();
    let manifest = format!(
        "[targets.c]\n[[shaders]]\nfiles = 'a.wgsl'\nvariants.struct-prefix = ['a', {value}]"
    );
    let project = Project::with(&[("a.wgsl", &kernel(1)), ("xlate.toml", &manifest)]);
    project.builds([3, 0, 0]);
    let row = &project.json("out/c/a.h.variants.json")["variants"][1];
    assert_eq!(row["values"]["struct-prefix"], ESCAPES.concat());
    assert!(
        row["code"].as_str().unwrap().chars().all(|it| it.is_ascii_alphanumeric() || it == '.')
    );
}

#[cfg(unix)]
mod links {
    use std::fs;
    use std::os::unix::fs::symlink;

    use crate::project::{Project, kernel};

    fn project() -> Project {
        let manifest = "[targets.msl]\n[[shaders]]\nfiles = 'a.wgsl'\nname = 'deep/a'";
        Project::with(&[("a.wgsl", &kernel(1)), ("xlate.toml", manifest), ("other/own", "mine")])
    }

    fn link(project: &Project, place: &str, target: &str) {
        fs::create_dir_all(project.path(place).parent().unwrap()).unwrap();
        symlink(project.path(target), project.path(place)).unwrap();
    }

    #[test]
    fn a_build_writes_through_no_link_inside_its_output_folder() {
        let folders = ["msl", "msl/deep", ".xlate", ".xlate/staging"].map(|it| (it, "other"));
        let files = [(".xlate/ledger.jsonl", "other/own"), (".xlate/lock", "other/new")];
        for (place, target) in folders.into_iter().chain(files) {
            let project = project();
            link(&project, &format!("out/{place}"), target);
            project.fails("build", 2, &[&format!("`out/{place}` is a link")]);
            assert_eq!(project.files("other"), [("own".into(), b"mine".into())].into());
        }
    }

    #[test]
    fn a_link_with_the_name_of_an_output_is_replaced() {
        let project = project();
        link(&project, "out/msl/deep/a.metal", "other/own");
        project.builds([1, 0, 0]);
        assert_eq!(project.text("other/own"), "mine");
    }

    #[test]
    fn an_old_output_is_not_removed_through_a_link() {
        let project = project();
        project.builds([1, 0, 0]);
        fs::rename(project.path("out/msl/deep"), project.path("moved")).unwrap();
        link(&project, "out/msl/deep", "moved");
        project.edit("xlate.toml", "deep/a", "b");
        project.builds([1, 0, 0]);
        assert_eq!(project.names("moved"), ["a.metal"]);
    }

    #[test]
    fn the_output_folder_itself_may_be_a_link() {
        let project = project();
        link(&project, "out", "other");
        project.builds([1, 0, 0]);
        assert_eq!(project.names("other"), ["msl/deep/a.metal", "own"]);
    }
}
