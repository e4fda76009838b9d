//! The list of what was read, in the part of Make's syntax that Ninja also understands.

use std::path::{MAIN_SEPARATOR, Path};

use xlate::Error;

use crate::console::usage;

/// The rule that `outputs` depend on `inputs`.
pub fn rule(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<String, Error> {
    let outputs: Vec<_> = outputs.iter().map(|it| escape(it.as_ref())).collect::<Result<_, _>>()?;
    let inputs: Vec<_> = inputs.iter().map(|it| escape(it.as_ref())).collect::<Result<_, _>>()?;
    // Without a rule of its own, a file that has since been deleted would stop Make.
    let empty_rules: String = inputs.iter().skip(1).map(|input| format!("{input}:\n")).collect();
    Ok(format!("{}: {}\n{empty_rules}", outputs.join(" "), inputs.join(" \\\n  ")))
}

fn escape(path: &Path) -> Result<String, Error> {
    // To Make the first start a recipe, an order-only list or an assignment, and Ninja splits a path at
    // the others. No escape suits both tools.
    let is_special = |character: char| character.is_control() || ";|=\\*<>^`".contains(character);
    // Neither knows Windows' `\\?\C:\` for `C:\`.
    let text = dunce::simplified(path).to_str().map(|text| text.replace(MAIN_SEPARATOR, "/"));
    // Make takes `a(b)` for a member of an archive, but not `a(b)/.`.
    let text = text.map(|it| if it.ends_with(')') && path.is_dir() { it + "/." } else { it });
    // It also takes `~` for a home folder and `&:` for a group of targets. A final escape is lost.
    let is_misread = |it: &str| it.starts_with('~') || it.ends_with(['&', ')', ' ', ':']);
    let text = text.filter(|it| !(it.contains(is_special) || is_misread(it)));
    let text = text.ok_or_else(|| usage(path, "a depfile has no way to spell this path"))?;
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let ends_drive = cfg!(windows) && at == 1;
        match character {
            ':' if ends_drive => {}
            ' ' | '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}
