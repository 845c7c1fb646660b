//! Partial derivatives, kept as unevaluated products.
//!
//! Signs and constants then cost nothing, scalars meet each other before they meet a vector, and a sum takes out
//! what its terms have in common.

use seedance_ir::{Builder, ConstantKind, Math, Numeric, Op, Scalar, Type, Value};
use smallvec::SmallVec;

/// `number`, times each of the `scalars`, times `vector`. Without a vector it is the same in every lane.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Factor {
    pub(super) number: f64,
    pub(super) scalars: SmallVec<[Value; 4]>,
    pub(super) vector: Option<Value>,
}

impl Factor {
    pub(super) const ONE: Self = Self::number(1.0);

    pub(super) const fn number(number: f64) -> Self {
        Self { number, scalars: SmallVec::new_const(), vector: None }
    }

    pub(super) fn of(builder: &Builder<'_>, value: Value) -> Self {
        let value = without_splat(builder, value);
        match value.as_constant().and_then(|constant| builder.module.constants.as_float(constant)) {
            Some(number) => Self::number(number),
            None if builder.numeric_of(value).is_scalar() => {
                Self { scalars: SmallVec::from_slice(&[value]), ..Self::ONE }
            }
            None => Self { vector: Some(value), ..Self::ONE },
        }
    }

    /// The product, lane by lane.
    pub(super) fn times(&self, builder: &mut Builder<'_>, other: &Self) -> Self {
        let vector = match (self.vector, other.vector) {
            (Some(a), Some(b)) => Some(builder.math(Math::Mul, &[a, b])),
            (a, b) => a.or(b),
        };
        Self { vector, ..self.times_scalars_of(other) }
    }

    pub(super) fn times_scalars_of(&self, other: &Self) -> Self {
        let scalars = self.scalars.iter().chain(&other.scalars).copied().collect();
        Self { number: self.number * other.number, scalars, vector: self.vector }
    }

    /// The sum over the lanes of the product, where both stand for vectors of `shape`.
    pub(super) fn dot(&self, builder: &mut Builder<'_>, other: &Self, shape: Numeric) -> Self {
        let [a, b] = [self, other].map(|factor| factor.vector.unwrap_or_else(|| builder.filled(shape.into(), 1.0)));
        let dot = match single_lane(builder, b) {
            Some((lane, value)) => {
                let part = builder.extract(a, lane);
                Self::of(builder, part).times_scalars_of(&Self::of(builder, value))
            }
            None => {
                let dot = builder.math(Math::Dot, &[a, b]);
                Self::of(builder, dot)
            }
        };
        Self { vector: None, ..self.times_scalars_of(other).times_scalars_of(&dot) }
    }

    /// The same with at most one scalar and no constant but a sign, for a factor that is about to be used repeatedly.
    pub(super) fn shared(self, builder: &mut Builder<'_>, scalar: Scalar) -> Self {
        if self.scalars.len() < 2 {
            return self;
        }
        let magnitude = Self { number: self.number.abs(), scalars: self.scalars, vector: None };
        let product = magnitude.value(builder, Numeric::scalar(scalar));
        Self { number: self.number.signum(), scalars: SmallVec::from_slice(&[product]), vector: self.vector }
    }

    /// The sum of `terms`. Later ones are added first, since they tend to have more in common.
    pub(super) fn sum(
        builder: &mut Builder<'_>,
        terms: impl DoubleEndedIterator<Item = Self>,
        shape: Numeric,
    ) -> Option<Self> {
        const MAX_LOOKBACK: usize = 8;
        // Multiples of one vector add up as scalars.
        let mut groups: SmallVec<[Self; 2]> = SmallVec::new();
        for term in terms.rev() {
            match groups.iter_mut().rev().take(MAX_LOOKBACK).find(|group| group.vector == term.vector) {
                Some(group) => *group = term.plus(builder, group.clone(), shape),
                None => groups.push(term),
            }
        }
        groups.into_iter().reduce(|sum, group| group.plus(builder, sum, shape))
    }

    fn plus(mut self, builder: &mut Builder<'_>, mut other: Self, shape: Numeric) -> Self {
        // Zero has a sign too, which must not be taken out as that of the sum.
        if self.number == 0.0 || other.number == 0.0 {
            return if self.number == 0.0 { other } else { self };
        }
        let mut common = Self::ONE;
        self.scalars.retain(|&mut scalar| {
            let twin = other.scalars.iter().position(|&other| other == scalar);
            common.scalars.extend(twin.map(|position| other.scalars.remove(position)));
            twin.is_none()
        });
        if self.vector == other.vector {
            (common.vector, other.vector) = (self.vector.take(), None);
        }
        let shape = if self.vector.or(other.vector).is_some() { shape } else { shape.component() };
        if shape.is_scalar() && self.scalars.is_empty() && other.scalars.is_empty() {
            return Self { number: self.number + other.number, ..common };
        }
        // Leave the first term positive, so that a sign becomes a subtraction and not a negation.
        if self.number < 0.0 && other.number > 0.0 {
            std::mem::swap(&mut self, &mut other);
        }
        let op = if (self.number < 0.0) == (other.number < 0.0) { Math::Add } else { Math::Sub };
        let is_shared = self.number.abs() == other.number.abs();
        common.number = if is_shared { self.number } else { self.number.signum() };
        let terms = [self, other]
            .map(|term| Self { number: if is_shared { 1.0 } else { term.number.abs() }, ..term }.value(builder, shape));
        let sum = builder.math(op, &terms);
        common.times(builder, &Self::of(builder, sum))
    }

