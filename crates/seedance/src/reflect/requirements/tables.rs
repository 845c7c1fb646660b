//! The capability and extension tables of Vulkan's SPIR-V environment. Where it offers a choice, these take the
//! first. A capability that is missing here needs no feature.

use seedance_blob::VulkanVersion::{self, V1_0, V1_1, V1_2, V1_3, V1_4};
use spirv::Capability;

/// The first Vulkan that takes SPIR-V 1.`minor` without an extension.
pub(super) fn vulkan_version(minor: u8) -> VulkanVersion {
    match minor {
        0 => V1_0,
        1..=3 => V1_1,
        4 | 5 => V1_2,
        _ => V1_3,
    }
}

pub(super) fn feature(capability: Capability, vulkan: VulkanVersion) -> Option<&'static str> {
    use Capability::*;
    Some(match capability {
        Geometry => "geometryShader",
        Tessellation => "tessellationShader",
        Float64 => "shaderFloat64",
        Int64 => "shaderInt64",
        AtomicFloat16VectorNV => "shaderFloat16VectorAtomics",
        Int64ImageEXT => "shaderImageInt64Atomics",
        Int16 => "shaderInt16",
        TessellationPointSize | GeometryPointSize => "shaderTessellationAndGeometryPointSize",
        ImageGatherExtended => "shaderImageGatherExtended",
        StorageImageMultisample | ImageMSArray => "shaderStorageImageMultisample",
        UniformBufferArrayDynamicIndexing => "shaderUniformBufferArrayDynamicIndexing",
        SampledImageArrayDynamicIndexing => "shaderSampledImageArrayDynamicIndexing",
        StorageBufferArrayDynamicIndexing => "shaderStorageBufferArrayDynamicIndexing",
        StorageImageArrayDynamicIndexing => "shaderStorageImageArrayDynamicIndexing",
        ClipDistance => "shaderClipDistance",
        CullDistance => "shaderCullDistance",
        ImageCubeArray | SampledCubeArray => "imageCubeArray",
        SampleRateShading | InterpolationFunction => "sampleRateShading",
        SparseResidency => "shaderResourceResidency",
        MinLod => "shaderResourceMinLod",
        MultiViewport => "multiViewport",
        DrawParameters if vulkan >= V1_1 => "shaderDrawParameters",
        MultiView => "multiview",
        ShaderViewportIndex => "shaderOutputViewportIndex",
        ShaderLayer => "shaderOutputLayer",
        StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        StoragePushConstant16 => "storagePushConstant16",
        StorageInputOutput16 => "storageInputOutput16",
        RuntimeDescriptorArray => "runtimeDescriptorArray",
        InputAttachmentArrayDynamicIndexing => "shaderInputAttachmentArrayDynamicIndexing",
        UniformTexelBufferArrayDynamicIndexing => "shaderUniformTexelBufferArrayDynamicIndexing",
        StorageTexelBufferArrayDynamicIndexing => "shaderStorageTexelBufferArrayDynamicIndexing",
        UniformBufferArrayNonUniformIndexing => "shaderUniformBufferArrayNonUniformIndexing",
        SampledImageArrayNonUniformIndexing => "shaderSampledImageArrayNonUniformIndexing",
        StorageBufferArrayNonUniformIndexing => "shaderStorageBufferArrayNonUniformIndexing",
        StorageImageArrayNonUniformIndexing => "shaderStorageImageArrayNonUniformIndexing",
        InputAttachmentArrayNonUniformIndexing => "shaderInputAttachmentArrayNonUniformIndexing",
        UniformTexelBufferArrayNonUniformIndexing => "shaderUniformTexelBufferArrayNonUniformIndexing",
        StorageTexelBufferArrayNonUniformIndexing => "shaderStorageTexelBufferArrayNonUniformIndexing",
        Float16 => "shaderFloat16",
        Int8 => "shaderInt8",
        StorageBuffer8BitAccess => "storageBuffer8BitAccess",
        UniformAndStorageBuffer8BitAccess => "uniformAndStorageBuffer8BitAccess",
        StoragePushConstant8 => "storagePushConstant8",
        VulkanMemoryModel => "vulkanMemoryModel",
        VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        ComputeDerivativeGroupQuadsKHR => "computeDerivativeGroupQuads",
        ComputeDerivativeGroupLinearKHR => "computeDerivativeGroupLinear",
        ImageFootprintNV => "imageFootprint",
        RayTracingKHR => "rayTracingPipeline",
        RayQueryKHR => "rayQuery",
        RayTraversalPrimitiveCullingKHR => "rayTraversalPrimitiveCulling",
        RayTracingOpacityMicromapEXT => "micromap",
        DisplacementMicromapNV | RayTracingDisplacementMicromapNV => "displacementMicromap",
        ShaderInvocationReorderEXT | ShaderInvocationReorderNV => "rayTracingInvocationReorder",
        RayCullMaskKHR => "rayTracingMaintenance1",
        RayTracingMotionBlurNV => "rayTracingMotionBlur",
        TransformFeedback => "transformFeedback",
        GeometryStreams => "geometryStreams",
        FragmentDensityEXT => "fragmentDensityMap",
        PhysicalStorageBufferAddresses => "bufferDeviceAddress",
        CooperativeMatrixNV | CooperativeMatrixKHR => "cooperativeMatrix",
        CoreBuiltinsARM => "shaderCoreBuiltins",
        ShaderSMBuiltinsNV => "shaderSMBuiltins",
        FragmentShaderSampleInterlockEXT => "fragmentShaderSampleInterlock",
        FragmentShaderPixelInterlockEXT => "fragmentShaderPixelInterlock",
        FragmentShaderShadingRateInterlockEXT => "fragmentShaderShadingRateInterlock",
        DemoteToHelperInvocation => "shaderDemoteToHelperInvocation",
        WorkgroupMemoryExplicitLayoutKHR => "workgroupMemoryExplicitLayout",
        WorkgroupMemoryExplicitLayout8BitAccessKHR => "workgroupMemoryExplicitLayout8BitAccess",
        WorkgroupMemoryExplicitLayout16BitAccessKHR => "workgroupMemoryExplicitLayout16BitAccess",
        DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked | DotProduct => {
            "shaderIntegerDotProduct"
        }
        FragmentBarycentricKHR => "fragmentShaderBarycentric",
        TextureSampleWeightedQCOM => "textureSampleWeighted",
        TextureBoxFilterQCOM => "textureBoxFilter",
        TextureBlockMatchQCOM => "textureBlockMatch",
        TextureBlockMatch2QCOM => "textureBlockMatch2",
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => "rayTracingPositionFetch",
        TileImageColorReadAccessEXT => "shaderTileImageColorReadAccess",
        TileImageDepthReadAccessEXT => "shaderTileImageDepthReadAccess",
        TileImageStencilReadAccessEXT => "shaderTileImageStencilReadAccess",
        CooperativeMatrixConversionQCOM => "cooperativeMatrixConversion",
        GroupNonUniformRotateKHR => "shaderSubgroupRotate",
        ExpectAssumeKHR => "shaderExpectAssume",
        FloatControls2 => "shaderFloatControls2",
        QuadControlKHR => "shaderQuadControl",
        BFloat16TypeKHR => "shaderBFloat16Type",
        BFloat16DotProductKHR => "shaderBFloat16DotProduct",
        BFloat16CooperativeMatrixKHR => "shaderBFloat16CooperativeMatrix",
        RawAccessChainsNV => "shaderRawAccessChains",
        ReplicatedCompositesEXT => "shaderReplicatedComposites",
        TensorAddressingNV | CooperativeMatrixTensorAddressingNV => "cooperativeMatrixTensorAddressing",
        CooperativeMatrixReductionsNV => "cooperativeMatrixReductions",
        CooperativeMatrixConversionsNV => "cooperativeMatrixConversions",
        CooperativeMatrixPerElementOperationsNV => "cooperativeMatrixPerElementOperations",
        CooperativeMatrixBlockLoadsNV => "cooperativeMatrixBlockLoads",
        RayTracingSpheresGeometryNV => "spheres",
        RayTracingLinearSweptSpheresGeometryNV => "linearSweptSpheres",
        RayTracingClusterAccelerationStructureNV => "clusterAccelerationStructure",
        CooperativeVectorNV => "cooperativeVector",
        CooperativeVectorTrainingNV => "cooperativeVectorTraining",
        PushConstantBanksNV => "pushConstantBank",
        TileShadingQCOM => "tileShading",
        Float8EXT => "shaderFloat8",
        Float8CooperativeMatrixEXT => "shaderFloat8CooperativeMatrix",
        UntypedPointersKHR => "shaderUntypedPointers",
        Shader64BitIndexingEXT => "shader64BitIndexing",
        LongVectorEXT => "longVector",
        DescriptorHeapEXT => "descriptorHeap",
        StorageImageReadWithoutFormat if vulkan < V1_3 => "shaderStorageImageReadWithoutFormat",
        StorageImageWriteWithoutFormat if vulkan < V1_3 => "shaderStorageImageWriteWithoutFormat",
        MeshShadingEXT | MeshShadingNV => "meshShader",
        FragmentShadingRateKHR => "pipelineFragmentShadingRate",
        _ => return None,
    })
}

