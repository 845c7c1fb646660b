//! The pipeline, the vertex buffers and the commands of a job's draw.

use ash::vk;
use seedance_blob::{self as blob, State};

use super::descriptors::Descriptors;
use super::fixed_function::{Graphics, Rendering, VertexInput};
use super::meshes::MeshLaunch;
use super::pipeline::{Creation, Stage};
use super::render_pass::RenderPass;
use super::scope::Scope;
use crate::error::Result;
use crate::{Draw, Resources};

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
        let input = bind_vertices(scope, draw)?;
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

fn bind_vertices(scope: &mut Scope<'_>, draw: &Draw) -> Result<VertexInput> {
    let mut input = VertexInput::default();
    for (binding, buffer) in (0..).zip(&draw.vertex_buffers) {
        let input_rate = if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        input.add_binding(
            scope.context,
            vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate },
        )?;
        for attribute in &buffer.attributes {
            let (location, offset, format) = (attribute.location, attribute.offset, attribute.format.vulkan());
            input.add_attribute(
                scope.context,
                vk::VertexInputAttributeDescription { location, binding, format, offset },
            )?;
        }
        let uploaded = scope.upload_buffer(&buffer.bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?;
        // SAFETY: the binding is within the limit and the buffer is not empty.
        unsafe { scope.device.cmd_bind_vertex_buffers(scope.commands, binding, &[uploaded.raw], &[0]) };
    }
    Ok(input)
}

/// The formats only count the targets, since the render pass has the real ones.
fn state(draw: &Draw) -> State {
    let (mut state, topology) = (State::default(), draw.topology.vulkan().as_raw());
    state.topology = blob::Topology::ALL.iter().copied().find(|it| it.to_vulkan() == topology).unwrap_or_default();
    state.patch_control_points = draw.topology.patch_size().unwrap_or(1);
    state.color = vec![blob::Format::Rgba8.into(); draw.colors.len()];
    if let Some((test, _)) = draw.depth {
        let same = blob::Compare::ALL.iter().copied().find(|it| it.to_vulkan() == test.vulkan().as_raw());
        (state.depth, state.depth_compare) = (Some(blob::Format::D32f), same.unwrap_or_default());
    }
    state
}

fn bind_pipeline(
    scope: &mut Scope<'_>,
    draw: &Draw,
    input: &VertexInput,
    pass: &RenderPass,
    layout: vk::PipelineLayout,
) -> Result<()> {
    let stages =
        draw.stages.iter().map(|(&kind, shader)| Stage::new(scope, kind, shader)).collect::<Result<Vec<_>>>()?;
    let graphics =
        Graphics { state: &state(draw), input, rendering: Rendering::Subpass(pass.raw, 0), depth_bias: false };
    scope.pipeline = graphics.create(scope, &stages, Creation::for_job(scope, layout))?.0;
    let viewport = vk::Viewport::default().width(draw.size[0] as f32).height(draw.size[1] as f32).max_depth(1.0);
    // SAFETY: it is a graphics pipeline, and the size is that of a framebuffer.
    unsafe {
        scope.device.cmd_bind_pipeline(scope.commands, vk::PipelineBindPoint::GRAPHICS, scope.pipeline);
        scope.device.cmd_set_viewport(scope.commands, 0, &[viewport]);
        scope.device.cmd_set_scissor(scope.commands, 0, &[pass.area]);
    }
    Ok(())
}
