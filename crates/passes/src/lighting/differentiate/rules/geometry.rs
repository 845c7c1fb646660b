//! Rules for the geometric built-ins, each as a few dot products and scaled vectors.

use seedance_ir::Math;

use super::super::formula::{A, B, C, Formula, R, Site, apply, number, select};
use super::super::tangents::Tangent;

/// The dot product of two arguments, which may be scalars.
fn dot(site: &Site<'_, '_>, a: usize, b: usize) -> Formula {
    let op = if site.shape().is_scalar() { Math::Mul } else { Math::Dot };
    apply(op, [Formula::Value(site.args[a]), Formula::Value(site.args[b])])
}

/// The part of the tangent that is across the vector, over the length.
pub(super) fn normalize(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (shape, input) = (site.shape(), site.inputs[0].filter(|_| site.shape().is_vector()));
    let along = site.combine(shape.component(), [(R, input)]);
    let across = site.combine(shape, [(number(1.0), input), (-R, along)]);
    site.combine(shape, [(apply(Math::InverseSqrt, [dot(site, 0, 0)]), across)])
}

pub(super) fn face_forward(site: &mut Site<'_, '_>) -> Option<Tangent> {
    site.chain([select(apply(Math::Lt, [dot(site, 2, 1), number(0.0)]), number(1.0), number(-1.0))])
}

/// `A - 2 dot(A, B) B`
pub(super) fn reflect(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (shape, incident, normal) = (site.shape(), site.inputs[0], site.inputs[1]);
    let cosine = site.combine(shape.component(), [(B, incident), (A, normal)]);
    site.combine(shape, [(number(1.0), incident), (-2.0 * B, cosine), (-2.0 * dot(site, 0, 1), normal)])
}

/// `C A - (C dot(A, B) + sqrt(k)) B` with `k = 1 - C² (1 - dot(A, B)²)`, or zero where `k` is negative.
pub(super) fn refract(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (shape, incident, normal, ratio) = (site.shape(), site.inputs[0], site.inputs[1], site.inputs[2]);
    let cosine = dot(site, 0, 1);
    let cos = || cosine.clone();
    let sin_squared = || 1.0 - cos() * cos();
    let k = || 1.0 - C * C * sin_squared();
    let root = || apply(Math::Sqrt, [k()]);
    let of_cosine = site.combine(shape.component(), [(B, incident), (A, normal)]);
    let of_bend = site.combine(
        shape.component(),
        [(C + C * C * cos() / root(), of_cosine), (cos() - C * sin_squared() / root(), ratio)],
    );
    let refracted = site.combine(shape, [(C, incident), (A, ratio), (-B, of_bend), (-(C * cos() + root()), normal)]);
    site.choose(apply(Math::Gt, [k(), number(0.0)]), refracted, None)
}
