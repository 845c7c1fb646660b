//! Assignments, `++` and `--`.

use seedance_grammar::ast::{BinaryOp, ExprId, Step};
use seedance_ir::{Math, Scalar};
use seedance_source::Span;

use super::operators::Side;
use super::{Place, Rvalue};
use crate::checker::{Checked, Checker};
use crate::codes;

impl Checker<'_> {
    pub(crate) fn target(&mut self, target: ExprId) -> Checked<Place> {
        let operand = self.operand(target)?;
        self.writable(operand, self.span_of(target))
    }

    /// The target's indices are evaluated first, then the value, and only then does `+=` read the target.
    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        source: ExprId,
        span: Span,
    ) -> Checked<Rvalue> {
        let (place, value) = (self.target(target), self.rvalue(source));
        let (place, mut value) = (place?, value?);
        let (target_span, source_span) = (self.span_of(target), self.span_of(source));
        if let Some(op) = op {
            // As in glslc, the target may be `writeonly`.
            let left = Side { value: self.load(&place, target_span), span: target_span };
            let right = Side { value, span: source_span };
            value = self.binary(op, left, right, span)?;
            if value.ty != place.ty() {
                let (result, needed) = (self.type_name(value.ty), self.type_name(place.ty()));
                let note = format!("the result would be `{result}`, and the target is `{needed}`");
                return self.fail(self.bad_operands(op, left, right, span).note(note));
            }
        } else if !self.converts(value.ty, place.ty()) {
            let expected = format!("this is `{}`", self.type_name(place.ty()));
            return self.fail(self.mismatch(place.ty(), value.ty, source_span).also(target_span, expected));
        }
        let value = self.coerce(value, place.ty(), source_span)?;
        self.store(&place, value.value, span);
        Ok(Rvalue { precision: place.precision.for_type(value.ty), ..value })
    }

    #[inline(never)]
    pub(super) fn step(&mut self, step: Step, target: ExprId, span: Span) -> Checked<Rvalue> {
        let place = self.target(target)?;
        let old = self.read_place(&place, span)?;
        let increments = matches!(step, Step::PreIncrement | Step::PostIncrement);
        if old.ty.component().is_none_or(|scalar| scalar == Scalar::Bool || scalar.is_small_float()) {
            let symbol = if increments { "++" } else { "--" };
            return self.fail(
                codes::BAD_OPERANDS.at(span, format!("cannot apply `{symbol}` to `{}`", self.type_name(old.ty))),
            );
        }
        self.require_arithmetic(old.ty, span, "arithmetic on");
        let mut builder = self.with_precision(span, old.precision);
        let one = builder.filled(old.ty, 1.0);
        let value = builder.math(if increments { Math::Add } else { Math::Sub }, &[old.value, one]);
        self.store(&place, value, span);
        Ok(if matches!(step, Step::PreIncrement | Step::PreDecrement) { Rvalue { value, ..old } } else { old })
    }
}
