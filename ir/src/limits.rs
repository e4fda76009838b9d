//! The limits that every stage may rely on. Whatever builds a module refuses input that is past them.

/// The bytes of one source text. This keeps every handle within its bits.
pub const SOURCE_BYTES: usize = 64 << 20;
/// How deep braces nest in a function. An `else if` adds no depth here, though it nests in the IR.
pub const BRACE_DEPTH: u32 = 127;
/// How deep parentheses, indices, arguments and unary operators nest. Operator chains add no depth.
pub const EXPRESSION_DEPTH: u32 = 512;
/// How deep composite types nest, so recursion over a type or a constant is bounded.
pub const TYPE_DEPTH: u32 = 255;
/// The size of a type in bytes.
pub const TYPE_BYTES: u32 = 1 << 31;
/// The nodes that a constant expands to. A zero value counts as one.
pub const CONSTANT_NODES: u32 = 1_000_000;
/// The globals that a function uses, with those of its callees, summed over the functions.
pub const GLOBAL_USES: u32 = 1 << 24;
/// The locations that an entry point reads, and those that it writes.
pub const LOCATIONS: usize = 1024;
/// The bytes that a name may have in any module.
pub const USUAL_NAME_BYTES: usize = 1024;
/// The bytes of a longer name, times the instructions, names and types of its module.
pub const REPEATED_NAME_BYTES: usize = 1 << 28;
/// The errors that one run reports before it stops looking.
pub const REPORTED_ERRORS: usize = 50;
