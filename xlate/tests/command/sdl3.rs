//! Runs `examples/sdl3` on lavapipe, and works out what it should have drawn.

use std::array;

use xlate_oracles::host::Language;
use xlate_oracles::tools;

use crate::project::{Project, output_of};

type Vector = [f32; 3];

const SIZE: usize = 256;
const HEADER: &str = "P6 256 256 255\n";
/// Where the model's axes point, which are the normals of the three faces in view.
const AXES: [Vector; 3] = [[0.8, -0.36, 0.48], [0.0, 0.8, 0.6], [-0.6, -0.48, 0.64]];
const AMBIENT: Vector = [0.1, 0.1, 0.2];
const LIGHTS: [(Vector, Vector); 2] =
    [([0.0, 0.6, 0.8], [0.8, 0.8, 0.7]), ([1.0, 0.0, 0.0], [0.4, 0.2, 0.0])];
const TEXELS: [Vector; 4] =
    [[255.0, 64.0, 64.0], [64.0, 255.0, 64.0], [64.0, 64.0, 255.0], [255.0; 3]];
const HAZE: f32 = 0.25;

#[test]
fn an_sdl3_program_draws_a_lit_cube_from_the_reflection() {
    let (project, sdl) = (Project::of_example("sdl3", "."), tools::sdl().unwrap());
    project.builds([5, 0, 0]);
    let mut compile = Language::C.compiler();
    compile.current_dir(project.path("")).args(["main.c", "-Iout", "-o", "cube", "-lSDL3"]);
    compile.arg("-isystem").arg(sdl.join("include")).arg("-L").arg(sdl.join("lib"));
    output_of(compile.arg(format!("-Wl,-rpath,{}", sdl.join("lib").display())));
    tools::vulkan().unwrap();
    let mut cube = project.command(project.path("cube"));
    output_of(cube.arg("cube.ppm").env("VK_DRIVER_FILES", tools::lavapipe_manifest().unwrap()));

    let image = project.read("cube.ppm");
    let (pixels, _) = image.strip_prefix(HEADER.as_bytes()).unwrap().as_chunks::<3>();
    assert_eq!(pixels.len(), SIZE * SIZE);
    let mut lit = 0;
    for (at, pixel) in pixels.iter().enumerate() {
        let [x, y] =
            [at % SIZE, at / SIZE].map(|index| (index as f32 + 0.5) / SIZE as f32 * 2.0 - 1.0);
        let Some(expected) = color_at([x, -y]) else { continue };
        let is_close =
            pixel.iter().zip(expected).all(|(&found, it)| (f32::from(found) - it).abs() < 2.0);
        assert!(is_close, "pixel {at} is {pixel:?}, not {expected:?}");
        lit += usize::from(expected != [0.0; 3]);
    }
    assert!(lit > SIZE * SIZE / 3, "only {lit} pixels of the cube were compared");
}

fn dot(a: Vector, b: Vector) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// What a ray through `[x, y]` meets, unless it grazes an edge of a face or of a texel.
fn color_at([x, y]: [f32; 2]) -> Option<Vector> {
    for (face, normal) in AXES.into_iter().enumerate() {
        let point = [x, y, (0.5 - x * normal[0] - y * normal[1]) / normal[2]];
        let uv = [1, 2].map(|step| dot(point, AXES[(face + step) % 3]) + 0.5);
        if uv.iter().any(|it| [0.0, 0.5, 1.0].iter().any(|edge| (it - edge).abs() < 0.01)) {
            return None;
        }
        if uv.iter().all(|it| (0.0..1.0).contains(it)) {
            return Some(shade(normal, uv));
        }
    }
    Some([0.0; 3])
}

fn shade(normal: Vector, uv: [f32; 2]) -> Vector {
    // The weight of the second texel along each axis: sharp, and blurred with wrapping.
    let filters = [
        (1.0 - HAZE, uv.map(f32::round)),
        (HAZE, uv.map(|it| 1.0 - (1.0 - (2.0 * it - 0.5).abs()).abs())),
    ];
    array::from_fn(|channel| {
        let [a, b, c, d] = TEXELS.map(|texel| texel[channel]);
        let mix = |from: f32, to: f32, weight: f32| from + (to - from) * weight;
        let albedo: f32 =
            filters.iter().map(|&(share, [u, v])| share * mix(mix(a, b, u), mix(c, d, u), v)).sum();
        let direct: f32 = LIGHTS
            .iter()
            .map(|&(toward, color)| color[channel] * dot(normal, toward).max(0.0))
            .sum();
        (albedo * (AMBIENT[channel] + direct)).min(255.0)
    })
}
