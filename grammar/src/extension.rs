//! The extensions that `#extension` accepts.

/// The profiles in which an extension exists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Profiles {
    All,
    Desktop,
    Es,
}

macro_rules! extensions {
    ($($profiles:ident: $($name:ident)+;)+) => {
        /// A supported extension, spelt as in GLSL without `GL_`.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Extension { $($($name,)+)+ }

        impl Extension {
            pub const ALL: &[Extension] = &[$($(Extension::$name,)+)+];

            /// The name in `#extension` lines, which is also the name of its macro.
            pub const fn name(self) -> &'static str {
                match self { $($(Extension::$name => concat!("GL_", stringify!($name)),)+)+ }
            }

            pub fn from_name(name: &str) -> Option<Extension> {
                match name.strip_prefix("GL_")? {
                    $($(stringify!($name) => Some(Extension::$name),)+)+
                    _ => None,
                }
            }

            const fn profiles(self) -> Profiles {
                match self { $($(Extension::$name)|+ => Profiles::$profiles,)+ }
            }
        }
    };
}

extensions! {
    All:
        EXT_mesh_shader NV_mesh_shader;
    Desktop:
        EXT_ray_tracing EXT_ray_query EXT_ray_cull_mask EXT_ray_flags_primitive_culling EXT_ray_tracing_position_fetch
        EXT_opacity_micromap EXT_opacity_micromap_ray_query_mode
        EXT_shader_invocation_reorder NV_ray_tracing NV_ray_tracing_motion_blur
        NV_shader_invocation_reorder NV_cluster_acceleration_structure NV_displacement_micromap NV_linear_swept_spheres;
    All:
        KHR_shader_subgroup_basic KHR_shader_subgroup_vote KHR_shader_subgroup_ballot KHR_shader_subgroup_shuffle
        KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_arithmetic KHR_shader_subgroup_clustered
        KHR_shader_subgroup_quad KHR_shader_subgroup_rotate NV_shader_subgroup_partitioned
        EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16
        EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16
        EXT_subgroup_uniform_control_flow EXT_maximal_reconvergence EXT_shader_quad_control
        EXT_control_flow_attributes2 EXT_function_control_attributes EXT_expect_assume EXT_debug_printf
        EXT_null_initializer EXT_shader_integer_mix EXT_shader_realtime_clock EXT_demote_to_helper_invocation
        EXT_terminate_invocation EXT_samplerless_texture_functions EXT_texture_shadow_lod
        EXT_shader_image_load_formatted EXT_optional_input_attachment_index KHR_compute_shader_derivatives
        NV_compute_shader_derivatives EXT_multiview OVR_multiview OVR_multiview2 EXT_device_group
        EXT_fragment_shader_barycentric NV_fragment_shader_barycentric EXT_fragment_shading_rate
        EXT_fragment_invocation_density NV_shading_rate_image EXT_post_depth_coverage EXT_shader_tile_image
        NV_conservative_raster_underestimation NV_shader_sm_builtins ARM_shader_core_builtins NV_viewport_array2
        KHR_blend_equation_advanced ARB_fragment_shader_interlock;
    Es:
        ANDROID_extension_pack_es31a EXT_conservative_depth;
    Desktop:
        ARB_shader_ballot ARB_shader_clock ARB_sparse_texture2 ARB_sparse_texture_clamp ARB_post_depth_coverage
        ARB_shader_viewport_layer_array ARB_shader_stencil_export AMD_shader_explicit_vertex_parameter
        AMD_shader_early_and_late_fragment_tests EXT_texture_array
        AMD_shader_ballot AMD_shader_trinary_minmax AMD_gcn_shader AMD_shader_fragment_mask
        AMD_shader_image_load_store_lod AMD_texture_gather_bias_lod;
    All:
        KHR_cooperative_matrix NV_cooperative_matrix NV_integer_cooperative_matrix NV_cooperative_matrix2
        NV_cooperative_matrix_decode_vector EXT_integer_dot_product EXT_bfloat16 EXT_float_e4m3 EXT_float_e5m2
        EXT_spirv_intrinsics;
    All:
        SEEDANCE_lighting GOOGLE_include_directive GOOGLE_cpp_style_line_directive KHR_vulkan_glsl
        EXT_control_flow_attributes EXT_shader_non_constant_global_initializers;
    All:
        EXT_shader_explicit_arithmetic_types EXT_shader_explicit_arithmetic_types_int8
        EXT_shader_explicit_arithmetic_types_int16 EXT_shader_explicit_arithmetic_types_int32
        EXT_shader_explicit_arithmetic_types_int64 EXT_shader_explicit_arithmetic_types_float16
        EXT_shader_explicit_arithmetic_types_float32 EXT_shader_explicit_arithmetic_types_float64
        EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_scalar_block_layout EXT_nonuniform_qualifier
        EXT_buffer_reference EXT_buffer_reference2 EXT_buffer_reference_uvec2
        KHR_memory_scope_semantics EXT_shader_atomic_int64 EXT_shader_atomic_float EXT_shader_atomic_float2
        EXT_shader_image_int64 EXT_shared_memory_block EXT_nontemporal_keyword EXT_spec_constant_composites
        EXT_descriptor_heap;
    Desktop:
        ARB_gpu_shader_int64 AMD_gpu_shader_half_float AMD_gpu_shader_int16 NV_gpu_shader5 NV_shader_atomic_int64
        NV_shader_atomic_fp16_vector;
    Desktop:
        ARB_arrays_of_arrays ARB_compute_shader ARB_conservative_depth ARB_cull_distance ARB_derivative_control
        ARB_draw_instanced ARB_enhanced_layouts ARB_explicit_attrib_location ARB_explicit_uniform_location
        ARB_fragment_coord_conventions ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_sample_shading
        ARB_separate_shader_objects ARB_shader_bit_encoding ARB_shader_draw_parameters ARB_shader_group_vote
        ARB_shader_image_load_store ARB_shader_image_size ARB_shader_storage_buffer_object
        ARB_shader_texture_image_samples ARB_shader_texture_lod ARB_shading_language_420pack
        ARB_shading_language_include ARB_shading_language_packing ARB_tessellation_shader ARB_texture_cube_map_array
        ARB_texture_gather ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod
        ARB_texture_rectangle ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array;
    Es:
        EXT_blend_func_extended EXT_clip_cull_distance EXT_draw_buffers EXT_frag_depth EXT_geometry_point_size
        EXT_geometry_shader EXT_gpu_shader5 EXT_shader_implicit_conversions EXT_shader_io_blocks
        EXT_shader_texture_lod EXT_shadow_samplers EXT_tessellation_point_size EXT_tessellation_shader
        EXT_texture_buffer EXT_texture_cube_map_array NV_shader_noperspective_interpolation OES_geometry_point_size
        OES_geometry_shader OES_gpu_shader5 OES_sample_variables OES_shader_image_atomic OES_shader_io_blocks
        OES_shader_multisample_interpolation OES_standard_derivatives OES_tessellation_point_size
        OES_tessellation_shader OES_texture_3D OES_texture_buffer OES_texture_cube_map_array
        OES_texture_storage_multisample_2d_array;
}

