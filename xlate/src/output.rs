//! A translated shader.

use std::fmt;
use std::sync::Arc;

use xlate_ir::{Diagnostic, Module, SourceMap};
use xlate_lower::{Lines, Lowered, lower};

use crate::reflection::reflect;
use crate::shader::Program;
use crate::writers::{Facts, Writer};
use crate::{Options, Reflection, Target, split, structs};

/// A translated shader.
pub struct Output {
    target: Target,
    bytes: Vec<u8>,
    /// Only code for a GPU has this.
    emitted: Option<Emitted>,
}

/// What a reflection is built from, if it is asked for.
pub(crate) struct Emitted {
    pub program: Arc<Program>,
    pub overrides: Vec<(String, f64)>,
    pub is_for_sdl3: bool,
    pub lowered: Lowered,
    pub facts: Facts,
}

impl Output {
    pub(crate) fn write(
        program: &Arc<Program>,
        sources: &SourceMap,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let (module, target) = (&program.module, options.target);
        if options.files > split::MOST_FILES {
            return Err(split::too_many_files(module, options));
        }
        #[cfg_attr(
            not(any(feature = "spirv", feature = "hlsl", feature = "msl")),
            expect(unused_variables, reason = "this build has no writer")
        )]
        let code = |writer: &dyn Writer| {
            let mut lowered = lower(module, &program.info, &options.lower, &writer.profile())?;
            lowered.lines = options.debug_lines.then(|| Box::new(Lines::new(sources)));
            let (mut bytes, facts) = writer.write(&lowered)?;
            if options.files > 1 {
                // The writer made room for the whole shader.
                bytes.shrink_to_fit();
            }
            let (program, overrides) = (program.clone(), options.lower.overrides.clone());
            let is_for_sdl3 = options.lower.is_for_sdl3();
            let emitted = Some(Emitted { program, overrides, is_for_sdl3, lowered, facts });
            Ok::<_, Diagnostic>(Self { target, bytes, emitted })
        };
        let text = |text: String| Self { target, bytes: text.into_bytes(), emitted: None };
        match target {
            #[cfg(feature = "spirv")]
            Target::Spirv => code(&options.spirv),
            #[cfg(feature = "hlsl")]
            Target::Hlsl => code(&options.hlsl),
            #[cfg(feature = "msl")]
            Target::Msl => code(&options.msl),
            #[cfg(feature = "wgsl")]
            Target::Wgsl => crate::wesl::write(program).map(text),
            Target::C => Ok(text(structs::write(module, &structs::C, &options.struct_prefix))),
            Target::Rust => {
                Ok(text(structs::write(module, &structs::RUST, &options.struct_prefix)))
            }
            Target::Ir => Ok(text(xlate_ir::text::print(module))),
        }
    }

    /// The code: little-endian words of SPIR-V, or UTF-8 text.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The code, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The code of a target that is text.
    pub fn text(&self) -> Option<&str> {
        if self.target.is_binary() { None } else { str::from_utf8(&self.bytes).ok() }
    }

    /// Describes the code. Only code for a GPU has a description, which is built by this call.
    pub fn reflection(&self) -> Option<Reflection> {
        let emitted = self.emitted.as_ref()?;
        let reflection = reflect(emitted, self.target);
        Some(match &emitted.program.origin {
            #[cfg(feature = "ptx")]
            crate::shader::Origin::Ptx(launches) => {
                launches.describe(reflection, &emitted.lowered, self.target)
            }
            _ => reflection,
        })
    }

    /// The IR that the writer spelt, for tools built on the `xlate-ir` crate. The IR changes between releases.
    pub fn lowered_ir(&self) -> Option<&Module> {
        self.emitted.as_ref().map(|emitted| &emitted.lowered.module)
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output")
            .field("target", &self.target)
            .field("bytes", &self.bytes.len())
            .finish_non_exhaustive()
    }
}
