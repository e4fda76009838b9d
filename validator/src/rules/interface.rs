//! What may enter and leave a stage.
//!
//! A rule that needs no stage holds for every structure, used or not, and is checked once there.

use smallvec::SmallVec;
use xlate_ir::{
    Builtin, Count, Diagnostic, EntryPoint, Interpolation, Io, Member, Module, Scalar, Span, Stage,
    Stages, Type, TypeId, limits,
};

use crate::Code;
use crate::report::Report;

const MAX_CLIP_DISTANCES: u32 = 8;

/// A parameter, a result or a member, with its attributes.
#[derive(Clone, Copy)]
struct Item {
    io: Io,
    ty: TypeId,
    span: Span,
}

impl From<&Member> for Item {
    fn from(&Member { io, ty, span, .. }: &Member) -> Self {
        Self { io, ty, span }
    }
}

pub fn check_structs(module: &Module, report: &mut Report<'_>) {
    for ty in module.types.interned() {
        let members = module.types.members(ty);
        let mut located = SmallVec::<[(u32, u32); 16]>::new();
        let mut blends = false;
        for (member, index) in members.iter().zip(0..) {
            check_type(module, member.into(), report);
            if let Some(location) = member.io.location {
                located.push((location, index));
                blends |= member.io.blend_source.is_some();
            }
        }
        let member = |index: u32| &members[index as usize];
        if blends {
            let located: Vec<_> = located.iter().map(|&(_, index)| member(index)).collect();
            check_blend_sources(module, &located, report);
            continue;
        }
        located.sort_unstable();
        for &[(first_location, first), (location, second)] in located.array_windows() {
            if location == first_location {
                report.push(location_twice(location, member(first).span, member(second).span));
            }
        }
    }
}

