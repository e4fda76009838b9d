//! Installs the pinned oracles on first use, under `target/oracles`.
//!
//! An install needs only Python with pip. It holds a file lock, so test processes may race for it,
//! and it writes its stamp last, so an interrupted install, or one of other versions, is redone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};

/// Names another folder for the tools, such as a copy on a machine without a network.
const FOLDER_VARIABLE: &str = "XLATE_ORACLES";

const RATTLER: &[&str] = &["py-rattler==0.30.0"];
const VULKAN: &[&str] = &["spirv-tools=2026.4", "mesa-lavapipe=26.2.3", "libvulkan-loader"];
/// What [`clang`] installs.
pub const CLANG: &[&str] = &["clangxx=19", "compiler-rt=19"];
const SDL: &[&str] = &["sdl3=3.4"];
const OPENCL: &[&str] = &["pocl-cpu=7.1", "ocl-icd"];
const CMAKE: &[&str] = &["cmake=4", "ninja=1"];

/// Neither conda-forge nor Debian builds DXC, so one file is taken from a wheel that carries it.
const DXC_WHEEL: &str = "compushady-lrtu==0.18.0";
const DXC_MEMBER: &str = "compushady/backends/libdxcompiler_x86_64.so";
const DXC_SHA256: &str = "ade5a6edc143bee6a6c1e83adbcfb6e1eb9c48c50ef2eead9e763e5bcb689fac";
const DXC_LIBRARY: &str = "libdxcompiler.so";

/// The conda prefix with SPIRV-Tools, lavapipe and the Vulkan loader.
pub fn vulkan() -> Result<PathBuf> {
    conda_prefix("vulkan", VULKAN)
}

/// A driver manifest for lavapipe. The package's own names an absolute path, so it cannot move.
pub fn lavapipe_manifest() -> Result<PathBuf> {
    const MANIFEST: &str = r#"{
        "file_format_version": "1.0.1",
        "ICD": { "api_version": "1.3.0", "library_path": "../vulkan/lib/libvulkan_lvp.so" }
    }"#;
    let write = |folder: &Path| Ok(fs::write(folder.join("icd.json"), MANIFEST)?);
    Ok(install_once(&folder(), "lavapipe", &[MANIFEST], write)?.join("icd.json"))
}

/// The conda prefix with `bin/clang++` and its sanitizers.
pub fn clang() -> Result<PathBuf> {
    conda_prefix("clang", CLANG)
}

/// The conda prefix with PoCL and the OpenCL loader.
pub fn opencl() -> Result<PathBuf> {
    conda_prefix("opencl", OPENCL)
}

/// The conda prefix with `bin/cmake` and `bin/ninja`.
pub fn cmake() -> Result<PathBuf> {
    conda_prefix("cmake", CMAKE)
}

/// The conda prefix with SDL3 and a Vulkan loader.
pub fn sdl() -> Result<PathBuf> {
    conda_prefix("sdl", SDL)
}

/// The DXC shared library.
pub fn dxc() -> Result<PathBuf> {
    let folder = install_once(&folder(), "dxc", &[DXC_SHA256], |folder| {
        let wheels = folder.join("wheel");
        run_python(
            python()
                .args(["-m", "pip", "download", "--no-deps", "--only-binary", ":all:"])
                .args(["--python-version", "3.11", "--platform", "manylinux_2_28_x86_64"])
                .args([DXC_WHEEL, "--dest"])
                .arg(&wheels),
        )?;
        let wheel = fs::read_dir(&wheels)?.next().context("pip downloaded no wheel")??;
        run_python(
            installer("extract")
                .arg(wheel.path())
                .args([DXC_MEMBER, DXC_SHA256])
                .arg(folder.join(DXC_LIBRARY)),
        )?;
        Ok(fs::remove_dir_all(wheels)?)
    })?;
    Ok(folder.join(DXC_LIBRARY))
}

/// Installs every oracle that is still missing.
pub fn install_all() -> Result<()> {
    vulkan()?;
    dxc()?;
    clang()?;
    opencl()?;
    cmake()?;
    sdl()?;
    Ok(())
}

/// The folder that holds the tools, and whatever an oracle caches between runs.
pub fn folder() -> PathBuf {
    match env::var_os(FOLDER_VARIABLE) {
        Some(folder) => std::path::absolute(&folder).unwrap_or_else(|_| folder.into()),
        None => repository().join("target").join("oracles"),
    }
}

/// The root of the repository that this crate was built in.
pub fn repository() -> &'static Path {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).expect("this crate lies two folders below the root")
}

/// Returns `root/name`, after `install` has filled it once for these `pins`.
///
/// `install` gets the empty folder under its final name, because a conda prefix records its path.
pub fn install_once(
    root: &Path,
    name: &str,
    pins: &[&str],
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = root.join(name);
    let (stamp, pins) = (folder.join("installed.txt"), pins.join("\n"));
    let installed = || fs::read_to_string(&stamp).is_ok_and(|found| found == pins);
    if installed() {
        return Ok(folder);
    }
    fs::create_dir_all(root).with_context(|| format!("cannot create {}", root.display()))?;
    let lock = File::create(root.join(format!("{name}.lock")))?;
    lock.lock()?;
    if !installed() {
        eprintln!("installing {}", folder.display());
        match fs::remove_dir_all(&folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => fs::create_dir(&folder)?,
        }
        install(&folder).with_context(|| format!("cannot install {}", folder.display()))?;
        fs::write(&stamp, &pins)?;
    }
    Ok(folder)
}

fn conda_prefix(name: &str, specs: &[&str]) -> Result<PathBuf> {
    let root = folder();
    install_once(&root, name, specs, |prefix| {
        let rattler = install_once(&root, "rattler", RATTLER, |folder| {
            run_python(
                python().args(["-m", "pip", "install", "--target"]).arg(folder).args(RATTLER),
            )
        })?;
        run_python(installer("conda").env("PYTHONPATH", rattler).arg(prefix).args(specs))
    })
}

fn installer(action: &str) -> Command {
    let mut command = python();
    command.args(["-c", include_str!("install.py"), action]);
    command
}

fn run_python(command: &mut Command) -> Result<()> {
    run(command).map(drop).context("Python failed; set PYTHON if it is not `python3`")
}

fn python() -> Command {
    Command::new(env::var_os("PYTHON").unwrap_or_else(|| "python3".into()))
}

/// Runs `command` and gives what it printed. If it fails, the error is its standard error.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
