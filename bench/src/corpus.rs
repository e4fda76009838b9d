//! The shaders to time.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// One shader, in memory.
#[derive(Clone)]
pub struct Input {
    /// Its path below the folder, with `/` between the parts.
    pub name: String,
    pub source: String,
    pub overrides: BTreeMap<String, f64>,
}

/// The corpus of real shaders beside the checkout.
pub fn default_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/real")
}

/// Every `.wgsl` file below `folder`, with its values from the folder's `overrides.json`.
pub fn load(folder: &Path) -> Result<Vec<Input>> {
    let values = folder.join("overrides.json");
    let mut overrides: BTreeMap<String, BTreeMap<String, f64>> =
        if values.exists() { serde_json::from_slice(&fs::read(values)?)? } else { BTreeMap::new() };
    let mut inputs = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "wgsl") {
            let below = if path == folder { &path } else { path.strip_prefix(folder)? };
            let name = below.to_string_lossy().replace('\\', "/");
            let source =
                fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
            inputs.push(Input {
                overrides: overrides.remove(&name).unwrap_or_default(),
                name,
                source,
            });
        }
    }
    ensure!(!inputs.is_empty(), "no .wgsl file below {}", folder.display());
    Ok(inputs)
}
