//! How resources get their slots.

mod file;

use std::sync::Arc;

use xlate_lower::{self as lower, Census};

use crate::{Options, Shader};

/// How resources get their slots. By default they follow `@group` and `@binding`.
///
/// ```
/// use xlate::{Layout, Options, Shader, Target, reflection::Slot};
///
/// let shader = Shader::from_wgsl(
///     "@group(3) @binding(7) var<storage, read_write> total: u32;
///      @compute @workgroup_size(1) fn main() { total += 1; }",
/// )?;
/// let output = shader.translate(&Options::new(Target::Spirv).layout(Layout::auto()))?;
/// let slot = output.reflection().unwrap().entry_points[0].resources[0].slot;
/// assert_eq!(slot, Slot::Descriptor { set: 0, binding: 0 });
/// # Ok::<(), xlate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Layout(lower::Layout);

impl Layout {
    /// Numbers the groups and the resources that the shader's entry points use, without gaps.
    pub fn auto() -> Self {
        Self::auto_across([])
    }

    /// Like [`Layout::auto`], but it leaves room for what `shaders` use, so that they all share one layout.
    pub fn auto_across<'a>(shaders: impl IntoIterator<Item = &'a Shader>) -> Self {
        Self::dense(shaders.into_iter().map(Shader::census).collect())
    }

    pub(crate) fn dense(census: Census) -> Self {
        Self(lower::Layout::Dense(Arc::new(census)))
    }

    /// The slots that SDL3's GPU API asks for. It takes one entry point at a time: see [`Options::by_file`].
    pub fn sdl3() -> Self {
        Self(lower::Layout::Sdl3)
    }
}

impl Shader {
    pub(crate) fn census(&self) -> Census {
        self.program().iter().map(|it| Census::of(&it.module, &it.info)).collect()
    }
}

impl Options {
    /// How resources get their slots.
    pub fn layout(mut self, layout: Layout) -> Self {
        self.lower.layout = layout.0;
        self
    }

    /// Puts the resources of each group in one Metal argument buffer.
    pub fn argument_buffers(mut self, on: bool) -> Self {
        self.lower.argument_buffers = on;
        self
    }
}
