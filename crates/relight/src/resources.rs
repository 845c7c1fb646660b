//! The buffers and textures that `resources.glsl` declares.

use seedance_vulkan::ash::vk::{BufferUsageFlags as Usage, Format, ImageUsageFlags};
use seedance_vulkan::{Buffer, Device, Error, Group, Pipeline, Placement, Sampler, Shape, Texture};

use crate::encode::SET_WORDS;
use crate::shaders::{bake, trace as gpu};
use crate::tiles::{TILE_SIDE, Tiles};
use crate::{GBuffer, Result, Scene};

const WORD: usize = size_of::<u32>();

/// Those of 8192 x 8192 pixels. With no more, every dispatch is within what any device allows.
const MOST_TILES: u32 = 1 << 18;

#[derive(Debug)]
pub(crate) struct Resources {
    pub kept: Texture,
    pub traced: Texture,
    pub frame: Buffer,
    /// This frame's, then the last frame's.
    pub lights: Buffer,
    /// Likewise.
    pub occluders: Buffer,
    pub materials: Buffer,
    pub stale_tiles: Buffer,
    pub sets: Buffer,
    pub queues: Buffer,
    pub masked_pixels: Buffer,
    pub mask: Buffer,
    /// All of the above and what only the shaders touch, for any pass.
    pub group: Group,
}

impl Resources {
    pub(crate) fn new(device: &Device, any_pass: &Pipeline, g_buffer: &GBuffer, tiles: &Tiles) -> Result<Self> {
        let [width, height] = tiles.pixels();
        if width.max(height) > u16::MAX.into() || tiles.count() > MOST_TILES {
            return Err(Error::Unsupported(format!("relighting {width} x {height} pixels")));
        }
        let usage = ImageUsageFlags::STORAGE | ImageUsageFlags::SAMPLED;
        let image = |name, format| Texture::builder(name, format, Shape::D2 { width, height }, usage).build(device);
        let buffer = |name, bytes: usize, usage| Buffer::new(device, name, bytes as u64, usage, Placement::Device);
        let storage = |name, bytes| buffer(name, bytes, Usage::STORAGE_BUFFER);
        let (tile_count, most) = (tiles.count() as usize, Scene::CAPACITY);

        let kept = image("kept", Format::R16G16B16A16_SFLOAT)?;
        let traced = image("traced", Format::R16G16B16A16_SFLOAT)?;
        let frame = buffer("frame", gpu::Frame::SIZE, Usage::UNIFORM_BUFFER)?;
        let lights = storage("lights", 2 * most * gpu::Light::SIZE)?;
        let occluders = storage("occluders", 2 * most * gpu::Occluder::SIZE)?;
        let materials = storage("materials", most * gpu::Material::SIZE)?;
        let stale_tiles = storage("stale tiles", tiles.stale_words() * WORD)?;
        let sets = storage("sets", (2 + most + 3 * tile_count) * SET_WORDS * WORD)?;
        let queues = buffer("queues", gpu::Queues::SIZE, Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER)?;
        let masked_pixels = storage("masked pixels", width as usize * height as usize * WORD)?;
        let mask = storage("mask", tile_count * TILE_SIDE as usize * WORD)?;
        let group = (any_pass.group(0))
            .bind("Frame", &frame)
            .bind("depths", (&g_buffer.depth, Sampler::default()))
            .bind("normals", (&g_buffer.normal, Sampler::default()))
            .bind("albedos", (&g_buffer.albedo, Sampler::default()))
            .bind("material_indices", (&g_buffer.material, Sampler::default()))
            .bind("kept", &kept)
            .bind("traced", &traced)
            .bind("drifts", &image("drifts", Format::R32_SFLOAT)?)
            .bind("Lights", &lights)
            .bind("Occluders", &occluders)
            .bind("Materials", &materials)
            .bind("StaleTiles", &stale_tiles)
            .bind("Tables", &storage("tables", most * bake::WORKGROUP_SIZE[0] as usize * gpu::Tables::ARRAY_STRIDE)?)
            .bind("Boxes", &storage("boxes", tile_count * gpu::Boxes::ARRAY_STRIDE)?)
            .bind("Sets", &sets)
            .bind("Queues", &queues)
            .bind("TouchedTiles", &storage("touched tiles", tile_count * WORD)?)
            .bind("MaskedPixels", &masked_pixels)
            .bind("Mask", &mask)
            .build()?;
        Ok(Self {
            kept,
            traced,
            frame,
            lights,
            occluders,
            materials,
            stale_tiles,
            sets,
            queues,
            masked_pixels,
            mask,
            group,
        })
    }
}
