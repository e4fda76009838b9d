//! Gives each thing in one namespace a label of its own.

use hashbrown::HashMap;

use super::words::identifier;

/// The labels handed out so far in one namespace.
#[derive(Default)]
pub struct Labels {
    uses: HashMap<String, u32>,
    unnamed: u32,
}

impl Labels {
    /// `name` the first time, and then `name.1`, `name.2` and so on.
    pub fn named(&mut self, name: &str) -> String {
        let plain = identifier(name);
        let uses = self.uses.entry(plain.clone()).or_default();
        *uses += 1;
        if *uses == 1 { plain } else { format!("{plain}.{}", *uses - 1) }
    }

    /// Makes every later label for `name` carry a suffix.
    pub fn reserve(&mut self, name: &str) {
        self.uses.entry(name.to_owned()).or_insert(1);
    }

    /// The next number.
    pub fn numbered(&mut self) -> String {
        self.unnamed += 1;
        (self.unnamed - 1).to_string()
    }
}
