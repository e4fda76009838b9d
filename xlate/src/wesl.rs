//! WGSL and WESL: their options, and the way from a root file through linked WGSL to a shader.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xlate_front_wgsl::{Linked, ModuleCache, Options};
use xlate_ir::{Diagnostic, SourceFile, SourceMap};

use crate::shader::{Origin, Program};
use crate::{Code, Diagnostics, Error, Language, Loader, ReadOptions, Shader};

impl ReadOptions {
    /// Makes `name::a::b` the file `a/b.wesl` in `folder`. The name `package` sets the input's own
    /// package, which is otherwise the one that holds it, or else its folder.
    pub fn package(mut self, name: &str, folder: impl Into<PathBuf>) -> Result<Self, Diagnostic> {
        self.wesl.add_package(name, folder.into()).map(|()| self)
    }

    /// Sets the feature `name`, for `@if`, to `true` or `false`. A number, or the text of a WGSL
    /// literal, sets the feature and is the value of `constants::name`.
    pub fn define(mut self, name: &str, value: impl ToString) -> Result<Self, Diagnostic> {
        self.wesl.define(name, &value.to_string()).map(|()| self)
    }

    /// Drops the braces of `@if(X) { ... }` in functions, so that its declarations outlive it.
    pub fn flatten_blocks(mut self, on: bool) -> Self {
        self.wesl.flatten_blocks = on;
        self
    }

    /// Shares parsed modules with every other load that has this cache.
    pub fn cache(mut self, cache: &ModuleCache) -> Self {
        self.wesl.cache = Some(cache.clone());
        self
    }
}

/// Links the WESL at `path` into WGSL, as [`Target::Wgsl`](crate::Target::Wgsl) writes it, but does not
/// validate the result. That suits a program whose next step validates it anyway.
///
/// ```
/// let options = xlate::ReadOptions::default().define("LIGHTS", 4)?;
/// let loader = |_: &std::path::Path| Ok("@if(LIGHTS) const count = constants::LIGHTS;".into());
/// let wgsl = xlate::link_wesl("main.wesl", &options, &loader)?;
/// assert_eq!(wgsl, "const count = LIGHTS;\nconst LIGHTS = 4;\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link_wesl(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    loader: &dyn Loader,
) -> Result<String, Error> {
    let path = path.as_ref();
    let text = loader.load(path).map_err(|error| Error::io("read", path, &error))?;
    link(path, text, options, loader).map(|(wgsl, _)| wgsl)
}

impl Shader {
    /// Reads WGSL. As the specification says, the text may not start with a byte order mark.
    pub fn from_wgsl(source: impl AsRef<str>) -> Result<Self, Error> {
        Self::new(Language::Wgsl, "shader.wgsl", source.as_ref())
    }
}

/// Reads standard WGSL.
pub(crate) fn read_standard(file: SourceFile, options: Options) -> Result<Shader, Error> {
    parse(file.text.clone(), SourceMap::new(file), options)
}

/// Reads WESL.
pub(crate) fn read(
    path: &Path,
    text: Arc<str>,
    options: &ReadOptions,
    loader: &dyn Loader,
) -> Result<Shader, Error> {
    let (wgsl, sources) = link(path, text, options, loader)?;
    parse(wgsl.into(), sources, options.wgsl)
}

/// Reads WESL that has no file to import.
pub(crate) fn read_alone(file: SourceFile) -> Result<Shader, Error> {
    let nothing = |_: &Path| Err(io::ErrorKind::NotFound.into());
    read(file.name.as_ref(), file.text, &ReadOptions::default(), &nothing)
}

/// Reads a WGSL file that may turn out to be WESL.
pub(crate) fn read_either(
    path: &Path,
    text: Arc<str>,
    options: &ReadOptions,
    loader: &dyn Loader,
) -> Result<Shader, Error> {
    // All that WESL adds is an error in WGSL, so a valid WGSL file is never searched for it.
    let file = SourceFile { name: path.display().to_string(), text: text.clone() };
    match read_standard(file, options.wgsl) {
        Err(_) if xlate_front_wgsl::uses_wesl(&text) => read(path, text, options, loader),
        standard => standard,
    }
}

/// The linked WGSL that `program` was read from.
pub(crate) fn write(program: &Program) -> Result<String, Diagnostic> {
    match &program.origin {
        Origin::Wgsl(wgsl) => Ok(wgsl.as_ref().to_owned()),
        _ => Err(Diagnostic::error(Code::Usage, "only WGSL and WESL can be written as WGSL")),
    }
}

/// Reads `wgsl`, whose spans `sources` locates.
fn parse(wgsl: Arc<str>, sources: SourceMap, options: Options) -> Result<Shader, Error> {
    let mut found = Vec::new();
    let module = xlate_front_wgsl::parse_with(&wgsl, options, &mut found);
    Shader::validate(module, Origin::Wgsl(wgsl), found, sources)
}

fn link(
    path: &Path,
    text: Arc<str>,
    options: &ReadOptions,
    loader: &dyn Loader,
) -> Result<(String, SourceMap), Error> {
    let Linked { wgsl, sources } =
        xlate_front_wgsl::link(path, text, &options.wesl, &|path| loader.load(path));
    match wgsl {
        Ok(wgsl) => Ok((wgsl, sources)),
        Err(errors) => Err(Error::rejection(Diagnostics::new(Arc::new(sources), errors))),
    }
}
