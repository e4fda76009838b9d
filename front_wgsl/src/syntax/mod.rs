//! From text to a flat syntax tree: [`lexer`], then [`parser`].
//!
//! Nothing here knows a type. Afterwards every name is a [`symbols::Symbol`], and every use of a
//! local is bound to its declaration.

pub(crate) mod ast;
mod lexer;
pub(crate) mod link;
mod parser;
pub(crate) mod symbols;
mod token;
mod vocabulary;

use xlate_ir::Scratch;

use crate::report::Reporter;

/// Parses `source`. A declaration with a syntax error is reported and left as
/// [`ast::DeclKind::Invalid`].
pub(crate) fn parse<'a>(
    source: &'a str,
    scratch: &'a Scratch,
    reporter: &mut Reporter,
) -> ast::Ast<'a> {
    let lexed = lexer::lex(source, scratch, reporter);
    parser::parse(source, lexed, scratch, reporter)
}
