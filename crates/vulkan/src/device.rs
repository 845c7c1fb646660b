//! Opening or adopting a device.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use seedance_blob::DeviceFingerprint;

use crate::driver::{self, Context};
use crate::error::Result;
use crate::{Job, Output, Profile, Resources, Timing};

/// Which device to take when none is named. If the preferred kind is missing, another is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preference {
    /// Mesa's software driver, which gives the same results on every machine.
    Lavapipe,
    /// A discrete GPU, or else an integrated one.
    Gpu,
}

/// The choices made before a [`Device`] is opened.
#[derive(Clone, Debug)]
#[must_use]
pub struct DeviceBuilder {
    pub(crate) preference: Preference,
    pub(crate) name: Option<String>,
    pub(crate) validation: bool,
    pub(crate) strict: bool,
    pub(crate) robust: bool,
    pub(crate) timeout: Duration,
}

impl DeviceBuilder {
    /// The default is [`Preference::Gpu`].
    pub fn prefer(self, preference: Preference) -> Self {
        Self { preference, ..self }
    }

    /// Takes only a device whose name holds this text, in any case; `lavapipe` names that driver. The default is the
    /// environment variable `SEEDANCE_DEVICE`.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Runs under the Khronos validation layer, whose errors fail the next submission. Off by default.
    pub fn validation(self, validation: bool) -> Self {
        Self { validation, ..self }
    }

    /// Runs under the validation layer with its synchronisation checks, and takes its warnings for errors too.
    pub fn strict_validation(self) -> Self {
        Self { validation: true, strict: true, ..self }
    }

    /// Bounds-checks shaders' buffer and image accesses as strictly as the device can. On by default; the checks take
    /// time, so turn them off to measure a shader.
    pub fn robust(self, robust: bool) -> Self {
        Self { robust, ..self }
    }

    /// How long one submission may occupy the device, not counting its wait for others. The default is a minute.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Opens the device with every feature that it has and a shader may need.
    pub fn open(mut self) -> Result<Device> {
        self.name = self.name.or_else(|| std::env::var("SEEDANCE_DEVICE").ok());
        Context::open(&self).map(Arc::new).map(Device)
    }
}

const TIMEOUT: Duration = Duration::from_secs(60);

/// A Vulkan device and one of its queues. Clones and threads share it; their submissions run one at a time.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Context>);

impl Device {
    /// Starts to open a headless device.
    pub fn builder() -> DeviceBuilder {
        let (preference, timeout) = (Preference::Gpu, TIMEOUT);
        DeviceBuilder { preference, name: None, validation: false, strict: false, robust: true, timeout }
    }

    /// Works on the application's own device, which is never destroyed here. `info` tells which features are on.
    ///
    /// `queue`, of a family for graphics and compute, is used by the calls that say they wait, and to make a texture.
    ///
    /// # Safety
    /// `device` must have been created from `physical` with `info`, on an instance of Vulkan 1.3 or later, and must
    /// outlive the result and all that is made from it. `queue` must be of `queue_family`, and the application must not
    /// use it during a call that does.
    pub unsafe fn adopt(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        info: &vk::DeviceCreateInfo<'_>,
        queue_family: u32,
        queue: vk::Queue,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the same.
        unsafe { Context::adopt(instance, physical, device, info, (queue_family, queue), TIMEOUT) }
            .map(Arc::new)
            .map(Self)
    }

    /// The logical device.
    pub fn raw(&self) -> &ash::Device {
        &self.0.device
    }

    /// Its limits.
    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.limits
    }

    /// Whether a feature is on, by its name in Vulkan, such as `sparseResidencyImage2D`.
    pub fn has_feature(&self, name: &str) -> bool {
        self.0.enabled.has(name)
    }

    /// All that decides whether its compiled code can be used again.
    pub fn fingerprint(&self) -> DeviceFingerprint {
        self.0.fingerprint.clone()
    }

    /// Takes what the validation layer has said since the last call or submission.
    pub fn messages(&self) -> Vec<String> {
        self.0.instance.take_messages()
    }

    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.0.adapter.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.0.adapter.driver
    }

    /// Runs a job once on fresh copies of the resources, and reads back all that it could write.
    #[doc(hidden)]
    pub fn run<'a>(&self, job: impl Into<Job<'a>>, resources: &Resources) -> Result<Output> {
        self.0.instance.validated(|| driver::run(&self.0, job.into(), resources))
    }

    /// Runs a job once to warm up, then `repeats` times between timestamps, with no two overlapping.
    ///
    /// The resources are in device-local memory and are uploaded once, so a repeat sees what the last one wrote. The
    /// time of a draw includes clearing its targets.
    #[doc(hidden)]
    pub fn time<'a>(&self, job: impl Into<Job<'a>>, resources: &Resources, repeats: u16) -> Result<Timing> {
        self.profile(job, resources, repeats).map(|profile| profile.timing)
    }

    /// Does as [`time`](Self::time), and counts the invocations of the run that warms up.
    #[doc(hidden)]
    pub fn profile<'a>(&self, job: impl Into<Job<'a>>, resources: &Resources, repeats: u16) -> Result<Profile> {
        self.0.instance.validated(|| driver::profile(&self.0, job.into(), resources, repeats))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.name(), self.driver())
    }
}
