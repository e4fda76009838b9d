//! PTX text to a flat, spanned tree.
//!
//! The parser knows the shape of every directive and statement, and the name of every instruction. Which
//! modifiers and operands an instruction takes is checked when it is translated.

pub mod ast;
mod declaration;
mod expression;
mod lexer;
mod opcode;
mod parser;
mod statement;
mod walk;

pub use self::parser::parse;
