//! Runs the manual's shell sessions, which are written for `sh`.
//!
//! A block whose first line is a comment with a file's name is saved as that file. In a `console` block,
//! each `$` line must print the lines after it, where a final `...` stands for anything.

use std::env;
use std::path::Path;

use crate::manual::page;
use crate::project::{Project, XLATE, files_below, repository};

fn run_examples(name: &str) {
    let (project, page) = (Project::with(&[]), page(name));
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "console" {
            for step in format!("\n{}", text.trim_end()).split("\n$ ").skip(1) {
                run_step(&project, step);
            }
        } else if let Some(("//" | "#", file)) = text.lines().next().unwrap().split_once(' ') {
            project.write(file, text);
        }
    }
}

fn run_step(project: &Project, step: &str) {
    let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
    let path =
        format!("{}:{}", Path::new(XLATE).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = project.command("sh");
    let ran =
        shell.args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", path).env("LC_ALL", "C");
    let printed = String::from_utf8(ran.output().unwrap().stdout).unwrap();
    match expected.strip_suffix("...") {
        Some(start) => assert!(printed.starts_with(start), "$ {line}\n{printed}"),
        None => assert_eq!(printed.trim_end(), expected, "$ {line}"),
    }
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let pages = files_below(&repository("docs")).into_keys().filter(|name| name.ends_with(".md"));
    let pages: Vec<_> = pages.filter(|name| page(name).contains("```console")).collect();
    assert!(pages.len() >= 6, "{pages:?}");
    pages.iter().for_each(|name| run_examples(name));
}
