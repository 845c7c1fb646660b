//! The functions that only OpenGL-style source has.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::ImageAction::{self, Sample, SampleProjected};
use seedance_ir::{Dim, ImageOperands};

use super::images::{BIAS, DX, DY, LOD};
use super::vocabulary::*;
use crate::builtins::call::{fixed_transform, zero};
use crate::builtins::image::{Comparison, Family};

const DESKTOP: Since = Since::desktop(110);
const ARB_LEVELS: Since = Since::only(&[ARB_shader_texture_lod]);
const EXT_LEVELS: Since = Since::only(&[EXT_shader_texture_lod]);
const EXT_SHADOWS: Since = Since::only(&[EXT_shadow_samplers]);
const LAYERS: Since = Since::only(&[EXT_texture_array]);

const fn named(dim: Dim, arrayed: bool, shadow: Comparison) -> Family {
    Family::Named { dim, arrayed, shadow }
}

const LINE: Family = named(Dim::D1, false, Comparison::None);
const PLANE: Family = named(Dim::D2, false, Comparison::None);
const VOLUME: Family = named(Dim::D3, false, Comparison::None);
const CUBE: Family = named(Dim::Cube, false, Comparison::None);
const RECT: Family = named(Dim::Rect, false, Comparison::None);
const LINE_SHADOW: Family = named(Dim::D1, false, Comparison::Luminance);
const PLANE_SHADOW: Family = named(Dim::D2, false, Comparison::Luminance);
const RECT_SHADOW: Family = named(Dim::Rect, false, Comparison::Luminance);
const ES_SHADOW: Family = named(Dim::D2, false, Comparison::Float);
const LINES: Family = named(Dim::D1, true, Comparison::None);
const PLANES: Family = named(Dim::D2, true, Comparison::None);
const LINE_SHADOWS: Family = named(Dim::D1, true, Comparison::Luminance);
const PLANE_SHADOWS: Family = named(Dim::D2, true, Comparison::Luminance);

const fn lookup(family: Family, action: ImageAction, extras: &'static [ImageOperands]) -> Overload {
    Overload::image(family, action, extras).replaced_by(match (action, extras) {
        (Sample, [_, _]) => "`textureGrad`",
        (Sample, [LOD]) => "`textureLod`",
        (Sample, _) => "`texture`",
        (_, [_, _]) => "`textureProjGrad`",
        (_, [LOD]) => "`textureProjLod`",
        _ => "`textureProj`",
    })
}

const fn biased(family: Family, action: ImageAction) -> Overload {
    lookup(family, action, &[BIAS]).only_in(Stages::FRAGMENT)
}

const fn noise(result: Slot) -> Overload {
    with(result, &[FLOATS], zero).since(DESKTOP).replaced_by("a noise function of your own")
}

