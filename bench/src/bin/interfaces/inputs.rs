//! Chooses inputs by their size alone, and breaks them for the rows that time a failure.

use anyhow::{Result, ensure};
use xlate_bench::corpus::Input;
use xlate_bench::translators::{TARGETS, naga_accepts};

use crate::table::{Sets, prepare};

const SMALL_BYTES: usize = 1024;
const IN_A_SET: usize = 5;

pub struct Inputs<'a> {
    /// Every shader that needs no override's value, and that naga translates.
    pub all: Vec<&'a Input>,
    pub plain: Sets<&'a Input>,
    pub with_overrides: Sets<&'a Input>,
    /// With a syntax error halfway, where naga stops and xlate goes on.
    pub misspelt: Sets<Input>,
    /// With a type error in the last function.
    pub mistyped: Sets<Input>,
}

impl<'a> Inputs<'a> {
    pub fn choose(shaders: &'a [Input]) -> Result<Self> {
        let usable = shaders.iter().filter(|it| TARGETS.iter().all(|&to| naga_accepts(it, to)));
        let declares = |input: &&Input| input.source.lines().any(|it| it.starts_with("override "));
        let (with_overrides, mut all): (Vec<_>, Vec<_>) = usable.partition(declares);
        all.retain(|input| input.overrides.is_empty());
        let size = |input: &&Input| input.source.len();
        let plain = by_size(all.clone(), size)?;
        Ok(Self {
            with_overrides: by_size(with_overrides, size)?,
            misspelt: prepare(&plain, |it| Ok(with(it, halfway(it), "\nconst broken = ;\n")))?,
            mistyped: prepare(&plain, |it| {
                Ok(with(it, it.source.len(), "\nfn broken() { let x: u32 = 1.5; }\n"))
            })?,
            plain,
            all,
        })
    }
}

/// The few that are nearest to a kilobyte, and the few largest of the rest.
pub fn by_size<T>(mut inputs: Vec<T>, size: impl Fn(&T) -> usize) -> Result<Sets<T>> {
    ensure!(inputs.len() >= 2, "the corpus has too few inputs of some kind");
    let count = IN_A_SET.min(inputs.len() / 2);
    inputs.sort_by_key(&size);
    let large = inputs.split_off(inputs.len() - count);
    inputs.sort_by_key(|input| size(input).abs_diff(SMALL_BYTES));
    inputs.truncate(count);
    Ok([inputs, large])
}

/// Where the declaration that is nearest to the middle ends.
fn halfway(Input { source, .. }: &Input) -> usize {
    let ends = source.match_indices("\n}").map(|(at, _)| at + 2);
    let ends = ends.filter(|&end| source[end..].starts_with(['\r', '\n']));
    ends.min_by_key(|end| end.abs_diff(source.len() / 2)).unwrap_or(source.len())
}

fn with(input: &Input, at: usize, fault: &str) -> Input {
    let mut broken = input.clone();
    broken.source.insert_str(at, fault);
    broken
}
