//! Prints and dumps the verdicts of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use xlate_conform::Translation;

use crate::skips::{Cause, Excuse};
use crate::suites::Suite;

/// With more failures than this, each gets one line.
const FEW: usize = 10;

/// What became of one case on one target.
pub struct Verdict {
    pub id: String,
    /// The case's test or folder.
    pub group: String,
    pub target: &'static str,
    /// `None` if it passed.
    pub problem: Option<Box<Problem>>,
    pub quotas: Vec<Quota>,
}

/// Some cases, of which a share must pass. A case passes if any of its verdicts that name the quota does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Quota {
    pub cases: String,
    pub percent: usize,
}

impl Quota {
    fn is_met(&self, passed: usize, total: usize) -> bool {
        100 * passed >= self.percent * total
    }
}

/// A failure or a skip.
pub struct Problem {
    /// Why the case is skipped, if it is.
    pub excuse: Option<Excuse>,
    pub message: String,
    pub source: String,
    pub translation: Option<Translation>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
    /// Those of the skipped that need what their route does not have.
    absent: usize,
}

impl Tally {
    fn add(&mut self, verdict: &Verdict) {
        match verdict.problem.as_ref().map(|problem| problem.excuse) {
            None => self.passed += 1,
            Some(None) => self.failed += 1,
            Some(Some(excuse)) => {
                self.skipped += 1;
                self.absent += usize::from(excuse.cause == Cause::Absent);
            }
        }
    }

    fn total(self) -> usize {
        self.passed + self.failed + self.skipped
    }
}

pub struct Report {
    pub suite: Suite,
    pub verdicts: Vec<Verdict>,
}

impl Report {
    /// Whether nothing failed, no target has more skips than the suite allows, and every quota is met.
    pub fn passes(&self) -> bool {
        self.total().failed == 0
            && self.overskipped().next().is_none()
            && self.quotas().all(|(quota, passed, total)| quota.is_met(passed, total))
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        self.print_problems(out)?;
        self.print_common_messages(out)?;
        self.print_groups(out)?;
        print_table(out, "target", &self.tallies(|verdict| verdict.target))?;
        for (quota @ Quota { cases, percent }, passed, total) in self.quotas() {
            let outcome = if quota.is_met(passed, total) { "meets" } else { "MISSES" };
            writeln!(out, "{passed} of {total} {cases}, which {outcome} the quota of {percent}%")?;
        }
        for target in self.overskipped() {
            writeln!(out, "{target} has more skips than this suite allows")?;
        }
        let Tally { passed, failed, skipped, .. } = self.total();
        writeln!(out, "\n{passed} passed, {failed} failed, {skipped} skipped")?;
        out.flush()
    }

    /// Writes the source, the message and any output of each problem to `folder`.
    pub fn dump(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (Verdict { id, target, group, .. }, problem) in self.problems() {
            let name = id.trim_end_matches(".wgsl").replace(|c: char| !c.is_alphanumeric(), "_");
            // A long id differs from its neighbours at its end.
            let name = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
            let write = |extension: &str, contents: &[u8]| {
                fs::write(folder.join(format!("{name}.{extension}")), contents)
            };
            let input = match self.suite {
                Suite::Metal => "metal",
                Suite::Ptx => "ptx",
                _ => "wgsl",
            };
            write(input, problem.source.as_bytes())?;
            write(
                &format!("{target}.txt"),
                format!("{id} {group}\n{}\n", problem.message).as_bytes(),
            )?;
            if let Some(translation) = &problem.translation {
                write(translation.target.extension(), &translation.bytes)?;
                if let (xlate::Target::Spirv, Ok(listing)) =
                    (translation.target, translation.listing())
                {
                    write("spvasm", listing.as_bytes())?;
                }
            }
        }
        Ok(())
    }

    fn print_problems(&self, out: &mut impl Write) -> io::Result<()> {
        let few = self.total().failed <= FEW;
        for (Verdict { id, target, group, .. }, problem) in self.problems() {
            // The ids of this suite say nothing.
            let test =
                if self.suite == Suite::Validation { format!(" ({group})") } else { "".into() };
            match problem.excuse {
                Some(Excuse { reason, .. }) => writeln!(out, "SKIP {target} {id}{test}: {reason}")?,
                None if few => writeln!(out, "FAIL {target} {id}{test}: {}\n", problem.message)?,
                None => writeln!(out, "FAIL {target} {id}{test}: {}", headline(&problem.message))?,
            }
        }
        Ok(())
    }

