//! Buffers and images in device-local memory, filled and read back through staging buffers.

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::context::lock;
use super::scope::{Scope, create};
use crate::error::{Error, Result, ensure, failed};
use crate::output::Written;
use crate::{Format, Image, Numeric, Output, Shape};

pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub raw: vk::Buffer,
    size: usize,
    /// An index into the scope's allocations.
    allocation: usize,
}

impl Buffer {
    fn whole(self) -> [vk::BufferCopy; 1] {
        [vk::BufferCopy::default().size(self.size as u64)]
    }
}

#[derive(Clone, Copy)]
pub(super) struct DeviceImage {
    pub view: vk::ImageView,
    pub format: Format,
    pub shape: Shape,
    pub levels: u32,
    raw: vk::Image,
}

impl DeviceImage {
    fn level_size(self, level: u32) -> usize {
        self.shape.texels(level) * self.format.bytes()
    }

    /// Where each level lies in a staging buffer. A graphics queue asks only that offsets be whole texels.
    fn regions(self) -> Vec<vk::BufferImageCopy> {
        let mut end = 0;
        let region = |level| {
            let offset = end;
            end += self.level_size(level) as u64;
            let layers = vk::ImageSubresourceLayers::default()
                .aspect_mask(aspect(self.format))
                .mip_level(level)
                .layer_count(self.shape.layers());
            let extent = extent(self.shape, level);
            vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(layers).image_extent(extent)
        };
        (0..self.levels).map(region).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Buffer(Buffer),
    Image(DeviceImage),
}

/// A copy to make after the work.
pub(super) struct Download {
    what: Written,
    source: Source,
    staging: Buffer,
}

impl Scope<'_> {
    pub(super) fn upload_buffer(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let staging = self.stage(bytes)?;
        let buffer = self.buffer(bytes.len(), usage, MemoryLocation::GpuOnly)?;
        // SAFETY: the buffers are of one size and allow transfers.
        unsafe { self.device.cmd_copy_buffer(self.commands, staging.raw, buffer.raw, &buffer.whole()) };
        Ok(buffer)
    }

    pub(super) fn upload_image(&mut self, contents: &Image, usage: vk::ImageUsageFlags) -> Result<DeviceImage> {
        contents.check()?;
        let image = self.image(contents.format, contents.shape, contents.levels, usage)?;
        let staging = self.stage(&contents.bytes)?;
        // SAFETY: `check` found that the contents are as long as the regions.
        unsafe {
            self.device.cmd_copy_buffer_to_image(self.commands, staging.raw, image.raw, LAYOUT, &image.regions())
        };
        Ok(image)
    }

    /// Asks for `source` to be in the output.
    pub(super) fn download(&mut self, what: Written, source: Source) -> Result<()> {
        let size = match source {
            Source::Buffer(buffer) => buffer.size,
            Source::Image(image) => (0..image.levels).map(|level| image.level_size(level)).sum(),
        };
        let staging = self.buffer(size, vk::BufferUsageFlags::empty(), MemoryLocation::GpuToCpu)?;
        self.downloads.push(Download { what, source, staging });
        Ok(())
    }

    pub(super) fn record_downloads(&self) {
        let (device, commands) = (self.device, self.commands);
        for &Download { source, staging, .. } in &self.downloads {
            // SAFETY: `download` made each staging buffer as long as its source.
            unsafe {
                match source {
                    Source::Buffer(buffer) => {
                        device.cmd_copy_buffer(commands, buffer.raw, staging.raw, &buffer.whole())
                    }
                    Source::Image(image) => {
                        device.cmd_copy_image_to_buffer(commands, image.raw, LAYOUT, staging.raw, &image.regions())
                    }
                }
            }
        }
        self.barrier();
    }

    /// The downloads, once the commands have run.
    pub(super) fn output(&self) -> Result<Output> {
        let read = |&Download { what, staging, .. }: &Download| {
            let bytes = self.objects.allocations[staging.allocation].mapped_slice().ok_or_else(unmapped)?;
            Ok((what, bytes[..staging.size].to_vec()))
        };
        self.downloads.iter().map(read).collect::<Result<_>>().map(Output)
    }

    /// Fails unless buffers can hold the format for this purpose.
    pub(super) fn check_buffer_format(&self, format: Format, purpose: vk::FormatFeatureFlags) -> Result<()> {
        let properties = self.context.format_properties(format.vulkan());
        ensure!(properties.buffer_features.contains(purpose), Unsupported, "{format:?} as {purpose:?}");
        Ok(())
    }

    /// An image with undefined contents, already in [`LAYOUT`]. The shape has been checked against the levels.
    pub(super) fn image(
        &mut self,
        format: Format,
        shape: Shape,
        levels: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<DeviceImage> {
        let info = image_info(format.vulkan(), shape, levels, usage);
        let raw = self.create_image(&info)?;
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect(format))
            .level_count(levels)
            .layer_count(shape.layers());
        let view = vk::ImageViewCreateInfo::default().image(raw).view_type(image_types(shape).1).format(info.format);
        // SAFETY: the image has its memory, and the view is of all of it.
        let view = unsafe { create!(self, create_image_view, destroy_image_view, &view.subresource_range(range)) }?;
        self.change_layout(raw, range, vk::ImageLayout::UNDEFINED, LAYOUT);
        Ok(DeviceImage { view, format, shape, levels, raw })
    }

