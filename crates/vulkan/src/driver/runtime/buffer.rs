//! Buffers, placed by their use.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use bytemuck::{NoUninit, Pod};
use gpu_allocator::MemoryLocation;

use super::{Commands, Name, Owned, lock};
use crate::Device;
use crate::error::{Result, ensure};

/// Which memory a buffer is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// The fastest for the device. The host reaches it through a staging buffer, and waits for the copy.
    Device,
    /// Mapped, for what the host writes often.
    Upload,
    /// Mapped and cached, for what the host reads.
    ReadBack,
}

/// A buffer. Clones share it.
#[derive(Clone)]
pub struct Buffer(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub name: Name,
    pub usage: vk::BufferUsageFlags,
    raw: vk::Buffer,
    size: u64,
    placement: Placement,
}

impl Buffer {
    /// A buffer of `size` bytes with undefined contents. It can always be copied to and from. Errors call it `name`.
    pub fn new(device: &Device, name: &str, size: u64, usage: vk::BufferUsageFlags, place: Placement) -> Result<Self> {
        ensure!(size > 0, Misuse, "the buffer `{name}` is empty");
        ensure!(size <= device.0.adapter.max_allocation, Unsupported, "{size} bytes in the buffer `{name}`");
        if usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
            device.0.require("bufferDeviceAddress", name)?;
        }
        let location = match place {
            Placement::Device => MemoryLocation::GpuOnly,
            Placement::Upload => MemoryLocation::CpuToGpu,
            Placement::ReadBack => MemoryLocation::GpuToCpu,
        };
        let (owned, buffer) = Owned::make(device, |scope| scope.buffer(size as usize, usage, location))?;
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        Ok(Self(Arc::new(Inner { owned, name: name.into(), usage, raw: buffer.raw, size, placement: place })))
    }

    /// A buffer that starts with `contents`.
    pub fn with<T: NoUninit>(
        device: &Device,
        name: &str,
        contents: &[T],
        usage: vk::BufferUsageFlags,
        place: Placement,
    ) -> Result<Self> {
        let buffer = Self::new(device, name, size_of_val(contents) as u64, usage, place)?;
        buffer.write(0, contents).map(|()| buffer)
    }

    /// Wraps the application's own buffer, which is never destroyed here.
    ///
    /// # Safety
    /// `raw` must be a buffer of `device` with this size, usage and memory, and outlive every use of the result.
    pub unsafe fn adopt(
        device: &Device,
        name: &str,
        raw: vk::Buffer,
        size: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        let (owned, ()) = Owned::make(device, |_| Ok(()))?;
        Ok(Self(Arc::new(Inner { owned, name: name.into(), usage, raw, size, placement: Placement::Device })))
    }

    /// The handle.
    pub fn raw(&self) -> vk::Buffer {
        self.0.raw
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// Copies `contents` to the byte `offset`. Commands that are in flight must not be using those bytes.
    pub fn write<T: NoUninit>(&self, offset: u64, contents: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        let range = offset..offset.saturating_add(bytes.len() as u64);
        self.check_range(&range)?;
        if bytes.is_empty() || self.mapped(|mapped| mapped[offset as usize..][..bytes.len()].copy_from_slice(bytes)) {
            return Ok(());
        }
        let device = &self.0.owned.device;
        let staging = Self::with(device, &self.0.name, bytes, Default::default(), Placement::Upload)?;
        Commands::once(device, |commands| commands.copy_buffer(&staging, 0..staging.size(), self, offset))
    }

    /// The whole contents. A last element that they do not fill is padded with zeros.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let mut contents = Vec::new();
        if self.mapped(|mapped| contents = bytemuck::pod_collect_to_vec(&mapped[..self.size() as usize])) {
            return Ok(contents);
        }
        let device = &self.0.owned.device;
        let staging = Self::new(device, &self.0.name, self.size(), Default::default(), Placement::ReadBack)?;
        Commands::once(device, |commands| commands.copy_buffer(self, 0..self.size(), &staging, 0))?;
        staging.read()
    }

    /// Calls `access` if the buffer is mapped, and says whether it is. The allocator maps only coherent memory.
    fn mapped(&self, access: impl FnOnce(&mut [u8])) -> bool {
        let mut objects = lock(&self.0.owned.objects);
        let allocation = objects.allocations.first_mut().filter(|_| self.0.placement != Placement::Device);
        allocation.and_then(|allocation| allocation.mapped_slice_mut()).map(access).is_some()
    }

    pub(super) fn check_range(&self, range: &Range<u64>) -> Result<()> {
        let Inner { name, size, .. } = &*self.0;
        let fits = range.start <= range.end && range.end <= *size;
        ensure!(fits, Misuse, "bytes {range:?} are outside the buffer `{name}`, which has {size}");
        Ok(())
    }

    pub(super) fn check_usage(&self, usage: vk::BufferUsageFlags) -> Result<()> {
        ensure!(self.0.usage.contains(usage), Misuse, "the buffer `{}` was made without {usage:?}", self.0.name);
        Ok(())
    }
}

/// Elements in one buffer, such as lights or materials, of which a dynamic offset shows the shader one at a time.
///
/// It serves as a uniform or a storage buffer, and lies in [`Placement::Upload`].
#[derive(Clone, Debug)]
pub struct DynamicArray {
    pub(super) buffer: Buffer,
    pub(super) element_size: u64,
    stride: u32,
}

impl DynamicArray {
    /// An array of at least one element.
    pub fn new<T: NoUninit>(device: &Device, name: &str, elements: &[T]) -> Result<Self> {
        let limits = &device.0.adapter.limits;
        let alignment = limits.min_uniform_buffer_offset_alignment.max(limits.min_storage_buffer_offset_alignment);
        let element_size = size_of::<T>() as u64;
        let stride = element_size.next_multiple_of(alignment);
        let size = stride.saturating_mul(elements.len() as u64);
        ensure!(size <= u32::MAX.into(), Unsupported, "dynamic offsets into the {size} bytes of `{name}`");
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer = Buffer::new(device, name, size, usage, Placement::Upload)?;
        let array = Self { buffer, element_size, stride: stride as u32 };
        (0..).zip(elements).try_for_each(|(index, element)| array.write(index, element)).map(|()| array)
    }

    /// The size of an element, rounded up to the device's alignment for offsets.
    pub fn stride(&self) -> u32 {
        self.stride
    }

    /// The buffer that holds the elements.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// Replaces an element. Commands that are in flight must not be using it.
    pub fn write<T: NoUninit>(&self, index: u32, element: &T) -> Result<()> {
        let (name, wanted, given) = (&self.buffer.0.name, self.element_size, size_of::<T>() as u64);
        ensure!(given == wanted, Misuse, "an element of `{name}` has {wanted} bytes, not {given}");
        self.buffer.write(self.offset(index)?.into(), std::slice::from_ref(element))
    }

    pub(super) fn offset(&self, index: u32) -> Result<u32> {
        let (name, length) = (&self.buffer.0.name, self.buffer.size() / u64::from(self.stride));
        ensure!(u64::from(index) < length, Misuse, "`{name}` has {length} elements, so none has index {index}");
        Ok(index * self.stride)
    }
}
