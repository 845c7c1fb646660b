//! What the smaller extensions need: those of subgroups, fragments, views and textures.

use seedance_ir::{BuiltIn, Mode, Qualities};
use spirv::Capability::{self, *};

use super::Writer;

const EXPLICIT_VERTEX: &str = "SPV_AMD_shader_explicit_vertex_parameter";

impl Writer<'_> {
    /// The SPIR-V extension that brings a capability.
    pub(super) fn extra_extension_of(&self, capability: Capability) -> Option<&'static str> {
        let either = |mode, nvidia, later| if self.module.entry.modes.contains(&mode) { nvidia } else { later };
        Some(match capability {
            GroupNonUniformRotateKHR => "SPV_KHR_subgroup_rotate",
            GroupNonUniformPartitionedEXT => "SPV_NV_shader_subgroup_partitioned",
            QuadControlKHR => "SPV_KHR_quad_control",
            ShaderClockKHR => "SPV_KHR_shader_clock",
            ExpectAssumeKHR => "SPV_KHR_expect_assume",
            FragmentBarycentricKHR => either(
                Mode::NvidiaBarycentrics,
                "SPV_NV_fragment_shader_barycentric",
                "SPV_KHR_fragment_shader_barycentric",
            ),
            ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => either(
                Mode::NvidiaDerivatives,
                "SPV_NV_compute_shader_derivatives",
                "SPV_KHR_compute_shader_derivatives",
            ),
            FragmentDensityEXT => {
                either(Mode::NvidiaShadingRate, "SPV_NV_shading_rate", "SPV_EXT_fragment_invocation_density")
            }
            FragmentShadingRateKHR => "SPV_KHR_fragment_shading_rate",
            StencilExportEXT => "SPV_EXT_shader_stencil_export",
            SampleMaskPostDepthCoverage => "SPV_KHR_post_depth_coverage",
            FragmentFullyCoveredEXT => "SPV_EXT_fragment_fully_covered",
            FragmentShaderPixelInterlockEXT
            | FragmentShaderSampleInterlockEXT
            | FragmentShaderShadingRateInterlockEXT => "SPV_EXT_fragment_shader_interlock",
            TileImageColorReadAccessEXT | TileImageDepthReadAccessEXT | TileImageStencilReadAccessEXT => {
                "SPV_EXT_shader_tile_image"
            }
            ShaderViewportMaskNV => "SPV_NV_viewport_array2",
            ShaderSMBuiltinsNV => "SPV_NV_shader_sm_builtins",
            CoreBuiltinsARM => "SPV_ARM_core_builtins",
            FragmentMaskAMD => "SPV_AMD_shader_fragment_mask",
            ImageReadWriteLodAMD => "SPV_AMD_shader_image_load_store_lod",
            ImageGatherBiasLodAMD => "SPV_AMD_texture_gather_bias_lod",
            _ => return None,
        })
    }

    pub(super) fn require_extra_built_in(&mut self, built_in: BuiltIn) {
        use BuiltIn::*;
        let capability = match built_in {
            BaryCoordKHR | BaryCoordNoPerspKHR => FragmentBarycentricKHR,
            ShadingRateKHR | PrimitiveShadingRateKHR => FragmentShadingRateKHR,
            FragSizeEXT | FragInvocationCountEXT => FragmentDensityEXT,
            FragStencilRefEXT => StencilExportEXT,
            FullyCoveredEXT => FragmentFullyCoveredEXT,
            ViewportMaskNV => ShaderViewportMaskNV,
            WarpsPerSMNV | SMCountNV | WarpIDNV | SMIDNV => ShaderSMBuiltinsNV,
            CoreIDARM | CoreCountARM | CoreMaxIDARM | WarpIDARM | WarpMaxIDARM => CoreBuiltinsARM,
            BaryCoordNoPerspAMD
            | BaryCoordNoPerspCentroidAMD
            | BaryCoordNoPerspSampleAMD
            | BaryCoordSmoothAMD
            | BaryCoordSmoothCentroidAMD
            | BaryCoordSmoothSampleAMD
            | BaryCoordPullModelAMD => {
                return self.require_extension(EXPLICIT_VERTEX);
            }
            _ => return,
        };
        self.require(capability);
    }

    pub(super) fn require_qualities(&mut self, qualities: Qualities) {
        if qualities.contains(Qualities::PER_VERTEX) {
            self.require(FragmentBarycentricKHR);
        }
        if qualities.contains(Qualities::EXPLICIT_INTERPOLATION) {
            self.require_extension(EXPLICIT_VERTEX);
        }
        if qualities.contains(Qualities::VIEWPORT_RELATIVE) {
            self.require(ShaderViewportMaskNV);
        }
    }

    pub(super) fn require_mode(&mut self, mode: Mode) {
        use Mode::*;
        const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";
        let capability = match mode {
            TransformFeedback => Capability::TransformFeedback,
            PostDepthCoverage => SampleMaskPostDepthCoverage,
            StencilReplacing => StencilExportEXT,
            StencilUnchangedFront
            | StencilGreaterFront
            | StencilLessFront
            | StencilUnchangedBack
            | StencilGreaterBack
            | StencilLessBack => {
                self.require_extension(EARLY_AND_LATE);
                StencilExportEXT
            }
            PixelInterlockOrdered | PixelInterlockUnordered => FragmentShaderPixelInterlockEXT,
            SampleInterlockOrdered | SampleInterlockUnordered => FragmentShaderSampleInterlockEXT,
            ShadingRateInterlockOrdered | ShadingRateInterlockUnordered => FragmentShaderShadingRateInterlockEXT,
            NonCoherentColorReads => TileImageColorReadAccessEXT,
            NonCoherentDepthReads => TileImageDepthReadAccessEXT,
            NonCoherentStencilReads => TileImageStencilReadAccessEXT,
            DerivativeGroupQuads => ComputeDerivativeGroupQuadsKHR,
            DerivativeGroupLinear => ComputeDerivativeGroupLinearKHR,
            QuadDerivatives | FullQuads => QuadControlKHR,
            EarlyAndLateFragmentTests => return self.require_extension(EARLY_AND_LATE),
            MaximalReconvergence => return self.require_extension("SPV_KHR_maximal_reconvergence"),
            SubgroupUniformControlFlow => return self.require_extension("SPV_KHR_subgroup_uniform_control_flow"),
            _ => return,
        };
        self.require(capability);
    }
}