    /// It gets device-local memory unless it is sparse.
    pub(super) fn create_image(&mut self, info: &vk::ImageCreateInfo<'_>) -> Result<vk::Image> {
        let vk::ImageCreateInfo { format, extent, mip_levels, usage, .. } = *info;
        ensure!(self.supports(info), Unsupported, "{mip_levels} levels of {format:?} {extent:?} as {usage:?}");
        let device = self.device;
        // SAFETY: the device supports the image, and it gets the memory that it asks for.
        unsafe {
            let raw = create!(self, create_image, destroy_image, info)?;
            if !info.flags.contains(vk::ImageCreateFlags::SPARSE_BINDING) {
                let memory =
                    self.allocate(device.get_image_memory_requirements(raw), MemoryLocation::GpuOnly, false)?;
                device.bind_image_memory(raw, memory.memory(), memory.offset()).map_err(failed("vkBindImageMemory"))?;
            }
            Ok(raw)
        }
    }

    /// After all earlier commands, and before all later ones.
    pub(super) fn change_layout(
        &self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the commands are recording outside a render pass, and the range is in the layout `from`.
        unsafe { self.device.cmd_pipeline_barrier(self.commands, all, all, Default::default(), &[], &[], &[barrier]) }
    }

    fn supports(&self, info: &vk::ImageCreateInfo<'_>) -> bool {
        let (instance, adapter) = (&self.context.instance.raw, self.context.adapter.raw);
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
        // SAFETY: the query takes any combination of core values.
        let most = unsafe {
            instance.get_physical_device_image_format_properties(adapter, format, image_type, tiling, usage, flags)
        };
        most.is_ok_and(|most| {
            extent.width <= most.max_extent.width
                && extent.height <= most.max_extent.height
                && extent.depth <= most.max_extent.depth
                && info.mip_levels <= most.max_mip_levels
                && info.array_layers <= most.max_array_layers
                && most.sample_counts.contains(info.samples)
        })
    }

    fn stage(&mut self, bytes: &[u8]) -> Result<Buffer> {
        let buffer = self.buffer(bytes.len(), vk::BufferUsageFlags::empty(), MemoryLocation::CpuToGpu)?;
        let mapped = self.objects.allocations[buffer.allocation].mapped_slice_mut().ok_or_else(unmapped)?;
        mapped[..bytes.len()].copy_from_slice(bytes);
        Ok(buffer)
    }

    pub(super) fn buffer(
        &mut self,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Buffer> {
        ensure!(size > 0, InvalidJob, "a buffer is empty");
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        let (device, allocation) = (self.device, self.objects.allocations.len());
        // SAFETY: the buffer is not empty, and gets the memory that it asks for.
        unsafe {
            let raw = create!(self, create_buffer, destroy_buffer, &info)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(raw), location, true)?;
            device.bind_buffer_memory(raw, memory.memory(), memory.offset()).map_err(failed("vkBindBufferMemory"))?;
            Ok(Buffer { raw, size, allocation })
        }
    }

    pub(super) fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<&Allocation> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        let allocation = lock(&self.context.allocator).allocate(&request);
        let allocations = &mut self.objects.allocations;
        allocations.push(allocation.map_err(|error| Error::Memory(error.to_string()))?);
        Ok(&allocations[allocations.len() - 1])
    }
}

fn unmapped() -> Error {
    Error::Memory("a staging buffer is not visible to the host".into())
}

fn aspect(format: Format) -> vk::ImageAspectFlags {
    if format.numeric() == Numeric::Depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

pub(super) fn extent(shape: Shape, level: u32) -> vk::Extent3D {
    let [width, height, depth] = shape.extent(level);
    vk::Extent3D { width, height, depth }
}

/// Of one sample, and for copies too.
pub(super) fn image_info(
    format: vk::Format,
    shape: Shape,
    levels: u32,
    usage: vk::ImageUsageFlags,
) -> vk::ImageCreateInfo<'static> {
    let (image_type, _, flags) = image_types(shape);
    vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(image_type)
        .format(format)
        .extent(extent(shape, 0))
        .mip_levels(levels)
        .array_layers(shape.layers())
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST)
}

pub(super) fn image_types(shape: Shape) -> (vk::ImageType, vk::ImageViewType, vk::ImageCreateFlags) {
    let (plain, cube) = (vk::ImageCreateFlags::empty(), vk::ImageCreateFlags::CUBE_COMPATIBLE);
    match shape {
        Shape::D1 { .. } => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D, plain),
        Shape::D1Array { .. } => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D_ARRAY, plain),
        Shape::D2 { .. } => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D, plain),
        Shape::D2Array { .. } => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY, plain),
        Shape::D3 { .. } => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D, plain),
        Shape::Cube { .. } => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE, cube),
        Shape::CubeArray { .. } => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE_ARRAY, cube),
    }
}
