//! Times a feature beside its peer, and prints the row.

use std::cell::OnceCell;
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result};
use xlate_bench::timing::race;

/// Some small inputs and some large ones. With only one of each, the processor would learn its branches.
pub type Sets<T> = [Vec<T>; 2];

pub struct Table {
    filter: String,
    budget: Duration,
}

impl Table {
    pub fn start(filter: String, budget: Duration) -> Self {
        println!(
            "| Feature | Peer | Small input | Times as fast | Large input | Times as fast |\n\
             |---|---|--:|--:|--:|--:|"
        );
        Self { filter, budget }
    }

    /// Whether the row called `name` is to be timed.
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    /// A row for a feature that has no peer.
    pub fn alone<T, A>(
        &self,
        name: &str,
        sets: &Sets<T>,
        ours: impl Fn(&T) -> Result<A>,
    ) -> Result<()> {
        if self.wants(name) {
            let ours = |input: &T| finish(ours(input));
            let [small, large] = sets.each_ref().map(|set| self.time(name, set, [&ours]));
            println!("| {name} | | {} | | {} | |", spell(small?[0]), spell(large?[0]));
        }
        Ok(())
    }

    /// A row for a feature and its peer, which take turns.
    pub fn beside<T, A, B>(
        &self,
        [name, peer]: [&str; 2],
        sets: &Sets<T>,
        ours: impl Fn(&T) -> Result<A>,
        theirs: impl Fn(&T) -> Result<B>,
    ) -> Result<()> {
        if !self.wants(name) {
            return Ok(());
        }
        let mut row = format!("| {name} | {peer} |");
        for set in sets {
            let [ours, theirs] =
                self.time(name, set, [&|it| finish(ours(it)), &|it| finish(theirs(it))])?;
            row += &format!(" {} | {:.1} |", spell(ours), theirs / ours);
        }
        println!("{row}");
        Ok(())
    }

    /// The seconds that each job takes for an input, in its median turn through the `set`.
    fn time<T, const N: usize>(
        &self,
        name: &str,
        set: &[T],
        jobs: [Job<T>; N],
    ) -> Result<[f64; N]> {
        let fault = OnceCell::new();
        let keep = |error| drop(fault.set(error));
        let turns = jobs.map(|job| move || set.iter().try_for_each(job).unwrap_or_else(keep));
        let times = race(self.budget, turns.each_ref().map(|turn| turn as &dyn Fn()));
        let times = fault.into_inner().map_or(Ok(times), Err).context(name.to_owned())?;
        Ok(times.map(|time| time / set.len() as f64))
    }
}

type Job<'a, T> = &'a dyn Fn(&T) -> Result<()>;

fn finish<T>(outcome: Result<T>) -> Result<()> {
    outcome.map(|result| drop(black_box(result)))
}

fn spell(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..0.1 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} ms", seconds * 1e3),
    }
}

/// The `set`s, with each input made into something else.
pub fn prepare<'a, T, U>(sets: &'a Sets<T>, make: impl Fn(&'a T) -> Result<U>) -> Result<Sets<U>> {
    let [small, large] = sets.each_ref().map(|set| set.iter().map(&make).collect::<Result<_>>());
    Ok([small?, large?])
}
