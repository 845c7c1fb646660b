//! Turns a job's resources into a pipeline layout, bound descriptor sets and push constants.

use std::collections::BTreeMap;

use ash::vk;

use super::memory::{DeviceImage, LAYOUT, Source};
use super::scene;
use super::scope::{Scope, create};
use crate::error::{Result, ensure};
use crate::output::Written;
use crate::{Format, Image, Numeric, Resource, Resources, Slot};

/// What a pipeline and a render pass need to know of the bound resources.
pub(super) struct Descriptors {
    pub layout: vk::PipelineLayout,
    /// By `input_attachment_index`.
    pub input_attachments: BTreeMap<u32, DeviceImage>,
}

enum Descriptor {
    Buffer(vk::Buffer),
    TexelBuffer(vk::BufferView),
    Image(vk::ImageView, vk::Sampler),
    Scene(vk::AccelerationStructureKHR),
}

impl Descriptors {
    pub(super) fn bind(scope: &mut Scope<'_>, resources: &Resources, stages: vk::ShaderStageFlags) -> Result<Self> {
        resources.check()?;
        let computes = stages == vk::ShaderStageFlags::COMPUTE;
        let point = if computes { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS };
        let set_layouts = set_layouts(scope, resources, stages)?;
        let mut constants = resources.push_constants.clone();
        constants.resize(resources.push_constants_size(), 0);
        let layout = pipeline_layout(scope, &set_layouts, constants.len(), stages)?;
        let mut descriptors = Self { layout, input_attachments: BTreeMap::new() };
        let sets = if resources.slots.is_empty() { Vec::new() } else { allocate_sets(scope, resources, &set_layouts)? };
        for (&slot, resource) in &resources.slots {
            let mut upload = Upload { scope, written: resource.is_writable().then_some(Written::Resource(slot)) };
            let descriptor = upload.resource(resource, &mut descriptors.input_attachments)?;
            if let Descriptor::Buffer(buffer) = descriptor {
                for (&offset, _) in resources.addresses.iter().filter(|&(_, &source)| source == slot) {
                    let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
                    // SAFETY: it is a storage buffer, and those are made to have addresses.
                    let address = unsafe { scope.device.get_buffer_device_address(&info) }.to_ne_bytes();
                    constants[offset..][..address.len()].copy_from_slice(&address);
                }
            }
            write(scope, sets[slot.set as usize], slot, resource.descriptor_type(), descriptor);
        }
        // SAFETY: the sets have the layout's set layouts, and the constants are whole words that fill its range.
        unsafe {
            if !sets.is_empty() {
                scope.device.cmd_bind_descriptor_sets(scope.commands, point, layout, 0, &sets, &[]);
            }
            if !constants.is_empty() {
                scope.device.cmd_push_constants(scope.commands, layout, stages, 0, &constants);
            }
        }
        Ok(descriptors)
    }
}

/// One layout for each set up to the last that is used.
fn set_layouts(
    scope: &mut Scope<'_>,
    resources: &Resources,
    stages: vk::ShaderStageFlags,
) -> Result<Vec<vk::DescriptorSetLayout>> {
    let mut sets: Vec<Vec<vk::DescriptorSetLayoutBinding<'_>>> = Vec::new();
    for (slot, resource) in &resources.slots {
        ensure!(slot.set < scope.limits().max_bound_descriptor_sets, Unsupported, "descriptor set {}", slot.set);
        if matches!(resource, Resource::AccelerationStructure(_)) {
            scene::check_support(scope)?;
        }
        let is_input = matches!(resource, Resource::InputAttachment(..));
        let stages = if is_input { stages & vk::ShaderStageFlags::FRAGMENT } else { stages };
        ensure!(!stages.is_empty(), InvalidJob, "a dispatch has an input attachment at {slot}");
        // Slots come in order, so this only grows, and an array's elements follow its first.
        sets.resize_with(slot.set as usize + 1, Vec::new);
        let bindings = &mut sets[slot.set as usize];
        match bindings.last_mut() {
            Some(array) if slot.element > 0 => array.descriptor_count += 1,
            _ => bindings.push(
                vk::DescriptorSetLayoutBinding::default()
                    .binding(slot.binding)
                    .descriptor_type(resource.descriptor_type())
                    .descriptor_count(1)
                    .stage_flags(stages),
            ),
        }
    }
    let layout = |bindings: &Vec<_>| {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        // SAFETY: the bindings' numbers are distinct.
        unsafe { create!(scope, create_descriptor_set_layout, destroy_descriptor_set_layout, &info) }
    };
    sets.iter().map(layout).collect()
}

/// With `size` bytes of push constants.
fn pipeline_layout(
    scope: &mut Scope<'_>,
    set_layouts: &[vk::DescriptorSetLayout],
    size: usize,
    stages: vk::ShaderStageFlags,
) -> Result<vk::PipelineLayout> {
    ensure!(size <= scope.limits().max_push_constants_size as usize, Unsupported, "{size} bytes of push constants");
    let range = (size > 0).then(|| vk::PushConstantRange::default().stage_flags(stages).size(size as u32));
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts).push_constant_ranges(range.as_slice());
    // SAFETY: the range is of whole words, and within the limit.
    unsafe { create!(scope, create_pipeline_layout, destroy_pipeline_layout, &info) }
}

fn allocate_sets(
    scope: &mut Scope<'_>,
    resources: &Resources,
    layouts: &[vk::DescriptorSetLayout],
) -> Result<Vec<vk::DescriptorSet>> {
    let room = |resource: &Resource| vk::DescriptorPoolSize { ty: resource.descriptor_type(), descriptor_count: 1 };
    let sizes: Vec<_> = resources.slots.values().map(room).collect();
    // SAFETY: there is at least one set, and a size for each descriptor.
    unsafe { scope.allocate_sets(&sizes, layouts) }
}

