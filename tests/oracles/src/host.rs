//! Checks generated host code with the C, C++ and Rust compilers of this machine.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::tools;

/// A language that an engine is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C11
    C,
    /// C++11
    Cpp,
    /// Rust 2024
    Rust,
}

impl Language {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["c", "c++", "rust"][self as usize]
    }

    /// Its compiler, for which every warning is an error.
    pub fn compiler(self) -> Command {
        let (variable, program, flags) = match self {
            Self::C => ("CC", "cc", "-std=c11 -pedantic -Wall -Wextra -Werror"),
            Self::Cpp => ("CXX", "c++", "-std=c++11 -pedantic -Wall -Wextra -Werror"),
            Self::Rust => ("RUSTC", "rustc", "--edition=2024 --deny=warnings"),
        };
        let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| program.into()));
        command.args(flags.split(' '));
        command
    }

    /// Whether each of `sources`, a header or a module, compiles on its own.
    pub fn check_all(self, sources: &[&str]) -> Vec<Result<()>> {
        match self.check(sources) {
            Ok(()) => sources.iter().map(|_| Ok(())).collect(),
            Err(_) => sources.iter().map(|source| self.check(&[source])).collect(),
        }
    }

    fn check(self, sources: &[&str]) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let write = |name: String, text: &str| -> Result<PathBuf> {
            fs::write(folder.path().join(&name), text)?;
            Ok(name.into())
        };
        let mut command = self.compiler();
        if self == Self::Rust {
            let mut root = String::from("#![no_std]\n");
            for (at, source) in sources.iter().enumerate() {
                write(format!("m{at}.rs"), source)?;
                root += &format!("mod m{at};\n");
            }
            command
                .args(["--crate-type=lib", "--emit=metadata"])
                .arg(write("lib.rs".into(), &root)?);
        } else {
            command.args(["-fsyntax-only", "-x", self.name()]);
            for (at, source) in sources.iter().enumerate() {
                write(format!("{at}.h"), source)?;
                command.arg(write(format!("{at}.c"), &format!("#include \"{at}.h\"\n"))?);
            }
        }
        tools::run(command.current_dir(folder.path())).map(drop)
    }
}
