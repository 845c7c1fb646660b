//! Expressions. Each binds as tightly as a postfix expression, so it can stand anywhere.

use super::Generator;
use super::scope::{Access, Effects};
use crate::code::{Code, Role, code};
use crate::types::{Bound, Numeric, Scalar, Type};

pub(super) struct Expression {
    code: Code,
    ty: Type,
    pub(super) bound: Bound,
}

impl Expression {
    /// `bound` counts only for a float scalar, vector or matrix.
    pub(super) fn new(code: Code, ty: &Type, bound: Bound) -> Self {
        let bound = if ty.numeric().is_some_and(|it| it.scalar.is_float()) { bound } else { Bound::default() };
        Self { code, ty: ty.clone(), bound }
    }
}

impl From<Expression> for Code {
    fn from(Expression { code, ty, bound }: Expression) -> Self {
        code.with_role(Role::Value(ty, bound))
    }
}

impl Generator {
    /// At `depth` 0 it has no effects.
    pub(super) fn expression(&mut self, ty: &Type, depth: u8) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let stored = |code| Expression::new(code, ty, Bound::STORED);
        let chosen = match self.random.u8(..24) {
            0..3 => self.place(ty, Access::Read, depth + 1).map(|place| stored(place.code)),
            3 | 4 => self.call_giving(ty, depth).map(stored),
            5 => self.assignment(ty, depth).map(|code| stored(code!["(", code, ")"])),
            6 => self.selection(ty, depth),
            7..10 if ty.numeric().is_none_or(|numeric| !numeric.is_scalar()) => {
                Some(self.construction(ty, |this, part| this.operand(part, depth)))
            }
            _ => None,
        };
        chosen.or_else(|| self.operation(ty, depth)).unwrap_or_else(|| self.leaf(ty))
    }

    /// An expression of at most `depth`, and often less.
    pub(super) fn operand(&mut self, ty: &Type, depth: u8) -> Expression {
        let depth = if self.one_in(3) { 0 } else { depth };
        self.expression(ty, depth)
    }

    /// A value that is fit for a variable.
    pub(super) fn storable(&mut self, ty: &Type, depth: u8) -> Expression {
        let value = self.operand(ty, depth);
        self.tame(value)
    }

    /// Brings `value` within [`Bound::STORED`].
    pub(super) fn tame(&mut self, value: Expression) -> Expression {
        let (ty, Bound { whole, fraction }) = (value.ty.clone(), value.bound);
        if Bound::STORED.covers(value.bound) {
            return value;
        }
        let mut code = Code::from(value);
        if ty.numeric().is_some_and(Numeric::is_matrix) {
            return Expression::new(code!["tame(", code, ")"], &ty, Bound::STORED);
        }
        if whole > Bound::STORED.whole {
            code =
                if self.one_in(2) { code!["clamp(", code, ", -16.0, 16.0)"] } else { code!["mod(", code, ", 16.0)"] };
        }
        if fraction > Bound::STORED.fraction {
            code = code![self.pick(&["floor(", "ceil(", "trunc(", "roundEven("]), code, ")"];
        }
        Expression::new(code, &ty, Bound::STORED)
    }

    fn leaf(&mut self, ty: &Type) -> Expression {
        if self.one_in(if *ty == Scalar::Bool.into() { 12 } else { 4 }) {
            return self.literal(ty);
        }
        match self.place(ty, Access::Read, 0) {
            Some(place) => Expression::new(place.code, ty, Bound::STORED),
            None if ty.numeric().is_none_or(|numeric| !numeric.is_scalar()) => self.construction(ty, Self::leaf),
            None if *ty == Scalar::Bool.into() => {
                let [a, b] = [(); 2].map(|()| self.leaf(&Scalar::Int.into()));
                Expression::new(code!["(", a, self.pick(&[" < ", " >= ", " != "]), b, ")"], ty, Bound::default())
            }
            None => self.literal(ty),
        }
    }

    pub(super) fn literal(&mut self, ty: &Type) -> Expression {
        let text = match ty.numeric() {
            Some(numeric) if numeric.is_scalar() => self.number(numeric.scalar),
            Some(numeric) if self.one_in(2) => format!("{ty}({})", self.number(numeric.scalar)),
            _ => self.construction(ty, Self::literal).code.to_string(),
        };
        Expression::new(text.into(), ty, Bound::LITERAL)
    }

    pub(super) fn number(&mut self, scalar: Scalar) -> String {
        const SMALL: [i64; 13] = [0, 0, 1, 1, 1, -1, -1, 2, 2, 3, 4, 7, -5];
        const EDGES: [i64; 8] = [31, 127, 128, 255, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000];
        let integer = match self.random.u8(..10) {
            0 => self.random.i64(..),
            1 => self.pick(&EDGES),
            _ => self.pick(&SMALL),
        };
        let float = self.pick(&[0.0, 0.0, 1.0, 1.0, 1.0, -1.0, 2.0, 2.0, 0.5, 0.25, 3.0, -4.0, -1.5]);
        let text = match scalar {
            Scalar::Bool => self.random.bool().to_string(),
            Scalar::Int if SMALL.contains(&integer) => integer.to_string(),
            Scalar::Int => format!("{:#x}", integer as u32),
            Scalar::Uint => format!("{}u", integer as u32),
            Scalar::Float => format!("{float:?}"),
            Scalar::Double => format!("{float:?}lf"),
            Scalar::Int64 => format!("{integer:#x}l"),
            Scalar::Uint64 => format!("{integer:#x}ul"),
            _ => format!("{}({})", scalar.lanes(1), integer as i16),
        };
        if text.starts_with('-') { format!("({text})") } else { text }
    }

    /// A constructor, whose arguments are evaluated in order.
    fn construction(&mut self, ty: &Type, mut argument: impl FnMut(&mut Self, &Type) -> Expression) -> Expression {
        let mut parts: Vec<_> = ty.parts().into_iter().map(|(_, ty)| ty).collect();
        if let Some(numeric) = ty.numeric().filter(|numeric| numeric.is_vector() || self.one_in(3)) {
            parts.clear();
            let total = numeric.rows * numeric.columns;
            let mut left = total;
            while left > 0 {
                let lanes = self.pick(&[1, 1, 1, 2, 3]).min(left).min(total - 1);
                parts.push(numeric.scalar.lanes(lanes).into());
                left -= lanes;
            }
        }
        let mut bound = Bound::default();
        let arguments = Code::with_commas(parts.iter().map(|part| {
            let value = argument(self, part);
            let value =
                if ty.numeric().is_some() && bound.union(value.bound).is_exact() { value } else { self.tame(value) };
            bound = bound.union(value.bound);
            value.into()
        }));
        Expression::new(code![format!("{ty}("), arguments, ")"], ty, bound)
    }

    /// A part of a value that is in no variable.
    fn selection(&mut self, ty: &Type, depth: u8) -> Option<Expression> {
        let wholes: Vec<_> = self.types.iter().filter(|whole| *whole != ty && whole.holds(ty)).cloned().collect();
        let (whole, mut siblings) = (self.random.choice(wholes)?, Effects::default());
        let base = self.beside(&mut siblings, |this| this.expression(&whole, depth));
        let bound = if whole.numeric().is_some() { base.bound } else { Bound::STORED };
        Some(Expression::new(code![base, self.path(&whole, ty, Access::Read, &mut siblings, depth)], ty, bound))
    }

    /// The target is evaluated before the value.
    pub(super) fn assignment(&mut self, ty: &Type, depth: u8) -> Option<Code> {
        let place = self.place(ty, Access::Write, depth)?;
        Some(code![place.code, " = ", self.storable(ty, depth)])
    }
}
