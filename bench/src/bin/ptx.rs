//! How fast xlate parses PTX beside the `singe-ptx` crate, and how its whole translation scales.
//!
//! Run it with `cargo run --release --features ptx --bin ptx`.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use xlate::{Options, Shader, Target};
use xlate_bench::ptx::{singe_parses as theirs, sources};
use xlate_bench::timing::{geometric_mean, race};

/// Times from source in memory, on one thread.
#[derive(Parser)]
struct Arguments {
    /// The folder of the PTX corpus [default: ../shared/corpus/ptx]
    folder: Option<PathBuf>,
    /// How long to spend on each file
    #[arg(long, default_value_t = 20)]
    milliseconds: u64,
}

/// Ten instructions each, in which `#` is the copy's number.
const SHAPES: [(&str, &str); 3] = [
    (
        "straight",
        "ld.global.f32 %f1, [%rd0+4*#]; mul.f32 %f1, %f1, %f0; add.f32 %f0, %f0, %f1; mad.lo.u32 %r1, %r0, #, %r1;
         shr.u32 %r2, %r1, 7; xor.b32 %r0, %r0, %r2; setp.lt.u32 %p, %r0, %r1; selp.f32 %f0, %f0, %f1, %p;
         cvt.u64.u32 %rd1, %r0; st.global.f32 [%rd0+4*#], %f0;\n",
    ),
    (
        "branches",
        "setp.lt.u32 %p, %r0, #; @%p bra B#; A#: ld.global.u32 %r1, [%rd0+4*#]; add.u32 %r0, %r0, %r1;
         B#: mul.lo.u32 %r0, %r0, 3; setp.lt.s32 %p, %r0, 0; @%p bra A#; setp.eq.u32 %p, %r0, 5; @%p ret;
         st.global.u32 [%rd0], %r0;\n",
    ),
    (
        "barriers",
        "A#: st.shared.u32 [cell], %r0; bar.sync 0; ld.shared.u32 %r1, [cell]; add.u32 %r0, %r0, %r1;
         setp.eq.u32 %p, %r0, #; @%p ret; shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1; bar.sync 0;
         setp.lt.s32 %p, %r1, 0; @%p bra A#;\n",
    ),
];

fn main() -> Result<()> {
    let Arguments { folder, milliseconds } = Arguments::parse();
    let folder =
        folder.unwrap_or_else(|| xlate_bench::corpus::default_folder().with_file_name("ptx"));
    let budget = Duration::from_millis(milliseconds);
    println!("corpus   both read  singe-ptx MB/s  xlate MB/s  geometric mean");
    for name in ["zluda", "kernels", "wild"] {
        time_parsing(name, &sources(&folder, name)?, budget);
    }
    println!("\nshape     instructions  ns each: SPIR-V    HLSL     MSL");
    for (name, piece) in SHAPES {
        for count in [1000, 10_000, 100_000] {
            let [spirv, hlsl, msl] = time_translation(&kernel(piece, count / 10), budget)?
                .map(|seconds| 1e9 * seconds / count as f64);
            println!("{name:<9} {count:12} {spirv:16.0} {hlsl:7.0} {msl:7.0}");
        }
    }
    Ok(())
}

fn time_parsing(name: &str, sources: &[String], budget: Duration) {
    let ours = |source: &str| black_box(xlate_front_ptx::parse(source)).is_ok();
    let common: Vec<_> = sources.iter().filter(|source| theirs(source) && ours(source)).collect();
    let time = |source: &&String| race(budget, [&|| _ = theirs(source), &|| _ = ours(source)]);
    let times: Vec<_> = common.iter().map(time).collect();
    let megabytes = common.iter().map(|source| source.len() as f64 / 1e6).sum::<f64>();
    let [singe, xlate] =
        [0, 1].map(|at| megabytes / times.iter().map(|pair| pair[at]).sum::<f64>());
    let ratio = geometric_mean(times.iter().map(|[theirs, ours]| theirs / ours));
    let share = format!("{} of {}", common.len(), sources.len());
    println!("{name:<7} {share:>10} {singe:15.1} {xlate:11.1} {ratio:14.1}x");
}

fn kernel(piece: &str, copies: usize) -> String {
    let body: String = (0..copies).map(|at| piece.replace('#', &at.to_string())).collect();
    format!(
        ".version 8.0\n.target sm_80\n.address_size 64\n.entry long(.param .u64 data) {{
            .reg .b32 %r<3>; .reg .f32 %f<2>; .reg .b64 %rd<2>; .reg .pred %p; .shared .u32 cell;
            ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x;
            {body}
        }}"
    )
}

fn time_translation(source: &str, budget: Duration) -> Result<[f64; 3]> {
    let translate =
        |target| Shader::from_ptx(source)?.translate(&Options::new(target).block([64, 1, 1]));
    let targets = [Target::Spirv, Target::Hlsl, Target::Msl];
    targets.into_iter().try_for_each(|target| translate(target).map(drop))?;
    let [spirv, hlsl, msl] = targets.map(|target| move || drop(translate(target)));
    Ok(race(budget, [&spirv, &hlsl, &msl]))
}
