//! AMD's functions.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::ImageAction::{self, *};
use seedance_ir::intrinsic::Amd;
use seedance_ir::{ImageOperands as Operands, Scalar};

use super::images::{COMPONENT, LOD, OFFSET, OFFSETS, TEXEL};
use super::vocabulary::*;
use crate::builtins::image::{Family, SPARSE};

const UINT64: Slot = exactly(Scalar::U64, 1);
const QUAD: Slot = exactly(Scalar::U32, 4);
const MASKS: Slot = exactly(Scalar::U32, 3);

const fn of_three(operation: Amd) -> Overload {
    op(T, &[T, T, T], operation.op()).over(Scalars::NUMBERS).since(Since::only(&[AMD_shader_trinary_minmax]))
}

const fn gcn(result: Slot, params: &'static [Slot], operation: Amd) -> Overload {
    op(result, params, operation.op()).since(Since::only(&[AMD_gcn_shader]))
}

const fn ballot(result: Slot, params: &'static [Slot], operation: Amd) -> Overload {
    op(result, params, operation.op()).over(Scalars::NUMBERS).since(Since::only(&[AMD_shader_ballot]))
}

const fn group(operation: Amd) -> Overload {
    ballot(T, &[T], operation)
}

const fn gather(extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Texture, Gather, extras).since(Since::only(&[AMD_texture_gather_bias_lod]))
}

const fn storage(action: ImageAction, extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Storage, action, extras).since(Since::only(&[AMD_shader_image_load_store_lod]))
}

const fn fragments(mask: bool) -> Overload {
    Overload::image(Family::Fragments { mask }, Read, &[]).since(Since::only(&[AMD_shader_fragment_mask]))
}

functions! {
    /// The least of three.
    "min3": of_three(Amd::MinOfThree);
    /// The greatest of three.
    "max3": of_three(Amd::MaxOfThree);
    /// The median of three.
    "mid3": of_three(Amd::MidOfThree);

    /// The face of a cube map that a direction points at, from 0 to 5.
    "cubeFaceIndexAMD": gcn(FLOAT, &[VEC3], Amd::CubeFaceIndex);
    /// Where on its face of a cube map a direction points.
    "cubeFaceCoordAMD": gcn(VEC2, &[VEC3], Amd::CubeFaceCoordinate);
    /// The clock of the processor that runs this invocation.
    "timeAMD": gcn(UINT64, &[], Amd::Time);

    /// `textureGather`, at a given level.
    "textureGatherLodAMD": gather(&[LOD]), gather(&[LOD, COMPONENT]);
    /// `textureGatherOffset`, at a given level.
    "textureGatherLodOffsetAMD": gather(&[LOD, OFFSET]), gather(&[LOD, OFFSET, COMPONENT]);
    /// `textureGatherOffsets`, at a given level.
    "textureGatherLodOffsetsAMD": gather(&[LOD, OFFSETS]), gather(&[LOD, OFFSETS, COMPONENT]);
    /// The sparse form of `textureGatherLodAMD`.
    "sparseTextureGatherLodAMD": gather(&[LOD, SPARSE]), gather(&[LOD, SPARSE, COMPONENT]);
    /// The sparse form of `textureGatherLodOffsetAMD`.
    "sparseTextureGatherLodOffsetAMD": gather(&[LOD, OFFSET, SPARSE]), gather(&[LOD, OFFSET, SPARSE, COMPONENT]);
    /// The sparse form of `textureGatherLodOffsetsAMD`.
    "sparseTextureGatherLodOffsetsAMD": gather(&[LOD, OFFSETS, SPARSE]), gather(&[LOD, OFFSETS, SPARSE, COMPONENT]);
    /// `imageLoad`, at a given level.
    "imageLoadLodAMD": storage(Read, &[LOD]);
    /// `imageStore`, at a given level.
    "imageStoreLodAMD": storage(Write, &[LOD, TEXEL]);
    /// The sparse form of `imageLoadLodAMD`.
    "sparseImageLoadLodAMD": storage(Read, &[LOD, SPARSE]);
    /// Four bits for each sample of a texel, which say which of its stored colors that sample has.
    "fragmentMaskFetchAMD": fragments(true);
    /// One of the stored colors of a multisampled texel.
    "fragmentFetchAMD": fragments(false);

    /// The value in the invocation of this quad that a constant vector chooses for each.
    "swizzleInvocationsAMD": ballot(T, &[T, QUAD], Amd::Swizzle);
    /// The value in the invocation whose number is this one's, after `&`, `|` and `^` with three constant masks.
    "swizzleInvocationsMaskedAMD": ballot(T, &[T, MASKS], Amd::SwizzleMasked);
    /// The second value in the given invocation, and the first in all others.
    "writeInvocationAMD": ballot(T, &[T, T, UINT], Amd::WriteInvocation);
    /// How many invocations a ballot has before this one.
    "mbcntAMD": ballot(UINT, &[UINT64], Amd::CountBelow);

    /// The sum over the invocations of a wholly active subgroup.
    "addInvocationsAMD": group(Amd::Add);
    /// The minimum over the invocations of a wholly active subgroup.
    "minInvocationsAMD": group(Amd::Min);
    /// The maximum over the invocations of a wholly active subgroup.
    "maxInvocationsAMD": group(Amd::Max);
    /// The sum over the invocations of a wholly active subgroup up to this one.
    "addInvocationsInclusiveScanAMD": group(Amd::InclusiveAdd);
    /// The minimum over the invocations of a wholly active subgroup up to this one.
    "minInvocationsInclusiveScanAMD": group(Amd::InclusiveMin);
    /// The maximum over the invocations of a wholly active subgroup up to this one.
    "maxInvocationsInclusiveScanAMD": group(Amd::InclusiveMax);
    /// The sum over the invocations of a wholly active subgroup before this one.
    "addInvocationsExclusiveScanAMD": group(Amd::ExclusiveAdd);
    /// The minimum over the invocations of a wholly active subgroup before this one.
    "minInvocationsExclusiveScanAMD": group(Amd::ExclusiveMin);
    /// The maximum over the invocations of a wholly active subgroup before this one.
    "maxInvocationsExclusiveScanAMD": group(Amd::ExclusiveMax);
    /// The sum over the active invocations.
    "addInvocationsNonUniformAMD": group(Amd::AddActive);
    /// The minimum over the active invocations.
    "minInvocationsNonUniformAMD": group(Amd::MinActive);
    /// The maximum over the active invocations.
    "maxInvocationsNonUniformAMD": group(Amd::MaxActive);
    /// The sum over the active invocations up to this one.
    "addInvocationsInclusiveScanNonUniformAMD": group(Amd::InclusiveAddActive);
    /// The minimum over the active invocations up to this one.
    "minInvocationsInclusiveScanNonUniformAMD": group(Amd::InclusiveMinActive);
    /// The maximum over the active invocations up to this one.
    "maxInvocationsInclusiveScanNonUniformAMD": group(Amd::InclusiveMaxActive);
    /// The sum over the active invocations before this one.
    "addInvocationsExclusiveScanNonUniformAMD": group(Amd::ExclusiveAddActive);
    /// The minimum over the active invocations before this one.
    "minInvocationsExclusiveScanNonUniformAMD": group(Amd::ExclusiveMinActive);
    /// The maximum over the active invocations before this one.
    "maxInvocationsExclusiveScanNonUniformAMD": group(Amd::ExclusiveMaxActive);
}
