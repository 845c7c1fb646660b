//! Declarations. Those that the host sees go on to [`interface`](crate::interface).

mod attributes;
mod calls;
mod definition;
mod function;
mod layout;
mod layout_extras;
mod lifting;
mod overloads;
mod qualifiers;
mod variable;

use seedance_grammar::ast::{DeclId, DeclKind, Ident, Qualifiers};
use seedance_ir::{Inst, InstFlags, Op, Qualities, Space};
use seedance_source::Handle;

pub(crate) use function::{Functions, SignatureId};
#[cfg(test)]
pub(crate) use layout::offers;
pub(crate) use layout::{LayoutEntry, Number, Primitive, texel_of};
pub(crate) use lifting::Lifted;
pub(crate) use qualifiers::{Allowed, Qualified, Storage};
pub(crate) use variable::{Origin, Variable, VariableId};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::scope::{NameKind, Symbol};

impl Checker<'_> {
    pub(crate) fn declaration(&mut self, id: DeclId) {
        let decl = &self.tree.decls[id];
        let _: Checked<()> = match &decl.kind {
            DeclKind::Variables(variables) => self.variable_declaration(variables),
            &DeclKind::Block { qualifiers, name, members, instance } => self.block(qualifiers, name, members, instance),
            DeclKind::Function(function) => self.function(function),
            DeclKind::Precision(precision, ty) => self.precision_statement(*precision, ty),
            DeclKind::Defaults(qualifiers) => self.defaults(*qualifiers, decl.span),
            DeclKind::Requalify(qualifiers, names) => self.requalify(*qualifiers, &self.tree.idents[*names]),
            DeclKind::Error => Ok(()),
        };
    }

    /// `invariant a, b;`
    fn requalify(&mut self, qualifiers: Qualifiers, names: &[Ident]) -> Checked<()> {
        let qualified = self.qualifiers(qualifiers);
        if let (&[name], true) = (names, qualified.has(Allowed::REFERENCE)) {
            return self.declare_reference(&qualified, name).map(drop);
        }
        for &ident in names {
            match self.use_name(ident) {
                Some(Symbol::Type(_)) if names.len() == 1 => {}
                Some(Symbol::Variable(id)) => self.requalify_variable(id, &qualified, ident)?,
                Some(Symbol::Constant(limit)) if self.text(ident.name).starts_with("gl_") => {
                    self.restrict(&qualified, Allowed::CONSTANT_ID, "a built-in constant");
                    let value = self.specialize(&qualified, ident, limit)?;
                    self.predeclared.set(ident.name, Some(Symbol::Constant(value)));
                }
                Some(other) => self.wrong_kind(ident, other, NameKind::Value)?,
                None => self.undeclared(ident, NameKind::Value)?,
            }
        }
        Ok(())
    }

    fn requalify_variable(&mut self, id: VariableId, qualified: &Qualified, ident: Ident) -> Checked<()> {
        let Variable { space, root, written, .. } = self.variables[id];
        let is_varying = matches!(space, Space::Input | Space::Output) && self.scopes.is_global();
        let allowed = if is_varying { Allowed::PRECISE | Allowed::INVARIANT } else { Allowed::PRECISE };
        self.restrict(qualified, allowed, "a variable that is already declared");
        if let Some(written) = written.filter(|_| self.scopes.is_global()) {
            let message = format!("`{}` cannot be qualified after its first use", self.text(ident.name));
            return self.fail(codes::BAD_QUALIFIER.at(ident.span, message).also(written, "used here"));
        }
        self.add_qualities(id, qualified.qualities);
        if qualified.qualities.contains(Qualities::PRECISE) {
            let function = &mut self.body.function;
            let declared = function.producer(root).map_or(0, Inst::index);
            for inst in (declared..function.inst_capacity()).map(Inst::from_index) {
                if function[inst].op == Op::Store && function.root(function.args(inst)[0]) == root {
                    function[inst].flags |= InstFlags::PRECISE;
                }
            }
        }
        Ok(())
    }
}