/// The middle of the name of a `VkSubgroupFeatureFlagBits`.
pub(super) fn subgroup_operation(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::GroupNonUniform => "BASIC",
        Capability::GroupNonUniformVote => "VOTE",
        Capability::GroupNonUniformArithmetic => "ARITHMETIC",
        Capability::GroupNonUniformBallot => "BALLOT",
        Capability::GroupNonUniformShuffle => "SHUFFLE",
        Capability::GroupNonUniformShuffleRelative => "SHUFFLE_RELATIVE",
        Capability::GroupNonUniformClustered => "CLUSTERED",
        Capability::GroupNonUniformQuad => "QUAD",
        Capability::GroupNonUniformRotateKHR => "ROTATE",
        _ => return None,
    })
}

/// The Vulkan extension that allows a SPIR-V extension. Most have the same name.
pub(super) fn extension(spirv: &str) -> String {
    let renamed = match spirv {
        "SPV_ARM_core_builtins" => "VK_ARM_shader_core_builtins",
        "SPV_KHR_float_controls" => "VK_KHR_shader_float_controls",
        "SPV_KHR_post_depth_coverage" => "VK_EXT_post_depth_coverage",
        "SPV_KHR_shader_ballot" => "VK_EXT_shader_subgroup_ballot",
        "SPV_KHR_subgroup_vote" => "VK_EXT_shader_subgroup_vote",
        "SPV_NV_shader_invocation_reorder" => "VK_NV_ray_tracing_invocation_reorder",
        "SPV_NV_shading_rate" => "VK_NV_shading_rate_image",
        "SPV_KHR_ray_tracing" => "VK_KHR_ray_tracing_pipeline",
        "SPV_KHR_ray_cull_mask" => "VK_KHR_ray_tracing_maintenance1",
        "SPV_EXT_fragment_invocation_density" => "VK_EXT_fragment_density_map",
        "SPV_KHR_physical_storage_buffer" => "VK_KHR_buffer_device_address",
        "SPV_EXT_physical_storage_buffer" => "VK_EXT_buffer_device_address",
        "SPV_EXT_demote_to_helper_invocation" => "VK_EXT_shader_demote_to_helper_invocation",
        "SPV_KHR_non_semantic_info" => "VK_KHR_shader_non_semantic_info",
        "SPV_EXT_shader_image_int64" => "VK_EXT_shader_image_atomic_int64",
        "SPV_KHR_terminate_invocation" => "VK_KHR_shader_terminate_invocation",
        "SPV_EXT_shader_atomic_float_add" => "VK_EXT_shader_atomic_float",
        "SPV_KHR_subgroup_uniform_control_flow" => "VK_KHR_shader_subgroup_uniform_control_flow",
        "SPV_EXT_shader_atomic_float_min_max" => "VK_EXT_shader_atomic_float2",
        "SPV_EXT_shader_atomic_float16_add" => "VK_EXT_shader_atomic_float2",
        "SPV_NV_shader_atomic_fp16_vector" => "VK_NV_shader_atomic_float16_vector",
        "SPV_EXT_fragment_fully_covered" => "VK_EXT_conservative_rasterization",
        "SPV_KHR_integer_dot_product" => "VK_KHR_shader_integer_dot_product",
        "SPV_EXT_split_barrier" => "VK_EXT_shader_split_barrier",
        "SPV_KHR_maximal_reconvergence" => "VK_KHR_shader_maximal_reconvergence",
        "SPV_KHR_subgroup_rotate" => "VK_KHR_shader_subgroup_rotate",
        "SPV_KHR_expect_assume" => "VK_KHR_shader_expect_assume",
        "SPV_KHR_float_controls2" => "VK_KHR_shader_float_controls2",
        "SPV_KHR_fma" => "VK_KHR_shader_fma",
        "SPV_KHR_quad_control" => "VK_KHR_shader_quad_control",
        "SPV_KHR_bfloat16" => "VK_KHR_shader_bfloat16",
        "SPV_EXT_replicated_composites" => "VK_EXT_shader_replicated_composites",
        "SPV_KHR_relaxed_extended_instruction" => "VK_KHR_shader_relaxed_extended_instruction",
        "SPV_NV_tensor_addressing" => "VK_NV_cooperative_matrix2",
        "SPV_NV_linear_swept_spheres" => "VK_NV_ray_tracing_linear_swept_spheres",
        "SPV_EXT_shader_invocation_reorder" => "VK_EXT_ray_tracing_invocation_reorder",
        "SPV_EXT_float8" => "VK_EXT_shader_float8",
        "SPV_KHR_untyped_pointers" => "VK_KHR_shader_untyped_pointers",
        "SPV_EXT_long_vector" => "VK_EXT_shader_long_vector",
        "SPV_VALVE_mixed_float_dot_product" => "VK_VALVE_shader_mixed_float_dot_product",
        "SPV_KHR_abort" => "VK_KHR_shader_abort",
        "SPV_KHR_constant_data" => "VK_KHR_shader_constant_data",
        "SPV_EXT_ocp_microscaling_types" => "VK_EXT_shader_ocp_microscaling_types",
        _ => return spirv.replacen("SPV_", "VK_", 1),
    };
    renamed.to_owned()
}

