//! `-g`: output that says which source line it comes from.

use std::io;
use std::path::Path;

use xlate::{Language, Options, ReadOptions, Shader};
use xlate_conform::{Bindings, DATA, Kernel, TARGETS, Target, Translation};

const MAIN: &str = "import package::noise::hash;
@group(0) @binding(0) var<storage, read_write> result: u32;

@compute @workgroup_size(1) fn main() {
    result = hash(result);
}";
const NOISE: &str =
    "// Line ends differ.\r\n\rfn hash(x: u32) -> u32 {\n\n    return x * 747796405u;\n}";

#[track_caller]
fn listing(shader: &Shader, target: Target) -> String {
    Translation::checked(shader, &Options::new(target).debug_lines(true)).listing().unwrap()
}

/// The last line of `text` with `marker` in it, before the first with `code`.
fn marker_before<'a>(text: &'a str, marker: &str, code: &str) -> &'a str {
    text[..text.find(code).unwrap()].lines().rfind(|line| line.contains(marker)).unwrap().trim()
}

#[test]
fn linked_code_maps_to_its_own_file() {
    let loader = |path: &Path| match path.to_str() {
        Some("fx/main.wesl") => Ok(MAIN.into()),
        Some("fx/noise.wesl") => Ok(NOISE.into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let shader = Shader::load("fx/main.wesl", &ReadOptions::default(), &loader).unwrap();
    for target in [Target::Hlsl, Target::Msl] {
        let text = listing(&shader, target);
        assert_eq!(marker_before(&text, "#line", "747796405u"), "#line 5 \"fx/noise.wesl\"");
        assert_eq!(marker_before(&text, "#line", "hash(result"), "#line 5 \"fx/main.wesl\"");
        assert_eq!(marker_before(&text, "#line", "void main"), "#line 4 \"fx/main.wesl\"");
    }
    let text = listing(&shader, Target::Spirv);
    for (code, file) in [("OpIMul", "\"fx/noise.wesl\""), ("OpFunctionCall", "\"fx/main.wesl\"")] {
        let name = text
            .lines()
            .find(|line| line.ends_with(file))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap();
        assert_eq!(marker_before(&text, "OpLine", code), format!("OpLine {name} 5 0"));
    }
}

#[test]
fn no_path_leaves_its_quotes() {
    let path = "C:\\a \"b\"\n#error\r\0\u{85}\u{2028}é??/";
    let shader = Shader::new(Language::Wgsl, path, "@fragment fn shade() {}").unwrap();
    for target in TARGETS {
        assert!(
            listing(&shader, target).contains("\"C:/a _b__#error____é__/\"\n"),
            "through {target}"
        );
    }
}

#[test]
fn every_kind_of_control_flow_still_runs() {
    let source = "
        fn bump() -> bool { data[1] += 1; return true; }
        @compute @workgroup_size(1) fn main() {
            for (var i = 0u; i < 6; i++) {
                switch i {
                    case 0: { continue; }
                    case 1, 2: { data[0] += 1; }
                    default: {
                        if i == 3 && bump() { data[0] += 10; }
                        else if i == 4 { data[0] += 100; }
                        else { break; }
                    }
                }
            }
            loop {
                if data[1] == 2 { continue; }
                continuing { let done = data[1] > 3; data[1]++; break if done; }
            }
        }";
    let kernel = Kernel::new([DATA, source].concat(), Bindings::new().with_words(0, 0, &[0, 0]));
    Kernel { configure: |options| options.debug_lines(true), ..kernel }.assert_leaves(&[112, 5]);
}
