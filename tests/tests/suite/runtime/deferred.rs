//! Four shadow cascades, a G-buffer and lighting in subpasses, and a compute shader that reads the result.

use seedance_vulkan::{Attachment, Compare, DynamicArray, Framebuffer, RenderPass, Sampler};
use vk::{AccessFlags as Access, PipelineStageFlags as Stages};

use super::*;

fn shadow_pass(device: &Device) -> Outcome<RenderPass> {
    RenderPass::builder().subpass(&[blob("shadow")]).alias("depth", "cascades").then(blob("lighting")).build(device)
}

fn main_pass(device: &Device) -> Outcome<RenderPass> {
    RenderPass::builder().subpass(&[blob("surface")]).subpass(&[blob("lighting")]).then(blob("gather")).build(device)
}

/// A white light from straight ahead, as 40 bytes. Those with an even index cast shadows.
fn light(index: u32) -> [u32; 10] {
    let mut words = [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 1.0, (index + 1) as f32 / 256.0, 0.0].map(f32::to_bits);
    words[9] = u32::from(index.is_multiple_of(2));
    words
}

fn render(device: &Device, light_count: u32) -> Outcome<Vec<[f32; 4]>> {
    let (shadow_pass, pass) = (shadow_pass(device)?, main_pass(device)?);
    let shadow = quad_pipeline("shadow").pass(&shadow_pass, 0).depth_bias().build(device)?;
    let plain = quad_pipeline("surface").values(&[("SWAPPED", "0")]).pass(&pass, 0).build(device)?;
    let swapped = quad_pipeline("surface").values(&[("SWAPPED", "1")]).pass(&pass, 0).build(device)?;
    let lighting = Pipeline::builder(blob("lighting")).pass(&pass, 1).build(device)?;
    let gather = Pipeline::builder(blob("gather")).build(device)?;

    let (color, depth, input) =
        (ImageUse::COLOR_ATTACHMENT, ImageUse::DEPTH_STENCIL_ATTACHMENT, ImageUse::INPUT_ATTACHMENT);
    let layers = Shape::D2Array { width: 4, height: 4, layers: 4 };
    let cascades =
        Texture::builder("cascades", vk::Format::D32_SFLOAT, layers, depth | ImageUse::SAMPLED).build(device)?;
    let albedo = texture(device, "albedo", vk::Format::R8G8B8A8_UNORM, color | input)?;
    let normal = texture(device, "normal", vk::Format::R16G16B16A16_SFLOAT, color | input)?;
    let depth = texture(device, "depth", vk::Format::D32_SFLOAT, depth | input)?;
    let radiance = texture(device, "radiance", vk::Format::R16G16B16A16_SFLOAT, color | ImageUse::SAMPLED)?;
    let targets = [
        ("albedo", Attachment::clear(&albedo, [0.0; 4]).discard()),
        ("normal", Attachment::clear(&normal, [0.0; 4]).discard()),
        ("depth", Attachment::clear(&depth, [1.0; 4]).discard()),
        ("radiance", Attachment::clear(&radiance, [0.0; 4])),
    ];
    let framebuffer = Framebuffer::new(&pass, &targets)?;

    let halves = [[0.0, 0.0, 0.5, 1.0], [0.5, 0.0, 0.5, 1.0], [0.0, 0.0, 1.0, 1.0]];
    let quads = Quads::new(device, &[&ROWS[..], &halves].concat())?;
    let materials = [[1f32, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0], [1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.0]];
    let materials = plain.group(1).bind("material", &DynamicArray::new(device, "materials", &materials)?).build()?;
    let lights = DynamicArray::new(device, "lights", &Vec::from_iter((0..light_count).map(light)))?;
    let alignment = device.limits().min_storage_buffer_offset_alignment;
    assert!(lights.stride() >= 40 && u64::from(lights.stride()).is_multiple_of(alignment));
    let inputs = lighting.group(0).bind("albedo", &albedo).bind("normal", &normal).bind("depth", &depth);
    let comparing = Sampler::default().compare(Compare::LessOrEqual);
    let inputs = inputs.bind("cascades", (&cascades, comparing)).bind("light", &lights).build()?;
    let pixels = Buffer::new(device, "pixels", 256, BufferUse::STORAGE_BUFFER, Placement::ReadBack)?;
    let results = gather.group(0).bind("radiance", (&radiance, Sampler::default())).bind("Pixels", &pixels).build()?;

    let mut commands = Commands::new(device)?;
    quads.bind(&mut commands)?;
    commands.set_area(framebuffer.area())?;
    // The second frame overwrites what the first has read.
    for frame in 0..2 {
        for layer in 0..4 {
            let cascade = [("cascades", Attachment::clear(&cascades, [1.0; 4]).layer(layer))];
            commands.begin_pass(&Framebuffer::new(&shadow_pass, &cascade)?)?;
            commands.bind_pipeline(&shadow)?;
            commands.set_depth_bias(1.0, 0.0)?;
            commands.push_constants(0, &0.25f32)?;
            commands.draw_indexed(0..6, 0, layer..layer + 1)?;
            commands.end_pass()?;
        }
        commands.begin_pass(&framebuffer)?;
        for (pipeline, material, quad, distance) in
            [(&plain, 0, 4, 0.5f32), (&swapped, 1, 5, 0.5), (&plain, 1, 6, 0.75)]
        {
            commands.bind_pipeline(pipeline)?;
            commands.bind_group(&materials, &[("material", material)])?;
            commands.push_constants(0, &distance)?;
            commands.draw_indexed(0..6, 0, quad..quad + 1)?;
        }
        commands.next_subpass()?;
        commands.bind_pipeline(&lighting)?;
        for index in 0..light_count {
            commands.bind_group(&inputs, &[("light", index)])?;
            commands.draw(0..3, 0..1)?;
        }
        commands.end_pass()?;
        commands.bind_pipeline(&gather)?;
        commands.bind_group(&results, &[])?;
        commands.dispatch([1; 3])?;
        assert!(frame > 0 || !commands.history().contains(&"barrier".into()), "the dependencies alone order a frame");
    }
    commands.submit()?;
    pixels.read()
}

