//! The first inputs: the project's snapshots and examples, and the shaders inside its tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;
use xlate::{Language, Options, Target};

use crate::input::{FILE, Input};

const LONGEST: usize = 6000;

/// What makes a whole shader of a string in a test, which goes at `?`. The first to be accepted is used.
const WGSL_FRAMES: &[&str] = &[
    "enable f16; ? @compute @workgroup_size(1) fn main() {}",
    "enable f16; ?",
    "enable f16; @group(0) @binding(0) var<storage, read_write> out: i32;
     fn put(x: i32) { out += x; }
     fn n(x: i32) -> i32 { return x; } fn u(x: u32) -> u32 { return x; } fn f(x: f32) -> f32 { return x; }
     @compute @workgroup_size(1) fn main() { ? }",
    "enable f16; @fragment fn main() { var a = 1; var b = 2u; var x = 0.5; var v = vec4f(); var r = ?; }",
];
const PTX_FRAME: &str = include_str!("frame.ptx");

pub fn of(language: Language) -> Vec<String> {
    let seeds: BTreeSet<_> = match language {
        Language::Wgsl => files("wgsl").chain(framed(language, WGSL_FRAMES, strings())).collect(),
        Language::Wesl => files("wesl").map(with_imports).chain(projects()).collect(),
        Language::Ptx => {
            let instructions = read(&root().join("fuzz/instructions.txt"));
            let pieces = strings().chain(instructions.lines().map(String::from));
            files("ptx").chain(framed(language, &["?", PTX_FRAME], pieces)).collect()
        }
        _ => {
            let printed = [Language::Wgsl, Language::Ptx].into_iter().flat_map(printed);
            files("ir").chain(framed(language, &["?"], strings())).chain(printed).collect()
        }
    };
    seeds.into_iter().filter(|seed| seed.len() <= LONGEST).collect()
}

/// Each piece in the first frame that makes it valid.
fn framed(
    language: Language,
    frames: &[&str],
    pieces: impl Iterator<Item = String>,
) -> impl Iterator<Item = String> {
    pieces.filter(|piece| piece.contains([';', '(', '{'])).filter_map(move |piece| {
        let mut wholes = frames.iter().map(|frame| frame.replace('?', &piece));
        wholes.find(|whole| Input::new(language, whole).read().is_ok())
    })
}

/// The IR of another language's seeds.
fn printed(language: Language) -> impl Iterator<Item = String> {
    of(language).into_iter().filter_map(move |seed| {
        let shader = Input::new(language, &seed).read().ok()?;
        shader.translate(&Options::new(Target::Ir)).ok()?.text().map(String::from)
    })
}

/// A root, followed by the packages that the snapshots and the examples import.
fn with_imports(root_text: String) -> String {
    let packages =
        [("snapshots/imported", "../../imported"), ("examples/wesl/shaders/surface", "surface")];
    let mut text = root_text;
    for (folder, place) in packages {
        for path in paths(&root().join(folder), "wesl") {
            let name = path.file_name().expect("it is a file").display();
            text += &format!("{FILE}{place}/{name}\n{}", read(&path));
        }
    }
    text
}

/// The projects of the tests, where the string before each file's text is its path.
fn projects() -> Vec<String> {
    let strings: Vec<_> = strings().collect();
    let mut projects = Vec::<String>::new();
    for [path, text] in strings.array_windows() {
        let is_file = path.ends_with(".wesl") || path.ends_with(".wgsl");
        match projects.last_mut() {
            Some(project) if is_file && !path.contains("main") => {
                *project += &format!("{FILE}{}\n{text}", path.trim_start_matches("app/"));
            }
            _ if is_file || text.contains("@if") || text.contains("import ") => {
                projects.push(format!("{text} @compute @workgroup_size(1) fn entry() {{}}"));
            }
            _ => {}
        }
    }
    projects
}

/// Every string literal of the project's Rust.
fn strings() -> impl Iterator<Item = String> {
    fn gather(tokens: TokenStream) -> Vec<String> {
        let within = |token| match token {
            TokenTree::Group(group) => gather(group.stream()),
            TokenTree::Literal(literal) => Vec::from_iter(
                litrs::StringLit::parse(literal.to_string()).map(|it| it.into_value()),
            ),
            _ => Vec::new(),
        };
        tokens.into_iter().flat_map(within).collect()
    }
    files("rs").flat_map(|source| gather(source.parse().unwrap_or_default()))
}

fn files(extension: &'static str) -> impl Iterator<Item = String> {
    paths(root(), extension).map(|path| read(&path))
}

fn paths(folder: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let is_source = |entry: &walkdir::DirEntry| {
        !["target", "fuzz", ".git"].iter().any(|name| entry.file_name() == *name)
    };
    let paths = entries.filter_entry(is_source).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(move |path| path.extension().is_some_and(|it| it == extension))
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).expect("the project can be read")).into_owned()
}

fn root() -> &'static Path {
    xlate_oracles::tools::repository()
}
