//! Rules for operations with flat stretches or poles.

use seedance_ir::{Math, Op, Value};

use super::super::factor::without_splat;
use super::super::formula::{A, B, C, Formula, R, Site, apply, number, select, unless_zero};
use super::super::tangents::Tangent;

/// `min` and `max`. A tie goes to the first argument, as in GLSL's definitions.
pub(super) fn extreme(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let is_min = matches!(site.op, Op::Math(Math::Min | Math::NanMin));
    let mut is_first = apply(if is_min { Math::Le } else { Math::Ge }, [A, B]);
    if matches!(site.op, Op::Math(Math::NanMin | Math::NanMax)) {
        is_first = apply(Math::Or, [is_first, apply(Math::IsNan, [B])]);
    }
    first_or(site, is_first, site.inputs[1])
}

pub(super) fn clamp(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let bound = site.choose(apply(Math::Gt, [A, C]), site.inputs[2], site.inputs[1]);
    let is_inside = apply(Math::And, [apply(Math::Ge, [A, B]), apply(Math::Le, [A, C])]);
    first_or(site, is_inside, bound)
}

/// The tangent of the first argument where `condition` holds, and elsewhere `otherwise`.
///
/// A select needs its tangents multiplied out, and lighting clamps every cosine. A factor of one or zero keeps the
/// chain of partial derivatives whole, but would turn an infinite tangent into a NaN. A cosine has none.
fn first_or(site: &mut Site<'_, '_>, condition: Formula, otherwise: Option<Tangent>) -> Option<Tangent> {
    let may_drop_nan = matches!(site.op, Op::Math(Math::NanMin | Math::NanMax | Math::NanClamp));
    if otherwise.is_none() && !may_drop_nan && is_cosine(site, site.args[0]) {
        return site.chain([select(condition, number(1.0), number(0.0))]);
    }
    site.choose(condition, site.inputs[0], otherwise)
}

/// Whether `value` is a dot product, a constant minus one, or a vector of them.
fn is_cosine(site: &Site<'_, '_>, value: Value) -> bool {
    let function = &*site.tangents.builder.function;
    let operation = |value| function.producer(value).map(|inst| (function[inst].op, function.args(inst)));
    let is_dot = |value| matches!(operation(value), Some((Op::Math(Math::Dot), _)));
    match operation(value) {
        Some((Op::Math(Math::Sub), &[minuend, product])) => site.number_in(minuend).is_some() && is_dot(product),
        Some((Op::Construct, lanes)) => lanes.iter().all(|&lane| is_dot(lane)),
        _ => is_dot(value),
    }
}

pub(super) fn smooth_step(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let t = || (C - A) / (B - A);
    let bump = || t() * (1.0 - t());
    let slope = || 6.0 * bump() / (B - A);
    let inside = site.chain([slope() * (t() - 1.0), -slope() * t(), slope()]);
    site.choose(apply(Math::Gt, [bump(), number(0.0)]), inside, None)
}

pub(super) fn power(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let by_base = match site.number_in(site.args[1]) {
        Some(exponent @ (0.0 | 1.0)) => number(exponent),
        Some(2.0) => 2.0 * A,
        Some(3.0) => 3.0 * A * A,
        Some(4.0) => 4.0 * A * A * A,
        Some(5.0) => {
            let square = Formula::Value(site.value(&(A * A)));
            5.0 * square.clone() * square
        }
        Some(exponent @ 1.0..) => exponent * apply(Math::Pow, [A, number(exponent - 1.0)]),
        _ => B * unless_zero(A, R / A),
    };
    site.chain([by_base, unless_zero(A, R * apply(Math::Log, [A]))])
}

pub(super) fn divide(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let by_divisor = near_pole(site, 1, R / B);
    site.chain([1.0 / B, -by_divisor])
}

pub(super) fn inverse_sqrt(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let cube = near_pole(site, 0, R * R * R);
    site.chain([-0.5 * cube])
}

/// `partial`, which is infinite where the argument at `position` is zero, and overflows near there. A guard is worth its
/// cost only where the shader clamps that argument to a bound that may be so small.
fn near_pole(site: &Site<'_, '_>, position: usize, partial: Formula) -> Formula {
    const TINY: f64 = 1e-12;
    let (builder, argument) = (&site.tangents.builder, Formula::Argument(position));
    let Some(inst) = builder.function.producer(without_splat(builder, site.args[position])) else { return partial };
    let bounds = match (builder.function[inst].op, builder.function.args(inst)) {
        (Op::Math(Math::Min | Math::Max | Math::NanMin | Math::NanMax), args) => args,
        (Op::Math(Math::Clamp | Math::NanClamp), args) => &args[1..],
        _ => return partial,
    };
    let numbers: Vec<_> = bounds.iter().filter_map(|&bound| site.number_in(bound)).collect();
    match numbers.iter().find(|bound| bound.abs() < TINY) {
        Some(&bound) => select(apply(Math::Eq, [argument, number(bound)]), number(0.0), partial),
        None if numbers.len() + 1 < builder.function.args(inst).len() => unless_zero(argument, partial),
        None => partial,
    }
}
