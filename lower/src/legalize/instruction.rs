//! Walks a function's body, and sends each instruction to the module that knows how to rewrite it.

use xlate_ir::{FunctionId, Inst, InstId, Op, Operands, Type, TypeId, Value};

use super::build::Values;
use super::{Legalizer, Operand};
use crate::Needs;

impl Legalizer<'_> {
    /// Copies the body of `id`, whose parameters have their operands.
    pub(super) fn body(&mut self, id: FunctionId) {
        let (source, function) = (self.source, &self.source.functions[id]);
        self.survey.begin(function);
        let spills = self.needs(Needs::INDEXING_IN_MEMORY);
        if spills || self.memory.has_open_buffers {
            self.survey.scan_indices(spills);
        }
        self.enter_demotion(id);
        self.measure_buffers();
        for param in function.params() {
            self.spill_if_indexed(param);
        }
        self.flow.begin(function.body());
        while let Some(id) = self.flow.advance() {
            let inst = &source.code[id];
            self.b.span = inst.span;
            self.operands[id] = self.instruction(id, inst);
            self.spill_if_indexed(id);
        }
    }

    /// The commonest operations each have their own copy of what builds them, which knows their kind.
    #[inline(always)]
    pub(super) fn instruction(&mut self, id: InstId, inst: &Inst) -> Option<Operand> {
        let ty = inst.ty;
        let value = match inst.op {
            Op::Member { base, index } => return Some(self.member(base, index, ty)),
            Op::Index { base, index } => return Some(self.index(base, index, ty)),
            Op::Let { name, value } if ty.is_numeric() => {
                let value = self.value(value);
                self.b.push_known(Op::Let { name, value }, ty)
            }
            Op::Swizzle { vector, pattern } => {
                let vector = self.value(vector);
                self.b.push_known(Op::Swizzle { vector, pattern }, ty)
            }
            Op::Load { pointer } => match self.operand(pointer) {
                Operand::Value(lowered) => {
                    let loaded = self.b.push_known(Op::Load { pointer: lowered }, ty);
                    if ty.is_numeric() { loaded } else { self.kept_apart(id, pointer, loaded) }
                }
                pointer => self.load(pointer),
            },
            Op::Store { pointer, value } => {
                self.store_instruction(id, pointer, value);
                return None;
            }
            Op::Binary { op, flags, left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, flags, left, right, ty)
            }
            Op::Intrinsic { overload, args, .. } => {
                return self.intrinsic_instruction(overload, args, ty);
            }
            Op::Var { name, init } => {
                self.before_variable(id);
                let init = init.map(|init| self.value(init));
                self.b.push_known(Op::Var { name, init }, ty)
            }
            Op::Construct { parts } => self.construct(parts, ty),
            _ if inst.op.is_marker() => return self.control(id, inst.op).map(Operand::Value),
            _ => return self.rare_instruction(id, inst),
        };
        Some(value.into())
    }

    /// The operations that share one copy.
    #[inline(never)]
    fn rare_instruction(&mut self, id: InstId, &Inst { op, ty, .. }: &Inst) -> Option<Operand> {
        let value = match op {
            Op::Let { value, .. } if self.is_reference(ty) => return Some(self.operand(value)),
            Op::Convert { value } if ty.is_pointer() => match self.source.types.get(ty.pointee()) {
                Type::Buffer(_) => return Some(self.resize_buffer(value, ty)),
                _ => self.copy(op, ty),
            },
            Op::Convert { value } => {
                let value = self.value(value);
                self.convert(value, ty)
            }
            Op::Mention { .. } => return None,
            Op::Call { function, args } => self.call(function, args, ty),
            _ if ty == TypeId::VOID => return self.control(id, op).map(Operand::Value),
            _ => self.copy(op, ty),
        };
        Some(value.into())
    }

    fn copy(&mut self, op: Op, ty: TypeId) -> Value {
        let op = self.with_operands(op);
        self.b.push(op, ty)
    }

    /// `op` with what its inline operands have become.
    pub(super) fn with_operands(&mut self, mut op: Op) -> Op {
        op.for_each_inline_operand(|operand| *operand = self.value(*operand));
        op
    }

    #[inline]
    pub(super) fn values(&mut self, list: Operands) -> Values {
        let (source, mut values) = (self.source, Values::new());
        for &value in &source.code[list] {
            values.push(self.value(value));
        }
        values
    }

    /// Whether a `ty` only refers to something, so that no target can copy it under a name.
    #[inline]
    fn is_reference(&self, ty: TypeId) -> bool {
        !ty.is_numeric() && !self.source.types.is_constructible(ty)
    }
}
