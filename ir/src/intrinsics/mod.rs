//! The built-in functions: one static table that overload resolution, messages, validation and lowering read.
//!
//! A new built-in is a row in `table.rs`, its evaluation if it is constant, and a spelling for each target.

mod class;
mod mismatch;
mod pattern;
mod resolve;
mod result_struct;
mod signature;
mod table;
#[cfg(test)]
mod tests;

pub use self::class::{Effects, Touch, Uniformity};
pub use self::resolve::{MAX_PARAMS, Resolved};
pub use self::result_struct::ResultStruct;
pub(crate) use self::result_struct::exponent_of;
use self::signature::Signature;
pub use self::signature::{Param, Usage};
pub use self::table::Intrinsic;
use crate::Stages;

impl Intrinsic {
    /// The stages that may call it.
    #[inline]
    pub const fn stages(self) -> Stages {
        self.row().class.stages
    }

    /// The uniform control flow that a call needs.
    #[inline]
    pub const fn uniformity(self) -> Option<Uniformity> {
        self.row().class.uniformity
    }

    /// Whether it is an error to drop the result.
    #[inline]
    pub const fn must_use(self) -> bool {
        self.row().class.must_use
    }

    /// Whether the evaluator computes it, in const-expressions and override-expressions.
    #[inline]
    pub const fn is_const(self) -> bool {
        self.row().class.is_const
    }

    /// The extension that an `enable` directive must name.
    #[inline]
    pub const fn enable(self) -> Option<&'static str> {
        self.row().class.enable
    }

    /// What keeps a call from being moved or dropped. It is empty for a pure function.
    #[inline]
    pub const fn effects(self) -> Effects {
        self.row().class.effects
    }

    /// What it does to its pointer or texture argument, if it has one.
    #[inline]
    pub const fn touch(self) -> Option<Touch> {
        self.row().class.touch
    }

    /// Its overloads. No two accept the same arguments.
    #[inline]
    pub fn overloads(self) -> impl Iterator<Item = OverloadId> {
        let count = self.row().signatures.len() as u8;
        (0..count).map(move |index| OverloadId { intrinsic: self, index })
    }
}

/// One overload of one built-in function: a list of parameters, generic over their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverloadId {
    intrinsic: Intrinsic,
    index: u8,
}

impl OverloadId {
    /// The function.
    #[inline]
    pub const fn intrinsic(self) -> Intrinsic {
        self.intrinsic
    }

    /// Its parameters, one for each argument of a call.
    #[inline]
    pub const fn params(self) -> &'static [Param] {
        self.signature().params
    }

    /// The place of the first parameter with this usage.
    #[inline]
    pub fn position(self, usage: Usage) -> Option<usize> {
        self.params().iter().position(|param| param.usage == usage)
    }

    #[inline]
    const fn signature(self) -> &'static Signature {
        &self.intrinsic.row().signatures[self.index as usize]
    }
}
