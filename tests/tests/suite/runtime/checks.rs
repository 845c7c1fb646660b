//! Trips each check. A refused command leaves no trace, so the layer stays silent and the pixels are right.

use seedance_vulkan::{Attachment, DynamicArray, Framebuffer, RenderPass, Sampler};

use super::drawing::Scene;
use super::*;

fn in_pass(test: impl FnOnce(&Device, &Scene, &mut Commands<'_>) -> Outcome) {
    on_device(|device| {
        let (scene, mut commands) = (Scene::new(device)?, Commands::new(device)?);
        commands.begin_pass(&scene.framebuffer)?;
        test(device, &scene, &mut commands)?;
        scene.bind(&mut commands)?;
        commands.draw(0..6, 1..2)?;
        assert_eq!(scene.rows(commands)?, [false, true, false, false]);
        Ok(())
    });
}

#[test]
fn the_state_of_the_command_buffer() {
    on_device(|device| {
        let (scene, mut commands) = (Scene::new(device)?, Commands::new(device)?);
        refused(commands.draw(0..3, 0..1), "`draw` comes outside a render pass");
        refused(commands.end_pass(), "`end_pass` comes outside");
        refused(commands.dispatch([1; 3]), "before a compute pipeline is bound");
        refused(commands.dispatch([1, u32::MAX, 1]), "workgroups");
        refused(commands.finish(), "only an adopted");
        commands.begin_pass(&scene.framebuffer)?;
        refused(commands.begin_pass(&scene.framebuffer), "`begin_pass` comes inside");
        refused(commands.dispatch([1; 3]), "`dispatch` comes inside");
        refused(commands.fill_buffer(&scene.paint, 0..4, 0), "`fill_buffer` comes inside");
        refused(commands.next_subpass(), "no subpass 1");
        refused(commands.submit(), "`submit` comes inside");
        commands.end_pass()?;
        commands.submit()?;
        refused(commands.draw(0..3, 0..1), "`draw` comes after the commands have ended");
        refused(commands.submit(), "have ended");
        Ok(())
    });
}

#[test]
fn all_that_a_draw_needs_is_bound() {
    in_pass(|device, scene, commands| {
        let draw = |commands: &mut Commands<'_>| commands.draw_indexed(0..6, 0, 0..1);
        refused(draw(commands), "before a graphics pipeline is bound");
        commands.bind_pipeline(&scene.pipeline)?;
        refused(draw(commands), "`flat` draws before the viewport is set");
        commands.set_viewport(vk::Viewport::default().width(4.0).height(4.0))?;
        refused(draw(commands), "before the scissor is set");
        commands.set_scissor(vk::Extent2D { width: 5, height: 4 }.into())?;
        refused(draw(commands), "leaves the framebuffer");
        commands.set_area(scene.framebuffer.area())?;
        refused(draw(commands), "vertex buffer 0, for `corner`");
        commands.bind_vertices(0, &scene.quads.corners, 0)?;
        refused(draw(commands), "vertex buffer 1, for `rectangle`");
        commands.bind_vertices(1, &scene.quads.rectangles, 0)?;
        refused(draw(commands), "needs an index buffer");
        scene.quads.bind(commands)?;
        refused(draw(commands), "the push constant `distance`");
        commands.push_constants(0, &0f32)?;
        refused(draw(commands), "a group in set 0, for `paint`");
        commands.bind_group(&scene.pipeline.group(0).bind("paint", &scene.paint).build()?, &[])?;
        refused(draw(commands), "`pattern`, which the group in set 0 lacks");
        commands.bind_group(&Pipeline::builder(blob("gather")).build(device)?.group(0).build()?, &[])?;
        refused(draw(commands), "set 0 is laid out for `gather`");
        commands.bind_pipeline(&quad_pipeline("flat").pass(&scene.pass, 0).depth_bias().build(device)?)?;
        refused(draw(commands), "before the depth bias is set");
        Ok(())
    });
}

#[test]
fn ranges_stay_within_their_buffers() {
    in_pass(|device, scene, commands| {
        scene.bind(commands)?;
        refused(commands.draw(1..7, 0..1), "vertices 1..7, past the end of `corners`");
        refused(commands.draw(0..6, 3..5), "instances 3..5, past the end of `rectangles`");
        refused(commands.draw_indexed(3..7, 0, 0..1), "indices 3..7, past the end of `indices`");
        commands.bind_vertices(1, &scene.quads.rectangles, 16)?;
        refused(commands.draw(0..6, 3..4), "past the end of `rectangles`");
        let arguments = Buffer::with(device, "arguments", &[0u32; 7], BufferUse::INDIRECT_BUFFER, Placement::Upload)?;
        refused(commands.draw_indirect(&arguments, 0, 2), "bytes 0..32 are outside the buffer `arguments`");
        refused(commands.draw_indirect(&arguments, 2, 1), "not a multiple of 4");
        refused(commands.draw_indirect(&scene.paint, 0, 1), "`tint` was made without INDIRECT_BUFFER");
        refused(commands.bind_indices(&scene.quads.indices, 1, vk::IndexType::UINT16), "not a multiple of 2");
        refused(commands.set_viewport(vk::Viewport::default()), "empty or out of range");
        Ok(())
    });
}

#[test]
fn descriptors_suit_their_declarations() {
    in_pass(|device, scene, commands| {
        scene.bind(commands)?;
        let (group, sampler) = (|| scene.pipeline.group(0), Sampler::default());
        refused(group().bind("pain", &scene.paint).build(), "no `pain`; it has: `paint`, `pattern`");
        refused(group().bind("pattern", &scene.pattern).build(), "cannot take the texture `white` without a sampler");
        refused(group().bind("paint", &scene.quads.corners).build(), "`corners` was made without UNIFORM_BUFFER");
        refused(
            group().bind("paint", &DynamicArray::new(device, "many", &[0u32])?).build(),
            "the dynamic array `many`",
        );
        refused(commands.bind_group(&scene.group, &[("paint", 0)]), "`paint` is no dynamic array");
        let integers = texture(device, "integers", vk::Format::R32_UINT, ImageUse::SAMPLED)?;
        let cube = Texture::builder("cube", vk::Format::R8_UNORM, Shape::Cube { size: 1 }, ImageUse::SAMPLED);
        let cases = [
            (8, &scene.pattern, "`paint` needs 16 bytes, and `tint` gives it 8"),
            (16, &integers, "other texels than the R32_UINT of `integers`"),
            (16, &cube.build(device)?, "another shape or samples than `cube`"),
            (16, &scene.target, "`target`, which is an attachment of this pass"),
        ];
        for (bytes, pattern, words) in cases {
            let group = group().bind("paint", (&scene.paint, 0..bytes)).bind("pattern", (pattern, sampler));
            commands.bind_group(&group.build()?, &[])?;
            refused(commands.draw(0..6, 0..1), words);
        }
        let foreign = Buffer::new(&open(), "foreign", 16, BufferUse::VERTEX_BUFFER, Placement::Upload)?;
        refused(commands.bind_vertices(0, &foreign, 0), "`foreign` belongs to another device");
        Ok(())
    });
}

#[test]
fn a_pipeline_draws_only_in_its_own_subpass() {
    on_device(|device| {
        let scene = Scene::new(device)?;
        let twice = RenderPass::builder().subpass(&[blob("flat")]).subpass(&[blob("flat")]).build(device)?;
        let mut commands = Commands::new(device)?;
        commands.begin_pass(&Framebuffer::new(&twice, &[("color", Attachment::keep(&scene.target))])?)?;
        scene.bind(&mut commands)?;
        refused(commands.draw(0..6, 0..1), "`flat` was not made for this render pass");
        commands.bind_pipeline(&quad_pipeline("flat").pass(&twice, 1).build(device)?)?;
        refused(commands.draw(0..6, 0..1), "made for subpass 1, and this is subpass 0");
        refused(commands.end_pass(), "in subpass 0 of 2");
        refused(Framebuffer::new(&twice, &[("colour", Attachment::keep(&scene.target))]), "no attachment `colour`");
        refused(Framebuffer::new(&twice, &[("color", Attachment::keep(&scene.pattern))]), "without COLOR_ATTACHMENT");
        Ok(())
    });
}

#[test]
fn a_pass_reads_only_what_an_earlier_one_foresaw() {
    on_device(|device| {
        let (first, second, mut commands) = (Scene::new(device)?, Scene::new(device)?, Commands::new(device)?);
        let reading =
            second.pipeline.group(0).bind("paint", &second.paint).bind("pattern", (&first.target, Sampler::default()));
        let reading = reading.build()?;
        commands.begin_pass(&first.framebuffer)?;
        first.bind(&mut commands)?;
        commands.draw(0..6, 0..1)?;
        commands.end_pass()?;
        commands.begin_pass(&second.framebuffer)?;
        commands.bind_group(&reading, &[])?;
        refused(commands.draw(0..6, 2..3), "`flat` uses `target`, which an earlier pass drew");
        commands.end_pass()?;
        commands.barrier()?;
        commands.begin_pass(&second.framebuffer)?;
        commands.draw(0..6, 2..3)?;
        assert_eq!(second.rows(commands)?, [false, false, true, false]);
        Ok(())
    });
}

#[test]
fn dynamic_elements_and_vertex_inputs_exist() {
    on_device(|device| {
        let surface = quad_pipeline("surface").values(&[("SWAPPED", "0")]).build(device)?;
        let group =
            surface.group(1).bind("material", &DynamicArray::new(device, "materials", &[[0f32; 8]; 2])?).build()?;
        refused(group.dynamic_offsets(&[("material", 2)]), "`materials` has 2 elements");
        refused(quad_pipeline("surface").build(device), "SWAPPED");
        let with = |format| {
            Pipeline::builder(blob("flat")).vertex_layout(VertexLayout::per_vertex(8).attribute("corner", format, 0))
        };
        refused(with(vk::Format::R32G32_SFLOAT).build(device), "no vertex layout has the input `rectangle`");
        refused(with(vk::Format::R32G32_UINT).build(device), "`corner` is of");
        Ok(())
    });
}
