//! Gathers what an entry point returns into a structure of its own, adjusted for the target.

use xlate_ir::{Builtin, EntryPoint, FunctionId, Io, Name, Op, Stage, TypeId, UnaryOp, Value};

use crate::interface::{self, Port};
use crate::legalize::Legalizer;
use crate::legalize::build::Values;
use crate::{HiddenValue, Needs};

/// The result of the current entry point.
pub struct Outputs {
    /// The structure, or void.
    pub ty: TypeId,
    /// Its members, each with its position among the source's outputs.
    members: Vec<Port>,
    /// Whether the source returns a structure.
    is_from_struct: bool,
    function: FunctionId,
}

impl Legalizer<'_> {
    pub(super) fn declare_outputs(&mut self, entry: &EntryPoint) -> Outputs {
        let function = self.source.functions[entry.function];
        let (mut members, mut ty) = (Vec::new(), TypeId::VOID);
        if function.result != TypeId::VOID {
            members = interface::outputs(self.source, entry);
            if entry.stage == Stage::Vertex && self.needs(Needs::POINT_SIZE) {
                members.push(Port::added(Io::builtin(Builtin::PointSize), TypeId::F32));
            }
            ty = self.output_structure(function.name, &mut members);
        }
        Outputs {
            ty,
            members,
            is_from_struct: self.source.types.as_struct(function.result).is_some(),
            function: entry.function,
        }
    }

    /// Declares the result of the entry point called `function`, and puts `ports` in its order.
    fn output_structure(&mut self, function: Name, ports: &mut [Port]) -> TypeId {
        if self.needs(Needs::POSITIONAL_LINKING) {
            interface::sort_as_signature(ports);
        }
        for port in ports.iter_mut().filter(|port| port.name.is_none()) {
            port.name = Some(self.name_by_attributes(port.io, "color"));
        }
        let name = self.b.suffixed(function, "_outputs");
        let fields = ports.iter().map(|port| (port.name.unwrap_or(name), port.ty, port.io));
        self.b.module.types.add_natural_struct(name, fields)
    }

    /// The name of a built-in value, or `stem` and a location.
    pub(super) fn name_by_attributes(&mut self, io: Io, stem: &str) -> Name {
        let names = &mut self.b.module.names;
        match (io.builtin, io.location) {
            (Some(builtin), _) => names.add(builtin.name()),
            (_, location) => {
                names.add_joined(&[stem, itoa::Buffer::new().format(location.unwrap_or(0))])
            }
        }
    }

    /// The source's `return value`, where the value is already lowered.
    pub(in crate::legalize) fn leave_entry_point(&mut self, value: Option<Value>) {
        self.end_if_discarded();
        let outputs = self.outputs.take();
        // Each `return` repeats all outputs. Past the budget, the function is refused when it ends.
        let value = value.filter(|_| self.b.module.code.table_len() <= self.budget.size);
        let value = value.zip(outputs.as_ref()).map(|(value, outputs)| {
            let mut parts = Values::new();
            for &Port { io: Io { builtin, .. }, position, .. } in &outputs.members {
                let output = match builtin {
                    Some(Builtin::PointSize) => self.b.typed(1, TypeId::F32),
                    _ if outputs.is_from_struct => self.b.part(value, position),
                    _ => value,
                };
                parts.push(self.adjust_output(builtin, output, outputs));
            }
            self.b.construct(outputs.ty, &parts)
        });
        self.b.statement(Op::Return { value });
        self.outputs = outputs;
    }

    fn adjust_output(
        &mut self,
        builtin: Option<Builtin>,
        value: Value,
        outputs: &Outputs,
    ) -> Value {
        let b = &mut self.b;
        match builtin {
            Some(Builtin::Position) if self.options.flip_y => {
                let (x, y) = (b.part(value, 0), b.part(value, 1));
                let parts = [x, b.unary(UnaryOp::Negate, y), b.slice(value, 2, 2)];
                b.construct(b.ty(value), &parts)
            }
            Some(Builtin::FragDepth) if self.options.host_depth_range => {
                let range = self.entry_input(outputs.function, HiddenValue::DepthRange);
                let [low, high] = [0, 1].map(|at| self.b.part(range, at));
                self.b.clamp(value, low, high)
            }
            Some(Builtin::FragDepth) => b.clamp(value, 0, 1),
            _ => value,
        }
    }
}
