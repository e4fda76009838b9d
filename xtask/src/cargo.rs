//! Starts Cargo and other programs.

use std::env;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};

/// A program that failed, and has said why itself.
#[derive(Debug, thiserror::Error)]
#[error("a command failed ({0})")]
pub struct Failed(pub ExitStatus);

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies below the root")
}

/// A Cargo command.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand);
    command
}

/// A Cargo command for the workspace in `folder`, from the root. It keeps the caller's working directory.
pub fn cargo_in(folder: impl AsRef<Path>, subcommand: &str) -> Command {
    let mut command = cargo(subcommand);
    command.arg("--manifest-path").arg(root().join(folder).join("Cargo.toml"));
    command
}

/// Runs `command`, and gives [`Failed`] unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status();
    let status = status.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    if status.success() { Ok(()) } else { Err(Failed(status).into()) }
}
