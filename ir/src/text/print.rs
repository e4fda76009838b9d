//! Writes a module as text. A module need not be sound, so that a broken one can be read.

use std::fmt::{self, Display, Formatter, from_fn};

use super::labels::Labels;
use super::words;
use crate::{
    Arena, BinaryFlags, ConstId, Constant, Count, EntryPoint, ExprId, Function, FunctionId, Global,
    GlobalId, InstId, Io, Literal, Module, Op, Scalar, Struct, Type, TypeId, Value, ValueKind,
};

/// Lines stop moving right at this depth, so that a long `else if` chain takes linear space.
const DEEPEST_INDENT: usize = 32;

/// The text form of `module`.
pub fn print(module: &Module) -> String {
    let text = Printer::new(module).to_string();
    text.trim_start().to_owned()
}

/// A module, with a label for everything that an operand or a type can name.
struct Printer<'a> {
    module: &'a Module,
    structs: Arena<TypeId, String>,
    /// Empty for a constant that is written in place.
    constants: Arena<ConstId, String>,
    exprs: Arena<ExprId, String>,
    globals: Arena<GlobalId, String>,
    functions: Arena<FunctionId, String>,
    insts: Arena<InstId, String>,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = self.module;
        if module.semantics != crate::Semantics::Wgsl {
            writeln!(f, "semantics {}", module.semantics)?;
        }
        if module.enables_f16 {
            writeln!(f, "enable f16")?;
        }
        for ty in module.types.interned() {
            if let Some(declared) = module.types.as_struct(ty) {
                self.write_struct(f, ty, declared)?;
            }
        }
        for (id, label) in self.constants.iter().filter(|(_, label)| !label.is_empty()) {
            writeln!(f, "const #{label} = {}", self.spelt_out(id))?;
        }
        module.override_exprs.handles().into_iter().try_for_each(|id| self.write_expr(f, id))?;
        module.globals.iter().try_for_each(|(id, global)| self.write_global(f, id, global))?;
        module.functions.iter().try_for_each(|(id, body)| self.write_function(f, id, body))?;
        if !module.entry_points.is_empty() {
            writeln!(f)?;
        }
        module.entry_points.iter().try_for_each(|entry| self.write_entry(f, entry))
    }
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        let names = &module.names;
        let [mut exprs, mut globals, mut functions] = std::array::from_fn(|_| Labels::default());
        let label_expr = |op| match op {
            Op::Override { id } => exprs.named(&names[module.overrides[id].name]),
            _ => exprs.numbered(),
        };
        Self {
            module,
            structs: label_structs(module),
            constants: label_constants(module),
            exprs: module.override_exprs.iter().map(|(_, expr)| expr.op).map(label_expr).collect(),
            globals: module.globals.iter().map(|(_, g)| globals.named(&names[g.name])).collect(),
            functions: (module.functions.iter())
                .map(|(_, function)| functions.named(&names[function.name]))
                .collect(),
            insts: label_insts(module),
        }
    }

    fn write_struct(&self, f: &mut Formatter<'_>, ty: TypeId, declared: &Struct) -> fmt::Result {
        let Module { types, names, .. } = self.module;
        let (label, layout) = (&self.structs[ty], types.layout(ty));
        writeln!(f, "struct {label} [size({}) align({})] {{", layout.size, layout.align)?;
        let mut labels = Labels::default();
        for member in declared.members.into_iter().map(|id| &types[id]) {
            let mut attributes = io_attributes(member.io);
            attributes.insert(0, format!("offset({})", member.offset));
            let label = labels.named(&names[member.name]);
            writeln!(f, "  {label}: {}{}", self.ty(member.ty), bracketed(attributes))?;
        }
        writeln!(f, "}}")
    }

    fn write_expr(&self, f: &mut Formatter<'_>, id: ExprId) -> fmt::Result {
        let (expr, label) = (self.module.override_exprs[id], &self.exprs[id]);
        let Op::Override { id } = expr.op else {
            return writeln!(f, "${label}: {} = {}", self.ty(expr.ty), self.op(expr.op, expr.ty));
        };
        let declared = self.module.overrides[id];
        let attributes = bracketed(declared.id.map(|id| format!("id({id})")));
        let (ty, default) = (self.ty(declared.ty), self.after(" = ", declared.default));
        writeln!(f, "override ${label}: {ty}{attributes}{default}")
    }

    fn write_global(&self, f: &mut Formatter<'_>, id: GlobalId, global: &Global) -> fmt::Result {
        write!(f, "var<{}", global.space)?;
        if global.access != global.space.default_access() {
            write!(f, ", {}", global.access)?;
        }
        let binding =
            global.binding.map(|at| format!("group({}) binding({})", at.group, at.binding));
        let (ty, init) = (self.ty(global.ty), self.after(" = ", global.init));
        writeln!(f, "> @{}: {ty}{}{init}", self.globals[id], bracketed(binding))
    }

    fn write_function(
        &self,
        f: &mut Formatter<'_>,
        id: FunctionId,
        body: &Function,
    ) -> fmt::Result {
        let code = &self.module.code;
        let params = commas(body.params().into_iter().map(|param| self.definition(param)));
        write!(f, "\nfn {}({params})", self.functions[id])?;
        if body.result != TypeId::VOID {
            write!(f, " -> {}", self.ty(body.result))?;
        }
        writeln!(f, " {{")?;
        let mut depth = 1_usize;
        for id in body.body() {
            let op = code[id].op;
            let closes = op.is_marker() && !op.opens_construct();
            let level = depth.saturating_sub(closes.into());
            depth = level + usize::from(code.next_marker(id).is_some());
            write!(f, "{:1$}", "", 2 * level.min(DEEPEST_INDENT))?;
            if matches!(op, Op::Merge { .. }) {
                f.write_str("} ")?;
            }
            if code[id].ty != TypeId::VOID {
                write!(f, "{} = ", self.definition(id))?;
            }
            writeln!(f, "{}", self.op(op, code[id].ty))?;
        }
        writeln!(f, "}}")
    }

    fn write_entry(&self, f: &mut Formatter<'_>, entry: &EntryPoint) -> fmt::Result {
        let io = |&io: &Io| format!("[{}]", io_attributes(io).join(" "));
        let (name, params) = (label(&self.functions, entry.function), entry.params.iter().map(io));
        write!(f, "entry {} {name}({})", entry.stage, commas(params))?;
        if entry.result != Io::NONE {
            write!(f, " -> {}", io(&entry.result))?;
        }
        if let Some(sizes) = &entry.workgroup_size {
            write!(f, " workgroup_size({})", self.values(sizes))?;
        }
        if let Some(size) = entry.subgroup_size {
            write!(f, " subgroup_size({})", self.value(size))?;
        }
        writeln!(f)
    }

    fn definition(&self, id: InstId) -> String {
        format!("%{}: {}", self.insts[id], self.ty(self.module.code[id].ty))
    }

    fn op(&self, op: Op, ty: TypeId) -> impl Display {
        let code = &self.module.code;
        from_fn(move |f| {
            f.write_str(mnemonic(op))?;
            let mut operands = Vec::new();
            code.for_each_operand(op, |value| operands.push(self.value(value).to_string()));
            match op {
                Op::Call { function, .. } => {
                    let name = label(&self.functions, function);
                    return write!(f, " {name}({})", commas(operands));
                }
                Op::ShortCircuit { op, .. } => write!(f, " {}", words::binary(op))?,
                Op::Member { index, .. } => operands.push(index.to_string()),
                Op::Case { default: true, .. } => operands.push("default".to_owned()),
                Op::Swizzle { pattern, .. } => {
                    let letter = |at: u8| "xyzw".chars().nth(at.into()).unwrap_or('?');
                    operands.push(pattern.map(letter)[..ty.rows() as usize].iter().collect());
                }
                _ => {}
            }
            if !operands.is_empty() {
                write!(f, " {}", commas(operands))?;
            }
            match op {
                Op::Binary { flags, .. } if flags.contains(BinaryFlags::NO_OVERFLOW) => {
                    f.write_str(" [no_overflow]")
                }
                Op::Intrinsic { severity: Some(severity), .. } => {
                    write!(f, " [uniformity({})]", words::severity(severity))
                }
                Op::Case { .. } => f.write_str(":"),
                Op::End | Op::Merge { .. } => Ok(()),
                _ if op.is_marker() => f.write_str(" {"),
                _ => Ok(()),
            }
        })
    }

    fn after(&self, lead: &str, value: Option<Value>) -> String {
        value.map_or_else(String::new, |value| format!("{lead}{}", self.value(value)))
    }

    fn values(&self, values: &[Value]) -> String {
        commas(values.iter().map(|&value| self.value(value)))
    }

    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| match value.kind() {
            ValueKind::Inst(id) => write!(f, "%{}", label(&self.insts, id)),
            ValueKind::Global(id) => write!(f, "@{}", label(&self.globals, id)),
            ValueKind::Override(id) => write!(f, "${}", label(&self.exprs, id)),
            ValueKind::Constant(id) if self.constants.get(id).is_some_and(String::is_empty) => {
                f.write_str(&self.spelt_out(id))
            }
            ValueKind::Constant(id) => write!(f, "#{}", label(&self.constants, id)),
        })
    }

    fn spelt_out(&self, id: ConstId) -> String {
        let constants = &self.module.constants;
        let parts = match constants.get(id) {
            Constant::Scalar(literal) => return spell_literal(literal),
            Constant::Composite(parts) if !constants.is_zero(id) => parts,
            _ => &[],
        };
        let parts = commas(parts.iter().map(|&part| self.value(part.into())));
        format!("{}({parts})", self.ty(constants.type_of(id)))
    }

    fn ty(&self, ty: TypeId) -> String {
        let count = |lead, count| match count {
            Count::Fixed(count) => format!("{lead}{count}"),
            Count::Override(id) => format!("{lead}${}", label(&self.exprs, id)),
            Count::Runtime => String::new(),
        };
        match self.module.types.get(ty) {
            Type::Pointer(pointee, space, access) if access == space.default_access() => {
                format!("ptr<{space}, {}>", self.ty(pointee))
            }
            Type::Pointer(pointee, space, access) => {
                format!("ptr<{space}, {}, {access}>", self.ty(pointee))
            }
            Type::Array(element, length) => {
                format!("array<{}{}>", self.ty(element), count(", ", length))
            }
            Type::BindingArray(element, length) => {
                format!("binding_array<{}{}>", self.ty(element), count(", ", length))
            }
            Type::Buffer(length @ Count::Override(_)) => format!("buffer<{}>", count("", length)),
            Type::Struct(_) => self.structs[ty].clone(),
            _ => self.module.spell(ty).to_string(),
        }
    }
}

