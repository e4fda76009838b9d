//! xlate's output for one target, and the oracle that judges it.

use anyhow::{Context, Result, bail};
use xlate::reflection::{EntryPoint, Stage};
use xlate::{Options, Reflection, Shader, Target};
use xlate_metal_stand_in::{self as metal, Unit};
use xlate_oracles::hlsl::{self, Dxil, Hlsl};
use xlate_oracles::job::{Bound, ComputeJob};
use xlate_oracles::{opencl, spirv};

/// Translated code with its reflection.
#[derive(Clone, Debug)]
pub struct Translation {
    /// What it was translated to.
    pub target: Target,
    /// The code.
    pub bytes: Vec<u8>,
    /// xlate's description of the code.
    pub reflection: Reflection,
}

impl Translation {
    /// Translates `shader`. A refusal is an [`xlate::Error`].
    pub fn new(shader: &Shader, options: &Options) -> Result<Self> {
        let output = shader.translate(options)?;
        let reflection = output.reflection().context("no oracle reads this target")?;
        Ok(Self { target: options.target(), bytes: output.into_bytes(), reflection })
    }

    /// Reads WGSL and translates it.
    pub fn of_wgsl(source: &str, options: &Options) -> Result<Self> {
        Self::new(&Shader::from_wgsl(source)?, options)
    }

    /// Translates `shader`, and panics unless that works and the target's oracle accepts the code.
    #[track_caller]
    pub fn checked(shader: &Shader, options: &Options) -> Self {
        match Self::new(shader, options).and_then(|it| it.check().map(|()| it)) {
            Ok(translation) => translation,
            Err(error) => panic!("through {}: {error:#}", options.target()),
        }
    }

    /// Is [`checked`](Self::checked), from WGSL.
    #[track_caller]
    pub fn checked_wgsl(source: &str, options: &Options) -> Self {
        Self::checked(&Shader::from_wgsl(source).unwrap(), options)
    }

    /// The code as a person reads it: SPIR-V is disassembled.
    pub fn listing(&self) -> Result<String> {
        match self.target {
            Target::Spirv => spirv::disassemble(&self.bytes),
            _ => Ok(self.text().to_owned()),
        }
    }

    /// Has the target's oracle check every entry point.
    pub fn check(&self) -> Result<()> {
        Self::check_all(&[self]).remove(0)
    }

    /// Checks each of many translations. For MSL that is much quicker than one at a time.
    pub fn check_all(all: &[&Self]) -> Vec<Result<()>> {
        let msl: Vec<_> = all.iter().filter(|one| one.target == Target::Msl).collect();
        let names: Vec<Vec<_>> = msl.iter().map(|one| one.emitted_names().collect()).collect();
        let units =
            msl.iter().zip(&names).map(|(one, entries)| Unit { source: one.text(), entries });
        let units: Vec<_> = units.collect();
        let mut of_msl =
            if units.is_empty() { vec![] } else { metal::check_all(&units) }.into_iter();

        let check = |one: &&Self| match one.target {
            Target::Spirv if one.is_for_opencl() => opencl::validate(&one.bytes),
            Target::Spirv => spirv::validate(&one.bytes),
            Target::Hlsl => {
                one.reflection.entry_points.iter().try_for_each(|e| one.dxil(e).map(drop))
            }
            Target::Msl => of_msl.next().expect("the stand-in has a result for each unit"),
            other => bail!("no oracle reads {other}"),
        };
        all.iter().map(check).collect()
    }

    /// Runs each job on its target's executor, which first checks the code.
    pub(crate) fn run_all(all: &[(&Self, &ComputeJob)]) -> Vec<Result<Vec<Bound>>> {
        let msl = all.iter().filter(|(one, _)| one.target == Target::Msl);
        let msl: Vec<_> = msl.map(|&(one, job)| (one.text(), job)).collect();
        let mut of_msl = if msl.is_empty() { vec![] } else { metal::run_all(&msl) }.into_iter();

        let run = |&(one, job): &(&Self, &ComputeJob)| match one.target {
            Target::Spirv if one.is_for_opencl() => opencl::compute(&one.bytes, job),
            Target::Spirv => spirv::compute(&one.bytes, job),
            Target::Hlsl => hlsl::compute(&one.hlsl()?, job),
            Target::Msl => of_msl.next().expect("the stand-in has a result for each job"),
            other => bail!("nothing executes {other}"),
        };
        all.iter().map(run).collect()
    }

    /// The entry point that the source calls `name`.
    pub fn entry_point(&self, name: &str) -> Result<&EntryPoint> {
        self.reflection.entry_point(name).with_context(|| format!("`{name}` is not reflected"))
    }

    /// Compiles one entry point of HLSL, with the shader model and flags that the reflection names.
    pub fn dxil(&self, entry: &EntryPoint) -> Result<Dxil> {
        let stage = match entry.stage {
            Stage::Vertex => hlsl::Stage::Vertex,
            Stage::Fragment => hlsl::Stage::Fragment,
            Stage::Compute => hlsl::Stage::Compute,
        };
        self.hlsl()?.compile(stage, &entry.emitted_name)
    }

    pub(crate) fn hlsl(&self) -> Result<Hlsl<'_>> {
        let requirements = &self.reflection.requirements;
        let minor = requirements.version.strip_prefix("6.").context("not Shader Model 6")?;
        let flags = &requirements.compiler_flags;
        Ok(Hlsl { source: self.text(), minor_version: minor.parse()?, flags })
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.bytes).expect("HLSL and MSL are text")
    }

    fn is_for_opencl(&self) -> bool {
        self.reflection.requirements.capabilities.iter().any(|name| name == "Kernel")
    }

    fn emitted_names(&self) -> impl Iterator<Item = &str> {
        self.reflection.entry_points.iter().map(|entry| entry.emitted_name.as_str())
    }
}
