//! The other tests trust the full redraw. These hold it against values that are worked out here.

use std::f32::consts::PI;

use glam::{Mat4, Vec3, vec3};
use relight_demo::{Form, Prop};
use seedance_relight::{Light, Material};

use super::*;

const GREY: f32 = 0.5;

/// The floor alone, in the dark.
fn bare_floor(material: Material) -> World {
    let mut world = yard();
    world.props.truncate(1);
    world.lights.clear();
    (world.materials[0], world.ambient) = (material, [0.0; 3]);
    world
}

/// A pixel that would show the floor if nothing stood on it.
struct Sample {
    place: Vec3,
    /// What the paving multiplies the floor's albedo by.
    shade: f32,
    radiance: Vec3,
}

/// Leaves out the pixels at the edge of a slab.
fn redrawn(world: &World) -> Result<Vec<Sample>> {
    let (mut rig, scene) = (rig(), world.scene());
    rig.draw(world)?;
    submit(|commands| rig.full.redraw(commands, &scene))?;
    let sample = |(pixel, radiance): ([u32; 2], Vec3)| {
        let [x, y] = [0, 1].map(|axis| (pixel[axis] as f32 + 0.5) / SIZE[axis] as f32 * 2.0 - 1.0);
        let ray = Mat4::from_cols_array_2d(&scene.camera.clip_to_world).project_point3(vec3(x, y, 0.9)) - world.eye;
        let place = (world.eye - ray * (world.eye.y / ray.y)).with_y(0.0);
        let shade = if (place.x.floor() + place.z.floor()) % 2.0 == 0.0 { 1.0 } else { 0.8 };
        let is_within_slab = [place.x, place.z].iter().all(|it| (it - it.round()).abs() > 0.01);
        is_within_slab.then_some(Sample { place, shade, radiance })
    };
    Ok(pixels().zip(radiance(rig.full.frame())?).filter_map(sample).collect())
}

#[track_caller]
fn assert_all<'a>(samples: impl IntoIterator<Item = &'a Sample>, part: f32, expected: impl Fn(&Sample) -> Vec3) {
    let mut count = 0;
    for sample @ Sample { place, radiance, .. } in samples {
        let expected = expected(sample);
        let tolerance = part * expected.max_element() + 1e-4;
        assert!(radiance.abs_diff_eq(expected, tolerance), "at {place}: {radiance}, not {expected}");
        count += 1;
    }
    assert!(count >= 10, "only {count} pixels are checked");
}

#[test]
fn a_point_light_falls_on_a_rough_metal() -> Result<()> {
    let (position, color, intensity, range) = (vec3(1.0, 2.0, -1.0), vec3(1.0, 0.5, 0.25), 20.0, 5.0);
    let mut world = bare_floor(Material::pbr([GREY; 3], 1.0, 1.0));
    world.lights.push(Light::point(position.into(), color.into(), intensity, range));
    assert_all(&redrawn(&world)?, 0.003, |sample| {
        let (to_light, distance) = (position - sample.place).normalize_and_length();
        let to_eye = (world.eye - sample.place).normalize();
        let window = (1.0 - (distance / range).powi(4)).max(0.0).powi(2);
        let f0 = GREY * sample.shade;
        let fresnel = f0 + (1.0 - f0) * (1.0 - to_eye.dot((to_eye + to_light).normalize())).powi(5);
        // At roughness 1, GGX's density is 1 over pi.
        let brdf = fresnel / (2.0 * PI * (to_light.y + to_eye.y));
        color * intensity * window / (distance * distance) * to_light.y * brdf
    });
    Ok(())
}

#[test]
fn a_ball_and_a_box_cast_their_shadows() -> Result<()> {
    let mut world = bare_floor(Material::toon([GREY; 3], 1));
    world.lights.push(Light::directional([0.0, -1.0, 0.0], [1.0; 3], PI));
    // They hang above the camera, out of its sight.
    let (ball, slab) = (vec3(-3.0, 30.0, 0.0), vec3(3.0, 30.0, 1.0));
    world.props.push(Prop::new(Form::Capsule { radius: 2.0, half_length: 0.0 }, ball, 1));
    world.props.push(Prop::new(Form::Cuboid { half_size: vec3(1.0, 0.1, 2.0) }, slab, 1));
    let samples = redrawn(&world)?;

    // The sun's radius of 0.01 blurs an edge by 0.3 each way.
    let outside_ball = |it: &Sample| it.place.distance(ball.with_y(0.0)) - 2.0;
    let outside_slab = |it: &Sample| ((it.place.x - slab.x).abs() - 1.0).max((it.place.z - slab.z).abs() - 2.0);
    let lit = |it: &Sample| Vec3::splat(GREY * it.shade);
    assert_all(samples.iter().filter(|it| outside_ball(it).min(outside_slab(it)) > 0.31), 0.003, lit);
    assert_all(samples.iter().filter(|it| outside_ball(it) < -0.31), 0.0, |_| Vec3::ZERO);
    assert_all(samples.iter().filter(|it| outside_slab(it) < -0.31), 0.0, |_| Vec3::ZERO);
    assert_all(samples.iter().filter(|it| outside_ball(it).abs() < 0.03), 0.17, |it| 0.5 * lit(it));
    Ok(())
}

#[test]
fn the_table_gives_what_a_rough_metal_reflects_of_the_ambient_light() -> Result<()> {
    let mut world = bare_floor(Material::pbr([1.0; 3], 1.0, 1.0));
    world.ambient = [1.0; 3];
    // The integral of l / (l + v), over the light's cosine l from 0 to 1.
    let reflectance = |v: f32| 1.0 - v * (1.0 + 1.0 / v).ln();
    let samples = redrawn(&world)?;
    let white = samples.iter().filter(|it| it.shade == 1.0);
    assert_all(white, 0.02, |it| Vec3::splat(reflectance((world.eye - it.place).normalize().y)));
    Ok(())
}

/// The ceiling is an occluder that the G-buffer does not show.
#[test]
fn light_bounces_off_a_ceiling_that_glows() -> Result<()> {
    let (height, mut rig) = (0.51, rig());
    let mut world = bare_floor(Material::toon([GREY; 3], 1));
    world.materials[1] = Material::emissive([1.0, 0.0, 0.0]);
    rig.draw(&world)?;
    world.props.push(Prop::new(Form::Cuboid { half_size: vec3(50.0, 1.0, 50.0) }, vec3(0.0, height + 1.0, 0.0), 1));
    submit(|commands| rig.full.redraw(commands, &world.scene()))?;
    let frame = radiance(rig.full.frame())?;
    let mean = frame.iter().sum::<Vec3>() / frame.len() as f32;

    // A path at the cosine c starts 0.5 below the ceiling, and keeps 1 - (0.5 / c)^2. Cosines are spread as 2c.
    let kept = 0.75 + 0.5 * 0.5f32.ln();
    let mean_shade = 0.9;
    assert!(mean.abs_diff_eq(Vec3::X * GREY * mean_shade * kept, 0.004), "{mean}");
    Ok(())
}
