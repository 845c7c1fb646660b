//! A draw's attachments, and the render pass of one subpass that holds them.

use std::collections::BTreeMap;

use ash::vk;

use super::memory::{DeviceImage, LAYOUT, Source};
use super::scope::{Scope, create};
use crate::error::{Result, ensure};
use crate::job::Target;
use crate::output::Written;
use crate::{Draw, Numeric, Shape};

pub(super) struct RenderPass {
    pub raw: vk::RenderPass,
    pub area: vk::Rect2D,
    framebuffer: vk::Framebuffer,
    clears: Vec<vk::ClearValue>,
}

impl RenderPass {
    pub(super) fn new(scope: &mut Scope<'_>, draw: &Draw, inputs: &BTreeMap<u32, DeviceImage>) -> Result<Self> {
        let (limits, [width, height], layers) = (scope.limits(), draw.size, draw.layers);
        let fits = width <= limits.max_framebuffer_width
            && height <= limits.max_framebuffer_height
            && layers <= limits.max_framebuffer_layers
            && draw.colors.len() <= limits.max_color_attachments as usize;
        ensure!(fits, Unsupported, "{} targets of {:?}", draw.colors.len(), draw.target_shape());

        let mut attachments = Attachments::default();
        let mut colors = Vec::new();
        for (location, &target) in draw.colors.iter().enumerate() {
            colors.push(attachments.target(scope, draw, target, Written::Color(location))?);
        }
        let depth =
            draw.depth.map(|(_, target)| attachments.target(scope, draw, target, Written::Depth)).transpose()?;
        let inputs = attachments.inputs(scope, draw, inputs)?;
        let mut subpass = vk::SubpassDescription::default().color_attachments(&colors).input_attachments(&inputs);
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        let subpasses = [subpass];
        let pass = vk::RenderPassCreateInfo::default().attachments(&attachments.descriptions).subpasses(&subpasses);
        let frame = vk::FramebufferCreateInfo::default()
            .attachments(&attachments.views)
            .width(width)
            .height(height)
            .layers(layers);
        // SAFETY: each description was made from the view at the same index, and all have the framebuffer's size.
        let (raw, framebuffer) = unsafe {
            let raw = create!(scope, create_render_pass, destroy_render_pass, &pass)?;
            (raw, create!(scope, create_framebuffer, destroy_framebuffer, &frame.render_pass(raw))?)
        };
        Ok(Self { raw, area: vk::Extent2D { width, height }.into(), framebuffer, clears: attachments.clears })
    }

    pub(super) fn begin_info(&self) -> vk::RenderPassBeginInfo<'_> {
        vk::RenderPassBeginInfo::default()
            .render_pass(self.raw)
            .framebuffer(self.framebuffer)
            .render_area(self.area)
            .clear_values(&self.clears)
    }
}

/// The targets come first, so that `clears` covers them.
#[derive(Default)]
struct Attachments {
    descriptions: Vec<vk::AttachmentDescription>,
    views: Vec<vk::ImageView>,
    clears: Vec<vk::ClearValue>,
}

impl Attachments {
    fn target(
        &mut self,
        scope: &mut Scope<'_>,
        draw: &Draw,
        target: Target,
        what: Written,
    ) -> Result<vk::AttachmentReference> {
        let usage = match what {
            Written::Depth => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            _ => vk::ImageUsageFlags::COLOR_ATTACHMENT,
        };
        let image = scope.image(target.format, draw.target_shape(), 1, usage)?;
        scope.download(what, Source::Image(image))?;
        self.clears.push(clear_value(target.format.numeric(), target.clear));
        Ok(self.add(image, vk::AttachmentLoadOp::CLEAR))
    }

    fn inputs(
        &mut self,
        scope: &Scope<'_>,
        draw: &Draw,
        images: &BTreeMap<u32, DeviceImage>,
    ) -> Result<Vec<vk::AttachmentReference>> {
        let shape = Shape::D2 { width: draw.size[0], height: draw.size[1] };
        let most = scope.limits().max_per_stage_descriptor_input_attachments;
        let mut references = Vec::new();
        for (&index, &image) in images {
            ensure!(index < most, Unsupported, "input attachment {index}");
            let fits = (image.shape, image.levels, draw.layers) == (shape, 1, 1);
            ensure!(fits, InvalidJob, "input attachment {index} and the targets are not one level of {shape:?}");
            references.resize(index as usize, vk::AttachmentReference::default().attachment(vk::ATTACHMENT_UNUSED));
            references.push(self.add(image, vk::AttachmentLoadOp::LOAD));
        }
        Ok(references)
    }

    fn add(&mut self, image: DeviceImage, load: vk::AttachmentLoadOp) -> vk::AttachmentReference {
        let description = vk::AttachmentDescription::default()
            .format(image.format.vulkan())
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .initial_layout(LAYOUT)
            .final_layout(LAYOUT);
        self.descriptions.push(description);
        self.views.push(image.view);
        vk::AttachmentReference { attachment: self.views.len() as u32 - 1, layout: LAYOUT }
    }
}

pub(super) fn clear_value(numeric: Numeric, clear: [f64; 4]) -> vk::ClearValue {
    let color = match numeric {
        Numeric::Float => vk::ClearColorValue { float32: clear.map(|value| value as f32) },
        Numeric::Uint => vk::ClearColorValue { uint32: clear.map(|value| value as u32) },
        Numeric::Sint => vk::ClearColorValue { int32: clear.map(|value| value as i32) },
        Numeric::Depth => {
            return vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: clear[0] as f32, stencil: 0 } };
        }
    };
    vk::ClearValue { color }
}
