//! Reads types, constants and operands.

use super::tokens::Token;
use super::{Parsed, Parser, invalid};
use crate::eval::round_to_f16;
use crate::text::words;
use crate::{
    Access, AddressSpace, ConstId, Count, Dimension, Literal, Scalar, Span, TexelFormat, Texture,
    TextureKind, Type, TypeId, Value, limits,
};

impl Parser<'_> {
    pub(super) fn value(&mut self) -> Parsed<Value> {
        match self.tokens.peek().chars().next() {
            Some('%') => self.locals.get(self.tokens.advance()),
            Some('@' | '$' | '#') => self.values.get(self.tokens.advance()),
            _ => self.nested(Self::spelt_out).map(Value::from),
        }
    }

    pub(super) fn constant(&mut self) -> Parsed<ConstId> {
        let start = self.tokens.here();
        self.value()?.as_constant().ok_or_else(|| invalid("expected a constant", start))
    }

    fn spelt_out(&mut self) -> Parsed<ConstId> {
        let (start, text) = (self.tokens.here(), self.tokens.peek());
        if !text.starts_with(words::is_name_char)
            || text.starts_with(|c: char| c.is_ascii_digit())
            || matches!(text, "true" | "false")
        {
            let literal = self.tokens.read("an operand", suffixed_literal)?;
            return Ok(self.module.constants.scalar(literal));
        }
        let ty = self.ty()?;
        if let Type::Scalar(scalar) = self.module.types.get(ty) {
            let read = |text| literal(scalar, text);
            let literal = self.tokens.argument(|tokens| tokens.read("a number in range", read))?;
            return Ok(self.module.constants.scalar(literal));
        }
        let parts = self.parenthesized(Self::constant)?;
        self.composite(ty, &parts, self.tokens.since(start))
    }

    fn composite(&mut self, ty: TypeId, parts: &[ConstId], span: Span) -> Parsed<ConstId> {
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        if parts.is_empty() && types.is_constructible(ty) {
            return Ok(constants.zero(ty));
        }
        let fits = |(&part, index)| types.part(ty, index) == Some(constants.type_of(part));
        if types.part_count(ty) != Some(parts.len() as u32) || !parts.iter().zip(0..).all(fits) {
            return Err(invalid(
                format!("these are not the parts of `{}`", self.module.spell(ty)),
                span,
            ));
        }
        let id = constants.composite(ty, parts);
        if constants.nodes(id) > limits::CONSTANT_NODES {
            let limit = limits::CONSTANT_NODES;
            return Err(invalid(format!("this constant has more than {limit} parts"), span));
        }
        Ok(id)
    }

    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        let word = self.tokens.advance();
        if !word.text.starts_with(words::is_name_char) {
            return Err(word.unexpected("a type"));
        }
        if word.text.contains('.') || !words::is_reserved(word.text) {
            return self.structs.get(word);
        }
        let ty = if self.tokens.eat("<") {
            let ty = self.nested(|parser| parser.generic(word))?;
            self.tokens.expect(">")?;
            ty
        } else {
            plain_type(word.text).ok_or_else(|| word.unexpected("a type"))?
        };
        let ty = self.module.types.intern(ty);
        self.check_depth(ty, self.tokens.since(word.span))?;
        Ok(ty)
    }

    /// Takes what stands between the angle brackets after `word`.
    fn generic(&mut self, word: Token<'_>) -> Parsed<Type> {
        let size = |digit: u8| u32::from(digit - b'0');
        Ok(match *word.text.as_bytes() {
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => Type::Vector(self.scalar()?, size(rows)),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
                Type::Matrix(self.scalar()?, size(columns), size(rows))
            }
            _ => match word.text {
                "atomic" => Type::Atomic(self.inner_type()?),
                "buffer" => Type::Buffer(self.count()?),
                "array" | "binding_array" => {
                    let element = self.inner_type()?;
                    let count = if self.tokens.eat(",") { self.count()? } else { Count::Runtime };
                    if word.text == "array" {
                        Type::Array(element, count)
                    } else {
                        Type::BindingArray(element, count)
                    }
                }
                "ptr" => {
                    let space = self.tokens.read("an address space", AddressSpace::from_name)?;
                    self.tokens.expect(",")?;
                    Type::Pointer(self.inner_type()?, space, self.access(space)?)
                }
                _ => Type::Texture(self.generic_texture(word)?),
            },
        })
    }

    fn generic_texture(&mut self, word: Token<'_>) -> Parsed<Texture> {
        let (family, dimension) =
            texture_shape(word.text).ok_or_else(|| word.unexpected("a type"))?;
        let kind = match family {
            "texture_" => TextureKind::Sampled(self.scalar()?),
            "texture_multisampled_" => TextureKind::Multisampled(self.scalar()?),
            "texture_storage_" => {
                let format = self.tokens.read("a texel format", TexelFormat::from_name)?;
                self.tokens.expect(",")?;
                TextureKind::Storage(format, self.tokens.read("an access mode", Access::from_name)?)
            }
            _ => return Err(word.unexpected("a type")),
        };
        Ok(Texture { dimension, kind })
    }

    fn inner_type(&mut self) -> Parsed<TypeId> {
        let start = self.tokens.here();
        let ty = self.ty()?;
        self.check_not_pointer(ty, self.tokens.since(start))?;
        Ok(ty)
    }

    fn scalar(&mut self) -> Parsed<Scalar> {
        self.tokens.read("a scalar type", Scalar::from_name)
    }

    fn count(&mut self) -> Parsed<Count> {
        if self.tokens.peek().starts_with('$') {
            let label = self.tokens.advance();
            let expr = self.values.get(label)?.as_override();
            return expr.map(Count::Override).ok_or_else(|| label.unexpected("a count"));
        }
        let positive = |text: &str| text.parse().ok().filter(|&count| count > 0);
        self.tokens.read("a count of at least 1", positive).map(Count::Fixed)
    }

    /// Runs `read` one level deeper, which bounds the recursion.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // A pointer, an atomic and a constant's own scalar each open a level that a type's depth omits.
        if self.depth > limits::TYPE_DEPTH + 2 {
            return Err(too_deep(self.tokens.here()));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(super) fn check_depth(&self, ty: TypeId, span: Span) -> Parsed<()> {
        if self.module.types.depth(ty) > limits::TYPE_DEPTH { Err(too_deep(span)) } else { Ok(()) }
    }

    pub(super) fn check_not_pointer(&self, ty: TypeId, span: Span) -> Parsed<()> {
        if ty.is_pointer() { Err(invalid("memory cannot hold a pointer", span)) } else { Ok(()) }
    }
}

