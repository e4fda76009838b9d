//! Tokens, and the spelling of the fixed ones.

use xlate_ir::Span;

use super::symbols::Symbol;

/// One token.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    /// The index of its symbol, or zero if it has none.
    pub index: u32,
    pub span: Span,
}

impl Token {
    #[inline(always)]
    pub fn symbol(self) -> Symbol {
        Symbol::new(self.index as usize)
    }
}

macro_rules! kinds {
    (others { $($other:ident $description:literal)* } fixed { $($fixed:ident $text:literal)* }) => {
        /// What a token is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Kind {
            $($other,)*
            $($fixed,)*
        }

        /// Each keyword and sign with its token, where that does not depend on what is before it.
        pub(super) const FIXED: &[(&str, Kind)] = &[$(($text, Kind::$fixed)),*];

        impl Kind {
            /// Every kind, in order.
            pub const ALL: &[Self] = &[$(Self::$other,)* $(Self::$fixed,)*];

            /// How a message names it.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$fixed => concat!("`", $text, "`"),)*
                    $(Self::$other => $description,)*
                }
            }
        }
    };
}

// The order matters: `is_leaf`, `is_keyword` and `is_assignment` each test a range.
kinds! {
    others {
        ShiftRight "`>>`" GreaterEqual "`>=`" ShiftRightEqual "`>>=`" OpenTemplate "`<`" CloseTemplate "`>`"
        Invalid "invalid text" End "the end of the file"
        Reserved "a reserved word" Name "a name" Number "a number"
    }
    fixed {
        True "true" False "false" Alias "alias" Break "break" Case "case" Const "const" ConstAssert "const_assert"
        Continue "continue" Continuing "continuing" Default "default" Diagnostic "diagnostic"
        Discard "discard" Else "else" Enable "enable" Fn "fn" For "for" If "if"
        Let "let" Loop "loop" Override "override" Requires "requires" Return "return"
        Struct "struct" Switch "switch" Var "var" While "while"
        Underscore "_" OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]"
        OpenBrace "{" CloseBrace "}"
        At "@" Arrow "->" Colon ":" Comma "," Dot "." Semicolon ";" Question "?"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%"
        And "&" Or "|" Xor "^" ShiftLeft "<<"
        AndAnd "&&" OrOr "||" Bang "!" Tilde "~" PlusPlus "++" MinusMinus "--"
        EqualEqual "==" NotEqual "!=" Less "<" LessEqual "<=" Greater ">"
        Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/="
        PercentEqual "%=" AndEqual "&=" OrEqual "|=" XorEqual "^="
        ShiftLeftEqual "<<="
    }
}

impl Kind {
    /// The kind that was cast to `byte`.
    #[inline(always)]
    pub fn from_byte(byte: u8) -> Self {
        static KINDS: [Kind; 256] = {
            let mut kinds = [Kind::Invalid; 256];
            kinds.split_at_mut(Kind::ALL.len()).0.copy_from_slice(Kind::ALL);
            kinds
        };
        KINDS[usize::from(byte)]
    }

    /// Whether it is a name or a literal.
    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        (Self::Name as u8..=Self::False as u8).contains(&(self as u8))
    }

    pub fn is_keyword(self) -> bool {
        (Self::True..=Self::While).contains(&self)
    }

    pub fn is_assignment(self) -> bool {
        (Self::Equal..=Self::ShiftLeftEqual).contains(&self) || self == Self::ShiftRightEqual
    }
}

/// The words that WGSL keeps for the future.
#[rustfmt::skip]
pub(super) const RESERVED: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment",
    "async", "attribute", "auto", "await", "become", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment",
    "concept", "const_cast", "consteval", "constexpr", "constinit", "crate", "debugger",
    "decltype", "delete", "demote", "demote_to_helper", "do", "dynamic_cast", "enum", "explicit",
    "export", "extends", "extern", "external", "fallthrough", "filter", "final", "finally",
    "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements",
    "import", "inline", "instanceof", "interface", "layout", "lowp", "macro", "macro_rules",
    "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable", "namespace", "new",
    "nil", "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent",
    "noperspective", "null", "nullptr", "of", "operator", "package", "packoffset", "partition",
    "pass", "patch", "pixelfragment", "precise", "precision", "premerge", "priv", "protected",
    "pub", "public", "readonly", "ref", "regardless", "register", "reinterpret_cast", "require",
    "resource", "restrict", "self", "set", "shared", "sizeof", "smooth", "snorm", "static",
    "static_assert", "static_cast", "std", "subroutine", "super", "target", "template", "this",
    "thread_local", "throw", "trait", "try", "type", "typedef", "typeid", "typename", "typeof",
    "union", "unless", "unorm", "unsafe", "unsized", "use", "using", "varying", "virtual",
    "volatile", "wgsl", "where", "with", "writeonly", "yield",
];
