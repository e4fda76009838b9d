//! Runs the command from CMake, Ninja and Make.

use crate::project::{Project, XLATE, kernel, output_of};

#[test]
fn cmake_and_ninja_rebuild_just_what_changed() {
    let (tools, project) = (
        xlate_oracles::tools::cmake().unwrap().join("bin"),
        Project::of_example("cmake", "my game"),
    );
    let mut configure = project.command(tools.join("cmake"));
    configure.args(["-S", "my game", "-B", "my build", "-G", "Ninja", &format!("-DXLATE={XLATE}")]);
    output_of(configure.arg(format!("-DCMAKE_MAKE_PROGRAM={}", tools.join("ninja").display())));
    let ninja = || output_of(project.command(tools.join("ninja")).args(["-C", "my build"]));
    let particles = || output_of(&mut project.command(project.path("my build/particles")));

    ninja();
    assert_eq!(particles(), "a step has 32 bytes, and a particle 32\n");
    assert!(ninja().contains("no work to do"));

    let shader = "my game/shaders/particles.wgsl";
    project.edit(shader, "struct Step", "// A comment.\nstruct Step");
    let said = ninja();
    assert!(said.contains("Translating particles") && !said.contains("main.c"), "{said}");
    project.edit(shader, "velocity: vec3f,", "velocity: vec3f, colour: vec4f,");
    ninja();
    assert_eq!(particles(), "a step has 32 bytes, and a particle 48\n");

    project.write("my game/shaders/post/new $1.wgsl", kernel(1));
    ninja();
    assert!(project.path("my build/assets/metal/post/new $1.metal.json").exists());
    assert!(ninja().contains("no work to do"));
}

#[test]
fn make_reads_a_depfile() {
    let makefile = "out.spv:\n\t\"$(XLATE)\" 'a $$b#.wgsl' -o $@ --depfile out.d\n-include out.d\n";
    let project = Project::with(&[("Makefile", makefile), ("a $b#.wgsl", &kernel(1))]);
    let make = || output_of(project.command("make").env("XLATE", XLATE).env("LC_ALL", "C"));
    make();
    project.age_everything();
    assert!(make().contains("up to date"));
    project.write("a $b#.wgsl", kernel(2));
    make();
    assert!(project.recent_files().contains(&"out.spv".to_owned()));
}
