//! The corpus of PTX, and the peer that parses it.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use liblzma::read::XzDecoder;

/// The source of each case in the part of the corpus that is called `name`.
pub fn sources(folder: &Path, name: &str) -> Result<Vec<String>> {
    let path = folder.join(format!("{name}.jsonl.xz"));
    let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let source = |line: io::Result<String>| {
        let mut case: serde_json::Value = serde_json::from_str(&line?)?;
        Ok(serde_json::from_value(case["source"].take())?)
    };
    BufReader::new(XzDecoder::new(file)).lines().map(source).collect()
}

/// Parses `source` with the `singe-ptx` crate, and says whether that accepts it.
pub fn singe_parses(source: &str) -> bool {
    black_box(singe_ptx::parser::parse_module(source)).is_ok()
}
