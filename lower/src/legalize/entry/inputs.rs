//! Declares the inputs that the target has, and works out WGSL's from them.

use smallvec::SmallVec;
use xlate_ir::{
    Builtin, Diagnostic, EntryPoint, InstId, Io, Op, Run, Scalar, Stage, TypeId, Value,
};

use crate::interface::{self, Feeds, Port};
use crate::legalize::Legalizer;
use crate::legalize::build::{Range, Values};
use crate::specialize::Chosen;
use crate::{HiddenValue, Needs};

/// The inputs of the current entry point.
pub struct Inputs {
    /// Those of the source.
    declared: Vec<Port>,
    /// Those of the target, and their parameters.
    native: Vec<Port>,
    params: Run<InstId>,
    pub workgroup_size: [u32; 3],
    /// What stands in for that, if a kept override decides it.
    pub late_size: Option<[Value; 3]>,
    /// `subgroup_id` and `num_subgroups`, once they have been counted.
    subgroups: Option<[Value; 2]>,
}

impl Inputs {
    /// The parameter for a built-in value that was asked for.
    pub fn builtin(&self, builtin: Builtin) -> Value {
        self.param(Io::builtin(builtin))
    }

    fn param(&self, io: Io) -> Value {
        let at = position(&self.native, io).expect("every input that is needed was declared");
        self.params.at(at).into()
    }
}

fn position(ports: &[Port], io: Io) -> Option<usize> {
    ports.iter().position(|port| (port.io.builtin, port.io.location) == (io.builtin, io.location))
}

/// Adds an input that the source may not have declared.
fn add(ports: &mut Vec<Port>, io: Io, ty: TypeId) {
    if position(ports, io).is_none() {
        ports.push(Port::added(io, ty));
    }
}

