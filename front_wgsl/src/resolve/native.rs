//! wgpu's additions to WGSL. Binding arrays are read if the options ask for them, and the rest are refused by name.

use xlate_ir::{AddressSpace, Count, Diagnostic, Span, TextureKind, Type, TypeId};

use super::Resolver;
use super::operand::Operand;
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::Name;

const PREFIX: &str = "wgpu_";

/// The extension of wgpu's that declares `name`.
pub(super) fn extension_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "i64" | "u64" => "64-bit integers",
        "f64" => "64-bit floats",
        "i16" | "u16" => "16-bit integers",
        "acceleration_structure" | "ray_query" | "RayDesc" | "RayIntersection" => "ray queries",
        "task_payload" => "mesh shaders",
        "subgroupBarrier" => "subgroup barriers",
        _ if name.starts_with("rayQuery") => "ray queries",
        _ if name.starts_with("textureAtomic") => "texture atomics",
        _ if name.starts_with("coop_mat") => "cooperative matrices",
        _ => return None,
    })
}

/// The error for `what`, which belongs to an extension that xlate lacks.
#[cold]
pub(super) fn unsupported(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnsupportedExtension, format!("{what}, which xlate does not have"))
        .at(span)
        .help("of wgpu's extensions it has only `binding_array`")
}

impl Resolver<'_> {
    /// Acts on `enable word;` if that is one of wgpu's, and says whether it was.
    pub(super) fn enable_native(&mut self, word: Name) -> bool {
        let text = self.text(word.symbol);
        match text.strip_prefix(PREFIX) {
            None => return false,
            Some("binding_array") => _ = self.require_binding_arrays(word.span),
            Some(_) => {
                _ = self
                    .reporter
                    .report(unsupported(&format!("`{text}` is an extension of wgpu's"), word.span))
            }
        }
        true
    }

    fn require_binding_arrays(&mut self, span: Span) -> Result<()> {
        // Once is enough to say so.
        if std::mem::replace(&mut self.options.binding_arrays, true) {
            return Ok(());
        }
        let error = Diagnostic::error(Code::ExtensionOff, "binding arrays are not standard WGSL");
        self.fail(error.at(span).help("allow wgpu's extension with `--extension binding_array`"))
    }

    /// `binding_array<element, count>`, which is written at `name`.
    pub(super) fn binding_array(
        &mut self,
        name: Name,
        element: Operand,
        count: Option<&Operand>,
    ) -> Result<Type> {
        self.require_binding_arrays(name.span)?;
        let ty = self.as_type(element)?;
        let is_resource = match self.module.types.get(ty) {
            Type::Texture(texture) => texture.kind != TextureKind::External,
            other => matches!(other, Type::Sampler | Type::ComparisonSampler | Type::Struct(_)),
        };
        if !is_resource {
            let help = "use a sampler, a texture that is not external, or the structure of a storage buffer";
            return self.invalid_type(ty, element.span(), "the element of a binding array", help);
        }
        match (self.count(count, "an element count")?, count) {
            (Count::Override(_), Some(count)) => self.error(
                Code::InvalidCount,
                count.span(),
                "an override cannot size a binding array",
            ),
            (count, _) => Ok(Type::BindingArray(ty, count)),
        }
    }

    /// Checks that a variable in `space` can be the binding array `ty`.
    pub(super) fn check_binding_array(
        &mut self,
        ty: TypeId,
        space: AddressSpace,
        span: Span,
    ) -> Result<()> {
        match space {
            AddressSpace::Handle | AddressSpace::Storage => Ok(()),
            _ => {
                let role = format!("in the `{space}` address space");
                self.invalid_type(
                    ty,
                    span,
                    &role,
                    "a binding array of buffers is a `storage` variable",
                )
            }
        }
    }
}
