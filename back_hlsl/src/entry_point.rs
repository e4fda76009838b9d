//! Entry points: their attributes, and the semantics of their inputs and outputs.

use xlate_ir::{Builtin, DepthMode, Interpolation, Io, MemberId, Sampling, Scalar, Stage, TypeId};
use xlate_lower::text::{Role, Spelling};

use crate::ShaderModel;
use crate::dialect::{Output, Printer, require};

/// DXC can crash when the only member of a structure is `precise` and is initialised without this detour.
pub const INVARIANT: Spelling = Spelling::Helper {
    name: "invariant",
    definition: "$T $N($T position) {
    return position;
}",
};

/// Writes the attributes and the signature, and opens the body.
pub fn open(p: &mut Printer, index: usize) {
    let (entry, pipeline) = (&p.module.entry_points[index], &p.lowered.pipelines[index]);
    let (function, name) = (p.module.functions[entry.function], p.function_name(entry.function));
    if let Some([x, y, z]) = pipeline.workgroup_size {
        p.put("[numthreads(").number(x).put(", ").number(y).put(", ").number(z).put(")]\n");
    }
    if entry.stage == Stage::Compute && pipeline.workgroup_size.is_none() {
        p.refuse("HLSL needs the size of a workgroup when it is compiled".into());
    }
    if let Some(size) = pipeline.subgroup_size {
        require(p, ShaderModel::V6_6, "`@subgroup_size`");
        p.put("[WaveSize(").number(size).put(")]\n");
    }
    let reads_position = entry.params.iter().any(|io| io.builtin == Some(Builtin::Position));
    p.dialect.output = Some(Output { ty: function.result, stage: entry.stage, reads_position });
    p.line().ty(function.result).put(" ").ident(name).put("(");

    let params = || function.params().into_iter().zip(&entry.params);
    let declared = || params().filter(|(_, io)| wave_query(io).is_none());
    let is_long = declared().count() > 1;
    for (index, (param, io)) in declared().enumerate() {
        p.put_if(index > 0, ",").put_if(is_long, "\n    ");
        if entry.stage == Stage::Fragment {
            interpolation(p, io);
        }
        let (ty, name) = (p.module.code[param].ty, p.name_result(param));
        p.at(p.module.code.span(param)).declarator(ty, name).put(" : ");
        input_semantic(p, io);
    }
    p.put(if is_long { "\n)" } else { ")" }).open_block();

    for (param, query) in params().filter_map(|(param, io)| Some((param, wave_query(io)?))) {
        let name = p.name_result(param);
        p.line().declarator(TypeId::U32, name).put(" = ").put(query).put(";\n");
    }
}

/// The call that gives a built-in value for which there is no semantic.
fn wave_query(io: &Io) -> Option<&'static str> {
    match io.builtin? {
        Builtin::SubgroupInvocationId => Some("WaveGetLaneIndex()"),
        Builtin::SubgroupSize => Some("WaveGetLaneCount()"),
        _ => None,
    }
}

fn input_semantic(p: &mut Printer, io: &Io) {
    match io.builtin {
        Some(builtin) => p.put(system_value(builtin)),
        None => p.put("TEXCOORD").number(io.location.unwrap_or_default()),
    };
}

/// Writes the members of an entry point's result.
pub fn outputs(p: &mut Printer, output: Output) {
    let types = &p.module.types;
    for id in types.as_struct(output.ty).expect("an entry point returns a structure").members {
        let (member, io) = (&types[id], &types[id].io);
        if io.builtin == Some(Builtin::ClipDistances) {
            clip_distances(p, id);
            continue;
        }
        p.line().put_if(io.invariant, "precise ");
        // The modes decide how a signature is packed, so both stages state them.
        if output.stage == Stage::Vertex {
            interpolation(p, io);
        }
        let name = p.at(member.span).name_member(id);
        p.declarator(member.ty, name).put(" : ");
        output_semantic(p, io, output);
        p.put(";\n");
    }
}

fn output_semantic(p: &mut Printer, io: &Io, output: Output) {
    // A depth mode is only a promise. Direct3D takes it only with a position that is sampled off centre.
    match (io.location, io.depth_mode.filter(|_| !output.reads_position)) {
        (_, Some(DepthMode::Less)) => _ = p.put("SV_DepthLessEqual"),
        (_, Some(DepthMode::Greater)) => _ = p.put("SV_DepthGreaterEqual"),
        (Some(location), _) if output.stage == Stage::Fragment => {
            p.put("SV_Target").number(io.blend_source.map_or(location, u32::from));
        }
        _ => input_semantic(p, io),
    }
}

/// A semantic holds four distances. The array fills the vectors because an initialiser is flattened.
fn clip_distances(p: &mut Printer, id: MemberId) {
    let member = &p.module.types[id];
    let count = p.module.types.part_count(member.ty).unwrap_or_default();
    for row in 0..count.div_ceil(4) {
        let name = p.name(member.name, Role::Member);
        let ty = TypeId::vector(Scalar::F32, (count - 4 * row).min(4));
        p.line().declarator(ty, name).put(" : ").put(system_value(Builtin::ClipDistances));
        p.number(row).put(";\n");
    }
}

fn interpolation(p: &mut Printer, io: &Io) {
    p.put(match io.interpolation {
        Some(Interpolation::Flat) => "nointerpolation ",
        Some(Interpolation::Linear) => "noperspective ",
        Some(Interpolation::Perspective) | None => "",
    });
    p.put(match io.sampling {
        Some(Sampling::Centroid) => "centroid ",
        Some(Sampling::Sample) => "sample ",
        Some(Sampling::Center | Sampling::First | Sampling::Either) | None => "",
    });
}

fn system_value(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::VertexIndex => "SV_VertexID",
        Builtin::InstanceIndex => "SV_InstanceID",
        Builtin::Position => "SV_Position",
        Builtin::ClipDistances => "SV_ClipDistance",
        Builtin::FrontFacing => "SV_IsFrontFace",
        Builtin::FragDepth => "SV_Depth",
        Builtin::PrimitiveIndex => "SV_PrimitiveID",
        Builtin::SampleIndex => "SV_SampleIndex",
        Builtin::SampleMask => "SV_Coverage",
        Builtin::LocalInvocationId => "SV_GroupThreadID",
        Builtin::LocalInvocationIndex => "SV_GroupIndex",
        Builtin::GlobalInvocationId => "SV_DispatchThreadID",
        Builtin::WorkgroupId => "SV_GroupID",
        // Its entry point has been refused.
        Builtin::WorkgroupSize => "",
        other => unreachable!("lowering computes `{other}`"),
    }
}
