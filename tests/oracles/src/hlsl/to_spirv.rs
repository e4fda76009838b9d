//! Compiles HLSL to SPIR-V that behaves as its DXIL would.
//!
//! DXC's SPIR-V is edited where it would otherwise follow Vulkan's conventions: registers become
//! bindings, semantics become locations, storage images take the format of what is bound, and NaN
//! differs from everything.

use std::collections::BTreeMap;
use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use spirv::{Capability, Decoration, ImageFormat, Op};

use super::{Hlsl, Stage};
use crate::job::{Bound, BufferKind, Resource, Slot, bytes_of};
use crate::spirv::HEADER_WORDS;

/// The register classes. DXC is told to add `CLASS_STRIDE` times the place here to a binding.
const CLASSES: [char; 4] = ['b', 't', 'u', 's'];
const CLASS_STRIDE: u32 = 1 << 24;

impl Hlsl<'_> {
    /// Compiles to SPIR-V that finds each of `resources` at its position in set zero.
    pub(crate) fn to_spirv(
        self,
        stage: Stage,
        entry: &str,
        resources: &[Bound],
    ) -> Result<Vec<u8>> {
        let shifts = (0..).zip(CLASSES).map(|(place, class)| {
            [format!("-fvk-{class}-shift"), (place * CLASS_STRIDE).to_string(), "all".to_owned()]
        });
        let shifts: Vec<_> = shifts.flatten().collect();
        let mut flags = vec!["-spirv", "-fvk-use-dx-layout"];
        flags.extend(shifts.iter().map(String::as_str));
        flags.extend(match stage {
            // Only for Vulkan 1.3 does `discard` leave a helper lane running, as Direct3D's does.
            Stage::Fragment => &["-fspv-target-env=vulkan1.3", "-fvk-use-dx-position-w"][..],
            _ => &["-fspv-target-env=vulkan1.1"],
        });
        let module = self.run_dxc(stage, entry, &flags).context("on the SPIR-V route")?;

        let mut words = crate::spirv::words(&module)?;
        bind_registers(&mut words, resources)?;
        locate_semantics(&mut words);
        forget_image_formats(&mut words);
        let_nan_differ(&mut words);
        if self.flags.iter().any(|flag| flag == "-Gis") {
            forbid_contraction(&mut words);
        }
        forget_partitions(&mut words);
        Ok(bytes_of(&words))
    }
}

/// The words of each instruction of a module that has the opcode `wanted`.
fn whole_instructions(module: &mut [u32], wanted: Op) -> impl Iterator<Item = &mut [u32]> {
    let mut rest = &mut module[HEADER_WORDS..];
    let all = std::iter::from_fn(move || rest.split_off_mut(..(*rest.first()? >> 16) as usize));
    all.filter(move |words| words[0] & 0xffff == wanted as u32)
}

/// The operands of each instruction of a module that has the opcode `wanted`.
fn instructions(module: &mut [u32], wanted: Op) -> impl Iterator<Item = &mut [u32]> {
    whole_instructions(module, wanted).map(|words| &mut words[1..])
}

/// The target and the value of each decoration of the kind `wanted`.
fn decorations(module: &mut [u32], wanted: Decoration) -> impl Iterator<Item = (u32, &mut u32)> {
    instructions(module, Op::Decorate).filter_map(move |operands| match operands {
        [target, kind, value] if *kind == wanted as u32 => Some((*target, value)),
        _ => None,
    })
}