fn write(scope: &Scope<'_>, set: vk::DescriptorSet, slot: Slot, ty: vk::DescriptorType, descriptor: Descriptor) {
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(slot.binding)
        .dst_array_element(slot.element)
        .descriptor_type(ty);
    // SAFETY: the set is not bound yet, and its layout was made from the same resource as the descriptor.
    let update = |write: vk::WriteDescriptorSet<'_>| unsafe { scope.device.update_descriptor_sets(&[write], &[]) };
    match descriptor {
        Descriptor::Buffer(buffer) => {
            update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }]))
        }
        Descriptor::Scene(scene) => {
            let scenes = [scene];
            let mut next = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
            update(write.descriptor_count(1).push_next(&mut next))
        }
        Descriptor::TexelBuffer(view) => update(write.texel_buffer_view(&[view])),
        Descriptor::Image(image_view, sampler) => {
            update(write.image_info(&[vk::DescriptorImageInfo { sampler, image_view, image_layout: LAYOUT }]))
        }
    }
}

/// Puts one resource on the device.
struct Upload<'s, 'a> {
    scope: &'s mut Scope<'a>,
    /// Its name in the output, if it is read back.
    written: Option<Written>,
}

impl Upload<'_, '_> {
    fn resource(&mut self, resource: &Resource, inputs: &mut BTreeMap<u32, DeviceImage>) -> Result<Descriptor> {
        use vk::{BufferUsageFlags as BufferUse, FormatFeatureFlags as Feature, ImageUsageFlags as ImageUse};
        let limits = self.scope.limits();
        let alone = |image: DeviceImage| Descriptor::Image(image.view, vk::Sampler::null());
        Ok(match resource {
            Resource::UniformBuffer(bytes) => Descriptor::Buffer(self.buffer(
                bytes,
                BufferUse::UNIFORM_BUFFER,
                limits.max_uniform_buffer_range as _,
            )?),
            Resource::StorageBuffer(bytes) => Descriptor::Buffer(self.buffer(
                bytes,
                BufferUse::STORAGE_BUFFER | BufferUse::SHADER_DEVICE_ADDRESS,
                limits.max_storage_buffer_range as _,
            )?),
            Resource::UniformTexelBuffer(format, bytes) => {
                self.texel_buffer(*format, bytes, BufferUse::UNIFORM_TEXEL_BUFFER, Feature::UNIFORM_TEXEL_BUFFER)?
            }
            Resource::StorageTexelBuffer(format, bytes) => {
                self.texel_buffer(*format, bytes, BufferUse::STORAGE_TEXEL_BUFFER, Feature::STORAGE_TEXEL_BUFFER)?
            }
            Resource::SampledTexture(image, sampler) => {
                let integer = matches!(image.format.numeric(), Numeric::Uint | Numeric::Sint);
                Descriptor::Image(
                    self.image(image, ImageUse::SAMPLED)?.view,
                    self.scope.context.sampler(*sampler, integer)?,
                )
            }
            Resource::Texture(image) => alone(self.image(image, ImageUse::SAMPLED)?),
            Resource::Sampler(sampler) => {
                Descriptor::Image(vk::ImageView::null(), self.scope.context.sampler(*sampler, false)?)
            }
            Resource::StorageImage(image) => alone(self.image(image, ImageUse::STORAGE)?),
            Resource::AccelerationStructure(instances) => Descriptor::Scene(scene::build(self.scope, instances)?),
            Resource::InputAttachment(index, image) => {
                let image = self.image(image, ImageUse::INPUT_ATTACHMENT)?;
                ensure!(inputs.insert(*index, image).is_none(), InvalidJob, "two input attachments have index {index}");
                alone(image)
            }
        })
    }

    fn buffer(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags, most: usize) -> Result<vk::Buffer> {
        ensure!(bytes.len() <= most, Unsupported, "{} bytes as {usage:?}", bytes.len());
        let buffer = self.scope.upload_buffer(bytes, usage)?;
        self.read_back(Source::Buffer(buffer))?;
        Ok(buffer.raw)
    }

    fn texel_buffer(
        &mut self,
        format: Format,
        bytes: &[u8],
        usage: vk::BufferUsageFlags,
        purpose: vk::FormatFeatureFlags,
    ) -> Result<Descriptor> {
        let size = bytes.len();
        ensure!(size.is_multiple_of(format.bytes()), InvalidJob, "{size} bytes are not whole texels of {format:?}");
        self.scope.check_buffer_format(format, purpose)?;
        let most = (self.scope.limits().max_texel_buffer_elements as usize).saturating_mul(format.bytes());
        let buffer = self.buffer(bytes, usage, most)?;
        let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(format.vulkan()).range(vk::WHOLE_SIZE);
        // SAFETY: the format and the size were checked above.
        unsafe { create!(self.scope, create_buffer_view, destroy_buffer_view, &info) }.map(Descriptor::TexelBuffer)
    }

    fn image(&mut self, contents: &Image, usage: vk::ImageUsageFlags) -> Result<DeviceImage> {
        let image = self.scope.upload_image(contents, usage)?;
        self.read_back(Source::Image(image))?;
        Ok(image)
    }

    fn read_back(&mut self, source: Source) -> Result<()> {
        self.written.map_or(Ok(()), |what| self.scope.download(what, source))
    }
}
