//! Creates the logical device with every feature that it has and a shader may need.

use std::ffi::{CStr, c_char, c_void};

use ash::{ext, khr, nv, vk};

use super::adapter::Adapter;
use super::enabled::Enabled;
use super::instance::{Instance, offers};
use crate::error::{Result, failed};

/// A validation layer older than this takes the newest of our extensions for errors.
const NEWEST_EXTENSIONS: u32 = vk::make_api_version(0, 1, 3, 280);

/// Newer than ash.
const COMPUTE_DERIVATIVES: &CStr = c"VK_KHR_compute_shader_derivatives";

/// `VkPhysicalDeviceCooperativeMatrix2FeaturesNV`, which is newer than ash.
#[repr(C)]
struct Matrix2Features {
    kind: vk::StructureType,
    next: *mut c_void,
    features: [vk::Bool32; 7],
}

impl Matrix2Features {
    const NAME: &CStr = c"VK_NV_cooperative_matrix2";
    /// The first validation layer that knows it.
    const SINCE: u32 = vk::make_api_version(0, 1, 3, 300);
}

impl Default for Matrix2Features {
    fn default() -> Self {
        Self { kind: vk::StructureType::from_raw(1_000_593_000), next: std::ptr::null_mut(), features: [0; 7] }
    }
}

// SAFETY: it has the layout of the C structure, which extends this one.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for Matrix2Features {}
// SAFETY: as above.
unsafe impl vk::ExtendsDeviceCreateInfo for Matrix2Features {}

pub(super) fn create_device(instance: &Instance, adapter: &Adapter, robust: bool) -> Result<(ash::Device, Enabled)> {
    // SAFETY: the instance listed the adapter.
    let (offered, mut core) = unsafe {
        let offered = instance.raw.enumerate_device_extension_properties(adapter.raw);
        (offered, instance.raw.get_physical_device_features(adapter.raw))
    };
    let offered = offered.map_err(failed("vkEnumerateDeviceExtensionProperties"))?;
    let mut features = Features { instance, adapter, offered, extensions: Vec::new(), chain: Vec::new() };
    core.robust_buffer_access &= vk::Bool32::from(robust);
    features.add_core(robust);
    features.add_extensions(robust);

    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_features(&core)
        .enabled_extension_names(&features.extensions);
    for link in &mut features.chain {
        info = info.push_next(link.as_mut());
    }
    // SAFETY: `info` borrows all that it points to, and asks only for what the adapter offered.
    unsafe {
        let device = instance.raw.create_device(adapter.raw, &info, None).map_err(failed("vkCreateDevice"))?;
        Ok((device, Enabled::of(&info)))
    }
}

struct Features<'a> {
    instance: &'a Instance,
    adapter: &'a Adapter,
    offered: Vec<vk::ExtensionProperties>,
    extensions: Vec<*const c_char>,
    chain: Vec<Box<dyn vk::ExtendsDeviceCreateInfo>>,
}

