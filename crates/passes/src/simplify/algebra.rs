//! Identities of arithmetic.

use seedance_ir::Math::{self, *};
use seedance_ir::{ConstantKind, InstFlags, Op, Scalar, Type, Value};

use super::Simplifier;

/// A value `x` in an operation with a plain constant.
#[derive(Clone, Copy)]
struct WithConstant {
    op: Math,
    x: Value,
    constant: Value,
    constant_first: bool,
}

impl Simplifier<'_> {
    pub(super) fn algebra(&mut self, op: Math, args: &[Value], ty: Type) -> Option<Value> {
        let scalar = self.type_of(args[0]).component()?;
        if scalar == Scalar::Bool || scalar.is_float() && self.builder.flags.contains(InstFlags::PRECISE) {
            return None;
        }
        match *args {
            [x] => self.unary(op, x, ty),
            [a, b] => (self.with_constant(op, a, b))
                .and_then(|it| self.identity(it, ty).or_else(|| self.reassociate(it, ty)))
                .or_else(|| self.binary(op, a, b, ty)),
            [a, b, c] => self.ternary(op, [a, b, c], ty),
            _ => None,
        }
    }

    /// The number in every component of a plain constant. A 64-bit integer may be rounded, but never to 0 or 1.
    pub(super) fn number_in(&self, value: Value) -> Option<f64> {
        let constants = &self.builder.module.constants;
        let mut constant = value.as_constant()?;
        while let ConstantKind::Composite(parts) = constants.kind(constant) {
            constant = parts.first().copied().filter(|first| parts.iter().all(|part| part == first))?;
        }
        let scalar = constants.ty(constant).component()?;
        match constants.kind(constant) {
            ConstantKind::Scalar(bits) if scalar.is_float() => Some(f64::from_bits(bits)),
            ConstantKind::Scalar(bits) if scalar.is_signed() => Some(bits as i64 as f64),
            ConstantKind::Scalar(bits) => Some(bits as f64),
            _ => None,
        }
    }

    pub(super) fn is_plain_constant(&self, value: Value) -> bool {
        value.as_constant().is_some_and(|constant| !self.builder.module.constants.is_specialized(constant))
    }

    fn with_constant(&self, op: Math, a: Value, b: Value) -> Option<WithConstant> {
        let constant_first = !self.is_plain_constant(b);
        let (x, constant) = if constant_first { (b, a) } else { (a, b) };
        self.is_plain_constant(constant).then_some(WithConstant { op, x, constant, constant_first })
    }

    /// The arithmetic that gave `value`, if it was held to the same precision as the instruction at hand.
    fn arithmetic(&self, value: Value) -> Option<(Math, &[Value])> {
        let function = &*self.builder.function;
        let inst = function.producer(value).filter(|&inst| function[inst].flags == self.builder.flags)?;
        if let Op::Math(op) = function[inst].op { Some((op, function.args(inst))) } else { None }
    }

    fn negated(&self, value: Value) -> Option<Value> {
        if let (Neg, &[x]) = self.arithmetic(value)? { Some(x) } else { None }
    }

    fn unary(&mut self, op: Math, x: Value, ty: Type) -> Option<Value> {
        match (op, self.arithmetic(x)?) {
            (Neg, (Neg, &[inner])) | (Transpose, (Transpose, &[inner])) => Some(inner),
            (Abs, (Abs, _)) | (Sign, (Sign, _)) => Some(x),
            (Floor | Ceil | Trunc | Round | RoundEven, (Floor | Ceil | Trunc | Round | RoundEven, _)) => Some(x),
            (Abs | Cos, (Neg, &[inner])) => Some(self.math(op, &[inner], ty)),
            (Neg, (inner @ (Mul | Scale), &[a, b])) if self.is_plain_constant(b) => {
                let opposite = self.math(Neg, &[b], self.type_of(b));
                Some(self.math(inner, &[a, opposite], ty))
            }
            _ => None,
        }
    }

    /// The rules for a constant that is the same in every lane.
    fn identity(&mut self, it: WithConstant, ty: Type) -> Option<Value> {
        let WithConstant { op, x, constant, constant_first } = it;
        let (number, is_float) = (self.number_in(constant)?, ty.component()?.is_float());
        Some(match (op, number, constant_first) {
            (Add | Or | Xor, 0.0, _) | (Sub | Shl | Shr, 0.0, false) => x,
            (Mul, 1.0, _) | (Scale | Div | Pow, 1.0, false) | (And, -1.0, _) => x,
            (Mul | Scale | And | Dot | MatMul, 0.0, _) | (Div | Shl | Shr, 0.0, true) => self.builder.zero(ty),
            (Mod, 1.0, false) if !is_float => self.builder.zero(ty),
            (Sub, 0.0, true) | (Mul, -1.0, _) | (Div, -1.0, false) => self.math(Neg, &[x], ty),
            (Scale, -1.0, false) if !ty.as_numeric()?.is_matrix() => self.math(Neg, &[x], ty),
            (Pow, 2.0, false) => self.math(Mul, &[x, x], ty),
            (Pow, 0.0, false) => self.builder.filled(ty, 1.0),
            (Pow, 2.0, true) => self.math(Exp2, &[x], ty),
            (Div, _, false) if is_float && has_exact_reciprocal(number) => {
                let reciprocal = self.builder.filled(ty, 1.0 / number);
                self.math(Mul, &[x, reciprocal], ty)
            }
            _ => return None,
        })
    }

    /// Joins the constants of two operations in a row.
    fn reassociate(&mut self, outer: WithConstant, ty: Type) -> Option<Value> {
        let (op, &[a, b]) = self.arithmetic(outer.x)? else { return None };
        let (inner, is_float) = (self.with_constant(op, a, b)?, ty.component()?.is_float());
        if is_float && self.context.is_invariant {
            return None;
        }
        let constants = [inner.constant, outer.constant];
        match (inner.op, outer.op) {
            (Add | Sub, Add | Sub) => self.join_terms(inner, outer, ty),
            (Mul, Mul) | (And, And) | (Or, Or) | (Xor, Xor) => {
                let joined = self.join(op, constants, ty)?;
                Some(self.math(op, &[inner.x, joined], ty))
            }
            (Scale, Scale) if !inner.constant_first && !outer.constant_first => {
                let joined = self.join(Mul, constants, self.type_of(inner.constant))?;
                Some(self.math(Scale, &[inner.x, joined], ty))
            }
            (Mul, Scale) | (Scale, Mul) if self.type_of(inner.x) == ty && self.type_of(outer.x) == ty => {
                let joined = self.join(Scale, if op == Mul { constants } else { [constants[1], constants[0]] }, ty)?;
                Some(self.math(Mul, &[inner.x, joined], ty))
            }
            (Mul, Div) if is_float && !outer.constant_first => {
                let joined = self.join(Div, constants, ty)?;
                Some(self.math(Mul, &[inner.x, joined], ty))
            }
            (Div, Mul) if is_float && inner.constant_first => {
                let joined = self.join(Mul, constants, ty)?;
                Some(self.math(Div, &[joined, inner.x], ty))
            }
            (Div, Mul) if is_float => {
                let joined = self.join(Div, [outer.constant, inner.constant], ty)?;
                Some(self.math(Mul, &[inner.x, joined], ty))
            }
            _ => None,
        }
    }

    fn join_terms(&mut self, inner: WithConstant, outer: WithConstant, ty: Type) -> Option<Value> {
        // Each is `±x + term`.
        let negates = |it: WithConstant| it.op == Sub && it.constant_first;
        let [first, second] = [inner, outer].map(|it| match it.op == Sub && !it.constant_first {
            true => self.math(Neg, &[it.constant], ty),
            false => it.constant,
        });
        let joined = self.join(if negates(outer) { Sub } else { Add }, [second, first], ty)?;
        Some(match negates(inner) != negates(outer) {
            true => self.math(Sub, &[joined, inner.x], ty),
            false => self.math(Add, &[inner.x, joined], ty),
        })
    }

    /// `op` of two plain constants, unless floats come near overflow or underflow, or are so large that adding and
    /// subtracting them is a way to round.
    fn join(&mut self, op: Math, constants: [Value; 2], ty: Type) -> Option<Value> {
        let limit = if matches!(op, Add | Sub) || ty.component() == Some(Scalar::F16) { 128.0 } else { 1e12 };
        let is_moderate = |number: f64| {
            let is_large_enough = matches!(op, Add | Sub) || number.abs() >= 1.0 / limit || number == 0.0 && op != Div;
            number.abs() <= limit && is_large_enough
        };
        let table = &self.builder.module.constants;
        let are_moderate = constants.iter().filter_map(|value| value.as_constant()).all(|it| match table.kind(it) {
            ConstantKind::Composite(parts) => parts.iter().all(|&part| table.as_float(part).is_none_or(is_moderate)),
            _ => table.as_float(it).is_none_or(is_moderate),
        });
        are_moderate.then(|| self.math(op, &constants, ty))
    }

    fn binary(&mut self, op: Math, a: Value, b: Value, ty: Type) -> Option<Value> {
        let is_float = ty.component()?.is_float();
        match op {
            Min | Max | And | Or if a == b => Some(a),
            Sub | Xor if a == b && !is_float => Some(self.builder.zero(ty)),
            Add | Sub => self.sum(op, a, b, ty),
            Mul | Div => match (self.negated(a), self.negated(b)) {
                (Some(a), Some(b)) if is_float || op == Mul => Some(self.math(op, &[a, b], ty)),
                (Some(a), None) if op == Mul && self.is_plain_constant(b) => {
                    let opposite = self.math(Neg, &[b], ty);
                    Some(self.math(Mul, &[a, opposite], ty))
                }
                _ if op == Mul && is_float => self.scale(a, b, ty).or_else(|| self.scale(b, a, ty)),
                _ => None,
            },
            Dot => self.pick_lane(a, b, ty).or_else(|| self.pick_lane(b, a, ty)),
            _ => None,
        }
    }

    fn sum(&mut self, op: Math, a: Value, b: Value, ty: Type) -> Option<Value> {
        if let Some(b) = self.negated(b) {
            return Some(self.math(if op == Add { Sub } else { Add }, &[a, b], ty));
        }
        if let Some(a) = self.negated(a).filter(|_| op == Add) {
            return Some(self.math(Sub, &[b, a], ty));
        }
        // On floats these would undo compensated sums.
        match (op, self.arithmetic(a).filter(|_| ty.component().is_some_and(Scalar::is_integer))?) {
            (Add, (Sub, &[x, y])) | (Sub, (Add, &[x, y])) if y == b => Some(x),
            (Sub, (Add, &[y, x])) if y == b => Some(x),
            _ => None,
        }
    }

    /// A product with a scalar that was repeated to fill a vector.
    fn scale(&mut self, vector: Value, repeated: Value, ty: Type) -> Option<Value> {
        let factor = self.repeated_scalar(repeated)?;
        Some(self.math(Scale, &[vector, factor], ty))
    }

    /// A dot product with an axis.
    fn pick_lane(&mut self, vector: Value, axis: Value, ty: Type) -> Option<Value> {
        let constants = &self.builder.module.constants;
        let ConstantKind::Composite(parts) = constants.kind(axis.as_constant()?) else { return None };
        let lane = parts.iter().position(|&part| constants.as_float(part) == Some(1.0))?;
        let zeros = parts.iter().filter(|&&part| constants.as_float(part) == Some(0.0)).count();
        (zeros + 1 == parts.len()).then(|| self.emit(Op::Extract(lane as u32), &[vector], ty))
    }

    fn ternary(&mut self, op: Math, [a, b, c]: [Value; 3], ty: Type) -> Option<Value> {
        match (op, self.number_in(a), self.number_in(b), self.number_in(c)) {
            (Mix, _, _, Some(0.0)) => Some(a),
            (Mix, _, _, Some(1.0)) => Some(b),
            (Mix, ..) if a == b => Some(a),
            (Mix, Some(0.0), ..) => Some(self.math(Mul, &[b, c], ty)),
            (Fma, Some(0.0), ..) | (Fma, _, Some(0.0), _) => Some(c),
            (Fma, Some(1.0), ..) => Some(self.math(Add, &[b, c], ty)),
            (Fma, _, Some(1.0), _) => Some(self.math(Add, &[a, c], ty)),
            (Fma, _, _, Some(0.0)) => Some(self.math(Mul, &[a, b], ty)),
            (Clamp, ..) => self.arithmetic(a).filter(|&(inner, args)| inner == Clamp && args[1..] == [b, c]).map(|_| a),
            _ => None,
        }
    }
}

/// Whether `number` is a power of two whose reciprocal every float type holds.
fn has_exact_reciprocal(number: f64) -> bool {
    const FRACTION_BITS: u64 = (1 << 52) - 1;
    number.to_bits() & FRACTION_BITS == 0 && (1.0 / 16384.0..=16384.0).contains(&number.abs())
}
