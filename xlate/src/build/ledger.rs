//! What builds have written to an output folder, and from what: one line of JSON for each unit.
//!
//! A record is appended before its files are moved in. So wherever a build is stopped, each file that it
//! wrote is on record, and a record whose files did not arrive fails their stamps. A line that cannot
//! be read is ignored, which costs only a rebuild.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::sources::Input;
use super::sync::lock;

/// One build of one unit.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub unit: String,
    /// The manifest that asked for it, from the output folder.
    pub manifest: PathBuf,
    pub key: Digest,
    pub inputs: Vec<Input>,
    pub files: Vec<Stored>,
}

/// A file in the output folder.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub name: String,
    pub digest: Digest,
    pub stamp: Digest,
    /// The runs of a compiler that give it.
    pub recipes: Vec<Digest>,
}

pub struct Ledger {
    /// Those of earlier builds, oldest first.
    records: Vec<Record>,
    latest: HashMap<String, usize>,
    /// The file, and what this build has added to it.
    added: Mutex<(File, Vec<Record>)>,
}

impl Ledger {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let records = text.lines().filter_map(|line| serde_json::from_str(line).ok());
        let records: Vec<Record> = records.collect();
        let latest = records.iter().enumerate().map(|(at, it)| (it.unit.clone(), at)).collect();
        Ok(Self { records, latest, added: Mutex::new((file, Vec::new())) })
    }

    /// The last record of `unit` from an earlier build.
    pub fn latest(&self, unit: &str) -> Option<&Record> {
        self.latest.get(unit).map(|&at| &self.records[at])
    }

    pub fn append(&self, record: Record) -> io::Result<()> {
        let (line, mut added) = (record.line()?, lock(&self.added));
        added.0.write_all(&line)?;
        added.1.push(record);
        Ok(())
    }

    /// Closes the file, and gives every record, oldest first.
    pub fn into_records(mut self) -> Vec<Record> {
        self.records.append(&mut lock(&self.added).1);
        self.records
    }
}

impl Record {
    /// The line break comes first, to end any line that a full disk cut short.
    pub fn line(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::with_capacity(512);
        line.push(b'\n');
        serde_json::to_writer(&mut line, self)?;
        Ok(line)
    }
}
