//! The `xlate` command.

mod arguments;
mod build;
mod console;
mod depfile;
mod files;
mod input;
mod man;
mod progress;
mod translate;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use xlate::{Error, FileSystem, Settings};

use crate::arguments::{Arguments, Command};
use crate::console::Console;
use crate::input::read_shader;

fn main() -> ExitCode {
    // Windows leaves it to each program to expand `*.wgsl`.
    let arguments = Arguments::parse_from(wild::args_os());
    let console = &mut Console::new(&arguments.messages);
    let status = match arguments.command {
        None => translate::run(&arguments.translate, console).map(|()| 0),
        Some(Command::Check { inputs, settings }) => {
            settings.parse().map(|settings| check(&inputs, &settings, console))
        }
        Some(Command::Build(project)) => build::run(&project, console),
        Some(Command::Completions { shell }) => print(|out| {
            clap_complete::generate(shell, &mut Arguments::command(), "xlate", out);
        }),
        Some(Command::Man) => print(|out| {
            man::write(Arguments::command(), out).expect("writing to memory cannot fail");
        }),
    };
    ExitCode::from(status.unwrap_or_else(|error| console.conclude(Err(error))))
}

/// Reports on every input, and gives the worst exit status.
fn check(inputs: &[PathBuf], settings: &Settings, console: &mut Console) -> u8 {
    let check_one = |input: &PathBuf| {
        let shader = read_shader(input, settings, &FileSystem);
        let outcome = shader.and_then(|shader| {
            console.report(shader.warnings());
            shader.check_kernels().map(|warnings| console.report(&warnings))
        });
        console.conclude(outcome)
    };
    inputs.iter().map(check_one).max().unwrap_or(0)
}

fn print(write: impl FnOnce(&mut Vec<u8>)) -> Result<u8, Error> {
    let mut text = Vec::new();
    write(&mut text);
    files::write_all(&[(Path::new(files::STANDARD), &text)]).map(|()| 0)
}
