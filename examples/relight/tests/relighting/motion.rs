//! Holds the frames of a changing scene against a full redraw.

use glam::{Quat, Vec3, vec3};
use relight_demo::{Form, Prop};
use seedance_relight::Light;

use super::*;

/// A redraw is most of a frame's time on lavapipe, so a longer run has only so many, evenly spaced.
const MOST_REDRAWS: u32 = 60;

/// Shows `start`, lets `change` alter it before each of so many frames, and then lets it rest.
fn follow(start: World, frames: u32, mut change: impl FnMut(&mut World, u32)) -> Result<Vec<Measurement>> {
    let (mut rig, mut world) = (rig(), start);
    frame(&mut rig, &world)?;
    let first = rig.meter.picture(rig.full.frame())?;

    let mut measurements = Vec::new();
    for number in 0..frames {
        change(&mut world, number);
        if number % frames.div_ceil(MOST_REDRAWS) != 0 {
            rig.draw(&world)?;
            measurements.push(rig.relight(&world.scene())?);
            continue;
        }
        let measured = frame(&mut rig, &world)?;
        assert!(measured.errors.p99 <= THRESHOLD, "frame {number}: {measured:?}");
        assert!(measured.errors.max <= 2.0 * THRESHOLD, "frame {number}: {measured:?}");
        measurements.push(measured);
    }

    frame(&mut rig, &world)?;
    let at_rest = frame(&mut rig, &world)?;
    assert!(!at_rest.recomputed && at_rest.errors.max <= 2.0 * THRESHOLD, "at rest: {at_rest:?}");

    let last = rig.meter.picture(rig.full.frame())?;
    let is_far = |(a, b): (&u8, &u8)| f32::from(a.abs_diff(*b)) > 255.0 * 2.0 * THRESHOLD;
    let changed = first.iter().zip(&last).filter(|(a, b)| a.iter().zip(*b).any(is_far)).count();
    assert!(changed > first.len() / 200, "only {changed} pixels change, so a frame that is never updated would pass");
    Ok(measurements)
}

fn follow_light(frames: u32, mut change: impl FnMut(&mut Light, u32)) -> Result<Vec<Measurement>> {
    let index = central_light(&yard());
    follow(yard(), frames, |world, number| change(&mut world.lights[index], number))
}

#[track_caller]
fn assert_shades_at_most(most: f32, frames: &[Measurement]) {
    let mean = frames.iter().map(|it| it.shaded_fraction).sum::<f32>() / frames.len() as f32;
    assert!(mean <= most, "{mean} of the pixels are shaded");
}

#[test]
fn a_still_scene_shades_no_pixel() -> Result<()> {
    let (mut rig, world) = (rig(), yard());
    let first = frame(&mut rig, &world)?;
    assert!(first.shaded_fraction == 1.0 && first.errors.max < 1e-3, "{first:?}");
    assert!(!frame(&mut rig, &world)?.recomputed);

    let (relighter, scene) = (&mut rig.incremental, world.scene());
    submit(|commands| {
        assert!(!relighter.update(commands, &scene)?);
        assert_eq!(commands.history(), [""; 0]);
        relighter.generate_mask(commands, &scene)?;
        relighter.trace_masked(commands)?;
        relighter.blend(commands)
    })?;
    assert_eq!(relighter.read_shaded_count()?, 0);
    Ok(())
}

#[test]
fn a_light_moves() -> Result<()> {
    assert_shades_at_most(0.2, &follow_light(30, |light, _| light.position[0] += 0.06)?);
    Ok(())
}

#[test]
fn a_light_dims_until_it_is_out() -> Result<()> {
    let full = yard().lights[central_light(&yard())].intensity;
    let frames = follow_light(25, |light, number| light.intensity = full * (24 - number) as f32 / 25.0)?;
    assert_shades_at_most(0.2, &frames);
    Ok(())
}

#[test]
fn a_light_jumps() -> Result<()> {
    let places = [[5.0, 1.0, 2.0], [-5.0, 0.3, -3.0], [0.0, 100.0, 0.0], [2.0, 2.5, 3.0]];
    assert_shades_at_most(0.5, &follow_light(8, |light, number| light.position = places[number as usize / 2])?);
    Ok(())
}

/// No frame's change passes the threshold by itself.
#[test]
fn a_light_drifts_for_300_frames() -> Result<()> {
    let frames = follow_light(300, |light, _| {
        light.position[2] += 0.0003;
        light.intensity *= 1.004;
    })?;
    assert!(!frames[0].recomputed);
    assert_shades_at_most(0.02, &frames);
    Ok(())
}

