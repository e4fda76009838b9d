//! Paths, sorted so that a pattern is tried only on those that start, end or are named as it says.

use std::rc::Rc;

use super::manifest::Pattern;

pub struct Listing {
    by_start: Vec<Rc<str>>,
    by_end: Vec<Rc<str>>,
    by_name: Vec<Rc<str>>,
}

impl Listing {
    pub fn new(paths: impl IntoIterator<Item = Rc<str>>) -> Self {
        let mut by_start = Vec::from_iter(paths);
        by_start.sort_unstable();
        let mut by_end = by_start.clone();
        by_end.sort_unstable_by(|one, other| backwards(one).cmp(backwards(other)));
        let mut by_name = by_start.clone();
        by_name.sort_unstable_by(|one, other| name(one).cmp(name(other)));
        Self { by_start, by_end, by_name }
    }

    /// Every path that `pattern` matches, among others.
    pub fn candidates(&self, pattern: &Pattern) -> &[Rc<str>] {
        let (start, end) = (pattern.plain_start(), pattern.plain_end());
        let starting = run(&self.by_start, |path| path < start, |path| path.starts_with(start));
        let is_before = |path: &str| backwards(path).lt(backwards(end));
        let ending = run(&self.by_end, is_before, |path| path.ends_with(end));
        let stem = pattern.plain_name_start();
        let named = run(&self.by_name, |it| name(it) < stem, |it| name(it).starts_with(stem));
        [starting, ending, named].into_iter().min_by_key(|paths| paths.len()).unwrap_or_default()
    }
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn backwards(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().rev()
}

/// The run of `sorted` that `belongs`, which follows all that `is_before`.
fn run(
    sorted: &[Rc<str>],
    is_before: impl Fn(&str) -> bool,
    belongs: impl Fn(&str) -> bool,
) -> &[Rc<str>] {
    let rest = &sorted[sorted.partition_point(|path| is_before(path))..];
    &rest[..rest.partition_point(|path| belongs(path))]
}
