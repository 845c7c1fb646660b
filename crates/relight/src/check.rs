//! Refuses a scene that the shaders could not light.

use seedance_vulkan::Error;

use crate::light::Kind;
use crate::scene::Shape;
use crate::{Light, Material, Occluder, Result, Scene, length};

pub(crate) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Misuse(fault())) }
}

pub(crate) fn check_scene(scene: &Scene) -> Result<()> {
    let camera = &scene.camera;
    let is_placed = are_finite(&camera.eye) && are_finite(camera.clip_to_world.as_flattened());
    require(is_placed, || "the camera has a number that is not finite".into())?;
    require(are_positive(&[camera.exposure]), || "the camera's exposure has to be finite and above 0".into())?;
    require(are_sizes(&scene.ambient), || "the ambient light is negative or not finite".into())?;
    check_each("material", &scene.materials, material_fault)?;
    check_each("light", &scene.lights, light_fault)?;
    check_each("occluder", &scene.occluders, |occluder| occluder_fault(occluder, scene.materials.len()))
}

type Fault = Option<&'static str>;

fn check_each<T>(what: &str, items: &[T], fault: impl Fn(&T) -> Fault) -> Result<()> {
    let (count, most) = (items.len(), Scene::CAPACITY);
    require(count <= most, || format!("the scene has {count} {what}s, and the most is {most}"))?;
    let first = items.iter().enumerate().find_map(|(index, item)| Some((index, fault(item)?)));
    first.map_or(Ok(()), |(index, fault)| Err(Error::Misuse(format!("{what} {index} {fault}"))))
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Fault {
    rules.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
}

fn material_fault(material: &Material) -> Fault {
    let mut parts = material.albedo.iter().chain([&material.metallic, &material.roughness]);
    first_broken([
        (parts.all(|part| (0.0..=1.0).contains(part)), "has an albedo, a metallic or a roughness outside 0 to 1"),
        (are_sizes(&material.emission), "has an emission that is negative or not finite"),
    ])
}

fn light_fault(light: &Light) -> Fault {
    let motion = [light.position, light.velocity, light.direction_rate, [light.intensity_rate; 3]];
    let has_cone = !matches!(light.kind, Kind::Spot { cos_inner, cos_outer } if !are_sizes(&[cos_inner - cos_outer]));
    first_broken([
        (are_finite(motion.as_flattened()), "has a position or a rate that is not finite"),
        (are_positive(&[length(light.direction)]), "has no direction"),
        (are_sizes(&light.color), "has a colour that is negative or not finite"),
        (are_sizes(&[light.intensity]), "has an intensity that is negative or not finite"),
        (are_sizes(&[light.range, light.radius]), "has a range or a radius that is negative or not finite"),
        (has_cone, "has an inner angle that is not within its outer angle"),
    ])
}

fn occluder_fault(occluder: &Occluder, materials: usize) -> Fault {
    let has_size = match occluder.shape {
        Shape::Capsule { radius, half_length } => are_positive(&[radius]) && are_sizes(&[half_length]),
        Shape::Box { half_size } => are_positive(&half_size),
    };
    first_broken([
        (are_finite(&occluder.position), "has a position that is not finite"),
        (are_positive(&[occluder.rotation.iter().map(|part| part * part).sum()]), "has no rotation"),
        (has_size, "has a size that is not finite and above 0"),
        ((occluder.material as usize) < materials, "has a material that the scene lacks"),
    ])
}

fn are_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

fn are_sizes(numbers: &[f32]) -> bool {
    are_finite(numbers) && numbers.iter().all(|&number| number >= 0.0)
}

fn are_positive(numbers: &[f32]) -> bool {
    are_sizes(numbers) && !numbers.contains(&0.0)
}
