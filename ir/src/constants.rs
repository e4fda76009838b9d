//! Constants, interned so that equal values of one type share a handle.

use foldhash::fast::FixedState;
use hashbrown::hash_table::Entry;
use hashbrown::{HashMap, HashTable};

use crate::arena::clone_with_room;
use crate::{Arena, Scalar, TypeId, handle, hash_of};

/// A scalar value that needs no table.
///
/// An integer is held extended to 64 bits, and a float as the `f64` of the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    scalar: Scalar,
    bits: u64,
}

impl Literal {
    /// The integer of type `scalar` that `value` wraps to.
    #[inline]
    pub const fn int(scalar: Scalar, value: i64) -> Self {
        let unused = 64 - 8 * scalar.size();
        let high = value << unused;
        Self {
            scalar,
            bits: if scalar.is_signed() { (high >> unused) as u64 } else { high as u64 >> unused },
        }
    }

    /// The float of type `scalar`, which must hold `value` exactly.
    #[inline]
    pub const fn float(scalar: Scalar, value: f64) -> Self {
        Self { scalar, bits: value.to_bits() }
    }

    /// A `bool`.
    #[inline]
    pub const fn bool(value: bool) -> Self {
        Self { scalar: Scalar::Bool, bits: value as u64 }
    }

    /// A `u32`.
    #[inline]
    pub const fn u32(value: u32) -> Self {
        Self::int(Scalar::U32, value as i64)
    }

    /// An `i32`.
    #[inline]
    pub const fn i32(value: i32) -> Self {
        Self::int(Scalar::I32, value as i64)
    }

    /// An `f32`.
    #[inline]
    pub const fn f32(value: f32) -> Self {
        Self::float(Scalar::F32, value as f64)
    }

    /// Zero, or `false`.
    #[inline]
    pub const fn zero(scalar: Scalar) -> Self {
        Self { scalar, bits: 0 }
    }

    /// Its type.
    #[inline]
    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The value of an integer or a `bool`. A `u64` above `i64::MAX` wraps.
    #[inline]
    pub const fn as_int(self) -> i64 {
        self.bits as i64
    }

    /// The value of a float.
    #[inline]
    pub const fn as_float(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// The value of a `bool`.
    #[inline]
    pub const fn as_bool(self) -> bool {
        self.bits != 0
    }

    /// The bits that a concrete scalar has in memory, in the low end.
    #[inline]
    pub fn memory_bits(self) -> u64 {
        match self.scalar {
            Scalar::F32 => (self.as_float() as f32).to_bits().into(),
            Scalar::F16 => half::f16::from_f64(self.as_float()).to_bits().into(),
            scalar => self.bits & u64::MAX >> (64 - 8 * scalar.size()),
        }
    }
}

handle! {
    /// A value in [`Constants`].
    pub struct ConstId;
}

/// What a [`ConstId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant<'a> {
    /// A scalar.
    Scalar(Literal),
    /// Every component, column, element or member.
    Composite(&'a [ConstId]),
    /// An array or a structure whose every bit is zero. Vectors and matrices are always spelt out.
    Zero,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    ty: TypeId,
    /// The size of the tree below, saturated; 0 marks a zero value of any type.
    nodes: u32,
    /// A scalar's bits, or the start and (in the high half) the length of its parts.
    payload: u64,
}

impl Node {
    #[inline]
    fn parts(self, pool: &[ConstId]) -> &[ConstId] {
        let (start, len) = (self.payload as u32 as usize, (self.payload >> 32) as usize);
        &pool[start..start + len]
    }

    #[inline]
    fn hash(self, pool: &[ConstId]) -> u64 {
        if self.ty.is_scalar() {
            hash_of((self.ty, self.payload))
        } else {
            hash_of((self.ty, self.parts(pool)))
        }
    }
}

/// Every constant of a module. A constant's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    nodes: Arena<ConstId, Node>,
    parts: Vec<ConstId>,
    lookup: HashTable<ConstId>,
    /// What arrays and structures became in another type, so that each use of a large table costs little.
    pub(crate) conversions: HashMap<(ConstId, TypeId), ConstId, FixedState>,
}

impl Constants {
    /// An empty table with room for about `count` constants.
    pub fn with_capacity(count: usize) -> Self {
        let lookup = HashTable::with_capacity(count);
        let (nodes, parts) = (Arena::with_capacity(count), Vec::with_capacity(count));
        Self { nodes, parts, lookup, conversions: HashMap::default() }
    }

    /// A copy with room for a few more constants.
    pub(crate) fn clone_with_room(&self) -> Self {
        let (nodes, parts) = (self.nodes.clone_with_room(24), clone_with_room(&self.parts, 16));
        Self { nodes, parts, lookup: self.lookup.clone(), conversions: HashMap::default() }
    }

    /// The handle of a scalar.
    #[inline]
    pub fn scalar(&mut self, literal: Literal) -> ConstId {
        let node = Node {
            ty: TypeId::of(literal.scalar),
            nodes: (literal.bits != 0).into(),
            payload: literal.bits,
        };
        self.intern(node, |other, _| other.payload == node.payload)
    }

