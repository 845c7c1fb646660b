//! The choices that are made once.

use seedance_vulkan::{Device, PipelineCache, Texture};

use crate::check::require;
use crate::tiles::TILE_SIDE;
use crate::{Relighter, Result};

/// What the engine has drawn: two-dimensional textures of one size, which can be sampled.
#[derive(Clone, Debug)]
pub struct GBuffer {
    pub(crate) depth: Texture,
    pub(crate) normal: Texture,
    pub(crate) albedo: Texture,
    pub(crate) material: Texture,
}

impl GBuffer {
    /// `normal` holds signed world-space normals. `albedo` is multiplied by the material's. `material` holds unsigned
    /// indices into [`Scene::materials`](crate::Scene::materials), and any larger number is the background.
    pub fn new(depth: &Texture, normal: &Texture, albedo: &Texture, material: &Texture) -> Self {
        Self { depth: depth.clone(), normal: normal.clone(), albedo: albedo.clone(), material: material.clone() }
    }

    pub(crate) fn size(&self) -> Result<[u32; 2]> {
        let extent = |texture: &Texture| texture.region(0, 0).extent;
        let size @ [width, height, _] = extent(&self.depth);
        let agrees = [&self.normal, &self.albedo, &self.material].into_iter().all(|other| extent(other) == size);
        require(agrees, || "the textures of the G-buffer differ in size".into())?;
        Ok([width, height])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub replay_threshold: f32,
    pub mask_expansion_px: u32,
    pub blend_weight: f32,
    pub shutter: f32,
    pub bounce_distance: f32,
    pub diffuse_paths: u32,
    pub ray_bias: f32,
    pub masks_by_radius: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            replay_threshold: 0.025,
            mask_expansion_px: 3,
            blend_weight: 0.85,
            shutter: 0.0,
            bounce_distance: 1.0,
            diffuse_paths: 3,
            ray_bias: 0.01,
            masks_by_radius: false,
        }
    }
}

impl Settings {
    fn check(&self) -> Result<()> {
        let is_size = |value: f32| (0.0..f32::INFINITY).contains(&value);
        let rules = [
            ("replay_threshold", (0.0..1.0).contains(&self.replay_threshold), "from 0 to below 1"),
            ("mask_expansion_px", self.mask_expansion_px <= TILE_SIDE, "at most 16"),
            ("blend_weight", self.blend_weight > 0.0 && self.blend_weight <= 1.0, "above 0 and at most 1"),
            ("shutter", is_size(self.shutter), "finite and not negative"),
            ("bounce_distance", is_size(self.bounce_distance), "finite and not negative"),
            ("diffuse_paths", (1..=64).contains(&self.diffuse_paths), "from 1 to 64"),
            ("ray_bias", is_size(self.ray_bias), "finite and not negative"),
        ];
        rules.into_iter().try_for_each(|(name, holds, rule)| require(holds, || format!("`{name}` has to be {rule}")))
    }

    /// How many more frames a pixel may need after its last change. A blend leaves at most four times what counts as
    /// settled; see `blend.comp`.
    pub(crate) fn frames_to_settle(&self) -> u32 {
        (0.25f32.ln() / (-self.blend_weight).ln_1p()).ceil() as u32
    }
}

/// The settings of a [`Relighter`]. The default distances suit a world that is measured in metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct RelighterBuilder<'a> {
    g_buffer: &'a GBuffer,
    cache: Option<&'a PipelineCache>,
    settings: Settings,
}

impl<'a> RelighterBuilder<'a> {
    pub(crate) fn new(g_buffer: &'a GBuffer) -> Self {
        Self { g_buffer, cache: None, settings: Settings::default() }
    }

    /// How far a pixel may be from a full redraw: 0.025 by default. It is the largest difference in any channel, from 0
    /// to 1, after exposure, Reinhard's curve and sRGB encoding.
    pub fn replay_threshold(mut self, threshold: f32) -> Self {
        self.settings.replay_threshold = threshold;
        self
    }

    /// How many pixels the mask is widened by on each side: 3 by default, and at most 16.
    pub fn mask_expansion_px(mut self, pixels: u32) -> Self {
        self.settings.mask_expansion_px = pixels;
        self
    }

    /// The weight of a pixel's new value: 0.85 by default. It is raised where it would leave more than half the
    /// threshold.
    pub fn blend_weight(mut self, weight: f32) -> Self {
        self.settings.blend_weight = weight;
        self
    }

    /// The seconds after the scene's moment over which pixels sample the lights, which blurs those that move. It is 0
    /// by default.
    pub fn shutter(mut self, seconds: f32) -> Self {
        self.settings.shutter = seconds;
        self
    }

    /// How far light bounces: 1 by default, and 0 for no bounce.
    pub fn bounce_distance(mut self, distance: f32) -> Self {
        self.settings.bounce_distance = distance;
        self
    }

    /// The diffuse paths of a pixel, beside its specular one: 3 by default, and from 1 to 64. More give less noise.
    pub fn diffuse_paths(mut self, paths: u32) -> Self {
        self.settings.diffuse_paths = paths;
        self
    }

    /// How far above a surface rays start, which has to cover the error of its depth: 0.01 by default.
    pub fn ray_bias(mut self, distance: f32) -> Self {
        self.settings.ray_bias = distance;
        self
    }

    /// Masks all that is within range of a changed light, for measuring the estimate against. It keeps no bound on the
    /// error, and may change in any release.
    #[doc(hidden)]
    pub fn mask_by_radius(mut self, by_radius: bool) -> Self {
        self.settings.masks_by_radius = by_radius;
        self
    }

    /// Takes the driver's code from a cache, or puts it there.
    pub fn cache(self, cache: &'a PipelineCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Makes the pipelines, the kept frame and all else. It uses the device's queue, and waits.
    pub fn build(self, device: &Device) -> Result<Relighter> {
        self.settings.check()?;
        Relighter::new(device, self.g_buffer, self.cache, self.settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_weight_takes_longer_to_settle() {
        let frames = |blend_weight| Settings { blend_weight, ..Settings::default() }.frames_to_settle();
        assert_eq!([1.0, 0.85, 0.6, 0.1].map(frames), [0, 1, 2, 14]);
    }
}
