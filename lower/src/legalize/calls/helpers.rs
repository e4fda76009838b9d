//! Helpers: the functions that stand in for what a target lacks. They are asked for like any other callee,
//! which gives one for each type.

use xlate_ir::{Module, Name, Op, Scalar, Type, TypeId, Value};

use super::{Arguments, Job, Routine};
use crate::legalize::build::{Builder, Values};
use crate::legalize::{Legalizer, Operand};

/// A function that lowering writes itself.
pub struct Helper {
    /// Unique among helpers.
    name: &'static str,
    params: &'static [&'static str],
    body: Body,
}

enum Body {
    /// Arithmetic for one signature.
    Fixed(fn(&mut Builder, &[Value]) -> Value),
    /// Arithmetic for whatever type the first argument has.
    Generic(fn(&mut Builder, &[Value]) -> Value),
    /// Work on the memory or the texture that the first argument refers to.
    Access(fn(&mut Legalizer, &[Operand]) -> Option<Value>),
}

type Names = &'static [&'static str];

impl Helper {
    pub const fn fixed(
        name: &'static str,
        params: Names,
        body: fn(&mut Builder, &[Value]) -> Value,
    ) -> Self {
        Self { name, params, body: Body::Fixed(body) }
    }

    pub const fn generic(
        name: &'static str,
        params: Names,
        body: fn(&mut Builder, &[Value]) -> Value,
    ) -> Self {
        Self { name, params, body: Body::Generic(body) }
    }

    pub(in crate::legalize) const fn access(
        name: &'static str,
        params: Names,
        body: fn(&mut Legalizer, &[Operand]) -> Option<Value>,
    ) -> Self {
        Self { name, params, body: Body::Access(body) }
    }
}

impl PartialEq for Helper {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::hash::Hash for Helper {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Legalizer<'_> {
    /// A call of `helper` that gives a `ty`.
    pub(in crate::legalize) fn helper(
        &mut self,
        helper: &'static Helper,
        ty: TypeId,
        args: &[Operand],
    ) -> Value {
        self.call_routine(Routine::Helper(helper), self.b.span, ty, args)
    }

    /// Likewise, with plain values.
    pub(in crate::legalize) fn polyfill(
        &mut self,
        helper: &'static Helper,
        ty: TypeId,
        args: &[Value],
    ) -> Value {
        let args: Arguments = args.iter().map(|&arg| arg.into()).collect();
        self.helper(helper, ty, &args)
    }

    /// Builds `helper` as `job` describes, and gives its name and its result type.
    pub(in crate::legalize) fn helper_function(
        &mut self,
        helper: &Helper,
        job: Job,
    ) -> (Name, TypeId) {
        let args = self.receive(job, &|module, at| module.names.add(helper.params[at]));
        let value = match helper.body {
            Body::Fixed(body) | Body::Generic(body) => {
                let values: Values = args.iter().map(|&arg| self.materialize(arg)).collect();
                Some(body(&mut self.b, &values))
            }
            Body::Access(body) => body(self, &args),
        };
        if value.is_some() {
            self.b.statement(Op::Return { value });
        }
        let mut name = self.b.module.names.add(helper.name);
        if let Some(ty) = self.pointee(args[0]).filter(|_| !matches!(helper.body, Body::Fixed(_))) {
            name = with_type(&mut self.b.module, name, ty);
        }
        (self.name_after_root(name, job), value.map_or(TypeId::VOID, |value| self.b.ty(value)))
    }
}

/// `name` followed by `_i32`, `_vec3f`, `_mat4x4f`, `_Light` or the like.
fn with_type(module: &mut Module, name: Name, ty: TypeId) -> Name {
    let digit = |count: u32| ["2", "3", "4"][count as usize - 2];
    let letter = |scalar: Scalar| match scalar {
        Scalar::F16 => "h",
        Scalar::F32 | Scalar::I32 | Scalar::U32 => &scalar.name()[..1],
        _ => scalar.name(),
    };
    let suffix = match module.types.get(ty) {
        Type::Scalar(scalar) => ["_", scalar.name()].concat(),
        Type::Vector(scalar, size) => ["_vec", digit(size), letter(scalar)].concat(),
        Type::Matrix(scalar, columns, rows) => {
            ["_mat", digit(columns), "x", digit(rows), letter(scalar)].concat()
        }
        Type::Struct(id) => ["_", &module.names[module.types[id].name]].concat(),
        Type::Array(..) => "_array".to_owned(),
        _ => return name,
    };
    module.names.add_suffixed(name, &suffix)
}
