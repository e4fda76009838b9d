//! Where each built-in value exists, and its type.

use xlate_ir::{Builtin, Scalar, Stages, TypeId};

use super::Direction;

/// The stages that have `builtin` in this direction.
pub(super) fn places(builtin: Builtin, direction: Direction) -> Stages {
    use Builtin::*;
    let (vertex, fragment, compute) = (Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE);
    let none = Stages::empty();
    let (inputs, outputs) = match builtin {
        VertexIndex | InstanceIndex => (vertex, none),
        ClipDistances | PointSize => (none, vertex),
        Position => (fragment, vertex),
        FrontFacing | PrimitiveIndex | SampleIndex => (fragment, none),
        SampleMask => (fragment, fragment),
        FragDepth => (none, fragment),
        SubgroupInvocationId | SubgroupSize => (fragment | compute, none),
        LocalInvocationId
        | LocalInvocationIndex
        | GlobalInvocationId
        | GlobalInvocationIndex
        | WorkgroupId
        | WorkgroupIndex
        | NumWorkgroups
        | WorkgroupSize
        | SubgroupId
        | NumSubgroups => (compute, none),
    };
    if direction == Direction::Input { inputs } else { outputs }
}

/// The type of `builtin`, unless it is an array.
pub(super) fn type_of(builtin: Builtin) -> Option<TypeId> {
    use Builtin::*;
    Some(match builtin {
        ClipDistances => return None,
        Position => TypeId::vector(Scalar::F32, 4),
        FrontFacing => TypeId::BOOL,
        FragDepth | PointSize => TypeId::F32,
        LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups | WorkgroupSize => {
            TypeId::vector(Scalar::U32, 3)
        }
        VertexIndex
        | InstanceIndex
        | PrimitiveIndex
        | SampleIndex
        | SampleMask
        | LocalInvocationIndex
        | GlobalInvocationIndex
        | WorkgroupIndex
        | SubgroupInvocationId
        | SubgroupSize
        | SubgroupId
        | NumSubgroups => TypeId::U32,
    })
}
