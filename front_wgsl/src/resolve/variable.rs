//! `var`, `let`, `const` and `override`, and what each address space can hold.

use xlate_ir::{
    Access, AddressSpace, Binding, Diagnostic, Global, Holds, Op, Override, OverrideExpr, Span,
    Type, TypeId,
};

use super::Resolver;
use super::operand::{Form, Operand, Stage};
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::{AttributeKind, Attributes, Expr, LocalId, LocalKind, Name, Variable};

impl Resolver<'_> {
    #[inline]
    pub(super) fn local(&mut self, id: LocalId, variable: Variable) -> Result<()> {
        let local = self.ast.locals[id];
        self.slots[self.ast.slot(id)] = Some(match local.kind {
            LocalKind::Var => self.function_variable(local.name, variable)?,
            LocalKind::Const => self.constant(local.name, variable)?,
            LocalKind::Let | LocalKind::Parameter => self.let_value(local.name, variable)?,
        });
        Ok(())
    }

    /// The initializer, as the stated type or else as a concrete one.
    #[inline(always)]
    fn initializer(&mut self, variable: Variable) -> Result<Operand> {
        let (ty, init) = (self.optional_type(variable.ty), self.value(variable.init));
        match ty? {
            Some(ty) => self.coerce(init?, ty),
            None => self.concretize(init?),
        }
    }

    /// The type and the initializer of a declaration that has at least one of them.
    #[inline]
    fn type_and_initializer(&mut self, variable: Variable) -> Result<(TypeId, Option<Operand>)> {
        if variable.init.is_empty() {
            return Ok((self.ty(variable.ty)?, None));
        }
        self.initializer(variable).map(|init| (init.ty(), Some(init)))
    }

    /// Where to point at the type of a declaration.
    #[inline]
    fn type_span(&self, variable: Variable) -> Span {
        self.ast.span(if variable.ty.is_empty() { variable.init } else { variable.ty })
    }

    #[inline]
    fn let_value(&mut self, name: Name, variable: Variable) -> Result<Operand> {
        // Whatever an expression gives, a `let` can hold.
        let init = self.initializer(variable)?;
        let op = Op::Let { name: self.add_name(name), value: self.lower(init) };
        Ok(self.emit(op, init.ty(), name.span))
    }

    pub(super) fn constant(&mut self, name: Name, variable: Variable) -> Result<Operand> {
        let init = if variable.ty.is_empty() {
            self.value(variable.init)?
        } else {
            self.initializer(variable)?
        };
        self.check_stage(init, Stage::Const, "the initializer of a `const`")?;
        if !init.ty().is_scalar_or_vector()
            && let Some(id) = self.lower(init).as_constant()
        {
            let name = self.add_name(name);
            if self.module.types.holds(init.ty()).contains(Holds::ABSTRACT) {
                self.abstract_names.entry(id).or_insert(name);
            } else {
                self.module.constant_names.push((id, name));
            }
        }
        Ok(init)
    }

    pub(super) fn overridable(
        &mut self,
        name: Name,
        attributes: Attributes,
        variable: Variable,
    ) -> Result<Operand> {
        self.allow(attributes, &[AttributeKind::Id], "an override")?;
        let (ty, init) = self.type_and_initializer(variable)?;
        if !ty.is_scalar() {
            return self.invalid_type(
                ty,
                self.type_span(variable),
                "the type of an override",
                "use a scalar type",
            );
        }
        let default = self.early_value(init, "the default of an override")?;
        let id = self.override_id(attributes)?;
        let declared = Override { name: self.add_name(name), id, ty, default, span: name.span };
        let op = Op::Override { id: self.module.overrides.push(declared) };
        let expr = self.module.override_exprs.push(OverrideExpr { op, ty, span: name.span });
        Ok(Operand::new(Form::Override, expr, ty, name.span))
    }

    fn early_value(
        &mut self,
        init: Option<Operand>,
        what: &str,
    ) -> Result<Option<xlate_ir::Value>> {
        let Some(init) = init else { return Ok(None) };
        self.check_stage(init, Stage::Override, what)?;
        Ok(Some(self.lower(init)))
    }

    fn override_id(&mut self, attributes: Attributes) -> Result<Option<u16>> {
        let Some(attribute) = self.find(attributes, AttributeKind::Id) else { return Ok(None) };
        let id = self.integer_argument(attribute, 0, u16::MAX.into())? as u16;
        if let Some(first) = self.override_ids.insert(id, attribute.span) {
            let error = Diagnostic::error(
                Code::InvalidAttribute,
                format!("two overrides have the id {id}"),
            );
            return self.fail(error.at(attribute.span).note(first, "first given here"));
        }
        Ok(Some(id))
    }

    #[inline]
    fn function_variable(&mut self, name: Name, variable: Variable) -> Result<Operand> {
        if let Some((space, _)) = self.stated_memory(variable.template)?
            && space != AddressSpace::Function
        {
            let message = format!("a `{space}` variable must be declared at module scope");
            return self.error(
                Code::InvalidAddressSpace,
                self.ast.span(variable.template),
                message,
            );
        }
        let (ty, init) = self.type_and_initializer(variable)?;
        self.check_constructible(
            ty,
            "the type of a function's variable",
            self.type_span(variable),
        )?;
        let op = Op::Var { name: self.add_name(name), init: init.map(|init| self.lower(init)) };
        let ty = ty.pointer(AddressSpace::Function, Access::ReadWrite);
        Ok(Operand::new(Form::Reference, self.module.code.push(op, ty, name.span), ty, name.span))
    }

    pub(super) fn global_variable(
        &mut self,
        name: Name,
        attributes: Attributes,
        variable: Variable,
    ) -> Result<Operand> {
        let memory = self.stated_memory(variable.template)?;
        let (ty, init) = self.type_and_initializer(variable)?;
        let resource = self.module.types.resource(ty);
        let (space, access) = self.global_memory(memory, resource, name.span)?;
        if resource != ty {
            self.check_binding_array(ty, space, self.type_span(variable))?;
        }
        if space != AddressSpace::Handle {
            self.check_storable(resource, space, access, Holds::empty(), self.type_span(variable))?;
        }
        if let Some(init) = init.filter(|_| space != AddressSpace::Private) {
            let message = "at module scope only a `private` variable can have an initializer";
            return self.error(Code::InvalidAddressSpace, init.span(), message);
        }
        let init = self.early_value(init, "the initializer of a module-scope variable")?;
        let binding = self.binding(attributes, space, name)?;
        let global =
            Global { name: self.add_name(name), ty, space, access, binding, init, span: name.span };
        let form = if space == AddressSpace::Handle { Form::Runtime } else { Form::Reference };
        Ok(Operand::new(form, self.module.globals.push(global), global.value_type(), name.span))
    }

    /// What the template list of a `var` says.
    #[inline]
    fn stated_memory(&mut self, template: Expr) -> Result<Option<(AddressSpace, Access)>> {
        if template.is_empty() {
            return Ok(None);
        }
        match self.values(template)?[..] {
            [space, ref access @ ..] if access.len() <= 1 => {
                self.memory(space, access.first()).map(Some)
            }
            _ => {
                let message = "`var` takes an address space and at most an access mode";
                self.error(Code::TemplateArguments, self.ast.span(template), message)
            }
        }
    }

    fn global_memory(
        &mut self,
        stated: Option<(AddressSpace, Access)>,
        ty: TypeId,
        span: Span,
    ) -> Result<(AddressSpace, Access)> {
        let is_handle = matches!(
            self.module.types.get(ty),
            Type::Texture(_) | Type::Sampler | Type::ComparisonSampler
        );
        let spaces = "write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`";
        let (message, help) = match (stated, is_handle) {
            (None, true) => return Ok((AddressSpace::Handle, Access::Read)),
            (None, false) => ("a module-scope variable needs an address space", spaces),
            (Some(_), true) => {
                ("a texture or a sampler takes no address space", "write a plain `var`")
            }
            (Some((AddressSpace::Function, _)), _) => {
                ("a `function` variable must be declared in a function", spaces)
            }
            (Some(memory), false) => return Ok(memory),
        };
        self.fail(Diagnostic::error(Code::InvalidAddressSpace, message).at(span).help(help))
    }

    fn binding(
        &mut self,
        attributes: Attributes,
        space: AddressSpace,
        name: Name,
    ) -> Result<Option<Binding>> {
        if !matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Handle) {
            return self.allow(attributes, &[], "a variable that is not a resource").map(|()| None);
        }
        self.allow(attributes, &[AttributeKind::Group, AttributeKind::Binding], "a variable")?;
        let (Some(group), Some(binding)) = (
            self.find(attributes, AttributeKind::Group),
            self.find(attributes, AttributeKind::Binding),
        ) else {
            return self.error(
                Code::MissingAttribute,
                name.span,
                "a resource needs both `@group` and `@binding`",
            );
        };
        let group = self.integer_argument(group, 0, u32::MAX)?;
        Ok(Some(Binding { group, binding: self.integer_argument(binding, 0, u32::MAX)? }))
    }

    /// Checks that a variable or a view of a buffer could give a pointer of this type.
    pub(super) fn check_pointee(
        &mut self,
        ty: TypeId,
        space: AddressSpace,
        access: Access,
        span: Span,
    ) -> Result<()> {
        let is_viewable = matches!(space, AddressSpace::Uniform | AddressSpace::Workgroup)
            && !self.module.types.holds(ty).intersects(Holds::ATOMIC | Holds::BOOL);
        self.check_storable(
            ty,
            space,
            access,
            if is_viewable { Holds::RUNTIME_COUNT } else { Holds::empty() },
            span,
        )
    }

    /// Checks that `space` can hold `ty`, apart from what is `excused`.
    fn check_storable(
        &mut self,
        ty: TypeId,
        space: AddressSpace,
        access: Access,
        excused: Holds,
        span: Span,
    ) -> Result<()> {
        let unshareable = Holds::OPAQUE | Holds::BOOL | Holds::OVERRIDE_COUNT;
        let forbidden = match space {
            AddressSpace::Workgroup => Holds::OPAQUE | Holds::RUNTIME_COUNT,
            AddressSpace::Storage if access.can_write() => unshareable,
            AddressSpace::Storage => unshareable | Holds::ATOMIC,
            AddressSpace::Uniform => unshareable | Holds::ATOMIC | Holds::RUNTIME_COUNT,
            AddressSpace::Immediate => Holds::NOT_CONSTRUCTIBLE | Holds::BOOL | Holds::ARRAY,
            _ => Holds::NOT_CONSTRUCTIBLE,
        };
        let is_wide = space == AddressSpace::Workgroup && self.wide_atomics.contains(&ty);
        match self
            .fault(ty, forbidden - excused)
            .or(is_wide.then_some("`atomic<vec2u>` is only for `storage`"))
        {
            Some(reason) => {
                self.invalid_type(ty, span, &format!("in the `{space}` address space"), reason)
            }
            None => Ok(()),
        }
    }
}
