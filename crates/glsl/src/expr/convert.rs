//! Implicit conversions.

use seedance_ir::{Scalar, Type};
use seedance_source::{Diagnostic, Span};

use super::Rvalue;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::features::{INT_TO_FLOAT, INT_TO_UINT};
use crate::types::{WIDTH_CONVERSIONS, Width};

impl Checker<'_> {
    pub(crate) fn scalar_converts(&self, from: Scalar, to: Scalar) -> bool {
        match (from, to) {
            _ if from == to => true,
            _ if from.is_small_float() || self.dialect.has(WIDTH_CONVERSIONS) => {
                Width::of(from).is_some_and(|width| width.conversions.contains(&to))
            }
            (Scalar::I32, Scalar::U32) => self.dialect.has(INT_TO_UINT),
            (Scalar::I32 | Scalar::U32, Scalar::F32) => self.dialect.has(INT_TO_FLOAT),
            (Scalar::I32 | Scalar::U32 | Scalar::F32, Scalar::F64) => true,
            _ => false,
        }
    }

    /// Whether a `from` may stand where a `to` is needed.
    pub(crate) fn converts(&self, from: Type, to: Type) -> bool {
        match (from.as_numeric(), to.as_numeric()) {
            (Some(from), Some(to)) => from.with_scalar(to.scalar) == to && self.scalar_converts(from.scalar, to.scalar),
            _ => from == to,
        }
    }

    /// The one of two scalars that the other converts to.
    #[inline]
    pub(crate) fn common_scalar(&self, a: Scalar, b: Scalar) -> Option<Scalar> {
        if a == b {
            return Some(a);
        }
        [(a, b), (b, a)].into_iter().find(|&(from, to)| self.scalar_converts(from, to)).map(|(_, to)| to)
    }

    /// `value` as a `ty`, if it converts implicitly.
    #[inline]
    pub(crate) fn coerce(&mut self, value: Rvalue, ty: Type, span: Span) -> Checked<Rvalue> {
        if value.ty == ty { Ok(value) } else { self.coerce_other(value, ty, span) }
    }

    #[inline(never)]
    fn coerce_other(&mut self, value: Rvalue, ty: Type, span: Span) -> Checked<Rvalue> {
        match ty.component() {
            Some(scalar) if self.converts(value.ty, ty) => Ok(self.convert(value, scalar, span)),
            _ => self.fail(self.mismatch(ty, value.ty, span)),
        }
    }

    /// A numeric value in the same shape, made of `scalar`.
    pub(crate) fn convert(&mut self, from: Rvalue, scalar: Scalar, span: Span) -> Rvalue {
        let precision = from.precision.for_type(Type::scalar(scalar));
        let value = self.with_precision(span, precision).convert(from.value, scalar);
        self.typed(value, precision)
    }

    #[cold]
    pub(crate) fn mismatch(&self, expected: Type, found: Type, span: Span) -> Diagnostic {
        let (expected_name, found_name) = (self.type_name(expected), self.type_name(found));
        let diagnostic = codes::MISMATCHED_TYPES
            .at(span, "mismatched types")
            .label(format!("expected `{expected_name}`, found `{found_name}`"));
        match (expected.as_numeric(), found.as_numeric()) {
            (Some(to), Some(from)) if from.is_scalar() || from.components() >= to.components() => {
                let diagnostic = diagnostic.help(format!("convert it with `{expected_name}(…)`"));
                let desktop_converts = from.with_scalar(to.scalar) == to
                    && matches!((from.scalar, to.scalar), (Scalar::I32 | Scalar::U32, Scalar::F32));
                if desktop_converts {
                    diagnostic.note(format!("{} converts nothing implicitly", self.dialect))
                } else {
                    diagnostic
                }
            }
            _ if expected_name == found_name => diagnostic.note("these types look alike, but are declared separately"),
            _ => diagnostic,
        }
    }
}
