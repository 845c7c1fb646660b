//! A paved yard with about one prop for each light. It grows with the number of lights, and all of them are in view.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use seedance_relight::{Light, Material};

use crate::world::{FIELD_OF_VIEW, Form, Prop, World};

/// The floor that each light has to itself, in square metres.
const FLOOR_PER_LIGHT: f32 = 4.0;

/// How far the camera looks down, in radians.
const PITCH: f32 = 0.85;

/// The radius of the circle that a moving light or prop goes around, in metres.
const ORBIT: f32 = 0.8;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub size: [u32; 2],
    pub lights: usize,
    /// Of each light, in metres.
    pub range: f32,
    pub moving_lights: usize,
    pub moving_props: usize,
    /// Of all that moves, in metres a second.
    pub speed: f32,
}

#[derive(Clone, Debug)]
pub struct Yard {
    plan: Plan,
    at_rest: World,
}

impl Yard {
    pub fn new(plan: Plan) -> Self {
        let aspect = plan.size[0] as f32 / plan.size[1] as f32;
        let floor = FLOOR_PER_LIGHT * plan.lights as f32;
        let distance = (floor * PITCH.sin() / aspect).sqrt() / (2.0 * (0.5 * FIELD_OF_VIEW).tan());
        let eye = distance * vec3(0.0, PITCH.sin(), PITCH.cos());
        let (materials, ambient) = (materials(), [0.03, 0.035, 0.05]);
        let mut world = World { size: plan.size, eye, ambient, materials, props: Vec::new(), lights: Vec::new() };

        let half_floor = vec2(distance * aspect, distance);
        let half_size = vec3(half_floor.x, 0.5, half_floor.y);
        let ground = Prop::new(Form::Cuboid { half_size }, vec3(0.0, -0.5, 0.0), 0);
        let props = places_in_view(&world, half_floor, 0.0, 0.5).take(plan.lights).enumerate();
        let props = props.map(|(number, place)| prop(number, place, world.materials.len()));
        let lights = places_in_view(&world, half_floor, 1.7, 0.13).take(plan.lights).enumerate();
        let lights = lights.map(|(number, place)| light(number, place, plan.range)).collect();
        (world.props, world.lights) = ([ground].into_iter().chain(props).collect(), lights);
        Self { plan, at_rest: world }
    }

    pub fn at(&self, seconds: f32) -> World {
        let Plan { lights, moving_lights, moving_props, speed, .. } = self.plan;
        let mut world = self.at_rest.clone();
        let outward = |index| Quat::from_rotation_y(TAU * scatter(index, 1) + seconds * speed / ORBIT) * Vec3::X;
        for index in spread(moving_lights, lights) {
            let light = &mut world.lights[index];
            light.position = (Vec3::from(light.position) + ORBIT * outward(index)).into();
            light.velocity = (speed * Vec3::Y.cross(outward(index))).into();
        }
        for index in spread(moving_props, lights) {
            world.props[1 + index].position += ORBIT * outward(index);
        }
        world
    }
}

/// So many indices below `total`, evenly spaced.
fn spread(count: usize, total: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |number| (2 * number + 1) * total / (2 * count))
}

/// A number from 0 to 1 that is spread evenly over `index`, differently for each `aspect`.
fn scatter(index: usize, aspect: usize) -> f32 {
    ((index + 1) as f32 * [2f32, 3.0, 5.0, 7.0][aspect].sqrt()).fract()
}

/// The points of the R2 sequence, from `start`, that the camera sees at this height.
fn places_in_view(world: &World, half_floor: Vec2, height: f32, start: f64) -> impl Iterator<Item = Vec3> {
    let place = move |number: u32| {
        let [x, z] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2]
            .map(|step| (start + f64::from(number) * step).fract() as f32 * 2.0 - 1.0);
        vec3(x * half_floor.x, height, z * half_floor.y)
    };
    let size = Vec2::from(world.size.map(|side| side as f32));
    (0..).map(place).filter(move |&place| world.project(place).clamp(Vec2::ZERO, size) == world.project(place))
}

fn materials() -> Vec<Material> {
    vec![
        Material::pbr([0.55, 0.53, 0.5], 0.0, 0.55),
        Material::pbr([0.8, 0.12, 0.08], 0.0, 0.35),
        Material::toon([0.15, 0.5, 0.9], 3),
        Material::pbr([1.0, 0.77, 0.34], 1.0, 0.35),
        Material::pbr([0.85, 0.85, 0.8], 0.0, 0.8),
        Material::toon([0.3, 0.8, 0.2], 3),
        Material::pbr([0.9, 0.92, 0.95], 1.0, 0.25),
        Material::emissive([2.0, 0.8, 0.2]),
    ]
}

fn prop(number: usize, place: Vec3, materials: usize) -> Prop {
    let size = 0.28 + 0.2 * scatter(number, 0);
    let (form, height) = match number % 3 {
        0 => (Form::Capsule { radius: size, half_length: 0.0 }, size),
        1 => (Form::Cuboid { half_size: size * vec3(1.0, 0.9, 0.7) }, 0.9 * size),
        _ => (Form::Capsule { radius: 0.5 * size, half_length: 0.9 * size }, 1.3 * size),
    };
    let prop = Prop::new(form, place.with_y(height), (1 + number % (materials - 1)) as u32);
    Prop { rotation: Quat::from_rotation_y(TAU * scatter(number, 2)), ..prop }
}

fn light(number: usize, place: Vec3, range: f32) -> Light {
    let hue = TAU * scatter(number, 3);
    let color = [0.0, 1.0, 2.0].map(|third| 0.6 + 0.4 * (hue + third * TAU / 3.0).cos());
    let light = Light::point(place.into(), color, 3.0 + 4.0 * scatter(number, 0), range);
    if number % 5 == 4 { light.spot([hue.cos(), -2.0, hue.sin()], 0.5, 0.8) } else { light }
}
