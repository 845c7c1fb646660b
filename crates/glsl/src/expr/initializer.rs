//! Initializers, which unlike other expressions may be lists in braces and may give an array its size.

use seedance_grammar::ast::{ExprId, ExprKind};
use seedance_grammar::{Extension, Since};
use seedance_ir::Type;
use seedance_source::Span;

use super::Rvalue;
use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::features::PACK_420;

impl Checker<'_> {
    /// The value of an initializer for a `ty`. Its type has the sizes that `ty` leaves out.
    pub(crate) fn initializer(&mut self, id: ExprId, ty: Type) -> Checked<Rvalue> {
        let span = self.span_of(id);
        if self.is_null_initializer(id) {
            return self.null_initializer(ty, span);
        }
        if let ExprKind::Braces(items) = self.tree.exprs[id].kind {
            self.require(PACK_420, span, "initializers in braces");
            return self.braces(&self.tree.expr_lists[items], ty, span);
        }
        let value = self.rvalue(id)?;
        let ty = self.sized_like(ty, value.ty);
        self.coerce(value, ty, span)
    }

    pub(crate) fn is_null_initializer(&self, id: ExprId) -> bool {
        matches!(self.tree.exprs[id].kind, ExprKind::Braces(items) if items.is_empty())
    }

    fn null_initializer(&mut self, ty: Type, span: Span) -> Checked<Rvalue> {
        self.require(Since::only(&[Extension::EXT_null_initializer]), span, "empty initializers");
        self.sized(ty, span).and_then(|ty| self.check_is_data(ty, span))?;
        let zero = self.module.constants.zero(ty);
        Ok(self.constant_value(zero))
    }

    fn braces(&mut self, items: &[ExprId], ty: Type, span: Span) -> Checked<Rvalue> {
        let Some(first_type) = self.module.types.part(ty, 0).filter(|_| self.module.types.as_abstract(ty).is_none())
        else {
            let message = format!("`{}` has no parts to list in braces", self.type_name(ty));
            return self.fail(codes::BAD_INITIALIZER.at(span, message));
        };
        let (&first, rest) = self.present(items.split_first())?;
        let first = self.initializer(first, first_type)?;
        let ty = self.sized_for(ty, items.len(), first.ty);
        self.check_part_count(ty, items.len(), "element", span)?;
        let rest = rest.iter().zip(1..).map(|(&item, index)| {
            let part = self.present(self.module.types.part(ty, index))?;
            self.initializer(item, part)
        });
        let parts: Vec<Rvalue> = check_all(std::iter::once(Ok(first)).chain(rest))?;
        Ok(self.assemble(ty, &parts, span))
    }

    /// Checks an initializer whose type is not known, for the errors in it.
    pub(crate) fn check_initializer_alone(&mut self, id: ExprId) {
        match self.tree.exprs[id].kind {
            ExprKind::Braces(items) => {
                self.tree.expr_lists[items].iter().for_each(|&item| self.check_initializer_alone(item))
            }
            _ => drop(self.operand(id)),
        }
    }
}
