//! Reads functions and their instructions.

use super::tokens::{LINE_END, Token};
use super::{Parsed, Parser, Scope, invalid};
use crate::text::words;
use crate::{
    BinaryFlags, BinaryOp, Function, Intrinsic, Op, Operands, Severity, TypeId, UnaryOp, Value,
};

/// No front end nests loops so deep, and lowering scans a loop's body once for each loop around it.
const LOOP_DEPTH: usize = 1023;

impl<'a> Parser<'a> {
    pub(super) fn function(&mut self) -> Parsed<()> {
        let (label, first) = (self.tokens.label("")?, self.module.code.next_id());
        let param_count = self.parenthesized(Self::param)?.len() as u32;
        let result = if self.tokens.eat("->") { self.ty()? } else { TypeId::VOID };
        self.tokens.expect("{")?;
        // The loops around the inside of each open construct.
        let mut open = Vec::new();
        loop {
            self.tokens.expect(LINE_END)?;
            if open.is_empty() && self.tokens.eat("}") {
                break;
            }
            self.instruction(&mut open)?;
        }
        self.locals = Scope::default();
        let (name, insts) = (self.name(label), self.module.code.run_from(first));
        self.module.functions.push(Function { name, insts, param_count, result, span: label.span });
        Ok(())
    }

    fn param(&mut self) -> Parsed<()> {
        let (label, ty) = self.typed_label("%")?;
        let name = self.name(label);
        let id = self.module.code.push(Op::Param { name }, ty, label.span);
        self.locals.define(label, id.into())
    }

    /// Takes an instruction, which may add to the `open` constructs or close one.
    fn instruction(&mut self, open: &mut Vec<usize>) -> Parsed<()> {
        let (start, closes) = (self.tokens.here(), self.tokens.eat("}"));
        let mut result = None;
        if self.tokens.peek().starts_with('%') {
            result = Some(self.typed_label("%")?);
            self.tokens.expect("=")?;
        }
        let ty = result.map_or(TypeId::VOID, |(_, ty)| ty);
        let op = match (closes, result) {
            (true, None) => self.next_clause()?,
            (true, Some(_)) => self.merge(ty)?,
            (false, None) => self.statement()?,
            (false, Some((label, _))) => self.definition(label, ty)?,
        };
        let span = self.tokens.since(start);
        let loops = open.last().unwrap_or(&0) + usize::from(matches!(op, Op::Loop { .. }));
        match op {
            Op::Case { .. } if open.is_empty() => {
                return Err(invalid("this is outside a `switch`", span));
            }
            _ if loops > LOOP_DEPTH => {
                return Err(invalid(format!("loops nest more than {LOOP_DEPTH} deep"), span));
            }
            Op::End | Op::Merge { .. } => drop(open.pop()),
            _ => open.extend(op.opens_construct().then_some(loops)),
        }
        let code = &mut self.module.code;
        let id = if op.is_marker() { code.push_marker(op, span) } else { code.push(op, ty, span) };
        if let Some((label, _)) = result {
            self.locals.define(label, id.into())?;
        }
        Ok(())
    }

    /// Takes what follows a `}`.
    fn next_clause(&mut self) -> Parsed<Op> {
        if self.tokens.peek() == LINE_END {
            return Ok(Op::End);
        }
        let op =
            self.tokens.read("`else`, `continuing` or the end of the line", |word| match word {
                "else" => Some(Op::Else { next: None }),
                "continuing" => Some(Op::Continuing { next: None }),
                _ => None,
            })?;
        self.opening(op)
    }

    fn merge(&mut self, ty: TypeId) -> Parsed<Op> {
        let span = self.tokens.here();
        self.tokens.expect("merge")?;
        if ty != TypeId::BOOL {
            return Err(invalid("`merge` gives a `bool`", span));
        }
        Ok(Op::Merge { right: self.value()?, start: None })
    }

    fn opening(&mut self, op: Op) -> Parsed<Op> {
        self.tokens.expect("{").map(|()| op)
    }

    /// Takes an instruction without a result.
    fn statement(&mut self) -> Parsed<Op> {
        let (word, next) = (self.tokens.advance(), None);
        let op = match word.text {
            "mention" => Op::Mention { value: self.value()? },
            "store" => Op::Store { pointer: self.value()?, value: self.next_value()? },
            "if" => Op::If { condition: self.value()?, next },
            "loop" => Op::Loop { next },
            "switch" => Op::Switch { selector: self.value()?, next },
            "case" => self.case()?,
            "short_circuit" => {
                let op = self.tokens.read("an operator", binary_operator)?;
                Op::ShortCircuit { op, left: self.value()?, next }
            }
            "break" => Op::Break,
            "break_unless" => Op::BreakUnless { condition: self.value()? },
            "break_if" => Op::BreakIf { condition: self.value()? },
            "continue" => Op::Continue,
            "return" => Op::Return { value: self.optional_value()? },
            "discard" => Op::Discard,
            _ => self.operation(word, TypeId::VOID)?,
        };
        if op.opens_construct() { self.opening(op) } else { Ok(op) }
    }

