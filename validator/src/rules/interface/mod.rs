//! What may enter and leave a stage.

mod builtins;
mod types;

use smallvec::SmallVec;
use xlate_ir::{
    Builtin, Diagnostic, EntryPoint, Interpolation, Io, Member, Module, Scalar, Span, Stage,
    TypeId, limits,
};

use self::builtins::{places, type_of};
pub use self::types::check_structs;
use self::types::check_type;
use crate::Code;
use crate::report::Report;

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
            let message = format!("a {role} cannot have both `@builtin` and `@location`");
            Diagnostic::error(Code::IoAttribute, message)
        } else if self.module.types.as_struct(item.ty).is_some() {
            let message = format!("a {role} cannot be a structure inside a structure");
            Diagnostic::error(Code::IoType, message)
                .help("move its members into the outer structure")
        } else {
            let choice = if self.stage == Stage::Compute { "" } else { " or `@location`" };
            Diagnostic::error(Code::IoAttribute, format!("a {role} needs `@builtin`{choice}"))
                .help(format!("put one before it, such as `{}`", self.usual_attribute(item.ty)))
        };
        error.at(item.span)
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
