//! Which pixels are shaded, and how they are blended.

use seedance_relight::RelighterBuilder;
use seedance_relight::vulkan::ash::vk::{Extent2D, Offset2D, Rect2D};

use super::*;

/// The mask of one step of a light.
fn mask_of_a_step(rig: &mut Rig) -> Result<Vec<bool>> {
    let (mut world, index) = (yard(), central_light(&yard()));
    rig.draw(&world)?;
    rig.relight(&world.scene())?;
    world.lights[index].position[0] += 0.15;
    rig.relight(&world.scene())?;
    rig.incremental.read_mask()
}

fn mask_with(configure: fn(RelighterBuilder<'_>) -> RelighterBuilder<'_>) -> Result<Vec<bool>> {
    mask_of_a_step(&mut Rig::new(&DEVICE, SIZE, configure)?)
}

fn count(mask: &[bool]) -> usize {
    mask.iter().filter(|&&is_masked| is_masked).count()
}

#[test]
fn the_mask_is_widened_by_three_pixels_and_is_smaller_than_the_lights_range() -> Result<()> {
    let narrow = mask_with(|it| it.mask_expansion_px(0))?;
    let seeds: Vec<_> = pixels().zip(&narrow).filter_map(|(pixel, is_masked)| is_masked.then_some(pixel)).collect();
    let is_near = |[x, y]: [u32; 2]| seeds.iter().any(|seed| seed[0].abs_diff(x) <= 3 && seed[1].abs_diff(y) <= 3);
    assert!(seeds.len() > 10);
    assert!(mask_of_a_step(&mut rig())? == Vec::from_iter(pixels().map(is_near)));

    let by_radius = mask_with(|it| it.mask_expansion_px(0).mask_by_radius(true))?;
    assert!(2 * count(&narrow) < count(&by_radius), "{} and {}", count(&narrow), count(&by_radius));
    Ok(())
}

/// The change is too small for the estimate to mask anything.
#[test]
fn a_tile_is_shaded_without_an_estimate_if_most_of_its_lights_change() -> Result<()> {
    let shaded_if_brighter = |count| {
        let (mut rig, mut world) = (rig(), yard());
        frame(&mut rig, &world)?;
        world.lights[..count].iter_mut().for_each(|light| light.intensity *= 1.03);
        frame(&mut rig, &world).map(|measured| (measured.recomputed, measured.shaded_fraction))
    };
    assert_eq!(shaded_if_brighter(4)?, (true, 0.0));
    assert_eq!(shaded_if_brighter(yard().lights.len())?, (true, 1.0));
    Ok(())
}

#[test]
fn an_invalid_area_shades_its_tiles_alone() -> Result<()> {
    let (mut rig, world) = (rig(), yard());
    frame(&mut rig, &world)?;
    rig.incremental
        .invalidate(Rect2D { offset: Offset2D { x: 90, y: 40 }, extent: Extent2D { width: 99, height: 99 } });
    frame(&mut rig, &world)?;
    assert!(rig.incremental.read_mask()? == Vec::from_iter(pixels().map(|[x, y]| x >= 80 && y >= 32)));
    assert!(!frame(&mut rig, &world)?.recomputed);
    Ok(())
}

#[test]
fn a_small_change_is_blended_by_the_weight_and_a_large_one_by_more() -> Result<()> {
    let (mut rig, mut world, index) = (rig(), yard(), central_light(&yard()));
    frame(&mut rig, &world)?;
    let old = radiance(rig.incremental.frame())?;
    world.lights[index].intensity *= 5.0;
    frame(&mut rig, &world)?;
    let (blended, new) = (radiance(rig.incremental.frame())?, radiance(rig.full.frame())?);

    let masked = rig.incremental.read_mask()?.into_iter().enumerate().filter(|(_, is_masked)| *is_masked);
    let clear = masked.map(|(pixel, _)| [&old, &blended, &new].map(|it| it[pixel].x)).filter(|it| it[2] > 1.2 * it[0]);
    let weights = clear.map(|[old, blended, new]| (blended - old) / (new - old));
    let (least, most) = weights.fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it), most.max(it)));
    assert!((least - 0.85).abs() < 0.01 && (0.95..1.01).contains(&most), "from {least} to {most}");
    Ok(())
}
