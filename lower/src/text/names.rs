//! The names of declarations and results, which the namer gives and the printer remembers.

use xlate_ir::{FunctionId, GlobalId, InstId, MemberId, Name, Op, TypeId, Value};

use super::words::HEAD;
use super::{Dialect, Ident, Printer, Role};

impl<D: Dialect> Printer<'_, D> {
    /// Names the functions, and the global variables as `globals` are named.
    ///
    /// Entry points choose first, because the host asks for them by name.
    pub fn name_declarations(&mut self, globals: Role) {
        let module = self.module;
        for entry in &module.entry_points {
            self.name_function(entry.function);
        }
        for &global in self.lowered.globals() {
            self.spellings[Value::from(global)] =
                Some(self.name(module.globals[global].name, globals));
        }
        for &function in &self.lowered.order {
            self.name_function(function);
        }
    }

    fn name_function(&mut self, function: FunctionId) {
        if self.functions[function].is_none() {
            let name = self.name(self.module.functions[function].name, Role::Global);
            self.functions[function] = Some(name);
        }
    }

    /// Takes the nearest free name to one of the module's.
    #[inline]
    pub fn name(&mut self, name: Name, role: Role) -> Ident {
        let (text, len) = self.module.names.tail(name);
        self.namer.claim(text, len, role)
    }

    /// Takes the nearest free name to `wanted`.
    pub fn new_name(&mut self, wanted: &str, role: Role) -> Ident {
        self.namer.claim(wanted.as_bytes(), wanted.len(), role)
    }

    /// Takes the nearest free name to `stem` followed by `suffix`.
    pub fn name_after(&mut self, stem: Ident, suffix: &str, role: Role) -> Ident {
        let start = self.out.len();
        let len = self.ident(stem).put(suffix).padded_since(start);
        let ident = self.namer.claim(&self.out[start..], len, role);
        self.out.truncate(start);
        ident
    }

    /// Makes a word of the text from `start` on, to write it again.
    #[inline(never)]
    pub(super) fn remember(&mut self, start: usize) -> Ident {
        let len = self.padded_since(start);
        let ident = self.namer.add(&self.out[start..], len);
        self.out.truncate(start + len);
        ident
    }

    /// The length of the text from `start` on. Bytes are added after it, so that it is quick to read.
    #[inline]
    fn padded_since(&mut self, start: usize) -> usize {
        let len = self.out.len() - start;
        self.out.extend_from_slice(&[0; HEAD]);
        len
    }

    /// Makes a word of what `write` would append.
    #[inline]
    fn word(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> Ident {
        let start = self.out.len();
        let ident = write(self).remember(start);
        self.out.truncate(start);
        ident
    }

    /// A name that is new to this function. No other name is an underscore and digits.
    pub fn temporary(&mut self) -> Ident {
        self.temporaries += 1;
        let number = self.temporaries;
        self.word(|p| p.put("_").number(number))
    }

    /// Names a parameter or a result. A result takes the name of a `let` that binds it.
    pub fn name_result(&mut self, id: InstId) -> Ident {
        let code = &self.module.code;
        let last_use = self.schedule.last_use(id).map(|user| (user, code[user].op));
        let ident = match (code[id].op, last_use) {
            (Op::Param { name } | Op::Var { name, .. } | Op::Let { name, .. }, _) => {
                self.name(name, Role::Local)
            }
            (_, Some((binding, Op::Let { .. }))) => self.name_result(binding),
            (_, Some((_, Op::Return { .. }))) => self.new_name("result", Role::Local),
            _ => self.temporary(),
        };
        self.spellings[id] = Some(ident);
        ident
    }

    /// Spells the parameter `id` as the member `inner` of `outer` from now on.
    pub fn name_as_member(&mut self, id: InstId, outer: Ident, inner: Ident) {
        self.spellings[id] = Some(self.word(|p| p.ident(outer).put(".").ident(inner)));
    }

    /// Spells `value`, a kept override that the language has declared, as `name`.
    pub fn name_override(&mut self, value: Value, name: Ident) {
        self.spellings[value] = Some(name);
    }

    /// Whether anything that is written uses the result of `id`.
    pub fn is_used(&self, id: InstId) -> bool {
        self.schedule.last_use(id).is_some()
    }

    /// The name of a global variable that some function mentions.
    #[inline]
    pub fn global_name(&self, global: GlobalId) -> Ident {
        self.spellings[Value::from(global)].expect("lowering lists every global that is mentioned")
    }

    /// The name of a function.
    #[inline]
    pub fn function_name(&self, function: FunctionId) -> Ident {
        self.functions[function].expect("lowering lists every function that is called")
    }

    /// Names a member of the structure that is being declared.
    pub fn name_member(&mut self, member: MemberId) -> Ident {
        let ident = self.name(self.module.types[member].name, Role::Member);
        *self.members[member].insert(ident)
    }

    /// The name of the member at `index` of the structure `ty`.
    #[inline]
    pub fn member_name(&mut self, ty: TypeId, index: u32) -> Ident {
        let members = self.module.types.as_struct(ty).expect("it has members").members;
        let member = members.at(index as usize);
        self.members[member].unwrap_or_else(|| {
            self.struct_name(ty);
            self.members[member].expect("the dialect names every member")
        })
    }
}
