//! Reads a manifest's tables, and goes on after a fault so that one run reports them all.
//!
//! A key that a table does not have for itself is the name of a [`Setting`].

use std::collections::BTreeMap;
use std::path::{Component, Path};

use globset::GlobBuilder;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use xlate_ir::{Diagnostic, Span};

use super::item::{Entry, Item, Parsed, fault, span};
use super::{Manifest, Pattern, Platform, Rule, stays_inside};
use crate::build::compiler::Compiler;
use crate::build::variants::{Axis, Choice};
use crate::{Setting, Settings, Target};

/// Fills `manifest` from `text`, and gives the faults.
pub fn read(text: &str, manifest: &mut Manifest) -> Vec<Diagnostic> {
    let document = match DeTable::parse(text) {
        Ok(table) => Spanned::new(table.span(), DeValue::Table(table.into_inner())),
        Err(error) => return vec![syntax_fault(text, &error)],
    };
    let mut reader = Reader { faults: Vec::new(), targets: BTreeMap::new() };
    reader.document(Item(&document), manifest);
    reader.faults
}

/// The parser does not say when the cause is a space that only looks like one.
fn syntax_fault(text: &str, error: &toml::de::Error) -> Diagnostic {
    let fault = fault(error.message(), error.span().map_or(Span::NONE, span));
    let at = text.floor_char_boundary(error.span().map_or(0, |place| place.start));
    let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
    match line.unwrap_or_default().chars().find(|it| it.is_whitespace() && !it.is_ascii()) {
        Some(space) => fault
            .help(format!("this line has U+{:04X}, which is no space to TOML", u32::from(space))),
        None => fault,
    }
}

struct Reader<'a> {
    faults: Vec<Diagnostic>,
    /// The index of each target, by its name.
    targets: BTreeMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn keep<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|fault| self.faults.push(fault)).ok()
    }

    /// Gives each entry of `table` to `read`.
    fn table(&mut self, table: Item<'a>, mut read: impl FnMut(&mut Self, Entry<'a>) -> Parsed<()>) {
        for entry in self.keep(table.entries()).unwrap_or_default() {
            let outcome = read(self, entry);
            self.keep(outcome);
        }
    }

    fn document(&mut self, document: Item<'a>, manifest: &mut Manifest) {
        let mut rules = Vec::new();
        self.table(document, |reader, entry @ Entry { key, item, .. }| {
            match key {
                "input" => manifest.input = without_dots(item.string()?),
                "output" => manifest.output = manifest.root.join(item.string()?),
                "shaders" => rules = item.list(),
                "targets" => reader.table(item, |reader, entry| {
                    reader.targets.insert(entry.key, reader.targets.len());
                    manifest.targets.push(reader.platform(entry, &manifest.root)?);
                    Ok(())
                }),
                _ => {
                    set(&mut manifest.settings, entry, &["input", "output", "shaders", "targets"])?
                }
            }
            Ok(())
        });
        manifest.rules = rules.into_iter().map(|rule| self.rule(rule)).collect();
        if self.faults.is_empty() && (manifest.targets.is_empty() || manifest.rules.is_empty()) {
            let message = "a manifest needs a `[targets.NAME]` table and a `[[shaders]]` table";
            self.faults.push(fault(message, Span::NONE));
        }
    }

    fn platform(&mut self, table: Entry<'a>, root: &Path) -> Parsed<Platform> {
        const KEYS: &[&str] =
            &["target", "folder", "reflect", "per-entry", "compiler", "compiled-extension"];
        let (mut target, mut folder) = ((table.key, table.key_span), (table.key, table.key_span));
        let (mut reflects, mut splits, mut command, mut extension) = (false, false, None, None);
        let mut needs_code = None;
        let mut settings = Settings::default();
        self.table(table.item, |_, entry @ Entry { key, item, .. }| {
            match key {
                "target" => target = (item.string()?, item.span()),
                "folder" => folder = (item.string()?, item.span()),
                "reflect" => reflects = item.boolean()?,
                "per-entry" => splits = item.boolean()?,
                "compiler" => command = Some(item),
                "compiled-extension" => extension = Some(item),
                _ => set(&mut settings, entry, KEYS)?,
            }
            if reflects || splits || command.is_some() {
                needs_code.get_or_insert(entry);
            }
            Ok(())
        });
        let help = "name the table after its target, or give it a `target` key";
        let target = Target::named(target.0).map_err(|error| error.at(target.1).help(help))?;
        if let Some(Entry { key, key_span, .. }) = needs_code.filter(|_| !target.has_slots()) {
            let message = format!("`{key}` is for SPIR-V, HLSL and MSL, and not for `{target}`");
            return Err(fault(message, key_span));
        }
        if let (None, Some(extension)) = (command, extension) {
            return Err(fault("this extension needs a `compiler`", extension.span()));
        }
        let compiler = command.map(|command| compiler(command, extension, target, root));
        let prefix = if folder.0 == "." { String::new() } else { output_name(folder)? + "/" };
        let (name, compiler) = (table.key.to_owned(), compiler.transpose()?);
        Ok(Platform { name, target, prefix, reflects, splits, compiler, settings })
    }

    fn rule(&mut self, table: Item<'a>) -> Rule {
        const KEYS: &[&str] = &["files", "exclude", "name", "targets", "for", "variants"];
        let (mut rule, faults) =
            (Rule { span: table.span(), ..Rule::default() }, self.faults.len());
        self.table(table, |reader, entry @ Entry { key, item, .. }| {
            match key {
                "files" => rule.files = each(item, pattern)?,
                "exclude" => rule.exclude = each(item, pattern)?,
                "name" => rule.name = Some(output_name((item.string()?, item.span()))?),
                "targets" => {
                    let targets = each(item, |it| reader.target(it.string()?, it.span()))?;
                    rule.targets = Some(targets.into_iter().collect());
                }
                "for" => reader.table(item, |reader, Entry { key, key_span, item }| {
                    let mut settings = Settings::default();
                    reader.table(item, |_, entry| set(&mut settings, entry, &[]));
                    rule.target_settings.insert(reader.target(key, key_span)?, settings);
                    Ok(())
                }),
                "variants" => reader.table(item, |_, entry| axes(entry, &mut rule.axes)),
                _ => set(&mut rule.settings, entry, KEYS)?,
            }
            Ok(())
        });
        if rule.files.is_empty() && self.faults.len() == faults {
            self.faults.push(fault("this table needs `files`", rule.span));
        }
        rule
    }

    fn target(&self, name: &str, place: Span) -> Parsed<usize> {
        self.targets.get(name).copied().ok_or_else(|| {
            fault(format!("the manifest has no target `{name}`"), place)
                .valid_names("targets", self.targets.keys().copied())
        })
    }
}

