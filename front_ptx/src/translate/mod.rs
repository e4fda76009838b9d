//! Builds the IR of kernels.
//!
//! Each kernel gets its own copy of the functions that it calls, so that its shared memory, its local memory and
//! its parameters are plain globals. Values of 8 and 16 bits ride in 32, and signed arithmetic is done unsigned,
//! so the result needs no narrow type and has no operation that a target leaves undefined.

mod addresses;
mod block;
mod budget;
mod calls;
mod errors;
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
mod types;
mod unaligned;
mod windows;

use hashbrown::HashSet;
use xlate_ir::{Diagnostic, Semantics};

use self::budget::Budget;
use self::calls::CallGraph;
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
        let mut missing: HashSet<_> = names.iter().map(String::as_str).collect();
        let is_chosen =
            |&kernel: &FunctionKey| names.is_empty() || missing.remove(self.name(kernel));
        let chosen: Vec<_> = self.kernels().filter(is_chosen).collect();
        if let Some(name) = names.iter().find(|name| missing.contains(name.as_str())) {
            let error =
                Diagnostic::error(Code::UnknownKernel, format!("there is no kernel `{name}`"));
            return Err(error.valid_names("kernels", self.kernel_names()));
        }
        let builder = Builder::default();
        builder.module().semantics =
            if options.fast_math { Semantics::Fast } else { Semantics::Exact };
        let mut budget = Budget::new(self);
        let graph = |kernel| CallGraph::new(self, target, kernel, &mut budget);
        let graphs = chosen.into_iter().map(graph).collect::<Result<Vec<_>>>()?;
        let translate = |calls| Kernel::new(self, options, target, &builder, calls)?.translate();
        let kernels = graphs.into_iter().map(translate).collect::<Result<_>>()?;
        Ok(Translation { module: builder.finish(), kernels })
    }

    /// The first fault of each kernel that cannot be translated for `target`, or else the one that says that
    /// together they are too large.
    pub fn faults(&self, target: &Target) -> impl Iterator<Item = Diagnostic> {
        let (mut budget, mut graphs) = (Budget::new(self), Vec::new());
        for kernel in self.kernels() {
            let graph = CallGraph::new(self, target, kernel, &mut budget);
            if budget.is_spent() {
                graphs = vec![graph];
                break;
            }
            graphs.push(graph);
        }
        graphs.into_iter().filter_map(move |graph| {
            let (options, builder) = (Options::default(), Builder::default());
            let kernel =
                graph.and_then(|calls| Kernel::new(self, &options, target, &builder, calls));
            kernel.and_then(Kernel::translate).err()
        })
    }
}