impl Legalizer<'_> {
    /// Declares the parameters, with those for the built-in values in `wanted`.
    pub(super) fn declare_inputs(
        &mut self,
        chosen: &Chosen,
        wanted: &[Option<Builtin>],
    ) -> Result<Inputs, Diagnostic> {
        let declared = interface::inputs(self.source, chosen.entry);
        let mut native = self.native_inputs(&declared, wanted);
        if self.needs(Needs::POSITIONAL_LINKING) && chosen.entry.stage != Stage::Compute {
            if chosen.entry.stage == Stage::Fragment && !native.is_empty() {
                self.add_linked_inputs(chosen.entry, &mut native)?;
            }
            interface::sort_as_signature(&mut native);
        }
        native.iter().for_each(|port| self.declare_input(port, chosen.workgroup_size));
        let params = self.b.module.code.run_from(self.b.first());
        let workgroup_size = chosen.workgroup_size.unwrap_or([1; 3]);
        let waiting = chosen.entry.workgroup_size.filter(|_| chosen.workgroup_size.is_none());
        let late_size = waiting.map(|size| size.map(|extent| self.size(extent)));
        Ok(Inputs { declared, native, params, workgroup_size, late_size, subgroups: None })
    }

    fn native_inputs(&self, declared: &[Port], wanted: &[Option<Builtin>]) -> Vec<Port> {
        use Builtin::*;
        let (has_counts, triple) =
            (!self.needs(Needs::HIDDEN_WORKGROUP_COUNT), TypeId::vector(Scalar::U32, 3));
        let sources = |port: &Port| match port.io.builtin? {
            GlobalInvocationIndex => Some(&[GlobalInvocationId, NumWorkgroups][..]),
            WorkgroupIndex => Some(&[WorkgroupId, NumWorkgroups][..]),
            NumWorkgroups if !has_counts => Some(&[][..]),
            SubgroupId | NumSubgroups if self.needs(Needs::COUNTED_SUBGROUPS) => {
                Some(&[LocalInvocationIndex][..])
            }
            _ => None,
        };
        let (mut native, mut needed) =
            (Vec::with_capacity(declared.len() + 2), SmallVec::<[_; 8]>::new());
        for port in declared {
            match sources(port) {
                Some(builtins) => needed.extend_from_slice(builtins),
                None => native.push(*port),
            }
        }
        wanted.iter().flatten().for_each(|&builtin| needed.push(builtin));
        for builtin in needed {
            let is_scalar = matches!(builtin, LocalInvocationIndex | SubgroupSize);
            if builtin != NumWorkgroups || has_counts {
                add(
                    &mut native,
                    Io::builtin(builtin),
                    if is_scalar { TypeId::U32 } else { triple },
                );
            }
        }
        native
    }

    /// Adds what the vertex stage writes and this fragment stage does not read.
    fn add_linked_inputs(
        &mut self,
        entry: &EntryPoint,
        native: &mut Vec<Port>,
    ) -> Result<(), Diagnostic> {
        let mut written = self.options.linked_outputs.as_deref();
        if written.is_none() {
            let feeds = self.feeds.get_or_insert_with(|| Feeds::of(self.source));
            self.budget.search(feeds.size(), self.source.functions[entry.function].span)?;
            written = feeds.only_one_for(native);
        }
        if let Some(written) = written {
            written.iter().for_each(|varying| add(native, varying.io, varying.ty));
            add(native, Io::builtin(Builtin::Position), TypeId::vector(Scalar::F32, 4));
        }
        Ok(())
    }

    fn declare_input(&mut self, port: &Port, workgroup_size: Option<[u32; 3]>) {
        let name = match port.name {
            Some(name) if self.is_adjusted(port.io) => self.b.suffixed(name, "_native"),
            Some(name) => name,
            None => self.name_by_attributes(port.io, "unused"),
        };
        self.b.span = port.span;
        let param = self.b.push(Op::Param { name }, port.ty);
        let Some(workgroup_size) = workgroup_size else { return };
        let [x, y, z] = workgroup_size.map(i64::from);
        match port.io.builtin {
            Some(Builtin::LocalInvocationIndex) => {
                self.b.assume(param, Range::new(0, x * y * z - 1))
            }
            Some(Builtin::LocalInvocationId) => {
                self.b.assume(param, Range::new(0, x.max(y).max(z) - 1));
                self.b.local_id = Some((param, workgroup_size));
            }
            _ => {}
        }
    }

    /// Whether the target's input means something other than WGSL's.
    fn is_adjusted(&self, io: Io) -> bool {
        match io.builtin {
            Some(Builtin::VertexIndex | Builtin::InstanceIndex) => {
                self.needs(Needs::HIDDEN_DRAW_OFFSETS)
            }
            Some(Builtin::Position) => self.needs(Needs::INVERTED_POSITION_W),
            _ => false,
        }
    }

    /// Gives each parameter of the source its value, and gives the attributes of the target's.
    pub(super) fn bind_inputs(&mut self, entry: &EntryPoint, mut inputs: Inputs) -> Vec<Io> {
        let declared = std::mem::take(&mut inputs.declared);
        let mut values = Values::new();
        declared.iter().for_each(|port| values.push(self.input(port, &mut inputs)));
        let mut rest = &values[..];
        for param in self.source.functions[entry.function].params() {
            let ty = self.source.code[param].ty;
            let members = self.source.types.members(ty).len();
            let (parts, after) = rest.split_at(members.max(1));
            let value = if members == 0 { parts[0] } else { self.b.construct(ty, parts) };
            (self.operands[param], rest) = (Some(value.into()), after);
        }
        inputs.native.iter().map(|port| port.io).collect()
    }

    fn input(&mut self, port: &Port, inputs: &mut Inputs) -> Value {
        use Builtin::*;
        let (builtin, is_adjusted) = (port.io.builtin, self.is_adjusted(port.io));
        let value = match builtin {
            Some(VertexIndex | InstanceIndex) if is_adjusted => {
                let is_vertex = builtin == Some(VertexIndex);
                let first =
                    if is_vertex { HiddenValue::FirstVertex } else { HiddenValue::FirstInstance };
                let first = self.hidden_input(first);
                self.b.add(inputs.param(port.io), first)
            }
            Some(Position) if is_adjusted => {
                let (b, native) = (&mut self.b, inputs.param(port.io));
                let (xyz, one, w) =
                    (b.slice(native, 0, 3), b.typed(1, TypeId::F32), b.part(native, 3));
                let inverse = b.div(one, w);
                b.construct(port.ty, &[xyz, inverse])
            }
            Some(NumWorkgroups) if self.needs(Needs::HIDDEN_WORKGROUP_COUNT) => {
                self.workgroup_counts(inputs)
            }
            Some(WorkgroupIndex) => {
                let one = self.b.u32(1);
                self.linear_index(inputs.builtin(WorkgroupId), [one; 3], inputs)
            }
            Some(GlobalInvocationIndex) => {
                let size = self.workgroup_extents(inputs);
                self.linear_index(inputs.builtin(GlobalInvocationId), size, inputs)
            }
            Some(SubgroupId | NumSubgroups) if self.needs(Needs::COUNTED_SUBGROUPS) => {
                let index = inputs.builtin(LocalInvocationIndex);
                let counted = inputs.subgroups.get_or_insert_with(|| self.count_subgroups(index));
                counted[usize::from(builtin == Some(NumSubgroups))]
            }
            _ => return inputs.param(port.io),
        };
        port.name.map_or(value, |name| self.b.bind(name, value))
    }

    /// The size of the workgroup, as three `u32`.
    pub(super) fn workgroup_extents(&mut self, inputs: &Inputs) -> [Value; 3] {
        match inputs.late_size {
            Some(size) => size.map(|extent| self.b.convert(extent, Scalar::U32)),
            None => inputs.workgroup_size.map(|extent| self.b.u32(extent)),
        }
    }

    fn workgroup_counts(&mut self, inputs: &Inputs) -> Value {
        if self.needs(Needs::HIDDEN_WORKGROUP_COUNT) {
            self.hidden_input(HiddenValue::WorkgroupCount)
        } else {
            inputs.builtin(Builtin::NumWorkgroups)
        }
    }

    /// `x + width * (y + height * z)` for `id` in a grid with `per_workgroup` cells for each workgroup.
    fn linear_index(&mut self, id: Value, per_workgroup: [Value; 3], inputs: &Inputs) -> Value {
        let (counts, b) = (self.workgroup_counts(inputs), &mut self.b);
        let z = b.part(id, 2);
        [1, 0].into_iter().fold(z, |outer, axis| {
            let (count, cells) = (b.part(counts, axis), per_workgroup[axis as usize]);
            let extent =
                if b.range(cells) == Range::new(1, 1) { count } else { b.mul(count, cells) };
            let (before, own) = (b.mul(outer, extent), b.part(id, axis));
            b.add(before, own)
        })
    }
}
