//! Rules for operations that only move numbers about. The tangent is the same operation on the tangents.

use seedance_ir::{Op, Values};

use super::super::factor::without_splat;
use super::super::formula::{Site, number};
use super::super::tangents::{Form, Tangent};
use super::follows;

/// An insertion into a composite with more parts than this does not keep their tangents apart.
const MAX_SEPARATE_PARTS: u32 = 32;

pub(super) fn rearrange(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (op, ty) = (site.op, site.ty());
    site.tangents.map(ty, &site.inputs, |builder, tangents| {
        let moved = |(position, (&arg, tangent)): (usize, (_, &Option<_>))| match follows(op, position, 0) {
            true => tangent.unwrap_or_else(|| builder.zero(builder.type_of(arg))),
            false => arg,
        };
        let args: Values = site.args.iter().zip(tangents).enumerate().map(moved).collect();
        Some(builder.value(op, &args, ty))
    })
}

pub(super) fn convert(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (ty, scalar) = (site.ty(), site.shape().scalar);
    site.tangents.map_lanewise(ty, &site.inputs, |builder, tangents| Some(builder.convert(tangents[0]?, scalar)))
}

pub(super) fn construct(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (ty, builder) = (site.ty(), &site.tangents.builder);
    if without_splat(builder, site.results[0]) != site.results[0] {
        site.chain([number(1.0)])
    } else if builder.module.types.part_count(ty).is_none_or(|count| count as usize == site.args.len()) {
        site.tangents.composite(ty, site.inputs.to_vec())
    } else {
        rearrange(site)
    }
}

pub(super) fn shuffle(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let Op::Shuffle(lanes) = site.op else { unreachable!("a shuffle") };
    let keeps_type = site.args.len() == 1 && site.tangents.builder.type_of(site.args[0]) == site.ty();
    if keeps_type && (0..site.shape().rows).all(|lane| lanes.contains(&lane)) {
        Some(site.tangents.permuted(lanes, site.inputs[0]?))
    } else {
        rearrange(site)
    }
}

pub(super) fn extract(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let Op::Extract(index) = site.op else { unreachable!("an extraction") };
    site.tangents.part(site.inputs[0]?, index)
}

pub(super) fn insert(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (Op::Insert(index), ty) = (site.op, site.ty()) else { unreachable!("an insertion") };
    let count =
        site.builder().module.types.part_count(ty).filter(|&count| index < count && count <= MAX_SEPARATE_PARTS);
    let mut parts = match (count, site.inputs[0].map(|whole| &site.tangents.all[whole].form)) {
        (Some(count), None) => vec![None; count as usize],
        (Some(_), Some(Form::Parts(parts))) => parts.clone(),
        _ => return rearrange(site),
    };
    parts[index as usize] = site.inputs[1];
    site.tangents.composite(ty, parts)
}
