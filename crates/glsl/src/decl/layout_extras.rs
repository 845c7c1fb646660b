//! The entries of `layout(…)` that the smaller extensions add.

use seedance_grammar::Extension::{self, *};
use seedance_ir::Mode;

use super::layout::{Row, count, fragment, word};
use super::{Allowed, LayoutEntry, Number};
use crate::features::Stages;

const EARLY_AND_LATE: &[Extension] = &[AMD_shader_early_and_late_fragment_tests];

const fn fragment_in(name: &'static str, mode: Mode) -> Row {
    fragment(name, LayoutEntry::Mode(mode), Allowed::STAGE_INPUT)
}

const fn stencil(name: &'static str, mode: Mode) -> Row {
    fragment(name, LayoutEntry::Mode(mode), Allowed::STENCIL).with(EARLY_AND_LATE)
}

const fn derivatives(name: &'static str, mode: Mode) -> Row {
    word(name, LayoutEntry::Mode(mode), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS)
}

/// In Vulkan the pipeline alone chooses how to blend.
const fn blend(name: &'static str) -> Row {
    fragment(name, LayoutEntry::Flag, Allowed::STAGE_OUTPUT).with(&[KHR_blend_equation_advanced])
}

pub(super) static ROWS: &[Row] = &[
    fragment_in("post_depth_coverage", Mode::PostDepthCoverage)
        .with(&[ARB_post_depth_coverage, EXT_post_depth_coverage]),
    fragment_in("early_and_late_fragment_tests_amd", Mode::EarlyAndLateFragmentTests).with(EARLY_AND_LATE),
    stencil("stencil_ref_unchanged_front_amd", Mode::StencilUnchangedFront),
    stencil("stencil_ref_greater_front_amd", Mode::StencilGreaterFront),
    stencil("stencil_ref_less_front_amd", Mode::StencilLessFront),
    stencil("stencil_ref_unchanged_back_amd", Mode::StencilUnchangedBack),
    stencil("stencil_ref_greater_back_amd", Mode::StencilGreaterBack),
    stencil("stencil_ref_less_back_amd", Mode::StencilLessBack),
    fragment_in("pixel_interlock_ordered", Mode::PixelInterlockOrdered).with(&[ARB_fragment_shader_interlock]),
    fragment_in("pixel_interlock_unordered", Mode::PixelInterlockUnordered).with(&[ARB_fragment_shader_interlock]),
    fragment_in("sample_interlock_ordered", Mode::SampleInterlockOrdered).with(&[ARB_fragment_shader_interlock]),
    fragment_in("sample_interlock_unordered", Mode::SampleInterlockUnordered).with(&[ARB_fragment_shader_interlock]),
    fragment_in("shading_rate_interlock_ordered", Mode::ShadingRateInterlockOrdered).with(&[NV_shading_rate_image]),
    fragment_in("shading_rate_interlock_unordered", Mode::ShadingRateInterlockUnordered).with(&[NV_shading_rate_image]),
    fragment_in("non_coherent_color_attachment_readEXT", Mode::NonCoherentColorReads).with(&[EXT_shader_tile_image]),
    fragment_in("non_coherent_depth_attachment_readEXT", Mode::NonCoherentDepthReads).with(&[EXT_shader_tile_image]),
    fragment_in("non_coherent_stencil_attachment_readEXT", Mode::NonCoherentStencilReads)
        .with(&[EXT_shader_tile_image]),
    fragment_in("full_quads", Mode::FullQuads).with(&[EXT_shader_quad_control]),
    word("quad_derivatives", LayoutEntry::Mode(Mode::QuadDerivatives), Allowed::STAGE_INPUT)
        .only_in(Stages::FRAGMENT.and(Stages::COMPUTE))
        .with(&[EXT_shader_quad_control]),
    derivatives("derivative_group_quadsKHR", Mode::DerivativeGroupQuads).with(&[KHR_compute_shader_derivatives]),
    derivatives("derivative_group_linearKHR", Mode::DerivativeGroupLinear).with(&[KHR_compute_shader_derivatives]),
    derivatives("derivative_group_quadsNV", Mode::DerivativeGroupQuads).with(&[NV_compute_shader_derivatives]),
    derivatives("derivative_group_linearNV", Mode::DerivativeGroupLinear).with(&[NV_compute_shader_derivatives]),
    count("num_views", Number::Views, Allowed::STAGE_INPUT).only_in(Stages::VERTEX).with(&[OVR_multiview]),
    word("viewport_relative", LayoutEntry::Flag, Allowed::VIEWPORT_RELATIVE).with(&[NV_viewport_array2]),
    blend("blend_support_multiply"),
    blend("blend_support_screen"),
    blend("blend_support_overlay"),
    blend("blend_support_darken"),
    blend("blend_support_lighten"),
    blend("blend_support_colordodge"),
    blend("blend_support_colorburn"),
    blend("blend_support_hardlight"),
    blend("blend_support_softlight"),
    blend("blend_support_difference"),
    blend("blend_support_exclusion"),
    blend("blend_support_hsl_hue"),
    blend("blend_support_hsl_saturation"),
    blend("blend_support_hsl_color"),
    blend("blend_support_hsl_luminosity"),
    blend("blend_support_all_equations"),
];
