//! The writers of code for a GPU, behind one interface. A writer's options stand for it.

use xlate_ir::Diagnostic;
use xlate_lower::{Lowered, Profile};

use crate::reflection::Requirements;

pub(crate) trait Writer {
    /// What lowering must make up for.
    fn profile(&self) -> Profile;

    fn write(&self, lowered: &Lowered) -> Result<(Vec<u8>, Facts), Diagnostic>;
}

/// What only the writer knows of its code.
pub(crate) struct Facts {
    pub entry_names: Vec<String>,
    /// Spelt only for a reflection, which most translations are not asked for.
    pub requirements: Box<dyn Fn() -> Requirements + Send + Sync>,
}

#[cfg(feature = "spirv")]
impl Writer for xlate_back_spirv::Options {
    fn profile(&self) -> Profile {
        xlate_back_spirv::profile(self)
    }

    fn write(&self, lowered: &Lowered) -> Result<(Vec<u8>, Facts), Diagnostic> {
        let written = xlate_back_spirv::write(lowered, self)?;
        let requirements = Box::new(move || Requirements {
            version: written.version.to_string(),
            capabilities: written.capabilities.names().map(|name| name.to_string()).collect(),
            extensions: written.extensions.iter().map(|name| name.to_string()).collect(),
            ..Requirements::default()
        });
        Ok((written.bytes, Facts { entry_names: written.entry_names, requirements }))
    }
}

#[cfg(feature = "hlsl")]
impl Writer for xlate_back_hlsl::Options {
    fn profile(&self) -> Profile {
        xlate_back_hlsl::profile(self)
    }

    fn write(&self, lowered: &Lowered) -> Result<(Vec<u8>, Facts), Diagnostic> {
        xlate_back_hlsl::write(lowered, self).map(of_text)
    }
}

#[cfg(feature = "msl")]
impl Writer for xlate_back_msl::Options {
    fn profile(&self) -> Profile {
        xlate_back_msl::profile(self)
    }

    fn write(&self, lowered: &Lowered) -> Result<(Vec<u8>, Facts), Diagnostic> {
        xlate_back_msl::write(lowered, self).map(of_text)
    }
}

#[cfg(any(feature = "hlsl", feature = "msl"))]
fn of_text(
    written: xlate_lower::text::Written<impl ToString + Send + Sync + 'static>,
) -> (Vec<u8>, Facts) {
    let requirements = Box::new(move || Requirements {
        version: written.version.to_string(),
        compiler_flags: written.flags.iter().map(|flag| flag.to_string()).collect(),
        ..Requirements::default()
    });
    (written.bytes, Facts { entry_names: written.entry_names, requirements })
}
