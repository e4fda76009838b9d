//! The `xlate` command beside `naga-cli`: whole processes, from file to file.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use xlate_bench::corpus::Input;

use crate::inputs::Inputs;
use crate::table::{Table, prepare};

/// The two commands, and a folder for their files.
pub struct Programs {
    pub xlate: PathBuf,
    pub naga: PathBuf,
    scratch: TempDir,
    paths: Cell<usize>,
}

impl Programs {
    pub fn new(xlate: PathBuf, naga: PathBuf) -> Result<Self> {
        for program in [&xlate, &naga] {
            let version = Command::new(program).arg("--version").output();
            let version = version.with_context(|| format!("cannot run {}", program.display()))?;
            eprint!("{}: {}", program.display(), String::from_utf8_lossy(&version.stdout));
        }
        Ok(Self { xlate, naga, scratch: tempfile::tempdir()?, paths: Cell::new(0) })
    }

    /// A path where nothing is yet. xlate would not write an output that is already there.
    pub fn fresh(&self, extension: &str) -> PathBuf {
        let number = self.paths.replace(self.paths.get() + 1);
        self.scratch.path().join(format!("{number}.{extension}"))
    }

    pub fn save(&self, text: &str, extension: &str) -> Result<PathBuf> {
        let path = self.fresh(extension);
        Ok(fs::write(&path, text).map(|()| path)?)
    }

    /// xlate, about to write `source` as SPIR-V.
    pub fn ours(&self, source: &Path) -> Command {
        let mut command = Command::new(&self.xlate);
        command.arg(source).arg("-o").arg(self.fresh("spv"));
        command
    }

    /// naga, about to do the same.
    fn theirs(&self, source: &Path) -> Command {
        let mut command = Command::new(&self.naga);
        command.arg(source).arg(self.fresh("spv"));
        command
    }
}

pub fn time(table: &Table, programs: &Programs, inputs: &Inputs) -> Result<()> {
    let save = |input: &Input| programs.save(&input.source, "wgsl");
    let plain = &prepare(&inputs.plain, |input| save(input))?;
    let (ours, theirs) = (|it: &Path| programs.ours(it), |it: &Path| programs.theirs(it));
    let naga = |it: &PathBuf| run(&mut theirs(it));
    table.beside(["Command: translate", "`naga-cli`"], plain, |it| run(&mut ours(it)), naga)?;
    table.beside(
        ["Command: `check`", "`naga-cli`"],
        plain,
        |it| run(Command::new(&programs.xlate).arg("check").arg(it)),
        |it| run(Command::new(&programs.naga).arg(it)),
    )?;
    table.beside(
        ["Command: `--reflect`", "`naga-cli`, code alone"],
        plain,
        |it| run(ours(it).arg("--reflect").arg(programs.fresh("json"))),
        naga,
    )?;
    table.beside(
        ["Command: `-g`", "`naga-cli`"],
        plain,
        |it| run(ours(it).args(["-g", "--debug-names"])),
        |it| run(theirs(it).arg("-g")),
    )?;
    table.beside(
        ["Command: `--override`", "`naga-cli`"],
        &prepare(&inputs.with_overrides, |input| Ok((save(input)?, override_flags(input))))?,
        |(it, flags)| run(ours(it).args(flags)),
        |(it, flags)| run(theirs(it).args(flags)),
    )?;
    table.beside(
        ["Command: syntax error halfway", "`naga-cli`"],
        &prepare(&inputs.misspelt_halfway, save)?,
        |it| expect(1, &mut ours(it)),
        |it| expect(1, &mut theirs(it)),
    )
}

fn override_flags(input: &Input) -> Vec<String> {
    let flag = |(name, value)| ["--override".to_owned(), format!("{name}={value}")];
    input.overrides.iter().flat_map(flag).collect()
}

/// Runs `command`, which must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    expect(0, command)
}

fn expect(code: i32, command: &mut Command) -> Result<()> {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    ensure!(status.code() == Some(code), "{command:?} ended with {status}");
    Ok(())
}
