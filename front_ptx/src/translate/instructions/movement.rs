//! Moves, loads and stores.

use xlate_ir::Intrinsic;

use super::Body;
use crate::Result;
use crate::ast::{StateSpace, VariableId};
use crate::build::{U64, Val, Vals};
use crate::program::Symbol;
use crate::translate::memory::{Access, Pointer};
use crate::translate::types::{Kind, Ty};

/// How an access is ordered among other threads'.
#[derive(Clone, Copy)]
pub(super) struct Ordering {
    is_volatile: bool,
    is_atomic: bool,
    pub acquires: bool,
    pub releases: bool,
}

impl Ordering {
    fn must_not_tear(self) -> bool {
        self.is_atomic && !self.is_volatile
    }
}

/// The most bytes that one access moves.
const WIDEST: u32 = 16;

impl<'a> Body<'a, '_> {
    /// Takes the vector size and the type. A `.b128` is two `.b64`.
    fn vector_ty(&mut self) -> Result<(usize, Ty)> {
        let count = self.modifiers.vector_size();
        let ty = self.ty_where(|ty| ty == Ty::PRED || ty.width() >= 8)?;
        Ok(if ty.bits == 128 { (2 * count, Ty::new(Kind::Unsigned, 64)) } else { (count, ty) })
    }

    fn data_ty(&mut self, ordering: Ordering) -> Result<(usize, Ty)> {
        if ordering.must_not_tear() && self.modifiers.take("b128") {
            return Err(self.refuse("there are no atomics on 128 bits there"));
        }
        Some(self.vector_ty()?)
            .filter(|&(_, ty)| ty != Ty::PRED)
            .ok_or_else(|| self.malformed("memory cannot hold a predicate"))
    }

    pub(super) fn move_registers(&mut self) -> Result<()> {
        let (count, ty) = self.vector_ty()?;
        // A `.b128` is also packed from four words, and unpacked to them.
        let is_wide = (count, ty.bits) == (2, 64);
        let values = if is_wide && self.element_count(1)? == 4 {
            let words = self.read_vector(1, 4, Ty::B32)?;
            (0..2).map(|at| element(&words, 64, at)).collect()
        } else {
            self.read_vector(1, count, ty)?
        };
        if is_wide && self.element_count(0)? == 4 {
            return self.write_vector(&to_words(&values, 64), Ty::B32);
        }
        self.write_vector(&values, ty)
    }

    /// Takes the modifiers of the memory model. Every scope becomes the widest that a target has.
    pub(super) fn ordering(&mut self) -> Ordering {
        self.modifiers.ignore_cache_hints();
        self.modifiers.ignore(&["cta", "cluster", "gpu", "sys", "mmio"]);
        let semantics = self
            .modifiers
            .take_one_of(&["volatile", "cv", "relaxed", "acquire", "release", "acq_rel"]);
        Ordering {
            is_volatile: matches!(semantics, Some("volatile" | "cv")),
            is_atomic: semantics.is_some(),
            acquires: matches!(semantics, Some("acquire" | "acq_rel")),
            releases: matches!(semantics, Some("release" | "acq_rel")),
        }
    }

    pub(super) fn fence_if(&self, needed: bool) {
        if needed {
            self.b.intrinsic(Intrinsic::Fence, &[]);
        }
    }

    pub(super) fn load(&mut self) -> Result<()> {
        let (space, ordering) = (self.space(), self.ordering());
        let (count, ty) = self.data_ty(ordering)?;
        let bytes = count as u32 * ty.width() / 8;
        let words = match self.parameter_operand(1, space, bytes)? {
            Some((Symbol::Words(words, _), _, offset)) => {
                from_words(offset, bytes, |word| self.get(words.at(word as usize)))
            }
            Some((_, id, _)) if self.program.points_into(id, StateSpace::Const) => {
                let whole = self.kernel.wide_parameter(id);
                let address = whole.unwrap_or_else(|| self.kernel.parameter_word(id, 0));
                // An address in `.const` counts from the module's data.
                let offset = address - self.data_address().convert(address.ty);
                return self.write(offset.convert(ty.storage()), ty);
            }
            Some((_, id, offset)) => {
                match self.kernel.wide_parameter(id).filter(|_| ty.width() == 64 && count == 1) {
                    Some(whole) => return self.write(whole, ty),
                    None => from_words(offset, bytes, |word| self.kernel.parameter_word(id, word)),
                }
            }
            None => {
                let pointer = self.pointer(1, space)?;
                if ordering.must_not_tear() && ty.width() == 64 {
                    return self.wide_atomic_load(pointer, count, ty, ordering);
                }
                self.load_words(pointer, bytes, ordering.is_atomic)
            }
        };
        self.fence_if(ordering.acquires);
        let elements = (0..count as u32).map(|at| element(&words, ty.width(), at));
        self.write_vector(&elements.collect::<Vals<'a>>(), ty)
    }

    pub(super) fn load_words(&self, pointer: Pointer<'a>, bytes: u32, atomic: bool) -> Vals<'a> {
        let load = |start: u32| {
            let pointer = Pointer { address: pointer.address + start, ..pointer };
            self.kernel.memory.access(
                Access::Load { bytes: bytes.min(WIDEST), atomic },
                pointer,
                &[],
            )
        };
        (0..bytes).step_by(WIDEST as usize).filter_map(load).flat_map(Val::parts).collect()
    }

    pub(super) fn store(&mut self) -> Result<()> {
        if self.modifiers.take_one_of(&["async", "bulk"]).is_some() {
            return Err(self.refuse_bulk_copy());
        }
        let (space, ordering) = (self.space(), self.ordering());
        let (count, ty) = self.data_ty(ordering)?;
        let (bytes, values) = (count as u32 * ty.width() / 8, self.read_vector(1, count, ty)?);
        let words = to_words(&values, ty.width());
        match self.parameter_operand(0, space, bytes)? {
            Some((Symbol::Words(registers, _), _, offset)) => {
                let mask = (u32::MAX >> (32 - 8 * bytes.min(4))) << (8 * (offset % 4));
                for (word, value) in (offset as usize / 4..).zip(words) {
                    let kept = if bytes < 4 {
                        self.get(registers.at(word)) & !mask
                    } else {
                        self.b.u32(0)
                    };
                    self.set(registers.at(word), kept | value << (8 * (offset % 4)));
                }
            }
            Some(_) => return Err(self.malformed("a kernel's parameters are read-only")),
            None => {
                let pointer = self.pointer(0, space)?;
                self.fence_if(ordering.releases);
                if ordering.must_not_tear() && ty.width() == 64 {
                    return self.wide_atomic_store(pointer, &values);
                }
                self.store_words(pointer, bytes, ordering.is_atomic, &words);
            }
        }
        Ok(())
    }

    pub(super) fn store_words(
        &self,
        pointer: Pointer<'a>,
        bytes: u32,
        atomic: bool,
        words: &[Val<'a>],
    ) {
        let access = Access::Store { bytes: bytes.min(WIDEST), atomic };
        for (at, chunk) in (0u32..).zip(words.chunks(WIDEST as usize / 4)) {
            let pointer = Pointer { address: pointer.address + at * WIDEST, ..pointer };
            self.kernel.memory.access(access, pointer, &[self.b.bundle(chunk)]);
        }
    }

    /// The parameter that operand `at` names and the offset in it, unless it has been copied to local memory.
    fn parameter_operand(
        &self,
        at: usize,
        space: Option<StateSpace>,
        bytes: u32,
    ) -> Result<Option<(Symbol, VariableId, u32)>> {
        let Ok(term) = self.program.term(self.address_operand(at)?) else { return Ok(None) };
        let (Symbol::Memory(id) | Symbol::Words(_, id)) = term.base else { return Ok(None) };
        let is_parameter = self.program.ast.variables[id].space == StateSpace::Param
            && space.is_none_or(|space| space == StateSpace::Param);
        if !is_parameter
            || (matches!(term.base, Symbol::Words(..)) && self.kernel.addresses.contains_key(&id))
        {
            return Ok(None);
        }
        let offset = term.offset();
        if offset % u64::from(bytes.min(4)) != 0
            || offset.saturating_add(bytes.into())
                > self.program.sizes[id].next_multiple_of(4).into()
        {
            return Err(self.malformed("this access is misaligned, or lies outside its parameter"));
        }
        Ok(Some((term.base, id, offset as u32)))
    }
}

/// The words that hold `bytes` bytes from `offset`, with a narrower value in the low end.
fn from_words<'a>(offset: u32, bytes: u32, mut word: impl FnMut(u32) -> Val<'a>) -> Vals<'a> {
    (0..bytes.div_ceil(4)).map(|at| word(offset / 4 + at) >> (8 * (offset % 4))).collect()
}

/// Element `at` of those of `bits` bits that `words` hold. A narrow one has the next ones above it.
pub(super) fn element<'a>(words: &[Val<'a>], bits: u32, at: u32) -> Val<'a> {
    let first = (at * bits / 32) as usize;
    if bits == 64 { words[first].join(words[first + 1]) } else { words[first] >> (at * bits % 32) }
}

/// Elements of `bits` bits each, packed into words.
pub(super) fn to_words<'a>(values: &[Val<'a>], bits: u32) -> Vals<'a> {
    if values[0].ty == U64 {
        return values.iter().flat_map(|value| value.words()).collect();
    }
    let pack = |chunk: &[Val<'a>]| {
        (0..).zip(chunk).fold(chunk[0].like(0), |word, (at, each): (u32, _)| {
            word | each.extend(bits, false) << (at * bits)
        })
    };
    values.chunks((32 / bits) as usize).map(pack).collect()
}
