//! The special registers.

use xlate_ir::Builtin;

use super::frame::RESERVED_SHARED_BYTES;
use super::function::Body;
use crate::build::Val;
use crate::program::Special;
use crate::{ParameterRole, Result};

/// How far a clock moves each time that its thread reads it.
const TICK: u64 = 1024;

impl<'a> Body<'a, '_> {
    pub fn special(&self, special: Special, axis: u8) -> Result<Val<'a>> {
        use Special::*;
        let (b, kernel) = (self.b, self.kernel);
        if special.is_about_clusters() {
            self.need_lone_block()?;
        }
        let builtin = |builtin| {
            let vector = kernel.threads.builtin(b, builtin);
            if axis > 2 { b.u32(0) } else { vector.part(axis.into()).load() }
        };
        let below = || (b.u32(1) << kernel.threads.lane(b)) - 1;
        Ok(match special {
            Thread => builtin(Builtin::LocalInvocationId),
            Threads => kernel.block.map_or_else(
                || builtin(Builtin::WorkgroupSize),
                |size| b.u32(size.get(usize::from(axis)).copied().unwrap_or(0)),
            ),
            Block | Cluster => builtin(Builtin::WorkgroupId),
            Blocks | Clusters => builtin(Builtin::NumWorkgroups),
            ClusterBlock | ClusterRank | IsExplicitCluster | ReservedBegin | Reserved0 => b.u32(0),
            ClusterBlocks | ClusterRanks => b.u32((axis <= 2).into()),
            Lane => kernel.threads.lane(b),
            Warp => kernel.threads.index(b) >> 5,
            Warps | WarpSize => b.u32(32),
            LanesEqual => below() + 1,
            LanesAtOrBelow => below() << 1 | 1,
            LanesBelow => below(),
            LanesAtOrAbove => !below(),
            LanesAbove => !below() << 1,
            DynamicSharedBytes => self.dynamic_shared_bytes(),
            TotalSharedBytes => self.dynamic_shared_bytes() + kernel.launch.static_shared_bytes,
            Reserved1 => b.u32(RESERVED_SHARED_BYTES / 2),
            ReservedEnd | ReservedCap => b.u32(RESERVED_SHARED_BYTES),
            Clock | Clock64 | Timer | TimerLow => self.tick(),
            ClockHigh | TimerHigh => self.tick() >> 32,
        })
    }

    /// Every block is a cluster of its own, which will not do for a kernel that asks for larger ones.
    pub fn need_lone_block(&self) -> Result<()> {
        match self.kernel.is_clustered {
            true => Err(self.refuse("a cluster has only one block there")),
            false => Ok(()),
        }
    }

    fn dynamic_shared_bytes(&self) -> Val<'a> {
        self.kernel.options.shared_bytes.map_or_else(
            || self.kernel.hidden(ParameterRole::DynamicSharedBytes),
            |bytes| self.b.u32(bytes),
        )
    }

    /// No clock is portable. This one only ever goes forwards, so a loop that waits on it ends.
    fn tick(&self) -> Val<'a> {
        let clock = self.b.wrap(self.kernel.clock);
        let now = clock.load() + TICK;
        clock.store(now);
        now
    }
}
