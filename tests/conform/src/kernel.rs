//! Runs a WGSL compute shader through any target.

use anyhow::{Context, Result};
use xlate::Target;
use xlate::reflection::{Extent, Scalar};
use xlate_metal_stand_in as metal;
use xlate_oracles::job::ComputeJob;

use crate::slots::{Command, Slots};
use crate::{Bindings, Configure, Route, Translation, and_then_all, executed_targets};

/// Declares the buffer that [`assert_words`] fills.
pub const DATA: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;";

/// A compute shader and one dispatch of it.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The WGSL.
    pub source: String,
    /// The entry point to run.
    pub entry: String,
    /// The workgroups to dispatch.
    pub workgroups: [u32; 3],
    /// The values of overrides.
    pub overrides: Vec<(String, f64)>,
    /// What the shader is given.
    pub bindings: Bindings,
    /// Any other options.
    pub configure: Configure,
}

impl Kernel {
    /// One workgroup of the entry point `main`, with the default options.
    pub fn new(source: impl Into<String>, bindings: Bindings) -> Self {
        Self {
            source: source.into(),
            entry: "main".to_owned(),
            workgroups: [1; 3],
            overrides: Vec::new(),
            bindings,
            configure: |options| options,
        }
    }

    /// Translates the shader, runs it, and returns the bindings as it left them.
    pub fn run(&self, route: impl Into<Route>) -> Result<Bindings> {
        self.prepare(route)?.run()
    }

    /// Runs each of many kernels. For MSL that is much quicker than one at a time.
    pub fn run_all(kernels: &[Self], route: impl Into<Route> + Copy) -> Vec<Result<Bindings>> {
        and_then_all(kernels.iter().map(|kernel| kernel.prepare(route)).collect(), Launch::run_all)
    }

    /// Asserts that on every target, it leaves `expected` in the buffer at group 0, binding 0.
    #[track_caller]
    pub fn assert_leaves(&self, expected: &[u32]) {
        for &target in executed_targets() {
            match self.run(target) {
                Ok(results) => assert_eq!(results.words(0, 0), expected, "through {target}"),
                Err(error) => panic!("through {target}: {error:#}"),
            }
        }
    }

    /// Translates the shader and binds its resources.
    pub fn prepare(&self, route: impl Into<Route>) -> Result<Launch> {
        let options = (self.configure)(route.into().options().entry(&self.entry));
        let options = self.overrides.iter().fold(options, |o, (name, x)| o.set_override(name, *x));
        let translation = Translation::of_wgsl(&self.source, &options)?;
        Launch::new(translation, &self.entry, self.workgroups, self.bindings.clone())
    }
}

/// A translated kernel with everything in its slot, ready for an executor.
pub struct Launch {
    /// The code that will run.
    pub translation: Translation,
    job: ComputeJob,
    slots: Slots,
    bindings: Bindings,
}

impl Launch {
    /// Binds a dispatch of the entry point that the source calls `entry`.
    pub fn new(
        translation: Translation,
        entry: &str,
        workgroups: [u32; 3],
        bindings: Bindings,
    ) -> Result<Self> {
        let entry = translation.entry_point(entry)?;
        let command = Command { workgroups, ..Command::default() };
        let mut slots = Slots::fill(&[entry], &bindings, command)?;
        slots.fit_arguments(entry, &translation.reflection.types);
        // The Metal stand-in cannot draw, but it runs a fragment stage as one quad of pixels.
        let quad = (translation.target == Target::Msl).then_some([2, 2, 1]);
        let kept = entry.kept_workgroup_size.as_ref().map(|_| [1; 3]);
        let job = ComputeJob {
            workgroup_size: entry
                .workgroup_size
                .or(kept)
                .or(quad)
                .context("not a compute entry point")?,
            dispatch: workgroups,
            push_constants: slots.push_constants.clone(),
            ..ComputeJob::new(&entry.emitted_name, slots.resources.clone())
        };
        Ok(Self { translation, job, slots, bindings })
    }

    /// Sets kept overrides by name, as a host does when it makes the pipeline.
    pub fn specialize(&mut self, values: &[(&str, f64)]) {
        let reflection = &self.translation.reflection;
        let given = |name: &str| values.iter().find(|value| value.0 == name).map(|value| value.1);
        for kept in &reflection.overrides {
            let Some((id, value)) = kept.constant_id.zip(given(&kept.name)) else { continue };
            let bits = if kept.scalar == Scalar::F32 {
                (value as f32).to_bits()
            } else {
                value as i64 as u32
            };
            self.job.constants.push((id, bits));
            self.job.constants.extend(kept.flag_id.map(|flag| (flag, 1)));
        }
        let entry = reflection.entry_points.iter().find(|it| it.emitted_name == self.job.entry);
        let extents = entry.and_then(|it| it.kept_workgroup_size.as_ref()).into_iter().flatten();
        for (threads, extent) in self.job.workgroup_size.iter_mut().zip(extents) {
            let default =
                |name: &str| reflection.overrides.iter().find(|it| it.name == name)?.value;
            *threads = match extent {
                Extent::Fixed(count) => *count,
                Extent::Override(name) => given(name).or(default(name)).unwrap_or(1.0) as u32,
                Extent::Computed => continue,
            };
        }
    }

    /// Runs it on its target's executor, which first checks the code.
    pub fn run(&self) -> Result<Bindings> {
        Self::run_all(&[self]).remove(0)
    }

    /// Runs each of many. For MSL that is much quicker than one at a time.
    pub fn run_all(all: &[&Self]) -> Vec<Result<Bindings>> {
        let jobs: Vec<_> = all.iter().map(|one| (&one.translation, &one.job)).collect();
        let results = all.iter().zip(Translation::run_all(&jobs));
        results.map(|(one, results)| Ok(one.slots.collect(&one.bindings, results?))).collect()
    }

    /// Runs MSL on the stand-in, and fails if two invocations race.
    pub fn run_detecting_races(&self) -> Result<Bindings> {
        let results = metal::run_detecting_races(self.translation.text(), &self.job)?;
        Ok(self.slots.collect(&self.bindings, results))
    }
}

/// Asserts that on every target, `main` turns the buffer at group 0, binding 0 from `before` to `after`.
#[track_caller]
pub fn assert_words(source: &str, before: &[u32], after: &[u32]) {
    Kernel::new(source, Bindings::new().with_words(0, 0, before)).assert_leaves(after);
}
