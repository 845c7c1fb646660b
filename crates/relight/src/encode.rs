//! The scene as the shaders read it; see `resources.glsl`.

use crate::builder::Settings;
use crate::light::Kind;
use crate::scene::Shape;
use crate::shaders::trace as gpu;
use crate::tiles::Tiles;
use crate::{Light, Material, Occluder, Scene, length};

/// The radius of the bounds of a light without a range. Its square is still finite.
const EVERYWHERE: f32 = 1e15;

/// A source has some size, so that a shadow's edge has a width to divide by.
const LEAST_RADIUS: f32 = 1e-5;

/// `slots` are the numbers of lights and of occluders in this frame or the last, whichever had more.
pub(crate) fn frame(scene: &Scene, slots: [usize; 2], tiles: &Tiles, settings: &Settings) -> gpu::Frame {
    gpu::Frame {
        clip_to_world: scene.camera.clip_to_world,
        eye: scene.camera.eye,
        exposure: scene.camera.exposure,
        ambient: scene.ambient,
        threshold: settings.replay_threshold,
        size: tiles.pixels(),
        tiles: tiles.grid(),
        light_count: slots[0] as u32,
        occluder_count: slots[1] as u32,
        material_count: scene.materials.len() as u32,
        expansion: settings.mask_expansion_px,
        blend_weight: settings.blend_weight,
        shutter: settings.shutter,
        bias: settings.ray_bias,
        bounce_distance: settings.bounce_distance,
        diffuse_paths: settings.diffuse_paths,
        has_stale_tiles: tiles.stale_bits().is_some().into(),
    }
}

pub(crate) fn light(light: &Light, shutter: f32) -> gpu::Light {
    let Light { position: position @ [x, y, z], color, intensity, range, velocity, .. } = *light;
    let (kind, cos_inner, cos_outer) = match light.kind {
        Kind::Point => (0, -1.0, -1.0),
        Kind::Spot { cos_inner, cos_outer } => (1, cos_inner, cos_outer),
        Kind::Directional => (2, -1.0, -1.0),
    };
    let reach = if intensity == 0.0 && light.intensity_rate <= 0.0 {
        0.0
    } else if range == 0.0 || light.kind == Kind::Directional {
        EVERYWHERE
    } else {
        (range + length(velocity) * shutter).min(EVERYWHERE)
    };
    let direction = light.unit_direction();
    let cone = gpu::SdLight { direction, cos_inner, cos_outer, ..Default::default() };
    gpu::Light {
        bounds: [x, y, z, reach],
        source: gpu::SdLight { position, range, kind, color, intensity, ..cone },
        velocity,
        radius: light.radius.max(LEAST_RADIUS),
        direction_rate: light.direction_rate,
        intensity_rate: light.intensity_rate,
    }
}

pub(crate) fn occluder(occluder: &Occluder) -> gpu::Occluder {
    let norm = occluder.rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
    let rotation @ [x, y, z, w] = occluder.rotation.map(|part| part / norm);
    let own_y_axis = [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)];
    let (extent, radius) = match occluder.shape {
        Shape::Capsule { radius, half_length } => (own_y_axis.map(|part| part * half_length), radius),
        Shape::Box { half_size } => (half_size, 0.0),
    };
    let [x, y, z] = occluder.position;
    let bounds = [x, y, z, length(extent) + radius];
    gpu::Occluder { bounds, rotation, extent, radius, material: occluder.material, ..Default::default() }
}

pub(crate) fn material(material: &Material) -> gpu::Material {
    let Material { albedo, metallic, roughness, emission, bands } = *material;
    gpu::Material { albedo, metallic, emission, roughness, bands: bands.into(), ..Default::default() }
}

/// The words of a set; see `sets.glsl`.
pub(crate) const SET_WORDS: usize = 1 + Scene::CAPACITY / 32;

pub(crate) fn set(indices: &[usize]) -> [u32; SET_WORDS] {
    let mut words = [0; SET_WORDS];
    for index in indices {
        words[0] |= 1 << (index / 32);
        words[1 + index / 32] |= 1 << (index % 32);
    }
    words
}
