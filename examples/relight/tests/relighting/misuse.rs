//! What is refused, and that a refusal leaves the relighter as it was.

use std::fmt::Debug;

use seedance_relight::vulkan::ash::vk::{Format, ImageUsageFlags};
use seedance_relight::vulkan::{Error, Shape};
use seedance_relight::{GBuffer, Occluder, Relighter, Scene};

use super::*;

#[track_caller]
fn refused<T: Debug>(result: Result<T>, words: &str) {
    assert!(matches!(&result, Err(Error::Misuse(message)) if message.contains(words)), "{result:?}");
}

#[test]
fn a_setting_is_out_of_range() {
    let rig = rig();
    let builder = || Relighter::builder(rig.g_buffer());
    refused(builder().replay_threshold(f32::NAN).build(&DEVICE), "`replay_threshold`");
    refused(builder().mask_expansion_px(17).build(&DEVICE), "`mask_expansion_px`");
    refused(builder().blend_weight(0.0).build(&DEVICE), "`blend_weight`");
    refused(builder().shutter(-1.0).build(&DEVICE), "`shutter`");
    refused(builder().diffuse_paths(0).build(&DEVICE), "`diffuse_paths`");
}

#[test]
fn a_g_buffer_does_not_fit() -> Result<()> {
    let texture = |width, format| {
        Texture::builder("unfit", format, Shape::D2 { width, height: 8 }, ImageUsageFlags::SAMPLED).build(&DEVICE)
    };
    let floats = texture(8, Format::R16G16B16A16_SFLOAT)?;
    let build = |material| Relighter::builder(&GBuffer::new(&floats, &floats, &floats, material)).build(&DEVICE);
    let wider = texture(9, Format::R32_UINT)?;
    refused(build(&wider), "differ in size");
    let mut relighter = build(&floats)?;
    refused(submit(|commands| relighter.update(commands, &yard().scene())), "`material_indices`");
    Ok(())
}

#[test]
fn a_step_is_out_of_order() -> Result<()> {
    let (mut rig, world) = (rig(), yard());
    rig.draw(&world)?;
    let (relighter, scene) = (&mut rig.incremental, world.scene());
    submit(|commands| {
        refused(relighter.predict(commands, 0.1), "before the first frame");
        refused(relighter.trace_masked(commands), "has to follow `generate_mask`");
        relighter.generate_mask(commands, &scene)?;
        refused(relighter.blend(commands), "has to follow `trace_masked`");
        refused(relighter.update(commands, &scene), "`update` comes between");
        relighter.trace_masked(commands)?;
        relighter.blend(commands)
    })?;
    assert!(frame(&mut rig, &world)?.errors.max < 1e-3);
    Ok(())
}

#[test]
fn a_scene_cannot_be_lit() -> Result<()> {
    let (mut rig, world) = (rig(), yard());
    frame(&mut rig, &world)?;
    let mut refuse = |spoil: fn(&mut Scene), words| {
        let mut scene = world.scene();
        spoil(&mut scene);
        refused(submit(|commands| rig.incremental.update(commands, &scene)), words);
    };
    refuse(|it| it.lights[2].position[0] = f32::NAN, "light 2 has a position");
    refuse(|it| it.lights[2].intensity = f32::NAN, "light 2 has an intensity");
    refuse(|it| it.lights[2].color[0] = f32::NAN, "light 2 has a colour");
    refuse(|it| it.lights[2].direction = [0.0; 3], "light 2 has no direction");
    refuse(|it| it.lights[3] = it.lights[3].spot([1.0; 3], 0.5, 0.4), "light 3 has an inner angle");
    refuse(|it| it.lights.resize(1025, it.lights[0]), "1025 lights");
    refuse(|it| it.occluders[1] = Occluder::sphere([0.0; 3], 0.0, 0), "occluder 1 has a size");
    refuse(|it| it.occluders[1].material = 99, "occluder 1 has a material");
    refuse(|it| it.materials[4].roughness = 1.5, "material 4 has");
    refuse(|it| it.camera.exposure = 0.0, "exposure");
    assert!(!frame(&mut rig, &world)?.recomputed);
    Ok(())
}
