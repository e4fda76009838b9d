//! `xlate build`: a whole project, once or whenever it changes.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use xlate::Error;
use xlate::build::{Build, Report};

use crate::arguments::Project;
use crate::console::Console;
use crate::watch::Watch;
use crate::{depfile, files, progress};

/// Gives the exit status of the build, unless it is to go on watching.
pub fn run(project: &Project, console: &mut Console) -> Result<u8, Error> {
    let mut build = Build::new(&project.manifest).check(project.check);
    build = project.jobs.into_iter().fold(build, |build, jobs| build.threads(jobs.get()));
    build = project.output.iter().fold(build, Build::output);
    let mut watch = project.watch.then(|| Watch::new(&project.manifest)).transpose()?;
    let has_bar = !project.quiet && io::stderr().is_terminal();
    // What the last build said, if this one is only in case a change was missed.
    let mut said = None;
    loop {
        let started = SystemTime::now();
        let report = if has_bar { progress::show(&build) } else { build.run() };
        let Some(watch) = &mut watch else {
            return Ok(conclude(project, &report, started, console));
        };
        let (may_have_missed, says) = (watch.follow(&report), Some(report.to_string()));
        if said != says || report.written + report.removed > 0 {
            conclude(project, &report, started, console);
        }
        said = says.filter(|_| may_have_missed);
        if !may_have_missed {
            watch.wait();
        }
    }
}

fn conclude(project: &Project, report: &Report, started: SystemTime, console: &mut Console) -> u8 {
    report.warnings.iter().for_each(|warnings| console.report(warnings));
    let status = report.errors.iter().map(|error| console.conclude(Err(error.clone()))).max();
    let status =
        status.unwrap_or_else(|| console.conclude(tell_build_system(project, report, started)));
    if !project.quiet {
        let Report { written, removed, outputs, errors, .. } = report;
        let unchanged = outputs.len() - written;
        let mut summary = match project.check {
            true => format!("{unchanged} up to date"),
            false => format!("{written} written, {unchanged} unchanged, {removed} removed"),
        };
        if !errors.is_empty() {
            summary += &format!(", {} failed", errors.len());
        }
        console.say(&summary);
    }
    status
}

/// The stamp gets the time at which the build `started`, so that an edit during the build is newer.
fn tell_build_system(project: &Project, report: &Report, started: SystemTime) -> Result<(), Error> {
    if let Some(path) = &project.depfile {
        let inputs: Vec<&PathBuf> = report.inputs.iter().chain(&report.folders).collect();
        let outputs =
            if project.stamp.is_some() { project.stamp.as_slice() } else { &report.outputs };
        files::check_distinct([path.as_path()].into_iter(), &report.inputs)?;
        files::write_all(&[(path, depfile::rule(outputs, &inputs)?.as_bytes())])?;
    }
    let Some(path) = &project.stamp else { return Ok(()) };
    let stamp = File::options().create(true).write(true).truncate(false).open(path);
    let touched = stamp.and_then(|stamp| stamp.set_modified(started));
    touched.map_err(|error| Error::io("write", path, &error))
}
