//! Textures, storage images and subpass inputs.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::ImageAction::{self, *};
use seedance_ir::ImageOperands as Operands;

use super::vocabulary::*;
use crate::builtins::image::Family;
use crate::features::{GPU_SHADER_5, IMAGES, V130, V400};

const GATHER: Since = V400.or(&[ARB_texture_gather]);
const QUERY_LOD: Since = Since::desktop(400).or(&[ARB_texture_query_lod]);
const QUERY_LEVELS: Since = Since::desktop(430).or(&[ARB_texture_query_levels]);
const QUERY_SAMPLES: Since = Since::desktop(430).or(&[ARB_shader_texture_image_samples]);

pub(super) const BIAS: Operands = Operands::BIAS;
pub(super) const LOD: Operands = Operands::LOD;
pub(super) const DX: Operands = Operands::GRADIENT_X;
pub(super) const DY: Operands = Operands::GRADIENT_Y;
pub(super) const OFFSET: Operands = Operands::OFFSET;
pub(super) const OFFSETS: Operands = Operands::OFFSETS;
pub(super) const COMPONENT: Operands = Operands::COMPONENT;
pub(super) const TEXEL: Operands = Operands::TEXEL;

const fn texture(action: ImageAction, extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Texture, action, extras).since(V130)
}

/// A bias adds to the level that derivatives choose.
const fn biased(action: ImageAction, extras: &'static [Operands]) -> Overload {
    texture(action, extras).with_derivatives()
}

const fn samplerless(action: ImageAction, extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Samplerless, action, extras).since(Since::only(&[EXT_samplerless_texture_functions]))
}

const fn shadow(extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Shadow, Sample, extras).since(Since::only(&[EXT_texture_shadow_lod]))
}

pub(super) const fn biased_gather(extras: &'static [Operands]) -> Overload {
    biased(Gather, extras).since(Since::only(&[AMD_texture_gather_bias_lod]))
}

const fn storage(action: ImageAction, extras: &'static [Operands]) -> Overload {
    Overload::image(Family::Storage, action, extras).since(IMAGES)
}

functions! {
    /// The size of one level of a texture, then its number of layers.
    "textureSize": texture(Size, &[]), samplerless(Size, &[]);
    /// The level that a lookup at this coordinate would read, and the level of detail behind it.
    "textureQueryLod": texture(QueryLod, &[]).since(QUERY_LOD).with_derivatives();
    /// The same as `textureQueryLod`.
    "textureQueryLOD": texture(QueryLod, &[]).since(Since::only(&[ARB_texture_query_lod])).with_derivatives();
    /// The number of levels in a texture.
    "textureQueryLevels": texture(Levels, &[]).since(QUERY_LEVELS), samplerless(Levels, &[]);
    /// The number of samples in each texel of a multisampled texture.
    "textureSamples": texture(Samples, &[]).since(QUERY_SAMPLES), samplerless(Samples, &[]);

    /// Filters a texture. Outside a fragment shader it reads level 0.
    "texture": texture(Sample, &[]), biased(Sample, &[BIAS]), shadow(&[BIAS]).with_derivatives();
    /// `texture`, with the coordinate divided by its last component.
    "textureProj": texture(SampleProjected, &[]), biased(SampleProjected, &[BIAS]);
    /// `texture`, at a given level of detail.
    "textureLod": texture(Sample, &[LOD]), shadow(&[LOD]);
    /// `texture`, moved by a constant number of texels.
    "textureOffset": texture(Sample, &[OFFSET]), biased(Sample, &[OFFSET, BIAS]),
        shadow(&[OFFSET, BIAS]).with_derivatives();
    /// `textureProj`, moved by a constant number of texels.
    "textureProjOffset": texture(SampleProjected, &[OFFSET]), biased(SampleProjected, &[OFFSET, BIAS]);
    /// `textureLod`, moved by a constant number of texels.
    "textureLodOffset": texture(Sample, &[LOD, OFFSET]), shadow(&[LOD, OFFSET]);
    /// `textureProj`, at a given level of detail.
    "textureProjLod": texture(SampleProjected, &[LOD]);
    /// `textureProjLod`, moved by a constant number of texels.
    "textureProjLodOffset": texture(SampleProjected, &[LOD, OFFSET]);
    /// `texture`, with the coordinate's derivatives given.
    "textureGrad": texture(Sample, &[DX, DY]);
    /// `textureGrad`, moved by a constant number of texels.
    "textureGradOffset": texture(Sample, &[DX, DY, OFFSET]);
    /// `textureProj`, with the derivatives of the divided coordinate given.
    "textureProjGrad": texture(SampleProjected, &[DX, DY]);
    /// `textureProjGrad`, moved by a constant number of texels.
    "textureProjGradOffset": texture(SampleProjected, &[DX, DY, OFFSET]);
    /// One texel, unfiltered, at an integer coordinate.
    "texelFetch": texture(Fetch, &[]), samplerless(Fetch, &[]);
    /// `texelFetch`, moved by a constant number of texels.
    "texelFetchOffset": texture(Fetch, &[OFFSET]), samplerless(Fetch, &[OFFSET]);
    /// One component of each of the four texels that a linear filter would read at level 0.
    "textureGather": texture(Gather, &[]).since(GATHER), texture(Gather, &[COMPONENT]).since(GATHER),
        biased_gather(&[COMPONENT, BIAS]);
    /// `textureGather`, moved by a number of texels.
    "textureGatherOffset": texture(Gather, &[OFFSET]).since(GATHER), texture(Gather, &[OFFSET, COMPONENT]).since(GATHER),
        biased_gather(&[OFFSET, COMPONENT, BIAS]);
    /// `textureGather`, with a constant offset for each of the four texels.
    "textureGatherOffsets": texture(Gather, &[OFFSETS]).since(GPU_SHADER_5),
        texture(Gather, &[OFFSETS, COMPONENT]).since(GPU_SHADER_5), biased_gather(&[OFFSETS, COMPONENT, BIAS]);

    /// The size of an image, then its number of layers.
    "imageSize": storage(Size, &[]);
    /// The number of samples in each texel of a multisampled image.
    "imageSamples": storage(Samples, &[]).since(QUERY_SAMPLES);
    /// Reads one texel of an image.
    "imageLoad": storage(Read, &[]);
    /// Writes one texel of an image.
    "imageStore": storage(Write, &[TEXEL]);

    /// What an earlier subpass wrote at this pixel.
    "subpassLoad": Overload::image(Family::Subpass, Read, &[]).since(Since::new(140, 310)).only_in(Stages::FRAGMENT);
}
