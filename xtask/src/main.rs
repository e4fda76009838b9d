//! `cargo xtask`: short names for the project's longer Cargo commands.

mod cargo;
mod package;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::cargo::{Failed, cargo_in, run};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  test [ARGUMENTS]      install the oracles and run every test; ARGUMENTS go to `cargo test`
  conform SUITE [PATH]  run a corpus through xlate and the oracles; see `conform --help`
  bench [FOLDER]        time xlate against naga on the WGSL files in FOLDER
  interfaces [FOLDER]   time every feature through the library, the C API and the command
  snapshots             rewrite the snapshots, the reflection's schema and the C header
  features              check that each feature of the library builds alone
  package [--git]       package the crates, install them elsewhere, and translate a shader;
                        with --git, do that with the last commit too";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let task = arguments.next().unwrap_or_default();
    let Err(error) = perform(&task.to_string_lossy(), &Vec::from_iter(arguments)) else {
        return ExitCode::SUCCESS;
    };
    if let Some(Failed(status)) = error.downcast_ref() {
        return ExitCode::from(status.code().map_or(1, |code| (code as u8).max(1)));
    }
    eprintln!("{error:#}");
    ExitCode::from(2)
}

fn perform(task: &str, rest: &[OsString]) -> Result<()> {
    match (task, rest) {
        ("test", _) => {
            run(cargo_in("", "run").args(["--quiet", "--package", "xlate-oracles"]))?;
            run(cargo_in("", "test").arg("--workspace").args(rest))
        }
        ("conform", _) => run(cargo_in("", "run")
            .args(["--quiet", "--package", "xlate-conform", "--"])
            .args(rest)),
        ("bench", _) => run(cargo_in("bench", "run").args(["--release", "--"]).args(rest)),
        ("interfaces", _) => interfaces(rest),
        ("snapshots", _) => run(cargo_in("", "test")
            .args(["--package", "xlate", "--lib", "--test", "snapshots", "--test", "command"])
            .args(["--package", "xlate-capi", "--test", "programs"])
            .args(rest)
            .env("INSTA_UPDATE", "always")),
        ("features", []) => features(),
        ("package", []) => package::check(),
        ("package", [flag]) if flag == "--git" => {
            package::check().and_then(|()| package::check_git())
        }
        ("help" | "--help" | "-h", _) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!(USAGE),
    }
}

fn interfaces(rest: &[OsString]) -> Result<()> {
    run(cargo_in("", "build").arg("--release"))?;
    // The `wesl` crate asks for a later Rust than it needs.
    run(cargo_in("bench", "run")
        .args(["--release", "--ignore-rust-version", "--features", "interfaces"])
        .args(["--bin", "interfaces", "--"])
        .args(rest))
}

/// Cargo joins the features that a workspace asks for, so no other build leaves any out.
fn features() -> Result<()> {
    ["", "wgsl", "ptx", "spirv", "hlsl", "msl", "build"].iter().try_for_each(|feature| {
        eprintln!("features = [{feature}]");
        run(cargo_in("xlate", "clippy")
            .args(["--quiet", "--no-default-features", "--features", feature])
            .args(["--", "--deny", "warnings"]))
    })
}