    fn case(&mut self) -> Parsed<Op> {
        let mut selectors = Vec::new();
        let default = loop {
            if self.tokens.eat("default") {
                break true;
            }
            selectors.push(self.value()?);
            if !self.tokens.eat(",") {
                break false;
            }
        };
        self.tokens.expect(":")?;
        Ok(Op::Case { selectors: self.module.code.pool(selectors), default, next: None })
    }

    /// Takes an instruction whose result is `label`.
    fn definition(&mut self, label: Token<'_>, ty: TypeId) -> Parsed<Op> {
        if self.tokens.eat("var") {
            Ok(Op::Var { name: self.name(label), init: self.optional_value()? })
        } else if self.tokens.eat("let") {
            Ok(Op::Let { name: self.name(label), value: self.value()? })
        } else {
            self.computation(ty)
        }
    }

    /// Takes an operation that needs no name, and whose result is a `ty`.
    pub(super) fn computation(&mut self, ty: TypeId) -> Parsed<Op> {
        let word = self.tokens.advance();
        self.operation(word, ty)
    }

    fn operation(&mut self, word: Token<'a>, ty: TypeId) -> Parsed<Op> {
        Ok(match word.text {
            "load" => Op::Load { pointer: self.value()? },
            "index" => Op::Index { base: self.value()?, index: self.next_value()? },
            "member" => Op::Member { base: self.value_and_comma()?, index: self.tokens.number()? },
            "view" => Op::View { buffer: self.value()?, offset: self.next_value()? },
            "swizzle" => {
                Op::Swizzle { vector: self.value_and_comma()?, pattern: self.pattern(ty)? }
            }
            "construct" => Op::Construct { parts: self.operands()? },
            "splat" => Op::Splat { value: self.value()? },
            "convert" => Op::Convert { value: self.value()? },
            "bitcast" => Op::Bitcast { value: self.value()? },
            "call" => {
                let function = self.functions.get(self.tokens.label("")?)?;
                let args = self.parenthesized(Self::value)?;
                Op::Call { function, args: self.module.code.pool(args) }
            }
            text => {
                if let Some(op) = binary_operator(text) {
                    self.binary(op)?
                } else if let Some(&op) = UnaryOp::ALL.iter().find(|&&op| words::unary(op) == text)
                {
                    Op::Unary { op, value: self.value()? }
                } else {
                    self.intrinsic(word)?
                }
            }
        })
    }

    fn pattern(&mut self, ty: TypeId) -> Parsed<[u8; 4]> {
        self.tokens.read("one of `xyzw` for each component of the result", |letters| {
            let mut pattern = [0; 4];
            for (place, letter) in pattern.iter_mut().zip(letters.chars()) {
                *place = "xyzw".find(letter)? as u8;
            }
            (letters.len() == ty.rows() as usize).then_some(pattern)
        })
    }

    fn binary(&mut self, op: BinaryOp) -> Parsed<Op> {
        let (left, right) = (self.value()?, self.next_value()?);
        let mut flags = BinaryFlags::empty();
        self.tokens.attributes(|_, name| {
            flags |= BinaryFlags::NO_OVERFLOW;
            Ok(name == "no_overflow")
        })?;
        Ok(Op::Binary { op, flags, left, right })
    }

    fn intrinsic(&mut self, word: Token<'_>) -> Parsed<Op> {
        let intrinsic = Intrinsic::ALL.iter().find(|intrinsic| intrinsic.name() == word.text);
        let intrinsic = intrinsic.ok_or_else(|| word.unexpected("an operation"))?;
        let (args, module) = (self.operands()?, &self.module);
        let types: Vec<_> = module.code[args].iter().map(|&arg| module.type_of(arg)).collect();
        let overload = intrinsic.overload_for(&module.types, &types).ok_or_else(|| {
            let message = format!("no overload of `{}` takes these operands", word.text);
            invalid(message, self.tokens.since(word.span))
        })?;
        let mut severity = None;
        self.tokens.attributes(|tokens, name| {
            if name == "uniformity" {
                severity =
                    Some(tokens.argument(|tokens| tokens.read("a severity", find_severity))?);
            }
            Ok(name == "uniformity")
        })?;
        Ok(Op::Intrinsic { overload, severity, args })
    }

    /// Takes the values up to the attributes or the end of the line.
    fn operands(&mut self) -> Parsed<Operands> {
        let mut values = Vec::new();
        while !matches!(self.tokens.peek(), LINE_END | "[") {
            values.push(if values.is_empty() { self.value()? } else { self.next_value()? });
        }
        Ok(self.module.code.pool(values))
    }

    fn optional_value(&mut self) -> Parsed<Option<Value>> {
        (self.tokens.peek() != LINE_END).then(|| self.value()).transpose()
    }

    fn next_value(&mut self) -> Parsed<Value> {
        self.tokens.expect(",")?;
        self.value()
    }

    fn value_and_comma(&mut self) -> Parsed<Value> {
        let value = self.value()?;
        self.tokens.expect(",").map(|()| value)
    }
}

fn binary_operator(word: &str) -> Option<BinaryOp> {
    BinaryOp::ALL.iter().copied().find(|&op| words::binary(op) == word)
}

fn find_severity(word: &str) -> Option<Severity> {
    let all = [Severity::Info, Severity::Warning, Severity::Error];
    all.into_iter().find(|&severity| words::severity(severity) == word)
}
