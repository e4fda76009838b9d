//! The printer's state, and the layout of its text.

use xlate_ir::{
    Arena, ConstId, Diagnostic, FunctionId, InstId, MemberId, Module, Run, Scratch, ScratchArena,
    ScratchVec, Span, TypeId, ValueMap,
};

use super::constant::Hoisted;
use super::namer::Namer;
use super::schedule::Schedule;
use super::spelling::Helper;
use super::statement::Frame;
use super::words::{HEAD, put_prefix};
use super::{Dialect, Ident};
use crate::Lowered;

const INDENT: usize = 4;
/// A list goes on to the next line once its line is this long.
const LINE_WIDTH: usize = 96;
/// How deep Clang and DXC let braces nest, less room for a structure's initialiser.
const DEEPEST_BRACES: u32 = 250;

/// Writes a lowered program in the language `D`.
///
/// Structures, constants and helper functions are declared when something first mentions them, so the text
/// holds no unused ones.
pub struct Printer<'a, D> {
    /// The program.
    pub lowered: &'a Lowered,
    /// Its module.
    pub module: &'a Module,
    /// The language's own state.
    pub dialect: D,
    /// The source of what is being written, for errors.
    pub place: Span,

    /// The declarations, which precede the functions.
    prelude: Vec<u8>,
    /// UTF-8.
    pub(super) out: Vec<u8>,
    line_start: usize,
    /// Where the latest `#line` is in `out`.
    pub(super) directive: std::ops::Range<usize>,
    depth: u32,
    error: Option<Diagnostic>,

    pub(super) schedule: Schedule<'a>,
    pub(super) frames: ScratchVec<'a, Frame>,
    pub(super) helpers: ScratchVec<'a, Helper>,
    /// Empty until the first constant that could be declared.
    pub(super) constants: Arena<ConstId, Hoisted>,
    /// Whether a constant is being declared. Its initialiser cannot name another.
    pub(super) in_constant: bool,
    /// The nodes of the constants that have been declared.
    pub(super) constant_nodes: u32,

    pub(super) namer: Namer<'a>,
    pub(super) temporaries: u32,
    /// The name of each value that has one, and the text of each simple literal that has been written.
    pub(super) spellings: ValueMap<'a, Option<Ident>>,
    pub(super) functions: ScratchArena<'a, FunctionId, Option<Ident>>,
    /// By its bits, the name of each numeric type that has been written.
    pub(super) numeric_types: [Option<Ident>; TypeId::VOID.bits() as usize],
    /// The name of each of the other types that has been declared.
    pub(super) types: ScratchVec<'a, Option<Ident>>,
    pub(super) members: ScratchArena<'a, MemberId, Option<Ident>>,
}

impl<'a, D: Dialect> Printer<'a, D> {
    /// A printer whose text starts with `header`. [`name_declarations`](Self::name_declarations) comes next.
    #[inline]
    pub fn new(lowered: &'a Lowered, dialect: D, header: &str, scratch: &'a Scratch) -> Self {
        let module = &lowered.module;
        let (size, names) = (module.code.table_len(), module.names.count());
        let declarations = 256 + 32 * (module.types.member_count() + 2 * lowered.globals().len());
        let mut prelude = Vec::with_capacity(declarations);
        prelude.extend_from_slice(header.as_bytes());
        Self {
            lowered,
            module,
            dialect,
            place: Span::NONE,
            prelude,
            out: Vec::with_capacity(declarations + 16 * size + 3 * module.names.total_len()),
            line_start: 0,
            directive: 0..0,
            depth: 0,
            error: None,
            schedule: Schedule::new(lowered, scratch),
            frames: scratch.vec(8),
            helpers: scratch.vec(0),
            constants: Arena::default(),
            in_constant: false,
            constant_nodes: 0,
            namer: Namer::new(D::RESERVED, names + 2, 8 + size / 8, scratch),
            temporaries: 0,
            spellings: ValueMap::filled(module, None, scratch),
            functions: scratch.table(module.functions.len(), None),
            numeric_types: [None; _],
            types: scratch.filled(module.types.interned().len(), None),
            members: scratch.table(module.types.member_count(), None),
        }
    }

    /// Writes every function, and gives the text and the names of the entry points.
    pub fn finish(&mut self) -> Result<(Vec<u8>, Vec<String>), Diagnostic> {
        let entries = &self.module.entry_points;
        for &function in &self.lowered.order {
            self.function(function);
        }
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let mut names = Vec::with_capacity(entries.len());
        for entry in entries {
            let mut name = Vec::with_capacity(HEAD);
            self.namer.write(self.function_name(entry.function), &mut name);
            names.push(String::from_utf8(name).expect("names are ASCII"));
        }
        let (mut out, prelude) = (std::mem::take(&mut self.out), &self.prelude[..]);
        let functions = ..out.len();
        out.extend_from_slice(prelude);
        out.copy_within(functions, prelude.len());
        out[..prelude.len()].copy_from_slice(prelude);
        // Every declaration ends in a blank line, and the last needs none.
        out.pop();
        Ok((out, names))
    }

