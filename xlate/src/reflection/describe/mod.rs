//! Describes a lowered program: here its entry points and overrides, and below what they bind.

mod resources;
mod types;

use xlate_ir::{self as ir, AddressSpace, Arena, Builtin, GlobalId, Io, Module, TypeId};
use xlate_lower::{self as lower, Lowered, Pipeline};
use xlate_validator::{Features, ModuleInfo};

#[cfg(all(feature = "ptx", feature = "hlsl"))]
pub(crate) use self::resources::slot;
use self::resources::{argument_buffer, binding, hidden};
use self::types::{TypeList, scalar};
use super::*;
use crate::Target;
use crate::output::Emitted;

const SAME_NAMES: &str = "the format spells it as the IR does";

pub(crate) fn reflect(emitted: &Emitted, target: Target) -> Reflection {
    let (lowered, source) = (&emitted.lowered, &emitted.program.module);
    let module = &lowered.module;
    let mut describer = Describer {
        source,
        info: &emitted.program.info,
        lowered,
        stages: Arena::filled(module.globals.len(), ir::Stages::empty()),
        types: TypeList::new(module),
        is_for_sdl3: emitted.is_for_sdl3,
    };
    let entries = module.entry_points.iter().zip(&lowered.pipelines);
    for (entry, pipeline) in entries.clone() {
        for resource in &pipeline.resources {
            describer.stages[resource.global] |= entry.stage.into();
        }
    }
    // Lowering keeps the order of the entry points, and the places of their names.
    let mut originals = source.entry_points.iter();
    let entry_points = entries.zip(&emitted.facts.entry_names).map(|((entry, pipeline), name)| {
        let original = originals.find(|it| source.entry_name(it) == module.entry_name(entry));
        describer.entry_point(original.expect("it is in the source"), entry, pipeline, name)
    });
    Reflection {
        version: Reflection::VERSION,
        target: target.name().to_owned(),
        requirements: (emitted.facts.requirements)(),
        entry_points: entry_points.collect(),
        overrides: overrides(source, &emitted.overrides, lowered),
        types: describer.types.listed,
        data: None,
    }
}

struct Describer<'a> {
    source: &'a Module,
    info: &'a ModuleInfo,
    lowered: &'a Lowered,
    stages: Arena<GlobalId, ir::Stages>,
    types: TypeList<'a>,
    is_for_sdl3: bool,
}

