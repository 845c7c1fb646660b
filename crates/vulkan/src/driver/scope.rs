//! The objects and the command buffer of one job, destroyed together however the job ends.

use std::ffi::CStr;

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::Allocation;

use super::context::{Context, lock};
use super::memory::Download;
use crate::error::{Result, failed};

type Callbacks<'a> = Option<&'a vk::AllocationCallbacks<'a>>;
type Create<Info, Handle> = unsafe fn(&ash::Device, &Info, Callbacks<'_>) -> VkResult<Handle>;
type Destroy<Handle> = unsafe fn(&ash::Device, Handle, Callbacks<'_>);
type Destructor = Box<dyn FnOnce(&ash::Device) + Send>;

/// All that a job has created.
#[derive(Default)]
pub(super) struct Objects {
    destructors: Vec<Destructor>,
    pub allocations: Vec<Allocation>,
}

impl Objects {
    /// # Safety
    /// The device must have finished with the objects.
    pub(super) unsafe fn destroy(&mut self, context: &Context) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy(&context.device));
        let mut allocator = lock(&context.allocator);
        for allocation in self.allocations.drain(..) {
            let freed = allocator.free(allocation);
            debug_assert!(freed.is_ok(), "the allocation came from this allocator");
        }
    }
}

pub(super) struct Scope<'a> {
    pub context: &'a Context,
    pub device: &'a ash::Device,
    /// Recording from `new` to `submit`. Its pool is this job's alone, so it needs no lock.
    pub commands: vk::CommandBuffer,
    pub objects: Objects,
    pub downloads: Vec<Download>,
}

/// Makes an object that the scope will destroy, given `ash`'s names of the two calls. Unsafe as [`Scope::create`] is.
macro_rules! create {
    ($scope:expr, $create:ident, $destroy:ident, $info:expr) => {
        $scope.create(stringify!($create), ash::Device::$create, ash::Device::$destroy, $info)
    };
}
pub(super) use create;

impl<'a> Scope<'a> {
    pub(super) fn new(context: &'a Context) -> Result<Self> {
        let device = &context.device;
        let commands = vk::CommandBuffer::null();
        let mut scope = Self { context, device, commands, objects: Objects::default(), downloads: Vec::new() };
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(context.adapter.queue_family);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the family is the queue's, and the pool and its buffer are new.
        unsafe {
            let pool = create!(scope, create_command_pool, destroy_command_pool, &pool)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            scope.commands = device.allocate_command_buffers(&one).map_err(failed("vkAllocateCommandBuffers"))?[0];
            device.begin_command_buffer(scope.commands, &begin).map_err(failed("vkBeginCommandBuffer"))?;
        }
        Ok(scope)
    }

    pub(super) fn limits(&self) -> &'a vk::PhysicalDeviceLimits {
        &self.context.adapter.limits
    }

    /// # Safety
    /// `info` must be valid for `create`, and `destroy` must be its counterpart.
    pub(super) unsafe fn create<Info, Handle: Copy + Send + 'static>(
        &mut self,
        call: &'static str,
        create: Create<Info, Handle>,
        destroy: Destroy<Handle>,
        info: &Info,
    ) -> Result<Handle> {
        // SAFETY: the caller vouches for `info`, and the handle is new.
        let handle = unsafe {
            let handle = create(self.device, info, None).map_err(failed(call))?;
            self.own(handle, destroy)
        };
        // The layer lets some faulty calls through; nothing is to be built on those.
        self.context.instance.verdict().map(|()| handle)
    }

    /// # Safety
    /// `handle` must be a live object of this device that nothing else destroys.
    pub(super) unsafe fn own<H: Copy + Send + 'static>(&mut self, handle: H, destroy: Destroy<H>) -> H {
        // SAFETY: only `Objects::destroy` calls this, once, and after those of the objects made later.
        self.objects.destructors.push(Box::new(move |device| unsafe { destroy(device, handle, None) }));
        handle
    }

    /// Runs `destroy` once the device has finished, and before what was made earlier is destroyed.
    pub(super) fn defer(&mut self, destroy: impl FnOnce() + Send + 'static) {
        self.objects.destructors.push(Box::new(|_| destroy()));
    }

    /// Whether the device was opened with the extension that has this command.
    pub(super) fn has_command(&self, name: &CStr) -> bool {
        // SAFETY: the device is alive, and any name may be asked for.
        unsafe { self.context.instance.raw.get_device_proc_addr(self.device.handle(), name.as_ptr()) }.is_some()
    }

    /// Orders all earlier commands before all later ones and before the host's reads.
    pub(super) fn barrier(&self) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let memory =
            vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(access);
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = before | vk::PipelineStageFlags::HOST;
        // SAFETY: the commands are recording, outside a render pass.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, before, after, Default::default(), &[memory], &[], &[])
        }
    }

    /// Runs the commands to their end, unless the layer has objected to any.
    pub(super) fn submit(&mut self) -> Result<()> {
        // SAFETY: the commands are recording, outside a render pass.
        let fence = unsafe {
            self.device.end_command_buffer(self.commands).map_err(failed("vkEndCommandBuffer"))?;
            create!(self, create_fence, destroy_fence, &vk::FenceCreateInfo::default())?
        };
        self.context.instance.verdict()?;
        self.context.execute(self.commands, fence, &mut self.objects)
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        // SAFETY: `Context::execute` takes away the objects of a job that may still be running.
        unsafe { self.objects.destroy(self.context) }
    }
}
