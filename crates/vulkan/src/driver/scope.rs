//! The objects and the command buffer of one job, destroyed together however the job ends.

use std::ffi::CStr;

use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::Allocation;

use super::context::{Context, lock};
use super::memory::Download;
use crate::error::{Result, ensure, failed};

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
    /// Keeps a value until the objects are destroyed.
    pub(super) fn hold(&mut self, value: impl Send + 'static) {
        self.destructors.push(Box::new(|_| drop(value)));
    }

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
    /// The job's pipeline, and what it is created with.
    pub pipeline: vk::Pipeline,
    pub pipeline_flags: vk::PipelineCreateFlags,
}

/// Makes an object that the scope will destroy, given `ash`'s names of the two calls. Unsafe as [`Scope::create`] is.
macro_rules! create {
    ($scope:expr, $create:ident, $destroy:ident, $info:expr) => {
        $scope.create(stringify!($create), ash::Device::$create, ash::Device::$destroy, $info)
    };
}
pub(super) use create;

impl<'a> Scope<'a> {
    /// One that only makes objects.
    pub(super) fn without_commands(context: &'a Context) -> Self {
        let (commands, objects, downloads, pipeline, pipeline_flags) = Default::default();
        Self { context, device: &context.device, commands, objects, downloads, pipeline, pipeline_flags }
    }

    pub(super) fn new(context: &'a Context) -> Result<Self> {
        let (mut scope, device) = (Self::without_commands(context), &context.device);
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

    pub(super) fn check_workgroups(&self, groups: [u32; 3]) -> Result<()> {
        let within = groups.iter().zip(self.limits().max_compute_work_group_count).all(|(&count, most)| count <= most);
        ensure!(within, Unsupported, "{groups:?} workgroups");
        Ok(())
    }

    /// Allocates sets from a pool of their own.
    ///
    /// # Safety
    /// There must be a layout, and the sizes must cover them all.
    pub(super) unsafe fn allocate_sets(
        &mut self,
        sizes: &[vk::DescriptorPoolSize],
        layouts: &[vk::DescriptorSetLayout],
    ) -> Result<Vec<vk::DescriptorSet>> {
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(sizes);
        // SAFETY: the caller vouches for the sizes, and those of one type add up.
        unsafe {
            let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, &info)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
            self.device.allocate_descriptor_sets(&info).map_err(failed("vkAllocateDescriptorSets"))
        }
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
        let (device, commands) = (self.device, [self.commands]);
        self.context.enqueue(fence, &mut self.objects, |queue| {
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            // SAFETY: the queue is locked, the commands are complete and the fence is fresh.
            unsafe { device.queue_submit(queue, &[submit], fence) }.map_err(failed("vkQueueSubmit"))
        })
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        // SAFETY: `Context::enqueue` takes away the objects of a job that may still be running.
        unsafe { self.objects.destroy(self.context) }
    }
}
