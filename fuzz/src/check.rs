//! What must hold of any input.
//!
//! It is refused with a message that can be shown, or else its IR passes the verifier and survives its
//! text form, each target writes it or says why not, and `spirv-val` accepts its SPIR-V.

use std::collections::BTreeSet;
use std::sync::Mutex;

use xlate::{Diagnostics, Environment, Format, Language, Options, Output, Shader, Target};
use xlate_ir::text::{parse, print};
use xlate_oracles::{opencl, spirv};

use crate::input::Input;

/// Says whether it has any code for a GPU.
pub fn input(language: Language, text: &str) -> bool {
    let input = Input::new(language, text);
    let Ok(shader) = input.read().map_err(|error| show(error.diagnostics())) else { return false };
    show(shader.warnings());
    show(&shader.check_kernels().unwrap_or_else(|error| error.diagnostics().clone()));
    if let Some(module) = shader.ir() {
        assert_eq!(xlate_validator::verify_written(module), Ok(()), "the verifier refuses it");
    }
    let mut gives_code = false;
    for &target in Target::ALL {
        match input.settings.options(&shader, target, &input) {
            Ok(options) => gives_code |= translate(&shader, options),
            Err(error) => show(error.diagnostics()),
        }
    }
    gives_code
}

/// Says whether it gave SPIR-V.
fn translate(shader: &Shader, options: Options) -> bool {
    let mut gives_code = false;
    match options.target() {
        Target::Spirv => {
            for environment in [Environment::Vulkan, Environment::OpenCl] {
                if let Some(output) = write(shader, &options.clone().environment(environment)) {
                    validate(output.bytes(), environment);
                    gives_code = true;
                }
            }
        }
        Target::Ir => {
            if let Some(text) = write(shader, &options).as_ref().and_then(Output::text) {
                let module = parse(text).expect("printed IR parses");
                let verdict = xlate_validator::verify_written(&module);
                assert_eq!(verdict, Ok(()), "the verifier refuses its printed IR");
                assert!(print(&module) == text, "printed IR reads back as other IR");
            }
        }
        _ => drop(write(shader, &options)),
    }
    gives_code
}

fn write(shader: &Shader, options: &Options) -> Option<Output> {
    let output = shader.translate(options).map_err(|error| show(error.diagnostics())).ok()?;
    assert_eq!(output.reflection().is_some(), options.target().has_slots());
    Some(output)
}

fn validate(module: &[u8], environment: Environment) {
    // Many edits leave the output as it was.
    static SEEN: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    if SEEN.lock().expect("nothing panics while holding it").insert(crate::hash(module)) {
        let verdict = match environment {
            Environment::Vulkan => spirv::validate(module),
            Environment::OpenCl => opencl::validate(module),
        };
        verdict.unwrap_or_else(|error| panic!("{environment:?}: {error}"));
    }
}

/// Renders them, which panics on a span outside its file or inside a character.
fn show(diagnostics: &Diagnostics) {
    for format in [Format::Human, Format::Json] {
        assert_eq!(diagnostics.render(format).is_empty(), diagnostics.is_empty());
    }
}
