//! From a [`Span`] to a place in a file.
//!
//! A span counts bytes in the text that a front end read. That is one file, or else pieces of
//! several which a linker has joined.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Span;

/// A source text and the name that messages give it.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path, as it was given.
    pub name: String,
    /// All of it.
    pub text: Arc<str>,
}

/// The files that a module came from, and which of their bytes each offset stands for.
#[derive(Clone, Debug)]
pub struct SourceMap {
    files: SmallVec<[SourceFile; 1]>,
    /// In order. Without any, offsets are those of the first file.
    pieces: Vec<Piece>,
}

/// The offsets from `start` up to the next piece stand for `origin`, which may differ in length.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: u32,
    file: u32,
    origin: Span,
}

impl SourceMap {
    /// The map of one file, which is the root if others are added.
    pub fn new(root: SourceFile) -> Self {
        Self { files: [root].into(), pieces: Vec::new() }
    }

    /// Adds a file after the others.
    pub fn add_file(&mut self, file: SourceFile) {
        self.files.push(file);
    }

    /// Says that the offsets from `start` on, past those of earlier pieces, stand for `origin` in a file.
    #[inline]
    pub fn add_piece(&mut self, start: u32, file: usize, origin: Span) {
        self.pieces.push(Piece { start, file: file as u32, origin });
    }

    /// Every file, the root first.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Every file, to rename.
    pub fn files_mut(&mut self) -> &mut [SourceFile] {
        &mut self.files
    }

    /// The index of the file in which `span` starts, and the bytes of that file which it stands for.
    pub fn locate(&self, span: Span) -> (usize, Span) {
        let piece_at = |offset| self.pieces.partition_point(|it| it.start <= offset).checked_sub(1);
        let Some(first) = piece_at(span.start) else { return (0, span) };
        let (file, start) = (self.pieces[first].file, self.origin(first, span.start));
        let last = piece_at(span.end.saturating_sub(1));
        let last = last.filter(|&last| last >= first && self.pieces[last].file == file);
        (file as usize, Span::new(start, self.origin(last.unwrap_or(first), span.end).max(start)))
    }

    fn origin(&self, piece: usize, offset: u32) -> u32 {
        let Piece { start, origin, .. } = self.pieces[piece];
        match self.pieces.get(piece + 1) {
            Some(next) if offset >= next.start => origin.end,
            _ => (origin.start + offset.saturating_sub(start)).min(origin.end),
        }
    }
}
