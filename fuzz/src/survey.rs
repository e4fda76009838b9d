//! Goes on after a finding, so that one run shows every kind of fault and not only the commonest.

use std::panic::{self, UnwindSafe};
use std::path::PathBuf;
use std::sync::Mutex;
use std::{env, fs};

/// The place and the message of the latest panic.
static PANIC: Mutex<String> = Mutex::new(String::new());

/// A folder with the smallest input for each kind of panic, and its message.
pub struct Survey(PathBuf);

impl Survey {
    /// Starts a survey in the folder that `XLATE_FINDINGS` names, if it is set.
    pub fn from_environment() -> Option<Self> {
        let folder = PathBuf::from(env::var_os("XLATE_FINDINGS")?);
        fs::create_dir_all(&folder).expect("the findings have a folder");
        panic::set_hook(Box::new(|panic| *PANIC.lock().unwrap() = panic.to_string()));
        Some(Self(folder))
    }

    /// Runs the `check` of `input`, and records any panic.
    pub fn run(
        &self,
        input: &[u8],
        extension: &str,
        check: impl FnOnce() -> bool + UnwindSafe,
    ) -> bool {
        // A stack overflow ends the process before libFuzzer can save its input.
        fs::write(self.0.join(format!("latest.{extension}")), input).expect("it can be written");
        panic::catch_unwind(check).inspect_err(|_| self.record(input, extension)).unwrap_or(false)
    }

    fn record(&self, input: &[u8], extension: &str) {
        let message = PANIC.lock().unwrap().clone();
        let path = self.0.join(format!("{:016x}.{extension}", kind(&message)));
        if !path.metadata().is_ok_and(|known| known.len() <= input.len() as u64) {
            fs::write(&path, input).expect("a finding can be written");
            fs::write(path.with_extension("txt"), message).expect("a finding can be written");
        }
    }
}

/// Panics are of one kind if they have the same place, and their messages start with the same plain words.
fn kind(message: &str) -> u64 {
    let mut lines = message.lines();
    let place = lines.next();
    let words = lines.next().unwrap_or_default().split(' ');
    let plain = words.filter(|word| word.chars().all(char::is_alphabetic)).take(10);
    crate::hash((place, plain.collect::<Vec<_>>()))
}
