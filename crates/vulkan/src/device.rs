//! Opening a device and handing it jobs.

use std::time::Duration;

use crate::driver::{self, Context};
use crate::error::Result;
use crate::{Job, Output, Resources, Timing};

/// Which device to take when none is named. If the preferred kind is missing, another is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// Runs under the Khronos validation layer, whose errors fail the call that caused them. Off by default.
    pub fn validation(self, validation: bool) -> Self {
        Self { validation, ..self }
    }

    /// Bounds-checks shaders' buffer and image accesses as strictly as the device can. On by default; the checks take
    /// time, so turn them off to measure a shader.
    pub fn robust(self, robust: bool) -> Self {
        Self { robust, ..self }
    }

    /// How long one job may occupy the device, not counting its wait for others. The default is a minute.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Opens the device with every feature that it has and a shader may need.
    pub fn open(mut self) -> Result<Device> {
        self.name = self.name.or_else(|| std::env::var("SEEDANCE_DEVICE").ok());
        Context::open(&self).map(Device)
    }
}

/// An open Vulkan device. Threads may share it: their jobs are prepared in parallel and run one at a time.
pub struct Device(Context);

impl Device {
    pub fn builder() -> DeviceBuilder {
        let timeout = Duration::from_secs(60);
        DeviceBuilder { preference: Preference::Gpu, name: None, validation: false, robust: true, timeout }
    }

    pub fn name(&self) -> &str {
        &self.0.adapter.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.0.adapter.driver
    }

    /// Runs a job once on fresh copies of the resources, and reads back all that it could write.
    pub fn run<'a>(&self, job: impl Into<Job<'a>>, resources: &Resources) -> Result<Output> {
        self.0.instance.validated(|| driver::run(&self.0, job.into(), resources))
    }

    /// Runs a job once to warm up, then `repeats` times between timestamps, with no two overlapping.
    ///
    /// The resources are in device-local memory and are uploaded once, so a repeat sees what the last one wrote. The
    /// time of a draw includes clearing its targets.
    pub fn time<'a>(&self, job: impl Into<Job<'a>>, resources: &Resources, repeats: u16) -> Result<Timing> {
        self.0.instance.validated(|| driver::time(&self.0, job.into(), resources, repeats))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.name(), self.driver())
    }
}