fn mnemonic(op: Op) -> &'static str {
    match op {
        Op::Param { .. } => "param",
        Op::Var { .. } => "var",
        Op::Let { .. } => "let",
        Op::Mention { .. } => "mention",
        Op::Override { .. } => "override",
        Op::Load { .. } => "load",
        Op::Store { .. } => "store",
        Op::Index { .. } => "index",
        Op::Member { .. } => "member",
        Op::View { .. } => "view",
        Op::Swizzle { .. } => "swizzle",
        Op::Construct { .. } => "construct",
        Op::Splat { .. } => "splat",
        Op::Convert { .. } => "convert",
        Op::Bitcast { .. } => "bitcast",
        Op::Unary { op, .. } => words::unary(op),
        Op::Binary { op, .. } => words::binary(op),
        Op::Call { .. } => "call",
        Op::Intrinsic { overload, .. } => overload.intrinsic().name(),
        Op::If { .. } => "if",
        Op::Else { .. } => "} else",
        Op::Loop { .. } => "loop",
        Op::Continuing { .. } => "} continuing",
        Op::Switch { .. } => "switch",
        Op::Case { .. } => "case",
        Op::End => "}",
        Op::ShortCircuit { .. } => "short_circuit",
        Op::Merge { .. } => "merge",
        Op::Break => "break",
        Op::BreakUnless { .. } => "break_unless",
        Op::BreakIf { .. } => "break_if",
        Op::Continue => "continue",
        Op::Return { .. } => "return",
        Op::Discard => "discard",
    }
}

