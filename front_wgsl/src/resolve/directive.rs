//! `enable`, `requires` and diagnostic filters.

use hashbrown::HashMap;
use xlate_ir::{Diagnostic, Run, Severity, Span, Uniformity, keywords};

use super::Resolver;
use crate::Code;
use crate::report::Result;
use crate::syntax::ast::{AttributeKind, Attributes, Directive, Name, WordId};

keywords! {
    /// What `enable` can switch on.
    pub(super) enum Extension {
        F16 = "f16",
        ClipDistances = "clip_distances",
        DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups",
        PrimitiveIndex = "primitive_index",
        SubgroupSizeControl = "subgroup_size_control",
        AtomicVec2uMinMax = "atomic_vec2u_min_max",
    }
}

/// What `requires` can name. All are always on.
const LANGUAGE_FEATURES: &[&str] = &[
    "readonly_and_readwrite_storage_textures",
    "packed_4x8_integer_dot_product",
    "unrestricted_pointer_parameters",
    "pointer_composite_access",
    "uniform_buffer_standard_layout",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "linear_indexing",
    "immediate_address_space",
    "fragment_depth",
    "buffer_view",
    "swizzle_assignment",
];

/// A set of [`Extension`]s.
#[derive(Clone, Copy, Default)]
pub(super) struct Extensions(u8);

impl Extensions {
    #[inline]
    pub fn has(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u8 != 0
    }

    fn add(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u8;
        if extension == Extension::SubgroupSizeControl {
            self.add(Extension::Subgroups);
        }
    }
}

keywords! {
    /// A diagnostic that can be filtered.
    enum Rule {
        DerivativeUniformity = "derivative_uniformity",
        SubgroupUniformity = "subgroup_uniformity",
    }
}

const SEVERITIES: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];

/// The severity of each [`Rule`], unless it is off.
#[derive(Clone, Copy)]
pub(super) struct Filters([Option<Severity>; Rule::ALL.len()]);

impl Filters {
    pub const DEFAULT: Self = Self([Some(Severity::Error); Rule::ALL.len()]);

    /// The severity of a breach of `requirement`.
    pub fn severity(self, requirement: Uniformity) -> Option<Severity> {
        match requirement {
            Uniformity::Derivative => self.0[Rule::DerivativeUniformity as usize],
            Uniformity::Subgroup => self.0[Rule::SubgroupUniformity as usize],
            Uniformity::Barrier => Some(Severity::Error),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn directives(&mut self) {
        let ast = self.ast;
        let mut filters = Vec::new();
        for &directive in &ast.directives {
            match directive {
                Directive::Enable(words) => {
                    for &word in &ast.words[words] {
                        if !self.enable_native(word)
                            && let Ok(extension) =
                                self.word(word, "extension", Extension::ALL, Extension::name)
                        {
                            self.extensions.add(extension);
                        }
                    }
                }
                Directive::Requires(words) => {
                    for &word in &ast.words[words] {
                        _ = self.word(word, "language feature", LANGUAGE_FEATURES, |name| name);
                    }
                }
                Directive::Diagnostic(words) => filters.push(words),
            }
        }
        self.module.enables_f16 = self.extensions.has(Extension::F16);
        if !filters.is_empty() {
            self.apply_filters(filters, true);
        }
    }

    /// The one of `choices` that the context-dependent name `word` spells.
    pub(super) fn word<T: Copy>(
        &mut self,
        word: Name,
        what: &str,
        choices: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Result<T> {
        let text = self.text(word.symbol);
        match choices.iter().find(|&&choice| name(choice) == text) {
            Some(&choice) => Ok(choice),
            None => {
                self.unknown_word(word, what, choices.iter().map(|&choice| name(choice)).collect())
            }
        }
    }

    #[cold]
    fn unknown_word<T>(&mut self, word: Name, what: &str, names: Vec<&str>) -> Result<T> {
        let text = self.text(word.symbol);
        let error =
            Diagnostic::error(Code::UnknownWord, format!("unknown {what} `{text}`")).at(word.span);
        self.fail(error.suggest(text, names.iter().copied()).valid_names("valid names", names))
    }

    /// Checks that `what`, which needs `extension`, may be used.
    #[inline]
    pub(super) fn require(&mut self, extension: Extension, what: &str, span: Span) -> Result<()> {
        if self.extensions.has(extension) {
            Ok(())
        } else {
            self.missing_extension(extension, what, span)
        }
    }

    #[cold]
    fn missing_extension(&mut self, extension: Extension, what: &str, span: Span) -> Result<()> {
        // Once is enough to say so.
        self.extensions.add(extension);
        let error = Diagnostic::error(
            Code::MissingEnable,
            format!("`{what}` needs the extension `{extension}`"),
        );
        self.fail(error.at(span).help(format!("add `enable {extension};` at the top of the file")))
    }

    /// Runs `resolve` under the filters of a statement or a block, which takes no other attribute.
    #[inline(always)]
    pub(super) fn filtered<T>(
        &mut self,
        attributes: Attributes,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.filters;
        if !attributes.is_empty() {
            _ = self.allow(attributes, &[AttributeKind::Diagnostic], "a statement or a block");
            self.apply_filter_attributes(attributes);
        }
        let resolved = resolve(self);
        self.filters = outer;
        resolved
    }

    pub(super) fn apply_filter_attributes(&mut self, attributes: Attributes) {
        let filters = self.ast.attributes[attributes]
            .iter()
            .filter(|it| it.kind == AttributeKind::Diagnostic);
        if filters.clone().next().is_some() {
            self.apply_filters(filters.map(|attribute| attribute.words), false);
        }
    }

    /// Applies filters of one range. Directives `may_repeat` one another; attributes may not.
    #[cold]
    fn apply_filters(&mut self, filters: impl IntoIterator<Item = Run<WordId>>, may_repeat: bool) {
        let (ast, mut seen) = (self.ast, HashMap::new());
        for words in filters {
            let [level, first, ref second @ ..] = ast.words[words] else { continue };
            let Ok((_, severity)) = self.word(level, "severity", &SEVERITIES, |entry| entry.0)
            else {
                continue;
            };
            let span = first.span.to(second.first().unwrap_or(&first).span);
            let rule = (first.symbol, second.first().map(|name| name.symbol));
            if let Some((earlier, place)) = seen.insert(rule, (severity, span))
                && (!may_repeat || earlier != severity)
            {
                let error = Diagnostic::error(
                    Code::ConflictingFilters,
                    "this rule already has a severity here",
                );
                self.reporter.report(error.at(span).note(place, "given here"));
            }
            // A rule with two parts belongs to some other implementation.
            match Rule::from_name(self.text(first.symbol)) {
                _ if !second.is_empty() => {}
                Some(rule) => self.filters.0[rule as usize] = severity,
                None => self.unknown_rule(first),
            }
        }
    }

    #[cold]
    fn unknown_rule(&mut self, rule: Name) {
        let text = self.text(rule.symbol);
        let warning = Diagnostic::new(
            Severity::Warning,
            Code::UnknownRule,
            format!("unknown diagnostic rule `{text}`"),
        );
        self.reporter.report(
            warning.at(rule.span).valid_names("rules", Rule::ALL.iter().map(|rule| rule.name())),
        );
    }
}