    fn print_common_messages(&self, out: &mut impl Write) -> io::Result<()> {
        let mut kinds = BTreeMap::<_, Vec<&str>>::new();
        for (verdict, problem) in self.problems().filter(|(_, problem)| problem.excuse.is_none()) {
            let kind = (verdict.target, pattern(headline(&problem.message)));
            kinds.entry(kind).or_default().push(&verdict.id);
        }
        if self.total().failed > FEW {
            let mut kinds: Vec<_> = kinds.into_iter().collect();
            kinds.sort_by_key(|(_, ids)| Reverse(ids.len()));
            writeln!(out, "\nfailures by message")?;
            for ((target, message), ids) in kinds {
                writeln!(out, "{:>7} {target} {message:.160}  (as in {})", ids.len(), ids[0])?;
            }
        }
        Ok(())
    }

    fn print_groups(&self, out: &mut impl Write) -> io::Result<()> {
        let mut groups = self.tallies(|verdict| &verdict.group);
        if !matches!(self.suite, Suite::Validation | Suite::Execution) {
            return print_table(out, "folder", &groups);
        }
        let tests = groups.len();
        groups.retain(|_, tally| tally.passed < tally.total());
        if !groups.is_empty() {
            print_table(out, "test", &groups)?;
        }
        writeln!(out, "\n{} of {tests} tests pass fully", tests - groups.len())
    }

    fn problems(&self) -> impl Iterator<Item = (&Verdict, &Problem)> {
        self.verdicts.iter().filter_map(|verdict| Some((verdict, verdict.problem.as_deref()?)))
    }

    fn overskipped(&self) -> impl Iterator<Item = &str> {
        let too_many = |tally: &Tally| {
            let (skipped, total) = (tally.skipped - tally.absent, tally.total() - tally.absent);
            skipped > 0
                && self.suite.skip_percent().is_some_and(|most| skipped * 100 >= total * most)
        };
        let targets = self.tallies(|verdict| verdict.target).into_iter();
        targets.filter(move |(_, tally)| too_many(tally)).map(|(target, _)| target)
    }

    /// Each quota, with how many of its cases pass and how many it has.
    fn quotas(&self) -> impl Iterator<Item = (&Quota, usize, usize)> {
        let mut quotas = BTreeMap::<_, BTreeMap<_, bool>>::new();
        for verdict in &self.verdicts {
            for quota in &verdict.quotas {
                *quotas.entry(quota).or_default().entry(&verdict.id).or_default() |=
                    verdict.problem.is_none();
            }
        }
        quotas.into_iter().map(|(quota, cases)| {
            (quota, cases.values().filter(|&&passes| passes).count(), cases.len())
        })
    }

    fn total(&self) -> Tally {
        self.tallies(|_| "").remove("").unwrap_or_default()
    }

    fn tallies<'a>(&'a self, key: fn(&'a Verdict) -> &'a str) -> BTreeMap<&'a str, Tally> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        for verdict in &self.verdicts {
            tallies.entry(key(verdict)).or_default().add(verdict);
        }
        tallies
    }
}

fn print_table(out: &mut impl Write, what: &str, rows: &BTreeMap<&str, Tally>) -> io::Result<()> {
    let width = rows.keys().map(|name| name.len()).fold(what.len(), usize::max);
    writeln!(out, "\n{what:width$} {:>8} {:>8} {:>8}", "passed", "failed", "skipped")?;
    rows.iter().try_for_each(|(name, Tally { passed, failed, skipped, .. })| {
        writeln!(out, "{name:width$} {passed:>8} {failed:>8} {skipped:>8}")
    })
}

/// The line of a message that says most. DXC opens some with a line that says nothing.
fn headline(message: &str) -> &str {
    let telling = |line: &&str| line.contains("error") && !line.ends_with("validation errors");
    message.lines().find(telling).or(message.lines().next()).unwrap_or_default()
}

/// `line` without its numbers and quoted names, so that failures of one kind look alike.
fn pattern(line: &str) -> String {
    if line.starts_with("xlate panicked") {
        return line.split(": ").next().unwrap_or(line).to_owned();
    }
    let unquoted: Vec<_> = line.split(['`', '\'']).step_by(2).collect();
    let unquoted = unquoted.join("_");
    let words = unquoted.split(' ').map(|word| match word.contains(|c: char| c.is_ascii_digit()) {
        true => "#",
        false => word,
    });
    let mut words: Vec<_> = words.collect();
    words.dedup();
    words.join(" ")
}
