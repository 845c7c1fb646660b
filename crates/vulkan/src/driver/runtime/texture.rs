//! Images in device-local memory.
//!
//! Each has one layout in which it rests. Passes and copies take it from there and put it back, so none is tracked.

use std::sync::Arc;

use ash::vk;
use bytemuck::{NoUninit, Pod};

use super::{Buffer, Commands, Name, Owned, Placement, Scope, texels};
use crate::driver::memory::{extent, image_info, image_types};
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure};
use crate::{Device, Shape};

type Usage = vk::ImageUsageFlags;

/// An image and a view of all of it. Clones share them.
#[derive(Clone)]
pub struct Texture(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub about: TextureBuilder,
    pub raw: vk::Image,
    /// Null for an image that is only copied.
    pub view: vk::ImageView,
    pub layout: vk::ImageLayout,
}

/// The description of a [`Texture`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TextureBuilder {
    pub(super) name: Name,
    pub(super) format: vk::Format,
    pub(super) shape: Shape,
    pub(super) levels: u32,
    pub(super) samples: vk::SampleCountFlags,
    pub(super) usage: Usage,
}

/// A box of texels in one level and layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mip level.
    pub level: u32,
    /// The array layer or cube face.
    pub layer: u32,
    /// The first texel.
    pub offset: [u32; 3],
    /// In texels.
    pub extent: [u32; 3],
}

impl TextureBuilder {
    /// The number of mip levels; one by default.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// The samples in a texel; one by default.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// Makes the texture, with undefined contents. It can always be copied to and from.
    pub fn build(self, device: &Device) -> Result<Texture> {
        self.build_with(device, vk::ImageCreateFlags::empty(), |_, _| Ok(()))
    }

    /// `prepare` sees the image before it has a view.
    pub(super) fn build_with(
        mut self,
        device: &Device,
        flags: vk::ImageCreateFlags,
        prepare: impl FnOnce(&mut Scope<'_>, vk::Image) -> Result<()>,
    ) -> Result<Texture> {
        self.check(device)?;
        let info = image_info(self.format, self.shape, self.levels, self.usage).samples(self.samples);
        self.usage = info.usage;
        let (owned, (raw, view)) = Owned::make(device, |scope| {
            let raw = scope.create_image(&info.flags(info.flags | flags))?;
            prepare(scope, raw)?;
            Ok((raw, self.whole_view(scope, raw)?))
        })?;
        let is_only_read = self.usage.intersects(Usage::SAMPLED) && !self.usage.contains(Usage::STORAGE);
        let layout = if is_only_read { texels::read_only_layout(self.format) } else { vk::ImageLayout::GENERAL };
        let texture = Texture(Arc::new(Inner { owned, about: self, raw, view, layout }));
        Commands::once(device, |commands| commands.initialize(&texture)).map(|()| texture)
    }

    /// Wraps the application's own image, such as one of a swapchain, which is never destroyed here.
    ///
    /// # Safety
    /// `raw` must be an image of `device` that fits this description, has memory, and outlives every use of the result.
    /// It must be in `layout` whenever commands from here start to use it, unless they clear it; they leave it so.
    pub unsafe fn adopt(self, device: &Device, raw: vk::Image, layout: vk::ImageLayout) -> Result<Texture> {
        self.check(device)?;
        let (owned, view) = Owned::make(device, |scope| self.whole_view(scope, raw))?;
        Ok(Texture(Arc::new(Inner { owned, about: self, raw, view, layout })))
    }

    fn check(&self, device: &Device) -> Result<()> {
        let Self { name, shape, levels, .. } = self;
        if let Err(Error::InvalidJob(fault)) = shape.check(*levels) {
            return Err(Error::Misuse(format!("the texture `{name}`: {fault}")));
        }
        let is_flat = *levels == 1 && matches!(shape, Shape::D2 { .. } | Shape::D2Array { .. });
        let fits = self.samples == vk::SampleCountFlags::TYPE_1 || is_flat && self.samples.as_raw().is_power_of_two();
        ensure!(fits, Misuse, "`{name}` cannot have {:?} samples in {levels} levels of {shape:?}", self.samples);
        if matches!(shape, Shape::CubeArray { .. }) { device.0.require("imageCubeArray", name) } else { Ok(()) }
    }

    pub(super) fn whole(&self, aspects: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects);
        range.level_count(self.levels).layer_count(self.shape.layers())
    }

