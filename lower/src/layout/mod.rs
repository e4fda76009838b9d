//! Binding layouts beyond the plain one of `slots`. `docs/layouts.md` states the rules for users.
//!
//! They run last, on pipelines that list their resources but have no slots yet.

mod numbering;
mod overlap;
mod sdl3;

use std::collections::BTreeSet;
use std::sync::Arc;

use xlate_ir::{Binding, Diagnostic, Module, Semantics, Stage};
use xlate_validator::ModuleInfo;

use self::numbering::{Key, Numbering};
pub(crate) use self::sdl3::Pair;
pub use self::sdl3::{Sdl3Slot, Sdl3Table};
use crate::legalize::explosion;
use crate::slots::{Claim, Slots};
use crate::specialize::Chosen;
use crate::{Code, Options, Pipeline, Role, Slot, SlotScheme};

/// How resources get their slots.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Layout {
    /// As `@group` and `@binding` say.
    #[default]
    Declared,
    /// Without gaps, over the shader's own resources and these.
    Dense(Arc<Census>),
    /// As these say, and otherwise as declared.
    Pinned(Arc<[Pin]>),
    /// As SDL3's GPU API asks.
    Sdl3,
}

/// The resources of several shaders that share one dense layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census(BTreeSet<Key>);

impl Census {
    /// What the entry points of `module` use. A module that no layout can serve has nothing.
    pub fn of(module: &Module, info: &ModuleInfo) -> Self {
        let slots = Slots::new(module, info, SlotScheme::Vulkan);
        let claims = slots.iter().flat_map(|slots| all_claims(module, slots));
        Self(claims.filter_map(Key::of).collect())
    }
}

impl FromIterator<Self> for Census {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

/// A slot that the user has chosen. It counts only on the target that has such slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    /// What goes there.
    pub subject: Subject,
    /// Where.
    pub slot: Slot,
}

/// What a [`Pin`] is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The variable of this name.
    Name(String),
    /// Whatever has this `@group` and `@binding`, unless it is pinned by name.
    Binding(Binding),
    /// Any `var<immediate>`, likewise.
    Immediates,
    /// The block of hidden inputs.
    HiddenInputs,
}

/// What a layout needs to know of the translation.
pub(crate) struct Request<'a> {
    pub source: &'a Module,
    pub slots: &'a Slots<'a>,
    pub scheme: SlotScheme,
    pub options: &'a Options,
    pub entries: &'a [Chosen<'a>],
    pub pairs: &'a [Pair],
    /// How many members the argument buffers of all entry points may have.
    pub room: usize,
}

impl Options {
    /// Whether [`arrange`] gives the slots.
    pub(crate) fn is_arranged(&self, module: &Module, scheme: SlotScheme) -> bool {
        !matches!(self.layout, Layout::Declared)
            || module.types.has_binding_arrays()
            || self.has_argument_buffers(scheme)
    }

    /// Whether the layout is SDL3's.
    #[inline]
    pub fn is_for_sdl3(&self) -> bool {
        matches!(self.layout, Layout::Sdl3)
    }

    fn has_argument_buffers(&self, scheme: SlotScheme) -> bool {
        self.argument_buffers && scheme == SlotScheme::Metal
    }

    /// Fails if the layout cannot be had for so many entry points, or with the other options.
    pub(crate) fn check_layout(
        &self,
        module: &Module,
        scheme: SlotScheme,
        entries: usize,
    ) -> Result<(), Diagnostic> {
        let (message, help) = match self.layout {
            _ if !self.is_arranged(module, scheme) => return Ok(()),
            _ if scheme == SlotScheme::OpenCl || module.semantics != Semantics::Wgsl => (
                "a kernel's arguments cannot be bound this way",
                "layouts, argument buffers and binding arrays are for WGSL on Vulkan, Direct3D and Metal",
            ),
            Layout::Sdl3 | Layout::Pinned(_) if self.has_argument_buffers(scheme) => (
                "this layout has no argument buffers",
                "use them with the default layout or with `auto`",
            ),
            Layout::Sdl3 if entries > 1 => (
                "SDL3 numbers each entry point's resources by themselves",
                "translate one entry point at a time",
            ),
            _ => return Ok(()),
        };
        Err(Diagnostic::error(Code::LayoutConflict, message).help(help))
    }
}

/// Gives every resource and hidden input of the lowered `module` its slot.
pub(crate) fn arrange(
    module: &Module,
    pipelines: &mut [Pipeline],
    request: &Request,
) -> Result<(), Diagnostic> {
    let hidden = pipelines.iter().find_map(hidden_claim);
    let numbering = match request.options.layout {
        Layout::Sdl3 => None,
        _ => Some(Numbering::new(module, request, hidden)?),
    };
    let mut members = 0;
    for (pipeline, chosen) in pipelines.iter_mut().zip(request.entries) {
        let mut claims = request.slots.claims(chosen.entry);
        claims.extend(hidden_claim(pipeline));
        let user = User { module, source: request.source, chosen };
        match &numbering {
            Some(numbering) => numbering.place(pipeline, &claims, &user)?,
            None => sdl3::place(pipeline, &claims, &user, request)?,
        }
        members += pipeline.argument_buffers.iter().map(|it| it.members.len()).sum::<usize>();
        if members > request.room {
            let error = explosion("declaring the argument buffers of each entry point");
            return Err(error.at(request.source.functions[chosen.entry.function].span));
        }
        if let Some(block) = pipeline.resources.iter().find(|it| it.role == Role::HiddenInputs) {
            pipeline.hidden_inputs.iter_mut().for_each(|input| input.slot = block.slot);
        }
    }
    Ok(())
}

fn hidden_claim(pipeline: &Pipeline) -> Option<Claim> {
    let block = pipeline.resources.last().filter(|it| it.role == Role::HiddenInputs)?;
    Some(Claim::of_hidden_block(block.global))
}

fn all_claims(module: &Module, slots: &Slots) -> Vec<Claim> {
    module.entry_points.iter().flat_map(|entry| slots.claims(entry)).collect()
}

/// The entry point whose resources are being placed.
struct User<'a> {
    /// The lowered module.
    module: &'a Module,
    source: &'a Module,
    chosen: &'a Chosen<'a>,
}

impl User<'_> {
    fn stage(&self) -> Stage {
        self.chosen.entry.stage
    }

    /// The error for `unplaced`, of which there is at least one.
    #[cold]
    fn no_slot(&self, unplaced: &[Claim], reason: &str) -> Diagnostic {
        const LISTED: usize = 8;
        let names = unplaced.iter().take(LISTED).map(|&claim| describe(self.module, claim));
        let mut names = names.collect::<Vec<_>>().join(", ");
        if unplaced.len() > LISTED {
            names += &format!(" and {} more", unplaced.len() - LISTED);
        }
        Diagnostic::error(Code::NoSlot, format!("there is no slot for {names}: {reason}"))
            .at(self.module.globals[unplaced[0].variable].span)
            .note(
                self.source.functions[self.chosen.entry.function].span,
                "used by this entry point",
            )
    }
}

fn describe(module: &Module, claim: Claim) -> String {
    let name = &module.names[module.globals[claim.variable].name];
    match claim.role {
        Role::Declared | Role::Repeated(_) => format!("`{name}`"),
        Role::ExternalPlane(_) => format!("the second plane of `{name}`"),
        Role::ExternalParameters(_) => format!("the parameters of `{name}`"),
        Role::HiddenInputs => "the hidden inputs".to_owned(),
    }
}
