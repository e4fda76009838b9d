//! One input of a fuzzer: a command line and some files, in one text.
//!
//! As in `snapshots/`, a first line of `// xlate FLAGS` gives options. In WESL, each line of `// file PATH`
//! starts another file.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use xlate::{Error, Language, Loader, Setting, Settings, Shader};

pub const FLAGS: &str = "// xlate ";
pub const FILE: &str = "\n// file ";

pub struct Input<'a> {
    pub settings: Settings,
    language: Language,
    /// The path and the text of each file. The first is the root.
    files: Vec<(&'a str, &'a str)>,
}

impl<'a> Input<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        let mut parts = text.splitn(if language == Language::Wesl { usize::MAX } else { 1 }, FILE);
        let root = ("main.wesl", parts.next().unwrap_or_default());
        let others = parts.map(|part| part.split_once('\n').unwrap_or((part, "")));
        let flags = text.lines().next().and_then(|line| line.strip_prefix(FLAGS));
        let settings = settings(flags.unwrap_or_default());
        Self { settings, language, files: [root].into_iter().chain(others).collect() }
    }

    pub fn read(&self) -> Result<Shader, Error> {
        Shader::load(self.files[0].0, &self.settings.read_options().language(self.language), self)
    }
}

impl Loader for Input<'_> {
    fn load(&self, path: &Path) -> io::Result<Arc<str>> {
        let file = self.files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|&(_, text)| text.into()).ok_or(ErrorKind::NotFound.into())
    }
}

/// The options in `flags`, less any that are unknown or have a wrong value.
fn settings(flags: &str) -> Settings {
    let mut settings = Settings::default();
    let mut words = flags.split_whitespace();
    while let Some(word) = words.next() {
        let name = word.trim_start_matches('-');
        let is_named =
            |it: &&Setting| it.name == name || it.short == name.parse().ok().or(Some('-'));
        if let Some(setting) = Setting::ALL.iter().find(is_named) {
            let value = setting.value_name.and_then(|_| words.next()).unwrap_or("true");
            _ = settings.set(setting.name, value);
        }
    }
    settings
}
