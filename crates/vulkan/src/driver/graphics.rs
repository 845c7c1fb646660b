//! The pipeline, the vertex buffers and the commands of a draw.

use ash::vk;

use super::descriptors::Descriptors;
use super::meshes::MeshLaunch;
use super::pipeline::{self, Stage};
use super::render_pass::RenderPass;
use super::scope::Scope;
use crate::error::{Result, ensure, failed};
use crate::{Compare, Draw, Resources};

pub(super) struct DrawCall {
    pass: RenderPass,
    vertices: u32,
    instances: u32,
    meshes: Option<MeshLaunch>,
}

impl DrawCall {
    pub(super) fn prepare(scope: &mut Scope<'_>, draw: &Draw, resources: &Resources) -> Result<Self> {
        draw.check()?;
        let meshes = draw.groups.map(|groups| MeshLaunch::new(scope, groups)).transpose()?;
        let descriptors = Descriptors::bind(scope, resources, draw.visibility())?;
        let pass = RenderPass::new(scope, draw, &descriptors.input_attachments)?;
        let input = VertexInput::bind(scope, draw)?;
        bind_pipeline(scope, draw, &input, &pass, descriptors.layout)?;
        Ok(Self { pass, vertices: draw.vertices, instances: draw.instances, meshes })
    }

    pub(super) fn record(&self, scope: &Scope<'_>) {
        let (device, commands) = (scope.device, scope.commands);
        // SAFETY: the bound pipeline was made for this pass, and the vertex buffers hold enough records.
        unsafe {
            device.cmd_begin_render_pass(commands, &self.pass.begin_info(), vk::SubpassContents::INLINE);
            match &self.meshes {
                Some(meshes) => meshes.record(commands),
                None => device.cmd_draw(commands, self.vertices, self.instances, 0, 0),
            }
            device.cmd_end_render_pass(commands);
        }
    }
}

#[derive(Default)]
struct VertexInput {
    bindings: Vec<vk::VertexInputBindingDescription>,
    attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    fn bind(scope: &mut Scope<'_>, draw: &Draw) -> Result<Self> {
        let limits = scope.limits();
        let mut input = Self::default();
        for (binding, buffer) in (0..).zip(&draw.vertex_buffers) {
            let stride = buffer.stride;
            let fits = binding < limits.max_vertex_input_bindings && stride <= limits.max_vertex_input_binding_stride;
            ensure!(fits, Unsupported, "vertex buffer {binding} with stride {stride}");
            let input_rate =
                if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
            input.bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            for attribute in &buffer.attributes {
                let (location, offset, format) = (attribute.location, attribute.offset, attribute.format.vulkan());
                let fits =
                    location < limits.max_vertex_input_attributes && offset <= limits.max_vertex_input_attribute_offset;
                ensure!(fits, Unsupported, "a vertex attribute at location {location} and offset {offset}");
                scope.check_buffer_format(attribute.format, vk::FormatFeatureFlags::VERTEX_BUFFER)?;
                input.attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
            }
            let uploaded = scope.upload_buffer(&buffer.bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?;
            // SAFETY: the binding is within the limit and the buffer is not empty.
            unsafe { scope.device.cmd_bind_vertex_buffers(scope.commands, binding, &[uploaded.raw], &[0]) };
        }
        Ok(input)
    }
}

fn bind_pipeline(
    scope: &mut Scope<'_>,
    draw: &Draw,
    input: &VertexInput,
    pass: &RenderPass,
    layout: vk::PipelineLayout,
) -> Result<()> {
    let patch_size = draw.topology.patch_size().unwrap_or(0);
    ensure!(patch_size <= scope.limits().max_tessellation_patch_size, Unsupported, "patches of {patch_size} vertices");
    let stages =
        draw.stages.iter().map(|(&kind, shader)| Stage::new(scope, kind, shader)).collect::<Result<Vec<_>>>()?;
    let specializations: Vec<_> = stages.iter().map(Stage::specialization).collect();
    let stages: Vec<_> = stages.iter().zip(&specializations).map(|(stage, values)| stage.info(values)).collect();

    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&input.bindings)
        .vertex_attribute_descriptions(&input.attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(draw.topology.vulkan());
    let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch_size.max(1));
    let viewports = [vk::Viewport::default().width(draw.size[0] as f32).height(draw.size[1] as f32).max_depth(1.0)];
    let scissors = [pass.area];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(draw.depth.is_some())
        .depth_write_enable(draw.depth.is_some())
        .depth_compare_op(draw.depth.map_or(Compare::Always, |(test, _)| test).vulkan());
    let overwrite = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let overwrites = vec![overwrite; draw.colors.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&overwrites);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass.raw);
    // SAFETY: `info` borrows all that it points to, and the modules are trusted to fit the layout and each other.
    unsafe {
        let created = scope.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipelines = created.map_err(|(_, result)| failed("vkCreateGraphicsPipelines")(result))?;
        pipeline::bind(scope, vk::PipelineBindPoint::GRAPHICS, pipelines[0])
    }
}
