//! Records what the host tells the shaders. It travels in the command buffer, so any number of frames may be in flight.

use seedance_vulkan::{Buffer, Commands};

use crate::builder::Settings;
use crate::change::Changes;
use crate::resources::Resources;
use crate::shaders::trace as gpu;
use crate::tiles::Tiles;
use crate::{Result, Scene, encode};

/// The workgroups in a row of an indirect dispatch.
const QUEUE_COLUMNS: u32 = 32;

/// One frame's news.
pub(crate) struct Upload<'a> {
    pub scene: &'a Scene,
    pub changes: &'a Changes,
    pub tiles: &'a Tiles,
    pub settings: &'a Settings,
}

impl Upload<'_> {
    /// The numbers of lights and of occluders, with those that have just been removed.
    pub(crate) fn slots(&self) -> [usize; 2] {
        let Self { scene, changes, .. } = self;
        [(scene.lights.len(), &changes.lights), (scene.occluders.len(), &changes.occluders)]
            .map(|(count, changed)| changed.last().map_or(count, |last| count.max(last + 1)))
    }

    pub(crate) fn record(&self, commands: &mut Commands<'_>, to: &Resources) -> Result<()> {
        let Self { scene, changes, tiles, settings } = *self;
        for buffer in [&to.lights, &to.occluders] {
            let half = buffer.size() / 2;
            commands.copy_buffer(buffer, 0..half, buffer, half)?;
        }
        let light = |light| encode::light(light, settings.shutter).to_bytes();
        update_slots(commands, &to.lights, &scene.lights, &changes.lights, light)?;
        update_slots(commands, &to.occluders, &scene.occluders, &changes.occluders, |it| {
            encode::occluder(it).to_bytes()
        })?;
        if changes.materials {
            let all = Vec::from_iter(0..scene.materials.len());
            update_slots(commands, &to.materials, &scene.materials, &all, |it| encode::material(it).to_bytes())?;
        }
        if let Some(bits) = tiles.stale_bits() {
            commands.update_buffer(&to.stale_tiles, 0, bits)?;
        }
        commands.update_buffer(&to.sets, 0, &[encode::set(&changes.lights), encode::set(&changes.occluders)])?;
        let empty = gpu::Queue { columns: QUEUE_COLUMNS, rows: 0, layers: 1, count: 0 };
        commands.update_buffer(&to.queues, 0, &gpu::Queues { queues: [empty; 2] }.to_bytes())?;
        commands.update_buffer(&to.frame, 0, &encode::frame(scene, self.slots(), tiles, settings).to_bytes())
    }
}

/// Writes the slots from the first that has changed to the last. One without an item gets zeros.
fn update_slots<'a, T, const SIZE: usize>(
    commands: &mut Commands<'_>,
    buffer: &Buffer,
    items: &'a [T],
    changed: &[usize],
    encode: impl Fn(&'a T) -> [u8; SIZE],
) -> Result<()> {
    let (Some(&first), Some(&last)) = (changed.first(), changed.last()) else { return Ok(()) };
    let slots: Vec<_> = (first..=last).map(|index| items.get(index).map_or([0; SIZE], &encode)).collect();
    commands.update_buffer(buffer, (first * SIZE) as u64, &slots)
}
