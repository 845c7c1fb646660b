//! What a device was created with, by the names that reflection uses.

use std::collections::{HashMap, HashSet};
use std::ffi::CStr;
use std::fmt::Debug;

use ash::vk::{self, TaggedStructure};

/// The extensions that shaders ask for and Vulkan 1.3 includes, after `VK_`.
const PROMOTED: &str = "EXT_descriptor_indexing EXT_scalar_block_layout EXT_shader_demote_to_helper_invocation \
    KHR_16bit_storage KHR_8bit_storage KHR_buffer_device_address KHR_device_group KHR_maintenance4 KHR_multiview \
    KHR_shader_atomic_int64 KHR_shader_draw_parameters KHR_shader_float16_int8 KHR_shader_float_controls \
    KHR_shader_integer_dot_product KHR_shader_non_semantic_info KHR_shader_subgroup_extended_types \
    KHR_shader_terminate_invocation KHR_spirv_1_4 KHR_storage_buffer_storage_class KHR_uniform_buffer_standard_layout \
    KHR_variable_pointers KHR_vulkan_memory_model KHR_zero_initialize_workgroup_memory";

#[derive(Default)]
pub(crate) struct Enabled {
    /// Every feature of the structures below, by its [`plain`] name.
    features: HashMap<String, bool>,
    extensions: HashSet<String>,
}

/// Notes each listed structure: as `chain` has it, or else with everything off.
macro_rules! note_structures {
    ($enabled:expr, $chain:expr; $($structure:ident)*) => {
        $($enabled.note(&find::<vk::$structure<'_>>($chain).unwrap_or_default());)*
    };
}

impl Enabled {
    /// # Safety
    /// `info` must be valid for `vkCreateDevice`.
    pub(super) unsafe fn of(info: &vk::DeviceCreateInfo<'_>) -> Self {
        let mut enabled = Self::default();
        // SAFETY: in a valid `info` each pointer is null or points to what its count or its `sType` says.
        unsafe {
            for index in 0..info.enabled_extension_count as usize {
                let name = CStr::from_ptr(*info.pp_enabled_extension_names.add(index));
                enabled.extensions.insert(name.to_string_lossy().into_owned());
            }
            let chain = info.p_next.cast();
            let chained = find::<vk::PhysicalDeviceFeatures2<'_>>(chain).unwrap_or_default().features;
            enabled.note(info.p_enabled_features.as_ref().unwrap_or(&chained));
            note_structures! { enabled, chain;
                PhysicalDeviceVulkan11Features PhysicalDeviceVulkan12Features PhysicalDeviceVulkan13Features
                PhysicalDevice16BitStorageFeatures PhysicalDevice8BitStorageFeatures
                PhysicalDeviceBufferDeviceAddressFeatures PhysicalDeviceDescriptorIndexingFeatures
                PhysicalDeviceDynamicRenderingFeatures PhysicalDeviceImageRobustnessFeatures
                PhysicalDeviceMaintenance4Features PhysicalDeviceMultiviewFeatures
                PhysicalDeviceScalarBlockLayoutFeatures PhysicalDeviceShaderAtomicInt64Features
                PhysicalDeviceShaderDemoteToHelperInvocationFeatures PhysicalDeviceShaderDrawParametersFeatures
                PhysicalDeviceShaderFloat16Int8Features PhysicalDeviceShaderIntegerDotProductFeatures
                PhysicalDeviceShaderSubgroupExtendedTypesFeatures PhysicalDeviceShaderTerminateInvocationFeatures
                PhysicalDeviceUniformBufferStandardLayoutFeatures PhysicalDeviceVariablePointersFeatures
                PhysicalDeviceVulkanMemoryModelFeatures PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures
                PhysicalDeviceAccelerationStructureFeaturesKHR PhysicalDeviceComputeShaderDerivativesFeaturesNV
                PhysicalDeviceCooperativeMatrixFeaturesKHR PhysicalDeviceFragmentDensityMapFeaturesEXT
                PhysicalDeviceFragmentShaderBarycentricFeaturesKHR PhysicalDeviceFragmentShaderInterlockFeaturesEXT
                PhysicalDeviceFragmentShadingRateFeaturesKHR PhysicalDeviceMeshShaderFeaturesEXT
                PhysicalDevicePipelineExecutablePropertiesFeaturesKHR PhysicalDeviceRayQueryFeaturesKHR
                PhysicalDeviceRayTracingPipelineFeaturesKHR PhysicalDeviceRobustness2FeaturesEXT
                PhysicalDeviceShaderAtomicFloatFeaturesEXT PhysicalDeviceShaderAtomicFloat2FeaturesEXT
                PhysicalDeviceShaderClockFeaturesKHR PhysicalDeviceShaderImageAtomicInt64FeaturesEXT
                PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR PhysicalDeviceTransformFeedbackFeaturesEXT
                PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR
            }
        }
        enabled
    }

    /// Takes the names from the derived `Debug`, which is the only list of a structure's members that ash has.
    fn note(&mut self, structure: &impl Debug) {
        for (name, value) in format!("{structure:?}").split([',', '{', '}']).filter_map(|it| it.split_once(':')) {
            if let value @ ("0" | "1") = value.trim() {
                *self.features.entry(plain(name)).or_default() |= value == "1";
            }
        }
    }

    pub(crate) fn has(&self, feature: &str) -> bool {
        self.features.get(&plain(feature)) == Some(&true)
    }

    /// A feature of a structure that is not listed here is vouched for by its extension alone.
    pub(super) fn lacks(&self, feature: &str) -> bool {
        self.features.get(&plain(feature)) == Some(&false)
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        let stands_for = |feature| self.has(feature);
        self.extensions.contains(name)
            || PROMOTED.split(' ').any(|promoted| name.strip_prefix("VK_") == Some(promoted))
            || name == "VK_EXT_shader_viewport_index_layer"
                && ["shaderOutputLayer", "shaderOutputViewportIndex"].into_iter().all(stands_for)
    }
}

/// What `shaderFloat64` and `shader_float64` have in common.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// # Safety
/// `link` must be null or start a valid `pNext` chain.
unsafe fn find<T: TaggedStructure + Copy>(mut link: *const vk::BaseInStructure<'_>) -> Option<T> {
    // SAFETY: each link is the structure that its `sType` names.
    unsafe {
        while link.as_ref()?.s_type != T::STRUCTURE_TYPE {
            link = (*link).p_next;
        }
        Some(*link.cast::<T>())
    }
}
