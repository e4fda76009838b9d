//! WESL and PTX, through the library and the command.

use std::path::Path;

use anyhow::Result;
use xlate::{Options, Shader, Target};
use xlate_bench::bevy::Project;
use xlate_bench::ptx;
use xlate_bench::translators::{naga_module, naga_spirv};

use crate::command::{Programs, run};
use crate::inputs::by_size;
use crate::table::{Table, prepare};

pub fn time_wesl(table: &Table, programs: &Programs, folder: &Path) -> Result<()> {
    let project = Project::read(folder)?;
    let translate = |wgsl: String| naga_module(&wgsl).and_then(|it| naga_spirv(&it.0, &it.1));
    let mut usable = Vec::new();
    for variant in &project.variants {
        let (options, linker) = (project.options(variant)?, project.wesl_linker(variant)?);
        let linked = linker()?;
        if translate(linked.clone()).is_ok() {
            usable.push((linked.len(), variant, options, linker));
        }
    }
    let sets = &by_size(usable, |it| it.0)?;
    table.beside(
        ["Library: WESL", "`wesl`, then naga"],
        sets,
        |(_, variant, options, _)| {
            let shader = Shader::load(&variant.file, options, &project)?;
            Ok(shader.translate(&Options::new(Target::Spirv))?)
        },
        |(.., linker)| translate(linker()?),
    )?;
    table.alone("Command: WESL", sets, |(_, variant, ..)| {
        run(programs.ours(&folder.join(&variant.file)).args(project.flags(variant)))
    })
}

pub fn time_ptx(table: &Table, programs: &Programs, folder: &Path) -> Result<()> {
    let translate = |text: &String| Shader::from_ptx(text)?.translate(&Options::new(Target::Spirv));
    let all = [ptx::sources(folder, "kernels")?, ptx::sources(folder, "wild")?].concat();
    let choose = |is_usable: &dyn Fn(&String) -> bool| {
        by_size(all.iter().filter(|text| is_usable(text)).cloned().collect(), String::len)
    };
    table.beside(
        ["Library: read PTX", "`singe-ptx`, syntax alone"],
        &choose(&|text| ptx::singe_parses(text) && Shader::from_ptx(text).is_ok())?,
        |text| Ok(Shader::from_ptx(text)?),
        |text| Ok(ptx::singe_parses(text)),
    )?;
    let sets = &choose(&|text| translate(text).is_ok())?;
    table.alone("Library: translate PTX", sets, |text| Ok(translate(text)?))?;
    let saved = prepare(sets, |text| programs.save(text, "ptx"))?;
    table.alone("Command: PTX", &saved, |path| run(&mut programs.ours(path)))
}
