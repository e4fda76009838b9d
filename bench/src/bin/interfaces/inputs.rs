//! Chooses inputs by their size alone, and breaks them for the rows that time a failure.

use anyhow::{Result, ensure};
use xlate_bench::corpus::Input;
use xlate_bench::translators::{TARGETS, naga_accepts};

use crate::table::{Sets, prepare};

const SMALL_BYTES: usize = 1024;
const IN_A_SET: usize = 5;
const SYNTAX_ERROR: &str = "const broken = ;\n";

pub struct Inputs<'a> {
    /// Every shader that needs no override's value, and that naga translates.
    pub all: Vec<&'a Input>,
    pub plain: Sets<&'a Input>,
    pub with_overrides: Sets<&'a Input>,
    /// With a syntax error, where naga stops and xlate goes on to find any others.
    pub misspelt_at_top: Sets<Input>,
    pub misspelt_halfway: Sets<Input>,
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
            misspelt_at_top: prepare(&plain, |it| Ok(with(it, 0, SYNTAX_ERROR)))?,
            misspelt_halfway: prepare(&plain, |it| Ok(with(it, halfway(it), SYNTAX_ERROR)))?,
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

/// The start of the line that is nearest to the middle, of those that follow a statement.
fn halfway(Input { source, .. }: &Input) -> usize {
    let starts = source.match_indices('\n').map(|(at, _)| at + 1);
    let starts = starts.filter(|&start| source[..start].trim_end().ends_with(';'));
    starts.min_by_key(|start| start.abs_diff(source.len() / 2)).unwrap_or(0)
}

fn with(input: &Input, at: usize, fault: &str) -> Input {
    let mut broken = input.clone();
    broken.source.insert_str(at, fault);
    broken
}