impl Features<'_> {
    fn add_core(&mut self, robust: bool) {
        let v11 = self.query::<vk::PhysicalDeviceVulkan11Features>().protected_memory(false);
        // No shader can tell that these are off, and some devices forbid update-after-bind beside robust access.
        let v12 = self
            .query::<vk::PhysicalDeviceVulkan12Features>()
            .buffer_device_address_capture_replay(false)
            .descriptor_binding_uniform_buffer_update_after_bind(false)
            .descriptor_binding_storage_buffer_update_after_bind(false)
            .descriptor_binding_uniform_texel_buffer_update_after_bind(false)
            .descriptor_binding_storage_texel_buffer_update_after_bind(false);
        let mut v13 = self.query::<vk::PhysicalDeviceVulkan13Features>();
        v13.robust_image_access &= vk::Bool32::from(robust);
        self.chain = vec![Box::new(v11), Box::new(v12), Box::new(v13)];
    }

    fn add_extensions(&mut self, robust: bool) {
        if robust {
            self.add::<vk::PhysicalDeviceRobustness2FeaturesEXT>(ext::robustness2::NAME);
        }
        self.enable(ext::post_depth_coverage::NAME);
        self.enable(ext::shader_stencil_export::NAME);
        self.enable(ext::shader_subgroup_ballot::NAME);
        self.enable(ext::shader_subgroup_vote::NAME);
        self.enable(ext::shader_viewport_index_layer::NAME);
        // The two extensions share one structure of features.
        if self.enable(nv::compute_shader_derivatives::NAME) | (self.knows_newest() && self.enable(COMPUTE_DERIVATIVES))
        {
            self.chain.push(Box::new(self.query::<vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV>()));
        }
        self.add::<vk::PhysicalDeviceFragmentShaderBarycentricFeaturesKHR>(khr::fragment_shader_barycentric::NAME);
        self.add::<vk::PhysicalDeviceFragmentShaderInterlockFeaturesEXT>(ext::fragment_shader_interlock::NAME);
        self.add::<vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
            khr::pipeline_executable_properties::NAME,
        );
        self.add::<vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT>(ext::shader_atomic_float::NAME);
        self.add::<vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT>(ext::shader_atomic_float2::NAME);
        self.add::<vk::PhysicalDeviceShaderClockFeaturesKHR>(khr::shader_clock::NAME);
        self.add::<vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT>(ext::shader_image_atomic_int64::NAME);
        self.add::<vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(
            khr::shader_subgroup_uniform_control_flow::NAME,
        );
        self.add::<vk::PhysicalDeviceTransformFeedbackFeaturesEXT>(ext::transform_feedback::NAME);
        self.add::<vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR>(
            khr::workgroup_memory_explicit_layout::NAME,
        );
        if !self.knows_newest() {
            return;
        }
        self.add_meshes_and_rays();
        self.add::<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>(khr::cooperative_matrix::NAME);
        if self.instance.layer_version.is_none_or(|version| version >= Matrix2Features::SINCE) {
            self.add::<Matrix2Features>(Matrix2Features::NAME);
        }
        self.add::<vk::PhysicalDeviceShaderExpectAssumeFeaturesKHR>(khr::shader_expect_assume::NAME);
        self.add::<vk::PhysicalDeviceShaderFloatControls2FeaturesKHR>(khr::shader_float_controls2::NAME);
        self.add::<vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(khr::shader_maximal_reconvergence::NAME);
        self.add::<vk::PhysicalDeviceShaderQuadControlFeaturesKHR>(khr::shader_quad_control::NAME);
        self.add::<vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR>(khr::shader_subgroup_rotate::NAME);
    }

    fn knows_newest(&self) -> bool {
        self.instance.layer_version.is_none_or(|version| version >= NEWEST_EXTENSIONS)
    }

    fn add_meshes_and_rays(&mut self) {
        if self.enable(ext::mesh_shader::NAME) {
            let meshes = self.query::<vk::PhysicalDeviceMeshShaderFeaturesEXT>();
            self.chain.push(Box::new(meshes.primitive_fragment_shading_rate_mesh_shader(false)));
        }
        self.enable(khr::deferred_host_operations::NAME);
        self.add::<vk::PhysicalDeviceAccelerationStructureFeaturesKHR>(khr::acceleration_structure::NAME);
        self.add::<vk::PhysicalDeviceRayQueryFeaturesKHR>(khr::ray_query::NAME);
    }

    /// Enables an extension if it is offered, and says whether it was.
    fn enable(&mut self, name: &'static CStr) -> bool {
        let offered = offers(&self.offered, name);
        self.extensions.extend(offered.then_some(name.as_ptr()));
        offered
    }

    /// Enables an extension, if it is offered, with all that the device has of its features `T`.
    fn add<T>(&mut self, name: &'static CStr)
    where
        T: Default + vk::ExtendsPhysicalDeviceFeatures2 + vk::ExtendsDeviceCreateInfo + 'static,
    {
        if self.enable(name) {
            self.chain.push(Box::new(self.query::<T>()));
        }
    }

    fn query<T: Default + vk::ExtendsPhysicalDeviceFeatures2>(&self) -> T {
        let mut features = T::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
        // SAFETY: `T` belongs to Vulkan 1.3 or to an extension that the adapter offers.
        unsafe { self.instance.raw.get_physical_device_features2(self.adapter.raw, &mut chain) };
        features
    }
}
