//! The output folder, which one build at a time may change.
//!
//! A file that already has its bytes is left alone. One is removed only if the ledger says that a build
//! wrote it, and it still has the bytes that were written. No link inside the folder is followed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::digest::Digest;
use super::files::{Content, File};
use super::ledger::{Ledger, Record, Stored};
use super::manifest::stays_inside;
use super::plan::Unit;
use super::report::Outcome;
use super::sources::{Input, Sources};
use super::staging::Staging;
use crate::Error;

/// The folder, in the output folder, of the build's own files.
pub const PRIVATE: &str = ".xlate";
const LEDGER: &str = "ledger.jsonl";
const LOCK: &str = "lock";
const STAGING: &str = "staging";

pub struct Folder {
    path: PathBuf,
    /// From `path`, so that the two can move together.
    manifest: PathBuf,
    staging: Staging,
    ledger: Ledger,
    /// The system releases it however the process ends.
    _lock: fs::File,
}

impl Folder {
    /// Creates the folder if need be, and waits until no other build has it.
    pub fn open(path: &Path, manifest: &Path) -> Result<Self, Error> {
        let private = path.join(PRIVATE);
        let open = || -> io::Result<Self> {
            for name in [LOCK, STAGING, LEDGER] {
                check_unlinked(path, &Path::new(PRIVATE).join(name))?;
            }
            fs::create_dir_all(&private)?;
            let mut options = fs::File::options();
            let lock = options.create(true).append(true).read(true).open(private.join(LOCK))?;
            lock.lock()?;
            let (staging, ignore) =
                (Staging::new(private.join(STAGING))?, private.join(".gitignore"));
            if !ignore.exists() {
                staging.stage(b"*\n")?.0.move_to(&ignore)?;
            }
            let ledger = Ledger::open(&private.join(LEDGER))?;
            let manifest = way_between(path, manifest)?;
            Ok(Self { path: path.to_owned(), manifest, staging, ledger, _lock: lock })
        };
        open().map_err(|error| Error::io("write", &private, &error))
    }

    pub fn staging(&self) -> &Path {
        &self.staging.path
    }

    /// The record of `unit`, if building it again would change nothing.
    pub fn current(&self, unit: &Unit, sources: &Sources) -> Option<&Record> {
        let is_intact =
            |file: &Stored| Digest::stamp(&self.path.join(&file.name)) == Some(file.stamp);
        self.ledger.latest(&unit.id).filter(|record| {
            record.key == unit.key
                && record.inputs.iter().all(|input| sources.is_unchanged(input))
                && record.files.iter().all(is_intact)
        })
    }

    /// What an earlier run of a compiler made from `recipe`, if that is still here.
    pub fn compiled(&self, unit: &Unit, recipe: Digest) -> Option<Content> {
        let mut files = self.ledger.latest(&unit.id)?.files.iter();
        read_if_intact(&self.path, files.find(|file| file.recipes.contains(&recipe))?)
    }

    /// Stores the files of `unit`, and says how many it had to write. If one cannot be staged, none moves.
    pub fn store(&self, unit: &Unit, inputs: &[Input], files: &[File]) -> Result<usize, Error> {
        // All the files of a unit are in one folder.
        check_unlinked(&self.path, parent(&unit.id))
            .map_err(|error| Error::io("write", &self.path.join(&unit.id), &error))?;
        let (mut stored, mut moves) = (Vec::new(), Vec::new());
        for File { name, content: Content { bytes, digest }, recipes } in files {
            let path = self.path.join(name);
            let stamp = match stamp_if_holds(&path, bytes) {
                Some(stamp) => stamp,
                None => {
                    let staged = self.staging.stage(bytes);
                    let (staged, stamp) = staged.map_err(|it| Error::io("write", &path, &it))?;
                    moves.push((staged, path));
                    stamp
                }
            };
            stored.push(Stored {
                name: name.clone(),
                digest: *digest,
                stamp,
                recipes: recipes.clone(),
            });
        }
        let (inputs, written) = (inputs.to_vec(), moves.len());
        let manifest = self.manifest.clone();
        let record =
            Record { unit: unit.id.clone(), manifest, key: unit.key, inputs, files: stored };
        self.ledger
            .append(record)
            .map_err(|error| Error::io("write", &ledger(&self.path), &error))?;
        for (staged, path) in moves {
            staged.move_to(&path).map_err(|error| Error::io("write", &path, &error))?;
        }
        Ok(written)
    }

