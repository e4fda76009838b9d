//! What an instruction does. Every operation has WGSL's meaning until lowering says otherwise.

use super::{BinaryFlags, BinaryOp, InstId, Operands, UnaryOp, Value};
use crate::{FunctionId, Name, OverloadId, OverrideId, Severity};

/// An operation and its operands.
///
/// Control flow is structured, as markers in the flat list:
///
/// ```text
/// If … [Else …] End
/// Loop … [Continuing … [BreakIf]] End
/// Switch Case … Case … End
/// ShortCircuit … Merge
/// ```
///
/// A marker's `next` is the following marker of the same construct. Pass `None`: [`Code::push_marker`]
/// fills it in. A value is visible to the end of its clause, and a loop body's in its `Continuing` too.
/// An `else if` is an `If` inside an `Else`, so nesting has no limit: walk it with a stack, not by recursion.
///
/// [`Code::push_marker`]: super::Code::push_marker
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's text describes its fields")]
pub enum Op {
    /// A parameter of the function.
    Param { name: Name },
    /// A pointer to a function variable, which is set to `init` or to zero each time this is reached.
    Var { name: Name, init: Option<Value> },
    /// `value` under the author's name. It is a run-time value even if `value` is a constant.
    Let { name: Name, value: Value },
    /// Nothing, but `value` counts as used: `_ = texture;` needs a slot, and `_ = 1 / o;` can fail.
    Mention { value: Value },
    /// The value of an override. It appears only among override-expressions.
    Override { id: OverrideId },

    /// What `pointer` points at.
    Load { pointer: Value },
    /// Writes `value`, leaving padding alone.
    Store { pointer: Value, value: Value },
    /// The element, column or component of `base` at an integer `index`; a pointer if `base` is one.
    Index { base: Value, index: Value },
    /// The member of a structure or the component of a vector; a pointer if `base` is one.
    Member { base: Value, index: u32 },
    /// A pointer to what lies `offset` bytes into the untyped `buffer`, unchecked. Lowering makes these.
    View { buffer: Value, offset: Value },
    /// Two to four components of a vector value; the result's type says how many.
    Swizzle { vector: Value, pattern: [u8; 4] },

    /// A composite of `parts`: every element, member or column; for a matrix also every scalar; for a
    /// vector, scalars and vectors of its own scalar type.
    Construct { parts: Operands },
    /// A vector with the scalar `value` in every component.
    Splat { value: Value },
    /// A scalar, vector or matrix as the same shape of another scalar type.
    ///
    /// On a pointer to a buffer: the same bytes, with the length that the result's type states.
    /// On a pointer to a `u32` in workgroup memory: the same word, as an atomic.
    /// From a `u64` to a device pointer: the scalar, vector or atomic at that address.
    Convert { value: Value },
    /// The bits of a scalar or a vector as another type of the same size.
    Bitcast { value: Value },
    /// An operator on a scalar or a vector.
    Unary { op: UnaryOp, value: Value },
    /// An operator. Arithmetic may mix a vector with a scalar, and `*` is linear algebra on matrices.
    Binary { op: BinaryOp, flags: BinaryFlags, left: Value, right: Value },

    /// A call of a function of the module.
    Call { function: FunctionId, args: Operands },
    /// A call of a built-in function. `severity` is that of a breach of its uniformity requirement here;
    /// it is `None` where there is no requirement or it is switched off.
    Intrinsic { overload: OverloadId, severity: Option<Severity>, args: Operands },

    /// Opens the code that runs when `condition` holds.
    If { condition: Value, next: Option<InstId> },
    /// Opens the code that runs when it does not.
    Else { next: Option<InstId> },
    /// Opens a body that repeats until something leaves it.
    Loop { next: Option<InstId> },
    /// Opens the code that runs between passes.
    Continuing { next: Option<InstId> },
    /// Opens a choice by an integer. A `Case` follows at once, and exactly one is the default.
    Switch { selector: Value, next: Option<InstId> },
    /// Opens the code for the constants in `selectors`. It never falls through.
    Case { selectors: Operands, default: bool, next: Option<InstId> },
    /// Closes an `If`, a `Loop` or a `Switch`.
    End,
    /// Opens the right side of `&&` or `||`, which runs only if `left` does not decide.
    ShortCircuit { op: BinaryOp, left: Value, next: Option<InstId> },
    /// Closes the `ShortCircuit` at `start`, which is filled in like `next`, and gives its result.
    Merge { right: Value, start: Option<InstId> },

