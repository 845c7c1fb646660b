//! The kinds of draw, and the stages between vertex and fragment.

use seedance_vulkan::{Attachment, Framebuffer, Group, RenderPass, Sampler};

use super::*;

const YELLOW: [u8; 4] = [255, 255, 0, 255];

/// A target, and all that it takes to draw yellow quads to it.
pub(super) struct Scene {
    pub pass: RenderPass,
    pub pipeline: Pipeline,
    pub target: Texture,
    pub framebuffer: Framebuffer,
    pub paint: Buffer,
    pub pattern: Texture,
    pub group: Group,
    pub quads: Quads,
}

impl Scene {
    pub(super) fn new(device: &Device) -> Outcome<Self> {
        let pass = RenderPass::builder().subpass(&[blob("flat")]).build(device)?;
        let pipeline = quad_pipeline("flat").pass(&pass, 0).build(device)?;
        let rgba = vk::Format::R8G8B8A8_UNORM;
        let target = texture(device, "target", rgba, ImageUse::COLOR_ATTACHMENT | ImageUse::SAMPLED)?;
        let framebuffer = Framebuffer::new(&pass, &[("color", Attachment::clear(&target, [0.0; 4]))])?;
        let paint = Buffer::with(device, "tint", &[1f32, 1.0, 0.0, 1.0], BufferUse::UNIFORM_BUFFER, Placement::Upload)?;
        let pattern = texture(device, "white", rgba, ImageUse::SAMPLED)?;
        pattern.write(pattern.region(0, 0), &[u32::MAX; 16])?;
        let group = pipeline.group(0).bind("paint", &paint).bind("pattern", (&pattern, Sampler::default())).build()?;
        Ok(Self { pass, pipeline, target, framebuffer, paint, pattern, group, quads: Quads::new(device, &ROWS)? })
    }

    pub(super) fn bind(&self, commands: &mut Commands<'_>) -> Outcome {
        commands.bind_pipeline(&self.pipeline)?;
        commands.bind_group(&self.group, &[])?;
        commands.push_constants(0, &0f32)?;
        commands.set_area(self.framebuffer.area())?;
        self.quads.bind(commands)
    }

    /// Ends the pass and runs it. Each row is all yellow or all clear.
    pub(super) fn rows(&self, mut commands: Commands<'_>) -> Outcome<Vec<bool>> {
        commands.end_pass()?;
        commands.submit()?;
        let rows: Vec<[[u8; 4]; 4]> = self.target.read(self.target.region(0, 0))?;
        assert!(rows.iter().all(|&row| row == [YELLOW; 4] || row == [[0; 4]; 4]), "{rows:?}");
        Ok(rows.iter().map(|row| row[0] == YELLOW).collect())
    }
}

#[test]
fn plain_indexed_instanced_and_indirect_draws_fill_their_rows() {
    on_device(|device| {
        let scene = Scene::new(device)?;
        let words = [6u32, 1, 0, 0, 6, 1, 0, 3, 6, 2, 0, 0, 2];
        let arguments = Buffer::with(device, "arguments", &words, BufferUse::INDIRECT_BUFFER, Placement::Device)?;
        let rows = |draw: &dyn Fn(&mut Commands<'_>) -> Outcome| {
            let mut commands = Commands::new(device)?;
            commands.begin_pass(&scene.framebuffer)?;
            scene.bind(&mut commands)?;
            draw(&mut commands)?;
            scene.rows(commands)
        };
        assert_eq!(rows(&|it| it.draw(0..6, 0..1))?, [true, false, false, false]);
        assert_eq!(rows(&|it| it.draw_indexed(0..6, 0, 1..3))?, [false, true, true, false]);
        assert_eq!(rows(&|it| it.draw_indirect(&arguments, 0, 2))?, [true, false, false, true]);
        assert_eq!(rows(&|it| it.draw_indexed_indirect(&arguments, 32, 1))?, [false, false, true, true]);
        Ok(())
    });
}

#[test]
fn redundant_binds_are_dropped() {
    on_device(|device| {
        let (scene, mut commands) = (Scene::new(device)?, Commands::new(device)?);
        commands.begin_pass(&scene.framebuffer)?;
        for row in 0..2 {
            scene.bind(&mut commands)?;
            commands.draw(0..6, row..row + 1)?;
        }
        let expected = "begin_pass target, bind_pipeline flat, set_viewport, set_scissor, bind_vertices corners, \
            bind_vertices rectangles, bind_indices indices, bind_group flat, push_constants flat, draw flat, draw flat";
        assert_eq!(commands.history().join(", "), expected);
        assert_eq!(scene.rows(commands)?, [true, true, false, false]);
        Ok(())
    });
}

#[test]
fn packed_vertices_are_multisampled_and_resolved() {
    on_device(|device| {
        let (scene, rgba) = (Scene::new(device)?, vk::Format::R8G8B8A8_UNORM);
        let pass = RenderPass::builder().subpass(&[blob("smooth")]).resolve("color", "resolved").build(device)?;
        let samples = Texture::builder("samples", rgba, SQUARE, ImageUse::COLOR_ATTACHMENT);
        let samples = samples.samples(vk::SampleCountFlags::TYPE_4).build(device)?;
        let targets = [("color", Attachment::clear(&samples, [0.0; 4])), ("resolved", Attachment::keep(&scene.target))];
        // It covers the top half of the first row.
        let vertices = [[0f32, 0.0], [99.0, 0.0], [0.0, 1.0]].map(|[x, y]| [x, y, 0.0, 0.0, 1.0, 0.125]);
        let vertices = Buffer::with(device, "packed", &vertices, BufferUse::VERTEX_BUFFER, Placement::Upload)?;
        let mut commands = Commands::new(device)?;
        commands.begin_pass(&Framebuffer::new(&pass, &targets)?)?;
        scene.bind(&mut commands)?;
        commands.bind_pipeline(&Pipeline::builder(blob("smooth")).pass(&pass, 0).build(device)?)?;
        commands.bind_vertices(0, &vertices, 0)?;
        commands.draw(0..3, 0..1)?;
        commands.end_pass()?;
        commands.submit()?;
        let pixels: Vec<[u8; 4]> = scene.target.read(scene.target.region(0, 0))?;
        assert!(pixels[..4].iter().all(|pixel| (127..=128).contains(&pixel[0])) && pixels[4] == [0; 4], "{pixels:?}");
        // One for dynamic rendering passes the layer too.
        quad_pipeline("flat").build(device).map(drop)
    });
}

#[test]
fn tessellation_and_geometry_stages_move_and_colour_a_patch() {
    on_device(|device| {
        let pass = RenderPass::builder().subpass(&[blob("patches")]).build(device)?;
        let target = texture(device, "target", vk::Format::R8G8B8A8_UNORM, ImageUse::COLOR_ATTACHMENT)?;
        let framebuffer = Framebuffer::new(&pass, &[("color", Attachment::clear(&target, [0.0; 4]))])?;
        let mut commands = Commands::new(device)?;
        commands.begin_pass(&framebuffer)?;
        commands.bind_pipeline(&Pipeline::builder(blob("patches")).pass(&pass, 0).build(device)?)?;
        commands.set_area(framebuffer.area())?;
        commands.draw(0..1, 0..1)?;
        commands.end_pass()?;
        commands.submit()?;
        let pixel = |x: u8, y: u8| if x < 2 { [0; 4] } else { [255 * (x - 2), 255 * (y / 2), 255, 255] };
        assert_eq!(target.read::<[u8; 4]>(target.region(0, 0))?, Vec::from_iter((0..16).map(|i| pixel(i % 4, i / 4))));
        Ok(())
    });
}
