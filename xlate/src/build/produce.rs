//! Makes the files of one shader in memory.
//!
//! The source is read once for all the targets and variants that read it alike.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::Run;
use super::compiler::Compiler;
use super::digest::Digest;
use super::files::{Content, File, Part, Role, name_files};
use super::plan::{Job, Unit};
use super::report::Outcome;
use super::sources::Recorder;
use super::sync::Memo;
use crate::{Diagnostics, Error, Layout, Options, Reflection, Settings, Shader};

/// One variant on one target.
struct Task {
    /// The index of its unit.
    unit: usize,
    variant: usize,
    settings: Settings,
}

#[derive(Default)]
struct Translation {
    parts: Vec<Part>,
    warnings: Vec<Diagnostics>,
}

/// The results of a unit's compiler, by recipe.
type Runs = Memo<Digest, Result<(Content, Option<Diagnostics>), Error>>;

pub struct Producer<'a> {
    pub run: &'a Run<'a>,
    pub job: &'a Job<'a>,
    pub loader: &'a Recorder<'a>,
}

impl Producer<'_> {
    /// The outcome and the files of each of `units`.
    pub fn produce<'u>(&self, units: &[&'u Unit]) -> Vec<(Outcome<'u>, Vec<File>)> {
        let mut readings = HashMap::<Settings, Vec<Task>>::new();
        for (unit, Unit { settings, .. }) in units.iter().enumerate() {
            for variant in 0..self.job.variants.len() {
                let settings = self.job.variants.settings(variant, settings);
                let tasks = readings.entry(settings.for_reading()).or_default();
                tasks.push(Task { unit, variant, settings });
            }
        }
        let layouts = self.shared_layouts(&readings, units.len());
        let runs: Vec<_> = units.iter().map(|_| Runs::new()).collect();
        let results = readings.par_iter().flat_map(|(reading, tasks)| {
            let shader = self.read(reading);
            tasks.par_iter().map(move |task| (task, shader.clone()))
        });
        let results = results.map(|(Task { unit, variant, settings }, shader)| {
            let shader = shader.map_err(|error| self.placed(error));
            let result = shader.and_then(|shader| {
                let options = settings.options(&shader, units[*unit].platform.target, self.loader);
                let mut options = options.map_err(|error| self.placed(error))?;
                if settings.has_auto_layout() {
                    options = options.layout(layouts[*unit].clone());
                }
                self.translate(&shader, units[*unit], options, &runs[*unit])
            });
            (self.run.advance)(1);
            ((*unit, *variant), result)
        });
        let mut results = results.collect::<BTreeMap<_, _>>().into_values();
        let variants = self.job.variants.len();
        units.iter().map(|unit| self.assemble(unit, results.by_ref().take(variants))).collect()
    }

    fn read(&self, reading: &Settings) -> Result<Shader, Error> {
        let options = reading.read_options();
        #[cfg(feature = "wgsl")]
        let options = options.cache(&self.run.modules);
        Shader::load(&self.job.path, &options, self.loader)
    }

    /// For each unit, the dense layout over all its variants that ask for one.
    ///
    /// Their sources are read for this alone, as there may be too many to keep. A fault in one is reported
    /// when it is read again.
    fn shared_layouts(&self, readings: &HashMap<Settings, Vec<Task>>, units: usize) -> Vec<Layout> {
        let asks = |task: &Task| task.settings.has_auto_layout();
        let wanted =
            readings.iter().filter(|(_, tasks)| readings.len() > 1 && tasks.iter().any(asks));
        let counted = wanted.collect::<Vec<_>>().into_par_iter();
        let counted =
            counted.filter_map(|(reading, tasks)| Some((tasks, self.read(reading).ok()?.census())));
        let counted: Vec<_> = counted.collect();
        let of_unit = |unit| {
            let own = counted
                .iter()
                .filter(|(tasks, _)| tasks.iter().any(|it| it.unit == unit && asks(it)));
            Layout::dense(own.map(|(_, census)| census.clone()).collect())
        };
        (0..units).map(of_unit).collect()
    }

    /// Sources are named from the manifest's folder, and a user reads messages from the working one.
    fn placed(&self, error: Error) -> Error {
        error.below(&self.run.manifest.root)
    }

    fn translate(
        &self,
        shader: &Shader,
        unit: &Unit,
        options: Options,
        runs: &Runs,
    ) -> Result<Translation, Error> {
        let (platform, mut translation) = (unit.platform, Translation::default());
        let files =
            if platform.splits { options.by_entry(shader) } else { options.by_file(shader) };
        for (entry, options) in files {
            let output = shader.translate(&options).map_err(|error| self.placed(error))?;
            let is_described = platform.reflects || platform.compiler.is_some();
            let reflection = is_described.then(|| output.reflection()).flatten();
            let code = Content::from(output.into_bytes());
            let infix = entry.as_ref().map_or(String::new(), |entry| format!(".{entry}"));
            let ending = format!("{infix}.{}", platform.target.extension());

            if let Some((compiler, reflection)) =
                platform.compiler.as_ref().zip(reflection.as_ref())
            {
                let alone = entry.is_some() || compiler.takes_one_entry();
                let Translation { parts, warnings } =
                    self.compile(compiler, alone, &code, reflection, unit, runs)?;
                translation.parts.extend(parts);
                translation.warnings.extend(warnings);
            }
            if let Some(reflection) = reflection.filter(|_| platform.reflects) {
                let (ending, json) = (format!("{ending}.json"), reflection.to_json().into_bytes());
                let role = Role::Reflection { entry: entry.clone() };
                translation.parts.push(Part { ending, content: json.into(), role });
            }
            translation.parts.push(Part { ending, content: code, role: Role::Code { entry } });
        }
        let empty = shader.warn_if_empty().filter(|_| platform.target.has_slots());
        let warnings = empty.iter().chain([shader.warnings()]).filter(|it| !it.is_empty());
        translation.warnings.extend(warnings.map(|it| it.below(&self.run.manifest.root)));
        Ok(translation)
    }

    /// Compiles `code` as a whole, or each entry point `alone`.
    fn compile(
        &self,
        compiler: &Compiler,
        alone: bool,
        code: &Content,
        reflection: &Reflection,
        unit: &Unit,
        runs: &Runs,
    ) -> Result<Translation, Error> {
        // A name from a user could pass for one of the compiler's options.
        let input = format!("shader.{}", unit.platform.target.extension());
        let mut translation = Translation::default();
        for entries in reflection.entry_points.chunks(if alone { 1 } else { usize::MAX }) {
            let entry = alone.then(|| &entries[0]);
            let call = compiler.call(&input, &reflection.requirements, entry);
            let recipe = Digest::of((&call, code.digest));
            let (content, warning) = runs.get(recipe, || {
                if let Some(content) = self.run.folder.and_then(|it| it.compiled(unit, recipe)) {
                    return Ok((content, None));
                }
                let (bytes, warning) = call.run(&code.bytes, &unit.id, &self.run.scratch())?;
                Ok((bytes.into(), warning))
            })?;
            let ending = entry.map_or(String::new(), |entry| format!(".{}", entry.name));
            let ending = format!("{ending}.{}", compiler.extension);
            let entries = entries.iter().map(|entry| entry.name.clone()).collect();
            translation.parts.push(Part {
                ending,
                content,
                role: Role::Compiled { entries, recipe },
            });
            translation.warnings.extend(warning);
        }
        Ok(translation)
    }

    /// Gathers the results of a unit's variants, which come in order.
    fn assemble<'u>(
        &self,
        unit: &'u Unit,
        results: impl Iterator<Item = Result<Translation, Error>>,
    ) -> (Outcome<'u>, Vec<File>) {
        let (variants, mut outcome, mut made) =
            (&self.job.variants, Outcome::new(&unit.id), Vec::new());
        for (number, result) in results.enumerate() {
            match result {
                Ok(Translation { parts, warnings }) => {
                    outcome.warnings.extend(warnings);
                    made.push(parts);
                }
                Err(error) => {
                    let (stem, extension) = (&unit.stem, unit.platform.target.extension());
                    let name = format!("{stem}{}.{extension}", variants.suffix(number));
                    outcome.errors.push((Some(name), error));
                }
            }
        }
        let files =
            if outcome.errors.is_empty() { name_files(unit, variants, &made) } else { Vec::new() };
        (outcome, files)
    }
}
