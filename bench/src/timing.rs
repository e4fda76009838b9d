//! Times rivals in turns, so that a change in the machine's speed reaches them alike.

use std::time::{Duration, Instant};

const FEWEST_ROUNDS: usize = 3;

/// The median time of each job, in seconds, over as many rounds as fit in `budget`.
pub fn race<const N: usize>(budget: Duration, jobs: [&dyn Fn(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    let start = Instant::now();
    while times[0].len() < FEWEST_ROUNDS || start.elapsed() < budget {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(time(job));
        }
    }
    times.map(median)
}

/// How long `job` takes.
pub fn time(job: impl FnOnce()) -> Duration {
    let before = Instant::now();
    job();
    before.elapsed()
}

/// The median of some times, in seconds.
pub fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

/// The geometric mean of some ratios.
pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        ratios.into_iter().fold((0.0, 0.0), |(sum, count), ratio| (sum + ratio.ln(), count + 1.0));
    (sum / count).exp()
}
