//! A shader that has been read, and the way from each language to a [`Program`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use xlate_ir::{Diagnostic, Module, Severity, SourceFile, SourceMap};
use xlate_validator::ModuleInfo;

use crate::{Code, Diagnostics, Error, Language, Loader, Options, Output, ReadOptions};

/// A shader that has been parsed, resolved and validated. One serves many targets and threads, and
/// its clones share it.
#[derive(Clone)]
pub struct Shader {
    pub(crate) content: Content,
    pub(crate) warnings: Arc<Diagnostics>,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// One program serves every translation.
    Program(Arc<Program>),
    /// Each translation builds a program of its own.
    #[cfg(feature = "ptx")]
    Kernels(crate::ptx::Kernels),
}

/// Valid IR, which every target is written from.
pub(crate) struct Program {
    pub module: Module,
    pub info: ModuleInfo,
    pub origin: Origin,
}

/// The language of a program, with what its IR does not keep.
pub(crate) enum Origin {
    /// Standard WGSL, with any imports linked.
    #[cfg(feature = "wgsl")]
    Wgsl(Arc<str>),
    #[cfg(feature = "ptx")]
    Ptx(crate::ptx::Launches),
    Ir,
}

impl Shader {
    /// Reads `text`, which messages call `name`. WGSL must be standard, and WESL can import no file.
    pub fn new(
        language: Language,
        name: impl Into<String>,
        text: impl Into<Arc<str>>,
    ) -> Result<Self, Error> {
        let file = SourceFile { name: name.into(), text: text.into() };
        match language {
            #[cfg(feature = "wgsl")]
            Language::Wgsl => crate::wesl::read_standard(file, Default::default()),
            #[cfg(feature = "wgsl")]
            Language::Wesl => crate::wesl::read_alone(file),
            #[cfg(feature = "ptx")]
            Language::Ptx => crate::ptx::read(file),
            Language::Ir => Self::read_ir(file),
        }
    }

    /// Reads the file at `path`, and any that it imports, which `loader` gives. A `.wgsl` file may use WESL.
    pub fn load(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        loader: &dyn Loader,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let language = options.language.map_or_else(|| Language::of(path), Ok);
        let language = language.map_err(|error| Error::usage(path.display(), error))?;
        let text = loader.load(path).map_err(|error| Error::io("read", path, &error))?;
        match language {
            #[cfg(feature = "wgsl")]
            Language::Wgsl => crate::wesl::read_either(path, text, options, loader),
            #[cfg(feature = "wgsl")]
            Language::Wesl => crate::wesl::read(path, text, options, loader),
            without_imports => Self::new(without_imports, path.display().to_string(), text),
        }
    }

    fn read_ir(file: SourceFile) -> Result<Self, Error> {
        let module = xlate_ir::text::parse(&file.text)
            .and_then(|module| xlate_validator::verify_written(&module).map(|()| module));
        let mut found = Vec::new();
        let module = module.map_err(|error| found.push(error)).ok();
        Self::validate(module, Origin::Ir, found, SourceMap::new(file))
    }

    /// Validates the `module` that a front end made, if it did, and adds to what it `found` in `sources`.
    pub(crate) fn validate(
        module: Option<Module>,
        origin: Origin,
        mut found: Vec<Diagnostic>,
        sources: SourceMap,
    ) -> Result<Self, Error> {
        let program = module.and_then(|module| {
            let info = xlate_validator::validate(&module, &mut found)?;
            Some(Arc::new(Program { module, info, origin }))
        });
        found.sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|place| place.span.start));
        let found = Diagnostics::new(Arc::new(sources), found);
        let Some(program) = program else { return Err(Error::rejection(found)) };
        Ok(Self { content: Content::Program(program), warnings: Arc::new(found) })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        self.warnings.name()
    }

    /// What is suspect about it, though valid.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The names of its entry points, in source order.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = &str> {
        let names: Vec<_> = match &self.content {
            Content::Program(program) => {
                let module = &program.module;
                module.entry_points.iter().map(|entry| module.entry_name(entry)).collect()
            }
            #[cfg(feature = "ptx")]
            Content::Kernels(kernels) => kernels.names().collect(),
        };
        names.into_iter()
    }

    /// A warning if it has no entry point. That is valid, but seldom meant when it is translated for a GPU.
    pub fn warn_if_empty(&self) -> Option<Diagnostics> {
        let message =
            "there is no entry point, so the output has no code and no driver will load it";
        let warning = || {
            Diagnostic::new(Severity::Warning, Code::NoEntryPoint, message)
                .help("mark a function with `@vertex`, `@fragment` or `@compute`")
        };
        (self.entry_points().len() == 0).then(|| Diagnostics::about(self.name(), warning()))
    }

    /// Writes it for a target.
    pub fn translate(&self, options: &Options) -> Result<Output, Error> {
        self.with_program(options, |program| {
            Output::write(program, self.warnings.sources(), options)
        })
    }

    /// Checks that the entry points and override values of `options` make valid pipelines on any target.
    pub fn check_pipelines(&self, options: &Options) -> Result<(), Error> {
        self.with_program(options, |program| {
            xlate_lower::specialize(&program.module, &program.info, &options.lower)
        })
    }

    /// Its IR, for tools built on the `xlate-ir` crate. The IR changes between releases.
    ///
    /// PTX has none, as its IR depends on the options. [`Target::Ir`](crate::Target::Ir) prints that.
    pub fn ir(&self) -> Option<&Module> {
        self.program().map(|program| &program.module)
    }

    /// Its program, unless that depends on the options.
    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.content {
            Content::Program(program) => Some(program),
            #[cfg(feature = "ptx")]
            Content::Kernels(_) => None,
        }
    }

    /// Does `work` on its program for `options`, and locates any fault in its sources.
    #[cfg_attr(not(feature = "ptx"), expect(unused_variables, reason = "only PTX needs them"))]
    pub(crate) fn with_program<T>(
        &self,
        options: &Options,
        work: impl FnOnce(&Arc<Program>) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let outcome = match &self.content {
            Content::Program(program) => work(program),
            #[cfg(feature = "ptx")]
            Content::Kernels(kernels) => kernels.build(options).and_then(|it| work(&Arc::new(it))),
        };
        outcome.map_err(|error| self.warnings.sibling(error))
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry_points: Vec<_> = self.entry_points().collect();
        f.debug_struct("Shader").field("entry_points", &entry_points).finish_non_exhaustive()
    }
}
