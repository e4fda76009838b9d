//! The names of types, and the declarations of structures.

use xlate_ir::{Scalar, Type, TypeId};

use super::words::put_prefix;
use super::{Dialect, Ident, Printer, Role};

impl<D: Dialect> Printer<'_, D> {
    /// Appends the name of a type.
    #[inline]
    pub fn ty(&mut self, ty: TypeId) -> &mut Self {
        self.write_type(ty);
        self
    }

    #[inline(never)]
    fn write_type(&mut self, ty: TypeId) {
        match self.numeric_types.get(ty.bits() as usize).copied().flatten() {
            Some(name) => self.namer.write(name, &mut self.out),
            None => self.spell_type(ty),
        }
    }

    #[inline(never)]
    fn spell_type(&mut self, ty: TypeId) {
        match ty.scalar() {
            Some(scalar) => self.spell_numeric(ty, scalar),
            None if ty == TypeId::VOID => _ = self.put("void"),
            None if self.module.types.as_struct(ty).is_some() => {
                let name = self.struct_name(ty);
                self.ident(name);
            }
            None => D::type_name(self, ty),
        }
    }

    fn spell_numeric(&mut self, ty: TypeId, scalar: Scalar) {
        let start = self.out.len();
        match D::scalar_name(self, scalar) {
            Some(name) => _ = self.put(name),
            None => self.refuse_scalar(scalar),
        }
        // As in `float3` and `float4x3`, columns first.
        let [columns, rows] = [ty.columns(), ty.rows()].map(|count| b'0' + count as u8);
        put_prefix(&mut self.out, &[columns, b'x'], 2 * usize::from(ty.is_matrix()));
        put_prefix(&mut self.out, &[rows], usize::from(!ty.is_scalar()));
        self.numeric_types[ty.bits() as usize] = Some(self.remember(start));
    }

    /// Appends the declaration of `name` as a `ty`.
    pub fn declarator(&mut self, ty: TypeId, name: Ident) -> &mut Self {
        if ty.is_numeric() {
            return self.ty(ty).put(" ").ident(name);
        }
        D::declarator(self, ty, name);
        self
    }

    #[cold]
    fn refuse_scalar(&mut self, scalar: Scalar) {
        self.refuse(format!("the target has no `{scalar}`"));
    }

    /// The name of `ty`, which `write` declares the first time, under the name that `claim` gives.
    #[inline]
    pub fn declared_type(
        &mut self,
        ty: TypeId,
        claim: impl FnOnce(&mut Self) -> Ident,
        write: impl FnOnce(&mut Self, Ident),
    ) -> Ident {
        self.declared_name(ty).unwrap_or_else(|| {
            let name = claim(self);
            *self.declared_name(ty) = Some(name);
            self.declare(|p| write(p, name));
            name
        })
    }

    #[inline]
    fn declared_name(&mut self, ty: TypeId) -> &mut Option<Ident> {
        &mut self.types[ty.bits() as usize - self.module.types.interned().range().start]
    }

    /// The name of a structure, which is declared if it was not yet.
    #[inline]
    pub fn struct_name(&mut self, ty: TypeId) -> Ident {
        self.declared_name(ty).unwrap_or_else(|| self.declare_struct(ty))
    }

    #[inline(never)]
    fn declare_struct(&mut self, ty: TypeId) -> Ident {
        let types = &self.module.types;
        // Its members avoid the names of their types, so those come first.
        for member in types.members(ty).iter().filter(|member| !member.ty.is_numeric()) {
            let mut inner = member.ty;
            while let Type::Array(element, _) = types.get(inner) {
                inner = element;
            }
            if types.as_struct(inner).is_some() {
                self.struct_name(inner);
            }
        }
        let wanted = types.as_struct(ty).expect("it is a structure").name;
        let claim = |p: &mut Self| p.name(wanted, Role::Type);
        self.declared_type(ty, claim, |p, name| {
            p.put("struct ").ident(name).open_block();
            D::members(p, ty);
            p.close_block().put(";\n\n");
        })
    }
}
