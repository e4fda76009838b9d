//! Keeps the copy of an array or a structure apart from its variable.
//!
//! If a copy is all that reads a variable, DXC uses the variable in its place, even though that is written
//! afterwards. It does not do so to a copy that is itself assigned again.

use xlate_ir::{AddressSpace, InstId, Op, Value};

use crate::Needs;
use crate::legalize::Legalizer;
use crate::legalize::calls::Helper;

static SNAPSHOT: Helper = Helper::generic("snapshot", &["value"], |b, args| {
    let copy = b.var("copy", args[0]);
    b.store(copy, args[0]);
    b.load(copy)
});

impl Legalizer<'_> {
    /// `loaded`, an array or a structure that the source's `load` has read through `pointer`.
    pub(in crate::legalize) fn kept_apart(
        &mut self,
        load: InstId,
        pointer: Value,
        loaded: Value,
    ) -> Value {
        if self.needs(Needs::SNAPSHOTS) && self.may_change_after(load, pointer) {
            return self.polyfill(&SNAPSHOT, self.b.ty(loaded), &[loaded]);
        }
        loaded
    }

    /// DXC makes a variable of each member, but never of an element.
    fn may_change_after(&mut self, load: InstId, mut pointer: Value) -> bool {
        let code = &self.source.code;
        while let Some(Op::Member { base, .. }) = code.op_of(pointer) {
            pointer = base;
        }
        match pointer.as_inst().map(|id| (id, code[id].op)) {
            Some((_, Op::Index { .. })) => false,
            Some((variable, Op::Var { .. })) => {
                self.survey.note(variable).last_change > Some(load)
                    && !matches!(code[InstId::new(load.index() + 1)].op, Op::Return { .. })
            }
            _ => matches!(
                self.source.type_of(pointer).space(),
                Some(AddressSpace::Function | AddressSpace::Private)
            ),
        }
    }
}
