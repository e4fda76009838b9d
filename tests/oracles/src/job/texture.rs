//! Textures and samplers.

use serde::{Deserialize, Serialize};

use crate::format::Format;

/// A texture and its texels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// The shape that the shader sees.
    pub dimension: Dimension,
    /// How a texel is stored.
    pub format: Format,
    /// Width, height, and depth or layers. A cube is six layers: +X, -X, +Y, -Y, +Z, -Z.
    pub size: [u32; 3],
    /// Samples in a texel: one unless multisampled.
    pub samples: u32,
    /// Whether it is a storage image (HLSL's `u` registers) rather than a sampled one (`t`).
    pub storage: bool,
    /// Each mip level, tightly packed: samples vary fastest, then x, y, and z or the layer.
    pub levels: Vec<Vec<u8>>,
}

/// The place of one texel, or of one of its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Texel {
    /// The mip level.
    pub level: u32,
    /// Column, row, and depth or layer.
    pub at: [u32; 3],
    /// The sample.
    pub sample: u32,
}

impl Texture {
    /// A sampled texture of one level, all zeros.
    pub fn new(dimension: Dimension, format: Format, size: [u32; 3]) -> Self {
        let bytes = size.iter().product::<u32>() as usize * format.texel_size();
        Self { dimension, format, size, samples: 1, storage: false, levels: vec![vec![0; bytes]] }
    }

    /// Replaces the contents by `levels` mip levels, each texel with the value that `color` gives.
    pub fn filled(mut self, levels: u32, mut color: impl FnMut(Texel) -> [f64; 4]) -> Self {
        self.levels = (0..levels)
            .map(|level| self.texels(level).flat_map(|at| self.format.encode(color(at))).collect())
            .collect();
        self
    }

    /// The size of a mip level. Layers do not shrink.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|extent| (extent >> level).max(1));
        [width, height, if self.dimension == Dimension::D3 { depth } else { self.size[2] }]
    }

    /// Every texel of a level, in the order of its bytes.
    pub fn texels(&self, level: u32) -> impl Iterator<Item = Texel> + use<> {
        let ([width, height, depth], samples) = (self.level_size(level), self.samples);
        (0..width * height * depth * samples).map(move |index| {
            let texel = index / samples;
            let at = [texel % width, texel / width % height, texel / width / height];
            Texel { level, at, sample: index % samples }
        })
    }

    /// The value of one texel.
    pub fn get(&self, Texel { level, at: [x, y, z], sample }: Texel) -> [f64; 4] {
        let [width, height, _] = self.level_size(level);
        let index = (((z * height + y) * width + x) * self.samples + sample) as usize;
        let size = self.format.texel_size();
        self.format.decode(&self.levels[level as usize][index * size..][..size])
    }
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dimension {
    /// A row.
    D1,
    /// An image.
    D2,
    /// Layers of images.
    D2Array,
    /// A volume.
    D3,
    /// Six faces.
    Cube,
    /// Layers of six faces.
    CubeArray,
}

/// A sampler with normalised coordinates. The default picks the nearest texel and clamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampler {
    /// The filter within a level, both when magnifying and when minifying.
    pub filter: Filter,
    /// The filter between levels.
    pub mip_filter: Filter,
    /// What lies outside the texture, on every axis.
    pub address: Address,
    /// For a comparison sampler: the test of the reference (left) against the texel (right).
    pub compare: Option<Compare>,
}

/// How a sampler combines neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    /// Takes the nearest.
    #[default]
    Nearest,
    /// Interpolates.
    Linear,
}

/// How a sampler treats coordinates outside the texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Address {
    /// Takes the edge.
    #[default]
    ClampToEdge,
    /// Tiles.
    Repeat,
    /// Tiles, flipping every other copy.
    MirrorRepeat,
}

/// A depth comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compare {
    /// `<`
    Less,
    /// `<=`
    LessEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterEqual,
    /// Passes whatever the values.
    Always,
}
