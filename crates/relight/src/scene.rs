//! What an engine tells the relighter in each frame. All of it is in world space, and all colours are linear.

use crate::Light;

/// All that the lighting depends on, apart from the G-buffer.
///
/// A light or an occluder is known from frame to frame by its index, so keep them in one order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The camera that drew the G-buffer. If it changes, every pixel is shaded.
    pub camera: Camera,
    /// The radiance from all around, which is also the background. If it changes, every pixel is shaded.
    pub ambient: [f32; 3],
    /// What the G-buffer's and the occluders' indices refer to. If one changes, every pixel is shaded.
    pub materials: Vec<Material>,
    /// The lights.
    pub lights: Vec<Light>,
    /// What casts shadows and bounces light.
    pub occluders: Vec<Occluder>,
}

impl Scene {
    /// The most materials, the most lights and the most occluders.
    pub const CAPACITY: usize = 1024;

    /// A dark and empty scene.
    pub fn new(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}

/// Where the G-buffer is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The position of the eye.
    pub eye: [f32; 3],
    /// The inverse of the view and the projection, column by column. In clip space, the first texel of the G-buffer is
    /// at the corner (-1, -1), and z is its depth as it is stored.
    pub clip_to_world: [[f32; 4]; 4],
    /// What the engine multiplies radiance by before tone mapping. It decides how visible a change is, and leaves the
    /// frame's values alone.
    pub exposure: f32,
}

impl Camera {
    /// A camera with an exposure of 1.
    pub fn new(eye: [f32; 3], clip_to_world: [[f32; 4]; 4]) -> Self {
        Self { eye, clip_to_world, exposure: 1.0 }
    }
}

/// How a surface reflects and gives off light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// From 0 to 1. The G-buffer's albedo is multiplied by it.
    pub albedo: [f32; 3],
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1; GGX's alpha is its square.
    pub roughness: f32,
    /// The radiance that it gives off. That reaches other surfaces by the bounce alone.
    pub emission: [f32; 3],
    /// The steps of toon shading, or 0 for none.
    pub bands: u8,
}

impl Material {
    /// A material of the metallic-roughness model.
    pub fn pbr(albedo: [f32; 3], metallic: f32, roughness: f32) -> Self {
        Self { albedo, metallic, roughness, emission: [0.0; 3], bands: 0 }
    }

    /// A matte material that is lit in flat steps.
    pub fn toon(albedo: [f32; 3], bands: u8) -> Self {
        Self { bands, ..Self::pbr(albedo, 0.0, 1.0) }
    }

    /// A black material that glows.
    pub fn emissive(emission: [f32; 3]) -> Self {
        Self { emission, ..Self::pbr([0.0; 3], 0.0, 1.0) }
    }
}

/// A simple shape that stands for an object in shadows and bounces. It has no effect on surfaces that lie inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occluder {
    /// Its centre.
    pub position: [f32; 3],
    /// A quaternion, as x, y, z and w, at any length above 0.
    pub rotation: [f32; 4],
    /// An index into [`Scene::materials`].
    pub material: u32,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Capsule { radius: f32, half_length: f32 },
    Box { half_size: [f32; 3] },
}

impl Occluder {
    /// A sphere.
    pub fn sphere(position: [f32; 3], radius: f32, material: u32) -> Self {
        Self::capsule(position, radius, 0.0, material)
    }

    /// All that is within `radius` of a line that reaches `half_length` each way along its own y axis.
    pub fn capsule(position: [f32; 3], radius: f32, half_length: f32, material: u32) -> Self {
        Self::unrotated(position, Shape::Capsule { radius, half_length }, material)
    }

    /// A box that reaches `half_size` each way along its own axes.
    pub fn cuboid(position: [f32; 3], half_size: [f32; 3], material: u32) -> Self {
        Self::unrotated(position, Shape::Box { half_size }, material)
    }

    fn unrotated(position: [f32; 3], shape: Shape, material: u32) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0], material, shape }
    }
}
