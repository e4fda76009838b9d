//! Shows that xlate works as its users get it: installed outside the checkout, from packages or from Git.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::cargo::{cargo, cargo_in, root, run};

/// `cargo package --workspace` takes even the crates that have `publish = false`.
const UNPUBLISHED: [&str; 5] =
    ["xlate-conform", "xlate-example-cargo", "xlate-metal-stand-in", "xlate-oracles", "xtask"];
const IN_EVERY_PACKAGE: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];
const SUFFIX: &str = concat!("-", env!("CARGO_PKG_VERSION"));

/// Packages each published crate, and from those alone checks the C library and installs the command.
pub fn check() -> Result<()> {
    let scratch = TempDir::new()?;
    let (packed, workspace) = (scratch.path().join("packed"), scratch.path().join("workspace"));
    run(cargo_in("", "package")
        .args(["--quiet", "--workspace", "--locked", "--allow-dirty", "--no-verify"])
        .args(UNPUBLISHED.map(|name| format!("--exclude={name}")))
        .arg("--target-dir")
        .arg(&packed))?;
    let names = unpack(&packed.join("package"), &workspace)?;
    join(&names, &workspace)?;
    run(cargo_in(&workspace, "check")
        .args(["--quiet", "--package", "xlate-capi", "--target-dir"])
        .arg(build_folder()))?;
    let command = workspace.join(format!("xlate{SUFFIX}"));
    install(cargo("install").arg("--path").arg(command), &build_folder())?;
    println!("{} crates are packaged, and the command from them works", names.len());
    Ok(())
}

/// Installs the last commit.
pub fn check_git() -> Result<()> {
    let path = root().to_string_lossy().replace('\\', "/");
    let address = format!("file:///{}", path.trim_start_matches('/'));
    // In the checkout's build folder, Cargo would take the checkout's own crates for those of the commit.
    install(cargo("install").args(["--git", &address, "xlate"]), TempDir::new()?.path())?;
    println!("the command from {address} works");
    Ok(())
}

/// Unpacks every package of `packed` into `workspace`, and gives their names.
fn unpack(packed: &Path, workspace: &Path) -> Result<Vec<String>> {
    fs::create_dir(workspace)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(packed)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(&format!("{SUFFIX}.crate")) else { continue };
        // With the times that packages carry, Cargo would take an earlier check's build for current.
        run(Command::new("tar").arg("-xmzf").arg(entry.path()).current_dir(workspace))?;
        let folder = workspace.join(format!("{name}{SUFFIX}"));
        for file in IN_EVERY_PACKAGE {
            // Where Git makes no symbolic links, the file holds only the link's path.
            let is_right = fs::read(folder.join(file)).ok() == Some(fs::read(root().join(file))?);
            ensure!(is_right, "the package {name} lacks the project's {file}");
        }
        ensure!(!folder.join("tests").exists(), "the package {name} has test data");
        names.push(name.to_owned());
    }
    Ok(names)
}

/// Makes the packages one workspace, in which they stand in for the registry's crates of their names.
fn join(names: &[String], workspace: &Path) -> Result<()> {
    let patch = |name| format!("{name}.path = '{name}{SUFFIX}'\n");
    let patches: String = names.iter().map(patch).collect();
    let manifest = format!(
        "[workspace]\nresolver = '3'\nmembers = ['xlate*']\n\
         [profile.dev]\ndebug = false\n\
         [patch.crates-io]\n{patches}"
    );
    fs::write(workspace.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), workspace.join("Cargo.lock"))?;
    // This drops from the lock file what only the unpublished crates need.
    run(cargo_in(workspace, "metadata").arg("--format-version=1").stdout(Stdio::null()))
}

/// Completes and runs an unoptimised `cargo install`, and translates an example with what it installs.
fn install(command: &mut Command, build_folder: &Path) -> Result<()> {
    let home = TempDir::new()?;
    command.args(["--quiet", "--locked", "--debug", "--root"]).arg(home.path());
    run(command.arg("--target-dir").arg(build_folder).current_dir(home.path()))?;

    fs::copy(root().join("examples/sprite.wgsl"), home.path().join("sprite.wgsl"))?;
    run(Command::new(home.path().join("bin/xlate"))
        .args(["sprite.wgsl", "--target", "spirv,hlsl,msl", "--output", "."])
        .current_dir(home.path()))?;
    for (extension, mark) in
        [("spv", "GLSL.std.450"), ("hlsl", "SV_Position"), ("metal", "vertex ")]
    {
        let code = fs::read(home.path().join("sprite").with_extension(extension))?;
        ensure!(String::from_utf8_lossy(&code).contains(mark), "sprite.{extension} lacks `{mark}`");
    }
    Ok(())
}

/// The checkout's, where the dependencies are already built.
fn build_folder() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
    chosen.unwrap_or_else(|| root().join("target"))
}
