//! `cargo xtask bench`: how many times faster than naga xlate translates, by target.

mod chart;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use xlate::Target;
use xlate_bench::corpus::{self, Input};
use xlate_bench::timing::{geometric_mean, median, time};
use xlate_bench::translators::{TARGETS, naga_accepts, run_naga, run_xlate};

use crate::chart::Bar;

/// What the chart calls each of the targets.
const LABELS: [&str; TARGETS.len()] = ["xlate to SPIR-V", "xlate to HLSL", "xlate to MSL"];

/// Times xlate and naga from source text to output bytes, on one thread.
#[derive(Parser)]
struct Arguments {
    /// The folder of .wgsl files [default: ../shared/corpus/real]
    folder: Option<PathBuf>,
    /// How many times each translator goes through the files
    #[arg(long, default_value = "15")]
    rounds: NonZeroUsize,
    /// Print a line for each file too
    #[arg(long)]
    each: bool,
    /// Draw the ratios in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// One file's median times, in seconds.
struct Timed<'a> {
    input: &'a Input,
    xlate: f64,
    naga: f64,
}

impl Timed<'_> {
    fn ratio(&self) -> f64 {
        self.naga / self.xlate
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let inputs = corpus::load(&arguments.folder.unwrap_or_else(corpus::default_folder))?;
    println!("target  files  naga fails    ratio  xlate MB/s  naga MB/s  worst file");
    let mut bars = vec![Bar { label: "naga", mean: 1.0, worst: None }];
    for (target, label) in TARGETS.into_iter().zip(LABELS) {
        let timed = time_all(&inputs, target, arguments.rounds.get())?;
        for file in timed.iter().filter(|_| arguments.each) {
            let (bytes, micros) = (file.input.source.len(), file.xlate * 1e6);
            println!(
                "  {target} {:6.2}x {micros:9.1} us {bytes:7} B  {}",
                file.ratio(),
                file.input.name
            );
        }
        print_summary(target, &timed, inputs.len() - timed.len());
        let ratios = timed.iter().map(Timed::ratio);
        let (mean, worst) = (geometric_mean(ratios.clone()), ratios.reduce(f64::min));
        bars.extend(worst.map(|_| Bar { label, mean, worst }));
    }
    if let Some(path) = arguments.chart {
        fs::write(&path, chart::svg(&bars))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The translators take turns to go through all the files, as a build does. Repeating one file instead
/// would let the processor learn its branches.
fn time_all(inputs: &[Input], target: Target, rounds: usize) -> Result<Vec<Timed<'_>>> {
    let mut runs = Vec::new();
    for input in inputs {
        run_xlate(input, target)
            .with_context(|| format!("xlate refuses {} for {target}", input.name))?;
        if naga_accepts(input, target) {
            runs.push((input, [Vec::new(), Vec::new()]));
        }
    }
    for (side, translate) in [run_xlate, run_naga].into_iter().enumerate().cycle().take(2 * rounds)
    {
        for (input, times) in &mut runs {
            times[side].push(time(|| drop(translate(input, target))));
        }
    }
    Ok(runs
        .into_iter()
        .map(|(input, [xlate, naga])| Timed { input, xlate: median(xlate), naga: median(naga) })
        .collect())
}

fn print_summary(target: Target, timed: &[Timed], left_out: usize) {
    print!("{:<7} {:5} {left_out:11}", target.name(), timed.len());
    let Some(worst) = timed.iter().min_by(|a, b| a.ratio().total_cmp(&b.ratio())) else {
        return println!();
    };
    let megabytes = timed.iter().map(|file| file.input.source.len()).sum::<usize>() as f64 / 1e6;
    let xlate = megabytes / timed.iter().map(|file| file.xlate).sum::<f64>();
    let naga = megabytes / timed.iter().map(|file| file.naga).sum::<f64>();
    let ratio = geometric_mean(timed.iter().map(Timed::ratio));
    println!(" {ratio:7.2}x {xlate:11.1} {naga:10.1}  {:.2}x {}", worst.ratio(), worst.input.name);
}
