//! `xlate INPUT`: one shader to one target or several.

use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use xlate::{Code, Diagnostic, Error, Options, Shader, Target};

use crate::arguments::Translate;
use crate::console::{Console, usage};
use crate::depfile;
use crate::files::{self, STANDARD};
use crate::input::{Recorder, read_shader};

/// The bytes for each place.
type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn run(arguments: &Translate, console: &mut Console) -> Result<(), Error> {
    let input = arguments.input.as_deref().expect("clap requires one when there is no subcommand");
    let (settings, wanted) = (arguments.settings.parse()?, destinations(arguments, input)?);
    let described = wanted.iter().filter(|(target, _)| target.has_slots()).count();
    let given = arguments.reflect.len();
    if given != 0 && given != described {
        let message =
            format!("{described} of the targets have a reflection, and `--reflect` names {given}");
        return Err(usage(input, message));
    }

    let loader = Recorder::default();
    let shader = read_shader(input, &settings, &loader)?;
    console.report(shader.warnings());
    let (mut files, mut reflect_paths) = (Files::new(), arguments.reflect.iter());
    for (target, path) in &wanted {
        let reflect = target.has_slots().then(|| reflect_paths.next()).flatten();
        let options = settings.options(&shader, *target, &loader)?;
        files.extend(translate(&shader, options, path, reflect)?);
    }
    if let Some(warning) = shader.warn_if_empty().filter(|_| described > 0) {
        console.report(&warning);
    }

    let read = loader.files();
    if let Some(path) = &arguments.depfile {
        let outputs: Vec<_> =
            files.iter().map(|file| file.0.as_path()).filter(|&it| it != STANDARD).collect();
        let folders = loader.folders(&[&outputs[..], &[path]].concat());
        let rule = depfile::rule(&outputs, &[&read[..], &folders].concat())?;
        files.push((path.clone(), rule.into_bytes()));
    }
    let files: Vec<_> =
        files.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())).collect();
    files::check_distinct(files.iter().map(|file| file.0), &read)?;
    files::write_all(&files)
}

/// The files of one target: its code for `path`, and its reflection if that has a place.
fn translate(
    shader: &Shader,
    options: Options,
    path: &Path,
    reflect: Option<&PathBuf>,
) -> Result<Files, Error> {
    let (parts, mut files) = (options.by_file(shader), Files::new());
    if parts.len() > 1 && path == STANDARD {
        let message = "this layout has a file for each entry point: give `-o`, or one `--entry`";
        return Err(usage(shader.name().as_ref(), message));
    }
    for (entry, options) in &parts {
        let (output, entry) =
            (shader.translate(options)?, entry.as_ref().filter(|_| parts.len() > 1));
        let json = reflect.and_then(|path| Some((path, output.reflection()?.to_json())));
        files.push((for_entry(path, entry), output.into_bytes()));
        files.extend(json.map(|(path, json)| (for_entry(path, entry), json.into_bytes())));
    }
    Ok(files)
}

/// `path`, with the name of `entry` before its extension.
fn for_entry(path: &Path, entry: Option<&String>) -> PathBuf {
    match (entry, path.extension()) {
        (Some(entry), extension) if path != STANDARD => {
            path.with_extension(entry).with_added_extension(extension.unwrap_or_default())
        }
        _ => path.to_owned(),
    }
}

/// Each target, with where it goes.
fn destinations(arguments: &Translate, input: &Path) -> Result<Vec<(Target, PathBuf)>, Error> {
    let (targets, outputs) = (arguments.targets.as_slice(), arguments.outputs.as_slice());
    let help = |error: Diagnostic| {
        error.valid_names("values of `--target`", Target::ALL.iter().map(|target| target.name()))
    };
    let by_extension = |path: &PathBuf| match Target::of(path) {
        Ok(target) => Ok((target, path.clone())),
        Err(error) => Err(Error::usage(path.display(), help(error))),
    };
    let wanted: Vec<_> = match (targets, outputs) {
        ([], []) => {
            let error = Diagnostic::error(Code::Usage, "no target to translate it to");
            return Err(Error::usage(input.display(), help(error)));
        }
        ([], _) => outputs.iter().map(by_extension).collect::<Result<_, _>>()?,
        ([target], []) => vec![(*target, STANDARD.into())],
        (_, [folder]) if is_folder(folder) && input != STANDARD => {
            let named = folder.join(input.file_name().unwrap_or_default());
            targets.iter().map(|&it| (it, named.with_extension(it.extension()))).collect()
        }
        _ if targets.len() == outputs.len() => {
            targets.iter().copied().zip(outputs.iter().cloned()).collect()
        }
        _ => return Err(usage(input, "give one `-o` for each target, or one that is a folder")),
    };
    let is_binary = |(target, path): &(Target, PathBuf)| target.is_binary() && path == STANDARD;
    if wanted.iter().any(is_binary) && io::stdout().is_terminal() {
        let message = "SPIR-V is binary: name a file with `-o`, or redirect standard output";
        return Err(usage(input, message));
    }
    Ok(wanted)
}

fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator) || path.is_dir()
}