fn bind_registers(module: &mut [u32], resources: &[Bound]) -> Result<()> {
    let spaces: BTreeMap<_, _> = decorations(module, Decoration::DescriptorSet)
        .map(|(variable, set)| (variable, std::mem::take(set)))
        .collect();
    let mut taken = vec![false; resources.len()];
    for (variable, binding) in decorations(module, Decoration::Binding) {
        let wanted = CLASSES[(*binding / CLASS_STRIDE) as usize];
        let slot = Slot::new(spaces[&variable], *binding % CLASS_STRIDE);
        let register = format!("register({wanted}{}, space{})", slot.index, slot.group);
        let position = resources
            .iter()
            .position(|bound| bound.slot.whole() == slot && class(&bound.resource) == wanted)
            .with_context(|| format!("nothing is bound at {register}"))?;
        ensure!(!std::mem::replace(&mut taken[position], true), "two resources use {register}");
        *binding = position as u32;
    }
    Ok(())
}

/// Moves `TEXCOORD<n>` to location n. DXC numbers the variables in order, but names each semantic.
fn locate_semantics(module: &mut [u32]) {
    let semantic_index = |operands: &mut [u32]| {
        let bytes = bytes_of(&operands[1..]);
        let name = CStr::from_bytes_until_nul(&bytes).ok()?.to_str().ok()?;
        Some((operands[0], name.split_once(".var.TEXCOORD")?.1.parse::<u32>().ok()?))
    };
    let indices: BTreeMap<_, _> =
        instructions(module, Op::Name).filter_map(semantic_index).collect();
    for (variable, location) in decorations(module, Decoration::Location) {
        *location = indices.get(&variable).copied().unwrap_or(*location);
    }
}

/// Stands in for `-Gis`, which DXC refuses on this route.
fn forbid_contraction(module: &mut Vec<u32>) {
    let mut added = Vec::new();
    for op in [Op::FAdd, Op::FSub, Op::FMul, Op::FDiv] {
        let (head, kind) = (3 << 16 | Op::Decorate as u32, Decoration::NoContraction as u32);
        added.extend(instructions(module, op).flat_map(|operands| [head, operands[1], kind]));
    }
    let mut at = HEADER_WORDS;
    while at < module.len() && module[at] & 0xffff != Op::Decorate as u32 {
        at += (module[at] >> 16) as usize;
    }
    module.splice(at..at, added);
}

/// DXC guesses a storage image's format from its element type; in Direct3D the view decides.
fn forget_image_formats(module: &mut Vec<u32>) {
    const FORMAT: usize = 7;
    let unknown = ImageFormat::Unknown as u32;
    let guessed = instructions(module, Op::TypeImage)
        .map(|operands| std::mem::replace(&mut operands[FORMAT], unknown))
        .filter(|&format| format != unknown);
    if guessed.count() > 0 {
        let needed =
            [Capability::StorageImageReadWithoutFormat, Capability::StorageImageWriteWithoutFormat];
        let declare = |capability| [2 << 16 | Op::Capability as u32, capability as u32];
        module.splice(HEADER_WORDS..HEADER_WORDS, needed.into_iter().flat_map(declare));
    }
}

/// With any arithmetic across a wave, DXC also asks for a capability that it does not use and lavapipe lacks.
fn forget_partitions(module: &mut [u32]) {
    for operands in instructions(module, Op::Capability) {
        if operands[0] == Capability::GroupNonUniformPartitionedNV as u32 {
            operands[0] = Capability::GroupNonUniformArithmetic as u32;
        }
    }
}

/// In DXIL `NaN != x` is true, but for SPIR-V DXC picks the comparison that makes it false.
fn let_nan_differ(module: &mut [u32]) {
    for words in whole_instructions(module, Op::FOrdNotEqual) {
        words[0] = words[0] & !0xffff | Op::FUnordNotEqual as u32;
    }
}

/// The class of the registers that `resource` is bound to.
pub(super) fn class(resource: &Resource) -> char {
    match resource {
        Resource::Buffer(buffer) => match buffer.kind {
            BufferKind::Uniform => 'b',
            BufferKind::ReadOnlyStorage => 't',
            BufferKind::Storage | BufferKind::Addressed => 'u',
        },
        Resource::Texture(texture) if texture.storage => 'u',
        Resource::Texture(_) => 't',
        Resource::Sampler(_) => 's',
    }
}
