//! Identities of bools, comparisons, selections and conversions. All are exact, for NaNs too.

use seedance_ir::Math::{self, *};
use seedance_ir::{InstFlags, Op, Scalar, Type, Value};

use super::Simplifier;

impl Simplifier<'_> {
    /// The truth in every lane of a plain constant of bools.
    fn truth(&self, value: Value) -> Option<bool> {
        self.number_in(value).map(|number| number != 0.0)
    }

    /// The `x` of `!x`.
    pub(super) fn inverted(&self, value: Value) -> Option<Value> {
        if let (Op::Math(Not), &[x]) = self.origin(value)? { Some(x) } else { None }
    }

    pub(super) fn logic(&mut self, op: Math, args: &[Value], ty: Type) -> Option<Value> {
        let scalar = self.type_of(args[0]).component()?;
        match (op, args) {
            (Not, &[x]) => self.not(x, ty),
            (Any | All, &[vector]) => self.repeated_scalar(vector),
            (And | Or | Xor | Eq | Ne, &[a, b]) if scalar == Scalar::Bool => {
                self.connective(op, a, b, ty).or_else(|| self.connective(op, b, a, ty))
            }
            (Eq | Ne | Lt | Le | Gt | Ge, &[a, b]) if a == b && scalar.is_integer() => {
                Some(self.builder.filled(ty, if matches!(op, Eq | Le | Ge) { 1.0 } else { 0.0 }))
            }
            (Eq | Ne | Lt | Le | Gt | Ge, &[a, b]) if self.is_plain_constant(b) => {
                let (condition, choices) = self.choice_of_constants(a)?;
                let [if_true, if_false] = choices.map(|choice| self.math(op, &[choice, b], ty));
                Some(self.emit(Op::Select, &[condition, if_true, if_false], ty))
            }
            _ => None,
        }
    }

    fn not(&mut self, x: Value, ty: Type) -> Option<Value> {
        let (Op::Math(op), &[a, b]) = self.origin(x)? else { return self.inverted(x) };
        let is_ordered = self.type_of(a).component()?.is_integer();
        let opposite = match op {
            Eq => Ne,
            Ne => Eq,
            Lt if is_ordered => Ge,
            Le if is_ordered => Gt,
            Gt if is_ordered => Le,
            Ge if is_ordered => Lt,
            _ => return None,
        };
        Some(self.math(opposite, &[a, b], ty))
    }

    fn connective(&mut self, op: Math, x: Value, other: Value, ty: Type) -> Option<Value> {
        match (op, self.truth(other)) {
            (And | Or, _) if x == other => Some(x),
            (And | Eq, Some(true)) | (Or | Xor | Ne, Some(false)) => Some(x),
            (And, Some(false)) | (Or, Some(true)) => Some(other),
            (_, Some(_)) => Some(self.math(Not, &[x], ty)),
            _ => None,
        }
    }

    /// A value that is one of two plain constants: the condition, and the constants for true and for false.
    fn choice_of_constants(&mut self, value: Value) -> Option<(Value, [Value; 2])> {
        match self.origin(value)? {
            (Op::Select | Op::MaskIf, &[condition, a, b]) if self.is_plain_constant(a) && self.is_plain_constant(b) => {
                Some((condition, [a, b]))
            }
            (Op::Convert, &[condition]) if self.type_of(condition).component() == Some(Scalar::Bool) => {
                let ty = self.type_of(value);
                Some((condition, [self.builder.filled(ty, 1.0), self.builder.zero(ty)]))
            }
            _ => None,
        }
    }

    pub(super) fn select(&mut self, op: Op, condition: Value, a: Value, b: Value, ty: Type) -> Option<Value> {
        if let Some(truth) = self.truth(condition).or((a == b).then_some(true)) {
            return Some(if truth { a } else { b });
        }
        if let Some(opposite) = self.inverted(condition) {
            return Some(self.emit(op, &[opposite, b, a], ty));
        }
        let arm = |value, position: usize| match self.origin(value) {
            Some((Op::Select | Op::MaskIf, inner)) if inner[0] == condition => inner[position],
            _ => value,
        };
        let arms = [condition, arm(a, 1), arm(b, 2)];
        if arms != [condition, a, b] {
            return Some(self.emit(op, &arms, ty));
        }
        if self.type_of(condition) != ty {
            return None;
        }
        match (self.truth(a), self.truth(b)) {
            (Some(false), Some(true)) => Some(self.math(Not, &[condition], ty)),
            (_, Some(false)) => Some(self.math(And, &[condition, a], ty)),
            (Some(true), _) => Some(self.math(Or, &[condition, b], ty)),
            _ if b == condition => Some(self.math(And, &[condition, a], ty)),
            _ if a == condition => Some(self.math(Or, &[condition, b], ty)),
            _ => None,
        }
    }

    pub(super) fn conversion(&mut self, op: Op, value: Value, ty: Type) -> Option<Value> {
        if self.type_of(value) == ty {
            return Some(value);
        }
        if let Some((condition, choices)) = self.choice_of_constants(value).filter(|_| op == Op::Convert) {
            let [if_true, if_false] = choices.map(|choice| self.emit(op, &[choice], ty));
            return Some(self.emit(Op::Select, &[condition, if_true, if_false], ty));
        }
        let (inner, &[source]) = self.origin(value)? else { return None };
        let scalars = [self.type_of(source).component()?, self.type_of(value).component()?];
        // Between integers of one width, only the sign is read differently.
        let keeps_bits = scalars.iter().all(|it| it.is_integer() && it.bytes() == scalars[0].bytes());
        let is_relaxed = self.builder.flags.contains(InstFlags::RELAXED);
        match (inner, op) {
            (Op::Bitcast, Op::Bitcast) if !is_relaxed => Some(self.emit(op, &[source], ty)),
            (Op::Convert, Op::Convert) if keeps_bits && self.type_of(source) == ty => Some(source),
            _ => None,
        }
    }
}
