//! Descriptor sets, filled by name.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use seedance_blob::{DescriptorType, LayoutBinding};

use super::{Buffer, DynamicArray, Owned, Pipeline, Scope, Texture, listed, texels};
use crate::Sampler;
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure};

/// What can be bound to a name. It is made from:
///
/// | GLSL | From |
/// |---|---|
/// | A uniform or storage block | `&Buffer`, `(&Buffer, bytes)`, or if it is dynamic `&DynamicArray` |
/// | `sampler2D` and its kin | `(&Texture, Sampler)` |
/// | `texture2D`, `image2D`, `subpassInput` and their kin | `&Texture` |
/// | `sampler` | `Sampler` |
/// | `samplerBuffer`, `imageBuffer` | `(&Buffer, vk::Format)` |
#[derive(Clone, Debug)]
pub struct Bindable(pub(super) Bound);

#[derive(Clone, Debug)]
pub(super) enum Bound {
    Buffer(Buffer, Range<u64>),
    Array(DynamicArray),
    Texels(Buffer, vk::Format),
    Texture(Texture, Option<Sampler>),
    Sampler(Sampler),
}

macro_rules! bindable {
    ($($from:pat = $source:ty => $bound:expr;)*) => {
        $(impl From<$source> for Bindable {
            fn from($from: $source) -> Self {
                Self($bound)
            }
        })*
    };
}

bindable! {
    buffer = &Buffer => Bound::Buffer(buffer.clone(), 0..buffer.size());
    (buffer, bytes) = (&Buffer, Range<u64>) => Bound::Buffer(buffer.clone(), bytes);
    array = &DynamicArray => Bound::Array(array.clone());
    (buffer, format) = (&Buffer, vk::Format) => Bound::Texels(buffer.clone(), format);
    texture = &Texture => Bound::Texture(texture.clone(), None);
    (texture, sampler) = (&Texture, Sampler) => Bound::Texture(texture.clone(), Some(sampler));
    sampler = Sampler => Bound::Sampler(sampler);
}

/// The resources of one descriptor set, such as a material's. It serves every pipeline whose set has the same layout,
/// and so every variant of a blob. Clones share it.
#[derive(Clone)]
pub struct Group(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub pipeline: Pipeline,
    pub set: u32,
    pub raw: vk::DescriptorSet,
    /// The elements of each binding that was filled.
    pub bindings: BTreeMap<u32, Vec<Bound>>,
}

/// Collects the resources of a [`Group`].
#[must_use]
pub struct GroupBuilder<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) set: u32,
    pub(super) named: Vec<(&'a str, Vec<Bound>)>,
}

impl<'a> GroupBuilder<'a> {
    /// Binds a resource to the variable or block called `name`.
    pub fn bind(self, name: &'a str, resource: impl Into<Bindable>) -> Self {
        self.bind_array(name, [resource])
    }

    /// Binds every element of an array of descriptors.
    pub fn bind_array(mut self, name: &'a str, resources: impl IntoIterator<Item = impl Into<Bindable>>) -> Self {
        self.named.push((name, resources.into_iter().map(|resource| resource.into().0).collect()));
        self
    }

    /// Writes the set. A binding may be left out, which a draw refuses only if its variant uses that binding.
    pub fn build(self) -> Result<Group> {
        let Self { pipeline, set, named } = self;
        let layout = pipeline.0.layout.bindings(set);
        ensure!(!layout.is_empty(), Misuse, "`{}` has no bindings in set {set}", pipeline.name());
        let mut bindings = BTreeMap::new();
        let (owned, raw) = Owned::make(&pipeline.0.owned.device, |scope| {
            let raw = allocate(scope, layout, pipeline.set_layouts()[set as usize])?;
            for (name, elements) in named {
                let binding = pipeline.binding(set, name)?;
                let (wanted, given) = (binding.count as usize, elements.len());
                ensure!(given == wanted, Misuse, "`{name}` has {wanted} descriptors, not {given}");
                for (element, bound) in (0..).zip(&elements) {
                    let place = vk::WriteDescriptorSet::default().dst_set(raw).dst_binding(binding.binding);
                    write(scope, place.dst_array_element(element), binding, bound)?;
                }
                bindings.insert(binding.binding, elements);
            }
            Ok(raw)
        })?;
        Ok(Group(Arc::new(Inner { owned, pipeline: pipeline.clone(), set, raw, bindings })))
    }
}

impl Group {
    /// The handle.
    pub fn raw(&self) -> vk::DescriptorSet {
        self.0.raw
    }

