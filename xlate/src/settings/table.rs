//! One row for each named option. A new row reaches the command line, its help and completions, the
//! manifest with its variants, and the C API. `docs/cli.md` must list it, which a test checks.

use std::path::{Component, Path};

use xlate_ir::Diagnostic;

use super::Effect::{self, Read, Write, WriteLate};
use super::{Context, Setting};
use crate::choice::choose;
use crate::{Code, Error, Language, Layout, Link, Options};

pub const ALL: &[Setting] = &[
    option("language", "LANGUAGE", Read(|it, name| Ok(it.language(Language::named(name)?))))
        .help("Reading", "The language of the input [default: by its extension]"),
    #[cfg(feature = "wgsl")]
    option("package", "NAME=DIR", Read(add_package))
        .repeated()
        .help("Reading", "Import NAME::a::b from DIR/a/b.wesl; may be repeated"),
    #[cfg(feature = "wgsl")]
    Setting { short: Some('D'), ..option("define", "NAME[=VALUE]", Read(define)) }.repeated().help(
        "Reading",
        "Set a feature for @if; a number is also constants::NAME; may be repeated",
    ),
    #[cfg(feature = "wgsl")]
    switch("flatten-blocks", Read(|it, on| Ok(it.flatten_blocks(boolean(on)?))))
        .help("Reading", "Let the declarations in `@if(X) { ... }` outlive it, as Bevy does"),
    #[cfg(feature = "wgsl")]
    option("extension", "NAME", Read(|it, name| Ok(it.extension(crate::Extension::named(name)?))))
        .repeated()
        .help("Reading", "Accept an addition to WGSL: binding_array"),
    option("entry", "NAME", Write(|it, name| Ok(it.entry(name))))
        .repeated()
        .help("Translating", "Write only this entry point; may be repeated [default: all]"),
    option("override", "NAME=VALUE", Write(set_override))
        .repeated()
        .help("Translating", "Set an override, by its name or its @id; may be repeated"),
    switch("keep-overrides", Write(|it, on| Ok(it.keep_overrides(boolean(on)?)))).help(
        "Translating",
        "Leave the other overrides for the pipeline to set, in SPIR-V and MSL",
    ),
    option("link", "VERTEX,FRAGMENT", WriteLate(link)).help(
        "Translating",
        "Check that two stages fit, and match their signatures; one in another file is FILE:NAME",
    ),
    option("layout", "LAYOUT", WriteLate(layout)).help(
        "Translating",
        "declared, auto, sdl3, or a .json file that pins slots [default: declared]",
    ),
    switch("flip-y", Write(|it, on| Ok(it.flip_y(boolean(on)?))))
        .help("Translating", "Negate the y of each vertex position"),
    switch("host-depth-range", Write(|it, on| Ok(it.host_depth_range(boolean(on)?))))
        .help("Translating", "Clamp a written depth to a range from the host, not to [0, 1]"),
    Setting {
        short: Some('g'),
        ..switch("debug-lines", Write(|it, on| Ok(it.debug_lines(boolean(on)?))))
    }
    .help("Translating", "Map the output to source lines, with OpLine or #line"),
    switch("unchecked", Write(|it, on| Ok(it.unchecked(boolean(on)?))))
        .help("Translating", "Leave out the guards, for trusted shaders"),
    switch("driver-workarounds", Write(|it, on| Ok(it.driver_workarounds(boolean(on)?))))
        .help("Translating", "Avoid the defects of some Vulkan and Metal drivers"),
    #[cfg(feature = "ptx")]
    option("block", "X,Y,Z", Write(|it, size| Ok(it.block(extents(size)?))))
        .help("PTX", "The threads of a block [default: left to the launch]"),
    #[cfg(feature = "ptx")]
    option("shared-bytes", "N", Write(|it, bytes| Ok(it.shared_bytes(count(bytes)?))))
        .help("PTX", "The bytes of dynamic shared memory [default: left to the launch]"),
    #[cfg(feature = "ptx")]
    option("warp", "HOW", Write(|it, how| Ok(it.warp(support(how)?))))
        .help("PTX", "native, on 32-lane subgroups, or emulate, on any device [default: native]"),
    #[cfg(feature = "ptx")]
    option("subnormals", "HOW", Write(|it, how| Ok(it.subnormals(support(how)?))))
        .help("PTX", "native, on a device that keeps them, or emulate, on any [default: native]"),
    #[cfg(feature = "ptx")]
    switch("fused-fma", Write(|it, on| Ok(it.fused_fma(boolean(on)?))))
        .help("PTX", "Use the device's fma, and require that it rounds once"),
    #[cfg(feature = "ptx")]
    switch("fast-math", Write(|it, on| Ok(it.fast_math(boolean(on)?))))
        .help("PTX", "Use the device's floating point, though it may be less exact"),
    #[cfg(feature = "spirv")]
    option("env", "API", Write(|it, name| Ok(it.environment(name.parse()?))))
        .help("SPIR-V", "vulkan or opencl [default: vulkan]"),
    #[cfg(feature = "spirv")]
    option("spirv-version", "VERSION", Write(|it, name| Ok(it.spirv_version(name.parse()?)))).help(
        "SPIR-V",
        "1.0 to 1.6 [default: 1.3, for Vulkan 1.1; for OpenCL the lowest that will do]",
    ),
    #[cfg(feature = "spirv")]
    option("capabilities", "NAMES", Write(|it, names| Ok(it.capabilities(names.parse()?))))
        .help("SPIR-V", "The only capabilities that may be declared, such as Shader,ImageQuery"),
    #[cfg(feature = "spirv")]
    switch("debug-names", Write(|it, on| Ok(it.debug_names(boolean(on)?))))
        .help("SPIR-V", "Keep the author's names"),
    #[cfg(feature = "hlsl")]
    option("shader-model", "VERSION", Write(|it, name| Ok(it.shader_model(name.parse()?))))
        .help("HLSL", "6.0 or later [default: the lowest that the shader needs]"),
    #[cfg(feature = "msl")]
    option("msl-version", "VERSION", Write(|it, name| Ok(it.msl_version(name.parse()?))))
        .help("MSL", "Such as 2.3 [default: the lowest that the shader needs]"),
    #[cfg(feature = "msl")]
    switch("points", Write(|it, on| Ok(it.points(boolean(on)?))))
        .help("MSL", "Write a point size of 1, for a pipeline that draws points"),
    #[cfg(feature = "msl")]
    switch("argument-buffers", Write(|it, on| Ok(it.argument_buffers(boolean(on)?))))
        .help("MSL", "Put the resources of each group in one argument buffer"),
    option("struct-prefix", "PREFIX", Write(|it, prefix| Ok(it.struct_prefix(prefix))))
        .help("Host structs", "Start the name of each C or Rust type with this"),
];

