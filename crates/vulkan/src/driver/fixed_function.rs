//! Graphics pipelines, with their fixed-function state.

use std::hash::Hash;

use ash::vk;
use seedance_blob::{ColorTarget, Format, State, Topology};

use super::Context;
use super::pipeline::{Creation, Stage, with_feedback};
use super::scope::Scope;
use crate::error::{Result, ensure};

#[derive(Default)]
pub(super) struct VertexInput {
    bindings: Vec<vk::VertexInputBindingDescription>,
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    pub(super) fn add_binding(&mut self, context: &Context, new: vk::VertexInputBindingDescription) -> Result<()> {
        let (limits, binding, stride) = (&context.adapter.limits, new.binding, new.stride);
        let fits = binding < limits.max_vertex_input_bindings && stride <= limits.max_vertex_input_binding_stride;
        ensure!(fits, Unsupported, "vertex buffer {binding} with stride {stride}");
        self.bindings.push(new);
        Ok(())
    }

    pub(super) fn add_attribute(&mut self, context: &Context, new: vk::VertexInputAttributeDescription) -> Result<()> {
        let (limits, vk::VertexInputAttributeDescription { location, offset, format, .. }) =
            (&context.adapter.limits, new);
        let fits = location < limits.max_vertex_input_attributes
            && offset <= limits.max_vertex_input_attribute_offset
            && context.format_properties(format).buffer_features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER);
        ensure!(fits, Unsupported, "a vertex attribute of {format:?} at location {location} and offset {offset}");
        self.attributes.push(new);
        Ok(())
    }

    pub(super) fn numbers(&self) -> impl Hash {
        let bindings = Vec::from_iter(self.bindings.iter().map(|it| (it.binding, it.stride, it.input_rate)));
        (bindings, Vec::from_iter(self.attributes.iter().map(|it| (it.location, it.binding, it.format, it.offset))))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rendering {
    Subpass(vk::RenderPass, u32),
    /// With the state's formats.
    Dynamic,
}

/// The viewport and the scissor are dynamic, and so is depth bias if it is on.
pub(super) struct Graphics<'a> {
    pub state: &'a State,
    pub input: &'a VertexInput,
    pub rendering: Rendering,
    pub depth_bias: bool,
}

impl Graphics<'_> {
    /// With whether the driver found it in the cache.
    pub(super) fn create(
        &self,
        scope: &mut Scope<'_>,
        stages: &[Stage],
        creation: Creation,
    ) -> Result<(vk::Pipeline, bool)> {
        let (device, state, points) = (scope.device, self.state, self.state.patch_control_points);
        let fits = state.topology != Topology::PatchList || points <= scope.limits().max_tessellation_patch_size;
        ensure!(fits, Unsupported, "patches of {points} vertices");
        let specializations: Vec<_> = stages.iter().map(Stage::specialization).collect();
        let stages: Vec<_> = stages.iter().zip(&specializations).map(|(stage, values)| stage.info(values)).collect();

        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.input.bindings)
            .vertex_attribute_descriptions(&self.input.attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::from_raw(state.topology.to_vulkan()))
            .primitive_restart_enable(state.primitive_restart);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(points);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(vk::PolygonMode::from_raw(state.polygon_mode.to_vulkan()))
            .cull_mode(vk::CullModeFlags::from_raw(state.cull.to_vulkan()))
            .front_face(vk::FrontFace::from_raw(state.front_face.to_vulkan()))
            .depth_bias_enable(self.depth_bias)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(state.samples.to_vulkan()))
            .alpha_to_coverage_enable(state.alpha_to_coverage);
        let tests = state.depth.is_some() && state.depth_test;
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(tests)
            .depth_write_enable(tests && state.depth_write)
            .depth_compare_op(vk::CompareOp::from_raw(state.depth_compare.to_vulkan()));
        let blends: Vec<_> = state.color.iter().map(blend).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR, vk::DynamicState::DEPTH_BIAS];
        let dynamic = &dynamic[..2 + usize::from(self.depth_bias)];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(dynamic);
        let raw = |format: Format| vk::Format::from_raw(format.to_vulkan());
        let colors: Vec<_> = state.color.iter().map(|target| raw(target.format)).collect();
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(state.depth.map(raw).unwrap_or_default())
            .stencil_attachment_format(state.depth.filter(|it| it.has_stencil()).map(raw).unwrap_or_default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(creation.flags)
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(creation.layout);
        let info = match self.rendering {
            Rendering::Subpass(pass, index) => info.render_pass(pass).subpass(index),
            Rendering::Dynamic => info.push_next(&mut formats),
        };
        // SAFETY: `info` borrows all that it points to, and the modules are trusted to fit the layout and each other.
        unsafe {
            with_feedback(scope, "vkCreateGraphicsPipelines", stages.len(), |feedback| {
                device.create_graphics_pipelines(creation.cache, &[info.push_next(feedback)], None)
            })
        }
    }
}

fn blend(target: &ColorTarget) -> vk::PipelineColorBlendAttachmentState {
    let overwrite = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let Some([color, alpha]) = target.blend.to_vulkan() else { return overwrite };
    overwrite
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::from_raw(color.source))
        .dst_color_blend_factor(vk::BlendFactor::from_raw(color.destination))
        .color_blend_op(vk::BlendOp::from_raw(color.operation))
        .src_alpha_blend_factor(vk::BlendFactor::from_raw(alpha.source))
        .dst_alpha_blend_factor(vk::BlendFactor::from_raw(alpha.destination))
        .alpha_blend_op(vk::BlendOp::from_raw(alpha.operation))
}
