//! What all work on a device shares: the device, its allocator, its samplers and its queue.
//!
//! Vulkan cannot stop a job. One that times out keeps its objects until its fence is seen to signal, and other jobs
//! fail at once meanwhile. A device that never recovers is leaked.

use std::collections::HashMap;
use std::mem::{self, ManuallyDrop};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ash::vk;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use seedance_blob::DeviceFingerprint;

use super::adapter::Adapter;
use super::enabled::Enabled;
use super::features::create_device;
use super::instance::Instance;
use super::runtime::KnownLayouts;
use super::scope::Objects;
use crate::error::{Error, Result, ensure, failed};
use crate::{DeviceBuilder, Sampler};

/// How long closing a device waits for a job that timed out.
const GRACE: Duration = Duration::from_secs(10);

pub(crate) struct Context {
    pub instance: ManuallyDrop<Instance>,
    pub adapter: Adapter,
    pub device: ash::Device,
    pub enabled: Enabled,
    pub fingerprint: DeviceFingerprint,
    pub(super) allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(super) layouts: KnownLayouts,
    /// By description and by whether the border is an integer. There are few, and devices limit their number.
    samplers: Mutex<HashMap<(Sampler, bool), vk::Sampler>>,
    queue: Mutex<Queue>,
    timeout: Duration,
}

struct Queue {
    raw: vk::Queue,
    /// The fence and the objects of a job that timed out.
    overdue: Option<(vk::Fence, Objects)>,
}

impl Context {
    pub(crate) fn open(wishes: &DeviceBuilder) -> Result<Self> {
        let instance = Instance::new(wishes)?;
        let adapter = Adapter::choose(&instance.raw, wishes)?;
        let (device, enabled) = instance.validated(|| create_device(&instance, &adapter, wishes.robust))?;
        // SAFETY: the device was created with this queue.
        let queue = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        Self::new(instance, adapter, device, enabled, queue, wishes.timeout)
    }

    /// # Safety
    /// As for [`Device::adopt`](crate::Device::adopt).
    pub(crate) unsafe fn adopt(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        info: &vk::DeviceCreateInfo<'_>,
        (family, queue): (u32, vk::Queue),
        timeout: Duration,
    ) -> Result<Self> {
        let unfit = || Error::Unsupported(format!("Vulkan 1.3 with graphics and compute on queue family {family}"));
        let adapter = Adapter::describe(instance, physical, Some(family)).ok_or_else(unfit)?;
        // SAFETY: a device was created with `info`.
        let enabled = unsafe { Enabled::of(info) };
        Self::new(Instance::adopt(instance), adapter, device.clone(), enabled, queue, timeout)
    }

    fn new(
        instance: Instance,
        adapter: Adapter,
        device: ash::Device,
        enabled: Enabled,
        queue: vk::Queue,
        timeout: Duration,
    ) -> Result<Self> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: enabled.has("bufferDeviceAddress"),
            allocation_sizes: Default::default(),
        });
        let allocator = allocator.map_err(|error| {
            if instance.is_own() {
                // SAFETY: nothing was made from the device.
                unsafe { device.destroy_device(None) };
            }
            Error::Memory(error.to_string())
        })?;
        let mut fingerprint = adapter.fingerprint.clone();
        let robustness = ["robustBufferAccess", "robustBufferAccess2", "robustImageAccess", "robustImageAccess2"];
        fingerprint.options = Vec::from_iter(robustness.into_iter().filter(|it| enabled.has(it))).join(" ");
        Ok(Self {
            instance: ManuallyDrop::new(instance),
            adapter,
            device,
            enabled,
            fingerprint,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            layouts: KnownLayouts::default(),
            samplers: Mutex::default(),
            queue: Mutex::new(Queue { raw: queue, overdue: None }),
            timeout,
        })
    }

    /// Fails unless the feature that `user` needs is on.
    pub(super) fn require(&self, feature: &str, user: &str) -> Result<()> {
        ensure!(self.enabled.has(feature), Unsupported, "`{feature}`, which `{user}` needs");
        Ok(())
    }

    pub(super) fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the query takes any format.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.adapter.raw, format) }
    }

    /// The sampler lives as long as the context.
    pub(super) fn sampler(&self, sampler: Sampler, integer: bool) -> Result<vk::Sampler> {
        let mut samplers = lock(&self.samplers);
        if let Some(&raw) = samplers.get(&(sampler, integer)) {
            return Ok(raw);
        }
        // SAFETY: every `Sampler` is valid in Vulkan 1.0.
        let raw = unsafe { self.device.create_sampler(&sampler.vulkan(integer), None) };
        raw.map_err(failed("vkCreateSampler")).inspect(|&raw| _ = samplers.insert((sampler, integer), raw))
    }

    /// Waits for the work that `submit` gives the queue to signal `fence`. If it may still be running on return,
    /// `objects` has been emptied.
    ///
    /// The queue is held throughout, so that neither the timeout nor a timestamp counts another thread's job.
    pub(super) fn enqueue(
        &self,
        fence: vk::Fence,
        objects: &mut Objects,
        submit: impl FnOnce(vk::Queue) -> Result<()>,
    ) -> Result<()> {
        let mut queue = lock(&self.queue);
        self.recover(&mut queue, Duration::ZERO)?;
        submit(queue.raw)?;
        self.wait(fence, self.timeout).inspect_err(|_| queue.overdue = Some((fence, mem::take(objects))))
    }

    /// Succeeds once no job is overdue.
    fn recover(&self, queue: &mut Queue, patience: Duration) -> Result<()> {
        if let Some((fence, objects)) = &mut queue.overdue {
            self.wait(*fence, patience)
                .map_err(|error| if matches!(error, Error::Timeout(_)) { Error::Hung } else { error })?;
            // SAFETY: the fence has signalled.
            unsafe { objects.destroy(self) };
            queue.overdue = None;
        }
        Ok(())
    }

    fn wait(&self, fence: vk::Fence, timeout: Duration) -> Result<()> {
        let nanoseconds = timeout.as_nanos().try_into().unwrap_or(u64::MAX);
        // SAFETY: the fence was submitted and is alive.
        unsafe { self.device.wait_for_fences(&[fence], true, nanoseconds) }.map_err(|result| match result {
            vk::Result::TIMEOUT => Error::Timeout(timeout),
            _ => failed("vkWaitForFences")(result),
        })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.recover(&mut lock(&self.queue), GRACE).is_err() {
            return;
        }
        // SAFETY: every job has finished and destroyed its objects; the rest goes children first and is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            lock(&self.samplers).values().for_each(|&sampler| self.device.destroy_sampler(sampler, None));
            if self.instance.is_own() {
                self.device.destroy_device(None);
            }
            ManuallyDrop::drop(&mut self.instance);
        }
    }
}

/// Ignores poisoning, so that one thread's panic does not fail the jobs of the others.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
