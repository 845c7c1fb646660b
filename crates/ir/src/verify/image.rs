//! The images, operands and results of each [`ImageAction`].

use super::typing::{WRONG_TYPES, is_integers};
use super::{Checked, require};
use crate::ImageAction::{Fetch, Gather, Levels, QueryLod, Read, Sample, SampleProjected, Samples, Size, Write};
use crate::Scalar::{F32, I32};
use crate::{
    ArrayLength, Dim, ImageAction, ImageOp, ImageOperands as Operands, ImageType, ImageUse, Module, Type, TypeKind,
    Value,
};

pub(super) fn check(module: &Module, op: ImageOp, args: &[Value], types: &[Type], results: &[Type]) -> Checked {
    require(args.len() == 1 + op.operands.iter().count(), "the arguments do not match the image operands")?;
    let image = module.types.as_image(types[0]).ok_or(WRONG_TYPES)?;
    let has_sampler = matches!(module.types.kind(types[0]), TypeKind::SampledImage(_));
    require(applies(op.action, image, has_sampler), "the action does not apply to this image")?;
    let (required, optional) = operands(op.action, image);
    require(op.operands.contains(required), "an image operand is missing")?;
    require((required | optional).contains(op.operands), "an image operand does not belong")?;
    require(are_compatible(op.operands), "the image operands do not go together")?;
    for (operand, (arg, &ty)) in op.operands.iter().zip(args.iter().zip(types).skip(1)) {
        require(fits(module, op.action, image, operand, ty), WRONG_TYPES)?;
        let is_free = !(Operands::COMPONENT | Operands::OFFSET | Operands::OFFSETS).contains(operand)
            || (op.action, operand) == (Gather, Operands::OFFSET);
        require(is_free || arg.as_constant().is_some(), "an image operand is not a constant")?;
    }
    let results = match results {
        [_, Type::I32] if matches!(op.action, Sample | Gather | Fetch | Read) => &results[..1],
        _ => results,
    };
    require(result(op.action, image).as_slice() == results, WRONG_TYPES)
}

fn applies(action: ImageAction, image: ImageType, has_sampler: bool) -> bool {
    let is_texture = image.usage == ImageUse::Sampled;
    let filters = has_sampler && is_texture && !image.multisampled && image.dim != Dim::Buffer;
    match action {
        _ if image.dim == Dim::Tile => false,
        Sample | QueryLod => filters,
        SampleProjected => filters && !image.arrayed && image.dim != Dim::Cube,
        Gather => filters && matches!(image.dim, Dim::D2 | Dim::Cube | Dim::Rect),
        Fetch => is_texture && image.dim != Dim::Cube,
        Read => !is_texture,
        Write => !is_texture && image.dim != Dim::Subpass,
        Size => image.dim != Dim::Subpass,
        Levels => image.has_levels(),
        Samples => image.multisampled,
    }
}

/// Those that an action needs, and those that it may also have.
fn operands(action: ImageAction, image: ImageType) -> (Operands, Operands) {
    let (none, at) = (Operands::empty(), Operands::COORDINATE);
    let when = |holds, operands| if holds { operands } else { none };
    let (reference, sample) = (when(image.shadow, Operands::REFERENCE), when(image.multisampled, Operands::SAMPLE));
    let (lod, offset) = (when(image.has_levels(), Operands::LOD), when(image.dim != Dim::Cube, Operands::OFFSET));
    let level = Operands::BIAS | Operands::LOD;
    match action {
        Sample | SampleProjected => {
            (at | reference, level | Operands::GRADIENT_X | Operands::GRADIENT_Y | Operands::MIN_LOD | offset)
        }
        Gather => (at | reference, when(!image.shadow, Operands::COMPONENT | level) | offset | Operands::OFFSETS),
        Fetch => (at | sample, lod | offset),
        Read => (at | sample, when(!image.multisampled, Operands::LOD)),
        Write => (at | Operands::TEXEL | sample, when(!image.multisampled, Operands::LOD)),
        Size => (lod, none),
        Levels | Samples => (none, none),
        QueryLod => (at, none),
    }
}

fn are_compatible(operands: Operands) -> bool {
    let at_most_one = |group: Operands| (operands & group).bits().count_ones() <= 1;
    at_most_one(Operands::BIAS | Operands::LOD | Operands::GRADIENT_X)
        && at_most_one(Operands::LOD | Operands::MIN_LOD)
        && at_most_one(Operands::OFFSET | Operands::OFFSETS)
        && operands.contains(Operands::GRADIENT_X) == operands.contains(Operands::GRADIENT_Y)
}

fn fits(module: &Module, action: ImageAction, image: ImageType, operand: Operands, ty: Type) -> bool {
    let (axes, is_filtered) = (image.dim.coordinates(), matches!(action, Sample | SampleProjected | Gather | QueryLod));
    let is_position = |count| if is_filtered { ty == Type::vector(F32, count) } else { is_integers(ty, count) };
    match operand {
        Operands::COORDINATE if action == SampleProjected => is_position(axes + 1),
        Operands::COORDINATE if action == QueryLod => is_position(axes),
        Operands::COORDINATE => is_position(image.coordinates()),
        Operands::LOD | Operands::MIN_LOD | Operands::BIAS | Operands::REFERENCE => is_position(1),
        Operands::GRADIENT_X | Operands::GRADIENT_Y => is_position(axes),
        Operands::TEXEL => ty == Type::vector(image.texel, 4),
        Operands::OFFSET => is_integers(ty, axes),
        Operands::OFFSETS => module.types.as_array(ty) == Some((Type::vector(I32, 2), ArrayLength::Fixed(4))),
        _ => is_integers(ty, 1),
    }
}

fn result(action: ImageAction, image: ImageType) -> Option<Type> {
    Some(match action {
        Sample | SampleProjected if image.shadow => Type::scalar(image.texel),
        Sample | SampleProjected | Gather | Fetch | Read => Type::vector(image.texel, 4),
        Size => Type::vector(I32, image.size_components()),
        Levels | Samples => Type::I32,
        QueryLod => Type::vector(F32, 2),
        Write => return None,
    })
}