fn spell_literal(literal: Literal) -> String {
    let scalar = literal.scalar();
    let number = match scalar {
        Scalar::Bool => return literal.as_bool().to_string(),
        _ if scalar.is_unsigned() => literal.as_int().cast_unsigned().to_string(),
        _ if scalar.is_signed() => literal.as_int().to_string(),
        // No decimal spells an infinity or a NaN, so these are the bits of the `f64`.
        _ if !literal.as_float().is_finite() => {
            return format!("{scalar}({:#x})", literal.as_float().to_bits());
        }
        Scalar::F32 | Scalar::F16 => format!("{:?}", literal.as_float() as f32),
        _ => format!("{:?}", literal.as_float()),
    };
    match words::SUFFIXES.iter().find(|&&(suffixed, _)| suffixed == scalar) {
        Some((_, suffix)) => format!("{number}{suffix}"),
        None => format!("{scalar}({number})"),
    }
}

fn io_attributes(io: Io) -> Vec<String> {
    fn with(name: &str, argument: Option<impl Display>) -> Option<String> {
        argument.map(|argument| format!("{name}({argument})"))
    }
    let attributes = [
        with("location", io.location),
        with("blend_src", io.blend_source),
        with("builtin", io.builtin),
        with("depth", io.depth_mode),
        with("interpolate", io.interpolation),
        with("sampling", io.sampling),
        io.invariant.then(|| "invariant".to_owned()),
    ];
    attributes.into_iter().flatten().collect()
}