    /// Multiplies it out.
    pub(super) fn value(&self, builder: &mut Builder<'_>, shape: Numeric) -> Value {
        if self.number == 0.0 {
            return builder.zero(shape.into());
        }
        let number = (self.number.abs() != 1.0 || self.scalars.is_empty() && self.vector.is_none())
            .then(|| builder.filled(Type::scalar(shape.scalar), self.number));
        let scalar = self.scalars.iter().copied().chain(number).reduce(|a, b| multiply(builder, a, b));
        let first = scalar.or(self.vector).expect("a number stands in for both");
        let signed = if number.is_none() && self.number < 0.0 { builder.math(Math::Neg, &[first]) } else { first };
        match (self.vector, scalar) {
            (Some(vector), Some(_)) => builder.math(Math::Scale, &[vector, signed]),
            _ => builder.splat(signed, shape),
        }
    }
}

/// The product of two scalars. A factor that is one or zero by a condition becomes a select of the other.
fn multiply(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    let [one, zero] = [1.0, 0.0].map(|number| builder.filled(builder.type_of(a), number));
    let function = &*builder.function;
    let condition = |gate| {
        let select = function.producer(gate).filter(|&inst| function[inst].op == Op::Select)?;
        (function.args(select)[1..] == [one, zero]).then(|| function.args(select)[0])
    };
    match (condition(a), condition(b)) {
        (_, Some(condition)) => builder.select(condition, a, zero),
        (Some(condition), _) => builder.select(condition, b, zero),
        _ => builder.math(Math::Mul, &[a, b]),
    }
}

/// The scalar that fills `value`, if it is a vector that is known to be so made, and otherwise `value`.
pub(super) fn without_splat(builder: &Builder<'_>, value: Value) -> Value {
    fn repeated<T: Copy + PartialEq>(parts: &[T], lanes: u8) -> Option<T> {
        (parts.len() == lanes.into() && parts.iter().all(|&part| part == parts[0])).then(|| parts[0])
    }
    let Some(shape) = builder.type_of(value).as_numeric().filter(|shape| shape.is_vector()) else { return value };
    let scalar =
        match (value.as_constant().map(|all| builder.module.constants.kind(all)), builder.function.producer(value)) {
            (Some(ConstantKind::Composite(parts)), _) => repeated(parts, shape.rows).map(Value::from),
            (_, Some(inst)) if builder.function[inst].op == Op::Construct => {
                repeated(builder.function.args(inst), shape.rows)
            }
            _ => None,
        };
    scalar.unwrap_or(value)
}

/// The position and value of the one lane of `vector` that is not known to be zero, if there is just one.
pub(super) fn single_lane(builder: &Builder<'_>, vector: Value) -> Option<(u32, Value)> {
    if let Some(ConstantKind::Composite(parts)) = vector.as_constant().map(|all| builder.module.constants.kind(all)) {
        let mut nonzero = (0..).zip(parts).filter(|&(_, &part)| !builder.module.constants.is_zero(part));
        return nonzero.next().filter(|_| nonzero.next().is_none()).map(|(lane, &part)| (lane, part.into()));
    }
    let inst = builder.function.producer(vector)?;
    match (builder.function[inst].op, builder.function.args(inst)) {
        (Op::Insert(lane), &[rest, value]) if nonzero(builder, rest).is_none() => Some((lane, value)),
        _ => None,
    }
}

/// `value`, unless it is the constant zero.
pub(super) fn nonzero(builder: &Builder<'_>, value: Value) -> Option<Value> {
    Some(value).filter(|value| !value.as_constant().is_some_and(|constant| builder.module.constants.is_zero(constant)))
}

/// Part `index` of `composite`, unless it is known to be zero.
pub(super) fn nonzero_part(builder: &mut Builder<'_>, mut composite: Value, index: u32) -> Option<Value> {
    const MAX_INSERTS: usize = 4;
    for _ in 0..MAX_INSERTS {
        let Some(inst) = builder.function.producer(composite) else { break };
        let (args, count) = (builder.function.args(inst), builder.module.types.part_count(builder.type_of(composite)));
        match builder.function[inst].op {
            Op::Construct if count == Some(args.len() as u32) => return nonzero(builder, *args.get(index as usize)?),
            Op::Insert(written) if written == index => return nonzero(builder, args[1]),
            Op::Insert(_) => composite = args[0],
            _ => break,
        }
    }
    let part = builder.extract(composite, index);
    nonzero(builder, part)
}

#[cfg(test)]
mod tests {
    use seedance_ir::{Function, Module, Stage};

    use super::*;

    #[test]
    fn a_negative_zero_does_not_change_the_sign_of_a_sum() {
        let mut module = Module::new(Stage::Compute, Default::default());
        let mut function = Function::new(None, Vec::new(), Default::default());
        let body = function.body();
        let x = function.add_param(body, Type::F32);
        let mut builder = Builder::new(&mut module, &mut function, body);
        let (term, zero) = (Factor::of(&builder, x), Factor::number(-0.0));
        for terms in [[term.clone(), zero.clone()], [zero, term.clone()]] {
            assert_eq!(Factor::sum(&mut builder, terms.into_iter(), Numeric::scalar(Scalar::F32)), Some(term.clone()));
        }
    }
}