/// The Vulkan extension that brings a feature, where no SPIR-V extension implies it.
pub(super) fn extension_of(feature: &str) -> Option<&'static str> {
    Some(match feature {
        "shaderFloat16" | "shaderInt8" => "VK_KHR_shader_float16_int8",
        "shaderBufferInt64Atomics" | "shaderSharedInt64Atomics" => "VK_KHR_shader_atomic_int64",
        "scalarBlockLayout" => "VK_EXT_scalar_block_layout",
        "uniformBufferStandardLayout" => "VK_KHR_uniform_buffer_standard_layout",
        "transformFeedback" | "geometryStreams" => "VK_EXT_transform_feedback",
        "accelerationStructure" => "VK_KHR_acceleration_structure",
        "shaderSubgroupExtendedTypes" => "VK_KHR_shader_subgroup_extended_types",
        "shaderZeroInitializeWorkgroupMemory" => "VK_KHR_zero_initialize_workgroup_memory",
        "maintenance4" => "VK_KHR_maintenance4",
        "shaderInputAttachmentArrayDynamicIndexing"
        | "shaderUniformTexelBufferArrayDynamicIndexing"
        | "shaderStorageTexelBufferArrayDynamicIndexing" => "VK_EXT_descriptor_indexing",
        _ if feature.contains("Float16Atomic") || feature.ends_with("AtomicMinMax") => "VK_EXT_shader_atomic_float2",
        _ if feature.contains("Float32Atomic") || feature.contains("Float64Atomic") => "VK_EXT_shader_atomic_float",
        _ => return None,
    })
}

