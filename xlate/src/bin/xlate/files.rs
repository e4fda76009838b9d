//! Writes outputs whole or not at all.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf, Prefix};

use tempfile::TempPath;
use xlate::Error;

use crate::console::usage;

/// Stands for standard input or standard output.
pub const STANDARD: &str = "-";

/// Checks that no output would replace an input or another output.
pub fn check_distinct<'a>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: &[PathBuf],
) -> Result<(), Error> {
    let mut taken: HashMap<_, _> =
        inputs.iter().map(|it| (folded(resolve(it)), Some(it))).collect();
    for output in outputs.filter(|&output| output == STANDARD || !is_stream(output)) {
        let place = if output == STANDARD { output.to_owned() } else { resolve(output) };
        match taken.insert(folded(place), None) {
            Some(Some(input)) => return Err(usage(input, "an output would overwrite this input")),
            Some(None) => return Err(usage(output, "two outputs cannot both be written here")),
            None => {}
        }
    }
    Ok(())
}

/// `path` in lower case, where the system ignores case. Resolving it gives its case only if the file exists.
fn folded(path: PathBuf) -> PathBuf {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path }
}

/// Writes every output beside its place, and only then moves them in, so that a failure changes none.
/// A file that already has its bytes keeps its timestamp.
pub fn write_all(outputs: &[(&Path, &[u8])]) -> Result<(), Error> {
    let (streams, files): (Vec<&(&Path, &[u8])>, Vec<_>) =
        outputs.iter().partition(|(path, _)| is_stream(path));
    let mut staged = Vec::new();
    for &(path, bytes) in files.into_iter().filter(|(path, bytes)| !holds(path, bytes)) {
        let place = resolve(path);
        let temporary = stage(&place, bytes).map_err(|error| Error::io("write", path, &error))?;
        staged.push((temporary, place, path));
    }
    for &(path, bytes) in streams {
        write_stream(path, bytes).map_err(|error| Error::io("write", path, &error))?;
    }
    staged.into_iter().try_for_each(|(mut temporary, place, path)| {
        // Unlike `persist`, this replaces a file that a reader on Windows has open for sharing.
        fs::rename(&temporary, place).map_err(|error| Error::io("write", path, &error))?;
        temporary.disable_cleanup(true);
        Ok(())
    })
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let fits = fs::metadata(path).is_ok_and(|found| found.len() == bytes.len() as u64);
    fits && fs::read(path).is_ok_and(|found| found == bytes)
}

/// Whether `path` is something to write into rather than replace, such as a pipe or a device.
fn is_stream(path: &Path) -> bool {
    path == STANDARD
        || cfg!(windows) && is_windows_device(path)
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Whether `path` is such as `NUL` or `\\.\pipe\name`, of which Windows gives no metadata.
fn is_windows_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    })
}

fn write_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path != STANDARD {
        return File::options().write(true).open(path)?.write_all(bytes);
    }
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// The file that `path` leads to, so that a symbolic link is followed rather than replaced.
pub fn resolve(path: &Path) -> PathBuf {
    let in_real_folder =
        || Some(path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

fn stage(place: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = place.parent().unwrap_or(place);
    // Unlike a private temporary file, this one gets the permissions of any new file.
    let mut file = tempfile::Builder::new()
        .prefix(".xlate-")
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(existing) = fs::metadata(place) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file.into_temp_path())
}