    /// The offsets, in Vulkan's order, that show these elements of the named [`DynamicArray`]s and the first of others.
    pub fn dynamic_offsets(&self, elements: &[(&str, u32)]) -> Result<Vec<u32>> {
        let Inner { pipeline, set, bindings, .. } = &*self.0;
        let dynamic = || pipeline.0.layout.bindings(*set).iter().filter(|binding| is_dynamic(binding));
        let mut offsets = vec![0; dynamic().map(|binding| binding.count as usize).sum()];
        for &(name, index) in elements {
            let number = pipeline.binding(*set, name)?.binding;
            let first: usize = dynamic().filter(|it| it.binding < number).map(|binding| binding.count as usize).sum();
            let arrays = bindings.get(&number).map_or(&[][..], Vec::as_slice);
            let known = || listed(dynamic().map(|binding| &*binding.name));
            let not_dynamic = || Error::Misuse(format!("`{name}` is no dynamic array; the set's are: {}", known()));
            arrays.first().ok_or_else(not_dynamic)?;
            for (position, bound) in (first..).zip(arrays) {
                let Bound::Array(array) = bound else { return Err(not_dynamic()) };
                offsets[position] = array.offset(index)?;
            }
        }
        Ok(offsets)
    }
}

fn is_dynamic(binding: &LayoutBinding) -> bool {
    matches!(binding.descriptor_type, DescriptorType::UniformBufferDynamic | DescriptorType::StorageBufferDynamic)
}

pub(super) fn descriptor_type(binding: &LayoutBinding) -> vk::DescriptorType {
    vk::DescriptorType::from_raw(binding.descriptor_type.to_vulkan())
}

fn allocate(
    scope: &mut Scope<'_>,
    bindings: &[LayoutBinding],
    raw: vk::DescriptorSetLayout,
) -> Result<vk::DescriptorSet> {
    let room = |binding| vk::DescriptorPoolSize { ty: descriptor_type(binding), descriptor_count: binding.count };
    let sizes: Vec<_> = bindings.iter().map(room).collect();
    // SAFETY: the sizes are those of the layout, which has a binding.
    Ok(unsafe { scope.allocate_sets(&sizes, &[raw]) }?[0])
}

/// Checks that `bound` suits the binding, and writes it to `place`.
fn write(
    scope: &mut Scope<'_>,
    place: vk::WriteDescriptorSet<'_>,
    binding: &LayoutBinding,
    bound: &Bound,
) -> Result<()> {
    use DescriptorType::*;
    let (place, kind, name) = (place.descriptor_type(descriptor_type(binding)), binding.descriptor_type, &binding.name);
    let device = scope.device;
    // SAFETY: the set is not in use yet, and each descriptor is checked against its binding first.
    let update = |write: vk::WriteDescriptorSet<'_>| unsafe { device.update_descriptor_sets(&[write], &[]) };
    match (kind, bound) {
        (UniformBuffer | StorageBuffer | UniformBufferDynamic | StorageBufferDynamic, Bound::Buffer(buffer, range)) => {
            update(place.buffer_info(&[block(scope, kind, buffer, range)?]));
        }
        (UniformBufferDynamic | StorageBufferDynamic, Bound::Array(array)) => {
            update(place.buffer_info(&[block(scope, kind, &array.buffer, &(0..array.element_size))?]));
        }
        (UniformTexelBuffer | StorageTexelBuffer, Bound::Texels(buffer, format)) => {
            update(place.texel_buffer_view(&[texel_view(scope, kind, buffer, *format)?]));
        }
        (CombinedImageSampler, Bound::Texture(texture, sampler @ Some(_)))
        | (SampledImage | StorageImage | InputAttachment, Bound::Texture(texture, sampler @ None)) => {
            update(place.image_info(&[image(scope, kind, texture, *sampler)?]));
        }
        (Sampler, Bound::Sampler(sampler)) => {
            let sampler = scope.context.sampler(*sampler, false)?;
            update(place.image_info(&[vk::DescriptorImageInfo::default().sampler(sampler)]));
        }
        _ => return Err(Error::Misuse(format!("`{name}` is a {kind}, and cannot take {}", bound.describe()))),
    }
    Ok(())
}

impl Bound {
    fn describe(&self) -> String {
        match self {
            Self::Buffer(buffer, _) => format!("the buffer `{}`", buffer.0.name),
            Self::Array(array) => format!("the dynamic array `{}`", array.buffer.0.name),
            Self::Texels(buffer, _) => format!("the texels of `{}`", buffer.0.name),
            Self::Texture(texture, None) => format!("the texture `{}` without a sampler", texture.name()),
            Self::Texture(texture, Some(_)) => format!("the texture `{}` with a sampler", texture.name()),
            Self::Sampler(_) => "a sampler alone".into(),
        }
    }
}

