//! Structures: their members and their layout (WGSL §14.4).

use hashbrown::{DefaultHashBuilder, HashMap};
use smallvec::SmallVec;
use xlate_ir::{Diagnostic, Holds, Layout, Member, Run, Scratch, Span, Type, TypeId};

use super::Resolver;
use super::operand::Operand;
use crate::report::{Reported, Result, over_limit};
use crate::syntax::ast::{AttributeKind, Field, FieldId, Name};
use crate::syntax::symbols::Symbol;
use crate::{Code, limits};

/// Finds a member of a declared structure by its name: its index and its type.
pub(super) type MemberIndex<'a> = HashMap<u64, (u32, TypeId), DefaultHashBuilder, &'a Scratch>;

/// The key of a member in a [`MemberIndex`].
#[inline(always)]
pub(super) fn member_key(whole: TypeId, name: Symbol) -> u64 {
    u64::from(whole.bits()) << 32 | name.index() as u64
}

impl Resolver<'_> {
    pub(super) fn structure(&mut self, name: Name, fields: Run<FieldId>) -> Result<Operand> {
        let fields = &self.ast.fields[fields];
        if fields.len() > limits::MEMBERS {
            return self.fail(over_limit(name.span, "the number of members", limits::MEMBERS));
        }
        let mut members = SmallVec::<[Member; 16]>::new();
        members.reserve(fields.len());
        let mut whole = Layout::EMPTY;
        for (index, field) in fields.iter().enumerate() {
            if let Ok(member) = self.structure_member(field, index + 1 == fields.len(), &mut whole)
            {
                members.push(member);
            }
        }
        if members.len() < fields.len() {
            return Err(Reported);
        }
        let ir_name = self.add_name(name);
        let ty = self.module.types.add_struct(
            ir_name,
            &members,
            Layout { size: whole.stride(), ..whole },
            name.span,
        );
        for (index, (field, member)) in (0..).zip(fields.iter().zip(&members)) {
            if let Some((first, _)) =
                self.members.insert(member_key(ty, field.name.symbol), (index, member.ty))
            {
                let message =
                    format!("the member `{}` is declared twice", self.text(field.name.symbol));
                let error = Diagnostic::error(Code::Redeclared, message).at(member.span);
                return self.fail(error.note(members[first as usize].span, "first declared here"));
            }
        }
        self.composite_type(ty, members.iter().map(|member| member.ty), name.span)?;
        Ok(Operand::of_type(ty, name.span))
    }

    /// Places a member at the end of `whole`.
    fn structure_member(
        &mut self,
        field: &Field,
        is_last: bool,
        whole: &mut Layout,
    ) -> Result<Member> {
        use AttributeKind::*;
        let allowed = [Align, Size, Builtin, Location, BlendSrc, Interpolate, Invariant];
        self.allow(field.attributes, &allowed, "a member")?;
        let ty = self.ty(field.ty)?;
        self.check_member_type(ty, is_last, self.ast.span(field.ty))?;
        let offset = whole.append(self.member_layout(field, ty)?);
        let io = self.io(field.attributes)?;
        Ok(Member { name: self.add_name(field.name), ty, offset, io, span: field.name.span })
    }

    fn check_member_type(&mut self, ty: TypeId, is_last: bool, span: Span) -> Result<()> {
        let is_unsized_array = self.module.types.holds(ty).contains(Holds::RUNTIME_COUNT)
            && matches!(self.module.types.get(ty), Type::Array(..));
        match (is_unsized_array, is_last) {
            (false, _) => self.check_part_type(ty, "a member", span),
            (true, true) => Ok(()),
            (true, false) => self.error(
                Code::InvalidType,
                span,
                "only the last member can be a runtime-sized array",
            ),
        }
    }

    fn member_layout(&mut self, field: &Field, ty: TypeId) -> Result<Layout> {
        let mut layout = self.module.types.layout(ty);
        if let Some(attribute) = self.find(field.attributes, AttributeKind::Align) {
            layout.align = self.integer_argument(attribute, layout.align, u32::MAX)?;
            if !layout.align.is_power_of_two() {
                return self.bad_argument(attribute, "a power of two");
            }
        }
        if let Some(attribute) = self.find(field.attributes, AttributeKind::Size) {
            if self.module.types.holds(ty).contains(Holds::RUNTIME_COUNT) {
                return self.fail(attribute.misplaced("a runtime-sized array"));
            }
            layout.size = self.integer_argument(attribute, layout.size, u32::MAX)?;
        }
        Ok(layout)
    }
}
