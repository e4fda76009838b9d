//! Matrices between memory and the lanes of a warp.

use super::Shape;
use crate::Result;
use crate::build::{Val, Vals};
use crate::translate::function::Body;
use crate::translate::instructions::movement::{element, to_words};
use crate::translate::memory::Pointer;
use crate::translate::threads::Threads;
use crate::translate::types::{Kind, Ty};

/// The type of the registers that hold elements of `ty`.
fn register_of(ty: Ty) -> Ty {
    Ty::new(Kind::Unsigned, ty.bits.max(32))
}

impl<'a> Body<'a, '_> {
    /// The `count` words of operand `at`, whose elements are of `ty`.
    pub(super) fn read_fragment(&mut self, at: usize, count: usize, ty: Ty) -> Result<Vals<'a>> {
        let register = register_of(ty);
        let values = self.read_vector(at, count * 32 / register.bits as usize, register)?;
        Ok(to_words(&values, register.bits))
    }

    pub(super) fn write_fragment(&mut self, words: &[Val<'a>], ty: Ty) -> Result<()> {
        let register = register_of(ty);
        let values = (0..words.len() as u32 * 32 / register.bits)
            .map(|at| element(words, register.bits, at));
        self.write_vector(&values.collect::<Vals<'a>>(), register)
    }

    /// `wmma.load`, or with `stores` `wmma.store`.
    pub(super) fn copy_fragment(&mut self, shape: Shape, stores: bool) -> Result<()> {
        let matrix = self.modifiers.take_one_of(&["a", "b", "c", "d"]);
        let by_row = self.modifiers.take_one_of(&["row", "col"]) == Some("row");
        let (space, ty) = (self.space(), self.element_ty()?);
        // The lines that lanes hold runs of, their length, and whether memory holds a line together.
        let (lines, length, is_together) = match matrix {
            Some("a") => (shape.m, shape.k, by_row),
            Some("b") => (shape.n, shape.k, !by_row),
            _ => (shape.m, shape.n, by_row),
        };
        let (run, suits) = match matrix {
            Some("a" | "b") => (shape.run_length(lines, ty), shape.suits_fragments_of(ty)),
            _ => (lines * length / 32, ty.bits >= 16),
        };
        if !suits || (ty.bits < 8 && !is_together) {
            return Err(self.refuse_matrices());
        }
        let pointer = self.pointer(usize::from(!stores), space)?;
        let stride = self.read_or(2, if is_together { length } else { lines })?;
        let first = self.kernel.threads.lane(self.b) * run % (lines * length);
        let (line, start) = (first / length, first % length);
        // A run of elements that are smaller than a byte is one word.
        let (pieces, bytes) = if ty.bits < 8 { (1, 4) } else { (run, ty.bits / 8) };
        let place = |at: u32| {
            let index =
                if is_together { line * stride + start + at } else { (start + at) * stride + line };
            Pointer {
                address: pointer.address + ((index.convert(pointer.address.ty) * ty.bits) >> 3),
                ..pointer
            }
        };
        let (places, count): (Vec<_>, _) =
            ((0..pieces).map(place).collect(), (pieces * bytes).div_ceil(4) as usize);
        if stores {
            let words = self.read_fragment(1, count, ty)?;
            self.store_as_warp(&places, bytes, &words);
            return Ok(());
        }
        let words = self.load_as_warp(&places, bytes);
        self.write_fragment(&words, ty)
    }

    /// `ldmatrix`, or with `stores` `stmatrix`: 8 by 8 halves, of which lanes `8i` to `8i + 7` name the rows.
    pub(in crate::translate) fn copy_matrices(&mut self, stores: bool) -> Result<()> {
        self.modifiers.ignore(&["sync", "aligned"]);
        if !(self.modifiers.take("m8n8") && self.modifiers.take("b16")) {
            return Err(self.refuse_matrices());
        }
        let count = self.modifiers.look_up(&[("x1", 1), ("x2", 2), ("x4", 4)]).unwrap_or(1);
        let (threads, transposes) = (self.kernel.threads, self.modifiers.take("trans"));
        let pointer = self.shared_pointer(usize::from(!stores))?;
        let (lane, read) = (threads.lane(self.b), threads.offer(pointer.address));
        let place = |matrix: u32| Pointer {
            address: read((lane >> 2) + 8 * matrix) + ((lane & 3) << 2),
            ..pointer
        };
        let places: Vec<_> = (0..count).map(place).collect();
        let turn = |words: Vals<'a>| -> Vals<'a> {
            words
                .into_iter()
                .map(|it| if transposes { transpose(threads, it) } else { it })
                .collect()
        };
        if stores {
            let words = turn(self.read_vector(1, places.len(), Ty::B32)?);
            self.store_as_warp(&places, 4, &words);
            return Ok(());
        }
        self.write_vector(&turn(self.load_as_warp(&places, 4)), Ty::B32)
    }

    /// The `bytes` at each of `places`, packed into words, after all that the warp has written.
    fn load_as_warp(&self, places: &[Pointer<'a>], bytes: u32) -> Vals<'a> {
        self.kernel.threads.sync_warp(self.b);
        let load = || {
            let pieces = places.iter().flat_map(|&place| self.load_words(place, bytes, false));
            to_words(&pieces.collect::<Vals<'a>>(), 8 * bytes.min(4))
        };
        if self.active.known().is_some() {
            return load();
        }
        let count = (places.len() * bytes as usize).div_ceil(4);
        let words = self.b.variable("fragment", self.b.bundle_type(count));
        self.b.when(self.active, || words.store(self.b.bundle(&load())));
        words.load().parts()
    }

    /// The reverse, which every lane of the warp sees afterwards.
    fn store_as_warp(&self, places: &[Pointer<'a>], bytes: u32, words: &[Val<'a>]) {
        self.kernel.threads.sync_warp(self.b);
        self.b.when(self.active, || {
            for (at, &place) in (0..).zip(places) {
                self.store_words(place, bytes, false, &element(words, 8 * bytes, at).words());
            }
        });
        self.kernel.threads.sync_warp(self.b);
    }

    pub(in crate::translate) fn transpose_matrix(&mut self) -> Result<()> {
        self.modifiers.ignore(&["sync", "aligned", "m8n8", "trans", "b16"]);
        let threads = self.kernel.threads;
        self.map_lanes(Ty::B32, |[word]| transpose(threads, word))
    }
}

/// This lane's pair of the transpose of an 8 by 8 matrix of halves.
fn transpose(threads: Threads, word: Val<'_>) -> Val<'_> {
    let (read, lane) = (threads.offer(word), threads.lane(word.b));
    let [low, high] = [0, 4]
        .map(|next_row| read(((lane & 3) << 3) + next_row + (lane >> 3)) >> ((lane & 4) << 2));
    low & 0xffff | high << 16
}
