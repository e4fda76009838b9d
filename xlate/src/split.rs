//! Shaders that become a file for each entry point.

use std::collections::HashSet;

use xlate_ir::{Diagnostic, Module};

use crate::{Options, Shader};

/// The most files that one shader is split into. Each is translated from all of its declarations.
pub(crate) const MOST_FILES: usize = 4096;

impl Options {
    /// The options for each file that `shader` becomes. That is one file without a name, unless the layout
    /// needs one for each entry point.
    pub fn by_file(self, shader: &Shader) -> Vec<(Option<String>, Self)> {
        let is_split = self.lower.is_for_sdl3() && self.target.has_slots();
        if is_split { self.by_entry(shader) } else { vec![(None, self)] }
    }

    /// The options for each chosen entry point of `shader` alone.
    pub(crate) fn by_entry(mut self, shader: &Shader) -> Vec<(Option<String>, Self)> {
        let chosen = std::mem::take(&mut self.lower.entries);
        let mut missing: HashSet<_> = chosen.iter().map(String::as_str).collect();
        let names = shader.entry_points().filter(|name| chosen.is_empty() || missing.remove(name));
        let names: Vec<_> = names.collect();
        // A name that the shader lacks is left for the translation to report.
        if names.is_empty() || !missing.is_empty() {
            self.lower.entries = chosen;
            return vec![(None, self)];
        }
        self.files = names.len();
        let alone = |name: &str| (Some(name.to_owned()), self.clone().entry(name));
        names.into_iter().map(alone).collect()
    }
}

/// The error for the file of the entry point in `options`, which is one of too many.
#[cold]
pub(crate) fn too_many_files(module: &Module, options: &Options) -> Diagnostic {
    let is_chosen = |name| options.lower.entries.iter().any(|chosen| chosen == name);
    let entry = module.entry_points.iter().find(|entry| is_chosen(module.entry_name(entry)));
    let message =
        format!("a shader with a file for each entry point may have {MOST_FILES} of them at most");
    Diagnostic::error(xlate_validator::Code::LimitExceeded, message)
        .at(entry.map(|entry| module.functions[entry.function].span).unwrap_or_default())
        .help("divide the entry points among several shaders, or choose some with `--entry`")
}