    /// Removes the files that no unit has any more, and says how many. A unit that failed keeps its own,
    /// and so does one of another manifest that shares the folder.
    pub fn close(self, outcomes: &[Outcome]) -> Result<usize, Error> {
        let Self { path, manifest, staging, ledger: open, _lock } = self;
        let failed: HashMap<_, _> =
            outcomes.iter().map(|it| (it.unit, !it.errors.is_empty())).collect();
        let (records, mut seen) = (open.into_records(), HashSet::new());
        let (kept, dropped): (Vec<_>, Vec<_>) =
            records.iter().rev().partition(|record| match failed.get(&*record.unit) {
                Some(&failed) => failed || seen.insert(&record.unit),
                None => record.manifest != manifest && path.join(&record.manifest).is_file(),
            });
        if dropped.is_empty() {
            return Ok(0);
        }
        let removed = remove_leftovers(&path, &kept, &dropped)?;
        let rewrite = || {
            let lines: io::Result<Vec<_>> = kept.iter().rev().map(|record| record.line()).collect();
            staging.stage(&lines?.concat())?.0.move_to(&ledger(&path))
        };
        rewrite().map(|()| removed).map_err(|error| Error::io("write", &ledger(&path), &error))
    }
}

fn ledger(folder: &Path) -> PathBuf {
    folder.join(PRIVATE).join(LEDGER)
}

fn parent(name: &str) -> &Path {
    Path::new(name).parent().unwrap_or(Path::new(""))
}

/// Fails if any part of the `way` down from `folder` is a link, which could lead anywhere.
fn check_unlinked(folder: &Path, way: &Path) -> io::Result<()> {
    let mut paths = way.ancestors().filter(|part| *part != "").map(|part| folder.join(part));
    paths.find(|path| path.is_symlink()).map_or(Ok(()), |link| {
        Err(io::Error::other(format!(
            "`{}` is a link, which a build does not follow",
            link.display()
        )))
    })
}

/// The relative path that leads from `folder` to `file`, in a form that JSON can hold.
fn way_between(folder: &Path, file: &Path) -> io::Result<PathBuf> {
    let (folder, file) = (folder.canonicalize()?, file.canonicalize()?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    Ok(up.chain(file.iter().skip(shared).map(|it| it.to_string_lossy().into_owned())).collect())
}

fn stamp_if_holds(path: &Path, bytes: &[u8]) -> Option<Digest> {
    let metadata = fs::metadata(path).ok().filter(|found| found.len() == bytes.len() as u64)?;
    (fs::read(path).ok()? == bytes).then(|| Digest::of_metadata(&metadata))
}

fn read_if_intact(folder: &Path, file: &Stored) -> Option<Content> {
    let is_inside = stays_inside(&file.name) && check_unlinked(folder, parent(&file.name)).is_ok();
    let bytes = is_inside.then(|| fs::read(folder.join(&file.name)).ok())??;
    Some(Content::from(bytes)).filter(|content| content.digest == file.digest)
}

fn remove_leftovers(folder: &Path, kept: &[&Record], dropped: &[&Record]) -> Result<usize, Error> {
    let live = kept.iter().flat_map(|record| &record.files);
    let live: HashMap<_, _> = live.map(|file| (file.name.to_lowercase(), &file.name)).collect();
    // Where case does not count, a file whose name changed only in case is still the live one.
    let real = |name: &str| folder.join(name).canonicalize().ok();
    let is_live = |name: &String| {
        live.get(&name.to_lowercase()).is_some_and(|&it| it == name || real(it) == real(name))
    };
    let mut removed = 0;
    for file in dropped.iter().flat_map(|record| &record.files) {
        if !is_live(&file.name) && read_if_intact(folder, file).is_some() {
            let path = folder.join(&file.name);
            fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))?;
            removed += 1;
            // Only an empty folder can be removed.
            let mut parents = path.ancestors().skip(1).take_while(|&parent| parent != folder);
            _ = parents.try_for_each(fs::remove_dir);
        }
    }
    Ok(removed)
}
