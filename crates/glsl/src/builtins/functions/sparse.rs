//! Lookups that tell whether their texels were resident, and those that clamp the level.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::ImageAction::{self, *};
use seedance_ir::ImageOperands as Operands;
use seedance_ir::intrinsic::Texel;

use super::images::{BIAS, COMPONENT, DX, DY, LOD, OFFSET, OFFSETS, biased_gather};
use super::vocabulary::*;
use crate::builtins::image::{Family, SPARSE};

const RESIDENCY: Since = Since::only(&[ARB_sparse_texture2]);
const CLAMP: Operands = Operands::MIN_LOD;

const fn sparse(action: ImageAction, extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Texture, action, extras).since(RESIDENCY)
}

const fn clamped(extras: &'static [Operands]) -> Overload {
    sparse(Sample, extras).since(Since::only(&[ARB_sparse_texture_clamp]))
}

const fn samplerless(extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Samplerless, Fetch, extras).since(RESIDENCY)
}

functions! {
    /// Whether all the texels were resident, given the result of a sparse lookup.
    "sparseTexelsResidentARB": op(BOOL, &[INT], Texel::AreResident.op()).since(RESIDENCY);
    /// `texture` into the `out` parameter. The result is for `sparseTexelsResidentARB`.
    "sparseTextureARB": sparse(Sample, &[SPARSE]), sparse(Sample, &[SPARSE, BIAS]).with_derivatives();
    /// The sparse form of `textureLod`.
    "sparseTextureLodARB": sparse(Sample, &[LOD, SPARSE]);
    /// The sparse form of `textureOffset`.
    "sparseTextureOffsetARB": sparse(Sample, &[OFFSET, SPARSE]), sparse(Sample, &[OFFSET, SPARSE, BIAS]).with_derivatives();
    /// The sparse form of `textureLodOffset`.
    "sparseTextureLodOffsetARB": sparse(Sample, &[LOD, OFFSET, SPARSE]);
    /// The sparse form of `textureGrad`.
    "sparseTextureGradARB": sparse(Sample, &[DX, DY, SPARSE]);
    /// The sparse form of `textureGradOffset`.
    "sparseTextureGradOffsetARB": sparse(Sample, &[DX, DY, OFFSET, SPARSE]);
    /// The sparse form of `texelFetch`.
    "sparseTexelFetchARB": sparse(Fetch, &[SPARSE]), samplerless(&[SPARSE]);
    /// The sparse form of `texelFetchOffset`.
    "sparseTexelFetchOffsetARB": sparse(Fetch, &[OFFSET, SPARSE]), samplerless(&[OFFSET, SPARSE]);
    /// The sparse form of `textureGather`.
    "sparseTextureGatherARB": sparse(Gather, &[SPARSE]), sparse(Gather, &[SPARSE, COMPONENT]),
        biased_gather(&[SPARSE, COMPONENT, BIAS]);
    /// The sparse form of `textureGatherOffset`.
    "sparseTextureGatherOffsetARB": sparse(Gather, &[OFFSET, SPARSE]), sparse(Gather, &[OFFSET, SPARSE, COMPONENT]),
        biased_gather(&[OFFSET, SPARSE, COMPONENT, BIAS]);
    /// The sparse form of `textureGatherOffsets`.
    "sparseTextureGatherOffsetsARB": sparse(Gather, &[OFFSETS, SPARSE]), sparse(Gather, &[OFFSETS, SPARSE, COMPONENT]),
        biased_gather(&[OFFSETS, SPARSE, COMPONENT, BIAS]);
    /// The sparse form of `imageLoad`.
    "sparseImageLoadARB": Overload::image(Family::Storage, Read, &[SPARSE]).since(RESIDENCY);

    /// `texture`, at no finer a level than the given one.
    "textureClampARB": clamped(&[CLAMP]), clamped(&[CLAMP, BIAS]).with_derivatives();
    /// `textureOffset`, at no finer a level than the given one.
    "textureOffsetClampARB": clamped(&[OFFSET, CLAMP]), clamped(&[OFFSET, CLAMP, BIAS]).with_derivatives();
    /// `textureGrad`, at no finer a level than the given one.
    "textureGradClampARB": clamped(&[DX, DY, CLAMP]);
    /// `textureGradOffset`, at no finer a level than the given one.
    "textureGradOffsetClampARB": clamped(&[DX, DY, OFFSET, CLAMP]);
    /// The sparse form of `textureClampARB`.
    "sparseTextureClampARB": clamped(&[CLAMP, SPARSE]), clamped(&[CLAMP, SPARSE, BIAS]).with_derivatives();
    /// The sparse form of `textureOffsetClampARB`.
    "sparseTextureOffsetClampARB": clamped(&[OFFSET, CLAMP, SPARSE]), clamped(&[OFFSET, CLAMP, SPARSE, BIAS]).with_derivatives();
    /// The sparse form of `textureGradClampARB`.
    "sparseTextureGradClampARB": clamped(&[DX, DY, CLAMP, SPARSE]);
    /// The sparse form of `textureGradOffsetClampARB`.
    "sparseTextureGradOffsetClampARB": clamped(&[DX, DY, OFFSET, CLAMP, SPARSE]);
}
