//! What shaders read and write through descriptors and push constants.

use std::collections::BTreeMap;
use std::fmt;

use ash::vk;
use bytemuck::NoUninit;

use crate::error::{Result, ensure};
use crate::{Format, Image, Instance, Sampler};

/// The place of one descriptor; made from `(set, binding)` or `(set, binding, element)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
    pub element: u32,
}

impl From<(u32, u32)> for Slot {
    fn from((set, binding): (u32, u32)) -> Self {
        Self { set, binding, element: 0 }
    }
}

impl From<(u32, u32, u32)> for Slot {
    fn from((set, binding, element): (u32, u32, u32)) -> Self {
        Self { set, binding, element }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "set {}, binding {}, element {}", self.set, self.binding, self.element)
    }
}

/// One descriptor with its first contents. Those named `Storage` are read back after the job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Resource {
    UniformBuffer(Vec<u8>),
    StorageBuffer(Vec<u8>),
    /// GLSL's `samplerBuffer` and `textureBuffer`.
    UniformTexelBuffer(Format, Vec<u8>),
    /// GLSL's `imageBuffer`.
    StorageTexelBuffer(Format, Vec<u8>),
    /// GLSL's `sampler2D` and its kin.
    SampledTexture(Image, Sampler),
    /// GLSL's `texture2D` and its kin.
    Texture(Image),
    Sampler(Sampler),
    /// GLSL's `image2D` and its kin.
    StorageImage(Image),
    /// GLSL's `subpassInput` with its `input_attachment_index`: one 2D level of the draw's size.
    InputAttachment(u32, Image),
    /// GLSL's `accelerationStructureEXT`, with at least one instance.
    AccelerationStructure(Vec<Instance>),
}

impl Resource {
    pub fn uniform_buffer<T: NoUninit>(contents: &[T]) -> Self {
        Self::UniformBuffer(bytemuck::cast_slice(contents).to_vec())
    }

    pub fn storage_buffer<T: NoUninit>(contents: &[T]) -> Self {
        Self::StorageBuffer(bytemuck::cast_slice(contents).to_vec())
    }

    pub fn uniform_texel_buffer<T: NoUninit>(format: Format, contents: &[T]) -> Self {
        Self::UniformTexelBuffer(format, bytemuck::cast_slice(contents).to_vec())
    }

    pub fn storage_texel_buffer<T: NoUninit>(format: Format, contents: &[T]) -> Self {
        Self::StorageTexelBuffer(format, bytemuck::cast_slice(contents).to_vec())
    }

    pub(crate) fn descriptor_type(&self) -> vk::DescriptorType {
        match self {
            Self::UniformBuffer(_) => vk::DescriptorType::UNIFORM_BUFFER,
            Self::StorageBuffer(_) => vk::DescriptorType::STORAGE_BUFFER,
            Self::UniformTexelBuffer(..) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::StorageTexelBuffer(..) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            Self::SampledTexture(..) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
            Self::Sampler(_) => vk::DescriptorType::SAMPLER,
            Self::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
            Self::InputAttachment(..) => vk::DescriptorType::INPUT_ATTACHMENT,
            Self::AccelerationStructure(_) => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        }
    }

    pub(crate) fn is_writable(&self) -> bool {
        matches!(self, Self::StorageBuffer(_) | Self::StorageTexelBuffer(..) | Self::StorageImage(_))
    }
}

/// The descriptors and push constants of a job, visible to all of its stages.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Resources {
    pub(crate) slots: BTreeMap<Slot, Resource>,
    pub(crate) push_constants: Vec<u8>,
    /// Which storage buffer's address goes at each offset in the push constants.
    pub(crate) addresses: BTreeMap<usize, Slot>,
}

impl Resources {
    pub fn new() -> Self {
        Self::default()
    }

    /// Fills a slot, replacing what was there. The elements of an array are of one kind and have no gaps.
    pub fn bind(mut self, slot: impl Into<Slot>, resource: Resource) -> Self {
        self.slots.insert(slot.into(), resource);
        self
    }

    /// The push constants from offset 0, padded with zeros to whole words.
    pub fn push_constants<T: NoUninit>(mut self, contents: &[T]) -> Self {
        self.push_constants = bytemuck::cast_slice(contents).to_vec();
        self.push_constants.resize(self.push_constants.len().next_multiple_of(4), 0);
        self
    }

    /// Puts the device address of the storage buffer in `slot` in the push constants, for a buffer reference. It takes
    /// the eight bytes from `offset`, a multiple of 8, and the push constants grow to hold them.
    pub fn push_address(mut self, offset: u16, slot: impl Into<Slot>) -> Self {
        self.addresses.insert(offset.into(), slot.into());
        self
    }

    pub(crate) fn push_constants_size(&self) -> usize {
        let last = self.addresses.keys().next_back();
        last.map_or(0, |offset| offset + size_of::<vk::DeviceAddress>()).max(self.push_constants.len())
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (offset, slot) in &self.addresses {
            ensure!(offset.is_multiple_of(8), InvalidJob, "an address is pushed at {offset}, not at a multiple of 8");
            let is_buffer = matches!(self.slots.get(slot), Some(Resource::StorageBuffer(_)));
            ensure!(is_buffer, InvalidJob, "{slot} has no address, since it is not a storage buffer");
        }
        for (&slot, resource) in self.slots.iter().filter(|(slot, _)| slot.element > 0) {
            let before = self.slots.get(&Slot { element: slot.element - 1, ..slot });
            let follows = before.is_some_and(|before| before.descriptor_type() == resource.descriptor_type());
            ensure!(follows, InvalidJob, "{slot} does not follow an element of the same kind");
        }
        Ok(())
    }
}
