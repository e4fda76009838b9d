//! Builds the IR of kernels.
//!
//! Each kernel gets its own copy of the functions that it calls, so that its shared memory, its local memory and
//! its parameters are plain globals. Values of 8 and 16 bits ride in 32, and signed arithmetic is done unsigned,
//! so the result needs no narrow type and has no operation that a target leaves undefined.

mod addresses;
mod calls;
mod frame;
mod function;
mod instructions;
mod kernel;
mod memory;
mod modifiers;
mod operands;
mod parameters;
mod registers;
mod roles;
mod specials;
mod threads;
mod turns;
mod unaligned;
mod windows;

use xlate_ir::{Diagnostic, Semantics, Span};

use self::calls::{Budget, CallGraph};
use self::kernel::Kernel;
use crate::build::Builder;
use crate::program::FunctionKey;
use crate::{Code, Options, Program, Result, Target, Translation};

impl Program {
    /// Builds the IR of the kernels called `names`, or of all if there is no name.
    pub fn translate(
        &self,
        names: &[String],
        options: &Options,
        target: &Target,
    ) -> Result<Translation> {
        if let Some(name) =
            names.iter().find(|&name| self.kernel_names().all(|known| known != name))
        {
            let error =
                Diagnostic::error(Code::UnknownKernel, format!("there is no kernel `{name}`"));
            return Err(error.valid_names("kernels", self.kernel_names()));
        }
        let builder = Builder::default();
        builder.module().semantics =
            if options.fast_math { Semantics::Fast } else { Semantics::Exact };
        let is_chosen = |&kernel: &FunctionKey| {
            names.is_empty() || names.iter().any(|name| name == self.name(kernel))
        };
        let mut budget = Budget::new(self);
        let graph = |kernel| CallGraph::new(self, target, kernel, &mut budget);
        let graphs = self.kernels().filter(is_chosen).map(graph).collect::<Result<Vec<_>>>()?;
        let translate = |calls| Kernel::new(self, options, target, &builder, calls)?.translate();
        let kernels = graphs.into_iter().map(translate).collect::<Result<_>>()?;
        Ok(Translation { module: builder.finish(), kernels })
    }

    /// The first fault of each kernel that cannot be translated for `target`.
    pub fn faults(&self, target: &Target) -> impl Iterator<Item = Diagnostic> {
        self.kernels().filter_map(move |kernel| {
            let (options, builder) = (Options::default(), Builder::default());
            let calls = CallGraph::new(self, target, kernel, &mut Budget::new(self));
            calls
                .and_then(|it| Kernel::new(self, &options, target, &builder, it)?.translate())
                .err()
        })
    }
}

impl Target {
    /// Refuses `what`, which is valid PTX, because of `reason`.
    #[cold]
    fn refuse(&self, what: &str, span: Span, reason: &str) -> Diagnostic {
        Diagnostic::error(
            Code::Unsupported,
            format!("`{what}` cannot be translated to {}", self.name),
        )
        .label(span, reason)
    }
}
