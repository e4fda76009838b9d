//! What the writers of C-like languages share: one namer, one scheduler and one printer.
//!
//! A writer implements [`Dialect`] for what differs, and a [`Printer`] writes the rest. The text keeps the
//! author's names and statements, and has a temporary only where the order of evaluation needs one.

mod constant;
mod dialect;
mod expression;
mod footprint;
mod loops;
mod namer;
mod names;
mod operator;
mod printer;
mod reserved;
mod schedule;
mod spelling;
mod statement;
mod types;
mod version;
mod words;

pub use self::dialect::{Dialect, Form};
pub use self::expression::Precedence;
pub use self::namer::Role;
pub use self::printer::Printer;
pub use self::reserved::Reserved;
pub use self::spelling::Spelling;
pub use self::version::VersionNeed;
pub use self::words::Ident;

/// The result of a text writer whose language has versions of type `V`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written<V> {
    /// The source text, in UTF-8.
    pub bytes: Vec<u8>,
    /// The name that each entry point has in the text, in the order of the lowered module.
    pub entry_names: Vec<String>,
    /// The version to compile it as: the one asked for, or else the lowest that it needs.
    pub version: V,
    /// The compiler flags that it relies on, one argument each.
    pub flags: Vec<&'static str>,
}