impl Describer<'_> {
    fn entry_point(
        &mut self,
        original: &ir::EntryPoint,
        entry: &ir::EntryPoint,
        pipeline: &Pipeline,
        emitted_name: &str,
    ) -> EntryPoint {
        let module = &self.lowered.module;
        let function = module.functions[entry.function];
        let inputs = function.params().into_iter().zip(&entry.params).map(|(param, &io)| {
            let ir::Op::Param { name } = module.code[param].op else { unreachable!("a parameter") };
            self.port(name, module.code[param].ty, io, entry.stage == ir::Stage::Fragment)
        });
        let inputs: Vec<_> = inputs.collect();
        let outputs = module.types.members(function.result).iter();
        let outputs: Vec<_> = outputs
            .map(|it| self.port(it.name, it.ty, it.io, entry.stage == ir::Stage::Vertex))
            .collect();
        let kept_size = entry.workgroup_size.filter(|_| pipeline.workgroup_size.is_none());
        let pairs = self.info.sampled_pairs(original.function).into_iter();
        let pairs = pairs.filter_map(|(texture, sampler)| {
            let (texture, sampler) = binding(module, texture).zip(binding(module, sampler))?;
            Some(SampledPair { texture, sampler })
        });
        EntryPoint {
            name: module.entry_name(entry).to_owned(),
            emitted_name: emitted_name.to_owned(),
            stage: Stage::from_name(entry.stage.name()).expect(SAME_NAMES),
            workgroup_size: pipeline.workgroup_size,
            kept_workgroup_size: kept_size.map(|size| size.map(|it| extent(module, it))),
            workgroup_memory: self.workgroup_memory(entry),
            subgroup_size: pipeline.subgroup_size,
            features: self.features(original, inputs.iter().chain(&outputs)),
            inputs,
            outputs,
            resources: pipeline.resources.iter().map(|it| self.resource(original, it)).collect(),
            sampled_pairs: pairs.collect(),
            hidden_inputs: pipeline.hidden_inputs.iter().map(|it| hidden(module, it)).collect(),
            sdl3: self.is_for_sdl3.then(|| Sdl3Counts::of(pipeline)),
            argument_buffers: pipeline.argument_buffers.iter().map(argument_buffer).collect(),
            launch: None,
        }
    }

    fn port(&mut self, name: ir::Name, ty: TypeId, io: Io, between_stages: bool) -> Port {
        let varies = between_stages && io.location.is_some();
        let (interpolation, sampling) = io.interpolate();
        Port {
            name: self.lowered.module.names[name].to_owned(),
            ty: self.types.index(ty),
            location: io.location,
            blend_source: io.blend_source.map(u32::from),
            builtin: io.builtin.map(|builtin| builtin.name().to_owned()),
            interpolation: Interpolation::from_name(interpolation.name()).filter(|_| varies),
            sampling: Sampling::from_name(sampling.name()).filter(|_| varies),
            invariant: io.invariant,
        }
    }

    fn workgroup_memory(&self, entry: &ir::EntryPoint) -> u64 {
        let module = &self.lowered.module;
        let globals = self.lowered.globals_of(entry.function).iter().map(|&id| &module.globals[id]);
        let shared = globals.filter(|global| global.space == AddressSpace::Workgroup);
        shared.map(|it| u64::from(module.types.layout(it.ty).size).next_multiple_of(16)).sum()
    }

    fn features<'p>(
        &self,
        original: &ir::EntryPoint,
        ports: impl Iterator<Item = &'p Port> + Clone,
    ) -> Vec<Feature> {
        let used = self.info[original.function].features;
        let has = |builtin: Builtin| {
            ports.clone().any(|port| port.builtin.as_deref() == Some(builtin.name()))
        };
        let is_needed = |feature: &Feature| match feature {
            Feature::F16 => used.contains(Features::F16),
            Feature::Subgroups => used.contains(Features::SUBGROUPS),
            Feature::SubgroupSizeControl => original.subgroup_size.is_some(),
            Feature::ClipDistances => has(Builtin::ClipDistances),
            Feature::DualSourceBlending => ports.clone().any(|port| port.blend_source.is_some()),
            Feature::PrimitiveIndex => has(Builtin::PrimitiveIndex),
            Feature::BindingArray => self
                .info
                .globals(original.function)
                .any(|(id, _)| self.source.binding_array(id.into()).is_some()),
        };
        Feature::ALL.iter().copied().filter(is_needed).collect()
    }
}

fn overrides(source: &Module, given: &[(String, f64)], lowered: &Lowered) -> Vec<Override> {
    let values = lower::override_values(source, given).expect("the shader was lowered with them");
    let number = |it: ir::Literal| match it.scalar().is_float() {
        true => it.as_float(),
        false => it.as_int() as f64,
    };
    let describe = |(id, declared): (ir::OverrideId, &ir::Override)| Override {
        name: source.names[declared.name].to_owned(),
        id: declared.id.map(u32::from),
        scalar: scalar(declared.ty.scalar().expect("an override is a scalar")),
        has_default: declared.default.is_some(),
        value: values[id].map(number),
        constant_id: None,
        flag_id: None,
    };
    let mut overrides: Vec<_> = source.overrides.iter().map(describe).collect();
    for kept in lowered.kept.as_slice() {
        let described = &mut overrides[kept.source.index()];
        match kept.flag_of {
            Some(_) => described.flag_id = kept.id,
            None => described.constant_id = kept.id,
        }
    }
    overrides
}

fn extent(module: &Module, size: ir::Value) -> Extent {
    match size.as_override().map(|expr| module.override_exprs[expr].op) {
        Some(ir::Op::Override { id }) => {
            Extent::Override(module.names[module.overrides[id].name].to_owned())
        }
        _ => module.literal(size).map_or(Extent::Computed, |it| Extent::Fixed(it.as_int() as u32)),
    }
}
