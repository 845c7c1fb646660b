//! What the demo's engine draws.

use glam::{Mat4, Quat, Vec2, Vec3};
use seedance_relight::vulkan::ash::vk::{Extent2D, Offset2D, Rect2D};
use seedance_relight::{Camera, Light, Material, Occluder, Scene};

/// In radians, from top to bottom.
pub(crate) const FIELD_OF_VIEW: f32 = 0.5;

#[derive(Clone, Debug)]
pub struct World {
    pub size: [u32; 2],
    /// The camera looks from here at the origin, with y up.
    pub eye: Vec3,
    pub ambient: [f32; 3],
    /// The first is the floor's, which is paved in two shades.
    pub materials: Vec<Material>,
    pub props: Vec<Prop>,
    pub lights: Vec<Light>,
}

/// An object that is drawn as exactly its occluder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub form: Form,
    pub position: Vec3,
    pub rotation: Quat,
    pub material: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Capsule { radius: f32, half_length: f32 },
    Cuboid { half_size: Vec3 },
}

impl Prop {
    pub fn new(form: Form, position: Vec3, material: u32) -> Self {
        Self { form, position, rotation: Quat::IDENTITY, material }
    }

    /// A box's half size and 0, or half of a capsule's axis and its radius.
    pub(crate) fn extent_and_radius(&self) -> (Vec3, f32) {
        match self.form {
            Form::Capsule { radius, half_length } => (Vec3::Y * half_length, radius),
            Form::Cuboid { half_size } => (half_size, 0.0),
        }
    }

    fn occluder(&self) -> Occluder {
        let (position, material) = (self.position.into(), self.material);
        let mut occluder = match self.form {
            Form::Capsule { radius, half_length } => Occluder::capsule(position, radius, half_length, material),
            Form::Cuboid { half_size } => Occluder::cuboid(position, half_size.into(), material),
        };
        occluder.rotation = self.rotation.into();
        occluder
    }
}

impl World {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene::new(Camera::new(self.eye.into(), self.world_to_clip().inverse().to_cols_array_2d()));
        scene.ambient = self.ambient;
        scene.materials.clone_from(&self.materials);
        scene.lights.clone_from(&self.lights);
        scene.occluders = self.props.iter().map(Prop::occluder).collect();
        scene
    }

    pub(crate) fn world_to_clip(&self) -> Mat4 {
        let (aspect, distance) = (self.size[0] as f32 / self.size[1] as f32, self.eye.length());
        let projection =
            glam::camera::rh::proj::vulkan::perspective(FIELD_OF_VIEW, aspect, 0.2 * distance, 9.0 * distance);
        projection * glam::camera::rh::view::look_at_mat4(self.eye, Vec3::ZERO, Vec3::Y)
    }

    /// Where a point in front of the camera is seen, in pixels.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let size = Vec2::from(self.size.map(|side| side as f32));
        (self.world_to_clip().project_point3(point).truncate() * 0.5 + 0.5) * size
    }

    /// The pixels that a prop in front of the camera may cover.
    pub(crate) fn area_of(&self, prop: &Prop) -> Rect2D {
        let (extent, radius) = prop.extent_and_radius();
        let corners = (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
        let seen = corners.map(|corner| self.project(prop.position + prop.rotation * (corner * (extent + radius))));
        let (low, high) =
            seen.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it.floor()), high.max(it.ceil())));
        Rect2D {
            offset: Offset2D { x: low.x as i32, y: low.y as i32 },
            extent: Extent2D { width: (high.x - low.x) as u32, height: (high.y - low.y) as u32 },
        }
    }
}
