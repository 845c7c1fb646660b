//! What stands in the parentheses of a `spirv_` qualifier or type.

use seedance_grammar::ast::{ExprId, ExprKind};
use seedance_ir::eval::lane;
use seedance_ir::{Constant, ConstantKind, Raw, RawOperand};
use seedance_source::{Name, Span};

use crate::checker::{Checked, Checker};
use crate::codes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// `set = "…", id = N`
    Instruction,
    /// The same, and then operands: literals, types, and constants after `spirv_id`.
    Type,
    /// A number, and then literals.
    Literals,
    /// A number, and then constants.
    Ids,
}

impl Checker<'_> {
    /// The requirements among `args` go to the module.
    pub(super) fn raw_arguments(&mut self, args: &[ExprId], spelling: Spelling, span: Span) -> Checked<Raw> {
        let (mut raw, mut number, has_keys) =
            (Raw::default(), None, matches!(spelling, Spelling::Instruction | Spelling::Type));
        for &arg in args {
            match self.keyed(arg).map(|(key, value)| (self.text(key), value)) {
                Some(("extensions", list)) => self.each_listed(list, |checker, item| {
                    checker.string(item).map(|name| checker.module.raw.extensions.push(name))
                })?,
                Some(("capabilities", list)) => self.each_listed(list, |checker, item| {
                    checker.word(item).map(|number| checker.module.raw.capabilities.push(number))
                })?,
                Some(("set", name)) if has_keys => {
                    raw.set = Some(self.string(name)?).filter(|&name| !self.text(name).is_empty())
                }
                Some(("id", value)) if has_keys && number.is_none() => number = Some(self.word(value)?),
                None if !has_keys && number.is_none() => number = Some(self.word(arg)?),
                None if spelling != Spelling::Instruction => self.raw_operand(arg, spelling, &mut raw.operands)?,
                _ => return self.malformed(self.span_of(arg), "this argument has no meaning here"),
            }
        }
        match number {
            Some(number) if has_keys && raw.set.is_none() && number > u16::MAX.into() => {
                self.malformed(span, "an opcode must fit in 16 bits")
            }
            Some(number) => Ok(Raw { number, ..raw }),
            None => self.malformed(span, if has_keys { "this needs an `id = N`" } else { "this needs a number" }),
        }
    }

    fn malformed<T>(&mut self, span: Span, message: &str) -> Checked<T> {
        self.fail(codes::BAD_INTRINSIC.at(span, message))
    }

    /// `key = value`
    fn keyed(&self, id: ExprId) -> Option<(Name, ExprId)> {
        let ExprKind::Assign(None, key, value) = self.tree.exprs[id].kind else { return None };
        Some((self.as_ident(key)?.name, value))
    }

    fn each_listed(&mut self, list: ExprId, mut visit: impl FnMut(&mut Self, ExprId) -> Checked<()>) -> Checked<()> {
        let ExprKind::Braces(items) = self.tree.exprs[list].kind else {
            return self.malformed(self.span_of(list), "expected a list in square brackets");
        };
        self.tree.expr_lists[items].iter().try_for_each(|&item| visit(self, item))
    }

    fn string(&mut self, id: ExprId) -> Checked<Name> {
        match self.tree.exprs[id].kind {
            ExprKind::String(literal) => self.string_literal(literal, self.span_of(id)),
            _ => self.malformed(self.span_of(id), "expected a string"),
        }
    }

    fn word(&mut self, id: ExprId) -> Checked<u32> {
        let (value, _) = self.integer(id, "a number of SPIR-V")?;
        u32::try_from(value).or_else(|_| self.malformed(self.span_of(id), "this number must fit in a `uint`"))
    }

    fn raw_operand(&mut self, id: ExprId, spelling: Spelling, operands: &mut Vec<RawOperand>) -> Checked<()> {
        const ROLE: &str = "an operand of SPIR-V";
        let operand = match self.tree.exprs[id].kind {
            _ if spelling == Spelling::Ids => RawOperand::Constant(self.constant(id, ROLE)?),
            ExprKind::String(_) => RawOperand::String(self.string(id)?),
            ExprKind::Generic(word, value) if self.text(word) == "spirv_id" && spelling == Spelling::Type => {
                RawOperand::Constant(self.constant(self.tree.expr_lists[value][0], ROLE)?)
            }
            _ => match (spelling == Spelling::Type).then(|| self.type_in_expression(id)).flatten() {
                Some(ty) => RawOperand::Type(ty?),
                None => {
                    let constant = self.constant(id, ROLE)?;
                    return self.push_literal(constant, self.span_of(id), operands);
                }
            },
        };
        operands.push(operand);
        Ok(())
    }

    /// Appends the words of a scalar.
    pub(super) fn push_literal(
        &mut self,
        constant: Constant,
        span: Span,
        operands: &mut Vec<RawOperand>,
    ) -> Checked<()> {
        let constants = &self.module.constants;
        let (ConstantKind::Scalar(bits), Some(scalar)) = (constants.kind(constant), constants.ty(constant).component())
        else {
            return self.fail(codes::NOT_CONSTANT.at(span, "a literal must be a scalar that is not specialized"));
        };
        let bits = if scalar.is_float() { lane::to_memory(bits, scalar) } else { bits };
        let words = [bits as u32, (bits >> 32) as u32].map(RawOperand::Word);
        operands.extend(&words[..scalar.bytes().div_ceil(4) as usize]);
        Ok(())
    }
}
