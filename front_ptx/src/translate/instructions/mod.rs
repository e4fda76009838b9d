//! The meaning of each instruction, a family to a file.

mod atomic;
mod barrier;
mod bits;
mod compare;
mod control;
mod convert;
mod copy;
mod float;
mod integer;
mod matrix;
mod movement;
mod spaces;
mod video;
mod warp;

use xlate_ir::{BinaryOp, Intrinsic};

pub(super) use self::atomic::Update;
use super::function::Body;
use super::modifiers::Modifiers;
use super::types::Ty;
use crate::Result;
use crate::ast::{Instruction, Opcode, StatementId};
use crate::build::Val;

impl<'a> Body<'a, '_> {
    /// Makes `statement` the current instruction, if it is one.
    pub(super) fn begin(&mut self, statement: StatementId) -> Option<&'a Instruction> {
        let program = self.program;
        let instruction = program.instruction(statement)?;
        self.b.span.set(program.ast.statements[statement].span);
        self.modifiers = Modifiers::new(program.modifiers(instruction));
        (self.statement, self.operands) = (statement, program.list(instruction.operands));
        Some(instruction)
    }

    /// Translates `statement` if it is an instruction. Its guard has become a branch.
    pub(super) fn instruction(&mut self, statement: StatementId) -> Result<()> {
        let program = self.program;
        let Some(instruction) = self.begin(statement) else { return Ok(()) };
        if self.modifiers.has("shared::cluster") {
            self.need_lone_block().map_err(|error| program.with_origin(error, statement))?;
        }
        self.dispatch(instruction.opcode)
            .and_then(|()| {
                self.modifiers.leftover().map_or(Ok(()), |word| Err(self.unknown_form(word)))
            })
            .map_err(|error| program.with_origin(error, statement))
    }

    fn dispatch(&mut self, opcode: Opcode) -> Result<()> {
        use Opcode::*;
        match opcode {
            Add | Sub | Mul | Mad | Fma | Div | Rcp | Sqrt if self.modifiers.names_float() => {
                self.float_arithmetic(opcode)
            }
            Min | Max if self.modifiers.names_float() => self.float_extreme(opcode == Max),
            Abs | Neg if self.modifiers.names_float() => self.float_sign(opcode),
            Fma | Rcp | Sqrt => self.float_arithmetic(opcode),
            Copysign => self.float_sign(opcode),
            Rsqrt => self.approximation(Intrinsic::InverseSqrt),
            Sin => self.approximation(Intrinsic::Sin),
            Cos => self.approximation(Intrinsic::Cos),
            Lg2 => self.approximation(Intrinsic::Log2),
            Ex2 => self.approximation(Intrinsic::Exp2),
            Tanh => self.approximation(Intrinsic::Tanh),

            Add | Addc | Sub | Subc => {
                self.add(matches!(opcode, Sub | Subc), matches!(opcode, Addc | Subc))
            }
            Mul | Mul24 | Mad | Mad24 | Madc => self.multiply(opcode),
            Div | Rem => self.divide(opcode == Rem),
            Min | Max => self.extreme(opcode == Max),
            Abs | Neg => self.negate(opcode == Abs),
            Sad => self.sum_of_difference(),
            Dp2a | Dp4a => self.dot_product(opcode == Dp4a),
            Vadd | Vsub | Vabsdiff | Vmin | Vmax | Vset | Vshl | Vshr => self.scalar_video(opcode),
            Vadd2 | Vsub2 | Vavrg2 | Vabsdiff2 | Vmin2 | Vmax2 | Vset2 => {
                self.simd_video(opcode, 16)
            }
            Vadd4 | Vsub4 | Vavrg4 | Vabsdiff4 | Vmin4 | Vmax4 | Vset4 => {
                self.simd_video(opcode, 8)
            }
            Vmad => self.video_product(),

            And => self.logic(BinaryOp::And),
            Or => self.logic(BinaryOp::Or),
            Xor => self.logic(BinaryOp::Xor),
            Not | Cnot => self.not(opcode == Cnot),
            Lop3 => self.look_up_logic(),
            Shl | Shr => self.shift(opcode == Shl),
            Shf => self.funnel_shift(),
            Popc | Clz | Bfind | Brev => self.scan_bits(opcode),
            Bfe => self.extract_field(),
            Bfi => self.insert_field(),
            Bmsk | Szext => self.mask(opcode == Szext),
            Fns => self.find_nth_set(),
            Prmt => self.permute(),

            Setp | Set => self.compare(opcode == Set),
            Selp | Slct => self.select(opcode == Slct),
            Testp => self.classify(),
            Cvt => self.convert(),

            Mov => self.move_registers(),
            Ld | Ldu => self.load(),
            St => self.store(),
            Cvta => self.convert_address(),
            Isspacep => self.test_space(),
            Mapa | Getctarank => self.place_in_cluster(opcode == Mapa),
            Cp => self.copy(),
            Atom | Red => self.atomic(opcode == Atom),

            Call => self.call(),
            Exit | Trap | Brkpt => self.exit(opcode != Exit),
            Bar | Barrier => self.barrier(),
            Mbarrier => self.memory_barrier(),
            Membar | Fence => self.fence(),
            Applypriority | Createpolicy | Discard | Griddepcontrol | Nanosleep | Pmevent
            | Prefetch | Prefetchu | Setmaxnreg => {
                self.modifiers = Modifiers::default();
                Ok(())
            }

            Shfl => self.shuffle(),
            Vote => self.vote(),
            Activemask | Elect => self.active_lanes(opcode == Elect),
            Match => self.match_lanes(),
            Redux => self.reduce(),
            Ldmatrix | Stmatrix => self.copy_matrices(opcode == Stmatrix),
            Movmatrix => self.transpose_matrix(),
            Mma => self.multiply_matrices(),
            Wmma => self.warp_matrices(),

            Tex | Tld4 | Txq | Istypep | Suld | Suq | Sured | Sust => {
                Err(self.refuse("textures and surfaces have no translation"))
            }
            Tcgen05 | Tensormap | Wgmma => {
                Err(self.refuse("tensor memory and tensor maps have no translation"))
            }
            Alloca | Stacksave | Stackrestore => Err(self.refuse("there is no stack there")),
            Clusterlaunchcontrol | Multimem => {
                Err(self.refuse("a block cannot reach other blocks or devices there"))
            }
            Clmad | Bra | Brx | Ret => Err(self.refuse("this instruction has no translation")),
        }
    }

    /// Writes the destination with `operation` of `N` sources, lane by lane.
    fn map_lanes<const N: usize>(
        &mut self,
        ty: Ty,
        operation: impl Fn([Val<'a>; N]) -> Val<'a>,
    ) -> Result<()> {
        let result = by_lane(ty, self.sources(ty)?, operation);
        self.write(result, ty)
    }
}

/// `operation` of some values of type `ty`, lane by lane.
fn by_lane<'a, const N: usize>(
    ty: Ty,
    values: [Val<'a>; N],
    operation: impl Fn([Val<'a>; N]) -> Val<'a>,
) -> Val<'a> {
    if ty.lanes == 1 {
        return operation(values);
    }
    let [low, high] = [0, 1].map(|at| operation(values.map(|value| lane(ty, value, at))));
    pair(ty, low, high)
}

fn lane(ty: Ty, value: Val<'_>, at: u32) -> Val<'_> {
    (value >> (at * ty.bits)).convert(ty.lane().storage()).extend(ty.bits, ty.is_signed())
}

fn pair<'a>(ty: Ty, low: Val<'a>, high: Val<'a>) -> Val<'a> {
    low.extend(ty.bits, false).convert(ty.storage()) | high.convert(ty.storage()) << ty.bits
}
