//! Runs every texture overload of the intrinsic table, on every texture type and every target.
//!
//! Each call aims at a chosen texel, whose value no neighbour shares, so an argument that is
//! dropped or swapped changes the result. Calls that take derivatives run in a quad of fragments.

mod contents;
mod external;
mod probes;
mod program;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xlate_conform::{Draw, Format, Kernel, Pipeline, Target, executed_targets};
use xlate_ir::{Dimension, Intrinsic, Scalar, Stages, TexelFormat, Texture, TextureKind};

use program::Program;

/// The formats that are tried in every dimension: one for each scalar, and the one that some
/// targets must swizzle. The others are tried in two dimensions.
const MAIN_FORMATS: [TexelFormat; 4] = [
    TexelFormat::R32Float,
    TexelFormat::Rgba8Sint,
    TexelFormat::Rgba32Uint,
    TexelFormat::Bgra8Unorm,
];

fn is_storage(texture: &Texture) -> bool {
    matches!(texture.kind, TextureKind::Storage(..))
}

fn in_main_format(texture: &Texture) -> bool {
    matches!(texture.kind, TextureKind::Storage(format, _) if MAIN_FORMATS.contains(&format))
}

#[test]
fn sampled_depth_multisampled_and_external_textures_give_the_texel_aimed_at() {
    check(Stages::COMPUTE, |texture| !is_storage(texture));
}

#[test]
fn derivatives_and_bias_pick_the_level_aimed_at() {
    check(Stages::FRAGMENT, |texture| !is_storage(texture));
}

#[test]
fn storage_textures_load_and_store_in_every_dimension() {
    check(Stages::COMPUTE, in_main_format);
}

#[test]
fn storage_textures_load_and_store_in_every_format() {
    check(Stages::COMPUTE, |it| {
        is_storage(it) && !in_main_format(it) && it.dimension == Dimension::D2
    });
}

#[test]
fn a_dropped_argument_or_a_missing_guard_is_noticed() {
    let ty = Texture { dimension: Dimension::D2Array, kind: TextureKind::Sampled(Scalar::F32) };
    let program =
        Program::new(ty, Stages::COMPUTE, &[Intrinsic::TextureSampleGrad, Intrinsic::TextureLoad]);
    // The layer, the two gradients and the offset of `textureSampleGrad`.
    let arguments = ["probes[p][3].x", "probes[p][4].xy", "probes[p][5].xy", "vec2<i32>(3, -2)"];
    for &target in executed_targets() {
        let sound = Kernel::new(program.source(), program.bindings(target));
        let without = |argument| Kernel {
            source: sound.source.replace(argument, &format!("({argument} - {argument})")),
            ..sound.clone()
        };
        let results = Kernel::run_all(&arguments.map(without), target);
        for (argument, result) in arguments.into_iter().zip(results) {
            assert!(program.verify(&result.unwrap()).is_err(), "{argument} through {target}");
        }
        // Only the stand-in stops at a texel that is out of range. A driver may give any value.
        if target == Target::Msl {
            let unguarded = Kernel { configure: |options| options.unchecked(true), ..sound };
            assert!(unguarded.run(target).err().unwrap().to_string().contains("is out of range"));
        }
    }
}

/// Runs one program for each chosen texture type, with the calls that belong to `stage`.
fn check(stage: Stages, chosen: impl Fn(&Texture) -> bool) {
    // What a compute shader can call runs there, and only the rest in a fragment shader.
    let belongs =
        |it: &Intrinsic| it.stages().contains(Stages::COMPUTE) == (stage == Stages::COMPUTE);
    let intrinsics: Vec<_> = Intrinsic::ALL.iter().copied().filter(belongs).collect();
    let programs = Texture::all().filter(chosen).map(|it| Program::new(it, stage, &intrinsics));
    let programs: Vec<_> = programs.filter(|program| !program.is_empty()).collect();
    assert!(!programs.is_empty());

    let failures = |target: Target| {
        let results = programs.iter().zip(run(&programs, stage, target));
        let failure = |(program, result): (&Program, Result<_>)| {
            let error = result.and_then(|after| program.verify(&after)).err()?;
            Some(format!("{} through {target}: {error:#}", program.texture_type))
        };
        results.filter_map(failure).collect::<Vec<_>>()
    };
    let failures: Vec<_> = executed_targets().par_iter().copied().flat_map(failures).collect();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

fn run(
    programs: &[Program],
    stage: Stages,
    target: Target,
) -> Vec<Result<xlate_conform::Bindings>> {
    if stage == Stages::FRAGMENT && Pipeline::TARGETS.contains(&target) {
        let quad =
            xlate_conform::Texture::new(xlate_conform::Dimension::D2, Format::R32Float, [2, 2, 1]);
        let draw = |program: &Program| {
            let source = program.source();
            let pipeline = Pipeline { fragment: (&source, "main"), ..Pipeline::new(&source) };
            let frame = pipeline.draw(
                target,
                &program.bindings(target),
                Draw::new(3, vec![quad.clone()]),
            )?;
            ensure!(frame.targets[0] != quad, "nothing was drawn");
            Ok(frame.bindings)
        };
        return programs.iter().map(draw).collect();
    }
    let kernel = |program: &Program| Kernel::new(program.source(), program.bindings(target));
    Kernel::run_all(&programs.iter().map(kernel).collect::<Vec<_>>(), target)
}
