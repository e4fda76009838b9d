//! Operations that a dialect spells as a call, as a pattern of text, or through a helper function.

use xlate_ir::{Scalar, TypeId, Value};

use super::{Dialect, Ident, Precedence, Printer, Role};

/// How a dialect spells an operation. Each is a postfix expression.
///
/// The text of a pattern or a definition has placeholders:
///
/// | | |
/// |---|---|
/// | `$0` … `$3` | an operand, as an argument |
/// | `$a` … `$d` | an operand, in parentheses unless it is a postfix expression |
/// | `$T`, `$V`, `$R` | the type of the first operand, of the last, and of the result |
/// | `$F`, `$I`, `$U` | `$T` with `f32`, `i32` or `u32` components |
/// | `$N` | the helper's name |
#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// A library function that takes the operands in order.
    Call(&'static str),
    /// An expression.
    Pattern(&'static str),
    /// A function that takes the operands in order, and is defined once for each type.
    Helper {
        /// The name that it would like.
        name: &'static str,
        /// Its text.
        definition: &'static str,
    },
}

/// A helper function that has been defined.
pub(super) struct Helper {
    key: ([TypeId; 2], &'static str),
    name: Ident,
}

impl<D: Dialect> Printer<'_, D> {
    /// Appends an operation on `args` that gives a `result`.
    #[inline(never)]
    pub fn spell(&mut self, spelling: Spelling, args: &[Value], result: TypeId) {
        match spelling {
            Spelling::Call(name) => {
                debug_assert!(D::RESERVED.protects(name), "a local could hide `{name}`");
                self.put(name).call(args)
            }
            Spelling::Pattern(pattern) => self.expand(pattern, args, result, None),
            Spelling::Helper { name, definition } => {
                let types = [self.module.type_of(args[0]), result];
                let name = self.helper(name, types, &|p, name| {
                    p.expand(definition, args, result, Some(name));
                });
                self.ident(name).call(args);
            }
        }
    }

    /// The name of the helper function `wanted` for these `types`. The first time, `define` writes it.
    pub fn helper(
        &mut self,
        wanted: &'static str,
        types: [TypeId; 2],
        define: &dyn Fn(&mut Self, Ident),
    ) -> Ident {
        // The keys are built-in types, so the list stays short.
        if let Some(helper) = self.helpers.iter().find(|helper| helper.key == (types, wanted)) {
            return helper.name;
        }
        let name = self.new_name(wanted, Role::Global);
        self.helpers.push(Helper { key: (types, wanted), name });
        self.declare(|p| {
            define(p, name);
            p.put("\n\n");
        });
        name
    }

    fn call(&mut self, args: &[Value]) {
        self.put("(");
        for (index, &arg) in args.iter().enumerate() {
            self.comma(index).argument(args, index, arg, Precedence::Any);
        }
        self.put(")");
    }

    /// The first argument picks the overload, unless a later one of its type is not a literal.
    #[inline]
    fn argument(&mut self, args: &[Value], index: usize, arg: Value, context: Precedence) {
        let decides = |&other: &Value| {
            other.as_constant().is_none() && self.module.type_of(other) == self.module.type_of(arg)
        };
        if index == 0 && arg.as_constant().is_some() && !args.iter().any(decides) {
            self.typed(arg, context);
        } else {
            self.operand(arg, context);
        }
    }

    #[inline(never)]
    fn expand(&mut self, text: &str, args: &[Value], result: TypeId, name: Option<Ident>) {
        let module = self.module;
        let type_at = |index: usize| module.type_of(args[index]);
        let mut pieces = text.as_bytes().split(|&byte| byte == b'$');
        self.out.extend_from_slice(pieces.next().unwrap_or_default());
        for piece in pieces {
            match (piece[0], name) {
                (digit @ b'0'..=b'3', _) => {
                    let index = usize::from(digit - b'0');
                    self.argument(args, index, args[index], Precedence::Any);
                }
                (letter @ b'a'..=b'd', _) => _ = self.base(args[usize::from(letter - b'a')]),
                (b'T', _) => _ = self.ty(type_at(0)),
                (b'V', _) => _ = self.ty(type_at(args.len() - 1)),
                (b'R', _) => _ = self.ty(result),
                (b'I', _) => _ = self.ty(type_at(0).with_scalar(Scalar::I32)),
                (b'F', _) => _ = self.ty(type_at(0).with_scalar(Scalar::F32)),
                (b'U', _) => _ = self.ty(type_at(0).with_scalar(Scalar::U32)),
                (b'N', Some(name)) => _ = self.ident(name),
                _ => unreachable!("`{text}` has an unknown placeholder"),
            }
            self.out.extend_from_slice(&piece[1..]);
        }
    }
}