    /// Those of `insts` that are written where they stand, among which is all control flow but `&&` and `||`.
    pub fn statements(&self, insts: Run<InstId>) -> impl Iterator<Item = InstId> {
        let mut rest = insts.range();
        std::iter::from_fn(move || {
            self.schedule.first_statement(rest.clone()).inspect(|id| rest.start = id.index() + 1)
        })
    }

    /// Records that the language cannot express what is being written. The first such error is reported.
    #[cold]
    pub fn refuse(&mut self, message: String) {
        self.error.get_or_insert_with(|| D::unsupported(message).at(self.place));
    }

    /// Notes that what follows is written at `span`, unless that is generated code.
    #[inline]
    pub fn at(&mut self, span: Span) -> &mut Self {
        if span != Span::NONE {
            self.place = span;
        }
        self
    }

    /// Declares whatever `write` would need, and writes nothing else.
    pub fn mention(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        write(self);
        self.out.truncate(start);
    }

    /// Writes a declaration at module scope, ahead of whatever is being written now.
    pub fn declare(&mut self, write: impl FnOnce(&mut Self)) {
        let (start, resume) = (self.out.len(), (self.line_start, self.depth, self.place));
        (self.line_start, self.depth) = (start, 0);
        write(self);
        self.prelude.extend_from_slice(&self.out[start..]);
        self.out.truncate(start);
        (self.line_start, self.depth, self.place) = resume;
    }
}

/// Text and layout.
impl<D: Dialect> Printer<'_, D> {
    /// Appends `text`.
    #[inline(always)]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    /// Appends `text` if it is `wanted`.
    #[inline(always)]
    pub fn put_if(&mut self, wanted: bool, text: &str) -> &mut Self {
        if wanted { self.put(text) } else { self }
    }

    /// Appends `number` in decimal.
    #[inline(never)]
    pub fn number(&mut self, number: u32) -> &mut Self {
        if number >= 100 {
            return self.long_number(number.into());
        }
        let (tens, units) = (b'0' + (number / 10) as u8, b'0' + (number % 10) as u8);
        let (first, len) = if number < 10 { (units, 1) } else { (tens, 2) };
        put_prefix(&mut self.out, &[first, units], len);
        self
    }

    #[inline(never)]
    pub(super) fn long_number(&mut self, number: u64) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    /// Appends a name.
    #[inline(always)]
    pub fn ident(&mut self, ident: Ident) -> &mut Self {
        self.write_word(ident);
        self
    }

    #[inline(never)]
    fn write_word(&mut self, ident: Ident) {
        self.namer.write(ident, &mut self.out);
    }

    /// Indents a new line. Whoever ends a line writes its line feed.
    #[inline(never)]
    pub fn line(&mut self) -> &mut Self {
        const USUAL: &[u8; 32] = &[b' '; _];
        let width = INDENT * self.depth as usize;
        self.line_start = self.out.len();
        // With both tests here, the usual way makes no call and so saves no register.
        if width > USUAL.len() || self.out.capacity() - self.out.len() < USUAL.len() {
            return self.indent(width);
        }
        put_prefix(&mut self.out, USUAL, width);
        self
    }

    #[inline(never)]
    fn indent(&mut self, width: usize) -> &mut Self {
        // Deeper text has been refused, and its indentation would take quadratic room.
        if self.depth < DEEPEST_BRACES {
            self.out.resize(self.line_start + width, b' ');
        }
        self
    }

    /// Writes what precedes the item at `index` of a list.
    #[inline]
    pub fn comma(&mut self, index: usize) -> &mut Self {
        put_prefix(&mut self.out, b", ", if index == 0 { 0 } else { 2 });
        self
    }

    /// Like [`comma`](Self::comma), for a list that may be long: it breaks the line if that is full.
    #[inline]
    pub fn separator(&mut self, index: usize) -> &mut Self {
        if self.out.len() - self.line_start < LINE_WIDTH || index == 0 {
            return self.comma(index);
        }
        self.put(",\n").line().put("    ")
    }

    /// Ends the line with an opening brace, and opens a scope.
    #[inline(never)]
    pub fn open_block(&mut self) {
        self.put(" {\n").depth += 1;
        self.namer.open_scope();
        if self.depth == DEEPEST_BRACES {
            self.refuse(format!("the output would nest more than {DEEPEST_BRACES} blocks deep"));
        }
    }

    /// Closes a scope, and starts a line with the closing brace.
    #[inline(never)]
    pub fn close_block(&mut self) -> &mut Self {
        self.namer.close_scope();
        self.depth -= 1;
        self.line().put("}")
    }
}
