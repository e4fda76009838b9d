//! What enters and leaves an entry point, as flat lists, and whether two stages fit together.

use hashbrown::HashSet;
use xlate_ir::{Diagnostic, EntryPoint, Io, Member, Module, Name, Op, Span, Stage, TypeId};

use crate::{Code, Varying};

/// One input or output of an entry point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    /// A result that is not a structure has no name.
    pub name: Option<Name>,
    pub ty: TypeId,
    pub io: Io,
    pub span: Span,
    /// Its place in the list that it was made for.
    pub position: u32,
}

/// Room for the ports of most stages.
const USUAL_PORTS: usize = 8;

impl Port {
    /// One that the source does not declare.
    pub fn added(io: Io, ty: TypeId) -> Self {
        Self { name: None, ty, io, span: Span::NONE, position: 0 }
    }

    fn flatten_into(self, module: &Module, ports: &mut Vec<Port>) {
        let members = module.types.members(self.ty);
        if members.is_empty() && self.ty != TypeId::VOID {
            ports.push(Self { position: ports.len() as u32, ..self });
        }
        for &Member { name, ty, io, span, .. } in members {
            ports.push(Self { name: Some(name), ty, io, span, position: ports.len() as u32 });
        }
    }
}

/// Sorts `ports` for stages that link by position: locations in order, then built-in values.
pub(crate) fn sort_as_signature(ports: &mut [Port]) {
    ports.sort_by_key(|port| (port.io.builtin, port.io.location, port.io.blend_source));
}

/// The parameters of `entry`, with each structure replaced by its members.
pub(crate) fn inputs(module: &Module, entry: &EntryPoint) -> Vec<Port> {
    let mut ports = Vec::with_capacity(USUAL_PORTS);
    for (param, &io) in module.functions[entry.function].params().into_iter().zip(&entry.params) {
        let inst = module.code[param];
        let name = if let Op::Param { name } = inst.op { Some(name) } else { None };
        Port { name, ty: inst.ty, io, span: module.code.span(param), position: 0 }
            .flatten_into(module, &mut ports);
    }
    ports
}

/// The result of `entry`, or its members.
pub(crate) fn outputs(module: &Module, entry: &EntryPoint) -> Vec<Port> {
    let (mut ports, ty) =
        (Vec::with_capacity(USUAL_PORTS), module.functions[entry.function].result);
    Port { name: None, ty, io: entry.result, span: entry.result_span, position: 0 }
        .flatten_into(module, &mut ports);
    ports
}

/// The locations that the vertex entry point called `name` writes, in ascending order.
pub fn vertex_outputs(module: &Module, name: &str) -> Result<Vec<Varying>, Diagnostic> {
    Ok(varyings(module, find_entry(module, name, Some(Stage::Vertex))?))
}

/// Checks that the fragment entry point called `name` reads only what is `written`, in the same way.
pub fn check_link(module: &Module, name: &str, written: &[Varying]) -> Result<(), Diagnostic> {
    let read = inputs(module, find_entry(module, name, Some(Stage::Fragment))?);
    match read.iter().find(|port| !is_fed(port, written)) {
        Some(port) => Err(mismatch(module, port, written)),
        None => Ok(()),
    }
}

/// The different lists of locations that a module's own vertex stages write.
pub(crate) struct Feeds(Vec<Vec<Varying>>);

impl Feeds {
    pub fn of(module: &Module) -> Self {
        let vertex_stages = module.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
        let mut feeds: Vec<_> = vertex_stages.map(|entry| varyings(module, entry)).collect();
        if feeds.len() > 1 {
            let distinct: HashSet<_> = feeds.into_iter().collect();
            feeds = distinct.into_iter().collect();
        }
        Self(feeds)
    }

    /// How many lists and locations there are.
    pub fn size(&self) -> usize {
        self.0.iter().map(|written| written.len() + 1).sum()
    }

    /// The list that can feed a fragment stage that reads `read`, unless several can.
    pub fn only_one_for(&self, read: &[Port]) -> Option<&[Varying]> {
        let mut feeds = self.0.iter().filter(|it| read.iter().all(|port| is_fed(port, it)));
        feeds.next().filter(|_| feeds.next().is_none()).map(Vec::as_slice)
    }
}

/// The entry point called `name`, which must be of `stage` if that is given.
pub(crate) fn find_entry<'a>(
    module: &'a Module,
    name: &str,
    stage: Option<Stage>,
) -> Result<&'a EntryPoint, Diagnostic> {
    let entries = module.entry_points.iter();
    let candidates = entries.filter(|entry| stage.is_none_or(|stage| stage == entry.stage));
    candidates.clone().find(|entry| module.entry_name(entry) == name).ok_or_else(|| {
        let what = stage.map_or("entry point".into(), |stage| format!("{stage} entry point"));
        let names = candidates.map(|entry| module.entry_name(entry));
        Diagnostic::error(Code::UnknownEntryPoint, format!("there is no {what} `{name}`"))
            .suggest(name, names.clone())
            .valid_names(&format!("{what}s"), names)
    })
}

fn varyings(module: &Module, vertex: &EntryPoint) -> Vec<Varying> {
    let mut ports = outputs(module, vertex);
    sort_as_signature(&mut ports);
    let located = &ports[..ports.partition_point(|port| port.io.location.is_some())];
    located.iter().map(|&Port { io, ty, .. }| Varying { io, ty }).collect()
}

/// Of what is `written`, in ascending order, the one at the location of `port`.
fn writer<'a>(port: &Port, written: &'a [Varying]) -> Option<&'a Varying> {
    let found = written.binary_search_by_key(&port.io.location, |varying| varying.io.location);
    found.ok().map(|at| &written[at])
}

fn is_fed(port: &Port, written: &[Varying]) -> bool {
    let agrees = |varying: &Varying| {
        varying.ty == port.ty && varying.io.interpolate() == port.io.interpolate()
    };
    port.io.location.is_none() || writer(port, written).is_some_and(agrees)
}

#[cold]
fn mismatch(module: &Module, port: &Port, written: &[Varying]) -> Diagnostic {
    let describe = |ty, io: Io| {
        let (kind, sampling) = io.interpolate();
        format!("`@interpolate({kind}, {sampling}) {}`", module.spell(ty))
    };
    let location = port.io.location.unwrap_or_default();
    let message = match writer(port, written) {
        None => format!("the vertex stage does not write location {location}"),
        Some(varying) => format!(
            "location {location} is read as {}, but the vertex stage writes it as {}",
            describe(port.ty, port.io),
            describe(varying.ty, varying.io),
        ),
    };
    Diagnostic::error(Code::StageMismatch, message).at(port.span)
}
