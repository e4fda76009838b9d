//! How many times faster than the `wesl` crate xlate links Bevy's shaders.
//!
//! Run it with `cargo run --release --features link --bin link`. That crate asks for Rust 1.96, so
//! on 1.95 add `--ignore-rust-version`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use xlate::{ModuleCache, link_wesl};
use xlate_bench::bevy::Project;
use xlate_bench::timing::{geometric_mean, race};

/// Times both linkers from sources in memory to WGSL text, on one thread, with validation off.
#[derive(Parser)]
struct Arguments {
    /// The folder of variants.json [default: ../shared/corpus/wesl/bevy]
    folder: Option<PathBuf>,
    /// How long to spend on each variant
    #[arg(long, default_value_t = 500)]
    milliseconds: u64,
}

fn main() -> Result<()> {
    let Arguments { folder, milliseconds } = Arguments::parse();
    let folder =
        folder.unwrap_or_else(|| xlate_bench::corpus::default_folder().with_file_name("wesl/bevy"));
    let (project, mut ratios) = (Project::read(&folder)?, Vec::new());
    println!("variant                 wesl us  xlate us   ratio  cached us");
    for variant in &project.variants {
        let options = project.options(variant)?;
        let cached = options.clone().cache(&ModuleCache::default());
        let ours = |options| link_wesl(&variant.file, options, &project);
        let theirs = project.wesl_linker(variant)?;
        ours(&options)?;
        theirs()?;
        let jobs: [&dyn Fn(); 3] =
            [&|| drop(theirs()), &|| drop(ours(&options)), &|| drop(ours(&cached))];
        let [wesl, cold, warm] = race(Duration::from_millis(milliseconds), jobs).map(|it| it * 1e6);
        println!("{:<22} {wesl:8.0} {cold:9.0} {:6.1}x {warm:10.0}", variant.name, wesl / cold);
        ratios.push(wesl / cold);
    }
    println!("geometric mean {:.1}x", geometric_mean(ratios));
    Ok(())
}
