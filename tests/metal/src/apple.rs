//! Apple's own compiler, on a machine that has it.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use xlate_oracles::tools::run;

static INSTALLED: LazyLock<bool> = LazyLock::new(|| run(metal().arg("--version")).is_ok());

/// Compiles `source` with `xcrun metal`. Without that, there is nothing to add to the stand-in.
pub fn check(source: &str) -> Result<()> {
    if !*INSTALLED {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("unit.metal"), source)?;
    run(metal().args(["-c", "unit.metal", "-o", "unit.air"]).current_dir(&folder)).map(drop)
}

fn metal() -> Command {
    let mut command = Command::new("xcrun");
    command.args(["-sdk", "macosx", "metal"]);
    command
}
