//! Looks up short texts quickly: for the lexer among its symbols, and for writers among their names.

mod key;
mod vocabulary;

pub use self::key::{Key, head_of};
pub use self::vocabulary::Vocabulary;