    fn whole_view(&self, scope: &mut Scope<'_>, image: vk::Image) -> Result<vk::ImageView> {
        if !self.usage.intersects(Usage::SAMPLED | Usage::STORAGE | Usage::INPUT_ATTACHMENT) {
            return Ok(vk::ImageView::null());
        }
        self.view(scope, image, image_types(self.shape).1, self.whole(texels::main_aspect(self.format)))
    }

    /// `kind` suits the shape, and `range` is within the image.
    pub(super) fn view(
        &self,
        scope: &mut Scope<'_>,
        image: vk::Image,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(self.format);
        // SAFETY: the image has this format, and memory or sparse binding.
        unsafe { create!(scope, create_image_view, destroy_image_view, &info.subresource_range(range)) }
    }
}

impl Texture {
    /// Starts to describe a texture. Errors call it `name`.
    pub fn builder(name: &str, format: vk::Format, shape: Shape, usage: vk::ImageUsageFlags) -> TextureBuilder {
        TextureBuilder { name: name.into(), format, shape, levels: 1, samples: vk::SampleCountFlags::TYPE_1, usage }
    }

    /// The image's handle.
    pub fn raw(&self) -> vk::Image {
        self.0.raw
    }

    /// The layout that it has between commands: read-only if it is sampled and not for storage, and otherwise general.
    pub fn layout(&self) -> vk::ImageLayout {
        self.0.layout
    }

    /// All of one level and layer.
    pub fn region(&self, level: u32, layer: u32) -> Region {
        Region { level, layer, offset: [0; 3], extent: self.0.about.shape.extent(level) }
    }

    /// Fills a region with tightly packed texels through a staging buffer, and waits for the copy.
    pub fn write<T: NoUninit>(&self, region: Region, contents: &[T]) -> Result<()> {
        let (name, (_, wanted), given) = (self.name(), self.copy(region)?, size_of_val(contents) as u64);
        ensure!(given == wanted, Misuse, "{region:?} of `{name}` takes {wanted} bytes, not {given}");
        let device = &self.0.owned.device;
        let staging = Buffer::with(device, name, contents, Default::default(), Placement::Upload)?;
        Commands::once(device, |commands| commands.copy_to_texture(&staging, 0, self, region))
    }

    /// The tightly packed texels of a region, top row first.
    pub fn read<T: Pod>(&self, region: Region) -> Result<Vec<T>> {
        let device = &self.0.owned.device;
        let staging = Buffer::new(device, self.name(), self.copy(region)?.1, Default::default(), Placement::ReadBack)?;
        Commands::once(device, |commands| commands.copy_from_texture(self, region, &staging, 0))?;
        staging.read()
    }

    pub(super) fn name(&self) -> &str {
        &self.0.about.name
    }

    pub(super) fn check_usage(&self, usage: Usage) -> Result<()> {
        ensure!(self.0.about.usage.contains(usage), Misuse, "the texture `{}` was made without {usage:?}", self.name());
        Ok(())
    }

    /// A copy of a valid region at the start of a buffer, and the bytes that it takes there.
    pub(super) fn copy(&self, region: Region) -> Result<(vk::BufferImageCopy, u64)> {
        let TextureBuilder { ref name, format, shape, levels, samples, .. } = self.0.about;
        ensure!(samples == vk::SampleCountFlags::TYPE_1, Misuse, "`{name}` is multisampled, and cannot be copied");
        let (bytes, side) = texels::block(format).ok_or_else(|| Error::Unsupported(format!("copies of {format:?}")))?;
        let mut size = bytes;
        let mut fits = region.level < levels && region.layer < shape.layers();
        for (axis, whole) in shape.extent(region.level).into_iter().enumerate() {
            let (start, length, side) = (region.offset[axis], region.extent[axis], if axis < 2 { side } else { 1 });
            let end = start.saturating_add(length);
            fits &= length > 0 && end <= whole && start % side == 0 && (end % side == 0 || end == whole);
            size = size.saturating_mul(length.div_ceil(side).into());
        }
        ensure!(fits, Misuse, "{region:?} is not whole texels or blocks within `{name}`");
        let layers = vk::ImageSubresourceLayers {
            aspect_mask: texels::main_aspect(format),
            mip_level: region.level,
            base_array_layer: region.layer,
            layer_count: 1,
        };
        let ([x, y, z], [width, height, depth]) = (region.offset.map(|it| it as i32), region.extent);
        let copy = vk::BufferImageCopy::default().image_subresource(layers).image_offset(vk::Offset3D { x, y, z });
        Ok((copy.image_extent(vk::Extent3D { width, height, depth }), size))
    }

    pub(super) fn extent(&self, level: u32) -> vk::Extent3D {
        extent(self.0.about.shape, level)
    }
}
