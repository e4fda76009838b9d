//! A shader's resources by `@group` and `@binding`, before it runs and after.

use std::collections::BTreeMap;

use xlate_oracles::job::{Buffer, BufferKind, Dimension, Format, Resource, Texture, words_of};

/// What a shader is given. Whether a buffer or a texture may be written follows from the shader.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    pub(crate) resources: BTreeMap<(u32, u32), Resource>,
    /// The second plane and the parameters of each external texture.
    pub(crate) external: BTreeMap<(u32, u32), (Resource, Resource)>,
    pub(crate) arrays: BTreeMap<(u32, u32), Vec<Resource>>,
    pub(crate) immediates: Vec<u8>,
}

impl Bindings {
    /// Nothing bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a texture or a sampler.
    pub fn with(mut self, group: u32, binding: u32, resource: impl Into<Resource>) -> Self {
        self.resources.insert((group, binding), resource.into());
        self
    }

    /// Binds a buffer.
    pub fn with_bytes(self, group: u32, binding: u32, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(group, binding, buffer(bytes.into()))
    }

    /// Binds a buffer of words.
    pub fn with_words(self, group: u32, binding: u32, words: &[u32]) -> Self {
        self.with(group, binding, Buffer::of_words(BufferKind::Storage, words))
    }

    /// Binds a buffer of floats.
    pub fn with_floats(self, group: u32, binding: u32, floats: &[f32]) -> Self {
        self.with_words(group, binding, &floats.iter().map(|x| x.to_bits()).collect::<Vec<_>>())
    }

    /// Binds a `texture_external`: its two planes, and the bytes of its parameters.
    pub fn with_external(
        mut self,
        group: u32,
        binding: u32,
        [first, second]: [Texture; 2],
        parameters: Vec<u8>,
    ) -> Self {
        self.external.insert((group, binding), (second.into(), buffer(parameters)));
        self.with(group, binding, first)
    }

    /// Binds the elements of a binding array.
    pub fn with_array(
        mut self,
        group: u32,
        binding: u32,
        elements: impl IntoIterator<Item: Into<Resource>>,
    ) -> Self {
        self.arrays.insert((group, binding), elements.into_iter().map(Into::into).collect());
        self
    }

    /// The elements of a binding array.
    #[track_caller]
    pub fn array(&self, group: u32, binding: u32) -> &[Resource] {
        &self.arrays[&(group, binding)]
    }

    /// Sets the contents of the `var<immediate>`.
    pub fn with_immediates(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { immediates: bytes.into(), ..self }
    }

    /// The contents of a buffer. Like the other readers, it panics if there is none.
    #[track_caller]
    pub fn bytes(&self, group: u32, binding: u32) -> &[u8] {
        match self.resources.get(&(group, binding)) {
            Some(Resource::Buffer(buffer)) => &buffer.bytes,
            _ => panic!("there is no buffer at @group({group}) @binding({binding})"),
        }
    }

    /// The contents of a buffer, as words.
    #[track_caller]
    pub fn words(&self, group: u32, binding: u32) -> Vec<u32> {
        words_of(self.bytes(group, binding))
    }

    /// The contents of a buffer, as floats.
    #[track_caller]
    pub fn floats(&self, group: u32, binding: u32) -> Vec<f32> {
        self.words(group, binding).into_iter().map(f32::from_bits).collect()
    }

    /// A texture.
    #[track_caller]
    pub fn texture(&self, group: u32, binding: u32) -> &Texture {
        match self.resources.get(&(group, binding)) {
            Some(Resource::Texture(texture)) => texture,
            _ => panic!("there is no texture at @group({group}) @binding({binding})"),
        }
    }
}

/// A buffer whose kind is settled when it gets its slot.
pub(crate) fn buffer(bytes: Vec<u8>) -> Resource {
    Buffer { kind: BufferKind::Storage, bytes }.into()
}

/// A texture of two floats side by side: `first`, and one more than that.
pub fn texel_pair(first: f64) -> Texture {
    Texture::new(Dimension::D2, Format::R32Float, [2, 1, 1])
        .filled(1, |it| [first + f64::from(it.at[0]); 4])
}
