//! Functions and entry points.

use xlate_ir::{Diagnostic, EntryPoint, Function, Io, Op, Run, Span, Stage, TypeId, Value};

use super::attribute::IO;
use super::directive::Extension;
use super::flow::{Behavior, Flow};
use super::operand::{self, Operand};
use super::{Entity, Resolver};
use crate::report::{Result, over_limit};
use crate::syntax::ast::{self, Attribute, AttributeKind, Attributes, Field, Name};
use crate::{Code, limits};

impl Resolver<'_> {
    /// Resolves a function. An error in its attributes or its body does not fail its callers.
    pub(super) fn function(
        &mut self,
        name: Name,
        attributes: Attributes,
        function: &ast::Function,
    ) -> Result<Entity> {
        let outer_filters = self.filters;
        self.apply_filter_attributes(attributes);
        let entry_point = self.function_attributes(name, attributes, function);
        self.function_locals = function.locals;
        let declared = self.definition(name, function);
        self.function_locals = Run::EMPTY;
        self.filters = outer_filters;
        let id = self.module.functions.push(declared?);
        self.module.entry_points.extend(entry_point.ok().flatten());
        Ok(Entity::Function {
            id,
            must_use: self.find(attributes, AttributeKind::MustUse).is_some(),
        })
    }

    fn definition(&mut self, name: Name, function: &ast::Function) -> Result<Function> {
        let parameters = &self.ast.fields[function.parameters];
        if parameters.len() > limits::PARAMETERS {
            return self.fail(over_limit(
                name.span,
                "the number of parameters",
                limits::PARAMETERS,
            ));
        }
        let (first, mut signature) = (self.module.code.next_id(), Ok(()));
        for (field, local) in parameters.iter().zip(function.locals) {
            let parameter = self.parameter(field);
            self.slots[self.ast.slot(local)] = parameter.ok();
            signature = signature.and(parameter.map(drop));
        }
        let result = self.result_type(function);
        self.flow = Flow::of_function(result.ok(), self.ast.span(function.result));
        if self.block(function.body).contains(Behavior::NEXT)
            && result.is_ok_and(|ty| ty != TypeId::VOID)
        {
            self.missing_return(name, function);
        }
        let (insts, param_count) = (self.module.code.run_from(first), parameters.len() as u32);
        signature.and(result).map(|result| Function {
            name: self.add_name(name),
            insts,
            param_count,
            result,
            span: name.span,
        })
    }

    fn parameter(&mut self, field: &Field) -> Result<Operand> {
        let ty = self.ty(field.ty)?;
        self.check_passable(ty, "the type of a parameter", self.ast.span(field.ty))?;
        let op = Op::Param { name: self.add_name(field.name) };
        Ok(self.emit(op, ty, field.name.span))
    }

    fn result_type(&mut self, function: &ast::Function) -> Result<TypeId> {
        let Some(ty) = self.optional_type(function.result)? else { return Ok(TypeId::VOID) };
        self.check_constructible(ty, "returned", self.ast.span(function.result)).map(|()| ty)
    }

    #[cold]
    fn missing_return(&mut self, name: Name, function: &ast::Function) {
        let end = self.ast.blocks[function.body].span.end;
        let error = Diagnostic::error(
            Code::MissingReturn,
            format!("`{}` can end without a `return`", self.text(name.symbol)),
        );
        let error = error.label(Span::new(end - 1, end), "control can reach this");
        self.reporter.report(
            error.note(self.ast.span(function.result), "it must return a value of this type"),
        );
    }

    /// Checks the attributes of a function, its parameters and its result.
    fn function_attributes(
        &mut self,
        name: Name,
        attributes: Attributes,
        function: &ast::Function,
    ) -> Result<Option<EntryPoint>> {
        use AttributeKind::*;
        let allowed = [Vertex, Fragment, Compute, Diagnostic, MustUse, WorkgroupSize, SubgroupSize];
        let stage = self.stage(attributes)?;
        match stage {
            Some(Stage::Compute) => self.allow(attributes, &allowed, "a function")?,
            _ => self.allow(
                attributes,
                &allowed[..5],
                "a function that is not a `@compute` entry point",
            )?,
        }
        if let Some(attribute) =
            self.find(attributes, MustUse).filter(|_| function.result.is_empty())
        {
            return self.fail(attribute.misplaced("a function that returns nothing"));
        }
        let parameters = self.ast.fields[function.parameters].iter().map(|field| field.attributes);
        let Some(stage) = stage else {
            let mut lists = parameters.chain([function.result_attributes]);
            let place = "a parameter or the result of a function that is not an entry point";
            return lists.try_for_each(|list| self.allow(list, &[], place)).map(|()| None);
        };
        Ok(Some(EntryPoint {
            function: self.module.functions.next_handle(),
            stage,
            params: parameters
                .map(|list| self.stage_io(list, "a parameter"))
                .collect::<Result<_>>()?,
            result: self.stage_io(function.result_attributes, "a result")?,
            result_span: self.ast.span(function.result),
            workgroup_size: (stage == Stage::Compute)
                .then(|| self.workgroup_size(name, attributes))
                .transpose()?,
            subgroup_size: self
                .find(attributes, SubgroupSize)
                .map(|size| self.subgroup_size(size))
                .transpose()?,
        }))
    }

    fn stage(&mut self, attributes: Attributes) -> Result<Option<Stage>> {
        let mut stages =
            self.ast.attributes[attributes].iter().filter_map(|attribute| match attribute.kind {
                AttributeKind::Vertex => Some((Stage::Vertex, attribute)),
                AttributeKind::Fragment => Some((Stage::Fragment, attribute)),
                AttributeKind::Compute => Some((Stage::Compute, attribute)),
                _ => None,
            });
        match (stages.next(), stages.next()) {
            (Some((_, first)), Some((_, second))) => self.repeated(second, first),
            (first, _) => Ok(first.map(|(stage, _)| stage)),
        }
    }

    fn stage_io(&mut self, attributes: Attributes, place: &str) -> Result<Io> {
        self.allow(attributes, IO, place)?;
        self.io(attributes)
    }

    fn workgroup_size(&mut self, name: Name, attributes: Attributes) -> Result<[Value; 3]> {
        let Some(attribute) = self.find(attributes, AttributeKind::WorkgroupSize) else {
            return self.error(
                Code::MissingAttribute,
                name.span,
                "a `@compute` entry point needs `@workgroup_size`",
            );
        };
        let arguments = self.values(attribute.values)?;
        let ty = self.common_integer_type(&arguments)?;
        let one = self.one(ty, attribute.span);
        let mut sizes = [self.lower(one); 3];
        for (size, &argument) in sizes.iter_mut().zip(&arguments) {
            let argument = self.coerce(argument, ty)?;
            *size = self.pipeline_size(attribute, argument, "at least 1", |size| size > 0)?;
        }
        Ok(sizes)
    }

    fn subgroup_size(&mut self, attribute: &Attribute) -> Result<Value> {
        self.require(Extension::SubgroupSizeControl, "@subgroup_size", attribute.span)?;
        let argument = self.value(attribute.values).and_then(|argument| self.integer(argument))?;
        self.pipeline_size(attribute, argument, "a power of two", |size| {
            size > 0 && size.count_ones() == 1
        })
    }

    /// A size that the pipeline may set. If it is known now, it must be as `wanted`.
    fn pipeline_size(
        &mut self,
        attribute: &Attribute,
        size: Operand,
        wanted: &str,
        is_valid: fn(i64) -> bool,
    ) -> Result<Value> {
        self.check_stage(size, operand::Stage::Override, "the argument of this attribute")?;
        match self.literal(size) {
            Some(literal) if !is_valid(literal.as_int()) => self.bad_argument(attribute, wanted),
            _ => Ok(self.lower(size)),
        }
    }
}