impl Extension {
    /// The extensions that enabling this one enables too.
    pub fn implied(self) -> &'static [Extension] {
        use Extension::*;
        match self {
            EXT_geometry_shader | EXT_tessellation_shader => &[EXT_shader_io_blocks],
            EXT_shader_atomic_float2 => &[EXT_shader_atomic_float],
            EXT_buffer_reference2 | EXT_buffer_reference_uvec2 => &[EXT_buffer_reference],
            OES_geometry_shader | OES_tessellation_shader => &[OES_shader_io_blocks],
            NV_cooperative_matrix2 => &[KHR_cooperative_matrix],
            NV_integer_cooperative_matrix => &[NV_cooperative_matrix],
            KHR_shader_subgroup_vote
            | KHR_shader_subgroup_ballot
            | KHR_shader_subgroup_shuffle
            | KHR_shader_subgroup_shuffle_relative
            | KHR_shader_subgroup_arithmetic
            | KHR_shader_subgroup_clustered
            | KHR_shader_subgroup_quad
            | KHR_shader_subgroup_rotate
            | NV_shader_subgroup_partitioned => &[KHR_shader_subgroup_basic],
            EXT_shader_subgroup_extended_types_int8 => &[EXT_shader_explicit_arithmetic_types_int8],
            EXT_shader_subgroup_extended_types_int16 => &[EXT_shader_explicit_arithmetic_types_int16],
            EXT_shader_subgroup_extended_types_int64 => &[EXT_shader_explicit_arithmetic_types_int64],
            EXT_shader_subgroup_extended_types_float16 => &[EXT_shader_explicit_arithmetic_types_float16],
            ARB_shader_ballot | AMD_shader_ballot => &[ARB_gpu_shader_int64],
            OVR_multiview2 => &[OVR_multiview],
            ANDROID_extension_pack_es31a => &[
                KHR_blend_equation_advanced,
                OES_sample_variables,
                OES_shader_image_atomic,
                OES_shader_multisample_interpolation,
                OES_texture_storage_multisample_2d_array,
                EXT_geometry_shader,
                EXT_gpu_shader5,
                EXT_tessellation_shader,
                EXT_texture_buffer,
                EXT_texture_cube_map_array,
            ],
            EXT_control_flow_attributes2 => &[EXT_control_flow_attributes],
            ARB_sparse_texture_clamp => &[ARB_sparse_texture2],
            _ => &[],
        }
    }

    /// Whether the extension is written for `profile`. Only then is its macro defined.
    pub fn exists_in(self, profile: crate::Profile) -> bool {
        match self.profiles() {
            Profiles::All => true,
            Profiles::Desktop => profile != crate::Profile::Es,
            Profiles::Es => profile == crate::Profile::Es,
        }
    }
}

const WORDS: usize = Extension::ALL.len().div_ceil(64);

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions([u64; WORDS]);

impl Extensions {
    pub const NONE: Extensions = Extensions([0; WORDS]);

    pub const fn with(mut self, mut extensions: &[Extension]) -> Self {
        while let [first, rest @ ..] = extensions {
            self.insert(*first);
            extensions = rest;
        }
        self
    }

    pub const fn union(mut self, other: Extensions) -> Self {
        let mut word = 0;
        while word < WORDS {
            self.0[word] |= other.0[word];
            word += 1;
        }
        self
    }

    pub const fn insert(&mut self, extension: Extension) {
        self.0[extension as usize / 64] |= 1 << (extension as usize % 64);
    }

    /// Adds `extension` and all that it implies.
    pub fn enable(&mut self, extension: Extension) {
        self.insert(extension);
        extension.implied().iter().for_each(|&implied| self.enable(implied));
    }

    pub fn contains(self, extension: Extension) -> bool {
        self.intersects(Self::NONE.with(&[extension]))
    }

    pub fn intersects(self, other: Extensions) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }
}