/// The version of Vulkan that an extension became part of. `VK_EXT_shader_viewport_index_layer` is left out: its
/// capability did not come with it.
pub(super) fn promoted_to(extension: &str) -> Option<VulkanVersion> {
    Some(match extension {
        "VK_KHR_16bit_storage"
        | "VK_KHR_device_group"
        | "VK_KHR_multiview"
        | "VK_KHR_shader_draw_parameters"
        | "VK_KHR_storage_buffer_storage_class"
        | "VK_KHR_variable_pointers" => V1_1,
        "VK_EXT_descriptor_indexing"
        | "VK_EXT_scalar_block_layout"
        | "VK_KHR_8bit_storage"
        | "VK_KHR_buffer_device_address"
        | "VK_KHR_shader_atomic_int64"
        | "VK_KHR_shader_float16_int8"
        | "VK_KHR_shader_float_controls"
        | "VK_KHR_shader_subgroup_extended_types"
        | "VK_KHR_uniform_buffer_standard_layout"
        | "VK_KHR_vulkan_memory_model" => V1_2,
        "VK_EXT_shader_demote_to_helper_invocation"
        | "VK_KHR_zero_initialize_workgroup_memory"
        | "VK_KHR_maintenance4"
        | "VK_KHR_shader_integer_dot_product"
        | "VK_KHR_shader_non_semantic_info"
        | "VK_KHR_shader_terminate_invocation" => V1_3,
        "VK_KHR_shader_expect_assume" | "VK_KHR_shader_float_controls2" | "VK_KHR_shader_subgroup_rotate" => V1_4,
        _ => return None,
    })
}
