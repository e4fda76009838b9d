//! The progress bar of a build.
//!
//! It is drawn here because `indicatif` needs the system's maths library, and loading that would slow
//! every start of the command by a twentieth.

use std::io::{self, Write};
use std::sync::Mutex;

use xlate::build::{Build, Report};

const CELLS: usize = 40;

/// Runs `build` with a bar on standard error, which is gone afterwards.
pub fn show(build: &Build) -> Report {
    let drawn = Mutex::new(0);
    let report = build.run_with_progress(&|done, total| {
        let percent = 100 * done / total.max(1);
        // Threads report out of order.
        if let Ok(mut drawn) = drawn.lock()
            && percent > *drawn
        {
            *drawn = percent;
            draw(&bar(percent));
        }
    });
    draw(&" ".repeat(bar(100).len()));
    report
}

fn bar(percent: usize) -> String {
    format!("building [{:CELLS$}] {percent:3}%", "=".repeat(CELLS * percent / 100))
}

fn draw(line: &str) {
    _ = io::stderr().write_all(format!("{line}\r").as_bytes());
}
