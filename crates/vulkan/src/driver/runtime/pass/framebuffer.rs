//! The textures that a render pass draws to.

use std::sync::Arc;

use ash::vk;

use super::RenderPass;
use super::plan::Plan;
use crate::Shape;
use crate::driver::runtime::{Owned, Scope, Texture, texels};
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure};

/// A texture as an attachment, and what happens to it at both ends of the pass.
#[derive(Clone, Debug)]
#[must_use]
pub struct Attachment {
    pub(in crate::driver::runtime) texture: Texture,
    clear: Option<[f64; 4]>,
    is_stored: bool,
    level: u32,
    layer: Option<u32>,
}

impl Attachment {
    /// Starts from what the texture holds.
    pub fn keep(texture: &Texture) -> Self {
        Self { texture: texture.clone(), clear: None, is_stored: true, level: 0, layer: None }
    }

    /// Starts from a colour, converted to the format's kind of number. A depth is its first component.
    pub fn clear(texture: &Texture, value: [f64; 4]) -> Self {
        Self { clear: Some(value), ..Self::keep(texture) }
    }

    /// Leaves the contents undefined after the pass, which spares a tiled GPU from writing them.
    pub fn discard(self) -> Self {
        Self { is_stored: false, ..self }
    }

    /// Draws to this mip level, and not the first.
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Draws to this layer alone, and not to all through `gl_Layer`.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Width, height and layers.
    fn size(&self) -> [u32; 3] {
        let extent = self.texture.extent(self.level);
        [extent.width, extent.height, self.layer.map_or(self.texture.0.about.shape.layers(), |_| 1)]
    }

    fn check(&self, plan: &Plan, number: u32) -> Result<()> {
        use vk::ImageUsageFlags as Usage;
        let (slot, about) = (&plan.slots[number as usize], &self.texture.0.about);
        let (name, given, needs, has) =
            (&slot.name, &about.name, (slot.format, slot.samples), (about.format, about.samples));
        ensure!(needs == has, Misuse, "the attachment `{name}` is {needs:?}, and `{given}` is {has:?}");
        let is_flat = !matches!(about.shape, Shape::D1 { .. } | Shape::D1Array { .. } | Shape::D3 { .. });
        let exists = is_flat && self.level < about.levels && self.layer.is_none_or(|it| it < about.shape.layers());
        ensure!(exists, Misuse, "`{given}` has no 2D level {} of layer {:?}", self.level, self.layer);
        let has_depth = texels::has_depth(slot.format);
        let drawn = if has_depth { Usage::DEPTH_STENCIL_ATTACHMENT } else { Usage::COLOR_ATTACHMENT };
        let in_range = !has_depth || self.clear.is_none_or(|value| (0.0..=1.0).contains(&value[0]));
        ensure!(in_range, Misuse, "`{name}` is cleared to a depth outside 0 to 1");
        for (position, subpass) in plan.subpasses.iter().filter(|it| it.touch(number).is_some()).enumerate() {
            let is_input = subpass.inputs.contains(&Some(number));
            self.texture.check_usage(if is_input { Usage::INPUT_ATTACHMENT } else { drawn })?;
            self.texture.check_usage(if subpass.depth == Some(number) { drawn } else { Usage::empty() })?;
            let is_cleared = position == 0 && self.clear.is_some();
            ensure!(!(is_input && is_cleared), Misuse, "`{name}` is read first, and cannot be cleared");
            let is_whole = about.levels == 1 && matches!(about.shape, Shape::D2 { .. });
            ensure!(!is_input || is_whole, Misuse, "`{name}` is an input, so `{given}` has to be one 2D level");
        }
        Ok(())
    }

    fn ends(&self) -> vk::AttachmentDescription {
        let (load, initial) = match self.clear {
            Some(_) => (vk::AttachmentLoadOp::CLEAR, vk::ImageLayout::UNDEFINED),
            None => (vk::AttachmentLoadOp::LOAD, self.texture.layout()),
        };
        let store = if self.is_stored { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE };
        let ends = vk::AttachmentDescription::default().initial_layout(initial).final_layout(self.texture.layout());
        ends.load_op(load).stencil_load_op(load).store_op(store).stencil_store_op(store)
    }

    fn view(&self, scope: &mut Scope<'_>) -> Result<vk::ImageView> {
        let (about, [_, _, layer_count]) = (&self.texture.0.about, self.size());
        self.texture.0.owned.check_device(scope.context, &about.name)?;
        let range = vk::ImageSubresourceRange {
            aspect_mask: texels::all_aspects(about.format),
            base_mip_level: self.level,
            level_count: 1,
            base_array_layer: self.layer.unwrap_or(0),
            layer_count,
        };
        let kind = if layer_count == 1 { vk::ImageViewType::TYPE_2D } else { vk::ImageViewType::TYPE_2D_ARRAY };
        about.view(scope, self.texture.raw(), kind, range)
    }