fn bracketed(attributes: impl IntoIterator<Item = String>) -> String {
    let list = Vec::from_iter(attributes).join(" ");
    if list.is_empty() { list } else { format!(" [{list}]") }
}

fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The label of `id`, or a question mark for what a broken module names but lacks.
fn label<H: crate::Handle>(labels: &Arena<H, String>, id: H) -> &str {
    labels.get(id).filter(|label| !label.is_empty()).map_or("?", String::as_str)
}

fn label_structs(module: &Module) -> Arena<TypeId, String> {
    let mut structs = Arena::filled(module.types.table_len(), String::new());
    let mut labels = Labels::default();
    for ty in module.types.interned() {
        let Some(declared) = module.types.as_struct(ty) else { continue };
        let name = &module.names[declared.name];
        if words::is_reserved(name) {
            labels.reserve(name);
        }
        structs[ty] = labels.named(name);
    }
    structs
}

/// Labels the named constants, and the arrays and structures in use, so that none is spelt twice.
fn label_constants(module: &Module) -> Arena<ConstId, String> {
    let constants = &module.constants;
    let mut names = Arena::filled(constants.table_len(), None);
    let mut used = Arena::filled(constants.table_len(), false);
    for &(id, name) in module.constant_names.iter().rev() {
        (names[id], used[id]) = (Some(name), true);
    }
    let mut mark = |value: Value| match value.as_constant() {
        Some(id) if id.index() < used.len() => used[id] = true,
        _ => {}
    };
    let bodies = module.functions.iter().flat_map(|(_, function)| &module.code[function.insts]);
    let exprs = module.override_exprs.iter().map(|(_, expr)| expr.op);
    let ops = bodies.map(|inst| inst.op).chain(exprs);
    ops.for_each(|op| module.code.for_each_operand(op, &mut mark));
    module.globals.iter().filter_map(|(_, global)| global.init).for_each(mark);
    for id in used.handles().into_iter().rev() {
        if let (true, Constant::Composite(parts)) = (used[id], constants.get(id)) {
            parts.iter().for_each(|&part| used[part] = true);
        }
    }

    let mut labels = Labels::default();
    let label = |(id, &used): (ConstId, &bool)| match names[id] {
        Some(name) => labels.named(&module.names[name]),
        None if used && !constants.type_of(id).is_numeric() && !constants.is_zero(id) => {
            labels.numbered()
        }
        None => String::new(),
    };
    used.iter().map(label).collect()
}

fn label_insts(module: &Module) -> Arena<InstId, String> {
    let mut insts = Arena::filled(module.code.table_len(), String::new());
    for (_, function) in module.functions.iter() {
        let mut labels = Labels::default();
        for id in function.insts {
            insts[id] = match module.code[id].op {
                Op::Param { name } | Op::Var { name, .. } | Op::Let { name, .. } => {
                    labels.named(&module.names[name])
                }
                _ if module.code[id].ty == TypeId::VOID => continue,
                _ => labels.numbered(),
            };
        }
    }
    insts
}
