//! Options by name, as the command line, a manifest and the C API give them.
//!
//! `table` has one row for each option, and all three read it: none of them names an option itself.

mod table;

use std::fmt;
use std::path::Path;

use xlate_ir::Diagnostic;

use crate::{Code, Error, Loader, Options, Output, ReadOptions, Shader, Target};

/// An option that has a name.
#[non_exhaustive]
pub struct Setting {
    /// Its key in a manifest and in the C API, and after `--` its flag.
    pub name: &'static str,
    /// The letter of its short flag.
    pub short: Option<char>,
    /// What its value is called in the help. A switch has none, and is set to `true` or `false`.
    pub value_name: Option<&'static str>,
    /// Whether its values add up. Otherwise a later one replaces an earlier one.
    pub repeats: bool,
    /// The section of the help that lists it.
    pub heading: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    effect: Effect,
}

/// What a setting does with its value.
#[derive(Clone, Copy)]
enum Effect {
    /// Changes how the source is read.
    Read(fn(ReadOptions, &str) -> Result<ReadOptions, Diagnostic>),
    /// Changes how a shader is translated.
    Write(fn(Options, &str) -> Result<Options, Diagnostic>),
    /// The same, for a value that means nothing without the shader or another file. These apply last.
    WriteLate(fn(Options, &str, &Context) -> Result<Options, Error>),
}

/// The translation that options are being made for.
struct Context<'a> {
    settings: &'a Settings,
    shader: &'a Shader,
    loader: &'a dyn Loader,
}

impl Setting {
    /// Every setting of this build.
    pub const ALL: &[Self] = table::ALL;

    /// The setting called `name`.
    pub fn find(name: &str) -> Result<&'static Self, Diagnostic> {
        let names = Self::ALL.iter().map(|setting| setting.name);
        Self::ALL.iter().find(|setting| setting.name == name).ok_or_else(|| {
            Diagnostic::error(Code::Usage, format!("there is no option `{name}`"))
                .suggest(name, names.clone())
                .valid_names("options", names)
        })
    }

    /// Whether it changes how a source is read, rather than how a shader is translated.
    pub fn is_for_reading(&self) -> bool {
        matches!(self.effect, Effect::Read(_))
    }
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Setting {}

impl std::hash::Hash for Setting {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Values of named options, for a tool that takes them from its own users.
///
/// ```
/// let mut settings = xlate::Settings::default();
/// settings.set("shader-model", "6.6")?;
/// assert!(settings.set("shader-model", "5.0").is_err());
///
/// let shader = xlate::Shader::from_wgsl("@compute @workgroup_size(1) fn main() {}")?;
/// let output = settings.translate(&shader, xlate::Target::Hlsl, &xlate::FileSystem)?;
/// assert_eq!(output.reflection().unwrap().requirements.version, "6.6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The few that do not repeat come first.
    values: Vec<(&'static Setting, String)>,
}

const CHECKED: &str = "a value is checked when it is set";

impl Settings {
    /// Gives the option called `name` a value, if it is one that the option takes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let setting = Setting::find(name)?;
        match setting.effect {
            Effect::Read(apply) => drop(apply(ReadOptions::default(), value)?),
            Effect::Write(apply) => drop(apply(Options::new(Target::Ir), value)?),
            Effect::WriteLate(_) => {}
        }
        self.push(setting, value);
        Ok(())
    }

    /// Sets everything that `later` sets.
    pub fn extend(&mut self, later: &Self) {
        later.values.iter().for_each(|(setting, value)| self.push(setting, value));
    }

    fn push(&mut self, setting: &'static Setting, value: &str) {
        let row = (setting, value.to_owned());
        if setting.repeats {
            return self.values.push(row);
        }
        let singles = self.values.partition_point(|(earlier, _)| !earlier.repeats);
        match self.values[..singles].iter_mut().find(|(earlier, _)| *earlier == setting) {
            Some(earlier) => *earlier = row,
            None => self.values.insert(singles, row),
        }
    }

    /// Just the values that [`Settings::read`] uses. Where these are equal, one [`Shader`] serves.
    pub fn for_reading(&self) -> Self {
        let values = self.values.iter().filter(|(setting, _)| setting.is_for_reading());
        Self { values: values.cloned().collect() }
    }

    /// Reads the shader at `path`.
    pub fn read(&self, path: &Path, loader: &dyn Loader) -> Result<Shader, Error> {
        Shader::load(path, &self.read_options(), loader)
    }

    /// The options that [`Settings::read`] loads with.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        for (setting, value) in &self.values {
            if let Effect::Read(apply) = setting.effect {
                options = apply(options, value).expect(CHECKED);
            }
        }
        options
    }

    /// Writes `shader` for `target`. `loader` gives any file that a value names.
    pub fn translate(
        &self,
        shader: &Shader,
        target: Target,
        loader: &dyn Loader,
    ) -> Result<Output, Error> {
        shader.translate(&self.options(shader, target, loader)?)
    }

    /// The options that [`Settings::translate`] writes with.
    pub fn options(
        &self,
        shader: &Shader,
        target: Target,
        loader: &dyn Loader,
    ) -> Result<Options, Error> {
        let mut options = Options::new(target);
        for (setting, value) in &self.values {
            if let Effect::Write(apply) = setting.effect {
                options = apply(options, value).expect(CHECKED);
            }
        }
        for (setting, value) in &self.values {
            if let Effect::WriteLate(apply) = setting.effect {
                options = apply(options, value, &Context { settings: self, shader, loader })?;
            }
        }
        Ok(options)
    }

    /// Whether they ask for the layout that a build shares among a shader's variants.
    #[cfg(feature = "build")]
    pub(crate) fn has_auto_layout(&self) -> bool {
        self.values
            .iter()
            .any(|(setting, value)| setting.name == "layout" && value.eq_ignore_ascii_case("auto"))
    }
}
