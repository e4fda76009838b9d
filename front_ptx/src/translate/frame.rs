//! Where a kernel's variables lie in shared and local memory.

use hashbrown::HashMap;
use xlate_ir::{Diagnostic, Span};

use super::calls::CallGraph;
use crate::ast::{Linkage, StateSpace, VariableId};
use crate::program::Special;
use crate::{Code, Options, Program, Result, Target};

/// The bytes of shared memory, and of a thread's local memory. A 32-bit generic pointer has 24 bits for them.
const LARGEST_WINDOW: u32 = 1 << 24;
/// What CUDA keeps at the start of shared memory. Only a kernel that asks where it is gets it.
pub(super) const RESERVED_SHARED_BYTES: u32 = 1024;

/// Nothing recurses, so every function has a place of its own.
#[derive(Default)]
pub(super) struct Frame {
    pub addresses: HashMap<VariableId, u32>,
    pub static_bytes: u32,
    pub local_bytes: u32,
    /// The name of an array that the launch sizes.
    dynamic: Option<Span>,
}

impl Frame {
    pub fn new(program: &Program, calls: &CallGraph) -> Result<Self> {
        let mut named: Vec<_> = calls.variables(program).collect();
        named.sort();
        named.dedup();
        let is_dynamic =
            |id: VariableId| program.ast.variables[id].linkage == Some(Linkage::Extern);
        let (mut frame, mut dynamic) = (Self::default(), Vec::new());
        if calls.specials(program).any(Special::is_reserved_offset) {
            frame.static_bytes = RESERVED_SHARED_BYTES;
        }
        for id in named {
            let end = match program.ast.variables[id].space {
                StateSpace::Shared if is_dynamic(id) => {
                    dynamic.push(id);
                    continue;
                }
                StateSpace::Shared => &mut frame.static_bytes,
                StateSpace::Local | StateSpace::Param => &mut frame.local_bytes,
                _ => continue,
            };
            frame.addresses.insert(id, program.place(id, end)?);
            if *end > LARGEST_WINDOW {
                return Err(too_large(program.ast.variables[id].name));
            }
        }
        let align = dynamic.iter().map(|&id| program.alignment(id)).max().unwrap_or(1);
        frame.static_bytes = frame.static_bytes.next_multiple_of(align);
        frame.addresses.extend(dynamic.iter().map(|&id| (id, frame.static_bytes)));
        // OpenCL C passes its dynamic shared memory as parameters.
        let passed = program.functions[calls.kernel()].syntax.signature.parameters.into_iter();
        let passed = passed.filter(|&id| program.points_into(id, StateSpace::Shared));
        frame.dynamic =
            dynamic.into_iter().chain(passed).next().map(|id| program.ast.variables[id].name);
        Ok(frame)
    }

    /// All the bytes of shared memory, unless the launch decides.
    pub fn shared_bytes(&self, options: &Options, target: &Target) -> Result<Option<u32>> {
        let total = self.static_bytes.saturating_add(options.shared_bytes.unwrap_or(0));
        match (self.dynamic, options.shared_bytes) {
            (None, _) => Ok(Some(self.static_bytes)),
            (Some(name), _) if total > LARGEST_WINDOW => Err(too_large(name)),
            (Some(_), Some(_)) => Ok(Some(total)),
            (Some(_), None) if target.sized_at_launch => Ok(None),
            (Some(name), None) => Err(Diagnostic::error(
                Code::Launch,
                format!("{} needs the size of this array now", target.name),
            )
            .at(name)
            .help("give it with `--shared-bytes N`")),
        }
    }
}

#[cold]
fn too_large(name: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, "shared memory and local memory each hold at most 16 MiB")
        .at(name)
}
