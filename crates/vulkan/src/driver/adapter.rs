//! The choice of a physical device.

use ash::vk;
use seedance_blob::DeviceFingerprint;

use super::profile::text;
use crate::error::{Error, Result, failed};
use crate::{DeviceBuilder, Preference};

/// A physical device that has Vulkan 1.3 and a queue for both draws and dispatches.
pub(crate) struct Adapter {
    pub name: String,
    pub driver: String,
    pub(super) raw: vk::PhysicalDevice,
    pub limits: vk::PhysicalDeviceLimits,
    pub(super) queue_family: u32,
    pub(super) queue_flags: vk::QueueFlags,
    pub(super) timestamp_bits: u32,
    pub(super) max_allocation: u64,
    pub(super) subgroup_stages: vk::ShaderStageFlags,
    pub(super) subgroup_operations: vk::SubgroupFeatureFlags,
    /// Without the options, which depend on the logical device.
    pub(super) fingerprint: DeviceFingerprint,
    kind: vk::PhysicalDeviceType,
    is_lavapipe: bool,
}

impl Adapter {
    pub(super) fn choose(instance: &ash::Instance, wishes: &DeviceBuilder) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = unsafe { instance.enumerate_physical_devices() }.map_err(|result| match result {
            vk::Result::ERROR_INITIALIZATION_FAILED => Error::NoDevice,
            _ => failed("vkEnumeratePhysicalDevices")(result),
        })?;
        let adapters: Vec<Self> = devices.into_iter().filter_map(|raw| Self::describe(instance, raw, None)).collect();
        if adapters.is_empty() {
            return Err(Error::NoDevice);
        }
        let found = adapters.iter().map(|adapter| adapter.name.clone()).collect();
        let wanted = wishes.name.clone().unwrap_or_default();
        let named = adapters.into_iter().filter(|adapter| adapter.answers_to(&wanted.to_lowercase()));
        named.min_by_key(|adapter| adapter.rank(wishes.preference)).ok_or(Error::NoSuchDevice { wanted, found })
    }

    /// With the given queue family, or else the first that serves.
    pub(super) fn describe(instance: &ash::Instance, raw: vk::PhysicalDevice, wanted: Option<u32>) -> Option<Self> {
        // SAFETY: the instance listed `raw`.
        let (properties, families) = unsafe {
            (instance.get_physical_device_properties(raw), instance.get_physical_device_queue_family_properties(raw))
        };
        if properties.api_version < vk::API_VERSION_1_3 {
            return None;
        }
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let (queue_family, family) = (0..)
            .zip(families)
            .find(|(index, family)| family.queue_flags.contains(needed) && wanted.is_none_or(|it| it == *index))?;

        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver).push_next(&mut v11);
        // SAFETY: the structures are part of Vulkan 1.2.
        unsafe { instance.get_physical_device_properties2(raw, &mut chain) };
        let mut fingerprint = DeviceFingerprint::default();
        (fingerprint.vendor_id, fingerprint.device_id) = (properties.vendor_id, properties.device_id);
        fingerprint.driver_id = driver.driver_id.as_raw() as u32;
        fingerprint.driver_version = properties.driver_version;
        fingerprint.pipeline_cache_uuid = properties.pipeline_cache_uuid;
        Some(Self {
            name: text(properties.device_name_as_c_str().ok()),
            driver: [driver.driver_name_as_c_str().ok(), driver.driver_info_as_c_str().ok()].map(text).join(" "),
            raw,
            limits: properties.limits,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            queue_flags: family.queue_flags,
            max_allocation: v11.max_memory_allocation_size,
            subgroup_stages: v11.subgroup_supported_stages,
            subgroup_operations: v11.subgroup_supported_operations,
            fingerprint,
            kind: properties.device_type,
            is_lavapipe: driver.driver_id == vk::DriverId::MESA_LLVMPIPE,
        })
    }

    /// Lavapipe calls its device llvmpipe.
    fn answers_to(&self, lowercase: &str) -> bool {
        self.name.to_lowercase().contains(lowercase) || (self.is_lavapipe && lowercase == "lavapipe")
    }

    /// Lower is better.
    fn rank(&self, preference: Preference) -> u8 {
        match self.kind {
            _ if self.is_lavapipe && preference == Preference::Lavapipe => 0,
            vk::PhysicalDeviceType::DISCRETE_GPU => 1,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 2,
            vk::PhysicalDeviceType::CPU => 4,
            _ => 3,
        }
    }
}
