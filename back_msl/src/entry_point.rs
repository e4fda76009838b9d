//! Entry points: their inputs, outputs and resources, and the variables that they own.

use xlate_ir::{
    AddressSpace, Builtin, DepthMode, EntryPoint, GlobalId, Holds, InstId, Interpolation, Io,
    Module, Op, Sampling, Semantics, Stage, TypeId, Value,
};
use xlate_lower::text::{Ident, Role};
use xlate_lower::{Pipeline, Slot};

use crate::dialect::{Printer, require};
use crate::{Version, WORKGROUP_MEMORY_INDEX, argument_buffer, function};

/// Writes the signature, opens the body, and declares the private and workgroup variables.
pub fn open(p: &mut Printer, index: usize) {
    let (entry, pipeline) = (&p.module.entry_points[index], &p.lowered.pipelines[index]);
    let (result, name) =
        (p.module.functions[entry.function].result, p.function_name(entry.function));
    // Outside WGSL the size is a condition on the device, which the reflection states.
    if pipeline.subgroup_size.is_some() && p.module.semantics == Semantics::Wgsl {
        p.refuse("Metal has no way to ask for a subgroup size".into());
    }
    if let Some(size) = pipeline.workgroup_size {
        let threads = size.into_iter().fold(1, u32::saturating_mul);
        p.put("[[max_total_threads_per_threadgroup(").number(threads).put(")]]\n");
    }
    p.dialect.output = Some((result, entry.stage));
    p.put(match entry.stage {
        Stage::Vertex => "vertex ",
        Stage::Fragment => "fragment ",
        Stage::Compute => "kernel ",
    });
    p.declarator(result, name).put("(");
    let (count, buffers) = parameters(p, entry, pipeline);
    p.put(if count == 0 { ")" } else { "\n)" }).open_block();
    buffers.iter().for_each(|buffer| argument_buffer::unpack(p, buffer));
    for &global in p.lowered.globals_of(entry.function) {
        owned_variable(p, global);
    }
}

/// Writes the parameters, a line each. Gives their count, and those that are argument buffers.
fn parameters(
    p: &mut Printer,
    entry: &EntryPoint,
    pipeline: &Pipeline,
) -> (usize, Vec<argument_buffer::Parameter>) {
    let mut count = 0;
    let mut next = |p: &mut Printer| {
        p.put(if count == 0 { "\n    " } else { ",\n    " });
        count += 1;
    };
    let params = || p.module.functions[entry.function].params().into_iter().zip(&entry.params);
    let (located, built_in) = (params().filter(|(_, io)| io.builtin.is_none()), params());
    if located.clone().next().is_some() {
        next(p);
        stage_in(p, entry, located);
    }
    for (param, builtin) in built_in.filter_map(|(param, io)| Some((param, io.builtin?))) {
        next(p);
        let (ty, name) = (p.module.code[param].ty, p.name_result(param));
        p.at(p.module.code.span(param)).declarator(ty, name);
        builtin_attribute(p, builtin, None);
    }
    let mut buffers = Vec::new();
    for buffer in &pipeline.argument_buffers {
        next(p);
        buffers.push(argument_buffer::parameter(p, entry, pipeline, buffer));
    }
    let used = p.lowered.globals_of(entry.function);
    for resource in &pipeline.resources {
        if let (Slot::Argument { table, index }, Ok(_)) =
            (resource.slot, used.binary_search(&resource.global))
        {
            next(p);
            function::global_parameter(p, resource.global);
            p.put(" [[").put(table.name()).put("(").number(index).put(")]]");
        }
    }
    for &global in used.iter().filter(|&&global| is_sized_at_launch(p.module, global)) {
        next(p);
        function::global_parameter(p, global);
        p.put(" [[threadgroup(").number(WORKGROUP_MEMORY_INDEX).put(")]]");
    }
    (count, buffers)
}

fn is_sized_at_launch(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    global.space == AddressSpace::Workgroup
        && module.types.holds(global.ty).contains(Holds::RUNTIME_COUNT)
}

/// Declares the structure of the inputs that have a location, and writes the parameter that takes it.
fn stage_in<'a>(
    p: &mut Printer,
    entry: &EntryPoint,
    inputs: impl Iterator<Item = (InstId, &'a Io)>,
) {
    let wanted = [p.module.entry_name(entry), "_inputs"].concat();
    let (ty, whole) = (p.new_name(&wanted, Role::Type), p.new_name("input", Role::Local));
    p.declare(|p| {
        p.put("struct ").ident(ty).open_block();
        for (param, io) in inputs {
            input(p, entry.stage, param, io, whole);
        }
        p.close_block().put(";\n\n");
    });
    p.ident(ty).put(" ").ident(whole).put(" [[stage_in]]");
}

fn input(p: &mut Printer, stage: Stage, param: InstId, io: &Io, whole: Ident) {
    let inst = p.module.code[param];
    let Op::Param { name } = inst.op else { unreachable!("a function opens with its parameters") };
    let (name, location) = (p.name(name, Role::Member), io.location.unwrap_or_default());
    p.name_as_member(param, whole, name);
    p.line().declarator(inst.ty, name);
    match stage {
        Stage::Vertex => p.put(" [[attribute(").number(location).put(")]];\n"),
        _ => p.put(" [[user(locn").number(location).put(")]]").put(interpolation(io)).put(";\n"),
    };
}

