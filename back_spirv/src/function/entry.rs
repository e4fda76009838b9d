//! Entry points: parameters are loaded from input variables, and results are stored to output variables.

use spirv::{ExecutionMode, ExecutionModel, Op as Spv, StorageClass, Word};
use xlate_ir::{Builtin, DepthMode, EntryPoint, InstId, Io, Op, Stage, TypeId, Value};
use xlate_lower::Pipeline;

use super::{Words, Writer};
use crate::Version;
use crate::builder::{Id, Limit, stage_type, text_words};

/// An output variable of the current entry point.
#[derive(Clone, Copy)]
pub struct Output {
    variable: Id,
    ty: TypeId,
    builtin: Option<Builtin>,
}

impl Writer<'_> {
    pub(super) fn entry_point(&mut self, entry: &EntryPoint, pipeline: &Pipeline) {
        let function = &self.module.functions[entry.function];
        let (id, void) = (self.function_id(entry.function), self.builder.ty(TypeId::VOID));
        self.builder.name(id, function.name);
        self.point_at(function.span);
        self.open_function(id, &[void]);
        let start = self.builder.code.len();

        let mut interface = Words::new();
        for (param, &io) in function.params().into_iter().zip(&entry.params) {
            match io.builtin {
                Some(Builtin::WorkgroupSize) => {
                    self.builder.values[param] = self.builder.launched_workgroup_size();
                }
                _ => interface.push(self.input(param, io, entry.stage)),
            }
        }
        for member in self.module.types.members(function.result) {
            let (ty, io) = (member.ty, member.io);
            self.point_at(entry.result_span);
            self.point_at(member.span);
            let variable = self.builder.stage_variable(ty, io, entry.stage, StorageClass::Output);
            self.builder.name(variable, member.name);
            self.outputs.push(Output { variable, ty, builtin: io.builtin });
            interface.push(variable);
        }
        self.output_type = function.result;
        self.body(function);
        self.outputs.clear();
        self.close_function(start, function.result);

        self.point_at(function.span);
        if self.builder.version >= Version::V1_4 {
            let globals = self.lowered.globals_of(entry.function);
            interface.extend(globals.iter().map(|&global| self.builder.global(global)));
        }
        self.declare_entry_point(id, entry, &interface);
        self.declare_modes(id, entry, pipeline);
    }

    /// Declares the variable of an input, which counts even if it is not read, as `sample_index` does.
    fn input(&mut self, param: InstId, io: Io, stage: Stage) -> Id {
        let inst = self.module.code[param];
        self.point_at(self.module.code.span(param));
        let variable = self.builder.stage_variable(inst.ty, io, stage, StorageClass::Input);
        if let Op::Param { name } = inst.op {
            self.builder.name(variable, name);
        }
        if self.is_used(param) {
            let carried = stage_type(inst.ty);
            let address = self.stage_address(variable, io.builtin, StorageClass::Input);
            let value = self.compute(Spv::Load, carried, [address]);
            self.builder.values[param] = self.convert_id(value, carried, inst.ty);
        }
        variable
    }

    /// Stores each member of the entry point's `result`.
    pub(super) fn store_outputs(&mut self, result: Value) {
        let code = &self.module.code;
        for index in 0..self.outputs.len() {
            let Output { variable, ty, builtin } = self.outputs[index];
            let value = match code.op_of(result) {
                Some(Op::Construct { parts }) => self.value(code[parts][index]),
                _ => {
                    let whole = self.value(result);
                    self.compute(Spv::CompositeExtract, ty, [whole, index as Word])
                }
            };
            let value = self.convert_id(value, ty, stage_type(ty));
            let address = self.stage_address(variable, builtin, StorageClass::Output);
            self.emit(Spv::Store, [address, value]);
        }
    }

    /// Where a stage variable keeps its value. The sample mask is the first word of an array.
    fn stage_address(&mut self, variable: Id, builtin: Option<Builtin>, class: StorageClass) -> Id {
        if builtin != Some(Builtin::SampleMask) {
            return variable;
        }
        let (word, first) = (self.builder.ty(TypeId::U32), self.builder.number(0));
        let pointer = self.builder.pointer_to(word, class);
        self.compute_as(Spv::AccessChain, pointer, &[variable, first])
    }

    pub(super) fn declare_entry_point(&mut self, id: Id, entry: &EntryPoint, interface: &[Id]) {
        let model = match entry.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute if self.builder.is_opencl => ExecutionModel::Kernel,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let name = self.module.entry_name(entry);
        self.check(Limit::NAME_CHARACTERS, name.chars().count());
        self.check(Limit::ENTRY_POINT_WORDS, text_words(name) + interface.len());
        self.builder.entry_points.emit_text(Spv::EntryPoint, &[model as Word, id], name, interface);
    }

    fn declare_modes(&mut self, id: Id, entry: &EntryPoint, pipeline: &Pipeline) {
        if entry.stage == Stage::Compute && pipeline.workgroup_size.is_none() {
            match entry.workgroup_size {
                Some(size) => self.builder.keep_workgroup_size(size),
                None => _ = self.builder.launched_workgroup_size(),
            }
        }
        let modes = &mut self.builder.execution_modes;
        let mut declare = |mode: ExecutionMode, operands: &[Word]| {
            modes.emit_list(Spv::ExecutionMode, [id, mode as Word], operands);
        };
        if let Some(size) = pipeline.workgroup_size {
            declare(ExecutionMode::LocalSize, &size);
        }
        if entry.stage == Stage::Fragment {
            declare(ExecutionMode::OriginUpperLeft, &[]);
        }
        let outputs = self.module.types.members(self.module.functions[entry.function].result);
        if let Some(depth) =
            outputs.iter().find(|output| output.io.builtin == Some(Builtin::FragDepth))
        {
            declare(ExecutionMode::DepthReplacing, &[]);
            match depth.io.depth_mode {
                Some(DepthMode::Less) => declare(ExecutionMode::DepthLess, &[]),
                Some(DepthMode::Greater) => declare(ExecutionMode::DepthGreater, &[]),
                None => {}
            }
        }
    }
}