    /// The handle of the `ty` made of `parts`, one for each component, column, element or member.
    pub fn composite(&mut self, ty: TypeId, parts: &[ConstId]) -> ConstId {
        let zero = parts.iter().all(|&part| self.is_zero(part));
        let parts = if zero && !ty.is_numeric() { &[] } else { parts };
        let nodes = if zero {
            0
        } else {
            parts.iter().fold(1u32, |sum, &part| sum.saturating_add(self.nodes(part)))
        };
        let (start, fresh) = (self.parts.len(), self.nodes.next_handle());
        self.parts.extend_from_slice(parts);
        let node = Node { ty, nodes, payload: start as u64 | (parts.len() as u64) << 32 };
        let id = self.intern(node, |other, pool| other.parts(pool) == parts);
        if id != fresh {
            self.parts.truncate(start);
        }
        id
    }

    /// The scalar, vector or matrix `ty` with `literal` in every place.
    pub fn splat(&mut self, ty: TypeId, literal: Literal) -> ConstId {
        if ty.is_scalar() {
            return self.scalar(literal);
        }
        let part = self.splat(ty.component(), literal);
        let count = if ty.is_matrix() { ty.columns() } else { ty.rows() };
        self.composite(ty, &[part; 4][..count as usize])
    }

    /// The zero value of a constructible type.
    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        match ty.scalar() {
            Some(scalar) => self.splat(ty, Literal::zero(scalar)),
            None => self.composite(ty, &[]),
        }
    }

    /// What `id` stands for.
    #[inline]
    pub fn get(&self, id: ConstId) -> Constant<'_> {
        match self.literal(id) {
            Some(literal) => Constant::Scalar(literal),
            None => match self.nodes[id].parts(&self.parts) {
                [] => Constant::Zero,
                parts => Constant::Composite(parts),
            },
        }
    }

    /// The value of a scalar.
    #[inline]
    pub fn literal(&self, id: ConstId) -> Option<Literal> {
        let Node { ty, payload: bits, .. } = self.nodes[id];
        ty.scalar().filter(|_| ty.is_scalar()).map(|scalar| Literal { scalar, bits })
    }

    /// The components of a vector, or a scalar alone.
    #[inline]
    pub fn components(&self, id: ConstId) -> impl Iterator<Item = Literal> {
        let parts = if let Constant::Composite(parts) = self.get(id) { parts } else { &[] };
        self.literal(id).into_iter().chain(parts.iter().filter_map(|&part| self.literal(part)))
    }

    /// Its type.
    #[inline]
    pub fn type_of(&self, id: ConstId) -> TypeId {
        self.nodes[id].ty
    }

    /// Whether every bit is zero, which is not so for `-0.0`.
    #[inline]
    pub fn is_zero(&self, id: ConstId) -> bool {
        self.nodes[id].nodes == 0
    }

    /// The nodes that it expands to when written out, saturated. A zero value counts as one.
    #[inline]
    pub fn nodes(&self, id: ConstId) -> u32 {
        self.nodes[id].nodes.max(1)
    }

    /// The length of a side table indexed by [`ConstId`].
    #[inline]
    pub fn table_len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn intern(&mut self, node: Node, same_value: impl Fn(Node, &[ConstId]) -> bool) -> ConstId {
        let Self { nodes, parts, lookup, .. } = self;
        let same = |&id: &ConstId| nodes[id].ty == node.ty && same_value(nodes[id], parts);
        match lookup.entry(node.hash(parts), same, |&id| nodes[id].hash(parts)) {
            Entry::Occupied(found) => *found.get(),
            Entry::Vacant(place) => *place.insert(nodes.push(node)).get(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Types;

    #[test]
    fn equal_values_share_a_handle_and_signed_zeros_do_not() {
        let mut constants = Constants::default();
        let (one, vec2) = (constants.scalar(Literal::f32(1.0)), TypeId::vector(Scalar::F32, 2));
        assert_eq!(
            constants.composite(vec2, &[one, one]),
            constants.splat(vec2, Literal::f32(1.0))
        );
        assert_ne!(constants.scalar(Literal::f32(-0.0)), constants.zero(TypeId::F32));
        assert_ne!(constants.scalar(Literal::u32(1)), constants.scalar(Literal::i32(1)));
    }

    #[test]
    fn an_array_of_zeros_is_the_zero_value() {
        let (mut constants, array) = (Constants::default(), Types::default().array(TypeId::U32, 2));
        let zero = constants.zero(TypeId::U32);
        let spelt_out = constants.composite(array, &[zero, zero]);
        assert_eq!(spelt_out, constants.zero(array));
        assert_eq!(constants.get(spelt_out), Constant::Zero);
    }

    #[test]
    fn integers_wrap_to_their_type() {
        assert_eq!(Literal::int(Scalar::I8, 200).as_int(), -56);
        assert_eq!(Literal::int(Scalar::U32, -1).as_int(), 0xffff_ffff);
        assert_eq!(Literal::i32(-1).memory_bits(), 0xffff_ffff);
    }
}
