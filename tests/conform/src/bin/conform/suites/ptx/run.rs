//! A PTX case that is executed: its launch, and what it must leave behind.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use xlate_conform::cuda::{Argument, Call, Outcome};
use xlate_conform::{Route, Translation};
use xlate_oracles::expect::{Base64, Scalar, check_bytes};

use crate::corpus::Case;
use crate::report::Quota;
use crate::skips;
use crate::suites::Suite;

#[derive(Deserialize)]
pub struct Run {
    grid: [u32; 3],
    block: [u32; 3],
    dynamic_shared_bytes: u32,
    #[serde(default)]
    needs: Vec<String>,
    buffers: Vec<Buffer>,
    params: Vec<Parameter>,
    expect: Vec<Expectation>,
}

#[derive(Deserialize)]
struct Buffer {
    name: String,
    size: usize,
    data: Option<Base64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Parameter {
    Buffer(String),
    Bytes(Base64),
}

#[derive(Deserialize)]
struct Expectation {
    buffer: String,
    offset: usize,
    #[serde(flatten)]
    value: Expected,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Expected {
    Exact {
        bytes: Base64,
    },
    Near {
        #[serde(rename = "type")]
        scalar: Scalar,
        values: Vec<f64>,
        abs: f64,
        rel: f64,
    },
}

impl Run {
    pub fn needs(&self, tag: &str) -> bool {
        self.needs.iter().any(|need| need == tag)
    }

    /// The quotas that a run on `route` counts towards, when `routes` are run.
    pub fn quotas(&self, route: Route, routes: &[Route]) -> Vec<Quota> {
        let is_beyond = ["recursion", "printf", "texture"].iter().any(|tag| self.needs(tag))
            || (route == Route::Msl && self.needs("f64"));
        let has_all = Suite::Ptx.default_routes().iter().all(|route| routes.contains(route));
        let emulates_warps = route.runs_on_vulkan() && self.needs("warp32");
        let quotas = [
            (has_all, "cases pass on some route".to_owned(), 95),
            (!is_beyond, format!("cases whose needs {route} can meet pass there"), 90),
            (emulates_warps, format!("cases with warps of 32 pass on {route}"), 80),
        ];
        let counted = quotas.into_iter().filter(|(counts, ..)| *counts);
        counted.map(|(_, cases, percent)| Quota { cases, percent }).collect()
    }

    /// Says so if `error` is a read just past an allocation that only the module's data has the size of.
    pub fn explain(
        &self,
        error: anyhow::Error,
        translation: Option<&Translation>,
    ) -> anyhow::Error {
        let size =
            translation.and_then(|it| it.reflection.data.as_ref()).map(|it| it.size as usize);
        let size = size.filter(|&size| self.buffers.iter().all(|buffer| buffer.size != size));
        let report = format!("{error:#}");
        let is_past = |size| report.contains(&format!(" bytes after {size}-byte region"));
        match report.contains("\nREAD of size") && size.is_some_and(is_past) {
            true => error.context(skips::READS_PAST_DATA),
            false => error,
        }
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        let found = self.buffers.iter().position(|buffer| buffer.name == name);
        found.with_context(|| format!("the case has no buffer `{name}`"))
    }

    pub fn call(&self, case: &Case) -> Result<Call> {
        let contents = |Buffer { size, data, .. }: &Buffer| {
            data.clone().map_or_else(|| vec![0; *size], |it| it.0)
        };
        let argument = |parameter: &Parameter| match parameter {
            Parameter::Buffer(name) => self.index_of(name).map(Argument::Buffer),
            Parameter::Bytes(Base64(bytes)) => Ok(Argument::Bytes(bytes.clone())),
        };
        Ok(Call {
            entry: case.entry.clone().context("the case names no kernel")?,
            grid: self.grid,
            block: self.block,
            shared_bytes: self.dynamic_shared_bytes,
            buffers: self.buffers.iter().map(contents).collect(),
            arguments: self.params.iter().map(argument).collect::<Result<_>>()?,
        })
    }

    pub fn check(&self, outcome: &Outcome) -> Result<()> {
        ensure!(!outcome.trapped, "a thread trapped");
        self.expect.iter().try_for_each(|Expectation { buffer, offset, value }| {
            let found = outcome.buffers[self.index_of(buffer)?].get(*offset..).unwrap_or_default();
            value.check(found).with_context(|| format!("in `{buffer}` from byte {offset}"))
        })
    }
}

impl Expected {
    fn check(&self, found: &[u8]) -> Result<()> {
        match self {
            Self::Exact { bytes: Base64(bytes) } => {
                check_bytes(found, bytes, |at| format!("{at} further on"))?
            }
            Self::Near { scalar, values, abs, rel } => {
                for (at, wanted) in values.iter().enumerate() {
                    let found = found.get(at * scalar.size()..).and_then(|it| scalar.read(it));
                    let found = found.context("the buffer is too short")?;
                    let is_near = (found - wanted).abs() <= abs + rel * wanted.abs();
                    ensure!(is_near, "wrong value in element {at}: {found:?}, not {wanted:?}");
                }
            }
        }
        Ok(())
    }
}
