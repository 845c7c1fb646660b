//! Rules for products that mix lanes, and for functions of a matrix.

use seedance_ir::{Builder, Math, Op, Value};

use super::super::factor::{Factor, nonzero_part, single_lane};
use super::super::formula::Site;
use super::super::tangents::Tangent;

fn add_all(builder: &mut Builder<'_>, terms: impl IntoIterator<Item = Value>) -> Option<Value> {
    terms.into_iter().reduce(|a, b| builder.math(Math::Add, &[a, b]))
}

/// Anything that is linear in each of its two arguments.
pub(super) fn product(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (Op::Math(op), &[a, b], ty) = (site.op, &site.args[..], site.ty()) else { unreachable!("a product") };
    site.tangents.map(ty, &site.inputs, |builder, tangents| {
        let first = tangents[0].map(|tangent| builder.math(op, &[tangent, b]));
        let second = tangents[1].map(|tangent| times_tangent(builder, op, a, tangent));
        add_all(builder, first.into_iter().chain(second))
    })
}

/// A matrix times a vector with one lane is a column.
fn times_tangent(builder: &mut Builder<'_>, op: Math, a: Value, tangent: Value) -> Value {
    let is_transform = op == Math::MatMul && builder.numeric_of(tangent).is_vector();
    let Some((lane, length)) = single_lane(builder, tangent).filter(|_| is_transform) else {
        return builder.math(op, &[a, tangent]);
    };
    let (column, shape) = (builder.extract(a, lane), builder.numeric_of(a).column());
    Factor { vector: Some(column), ..Factor::of(builder, length) }.value(builder, shape)
}

/// A determinant is linear in each column. Unlike the formula with the inverse, this holds for a singular matrix.
pub(super) fn determinant(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (matrix, ty) = (site.args[0], site.ty());
    site.tangents.map(ty, &site.inputs, |builder, tangents| {
        let terms: Vec<_> = (0..builder.numeric_of(matrix).columns.into())
            .filter_map(|index| {
                let column = nonzero_part(builder, tangents[0]?, index)?;
                let moved = builder.insert(matrix, index, column);
                Some(builder.math(Math::Determinant, &[moved]))
            })
            .collect();
        add_all(builder, terms)
    })
}

/// `-R dA R`
pub(super) fn inverse(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (result, ty, scalar) = (site.results[0], site.ty(), site.shape().component());
    let minus_one = site.builder().filled(scalar.into(), -1.0);
    let negated = site.builder().math(Math::Scale, &[result, minus_one]);
    site.tangents.map(ty, &site.inputs, |builder, tangents| {
        let left = builder.math(Math::MatMul, &[negated, tangents[0]?]);
        Some(builder.math(Math::MatMul, &[left, result]))
    })
}
