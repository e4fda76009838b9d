//! Names the files of a unit. Of those with the same bytes one is kept, and an index says which each
//! variant has.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use super::digest::Digest;
use super::plan::Unit;
use super::variants::Variants;

/// A file for the output folder.
pub struct File {
    pub name: String,
    pub content: Content,
    /// The runs of a compiler that give it.
    pub recipes: Vec<Digest>,
}

#[derive(Clone)]
pub struct Content {
    pub bytes: Arc<Vec<u8>>,
    pub digest: Digest,
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self { digest: Digest::of_bytes(&bytes), bytes: Arc::new(bytes) }
    }
}

/// A file of one variant, before it has a name.
pub struct Part {
    /// What its name ends with.
    pub ending: String,
    pub content: Content,
    pub role: Role,
}

/// What a file is. Code and its reflection have an `entry` if each has a file of its own.
pub enum Role {
    Code { entry: Option<String> },
    Reflection { entry: Option<String> },
    Compiled { entries: Vec<String>, recipe: Digest },
}

/// Which files each variant has. Their names are from the index's own folder.
#[derive(Serialize)]
struct Index {
    version: u32,
    variants: Vec<Row>,
}

#[derive(Default, Serialize)]
struct Row {
    values: serde_json::Map<String, serde_json::Value>,
    #[serde(flatten)]
    whole: Names,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    entry_points: BTreeMap<String, Names>,
    /// By entry point.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    compiled: BTreeMap<String, String>,
}

#[derive(Default, Serialize)]
struct Names {
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<String>,
}

/// The files for the parts of each variant. One is named after the first variant that has it, unless no
/// variant has another with its ending.
pub fn name_files(unit: &Unit, variants: &Variants, made: &[Vec<Part>]) -> Vec<File> {
    let mut kinds = HashMap::<_, HashSet<_>>::new();
    for Part { ending, content, .. } in made.iter().flatten() {
        kinds.entry(ending).or_default().insert(content.digest);
    }
    let (mut files, mut places, mut rows) = (Vec::new(), HashMap::new(), Vec::new());
    for (number, parts) in made.iter().enumerate() {
        let mut row = Row { values: variants.values(number), ..Row::default() };
        for Part { ending, content, role } in parts {
            let place = *places.entry((ending, content.digest)).or_insert_with(|| {
                let suffix = (kinds[ending].len() > 1).then(|| variants.suffix(number));
                let name = format!("{}{}{ending}", unit.stem, suffix.unwrap_or_default());
                files.push(File { name, content: content.clone(), recipes: Vec::new() });
                files.len() - 1
            });
            row.add(role, &mut files[place]);
        }
        rows.push(row);
    }
    if variants.has_axes() {
        let json = serde_json::to_string_pretty(&Index { version: 1, variants: rows });
        let content = (json.expect("its keys are strings") + "\n").into_bytes().into();
        files.push(File {
            name: format!("{}.variants.json", unit.id),
            content,
            recipes: Vec::new(),
        });
    }
    files
}

impl Row {
    fn names(&mut self, entry: &Option<String>) -> &mut Names {
        match entry {
            Some(entry) => self.entry_points.entry(entry.clone()).or_default(),
            None => &mut self.whole,
        }
    }

    fn add(&mut self, role: &Role, file: &mut File) {
        let name = file.name.rsplit('/').next().unwrap_or_default().to_owned();
        match role {
            Role::Code { entry } => self.names(entry).code = Some(name),
            Role::Reflection { entry } => self.names(entry).reflection = Some(name),
            Role::Compiled { entries, recipe } => {
                self.compiled.extend(entries.iter().map(|entry| (entry.clone(), name.clone())));
                if !file.recipes.contains(recipe) {
                    file.recipes.push(*recipe);
                }
            }
        }
    }
}
