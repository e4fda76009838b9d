//! `xlate build` on one core and on two, beside as many `naga-cli` processes at a time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, iter, thread};

use anyhow::{Result, ensure};
use xlate_bench::corpus::Input;

use crate::command::{Programs, run};
use crate::inputs::Inputs;
use crate::table::Table;

/// How many outputs the small project and the large one have, at least.
const OUTPUTS: [usize; 2] = [30, 2000];
const EXTENSIONS: [&str; 3] = ["spv", "hlsl", "metal"];
const MANIFEST: &str = "input = 'shaders'
[targets.spirv]
[targets.hlsl]
[targets.msl]
[[shaders]]
files = '*.wgsl'
";

const BY_CORES: [&str; 2] = ["Build: 1 core", "Build: 2 cores"];
const UNCHANGED: &str = "Build: 2 cores, nothing changed";

struct Project {
    root: PathBuf,
    /// Each source, with the name of an output.
    tasks: Vec<(PathBuf, String)>,
}

pub fn time(table: &Table, programs: &Programs, inputs: &Inputs) -> Result<()> {
    if !BY_CORES.iter().chain([&UNCHANGED]).any(|name| table.wants(name)) {
        return Ok(());
    }
    let usable = accepted_by_naga_cli(programs, &inputs.all)?;
    let [small, large] = OUTPUTS.map(|outputs| Project::write(programs, &usable, outputs));
    let sets = &[vec![small?], vec![large?]];
    for (name, jobs) in BY_CORES.into_iter().zip(1..) {
        table.beside(
            [name, "`naga-cli` for each output"],
            sets,
            |project| project.build(&programs.xlate, &programs.fresh("out"), jobs),
            |project| project.each_output(&programs.naga, &programs.fresh("out"), jobs),
        )?;
    }
    let again = |project: &Project| project.build(&programs.xlate, &project.root.join("out"), 2);
    sets.iter().flatten().try_for_each(again)?;
    table.alone(UNCHANGED, sets, again)
}

/// The command's defaults, and perhaps its version, differ from those that the library is timed with.
fn accepted_by_naga_cli<'a>(programs: &Programs, inputs: &[&'a Input]) -> Result<Vec<&'a Input>> {
    let mut usable = Vec::new();
    for &input in inputs {
        let mut command = Command::new(&programs.naga);
        command.arg(programs.save(&input.source, "wgsl")?);
        usable.extend(run(command.args(EXTENSIONS.map(|it| programs.fresh(it)))).map(|()| input));
    }
    ensure!(!usable.is_empty(), "naga-cli translates no shader");
    Ok(usable)
}

impl Project {
    fn write(programs: &Programs, inputs: &[&Input], outputs: usize) -> Result<Self> {
        let (root, count) = (programs.fresh("project"), outputs.div_ceil(EXTENSIONS.len()));
        let (shaders, mut tasks) = (root.join("shaders"), Vec::new());
        fs::create_dir_all(&shaders)?;
        fs::write(root.join("xlate.toml"), MANIFEST)?;
        for number in 0..count {
            // No two sources are the same, so that nothing can be shared between them.
            let (input, source) =
                (inputs[number * inputs.len() / count], shaders.join(format!("{number}.wgsl")));
            fs::write(&source, format!("{}\n// {number}\n", input.source))?;
            tasks.extend(EXTENSIONS.map(|it| (source.clone(), format!("{number}.{it}"))));
        }
        Ok(Self { root, tasks })
    }

    fn build(&self, xlate: &Path, folder: &Path, jobs: usize) -> Result<()> {
        let jobs = format!("-j{jobs}");
        run(Command::new(xlate).arg("build").arg(&self.root).arg("-o").arg(folder).arg(jobs))
    }

    fn each_output(&self, naga: &Path, folder: &Path, jobs: usize) -> Result<()> {
        fs::create_dir(folder)?;
        let next = AtomicUsize::new(0);
        let work = || {
            iter::from_fn(|| self.tasks.get(next.fetch_add(1, Ordering::Relaxed))).try_for_each(
                |(source, name)| run(Command::new(naga).arg(source).arg(folder.join(name))),
            )
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("it does not panic"))
        })
    }
}
