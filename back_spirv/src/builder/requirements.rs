//! What the module asks of a device, and the first place where it asks too much.
//!
//! A failure is recorded rather than returned, so that no hot path carries a `Result`. Writing goes on, and
//! its output is thrown away.

use spirv::Capability;
use xlate_ir::{Diagnostic, Span};

use super::section::INSTRUCTION_WORDS;
use crate::{Capabilities, Code, Environment, Options, Version};

/// One of the universal limits in section 2.17 of the SPIR-V specification.
#[derive(Clone, Copy)]
pub struct Limit {
    most: usize,
    what: &'static str,
}

impl Limit {
    pub const CHAIN_INDICES: Self = Self { most: 255, what: "indices in one access" };
    pub const CONTROL_DEPTH: Self = Self { most: 1023, what: "levels of control flow" };
    pub const ENTRY_POINT_WORDS: Self =
        Self { most: INSTRUCTION_WORDS - 3, what: "words for an entry point's name and variables" };
    pub const GLOBALS: Self = Self { most: 65_535, what: "variables at module scope" };
    pub const IDS: Self = Self { most: 4_194_303, what: "ids in a module" };
    pub const LOCALS: Self = Self { most: 524_287, what: "variables in functions" };
    pub const MEMBERS: Self = Self { most: 16_383, what: "members in a structure" };
    pub const NAME_CHARACTERS: Self = Self { most: 65_535, what: "characters in a name" };
    pub const PARAMETERS: Self = Self { most: 255, what: "parameters in a function" };
    pub const PARTS: Self =
        Self { most: INSTRUCTION_WORDS - 3, what: "elements in an array value" };
    pub const SELECTORS: Self = Self { most: 16_383, what: "case selectors in a switch" };
    pub const TYPE_DEPTH: Self = Self { most: 255, what: "levels of nested types" };
}

pub struct Requirements {
    /// The source of what is being written, which a failure points at.
    pub place: Span,
    version: Version,
    environment: Environment,
    allowed: Capabilities,
    used: Capabilities,
    failure: Option<Diagnostic>,
}

impl Requirements {
    pub fn new(options: &Options) -> Self {
        Self {
            place: Span::NONE,
            version: options.version(),
            environment: options.environment,
            allowed: options.allowed(),
            used: options.environment.capabilities(),
            failure: None,
        }
    }

    /// Declares `capability`.
    pub fn require(&mut self, capability: Capability) {
        if !self.used.contains(capability) {
            self.used.insert(capability);
            self.check_available(capability);
        }
    }

    /// Whether `count` is within `limit`. If not, the module fails.
    #[inline]
    pub fn check(&mut self, limit: Limit, count: usize) -> bool {
        if count > limit.most {
            self.fail_limit(limit, count);
        }
        count <= limit.most
    }

    /// Fails the module at a construct that lowering with this crate's profile never leaves.
    /// No shader can cause that, so it has no [`Code`].
    #[cold]
    pub fn fail_unlowered(&mut self, what: &str) {
        let error = Diagnostic::error("not-lowered", format!("SPIR-V has no {what}"));
        self.fail(error.help("lower the module with the SPIR-V profile before writing it"));
    }

    /// Fails the module at `what`, which OpenCL lacks.
    #[cold]
    pub fn refuse(&mut self, what: &str, help: &str) {
        let message = format!("{what} cannot be translated for OpenCL");
        self.fail(Diagnostic::error(Code::UnsupportedInOpenCl, message).help(help));
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// The capabilities and the extensions to declare.
    pub fn finish(&mut self) -> Result<(Capabilities, Vec<&'static str>), Diagnostic> {
        let mut extensions = Vec::new();
        for facts in self.used.facts().filter(|facts| self.version < facts.since) {
            extensions.extend(facts.extension.filter(|name| extensions.last() != Some(name)));
        }
        self.failure.take().map_or(Ok((self.used, extensions)), Err)
    }

    #[cold]
    fn check_available(&mut self, capability: Capability) {
        if (self.environment, capability) == (Environment::OpenCl, Capability::GroupNonUniformQuad)
        {
            self.refuse("a quad operation", "use `subgroupShuffle` or `subgroupShuffleXor`");
        }
        for facts in Capabilities::from_iter([capability]).facts() {
            let (purpose, name) = (facts.purpose, facts.name);
            let since = match (capability, facts.extension) {
                // The extension for Vulkan's memory model is itself for 1.3.
                (Capability::VulkanMemoryModel, _) => Version::V1_3,
                (_, Some(_)) => Version::V1_0,
                (_, None) => facts.since,
            };
            if self.version < since {
                let message = format!("{purpose} needs SPIR-V {since}, not {}", self.version);
                let help = format!("choose version {since} or later");
                self.fail(Diagnostic::error(Code::VersionTooLow, message).help(help));
            } else if !self.allowed.contains(capability) {
                let message = format!("{purpose} needs the SPIR-V capability `{name}`");
                let error = Diagnostic::error(Code::MissingCapability, message);
                self.fail(error.valid_names("allowed capabilities", self.allowed.names()));
            }
        }
    }

    #[cold]
    fn fail_limit(&mut self, Limit { most, what }: Limit, count: usize) {
        let message = format!("SPIR-V allows {most} {what}, and this needs {count}");
        self.fail(Diagnostic::error(Code::PastLimit, message));
    }

    fn fail(&mut self, error: Diagnostic) {
        self.failure.get_or_insert(error.at(self.place));
    }
}