#[test]
fn one_to_twenty_lights_shade_two_materials_under_four_cascades() {
    on_device(|device| {
        for light_count in [1, 16, 20] {
            let expected = (0..16).map(|pixel| {
                let (x, y) = (pixel % 4, pixel / 4);
                let reaching = (0..light_count).filter(|index| x != y || index % 2 == 1);
                let light = reaching.map(|index| index + 1).sum::<u32>() as f32 / 256.0;
                if x < 2 { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 0.5, 0.5, 0.5] }.map(|part| part * light)
            });
            assert_eq!(render(device, light_count)?, Vec::from_iter(expected), "{light_count} lights");
        }
        Ok(())
    });
}

#[test]
fn dependencies_follow_from_the_shaders() {
    on_device(|device| {
        let find = |pass: &RenderPass, pair| {
            *pass.dependencies().iter().find(|it| (it.src_subpass, it.dst_subpass) == pair).unwrap()
        };
        let tests = Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS;
        let (shadows, main) = (shadow_pass(device)?, main_pass(device)?);

        let shadow = find(&shadows, (0, vk::SUBPASS_EXTERNAL));
        assert_eq!((shadow.src_stage_mask, shadow.src_access_mask), (tests, Access::DEPTH_STENCIL_ATTACHMENT_WRITE));
        assert_eq!(shadow.dst_stage_mask, tests | Stages::FRAGMENT_SHADER);

        let inputs = find(&main, (0, 1));
        assert_eq!(inputs.src_stage_mask, tests | Stages::COLOR_ATTACHMENT_OUTPUT);
        assert!(inputs.dst_access_mask.contains(Access::INPUT_ATTACHMENT_READ));
        assert!(!inputs.dst_stage_mask.contains(Stages::COMPUTE_SHADER));
        assert_eq!(inputs.dependency_flags, vk::DependencyFlags::BY_REGION);

        let result = find(&main, (1, vk::SUBPASS_EXTERNAL));
        assert!(
            result.dst_stage_mask.contains(Stages::COMPUTE_SHADER)
                && result.dst_access_mask.contains(Access::SHADER_READ)
        );
        assert!(result.dependency_flags.is_empty());

        refused(RenderPass::builder().subpass(&[blob("lighting")]).build(device), "no attachment `albedo`");
        refused(
            RenderPass::builder().subpass(&[blob("shadow")]).then(blob("gather")).build(device),
            "`gather` reads nothing",
        );
        refused(Pipeline::builder(blob("lighting")).pass(&main, 0).build(device), "`lighting` draws to");
        refused(Pipeline::builder(blob("lighting")).build(device), "needs a pass");
        Ok(())
    });
}
