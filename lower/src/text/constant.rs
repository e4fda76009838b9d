//! Literals, and composite constants. One that is named or large is declared once, at module scope.

use xlate_ir::{Arena, ConstId, Constant, Literal, Name, Scalar, TypeId, Value};

use super::{Dialect, Ident, Precedence, Printer, Role};

/// The most nodes of a constant that is spelt out at each use.
const SMALL: u32 = 24;
/// The most nodes of all declared constants. Each is written out, however much they share.
const MOST_NODES: u32 = 1 << 23;

/// Whether a constant has a declaration of its own.
#[derive(Clone, Copy)]
pub(super) enum Hoisted {
    Unnamed,
    /// The author named it, and nothing has used it yet.
    Named(Name),
    Declared(Ident),
}

impl<D: Dialect> Printer<'_, D> {
    /// Appends the zero value of `ty`.
    #[inline(never)]
    pub fn zero(&mut self, ty: TypeId, context: Precedence) -> &mut Self {
        match ty.scalar().filter(|_| ty.is_scalar()) {
            Some(scalar) => self.literal(Literal::zero(scalar), context),
            None => D::zero(self, ty, context),
        }
        self
    }

    /// Appends ` = ` and the first value of a variable, which is zero unless given.
    #[inline]
    pub fn initializer(&mut self, ty: TypeId, value: Option<Value>) -> &mut Self {
        match value {
            Some(value) => self.put(" = ").operand(value, Precedence::Initializer),
            None => self.put(" = ").zero(ty, Precedence::Initializer),
        }
    }

    #[inline(never)]
    pub(super) fn constant(&mut self, value: Value, context: Precedence) {
        let id = value.as_constant().expect("globals and overrides are named first");
        let Some(literal) = self.module.constants.literal(id) else {
            return self.composite_constant(id, context);
        };
        let start = self.out.len();
        self.literal(literal, context);
        // Only a minus sign, which is the top bit, makes the text depend on the context.
        if literal.as_int() >= 0 {
            self.spellings[value] = Some(self.remember(start));
        }
    }

    #[inline(never)]
    fn composite_constant(&mut self, id: ConstId, context: Precedence) {
        let constants = &self.module.constants;
        let ty = constants.type_of(id);
        match constants.get(id) {
            Constant::Composite(parts)
                if ty.is_vector() && parts.iter().all(|&p| p == parts[0]) =>
            {
                self.cast(ty, parts[0].into(), context);
            }
            Constant::Composite(parts) if !constants.is_zero(id) => match self.hoisted(id, context)
            {
                Some(name) => _ = self.ident(name),
                None => self.composite(ty, parts.iter().map(|&part| part.into()), context),
            },
            _ => D::zero(self, ty, context),
        }
    }

    /// The name of a constant that is better declared than spelt out in `context`.
    fn hoisted(&mut self, id: ConstId, context: Precedence) -> Option<Ident> {
        let (module, ty) = (self.module, self.module.constants.type_of(id));
        if ty.is_vector() || self.in_constant {
            return None;
        }
        if self.constants.is_empty() {
            self.constants = Arena::filled(module.constants.table_len(), Hoisted::Unnamed);
            for &(constant, name) in module.constant_names.iter().rev() {
                self.constants[constant] = Hoisted::Named(name);
            }
        }
        // An array in an expression is there to be indexed, and would be built anew each time.
        let fits = context == Precedence::Initializer
            || ty.is_matrix()
            || D::AGGREGATE_EXPRESSIONS && module.types.as_struct(ty).is_some();
        let name = match self.constants[id] {
            Hoisted::Declared(name) => return Some(name),
            Hoisted::Named(name) => self.name(name, Role::Global),
            Hoisted::Unnamed if fits && module.constants.nodes(id) <= SMALL => return None,
            Hoisted::Unnamed => self.new_name("table", Role::Global),
        };
        self.constants[id] = Hoisted::Declared(name);
        self.constant_nodes = self.constant_nodes.saturating_add(module.constants.nodes(id));
        if self.constant_nodes > MOST_NODES {
            self.refuse(format!("the constants, written out, have more than {MOST_NODES} nodes"));
            return Some(name);
        }
        self.in_constant = true;
        self.declare(|p| {
            p.put(D::CONSTANT).declarator(ty, name).initializer(ty, Some(id.into())).put(";\n\n");
        });
        self.in_constant = false;
        Some(name)
    }

    pub(super) fn literal(&mut self, literal: Literal, context: Precedence) {
        match literal.scalar() {
            Scalar::Bool => _ = self.put(if literal.as_bool() { "true" } else { "false" }),
            Scalar::U32 => self.magnitude((literal.as_int() as u32).into()),
            Scalar::U64 => {
                self.magnitude(literal.as_int() as u64);
                self.put(D::LONG);
            }
            Scalar::I64 => self.signed(literal.as_int(), i64::MIN, D::LONG, context),
            Scalar::I32 if literal.as_int() >= 0 => _ = self.number(literal.as_int() as u32),
            Scalar::I32 => self.signed(literal.as_int(), i32::MIN.into(), "", context),
            Scalar::F32 if let Some(whole) = small_whole(literal) => {
                _ = self.number(whole).put(".0f")
            }
            Scalar::F32 | Scalar::F16 | Scalar::F64 => self.float(literal, context),
            scalar => {
                self.ty(TypeId::of(scalar)).put("(");
                self.signed(literal.as_int(), i64::MIN, "", Precedence::Any);
                self.put(")");
            }
        }
    }

    /// A long run of ones is a mask, which reads better in hexadecimal.
    fn magnitude(&mut self, word: u64) {
        if word > 0xfff && word.count_ones() + word.leading_zeros() + word.trailing_zeros() == 64 {
            self.put("0x");
            for digit in (0..=word.ilog2() / 4).rev() {
                self.out.push(b"0123456789abcdef"[(word >> (4 * digit)) as usize & 15]);
            }
        } else if let Ok(small) = u32::try_from(word) {
            self.number(small);
        } else {
            self.long_number(word);
        }
        self.put("u");
    }

    /// The magnitude of the `least` value does not fit its type, so that one is a difference.
    #[inline(never)]
    fn signed(&mut self, value: i64, least: i64, suffix: &str, context: Precedence) {
        let mut digits = itoa::Buffer::new();
        if value == least {
            self.put(if suffix.is_empty() { "int(" } else { "(" });
            self.put(digits.format(value + 1)).put(suffix).put(" - 1)");
            return;
        }
        let own = if value < 0 { Precedence::Unary } else { Precedence::Postfix };
        self.group(own, context, |p| _ = p.put(digits.format(value)).put(suffix));
    }

    /// The shortest digits that read back as the same value.
    #[inline(never)]
    fn float(&mut self, literal: Literal, context: Precedence) {
        let (value, scalar, mut digits) =
            (literal.as_float(), literal.scalar(), zmij::Buffer::new());
        let (digits, suffix) = match scalar {
            _ if !value.is_finite() => return self.non_finite(literal),
            Scalar::F32 => (digits.format_finite(value as f32), "f"),
            Scalar::F16 => (digits.format_finite(value as f32), "h"),
            _ => (digits.format_finite(value), "L"),
        };
        if scalar != Scalar::F32 {
            // Only naming the type tells the dialect that it is in use.
            self.mention(|p| _ = p.ty(TypeId::of(scalar)));
        }
        let own = if value.is_sign_negative() { Precedence::Unary } else { Precedence::Postfix };
        self.group(own, context, |p| _ = p.put(digits).put(suffix));
    }

    /// No literal is infinite or NaN, so such a value is a quotient.
    #[cold]
    fn non_finite(&mut self, literal: Literal) {
        let value = literal.as_float();
        let dividend = if value.is_nan() {
            "0.0f"
        } else if value > 0.0 {
            "1.0f"
        } else {
            "-1.0f"
        };
        self.ty(TypeId::of(literal.scalar())).put("(").put(dividend).put(" / 0.0f)");
    }
}

/// The value of a float that is a short whole number without a sign, as most are.
fn small_whole(float: Literal) -> Option<u32> {
    let whole = float.as_float() as u16;
    (f64::from(whole).to_bits() == float.as_float().to_bits()).then_some(whole.into())
}
