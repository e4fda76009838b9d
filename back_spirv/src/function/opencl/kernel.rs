//! Kernels: their arguments, their variables, their built-in values and their execution modes.

use smallvec::smallvec;
use spirv::{Capability, ExecutionMode, Op as Spv, Word};
use xlate_ir::{
    AddressSpace, EntryPoint, FunctionId, Global, GlobalId, Holds, InstId, Io, Semantics, Stage,
    Type, TypeId,
};
use xlate_lower::{Pipeline, argument_types};

use crate::Version;
use crate::builder::Id;
use crate::function::{Words, Writer};

impl Writer<'_> {
    /// Fails the module at the first entry point or resource that no kernel can stand for.
    pub(in crate::function) fn check_kernels(&mut self) {
        let module = self.module;
        for (entry, pipeline) in module.entry_points.iter().zip(&self.lowered.pipelines) {
            if entry.stage != Stage::Compute {
                self.point_at(module.functions[entry.function].span);
                let help = "choose the compute entry points with `--entry`";
                self.builder.requirements.refuse(&format!("a {} stage", entry.stage), help);
            }
            let globals = pipeline.resources.iter().map(|it| &module.globals[it.global]);
            for global in globals.filter(|global| global.space == AddressSpace::Handle) {
                self.point_at(global.span);
                let help = "keep the texels in a storage buffer";
                self.builder.requirements.refuse("a texture or a sampler", help);
            }
        }
    }

    pub(in crate::function) fn kernel(&mut self, entry: &EntryPoint, pipeline: &Pipeline) {
        let (module, id) = (self.module, self.function_id(entry.function));
        let function = &module.functions[entry.function];
        let mut signature: Words = smallvec![self.builder.ty(TypeId::VOID)];
        for global in pipeline.resources.iter().map(|it| &module.globals[it.global]) {
            self.point_at(global.span);
            if self.is_passed_by_value(global) {
                let types = argument_types(module, global);
                signature.extend(types.map(|ty| self.builder.argument_type(ty)));
            } else {
                signature.push(self.builder.global_pointer(global));
            }
        }
        // An argument past the limit on members could take minutes to unwrap.
        if self.builder.requirements.has_failed() {
            return;
        }
        self.point_at(function.span);
        self.builder.name(id, function.name);
        let mut argument = self.open_function(id, &signature);
        let start = self.builder.code.len();
        for resource in &pipeline.resources {
            argument += self.receive(resource.global, argument);
            let name = module.globals[resource.global].name;
            self.builder.name(self.builder.global(resource.global), name);
        }
        let mut interface = self.declare_own_globals(entry.function);

        let inputs = function.params().into_iter().zip(&entry.params);
        interface.extend(inputs.filter_map(|(param, &io)| self.kernel_input(param, io)));
        self.body(function);
        self.close_function(start, TypeId::VOID);

        self.point_at(function.span);
        self.declare_entry_point(id, entry, &interface);
        self.declare_launch(id, pipeline);
    }

    /// Declares the globals that `kernel` is not given, and gives those that its interface must list.
    fn declare_own_globals(&mut self, kernel: FunctionId) -> Words {
        let mut listed = Words::new();
        for &handle in self.passed_globals(kernel) {
            let global = &self.module.globals[handle];
            let is_sized = !self.module.types.holds(global.ty).contains(Holds::RUNTIME_COUNT);
            self.point_at(global.span);
            match global.space {
                AddressSpace::Private => {
                    let variable = self.variable(global.name, global.ty, global.init);
                    self.builder.bind_global(handle, variable);
                }
                AddressSpace::Workgroup if is_sized => {
                    self.builder.declare_global(handle, None);
                    let is_listed = self.builder.version >= Version::V1_4;
                    listed.extend(is_listed.then(|| self.builder.global(handle)));
                }
                _ => {}
            }
        }
        listed
    }

    fn is_passed_by_value(&self, global: &Global) -> bool {
        global.space.is_host_shared()
            && !matches!(self.module.types.get(global.ty), Type::Buffer(_))
    }

    /// Makes a global of the arguments from `first` on, and gives how many that took.
    fn receive(&mut self, handle: GlobalId, first: Id) -> u32 {
        let global = &self.module.globals[handle];
        if !self.is_passed_by_value(global) {
            self.builder.bind_global(handle, first);
            return 1;
        }
        let arguments = argument_types(self.module, global).zip(first..);
        let values: Words = arguments.map(|(ty, argument)| self.unwrap(argument, ty)).collect();
        let is_whole = argument_types(self.module, global).eq([global.ty]);
        let value = if is_whole { values[0] } else { self.composite(global.ty, &values) };
        let pointer = self.builder.global_pointer(global);
        let variable = self.local(pointer, None);
        self.emit(Spv::Store, [variable, value]);
        self.builder.bind_global(handle, variable);
        values.len() as u32
    }

    /// The `ty` that `argument` passes.
    fn unwrap(&mut self, argument: Id, ty: TypeId) -> Id {
        let types = &self.module.types;
        let (Type::Array(element, _), Some(count)) = (types.get(ty), types.part_count(ty)) else {
            return argument;
        };
        let element = |at| self.compute(Spv::CompositeExtract, element, [argument, at]);
        let elements: Words = (0..count).map(element).collect();
        self.composite(ty, &elements)
    }

    /// Loads a built-in value if it is used, and gives its variable.
    fn kernel_input(&mut self, param: InstId, io: Io) -> Option<Id> {
        let builtin = io.builtin.filter(|_| self.is_used(param))?;
        let ty = self.module.code[param].ty;
        self.point_at(self.module.code.span(param));
        let (variable, carried) = self.builder.kernel_input(builtin, ty);
        let value = self.compute(Spv::Load, carried, [variable]);
        self.builder.values[param] = self.convert_id(value, carried, ty);
        Some(variable)
    }

    fn declare_launch(&mut self, id: Id, pipeline: &Pipeline) {
        if pipeline.subgroup_size.is_some() {
            self.builder.require(Capability::SubgroupDispatch);
        }
        let modes = &mut self.builder.execution_modes;
        let mut declare = |mode: ExecutionMode, operands: &[Word]| {
            modes.emit_list(Spv::ExecutionMode, [id, mode as Word], operands);
        };
        if let Some(size) = pipeline.workgroup_size {
            declare(ExecutionMode::LocalSize, &size);
        }
        if let Some(size) = pipeline.subgroup_size {
            declare(ExecutionMode::SubgroupSize, &[size]);
        }
        if self.module.semantics == Semantics::Exact {
            declare(ExecutionMode::ContractionOff, &[]);
        }
    }
}
