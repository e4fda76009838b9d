//! Looks up a word that a user gave, and lists the valid ones if it is none of them.

use crate::{Code, Diagnostic};

/// The choice that is called `name`, in either case.
pub(crate) fn choose<T>(
    what: &str,
    name: &str,
    choices: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T, Diagnostic> {
    let chosen = choices.clone().find(|(known, _)| name.eq_ignore_ascii_case(known));
    chosen.map(|(_, choice)| choice).ok_or_else(|| {
        Diagnostic::error(Code::Usage, format!("unknown {what} `{name}`"))
            .valid_names(&format!("{what}s"), choices.map(|(known, _)| known))
    })
}
