//! The only reasons for which a case may be skipped. `docs/testing.md` lists them.
//!
//! A case always runs. A rule then looks at the failure and at the code, never at the case's id.

use xlate::Target;

/// Whose limit a skip is.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The target cannot express the construct, and xlate says so.
    Target,
    /// The oracle mishandles the construct, as `tests/oracles/tests/known_faults.rs` shows.
    Oracle,
    /// The case does something undefined, which only one executor notices.
    Input,
    /// The route has no such feature at all, so the case does not count against its share of skips.
    Absent,
}

/// Why a case is skipped.
#[derive(Clone, Copy)]
pub struct Excuse {
    pub cause: Cause,
    pub reason: &'static str,
}

/// One kind of failure that is not xlate's fault.
struct Rule {
    /// Without one, it holds for all.
    target: Option<Target>,
    cause: Cause,
    reason: &'static str,
    /// Part of the failure's message.
    message: &'static str,
    /// Whether the translated code has the construct, where the message alone does not show it.
    code: fn(&str) -> bool,
}

/// What the PTX suite adds to a sanitizer's report once it has found the read to lie just past the module's data.
pub const READS_PAST_DATA: &str = "the kernel reads past its module's variables";

const RULES: &[Rule] = &[
    Rule {
        target: Some(Target::Msl),
        cause: Cause::Target,
        reason: "Metal has no way to ask for a subgroup size",
        message: "Metal has no way to ask for a subgroup size",
        code: |_| true,
    },
    Rule {
        target: Some(Target::Hlsl),
        cause: Cause::Oracle,
        reason: "DXC's SPIR-V for a 64-bit atomic on a raw buffer acts on 32 bits",
        message: "wrong bytes",
        code: |code| code.contains(".InterlockedMin64(") || code.contains(".InterlockedMax64("),
    },
    Rule {
        target: Some(Target::Hlsl),
        cause: Cause::Oracle,
        reason: "DXC's SPIR-V stores a half by rewriting its word, so neighbouring invocations race",
        message: "wrong bytes",
        code: |code| code.contains(".Store<float16_t>(") && !code.contains("numthreads(1, 1, 1)"),
    },
    absent(
        "OpenCL output has no textures",
        "a texture or a sampler cannot be translated for OpenCL",
    ),
    absent("OpenCL has no quad operations", "a quad operation cannot be translated for OpenCL"),
    absent("PoCL has no f16", "PoCL lacks the extension cl_khr_fp16"),
    absent("PoCL has no broadcasts", "Cannot find symbol _Z31sub_group_non_uniform_broadcast"),
    absent("PoCL has no broadcasts", "Cannot find symbol _Z25sub_group_broadcast_first"),
    absent("PoCL has only ballots and shuffles", "PoCL lacks the extension cl_khr_subgroup_"),
    refused(None, "PTX: recursion", "there is no stack for recursion"),
    refused(None, "PTX: printf", "a device cannot `printf` there"),
    refused(None, "PTX: a symbol of another file", "this file does not define"),
    refused(None, "PTX: alloca", "there is no stack there"),
    refused(None, "PTX: textures and surfaces", "and surfaces have no translation"),
    refused(None, "PTX: 128-bit atomics", "there are no atomics on 128 bits there"),
    refused(None, "PTX: tensor memory", "tensor memory and tensor maps have no translation"),
    refused(None, "PTX: bulk copies", "bulk copies have no translation"),
    refused(None, "PTX: clusters of several blocks", "a cluster has only one block there"),
    refused(None, "PTX: other blocks or devices", "a block cannot reach other blocks or devices"),
    refused(None, "PTX: a register of the hardware", "only NVIDIA's hardware has this special"),
    refused(Some(Target::Msl), "PTX: Metal has no f64", "there is no `f64` there"),
    refused(Some(Target::Msl), "PTX: Metal has no 64-bit atomics", "atomics on 64 bits there"),
    Rule {
        target: Some(Target::Hlsl),
        cause: Cause::Oracle,
        reason: "DXC's SPIR-V lacks most 64-bit atomics on a raw buffer",
        message: "64' method unimplemented",
        code: |_| true,
    },
    Rule {
        target: Some(Target::Msl),
        cause: Cause::Input,
        reason: "PTX: a kernel reads past the end of its module's variables",
        message: READS_PAST_DATA,
        code: |_| true,
    },
];

const fn refused(target: Option<Target>, reason: &'static str, message: &'static str) -> Rule {
    Rule { target, cause: Cause::Target, reason, message, code: |_| true }
}

const fn absent(reason: &'static str, message: &'static str) -> Rule {
    Rule { target: Some(Target::Spirv), cause: Cause::Absent, reason, message, code: |_| true }
}

/// The excuse for a failure with this message, if there is one.
pub fn find(target: Target, message: &str, code: &[u8]) -> Option<Excuse> {
    let rule = RULES.iter().find(|rule| {
        rule.target.is_none_or(|own| own == target)
            && message.contains(rule.message)
            && (rule.code)(&String::from_utf8_lossy(code))
    })?;
    Some(Excuse { cause: rule.cause, reason: rule.reason })
}
