//! Redeclaring one built-in variable, to give it a size or qualifiers.

use seedance_grammar::ast::Ident;
use seedance_ir::{ArrayLength, BuiltIn, Qualities, Space, Type};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Qualified};
use crate::scope::Symbol;

impl Checker<'_> {
    pub(crate) fn redeclare_built_in(
        &mut self,
        ident: Ident,
        qualified: &Qualified,
        space: Space,
        ty: Type,
    ) -> Checked<()> {
        let Some(Symbol::Variable(id)) = self.built_in_symbol(ident.name) else {
            return match self.explain_missing_variable(ident) {
                Some(diagnostic) => self.fail(diagnostic),
                None => self.check_not_reserved(ident),
            };
        };
        if self.variables[id].space != space {
            let message = format!("`{}` cannot be redeclared with this storage", self.text(ident.name));
            return self.fail(codes::BAD_QUALIFIER.at(ident.span, message));
        }
        let known = self.variables[id].ty;
        let decorations = self.decorations_of(id).copied();
        let decorations = self.present(decorations)?;
        let its_own = match decorations.built_in {
            Some(BuiltIn::FragCoord) => Allowed::PIXEL_ORIGIN,
            Some(BuiltIn::FragDepth) => Allowed::DEPTH,
            Some(BuiltIn::FragStencilRefEXT) => Allowed::STENCIL,
            Some(BuiltIn::Layer) if space == Space::Output => Allowed::VIEWPORT_RELATIVE,
            _ => Allowed::empty(),
        };
        self.restrict(
            qualified,
            (self.allowed_on_varyings(space) - Allowed::PLACEMENT) | its_own,
            "this built-in variable",
        );
        self.check_same_built_in_type(known, ty, ident.span)?;
        if let (Some((_, ArrayLength::Runtime)), Some(size)) =
            (self.module.types.as_array(known), self.module.types.part_count(ty))
        {
            self.settle_size(id, size, ident.span);
        }
        self.apply_modes(qualified);
        self.add_qualities(id, qualified.qualities);
        if qualified.has(Allowed::VIEWPORT_RELATIVE) {
            self.add_qualities(id, Qualities::VIEWPORT_RELATIVE);
        }
        if space == Space::Output {
            self.redeclare_feedback(id, qualified);
        }
        Ok(())
    }

    /// A redeclaration may differ only in an array's size.
    pub(super) fn check_same_built_in_type(&mut self, known: Type, written: Type, span: Span) -> Checked<()> {
        let element = |ty| self.module.types.as_array(ty).map(|(element, _)| element);
        if known == written || (element(known).is_some() && element(known) == element(written)) {
            return Ok(());
        }
        self.fail(self.mismatch(known, written, span).note("redeclaring a built-in variable cannot change its type"))
    }
}