    fn clear_value(&self) -> vk::ClearValue {
        let format = self.texture.0.about.format;
        let numeric = match texels::integer_sign(format) {
            _ if texels::has_depth(format) => crate::Numeric::Depth,
            Some(true) => crate::Numeric::Sint,
            Some(false) => crate::Numeric::Uint,
            None => crate::Numeric::Float,
        };
        crate::driver::render_pass::clear_value(numeric, self.clear.unwrap_or_default())
    }
}

/// A [`RenderPass`] with a texture for each attachment. Clones share it.
#[derive(Clone)]
pub struct Framebuffer(pub(in crate::driver::runtime) Arc<Inner>);

pub(in crate::driver::runtime) struct Inner {
    pub owned: Owned,
    pub pass: RenderPass,
    /// By number.
    pub attachments: Vec<Attachment>,
    raw: vk::Framebuffer,
    /// With these attachments' operations and layouts.
    raw_pass: vk::RenderPass,
    area: vk::Rect2D,
    clears: Vec<vk::ClearValue>,
}

impl Framebuffer {
    /// Takes every attachment of the pass by its name. There is at least one, and all have one size.
    pub fn new(pass: &RenderPass, named: &[(&str, Attachment)]) -> Result<Self> {
        let (plan, device) = (&pass.0.plan, &pass.0.owned.device);
        named.iter().try_for_each(|(name, _)| plan.find(name).map(drop))?;
        let size = named.first().ok_or_else(|| Error::Misuse("a framebuffer has no attachment".into()))?.1.size();
        let mut attachments: Vec<Attachment> = Vec::new();
        for (number, name) in (0..).zip(plan.slots.iter().map(|slot| &slot.name)) {
            let found = named.iter().find(|it| it.0 == name);
            let (_, attachment) = found.ok_or_else(|| Error::Misuse(format!("the attachment `{name}` is missing")))?;
            attachment.check(plan, number)?;
            let (own, first) = (attachment.size(), named[0].0);
            ensure!(own == size, Misuse, "the attachment `{name}` has the size {own:?}, and `{first}` has {size:?}");
            let overlaps = |other: &Attachment| {
                (other.texture.raw(), other.level) == (attachment.texture.raw(), attachment.level)
                    && other.layer.zip(attachment.layer).is_none_or(|(a, b)| a == b)
            };
            ensure!(!attachments.iter().any(overlaps), Misuse, "`{name}` has the texels of another attachment");
            attachments.push(attachment.clone());
        }
        let ([width, height, layers], limits) = (size, &device.0.adapter.limits);
        let most = [limits.max_framebuffer_width, limits.max_framebuffer_height, limits.max_framebuffer_layers];
        ensure!(size.iter().zip(most).all(|(&side, most)| side <= most), Unsupported, "a framebuffer of {size:?}");
        let (owned, (raw_pass, raw)) = Owned::make(device, |scope| {
            let ends: Vec<_> = attachments.iter().map(Attachment::ends).collect();
            let raw_pass = super::create(scope, plan, pass.dependencies(), &ends)?;
            let views = attachments.iter().map(|attachment| attachment.view(scope)).collect::<Result<Vec<_>>>()?;
            let info = vk::FramebufferCreateInfo::default().render_pass(raw_pass).attachments(&views);
            let info = info.width(width).height(height).layers(layers);
            // SAFETY: each view was checked against its attachment, and has this size.
            Ok((raw_pass, unsafe { create!(scope, create_framebuffer, destroy_framebuffer, &info) }?))
        })?;
        let (area, clears) = (vk::Extent2D { width, height }.into(), attachments.iter().map(Attachment::clear_value));
        let clears = clears.collect();
        Ok(Self(Arc::new(Inner { owned, pass: pass.clone(), attachments, raw, raw_pass, area, clears })))
    }

    /// All of its pixels.
    pub fn area(&self) -> vk::Rect2D {
        self.0.area
    }

    pub(in crate::driver::runtime) fn begin_info(&self) -> vk::RenderPassBeginInfo<'_> {
        let info = vk::RenderPassBeginInfo::default().render_pass(self.0.raw_pass).framebuffer(self.0.raw);
        info.render_area(self.0.area).clear_values(&self.0.clears)
    }
}
