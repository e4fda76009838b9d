//! `texture_external`, with its parameters filled in as `docs/bindings.md` tells a host to.

use xlate_conform::{
    Bindings, Dimension, Format, Kernel, Sampler, Texel, Texture, bytes_of, executed_targets,
};

/// The constants of a transfer function: `(g, a, b, e)` of its curve and `(c, f, d)` of its line.
type Transfer = [[f32; 4]; 2];

/// How to read a frame. Matrices are columns, padded to four floats.
pub struct Parameters {
    yuv_to_rgb: Option<[[f32; 4]; 4]>,
    /// The decoding, the change of gamut, and the encoding.
    conversion: Option<(Transfer, [[f32; 4]; 3], Transfer)>,
    transform: [[f32; 3]; 2],
    crop: [f32; 4],
    size: [u32; 2],
}

impl Parameters {
    /// One plane, seen as it is.
    pub fn plain(plane: &Texture) -> Self {
        Self {
            yuv_to_rgb: None,
            conversion: None,
            transform: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            crop: [0.0, 0.0, 1.0, 1.0],
            size: [plane.size[0], plane.size[1]],
        }
    }

    /// The contents of the uniform buffer.
    pub fn bytes(&self) -> Vec<u8> {
        let (decode, gamut, encode) = self.conversion.unwrap_or_default();
        let floats = [&self.yuv_to_rgb.unwrap_or_default()[..], &gamut, &decode, &encode].concat();
        let mut words: Vec<u32> = floats.as_flattened().iter().map(|x| x.to_bits()).collect();
        let counts = [1 + u32::from(self.yuv_to_rgb.is_some()), self.conversion.is_some().into()];
        for (row, count) in self.transform.into_iter().zip(counts) {
            words.extend(row.map(f32::to_bits).into_iter().chain([count]));
        }
        words.extend(self.crop.map(f32::to_bits).into_iter().chain(self.size).chain([0, 0]));
        bytes_of(&words)
    }
}

/// A plane whose red is `10 y + x` and whose green is `green`.
fn plane(size: [u32; 2], green: f64) -> Texture {
    Texture::new(Dimension::D2, Format::Rgba32Float, [size[0], size[1], 1])
        .filled(1, |Texel { at: [x, y, _], .. }| [f64::from(10 * y + x), green, -2.0, 0.5])
}

/// Each call, made through a function that takes the frame, must give its colour on every target.
fn expect(planes: [Texture; 2], parameters: &Parameters, calls: &[(&str, [f32; 4])]) {
    let all: Vec<_> = calls.iter().map(|(call, _)| *call).collect();
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> colors: array<vec4f, {}>;
         @group(0) @binding(1) var frame: texture_external;
         @group(0) @binding(2) var s: sampler;
         fn read(t: texture_external) {{ colors = array({}); }}
         @compute @workgroup_size(1) fn main() {{ read(frame); }}",
        calls.len(),
        all.join(", ")
    );
    let bindings = Bindings::new()
        .with_floats(0, 0, &vec![0.0; calls.len() * 4])
        .with_external(0, 1, planes, parameters.bytes())
        .with(0, 2, Sampler::default());
    let kernel = Kernel::new(source, bindings);
    for &target in executed_targets() {
        let colors = kernel.run(target).unwrap().floats(0, 0);
        for ((call, wanted), found) in calls.iter().zip(colors.chunks(4)) {
            let near =
                found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-3);
            assert!(near, "{call} through {target} gave {found:?}, not {wanted:?}");
        }
    }
}

#[test]
fn two_planes_of_different_sizes_are_combined_by_the_matrix() {
    let planes = [plane([8, 4], 0.0), plane([4, 2], 7.0)];
    // Red is `y + 100`, green is `2 u`, and blue is `v - y`.
    let columns =
        [[1.0, 0.0, -1.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [100.0, 0.0, 0.0, 0.0]];
    let parameters = Parameters { yuv_to_rgb: Some(columns), ..Parameters::plain(&planes[0]) };
    let color = [135.0, 24.0, -28.0, 1.0];
    expect(
        planes,
        &parameters,
        &[
            ("textureLoad(t, vec2(5, 3))", color),
            ("textureSampleBaseClampToEdge(t, s, vec2(5.5 / 8, 3.5 / 4))", color),
        ],
    );
}

#[test]
fn a_turned_and_cropped_frame_shows_only_its_part_of_the_plane() {
    // The right half of the plane, with x and y exchanged.
    let parameters = Parameters {
        transform: [[0.0, 0.5, 0.5], [1.0, 0.0, 0.0]],
        crop: [0.5, 0.0, 1.0, 1.0],
        size: [2, 4],
        ..Parameters::plain(&plane([8, 2], 0.0))
    };
    expect(
        [plane([8, 2], 0.0), plane([1, 1], 0.0)],
        &parameters,
        &[
            ("vec4f(vec2f(textureDimensions(t)), 0, 0)", [2.0, 4.0, 0.0, 0.0]),
            ("textureLoad(t, vec2(1, 2))", [16.0, 0.0, -2.0, 0.5]),
            ("textureLoad(t, vec2(0, 9))", [7.0, 0.0, -2.0, 0.5]),
            ("textureSampleBaseClampToEdge(t, s, vec2(0.75, -0.6))", [14.0, 0.0, -2.0, 0.5]),
        ],
    );
}

#[test]
fn colours_are_decoded_moved_to_another_gamut_and_encoded() {
    // Decodes to `(2 x + 1)^2 + 1`, or below 1 to `4 x + 0.5`. Encodes to the square root.
    let decode = [[2.0, 2.0, 1.0, 1.0], [4.0, 0.5, 1.0, 0.0]];
    let gamut = [[0.0, 2.0, 0.0, 0.0], [6.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let encode = [[0.5, 1.0, 0.0, 0.0], [0.0; 4]];
    let planes = [plane([4, 1], 0.25), plane([1, 1], 0.0)];
    let conversion = Some((decode, gamut, encode));
    let parameters = Parameters { conversion, ..Parameters::plain(&planes[0]) };
    // (3, 0.25, -2) decodes to (50, 1.5, -26), which the gamut makes (9, 100, -26).
    let color = [3.0, 10.0, -26f32.sqrt(), 0.5];
    expect(planes, &parameters, &[("textureLoad(t, vec2(3, 0))", color)]);
}
