//! Rules for operations with flat stretches or poles.

use seedance_ir::{Math, Op};

use super::super::formula::{A, B, C, Formula, R, Site, apply, number, unless_zero};
use super::super::tangents::Tangent;

/// `min` and `max`. A tie goes to the first argument, as in GLSL's definitions.
pub(super) fn extreme(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let is_min = matches!(site.op, Op::Math(Math::Min | Math::NanMin));
    let mut is_first = apply(if is_min { Math::Le } else { Math::Ge }, [A, B]);
    if matches!(site.op, Op::Math(Math::NanMin | Math::NanMax)) {
        is_first = apply(Math::Or, [is_first, apply(Math::IsNan, [B])]);
    }
    site.choose(is_first, site.inputs[0], site.inputs[1])
}

pub(super) fn clamp(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let bound = site.choose(apply(Math::Gt, [A, C]), site.inputs[2], site.inputs[1]);
    let is_inside = apply(Math::And, [apply(Math::Ge, [A, B]), apply(Math::Le, [A, C])]);
    site.choose(is_inside, site.inputs[0], bound)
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

/// `partial`, which is infinite where the argument at `position` is zero. So is the result, so the guard is worth its
/// cost only where the shader clamps that argument to what may be zero.
fn near_pole(site: &Site<'_, '_>, position: usize, partial: Formula) -> Formula {
    let builder = &site.tangents.builder;
    let argument = super::super::factor::without_splat(builder, site.args[position]);
    let is_clamped = builder.function.producer(argument).is_some_and(|inst| {
        let is_zero_or_unknown = |&bound: &_| site.number_in(bound).is_none_or(|bound| bound == 0.0);
        match (builder.function[inst].op, builder.function.args(inst)) {
            (Op::Math(Math::Min | Math::Max | Math::NanMin | Math::NanMax), args) => {
                args.iter().all(is_zero_or_unknown)
            }
            (Op::Math(Math::Clamp | Math::NanClamp), args) => args[1..].iter().any(is_zero_or_unknown),
            _ => false,
        }
    });
    if is_clamped { unless_zero(Formula::Argument(position), partial) } else { partial }
}