    /// Leaves the innermost loop or switch.
    Break,
    /// The condition of a `for` or a `while`: leaves the loop unless it holds. It stands directly in the
    /// loop's body, after nothing but what computes `condition`.
    BreakUnless { condition: Value },
    /// Leaves the loop if `condition` holds. It is the last instruction of a `Continuing`.
    BreakIf { condition: Value },
    /// Goes to the innermost loop's `Continuing`.
    Continue,
    /// Leaves the function.
    Return { value: Option<Value> },
    /// Makes the invocation a helper: it runs on, but nothing that it writes is seen outside.
    Discard,
}

impl Op {
    /// A binary operator without flags.
    #[inline]
    pub const fn binary(op: BinaryOp, left: Value, right: Value) -> Self {
        Self::Binary { op, flags: BinaryFlags::empty(), left, right }
    }

    /// Whether it opens, continues or closes a construct.
    #[inline]
    pub const fn is_marker(&self) -> bool {
        matches!(
            self,
            Self::If { .. }
                | Self::Else { .. }
                | Self::Loop { .. }
                | Self::Continuing { .. }
                | Self::Switch { .. }
                | Self::Case { .. }
                | Self::End
                | Self::ShortCircuit { .. }
                | Self::Merge { .. }
        )
    }

    /// Whether it is the first marker of a construct.
    #[inline]
    pub(crate) const fn opens_construct(&self) -> bool {
        matches!(
            self,
            Self::If { .. } | Self::Loop { .. } | Self::Switch { .. } | Self::ShortCircuit { .. }
        )
    }

    /// Whether it is a marker that ends the clause before it, and computes nothing.
    #[inline]
    pub const fn ends_clause(&self) -> bool {
        matches!(self, Self::Else { .. } | Self::Case { .. } | Self::Continuing { .. } | Self::End)
    }

    /// Whether the rest of its clause cannot be reached.
    #[inline]
    pub const fn is_jump(&self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return { .. })
    }

    /// Its operands in the pool.
    #[inline]
    pub const fn pooled(&self) -> Option<Operands> {
        match *self {
            Self::Construct { parts: list }
            | Self::Call { args: list, .. }
            | Self::Intrinsic { args: list, .. }
            | Self::Case { selectors: list, .. } => Some(list),
            _ => None,
        }
    }

    /// Visits the operands that it holds itself, in evaluation order. See also [`pooled`](Self::pooled).
    #[inline(always)]
    pub fn for_each_inline_operand(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Self::Var { init: Some(value), .. }
            | Self::Return { value: Some(value) }
            | Self::Let { value, .. }
            | Self::Mention { value }
            | Self::Load { pointer: value }
            | Self::Member { base: value, .. }
            | Self::Swizzle { vector: value, .. }
            | Self::Splat { value }
            | Self::Convert { value }
            | Self::Bitcast { value }
            | Self::Unary { value, .. }
            | Self::If { condition: value, .. }
            | Self::Switch { selector: value, .. }
            | Self::ShortCircuit { left: value, .. }
            | Self::Merge { right: value, .. }
            | Self::BreakUnless { condition: value }
            | Self::BreakIf { condition: value } => visit(value),
            Self::Store { pointer: first, value: second }
            | Self::Index { base: first, index: second }
            | Self::View { buffer: first, offset: second }
            | Self::Binary { left: first, right: second, .. } => {
                visit(first);
                visit(second);
            }
            _ => {}
        }
    }

    /// The `next` of a marker that has one.
    #[inline]
    pub(super) const fn link(&mut self) -> Option<&mut Option<InstId>> {
        match self {
            Self::If { next, .. }
            | Self::Else { next }
            | Self::Loop { next }
            | Self::Continuing { next }
            | Self::Switch { next, .. }
            | Self::Case { next, .. }
            | Self::ShortCircuit { next, .. } => Some(next),
            _ => None,
        }
    }
}