fn block(
    scope: &Scope<'_>,
    kind: DescriptorType,
    buffer: &Buffer,
    bytes: &Range<u64>,
) -> Result<vk::DescriptorBufferInfo> {
    use vk::BufferUsageFlags as Usage;
    let (limits, name) = (scope.limits(), &buffer.0.name);
    let (usage, alignment, most) = match kind {
        DescriptorType::UniformBuffer | DescriptorType::UniformBufferDynamic => {
            (Usage::UNIFORM_BUFFER, limits.min_uniform_buffer_offset_alignment, limits.max_uniform_buffer_range)
        }
        _ => (Usage::STORAGE_BUFFER, limits.min_storage_buffer_offset_alignment, limits.max_storage_buffer_range),
    };
    buffer.0.owned.check_device(scope.context, name)?;
    buffer.check_usage(usage)?;
    buffer.check_range(bytes)?;
    let (offset, range) = (bytes.start, bytes.end - bytes.start);
    let starts_well = range > 0 && offset.is_multiple_of(alignment);
    ensure!(starts_well, Misuse, "bytes {bytes:?} of `{name}` are empty, or not at a multiple of {alignment}");
    ensure!(range <= most.into(), Unsupported, "{range} bytes of `{name}` as a {kind}");
    Ok(vk::DescriptorBufferInfo { buffer: buffer.raw(), offset, range })
}

fn texel_view(
    scope: &mut Scope<'_>,
    kind: DescriptorType,
    buffer: &Buffer,
    format: vk::Format,
) -> Result<vk::BufferView> {
    use vk::{BufferUsageFlags as Usage, FormatFeatureFlags as Feature};
    let (usage, feature) = match kind {
        DescriptorType::UniformTexelBuffer => (Usage::UNIFORM_TEXEL_BUFFER, Feature::UNIFORM_TEXEL_BUFFER),
        _ => (Usage::STORAGE_TEXEL_BUFFER, Feature::STORAGE_TEXEL_BUFFER),
    };
    buffer.0.owned.check_device(scope.context, &buffer.0.name)?;
    buffer.check_usage(usage)?;
    let count = texels::block(format).map_or(0, |(bytes, _)| buffer.size() / bytes);
    let fits = (1..=scope.limits().max_texel_buffer_elements.into()).contains(&count)
        && scope.context.format_properties(format).buffer_features.contains(feature);
    ensure!(fits, Unsupported, "`{}` as a {kind} of {count} {format:?}", buffer.0.name);
    let info = vk::BufferViewCreateInfo::default().buffer(buffer.raw()).format(format).range(vk::WHOLE_SIZE);
    // SAFETY: the usage, the format and the size were checked above.
    unsafe { create!(scope, create_buffer_view, destroy_buffer_view, &info) }
}

fn image(
    scope: &Scope<'_>,
    kind: DescriptorType,
    texture: &Texture,
    sampler: Option<Sampler>,
) -> Result<vk::DescriptorImageInfo> {
    use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
    let (name, format, resting) = (texture.name(), texture.0.about.format, texture.layout());
    let read_only = texels::read_only_layout(format);
    let (usage, image_layout, serves) = match kind {
        DescriptorType::InputAttachment => (Usage::INPUT_ATTACHMENT, read_only, true),
        DescriptorType::StorageImage => (Usage::STORAGE, resting, false),
        _ => (Usage::SAMPLED, resting, [read_only, Layout::SHADER_READ_ONLY_OPTIMAL].contains(&resting)),
    };
    texture.0.owned.check_device(scope.context, name)?;
    texture.check_usage(usage)?;
    ensure!(serves || resting == Layout::GENERAL, Misuse, "`{name}` rests in {resting:?}, and cannot be a {kind}");
    if sampler.is_some_and(Sampler::needs_linear_filtering) {
        let features = scope.context.format_properties(format).optimal_tiling_features;
        let filters = features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
        ensure!(filters, Unsupported, "linear filtering of `{name}`, which is {format:?}");
    }
    let is_integer = texels::integer_sign(format).is_some();
    let sampler = sampler.map(|sampler| scope.context.sampler(sampler, is_integer)).transpose()?.unwrap_or_default();
    Ok(vk::DescriptorImageInfo { sampler, image_view: texture.0.view, image_layout })
}
