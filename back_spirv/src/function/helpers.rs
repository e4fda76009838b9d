//! The functions that the writer adds for itself, each written once, after the program's own.

use hashbrown::HashMap;
use spirv::{LoopControl, Op as Spv, StorageClass};
use xlate_ir::{Type, TypeId};

use super::{Words, Writer};
use crate::Version;
use crate::builder::{Form, Id, is_aggregate};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    /// Ends the invocation.
    Kill,
    /// Gives an array or a structure this form, from its other one.
    ChangeForm(TypeId, Form),
}

#[derive(Default)]
pub struct Helpers {
    ids: HashMap<Helper, Id>,
    unwritten: Vec<(Helper, Id)>,
}

impl Writer<'_> {
    /// The id of `helper`, which will be written.
    pub(super) fn helper(&mut self, helper: Helper) -> Id {
        let Helpers { ids, unwritten } = &mut self.helpers;
        *ids.entry(helper).or_insert_with(|| {
            let id = self.builder.id();
            unwritten.push((helper, id));
            id
        })
    }

    /// `value`, of type `ty`, in the form `to` rather than the other.
    pub(super) fn change_form(&mut self, value: Id, ty: TypeId, to: Form) -> Id {
        if !is_aggregate(ty) {
            return value;
        }
        let result = self.builder.ty_in(ty, to);
        if self.builder.version >= Version::V1_4 {
            return self.compute_as(Spv::CopyLogical, result, &[value]);
        }
        let function = self.helper(Helper::ChangeForm(ty, to));
        self.compute_as(Spv::FunctionCall, result, &[function, value])
    }

    pub(super) fn write_helpers(&mut self) {
        while let Some((helper, id)) = self.helpers.unwritten.pop() {
            match helper {
                Helper::Kill => self.write_kill(id),
                Helper::ChangeForm(ty, to) => self.write_change_form(id, ty, to),
            }
        }
    }

    fn write_kill(&mut self, id: Id) {
        let void = self.builder.ty(TypeId::VOID);
        self.open_function(id, &[void]);
        let start = self.builder.code.len();
        self.kill();
        self.close_function(start, TypeId::VOID);
    }

    fn write_change_form(&mut self, id: Id, ty: TypeId, to: Form) {
        /// The longest array that is rebuilt element by element, which keeps it in registers.
        const UNROLLED: u32 = 16;
        let signature = [to, to.other()].map(|form| self.builder.ty_in(ty, form));
        let source = self.open_function(id, &signature);
        let start = self.builder.code.len();
        let count = self.module.types.part_count(ty).unwrap_or(0);
        let result = match self.module.types.get(ty) {
            Type::Array(element, _) if count > UNROLLED => {
                let [target, origin] = signature.map(|ty| self.scratch_variable(ty));
                self.emit(Spv::Store, [origin, source]);
                self.copy_elements([target, origin], element, count, to);
                self.compute_as(Spv::Load, signature[0], &[target])
            }
            _ => self.rebuild(source, ty, count, to),
        };
        self.end_block(Spv::ReturnValue, [result]);
        self.close_function(start, ty);
    }

    fn rebuild(&mut self, source: Id, ty: TypeId, count: u32, to: Form) -> Id {
        let mut parts = Words::new();
        let types = &self.module.types;
        for (index, part) in (0..count).filter_map(|index| Some((index, types.part(ty, index)?))) {
            let before = self.builder.ty_in(part, to.other());
            let value = self.compute_as(Spv::CompositeExtract, before, &[source, index]);
            parts.push(self.change_form(value, part, to));
        }
        let after = self.builder.ty_in(ty, to);
        self.compute_as(Spv::CompositeConstruct, after, &parts)
    }

    /// A function variable, which may have a laid-out type in the versions that lack `OpCopyLogical`.
    fn scratch_variable(&mut self, ty: Id) -> Id {
        let pointer = self.builder.pointer_to(ty, StorageClass::Function);
        self.local(pointer, None)
    }

    /// A loop that fills the array variable `target` from `origin`.
    fn copy_elements(&mut self, [target, origin]: [Id; 2], element: TypeId, count: u32, to: Form) {
        let [header, body, merge, next] = [(); 4].map(|()| self.builder.id());
        let [zero, one, count] = [0, 1, count].map(|number| self.builder.number(number));
        let entry = self.end_block(Spv::Branch, [header]);
        self.enter(header);
        let index = self.compute(Spv::Phi, TypeId::U32, [zero, entry, next, body]);
        let more = self.compute(Spv::ULessThan, TypeId::BOOL, [index, count]);
        self.emit(Spv::LoopMerge, [merge, body, LoopControl::NONE.bits()]);
        self.end_block(Spv::BranchConditional, [more, body, merge]);

        self.enter(body);
        let [after, before] = [to, to.other()].map(|form| self.builder.ty_in(element, form));
        let [destination, place] = [(target, after), (origin, before)].map(|(array, ty)| {
            let pointer = self.builder.pointer_to(ty, StorageClass::Function);
            self.compute_as(Spv::AccessChain, pointer, &[array, index])
        });
        let value = self.compute_as(Spv::Load, before, &[place]);
        let value = self.change_form(value, element, to);
        self.emit(Spv::Store, [destination, value]);
        let counter = self.builder.ty(TypeId::U32);
        self.emit(Spv::IAdd, [counter, next, index, one]);
        self.end_block(Spv::Branch, [header]);
        self.join(merge);
    }
}
