//! What all jobs on a device share: the device, its allocator and its queue.
//!
//! Vulkan cannot stop a job. One that times out keeps its objects until its fence is seen to signal, and other jobs
//! fail at once meanwhile. A device that never recovers is leaked.

use std::mem::{self, ManuallyDrop};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ash::vk;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapter::Adapter;
use super::features::create_device;
use super::instance::Instance;
use super::scope::Objects;
use crate::DeviceBuilder;
use crate::error::{Error, Result, failed};

/// How long closing a device waits for a job that timed out.
const GRACE: Duration = Duration::from_secs(10);

pub(crate) struct Context {
    pub instance: ManuallyDrop<Instance>,
    pub adapter: Adapter,
    pub(super) device: ash::Device,
    pub(super) allocator: ManuallyDrop<Mutex<Allocator>>,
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
        let instance = Instance::new(wishes.validation)?;
        let adapter = Adapter::choose(&instance.raw, wishes)?;
        let device = instance.validated(|| create_device(&instance, &adapter, wishes.robust))?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            // Every device of Vulkan 1.3 has it.
            buffer_device_address: true,
            allocation_sizes: Default::default(),
        });
        let allocator = allocator.map_err(|error| {
            // SAFETY: nothing was made from the device.
            unsafe { device.destroy_device(None) };
            Error::Memory(error.to_string())
        })?;
        // SAFETY: the device was created with this queue.
        let raw = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        Ok(Self {
            instance: ManuallyDrop::new(instance),
            adapter,
            device,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            queue: Mutex::new(Queue { raw, overdue: None }),
            timeout: wishes.timeout,
        })
    }

    /// Runs finished commands and waits for them. If they may still be running on return, `objects` has been emptied.
    ///
    /// The queue is held throughout, so that neither the timeout nor a timestamp counts another thread's job.
    pub(super) fn execute(&self, commands: vk::CommandBuffer, fence: vk::Fence, objects: &mut Objects) -> Result<()> {
        let mut queue = lock(&self.queue);
        self.recover(&mut queue, Duration::ZERO)?;
        let commands = [commands];
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the queue is locked, the commands are complete and the fence is fresh.
        unsafe { self.device.queue_submit(queue.raw, &[submit], fence) }.map_err(failed("vkQueueSubmit"))?;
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
            self.device.destroy_device(None);
            ManuallyDrop::drop(&mut self.instance);
        }
    }
}

/// Ignores poisoning, so that one thread's panic does not fail the jobs of the others.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