functions! {
    /// `texture` on a `sampler1DArray`.
    "texture1DArray": lookup(LINES, Sample, &[]).since(LAYERS), biased(LINES, Sample).since(LAYERS);
    /// `textureLod` on a `sampler1DArray`.
    "texture1DArrayLod": lookup(LINES, Sample, &[LOD]).since(LAYERS);
    /// `texture` on a `sampler2DArray`.
    "texture2DArray": lookup(PLANES, Sample, &[]).since(LAYERS), biased(PLANES, Sample).since(LAYERS);
    /// `textureLod` on a `sampler2DArray`.
    "texture2DArrayLod": lookup(PLANES, Sample, &[LOD]).since(LAYERS);
    /// `texture` on a `sampler1DArrayShadow`.
    "shadow1DArray": lookup(LINE_SHADOWS, Sample, &[]).since(LAYERS), biased(LINE_SHADOWS, Sample).since(LAYERS);
    /// `textureLod` on a `sampler1DArrayShadow`.
    "shadow1DArrayLod": lookup(LINE_SHADOWS, Sample, &[LOD]).since(LAYERS);
    /// `texture` on a `sampler2DArrayShadow`.
    "shadow2DArray": lookup(PLANE_SHADOWS, Sample, &[]).since(LAYERS);

    /// `texture` on a `sampler1D`.
    "texture1D": lookup(LINE, Sample, &[]), biased(LINE, Sample);
    /// `textureLod` on a `sampler1D`.
    "texture1DLod": lookup(LINE, Sample, &[LOD]);
    /// `textureGrad` on a `sampler1D`.
    "texture1DGradARB": lookup(LINE, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler1D`.
    "texture1DProj": lookup(LINE, SampleProjected, &[]), biased(LINE, SampleProjected);
    /// `textureProjLod` on a `sampler1D`.
    "texture1DProjLod": lookup(LINE, SampleProjected, &[LOD]);
    /// `textureProjGrad` on a `sampler1D`.
    "texture1DProjGradARB": lookup(LINE, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `sampler1DShadow`.
    "shadow1D": lookup(LINE_SHADOW, Sample, &[]), biased(LINE_SHADOW, Sample);
    /// `textureLod` on a `sampler1DShadow`.
    "shadow1DLod": lookup(LINE_SHADOW, Sample, &[LOD]);
    /// `textureGrad` on a `sampler1DShadow`.
    "shadow1DGradARB": lookup(LINE_SHADOW, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler1DShadow`.
    "shadow1DProj": lookup(LINE_SHADOW, SampleProjected, &[]), biased(LINE_SHADOW, SampleProjected);
    /// `textureProjLod` on a `sampler1DShadow`.
    "shadow1DProjLod": lookup(LINE_SHADOW, SampleProjected, &[LOD]);
    /// `textureProjGrad` on a `sampler1DShadow`.
    "shadow1DProjGradARB": lookup(LINE_SHADOW, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `sampler2D`.
    "texture2D": lookup(PLANE, Sample, &[]), biased(PLANE, Sample);
    /// `textureLod` on a `sampler2D`.
    "texture2DLod": lookup(PLANE, Sample, &[LOD]);
    /// `textureGrad` on a `sampler2D`.
    "texture2DGradARB": lookup(PLANE, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureLod` on a `sampler2D`.
    "texture2DLodEXT": lookup(PLANE, Sample, &[LOD]).since(EXT_LEVELS);
    /// `textureGrad` on a `sampler2D`.
    "texture2DGradEXT": lookup(PLANE, Sample, &[DX, DY]).since(EXT_LEVELS);
    /// `textureProj` on a `sampler2D`.
    "texture2DProj": lookup(PLANE, SampleProjected, &[]), biased(PLANE, SampleProjected);
    /// `textureProjLod` on a `sampler2D`.
    "texture2DProjLod": lookup(PLANE, SampleProjected, &[LOD]);
    /// `textureProjGrad` on a `sampler2D`.
    "texture2DProjGradARB": lookup(PLANE, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProjLod` on a `sampler2D`.
    "texture2DProjLodEXT": lookup(PLANE, SampleProjected, &[LOD]).since(EXT_LEVELS);
    /// `textureProjGrad` on a `sampler2D`.
    "texture2DProjGradEXT": lookup(PLANE, SampleProjected, &[DX, DY]).since(EXT_LEVELS);
    /// `texture` on a `sampler2DShadow`.
    "shadow2D": lookup(PLANE_SHADOW, Sample, &[]), biased(PLANE_SHADOW, Sample);
    /// `textureLod` on a `sampler2DShadow`.
    "shadow2DLod": lookup(PLANE_SHADOW, Sample, &[LOD]);
    /// `textureGrad` on a `sampler2DShadow`.
    "shadow2DGradARB": lookup(PLANE_SHADOW, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler2DShadow`.
    "shadow2DProj": lookup(PLANE_SHADOW, SampleProjected, &[]), biased(PLANE_SHADOW, SampleProjected);
    /// `textureProjLod` on a `sampler2DShadow`.
    "shadow2DProjLod": lookup(PLANE_SHADOW, SampleProjected, &[LOD]);
    /// `textureProjGrad` on a `sampler2DShadow`.
    "shadow2DProjGradARB": lookup(PLANE_SHADOW, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `sampler3D`.
    "texture3D": lookup(VOLUME, Sample, &[]), biased(VOLUME, Sample);
    /// `textureLod` on a `sampler3D`.
    "texture3DLod": lookup(VOLUME, Sample, &[LOD]);
    /// `textureGrad` on a `sampler3D`.
    "texture3DGradARB": lookup(VOLUME, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler3D`.
    "texture3DProj": lookup(VOLUME, SampleProjected, &[]), biased(VOLUME, SampleProjected);
    /// `textureProjLod` on a `sampler3D`.
    "texture3DProjLod": lookup(VOLUME, SampleProjected, &[LOD]);
    /// `textureProjGrad` on a `sampler3D`.
    "texture3DProjGradARB": lookup(VOLUME, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `samplerCube`.
    "textureCube": lookup(CUBE, Sample, &[]), biased(CUBE, Sample);
    /// `textureLod` on a `samplerCube`.
    "textureCubeLod": lookup(CUBE, Sample, &[LOD]);
    /// `textureGrad` on a `samplerCube`.
    "textureCubeGradARB": lookup(CUBE, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureLod` on a `samplerCube`.
    "textureCubeLodEXT": lookup(CUBE, Sample, &[LOD]).since(EXT_LEVELS);
    /// `textureGrad` on a `samplerCube`.
    "textureCubeGradEXT": lookup(CUBE, Sample, &[DX, DY]).since(EXT_LEVELS);
    /// `texture` on a `sampler2DRect`.
    "texture2DRect": lookup(RECT, Sample, &[]);
    /// `textureGrad` on a `sampler2DRect`.
    "texture2DRectGradARB": lookup(RECT, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler2DRect`.
    "texture2DRectProj": lookup(RECT, SampleProjected, &[]);
    /// `textureProjGrad` on a `sampler2DRect`.
    "texture2DRectProjGradARB": lookup(RECT, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `sampler2DRectShadow`.
    "shadow2DRect": lookup(RECT_SHADOW, Sample, &[]);
    /// `textureGrad` on a `sampler2DRectShadow`.
    "shadow2DRectGradARB": lookup(RECT_SHADOW, Sample, &[DX, DY]).since(ARB_LEVELS);
    /// `textureProj` on a `sampler2DRectShadow`.
    "shadow2DRectProj": lookup(RECT_SHADOW, SampleProjected, &[]);
    /// `textureProjGrad` on a `sampler2DRectShadow`.
    "shadow2DRectProjGradARB": lookup(RECT_SHADOW, SampleProjected, &[DX, DY]).since(ARB_LEVELS);
    /// `texture` on a `sampler2DShadow`.
    "shadow2DEXT": lookup(ES_SHADOW, Sample, &[]).since(EXT_SHADOWS);
    /// `textureProj` on a `sampler2DShadow`.
    "shadow2DProjEXT": lookup(ES_SHADOW, SampleProjected, &[]).since(EXT_SHADOWS);

    /// `gl_ModelViewProjectionMatrix * gl_Vertex`
    "ftransform": with(VEC4, &[], fixed_transform).since(DESKTOP).only_in(Stages::VERTEX).replaced_by("a matrix of your own");
    /// Zero.
    "noise1": noise(FLOAT);
    /// Two zeros.
    "noise2": noise(VEC2);
    /// Three zeros.
    "noise3": noise(VEC3);
    /// Four zeros.
    "noise4": noise(VEC4);
}
