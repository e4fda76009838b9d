//! `cargo xtask interfaces`: every feature through every interface, on small and large inputs, beside
//! its peer. It prints a Markdown table.

mod c_api;
mod command;
mod inputs;
mod languages;
mod library;
mod project;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use xlate_bench::corpus;

use crate::command::Programs;
use crate::inputs::Inputs;
use crate::table::Table;

/// Times each feature of xlate through the library, the C API and the command.
#[derive(Parser)]
struct Arguments {
    /// The folder of .wgsl files, beside the corpora `ptx` and `wesl` [default: ../shared/corpus/real]
    folder: Option<PathBuf>,
    /// The command, as `cargo build --release` at the root gives it
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/xlate"))]
    xlate: PathBuf,
    /// The command of `cargo install naga-cli`
    #[arg(long, default_value = "naga")]
    naga: PathBuf,
    /// Only the rows whose names contain this, such as `Library`, `C API`, `Command` or `Build`
    #[arg(long, default_value = "")]
    filter: String,
    /// How long to spend on each figure, at least
    #[arg(long, default_value_t = 400)]
    milliseconds: u64,
}

fn main() -> Result<()> {
    let Arguments { folder, xlate, naga, filter, milliseconds } = Arguments::parse();
    let folder = folder.unwrap_or_else(corpus::default_folder);
    let (shaders, programs) = (corpus::load(&folder)?, Programs::new(xlate, naga)?);
    let inputs = Inputs::choose(&shaders)?;

    let table = &Table::start(filter, Duration::from_millis(milliseconds));
    library::time(table, &inputs)?;
    c_api::time(table, &inputs)?;
    command::time(table, &programs, &inputs)?;
    languages::time_wesl(table, &programs, &folder.with_file_name("wesl/bevy"))?;
    languages::time_ptx(table, &programs, &folder.with_file_name("ptx"))?;
    project::time(table, &programs, &inputs)
}