/// Every frame's change reaches the device, and is far below the threshold at most pixels.
#[test]
fn a_light_creeps_for_300_frames() -> Result<()> {
    let frames = follow_light(300, |light, _| light.position[0] -= 0.003)?;
    assert!(frames.iter().all(|it| it.recomputed));
    assert_shades_at_most(0.1, &frames);
    Ok(())
}

#[test]
fn a_spot_light_turns() -> Result<()> {
    let (mut world, index) = (yard(), central_light(&yard()));
    world.lights[index] = Light::point([0.0, 2.5, 0.0], [1.0; 3], 30.0, 6.0).spot([1.0, -1.5, 0.0], 0.3, 0.7);
    let turn = |direction: &mut [f32; 3]| *direction = (Quat::from_rotation_y(0.02) * Vec3::from(*direction)).into();
    assert_shades_at_most(0.3, &follow(world, 20, |world, _| turn(&mut world.lights[index].direction))?);
    Ok(())
}

#[test]
fn the_sun_sets() -> Result<()> {
    let mut world = yard();
    world.lights[0] = Light::directional([1.0, -1.0, 0.3], [1.0; 3], 3.0);
    follow(world, 12, |world, _| world.lights[0].direction[1] += 0.03).map(drop)
}

#[test]
fn lights_and_occluders_come_and_go() -> Result<()> {
    let ball = Prop::new(Form::Capsule { radius: 0.7, half_length: 0.0 }, vec3(0.5, 0.7, 0.0), 1);
    let change = |world: &mut World, number| match number {
        0 => world.lights.push(Light::point([0.0, 2.0, 0.0], [1.0; 3], 20.0, 0.0)),
        1 => world.props.push(ball),
        2 => world.lights.truncate(30),
        3 => world.props.truncate(30),
        4 => drop(world.lights.swap_remove(3)),
        5 => world.lights.clear(),
        _ => world.lights.push(Light::point([1.0, 1.0, 0.0], [1.0; 3], 5.0, 4.0)),
    };
    follow(yard(), 7, change).map(drop)
}

#[test]
fn an_occluder_moves() -> Result<()> {
    let (mut world, index) = (yard(), central_light(&yard()));
    let under_light = Vec3::from(world.lights[index].position).with_y(0.9);
    world.props.push(Prop::new(Form::Cuboid { half_size: vec3(0.5, 0.2, 0.3) }, under_light - Vec3::X, 3));
    let frames = follow(world, 25, |world, _| {
        let prop = world.props.last_mut().unwrap();
        prop.position.x += 0.05;
        prop.rotation *= Quat::from_rotation_z(0.03);
    })?;
    assert_shades_at_most(0.4, &frames);
    Ok(())
}

#[test]
fn the_shadow_of_an_unseen_occluder_moves() -> Result<()> {
    let mut world = yard();
    world.lights[0] = Light::directional([-1.0, -0.5, 0.0], [1.0; 3], 5.0);
    world.props.push(Prop::new(Form::Capsule { radius: 1.0, half_length: 0.0 }, vec3(16.0, 8.0, -1.0), 1));
    let frames = follow(world, 20, |world, _| world.props.last_mut().unwrap().position.z += 0.1)?;
    assert_shades_at_most(0.2, &frames);
    Ok(())
}

#[test]
fn a_new_camera_material_or_ambient_light_shades_every_pixel() -> Result<()> {
    let frames = follow(yard(), 3, |world, number| match number {
        0 => world.eye.x += 0.5,
        1 => world.materials[0].roughness = 0.3,
        _ => world.ambient[0] = 0.2,
    })?;
    assert!(frames.iter().all(|it| it.shaded_fraction == 1.0 && it.errors.max < 1e-3), "{frames:?}");
    Ok(())
}

#[test]
fn many_frames_may_be_recorded_before_any_runs() -> Result<()> {
    let (mut rig, mut world, index) = (rig(), yard(), central_light(&yard()));
    rig.draw(&world)?;
    submit(|commands| {
        for _ in 0..10 {
            world.lights[index].position[0] += 0.2;
            assert!(rig.incremental.update(commands, &world.scene())?);
        }
        rig.full.redraw(commands, &world.scene())
    })?;
    assert!(rig.incremental.read_shaded_count()? < SIZE[0] * SIZE[1] / 2);
    assert!(rig.meter.errors(rig.incremental.frame(), rig.full.frame())?.max <= THRESHOLD);
    Ok(())
}
