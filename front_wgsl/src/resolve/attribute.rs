//! Where attributes may stand, and the arguments of those that several declarations share.

use xlate_ir::{Builtin, DepthMode, Diagnostic, Interpolation, Io, Sampling};

use super::Resolver;
use super::directive::Extension;
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::{Attribute, AttributeKind, Attributes};

/// The attributes of a stage's input or output.
pub(super) const IO: &[AttributeKind] = {
    use AttributeKind::*;
    &[Builtin, Location, Interpolate, Invariant]
};

impl<'a> Resolver<'a> {
    /// Checks that `place` has only `allowed` attributes, and none twice.
    #[inline]
    pub(super) fn allow(
        &mut self,
        attributes: Attributes,
        allowed: &[AttributeKind],
        place: &str,
    ) -> Result<()> {
        let mut seen = 0u32;
        for attribute in &self.ast.attributes[attributes] {
            let bit = 1 << attribute.kind as u32;
            if !allowed.contains(&attribute.kind) {
                return self.fail(attribute.misplaced(place));
            } else if seen & bit != 0 && attribute.kind != AttributeKind::Diagnostic {
                return self.repeated(
                    attribute,
                    self.find(attributes, attribute.kind).unwrap_or(attribute),
                );
            }
            seen |= bit;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn repeated<T>(&mut self, second: &Attribute, first: &Attribute) -> Result<T> {
        let message = match second.kind.name() {
            name if first.kind == second.kind => format!("`@{name}` is given twice"),
            _ => "a function can be the entry point of only one stage".into(),
        };
        self.fail(
            Diagnostic::error(Code::DuplicateAttribute, message)
                .at(second.span)
                .note(first.span, "first given here"),
        )
    }

    #[inline]
    pub(super) fn find(
        &self,
        attributes: Attributes,
        kind: AttributeKind,
    ) -> Option<&'a Attribute> {
        self.ast.attributes[attributes].iter().find(|attribute| attribute.kind == kind)
    }

    /// The constant argument of `attribute`, which must be from `least` to `most`.
    pub(super) fn integer_argument(
        &mut self,
        attribute: &Attribute,
        least: u32,
        most: u32,
    ) -> Result<u32> {
        let argument = self.value(attribute.values)?;
        let value = self.constant_integer(argument, "the argument of this attribute")?;
        match u32::try_from(value) {
            Ok(value) if (least..=most).contains(&value) => Ok(value),
            _ if value < least.into() => {
                self.bad_argument(attribute, &format!("at least {least}, not {value}"))
            }
            _ => self.bad_argument(attribute, &format!("at most {most}, not {value}")),
        }
    }

    #[cold]
    pub(super) fn bad_argument<T>(&mut self, attribute: &Attribute, wanted: &str) -> Result<T> {
        let message = format!("the argument of `@{}` must be {wanted}", attribute.kind.name());
        self.error(Code::InvalidAttribute, attribute.span, message)
    }

    /// What `attributes` say of a stage's input or output.
    #[inline(always)]
    pub(super) fn io(&mut self, attributes: Attributes) -> Result<Io> {
        if attributes.is_empty() { Ok(Io::NONE) } else { self.stated_io(attributes) }
    }

    fn stated_io(&mut self, attributes: Attributes) -> Result<Io> {
        let (list, mut io) = (&self.ast.attributes[attributes], Io::NONE);
        for attribute in list {
            match attribute.kind {
                AttributeKind::Location => {
                    io.location = Some(self.integer_argument(attribute, 0, u32::MAX)?)
                }
                AttributeKind::BlendSrc => {
                    self.require(Extension::DualSourceBlending, "@blend_src", attribute.span)?;
                    io.blend_source = Some(self.integer_argument(attribute, 0, 1)? as u8);
                }
                AttributeKind::Builtin => self.builtin_value(attribute, &mut io)?,
                AttributeKind::Interpolate => self.interpolation(attribute, &mut io)?,
                AttributeKind::Invariant => io.invariant = true,
                _ => {}
            }
        }
        for attribute in list {
            let needed = match attribute.kind {
                AttributeKind::Interpolate | AttributeKind::BlendSrc if io.location.is_none() => {
                    "needs `@location`"
                }
                AttributeKind::Invariant if io.builtin != Some(Builtin::Position) => {
                    "needs `@builtin(position)`"
                }
                _ => continue,
            };
            return self.error(
                Code::MisplacedAttribute,
                attribute.span,
                format!("`@{}` {needed}", attribute.kind.name()),
            );
        }
        Ok(io)
    }

    fn builtin_value(&mut self, attribute: &Attribute, io: &mut Io) -> Result<()> {
        let words = &self.ast.words[attribute.words];
        let in_wgsl = &Builtin::ALL[..Builtin::PointSize as usize];
        let builtin = self.word(words[0], "built-in value", in_wgsl, Builtin::name)?;
        let extension = match builtin {
            Builtin::ClipDistances => Some(Extension::ClipDistances),
            Builtin::PrimitiveIndex => Some(Extension::PrimitiveIndex),
            Builtin::SubgroupInvocationId
            | Builtin::SubgroupSize
            | Builtin::SubgroupId
            | Builtin::NumSubgroups => Some(Extension::Subgroups),
            _ => None,
        };
        if let Some(extension) = extension {
            self.require(extension, builtin.name(), words[0].span)?;
        }
        io.builtin = Some(builtin);
        if let Some(&mode) = words.get(1) {
            if builtin != Builtin::FragDepth {
                return self.error(
                    Code::InvalidAttribute,
                    mode.span,
                    "only `frag_depth` takes a second argument",
                );
            }
            io.depth_mode = Some(self.word(mode, "depth mode", DepthMode::ALL, DepthMode::name)?);
        }
        Ok(())
    }

    fn interpolation(&mut self, attribute: &Attribute, io: &mut Io) -> Result<()> {
        let words = &self.ast.words[attribute.words];
        let interpolation =
            self.word(words[0], "interpolation type", Interpolation::ALL, Interpolation::name)?;
        io.interpolation = Some(interpolation);
        let Some(&word) = words.get(1) else { return Ok(()) };
        let sampling = self.word(word, "interpolation sampling", Sampling::ALL, Sampling::name)?;
        io.sampling = Some(sampling);
        let allowed: &[_] = match interpolation {
            Interpolation::Flat => &[Sampling::First, Sampling::Either],
            _ => &[Sampling::Center, Sampling::Centroid, Sampling::Sample],
        };
        if allowed.contains(&sampling) {
            return Ok(());
        }
        let error = Diagnostic::error(
            Code::InvalidAttribute,
            format!("`{interpolation}` cannot be sampled at `{sampling}`"),
        );
        self.fail(
            error
                .at(word.span)
                .valid_names("choices", allowed.iter().map(|sampling| sampling.name())),
        )
    }
}
