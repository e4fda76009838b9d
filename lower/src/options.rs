//! What the user asks of a translation, whatever the target.

/// The options that lowering acts on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The entry points to write, by name. Empty means all of them.
    pub entries: Vec<String>,
    /// Values of overrides, by name or by `@id` in decimal. A later value replaces an earlier one.
    pub overrides: Vec<(String, f64)>,
    /// Leaves the other overrides for the pipeline to set.
    pub keep_overrides: bool,
    /// Leaves out the guards, for trusted shaders.
    pub unchecked: bool,
    /// Avoids the defects of some drivers even where that makes the code slower or harder to read.
    pub driver_workarounds: bool,
    /// Negates the `y` of each vertex position.
    pub flip_y: bool,
    /// Clamps a written depth to bounds that the host supplies, rather than to `[0, 1]`.
    pub host_depth_range: bool,
    /// The locations that the vertex stage feeding this fragment stage writes, ascending. Where stages
    /// link by position, the fragment stage declares them all, whether it reads them or not.
    pub linked_outputs: Option<Vec<Varying>>,
    /// How resources get their slots.
    pub layout: crate::Layout,
    /// Puts the resources of each group in one argument buffer, on Metal.
    pub argument_buffers: bool,
}

/// A value that goes from the vertex stage to the fragment stage. It means the same in any module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Varying {
    /// Its attributes.
    pub io: xlate_ir::Io,
    /// A scalar or a vector.
    pub ty: xlate_ir::TypeId,
}
