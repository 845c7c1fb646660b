//! Lights between frames.

use glam::Vec3;

use super::*;

#[test]
fn a_prediction_is_nearer_to_the_coming_frame_than_the_kept_one_is() -> Result<()> {
    let (mut rig, mut world, index, seconds) = (rig(), yard(), central_light(&yard()), 0.02);
    world.props.truncate(1);
    (world.lights[index].velocity, world.lights[index].intensity_rate) = ([2.0, 0.0, 1.0], 10.0);
    frame(&mut rig, &world)?;
    let kept = radiance(rig.incremental.frame())?;
    let predicted = radiance(&submit(|commands| rig.incremental.predict(commands, seconds).cloned())?)?;

    let light = &mut world.lights[index];
    light.position = (Vec3::from(light.position) + seconds * Vec3::from(light.velocity)).into();
    light.intensity += seconds * light.intensity_rate;
    submit(|commands| rig.full.redraw(commands, &world.scene()))?;
    let coming = radiance(rig.full.frame())?;
    let miss = |frame: &[Vec3]| frame.iter().zip(&coming).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(10.0 * miss(&predicted) < miss(&kept), "{} and {}", miss(&predicted), miss(&kept));
    Ok(())
}

#[test]
fn an_open_shutter_averages_a_light_over_its_time() -> Result<()> {
    let (mut world, index) = (yard(), central_light(&yard()));
    world.lights = vec![world.lights[index]];
    (world.lights[0].intensity, world.ambient) = (4.0, [0.0; 3]);
    world.props.truncate(1);
    let mut blurred = Rig::new(&DEVICE, SIZE, |it| it.shutter(0.5))?;
    let mut brightness = |world: &World| {
        let measured = frame(&mut blurred, world)?;
        assert!(measured.errors.max <= THRESHOLD, "{measured:?}");
        Result::Ok(radiance(blurred.full.frame())?.iter().map(|it| it.element_sum()).sum::<f32>())
    };
    let steady = brightness(&world)?;

    // It rises from 4 to 12.
    world.lights[0].intensity_rate = 16.0;
    let rising = brightness(&world)?;
    assert!((rising / steady - 2.0).abs() < 0.03, "{rising} and {steady}");

    // It leaves the range that it had at the start.
    world.lights[0].velocity = [8.0, 0.0, 0.0];
    world.lights[0].intensity_rate = 0.0;
    let moving = brightness(&world)?;
    assert!((moving / steady - 1.0).abs() < 0.1, "{moving} and {steady}");
    Ok(())
}
