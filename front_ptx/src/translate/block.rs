//! The shape of a kernel's blocks and clusters, from its directives and the options.

use xlate_ir::Diagnostic;

use crate::program::FunctionKey;
use crate::{Code, Options, Program, Result, Target};

/// The most threads that CUDA allows in a block.
pub(super) const LARGEST_BLOCK: u32 = 1024;

/// The sizes that a directive of a kernel gives, if it has that directive.
fn extents(program: &Program, key: FunctionKey, name: &str) -> Result<Option<[u32; 3]>> {
    let mut directives = program.functions[key].syntax.directives.iter();
    let Some(found) = directives.find(|directive| program.text(directive.name) == name) else {
        return Ok(None);
    };
    let mut extents = [1; 3];
    for (extent, &given) in extents.iter_mut().zip(program.list(found.arguments)) {
        *extent = program.small_integer(given)?;
    }
    Ok(Some(extents))
}

/// Whether the kernel asks for clusters that may have several blocks.
pub(super) fn is_clustered(program: &Program, key: FunctionKey) -> Result<bool> {
    Ok(match extents(program, key, "reqnctapercluster")? {
        Some(size) => size != [1; 3],
        None => extents(program, key, "explicitcluster")?.is_some(),
    })
}

/// The threads of a block along each axis, unless the launch decides.
pub(super) fn block_size(
    program: &Program,
    options: &Options,
    target: &Target,
    key: FunctionKey,
) -> Result<Option<[u32; 3]>> {
    let syntax = &program.functions[key].syntax;
    let directive = |name| extents(program, key, name);
    let count = |size: [u32; 3]| size.into_iter().fold(1u32, u32::saturating_mul);
    let required = directive("reqntid")?;
    let most = directive("maxntid")?.map_or(LARGEST_BLOCK, count).min(LARGEST_BLOCK);
    let refuse = |message: String| Diagnostic::error(Code::Launch, message).at(syntax.name);
    match (options.block.or(required), required) {
        (Some(size), Some([x, y, z])) if size != [x, y, z] => {
            Err(refuse(format!("this kernel requires a block of {x},{y},{z}")))
        }
        (Some(size), _) if !(1..=most).contains(&count(size)) => {
            Err(refuse(format!("a block of this kernel has 1 to {most} threads")))
        }
        (None, _) if !target.sized_at_launch => {
            Err(refuse(format!("{} needs the size of a block now", target.name))
                .help("give it with `--block X,Y,Z`"))
        }
        (size, _) => Ok(size),
    }
}