fn each<'a, T>(list: Item<'a>, read: impl FnMut(Item<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
    list.list().into_iter().map(read).collect()
}

/// The setting that `entry` names, in a table that has `own` keys besides.
fn setting(Entry { key, key_span, .. }: Entry, own: &[&str]) -> Parsed<&'static Setting> {
    Setting::find(key).map_err(|_| {
        let keys = own.iter().copied().chain(Setting::ALL.iter().map(|setting| setting.name));
        fault(format!("unknown key `{key}`"), key_span)
            .suggest(key, keys.clone())
            .valid_names("keys here", keys)
    })
}

/// The values under a setting's key. A table of them stands for `NAME=VALUE`.
fn keyed<'a>(setting: &Setting, item: Item<'a>) -> Parsed<Vec<(Option<&'a str>, Item<'a>)>> {
    if !(setting.repeats && item.is_table()) {
        return Ok(vec![(None, item)]);
    }
    Ok(item.entries()?.into_iter().map(|entry| (Some(entry.key), entry.item)).collect())
}

fn set(settings: &mut Settings, entry: Entry, own: &[&str]) -> Parsed<()> {
    let setting = setting(entry, own)?;
    for (key, item) in keyed(setting, entry.item)? {
        let values = if setting.repeats && key.is_none() { item.list() } else { vec![item] };
        for value in values {
            settings.extend(&choice(setting, key, value)?.settings);
        }
    }
    Ok(())
}

fn axes(entry: Entry, axes: &mut Vec<Axis>) -> Parsed<()> {
    let setting = setting(entry, &[])?;
    for (key, item) in keyed(setting, entry.item)? {
        let choices = each(item, |value| choice(setting, key, value))?;
        if choices.is_empty() {
            return Err(fault("variants need at least one value here", item.span()));
        }
        axes.push(Axis { setting: setting.name, key: key.map(str::to_owned), choices });
    }
    Ok(())
}

fn choice(setting: &Setting, key: Option<&str>, item: Item) -> Parsed<Choice> {
    let ((text, value), mut settings) = (item.scalar()?, Settings::default());
    let text = key.map_or(text.clone(), |key| format!("{key}={text}"));
    settings.set(setting.name, &text).map_err(|error| error.at(item.span()))?;
    Ok(Choice { value, settings })
}

fn compiler(
    command: Item,
    extension: Option<Item>,
    target: Target,
    root: &Path,
) -> Parsed<Compiler> {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
    let extension = extension.map(|item| match item.string()? {
        name if name.eq_ignore_ascii_case(target.extension()) => {
            let help = format!("use one such as `opt.{name}`");
            Err(fault("the compiler's input has this extension", item.span()).help(help))
        }
        name if name.split('.').all(is_word) => Ok(name),
        _ => Err(fault("an extension is letters and digits, without the first dot", item.span())),
    });
    let words = each(command, Item::string)?;
    Compiler::new(&words, extension.transpose()?, target, root)
        .map_err(|message| fault(message, command.span()))
}

fn pattern(item: Item) -> Parsed<Pattern> {
    let (text, span) = (item.string()?.trim_start_matches("./"), item.span());
    let text = text.strip_suffix('/').unwrap_or(text).to_owned();
    if !stays_inside(&text) {
        let help = "start from the `input` folder, with `/` between the parts and no `..`";
        return Err(fault("this is not a path below the input folder", span).help(help));
    }
    let glob = text.contains(Pattern::SPECIAL).then(|| {
        let glob = GlobBuilder::new(&text).literal_separator(true).build();
        glob.map_err(|error| fault(error.kind().to_string(), span))
    });
    Ok(Pattern { matcher: glob.transpose()?.map(|glob| glob.compile_matcher()), text, span })
}

fn output_name((name, place): (&str, Span)) -> Parsed<String> {
    stays_inside(name).then(|| name.to_owned()).ok_or_else(|| {
        let help = "use a relative path, with `/` between the parts and no `..`";
        fault(format!("`{name}` is not a name below the output folder"), place).help(help)
    })
}

fn without_dots(path: &str) -> std::path::PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}
