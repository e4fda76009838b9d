//! Fuzzes each language that xlate reads.
//!
//! `seeds` gathers the project's own shaders, `mutate` edits them a token or a phrase at a time so that
//! many stay valid, and `check` holds whatever is accepted to all that the product promises of it.

mod check;
mod input;
mod mutate;
mod seeds;
mod survey;
mod tokens;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use libfuzzer_sys::Corpus;
use xlate::Language;

use crate::mutate::Mutator;
use crate::survey::Survey;

/// Defines the fuzz target for a [`Language`].
#[macro_export]
macro_rules! fuzz {
    ($language:expr) => {
        static FUZZER: std::sync::LazyLock<$crate::Fuzzer> =
            std::sync::LazyLock::new(|| $crate::Fuzzer::new($language));

        libfuzzer_sys::fuzz_target!(init: std::sync::LazyLock::force(&FUZZER), |bytes: &[u8]| -> libfuzzer_sys::Corpus {
            FUZZER.check(bytes)
        });
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            FUZZER.mutate(bytes, size, most, seed)
        });
    };
}

/// What libFuzzer calls for one language.
pub struct Fuzzer {
    language: Language,
    mutator: Mutator,
    survey: Option<Survey>,
}

impl Fuzzer {
    /// Gathers the seeds, and fills the language's corpus with them if it is empty.
    pub fn new(language: Language) -> Self {
        let seeds = seeds::of(language);
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(extension(language));
        fs::create_dir_all(&corpus).expect("the corpus has a folder");
        if corpus.read_dir().expect("the corpus can be listed").next().is_none() {
            for seed in &seeds {
                let name = format!("{:016x}", hash(seed));
                fs::write(corpus.join(name), seed).expect("the corpus can be written");
            }
        }
        Self {
            language,
            mutator: Mutator::new(language, seeds),
            survey: Survey::from_environment(),
        }
    }

    /// Panics if xlate mishandles `bytes`.
    ///
    /// Few of the inputs that give no code are kept, or they would soon be nearly all of the corpus.
    pub fn check(&self, bytes: &[u8]) -> Corpus {
        let text = xlate::FileSystem::decode(bytes);
        let check = || check::input(self.language, &text);
        let gives_code = match &self.survey {
            Some(survey) => survey.run(bytes, extension(self.language), check),
            None => check(),
        };
        if gives_code || hash(bytes).is_multiple_of(64) { Corpus::Keep } else { Corpus::Reject }
    }

    /// Changes the first `size` of `bytes`, and gives the new size, which is `most` or less.
    pub fn mutate(&self, bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let text = str::from_utf8(&bytes[..size]).ok().filter(|_| random.u8(..8) != 0);
        match text.and_then(|text| self.mutator.mutate(text, &mut random)) {
            Some(text) if text.len() <= most => {
                bytes[..text.len()].copy_from_slice(text.as_bytes());
                text.len()
            }
            _ => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
        }
    }
}

fn extension(language: Language) -> &'static str {
    let found = Language::EXTENSIONS.iter().find(|(_, it)| *it == language);
    found.expect("every language has an extension").0
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
