//! PTX, whose IR depends on the target and the options, and so is built for each translation.

mod describe;
mod targets;

use std::sync::Arc;

use xlate_front_ptx::{self as front, Code, Launch};
use xlate_ir::{Diagnostic, Severity, SourceFile, SourceMap};

use crate::shader::{Content, Origin, Program};
use crate::{Diagnostics, Error, Language, Options, Shader};

/// PTX that has been parsed and resolved.
#[derive(Clone)]
pub(crate) struct Kernels(Arc<front::Program>);

/// What the host must know to launch the IR of some kernels.
pub(crate) struct Launches {
    source: Arc<front::Program>,
    /// One for each entry point.
    kernels: Vec<Launch>,
    /// Whether the IR counts on an `fma` that its target does not promise to fuse.
    assumes_fused_fma: bool,
    emulates_subnormals: bool,
}

/// Where something comes from that PTX promises and not every device has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Support {
    /// The device has it. The reflection says so.
    #[default]
    Native,
    /// The code makes up for it, on any device and more slowly.
    Emulate,
}

impl Options {
    /// The threads of a block of each PTX kernel. Without it, `.reqntid` or else the launch decides.
    pub fn block(mut self, size: [u32; 3]) -> Self {
        self.ptx.block = Some(size);
        self
    }

    /// The bytes of dynamic shared memory of each PTX kernel. Without it, the launch decides.
    pub fn shared_bytes(mut self, bytes: u32) -> Self {
        self.ptx.shared_bytes = Some(bytes);
        self
    }

    /// Whether PTX's warps are subgroups of 32 lanes, or exchange values through workgroup memory.
    pub fn warp(mut self, support: Support) -> Self {
        self.ptx.emulate_warps = support == Support::Emulate;
        self
    }

    /// Whether the device keeps subnormal floats, or PTX's float arithmetic is done in integers.
    pub fn subnormals(mut self, support: Support) -> Self {
        self.ptx.emulate_subnormals = support == Support::Emulate;
        self
    }

    /// Uses the device's own `fma` for PTX's, and requires that it rounds once.
    pub fn fused_fma(mut self, on: bool) -> Self {
        self.ptx.fused_fma = on;
        self
    }

    /// Uses the device's own floating point for all in PTX that rounds to nearest.
    pub fn fast_math(mut self, on: bool) -> Self {
        self.ptx.fast_math = on;
        self
    }
}

pub(crate) fn read(file: SourceFile) -> Result<Shader, Error> {
    let source = front::Program::new(&*file.text);
    let warnings = Diagnostics::new(Arc::new(SourceMap::new(file)), Vec::new());
    let kernels = Kernels(Arc::new(source.map_err(|error| warnings.sibling(error))?));
    Ok(Shader { content: Content::Kernels(kernels), warnings: Arc::new(warnings) })
}

impl Kernels {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.kernel_names()
    }

    /// The IR of the kernels that `options` choose.
    pub fn build(&self, options: &Options) -> Result<Program, Diagnostic> {
        let target = targets::of(options);
        let built = self.0.translate(&options.lower.entries, &options.ptx, &target)?;
        debug_assert_eq!(xlate_validator::verify(&built.module), Ok(()));
        let origin = Origin::Ptx(Launches {
            source: self.0.clone(),
            kernels: built.kernels,
            assumes_fused_fma: options.ptx.fused_fma && !target.fused_fma,
            emulates_subnormals: options.ptx.emulate_subnormals,
        });
        let info = xlate_validator::summarize(&built.module)?;
        Ok(Program { module: built.module, info, origin })
    }
}

impl Shader {
    /// Reads PTX, and resolves its names. An instruction is checked when its kernel is translated.
    pub fn from_ptx(source: impl AsRef<str>) -> Result<Self, Error> {
        Self::new(Language::Ptx, "kernel.ptx", source.as_ref())
    }

    /// Checks the instructions of each PTX kernel. The first in a kernel that no target has is a warning.
    pub fn check_kernels(&self) -> Result<Diagnostics, Error> {
        let mut found = Vec::new();
        let Content::Kernels(kernels) = &self.content else {
            return Ok(self.warnings.siblings(found));
        };
        for fault in kernels.0.faults(&targets::ANY) {
            let is_valid = fault.code == <&str>::from(Code::Unsupported);
            let fault = if is_valid { fault.with_severity(Severity::Warning) } else { fault };
            // Kernels share the functions that they call.
            if found.last() != Some(&fault) {
                found.push(fault);
            }
        }
        let is_rejected = found.iter().any(Diagnostic::is_error);
        let found = self.warnings().siblings(found);
        if is_rejected { Err(Error::rejection(found)) } else { Ok(found) }
    }
}
