//! Builds the shaders that `xlate.toml` lists into Cargo's output folder.

fn main() {
    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    let report = xlate::build::Build::new("xlate.toml").output(folder).run();
    for path in report.inputs.iter().chain(&report.folders) {
        // A line feed would start another instruction. Without it no file has the path, so Cargo always reruns.
        println!("cargo::rerun-if-changed={}", path.to_string_lossy().replace('\n', " "));
    }
    let level = if report.errors.is_empty() { "warning" } else { "error" };
    report.to_string().lines().for_each(|line| println!("cargo::{level}={line}"));
}