const fn option(name: &'static str, value_name: &'static str, effect: Effect) -> Setting {
    Setting { value_name: Some(value_name), ..switch(name, effect) }
}

const fn switch(name: &'static str, effect: Effect) -> Setting {
    Setting { name, short: None, value_name: None, repeats: false, heading: "", help: "", effect }
}

impl Setting {
    const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    const fn help(self, heading: &'static str, help: &'static str) -> Self {
        Self { heading, help, ..self }
    }
}

fn expected(what: &str, found: &str) -> Diagnostic {
    Diagnostic::error(Code::Usage, format!("expected {what}, found `{found}`"))
}

fn boolean(text: &str) -> Result<bool, Diagnostic> {
    text.parse().map_err(|_| expected("`true` or `false`", text))
}

#[cfg(feature = "ptx")]
fn count(text: &str) -> Result<u32, Diagnostic> {
    text.trim().parse().map_err(|_| expected("a whole number", text))
}

/// One to three extents. Those left out are 1.
#[cfg(feature = "ptx")]
fn extents(text: &str) -> Result<[u32; 3], Diagnostic> {
    let mut given = text.splitn(3, ',').map(count);
    let [x, y, z] = [(); 3].map(|()| given.next().unwrap_or(Ok(1)));
    Ok([x?, y?, z?])
}

#[cfg(feature = "ptx")]
fn support(text: &str) -> Result<crate::Support, Diagnostic> {
    let ways = [("native", crate::Support::Native), ("emulate", crate::Support::Emulate)];
    choose("mode", text, ways.into_iter())
}

#[cfg(feature = "wgsl")]
fn add_package(options: crate::ReadOptions, text: &str) -> Result<crate::ReadOptions, Diagnostic> {
    let (name, folder) = text.split_once('=').ok_or_else(|| expected("NAME=DIR", text))?;
    options.package(name, folder)
}

#[cfg(feature = "wgsl")]
fn define(options: crate::ReadOptions, text: &str) -> Result<crate::ReadOptions, Diagnostic> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    options.define(name.trim(), value.trim())
}

fn set_override(options: Options, text: &str) -> Result<Options, Diagnostic> {
    let (name, value) = text.split_once('=').ok_or_else(|| expected("NAME=VALUE", text))?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let number = number.or_else(|| value.trim().parse::<bool>().ok().map(f64::from));
    let number =
        number.ok_or_else(|| expected("a finite decimal number, `true` or `false`", value))?;
    Ok(options.set_override(name.trim(), number))
}

fn layout(options: Options, text: &str, context: &Context) -> Result<Options, Error> {
    let path = Path::new(text);
    let layout = if path.extension().is_some() {
        let json = context.loader.load(path).map_err(|error| Error::io("read", path, &error))?;
        Layout::from_json(text, &json)?
    } else {
        let named =
            [("declared", Layout::default()), ("auto", Layout::auto()), ("sdl3", Layout::sdl3())];
        choose("layout", text, named.into_iter()).map_err(|error| {
            Error::usage(
                context.shader.name(),
                error.help("or name a `.json` file that pins slots"),
            )
        })?
    };
    Ok(options.layout(layout))
}

/// Checks two stages against each other and, unless entry points were chosen, chooses the shader's own.
fn link(mut options: Options, text: &str, context: &Context) -> Result<Options, Error> {
    let Context { settings, shader, loader } = *context;
    let misuse = |diagnostic| Error::usage(shader.name(), diagnostic);
    let pair = text.split_once(',').ok_or_else(|| misuse(expected("VERTEX,FRAGMENT", text)))?;
    let chooses = options.lower.entries.is_empty();
    let mut stages = Vec::new();
    for stage in [pair.0, pair.1] {
        let (file, entry) = stage.rsplit_once(':').unwrap_or((shader.name(), stage));
        let is_elsewhere = !parts(file).eq(parts(shader.name()));
        if chooses && !is_elsewhere {
            options = options.entry(entry);
        }
        let other = is_elsewhere.then(|| settings.read(Path::new(file), loader));
        stages.push((other.transpose()?, entry));
    }
    if stages.iter().all(|(other, _)| other.is_some()) {
        return Err(misuse(Diagnostic::error(Code::Usage, "neither linked stage is in this file")));
    }
    let side = |at: usize| (stages[at].0.as_ref().unwrap_or(shader), stages[at].1);
    Ok(options.link(&Link::new(side(0), side(1))?))
}

fn parts(path: &str) -> impl Iterator<Item = Component<'_>> {
    Path::new(path).components().filter(|part| *part != Component::CurDir)
}