fn too_deep(span: Span) -> crate::Diagnostic {
    invalid(format!("this nests deeper than {} levels", limits::TYPE_DEPTH), span)
}

fn plain_type(word: &str) -> Option<Type> {
    let texture = |dimension, kind| Some(Type::Texture(Texture { dimension, kind }));
    match (word, texture_shape(word)) {
        ("void", _) => Some(Type::Void),
        ("buffer", _) => Some(Type::Buffer(Count::Runtime)),
        ("sampler", _) => Some(Type::Sampler),
        ("sampler_comparison", _) => Some(Type::ComparisonSampler),
        ("texture_external", _) => texture(Dimension::D2, TextureKind::External),
        (_, Some(("texture_depth_", dimension))) => texture(dimension, TextureKind::Depth),
        (_, Some(("texture_depth_multisampled_", dimension))) => {
            texture(dimension, TextureKind::DepthMultisampled)
        }
        _ => Scalar::from_name(word).map(Type::Scalar),
    }
}

/// Splits the dimension off the end of a texture's name.
fn texture_shape(word: &str) -> Option<(&str, Dimension)> {
    Dimension::ALL.iter().find_map(|&shape| Some((word.strip_suffix(shape.name())?, shape)))
}

fn suffixed_literal(text: &str) -> Option<Literal> {
    let suffixed = |&(scalar, suffix)| literal(scalar, text.strip_suffix(suffix)?);
    literal(Scalar::Bool, text).or_else(|| words::SUFFIXES.iter().find_map(suffixed))
}

fn literal(scalar: Scalar, text: &str) -> Option<Literal> {
    if scalar == Scalar::Bool {
        return text.parse().ok().map(Literal::bool);
    }
    if scalar.is_integer() {
        let value = if scalar.is_signed() {
            text.parse().ok()?
        } else {
            text.parse::<u64>().ok()?.cast_signed()
        };
        return Some(Literal::int(scalar, value)).filter(|literal| literal.as_int() == value);
    }
    if let Some(bits) = text.strip_prefix("0x") {
        let value = f64::from_bits(u64::from_str_radix(bits, 16).ok()?);
        return (!value.is_finite()).then(|| Literal::float(scalar, value));
    }
    let value: f64 = match scalar {
        Scalar::F16 => half::f16::from_f64(round_to_f16(text.parse().ok()?)).into(),
        Scalar::F32 => text.parse::<f32>().ok()?.into(),
        _ => text.parse().ok()?,
    };
    value.is_finite().then(|| Literal::float(scalar, value))
}
