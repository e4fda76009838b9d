//! The spellings that the printer and the parser share.

use crate::{BinaryOp, Scalar, Severity, UnaryOp};

/// The scalars whose literals have a suffix. The others are written like `u8(3)`.
pub const SUFFIXES: [(Scalar, char); 4] =
    [(Scalar::I32, 'i'), (Scalar::U32, 'u'), (Scalar::F32, 'f'), (Scalar::F16, 'h')];

pub const fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "neg",
        UnaryOp::Not => "not",
        UnaryOp::Complement => "complement",
    }
}

pub const fn binary(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "sub",
        BinaryOp::Multiply => "mul",
        BinaryOp::Divide => "div",
        BinaryOp::Remainder => "rem",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::ShiftLeft => "shl",
        BinaryOp::ShiftRight => "shr",
        BinaryOp::Equal => "eq",
        BinaryOp::NotEqual => "ne",
        BinaryOp::Less => "lt",
        BinaryOp::LessEqual => "le",
        BinaryOp::Greater => "gt",
        BinaryOp::GreaterEqual => "ge",
        BinaryOp::LogicalAnd => "logical_and",
        BinaryOp::LogicalOr => "logical_or",
    }
}

pub const fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Info => "info",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

/// Whether a structure with this bare name could be taken for a built-in type or a literal.
pub fn is_reserved(name: &str) -> bool {
    let shaped = |prefix| {
        name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    const WORDS: &[&str] = &[
        "array",
        "binding_array",
        "atomic",
        "buffer",
        "default",
        "false",
        "ptr",
        "sampler",
        "sampler_comparison",
        "true",
        "void",
    ];
    WORDS.contains(&name)
        || Scalar::from_name(name).is_some()
        || shaped("vec")
        || shaped("mat")
        || name.starts_with("texture_")
}

/// Whether `c` may be in a name.
pub fn is_name_char(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// `name` as an identifier, which is all that a label or a target's code may be given.
pub fn identifier(name: &str) -> String {
    let mut plain = name.replace(|c| !is_name_char(c), "_");
    if plain.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        plain.insert(0, '_');
    }
    plain
}