fn interpolation(io: &Io) -> &'static str {
    match (io.interpolation, io.sampling) {
        (Some(Interpolation::Flat), _) => " [[flat]]",
        (Some(Interpolation::Linear), Some(Sampling::Centroid)) => " [[centroid_no_perspective]]",
        (Some(Interpolation::Linear), Some(Sampling::Sample)) => " [[sample_no_perspective]]",
        (Some(Interpolation::Linear), _) => " [[center_no_perspective]]",
        (_, Some(Sampling::Centroid)) => " [[centroid_perspective]]",
        (_, Some(Sampling::Sample)) => " [[sample_perspective]]",
        _ => "",
    }
}

/// Writes the members of an entry point's result.
pub fn outputs(p: &mut Printer, ty: TypeId, stage: Stage) {
    let types = &p.module.types;
    for id in types.as_struct(ty).expect("an entry point returns a structure").members {
        let (member, io) = (&types[id], &types[id].io);
        let (name, location) = (p.at(member.span).name_member(id), io.location.unwrap_or_default());
        let is_clip = io.builtin == Some(Builtin::ClipDistances);
        p.line().declarator(if is_clip { TypeId::F32 } else { member.ty }, name);
        match (io.builtin, stage) {
            (Some(builtin), _) => builtin_attribute(p, builtin, io.depth_mode),
            (None, Stage::Vertex) => _ = p.put(" [[user(locn").number(location).put(")]]"),
            (None, _) => _ = p.put(" [[color(").number(location).put(")]]"),
        }
        if let Some(source) = io.blend_source {
            p.put(" [[index(").number(source.into()).put(")]]");
        }
        if io.invariant {
            p.put(" [[invariant]]").dialect.has_invariant_position = true;
        }
        if is_clip {
            p.put(" [").number(types.part_count(member.ty).unwrap_or_default()).put("]");
        }
        p.put(";\n");
    }
}

/// Writes the initialiser of the clip distances, which are a C array.
pub fn clip_distances(p: &mut Printer, array: Value) {
    let count = p.module.types.part_count(p.module.type_of(array)).unwrap_or_default();
    p.put("{ ");
    for index in 0..count {
        p.separator(index as usize).base(array).put("[").number(index).put("]");
    }
    p.put(" }");
}

fn builtin_attribute(p: &mut Printer, builtin: Builtin, depth: Option<DepthMode>) {
    let attribute = match builtin {
        Builtin::VertexIndex => "vertex_id",
        Builtin::InstanceIndex => "instance_id",
        Builtin::Position => "position",
        Builtin::PointSize => "point_size",
        Builtin::ClipDistances => "clip_distance",
        Builtin::FrontFacing => "front_facing",
        Builtin::FragDepth => match depth {
            Some(DepthMode::Less) => "depth(less)",
            Some(DepthMode::Greater) => "depth(greater)",
            None => "depth(any)",
        },
        Builtin::PrimitiveIndex => {
            require(p, Version::V2_3, "`primitive_index`");
            "primitive_id"
        }
        Builtin::SampleIndex => "sample_id",
        Builtin::SampleMask => "sample_mask",
        Builtin::LocalInvocationId => "thread_position_in_threadgroup",
        Builtin::LocalInvocationIndex => "thread_index_in_threadgroup",
        Builtin::GlobalInvocationId => "thread_position_in_grid",
        Builtin::WorkgroupId => "threadgroup_position_in_grid",
        Builtin::NumWorkgroups => "threadgroups_per_grid",
        Builtin::WorkgroupSize => "threads_per_threadgroup",
        Builtin::SubgroupInvocationId => of_subgroups(p, "thread_index_in_simdgroup"),
        Builtin::SubgroupSize => of_subgroups(p, "threads_per_simdgroup"),
        Builtin::SubgroupId => of_subgroups(p, "simdgroup_index_in_threadgroup"),
        Builtin::NumSubgroups => of_subgroups(p, "simdgroups_per_threadgroup"),
        Builtin::GlobalInvocationIndex | Builtin::WorkgroupIndex => {
            unreachable!("lowering computes `{builtin}`")
        }
    };
    p.put(" [[").put(attribute).put("]]");
}

fn of_subgroups(p: &mut Printer, attribute: &'static str) -> &'static str {
    require(p, Version::V2_3, "a subgroup value");
    attribute
}

fn owned_variable(p: &mut Printer, id: GlobalId) {
    let (global, name) = (p.module.globals[id], p.global_name(id));
    p.at(global.span);
    match global.space {
        AddressSpace::Private => {
            p.line().declarator(global.ty, name).initializer(global.ty, global.init).put(";\n");
        }
        AddressSpace::Workgroup if !is_sized_at_launch(p.module, id) => {
            // Earlier libraries have no constructor for a matrix in this address space.
            if p.module.types.holds(global.ty).contains(Holds::MATRIX) {
                require(p, Version::V3_0, "a matrix in workgroup memory");
            }
            p.line().put("threadgroup ").declarator(global.ty, name).put(";\n");
        }
        _ => {}
    }
}
