//! Clang, with the precompiled header and the runner that it builds once and keeps on disk.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xlate_oracles::tools::{self, run};

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../", $path)))),*] };
}

const HEADERS: &[(&str, &str)] = files! {
    "include/metal_stdlib"
    "include/stand_in/array.h"
    "include/stand_in/atomic.h"
    "include/stand_in/constants.h"
    "include/stand_in/geometric.h"
    "include/stand_in/integer.h"
    "include/stand_in/language.h"
    "include/stand_in/launch.h"
    "include/stand_in/math.h"
    "include/stand_in/matrix.h"
    "include/stand_in/operators.h"
    "include/stand_in/pack.h"
    "include/stand_in/relational.h"
    "include/stand_in/runtime.h"
    "include/stand_in/sampler.h"
    "include/stand_in/simd.h"
    "include/stand_in/swizzles.h"
    "include/stand_in/texture.h"
    "include/stand_in/undefined.h"
    "include/stand_in/vector.h"
};

const RUNNER: &[(&str, &str)] = files! {
    "include/stand_in/runtime.h"
    "runtime/fiber.h"
    "runtime/job.cpp"
    "runtime/job.h"
    "runtime/main.cpp"
    "runtime/sampling.cpp"
    "runtime/texels.cpp"
    "runtime/texels.h"
    "runtime/threads.cpp"
};

/// The flags that make clang's language as near to Metal as it gets.
const LANGUAGE: &str = "-x clcpp -cl-std=clc++2021 -cl-no-stdinc -nostdinc -fdeclspec \
    -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64 -cl-single-precision-constant -fsigned-char \
    -ffp-contract=off -fno-strict-aliasing -O0 -fPIC -fvisibility=hidden -fno-omit-frame-pointer \
    -Werror=return-type -Werror=missing-declarations \
    -Wno-unused-value -Wno-duplicate-decl-specifier \
    -fno-spell-checking -fno-caret-diagnostics -fno-color-diagnostics -ferror-limit=0";

/// What is undefined in Metal too. A shift uses only the low bits of its count there, and an
/// array of one may end a buffer. Variables without an initialiser get junk.
const UNDEFINED: &str = "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-base,\
    float-cast-overflow,array-bounds,bool,return,unreachable -fno-sanitize-recover=all \
    -fstrict-flex-arrays=1 -ftrivial-auto-var-init=pattern";

/// What the compiled code is for.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Purpose {
    /// Only to see whether it compiles.
    Check,
    /// To run with every access checked.
    Addresses,
    /// To run with data races detected. Clang cannot do both at once.
    Races,
}

impl Purpose {
    fn flags(self) -> String {
        let sanitizer = match self {
            Self::Check => return LANGUAGE.to_owned(),
            Self::Addresses => {
                "-fsanitize=address -fno-sanitize-address-use-after-scope \
                 -fsanitize-address-use-after-return=never \
                 -fsanitize-address-outline-instrumentation"
            }
            Self::Races => "-fsanitize=thread",
        };
        format!("{LANGUAGE} {UNDEFINED} {sanitizer}")
    }
}

/// Clang, set up for one purpose.
pub struct Toolchain {
    clang: PathBuf,
    purpose: Purpose,
    header: PathBuf,
    /// Every name that the namespace `metal` declares.
    pub library_names: HashSet<String>,
}

impl Toolchain {
    /// Installs clang and precompiles the header, unless that has been done.
    pub fn new(purpose: Purpose) -> Result<Self> {
        let (clang, flags) = (tools::clang()?.join("bin/clang++"), purpose.flags());
        let folder = cached("header", HEADERS, &flags, |folder| {
            fs::write(folder.join("prefix.h"), "#include \"include/metal_stdlib\"\n")?;
            let on_header = |action: &str| {
                let arguments = flags.split_whitespace().chain(action.split(' '));
                run(Command::new(&clang)
                    .args(arguments)
                    .arg(folder.join("prefix.h"))
                    .current_dir(folder))
            };
            on_header("-c -Xclang -emit-pch -fpch-instantiate-templates -o prefix.pch")?;
            let declared = on_header("-fsyntax-only -Xclang -ast-list")?;
            let names = declared.lines().filter_map(|line| line.strip_prefix("metal::"));
            // Clang lists template parameters too, and only they are capitalised.
            let is_member =
                |name: &&str| !name.contains("::") && !name.starts_with(char::is_uppercase);
            let names: HashSet<_> = names.filter(is_member).collect();
            Ok(fs::write(folder.join("names.txt"), Vec::from_iter(names).join("\n"))?)
        })?;
        let names = fs::read_to_string(folder.join("names.txt"))?;
        let library_names = names.lines().map(|name| name.replace("__word_", "")).collect();
        Ok(Self { clang, purpose, header: folder.join("prefix.pch"), library_names })
    }

    /// The command that checks `source`, or compiles it to the shared `library`.
    pub fn compile(&self, source: &Path, library: &Path) -> Command {
        let mut command = Command::new(&self.clang);
        command.args(self.purpose.flags().split_whitespace());
        // The folder's name vouches for the headers; their times may differ after a copy.
        command
            .args(["-Xclang", "-fno-validate-pch", "-include-pch"])
            .arg(&self.header)
            .arg(source);
        match self.purpose {
            Purpose::Check => command.arg("-fsyntax-only"),
            _ => command.args(["-shared", "-nostdlib++", "-o"]).arg(library),
        };
        command
    }

    /// Builds the program that loads a library and runs jobs, unless that has been done.
    pub fn runner(&self) -> Result<PathBuf> {
        let (define, sanitizer) = match self.purpose {
            Purpose::Races => ("-DDETECT_RACES", "-fsanitize=thread,undefined"),
            _ => ("-UDETECT_RACES", "-fsanitize=address,undefined"),
        };
        let folder = cached("runner", RUNNER, sanitizer, |folder| {
            let sources = RUNNER.iter().map(|(path, _)| path).filter(|path| path.ends_with(".cpp"));
            let whole: String = sources.map(|path| format!("#include \"{path}\"\n")).collect();
            fs::write(folder.join("runner.cpp"), whole)?;
            let clang = |arguments: &[&str]| {
                run(Command::new(&self.clang).args(arguments).current_dir(folder))
            };
            // The scheduler is the GPU, not part of the shader, so it is linked but not watched.
            clang(&[
                "-std=c++20",
                "-O1",
                "-fPIE",
                "-fno-omit-frame-pointer",
                define,
                "-c",
                "runner.cpp",
            ])?;
            let libraries = ["-static-libstdc++", "-ldl", "-rdynamic"];
            clang(&[&["runner.o", "-o", "runner", sanitizer], &libraries[..]].concat()).map(drop)
        })?;
        Ok(folder.join("runner"))
    }
}

/// A folder with `files` and what `build` makes of them, named for its inputs.
fn cached(
    kind: &str,
    files: &[(&str, &str)],
    flags: &str,
    build: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (files, flags, tools::CLANG, include_str!("toolchain.rs")).hash(&mut hasher);
    let name = format!("{kind}-{:016x}", hasher.finish());
    tools::install_once(&tools::folder().join("metal"), &name, &[&name], |folder| {
        for (path, text) in files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
        }
        build(folder)
    })
}
