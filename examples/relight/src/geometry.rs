//! The G-buffer, and the pass that fills it.

use seedance_relight::vulkan::ash::vk::{BufferUsageFlags, Format};
use seedance_relight::vulkan::{Buffer, Commands, Device, Group, Placement};
use seedance_relight::{GBuffer, Scene};

use crate::shaders::geometry as gpu;
use crate::{PixelPass, Prop, Result, World, image};

pub(crate) struct Geometry {
    pub g_buffer: GBuffer,
    pass: PixelPass,
    view: Buffer,
    group: Group,
}

impl Geometry {
    pub(crate) fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let pass = PixelPass::new(device, gpu::BLOB, size)?;
        let bytes = gpu::View::ARRAY_OFFSET + Scene::CAPACITY * gpu::View::ARRAY_STRIDE;
        let view = Buffer::new(device, "view", bytes as u64, BufferUsageFlags::STORAGE_BUFFER, Placement::Device)?;
        let depth = image(device, "depth", Format::R32_SFLOAT, size)?;
        let normal = image(device, "normal", Format::R16G16B16A16_SFLOAT, size)?;
        let albedo = image(device, "albedo", Format::R8G8B8A8_UNORM, size)?;
        let material = image(device, "material", Format::R32_UINT, size)?;
        let group = pass.pipeline.group(0).bind("View", &view).bind("depths", &depth).bind("normals", &normal);
        let group = group.bind("albedos", &albedo).bind("material_indices", &material).build()?;
        Ok(Self { g_buffer: GBuffer::new(&depth, &normal, &albedo, &material), pass, view, group })
    }

    pub(crate) fn draw(&self, device: &Device, world: &World) -> Result<()> {
        let encode = |prop: &Prop| {
            let ((extent, radius), Prop { rotation, position, material, .. }) = (prop.extent_and_radius(), *prop);
            gpu::Prop { rotation: rotation.into(), position: position.into(), radius, extent: extent.into(), material }
        };
        let props: Vec<_> = world.props.iter().map(encode).collect();
        let view = gpu::View {
            clip_to_world: world.world_to_clip().inverse().to_cols_array_2d(),
            world_to_clip: world.world_to_clip().to_cols_array_2d(),
            eye: world.eye.into(),
            count: props.len() as u32,
        };
        let mut commands = Commands::new(device)?;
        commands.update_buffer(&self.view, 0, &view.to_bytes_with(&props))?;
        self.pass.record(&mut commands, &self.group)?;
        commands.submit()
    }
}
