//! What a name can stand for.

use xlate_ir::{Run, Scalar, handle, keywords};

use super::FunctionKey;
use crate::ast::{StatementId, Type, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    /// The expression is not a name.
    None,
    /// `_`
    Sink,
    /// A register, the lanes of a vector, or the halves of a `.b128`.
    Registers(Run<Register>),
    /// A `.param` of a function or of a call, held as 32-bit words.
    Words(Run<Register>, VariableId),
    /// A parameter of a kernel, or a variable in memory.
    Memory(VariableId),
    Function(FunctionKey),
    Label(StatementId),
    /// A special register, and which of `x`, `y` and `z`.
    Special(Special, Option<u8>),
    /// A special register that has no meaning off NVIDIA's hardware.
    Hardware,
}

impl Symbol {
    pub fn registers(self) -> Run<Register> {
        match self {
            Self::Registers(registers) | Self::Words(registers, _) => registers,
            _ => Run::EMPTY,
        }
    }

    /// What it is with `.name` after it. Only a lane or an axis has a symbol.
    pub(super) fn field(self, name: &str) -> Self {
        let lanes = ["x", "y", "z", "w", "r", "g", "b", "a"];
        match (self, lanes.iter().position(|&lane| lane == name).map(|lane| lane % 4)) {
            (Self::Special(special, _), Some(axis)) => Self::Special(special, Some(axis as u8)),
            (Self::Hardware, _) => Self::Hardware,
            (Self::Registers(lanes), Some(lane)) if lane < lanes.len() => {
                let at = lanes.at(lane).index();
                Self::Registers(Run::new(at, at + 1))
            }
            _ => Self::None,
        }
    }
}

handle! {
    /// One scalar register of one function.
    pub(crate) struct Register;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterInfo {
    /// What declares it. The carry flag, which is each function's first register, has no declaration.
    pub variable: Option<VariableId>,
    /// Its number in a family, its lane, or its word.
    pub number: Option<u32>,
    /// How the IR holds it: `bool`, `u32`, `f32` or `u64`.
    pub storage: Scalar,
    /// Its width. Above that, its storage holds anything.
    pub bits: u32,
}

impl RegisterInfo {
    pub(super) const CARRY: Self =
        Self { variable: None, number: None, storage: Scalar::Bool, bits: 1 };
}

impl Type {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B8 | Self::U8 | Self::S8 => 8,
            Self::B16 | Self::U16 | Self::S16 | Self::F16 | Self::Bf16 => 16,
            Self::B32 | Self::U32 | Self::S32 | Self::F32 | Self::F16x2 | Self::Bf16x2 => 32,
            Self::B128 => 128,
            Self::B64
            | Self::U64
            | Self::S64
            | Self::F64
            | Self::TextureRef
            | Self::SamplerRef
            | Self::SurfaceRef => 64,
        }
    }

    pub(crate) fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub(super) fn storage(self) -> Scalar {
        match self {
            Self::Pred => Scalar::Bool,
            Self::F32 => Scalar::F32,
            _ if self.bits() > 32 => Scalar::U64,
            _ => Scalar::U32,
        }
    }
}

keywords! {
    /// A special register that has a meaning on any device.
    pub(crate) enum Special {
        Thread = "%tid",
        Threads = "%ntid",
        Block = "%ctaid",
        Blocks = "%nctaid",
        Lane = "%laneid",
        Warp = "%warpid",
        Warps = "%nwarpid",
        WarpSize = "WARP_SZ",
        LanesEqual = "%lanemask_eq",
        LanesAtOrBelow = "%lanemask_le",
        LanesBelow = "%lanemask_lt",
        LanesAtOrAbove = "%lanemask_ge",
        LanesAbove = "%lanemask_gt",
        DynamicSharedBytes = "%dynamic_smem_size",
        TotalSharedBytes = "%total_smem_size",
        Cluster = "%clusterid",
        Clusters = "%nclusterid",
        ClusterBlock = "%cluster_ctaid",
        ClusterBlocks = "%cluster_nctaid",
        ClusterRank = "%cluster_ctarank",
        ClusterRanks = "%cluster_nctarank",
        IsExplicitCluster = "%is_explicit_cluster",
        ReservedBegin = "%reserved_smem_offset_begin",
        Reserved0 = "%reserved_smem_offset_0",
        Reserved1 = "%reserved_smem_offset_1",
        ReservedEnd = "%reserved_smem_offset_end",
        ReservedCap = "%reserved_smem_offset_cap",
        Clock = "%clock",
        ClockHigh = "%clock_hi",
        Clock64 = "%clock64",
        Timer = "%globaltimer",
        TimerLow = "%globaltimer_lo",
        TimerHigh = "%globaltimer_hi",
    }
}

impl Special {
    /// Whether it may differ between the threads of a block.
    pub fn varies(self) -> bool {
        use Special::*;
        let is_size = matches!(self, Warps | WarpSize | DynamicSharedBytes | TotalSharedBytes);
        !(is_size || matches!(self, Threads | Block | Blocks | Cluster | Clusters))
    }

    pub fn is_about_clusters(self) -> bool {
        use Special::*;
        let is_within = matches!(self, ClusterBlock | ClusterBlocks | ClusterRank | ClusterRanks);
        is_within || matches!(self, Cluster | Clusters | IsExplicitCluster)
    }

    /// Whether it is an offset into the shared memory that CUDA keeps for its own libraries.
    pub fn is_reserved_offset(self) -> bool {
        use Special::*;
        matches!(self, ReservedBegin | Reserved0 | Reserved1 | ReservedEnd | ReservedCap)
    }
}

/// The symbol of a name that PTX itself declares.
pub(super) fn predeclared(name: &str) -> Option<Symbol> {
    const HARDWARE: &[&str] =
        &["%aggr_smem_size", "%current_graph_exec", "%envreg", "%gridid", "%nsmid", "%pm", "%smid"];
    match Special::from_name(name) {
        Some(special) => Some(Symbol::Special(special, None)),
        None if name == "_" => Some(Symbol::Sink),
        None => HARDWARE.iter().any(|prefix| name.starts_with(prefix)).then_some(Symbol::Hardware),
    }
}