pub fn check_entry(module: &Module, entry: &EntryPoint, report: &mut Report<'_>) {
    let function = &module.functions[entry.function];
    let mut inputs = Side::new(module, entry.stage, Direction::Input, report);
    for (param, &io) in function.params().into_iter().zip(&entry.params) {
        inputs.declaration(Item { io, ty: module.code[param].ty, span: module.code.span(param) });
    }
    inputs.check_locations();

    let mut outputs = Side::new(module, entry.stage, Direction::Output, report);
    let span = if function.result == TypeId::VOID { function.span } else { entry.result_span };
    match (function.result, entry.stage) {
        (TypeId::VOID, _) => {}
        (_, Stage::Compute) => {
            let error = Diagnostic::error(Code::IoStage, "a compute shader cannot return a value");
            outputs.report.push(error.at(span));
        }
        (ty, _) => outputs.declaration(Item { io: entry.result, ty, span }),
    }
    // A bare vector has had its error, which says what to add.
    let is_bare = function.result.is_vector() && entry.result == Io::NONE;
    if entry.stage == Stage::Vertex && !is_bare && outputs.find(Builtin::Position).is_none() {
        let error =
            Diagnostic::error(Code::MissingPosition, "a vertex shader must return a position");
        report
            .push(error.at(span).help("return a `@builtin(position) vec4f`, alone or as a member"));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

/// The inputs or the outputs of one entry point.
struct Side<'a, 'b> {
    module: &'a Module,
    stage: Stage,
    direction: Direction,
    report: &'a mut Report<'b>,
    builtins: SmallVec<[(Builtin, Span); 8]>,
    /// Each location, the number of the parameter that holds it, and its place.
    locations: SmallVec<[(u32, u32, Span); 16]>,
    declarations: u32,
}

impl<'a, 'b> Side<'a, 'b> {
    fn new(
        module: &'a Module,
        stage: Stage,
        direction: Direction,
        report: &'a mut Report<'b>,
    ) -> Self {
        let (builtins, locations) = (SmallVec::new(), SmallVec::new());
        Self { module, stage, direction, report, builtins, locations, declarations: 0 }
    }

    /// Checks a parameter or the result.
    fn declaration(&mut self, item: Item) {
        self.declarations += 1;
        match self.module.types.members(item.ty) {
            members @ [_, ..] if item.io == Io::NONE => {
                members.iter().for_each(|member| self.item(member.into()));
            }
            _ => {
                check_type(self.module, item, self.report);
                self.item(item);
            }
        }
    }

    fn item(&mut self, item: Item) {
        let checked = match (item.io.builtin, item.io.location) {
            (Some(builtin), None) => self.builtin(builtin, item.span),
            (None, Some(location)) => self.location(location, item),
            _ => Err(self.wrong_attributes(item)),
        };
        if let Err(error) = checked {
            self.report.push(error);
        }
    }

    fn builtin(&mut self, builtin: Builtin, span: Span) -> Result<(), Diagnostic> {
        if let Some(first) = self.find(builtin) {
            return Err(twice(&format!("@builtin({builtin})"), first, span));
        }
        self.builtins.push((builtin, span));
        if places(builtin, self.direction).contains(self.stage.into()) {
            return Ok(());
        }
        let here = |other: &&Builtin| {
            **other < Builtin::PointSize
                && places(**other, self.direction).contains(self.stage.into())
        };
        let error = self.misplaced(&format!("@builtin({builtin})"), span);
        let names = Builtin::ALL.iter().filter(here).map(|other| other.name());
        Err(error.valid_names(&format!("built-in {}s", self.role()), names))
    }

    fn location(&mut self, location: u32, Item { io, ty, span }: Item) -> Result<(), Diagnostic> {
        let side = (self.stage, self.direction);
        if self.stage == Stage::Compute {
            return Err(self.misplaced("@location", span));
        }
        if io.blend_source.is_some() && side != (Stage::Fragment, Direction::Output) {
            return Err(self.misplaced("@blend_src", span));
        }
        self.locations.push((location, self.declarations, span));
        if self.locations.len() > limits::LOCATIONS {
            let (role, limit) = (self.role(), limits::LOCATIONS);
            let message = format!("the number of {role} locations exceeds the limit of {limit}");
            return Err(Diagnostic::error(Code::LimitExceeded, message).at(span));
        }
        if matches!(side, (Stage::Vertex, Direction::Output) | (Stage::Fragment, Direction::Input))
            && ty.scalar().is_some_and(Scalar::is_integer)
            && io.interpolation != Some(Interpolation::Flat)
        {
            let message = format!("an integer {} cannot be interpolated", self.role());
            let error = Diagnostic::error(Code::IntegerNotFlat, message);
            return Err(error.at(span).help("give it `@interpolate(flat)`"));
        }
        Ok(())
    }

    /// Reports locations that two parameters share. Those within one were its structure's fault.
    fn check_locations(mut self) {
        self.locations
            .sort_unstable_by_key(|&(location, owner, span)| (location, owner, span.start));
        for &[first, (location, owner, span)] in self.locations.array_windows() {
            if first.0 == location && first.1 != owner {
                self.report.push(location_twice(location, first.2, span));
            }
        }
    }

    fn find(&self, builtin: Builtin) -> Option<Span> {
        self.builtins.iter().find(|seen| seen.0 == builtin).map(|seen| seen.1)
    }

    fn role(&self) -> String {
        let direction = if self.direction == Direction::Input { "input" } else { "output" };
        format!("{} {direction}", self.stage)
    }

    fn usual_attribute(&self, ty: TypeId) -> &'static str {
        let could_be_position =
            Some(ty) == type_of(Builtin::Position) && self.find(Builtin::Position).is_none();
        match (self.stage, self.direction) {
            (Stage::Compute, _) => "@builtin(global_invocation_id)",
            (Stage::Vertex, Direction::Output) if could_be_position => "@builtin(position)",
            _ => "@location(0)",
        }
    }

    #[cold]
    fn misplaced(&self, attribute: &str, span: Span) -> Diagnostic {
        Diagnostic::error(Code::IoStage, format!("a {} cannot have `{attribute}`", self.role()))
            .at(span)
    }

    #[cold]
    fn wrong_attributes(&self, item: Item) -> Diagnostic {
        let role = self.role();
        let error = if item.io.builtin.is_some() {
            Diagnostic::error(
                Code::IoAttribute,
                format!("a {role} cannot have both `@builtin` and `@location`"),
            )
        } else if self.module.types.as_struct(item.ty).is_some() {
            Diagnostic::error(
                Code::IoType,
                format!("a {role} cannot be a structure inside a structure"),
            )
            .help("move its members into the outer structure")
        } else {
            let choice = if self.stage == Stage::Compute { "" } else { " or `@location`" };
            Diagnostic::error(Code::IoAttribute, format!("a {role} needs `@builtin`{choice}"))
                .help(format!("put one before it, such as `{}`", self.usual_attribute(item.ty)))
        };
        error.at(item.span)
    }
}

/// The stages that have `builtin` in this direction.
fn places(builtin: Builtin, direction: Direction) -> Stages {
    use Builtin::*;
    let (vertex, fragment, compute) = (Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE);
    let none = Stages::empty();
    let (inputs, outputs) = match builtin {
        VertexIndex | InstanceIndex => (vertex, none),
        ClipDistances | PointSize => (none, vertex),
        Position => (fragment, vertex),
        FrontFacing | PrimitiveIndex | SampleIndex => (fragment, none),
        SampleMask => (fragment, fragment),
        FragDepth => (none, fragment),
        SubgroupInvocationId | SubgroupSize => (fragment | compute, none),
        LocalInvocationId
        | LocalInvocationIndex
        | GlobalInvocationId
        | GlobalInvocationIndex
        | WorkgroupId
        | WorkgroupIndex
        | NumWorkgroups
        | WorkgroupSize
        | SubgroupId
        | NumSubgroups => (compute, none),
    };
    if direction == Direction::Input { inputs } else { outputs }
}

/// The type of `builtin`, unless it is an array.
fn type_of(builtin: Builtin) -> Option<TypeId> {
    use Builtin::*;
    Some(match builtin {
        ClipDistances => return None,
        Position => TypeId::vector(Scalar::F32, 4),
        FrontFacing => TypeId::BOOL,
        FragDepth | PointSize => TypeId::F32,
        LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups | WorkgroupSize => {
            TypeId::vector(Scalar::U32, 3)
        }
        VertexIndex
        | InstanceIndex
        | PrimitiveIndex
        | SampleIndex
        | SampleMask
        | LocalInvocationIndex
        | GlobalInvocationIndex
        | WorkgroupIndex
        | SubgroupInvocationId
        | SubgroupSize
        | SubgroupId
        | NumSubgroups => TypeId::U32,
    })
}

#[inline]
fn check_type(module: &Module, item: Item, report: &mut Report<'_>) {
    let Item { io, ty, .. } = item;
    let fits = match io.builtin.map(type_of) {
        Some(Some(expected)) => ty == expected,
        Some(None) => {
            matches!(
                module.types.get(ty),
                Type::Array(TypeId::F32, Count::Fixed(..=MAX_CLIP_DISTANCES))
            )
        }
        None => {
            io.location.is_none() || ty.is_scalar_or_vector() && ty.scalar() != Some(Scalar::Bool)
        }
    };
    if !fits {
        report.push(wrong_type(module, item));
    }
}

#[cold]
fn wrong_type(module: &Module, item: Item) -> Diagnostic {
    let message = match item.io.builtin.map(|builtin| (builtin, type_of(builtin))) {
        Some((builtin, Some(ty))) => {
            format!("`@builtin({builtin})` must be `{}`", module.spell(ty))
        }
        Some((builtin, None)) => {
            format!("`@builtin({builtin})` must be an array of at most {MAX_CLIP_DISTANCES} `f32`")
        }
        None => "a `@location` must be a numeric scalar or vector".to_owned(),
    };
    Diagnostic::error(Code::IoType, message)
        .label(item.span, format!("this is `{}`", module.spell(item.ty)))
}

/// Checks the members with a location, of which at least one has `@blend_src`.
fn check_blend_sources(module: &Module, located: &[&Member], report: &mut Report<'_>) {
    let mut sources: [Option<&Member>; 2] = [None; 2];
    let error = |message: &str, member: &Member| {
        Diagnostic::error(Code::BlendSources, message).at(member.span).help(
            "dual-source blending takes just `@location(0) @blend_src(0)` and \
             `@location(0) @blend_src(1)`, of one type",
        )
    };
    for &member in located {
        let (Some(0), Some(source @ 0..=1)) = (member.io.location, member.io.blend_source) else {
            return report.push(error("this location cannot be used with `@blend_src`", member));
        };
        if let Some(first) = sources[usize::from(source)].replace(member) {
            return report.push(twice(&format!("@blend_src({source})"), first.span, member.span));
        }
    }
    match sources {
        [Some(first), Some(second)] if first.ty == second.ty => {}
        [Some(first), Some(second)] => {
            let other = format!("this one is `{}`", module.spell(first.ty));
            report.push(error("the blend sources differ in type", second).note(first.span, other));
        }
        _ => report.push(error("this blend source has no partner", located[0])),
    }
}

#[cold]
fn location_twice(location: u32, first: Span, second: Span) -> Diagnostic {
    twice(&format!("@location({location})"), first, second)
}

#[cold]
fn twice(attribute: &str, first: Span, second: Span) -> Diagnostic {
    Diagnostic::error(Code::IoDuplicate, format!("`{attribute}` appears twice"))
        .at(second)
        .note(first, "first used here")
}
