//! The manual agrees with the command, and its links lead somewhere.

use std::fs;
use std::process::Command;

use crate::project::{Project, XLATE, files_below, output_of, repository};

pub fn page(name: &str) -> String {
    fs::read_to_string(repository("docs").join(name)).unwrap()
}

#[test]
fn the_readmes_first_command_translates_its_example() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let (_, line) = readme.split_once("cargo run --release -- ").unwrap();
    let arguments = line.split_whitespace().take_while(|&word| word != "#");
    let code = output_of(Command::new(XLATE).args(arguments).current_dir(repository("")));
    assert!(code.starts_with("#include <metal_stdlib>"), "{code}");
}

#[test]
fn the_manuals_layout_file_pins_its_slots() {
    let page = page("layouts.md");
    let json = page.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let source = "@group(3) @binding(7) var<uniform> camera: vec4f;
        @vertex fn place() -> @builtin(position) vec4f { return camera; }";
    let project = Project::with(&[("slots.json", json), ("a.wgsl", source)]);
    let code = project.succeeds("a.wgsl --layout slots.json --target msl");
    assert!(String::from_utf8(code).unwrap().contains("camera [[buffer(2)]]"));
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let docs = files_below(&repository("docs")).into_keys().map(|name| format!("docs/{name}"));
    for name in docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]) {
        let (path, text) = (repository(&name), fs::read_to_string(repository(&name)).unwrap());
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor =
                || fs::read_to_string(&file).unwrap().lines().any(|it| is_heading(it, anchor));
            assert!(file.exists() && (anchor.is_empty() || has_anchor()), "{name} links to {link}");
        }
    }
}

fn is_heading(line: &str, anchor: &str) -> bool {
    let words = line.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
    line.starts_with('#') && words.trim().replace(' ', "-").to_lowercase() == anchor
}

#[test]
fn the_manual_has_every_flag() {
    let (project, page) = (Project::with(&[]), page("cli.md"));
    let help = [project.succeeds("--help"), project.succeeds("build --help")].concat();
    let help = String::from_utf8(help).unwrap();
    let words = help.split(|it: char| !it.is_alphanumeric() && it != '-');
    let flags =
        words.filter(|word| word.starts_with("--") && !["--help", "--version"].contains(word));
    let missing: Vec<_> = flags.filter(|flag| !page.contains(&format!("`{flag}"))).collect();
    assert!(help.contains("--unchecked") && missing.is_empty(), "docs/cli.md lacks {missing:?}");
}

#[test]
fn the_man_page_has_the_flags_of_subcommands() {
    let page = String::from_utf8(Project::with(&[]).succeeds("man")).unwrap();
    let (_, build) = page.split_once(".SH \"XLATE BUILD\"").unwrap();
    assert!(build.contains("\\-\\-watch"), "{page}");
}
