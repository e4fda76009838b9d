//! `cp.async`, which copies at once, so that there is nothing to wait for.

use xlate_ir::Diagnostic;

use super::Body;
use crate::Result;
use crate::build::{U32, Val};
use crate::translate::memory::Pointer;
use crate::translate::types::Ty;

impl<'a> Body<'a, '_> {
    pub(super) fn copy(&mut self) -> Result<()> {
        if self.modifiers.take_one_of(&["bulk", "reduce"]).is_some() {
            return Err(self.refuse_bulk_copy());
        }
        self.modifiers.ignore(&["async"]);
        if self.modifiers.take("mbarrier") {
            self.modifiers.ignore(&["arrive", "b64"]);
            // Without `.noinc`, the arrival is one more than the barrier expects.
            return match self.modifiers.take("noinc") {
                true => self.arrive(0, self.b.u32(1), false).map(drop),
                false => self.shared_pointer(0).map(drop),
            };
        }
        if self.modifiers.take_one_of(&["commit_group", "wait_group", "wait_all"]).is_some() {
            return Ok(());
        }
        let has_policy = self.modifiers.take("L2::cache_hint");
        self.modifiers.ignore_cache_hints();
        let (to_space, from_space) = (self.space(), self.space());
        let (to, from) = (self.pointer(0, to_space)?, self.pointer(1, from_space)?);
        let bytes = Some(self.program.small_integer(self.operand(2)?)?)
            .filter(|bytes| [4, 8, 16].contains(bytes));
        let bytes = bytes.ok_or_else(|| self.malformed("a copy is of 4, 8 or 16 bytes"))?;
        let wanted = if self.operands.len() > 3 + usize::from(has_policy) {
            self.bytes_to_read(bytes)?
        } else {
            self.b.u32(bytes)
        };
        let words = match wanted.known() {
            Some(known) if known >= bytes.into() => self.load_words(from, bytes, false),
            _ => (0..bytes).step_by(4).map(|start| self.load_part(from, start, wanted)).collect(),
        };
        self.store_words(to, bytes, false, &words);
        Ok(())
    }

    /// The fourth operand of a copy: a count of bytes, or a predicate that says to read none.
    fn bytes_to_read(&mut self, bytes: u32) -> Result<Val<'a>> {
        match self.read(3, Ty::B32) {
            Ok(count) => Ok(count),
            Err(_) => Ok(self.b.u32(bytes).unless(self.read(3, Ty::PRED)?, 0)),
        }
    }

    /// The word at `start`, with zeros from byte `end` on.
    fn load_part(&self, from: Pointer<'a>, start: u32, end: Val<'a>) -> Val<'a> {
        let word = self.b.variable("part", U32);
        self.b.when(end.above(start), || {
            let unused = (end.like(4) - (end - start).min(4)) << 3;
            let pointer = Pointer { address: from.address + start, ..from };
            word.store(self.load_words(pointer, 4, false)[0] << unused >> unused);
        });
        word.load()
    }

    #[cold]
    pub(super) fn refuse_bulk_copy(&self) -> Diagnostic {
        self.refuse("bulk copies have no translation")
    }
}
