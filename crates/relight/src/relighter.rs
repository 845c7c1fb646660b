//! The steps of a frame.

use seedance_vulkan::ash::vk::Rect2D;
use seedance_vulkan::{Commands, Device, Pipeline, PipelineCache, Texture};

use crate::builder::Settings;
use crate::change::Changes;
use crate::check::{check_scene, require};
use crate::passes::{Over, Passes};
use crate::resources::Resources;
use crate::tiles::Tiles;
use crate::upload::Upload;
use crate::{GBuffer, RelighterBuilder, Result, Scene, shaders};

/// A lit frame, and what it takes to keep it close to a full redraw.
///
/// Its steps only record. Their commands have to run on one queue in the order of the calls, and if some never run,
/// call [`reset`](Self::reset). Each step starts with a barrier, so it sees the G-buffer as earlier commands left it.
#[derive(Debug)]
pub struct Relighter {
    settings: Settings,
    passes: Passes,
    resources: Resources,
    tiles: Tiles,
    previous: Scene,
    state: State,
    /// How many more frames it may take until every pixel has settled.
    unsettled_frames: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Nothing on the device can be relied on.
    Blank,
    Masked,
    Traced,
    Blended,
    Redrawn,
}

impl Relighter {
    /// Starts to describe a relighter for a G-buffer. Another G-buffer, as after a resize, takes another relighter.
    pub fn builder(g_buffer: &GBuffer) -> RelighterBuilder<'_> {
        RelighterBuilder::new(g_buffer)
    }

    pub(crate) fn new(
        device: &Device,
        g_buffer: &GBuffer,
        cache: Option<&PipelineCache>,
        settings: Settings,
    ) -> Result<Self> {
        let tiles = Tiles::new(g_buffer.size()?);
        let passes = Passes::new(device, cache, &settings)?;
        let resources = Resources::new(device, &passes.trace, g_buffer, &tiles)?;
        let (previous, state) = (Scene::default(), State::Blank);
        Ok(Self { settings, passes, resources, tiles, previous, state, unsettled_frames: 0 })
    }

    /// The kept frame: linear radiance in `R16G16B16A16_SFLOAT`, to be sampled or copied and never written.
    pub fn frame(&self) -> &Texture {
        &self.resources.kept
    }

    /// The scene that the frame shows. A light whose change has not passed the threshold is as it was before that.
    pub fn previous(&self) -> &Scene {
        &self.previous
    }

    /// Records all that a frame needs, which may be nothing: the four steps, or a [redraw](Self::redraw) if no pixel
    /// can be kept. Returns whether it recorded anything.
    pub fn update(&mut self, commands: &mut Commands<'_>, scene: &Scene) -> Result<bool> {
        self.expect_whole_frame("update")?;
        if !self.should_recompute(&self.previous, scene) {
            return Ok(false);
        }
        if self.state == State::Blank || self.changes(&self.previous, scene).everything {
            self.redraw(commands, scene)?;
        } else {
            self.generate_mask(commands, scene)?;
            self.trace_masked(commands)?;
            self.blend(commands)?;
        }
        Ok(true)
    }

    /// Step 1: whether a change passes the threshold, a part of the frame is invalid, or a pixel may still be settling.
    ///
    /// Give it [`previous`](Self::previous). Against the engine's last frame, a slow drift would never pass.
    pub fn should_recompute(&self, previous: &Scene, current: &Scene) -> bool {
        self.state == State::Blank
            || self.unsettled_frames > 0
            || self.tiles.stale_bits().is_some()
            || !self.changes(previous, current).is_empty()
    }

    /// Step 2: estimates how much each pixel has changed, and lists those that have to be shaded.
    pub fn generate_mask(&mut self, commands: &mut Commands<'_>, scene: &Scene) -> Result<()> {
        self.expect_whole_frame("generate_mask")?;
        let changes = self.prepare(commands, scene, self.settings.replay_threshold)?;
        self.run(commands, &self.passes.estimate, Over::TouchedTiles)?;
        self.run(commands, &self.passes.compact, Over::Tiles(shaders::compact::WORKGROUP_SIZE[1]))?;
        self.unsettled_frames = match changes {
            Changes { everything: true, .. } => 0,
            _ if changes.is_empty() => self.unsettled_frames.saturating_sub(1),
            _ => self.settings.frames_to_settle(),
        };
        self.state = State::Masked;
        Ok(())
    }

    /// Step 3: shades the masked pixels, with direct light, shadows and one bounce.
    pub fn trace_masked(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        require(self.state == State::Masked, || "`trace_masked` has to follow `generate_mask`".into())?;
        self.begin_step(commands)?;
        self.run(commands, &self.passes.trace, Over::MaskedPixels)?;
        self.state = State::Traced;
        Ok(())
    }

    /// Step 4: blends the shaded pixels into the frame.
    pub fn blend(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        require(self.state == State::Traced, || "`blend` has to follow `trace_masked`".into())?;
        self.begin_step(commands)?;
        self.run(commands, &self.passes.blend, Over::MaskedPixels)?;
        self.state = State::Blended;
        Ok(())
    }

    /// Shades every pixel for exactly this scene, in place of the four steps. The shading and the culling are theirs.
    pub fn redraw(&mut self, commands: &mut Commands<'_>, scene: &Scene) -> Result<()> {
        self.expect_whole_frame("redraw")?;
        self.prepare(commands, scene, 0.0)?;
        if self.unsettled_frames > 0 {
            commands.fill_buffer(&self.resources.mask, 0..self.resources.mask.size(), 0)?;
        }
        self.run(commands, &self.passes.redraw, Over::Pixels(shaders::redraw::WORKGROUP_SIZE))?;
        (self.state, self.unsettled_frames) = (State::Redrawn, 0);
        Ok(())
    }

    /// Foresees the frame some `seconds` later, from the lights' rates and the gradients of their direct light. Shadows
    /// and bounces stay where they are. The result is like [`frame`](Self::frame), and lasts until the next step.
    pub fn predict(&self, commands: &mut Commands<'_>, seconds: f32) -> Result<&Texture> {
        self.expect_picture("predict")?;
        require(seconds.is_finite(), || format!("cannot predict {seconds} seconds ahead"))?;
        self.begin_step(commands)?;
        commands.push_constants(0, &seconds)?;
        self.run(commands, &self.passes.predict, Over::Pixels(shaders::predict::WORKGROUP_SIZE))?;
        Ok(&self.resources.traced)
    }

    /// Tells that a part of the G-buffer is new, such as where an object was and where it is now. The next frame shades
    /// all of it. What lies outside the picture is ignored.
    pub fn invalidate(&mut self, area: Rect2D) {
        self.tiles.invalidate(area);
    }

    /// Forgets the frame and any steps that it has begun, so that the next one shades every pixel.
    pub fn reset(&mut self) {
        (self.state, self.previous) = (State::Blank, Scene::default());
    }

    /// How many pixels the last steps or redraw shaded. Their commands must have run. It uses the queue, and waits.
    pub fn read_shaded_count(&self) -> Result<u32> {
        self.expect_picture("read_shaded_count")?;
        if self.state == State::Redrawn {
            return Ok(self.tiles.pixels().iter().product());
        }
        let [_, pixels] = shaders::trace::Queues::from_bytes(&self.resources.queues.read::<u8>()?).queues;
        Ok(pixels.count)
    }

    /// Whether they shaded each pixel, row by row, on the same terms.
    pub fn read_mask(&self) -> Result<Vec<bool>> {
        let [width, height] = self.tiles.pixels().map(|side| side as usize);
        self.expect_picture("read_mask")?;
        let mut mask = vec![self.state == State::Redrawn; width * height];
        if self.state == State::Blended {
            let count = self.read_shaded_count()? as usize;
            for both in self.resources.masked_pixels.read::<u32>()?.into_iter().take(count) {
                mask[(both >> 16) as usize * width + (both & 0xFFFF) as usize] = true;
            }
        }
        Ok(mask)
    }

    fn changes(&self, previous: &Scene, current: &Scene) -> Changes {
        Changes::between(previous, current, self.settings.replay_threshold, &self.settings)
    }

    /// Sends the changes that pass `threshold`, and culls lights and occluders anew for the tiles that they touch.
    fn prepare(&mut self, commands: &mut Commands<'_>, scene: &Scene, threshold: f32) -> Result<Changes> {
        check_scene(scene)?;
        self.begin_step(commands)?;
        let mut changes = Changes::between(&self.previous, scene, threshold, &self.settings);
        if self.state == State::Blank {
            changes.everything = true;
            for buffer in [&self.resources.lights, &self.resources.occluders, &self.resources.mask] {
                commands.fill_buffer(buffer, 0..buffer.size(), 0)?;
            }
        }
        if changes.everything {
            self.tiles.invalidate_all();
        }
        changes.apply(&mut self.previous, scene);
        let upload = Upload { scene: &self.previous, changes: &changes, tiles: &self.tiles, settings: &self.settings };
        let recorded = self.cull(commands, &upload);
        self.tiles.validate_all();
        recorded.inspect_err(|_| self.reset()).map(|()| changes)
    }

    fn cull(&self, commands: &mut Commands<'_>, upload: &Upload<'_>) -> Result<()> {
        upload.record(commands, &self.resources)?;
        if upload.changes.materials {
            self.run(commands, &self.passes.bake, Over::Groups(upload.scene.materials.len()))?;
        }
        let [lights, _] = upload.slots();
        self.run(commands, &self.passes.casters, Over::Groups(lights))?;
        self.run(commands, &self.passes.touch, Over::Tiles(shaders::touch::WORKGROUP_SIZE[0]))?;
        self.run(commands, &self.passes.cull, Over::TouchedTiles)
    }

    /// The last step may be in other commands, whose hazards these do not know.
    fn begin_step(&self, commands: &mut Commands<'_>) -> Result<()> {
        commands.barrier()?;
        commands.bind_group(&self.resources.group, &[])
    }

    fn run(&self, commands: &mut Commands<'_>, pass: &Pipeline, over: Over) -> Result<()> {
        commands.bind_pipeline(pass)?;
        over.dispatch(commands, &self.resources, &self.tiles)
    }

    fn expect_whole_frame(&self, call: &str) -> Result<()> {
        let is_midway = matches!(self.state, State::Masked | State::Traced);
        require(!is_midway, || format!("`{call}` comes between `generate_mask` and `blend`"))
    }

    fn expect_picture(&self, call: &str) -> Result<()> {
        require(self.state != State::Blank, || format!("`{call}` comes before the first frame"))?;
        self.expect_whole_frame(call)
    }
}
